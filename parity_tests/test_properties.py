"""Seeded random inputs, small and awkward: the twins give the same result or the same error."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parity_tests.bridge import Failure, both
from parity_tests.cases import CASES

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=20)
PORTABLE = [case for case in CASES if case.options.get("engine") != "glm"]

probabilities = st.one_of(
    st.floats(0, 1),
    st.integers(0, 10).map(lambda k: k / 10),
    st.floats(0, 1e-9),
    st.floats(1 - 1e-9, 1),
)


def tables(scores):
    return st.lists(st.tuples(st.integers(0, 1), scores), min_size=1, max_size=40).map(
        lambda pairs: tuple(map(np.array, zip(*pairs, strict=True)))
    )


@pytest.mark.parametrize("case", PORTABLE, ids=str)
@SEEDED
@given(tables(probabilities))
def test_twins_agree(case, table):
    both(case.function, *case.arguments(*table), **case.options)


@pytest.mark.parametrize(
    ("function", "options"),
    [("fit_platt", {}), ("fit_isotonic", {}), ("fit_isotonic", {"centred": True})],
)
@settings(SEEDED, max_examples=100)
@given(tables(st.floats(-1e306, 1e306)))
def test_any_finite_score(function, options, table):
    fit = both(function, *table, **options)
    if not isinstance(fit, Failure):
        prob = fit.predict(np.sort(table[1]))
        assert ((prob >= 0) & (prob <= 1)).all()
        assert function == "fit_platt" or (np.diff(prob) >= 0).all()
