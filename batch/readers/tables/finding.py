"""Finds the tables in a grid: under any preamble, across repeated headers, one for each section."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from batch.model.event import ROWS_PER_TABLE
from batch.model.reasons import objects
from batch.model.schemas import RATING_COLUMNS
from batch.readers import values
from batch.readers.containers.grid import HEADER_WITHIN_LINES, Grid
from batch.readers.languages.headings import Headings, is_game_header, is_header, is_sides_header, round_of
from batch.readers.read_options import LIMITS, check_limit
from batch.readers.tables.split_rounds import join_split_rounds
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values.dates import find_dates
from batch.readers.values.notation import is_swiss_cell
from batch.readers.values.remarks import says_draw, says_unplayed, says_won


@dataclass
class _Section:
    """A table's place in the grid, as indexes into its rows."""

    header: int
    fields: list[str]
    above: list[int]
    body: list[int]
    has_first: bool  # a player numbered 1


def find_tables(grid: Grid, headings: Headings) -> list[Table]:
    """The grid's tables, each with the lines above it."""
    sections: list[_Section] = []
    headers = _headers(grid, headings)
    for header, end in pairwise([*headers, len(grid.rows)]):
        fields = headers[header]
        above = _lines_above(grid, header, sections[-1].header if sections else None)
        body = [index for index in range(header + 1, end) if grid.in_one_table(header, index)]
        has_first = _has_first(grid, fields, body)
        # A repeated header begins the next page of a section, unless the numbers start again.
        if sections and sections[-1].fields == fields and not (has_first and sections[-1].has_first):
            sections[-1].body += [*above, *body]
            sections[-1].has_first |= has_first
        else:
            sections.append(_Section(header, fields, above, body, has_first))
    for section in sections:
        section.body = sorted(set(section.body))
    return [_table(grid, section, headings) for section in sections]


def _headers(grid: Grid, headings: Headings) -> dict[int, list[str]]:
    """The fields of each row that is a header, by its index."""
    headers: dict[int, list[str]] = {}
    for index, row in enumerate(grid.rows):
        has_heading = len(row) > 1 and any(not cell[:1].isdigit() and headings.field(cell) for cell in row)
        if not has_heading or not is_header(fields := headings.fields(row)) or _is_data(grid, row, headings):
            continue
        if not headers or not _is_player(row, fields, next(reversed(headers.values()))):
            headers[index] = fields
    return headers


def _is_player(row: list[str], fields: list[str], above: list[str]) -> bool:
    """Whether a row without a heading for names has a rating under the header above it.

    A Finn's row on a list may read as a header: "FIN" is a heading of FIDE's ID, and "standard" one of a rating.
    """
    if {"name", "last_name"} & set(fields) or is_game_header(fields):
        return False
    return any(field in RATING_COLUMNS and cell.isdigit() for field, cell in zip(above, row, strict=False))


def _is_data(grid: Grid, row: list[str], headings: Headings) -> bool:
    """Whether the officer has taken a row of data for the header: a heading stands in other columns, or is a score."""
    for cell in filter(headings.is_own, row):
        if headings.field(cell) in ("result", "date", "rating") and not any(map(str.isalpha, cell)):
            return True
        places = {other.index(cell) for other in grid.rows[:HEADER_WITHIN_LINES] if cell in other}
        if headings.field(cell) in ("white", "black", "winner", "loser") and len(places) > 1:
            return True
    return False


def _lines_above(grid: Grid, header: int, previous_header: int | None) -> list[int]:
    if previous_header is None:
        return list(range(header))
    first = header
    while first - 1 > previous_header and sum(map(bool, grid.rows[first - 1])) <= 2:
        first -= 1
    return list(range(first, header))


def _has_first(grid: Grid, fields: list[str], body: list[int]) -> bool:
    """Whether the rows have a player numbered 1."""
    place = next((fields.index(name) for name in ("no", "rank") if name in fields), None)
    if place is None or is_game_header(fields) or is_sides_header(fields):
        return False
    return any(grid.rows[index][place].rstrip(".") == "1" for index in body if len(grid.rows[index]) > place + 1)


def _table(grid: Grid, section: _Section, headings: Headings) -> Table:
    header = grid.rows[section.header]
    check_limit("columns", sum(map(bool, header)), grid.source.file)
    header = header[: LIMITS["columns"]]  # beyond that there can be only a stray cell
    rows = [grid.rows[index] for index in section.body]
    # Cells a little beyond the last heading may be the rest of a round, or an unnamed column.
    width = min(max(map(len, [header, *rows])), len(header) + 3)
    check_limit("cells", width * len(rows), grid.source.file)
    columns = []
    for place in range(width):
        field, heading = (section.fields[place], header[place]) if place < len(header) else ("", "")
        cells = objects([row[place] if place < len(row) else "" for row in rows])
        columns.append(FileColumn(field, heading, place + 1, cells))
    own_titles = [
        grid.rows[index][0]
        for index in section.above
        if grid.numbers[index] and grid.in_one_table(section.header, index)
    ]
    return Table(
        grid.source,
        name_by_content(join_split_rounds(columns, headings)),
        np.array([grid.numbers[index] for index in section.body], dtype=np.int64),
        grid.numbers[section.header],
        [grid.rows[index] for index in section.above],
        [*own_titles, *grid.titles],
        caption=grid.captions.get(grid.numbers[section.header] // ROWS_PER_TABLE, ""),
    )


def name_by_content(columns: list[FileColumn]) -> list[FileColumn]:
    """The columns, with fields for titles, FIDE IDs and rounds that only their cells show.

    Titles often have no heading, and a round under an unknown heading must never be passed over. This completes a
    table whose other headings are known, which is many times quicker than inferring all of it.
    """
    named: list[FileColumn] = []
    for column in columns:
        filled = [] if column.field else [cell for cell in column.cells[:2000] if cell]
        if (
            filled
            and not column.heading
            and any(map(values.is_title, filled))
            and sum(len(cell) > 4 for cell in filled) <= 2
        ):
            column = replace(column, field="title")
        elif column.heading.upper() == "FIDE" and any(re.fullmatch("[0-9]{6,9}", cell) for cell in column.cells[:200]):
            column = replace(column, field="fide_id")  # elsewhere that heading stands over ratings
        elif column.field == "result" and _only_tells_how(column, columns):
            column = replace(column, field="draw")
        elif filled and sum(map(is_swiss_cell, filled)) * 3 > len(filled):
            number = None if find_dates(f"{column.heading} 2000") else re.search("[0-9]{1,3}", column.heading)
            last = max((round_of(other.field) for other in named), default=0)
            column = replace(column, field=f"round {int(number[0]) if number else last + 1}")
        named.append(column)
    return named


def _only_tells_how(result: FileColumn, columns: list[FileColumn]) -> bool:
    """Whether other columns tell who won, and the results only say how each game ended, as "Win" or "Checkmate"."""
    fields = {column.field for column in columns}
    tell_who_won = "winner" in fields or {"white_score", "black_score"} <= fields
    if not tell_who_won or fields & {"loser", "draw"}:
        return False
    texts = set(result.cells[:2000]) - {""}
    if any(re.search("(?i)white|black", text) for text in texts):
        return False
    return any(map(says_won, texts)) and all(says_won(text) or says_draw(text) or says_unplayed(text) for text in texts)
