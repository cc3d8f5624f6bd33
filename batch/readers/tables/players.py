"""The players' own columns, which crosstables, lists and game lists share."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from batch.model.event import RATING_COLUMNS, EventInfo
from batch.readers import values
from batch.readers.tables.table import Column, Table, text_array
from batch.readers.values.notation import BYE_NAMES

# Key: the fields that may hold it, its parser, its value when unknown, and the problem that a bad cell is.
_PARSERS: dict[str, tuple[tuple[str, ...], Callable[[str], Any], Any, str, str]] = {
    "title": (("title",), values.title, "", "unreadable-detail", "The title"),
    "federation": (("federation",), values.federation, "", "unreadable-detail", "The federation"),
    "club": (("club",), values.text_value, "", "unreadable-detail", "The club"),
    "sex": (("sex",), values.sex, "", "", ""),
    "born": (("born",), values.birth_year, math.nan, "unreadable-detail", "The birth date"),
    "k": (("k",), values.k_factor, math.nan, "unreadable-number", "K"),
    "rated_games": (("rated_games",), values.whole, math.nan, "unreadable-number", "The number of games"),
    "rd": (("rd",), values.positive, math.nan, "unreadable-number", "The deviation"),
    "volatility": (("volatility",), values.positive, math.nan, "unreadable-number", "The volatility"),
    "floor": (("floor",), values.rating, math.nan, "unreadable-rating", "The floor"),
    "inactive": (("status",), values.inactive, math.nan, "", ""),
    "peak": (("peak",), values.rating, math.nan, "unreadable-rating", "The peak rating"),
    **{key: ((key,), values.rating, math.nan, "unreadable-rating", "The rating") for key in RATING_COLUMNS},
}
_TITLE_FIRST = re.compile(rf"({'|'.join(values.TITLES)}|A[GIFC]M) (\S+[ ,].+)")
# Vega puts the number, title and rating in the name's cell, before it or after it.
_NUMBER_FIRST = re.compile(r"(?P<no>[0-9]{1,4})\.? (?P<name>\D.*)")
_FACTS_LAST = re.compile(r"(?P<name>.+) (?P<no>[0-9]{1,4}) (?P<title>-|[A-Z]{2,3}) (?P<rating>[0-9]{1,4})")
# Others put the rating or the federation in brackets after it; WinTD the start number, and a line of dots.
_RATING_IN_BRACKETS = re.compile(r"(?P<name>[^(]+?) ?\((?P<rating>0|[0-9]{3,4}|(?i:unr)\w*\.?)(?:[ ,:][ 0-9.½]+)?\)")
_FEDERATION_IN_BRACKETS = re.compile(r"(?P<name>[^(]+?) \((?P<federation>[A-Z]{3})\)")
_NUMBER_AND_DOTS = re.compile(r"(?P<name>[^(]+?) \([0-9]{1,4}\)\.+")
# Each with the share of the names that must follow it. The unrated may have no brackets.
_IN_NAME_CELLS = {
    _FACTS_LAST: 0.9, _NUMBER_FIRST: 0.9, _NUMBER_AND_DOTS: 0.5, _FEDERATION_IN_BRACKETS: 0.5, _RATING_IN_BRACKETS: 0.5,
}  # fmt: skip


def player_columns(table: Table) -> dict[str, Any]:
    """Name, ID, ratings and the rest, for every row. Faults go to the table's problems."""
    columns = {
        key: table.parse(table.find(*fields), parser, default, code, what)
        for key, (fields, parser, default, code, what) in _PARSERS.items()
    }
    columns["id"] = _ids(table)
    columns["name"], titles = _names(table)
    columns["title"] = np.where(columns["title"] == "", titles, columns["title"]) if table.find("title") else titles
    # chess-results marks the women and leaves the men blank.
    if table.find("sex") and set(columns["sex"]) == {"f", ""} and set(table.texts("sex")) <= {"w", "W", ""}:
        columns["sex"] = np.where(columns["sex"] == "", "m", columns["sex"])
    _report_rival_columns(table)
    _round_ratings(table, columns)
    _split_by_suffix(table, columns)
    for column in filter(None, map(table.find, RATING_COLUMNS)):
        for position in (
            at for at in np.flatnonzero(columns[column.field] == 0) if column.cells[at] in ("n/a", "N/A", "NA")
        ):
            table.report(
                "read-as-unrated", f'The rating "{column.cells[position]}" was read as unrated.', position, column
            )
    return columns | {"row": table.rows}


def id_column(table: Table) -> Column | None:
    """FIDE's IDs, unless that column is empty."""
    found = [column for column in map(table.find, ("fide_id", "id", "national_id")) if column]
    # The first cells nearly always tell, and spare a look at millions.
    return next((c for c in found if any(cell.strip("0 ") for part in (c.cells[:50], c.cells) for cell in part)), None)


def with_rating_columns(info: EventInfo, table: Table, players: pd.DataFrame) -> EventInfo:
    """Records the heading and the place of each rating column, for tracing a rating to its cell."""
    found = {key: column for key in RATING_COLUMNS if (column := table.find(key))}
    if "national_rating" not in found and found and players["national_rating"].notna().any():
        found["national_rating"] = next(iter(found.values()))
    return replace(
        info,
        rating_headings={key: column.heading for key, column in found.items()},
        cell_columns={column.field: column.number for column in reversed(table.columns)}
        | {key: column.number for key, column in found.items()},
    )


def full_names(table: Table) -> Column | None:
    """The name, joined from its parts if it has two columns."""
    whole, last, first = table.find("name"), table.find("last_name"), table.find("first_name")
    # Beside a column of surnames, "Name" is the given name; beside given names, it is the surname.
    parts = [column for column in (last or whole, first or (whole if last else None)) if column]
    if len(parts) < 2 or (whole and last and first):
        return whole or last
    joined = [", ".join(filter(None, pair)) for pair in zip(parts[0].cells, parts[1].cells, strict=True)]
    return replace(parts[0], cells=text_array(joined))


def _ids(table: Table) -> np.ndarray:
    column = id_column(table)
    if column and re.fullmatch(r"[0-9\n]*", joined := _joined(column)) and "\n0" not in joined:
        return np.array(column.cells, dtype=object)
    return table.parse(column, values.identifier, "", "unreadable-detail", "The ID")


def _joined(column: Column) -> str:
    """A column as one text, in which a single search can show that no cell needs any work."""
    return "\n" + "\n".join(np.asarray(column.cells, dtype=object).tolist())


def _names(table: Table) -> tuple[np.ndarray, np.ndarray]:
    column, titles = full_names(table), np.full(len(table), "", dtype=object)
    if column is None:
        return np.full(len(table), "?", dtype=object), titles
    joined = _joined(column)
    if not any(sign in joined for sign in ("#", "Err:", " (W)", "M ")):
        return np.array(column.cells, dtype=object), titles
    names = table.parse(column, values.text_value, "?", "unreadable-name", "The name")
    for position, name in enumerate(names):
        name = name.removesuffix(" (W)")  # Vega's mark of a withdrawal
        if titled := _TITLE_FIRST.fullmatch(name):
            titles[position], name = titled.groups()
        names[position] = name
    return names, titles


def unpack_name_cells(table: Table) -> Table:
    """Gives columns of their own to facts that stand in every name's cell."""
    name = table.find("name")
    filled = [cell for cell in name.cells if cell and cell.lower() not in BYE_NAMES] if name else []
    for pattern, share in _IN_NAME_CELLS.items():
        if pattern is _RATING_IN_BRACKETS and not _may_end_in_ratings(table, filled):
            continue
        if name and filled and sum(bool(pattern.fullmatch(cell)) for cell in filled) >= share * len(filled):
            parts = [match.groupdict() if (match := pattern.fullmatch(cell)) else {"name": cell} for cell in name.cells]
            unpacked = [
                replace(name, field=key, cells=text_array([part.get(key, "") for part in parts]))
                for key in pattern.groupindex
                if key == "name" or not table.find(key)
            ]
            return replace(table, columns=[column for column in table.columns if column is not name] + unpacked)
    return table


def _may_end_in_ratings(table: Table, names: list[str]) -> bool:
    """Not if the table has a column for them, or if every number could be a year of birth."""
    found = (match["rating"] for name in names if (match := _RATING_IN_BRACKETS.fullmatch(name)))
    return not table.find(*RATING_COLUMNS) and any(
        number.isdigit() and int(number) not in values.BIRTH_YEARS for number in found
    )


def _report_rival_columns(table: Table) -> None:
    """A sheet may have the rating both before and after the event, under headings that we read alike."""
    for key in (*RATING_COLUMNS, "k"):
        for first, other in pairwise(column for column in table.columns if column.field == key):
            if (first.cells != other.cells).any():
                message = f'"{first.heading}" and "{other.heading}" mean the same but differ; the first is used.'
                table.report("rival-columns", message, column=other)


def _round_ratings(table: Table, columns: dict[str, Any]) -> None:
    for key in RATING_COLUMNS:
        fractional = np.flatnonzero(columns[key] % 1 > 0)
        if len(fractional):
            example = columns[key][fractional[0]]
            message = f"Ratings with decimals, such as {example:g}, were rounded to whole points."
            table.report("rating-rounded", message, fractional[0], table.find(key))
            columns[key] = np.floor(columns[key] + 0.5)


def _split_by_suffix(table: Table, columns: dict[str, Any]) -> None:
    """Papi has one column for all ratings: F marks FIDE's; N, R and E national and estimated ones."""
    column = table.find("rating", "standard", "rapid", "blitz")
    if column is None or table.find("national_rating"):
        return
    suffixes = table.parse(column, lambda text: "".join(re.findall(r"[0-9] ?([FNRE])$", text)), "")
    if (suffixes != "").sum() * 2 > len(table):
        columns["national_rating"] = columns[column.field]
        columns[column.field] = np.where(suffixes == "F", columns[column.field], 0.0)
