"""Observed against predicted."""

import numpy as np
from matplotlib.axes import Axes

from calparity.plot.canvas import GREY, Plottable, Series, add_legend, as_series, new_axes

STRIP = 0.09  # the height of each half of the histogram, as a share of the rates' range


def plot_calibration(
    table: Plottable,
    *,
    histogram: Plottable | None = None,
    log: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw `decile_table` or `calibration_curve`: the diagonal, and each rate with its limits.

    Below is the scores' histogram, events up and non-events down, on the table's own bins or on
    those of `histogram`, a finer `calibration_curve`. With `log`, a rate of 0 sits on the floor.
    """
    series = as_series(table, "left right n events mean_prob rate lower upper")
    ax, floor, top = _square(ax, series, "mean_prob", log)
    for s in series:
        points = s.table[s.table["n"] > 0][["mean_prob", "rate", "lower", "upper"]].clip(
            lower=floor
        )
        ax.vlines(
            points["mean_prob"], points["lower"], points["upper"], color=s.colour, linewidth=1
        )
        ax.plot(points["mean_prob"], points["rate"], color=s.colour, marker=s.marker, ms=5, lw=1)
    bars = series if histogram is None else as_series(histogram, "left right n events")
    _histogram(ax, bars, floor, top, log)
    return add_legend(ax, series)


def plot_smooth_curve(table: Plottable, *, log: bool = False, ax: Axes | None = None) -> Axes:
    """Draw `smooth_curve`, with its confidence band."""
    return _banded(table, log, ax, "Observed rate, smoothed")


def plot_isotonic_curve(table: Plottable, *, log: bool = False, ax: Axes | None = None) -> Axes:
    """Draw `isotonic_curve`. Its band is where the curve of a calibrated model would lie."""
    return _banded(table, log, ax, "Observed rate, isotonic")


def _banded(table: Plottable, log: bool, ax: Axes | None, label: str) -> Axes:
    series = as_series(table, "prob rate lower upper")
    ax, floor, _ = _square(ax, series, "prob", log)
    for s in series:
        curve = s.table[["prob", "rate", "lower", "upper"]].clip(lower=floor)
        ax.fill_between(
            curve["prob"], curve["lower"], curve["upper"], color=s.colour, alpha=0.16, lw=0
        )
        ax.plot(curve["prob"], curve["rate"], color=s.colour, marker=s.marker * (len(curve) < 4))
    ax.set_ylabel(label)
    return add_legend(ax, series, markers=False)


def _square(ax: Axes | None, series: list[Series], x: str, log: bool) -> tuple[Axes, float, float]:
    """Axes with the diagonal, and the range that it spans."""
    ax = new_axes(ax, "Predicted probability", "Observed rate")
    floor, top = 0.0, 1.0
    if log:
        shown = np.concatenate([s.table[[x, "rate"]].to_numpy().ravel() for s in series])
        floor = shown[shown > 0].min(initial=0.1) / 2
        top = max(max(s.table[[x, "upper"]].max().max() for s in series), 10 * floor)
        ax.set(xscale="log", yscale="log")
    ax.plot([floor, top], [floor, top], color=GREY, linestyle="--", linewidth=1)
    return ax, floor, top


def _histogram(ax: Axes, series: list[Series], floor: float, top: float, log: bool) -> None:
    forward, back = (np.log10, lambda y: 10**y) if log else (np.asarray, np.asarray)
    span = forward(top) - forward(floor)
    baseline = forward(floor) - (STRIP + 0.03) * span
    for s in series:
        left, right = (
            forward(s.table[end].clip(floor, top).to_numpy()) for end in ("left", "right")
        )
        width = np.maximum(right - left, span / 100)
        events = s.table["events"].to_numpy()
        for sign, count in ((1, events), (-1, s.table["n"].to_numpy() - events)):
            density = count / width
            edge = baseline + sign * STRIP * span * density / (density.max() or 1)
            x = back(np.column_stack((left, left, left + width, left + width)).ravel())
            y = np.column_stack((0 * edge + baseline, edge, edge, 0 * edge + baseline)).ravel()
            ax.fill_between(
                x, back(baseline), back(y), color=s.colour, alpha=0.55 / len(series), lw=0
            )
    ax.axhline(float(back(baseline)), color=GREY, linewidth=0.5)
    for sign, name in ((1, "events"), (-1, "non-events")):
        height = float(back(baseline + sign * STRIP * span / 2))
        ax.text(
            1, height, name, transform=ax.get_yaxis_transform(), ha="right", va="center", size=8
        )
    limits = ax.get_ylim()
    ax.set_yticks([tick for tick in ax.get_yticks() if floor <= tick <= top])
    ax.set_yticks([], minor=True)
    ax.set_ylim(limits)
