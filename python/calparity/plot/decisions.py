"""Cost and net benefit against the threshold."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from calparity.assess.smooth import MAX_POINTS
from calparity.numerics.blocks import Floats, Ints
from calparity.plot.canvas import GREY, Plottable, add_legend, as_series, new_axes


def plot_cost_curve(table: Plottable, *, log: bool = False, ax: Axes | None = None) -> Axes:
    """Draw `cost_curve` through at most about 200 of its points, and mark the cheapest."""
    series = as_series(table, "threshold cost")
    ax = new_axes(ax, "Threshold", "Total cost")
    for s in series:
        # Treating nobody is drawn at the right edge.
        threshold, cost = np.minimum(s.table["threshold"].to_numpy(), 1), s.table["cost"].to_numpy()
        cheapest = len(cost) - 1 - cost[::-1].argmin()
        shown = np.union1d(_spread(threshold, log), [cheapest])
        ax.step(threshold[shown], cost[shown], where="pre", color=s.colour)
        ax.plot(threshold[cheapest], cost[cheapest], color=s.colour, marker=s.marker)
    ax.set_xscale("log" if log else "linear")
    return add_legend(ax, series)


def _spread(threshold: Floats, log: bool) -> Ints:
    """Positions spread by rank, and along the axis, where a tail has few scores."""
    if len(threshold) <= MAX_POINTS:
        return np.arange(len(threshold))
    x = np.log(np.maximum(threshold, threshold[threshold > 0][0])) if log else threshold
    by_rank = np.linspace(0, len(x) - 1, MAX_POINTS // 2).astype(int)
    return np.append(by_rank, x.searchsorted(np.linspace(x[0], x[-1], MAX_POINTS // 2)))


def plot_decision_curve(table: Plottable, *, log: bool = False, ax: Axes | None = None) -> Axes:
    """Draw `decision_curve`, beside treating all (dashed) and treating none."""
    series = as_series(table, "threshold net_benefit treat_all")
    ax = new_axes(ax, "Threshold", "Net benefit")
    stacked = pd.concat(s.table for s in series)
    one_population = stacked.groupby("threshold")["treat_all"].nunique().max() == 1
    ax.axhline(0, color=GREY, linewidth=1)
    for s in series:
        colour = GREY if one_population else s.colour
        ax.plot(s.table["threshold"], s.table["treat_all"], color=colour, linestyle="--", lw=1)
        ax.plot(s.table["threshold"], s.table["net_benefit"], color=s.colour)
    top = max(s.table[["net_benefit", "treat_all"]].max().max() for s in series)
    if top > 0:
        ax.set_ylim(-top / 5, top * 1.05)
    ax.set_xscale("log" if log else "linear")
    all_key, none_key = Line2D([], [], color=GREY, ls="--", lw=1), Line2D([], [], color=GREY, lw=1)
    return add_legend(ax, series, markers=False, treat_all=all_key, treat_none=none_key)
