"""Isotonic regression of event rates, and the piecewise linear map that it gives."""

import numpy as np

from calparity.numerics.blocks import (
    BLOCK,
    Floats,
    Ints,
    blocks,
    blockwise,
    run_starts,
    totals_by_run,
)
from calparity.numerics.elementary import clamp
from calparity.numerics.search import count_at_or_below

# One low rate after a long rise takes a pass for each block, so a stack finishes the job.
MAX_PASSES = 24
LOCAL_PASSES = 2


def pool_violators(n: Floats, events: Floats) -> tuple[Ints, Floats, Floats]:
    """Pool neighbours until the rates rise strictly. Returns each block's end, rows and events."""
    if len(n) <= BLOCK:
        ends = np.arange(1, len(n) + 1)
    else:
        # Pooling may be done in any order, so start with stretches that fit the cache.
        stretches = [
            _pool_in_passes(LOCAL_PASSES, np.arange(1, len(rows) + 1) + k * BLOCK, rows, hits)
            for k, (rows, hits) in enumerate(blocks(n, events))
        ]
        ends, n, events = map(np.concatenate, zip(*stretches, strict=True))
    ends, n, events = _pool_in_passes(MAX_PASSES, ends, n, events)
    return (ends, n, events) if (np.diff(events / n) > 0).all() else _pool_on_stack(ends, n, events)


def _pool_in_passes(
    passes: int, ends: Ints, n: Floats, events: Floats
) -> tuple[Ints, Floats, Floats]:
    for _ in range(passes):
        rate = events / n
        rises = np.flatnonzero(rate[:-1] < rate[1:])
        if len(rises) == len(n) - 1:
            break
        kept = np.append(rises + 1, len(n))
        ends, n, events = ends[kept - 1], totals_by_run(n, kept), totals_by_run(events, kept)
    return ends, n, events


def _pool_on_stack(ends: Ints, n: Floats, events: Floats) -> tuple[Ints, Floats, Floats]:
    stack: list[tuple[int, float, float]] = []
    for end, rows, hits in zip(ends.tolist(), n.tolist(), events.tolist(), strict=True):
        while stack and stack[-1][2] / stack[-1][1] >= hits / rows:
            _, more_rows, more_hits = stack.pop()
            rows, hits = rows + more_rows, hits + more_hits
        stack.append((end, rows, hits))
    ends, n, events = map(np.array, zip(*stack, strict=True))
    return ends, n, events


def block_knots(score: Floats, ends: Ints, rate: Floats) -> tuple[Floats, Floats]:
    """The corners of the fit: each block's lowest and highest score, at the block's rate."""
    x = np.column_stack((score[run_starts(ends)], score[ends - 1])).ravel()
    distinct = np.append(True, x[1:] > x[:-1])
    return x[distinct], np.repeat(rate, 2)[distinct]


def interpolate(x: Floats, knots: Floats, values: Floats) -> Floats:
    """Linear between the knots, and the end values outside them."""
    width = np.append(np.diff(knots), 1.0)
    following = np.append(values[1:], values[-1])
    rise = following - values

    def evaluate(x: Floats, i: Ints) -> Floats:
        share = (clamp(x, knots[0], knots[-1]) - knots[i]) / width[i]
        value: Floats = np.minimum(values[i] + share * rise[i], following[i])
        return value

    return blockwise(evaluate, x, np.maximum(count_at_or_below(x, knots) - 1, 0))
