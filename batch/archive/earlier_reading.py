"""Reads one file of earlier lists: which months and speeds it has, and each player's rating on them."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from batch.archive.given_lists import LARGEST_TAKEN_WHOLE, rows_of_federation
from batch.model.earlier import WHO
from batch.model.event import SPEEDS, EventInfo, Source
from batch.model.months import month_of
from batch.model.names import id_keys, name_key
from batch.model.problems import Problem, problem, refuse_errors
from batch.prepare.list_kinds import doubtful_careers, doubts_of_kind, speed_of_list
from batch.prepare.rating_columns import choose_column, filled_ratings, rounded, without_rounding
from batch.readers import values
from batch.readers.layouts.player_lists import PlayerList, read_list
from batch.readers.read_options import ReadOptions
from batch.readers.tables.player_columns import full_names, id_column
from batch.readers.tables.table import Table, codes_of
from batch.readers.values.time_control import speed_named_in
from batch.readers.values.written_months import month_in, months_in

# Only an earlier list has these columns.
_HEADINGS = dict.fromkeys(("Month", "List month", "Monat", "Mois", "Mes", "Mese", "Maand", "Месяц"), "month")
_HEADINGS["Speed"] = "speed"
_PROVISIONAL = re.compile("[0-9] ?[Pp/]([0-9]{1,2})$")  # 1384P12 and 1850/7 count the games so far
_MOST_REPORTED = 100


@dataclass(frozen=True)
class HistoryReading:
    """How an archive reads its earlier lists."""

    options: ReadOptions
    national: bool
    keeps_decimals: bool
    federation: str
    known_ids: Sequence[str] = ()  # of those to take even under another federation, or from a very large list


@dataclass
class EarlierFile:
    """What one file holds. `lists` and `rows` are as in EarlierLists; but the rows have WHO in the place of `entry`."""

    speed: str  # of the ratings whose column names none
    lists: list[dict[str, Any]] = field(default_factory=list)
    rows: list[pd.DataFrame] = field(default_factory=list)  # for each of `lists`
    problems: list[Problem] = field(default_factory=list)
    extract: tuple[str, bytes] | None = None  # as in a GivenList


def read_earlier_file(path: Path, name: str, speed: str, reading: HistoryReading) -> EarlierFile:
    """Reads the file. `name` is its path with any folder that may tell the month or the speed. Raises Refusal.

    `speed` is that of the ratings for which nothing names one.
    """
    sheets = read_list(path, replace(reading.options, columns=_HEADINGS | dict(reading.options.columns)))
    speed = speed_named_in(str(PurePosixPath(name).parent).replace("_", " ")) or speed
    found = EarlierFile(speed)
    if sheets[0].extract:  # FIDE names the speed in the file within its zip file, and an extract will lack that name
        found.speed = sheets[0].info.speed or speed
    for sheet in sheets:
        positions = _positions(sheet, reading)
        if not len(positions) and reading.federation:
            found.problems.append(sheet.info.source.problem("no-such-federation", federation=reading.federation))
        if sheet.extract and len(positions) < len(sheet):
            found.extract = sheet.extract(positions)
        _read_sheet(found, sheet.only(positions), name, speed, reading, is_alone=len(sheets) == 1)
    if found.lists:  # one sheet may well have only foreigners
        found.problems = [fault for fault in found.problems if fault.code != "no-such-federation"]
    refuse_errors(found.problems)
    refuse_errors(list(_listed_twice(found, path)) if found.lists else [problem("bad-history.no-ratings", path)])
    return found


def _positions(sheet: PlayerList, reading: HistoryReading) -> np.ndarray:
    """Returns the rows to take. One of our players keeps the years in which they had another federation."""
    if reading.federation:
        ours = rows_of_federation(sheet.federation_codes(), reading.federation)
        return np.union1d(ours, sheet.with_ids(reading.known_ids))
    if sheet.extract and len(sheet) > LARGEST_TAKEN_WHOLE:
        return sheet.with_ids(reading.known_ids)
    return np.arange(len(sheet))


def _read_sheet(
    found: EarlierFile, sheet: PlayerList, name: str, speed: str, reading: HistoryReading, is_alone: bool
) -> None:
    """Adds the lists of one table to `found`."""
    table = replace(sheet.rows(np.arange(len(sheet))), problems=[])
    parts = list(_by_speed(sheet, table, speed, reading, found.problems))
    if not parts:
        return
    months = _months(sheet.info, table, name, is_alone)
    found.problems += [*sheet.problems, *table.problems]
    columns = {"month_column": table.find("month"), "id_column": id_column(table), "name_column": full_names(table)}
    of_table = {key: column.number if column else 0 for key, column in columns.items()}
    source = {"sheet": table.source.sheet, "style": table.source.style}
    for own_speed, rows, places in parts:
        for month, of_month in rows.groupby(months[rows.index]):
            first_row = int(of_month["row"].iat[0]) if columns["month_column"] else 0
            listed = {"speed": own_speed, "month": int(month), "first_row": first_row}
            found.lists.append(source | listed | of_table | places)
            found.rows.append(of_month)


def _months(info: EventInfo, table: Table, name: str, is_alone: bool) -> np.ndarray:
    """Returns each row's month. Where there is none it is NaN, and the table gets a problem."""
    if column := table.find("month"):
        codes, distinct = codes_of(column.cells)
        months = np.array(months_in(distinct.tolist()), dtype=float)[codes]
        for position in np.flatnonzero(np.isnan(months))[:_MOST_REPORTED]:
            table.report("bad-history.month", position, column, text=column.cells[position][:60])
        return months
    path, titles = PurePosixPath(name), [" ".join(line) for line in table.preamble]
    # A title may have the day on which the list was printed. So it comes first only where it tells tables apart.
    texts = [path.stem, table.source.sheet, *titles] if is_alone else [table.source.sheet, *titles, path.stem]
    stated = month_of(info.start) if info.start else None
    months_named = (*map(month_in, texts), stated, month_in(str(path.parent)))
    month = next((month for month in months_named if month is not None), math.nan)
    if math.isnan(month):
        table.problems.append(info.source.problem("bad-history.no-month"))
    return np.full(len(table), month, dtype=float)


def _by_speed(
    sheet: PlayerList, table: Table, speed: str, reading: HistoryReading, problems: list[Problem]
) -> Iterator[tuple[str, pd.DataFrame, dict[str, int]]]:
    """Yields each speed that has ratings, with its rated rows by position and the places of its columns."""
    everybody = np.arange(len(table))
    first = sheet.players(everybody, speed, reading.national)
    main = speed_of_list(sheet.info, first[0]) or speed
    if column := table.find("speed"):
        speeds = table.parse(column, lambda text: (speed_named_in(text) or "") if text else main, "")
        for position in np.flatnonzero(speeds == "")[:_MOST_REPORTED]:
            text = column.cells[position][:60]
            problems.append(table.source.problem("bad-history.speed", table.rows[position], column.number, text=text))
        wanted = {own: np.flatnonzero(speeds == own) for own in SPEEDS}
    else:
        wanted = {own: everybody for own in SPEEDS if own == main or own in filled_ratings(first[0])}
    for own, positions in wanted.items():
        if not len(positions):
            continue
        is_read = own == speed and len(positions) == len(everybody)
        players, info, bad_cells = first if is_read else sheet.players(positions, own, reading.national)
        problems += without_rounding(bad_cells, reading.keeps_decimals)
        players = rounded(players, reading.keeps_decimals).set_axis(positions)
        if key := choose_column(filled_ratings(players), own, reading.national):
            if not reading.national:
                problems += doubts_of_kind(info, key, players[key])
            rows = players[[*WHO, "row", "peak", "rated_games"]].assign(rating=players[key].where(players[key] > 0))
            rows = _with_games(rows, table.only(positions), info, key, is_main=own == main or bool(column))
            places = {"rating_column": info.cell_columns.get(key, 0), "peak_column": info.cell_columns.get("peak", 0)}
            yield own, rows.dropna(subset="rating"), places


def _with_games(rows: pd.DataFrame, table: Table, info: EventInfo, key: str, is_main: bool) -> pd.DataFrame:
    """Returns the rows with the games of the career in `rated_games`, or else those of the period in `period_games`."""
    career, period = rows["rated_games"], np.full(len(rows), np.nan)
    if doubtful_careers(rows.assign(k=np.nan), info):
        career, period = career * np.nan, career.to_numpy()
    elif is_main and career.isna().all():  # the list's reader has left out a column that counts one period
        period = table.parse(table.find("rated_games"), values.whole, math.nan)
    in_rating = table.parse(table.find(key), _games_in_rating, math.nan)
    return rows.assign(rated_games=career.fillna(pd.Series(in_rating, rows.index)), period_games=period)


def _games_in_rating(text: str) -> float:
    match = _PROVISIONAL.search(text)
    return float(match[1]) if match else math.nan


def _listed_twice(found: EarlierFile, path: Path) -> Iterator[Problem]:
    """Yields an error for each row with the ID of an earlier one on its list, or with nothing to tell it from one."""
    lists = pd.DataFrame(found.lists)
    rows = pd.concat(found.rows, keys=lists.index, names=["list", None]).reset_index("list")
    has_id = rows["id"] != ""
    keys = pd.DataFrame(
        {
            "list": lists.groupby(["speed", "month"]).ngroup().to_numpy()[rows["list"]],
            "id": id_keys(rows["id"]).to_numpy(),
            "name": rows["name"].mask(has_id, "").map(name_key).to_numpy(),
            "born": rows["born"].mask(has_id).to_numpy(),
            "federation": rows["federation"].mask(has_id, "").to_numpy(),
        }
    )
    for row in rows[keys.duplicated().to_numpy()].head(_MOST_REPORTED).itertuples():
        listed = found.lists[row.list]
        source = Source(str(path), listed["sheet"], listed["style"])
        if row.id:
            yield source.problem("listed-twice", row.row, listed["id_column"], id=row.id)
        else:
            yield source.problem("bad-history.name-twice", row.row, listed["name_column"], name=row.name)
