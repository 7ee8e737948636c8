"""All that a solver needs to know about its numbers, beyond + - × ÷."""

import math
import sys
from collections.abc import Sequence
from fractions import Fraction

from pcaref.matrix import Number, dot


def epsilon(like: Number) -> Number:
    """Return the gap between 1 and the next number of the same type as `like`."""
    return +like.context.eps if hasattr(like, "context") else sys.float_info.epsilon


def one(like: Number) -> Number:
    """Return 1 in the type that arithmetic on `like` gives."""
    return like.context.one if hasattr(like, "context") else 1.0


def sqrt(x: Number) -> Number:
    """Return √x. A fraction or a sympy expression gets an exact root."""
    if isinstance(x, float | int):
        return math.sqrt(x)
    if isinstance(x, Fraction) or hasattr(x, "free_symbols"):
        import sympy

        return sympy.sqrt(x)
    return x.context.sqrt(x)


def norm(v: Sequence[Number]) -> Number:
    """Return the length ‖v‖ = √(v·v). On floats, no square is allowed to overflow or vanish."""
    return sqrt(dot(v, v)) if hasattr(v[0], "context") else math.hypot(*v)
