"""Tests and limits that set observed against expected events."""

import math

import numpy as np

from calparity.assess.bins import group_ends, pool
from calparity.assess.estimate import Estimate
from calparity.assess.intervals import rate_columns
from calparity.data.counts import ScoreCounts
from calparity.errors import NoEstimateError
from calparity.numerics.blocks import Floats, blocks
from calparity.numerics.sums import order_free_sum, ordered_sum, ordered_sums
from calparity.numerics.tails import chi_square_p, two_sided_p


def oe_ratio(counts: ScoreCounts, level: float) -> Estimate:
    """Observed over expected events.

    The limits are Wilson's for the rate, at the effective size that the ratio's sandwich variance
    implies: plain Wilson limits ignore what the scores explain, and are too wide. The variance is
    at least the binomial one at the rescaled scores, since a few events can leave no residual.
    """
    n, observed = counts.size, counts.total_events
    expected = order_free_sum(counts.score, counts.weight)
    if expected < 2.0**-900:
        raise NoEstimateError("no events are expected")
    ratio = observed / expected

    def squares(score: Floats, n: Floats, events: Floats) -> list[Floats]:
        fitted = ratio * score
        residual = events * np.square(1 - fitted) + (n - events) * np.square(fitted)
        return [residual, n * fitted * np.maximum(1 - fitted, 0)]

    variance = ordered_sums(squares, blocks(counts.score, counts.n, counts.events)).max()
    binomial = observed * (n - observed) / n
    gain = binomial / variance if binomial > 0 and variance > 2.0**-100 else 1.0
    limits = rate_columns(np.array([observed * gain]), np.array([n * gain]), level)
    lower, upper = (limits[end].item() * n / expected for end in ("lower", "upper"))
    return Estimate(ratio, min(lower, ratio), max(upper, ratio), expected=1.0)


def spiegelhalter(counts: ScoreCounts) -> Estimate:
    def terms(score: Floats, n: Floats, events: Floats) -> list[Floats]:
        lever, expected = 1 - 2 * score, n * score
        return [(events - expected) * lever, lever * lever * expected * (1 - score)]

    excess, variance = ordered_sums(terms, blocks(counts.score, counts.n, counts.events))
    if variance == 0:
        raise NoEstimateError("every score is 0, 0.5 or 1")
    z = excess / math.sqrt(variance)
    return Estimate(z, p_value=two_sided_p(z), expected=0.0)


def hosmer_lemeshow(counts: ScoreCounts, groups: int, in_sample: bool) -> Estimate:
    cells = pool(counts, group_ends(counts, groups))
    degrees = len(cells.n) - 2 * in_sample
    if degrees < 1:
        raise NoEstimateError("there are fewer than 3 groups")
    expected = cells.n * cells.score
    excess = cells.events - expected
    with np.errstate(all="ignore"):  # a group of certain scores adds nothing, or infinity
        terms = np.where(excess == 0, 0.0, excess * excess / (expected * (1 - cells.score)))
    statistic = ordered_sum(terms.tolist())
    note = f"groups: {len(cells.n)}; degrees of freedom: {degrees}"
    if sparse := np.count_nonzero((expected < 1) | (cells.n - expected < 1)):
        note += f"; the p-value is rough, as groups expect under 1 event or non-event: {sparse}"
    return Estimate(
        statistic, p_value=chi_square_p(statistic, degrees), note=note, expected=degrees
    )
