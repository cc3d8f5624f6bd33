"""Large delimited files, read straight into columns. A grid of their cells would be too slow."""

import csv
import io
import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from batch.model.reasons import coded, objects
from batch.readers.containers.content import Content
from batch.readers.containers.delimited import HEADER_WITHIN_LINES, check_widths, find_delimiter, split_line, text_grid
from batch.readers.containers.grid import clean
from batch.readers.languages.headings import Headings, is_game_header
from batch.readers.tables.finding import find_tables
from batch.readers.tables.table import Table

LARGE_FROM_CHARACTERS = 2_000_000
_PART = 1 << 20  # bytes looked at together, so that the work stays in the processor's cache
# A search for one character is far quicker than for two, so it goes first.
_UNTIDY = ((" ", "  "), (" ", " |"), (" ", "| "), ("'", "|'"))


class LargeFile:
    """A table whose cells are parsed only when asked for: some columns of every row, or some rows."""

    def __init__(self, head: Table, data: bytes, delimiter: str) -> None:
        self.head, self._data, self._delimiter = head, data, delimiter
        self._size = data.count(b"\n") + (not data.endswith(b"\n")) - head.header_row

    @cached_property
    def _starts(self) -> np.ndarray:
        """Where each row begins, and where the last one ends."""
        letters = np.frombuffer(self._data, dtype=np.uint8)
        ends = [np.flatnonzero(letters[at : at + _PART] == ord("\n")) + at + 1 for at in range(0, len(letters), _PART)]
        return np.concatenate([*ends, [len(letters)]])[self.head.header_row - 1 :]

    def columns(self) -> Table | None:
        """Every row, with all known fields. None if the file is irregular."""
        return self._table(self._data, self.head.header_row, np.arange(self._size))

    def coded_columns(self) -> Table | None:
        """Every row and column, as categories: in a game list the same few texts stand over and over."""
        every = np.arange(self._size)
        # Whole numbers are parsed far faster than text, and most IDs are such.
        numeric = {
            column.number - 1
            for column in self.head.columns
            if column.field.endswith("_id") and all(cell.isdecimal() and cell[0] != "0" for cell in column.cells)
        }
        for attempt in (numeric, set()) if numeric else (numeric,):
            types = {place: "int64" if place in attempt else "category" for place in range(len(self.head.columns))}
            if (frame := self._frame(self._data, self.head.header_row, every, types)) is not None:
                cells = _coded_numbers({place: frame.pop(place).to_numpy() for place in attempt})
                cells |= {place: _coded(frame[place]) for place in frame}
                columns = [replace(column, cells=cells[column.number - 1]) for column in self.head.columns]
                return replace(self.head, columns=columns, rows=every + self.head.header_row + 1)
        return None

    def keys(self, fields: Sequence[str]) -> Table | None:
        """Every row, with a few fields to search by, which may have stray spaces.

        On cells that seldom repeat, numpy is faster than pandas.
        """
        wanted = [column for column in self.head.columns if column.field in fields]
        first = self.head.header_row
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                cells = np.loadtxt(
                    io.TextIOWrapper(io.BytesIO(self._data), encoding="utf-8"),
                    dtype=object,
                    comments=None,
                    delimiter=self._delimiter,
                    quotechar='"',
                    skiprows=first,
                    usecols=[column.number - 1 for column in wanted],
                    ndmin=2,
                )
        except (ValueError, Warning):
            return self.columns()
        # numpy drops blank lines, and does not see a quote after a space.
        if len(cells) != self._size or f'{self._delimiter} "'.encode() in self._data[:1_000_000]:
            return self.columns()
        if not self._data.isascii():  # only such cells can hide a character that spoils a search
            tidy = [cell if cell.isascii() else clean(cell) for cell in cells.ravel().tolist()]
            cells = objects(tidy).reshape(cells.shape)
        columns = [replace(column, cells=cells[:, at]) for at, column in enumerate(wanted)]
        return replace(self.head, columns=columns, rows=np.arange(self._size) + first + 1)

    def rows(self, positions: np.ndarray) -> Table:
        if len(positions) == self._size and (whole := self.columns()) is not None:
            return whole
        spans = zip(self._starts[positions].tolist(), self._starts[positions + 1].tolist(), strict=True)
        lines = [self._data[start:end].rstrip(b"\n") + b"\n" for start, end in spans]
        table = self._table(b"".join(lines), 0, positions) if lines else None
        if table is not None:
            return table
        # Rows longer than the header, which pandas will not take.
        padding = [""] * len(self.head.columns)
        rows = [split_line(line.decode().rstrip("\n"), self._delimiter) + padding for line in lines]
        columns = [
            replace(column, cells=objects([clean(row[column.number - 1]) for row in rows]))
            for column in self.head.columns
        ]
        return replace(self.head, columns=columns, rows=positions + self.head.header_row + 1)

    def _table(self, data: bytes, skipped: int, positions: np.ndarray) -> Table | None:
        if (frame := self._frame(data, skipped, positions, object)) is None:
            return None
        wanted = [column for column in self.head.columns if column.field]
        columns = [replace(column, cells=_cleaned(frame[column.number - 1].to_numpy())) for column in wanted]
        return replace(self.head, columns=columns, rows=positions + self.head.header_row + 1)

    def _frame(self, data: bytes, skipped: int, positions: np.ndarray, types: Any) -> pd.DataFrame | None:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error", pd.errors.ParserWarning)
                frame = pd.read_csv(
                    io.BytesIO(data),
                    sep=self._delimiter,
                    header=None,
                    names=range(len(self.head.columns)),
                    index_col=False,
                    skiprows=skipped,
                    dtype=types,
                    na_filter=False,
                    skip_blank_lines=False,
                    skipinitialspace=True,
                )
        except (ValueError, OverflowError, pd.errors.ParserWarning, csv.Error):
            return None
        return frame if len(frame) == len(positions) else None  # else a quote has run over a line's end


def open_large(content: Content, headings: Headings) -> LargeFile | None:
    """None for a file that is small or is no plain table."""
    text = content.text
    if len(text) < LARGE_FROM_CHARACTERS or content.is_page:
        return None
    check_widths(text, content.file)
    head = text[:200_000].split("\n")[:-1][:HEADER_WITHIN_LINES]
    delimiter = find_delimiter(head, headings)
    tables = find_tables(text_grid("\n".join(head), content.file, headings), headings) if delimiter else []
    if delimiter is None or len(tables) != 1 or tables[0].rounds:
        return None
    return LargeFile(tables[0], text.encode(errors="replace"), delimiter)


def large_game_list(content: Content, headings: Headings) -> Table | None:
    """None for a file that is small or irregular, which the grid reads with more care."""
    large = open_large(content, headings)
    table = large.coded_columns() if large and is_game_header(large.head.fields) else None
    if table is None:
        return None
    repeated_header = np.logical_and.reduce([column.cells == column.heading for column in table.columns[:2]])
    return table.only(~repeated_header) if repeated_header.any() else table


def _coded(cells: pd.Series) -> pd.Categorical:
    codes, written = cells.cat.codes.to_numpy(), cells.cat.categories.to_numpy(dtype=object)
    return coded(codes, _cleaned(written))


def _coded_numbers(columns: dict[int, np.ndarray]) -> dict[int, pd.Categorical]:
    """White's IDs and Black's are the same ones, so they share their texts."""
    if not columns:
        return {}
    # Without a hint, pandas makes room for as many distinct IDs as there are games.
    codes, numbers = pd.factorize(np.concatenate(list(columns.values())), size_hint=1024)
    cells = pd.Categorical.from_codes(codes, pd.Index(list(map(str, numbers.tolist())), dtype=object), validate=False)
    size = len(cells) // len(columns)
    return {place: cells[at * size : (at + 1) * size] for at, place in enumerate(columns)}


def _cleaned(cells: np.ndarray) -> np.ndarray:
    joined = "|".join(["", *cells.tolist(), ""])
    # Tested on all the cells at once, since nearly always there is nothing to do.
    if (
        joined.isprintable()
        and (joined.isascii() or unicodedata.is_normalized("NFC", joined))
        and not any(sign in joined and mark in joined for sign, mark in _UNTIDY)
    ):
        return cells
    codes, distinct = pd.factorize(cells)
    return objects([clean(text) for text in distinct])[codes]
