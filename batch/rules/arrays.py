"""Frames as numpy arrays, and back.

An archive may take hundreds of steps of a hundred players each. At that size one operation costs pandas as much as
a hundred cost numpy, so the rules pass frames to each other and calculate on arrays. Nothing here aligns by index or
copies cells: never write into a column, replace it.
"""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks

Arrays = dict[str, Any]  # by column; a categorical or `str` one is pandas' own array


def arrays(rows: pd.DataFrame, at: Any = None) -> Arrays:
    """Every column, or its cells at these positions."""
    # The public ways make a Series of each column, which takes thirty times as long.
    columns = zip(rows.columns.tolist(), rows._iter_column_arrays(), strict=True)
    return dict(columns) if at is None else {key: cells[at] for key, cells in columns}


def framed(columns: Arrays, index: pd.Index) -> pd.DataFrame:
    """A column is an array, a Series in the order of `index`, or one value for all."""
    headings, places = _layout(tuple(columns))
    blocks = [(_block(cells, len(index)), place) for cells, place in zip(columns.values(), places, strict=True)]
    return create_dataframe_from_blocks(blocks, index, headings.view())


def extended(rows: pd.DataFrame, /, **columns: Any) -> pd.DataFrame:
    """As `assign`."""
    return framed(arrays(rows) | columns, rows.index)


def picked(rows: pd.DataFrame, at: np.ndarray) -> pd.DataFrame:
    """As `iloc`."""
    return framed(arrays(rows, at), rows.index[at])


@lru_cache(maxsize=256)
def _layout(keys: tuple[str, ...]) -> tuple[pd.Index, list[np.ndarray]]:
    return pd.Index(keys), [np.array([place]) for place in range(len(keys))]


def _block(cells: Any, size: int) -> Any:
    if not isinstance(cells, np.ndarray):
        if isinstance(cells, pd.Series):
            cells = cells.to_numpy() if isinstance(cells.dtype, np.dtype) else cells.array
        elif not isinstance(cells, pd.api.extensions.ExtensionArray):
            cells = np.full(size, cells, dtype=object if isinstance(cells, str) else None)
    if len(cells) != size:
        raise ValueError(f"{len(cells)} cells for {size} rows")
    return cells[np.newaxis] if isinstance(cells, np.ndarray) else cells


def spread(values: np.ndarray, positions: np.ndarray, missing: Any = np.nan) -> np.ndarray:
    """The players' values on their games; `missing` where the position is NOBODY."""
    return np.concatenate([values, [missing]])[positions]


def only(values: Any, mask: np.ndarray) -> np.ndarray:
    """NaN outside the mask."""
    return np.where(mask, values, np.nan)


def on_rows(values: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """A whole column from the values of the mask's rows, with NaN on the others."""
    column = np.full(len(mask), np.nan)
    column[mask] = values
    return column


def totals(values: np.ndarray, person: np.ndarray, size: int) -> np.ndarray:
    """Each person's sum of the known values, or NaN. pandas adds fractions more exactly than `bincount`."""
    sums = pd.Series(values, copy=False).groupby(person).sum(min_count=1)
    column = np.full(size, np.nan)
    column[sums.index.to_numpy()] = sums.to_numpy()
    return column
