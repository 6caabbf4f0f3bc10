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
    non_events = counts.n - counts.events
    below = (np.cumsum(non_events) - non_events / 2) / (counts.size - counts.total_events)
    above = (
        counts.total_events - np.cumsum(counts.events) + counts.events / 2
    ) / counts.total_events
    return below, above


def delong_error(event_squares: float, other_squares: float, events: float, others: float) -> float:
    """The standard error, from each class's sum of squared deviations of its placements."""
    if min(events, others) < 2:
        return math.nan
    return math.sqrt(event_squares / (events - 1) / events + other_squares / (others - 1) / others)


def auc_and_error(counts: ScoreCounts) -> tuple[float, float]:
    data = list(blocks(counts.n, counts.events, *placements(counts)))
    auc = ordered_sums(lambda _, events, below, __: [events * below], data)[0] / counts.total_events

    def squares(n: Floats, events: Floats, below: Floats, above: Floats) -> list[Floats]:
        return [events * np.square(below - auc), (n - events) * np.square(above - auc)]

    of_events, of_others = ordered_sums(squares, data)
    others = counts.size - counts.total_events
    return float(auc), delong_error(of_events, of_others, counts.total_events, others)
