"""The ways in which people cut predictions into bins, and what they then report of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from calparity.assess.bins import bin_edges, group_ends
from calparity.assess.intervals import rate_columns
from calparity.compat.curves import stepped_edges
from calparity.data.counts import count_rows
from calparity.data.options import z_for
from calparity.data.rows import Rows
from calparity.numerics.blocks import Floats, Ints, run_starts
from calparity.numerics.quantile import quantiles

WIDTH, SIZE = "of equal width", "of equal size"
LEVELS = (0.95, 0.9, 0.99, 0.8)


@dataclass(frozen=True)
class Binning:
    """Each bin is a range of the sorted rows."""

    kind: str
    rule: str
    starts: Ints
    ends: Ints
    edges: Floats | None = None


class SortedRows:
    """Rows by score, ties in their own order, with running totals that sum any range at once."""

    def __init__(self, score: Floats, is_event: Any) -> None:
        self.order = np.argsort(score, kind="stable")
        self.score = score[self.order]
        self.counts = count_rows(Rows(score, is_event), self.order)
        self.ranks = np.append(0, np.cumsum(self.counts.n)).astype(np.int64)
        self.events = np.append(0, np.cumsum(is_event[self.order]))
        self.total = np.append(0, np.cumsum(self.score, dtype=np.longdouble))

    def binnings(self, k: int) -> Iterator[Binning]:
        """Each kind's first binning is calparity's own."""
        x, n, j = self.score, len(self.score), np.arange(1, k + 1)
        grids = {"edges k / bins": bin_edges(k), "edges from linspace or seq": stepped_edges(k)}
        for name, edges in grids.items():
            yield from self.on_edges(WIDTH, name, edges)
        scaled = x * k
        floors = np.append(scaled.searchsorted(j[:-1]), n)
        yield _ranges(WIDTH, "floor(p * bins)", floors, bin_edges(k))
        if x[-1] == 1:
            ends = np.append(scaled.searchsorted(j), n)
            yield _ranges(
                WIDTH, "floor(p * bins), with 1 in a bin of its own", ends, np.arange(k + 2) / k
            )
        yield _ranges(WIDTH, "ceiling(p * bins)", scaled.searchsorted(j, "right"), bin_edges(k))
        yield from self.on_edges(
            WIDTH, "edges over the scores' range (pd.cut)", np.linspace(x[0], x[-1], k + 1)
        )

        ranked = {
            "ties kept together": self.ranks[group_ends(self.counts, k)],
            "floor(rank * groups / n), ties split by row order": -(-j * n // k),
            "ceiling(rank * groups / n), ties split by row order": j * n // k,
            "the larger groups first (ntile), ties split by row order": j * (n // k)
            + np.minimum(j, n % k),
            "quantiles of the ranks (qcut), ties split by row order": j * (n - 1) // k + 1,
        }
        for name, ends in ranked.items():
            yield _ranges(SIZE, name, ends)
        percentiles = {
            "quantiles at k / bins": bin_edges(k),
            "quantiles at linspace or seq": stepped_edges(k),
        }
        percentiles["percentiles (scikit-learn)"] = stepped_edges(k) * 100 / 100
        for name, probs in percentiles.items():
            yield from self.on_edges(SIZE, name, quantiles(x, None, probs))

    def on_edges(self, kind: str, name: str, edges: Floats) -> Iterator[Binning]:
        below, through = self.score.searchsorted(edges), self.score.searchsorted(edges, "right")
        right, left = np.append(below[0], through[1:]), np.append(below[:-1], through[-1])
        yield Binning(kind, f"{name}, closed on the right", right[:-1], right[1:], edges)
        yield Binning(kind, f"{name}, closed on the left", left[:-1], left[1:], edges)
        yield Binning(kind, f"{name}, closed at both ends", below[:-1], through[1:], edges)
        for side, cuts, closed in (("right", through, right), ("left", below, left)):
            if (cuts != closed).any():
                rule = f"{name}, closed on the {side}, losing the rows on the open outer edge"
                yield Binning(kind, rule, cuts[:-1], cuts[1:], edges)

    def quantities(self, bins: Binning) -> dict[str, Floats]:
        """All that a table might report of each bin, apart from limits."""
        starts, ends = bins.starts, bins.ends
        n, events = (ends - starts) * 1.0, (self.events[ends] - self.events[starts]) * 1.0
        size, expected = (
            np.where(n > 0, n, np.nan),
            (self.total[ends] - self.total[starts]).astype(float),
        )
        rate, mean = events / size, expected / size

        def at(rank: Ints) -> Floats:
            return np.where(n > 0, self.score.take(rank, mode="clip"), np.nan)

        edges = bins.edges
        left, right = (at(starts), at(ends - 1)) if edges is None else (edges[:-1], edges[1:])
        return {
            "n": n,
            "events": events,
            "non-events": n - events,
            "rate": rate,
            "mean": mean,
            "midpoint": (left + right) / 2,
            "median": (at((starts + ends - 1) // 2) + at((starts + ends) // 2)) / 2,
            "left": left,
            "right": right,
            "lowest score": at(starts),
            "highest score": at(ends - 1),
            "expected events": expected,
            "rate less mean": rate - mean,
            "mean less rate": mean - rate,
            "absolute gap": np.abs(rate - mean),
            "share of rows": n / len(self.score),
            "standard error": np.sqrt(rate * (1 - rate) / size),
        }

    def bin_of_each_row(self, bins: Binning) -> Ints:
        """In the input's order. A row in two bins, or in none, gets a number that no bin has."""
        rank = np.arange(len(self.score))
        first, last = (
            bins.ends.searchsorted(rank, "right"),
            bins.starts.searchsorted(rank, "right") - 1,
        )
        result = np.empty(len(rank), np.int64)
        result[self.order] = np.where(first == last, first, -1)
        return result


def _ranges(kind: str, rule: str, ends: Ints, edges: Floats | None = None) -> Binning:
    return Binning(kind, rule, run_starts(ends), ends, edges)


@lru_cache(maxsize=64)
def interval_limits(
    events: tuple[float, ...], n: tuple[float, ...]
) -> list[tuple[str, dict[str, Floats]]]:
    """Each way to put limits on the rates, with its name. Many conventions share their counts."""
    return list(_limits(np.array(events), np.array(n)))


def _limits(events: Floats, n: Floats) -> Iterator[tuple[str, dict[str, Floats]]]:
    size = np.where(n > 0, n, np.nan)
    for level in LEVELS:
        half = z_for(level) * np.sqrt(events * (n - events) / size) / size
        wald = events / size - half, events / size + half
        low, high = (rate_columns(np.clip(events + shift, 0, n), n, level) for shift in (-0.5, 0.5))
        ways = {
            "Wilson": rate_columns(events, n, level),
            "continuity-corrected Wilson": {"lower": low["lower"], "upper": high["upper"]},
            "Clopper-Pearson": rate_columns(events, n, level, "clopper_pearson"),
            "Jeffreys": rate_columns(events, n, level, "jeffreys"),
            "Wald": {"lower": wald[0], "upper": wald[1]},
            "Wald, cut at 0 and 1,": {
                "lower": np.maximum(wald[0], 0),
                "upper": np.minimum(wald[1], 1),
            },
        }
        if level == 0.95:
            rate, rounded = events / size, half * (1.96 / z_for(level))
            for name, limit in (
                ("Wald with z = 1.96", np.inf),
                ("Wald with z = 1.96, cut at 0 and 1,", 0),
            ):
                ways[name] = {
                    "lower": np.maximum(rate - rounded, -limit),
                    "upper": np.minimum(rate + rounded, 1 + limit),
                }
        for name, limits in ways.items():
            yield f"{name} {level:.0%}", {end: limits[end] for end in ("lower", "upper")}
