"""Stratified random folds that depend on the score counts alone, and so not on row order."""

import numpy as np

from calparity.data.counts import ScoreCounts
from calparity.data.rows import Rows
from calparity.numerics.blocks import Ints, blockwise
from calparity.numerics.elementary import log, log1p
from calparity.numerics.stream import RStream


def draw_folds(counts: ScoreCounts, folds: int, max_rows: int, seed: int) -> tuple[Rows, Ints]:
    """Single rows, a random sample of about `max_rows` where there are more, and their folds."""
    stream, cells = RStream(seed), counts.to_rows()
    assert cells.weight is not None
    if counts.size <= max_rows:
        position = np.arange(counts.size)
    else:
        # Geometric gaps keep each row with the same chance, without visiting the rest.
        uniforms = stream.uniforms(max_rows + max_rows // 8 + 100)
        gaps = np.floor(blockwise(log, uniforms) / log1p(np.array([-max_rows / counts.size]))) + 1
        position = np.cumsum(gaps) - 1
        position = position[position < counts.size]
    index = np.cumsum(cells.weight).searchsorted(position, side="right")
    rows = Rows(cells.score[index], cells.is_event[index])
    shuffled = np.argsort(stream.uniforms(len(index)) + rows.is_event, kind="stable")
    fold = np.empty(len(index), np.int64)
    fold[shuffled] = np.arange(len(index)) % folds
    return rows, fold
