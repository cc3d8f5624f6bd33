"""Tells equal rows of whole numbers apart. On a million games, pandas takes several times the time and the memory."""

import numpy as np
import pandas as pd


def numbered_rows(*columns: np.ndarray) -> np.ndarray:
    """A number for each row, the same for equal rows, counted from the earliest.

    The cells of every column but the first must be from 0 to 2**31.
    """
    numbers = _numbered(columns[0])
    for column in columns[1:]:
        if column.any():
            numbers = _numbered(numbers * (int(column.max()) + 1) + column)
    return numbers


def _numbered(cells: np.ndarray) -> np.ndarray:
    # Without a hint, pandas makes room for as many distinct values as there are rows.
    return pd.factorize(cells, size_hint=1024)[0]


def first_rows(numbers: np.ndarray) -> np.ndarray:
    """The position at which each of the `numbered_rows` first stands."""
    return run_starts(np.maximum.accumulate(numbers))


def run_starts(*columns: np.ndarray) -> np.ndarray:
    """The positions of the rows that differ from the row before, and that of the first."""
    differs = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return np.flatnonzero(np.append(len(columns[0]) > 0, differs))
