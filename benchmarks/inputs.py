"""Simulated predictions, slightly miscalibrated, of the shapes that stress different code."""

import numpy as np
from scipy.special import expit

SHAPES = ("continuous", "tied", "rare")


def simulate(shape, rows, seed):
    rng = np.random.default_rng(seed)
    logit = rng.normal(-5.5 if shape == "rare" else -1, 1.3, rows)
    prob, other = expit(1.1 * logit + 0.1), expit(logit + rng.normal(0, 0.5, rows))
    if shape == "tied":
        prob, other = (np.clip(np.round(p, 2), 0.01, 0.99) for p in (prob, other))
    return {
        "y": (rng.random(rows) < expit(logit)).astype(np.int64),
        "p": prob,
        "q": other,
        "grade": np.clip(np.floor(2 * (logit - logit.mean())), -5, 4).astype(np.int64),
    }
