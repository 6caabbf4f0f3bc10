"""The backtest of rating grades."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from calparity.assess.intervals import rate_columns
from calparity.data.counts import (
    ScoreCounts,
    as_table,
    check_counts_alone,
    is_counts_by_label,
    stack_rows,
)
from calparity.data.rows import Rows, check_rows
from calparity.errors import InputError
from calparity.numerics.tails import binomial_tail


def grade_backtest(
    outcome: Any,
    prob: Any = None,
    grade: Any = None,
    *,
    level: float = 0.95,
    interval: str = "wilson",
    event: Any = None,
    weights: Any = None,
) -> pd.DataFrame:
    """Each grade's defaults against its mean PD, by rising PD, and last the portfolio's.

    A small `p_jeffreys` or `p_binomial` says that the PD is too low. In place of rows, pass score
    counts by grade, from `score_counts`, `aggregated_counts` or `query_counts` with `by`.
    """
    if isinstance(outcome, ScoreCounts):
        raise InputError("These score counts have no grades. Make them with `by`.")
    if is_counts_by_label(outcome):
        check_counts_alone(prob, grade, event, weights)
        parts = {label: counts.to_rows() for label, counts in outcome.items()}
        portfolio = stack_rows(parts.values())
    else:
        portfolio = check_rows(outcome, prob, event, weights)
        parts = portfolio.split(grade, "grade")
    totals = np.array([_totals(rows) for rows in (*parts.values(), portfolio)])
    order = np.append(np.argsort(totals[:-1, 2], kind="stable"), len(parts))
    n, events, mean = totals[order].T
    tested = np.where(mean < 2.0**-1000, 0, mean)  # the libraries lose precision on subnormals
    labels = [*parts, "portfolio"]
    return as_table(
        {
            "grade": [labels[i] for i in order],
            "n": n,
            "events": events,
            "mean_prob": mean,
            **rate_columns(events, n, level, interval),
            "p_jeffreys": special.betainc(events + 1 / 2, n - events + 1 / 2, tested),
            "p_binomial": binomial_tail(events, n, tested),
        }
    )


def _totals(rows: Rows) -> tuple[float, float, float]:
    is_event, weight = rows.is_event, rows.weight
    events = np.count_nonzero(is_event) if weight is None else weight[is_event].sum()
    mean = min(max(rows.mean(rows.score), rows.score.min()), rows.score.max())
    return rows.size, float(events), mean
