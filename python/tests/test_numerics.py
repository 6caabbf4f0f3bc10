"""The portable arithmetic against exact arithmetic."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from calparity.numerics import elementary
from calparity.numerics.binomial import draw_events
from calparity.numerics.blocks import BLOCK, blocks
from calparity.numerics.normal import critical_value
from calparity.numerics.search import count_at_or_below
from calparity.numerics.sums import order_free_sum, ordered_sums


@pytest.mark.parametrize(
    ("function", "exact", "inputs"),
    [
        (elementary.exp, Decimal.exp, lambda u: np.append(u * 1400 - 700, u * 2 - 1)),
        (elementary.log, Decimal.ln, lambda u: np.concatenate((10 ** (u * 600 - 320), u + 0.5))),
        (elementary.log1p, lambda x: (1 + x).ln(), lambda u: -(10 ** (u * -9))),
        (elementary.log1p_near, lambda x: (1 + x).ln(), lambda u: np.append(u, 10 ** (u * -9))),
    ],
)
def test_within_two_ulp(function, exact, inputs):
    x = inputs(np.random.default_rng(1).random(5000))
    found = function(x)
    errors = [float(abs(Decimal(y) - exact(Decimal(v)))) for v, y in zip(x, found, strict=True)]
    assert (errors / np.spacing(np.abs(found))).max() < 2


def test_expit_reaches_its_ends():
    assert list(elementary.expit(np.array([-np.inf, -800, 0, 800, np.inf]))) == [0, 0, 0.5, 1, 1]


@pytest.mark.parametrize("level", [0.01, 0.5, 0.85, 0.86, 0.95, 0.999, 1 - 1e-11, 1 - 1e-15])
def test_critical_values(level):
    assert critical_value(level) == pytest.approx(stats.norm.isf((1 - level) / 2), rel=2e-15)


@pytest.mark.parametrize("seed", range(10))
def test_an_order_free_sum_is_the_exact_one_rounded(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=500) * 10.0 ** rng.integers(-30, 3, 500)
    x = np.append(x, -x[: seed * 55])
    weight = np.resize(rng.integers(1, 10**7, 500), len(x)).astype(float)
    exact = sum(Fraction(value) * int(times) for value, times in zip(x, weight, strict=True))
    order = rng.permutation(len(x))
    assert order_free_sum(x, weight) == order_free_sum(x[order], weight[order])
    assert order_free_sum(x, weight) == pytest.approx(float(exact), rel=4e-16, abs=0)


@pytest.mark.parametrize("size", [1, 3, BLOCK, 2 * BLOCK + 1])
def test_ordered_sums_take_in_every_element(size):
    x = np.arange(1.0, size + 1)
    assert list(ordered_sums(lambda x: [x, x / x], blocks(x))) == [size * (size + 1) / 2, size]


def test_the_grid_finds_what_a_binary_search_finds():
    rng = np.random.default_rng(1)
    knots = np.sort(rng.random(300) ** 8)
    x = np.concatenate((rng.random(3 * BLOCK) * 2 - 0.5, knots, np.nextafter(knots, 0)))
    assert (count_at_or_below(x, knots) == knots.searchsorted(x, side="right")).all()


def test_drawn_events_are_binomial():
    n, prob = np.array([1, 9, 5000, 1e9, 40, 40, 1e6]), np.array([0.3, 0.9, 0.5, 0.2, 0, 1, 1e-6])
    drawn = draw_events(n, prob, 10_000, seed=1)
    for events, rows, p in zip(drawn, n, prob, strict=True):
        values, times = np.unique(events, return_counts=True)
        assert np.abs(times.cumsum() / 10_000 - stats.binom.cdf(values, rows, p)).max() < 0.02
