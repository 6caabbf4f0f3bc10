"""One row of a table of estimates."""

import math
from collections.abc import Callable
from typing import NamedTuple

from calparity.errors import NoEstimateError
from calparity.numerics.tails import two_sided_p


class Estimate(NamedTuple):
    estimate: float = math.nan
    lower: float = math.nan
    upper: float = math.nan
    p_value: float = math.nan
    note: str = ""
    expected: float = math.nan  # under perfect calibration


def wald(
    estimate: float, error: float, z: float, expected: float = 0.0, note: str = ""
) -> Estimate:
    """Normal limits, and the test of `expected`."""
    if not error > abs(estimate) * 2.0**-40:  # missing, or rounding alone
        return Estimate(estimate, note="no limits: too few rows differ", expected=expected)
    p_value = two_sided_p((estimate - expected) / error)
    return Estimate(estimate, estimate - z * error, estimate + z * error, p_value, note, expected)


def or_reason(compute: Callable[[], Estimate]) -> Estimate:
    """The estimate or, where there is none, a missing one whose note says why."""
    try:
        return compute()
    except NoEstimateError as error:
        return Estimate(note=f"no estimate: {error.cause}")
