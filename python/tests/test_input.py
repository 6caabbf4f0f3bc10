"""What Python accepts, and that it leaves it alone."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import calparity as cp

Y, P = [0, 1, 1, 0, 1], [0.125, 0.25, 0.5, 0.75, 0.875]
CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "float32": lambda x: np.array(x, np.float32),
    "strided": lambda x: np.repeat(np.array(x, float), 2)[::2],
    "big-endian": lambda x: np.array(x, ">f8"),
    "column": lambda x: np.array(x, float)[:, None],
    "series": lambda x: pd.Series(x, index=range(len(x), 0, -1)),
    "frame": lambda x: pd.DataFrame({"x": x}),
    "nullable": lambda x: pd.array(x),
    "arrow-backed": lambda x: pd.Series(x, dtype="float64[pyarrow]"),
    "objects": lambda x: np.array(x, object),
    "masked": lambda x: np.ma.masked_invalid(np.array(x, float)),
    "polars": pl.Series,
    "arrow": pa.array,
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_containers(name):
    wrap = CONTAINERS[name]
    pd.testing.assert_frame_equal(cp.decile_table(wrap(Y), wrap(P)), cp.decile_table(Y, P))
    for data in (([*Y[:4], None], P), (Y, [*P[:4], None])):
        with pytest.raises(cp.InputError, match="1 value missing, the first in row 5"):
            cp.decile_table(*map(wrap, data))


@pytest.mark.parametrize(
    "wrap",
    [
        np.array,
        pd.Categorical,
        pl.Series,
        lambda x: pd.array(x, "string"),
        lambda x: pl.Series(x, dtype=pl.Enum(["yes", "no"])),
    ],
)
def test_labels(wrap):
    assert cp.score_counts(wrap(["no", "yes", "yes"]), P[:3]).total_events == 2


def test_nan_among_labels_is_missing():
    with pytest.raises(cp.InputError, match="missing"):
        cp.score_counts(["bad", float("nan")], P[:2], event="bad")


def test_minus_zero_is_zero():
    for weights in (None, [1, 1]):
        assert repr(cp.score_counts([0, 1], [-0.0, 0.0], weights=weights).score) == "array([0.])"


@pytest.mark.parametrize(
    "function",
    [
        cp.decile_table,
        cp.calibration_metrics,
        cp.fit_platt,
        cp.fit_beta,
        cp.fit_isotonic,
        cp.smooth_curve,
        cp.rms_val_prob,
    ],
)
def test_input_is_never_written_to(function):
    y, p, w = (np.array(x, float) for x in (Y, P, [1, 2, 3, 2, 1]))
    counts = cp.score_counts(y, p)
    for array in (y, p, w, counts.score, counts.n, counts.events):
        array.flags.writeable = False
    assert repr(function(y, p)) == repr(function(counts)).replace("as counted", "1")
    assert repr(function(y, p, weights=w)) != repr(function(y, p))


def test_counts_stand_alone():
    counts = cp.score_counts(Y, P)
    with pytest.raises(cp.InputError, match="alone"):
        cp.decile_table(counts, weights=[1] * 5)
    with pytest.raises(cp.InputError, match="plain rows"):
        cp.decile_table(counts, ties="row_order")


def test_grades_from_aggregated_counts():
    rows = cp.grade_backtest([1, 0, 0, 1, 1], [0.1] * 3 + [0.05] * 2, list("AAABB"))
    totals = cp.aggregated_counts([0.1, 0.05], [3, 2], [1, 2], by=["A", "B"])
    pd.testing.assert_frame_equal(cp.grade_backtest(totals), rows, check_exact=True)
    assert list(rows["grade"]) == ["B", "A", "portfolio"]


def test_the_callers_generator_is_left_alone():
    before = np.random.get_state()[1].copy()
    cp.calibration_metrics(Y, P)
    assert (np.random.get_state()[1] == before).all()


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import calparity.cli as c; c.build_parser().format_help()", "numpy scipy pandas"),
        ("import calparity as c; c.fit_platt([0, 1, 0], [1, 2, 3])", "statsmodels matplotlib"),
    ],
)
def test_what_is_not_imported(code, unwanted):
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True
    )
    assert not set(unwanted.split()) & set(loaded.split())


@pytest.mark.parametrize("function", [cp.decile_table, cp.grade_backtest])
@pytest.mark.parametrize("outcome", [{}, {"a": 1}, {0, 1}])
def test_dictionaries_and_sets_are_not_vectors(function, outcome):
    with pytest.raises(cp.InputError, match="must be a vector"):
        function(outcome, [0.1, 0.2])
