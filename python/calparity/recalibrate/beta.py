"""Beta calibration (Kull, Silva Filho and Flach, 2017), kept monotone."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from calparity.assess.lines import interior, overall_logit, standardise
from calparity.data.counts import Sample, ScoreCounts
from calparity.errors import NoEstimateError
from calparity.numerics.blocks import Floats
from calparity.numerics.elementary import log
from calparity.numerics.logistic import Columns, Logistic
from calparity.recalibrate.calibrators import BetaCalibrator, log1p_minus
from calparity.recalibrate.logistic import bound_by_certain_scores

TERMS: dict[str, Callable[[Floats], Floats]] = {"a": log, "b": lambda prob: -log1p_minus(prob)}


def fit_beta(
    outcome: Any, prob: Any = None, *, event: Any = None, weights: Any = None
) -> BetaCalibrator:
    """Fit `logit P = intercept + a * log(prob) - b * log(1 - prob)`, with `a` and `b` not negative.

    Scores of exactly 0 and 1 are treated as in `fit_logistic`.
    """
    counts = Sample(outcome, prob, event, weights).counts
    coef = {"a": 0.0, "b": 0.0} | _monotone_coefficients(interior(counts))
    fit = BetaCalibrator(
        method="beta",
        n=counts.size,
        events=counts.total_events,
        intercept=coef["intercept"],
        a=coef["a"],
        b=coef["b"],
    )
    return bound_by_certain_scores(fit, counts)


def _monotone_coefficients(counts: ScoreCounts) -> dict[str, float]:
    """Both terms if neither falls; else the better single term that rises; else a constant."""
    start = overall_logit(counts)
    centre, _ = standardise(counts)
    if len(counts.score) > 2:
        with suppress(NoEstimateError):
            both, _, _ = _fit_terms("ab", counts, centre, start)
            if min(both["a"], both["b"]) >= 0:
                return both
    singles = {name: _fit_terms(name, counts, centre, start) for name in TERMS}
    rising = [fit for name, fit in singles.items() if fit[0][name] >= 0]
    if not rising:
        return {"intercept": start}
    return min(rising, key=lambda fit: fit[1].deviance(fit[2]))[0]


def _fit_terms(
    names: str, counts: ScoreCounts, centre: float, start: float
) -> tuple[dict[str, float], Logistic, Floats]:
    at_centre = [TERMS[name](np.array([centre])).item() for name in names]

    def design(prob: Floats) -> Columns:
        return [None, *(TERMS[name](prob) - at for name, at in zip(names, at_centre, strict=True))]

    model = Logistic(design, counts.score, counts.n, counts.events)
    coef = model.solve([start] + [0.0] * len(names)).coef
    intercept, *slopes = coef.tolist()
    for slope, at in zip(slopes, at_centre, strict=True):
        intercept -= slope * at
    return {"intercept": intercept, **dict(zip(names, slopes, strict=True))}, model, coef
