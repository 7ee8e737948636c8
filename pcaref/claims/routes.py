"""The routes by which a source could have reached a claim."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, ROUND_HALF_UP
from itertools import combinations

from pcaref.claims.arithmetic import ONE
from pcaref.claims.conventions import Conventions
from pcaref.claims.quantities import sources
from pcaref.claims.route import Carried, Route
from pcaref.claims.sheet import Claim, Sheet
from pcaref.claims.working import BY_HAND, ROWS_BY_HAND

_USUAL_PLACES = (2, 3, 4)
_DETOURS = ("characteristic_polynomial", "singular_values", "component_std")
_JITTERS = range(1, 9)


def steps_to(name: str, conventions: Conventions, sheet: Sheet) -> list[str]:
    """Return the steps that can bear on a claim under these conventions."""
    unused = set()
    if sheet.given:
        unused |= {"mean", "centered", "standardized", "singular_values"}
    if conventions.matrix == "covariance" and name not in ("std", "standardized", "correlation"):
        unused |= {"std", "standardized", "correlation"}
    return [step for step in sources(name) if step not in unused]


def carrying(start: Route, versions: Sequence[Sequence[Carried]]) -> Iterator[Route]:
    """Yield routes that carry printed figures forward, the one that carries them all first.

    `versions` has the printings of each step, the likeliest first. A source carries nearly all of
    its figures or nearly none, which keeps the number of routes quadratic in the number of steps.
    """
    likeliest = [printings[0] for printings in versions]
    count = len(likeliest)
    for size in range(count, 0, -1):
        if size <= 2 or size >= count - 2:
            subsets = list(combinations(likeliest, size))
        else:
            subsets = [tuple(likeliest[:size]), tuple(likeliest[-size:])]
        yield from (replace(start, carried=frozenset(subset)) for subset in subsets)
    for first, *others in versions:
        for other in others:
            yield replace(start, carried=frozenset(likeliest) - {first} | {other})
            yield replace(start, carried=frozenset([other]))


def refilled(found: Sequence[Route], roundings: Sequence[str]) -> list[Route]:
    """Return the routes again, with other values for the entries that the file leaves out."""
    gapped = [route for route in found if any(c.places is not None for c in route.carried)]
    return [replace(route, rounding=way) for way in (None, *roundings) for route in gapped]


def rounding_unseen(usual: Route, claim: Claim, sheet: Sheet) -> list[Route]:
    """Return routes that carry the printed figures, and round steps that the file does not show."""
    steps = _steps_by_hand(usual, claim, sheet)
    if steps is None:
        return []
    direct = frozenset(c for c in usual.carried if c.name not in (*_DETOURS, "correlation"))
    choices = []
    for carried in usual.carried, direct:
        # A component may be printed at any length, and rounded again once it is normalised.
        shown = {each.name for each in carried} - {"components"}
        unseen = [step for step in steps if step not in shown]
        main = [step for step in unseen if step not in _DETOURS]
        rounded = [main[i:] for i in range(len(main) + 1)]  # From some step on, or none of them.
        rounded += [[*main, step] for step in unseen if step in _DETOURS]
        rounded += [[step] for step in unseen]
        choices += [(carried, frozenset(each)) for each in rounded]
    return [
        replace(usual, carried=carried, rounded=each, places=places, rounding=rounding)
        for rounding in (ROUND_HALF_UP, ROUND_DOWN)
        for places in dict.fromkeys([decimal_places(claim), *_USUAL_PLACES])
        for carried, each in dict.fromkeys(choices)
        if places is not None and (rounding == ROUND_HALF_UP or places == decimal_places(claim))
    ]


def rounding_as_printed(route: Route, claim: Claim, sheet: Sheet) -> list[Route]:
    """Return the likeliest two of those routes, for a claim that was worked from the components.

    A mistake is made with rounded figures too: with the components, or with every unprinted step.
    """
    steps, places = _steps_by_hand(route, claim, sheet) or [], decimal_places(claim)
    if "components" not in steps or places is None:
        return []
    unseen = frozenset(step for step in steps if step not in _DETOURS and not sheet.has(step))
    choices = dict.fromkeys([unseen & {"components"}, unseen])
    return [replace(route, rounded=each, places=places) for each in choices if each]


def _steps_by_hand(route: Route, claim: Claim, sheet: Sheet) -> list[str] | None:
    """Return the steps before a claim, or None if nobody would work such a sheet by hand."""
    if sheet.variables > BY_HAND or len(sheet.data) > ROWS_BY_HAND:
        return None
    return [step for step in steps_to(claim.name, route.conventions, sheet) if step != claim.name]


def unrounding(start: Route, claim: Claim, sheet: Sheet) -> list[Route]:
    """Return routes from matrices that round to the given one, if it looks rounded."""
    if not sheet.given or claim.name == sheet.given.name or sheet.variables > 4 * BY_HAND:
        return []
    figures = [figure for row in sheet.given.rows for figure in row if figure and figure.slack]
    # With one decimal and two digits, as in 0.8 and 2.5, a matrix was made up for an exercise.
    if any(f.slack * 100 <= max(abs(f.value), ONE) for f in figures):
        return [replace(start, jitter=jitter) for jitter in _JITTERS]
    return []


def decimal_places(claim: Claim) -> int | None:
    """Return the most decimals that a claim prints, or None if it has only exact forms."""
    figures = [figure for row in claim.rows for figure in row if figure and figure.slack]
    return max((f.places for f in figures if f.places is not None), default=None)
