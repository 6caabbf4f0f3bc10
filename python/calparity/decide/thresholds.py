"""What a threshold does: a row is positive when `prob >= threshold`."""

import numpy as np

from calparity.data.counts import ScoreCounts
from calparity.numerics.blocks import Floats


def confusion_columns(counts: ScoreCounts, threshold: Floats | None = None) -> dict[str, Floats]:
    """The confusion matrix at each threshold; by default at every score, and at infinity."""
    fn = np.append(0.0, np.cumsum(counts.events))
    tn = np.append(0.0, np.cumsum(counts.n)) - fn
    events, non_events = fn[-1], tn[-1]
    if threshold is None:
        threshold = np.append(counts.score, np.inf)
    else:
        below = counts.score.searchsorted(threshold)
        fn, tn = fn[below], tn[below]
    return {"threshold": threshold, "tp": events - fn, "fp": non_events - tn, "tn": tn, "fn": fn}
