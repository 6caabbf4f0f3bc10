"""The area under the ROC curve, by DeLong's placements."""

import math

import numpy as np

from calparity.assess.lines import check_both_classes
from calparity.data.counts import ScoreCounts
from calparity.numerics.blocks import Floats, blocks
from calparity.numerics.sums import ordered_sums


def placements(counts: ScoreCounts) -> tuple[Floats, Floats]:
    """At each score, the share of non-events below it and of events above it; ties count half."""
    check_both_classes(counts)
    non_events, all_events = counts.n - counts.events, counts.total_events
    below = (np.cumsum(non_events) - non_events / 2) / (counts.size - all_events)
    above = (all_events - np.cumsum(counts.events) + counts.events / 2) / all_events
    return below, above


def delong_error(event_squares: float, other_squares: float, events: float, others: float) -> float:
    """The standard error, from each class's sum of squared deviations of its placements."""
    if min(events, others) < 2:
        return math.nan
    return math.sqrt(event_squares / (events - 1) / events + other_squares / (others - 1) / others)


def auc_and_error(counts: ScoreCounts) -> tuple[float, float]:
    def terms(n: Floats, events: Floats, below: Floats, above: Floats) -> list[Floats]:
        # Each class's placements have the AUC as their mean. Their squares are taken about 1,
        # where a good model's lie, so that little cancels.
        return [events * below, events * np.square(1 - below), (n - events) * np.square(1 - above)]

    sums = ordered_sums(terms, blocks(counts.n, counts.events, *placements(counts)))
    auc = sums[0] / counts.total_events
    sizes = np.array([counts.total_events, counts.size - counts.total_events])
    squares = np.maximum(sums[1:] - sizes * np.square(1 - auc), 0)
    return float(auc), delong_error(*squares, *sizes)
