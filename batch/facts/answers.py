"""Applies the answers in the facts workbook to an event."""

import os
from collections import Counter
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from batch.editions import Edition
from batch.facts.layout import OTHER_LIST, Facts, Row
from batch.model.event import Event, EventInfo
from batch.model.names import fold, id_key, name_key, share_a_word
from batch.model.problems import NOTE, problem
from batch.rules.elo.k_factor import typed_k_has_ended

FROM_FACTS = "the facts workbook"


def file_as_kept(file: str, facts: Facts) -> str:
    """Relative to the workbook, so that a folder can be moved or shared whole."""
    try:
        return Path(os.path.relpath(Path(file).resolve(), facts.path.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return Path(file).resolve().as_posix()


def event_row(info: EventInfo, facts: Facts) -> Row | None:
    """Clubs reuse names, so the file must fit too; but the answer follows a file that has been moved."""
    named = [row for row in facts.rows("Events") if fold(row["event"] or "") == fold(info.name)]
    if not named:
        return None
    kept = file_as_kept(info.source.file, facts)

    def moved(file: str) -> bool:
        return Path(file).name == Path(kept).name and not (facts.path.parent / file).exists()

    fitting = [row for row in named if row["file"] == kept] or [
        row for row in named if not row["file"] or moved(row["file"])
    ]
    merged: Row = {}
    for row in fitting:
        merged |= {key: value for key, value in row.items() if value is not None}
    return merged or None


class PlayerRows:
    """The rows of the Players sheet, found by ID or else by name and federation."""

    def __init__(self, rows: list[Row]) -> None:
        self._by_key: dict[str, list[Row]] = {}
        for row in rows:
            self.add(row)

    def add(self, row: Row) -> None:
        for key in {*(f"#{known}" for known in _ids(row)), name_key(row["name"] or "")} - {""}:
            self._by_key.setdefault(key, []).append(row)

    def of(self, name: str, federation: str, player_id: str) -> list[Row]:
        own = id_key(player_id)
        by_id = [row for row in self._by_key.get(f"#{own}", []) if not row["name"] or share_a_word(name, row["name"])]
        by_name = [
            row
            for row in self._by_key.get(name_key(name), [])
            if not (own and _ids(row))
            and (
                not federation
                or not row["known_federation"]
                or federation in (row["known_federation"], row.get("federation"))
            )
        ]
        return by_id + by_name


def _ids(row: Row) -> set[str]:
    return {id_key(row.get(key) or "") for key in ("known_id", "id")} - {""}


def rows_of_players(event: Event, facts: Facts) -> dict[int, list[Row]]:
    """Each player's rows, by position. Namesakes are told apart by the event and the number."""
    if not facts.rows("Players"):
        return {}
    players, index = event.players, PlayerRows(facts.rows("Players"))
    namesakes = Counter((name_key(p.name), p.federation, p.id) for p in players.itertuples())
    found = {}
    for player in players.itertuples():
        rows = index.of(player.name, player.federation, player.id)
        numbers_in_one_event = Counter((row["event"], row["speed"], row["date"]) for row in rows if row["no"])
        shared_name = namesakes[name_key(player.name), player.federation, player.id] > 1
        if not player.id and (shared_name or max(numbers_in_one_event.values(), default=0) > 1):
            rows = [row for row in rows if row["event"] == event.info.name and row["no"] == player.no]
        if rows:
            found[player.Index] = rows
    return found


def _answer_for(rows: list[Row], key: str, start: date | None) -> Row | None:
    """The latest answer given for this event or an earlier one; failing that, the next after it."""
    answered = sorted(
        (row for row in rows if row[key] is not None), key=lambda row: (row["date"] or date.min, row["row"])
    )
    in_time = [row for row in answered if (row["date"] or date.min) <= (start or date.max)]
    return in_time[-1] if in_time else next(iter(answered), None)


def with_answers(event: Event, rows: dict[int, list[Row]], keys: tuple[str, ...]) -> Event:
    players = event.players.copy()
    for key in keys:
        answers = {at: row[key] for at, own in rows.items() if (row := _answer_for(own, key, event.info.start))}
        if answers:
            players.loc[list(answers), key] = ["" if value == "none" else value for value in answers.values()]
            if key == "title":
                players.loc[list(answers), "title_known"] = True
    return replace(event, players=players)


def with_typed_k(event: Event, rows: dict[int, list[Row]], facts: Facts, edition: Edition) -> Event:
    """A typed K is for one list, and holds until a rule ends it."""
    info, players = event.info, event.players.copy()
    start, on_list = info.start or date.max, list_name(info, edition)
    # A K says nothing of earlier years, when the player may have been a junior.
    same_list = {
        at: [
            row
            for row in own
            if (row["speed"] in (None, on_list) or (edition.is_fide and _is_for(row, info)))
            and ((row["date"] or date.min) <= start or row["event"] == info.name)
        ]
        for at, own in rows.items()
    }
    typed = {at: row for at, own in same_list.items() if (row := _answer_for(own, "k", info.start))}
    if not typed:
        return event
    then = pd.DataFrame(
        [(row["k"], row["rating"] or np.nan, row["date"].year if row["date"] else np.nan) for row in typed.values()],
        index=list(typed),
        columns=["k", "rating", "year"],
    )
    is_later = np.array([_is_later(info, row) for row in typed.values()])
    ended = typed_k_has_ended(players.loc[then.index], then, edition) & is_later
    holding = then.index[~ended]
    players.loc[holding, "k"] = then["k"][holding]
    players.loc[holding, "k_source"] = [f"{FROM_FACTS}, row {typed[at]['row']}" for at in holding]
    problems = [
        problem(
            "facts-unused",
            f"K {then['k'][at]:g} no longer holds for {players['name'][at]}: a rule has ended it{edition.cite('k')}.",
            str(facts.path),
            f"Players, row {typed[at]['row']}",
            severity=NOTE,
        )
        for at in then.index[ended]
    ]
    return replace(event, players=players).with_problems(problems)


def list_name(info: EventInfo, edition: Edition) -> str:
    """A club's K must not be taken for FIDE's."""
    return info.speed if edition.is_fide else OTHER_LIST


def _is_for(row: Row, info: EventInfo) -> bool:
    """Whether the row was asked for this very event while its speed was only assumed."""
    return row["event"] == info.name and row["speed"] != OTHER_LIST and info.speed_source == FROM_FACTS


def _is_later(info: EventInfo, row: Row) -> bool:
    if row["date"] and info.start:
        return info.start > row["date"] and not (row["event"] == info.name and info.date_source == FROM_FACTS)
    return row["event"] != info.name
