"""How far a sound program, working in floats, can be from the truth."""

from decimal import Decimal

from pcaref.claims.arithmetic import ONE, ZERO, Grid, Row, largest, quotient, root
from pcaref.claims.working import Working

_NOISE = Decimal("1e-13")  # Some hundreds of roundings of a double.
_COVERED = 100  # An amplification that _NOISE already allows for.


def float_noise(name: str, truth: Working, true: Row, component: int | None) -> Row:
    """Return the noise in each of the `true` values of a line."""
    magnitude, offset = truth.once(_sizes, truth.sheet.data)
    noise, size = _NOISE * max(ONE, offset / _COVERED), largest(true)
    if name in ("mean", "centered", "reconstruction"):
        noise, size = _NOISE, max(size, magnitude)
    elif component is not None:
        values = truth.spectrum.values
        tie = truth.spectrum.ties[component]
        gaps = [abs(x - values[component]) for i, x in enumerate(values) if i not in tie]
        if name != "components":
            size = root(largest(values))
        if name == "loadings" and not values[component]:
            noise = noise.sqrt()
        elif gaps:  # An eigenvector turns easily toward one with nearly its eigenvalue.
            noise *= max(ONE, largest(values) / min(gaps) / _COVERED)
    elif name == "characteristic_polynomial":
        top = largest(truth.spectrum.values) or ONE
        return tuple(
            noise * (abs(before) * top or top**power)
            for power, before in enumerate((ZERO, *true[:-1]))
        )
    elif name in ("singular_values", "component_std"):
        # These may be roots of eigenvalues, and the root of noise is far larger than the noise.
        return tuple(
            size * min(noise.sqrt(), noise * size / x) if x else size * noise.sqrt() for x in true
        )
    return (noise * size,) * len(true)


def _sizes(data: Grid) -> tuple[Decimal, Decimal]:
    """Return the largest number, and how many times its own range a column can be from zero."""
    columns = list(zip(*data))
    offsets = (quotient(largest(column), max(column) - min(column)) for column in columns)
    return largest(map(largest, columns)), largest(offsets)
