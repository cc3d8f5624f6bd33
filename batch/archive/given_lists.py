"""The lists that an archive is given: its opening lists, and any official ones dropped into it."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from batch.archive.settings import Settings
from batch.disk.cache import Cache, key_of
from batch.disk.stamps import size_and_time, stamp_of
from batch.inbox.file_reading import cacheable
from batch.inbox.file_search import Entry, files_within
from batch.ledger.codec import cache_bytes, from_bytes
from batch.model.event import SPEEDS, players_frame
from batch.model.list_results import MEMBERS, GivenList
from batch.model.months import Calendar, month_name, parse_month
from batch.model.names import id_keys
from batch.model.problems import Refusal, has_error, problem
from batch.model.schemas import ENTRANTS, NOBODY, RATING_COLUMNS, columns_of, without_blanks
from batch.prepare.context import RunContext
from batch.prepare.list_kinds import doubtful_careers, doubts_of_kind, speed_of_list
from batch.prepare.rating_columns import choose_column, filled_ratings, rounded, without_rounding
from batch.readers.containers.file_bytes import read_bytes
from batch.readers.file_events import read_events
from batch.readers.layouts.player_lists import PlayerList, read_list
from batch.readers.read_options import ReadOptions
from batch.readers.values.time_control import speed_named_in

OFFICIAL = "official"
# From a larger official list, such as FIDE's whole one, only the archive's own players are taken.
LARGEST_TAKEN_WHOLE = 100_000
_MOST_REPORTED = 1_000  # of the IDs that a list has twice
_READ_ALONE = (".csv", ".txt", ".xlsx", ".xls", ".ods", ".xml")  # a database or a page may take in a neighbour
_OF_EVENTS = ("event", "start_no", "rank", "printed_points", "extra_points", "rating_doubt", "corrected")


def read_given_list(
    path: Path,
    speed: str,
    month: int,
    reading: ReadOptions,
    national: bool,
    keeps_decimals: bool,
    known: tuple[Sequence[str], Sequence[str]] | None = None,
    federation: str = "",
) -> GivenList:
    """Reads a list's players, with their rating at that speed. Raises Refusal.

    `known` are the IDs and names to look for in a very large list. Only the players of any `federation` are taken.
    """
    parts, problems, extract = [], [], None
    sources = sheets_for(speed, read_list(path, reading))
    for source, positions in zip(sources, _rows_to_take(path, sources, known, federation), strict=True):
        if federation and source.extract:
            extract = source.extract(positions)
        players, info, bad_cells = source.players(positions, speed, national)
        players = rounded(players, keeps_decimals)
        key = choose_column(filled_ratings(players), speed, national)
        listed = _as_listed(players, players[key].where(players[key] > 0) if key else np.nan)
        parts.append(listed)

        if not national:
            problems += doubtful_careers(listed, info) + doubts_of_kind(info, key, listed["rating"])
        if speed != "standard" and key != speed and speed_of_list(info, players) == "standard":
            problems.append(info.source.problem("list-speed.standard", name=path.name, speed=speed))
        problems += [*source.problems, *without_rounding(bad_cells, keeps_decimals)]
        ids = id_keys(players["id"])
        for player in players[(ids != "") & ids.duplicated()].head(_MOST_REPORTED).itertuples():
            problems.append(info.source.problem("listed-twice", player.row, id=player.id))
        if not key and filled_ratings(players):
            problems.append(info.source.problem("not-a-list.speed", speed=speed))
    if has_error(problems):
        raise Refusal(*problems)
    everybody = pd.concat(parts, ignore_index=True)
    return GivenList(str(path), speed, month, everybody, tuple(problems), "", sources[0].may_be_event, extract)


def _rows_to_take(
    path: Path, sheets: Sequence[PlayerList], known: tuple[Sequence[str], Sequence[str]] | None, federation: str
) -> list[np.ndarray]:
    """The positions of the rows to take from each sheet. Raises Refusal if nobody has the `federation`.

    An official list that names no federation at all is the federation's own.
    """
    codes = [sheet.federation_codes() for sheet in sheets] if federation else []
    names_any = any((of_sheet != "").any() for of_sheet in codes)
    if federation and (names_any or not known):
        if not any((of_sheet == federation).any() for of_sheet in codes):
            code = "no-such-federation" if names_any else "no-such-federation.no-column"
            raise Refusal(problem(code, path, federation=federation))
        return [rows_of_federation(of_sheet, federation) for of_sheet in codes]
    if federation or not known:
        return [np.arange(len(sheet)) for sheet in sheets]
    return [sheet.find(*known) if len(sheet) > LARGEST_TAKEN_WHOLE else np.arange(len(sheet)) for sheet in sheets]


def rows_of_federation(codes: np.ndarray, federation: str) -> np.ndarray:
    """The positions of its players. A list that names only the foreigners' federations leaves its own blank."""
    return np.flatnonzero(np.isin(codes, [federation, ""]))


def sheets_for(speed: str, sheets: Sequence[PlayerList]) -> Sequence[PlayerList]:
    """A workbook's sheets that are named for this speed; else those that name no speed; else all."""
    for wanted in (speed, ""):
        if fitting := [sheet for sheet in sheets if (speed_named_in(sheet.info.source.sheet) or "") == wanted]:
            return fitting
    return sheets


def cached_given_list(
    path: Path, speed: str, month: int, reading: ReadOptions, cache: Cache | None, national: bool, keeps_decimals: bool
) -> GivenList:
    """As `read_given_list`, but from the archive's cache where that has it."""
    data = cacheable(path) if cache and path.suffix.lower() in _READ_ALONE else None
    key = key_of(path, data or b"", (reading, speed, national, keeps_decimals))
    if cache and (stored := cache.get(key)):
        columns, problems, may_be_event = from_bytes(stored)
        players = _as_listed(players_frame(columns), columns.get("rating", np.nan))
        return GivenList(str(path), speed, month, players, problems, may_be_event=may_be_event)
    listed = read_given_list(path, speed, month, reading, national, keeps_decimals)
    is_unchanged = data and data == cacheable(path)
    if (
        cache
        and is_unchanged
        and (stored := cache_bytes((_filled_columns(listed.players), listed.problems, listed.may_be_event)))
    ):
        cache.put(key, stored)
    return listed


def _filled_columns(players: pd.DataFrame) -> dict[str, Any]:
    """The cells as `players_frame` takes them. Most of a list's columns are blank, and those are left out."""
    columns = columns_of(players, ENTRANTS)
    return without_blanks(columns, ENTRANTS) | {"name": columns["name"]}


def federations_list(
    path: Path, settings: object, before: GivenList | None, context: RunContext, read: Callable[[], GivenList]
) -> GivenList:
    """Returns one federation's part of a list, which may have a million rows. Raises Refusal.

    `read` is called only if neither the ledger's copy, `before`, nor the cache has the file under those `settings`.
    While its size and time stay the same, the file is not even opened.
    """
    cache, key = context.cache, key_of(path, b"", (settings, context.reading, size_and_time(path)))
    if cache and (data := cache.get(key)):
        digest, cached_list = from_bytes(data)
    else:
        digest, cached_list = stamp_of(read_bytes(path), settings), None
    if before and before.digest == digest:
        listed, cached_list = before, None  # the ledger has it
    elif cached_list:
        speed, month, columns, problems = cached_list
        return GivenList(
            str(path), speed, month, _as_listed(players_frame(columns), columns["rating"]), problems, digest
        )
    else:
        listed = replace(read(), digest=digest, extract=None)
        cached_list = (listed.speed, listed.month, columns_of(listed.players, ENTRANTS), listed.problems)
    if cache and (entry := cache_bytes((digest, cached_list))):
        cache.put(key, entry)
    return listed


def read_members(
    path: Path, month: int, reading: ReadOptions, cache: Cache | None, published: Collection[str] = ()
) -> GivenList:
    """Reads a members' table. Raises Refusal, also for an event's file, which would end everybody else's membership.

    `published` are the names with which this table was published. An event's file that has just those stays.
    """
    not_members = Refusal(problem("not-a-list.event", path, name=path.name))
    try:
        given = cached_given_list(path, SPEEDS[0], month, reading, cache, national=True, keeps_decimals=True)
    except Refusal as refusal:
        if refusal.problems[0].code == "not-a-list" and _has_games(path, reading):
            raise not_members from None
        raise
    if given.may_be_event and set(given.players["name"]) != set(published) and _has_games(path, reading):
        raise not_members
    return replace(given, speed=MEMBERS)


def _has_games(path: Path, reading: ReadOptions) -> bool:
    """Whether anybody meets anybody in the file. A table of members may have numbered columns too."""
    as_event = read_events(path, reading)
    if any(proposal.is_of_marks for proposal in as_event.proposals):  # games whose results are not understood yet
        return True
    return bool(as_event.events and (as_event.events.games["opponent"] != NOBODY).any())


def _as_listed(players: pd.DataFrame, rating: Any) -> pd.DataFrame:
    """The players with just that `rating`, and without the columns that only an event has."""
    return players.drop(columns=[*RATING_COLUMNS, *_OF_EVENTS]).assign(rating=rating)


def dated_files(folder: Path) -> Iterator[tuple[Path, str, int | None]]:
    """Each file within the folder, with its path from there on, and the month that this names."""
    for path in files_within(folder) or ():
        if Entry(path, False).is_noise:
            continue
        name = path.relative_to(folder).as_posix()
        months = map(parse_month, re.findall(r"[0-9]{4}-[0-9]{2}(?![0-9])", name))  # a folder 2025-26 is a season
        yield path, name, next((month for month in months if month is not None), None)


def member_files(settings: Settings) -> list[tuple[Path, int]]:
    """Each members' table with its month, in order; within a month, the oldest file first. Raises Refusal."""
    files = []
    for path, _, month in dated_files(settings.folder / MEMBERS):
        if month is None:
            raise Refusal(problem("members-unnamed", path))
        files.append((path, month))

    def age(file: tuple[Path, int]) -> tuple[int, int]:
        path, month = file
        _, time = size_and_time(path)
        return month, time

    return sorted(files, key=age)


def official_files(settings: Settings, calendar_of: Callable[[str], Calendar]) -> list[tuple[Path, str, int]]:
    """Each official list with its speed and month, which its name or its folder's gives. Raises Refusal."""
    files: dict[tuple[str, int], Path] = {}
    for path, name, month in dated_files(settings.folder / OFFICIAL):
        speed = speed_named_in(name.replace("_", " ")) or settings.speeds[0]
        if month is None or speed not in settings.lists:
            raise Refusal(problem("misplaced-file.unnamed", path))
        calendar = calendar_of(speed)
        if month <= calendar.opening or calendar.from_month(month) != month:
            raise Refusal(problem("misplaced-file.no-list", path, speed=speed, month=month_name(month)))
        if other := files.get((speed, month)):
            raise Refusal(problem("misplaced-file.twice", path, speed=speed, month=month_name(month), other=other.name))
        files[speed, month] = path
    return [(path, speed, month) for (speed, month), path in sorted(files.items(), key=lambda item: item[0][1])]
