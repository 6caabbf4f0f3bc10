"""Decision curves: net benefit against treating all and treating none."""

from typing import Any

import numpy as np
import pandas as pd

from calparity.data.counts import Sample, as_table
from calparity.data.vectors import as_scores, refuse
from calparity.decide.thresholds import confusion_columns


def decision_curve(
    outcome: Any,
    prob: Any = None,
    *,
    thresholds: Any = None,
    event: Any = None,
    weights: Any = None,
) -> pd.DataFrame:
    """Net benefit, `(tp - fp * t / (1 - t)) / n`, at each threshold t (default 0.01 to 0.99)."""
    counts = Sample(outcome, prob, event, weights).counts
    at = (
        np.arange(1, 100) / 100 if thresholds is None else as_scores(thresholds, "thresholds") + 0.0
    )
    refuse(at == 1, "thresholds", "equal to 1", "Use thresholds below 1.")
    columns = confusion_columns(counts, at)
    odds, n, events = at / (1 - at), counts.size, counts.total_events
    return as_table(
        {
            **columns,
            "net_benefit": (columns["tp"] - columns["fp"] * odds) / n,
            "treat_all": (events - (n - events) * odds) / n,
            "treat_none": np.zeros(len(at)),
        }
    )
