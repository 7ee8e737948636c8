"""A printed figure, and the true values that it can stand for.

Text is read by a small recursive-descent parser; nothing is evaluated as code.

    sum     = product {("+" | "-") product}
    product = signed {("*" | "/") signed | power}     the bare power is as in 3√2
    signed  = ("+" | "-") signed | power
    power   = atom ["^" whole number]
    atom    = number | "(" sum ")" | "√" atom
"""

import re
from dataclasses import dataclass
from decimal import Decimal, localcontext
from typing import NamedTuple

from pcaref import limits
from pcaref.claims.arithmetic import CONTEXT, NEGLIGIBLE, ONE, ZERO, root
from pcaref.errors import InputError, LimitError

LONG_PRINTOUT = 7
"""Significant digits from which a figure is a program's output, with its float noise."""


@dataclass(frozen=True)
class Figure:
    """A number as printed.

    A true value from `low` to `high` prints this way, rounded or truncated. `slack` is one unit in
    the last place, the allowance for drift; whole numbers and exact forms have none. `places`
    counts the decimals of a plain number, and is None for an expression.
    """

    text: str
    value: Decimal
    low: Decimal
    high: Decimal
    slack: Decimal = ZERO
    places: int | None = None

    def is_right(self, true: Decimal, noise: Decimal = ZERO) -> bool:
        """Is this how `true` prints? `noise` is what a calculation in floats may add to it.

        >>> [parse_figure(text).is_right(Decimal("0.678")) for text in ("0.68", "0.67", "0.680")]
        [True, True, False]
        """
        if self.low <= true <= self.high:
            return True
        miss = max(self.low - true, true - self.high)
        if miss > max(noise, abs(true) * NEGLIGIBLE):
            return False
        is_zero = abs(true) <= noise * _FAINT
        is_long = len(self.value.as_tuple().digits) >= LONG_PRINTOUT
        if self.slack and (is_zero or is_long):
            return is_long or abs(self.value) <= noise
        return self.low == self.high and miss <= max(noise * _FAINT, abs(true) * NEGLIGIBLE)

    def is_near(self, true: Decimal, noise: Decimal = ZERO) -> bool:
        """Is this right, or within one unit in its last place of `true`?"""
        return abs(self.value - true) <= self.slack * _JUST_OVER or self.is_right(true, noise)


_FAINT = Decimal("1e-30")  # Of float noise: about NEGLIGIBLE of the figures' own size.
_JUST_OVER = CONTEXT.add(ONE, Decimal("1e-20"))  # A boundary stays put under our own rounding.


def exact_figure(text: str, value: Decimal) -> Figure:
    """Return a figure that stands for `value` alone."""
    return Figure(text, value, value, value)


def parse_figure(text: str) -> Figure:
    """Read a decimal, a percentage, a fraction or a surd.

    >>> float(parse_figure("72.96%").value), parse_figure("72.96%").places
    (0.7296, 4)
    >>> round(float(parse_figure("(37+sqrt(565))/2").value), 4)
    30.3849
    """
    limits.require(len(text), limits.FIGURE_LENGTH, "characters in a figure", "shorten it")
    text = text.strip()
    with localcontext(CONTEXT):
        source = _in_ascii(text)
        shift = 2 if source.endswith("%") else 0
        source = source.removesuffix("%").strip()
        if plain := re.fullmatch(rf"([-+]?)\s*({_NUMBER})", source):
            return _plain_figure(text, plain[1] + plain[2], shift)
        value, low, high = (x.scaleb(-shift) for x in _Parser(source).parse())
        if low == high:
            return exact_figure(text, value)
        return Figure(text, value, low, high, max(high - value, value - low))


_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_SPELLINGS = str.maketrans("−–—‐‑x×·⋅∗÷⁄∕[]{}％", "-----*****///()()%")
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def _in_ascii(text: str) -> str:
    """Respell the signs that come with text pasted from a book."""
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda power: "^" + power[0].translate(_SUPERSCRIPTS), text)
    text = text.lower().translate(_SPELLINGS).replace("**", "^")
    return text.replace("\\sqrt", "√").replace("sqrt", "√")


class _Span(NamedTuple):
    """A value, and the interval that the rounding of the decimals in it leaves open."""

    value: Decimal
    low: Decimal
    high: Decimal


def _plain_figure(text: str, number: str, shift: int = 0) -> Figure:
    mantissa, _, exponent = number.partition("e")
    _require_exponent(int(exponent or 0))
    value = Decimal(number).scaleb(-shift)
    _require_exponent(value.adjusted())
    decimals = len(mantissa.partition(".")[2])
    places = decimals - int(exponent or 0) + shift
    unit = ONE.scaleb(-places)
    half = unit / 2 * _JUST_OVER
    if not decimals and int(exponent or 0) >= 0:
        return Figure(text, value, value - half, value + half, ZERO, places)
    cut = unit / _JUST_OVER  # Truncation moves toward zero, by less than a unit.
    below, above = (cut if value <= 0 else half), (cut if value >= 0 else half)
    return Figure(text, value, value - below, value + above, unit, places)


def _require_exponent(exponent: int) -> None:
    if abs(exponent) > limits.FIGURE_EXPONENT:
        raise LimitError(f"a power or an exponent is past the limit of {limits.FIGURE_EXPONENT}")


def _span(value: Decimal, *ends: Decimal) -> _Span:
    _require_exponent(value.adjusted() if value else 0)
    return _Span(value, min(ends), max(ends))


def _times(a: _Span, b: _Span) -> _Span:
    return _span(a.value * b.value, *(x * y for x in a[1:] for y in b[1:]))


def _negative(a: _Span) -> _Span:
    return _Span(-a.value, -a.high, -a.low)


def _reciprocal(a: _Span) -> _Span:
    if a.low <= 0 <= a.high:
        raise InputError("it divides by zero, or by a number that rounds to zero")
    return _span(*(1 / x for x in a))


class _Parser:
    """One method for each rule of the grammar above."""

    def __init__(self, source: str) -> None:
        self.tokens = re.findall(rf"{_NUMBER}|\S", source)[::-1]
        self.depth = 0

    def parse(self) -> _Span:
        result = self.sum()
        if self.tokens:
            raise self.unexpected()
        return result

    def next_is(self, *choices: str) -> bool:
        return bool(self.tokens) and self.tokens[-1] in choices

    def take(self, *choices: str) -> str:
        return self.tokens.pop() if self.next_is(*choices) else ""

    def unexpected(self) -> InputError:
        if "".join(reversed(self.tokens)) in ("nan", "inf", "infinity"):
            return InputError("it is not a finite number")
        if self.next_is(","):
            return InputError("write decimals with a point, and thousands without a comma")
        problem = f"{self.tokens[-1]!r} is out of place" if self.tokens else "it ends too soon"
        return InputError(f'{problem}; write a figure as 0.616, "72.96%", "6/5" or "3*sqrt(2)"')

    def sum(self) -> _Span:
        total = self.product()
        while self.next_is("+", "-"):
            total = _Span(*(a + b for a, b in zip(total, self.product())))
        return total

    def product(self) -> _Span:
        result, operator = self.signed(), ""
        while self.next_is("*", "/", "√", "("):
            if operator == "/" and self.next_is("√", "("):
                raise InputError("it can be read two ways; write 1/(2√2) or (1/2)√2, with brackets")
            operator = self.take("*", "/")
            factor = self.signed()
            result = _times(result, _reciprocal(factor) if operator == "/" else factor)
        return result

    def signed(self) -> _Span:
        negative = False
        while sign := self.take("+", "-"):
            negative ^= sign == "-"
        return _negative(self.power()) if negative else self.power()

    def power(self) -> _Span:
        base = self.atom()
        if not self.take("^"):
            return base
        sign = self.take("+", "-")
        exponent, low, high = self.atom()
        if self.next_is("^"):
            raise InputError("a power of a power is not a printed figure")
        if low != high or exponent != exponent.to_integral_value():
            raise InputError("a power must be a whole number; write a root as sqrt(…)")
        _require_exponent(int(exponent))
        result = _Span(ONE, ONE, ONE)
        for _ in range(abs(int(exponent))):
            result = _times(result, base)
        return _reciprocal(result) if (exponent < 0) != (sign == "-") else result

    def atom(self) -> _Span:
        if self.tokens and re.fullmatch(_NUMBER, self.tokens[-1]):
            number = _plain_figure("", self.tokens.pop())
            if number.slack:
                return _Span(number.value, number.low, number.high)
            return _Span(number.value, number.value, number.value)
        if not (opening := self.take("(", "√")):
            raise self.unexpected()
        self.depth += 1
        limits.require(self.depth, limits.FIGURE_NESTING, "levels of nesting", "simplify it")
        inside = self.sum() if opening == "(" else self.atom()
        self.depth -= 1
        if opening == "√":
            if inside.value < 0:
                raise InputError("it takes the root of a negative number")
            return _Span(*map(root, inside))
        if not self.take(")"):
            raise self.unexpected()
        return inside
