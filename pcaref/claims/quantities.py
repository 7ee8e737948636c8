"""What can be claimed, in the order of the calculation."""

from typing import Literal, NamedTuple

Extent = Literal["observation", "variable", "component", "coefficient"]


class Quantity(NamedTuple):
    """The shape of a claim, and the quantities that a source may compute it from directly."""

    rows: Extent | None  # None for a flat list
    entries: Extent
    inputs: tuple[str, ...] = ()
    needs_data: bool = False


_MATRICES = ("covariance", "correlation")
_SPREADS = ("eigenvalues", "singular_values", "component_std")
_ROWS = ("centered", "standardized")

QUANTITIES = {
    "mean": Quantity(None, "variable", needs_data=True),
    "std": Quantity(None, "variable", ("centered", "covariance")),
    "centered": Quantity("observation", "variable", ("mean",), needs_data=True),
    "standardized": Quantity("observation", "variable", ("centered", "std"), needs_data=True),
    "covariance": Quantity("variable", "variable", _ROWS),
    "correlation": Quantity("variable", "variable", ("covariance", "std", *_ROWS)),
    "characteristic_polynomial": Quantity(None, "coefficient", _MATRICES),
    "eigenvalues": Quantity(
        None, "component", (*_MATRICES, "characteristic_polynomial", *_SPREADS)
    ),
    "singular_values": Quantity(None, "component", _SPREADS, needs_data=True),
    "component_std": Quantity(None, "component", _SPREADS),
    "explained_variance_ratio": Quantity(None, "component", _SPREADS),
    "cumulative_variance_ratio": Quantity(None, "component", ("explained_variance_ratio",)),
    "components": Quantity("component", "variable", (*_MATRICES, "eigenvalues")),
    "loadings": Quantity("component", "variable", ("components", *_SPREADS)),
    "scores": Quantity("observation", "component", (*_ROWS, "components"), needs_data=True),
    "reconstruction": Quantity("observation", "variable", ("scores", "mean"), needs_data=True),
}


def sources(name: str) -> list[str]:
    """Return every quantity that can feed into `name`, and `name` itself, in order.

    >>> sources("centered")
    ['mean', 'centered']
    """
    found = [name]
    for each in found:
        found += [source for source in QUANTITIES[each].inputs if source not in found]
    return [each for each in QUANTITIES if each in found]
