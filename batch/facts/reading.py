"""Reads the officer's answers from the facts workbook."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec import msgpack

from batch.disk.cache import Cache, key_of
from batch.facts.workbook_layout import ABOUT, FORMAT_VERSION, SHEETS, VERSION_LABEL, Facts, Row, SheetColumn
from batch.model.code_pages import UnknownCodePage, encoding_named
from batch.model.event import PLAYED
from batch.model.problems import Problem, Refusal, problem
from batch.model.proposals import MEANINGS
from batch.readers import values
from batch.readers.containers.file_bytes import ZIP_SIGNATURE, read_bytes
from batch.readers.containers.grid import Grid
from batch.readers.containers.workbook import workbook_grids
from batch.readers.languages.headings import SIDES, column_meaning
from batch.readers.values.dates import find_dates, read_dates
from batch.readers.values.notation import grid_cell

_FORFEITS = {"+": "forfeit win", "-": "forfeit loss"}
_BY_POINTS = {1.0: "win", 0.5: "draw", 0.0: "loss"}


def _date(text: str) -> date:
    """One date, which must not be readable in two ways."""
    days, doubt = read_dates(find_dates(text)[:1])
    if not days or days[0] is None or doubt:
        raise values.BadValue("value.unclear-date")
    return days[0]


def _dates(text: str) -> tuple[date, ...]:
    """The dates of the rounds, in order."""
    days, doubt = read_dates(find_dates(text.replace(",", " ; "), longest=len(text) * 2), in_order=True)
    if not days or None in days or doubt:
        raise values.BadValue("value.unclear-date")
    return tuple(filter(None, days))


def _month(text: str) -> date:
    """A day of the month, which may be written as 2025-03."""
    return _date(f"{text}-01" if re.fullmatch("[0-9]{4}-[0-9]{1,2}", text) else text)


def _signed(text: str) -> float:
    """A change of rating, in whole points."""
    change = values.number(text)
    if not change.is_integer() or abs(change) > values.HIGHEST_RATING:
        raise values.BadValue("value.no-change")
    return change


def _k(text: str) -> float:
    k = values.k_factor(text)
    if math.isnan(k):
        raise values.BadValue("value.no-k")
    return k


def _typed_year(text: str) -> float:
    """A year of birth from a form. Only in a cell are five digits Excel's number of a day."""
    if re.fullmatch("[0-9]{5}", text):
        raise values.BadValue("value.no-year")
    return values.birth_year(text)


def _result(text: str) -> str:
    """The outcome that the player's own result stands for."""
    written = values.plain(text)
    if written in _FORFEITS:
        return _FORFEITS[written]
    if written in (*_FORFEITS.values(), *PLAYED):
        return written
    # 1-0 does not say whose result it is. What looks like a date is Excel's idea of 1/2.
    is_of_both_players = re.search(".[-:].", written) and not re.match("[0-9]{4}-", written)
    cells = [] if is_of_both_players else grid_cell(text)
    if len(cells) != 1 or cells[0].points not in _BY_POINTS:
        raise values.BadValue("value.no-own-result")
    return _BY_POINTS[cells[0].points]


def _person(text: str) -> str:
    """An ID, or else a name."""
    try:
        return values.identifier(text) or text
    except values.BadValue:
        return text


def _encoding(text: str) -> str:
    try:
        return encoding_named(text)
    except UnknownCodePage:
        raise values.BadValue("value.no-code-page") from None


def _meaning(text: str) -> str:
    """What a column or a mark is to mean. Beside those on offer, any kind of column will do, such as "White club"."""
    key = text.lower().replace(" ", "_")
    for meaning in chain.from_iterable(MEANINGS.values()):
        if meaning.replace(" ", "_") == key:
            return meaning
    side, _, fact = key.partition("_")
    try:
        return f"{side}_{column_meaning(fact)}" if side in SIDES else column_meaning(text)
    except values.BadValue:
        raise values.BadValue("value.no-meaning") from None


_PARSERS: dict[str, Callable[[str], Any]] = {
    "text": str,
    "federation": values.federation,
    "id": values.identifier,
    "person": _person,
    "whole": values.whole,
    "date": _date,
    "dates": _dates,
    "month": _month,
    "signed": _signed,
    "result": _result,
    "rating": values.rating,
    "k": _k,
    "year": _typed_year,
    "title": lambda text: values.title(text) or "none",
    "encoding": _encoding,
    "field": column_meaning,
    "meaning": _meaning,
}


def read_facts(path: Path, cache: Cache | None = None) -> Facts:
    """The workbook's rows; none if there is no such file. Raises Refusal for any bad answer: it was meant to count."""
    if not path.exists():
        return Facts(path)
    grids = _grids(path, cache)
    _check_version(stated_version(grids), path)
    by_name = {grid.source.sheet.casefold(): grid for grid in grids}
    problems: list[Problem] = []
    sheets, headings, places = {}, {}, {}
    for name, fields in SHEETS.items():
        if (grid := by_name.get(name.casefold())) is not None:
            found, sheets[name] = _read_sheet(grid, fields, problems)
            headings[name] = tuple(field.heading for field in found)
            places[name] = {field.key: place + 1 for field, place in found.items()}
    if problems:
        raise Refusal(*problems)
    return Facts(path, sheets, headings, places=places)


def _grids(path: Path, cache: Cache | None) -> list[Grid]:
    """The workbook's sheets, from the cache if it has them; none if the file is no xlsx."""
    data = read_bytes(path)
    key = key_of(path, data)
    if cache and (stored := cache.get(key)):
        return msgpack.decode(stored, type=list[Grid])
    grids = workbook_grids(data, str(path)) if data.startswith(ZIP_SIGNATURE) else []
    if cache:
        with suppress(UnicodeError):  # a path that is no Unicode
            cache.put(key, msgpack.encode(grids))
    return grids


def stated_version(grids: list[Grid]) -> str:
    """The format version on the sheet About; "" if the workbook is not a facts workbook."""
    for grid in grids:
        if grid.source.sheet.casefold() == ABOUT.casefold():
            for row in grid.rows:
                if row[0] == VERSION_LABEL and len(row) > 1:
                    return row[1]
    return ""


def _check_version(stated: str, path: Path) -> None:
    if not stated.isdecimal():
        raise Refusal(problem("bad-facts.not-facts", path, about=ABOUT))
    if int(stated) > FORMAT_VERSION:
        raise Refusal(problem("bad-facts.newer", path, stated=stated, format_version=FORMAT_VERSION))


def _read_sheet(
    grid: Grid, fields: tuple[SheetColumn, ...], problems: list[Problem]
) -> tuple[dict[SheetColumn, int], list[Row]]:
    """The position of each column that was found, and the rows. Each bad cell is added to `problems`."""
    lowered = [[cell.casefold() for cell in row] for row in grid.rows]
    header = next((index for index, row in enumerate(lowered) if fields[0].heading.casefold() in row), None)
    if header is None:
        if grid.rows:
            problems.append(grid.source.problem("bad-facts.no-headings"))
        return {}, []
    headings = lowered[header]
    places = {
        field: headings.index(field.heading.casefold()) for field in fields if field.heading.casefold() in headings
    }
    rows = []
    for cells, number in zip(grid.rows[header + 1 :], grid.numbers[header + 1 :], strict=True):
        row: Row = {field.key: None for field in fields} | {"row": number}
        for field, place in places.items():
            if place < len(cells) and cells[place]:
                try:
                    row[field.key] = _cell_value(field, cells[place])
                except values.BadValue as fault:
                    what = {"heading": field.heading, "why": fault.about(cells[place])}
                    problems.append(grid.source.problem("bad-facts.cell", number, place + 1, **what))
        rows.append(row)
    return places, rows


def _cell_value(field: SheetColumn, text: str) -> Any:
    if field.kind != "year":
        return answer_value(field, text)
    year = values.birth_year(text)
    return None if math.isnan(year) else year


def answer_value(field: SheetColumn, text: str) -> Any:
    """The value of a cell's text in that column; None if it says nothing. Raises BadValue."""
    if not field.choices:
        value = _PARSERS[field.kind](text)
        return None if value == "" or value != value else value
    if field.kind == "choices":
        return frozenset(answer_value(replace(field, kind="choice"), part) for part in re.split(" ?[,;] ?| and ", text))
    choice = values.sex(text) if field.key == "sex" else text.lower()
    if choice not in field.choices:
        raise values.BadValue("value.no-choice", choices=field.choices)
    return choice
