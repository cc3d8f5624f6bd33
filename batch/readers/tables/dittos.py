"""Ditto marks, which people write for "the same as above"."""

from dataclasses import replace

import numpy as np
import pandas as pd

from batch.model.reasons import objects
from batch.readers.languages.headings import round_of
from batch.readers.tables.table import FileColumn, Table

_SIGNS = ('"', '""', "''", ",,", "〃", "″", "“", "”", "„", "»", "’’", "//")
# "Do" and "Dito" are names.
_WORDS = ("ditto", "Ditto", "DITTO", "do.", "dito", "dto.", "dto", "idem", "Idem", "id.", "same", "то же")
_DITTOS = frozenset(
    {*_SIGNS, *_WORDS}
    | {f"{dash}{gap}{sign}{gap}{dash}" for sign in (*_SIGNS, "do") for dash in "-–—" for gap in ("", " ")}
)


def without_dittos(table: Table) -> Table:
    """The table with the cell from above in the place of each ditto mark; with "?" if there is no row above."""
    if not any(map(_has_dittos, table.columns)):
        return table
    is_row = sum((column.cells != "").astype(int) for column in table.columns) > 1  # and no line such as "Round 2"
    columns = []
    for column in table.columns:
        if _has_dittos(column):
            cells = pd.Series(column.cells, dtype=object)
            is_ditto = cells.isin(_DITTOS)
            above = cells.where(is_row & ~is_ditto).ffill()
            column = replace(column, cells=objects(np.where(is_ditto, above.where(above.notna(), "?"), cells).tolist()))
        columns.append(column)
    return replace(table, columns=columns)


def _has_dittos(column: FileColumn) -> bool:
    texts = column.cells.categories if isinstance(column.cells, pd.Categorical) else column.cells
    return not round_of(column.field) and not _DITTOS.isdisjoint(texts.tolist())
