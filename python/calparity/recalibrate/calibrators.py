"""Fitted maps from a score to a calibrated probability."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from calparity.data.vectors import as_scores
from calparity.numerics.blocks import Floats, blockwise
from calparity.numerics.elementary import clamp, expit, log, log1p, logit
from calparity.numerics.isotonic import interpolate

# Stands for the infinite log of 0. Unlike infinity, a coefficient of 0 cancels it.
ENDLESS = 2.0**1000


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Calibrator:
    """The base of all calibrators, and itself the one that changes nothing."""

    takes_any_score: ClassVar[bool] = False

    method: str
    n: float
    events: float
    data_hash: str | None = None  # of the fitting scores, where the command line stored it

    def predict(self, x: Any) -> Floats:
        """The calibrated probability for each score."""
        with np.errstate(over="ignore"):
            return self._map(as_scores(x, "x", self.takes_any_score))

    @property
    def fitted_on_margins(self) -> bool:
        """Whether any fitting score lay outside [0, 1]."""
        return False

    def summary(self) -> pd.DataFrame:
        """The coefficients with their standard errors or, for an isotonic map, its knots."""
        return pd.DataFrame(self._terms(), columns=["term", "estimate", "std_error"])

    def __repr__(self) -> str:
        heading = f"Calibrator ({self.method}), fitted on {self.n:.0f} rows"
        lines = [f"{heading} with {self.events:.0f} events", *self._details()]
        if (bounds := (getattr(self, "lowest", 0), getattr(self, "highest", 1))) != (0, 1):
            lines.append("Predictions stay between {:.6g} and {:.6g}.".format(*bounds))
        if getattr(self, "slope", 0) < 0:
            lines.append("The slope is negative, which reverses the ranking. Check the event.")
        return "\n".join(lines)

    def _map(self, score: Floats) -> Floats:
        return score + 0.0

    def _terms(self) -> list[tuple[str, float, float]]:
        return []

    def _details(self) -> list[str]:
        return [f"  {term:<9} {value:>12.6g}  (SE {se:.3g})" for term, value, se in self._terms()]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LineCalibrator(Calibrator):
    intercept: float
    slope: float
    intercept_se: float
    slope_se: float
    deviance: float
    # Predictions use level + slope * (x - centre), which stays accurate for offset scores.
    centre: float
    level: float

    def _line(self, x: Floats) -> Floats:
        return expit(self.level + self.slope * (x - self.centre))

    def _terms(self) -> list[tuple[str, float, float]]:
        return [
            ("intercept", self.intercept, self.intercept_se),
            ("slope", self.slope, self.slope_se),
        ]

    def _details(self) -> list[str]:
        return [*super()._details(), f"  deviance  {self.deviance:>12.6g}"]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class PlattCalibrator(LineCalibrator):
    takes_any_score = True

    margins: float  # 1 if any fitting score lay outside [0, 1], else 0
    native: Any = field(default=None)  # statsmodels' fit, with engine="glm"

    @property
    def fitted_on_margins(self) -> bool:
        return bool(self.margins)

    def _map(self, score: Floats) -> Floats:
        return blockwise(self._line, score)

    def _details(self) -> list[str]:
        caution = "The coefficients are on the raw score, so 0 and 1 are not their targets."
        return [*super()._details(), caution]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LogisticCalibrator(LineCalibrator):
    lowest: float = 0.0
    highest: float = 1.0

    def _map(self, score: Floats) -> Floats:
        def curve(prob: Floats) -> Floats:
            x = _with_ends(logit, prob, -ENDLESS, ENDLESS)
            return clamp(self._line(x), self.lowest, self.highest)

        return blockwise(curve, score)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class BetaCalibrator(Calibrator):
    """`logit P = intercept + a * log(prob) - b * log(1 - prob)`."""

    intercept: float
    a: float
    b: float
    lowest: float = 0.0
    highest: float = 1.0

    def _map(self, score: Floats) -> Floats:
        def curve(prob: Floats) -> Floats:
            low = _with_ends(log, prob, -ENDLESS, 0)
            high = _with_ends(log1p_minus, prob, 0, -ENDLESS)
            eta = self.intercept + self.a * low - self.b * high
            return clamp(expit(eta), self.lowest, self.highest)

        return blockwise(curve, score)

    def _terms(self) -> list[tuple[str, float, float]]:
        return [(term, getattr(self, term), np.nan) for term in ("intercept", "a", "b")]

    def _details(self) -> list[str]:
        return [f"  {term:<9} {value:>12.6g}" for term, value, _ in self._terms()]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class IsotonicCalibrator(Calibrator):
    takes_any_score = True

    knots: Floats
    values: Floats

    @property
    def fitted_on_margins(self) -> bool:
        return bool(self.knots[0] < 0 or self.knots[-1] > 1)

    def summary(self) -> pd.DataFrame:
        return pd.DataFrame({"score": self.knots, "prob": self.values})

    def _map(self, score: Floats) -> Floats:
        return interpolate(score, self.knots, self.values)

    def _details(self) -> list[str]:
        return [f"  {len(self.knots)} knots, from {self.values[0]:.6g} to {self.values[-1]:.6g}"]


def log1p_minus(prob: Floats) -> Floats:
    return log1p(-prob)


def _with_ends(
    function: Callable[[Floats], Floats], prob: Floats, at_zero: float, at_one: float
) -> Floats:
    """Apply a function that is defined strictly between 0 and 1."""
    if prob.min() > 0 and prob.max() < 1:
        return function(prob)
    zero, one = prob == 0, prob == 1
    values = function(np.where(zero | one, 0.5, prob))
    values[zero], values[one] = at_zero, at_one
    return values
