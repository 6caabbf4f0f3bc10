"""The expected and the maximum calibration error, and their noise under perfect calibration."""

import numpy as np

from calparity.assess.bins import occupied, pool
from calparity.data.counts import ScoreCounts
from calparity.numerics.binomial import draw_events
from calparity.numerics.blocks import Floats, Ints, run_starts
from calparity.numerics.sums import ordered_sum

# One binomial for a wide bin would overstate the noise, so bins are cut again at these edges.
NARROW_EDGES = np.arange(1, 26) / 25


def binned_errors(counts: ScoreCounts, ends: Ints, resamples: int, seed: int) -> dict[str, Floats]:
    """ECE and MCE: first the observed value, then one for each calibrated resample."""
    ends = ends[occupied(ends)]
    narrow = np.union1d(ends, counts.score.searchsorted(NARROW_EDGES, side="right"))
    narrow = narrow[narrow > 0]
    cells, members = pool(counts, narrow), narrow.searchsorted(ends, side="right")
    bins = pool(cells, members)
    drawn = np.add.reduceat(draw_events(cells.n, cells.score, resamples, seed), run_starts(members))
    gaps = np.abs(np.column_stack((bins.events, drawn)) - (bins.n * bins.score)[:, None])
    return {"ece": ordered_sum(gaps) / counts.size, "mce": (gaps / bins.n[:, None]).max(axis=0)}
