"""The calibration curve on fixed bins."""

from typing import Any

import numpy as np
import pandas as pd

from calparity.assess.bins import bin_edges, bin_ends, occupied, pool
from calparity.assess.intervals import rate_columns
from calparity.data.counts import Sample, ScoreCounts, as_table
from calparity.numerics.blocks import Floats


def calibration_curve(
    outcome: Any,
    prob: Any = None,
    *,
    bins: Any = 10,
    level: float = 0.95,
    interval: str = "wilson",
    event: Any = None,
    weights: Any = None,
) -> pd.DataFrame:
    """Rows, events, mean score and event rate with limits, for each bin of the scores.

    `bins` is a count of equal bins, or their edges. Bins are closed on the right, and the first
    holds its left edge. An empty bin stays, with a missing rate.

    >>> calibration_curve([0, 1, 1], [0.25, 0.3, 0.35])["n"].tolist()
    [0, 0, 2, 1, 0, 0, 0, 0, 0, 0]
    """
    counts = Sample(outcome, prob, event, weights).counts
    return as_table(curve_columns(counts, bin_edges(bins), level, interval))


def curve_columns(
    counts: ScoreCounts, edges: Floats, level: float = 0.95, interval: str = "wilson"
) -> dict[str, Any]:
    ends = bin_ends(counts, edges)
    used, cells = occupied(ends), pool(counts, ends)
    n, events, mean = np.zeros(len(ends)), np.zeros(len(ends)), np.full(len(ends), np.nan)
    n[used], events[used], mean[used] = cells.n, cells.events, cells.score
    return {
        "group": np.arange(1, len(edges)),
        "left": edges[:-1],
        "right": edges[1:].copy(),
        "n": n,
        "events": events,
        "mean_prob": mean,
        **rate_columns(events, n, level, interval),
    }
