"""The expected score for a rating difference: FIDE's table, Elo's curve, and the normal one."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from batch.editions.fide_tables import expectancy_bands


def table_expectancy(difference: Any) -> NDArray[np.float64]:
    """Table 8.1.2, in hundredths."""
    by_gap = _by_gap()
    widest = len(by_gap) // 2 - 1
    gap = np.clip(np.asarray(difference, dtype=float), -widest, widest) + widest
    return by_gap[np.nan_to_num(gap, nan=-1).astype(np.intp)]


@cache
def _by_gap() -> NDArray[np.float64]:
    """The table for every whole difference from the widest negative one up, and NaN at the end."""
    lowest, higher = expectancy_bands()
    stronger = higher[np.searchsorted(lowest, np.arange(lowest[-1] + 1), side="right") - 1]
    return np.concatenate([100 - stronger[:0:-1], stronger, [np.nan]])


def logistic_expectancy(difference: Any) -> NDArray[np.float64]:
    """Elo's curve, in hundredths."""
    return _logistic(np.asarray(difference, dtype=float))


def _logistic(difference: Any) -> Any:
    return 100 / (1 + 10 ** (-difference / 400))


def normal_expectancy(difference: Any) -> NDArray[np.float64]:
    """The normal distribution with a deviation of 200 x root 2, in hundredths."""
    gaps = np.asarray(difference, dtype=float)
    # numpy has no erf, but a list's games have few distinct differences.
    at, distinct = pd.factorize(gaps.ravel(), use_na_sentinel=False)
    return np.array([_normal(gap) for gap in distinct])[at].reshape(gaps.shape)


def _normal(difference: float) -> float:
    return 50 * math.erfc(-difference / 400)


@cache
def _in_table(difference: float) -> float:
    return float(table_expectancy(difference))


CURVES = {"table": table_expectancy, "logistic": logistic_expectancy, "normal": normal_expectancy}
# The same for one difference, without the cost of an array.
CURVES_FOR_ONE: dict[str, Callable[[float], float]] = {"table": _in_table, "logistic": _logistic, "normal": _normal}
