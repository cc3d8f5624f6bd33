"""The players' own columns, which crosstables, lists and game lists share."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from batch.editions import facts_of_systems
from batch.model.event import EventInfo
from batch.model.problems import NOTE
from batch.model.reasons import objects
from batch.model.schemas import RATING_COLUMNS
from batch.readers import values
from batch.readers.tables.table import FileColumn, Table, codes_of
from batch.readers.values import player_facts
from batch.readers.values.notation import NO_PLAYER

# Each field's parser, its value when unknown, and the problem that a bad cell is.
_PARSERS: dict[str, tuple[Callable[[str], Any], Any, str]] = {
    "title": (player_facts.title, "", "unreadable-detail"),
    "second_title": (values.title, "", "unreadable-detail"),
    "federation": (values.federation, "", "unreadable-detail"),
    "club": (values.text_value, "", "unreadable-detail"),
    "region": (values.text_value, "", ""),
    "aliases": (player_facts.aliases, "", ""),
    "sex": (values.sex, "", ""),
    "born": (player_facts.birthday, math.nan, "unreadable-detail"),
    "k": (values.k_factor, math.nan, "unreadable-number"),
    "rated_games": (values.whole, math.nan, "unreadable-number"),
    "peak": (values.rating, math.nan, "unreadable-rating"),
}
# The kinds of fact that a rating system may ask for.
_KINDS: dict[str, tuple[Callable[[str], Any], Any, str]] = {
    "positive": (values.positive, math.nan, "unreadable-number"),
    "whole": (values.whole, math.nan, "unreadable-number"),
    "rating": (values.rating, math.nan, "unreadable-rating"),
    # Other rules have no use for these, and a heading such as "Index" may mean something else.
    "index": (values.whole, math.nan, ""),
    "year": (values.birth_year, math.nan, ""),
}
_TWO_TITLES = re.compile("(W?[GIFC]M) ?[ ,/&+] ?(W?[GIFC]M)")
_TITLE_AS_ID = re.compile(rf"(?:{'|'.join(values.TITLES)}) ?[0-9]{{0,2}}")
_WITHDRAWN = re.compile(r"\((?:W|(?i:wd|w/d|withdrawn))\)$")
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


def _called(key: str) -> str:
    """The words under [cell] for a bad cell of that field. A rating system's own facts have none of their own."""
    if key == "second_title":
        return "title"
    return key if key in _PARSERS else "result"


def player_columns(table: Table) -> dict[str, Any]:
    """Name, ID, and the ratings and other facts that the table has, for every row. Faults go to its problems."""
    table = with_index_columns(table)
    parsers = _PARSERS | {key: _KINDS[fact["kind"]] for key, fact in facts_of_systems().items()}
    columns = {
        key: table.parse(column, parser, blank, code, _called(key))
        for key, (parser, blank, code) in parsers.items()
        if (column := table.find(key))
    }
    if status := table.find("status"):
        columns["inactive"] = table.parse(status, values.inactive, math.nan)
    columns |= rating_columns(table)
    columns |= {"id": _ids(table, id_column(table)), "row": table.rows}
    columns |= _ids_by_kind(table, columns["id"])
    columns["name"], titles = _names(table)
    columns["title"] = np.where(columns["title"] == "", titles, columns["title"]) if table.find("title") else titles
    if "second_title" in columns or any(map(_TWO_TITLES.fullmatch, set(columns["title"]))):
        columns["title"], columns["second_title"] = _two_titles(columns["title"], columns.get("second_title", titles))
    # chess-results marks the women and leaves the men blank.
    if table.find("sex") and set(columns["sex"]) == {"f", ""} and set(table.texts("sex")) <= {"w", "W", ""}:
        columns["sex"] = np.where(columns["sex"] == "", "m", columns["sex"])
    _report_rival_columns(table, "k")
    return columns


def with_index_columns(table: Table) -> Table:
    """Gives a column to the index in a rating such as 1887-44, which goes before one that is written apart."""
    column = table.find("national_rating", "rating", "standard")
    if column is None or not any(map(values.rating_index, codes_of(column.cells)[1])):
        return table
    index = table.parse(column, values.rating_index, "")
    keys = [key for key, fact in facts_of_systems().items() if fact["kind"] == "index"]
    added = [replace(column, field=key, cells=np.where(index == "", table.texts(key), index)) for key in keys]
    return replace(table, columns=[*(other for other in table.columns if other.field not in keys), *added])


def _two_titles(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each player's first and second title, from two columns or from one that says IM/WGM. A lone one is the first."""
    firsts, seconds = [], []
    for title, other in zip(first, second, strict=True):
        if both := _TWO_TITLES.fullmatch(title):
            title, other = both.groups()
        elif title in ("", other):
            title, other = other, ""
        firsts.append(title)
        seconds.append(other)
    return objects(firsts), objects(seconds)


def rating_columns(table: Table) -> dict[str, np.ndarray]:
    """Each kind of rating that the table has. Decimals stay, since only the rules can tell whether they count."""
    ratings = {}
    for written in filter(None, map(table.find, RATING_COLUMNS)):
        column = _without_seedings(table, written)
        rating = table.parse(column, values.rating, math.nan, "unreadable-rating", "rating")
        _report_rival_columns(table, column.field)
        ratings[column.field] = rating
        has_decimals = np.floor(rating) < rating
        if has_decimals.any():
            table.report("rating-rounded", has_decimals.argmax(), column, example=rating[has_decimals][0])
        for position in np.flatnonzero(table.parse(column, lambda text: text in ("n/a", "N/A", "NA"), False)):
            table.report("read-as-unrated", position, column, text=column.cells[position])
    # Papi has one column for all ratings: F marks FIDE's; N, R and E national and estimated ones.
    main = None if "national_rating" in ratings else table.find("rating", "standard", "rapid", "blitz")
    if main and table.parse(main, lambda text: bool(re.search("[0-9] ?[FNRE]$", text)), False).sum() * 2 > len(table):
        is_fides = table.parse(main, lambda text: bool(re.search("[0-9] ?F$", text)), False)
        ratings |= {"national_rating": ratings[main.field], main.field: np.where(is_fides, ratings[main.field], 0.0)}
    return ratings


def _without_seedings(table: Table, column: FileColumn) -> FileColumn:
    """The column with 0 for the numbers below 100 by which Vega's users put unrated players in order.

    One such number in a sheet's only column of ratings is more likely a slip, and stays an error.
    """
    seeded = np.flatnonzero(table.parse(column, values.is_seeding, False))
    is_meant = len(seeded) > 1 or column.field != "rating" or table.source.style == "page"
    if not len(seeded) or not (is_meant or sum(field in RATING_COLUMNS for field in table.fields) > 1):
        return column
    table.report("read-as-unrated.seeding", seeded[0], column, severity=NOTE, ratings=len(seeded))
    cells = np.array(column.cells, dtype=object)
    cells[seeded] = "0"
    return replace(column, cells=cells)


def id_column(table: Table) -> FileColumn | None:
    """The column of IDs to go by: FIDE's, unless that is empty."""
    for column in filter(None, map(table.find, ("fide_id", "id", "national_id"))):
        # The first cells nearly always tell, and spare a look at millions.
        if any(cell.strip("0 ") for cell in column.cells[:50]) or any(cell.strip("0 ") for cell in column.cells):
            return column
    return None


def with_rating_columns(info: EventInfo, table: Table, ratings: Mapping[str, Any]) -> EventInfo:
    """Records the heading and the place of each rating column, for tracing a rating to its cell."""
    columns = {key: column for key in RATING_COLUMNS if (column := table.find(key))}
    if "national_rating" not in columns and columns and "national_rating" in ratings:
        columns["national_rating"] = next(iter(columns.values()))
    return info.but(
        rating_headings={key: column.heading for key, column in columns.items()},
        cell_columns={column.field: column.number for column in reversed(table.columns)}
        | {key: column.number for key, column in columns.items()},
    )


def full_names(table: Table) -> FileColumn | None:
    """The column of names, joined from its parts if it has two columns."""
    whole, last, first = table.find("name"), table.find("last_name"), table.find("first_name")
    if whole and last and first:
        return whole
    # Beside a column of surnames, "Name" is the given name; beside given names, it is the surname.
    surnames, given = (last, first or whole) if last else (whole, first)
    if surnames is None or given is None:
        return surnames
    joined = [", ".join(filter(None, pair)) for pair in zip(surnames.cells, given.cells, strict=True)]
    return replace(surnames, cells=objects(joined))


def _ids_by_kind(table: Table, ids: np.ndarray) -> dict[str, np.ndarray]:
    """The columns `fide_id` and `national_id`, where the table has them.

    A plain ID beside FIDE's is national, unless it repeats that or numbers a crosstable's rows.
    """
    main, fide, national = id_column(table), table.find("fide_id"), table.find("national_id")
    is_plain = national is None
    if is_plain and fide and not (table.rounds and not table.find("no", "rank")):
        national = table.find("id")
    # A bad cell in a second column of IDs harms no figure.
    by_kind = {
        key: ids if column is main else _ids(replace(table, problems=[]), column)
        for key, column in (("fide_id", fide), ("national_id", national))
        if column
    }
    if is_plain and national:
        by_kind["national_id"] = np.where(by_kind["national_id"] == by_kind["fide_id"], "", by_kind["national_id"])
    return by_kind


def _ids(table: Table, column: FileColumn | None) -> np.ndarray:
    """Each row's ID; "" where the cell holds something else."""
    if column and _has_only_plain_numbers(column):
        ids = np.array(column.cells, dtype=object)
    else:
        ids = table.parse(column, values.identifier, "", "unreadable-detail", "id")
        # A title or a seat such as CM1 strays into this column; but a club may number all its members so.
        strays = {text for text in ids if _TITLE_AS_ID.fullmatch(text)}
        if strays and (len(strays) < 3 or set(ids) - strays - {""}) and full_names(table):
            ids[np.isin(ids, list(strays))] = ""
    # One number on every row is the event's or the club's.
    if len(ids) > 2 and ids[0] and ids[-1] == ids[0] and (ids == ids[0]).all():
        names = full_names(table)
        if names and len(set(names.cells)) > 2:
            return np.full(len(ids), "", dtype=object)
    return ids


def _has_only_plain_numbers(column: FileColumn) -> bool:
    joined = _joined(column)
    return bool(re.fullmatch(r"[0-9\n]*", joined)) and "\n0" not in joined


def _joined(column: FileColumn) -> str:
    """A column as one text, in which a single search can show that no cell needs any work."""
    return "\n" + "\n".join(np.asarray(column.cells, dtype=object).tolist())


def _names(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Each row's name, and the title that stood before it in the same cell."""
    column, titles = full_names(table), np.full(len(table), "", dtype=object)
    if column is None:
        return np.full(len(table), "?", dtype=object), titles
    joined = _joined(column)
    if not any(sign in joined for sign in ("#", "Err:", "(W", "(w", "M ", ",\n")) and not joined.endswith(","):
        return np.array(column.cells, dtype=object), titles
    names = table.parse(column, values.text_value, "?", "unreadable-name", "name")
    for position, name in enumerate(names):
        name = _WITHDRAWN.sub("", name).rstrip(", ")  # a surname may stand alone
        if titled := _TITLE_FIRST.fullmatch(name):
            titles[position], name = titled.groups()
        names[position] = name
    return names, titles


def unpack_name_cells(table: Table) -> Table:
    """Gives columns of their own to facts that stand in every name's cell."""
    name = table.find("name")
    if name is None:
        return table
    filled = [cell for cell in name.cells if cell and cell.lower().strip("() ") not in NO_PLAYER]
    for pattern, share in _IN_NAME_CELLS.items():
        if pattern is _RATING_IN_BRACKETS and not _may_end_in_ratings(table, filled):
            continue
        if filled and sum(bool(pattern.fullmatch(cell)) for cell in filled) >= share * len(filled):
            matches = zip(map(pattern.fullmatch, name.cells), name.cells, strict=True)
            parts = [match.groupdict() if match else {"name": cell} for match, cell in matches]
            unpacked = [
                replace(name, field=key, cells=objects([part.get(key, "") for part in parts]))
                for key in pattern.groupindex
                if key == "name" or not table.find(key)
            ]
            return replace(table, columns=[column for column in table.columns if column is not name] + unpacked)
    return table


def has_facts(name: str) -> bool:
    """Whether a name's cell may hold more than the name."""
    return name.endswith(")") or bool(_FACTS_LAST.fullmatch(name) or _NUMBER_FIRST.fullmatch(name))


def _may_end_in_ratings(table: Table, names: list[str]) -> bool:
    """Whether brackets after the names may hold ratings: not if a column has them, or if all could be birth years."""
    numbers = (match["rating"] for name in names if (match := _RATING_IN_BRACKETS.fullmatch(name)))
    return not table.find(*RATING_COLUMNS) and any(
        number.isdigit() and int(number) not in values.BIRTH_YEARS for number in numbers
    )


def _report_rival_columns(table: Table, field: str) -> None:
    """Warns of two columns for one field that differ, such as the ratings before and after the event."""
    for first, other in pairwise(column for column in table.columns if column.field == field):
        if (np.asarray(first.cells) != np.asarray(other.cells)).any():
            table.report("rival-columns", column=other, first=first.heading, other=other.heading)
