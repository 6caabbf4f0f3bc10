"""R's `lowess(score, outcome, iter = 0)` on score counts. statsmodels' differs on tied scores."""

from bisect import bisect_left

import numpy as np

from calparity.data.counts import ScoreCounts
from calparity.numerics.blocks import Floats


def lowess(counts: ScoreCounts) -> Floats:
    """The smoothed rate at each score: local lines a hundredth of the range apart, joined."""
    x, ranks = counts.score, np.cumsum(counts.n)
    span = x[-1] - x[0]
    anchors = [0]
    while anchors[-1] < len(x) - 1:
        reach = int(x.searchsorted(x[anchors[-1]] + span / 100, side="right")) - 1
        anchors.append(max(reach, anchors[-1] + 1))
    fitted = [_local_line(counts, at, _radius(x, ranks, at), span) for at in x[anchors]]
    return np.interp(x, x[anchors], fitted)


def _radius(x: Floats, ranks: Floats, at: float) -> float:
    """The distance from `at` that takes in two thirds of the rows."""
    rows = int(ranks[-1])
    window = max(2, int(2 / 3 * rows + 1e-7))

    def score(rank: int) -> float:
        return float(x[ranks.searchsorted(float(rank), side="right")])

    first = bisect_left(
        range(rows - window), True, key=lambda i: at - score(i) <= score(i + window) - at
    )
    return max(at - score(first), score(first + window - 1) - at)


def _local_line(counts: ScoreCounts, at: float, radius: float, span: float) -> float:
    x = counts.score
    near = counts[x.searchsorted(at - radius) : x.searchsorted(at + radius, side="right")]
    offset = near.score - at
    distance = np.abs(offset) / (radius or 1)
    kernel = 1 - distance * distance * distance
    kernel *= kernel * kernel
    kernel[distance <= 0.001], kernel[distance > 0.999] = 1, 0
    weight, events = kernel * near.n, kernel * near.events
    total = weight.sum()
    centre = weight @ offset / total
    offset -= centre
    variance = weight @ (offset * offset) / total
    slope = events @ offset / variance if variance > (span / 1000) ** 2 else 0
    return float((events.sum() - slope * centre) / total)
