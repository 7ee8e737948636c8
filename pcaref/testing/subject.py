"""The implementation under test, with what was declared about it."""

from dataclasses import dataclass, field
from typing import Any

from pcaref.testing.answers import Reply
from pcaref.testing.command import BreakdownError, Command, HangError
from pcaref.testing.conventions import Conventions, Rows
from pcaref.testing.implementations import InProcess
from pcaref.testing.properties import Miss, Verdicts, judge
from pcaref.testing.truth import Truth


def connect(implementation: Any) -> Command | InProcess:
    """Give any implementation the same two methods, `ask` and `close`."""
    return implementation if isinstance(implementation, Command) else InProcess(implementation)


@dataclass
class Subject:
    """Tries tables on an implementation, and counts its breakdowns."""

    implementation: Command | InProcess
    conventions: Conventions
    crashes: int = 0
    hangs: int = 0
    last_reply: Reply = field(default_factory=dict)
    _truth: Truth | None = None

    def truth(self, rows: Rows) -> Truth:
        """Return the truth. The last is kept, as a table is tried with several counts in turn."""
        if self._truth is None or self._truth.rows is not rows:
            self._truth = Truth(rows, self.conventions)
        return self._truth

    def attempt(self, rows: Rows, n_components: int, strict: str | None = None) -> Verdicts:
        """Run the implementation on one input and judge it."""
        try:
            self.last_reply = self.implementation.ask(rows, n_components)
        except BreakdownError as error:
            self.last_reply = {}
            self.hangs += isinstance(error, HangError)
            self.crashes += not isinstance(error, HangError)
            return {strict or "runs": Miss(str(error))}
        return judge(self.last_reply, self.truth(rows), n_components, strict)
