"""Why a figure is wrong. A cause is named only when that mistake gives the printed digits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from itertools import zip_longest

from pcaref.claims.arithmetic import rounded
from pcaref.claims.figures import Figure
from pcaref.claims.judge import Cell, Judge, Verdict
from pcaref.claims.marked import Marked
from pcaref.claims.mistakes import TRANSPOSED, mistakes
from pcaref.claims.sheet import Claim
from pcaref.claims.working import Route

MarkClaim = Callable[[Claim, Judge, Sequence[Marked]], Marked]

LOST_SIGN = "a lost sign"


def diagnosed(marked: Marked, judge: Judge, earlier: Sequence[Marked], mark: MarkClaim) -> Marked:
    """Return `marked` with the cause of each wrong figure that has one."""
    wrong = set(marked.cells(Verdict.WRONG))
    causes = dict(_causes_in_figures(marked))
    only_signs = len(causes) == len(wrong) and set(causes.values()) == {LOST_SIGN}
    for cause, route, left in _causes_in_method(marked, judge, earlier, mark):
        if len(left) <= (len(wrong) - 1) // 3:  # A second slip need not hide the first.
            if only_signs and route:
                cause = f"{cause}; or {LOST_SIGN}"
            causes = {cell: causes[cell] for cell in left & causes.keys()}
            causes |= dict.fromkeys(wrong - left, cause)
            return replace(marked, causes=causes, mistake=route, one_cause=True)
    return replace(marked, causes=causes)


def _causes_in_method(
    marked: Marked, judge: Judge, earlier: Sequence[Marked], mark: MarkClaim
) -> Iterator[tuple[str, Route | None, set[Cell]]]:
    """Yield each mistake, its route, and the figures that are still wrong once it is made."""
    claim, judge = marked.claim, judge.brief()

    def left(claim: Claim, judge: Judge) -> set[Cell]:
        return set(mark(claim, judge, []).cells(Verdict.WRONG))

    # With the earlier claims forgotten, order and signs are free again.
    if claim.name == "components":
        yield "right vectors, but not in the order of their eigenvalues", None, left(claim, judge)
        size = judge.truth.sheet.variables
        rows = tuple(zip_longest(*claim.rows, *[(None,) * size] * (size - len(claim.rows))))
        if len(claim.rows) > 1 or len(marked.cells(Verdict.WRONG)) > 1:
            yield TRANSPOSED, None, {(j, i) for i, j in left(replace(claim, rows=rows), judge)}
    elif claim.name in ("loadings", "scores"):
        cause = "a component's sign or direction is not the one printed for it earlier"
        yield cause, None, left(claim, judge)
    starts = [judge.truth.route, *([judge.usual] if judge.usual else [])]
    for cause, routes in mistakes(marked, judge.truth, earlier, starts):
        yield from ((cause, route, left(claim, judge.plain(route))) for route in routes)


def _causes_in_figures(marked: Marked) -> Iterator[tuple[Cell, str]]:
    # Among many wrong figures, some will be one digit off by chance.
    isolated = len(marked.cells(Verdict.WRONG)) <= max(1, len(marked.marks) // 2)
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
            elif len(changed) == 2 and pairs[changed[0] + 1] == pairs[changed[0]][::-1]:
                yield "two digits miscopied, each in the other's place"
        if len(printed) > 1 and any(figure.is_right(value.scaleb(k)) for k in (-2, -1, 1, 2)):
            yield "a misplaced decimal point"
