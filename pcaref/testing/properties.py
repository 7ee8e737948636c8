"""The named properties, and the judge that holds one reply against the truth.

No component is compared with a true one. Orthonormal vectors that satisfy the eigen-equation with
the true eigenvalues are a right answer, whatever their signs and whichever basis a tie is given.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, filterfalse
from operator import mul, sub, truediv

from pcaref.testing.answers import Answer, MalformedError, Reply, new_rows, read_answer
from pcaref.testing.conventions import EPSILON, Rows
from pcaref.testing.truth import Truth


@dataclass(frozen=True)
class Miss:
    """A broken property. `severity` is the error over its allowance, or infinite."""

    message: str
    severity: float = math.inf
    got: float | None = None
    true: float | None = None


Verdicts = dict[str, Miss | None]
"""For each property that could be judged, its miss, or None if it held."""


def compare(
    place: str, got: Sequence[float], true: Sequence[float], allowed: float, unit: float = 1.0
) -> Miss | None:
    """Find the worst entry that is further than `allowed` from the truth. {} is its index."""
    errors = list(map(abs, map(sub, got, true)))
    if math.isnan(sum(errors)):
        errors = [math.inf if math.isnan(error) else error for error in errors]
    error = max(errors, default=0.0)
    if error <= allowed:
        return None
    i = errors.index(error)
    a, b = got[i] * unit, true[i] * unit
    message = f"{place.format(i)}: got {a!r}, true {b!r} (allowed error {allowed * unit:.2g})"
    return Miss(message, error / allowed if allowed else math.inf, a, b)


def worst(misses: Iterable[Miss | None]) -> Miss | None:
    return max(filter(None, misses), key=lambda miss: miss.severity, default=None)


def products(left: Sequence[Sequence[float]], right: Sequence[Sequence[float]]) -> Rows:
    """Return the dot product of each of `left` with each of `right`."""
    return [[sum(map(mul, a, b)) for b in right] for a in left]


class Trial:
    """An answer beside the truth, in the truth's units. Its methods check the properties."""

    def __init__(self, answer: Answer, truth: Truth) -> None:
        self.answer, self.truth = answer, truth
        self.components: Rows = answer["components"]
        self.variances = [x / truth.unit / truth.unit for x in answer["explained_variance"]]

    @cached_property
    def projections(self) -> Rows:
        """The truly centred rows along each of the implementation's own components."""
        return products(self.components, self.truth.centered)

    def finite(self) -> Miss | None:
        for name, field in self.answer.items():
            if name == "explained_variance" and self.truth.overflows:
                continue
            numbers = chain.from_iterable(field) if isinstance(field[0], list) else field
            for number in filterfalse(math.isfinite, numbers):
                return Miss(f"{name} holds {number}")
        return None

    def mean(self) -> Miss | None:
        truth = self.truth
        return worst(
            compare(f"mean[{j}]", [got], [true], truth.mean_allowance * unit)
            for j, (got, true, unit) in enumerate(
                zip(self.answer["mean"], truth.mean, truth.column_units)
            )
        )

    def eigenvalues(self) -> Miss | None:
        return self._variances(self.truth.eigenvalue_allowance)

    def order(self) -> Miss | None:
        given, truth = self.answer["explained_variance"], self.truth
        for i, rise in enumerate(map(sub, self.variances[1:], self.variances)):
            if rise > 2 * truth.eigenvalue_allowance(i):
                return Miss(f"explained_variance rises from {given[i]!r} to {given[i + 1]!r}")
        return None

    def orthonormality(self) -> Miss | None:
        truth, misses = self.truth, []
        for i, component in enumerate(self.components):
            *dots, square = products([component], self.components[: i + 1])[0]
            place = f"components[{i}] · components[{{}}]"
            misses.append(compare(place.format(i), [square], [1.0], truth.length_allowance))
            misses.append(compare(place, dots, [0.0] * i, truth.orthogonality_allowance))
        return worst(misses)

    def eigen_equation(self) -> Miss | None:
        truth = self.truth
        images = products(self.projections, list(zip(*truth.centered)))  # Cv = Xᵀ(Xv) / divisor
        residuals = [
            math.dist([x / truth.divisor for x in image], [variance * x for x in component])
            for image, variance, component in zip(images, self.variances, self.components)
        ]
        allowed, zeros = truth.eigenvalue_allowance(0), [0.0] * len(residuals)
        place = "‖Cv − λv‖ of component {}"
        return compare(place, residuals, zeros, allowed, truth.unit * truth.unit)

    def ratios(self) -> Miss | None:
        truth = self.truth
        if truth.trace == 0:  # They are 0/0, so any finite number will do.
            return None
        true = [value / truth.trace for value in truth.eigenvalues]
        allowed = truth.eigenvalue_allowance(0) / truth.trace
        got = self.answer["explained_variance_ratio"]
        return compare("explained_variance_ratio[{}]", got, true, allowed)

    def singular_values(self) -> Miss | None:
        truth, misses = self.truth, []
        for i, got in enumerate(self.answer["singular_values"]):
            # An error e in σ² moves σ by about e / 2σ, but never by more than √e.
            true = math.sqrt(truth.eigenvalues[i] * truth.divisor)
            e = truth.eigenvalue_allowance(i) * truth.divisor
            allowed = e / max(true, math.sqrt(e)) if e else 0.0
            place = f"singular_values[{i}]"
            misses.append(compare(place, [got / truth.unit], [true], allowed, truth.unit))
        return worst(misses)

    def scores(self) -> Miss | None:
        return self._scores("scores", self.answer["scores"], self.projections)

    def new_rows(self) -> Miss | None:
        truth = self.truth
        centered = [
            list(map(truediv, map(sub, row, truth.mean), truth.column_units))
            for row in new_rows(truth.rows)
        ]
        place = "transform([column maxima, first row])"
        return self._scores(place, self.answer["new_scores"], products(self.components, centered))

    def fit_transform(self) -> Miss | None:
        columns = zip(*self.answer["transform_after_fit_transform"])
        expected = [[x / self.truth.unit for x in column] for column in columns]
        return self._scores("fit_transform(rows)", self.answer["fit_transform"], expected)

    def reconstruction(self) -> Miss | None:
        truth = self.truth
        kept = products(list(zip(*self.components)), list(zip(*self.projections)))
        return worst(
            compare(
                f"inverse_transform(scores)[{{}}][{j}]",
                got,
                [mean + x * unit for x in column],
                truth.score_allowance * unit,
            )
            for j, (got, column, mean, unit) in enumerate(
                zip(zip(*self.answer["reconstruction"]), kept, truth.mean, truth.column_units)
            )
        )

    def tiny_eigenvalues(self) -> Miss | None:
        truth = self.truth
        share = math.sqrt(EPSILON[truth.conventions.dtype]) + truth.conventions.accuracy
        return self._variances(lambda i: share * truth.eigenvalues[i])

    def _variances(self, allowance: Callable[[int], float]) -> Miss | None:
        unit = self.truth.unit * self.truth.unit
        return worst(
            compare(f"explained_variance[{i}]", [got], [true], allowance(i), unit)
            for i, (got, true) in enumerate(zip(self.variances, self.truth.eigenvalues))
        )

    def _scores(self, name: str, got: Rows, true_columns: Rows) -> Miss | None:
        unit, allowed = self.truth.unit, self.truth.score_allowance
        return worst(
            compare(f"{name}[{{}}][{j}]", [x / unit for x in column], true, allowed, unit)
            for j, (column, true) in enumerate(zip(zip(*got), true_columns))
        )


@dataclass(frozen=True)
class Property:
    """What must hold, the field that it needs, and how it is checked."""

    claim: str
    needs: str = "explained_variance"
    check: Callable[[Trial], Miss | None] | None = None


PROPERTIES = {
    "runs": Property("it answers, with no exception, crash or hang"),
    "shapes": Property("each field has the shape that was asked for"),
    "finite": Property("nothing is NaN or infinite", check=Trial.finite),
    "mean": Property("the mean is the true one", "mean", Trial.mean),
    "eigenvalues": Property("the variances are the true ones", check=Trial.eigenvalues),
    "order": Property("the variances descend", check=Trial.order),
    "orthonormality": Property("the components are orthonormal", check=Trial.orthonormality),
    "eigen_equation": Property("each component satisfies Cv = λv", check=Trial.eigen_equation),
    "ratios": Property(
        "the ratios are shares of the total variance", "explained_variance_ratio", Trial.ratios
    ),
    "singular_values": Property(
        "the singular values are the centred table's", "singular_values", Trial.singular_values
    ),
    "scores": Property("the scores are the centred rows on its components", "scores", Trial.scores),
    "new_rows": Property("transform centres with the fitted mean", "new_scores", Trial.new_rows),
    "fit_transform": Property(
        "fit_transform agrees with transform", "fit_transform", Trial.fit_transform
    ),
    "reconstruction": Property(
        "inverse_transform gives the projected rows", "reconstruction", Trial.reconstruction
    ),
}

STRICT_PROPERTIES = {
    "zero_variance": Property("all of the above hold when every row is the same"),
    "tiny_eigenvalues": Property("columns in tiny units keep half their digits"),
    "large_flat_spectrum": Property("a large table of noise is not silently approximated"),
    "extreme_magnitudes": Property("all of the above hold near overflow and underflow"),
}
"""Properties that are graded apart. Each has inputs of its own."""

_NEED_VARIANCES = ("eigenvalues", "order", "eigen_equation")


def judge(reply: Reply, truth: Truth, n_components: int, strict: str | None = None) -> Verdicts:
    """Judge a reply on every standard property, or else on the one `strict` property."""
    if (failure := reply.get("error")) is not None:
        # A variance that the type cannot hold may be refused, though not with a crash or a hang.
        is_excused = truth.overflows and not isinstance(failure, Exception)
        return {strict or "runs": None if is_excused else Miss(str(failure))}
    try:
        trial = Trial(read_answer(reply, truth, n_components), truth)
    except MalformedError as error:
        miss = Miss(str(error))
        return {strict: miss} if strict else {"runs": None, "shapes": miss}
    if strict == "tiny_eigenvalues":
        return {strict: trial.tiny_eigenvalues()}
    verdicts = {
        name: rule.check(trial) if rule.check else None
        for name, rule in PROPERTIES.items()
        if rule.needs in trial.answer and not (truth.overflows and name in _NEED_VARIANCES)
    }
    return {strict: next(filter(None, verdicts.values()), None)} if strict else verdicts
