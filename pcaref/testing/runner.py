"""A whole run: try every input, then shrink and explain what failed."""

from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from pcaref.errors import PcarefError
from pcaref.progress import progress
from pcaref.testing.command import BreakdownError
from pcaref.testing.conventions import Conventions
from pcaref.testing.diagnose import likely_cause
from pcaref.testing.kinds import hard_table
from pcaref.testing.plan import Case, standard_cases, strict_cases
from pcaref.testing.properties import PROPERTIES, STRICT_PROPERTIES, Miss
from pcaref.testing.report import Failure, Outcome, Report
from pcaref.testing.reproducers import reproducer
from pcaref.testing.shrink import shrink
from pcaref.testing.subject import Subject, connect
from pcaref.testing.suggest import suggest

# Shrinking stops short of a borderline case: the error stays this many times its allowance.
CONVINCING = 1000

# The effort that shrinking one failure may take, in cells sent. It is counted, not timed, so that
# a seed always gives the same report. Each call costs something, and a restart costs much.
SHRINK_BUDGET, CALL_COST, CRASH_COST = 60_000, 100, 8_000

# Where one input breaks many properties, these say most about why.
FIRST_EXPLAINED = ("runs", "shapes", "mean", "order", "eigenvalues", "orthonormality")


def conform(
    implementation: Any, *, seed: int = 0, strict: bool = False, **conventions: Any
) -> Report:
    """Test an implementation of PCA on every property.

    Args:
        implementation: A function `(rows, n_components)`, an estimator, its class or a `Command`.
        seed: Chooses the numbers in the tables. One seed always gives the same inputs.
        strict: Fail, rather than warn, on the properties that are graded apart.
        **conventions: `divisor`, `standardize`, `dtype`, `accuracy` and `truncated`.
    """
    return run(implementation, Conventions(**conventions), seed, strict, warn=True)


def run(
    implementation: Any, conventions: Conventions, seed: int, strict: bool, warn: bool
) -> Report:
    """Do `conform`'s work. Without `strict` or `warn`, nothing that is graded apart is tried."""
    with closing(connect(implementation)) as connection:
        title = connection.title
        try:
            connection.ask(hard_table("ordinary", 6, 3, 0, conventions.dtype), 2)
        except BreakdownError as error:
            raise PcarefError(f"cannot run {title}, even on an ordinary table: {error}") from None

        standard = Survey(Subject(connection, conventions))
        standard.try_all(standard_cases(conventions, seed))
        outcomes = standard.outcomes()
        suggestion = None
        if standard.misses and not standard.subject.is_broken:
            refuses = "runs" in standard.misses
            suggestion = suggest(standard.subject, standard.worst_cases(), seed, refuses)

        inputs = standard.inputs
        for name in STRICT_PROPERTIES:
            survey = Survey(Subject(connection, conventions), name, stopped=standard.stopped)
            if strict or warn:
                survey.try_all(strict_cases(name, conventions, seed))
            outcomes += survey.outcomes(fail=strict)
            inputs += survey.inputs
    return Report(title, conventions, seed, strict, inputs, tuple(outcomes), suggestion)


@dataclass
class Survey:
    """The results of the standard properties, or of the one `strict` property, over many inputs."""

    subject: Subject
    strict: str | None = None
    stopped: bool = False
    inputs: int = 0
    judged: Counter[str] = field(default_factory=Counter)
    misses: dict[str, list[tuple[Case, Miss]]] = field(default_factory=lambda: defaultdict(list))
    _shrunk: list[Case] = field(default_factory=list)

    def try_all(self, cases: list[Case]) -> None:
        """Try each case, unless the implementation hangs or keeps crashing."""
        if self.stopped:
            return
        attempts = self.subject.attempt_all(cases, self.strict)
        for case, verdicts in zip(progress(cases, "testing"), attempts):
            self.inputs += 1
            self.judged.update(verdicts.keys())
            for name, miss in verdicts.items():
                if miss:
                    self.misses[name].append((case, miss))
        self.stopped = self.subject.is_broken

    def worst_cases(self) -> list[Case]:
        """Return the worst failure of each property on each kind of table, the worst first."""
        found = [(name, *pair) for name, pairs in self.misses.items() for pair in pairs]
        worst: dict[tuple[str, str], Case] = {}
        for name, case, _ in sorted(found, key=lambda triple: -triple[2].severity):
            worst.setdefault((name, case.origin[0]), case)
        return list(worst.values())

    def outcomes(self, fail: bool = True) -> list[Outcome]:
        names = [self.strict] if self.strict else list(PROPERTIES)
        in_turn = sorted(names, key=lambda name: name not in FIRST_EXPLAINED)
        outcomes = {name: self._outcome(name, fail) for name in in_turn}
        return [outcomes[name] for name in names]

    def _outcome(self, name: str, fail: bool) -> Outcome:
        rule, judged = (PROPERTIES | STRICT_PROPERTIES)[name], self.judged[name]
        if misses := self.misses.get(name):
            count = f"on {len(misses):,} of {judged:,} inputs"
            if not fail:
                summary = f"{count}; {misses[0][1].message}"
                return Outcome(name, "warned", summary, judged, len(misses))
            summary = f"{count}; expected that {rule.claim}"
            return Outcome(name, "failed", summary, judged, len(misses), self._failure(name))
        if self.stopped:
            return Outcome(name, "skipped", "the run stopped early", judged)
        if judged:
            return Outcome(name, "passed", rule.claim, judged)
        if self.strict:
            return Outcome(name, "skipped", "it has no inputs with these options")
        if not self.judged["finite"]:
            return Outcome(name, "skipped", "no answer could be read")
        return Outcome(name, "skipped", f"the implementation gives no {rule.needs}")

    def _failure(self, name: str) -> Failure:
        subject = self.subject
        case, miss = self._witness(name)
        typical, _ = self.misses[name][len(self.misses[name]) // 2]
        return Failure(
            case.rows,
            case.n_components,
            case.origin[0],
            miss.message,
            miss.got,
            miss.true,
            likely_cause(subject, case, typical, name, self.strict),
            reproducer(subject.implementation, subject.conventions, case, self.strict),
        )

    def _witness(self, name: str) -> tuple[Case, Miss]:
        """Return a small case that clearly breaks a property: one already found, if it will do."""
        subject, misses = self.subject, self.misses[name]
        bar = min(CONVINCING, max(miss.severity for _, miss in misses) / 2)
        clear = [(case, miss) for case, miss in misses if miss.severity >= bar]
        case, latest = min(clear[:50], key=lambda pair: len(repr(pair[0].rows)))
        effort, crashes = 0, subject.crashes

        def fails(candidate: Case) -> bool:
            nonlocal effort, latest
            effort += CALL_COST + candidate.size[0]
            miss = subject.attempt(candidate.rows, candidate.n_components, self.strict).get(name)
            if miss is None or miss.severity < bar:
                return False
            latest = miss
            return True

        def spent() -> bool:
            restarts = CRASH_COST * (subject.crashes - crashes)
            return subject.hangs > 0 or effort + restarts > SHRINK_BUDGET

        for known in self._shrunk:
            if not spent() and fails(known):
                return known, latest
        if name not in ("large_flat_spectrum", "tiny_eigenvalues"):  # They need their shape.
            case = shrink(case, fails, subject.conventions, spent)
        self._shrunk.append(case)
        return case, latest
