"""Place many unsorted values among a few sorted knots."""

import numpy as np

from calparity.numerics.blocks import BLOCK, Floats, Ints, blocks
from calparity.numerics.elementary import clamp

GRID = 16384


def count_at_or_below(x: Floats, knots: Floats) -> Ints:
    """For each `x`, how many of the sorted `knots` are at or below it."""
    span = knots[-1] - knots[0]
    if len(x) <= BLOCK or span < 2.0**-900:
        return knots.searchsorted(x, side="right")

    # A binary search mispredicts most of its branches. A grid and one comparison answer at once,
    # except in the few cells that hold several knots.
    def cell(x: Floats) -> Ints:
        position: Floats = (clamp(x, knots[0], knots[-1]) - knots[0]) * (GRID / span)
        return position.astype(np.int64)

    knots_in = np.bincount(cell(knots))
    answer = np.where(knots_in > 1, -1, np.cumsum(knots_in) - 1)
    result = np.empty(len(x), np.int64)
    for found, block in blocks(result, x):
        nearest = answer.take(cell(block))
        found[:] = nearest + (block >= knots.take(nearest))
        unsure = np.flatnonzero(nearest < 0)
        found[unsure] = knots.searchsorted(block[unsure], side="right")
    return result
