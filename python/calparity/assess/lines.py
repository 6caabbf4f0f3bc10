"""Logistic fits that are straight lines: in the score, or in its logit."""

import math
from dataclasses import dataclass, replace

import numpy as np

from calparity.data.counts import ScoreCounts
from calparity.errors import NoEstimateError
from calparity.numerics.blocks import Floats, blockwise
from calparity.numerics.elementary import logit, power_of_two_above
from calparity.numerics.logistic import Logistic, Solution


@dataclass(frozen=True)
class Line:
    """`logit P = level + slope * (x - centre)`, which stays accurate for offset scores.

    A coefficient that was held fixed has a standard error of 0.
    """

    centre: float
    level: float
    slope: float
    intercept_se: float
    slope_se: float

    @property
    def intercept(self) -> float:
        return self.level - self.slope * self.centre


def interior(counts: ScoreCounts) -> ScoreCounts:
    """The counts without scores of exactly 0 and 1, which have no logit."""
    return counts[int(counts.score[0] == 0) : len(counts.score) - int(counts.score[-1] == 1)]


def on_logit_scale(counts: ScoreCounts) -> ScoreCounts:
    inside = interior(counts)
    return replace(inside, score=blockwise(logit, inside.score))


def check_both_classes(counts: ScoreCounts) -> None:
    if counts.size == 0:
        raise NoEstimateError("every score is 0 or 1")
    if counts.total_events == 0:
        raise NoEstimateError("there are no events")
    if counts.total_events == counts.size:
        raise NoEstimateError("every row is an event")


def overall_logit(counts: ScoreCounts) -> float:
    """The log odds of the event rate, from which fits start."""
    check_both_classes(counts)
    return float(logit(np.array([counts.total_events / counts.size]))[0])


def class_ranges(counts: ScoreCounts) -> tuple[Floats, Floats]:
    """The lowest and highest score among non-events, and among events."""
    non_events, events = (
        counts.score[[has.argmax(), -1 - has[::-1].argmax()]]
        for has in (counts.events < counts.n, counts.events > 0)
    )
    return non_events, events


def standardise(counts: ScoreCounts, soft_targets: bool = False) -> tuple[float, float]:
    """A centre and a scale for the scores, once a line is known to have an estimate."""
    low, high = counts.score[0], counts.score[-1]
    if low == high:
        raise NoEstimateError("the score is constant")
    centre = counts.score[(len(counts.score) - 1) // 2]
    if not soft_targets:
        non_events, events = class_ranges(counts)
        if non_events[1] <= events[0] or events[1] <= non_events[0]:
            raise NoEstimateError("the score separates events from non-events (separation)")
        # The fit is decided where the classes overlap, so that is where precision matters.
        centre = min(max(centre, non_events[0], events[0]), non_events[1], events[1])
    return float(centre), power_of_two_above(max(high - centre, centre - low))


def line_model(
    counts: ScoreCounts, centre: float, scale: float, targets: tuple[float, float] = (0.0, 1.0)
) -> Logistic:
    data = counts.score, counts.n, counts.events
    return Logistic(lambda x: [None, (x - centre) / scale], *data, targets=targets)


def to_line(solution: Solution, centre: float, scale: float) -> Line:
    """Take a fit on centred, scaled scores back to the scores themselves."""
    (level, slope), ((v00, v01), (_, v11)) = solution.coef.tolist(), solution.covariance.tolist()
    shift = centre / scale
    if math.isinf((abs(slope) + math.sqrt(v11)) / scale):
        raise NoEstimateError("the score is constant")
    intercept_variance = max(v00 - 2 * shift * v01 + shift * shift * v11, 0)
    return Line(centre, level, slope / scale, math.sqrt(intercept_variance), math.sqrt(v11) / scale)


def fit_line(counts: ScoreCounts) -> Line:
    start = overall_logit(counts)
    centre, scale = standardise(counts)
    return to_line(line_model(counts, centre, scale).solve([start, 0.0]), centre, scale)


def fit_shift(counts: ScoreCounts) -> Line:
    """The intercept, with the slope held at 1."""
    start = overall_logit(counts) - counts.score[(len(counts.score) - 1) // 2]
    model = Logistic(lambda _: [None], counts.score, counts.n, counts.events, offset=True)
    fit = model.solve([start])
    return Line(0.0, float(fit.coef[0]), 1.0, math.sqrt(fit.covariance[0, 0]), 0.0)


def fit_through_zero(counts: ScoreCounts) -> Line:
    """The slope, with the intercept held at 0."""
    check_both_classes(counts)
    if not counts.score[[0, -1]].any():
        raise NoEstimateError("the score is constant")
    non_events, events = class_ranges(counts)
    if non_events[1] <= 0 <= events[0] or events[1] <= 0 <= non_events[0]:
        raise NoEstimateError("the score separates events from non-events (separation)")
    fit = Logistic(lambda x: [x], counts.score, counts.n, counts.events).solve([0.0])
    return Line(0.0, 0.0, float(fit.coef[0]), 0.0, math.sqrt(fit.covariance[0, 0]))


def line_deviance(counts: ScoreCounts, centre: float, level: float, slope: float) -> float:
    model = Logistic(lambda x: [None, x - centre], counts.score, counts.n, counts.events)
    return model.deviance(np.array([level, slope]))
