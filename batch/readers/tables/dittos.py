"""Ditto marks, which people write for "the same as above"."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from batch.model.reasons import objects
from batch.model.schemas import RATING_COLUMNS
from batch.readers.languages.headings import SIDES, is_game_header, round_of
from batch.readers.tables.game_columns import side_table, with_game_columns
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values.notation import BYE_NAMES

_SIGNS = ('"', '""', "''", ",,", "〃", "″", "“", "”", "„", "»", "’’", "//")
# "Do" and "Dito" are names.
_WORDS = ("ditto", "Ditto", "DITTO", "do.", "dito", "dto.", "dto", "idem", "Idem", "id.", "same", "то же")
_DITTOS = frozenset(
    {*_SIGNS, *_WORDS}
    | {f"{dash}{gap}{sign}{gap}{dash}" for sign in (*_SIGNS, "do") for dash in "-–—" for gap in ("", " ")}
)
_NAMES = ("name", "last_name")
_IDS = ("id", "fide_id", "national_id")


def without_dittos(table: Table) -> Table:
    """The table with the cell from above in the place of each ditto mark; with "?" if there is no row above."""
    if not any(map(_has_dittos, table.columns)):
        return table
    is_row = sum((column.cells != "").astype(int) for column in table.columns) > 1  # and no line such as "Round 2"
    marks = _DITTOS - _names_among_words(table)
    columns = []
    for column in table.columns:
        if _has_dittos(column):
            cells = pd.Series(column.cells, dtype=object)
            is_ditto = cells.isin(marks)
            above = cells.where(is_row & ~is_ditto).ffill()
            column = replace(column, cells=objects(np.where(is_ditto, above.where(above.notna(), "?"), cells).tolist()))
        columns.append(column)
    return replace(table, columns=columns)


def _has_dittos(column: FileColumn) -> bool:
    texts = column.cells.categories if isinstance(column.cells, pd.Categorical) else column.cells
    return not round_of(column.field) and not _DITTOS.isdisjoint(texts.tolist())


def _names_among_words(table: Table) -> set[str]:
    """The words for a ditto mark that are players' names in this table. Reports each that may be meant either way."""
    sides = _sides(table)
    names = set()
    for word in filter(str.isalpha, _WORDS):
        rows = [np.flatnonzero(side.texts(*_NAMES) == word) for side in sides]
        seated = [(side, its_rows) for side, its_rows in zip(sides, rows, strict=True) if len(its_rows)]
        if not seated or not _is_written_like_names(word, seated[0][0]):
            continue
        has_each_once = bool(table.rounds and table.find("name"))  # as a crosstable has; a surname may be shared
        is_sure = has_each_once or any(_has_own(side, its_rows, _IDS) for side, its_rows in seated)
        has_own_rating = any(_has_own(side, its_rows, RATING_COLUMNS) for side, its_rows in seated)
        # On both sides of one row, it repeats a pairing.
        has_both_colours = len(seated) > 1 and not len(np.intersect1d(rows[0], rows[1]))
        if is_sure or has_own_rating or has_both_colours or any(its_rows[0] == 0 for _, its_rows in seated):
            names.add(word)
        if not is_sure:
            side, its_rows = seated[0]
            code = "ditto-or-name.name" if word in names else "ditto-or-name"
            table.report(code, its_rows[0], side.find(*_NAMES), text=word)
    return names


def _sides(table: Table) -> list[Table]:
    """A table for each player of a row, with the column "name" and that player's facts."""
    if is_game_header(table.fields):
        sided = with_game_columns(table)
        return [side_table(sided, side) for side in SIDES]
    if opponent := table.find("opponent"):
        return [table, replace(table, columns=[replace(opponent, field="name")])]
    return [table]


def _is_written_like_names(word: str, side: Table) -> bool:
    """Whether the word has a capital, or other names lack one too, as on a chess server."""
    return word[0].isupper() or any(name[:1].islower() for name in set(side.texts(*_NAMES)) - {*_DITTOS, *BYE_NAMES})


def _has_own(side: Table, rows: np.ndarray, fields: Sequence[str]) -> bool:
    """Whether one of those rows has a number in such a column, and the row above has another."""
    cells = side.texts(*fields).tolist()
    pairs = ((cells[row], cells[row - 1]) for row in rows if row > 0)
    return any(own != above and own[-1:].isdigit() and above[-1:].isdigit() for own, above in pairs)
