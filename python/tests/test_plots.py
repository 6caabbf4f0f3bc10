"""The plots draw their tables' numbers."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import calparity as cp
from python.tests.saved_files import SHARED

DATA = cp.read_predictions(SHARED / "rare_events.csv", "outcome", "prob")
Y, P = DATA["outcome"], DATA["prob"]
PLOTS = {
    "plot_calibration": (cp.decile_table(Y, P), "mean_prob"),
    "plot_smooth_curve": (cp.smooth_curve(Y, P), "rate"),
    "plot_isotonic_curve": (cp.isotonic_curve(Y, P), "prob"),
    "plot_decision_curve": (cp.decision_curve(Y, P), "net_benefit"),
    "plot_cost_curve": (cp.cost_curve(Y, P.round(2), 1, 50), "cost"),
    "plot_grades": (cp.grade_backtest(Y, P, cp.decile_groups(P, groups=4)), "mean_prob"),
    "plot_metrics": (cp.calibration_metrics(Y, P, metrics=["auc", "slope"]), "estimate"),
    "plot_models": (cp.compare_models(Y, P, P**0.9), "difference"),
}


def lines(ax):
    ax.figure.draw_without_rendering()
    return [list(data) for line in ax.lines for data in line.get_data()]


@pytest.mark.parametrize("name", PLOTS)
def test_several_tables_on_one_figure(name):
    table, column = PLOTS[name]
    labels = ["_first", "$\\second{$"]
    for options in ({}, {"log": True})[: 1 if name in ("plot_metrics", "plot_models") else 2]:
        ax = getattr(cp, name)(dict.fromkeys(labels, table), ax=Figure().subplots(), **options)
        assert lines(ax).count(table[column].tolist()) == 2
        assert [text.get_text() for text in ax.get_legend().get_texts()][:2] == labels
        assert ax.get_xscale() == ("log" if options else "linear")


def test_an_empty_bin_is_not_drawn():
    table = cp.calibration_curve([0, 0, 1, 1], [0.1, 0.1, 0.9, 0.9], bins=3)
    assert [0.1, 0.9] in lines(cp.plot_calibration(table))


def test_a_long_curve_is_thinned_but_keeps_its_minimum():
    table = cp.cost_curve(Y, P, 1, 50)
    thresholds, drawn = lines(cp.plot_cost_curve(table))[:2]
    distance = np.abs(np.subtract.outer(table["threshold"].to_numpy()[:-1], thresholds))
    assert distance.min(axis=1).max() < 1 / 99
    assert len(drawn) <= 201 < len(table)
    assert np.min(drawn) == table["cost"].min()


def test_the_wrong_table_is_refused():
    with pytest.raises(cp.InputError, match="with the columns"):
        cp.plot_calibration(PLOTS["plot_cost_curve"][0])
