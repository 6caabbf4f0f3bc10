"""Faults that people have reported in other tools. `both` holds R to each value too."""

import math

import numpy as np
import pytest
from pytest import approx

from parity_tests import datasets
from parity_tests.bridge import both, run_r

S = [1, 0, 0, 0, 1, 1, 1, 0], [0.2] * 4 + [0.6] * 4


def metric(name, *data, **options):
    return both("calibration_metrics", *data, metrics=name, **options).iloc[0]


def test_the_decile_example():
    """Against a plain R script, which shares no code with the package."""
    y, p = datasets.load("pima")
    table = both("decile_table", y, p)
    assert list(table["n"]) == [34, 33, 33, 33, 33, 34, 33, 33, 33, 33]
    assert list(table["events"]) == [1, 0, 2, 7, 4, 9, 16, 18, 25, 27]
    script = """
        group <- floor((rank(p) - 1) * 10 / length(p))
        wilson <- function(y) prop.test(sum(y), length(y), correct = FALSE)$conf.int
        limits <- sapply(split(y, group), wilson)
        c(tapply(p, group, mean), tapply(y, group, mean), t(limits))
    """
    columns = table[["mean_prob", "rate", "lower", "upper"]].to_numpy().T.ravel()
    assert columns == approx(run_r(script, y=y, p=p), abs=1e-12)
    first = [0.0318513005494698, 0.0294117647058824, 0.00521090627626895, 0.149155732926859]
    assert columns[::10] == approx(first, abs=1e-12)


def test_platt_has_no_hidden_penalty():
    assert both("fit_platt", *S).predict([0.2, 0.6]) == approx([0.25, 0.75], abs=1e-14)
    smoothed = both("fit_platt", *S, smooth_targets=True)
    assert smoothed.predict([0.2, 0.6]) == approx([1 / 3, 2 / 3], abs=1e-14)


@pytest.mark.parametrize("labels", [(False, True), ("no", "yes")])
def test_the_slope_keeps_its_sign(labels):
    fit = both("fit_logistic", [labels[y] for y in S[0]], S[1])
    assert fit.slope == approx(math.log(9) / math.log(6), abs=1e-14)


def test_the_two_intercepts_are_told_apart():
    assert metric("intercept", *S)["estimate"] == approx(0.4904146, abs=1e-7)
    assert both("rms_val_prob", *S)["Intercept"] == approx(0.6013927, abs=1e-7)


def test_calibrated_scores_are_left_unchanged():
    scores = [0.01, 0.1, 0.5]
    data = [1, 1, 1, 0, 0, 0], scores * 2
    weights = [1, 10, 50, 99, 90, 50]
    assert both("fit_logistic", *data, weights=weights).predict(scores) == approx(scores, abs=1e-14)
    assert list(both("fit_calibrator", *data, weights=weights).predict(scores)) == scores


def test_partial_separation_is_an_error():
    assert "separation" in both("fit_platt", [0, 0, 1, 1], [0.2, 0.5, 0.5, 0.8]).message


def test_isotonic_ties_keep_their_weight():
    fit = both("fit_isotonic", [0, 1, 1, 0], [0.2, 0.2, 0.2, 0.7])
    assert list(fit.predict([0.2, 0.7])) == [0.5, 0.5]


def test_isotonic_has_end_values_outside():
    assert list(both("fit_isotonic", [0, 1, 1], [0.2, 0.4, 0.6]).predict([0.1, 0.7])) == [0, 1]


def test_only_equal_scores_are_tied():
    scores = [0.3, np.nextafter(0.3, 1)]
    assert list(both("fit_isotonic", [0, 1], scores).predict(scores)) == [0, 1]


def test_a_single_class_is_not_taken_for_the_non_event():
    assert metric("brier", [1, 1], [0.9, 0.7])["estimate"] == approx(0.05, abs=1e-16)


def test_an_edge_value_stays_in_the_lower_bin():
    assert list(both("calibration_curve", [0, 1, 0], [0.25, 0.3, 0.35])["n"][2:4]) == [2, 1]


def test_ties_stay_together():
    table = both("decile_table", [0, 0, 1, 1, 1], [0.1] * 3 + [0.9] * 2, groups=4)
    assert list(table["n"]) == [3, 2]
    assert list(table["mean_prob"]) == [0.1, 0.9]


def test_hosmer_lemeshow_counts_occupied_groups():
    test = metric("hosmer_lemeshow", [1] + [0] * 8 + [1, 1], [0.1] * 8 + [0.9] * 3)
    assert test["note"] == (
        "groups: 2; degrees of freedom: 2; "
        "the p-value is rough, as groups expect under 1 event or non-event: 2"
    )
    assert test["estimate"] == approx(0.2**2 / (8 * 0.09) + 0.7**2 / (3 * 0.09))


def test_wilson_ends_are_exact():
    limits = both("wilson_interval", [0, 7], 7)
    assert (limits["lower"][0], limits["upper"][1]) == (0, 1)
    assert (limits["upper"][0], limits["lower"][1]) == approx((0.3543304, 0.6456696), abs=1e-7)


@pytest.mark.parametrize("events", [999, 1000])
def test_clopper_pearson_at_a_shape_of_1000(events):
    weights = [events, 35233 - events]
    table = both("decile_table", [1, 0], [0.5, 0.5], weights=weights, interval="clopper_pearson")
    expected = run_r("binom.test(events, 35233)$conf.int", events=events)
    assert table[["lower", "upper"]].to_numpy()[0] == approx(expected, rel=1e-12)


def test_an_empty_bin_has_no_rate():
    table = both("calibration_curve", [0, 1, 0, 1], [0.1, 0.1, 0.9, 0.9], bins=3)
    assert list(table["n"]) == [2, 0, 2]
    assert list(table["rate"].isna()) == [False, True, False]


def test_the_best_threshold_is_not_on_a_grid():
    best = both("best_threshold", [0, 0, 1, 1], [0.11, 0.12, 0.13, 0.14], 1, 4).iloc[0]
    assert (best["threshold"], best["cost"]) == (0.13, 0)


def test_equal_costs_take_the_highest_threshold():
    best = both("best_threshold", [1, 0, 0, 0], [0.5] * 4, 0.3, 0.9).iloc[0]
    assert best["threshold"] == np.inf


def test_a_defaulted_grade_does_not_narrow_the_ratios_limits():
    ratio = metric("oe_ratio", [0, 1], [0.0003, 1], weights=[2000, 10])
    assert ratio["lower"] < ratio["estimate"] < 1 < ratio["upper"]


@pytest.mark.parametrize("outcome", [[0, 0, 1, 1], [0, 0, 1, 0]])
def test_an_auc_without_a_variance_has_no_limits(outcome):
    auc = metric("auc", outcome, [0.1, 0.2, 0.3, 0.4])
    assert auc[["lower", "upper"]].isna().all()
    assert auc["note"].startswith("no limits")


def test_a_difference_without_a_variance_is_not_certain():
    brier = both("compare_models", [0] * 7, [0.2] * 7, [0.3] * 7).iloc[0]
    assert brier["difference"] == approx(-0.05)
    assert brier[["lower", "upper", "p_value"]].isna().all()
    assert brier["note"].startswith("no limits")
