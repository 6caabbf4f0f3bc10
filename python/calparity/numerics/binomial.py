"""Binomial draws that both languages can repeat, which `rbinom` does not allow."""

import numpy as np

from calparity.numerics.blocks import Floats, blockwise, run_starts
from calparity.numerics.elementary import clamp, exp, log
from calparity.numerics.stream import RStream


def draw_events(n: Floats, prob: Floats, resamples: int, seed: int) -> Floats:
    """Draw events for cells of `n` rows at `prob`: a row for each cell, a column for each resample.

    Uniforms are inverted through one table of all the cells' distributions. Its running sums are
    in fixed point, so they are exact.
    """
    mode = np.minimum(np.floor((n + 1) * prob), n)
    reach = np.where((prob > 0) & (prob < 1), np.ceil(6 * np.sqrt(n * prob * (1 - prob))) + 6, 0)
    first = np.maximum(mode - reach, 0)
    sizes = (np.minimum(mode + reach, n) - first + 1).astype(np.int64)
    ends = np.cumsum(sizes)
    starts = run_starts(ends)

    k = np.arange(ends[-1]) + np.repeat(first - starts, sizes)
    odds = np.repeat(prob / np.maximum(1 - prob, 2.0**-53), sizes)
    ratio = (np.repeat(n, sizes) - k + 1) / np.maximum(k, 1) * odds
    log_mass = np.cumsum(np.floor(blockwise(log, clamp(ratio, 2.0**-60, 2.0**60)) * 2.0**28))
    peak = log_mass[starts + (mode - first).astype(np.int64)]
    mass = np.floor(blockwise(exp, (log_mass - np.repeat(peak, sizes)) / 2.0**28) * 2.0**28)

    running = np.cumsum(mass)
    base = running[starts] - mass[starts]
    uniforms = RStream(seed).uniforms(len(n) * resamples).reshape(len(n), resamples)
    target = base[:, None] + np.floor(uniforms * (running[ends - 1] - base)[:, None])
    drawn: Floats = k[running.searchsorted(target, side="right")]
    return drawn
