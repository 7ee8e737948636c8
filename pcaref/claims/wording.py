"""A report as a marker would write it: the verdict, the first slip, and then the rest."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import fill
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pcaref.claims.report import ClaimReport, FigureReport, Report

_LISTED = 6  # Figures shown for each claim; the JSON has them all.
_WIDTH = 96
_DIVISORS = {"n-1": "n−1", "n": "n", "none": "none"}


def report_text(report: "Report") -> str:
    """Return the text that `pcaref check` prints."""
    title = "".join(c if c.isprintable() else " " for c in report.title)
    paragraphs = [
        f"{title}: {_verdict(report)}" if title else _verdict(report),
        *_first_slip(report),
        _conventions(report.conventions),
        *report.notes,
    ]
    filled = [fill(paragraph, _WIDTH, break_on_hyphens=False) for paragraph in paragraphs]
    return "\n\n".join([*filled, "\n".join(_claims(report))])


def _verdict(report: "Report") -> str:
    total = len(report.figures)
    counts = {
        verdict: sum(figure.verdict == verdict for figure in report.figures)
        for verdict in ("right", "drift", "inherited", "wrong")
    }
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.items() if count)
    if report.status == "right":
        return f"RIGHT. All {total} figures are right." if total > 1 else "RIGHT."
    if report.status == "drift":
        return f"DRIFT. Nothing is wrong but the source's own rounding. Figures: {tally}."
    return f"WRONG, first at {report.first_wrong}. Figures: {tally}."


def _first_slip(report: "Report") -> Iterator[str]:
    for figure in report.figures:
        if figure.verdict == "wrong":
            claim = _name(figure.claim, figure.table, report)
            cause = f" Likely cause: {figure.cause}." if figure.cause else ""
            yield (
                f"First slip: {claim}, {_place(figure)}, is printed as {_printed(figure)} "
                f"and should be {figure.true_printed}.{cause}"
            )
            return


def _conventions(fitting: Sequence[dict[str, Any]]) -> str:
    """Name the conventions, with those that differ only in their divisors taken together."""
    kinds = []
    for matrix in dict.fromkeys(each["matrix"] for each in fitting):
        alike = [each for each in fitting if each["matrix"] == matrix]
        kinds.append(_kind(alike[0], [(each["divisor"], each["std_divisor"]) for each in alike]))
    several = " The figures do not decide between these." if len(fitting) > 1 else ""
    return f"Conventions: {'; or '.join(kinds)}.{several}"


def _kind(conventions: dict[str, Any], divisors: Sequence[tuple[str, str | None]]) -> str:
    if conventions["input"] == "given_covariance" and conventions["standardize"]:
        return "PCA of the correlation matrix derived from the given covariance"
    if conventions["input"] != "data":
        return f"PCA of the {conventions['input'].replace('_', ' ')} matrix"
    own = list(dict.fromkeys(divisor for divisor, _ in divisors))
    of_std = list(dict.fromkeys(divisor for _, divisor in divisors if divisor))
    if conventions["matrix"] == "correlation":
        kind = "PCA of the correlation matrix derived from the covariance"
    elif conventions["standardize"]:
        kind = "PCA of standardised data"
    else:
        kind = "scatter-matrix PCA" if own == ["none"] else "covariance PCA"
        kind += ", not standardised"
    if not conventions["center"]:
        kind += ", not centred"
    if of_std and len(divisors) < len(own) * len(of_std):
        pairs = (f"{_DIVISORS[a]} and {_DIVISORS[b or a]}" for a, b in divisors)
        return f"{kind}, with divisors (covariance and std) {', or '.join(pairs)}"
    kind += ", no divisor" if own == ["none"] else f", divisor {_either(own)}"
    return f"{kind}, std with divisor {_either(of_std)}" if of_std else kind


def _either(divisors: Sequence[str]) -> str:
    return " or ".join(_DIVISORS[divisor] for divisor in divisors)


def _claims(report: "Report") -> Iterator[str]:
    names = [_name(claim.name, claim.table, report) for claim in report.claims]
    width = max(map(len, names))
    groups = groupby(report.figures, key=lambda figure: (figure.claim, figure.table))
    for name, claim, (_, figures) in zip(names, report.claims, groups):
        yield f"  {name:{width}}  {claim.verdict:9}  {', '.join(_reading(claim))}".rstrip()
        listed = [figure for figure in figures if figure.verdict != "right"]
        listed.sort(key=lambda figure: figure.verdict != "wrong")
        said = None
        for figure in listed[:_LISTED]:
            why = (
                "as above"
                if figure.cause and figure.cause == said and len(said) > 30
                else figure.cause
            )
            said = figure.cause
            yield (
                f"      {_place(figure)}: {_printed(figure)} for {figure.true_printed} "
                f"({figure.verdict}{f': {why}' if why else ''})"
            )
        if len(listed) > _LISTED:
            yield f"      and {len(listed) - _LISTED} more"


def _reading(claim: "ClaimReport") -> Iterator[str]:
    """Yield what is worth saying about how a claim was read."""
    reading = claim.reading
    if reading.get("order") == "ascending":
        yield "ascending"
    if reading.get("order") == "unsorted":
        yield f"in the order {' '.join(map(str, reading['ranks']))}"
    if flipped := [
        j for j, sign in zip(reading.get("ranks", []), reading.get("signs", [])) if sign == -1
    ]:
        yield f"{' '.join(f'PC{j}' for j in sorted(flipped))} with the sign opposite to pcaref's"
    if None in reading.get("signs", []):
        yield "its own basis for tied eigenvalues"
    yield from (f"scaled to {s}" for s in dict.fromkeys(reading.get("scales", [])) if s != "unit")
    if "multiplied_by" in reading:
        yield f"multiplied by {reading['multiplied_by']:g}"
    if "percentages" in reading:
        yield "as percentages"
    if kept := reading.get("components_kept"):
        yield f"from {kept} component{'s' * (kept > 1)}"
    if "standardized" in reading:
        yield "in standardised units"


def _name(name: str, table: int, report: "Report") -> str:
    if table == 0:
        return f"given {name}"
    tables = [claim.table for claim in report.claims if claim.name == name and claim.table]
    return f"{name} (printing {tables.index(table) + 1})" if len(tables) > 1 else name


def _place(figure: "FigureReport") -> str:
    form = "entry {}" if len(figure.position) == 1 else "row {}, column {}"
    return form.format(*figure.position)


def _printed(figure: "FigureReport") -> str:
    return " ".join(figure.printed.split())
