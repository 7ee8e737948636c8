"""Why a figure is wrong. A cause is named only when that mistake gives the printed digits."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from itertools import zip_longest

from pcaref.claims.arithmetic import rounded
from pcaref.claims.figures import Figure
from pcaref.claims.judge import Cell, Judge, Verdict
from pcaref.claims.marked import Marked
from pcaref.claims.mistakes import TRANSPOSED, mistakes
from pcaref.claims.route import Route
from pcaref.claims.routes import rounding_as_printed
from pcaref.claims.sheet import Claim

MarkClaim = Callable[[Claim, Judge, Sequence[Marked]], Marked]

LOST_SIGN = "a lost sign"


def diagnosed(
    marked: Marked,
    judge: Judge,
    earlier: Sequence[Marked],
    mark: MarkClaim,
    suspects: Collection[str] | None = None,
) -> Marked:
    """Return `marked` with the cause of each wrong figure that has one.

    `mark` marks a claim afresh. Of the mistakes of method, only `suspects` are tried, if given.
    """
    wrong = set(marked.cells(Verdict.WRONG))
    causes = dict(_causes_in_figures(marked))
    only_signs = len(causes) == len(wrong) and set(causes.values()) == {LOST_SIGN}
    # A mistake of method spoils many figures, so it cannot lie behind one among several.
    is_lone = len(wrong) == 1 and len(marked.marks) > 4
    came_near = False
    for cause, route, claim in () if is_lone else _trials(marked, judge, earlier):
        if only_signs and route:
            cause = f"{cause}; or {LOST_SIGN}"
        if suspects is not None and cause not in suspects:
            continue
        if route and route.rounded and not came_near:
            continue  # Rounding cannot close the gap that the same mistake just left.
        # With the earlier claims forgotten, order and signs are free again.
        binding = earlier if claim.name == "reconstruction" else []  # That one has neither.
        trial = mark(claim, judge.plain(route) if route else judge.brief(), binding)
        came_near = all(abs(m.figure.value - m.true) * 5 < trial.size for m in trial.marks.values())
        left = {at if claim is marked.claim else at[::-1] for at in trial.cells(Verdict.WRONG)}
        if len(left) <= (len(wrong) - 1) // 3:  # A second slip need not hide the first.
            if claim.name == "reconstruction":  # The mistake shows how many components were meant.
                meant = judge.best([trial.lines[0].reading])
                if meant.verdict == Verdict.WRONG:
                    marked = replace(marked, lines=[meant])
                    wrong = set(marked.cells(Verdict.WRONG))
            causes = {cell: causes[cell] for cell in left & causes.keys()}
            causes |= dict.fromkeys(wrong - left, cause)
            return replace(marked, causes=causes, mistake=route, one_cause=True)
    return replace(marked, causes=causes)


def _trials(
    marked: Marked, judge: Judge, earlier: Sequence[Marked]
) -> Iterator[tuple[str, Route | None, Claim]]:
    """Yield each possible cause, with the route and the claim that would be right if it held."""
    claim = marked.claim
    if claim.name == "components":
        yield "right vectors, but not in the order of their eigenvalues", None, claim
        size = judge.truth.sheet.variables
        rows = tuple(zip_longest(*claim.rows, *[(None,) * size] * (size - len(claim.rows))))
        if len(claim.rows) > 1 or len(marked.cells(Verdict.WRONG)) > 1:
            yield TRANSPOSED, None, replace(claim, rows=rows)
    elif claim.name in ("loadings", "scores"):
        yield "a component's sign or direction is not the one printed for it earlier", None, claim
    starts = [judge.truth.route, *([judge.usual] if judge.usual else [])]
    starts += rounding_as_printed(starts[-1], claim, judge.truth.sheet)
    for cause, routes in mistakes(marked, judge.truth, earlier, starts):
        yield from ((cause, route, claim) for route in routes)


def _causes_in_figures(marked: Marked) -> Iterator[tuple[Cell, str]]:
    # Among many wrong figures, some will be one digit off by chance.
    isolated = len(marked.cells(Verdict.WRONG)) <= (2 if len(marked.marks) > 3 else 1)
    for line in marked.lines:
        for i, (figure, verdict, true, _) in line.marks.items():
            if verdict != Verdict.WRONG:
                continue
            meant = [true, *(account.values[i] for account in line.accounts)]
            cell = line.reading.cells[i]
            if line.reading.choices.get("repeats"):
                yield cell, "this vector repeats the others of its eigenvalue"
            elif any(figure.is_near(-value) for value in meant):
                yield cell, LOST_SIGN
            elif isolated and (cause := next(_miscopyings(figure, meant), None)):
                yield cell, cause


def _miscopyings(figure: Figure, meant: Sequence[Decimal]) -> Iterator[str]:
    """Yield the slips of the pen that turn one of the `meant` values into `figure`."""
    if figure.places is None:
        return
    printed = f"{abs(figure.value).scaleb(figure.places):.0f}"
    for value in meant:
        if value * figure.value <= 0:
            continue
        for rounding in [ROUND_HALF_UP, ROUND_DOWN] if value == meant[0] else [ROUND_HALF_UP]:
            digits = f"{rounded(abs(value), figure.places, rounding).scaleb(figure.places):.0f}"
            width = max(len(digits), len(printed))
            if width < 2:
                continue
            pairs = list(zip(digits.zfill(width), printed.zfill(width)))
            changed = [i for i, (a, b) in enumerate(pairs) if a != b]
            if len(changed) == 1:
                yield "a miscopied digit, {1} for {0}".format(*pairs[changed[0]])
            # Before the point, nobody prints 10 with its digits swapped as 1.
            elif (
                len(changed) == 2
                and pairs[changed[0] + 1] == pairs[changed[0]][::-1]
                and (len(digits) == len(printed) or width <= figure.places + 1)
            ):
                yield "two digits miscopied, each in the other's place"
        if len(printed) > 1 and any(figure.is_right(value.scaleb(k)) for k in (-2, -1, 1, 2)):
            yield "a misplaced decimal point"
