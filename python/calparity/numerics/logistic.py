"""The one logistic solver: Newton's method, which for this model is IRLS."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from calparity.errors import NoEstimateError
from calparity.numerics.blocks import BLOCK, Floats, blocks, run_starts, totals_by_run
from calparity.numerics.elementary import exp, log1p
from calparity.numerics.sums import ordered_sum, ordered_sums

# The model's columns for a block of the predictor. Each is monotone in it; None is the intercept.
Columns = Sequence[Floats | None]
Design = Callable[[Floats], Columns]

TOLERANCE = 2.0**-34
COARSE_CELLS = 8192
MAX_STEPS = 100
MAX_HALVINGS = 60


@dataclass(frozen=True)
class Solution:
    coef: Floats
    covariance: Floats


@dataclass(frozen=True)
class Logistic:
    """A binomial model for `events` of `n` at each value of a sorted predictor `x`.

    With `offset`, `x` itself is added to the linear predictor. `targets` are the responses that
    stand for a non-event and for an event.
    """

    design: Design
    x: Floats
    n: Floats
    events: Floats
    offset: bool = False
    targets: tuple[float, float] = (0.0, 1.0)

    def solve(self, start: Sequence[float]) -> Solution:
        coef = np.array(start)
        if len(self.x) > BLOCK:
            # A fit on pooled cells lands so close that all rows are visited only once or twice.
            with suppress(NoEstimateError):
                coef = self._pooled()._newton(coef).coef
        return self._newton(coef)

    def deviance(self, coef: Floats) -> float:
        """Minus twice the log likelihood."""
        return _deviance(coef, self._blocks())

    def _pooled(self) -> "Logistic":
        ends = np.arange(1, COARSE_CELLS + 1) * len(self.x) // COARSE_CELLS
        starts = run_starts(ends)
        middle = self.x[(starts + ends - 1) // 2] / 2 + self.x[(starts + ends) // 2] / 2
        n, events = totals_by_run(self.n, ends), totals_by_run(self.events, ends)
        return Logistic(self.design, middle, n, events, self.offset, self.targets)

    def _blocks(self) -> list[tuple[Any, ...]]:
        low, high = self.targets
        return [
            (
                self.design(x),
                x if self.offset else None,
                n,
                events if high - low == 1 else events * high + (n - events) * low,
            )
            for x, n, events in blocks(self.x, self.n, self.events)
        ]

    def _newton(self, coef: Floats) -> Solution:
        data = self._blocks()
        extent = np.array(
            [1.0 if end is None else np.abs(end).max() for end in self.design(self.x[[0, -1]])]
        )
        deviance = None
        for _ in range(MAX_STEPS):
            sums = ordered_sums(partial(_derivatives, coef), data)
            covariance = _inverse(sums[len(coef) :], len(coef))
            step = ordered_sum(covariance * sums[: len(coef), None])
            if (np.abs(step) * extent <= TOLERANCE * (1 + np.abs(coef) * extent)).all():
                return Solution(coef + step, covariance)
            # A step that moves no linear predictor by more than 1 always improves the fit.
            if ordered_sum(np.abs(step) * extent) <= 1:
                coef, deviance = coef + step, None
            else:
                coef, deviance = _damped(coef, step, deviance or _deviance(coef, data), data)
        raise NoEstimateError("the fit did not converge")


def linear_predictor(coef: Floats, columns: Columns, offset: Floats | None = None) -> Any:
    terms = [b if column is None else b * column for b, column in zip(coef, columns, strict=True)]
    return ordered_sum(terms if offset is None else [*terms, offset])


def _times(values: Floats, column: Floats | None) -> Floats:
    return values if column is None else values * column


def _derivatives(
    coef: Floats, columns: Columns, offset: Floats | None, n: Floats, events: Floats
) -> list[Floats]:
    """The terms of the gradient, then of the information matrix's lower triangle by rows."""
    odds_against = exp(linear_predictor(-coef, columns, None if offset is None else -offset), 700)
    fitted = 1 / (1 + odds_against)
    against = odds_against * fitted
    residual = events * against - (n - events) * fitted
    weight = n * fitted * against
    terms = [_times(residual, column) for column in columns]
    for i, column in enumerate(columns):
        weighted = _times(weight, column)
        terms += [_times(weighted, other) for other in columns[: i + 1]]
    return terms


def _deviance(coef: Floats, data: list[tuple[Any, ...]]) -> float:
    def terms(columns: Columns, offset: Floats | None, n: Floats, events: Floats) -> list[Floats]:
        eta = linear_predictor(coef, columns, offset)
        size = np.abs(eta)
        return [2 * n * log1p(exp(-size)) + events * (size - eta) + (n - events) * (size + eta)]

    return float(ordered_sums(terms, data)[0])


def _damped(
    coef: Floats, step: Floats, deviance: float, data: list[tuple[Any, ...]]
) -> tuple[Floats, float]:
    """Halve the step until the deviance does not rise by more than rounding can explain."""
    for _ in range(MAX_HALVINGS):
        reached = _deviance(coef + step, data)
        if reached <= deviance * (1 + 2.0**-40):
            return coef + step, reached
        step = step / 2
    raise NoEstimateError("the fit did not converge")


def _inverse(triangle: Floats, size: int) -> Floats:
    """Invert a positive definite matrix by sweeping, since LAPACK's rounding is not portable."""
    matrix = np.empty((size, size))
    for i in range(size):
        matrix[i, : i + 1] = matrix[: i + 1, i] = triangle[i * (i + 1) // 2 :][: i + 1]
    smallest = np.maximum(matrix.diagonal() * 2.0**-46, 2.0**-900)
    for i in range(size):
        pivot, column = matrix[i, i], matrix[i].copy()
        if not pivot > smallest[i]:
            raise NoEstimateError("the fit did not converge")
        matrix -= column[:, None] * column / pivot
        matrix[i] = matrix[:, i] = column / pivot
        matrix[i, i] = -1 / pivot
    return -matrix
