"""Read a calculation from the top, as a marker does, and narrow down its conventions on the way.

A claim is wrong only if it is wrong under every set of conventions that the claims before it leave,
or if other conventions leave fewer claims wrong in all.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from itertools import accumulate

from pcaref.claims import routes
from pcaref.claims.arithmetic import ONE
from pcaref.claims.causes import diagnosed
from pcaref.claims.conventions import Conventions, candidates
from pcaref.claims.judge import Judge, Mark, Verdict, contenders
from pcaref.claims.mark_vectors import NAMES, mark_vectors
from pcaref.claims.marked import Marked
from pcaref.claims.read_numbers import readings
from pcaref.claims.route import Carried, Route
from pcaref.claims.sheet import Claim, Sheet
from pcaref.claims.working import Calculator, Working

ASYMMETRIC = "the given matrix is not symmetric"

_COINCIDENCE = Decimal("0.03")  # An agreement less likely than this is not put down to chance.

_RIDDLED = 3
"""Wrong claims after which the search is cut short. Little is left to settle, and each wrong
figure multiplies the routes."""


@dataclass(frozen=True)
class Script:
    """The claims marked so far under one set of conventions.

    `at_sight` has every claim marked against the truth alone, up to the end of the sheet.
    """

    truth: Working
    at_sight: dict[Claim, Marked]
    marked: tuple[Marked, ...] = ()

    @property
    def conventions(self) -> Conventions:
        return self.truth.conventions

    @property
    def wrong(self) -> int:
        return sum(marked.verdict == Verdict.WRONG for marked in self.marked)

    def then(self, marked: Marked) -> "Script":
        return replace(self, marked=(*self.marked, marked))

    def badness(self) -> tuple[int, int, int, int]:
        """Return a key by which the kindest script comes first."""
        inherited, drift = (
            sum(len(marked.cells(verdict)) for marked in self.marked)
            for verdict in (Verdict.INHERITED, Verdict.DRIFT)
        )
        return self.wrong, sum(marked.slips for marked in self.marked), inherited, drift


def mark_sheet(sheet: Sheet) -> list[Script]:
    """Return the marked sheet under each set of conventions that suits it best."""
    calculator = Calculator(sheet)
    scripts = [_begin(calculator.along(Route(conventions))) for conventions in candidates(sheet)]
    scripts = [script for script in scripts if not _is_vacuous(script.truth)] or scripts
    finished = _read_through([script for script in scripts if _is_flawless(script)] or scripts)
    # A slip can happen to fit other conventions, and then everything after it looks wrong.
    wrong = finished[0].wrong
    if wrong > 1 and (rivals := [s for s in scripts if _has_fewer_wrong(s, wrong)]):
        return _read_through(rivals)
    return finished


def _read_through(scripts: list[Script]) -> list[Script]:
    """Mark every claim, and return the scripts that end best."""
    claims = scripts[0].truth.sheet.claims
    # The deviations are often worked out first, and the standard deviations from them.
    for claim in sorted(claims, key=lambda claim: claim.name not in ("mean", "centered")):
        scripts = _survivors(scripts, claim)
        if min(script.wrong for script in scripts) >= _RIDDLED:
            scripts = sorted(scripts, key=Script.badness)[:2]
    least = min(script.badness() for script in scripts)
    return [script for script in scripts if script.badness() == least]


def mark_claim(claim: Claim, judge: Judge, earlier: Sequence[Marked]) -> Marked:
    """Mark one claim under its kindest reading."""
    if claim.name in NAMES:
        lines = mark_vectors(claim, judge, earlier)
    else:
        lines = [judge.best(readings(claim, judge.truth, earlier))]
    return Marked(claim, lines, math.prod(judge.truth.sheet.shape(claim.name)))


def _begin(truth: Working) -> Script:
    script, given = Script(truth, {}), truth.sheet.given
    if given:
        marked = _symmetry(given, truth)
        if marked.verdict == Verdict.WRONG:
            return script.then(marked)
    return script


def _symmetry(given: Claim, truth: Working) -> Marked:
    """Mark a given matrix against the half that is believed. It gets no allowance for drift."""
    marked = mark_claim(given, Judge(given.name, truth), [])
    (line,) = marked.lines
    marks = {
        i: mark if _mirrors(mark, line.noise[i]) else mark._replace(verdict=Verdict.WRONG)
        for i, mark in line.marks.items()
    }
    marked = replace(marked, lines=[replace(line, marks=marks)])
    return replace(marked, causes=dict.fromkeys(marked.cells(Verdict.WRONG), ASYMMETRIC))


def _mirrors(mark: Mark, noise: Decimal) -> bool:
    """Is this entry its mirror image, or that cut short? 0.615 is 0.6154, but 2 is not 2.4."""
    miss = abs(mark.figure.value - mark.true)
    is_close = (mark.figure.slack and miss * 100 <= abs(mark.true)) or miss <= noise
    return mark.verdict == Verdict.RIGHT and bool(is_close)


def _at_sight(script: Script, claim: Claim) -> Marked:
    """Mark a claim against the truth alone."""
    if claim not in script.at_sight:
        claims = script.truth.sheet.claims
        earlier = [_at_sight(script, other) for other in claims[: claims.index(claim)]]
        script.at_sight[claim] = mark_claim(claim, Judge(claim.name, script.truth), earlier)
    return script.at_sight[claim]


def _is_vacuous(truth: Working) -> bool:
    """Is standardising assumed on no evidence, where it would make any vector a component?

    Uncorrelated variables have the identity as their correlation matrix.
    """
    silent = {"mean", "std", "centered"}
    if truth.conventions.matrix == "correlation":
        silent.add("covariance")
    telling = {claim.name for claim in truth.sheet.claims} - silent
    if not truth.standardizes or telling != {"components"}:
        return False
    return len(truth.spectrum.ties[0]) == truth.sheet.variables


def _is_flawless(script: Script) -> bool:
    claims = script.truth.sheet.claims
    return all(_at_sight(script, claim).verdict == Verdict.RIGHT for claim in claims)


def _has_fewer_wrong(script: Script, than: int) -> bool:
    """Are fewer claims than that wrong, even against the truth alone?"""
    claims = script.truth.sheet.claims
    wrong = (_at_sight(script, claim).verdict == Verdict.WRONG for claim in claims)
    return all(count < than for count in accumulate(wrong, initial=script.wrong))


def _survivors(scripts: Sequence[Script], claim: Claim) -> list[Script]:
    """Mark one more claim, and keep the conventions that it leaves standing."""
    given = scripts[0].truth.sheet.given
    if given and (claim.name, claim.rows) == (given.name, given.rows):
        # The given matrix, printed again, says nothing new.
        return [
            s if s.marked[:1] and s.marked[0].claim is given else s.then(_symmetry(claim, s.truth))
            for s in scripts
        ]
    judges = [_judge(script, claim) for script in scripts]
    results = [mark_claim(claim, judge.brief(), s.marked) for judge, s in zip(judges, scripts)]
    likely = contenders([marked.lines for marked in results])
    for i in likely:
        if results[i].verdict > Verdict.DRIFT:
            results[i] = mark_claim(claim, judges[i], scripts[i].marked)
    if all(marked.verdict > Verdict.RIGHT for marked in results):
        for i in likely:
            if results[i].verdict == Verdict.WRONG and scripts[i].wrong < _RIDDLED:
                guessing = _guessing(judges[i], scripts[i], claim)
                results[i] = mark_claim(claim, guessing, scripts[i].marked)
    if all(marked.verdict == Verdict.WRONG for marked in results):
        results = list(_diagnoses(results, judges, scripts))
    fewest = min(marked.slips for marked in results)
    most = fewest + 1 if fewest else 0
    return [script.then(marked) for script, marked in zip(scripts, results) if marked.slips <= most]


def _diagnoses(
    results: Sequence[Marked], judges: Sequence[Judge], scripts: Sequence[Script]
) -> Iterator[Marked]:
    """Look for causes. Conventions that agree on a claim's true values agree on its cause too."""
    fewest = min(marked.slips for marked in results)
    found: dict[tuple[str, ...], set[str]] = {}
    for marked, judge, script in zip(results, judges, scripts):
        if marked.slips > fewest and fewest <= 2:  # Other conventions leave only a slip or two.
            yield marked
            continue
        truth = tuple(f"{mark.true:.12e}" for mark in marked.marks.values())
        marked = diagnosed(marked, judge, script.marked, mark_claim, found.get(truth))
        found.setdefault(truth, set(marked.causes.values()))
        yield marked


def _judge(script: Script, claim: Claim) -> Judge:
    """Return a judge who knows every route from the figures printed so far."""
    truth, start = script.truth, script.truth.route
    steps = routes.steps_to(claim.name, script.conventions, truth.sheet)
    before = _versions([m for m in script.marked if m.claim.name != claim.name], steps, claim)
    # A source may go in another order, as from singular values to eigenvalues. A later figure is
    # trusted for that only if it is right, or two wrong figures could excuse each other.
    later = truth.sheet.claims[truth.sheet.claims.index(claim) + 1 :]
    unmarked = set(steps) - {claim.name, "centered"}
    ahead = [_at_sight(script, other) for other in later if other.name in unmarked]
    sound = [marked for marked in ahead if marked.verdict == Verdict.RIGHT]
    found = list(routes.carrying(start, before))
    usual = found[0] if found else None
    found += routes.carrying(start, _versions([*script.marked, *sound], steps, claim))
    for marked in script.marked:
        if marked.mistake:
            found += [marked.mistake, replace(marked.mistake, carried=frozenset())]
            found += [replace(marked.mistake, carried=usual.carried)] if usual else []
            found += routes.rounding_as_printed(found[-1], claim, truth.sheet)
    found += routes.refilled(found, _roundings(script))
    ordered = sorted(dict.fromkeys(found), key=lambda route: route.tainted)
    judge = Judge(claim.name, truth, usual, ordered)
    return judge if script.wrong < _RIDDLED else judge.brief()


def _roundings(script: Script) -> list[str]:
    """Return the ways of rounding that the figures so far leave open."""
    marks = (mark for marked in script.marked for mark in marked.marks.values())
    cuts = any(0 < m.figure.slack < 2 * abs(m.figure.value - m.true) for m in marks)
    return [ROUND_HALF_UP, ROUND_DOWN] if cuts or not script.marked else [ROUND_HALF_UP]


def _versions(marked: Sequence[Marked], steps: Sequence[str], claim: Claim) -> list[list[Carried]]:
    """Return the printings of each step: the one in the claim's own table, then the latest."""
    # An exact matrix still matters, as a fresh start after rounded figures.
    rounded = [
        m
        for m in marked
        if not m.is_exact and m.claim.name in ("mean", "std", "centered", "standardized")
    ]
    kept = [m for m in marked if not m.is_exact or (m.claim.name == "covariance" and rounded)]
    likeliest = sorted(kept, key=lambda m: (m.claim.table != claim.table, -m.claim.table))
    by_step = (
        [version for each in likeliest if each.claim.name == step for version in each.versions]
        for step in steps
    )
    return [versions for versions in by_step if versions]


def _guessing(judge: Judge, script: Script, claim: Claim) -> Judge:
    """Return a judge who also tries rounding that the file does not show."""
    sheet, start = script.truth.sheet, script.truth.route
    used = (mark.route for marked in script.marked for mark in marked.marks.values())
    proven = frozenset(r.places for r in used if r and (r.jitter or r.places is not None))
    guesses = routes.rounding_unseen(judge.usual or start, claim, sheet)
    judge = replace(judge, guesses=guesses, jitters=routes.unrounding(start, claim, sheet))
    if judge.jitters and not _took_matrix_as_given(script, judge):
        proven |= {None}
    return replace(judge, proven=proven)


def _took_matrix_as_given(script: Script, judge: Judge) -> bool:
    """Do figures fit the given matrix too closely to have been computed before it was rounded?"""
    sheet, chance = script.truth.sheet, ONE
    for claim in sheet.claims:
        is_given = sheet.given and claim.name == sheet.given.name
        for line in () if is_given else _at_sight(script, claim).lines:
            for i, reach in judge.reaches(line).items():
                figure, verdict, _, _ = line.marks[i]
                width = 2 * (figure.high - figure.low)
                if verdict == Verdict.RIGHT and reach > width > 0:
                    chance *= width / reach
            if chance < _COINCIDENCE:
                return True
    return False
