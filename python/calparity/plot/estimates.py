"""Estimates with their limits, one to a row."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from calparity.plot.canvas import Plottable, Series, add_legend, as_series, new_axes


def plot_grades(table: Plottable, *, log: bool = False, ax: Axes | None = None) -> Axes:
    """Draw `grade_backtest`: each grade's default rate with its limits, and its mean PD."""
    series = as_series(table, "grade rate lower upper mean_prob")
    if log:  # a rate of 0 sits on the floor
        shown = np.concatenate([s.table[["rate", "mean_prob"]].to_numpy().ravel() for s in series])
        floor = shown[shown > 0].min(initial=0.1) / 2
        lifted = [s.table[["rate", "lower", "mean_prob"]].clip(lower=floor) for s in series]
        series = [
            replace(s, table=s.table.assign(**up)) for s, up in zip(series, lifted, strict=True)
        ]
    ax = _rows(series, "grade", "rate", "mean_prob", "Default rate", ax)
    ax.set_xscale("log" if log else "linear")
    return add_legend(ax, series, mean_PD=_tick())


def plot_metrics(table: Plottable, *, ax: Axes | None = None) -> Axes:
    """Draw those of `calibration_metrics` that have limits, or all if none has."""
    series = as_series(table, "metric estimate lower upper expected")
    if any(s.table["lower"].notna().any() for s in series):
        series = [replace(s, table=s.table.dropna(subset="lower")) for s in series]
    ax = _rows(series, "metric", "estimate", "expected", "Estimate", ax)
    return add_legend(ax, series, if_calibrated=_tick())


def plot_models(table: Plottable, *, ax: Axes | None = None) -> Axes:
    """Draw `compare_models`: each paired difference with its limits."""
    series = as_series(table, "metric difference lower upper")
    series = [replace(s, table=s.table.assign(none=0.0)) for s in series]
    ax = _rows(series, "metric", "difference", "none", "Difference, a - b", ax)
    return add_legend(ax, series, no_difference=_tick())


def _tick() -> Line2D:
    return Line2D([], [], color="black", marker="|", markersize=12, linestyle="")


def _rows(
    series: list[Series], label: str, estimate: str, mark: str, title: str, ax: Axes | None
) -> Axes:
    names = list(dict.fromkeys(name for s in series for name in s.table[label]))
    ax = new_axes(ax, title, "", height=max(3.6, 1.5 + 0.22 * len(names) * len(series) ** 0.5))
    for i, s in enumerate(series):
        dodge = 0.6 * (i - (len(series) - 1) / 2) / len(series)
        y = [names.index(name) + dodge for name in s.table[label]]
        ax.hlines(y, s.table["lower"], s.table["upper"], color=s.colour)
        ax.plot(s.table[estimate], y, color=s.colour, marker=s.marker, linestyle="")
        ax.plot(s.table[mark], y, color="black", marker="|", markersize=12, linestyle="")
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set_ylim(len(names) - 0.5, -0.5)
    return ax
