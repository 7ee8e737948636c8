"""What `check` returns: plain values, as in the JSON."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from typing import Any

from pcaref.claims.arithmetic import NEGLIGIBLE, rounded
from pcaref.claims.judge import Cell, Line, Mark, Verdict
from pcaref.claims.marked import Marked
from pcaref.claims.marker import Script
from pcaref.claims.orders import order_name
from pcaref.claims.quantities import QUANTITIES
from pcaref.claims.route import Route
from pcaref.claims.sheet import Sheet
from pcaref.claims.wording import report_text
from pcaref.claims.working import Working


@dataclass(frozen=True)
class FigureReport:
    """The verdict on one figure. `position` counts from 1, as the file has the claim."""

    claim: str
    table: int
    position: list[int]
    printed: str
    verdict: str
    true: float | None  # None if it is too large for a float.
    true_printed: str  # In the figure's own style, with two more digits.
    cause: str | None


@dataclass(frozen=True)
class ClaimReport:
    """The worst verdict in one printing of a claim, and how that printing was read."""

    name: str
    table: int
    verdict: str
    reading: dict[str, Any]


@dataclass(frozen=True)
class Report:
    """A marked calculation. Print it for the marker's text."""

    title: str
    status: str
    first_wrong: str | None
    conventions: list[dict[str, Any]]
    claims: list[ClaimReport]
    figures: list[FigureReport]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        """Return what `pcaref check --json` prints."""
        return asdict(self)

    def __str__(self) -> str:
        return report_text(self)


def report_of(sheet: Sheet, scripts: Sequence[Script]) -> Report:
    """Report on the first of `scripts`, naming the conventions of them all."""
    marked = sorted(scripts[0].marked, key=lambda each: list(QUANTITIES).index(each.claim.name))
    worst = max(each.verdict for each in marked)
    conventions: list[dict[str, Any]] = []
    for script in scripts:
        if (described := _conventions(script)) not in conventions:
            conventions.append(described)
    return Report(
        title=sheet.title,
        status="wrong" if worst > Verdict.DRIFT else worst.name.lower(),
        first_wrong=next((m.claim.name for m in marked if m.verdict == Verdict.WRONG), None),
        conventions=conventions,
        claims=[
            ClaimReport(
                m.claim.name, m.claim.table, m.verdict.name.lower(), _reading(m, scripts[0])
            )
            for m in marked
        ],
        figures=[figure for m in marked for figure in _figures(m, scripts[0].truth)],
        notes=[*sheet.notes, *_notes(scripts[0])],
    )


def _conventions(script: Script) -> dict[str, Any]:
    sheet, conventions = script.truth.sheet, script.conventions
    scales = bool(sheet.data) and (script.truth.standardizes or sheet.has("std"))
    return {
        "input": f"given_{sheet.given.name}" if sheet.given else "data",
        "matrix": conventions.matrix,
        "center": conventions.center if sheet.data else None,
        "divisor": conventions.divisor if sheet.data else None,
        "standardize": script.truth.standardizes,
        "std_divisor": conventions.std_divisor if scales else None,
    }


def _reading(marked: Marked, script: Script) -> dict[str, Any]:
    readings = [line.reading for line in marked.lines]
    if readings[0].component is None:
        choices = dict(readings[0].choices)
        order = choices.pop("order", ())
    else:
        order = tuple(reading.component for reading in readings)
        spectrum = script.truth.spectrum
        choices = {
            "signs": [  # Against pcaref's own; a vector in a tie has nothing to be compared with.
                None
                if len(spectrum.ties[j]) > 1
                else (1 if reading.direction == spectrum.vectors[j] else -1)
                for j, reading in zip(order, readings)
            ]
        }
        if marked.claim.name == "components":
            choices["scales"] = [reading.choices["scale"] for reading in readings]
    if order:
        choices = {"order": order_name(order), "ranks": [j + 1 for j in order], **choices}
    return choices


def _figures(marked: Marked, truth: Working) -> list[FigureReport]:
    causes = dict(marked.causes)
    for line in marked.lines:
        excused = {i: m for i, m in line.marks.items() if Verdict.RIGHT < m.verdict < Verdict.WRONG}
        for route in {mark.route for mark in excused.values()}:
            marks = {i: mark for i, mark in excused.items() if mark.route == route}
            words = _route_in_words(route and _bare(route, line, marks, truth), marked.claim.name)
            causes |= {line.reading.cells[i]: words for i in marks}
    return [_figure(marked, cell, mark, causes.get(cell)) for cell, mark in marked.marks.items()]


def _bare(route: Route, line: Line, marks: dict[int, Mark], truth: Working) -> Route:
    """Drop from a route, the last step first, the carried figures that it can do without."""
    for carried in sorted(route.carried, key=lambda each: -list(QUANTITIES).index(each.name)):
        trial = replace(route, carried=route.carried - {carried})
        if trial.tainted == route.tainted and any(
            all(mark.figure.is_near(values[i]) for i, mark in marks.items())
            for values in line.reading.values(truth.calculator.along(trial))
        ):
            route = trial
    return route


def _figure(marked: Marked, cell: Cell, mark: Mark, cause: str | None) -> FigureReport:
    claim, figure, true = marked.claim, mark.figure, mark.true
    position = [cell[1] + 1] if QUANTITIES[claim.name].rows is None else [i + 1 for i in cell]
    if abs(true) < NEGLIGIBLE * marked.size:
        true = Decimal(0)
    return FigureReport(
        claim=claim.name,
        table=claim.table,
        position=position[::-1] if claim.turned else position,
        printed=figure.text,
        verdict=mark.verdict.name.lower(),
        true=float(true) if math.isfinite(true) else None,
        true_printed=_like(true, figure.places, figure.text.endswith("%")),
        cause=cause,
    )


def _like(true: Decimal, places: int | None, percent: bool) -> str:
    """Write a value with two decimals more than its figure has, and at least three digits."""
    wanted = 6 - true.adjusted() if places is None else max(places + 2, 2 - true.adjusted())
    shown = rounded(true, wanted).scaleb(2 if percent else 0)
    if abs(shown.scaleb(-2 if percent else 0) - true) <= abs(true) * NEGLIGIBLE:
        shown = shown.normalize()  # It is exact, so zeros would add nothing.
    style = "f" if -7 < shown.adjusted() < 16 else "e"
    return f"{shown + 0:{style}}{'%' if percent else ''}"


def _route_in_words(route: Route | None, name: str) -> str:
    if route is None:
        return "within one unit in the last place"
    if route.jitter:
        return "within what the rounding of the given matrix leaves open"
    faulty = {carried.name for carried in route.carried if carried.tainted}
    if route.mistaken and not faulty:
        return "follows from the same mistake"
    if route.places is not None and not faulty:
        return f"follows from working rounded to {route.places} decimals, which is not shown"
    names = faulty or {carried.name for carried in route.carried}
    steps = [f"{step} above" if step == name else step for step in QUANTITIES if step in names]
    return f"follows from the {'wrong' if faulty else 'printed'} {', '.join(steps)}"


def _notes(script: Script) -> Iterator[str]:
    sheet = script.truth.sheet
    if sheet.given and (least := script.truth.spectrum.values[-1]) < 0:
        yield (
            f"The given matrix has a negative eigenvalue, {least:.3g}, "
            "which no data can give unless rounding made it."
        )
    is_wide = 0 < len(sheet.data) < sheet.variables and not sheet.stated.observations_in_columns
    if is_wide and script.marked[0].verdict == Verdict.WRONG:
        yield (
            f"The data were read as {len(sheet.data)} observations of {sheet.variables} variables. "
            "If each column is an observation, put observations_in_columns = true under [stated]."
        )
