"""Seeded simulations: limits cover, and tests reject, at about their nominal rates."""

from collections import defaultdict

import numpy as np
import pytest
from scipy.special import expit, logit

import calparity as cp

RUNS = 400
# Three standard errors of a share of 5% in that many runs.
NOMINAL = pytest.approx(0.05, abs=3 * np.sqrt(0.05 * 0.95 / RUNS))


def sample(rng, rows=1500, centre=-1):
    x = rng.normal(centre, 1.2, rows)
    return rng.random(rows) < expit(x), expit(x), x


@pytest.fixture(scope="module")
def misses():
    """How often each interval missed, or each test rejected, under perfect calibration."""
    rng = np.random.default_rng(1)
    y, p, x = sample(rng, 2_000_000)
    auc = cp.calibration_metrics(y, p, metrics="auc")["estimate"].item()
    missed = defaultdict(list)
    for seed in range(RUNS):
        y, p, x = sample(rng)
        for row in cp.calibration_metrics(y, p, resamples=199, seed=seed).itertuples():
            if not np.isnan(row.lower):
                truth = auc if row.metric == "auc" else row.expected
                missed[f"{row.metric} limits"].append(not row.lower <= truth <= row.upper)
            missed[f"{row.metric} test"].append(row.p_value <= 0.05)
        rivals = (expit(x + rng.normal(0, 0.5, len(x))) for _ in "ab")
        for row in cp.compare_models(y, *rivals).itertuples():
            missed[f"{row.metric} difference"].append(not row.lower <= 0 <= row.upper)
        for name, table, truth, point in (
            ("deciles", cp.decile_table(y, p), "mean_prob", 4),
            ("smooth band", cp.smooth_curve(y, p), "prob", 60),
            ("isotonic band", cp.isotonic_curve(y, p, resamples=200, seed=seed), "rate", 100),
        ):
            row = table.iloc[point]
            missed[name].append(not row["lower"] <= row[truth] <= row["upper"])
        grade = cp.grade_backtest(y, p, np.floor(p * 10)).iloc[3]
        missed["jeffreys test"].append(grade["p_jeffreys"] <= 0.05)
        missed["binomial test"].append(grade["p_binomial"] <= 0.05)
    return {name: np.mean(values) for name, values in missed.items()}


@pytest.mark.parametrize(
    "name",
    [
        *(f"{metric} limits" for metric in ("auc", "oe_ratio", "intercept", "slope")),
        *(f"{metric} test" for metric in ("ece", "mce", "intercept", "slope", "spiegelhalter_z")),
        *(f"{test} test" for test in ("hosmer_lemeshow", "jeffreys", "binomial")),
        *(f"{metric} difference" for metric in ("brier", "log_loss", "auc")),
        "deciles",
        "smooth band",
        "isotonic band",
    ],
)
def test_nominal_rate(misses, name):
    assert misses[name] == NOMINAL


@pytest.mark.parametrize("rows", [100_000, 2_000_000])
def test_the_isotonic_band_holds_on_large_data(rows):
    rng = np.random.default_rng(2)
    curves = [cp.isotonic_curve(*sample(rng, rows)[:2]) for _ in range(6)]
    outside = np.mean([(c["rate"] < c["lower"]) | (c["rate"] > c["upper"]) for c in curves])
    assert outside == NOMINAL


def test_the_tests_have_power():
    y, p, _ = sample(np.random.default_rng(3), 5000)
    p_values = cp.calibration_metrics(y, expit(1.4 * logit(p) + 0.9))["p_value"].dropna()
    assert len(p_values) == 6
    assert p_values.max() < 0.01


@pytest.mark.parametrize(("rows", "centre"), [(300, -1), (3000, -1), (3000, -6)])
def test_auto_leaves_a_calibrated_model_alone(rows, centre):
    rng = np.random.default_rng(4)
    methods = [cp.fit_calibrator(*sample(rng, rows, centre)[:2]).method for _ in range(100)]
    assert methods.count("none") >= 97


@pytest.mark.parametrize(
    ("distort", "method"),
    [
        (lambda x: x + 0.8, "intercept"),
        (lambda x: 2 * x, "temperature"),
        (lambda x: 2 * x + 2, "logistic"),
    ],
)
def test_auto_takes_the_simplest_repair(distort, method):
    rng = np.random.default_rng(5)
    samples = (sample(rng, 5000) for _ in range(20))
    assert [cp.fit_calibrator(y, expit(distort(x))).method for y, _, x in samples].count(
        method
    ) >= 18
