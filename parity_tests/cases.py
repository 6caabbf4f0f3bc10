"""The parity table: every public function that computes, with the options that change its path."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np


def rows(y, p):
    return y, p


def with_costs(y, p):
    return y, p, 1, 5


def with_grades(y, p):
    return y, p, np.floor(np.sqrt(np.abs(p)) * 12)


def with_rival(y, p):
    return y, p, (p * 7 % 1 + 3 * p) / 4


@dataclass(frozen=True)
class Case:
    function: str
    options: dict = field(default_factory=dict)
    arguments: Callable = rows
    # Whether the result is a function of the score counts: free of row order, and open to weights.
    of_counts: bool = True

    def __str__(self):
        return "-".join([self.function, *map(str, self.options.values())])


CASES = [
    Case("score_counts"),
    Case("aggregated_counts", {}, lambda y, p: (p, y + 2, y), False),
    Case("wilson_interval", {}, lambda y, p: (np.cumsum(y), np.arange(len(y)) + y[0]), False),
    Case("wilson_interval", {"level": 0.5}, lambda y, p: (y, 7), False),
    Case("wilson_interval", {"level": 1 - 1e-12}, lambda y, p: (y, 7), False),
    Case("decile_groups", {}, lambda y, p: (p,), False),
    Case("decile_groups", {"groups": 7, "ties": "row_order"}, lambda y, p: (p,), False),
    Case("decile_table"),
    Case("decile_table", {"groups": 7, "level": 0.9, "interval": "jeffreys"}),
    Case("decile_table", {"interval": "clopper_pearson"}),
    Case("decile_table", {"ties": "row_order"}, rows, False),
    Case("calibration_curve"),
    Case("calibration_curve", {"bins": [0, 0.01, 0.3, 0.7, 1], "interval": "clopper_pearson"}),
    Case("calibration_curve", {"bins": 25, "level": 0.99, "interval": "jeffreys"}),
    Case("smooth_curve"),
    Case("smooth_curve", {"points": 11, "level": 0.8}),
    Case("isotonic_curve", {"resamples": 40}),
    Case("isotonic_curve", {"points": 11, "resamples": 25, "seed": -7}),
    Case("calibration_metrics"),
    Case("calibration_metrics", {"bins": 6, "binning": "quantile", "in_sample": True, "seed": 3}),
    Case("calibration_metrics", {"metrics": ["log_loss", "brier"]}),
    Case("grade_backtest", {}, with_grades),
    Case("grade_backtest", {"interval": "jeffreys"}, with_grades),
    Case("compare_models", {}, with_rival),
    Case("cost_curve", {}, with_costs),
    Case("best_threshold", {}, with_costs),
    Case("decision_curve"),
    Case("decision_curve", {"thresholds": [0, 0.3, 0.1]}),
    Case("fit_platt"),
    Case("fit_platt", {"smooth_targets": True}),
    Case("fit_platt", {"engine": "glm"}),
    Case("fit_platt", {"engine": "glm", "smooth_targets": True}),
    Case("fit_logistic"),
    Case("fit_logistic", {"form": "intercept"}),
    Case("fit_logistic", {"form": "temperature"}),
    Case("fit_beta"),
    Case("fit_isotonic"),
    Case("fit_isotonic", {"centred": True}),
    Case("fit_calibrator"),
    Case("compare_calibrators"),
    Case("compare_calibrators", {"methods": ["isotonic", "platt"], "folds": 3, "max_rows": 1000}),
    Case("caret_calibration"),
    Case("caret_calibration", {"cuts": [0.12345, 0.12346, 0.5]}),
    Case("caret_confusion", {}, lambda y, p: ((p >= 0.3) * 1, y), False),
    Case("caret_confusion", {"event": 0}, lambda y, p: ((p >= 0.5) * 1, y), False),
    Case("sklearn_curve"),
    Case("sklearn_curve", {"n_bins": 10, "strategy": "quantile"}),
    Case("rms_val_prob"),
    Case("r_sample", {}, lambda y, p: (len(y), int(y.sum()), 1), False),
    Case("r_sample", {"sample_kind": "Rounding"}, lambda y, p: (len(y), len(y), 2), False),
    Case("caret_partition", {}, lambda y, p: (y, 0.75, 1), False),
    Case("caret_folds", {}, lambda y, p: (y, 7, 1), False),
]

# Functions that take or make files, tables or pictures, and the module that compares them.
ELSEWHERE = {
    "merge_counts": "test_cases",
    "query_counts": "test_queries",
    "read_predictions": "test_files",
    "save_calibrator": "test_calibrator_files",
    "load_calibrator": "test_calibrator_files",
    "audit": "test_audit",
}
