"""The way through the steps for symbols and irrational numbers. sympy is imported only here."""

from pcaref.errors import InputError
from pcaref.inputs import Cells, is_expression, is_typed, rational
from pcaref.matrix import Matrix, Number, Rows
from pcaref.precision import GUARD_BITS, Exact, Precision, as_fraction


def as_sympy(cells: Cells) -> Matrix:
    """Return a checked table with every entry a sympy expression."""
    columns = []
    for column in cells.columns:
        typed = is_typed(column)
        columns.append(
            [c if is_expression(c) else Exact().round(rational(c, typed)) for c in column]
        )
    return Matrix(columns).T


def dots_of(left: Matrix, right: Matrix) -> Matrix:
    """Return the dot product of each row of `left` with each row of `right`, simplified."""
    from pcaref.proof.products import exact_dots

    return exact_dots(left, right)


def finished(rows: Rows, precision: Precision, expand: bool = True) -> Matrix:
    """Return expressions in the precision asked for."""
    if not precision.exact:
        return Matrix([_evaluated(e, precision) for e in row] for row in rows)
    return Matrix([e.expand() if expand and e.free_symbols else e for e in row] for row in rows)


def _evaluated(expression: Number, precision: Precision) -> Number:
    from sympy.core.evalf import PrecisionExhausted

    digits = (precision.bits + GUARD_BITS) // 3
    if expression.free_symbols:
        raise InputError(f'the result holds symbols, such as {expression}; use precision="exact"')
    try:
        value = expression.evalf(digits, maxn=digits + 2000, strict=True)
    except PrecisionExhausted:
        raise InputError(f'cannot tell {expression} from 0; use precision="exact"') from None
    return precision.round(as_fraction(value) if value else 0)
