"""The events of the ledger: their versions as they were sent, who sat in each seat, and each game's list."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from batch.ledger.database import Ledger, one_of, packed
from batch.ledger.paths import Move, absolute, moved_info, relative
from batch.model.event import EventInfo, Source, players_frame
from batch.model.events import Events
from batch.model.names import id_key, name_key
from batch.model.problems import Problem
from batch.model.schemas import (
    ENTRANTS,
    KNOWN_SIDES,
    NOBODY,
    ON_NO_LIST,
    OUTCOME,
    SIDES,
    Schema,
    columns_of,
    frame,
    without_blanks,
)

MARKS_KEPT = 32  # of each version. Nearly any one round of it has one of them
_OF_ENTRIES = {"name": "name", "id": "written_id", "rating": "rating", "k": "k"}
_OF_SIDES = ("player", "opponent", "round", "day", "outcome")
_IN = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Version:
    """An event as one file gave it."""

    id: int
    info: EventInfo  # only its number, digest, files, names, start and speed, as they were settled
    games: int
    is_complete: bool
    lists: dict[int, int]  # by month, how many of its games that list has; none if it has not been published


def current_versions(ledger: Ledger) -> list[Version]:
    """The versions that no other has replaced, the oldest first."""
    lists: dict[int, dict[int, int]] = {}
    for version, month, games in ledger.rows("SELECT version, month, games FROM version_lists"):
        lists.setdefault(version, {})[month] = games
    versions = []
    for id, number, digest, path, parts, title, is_titled, start, speed, names, games, is_complete in ledger.rows(
        """SELECT id, event, digest, path, parts, title, is_titled, start, speed, names, games, is_complete
        FROM versions WHERE is_current ORDER BY id"""
    ):
        joined_from = tuple((0, Source(absolute(part, ledger.folder))) for part in json.loads(parts))
        info = EventInfo(
            Source(absolute(path, ledger.folder), parts=joined_from),
            title,
            aliases=tuple(json.loads(names)),
            is_titled=bool(is_titled),
            start=date.fromordinal(start) if start else None,
            speed=speed,
            number=number,
            digest=digest,
        )
        versions.append(Version(id, info, games, bool(is_complete), lists.get(id, {})))
    return versions


def next_numbers(ledger: Ledger) -> tuple[int, int]:
    """The first free number for an event, and the first free ID for a version."""
    [(event, version)] = ledger.rows("SELECT (SELECT max(number) FROM events), (SELECT max(id) FROM versions)")
    return (event or 0) + 1, (version or 0) + 1


def load_versions(ledger: Ledger, versions: Sequence[Version]) -> list[Events]:
    """Each version's event as it was sent. Its games also have the columns of KNOWN_SIDES."""
    ids = one_of(version.id for version in versions)
    details_of = dict(ledger.rows(f"SELECT id, details FROM versions WHERE id {_IN}", ids))
    entries = ledger.frame(f"SELECT * FROM entries WHERE version {_IN} ORDER BY version, id", ids)
    sides = ledger.frame(f"SELECT * FROM sides WHERE version {_IN} ORDER BY version, position", ids)
    entries = entries.astype({"rating": float, "k": float, "person": float})
    sides = sides.astype({"month": float}).assign(outcome=pd.Categorical(sides["outcome"], dtype=OUTCOME).codes)
    entries_of, sides_of = _by_version(entries), _by_version(sides)
    move = partial(absolute, folder=ledger.folder)
    loaded = []
    for version in versions:
        details = ledger.unpacked(details_of[version.id])
        seats, games = entries_of[version.id], sides_of[version.id]
        of_entries = {key: seats[column] for key, column in _OF_ENTRIES.items()}
        of_sides = {key: games[key] for key in _OF_SIDES} | {
            "known_entry": seats["id"][games["player"]].astype(float),
            "known_person": seats["person"][games["player"]],
            "known_month": np.where(np.isin(games["month"], list(version.lists)), games["month"], ON_NO_LIST),
        }
        loaded.append(
            Events(
                [moved_info(details["info"], move).but(number=version.info.number, digest=version.info.digest)],
                players_frame(details["players"] | of_entries),
                frame(SIDES, len(games["player"]), details["games"] | of_sides),
                [_moved_problems(details["problems"], move)],
            )
        )
    return loaded


def _by_version(rows: pd.DataFrame) -> dict[int, dict[str, np.ndarray]]:
    """Each version's rows as arrays, which cost far less than a frame for each. `rows` are sorted by version."""
    columns = {key: column.to_numpy() for key, column in rows.items()}
    versions, firsts = np.unique(columns["version"], return_index=True)
    spans = pairwise([*firsts.tolist(), len(rows)])
    return {
        version: {key: cells[first:end] for key, cells in columns.items()}
        for version, (first, end) in zip(versions.tolist(), spans, strict=False)
    }


def _moved_problems(problems: list[Problem], move: Move) -> list[Problem]:
    return [replace(problem, file=move(problem.file)) for problem in problems]


def add_versions(ledger: Ledger, ids: Sequence[int], sent: Events, marks: Sequence[np.ndarray]) -> None:
    """Enters events as they were sent. The next three functions then say what became of them."""
    ledger.insert("events", pd.DataFrame({"number": [info.number for info in sent.infos]}), "INSERT OR IGNORE")
    move = partial(relative, folder=ledger.folder)
    for id, info, details, event_marks in zip(ids, sent.infos, _details(sent, move), marks, strict=True):
        parts = json.dumps([move(file) for file in info.files] if info.source.parts else [])
        ledger.run(
            "INSERT INTO versions (id, event, digest, path, parts, games, details) VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(id, info.number, info.digest, move(info.source.file), parts, len(event_marks), packed(details)),
        )
    sampled = [(mark, id) for id, event_marks in zip(ids, marks, strict=True) for mark in _sample(event_marks)]
    ledger.insert("marks", pd.DataFrame(sampled, columns=["mark", "version"]))
    entries = sent.players[list(_OF_ENTRIES)].rename(columns=_OF_ENTRIES)
    unsettled = dict.fromkeys(("seat_name", "seat_id", "name_key", "id_key", "basis"), "")
    ledger.insert("entries", entries.assign(version=sent.spread(ids), **unsettled))
    games = sent.games
    first_seat = sent.spread(sent.firsts(sent.players), games)
    sides = games[list(_OF_SIDES)].assign(
        version=sent.spread(ids, games),
        position=sent.positions(games),
        player=games["player"] - first_seat,
        opponent=games["opponent"].where(games["opponent"] == NOBODY, games["opponent"] - first_seat),
        month=games["month"],
    )
    ledger.insert("sides", sides)


def _sample(marks: np.ndarray) -> list[int]:
    """The few marks that the ledger keeps of a version's games."""
    return np.unique(marks.view(np.int64))[:MARKS_KEPT].tolist()


def _details(sent: Events, move: Move) -> Iterator[dict[str, Any]]:
    """For each event, all that has no place in a table: its info, its problems, and its other columns."""
    in_sides = [*_OF_SIDES, "event", "month", *KNOWN_SIDES]
    players = columns_of(sent.players.drop(columns=[*_OF_ENTRIES, "event"]), ENTRANTS)
    games = columns_of(sent.games.drop(columns=in_sides, errors="ignore"), SIDES)
    for event, info in enumerate(sent.infos):
        yield {
            "info": moved_info(info, move),
            "problems": _moved_problems(sent.problems[event], move),
            "players": _stated(players, sent.span(sent.players, event), ENTRANTS),
            "games": _stated(games, sent.span(sent.games, event), SIDES),
        }


def _stated(columns: dict[str, Any], rows: slice, schema: Schema) -> dict[str, Any]:
    """Those rows of the columns in which they state anything, without a trace of the other events' rows."""
    stated = {}
    for key, cells in without_blanks({key: column[rows] for key, column in columns.items()}, schema).items():
        if isinstance(cells, pd.Categorical):
            stated[key] = cells.remove_unused_categories()
        elif key in schema or not pd.isna(cells).all():
            stated[key] = cells
    return stated


def settle_versions(ledger: Ledger, rows: Iterable[tuple[int, EventInfo, bool]]) -> None:
    """Stores for each version's ID its info after all decisions, and whether it is complete."""
    for id, info, is_complete in rows:
        names = json.dumps(list(dict.fromkeys((*info.aliases, *info.parts))))
        start = info.start.toordinal() if info.start else None
        ledger.run(
            """UPDATE versions SET title = ?, is_titled = ?, start = ?, speed = ?, names = ?, is_complete = ?
            WHERE id = ?""",
            *(info.name, info.is_titled, start, info.speed, names, is_complete, id),
        )


def settle_entries(ledger: Ledger, seats: pd.DataFrame) -> None:
    """Stores who sat at each `entry` of a `version`: the `name` and `id` examined, the `person` and the `basis`."""
    versions = one_of(seats["version"].unique().tolist())
    first_ids = dict(
        ledger.rows(f"SELECT version, min(id) FROM entries WHERE version {_IN} GROUP BY version", versions)
    )
    rows = seats[["name", "id"]].assign(
        name_key=seats["name"].map(name_key),
        id_key=seats["id"].map(id_key),
        person=seats["person"],
        basis=seats["basis"],
        entry=seats["version"].map(first_ids) + seats["entry"],
    )
    ledger.run_for_each(
        "UPDATE entries SET seat_name = ?, seat_id = ?, name_key = ?, id_key = ?, person = ?, basis = ? WHERE id = ?",
        rows,
    )


def move_sides(ledger: Ledger, sides: pd.DataFrame) -> None:
    """Gives each `side` of a `version` another `month`."""
    ledger.run_for_each(
        "UPDATE sides SET month = ? WHERE version = ? AND position = ?", sides[["month", "version", "side"]]
    )


def set_lists(ledger: Ledger, version: int, lists: dict[int, int]) -> None:
    """Stores the lists on which the version's games count, as in `Version.lists`."""
    ledger.run("DELETE FROM version_lists WHERE version = ?", version)
    for month, games in lists.items():
        ledger.run("INSERT INTO version_lists VALUES (?, ?, ?)", version, month, games)


def retire(ledger: Ledger, version: int) -> None:
    """Marks a version as replaced by another. It is kept, and no longer rated."""
    ledger.run("UPDATE versions SET is_current = 0 WHERE id = ?", version)


def reopen(ledger: Ledger, version: int) -> None:
    """Marks a version as having games that wait for a list again."""
    ledger.run("UPDATE versions SET is_complete = 0 WHERE id = ?", version)


def known_entries(ledger: Ledger, ids: Iterable[int]) -> pd.DataFrame:
    """By ID, those entries that have a `person`: with the `name` and `id` that were examined, and the `basis`."""
    rows = ledger.frame(
        f"""SELECT id AS entry, seat_name AS name, seat_id AS id, person, basis
        FROM entries WHERE person IS NOT NULL AND entries.id {_IN}""",
        one_of(ids),
    )
    return rows.set_index("entry").astype({"name": object, "id": object, "basis": object, "person": int})


def versions_naming(ledger: Ledger, names: Collection[str], ids: Collection[str]) -> set[int]:
    """The IDs of the versions with an entry that has one of the names or IDs."""
    keys = one_of(filter(None, map(name_key, names))), one_of(filter(None, map(id_key, ids)))
    return {id for (id,) in ledger.rows(f"SELECT version FROM entries WHERE name_key {_IN} OR id_key {_IN}", *keys)}


def players_as_sent(ledger: Ledger, versions: Iterable[int]) -> set[tuple[str, str]]:
    """Each ID and name that the files of those versions have."""
    return set(ledger.rows(f"SELECT DISTINCT written_id, name FROM entries WHERE version {_IN}", one_of(versions)))


def versions_among(ledger: Ledger, names: Collection[str]) -> set[int]:
    """The IDs of the versions in which a fifth of the entries or more have one of the names."""
    rows = ledger.rows(
        f"""SELECT version FROM entries AS named WHERE name_key {_IN} GROUP BY version
        HAVING 5 * count(*) >= (SELECT count(*) FROM entries WHERE version = named.version)""",
        one_of(map(name_key, names)),
    )
    return {id for (id,) in rows}


def versions_with(ledger: Ledger, marks: np.ndarray) -> dict[int, int]:
    """By version, how many of its sampled games are among these."""
    wanted = one_of(marks.view(np.int64).tolist())
    return dict(ledger.rows(f"SELECT version, count(*) FROM marks WHERE mark {_IN} GROUP BY version", wanted))


def is_among(ledger: Ledger, version: int, marks: np.ndarray) -> bool:
    """Whether all of the version's sampled games are among these."""
    sampled = {mark for (mark,) in ledger.rows("SELECT mark FROM marks WHERE version = ?", version)}
    return sampled <= set(marks.view(np.int64).tolist())


def former_digests(ledger: Ledger) -> dict[str, int]:
    """The digests of the versions that are no longer current, with their events' numbers."""
    return dict(ledger.rows("SELECT digest, event FROM versions WHERE NOT is_current"))


def replaced_files(ledger: Ledger) -> dict[tuple[str, str], int]:
    """By digest and file, the number of the event for whose other version it was set aside."""
    rows = ledger.rows("SELECT digest, path, event FROM replaced_files")
    return {(digest, absolute(path, ledger.folder)): number for digest, path, number in rows}


def add_replaced_file(ledger: Ledger, info: EventInfo) -> None:
    """Records that this file was set aside for another version of its event."""
    path = relative(info.source.file, ledger.folder)
    ledger.run("REPLACE INTO replaced_files VALUES (?, ?, ?)", info.digest, path, info.number)


def forget_replaced_files(ledger: Ledger, number: int) -> None:
    ledger.run("DELETE FROM replaced_files WHERE event = ?", number)
