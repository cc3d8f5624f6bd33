"""Headings for a grid, a pairing list or a rating list that lacks them, told from what its columns hold."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from batch.model.event import ROWS_PER_TABLE
from batch.readers import values
from batch.readers.containers.grid import Grid
from batch.readers.languages.headings import Headings, national_lists, round_of
from batch.readers.tables.finding import find_tables
from batch.readers.tables.table import Table
from batch.readers.values.notation import grid_cell, is_diagonal

_PAIR = re.compile(r"(?:[-+01½]|1/2) ?[-:] ?(?:[-+01½]|1/2)")
_WITHIN_ROWS, _WITHIN_COLUMNS = 100, 20
_FEWEST_PAIRINGS = 4  # fewer may be a remark on a sheet of notes
Rows = list[list[str]]


def table_by_content(grid: Grid, headings: Headings) -> Table | None:
    """For a grid whose names have no heading, and for a grid or a pairing list with no header at all."""
    found = _blank_headings(grid.rows, headings) or _bare_grid(grid.rows) or _bare_pairings(grid.rows)
    if found is None:
        return None
    return _headed(grid, headings, *found)


def list_by_content(grid: Grid, headings: Headings) -> Table | None:
    """For a rating list with no header. Only a column that can be nothing else is read."""
    for layout in national_lists():
        if layout.bare and any(re.fullmatch(layout.bare_row, "|".join(row)) for row in grid.rows[:_WITHIN_ROWS]):
            return _headed(grid, headings, 0, layout.bare, False)
    width = Counter(map(len, grid.rows[:_WITHIN_ROWS])).most_common(1)[0][0] if grid.rows else 0
    first = next((at for at, row in enumerate(grid.rows) if len(row) > 1 and re.search("[0-9]", "".join(row[1:]))), 0)
    body, places = grid.rows[first : first + 10 * _WITHIN_ROWS], range(min(width, _WITHIN_COLUMNS))
    if first and len(grid.rows[first - 1]) >= width:
        return None  # a header that we do not know
    body = [[cell.removesuffix(".0") for cell in row] for row in body]
    header = _player_headings(body, [""] * len(places), with_rank=False)
    kinds: dict[str, Callable[[str], bool]] = {
        "Born": lambda text: text.isdecimal() and int(text) in values.BIRTH_YEARS,
        "K": lambda text: text in ("10", "20", "40"),
        "Title": lambda text: text in values.TITLES,
        "ID": lambda text: bool(re.fullmatch("[A-Z]{0,3}[0-9]{1,10}[A-Z]?", text)),
    }
    for heading, fits in kinds.items():
        fitting = [at for at in places if not header[at] and _holds(body, at, fits)]
        if heading == "ID":  # every player has one of their own, and a count of rows is none
            filled = {at: _filled(body, at) for at in fitting}
            counted = [str(number) for number in range(1, len(body) + 1)]
            fitting = [at for at, ids in filled.items() if len(set(ids)) == len(ids) and ids != counted]
            fitting = [at for at in fitting if at == 0 or min(map(len, filled[at])) > 4]
        if len(fitting) == 1:
            header[fitting[0]] = heading
    return _headed(grid, headings, first, header, False) if {"Name", "Rating"} <= set(header) else None


def _headed(grid: Grid, headings: Headings, first: int, header: list[str], has_row: bool) -> Table | None:
    """The table that begins at `first` under that header. On a page, each table of the same shape goes on with it."""
    top = first - has_row
    rows, numbers = [*grid.rows[:top], header], [*grid.numbers[:top], grid.numbers[top] - (not has_row)]
    table = numbers[-1] // ROWS_PER_TABLE
    for row, number in zip(grid.rows[first:], grid.numbers[first:], strict=True):
        is_next = grid.source.style == "page" and number // ROWS_PER_TABLE > table and "Result" in header
        if is_next and any(map(_PAIR.fullmatch, map(values.plain, row[header.index("Result") :][:1]))):
            rows, numbers, table = [*rows, header], [*numbers, number - 1], number // ROWS_PER_TABLE
        rows.append(row)
        numbers.append(number)
    tables = find_tables(replace(grid, rows=rows, numbers=numbers), headings)
    tables = [
        one for one in tables if one.header_row >= numbers[top] and ("Result" not in header or one.find("result"))
    ]
    if len(tables) != 1:
        return None
    read = ", ".join(heading for heading in header if heading and not round_of(headings.field(heading)))
    tables[0].report("no-header.headings-missing", 0, read=read)
    return tables[0]


def _blank_headings(rows: Rows, headings: Headings) -> tuple[int, list[str], bool] | None:
    for index, row in enumerate(rows[:_WITHIN_ROWS]):
        numbers = [round_of(headings.field(cell)) for cell in row[: _WITHIN_COLUMNS + 3]]
        start = next((place for place in range(len(numbers)) if numbers[place : place + 3] == [1, 2, 3]), 0)
        if 0 < start < _WITHIN_COLUMNS and not any(numbers[:start]):
            left = _player_headings([below for below in rows[index + 1 :] if len(below) > start], row[:start])
            return (index + 1, [*left, *row[start:]], True) if "Name" in left else None
    return None


def _bare_grid(rows: Rows) -> tuple[int, list[str], bool] | None:
    """The diagonal tells where the opponents' columns begin."""

    def marked(row: list[str], place: int) -> bool:
        return place < len(row) and is_diagonal(row[place])

    corners = (
        (i, at) for i, row in enumerate(rows[:_WITHIN_ROWS]) for at in range(1, _WITHIN_COLUMNS) if marked(row, at)
    )
    first, start = next(corners, (0, 0))
    body = [row for _, row in takewhile(lambda pair: marked(pair[1], pair[0]), enumerate(rows[first:], start))]
    if len(body) < 3 or any(len(row) > start for row in rows[first + len(body) :]):
        return None
    end = start + len(body)
    left = _player_headings(body, [""] * start)
    # Where rows were left out of the paste, results stand beside the grid, and the totals do not add up.
    beside = _holds(body, start - 1, lambda text: text in ("0", "1", "½"))
    totalled = sum(_adds_up(row[start:end], row[end]) for row in body if len(row) > end) * 2 > len(body)
    if "Name" not in left or beside or not (totalled or max(map(len, body)) <= end):
        return None
    return first, [*left, *map(str, range(1, len(body) + 1)), *["Pts"] * totalled], False


def _adds_up(cells: list[str], total: str) -> bool:
    try:
        games = [game for text in cells if not is_diagonal(text) for game in grid_cell(text)]
        return values.number(total) == sum(
            game.points if game.outcome == "played" else game.outcome == "forfeit win" for game in games
        )
    except values.BadValue:
        return False


def _bare_pairings(rows: Rows) -> tuple[int, list[str], bool] | None:
    """The player on the left has White, as in every program's pairing list."""
    cells = ((i, at, cell) for i, row in enumerate(rows) for at, cell in enumerate(row[:_WITHIN_COLUMNS]))
    found = [(i, at) for i, at, cell in cells if len(cell) < 10 and _PAIR.fullmatch(values.plain(cell))]
    if len(found) < _FEWEST_PAIRINGS:
        return None
    result = Counter(at for _, at in found).most_common(1)[0][0]
    body = [rows[index] for index, at in found if at == result]
    places = range(min(max(map(len, body)), _WITHIN_COLUMNS))
    names, ratings = ([at for at in places if holds(body, at)] for holds in (_holds_names, _holds_ratings))
    # A wide row above the first result is a header that we do not know, or a bye, which must not be lost.
    first = min(index for index, at in found if at == result)
    if len(names) != 2 or (first and sum(map(bool, rows[first - 1])) > 2):
        return None
    meanings = {result: "Result", names[0]: "White", names[1]: "Black"}
    meanings |= dict.fromkeys(ratings, "Rating") if len(ratings) == 2 else {}
    return first, [meanings.get(at, "") for at in places], False


def _player_headings(body: Rows, written: list[str], with_rank: bool = True) -> list[str]:
    """Fills in those blank headings that only one column can have."""
    headings = list(written)
    kinds: tuple[tuple[str, Callable[[Rows, int], bool]], ...] = (
        ("Name", _holds_names),
        ("Rating", _holds_ratings),
        ("FED", lambda rows, at: _holds(rows, at, lambda text: bool(re.fullmatch("[A-Z]{3}", text)))),
        (
            "Rank",
            lambda rows, at: at == 0 and _holds(rows, at, lambda text: bool(re.fullmatch(r"\d{1,3}[.,]?0?", text))),
        ),
    )
    for heading, holds in kinds if with_rank else kinds[:-1]:
        fitting = [at for at in range(len(written)) if holds(body, at)]
        if len(fitting) == 1 and not headings[fitting[0]]:
            headings[fitting[0]] = heading
    return headings


def _filled(body: Rows, place: int) -> list[str]:
    return [row[place] for row in body if place < len(row) and row[place]]


def _holds(body: Rows, place: int, fits: Callable[[str], bool]) -> bool:
    cells = _filled(body, place)
    return bool(cells) and all(map(fits, cells))


def _holds_names(body: Rows, place: int) -> bool:
    """Titles and federations are in capitals, and short."""
    cells = _filled(body, place)
    names = sum(cell[0].isalpha() and not (len(cell) < 5 and cell.isupper()) for cell in cells)
    return names * 2 > len(body) and len(set(cells)) > 1


def _holds_ratings(body: Rows, place: int) -> bool:
    """Numbers that can be neither start numbers nor years of birth."""
    if not _holds(body, place, lambda text: bool(re.fullmatch(r"(?:0|[5-9]\d\d|[1-3]\d{3})(?:[.,]0)?", text))):
        return False
    numbers = [values.number(cell) for cell in _filled(body, place)]
    return any(number >= 1000 and number not in values.BIRTH_YEARS for number in numbers)
