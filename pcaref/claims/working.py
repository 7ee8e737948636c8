"""The calculation itself, step by step, as a source might have carried it out."""

import random
from collections.abc import Callable
from decimal import Decimal
from functools import cache, cached_property
from operator import call
from typing import Any, TypeVar

from pcaref.claims import grids
from pcaref.claims.arithmetic import (
    ONE,
    ZERO,
    Grid,
    Row,
    aligned,
    dot,
    quotient,
    scaled,
)
from pcaref.claims.conventions import divisor_value
from pcaref.claims.quantities import QUANTITIES
from pcaref.claims.route import Carried, Route
from pcaref.claims.sheet import Claim, Sheet
from pcaref.claims.spectrum import Spectra, Spectrum, polynomial_with, roots_of

T = TypeVar("T")

BY_HAND = 8
"""Variables up to which a source may have solved the polynomial or rounded unprinted steps."""

ROWS_BY_HAND = 200
"""Rows that are followed one by one. Those after them, unless printed, count only by their sums."""


class Calculator:
    """Works a sheet along any route. Routes mostly agree, so each result is computed once."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.spectra = Spectra()
        by_row = (claim for claim in sheet.claims if QUANTITIES[claim.name].rows == "observation")
        self.shown = max((len(claim.rows) for claim in by_row), default=0)
        followed = max(self.shown, ROWS_BY_HAND)
        self.head, self.tail = sheet.data[:followed], sheet.data[followed:]
        self.by_value = cache(call)  # As `once`, for arguments that are rebuilt each time.
        self._workings: dict[Route, Working] = {}
        self._results: dict[tuple[Any, ...], tuple[Any, Any]] = {}

    def along(self, route: Route) -> "Working":
        if route not in self._workings:
            self._workings[route] = Working(self, route)
        return self._workings[route]

    def once(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call `function`, or recall its result. Grids are known by identity, and kept alive."""
        key = (function, *((id(x),) if isinstance(x, tuple) else x for x in arguments))
        if key not in self._results:
            self._results[key] = function(*arguments), arguments
        result: T = self._results[key][0]
        return result


class Working:
    """Every step along one route, each computed when it is first needed."""

    def __init__(self, calculator: Calculator, route: Route) -> None:
        self.calculator, self.once, self.sheet = calculator, calculator.once, calculator.sheet
        self.route, self.conventions = route, route.conventions
        self.carried = {carried.name: carried for carried in route.carried}
        self.observations = len(self.sheet.data)
        self.divisor = divisor_value(self.conventions.divisor, self.observations)
        self.std_divisor = divisor_value(self.conventions.std_divisor, self.observations)
        self.standardizes = self.conventions.matrix != "covariance"

    def alters(self, step: str) -> bool:
        """Does the route put something else in the place of this step's result?"""
        slipped = any(slip.step == step for slip in self.route.slips)
        return step in self.carried or step in self.route.rounded or slipped

    def grid(self, step: str, result: Grid) -> Grid:
        """Return the result of a step as the route passes it on."""
        if carried := self.carried.get(step):
            if carried.places is not None and self.route.rounding:
                result = self.once(grids.all_rounded, result, carried.places, self.route.rounding)
            result = self.once(_overlaid, result, carried)
        if step in self.route.rounded:
            result = self.once(grids.all_rounded, result, self.route.places, self.route.rounding)
        for slip in self.route.slips:
            if slip.step == step:
                result = slip.change(self, result)
        return result

    def row(self, step: str, result: Row) -> Row:
        return self.grid(step, self.once(grids.as_grid, result))[0]

    @cached_property
    def mean(self) -> Row:
        return self.row("mean", self.once(grids.column_means, self.sheet.data))

    @cached_property
    def centered(self) -> Grid:
        return self.grid("centered", self.once(grids.minus, self.calculator.head, self.mean))

    @property
    def deviations(self) -> Grid:
        return self.centered if self.conventions.center else self.calculator.head

    @cached_property
    def variances(self) -> Row:
        if self.sheet.given:
            return grids.diagonal(self.covariance)
        return self.once(
            grids.mean_squares, self.scatter(self.conventions.center_std), self.std_divisor
        )

    @cached_property
    def std(self) -> Row:
        return self.row("std", self.once(grids.roots, self.variances))

    @cached_property
    def standardized(self) -> Grid:
        return self.grid("standardized", self.once(grids.over, self.deviations, self.std))

    @cached_property
    def covariance(self) -> Grid:
        if self.sheet.given:
            matrix = self.once(
                _symmetric, self.sheet.given, self.conventions.triangle, self.route.jitter
            )
        elif self.conventions.matrix != "standardized":
            matrix = self.once(grids.divided, self.scatter(self.conventions.center), self.divisor)
        else:
            matrix = self.once(grids.divided, self.standardized_scatter, self.divisor)
        return self.grid("covariance", matrix)

    def scatter(self, centered: bool) -> Grid:
        """Return Σxxᵀ over the rows x, centred or not."""
        head = self.once(grids.scatter_of, self.centered if centered else self.calculator.head)
        return self.once(grids.plus, head, self._tail(centered)) if self.calculator.tail else head

    def _tail(self, centered: bool) -> Grid:
        rows = self.calculator.tail
        raw = self.once(grids.scatter_of, rows)
        return (
            self.once(
                grids.scatter_about, raw, self.once(grids.column_means, rows), len(rows), self.mean
            )
            if centered
            else raw
        )

    @property
    def standardized_scatter(self) -> Grid:
        center = self.conventions.center
        if not self.alters("standardized"):
            return self.once(grids.rescaled, self.scatter(center), self.std)
        head = self.once(grids.scatter_of, self.standardized)
        return (
            grids.plus(head, grids.rescaled(self._tail(center), self.std))
            if self.calculator.tail
            else head
        )

    @cached_property
    def correlation(self) -> Grid:
        return self.grid("correlation", self.once(grids.correlation_of, self.covariance))

    @cached_property
    def matrix(self) -> Grid:
        """The matrix whose eigenvalues are sought."""
        both = self.standardizes and self.divisor == self.std_divisor
        if self.conventions.matrix == "correlation" or (both and self.alters("correlation")):
            return self.correlation
        return self.covariance

    @cached_property
    def spectrum(self) -> Spectrum:
        return self.once(self.calculator.spectra.of, self.matrix)

    @cached_property
    def characteristic_polynomial(self) -> Row:
        coefficients = self.once(polynomial_with, self.spectrum.values)
        return self.row("characteristic_polynomial", coefficients)

    @cached_property
    def eigenvalues(self) -> Row:
        values = self.spectrum.values
        if self.alters("characteristic_polynomial") and len(values) <= BY_HAND:
            values = self.once(roots_of, self.characteristic_polynomial, values)
        for step, factor in ("singular_values", self.spread_divisor), ("component_std", 1):
            if self.alters(step):
                values = tuple(s * s / factor for s in self.row(step, grids.roots(values, factor)))
        return self.row("eigenvalues", values)

    @property
    def spread_divisor(self) -> int:
        """What turns a squared singular value into an eigenvalue."""
        return self.std_divisor if self.conventions.matrix == "correlation" else self.divisor

    @cached_property
    def singular_values(self) -> Row:
        return grids.roots(self.eigenvalues, self.spread_divisor)

    @cached_property
    def component_std(self) -> Row:
        return self.row("component_std", grids.roots(self.eigenvalues))

    def shares_of(self, total: Decimal) -> Row:
        return self.row("explained_variance_ratio", scaled(self.eigenvalues, quotient(ONE, total)))

    @cached_property
    def components(self) -> Grid:
        vectors = self.spectrum.vectors
        if "components" in self.carried:
            signs = self.carried["components"].directions
            vectors = tuple(aligned(v, signs.get(j, v)) for j, v in enumerate(vectors))
        return self.grid("components", vectors)

    def tie(self, j: int) -> list[int]:
        """Return the components that share an eigenspace in which component j is still open."""
        carried = self.carried.get("components")
        return [j] if carried and j in carried.directions else self.spectrum.ties[j]

    @cached_property
    def projected(self) -> Grid:
        """The rows that are projected, as far down as any claim prints them."""
        rows = self.standardized if self.standardizes else self.deviations
        return self.grid("projected", rows[: self.calculator.shown])

    @cached_property
    def approximations(self) -> list[Grid]:
        """The projected rows, rebuilt from no component, from one, from two, and so on."""
        vectors = list(self.components)
        if "scores" in self.carried:
            for j, direction in self.carried["scores"].directions.items():
                vectors[j] = direction if len(self.tie(j)) > 1 else aligned(vectors[j], direction)
        columns = tuple(tuple(dot(row, v) for row in self.projected) for v in vectors)
        sums = [tuple(scaled(row, 0) for row in self.projected)]
        for v, scores in zip(vectors, self.grid("scores", columns)):
            rows = zip(sums[-1], scores)
            sums.append(tuple(tuple(x + s * y for x, y in zip(row, v)) for row, s in rows))
        return sums

    @cached_property
    def units(self) -> tuple[Row, Row]:
        """The scale and the offset that take a projected row back to the data's units."""
        size = self.sheet.variables
        scale = self.std if self.standardizes else (ONE,) * size
        offset = self.mean if self.conventions.center else (ZERO,) * size
        return self.row("scale", scale), self.row("offset", offset)


def _symmetric(given: Claim, triangle: str, jitter: int) -> Grid:
    """Mirror one triangle. A jitter moves each decimal by half a unit: all up, or at random."""
    coin = random.Random(jitter)
    values = {}
    for i, row in enumerate(given.rows):
        for j, figure in enumerate(row):
            if figure and (i <= j if triangle == "upper" else i >= j):
                moves = jitter and (i != j or given.name == "covariance")
                sign = 1 if jitter == 1 else coin.choice((-1, 1))
                shift = sign * figure.slack / 2 if moves else ZERO
                values[i, j] = values[j, i] = figure.value + shift
    size = range(len(given.rows))
    return tuple(tuple(values[i, j] for j in size) for i in size)


def _overlaid(grid: Grid, carried: Carried) -> Grid:
    return tuple(
        tuple(carried.entries.get((i, j), x) for j, x in enumerate(row))
        for i, row in enumerate(grid)
    )
