"""Finds the event, the players and the games that a ruling names; and leaves games out, as after a fair-play ruling."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from pathlib import Path

import pandas as pd

from batch.facts.workbook_layout import Facts, Row
from batch.model.bindings import Applied, Binding
from batch.model.event import RULED_OUT, EventInfo, Source
from batch.model.events import Events
from batch.model.messages import Message
from batch.model.names import name_key
from batch.model.problems import NOTE, Problem
from batch.model.schemas import NOBODY
from batch.people.directory import Directory
from batch.people.search import entries_meant

LEFT_OUT = "Games left out"
_ALIKE = 90


def leave_out_ruled_games(events: Events, facts: Facts) -> None:
    """Leaves out both sides of each game that the sheet Games left out names.

    A row with neither a round nor an opponent names all the player's games.
    """
    for row in facts.rows(LEFT_OUT):
        reason, report = row["reason"] or Message("game.no-reason"), partial(facts.problem, LEFT_OUT, row["row"])
        for event in events_meant(events, facts, LEFT_OUT, row):
            parties = list(seats_meant(events, event, facts, LEFT_OUT, row).values())
            chosen = games_meant(events, event, row, parties, facts.binding(LEFT_OUT, row))
            if len(chosen):
                events.leave_out(chosen, Message(RULED_OUT, reason=reason))
                note = report("games-left-out.ruling", severity=NOTE, games=len(chosen) // 2, reason=reason)
                events.problems[event].append(note)
                mark_applied(events, event, LEFT_OUT, row, parties)
            elif not events.infos[event].published_on:  # or else it may fit another part of the event
                events.problems[event].append(why_no_game(events, event, facts, LEFT_OUT, row))


def why_no_game(events: Events, event: int, facts: Facts, sheet: str, row: Row) -> Problem:
    """The error for a row that does not fit its games, at the field that is most likely wrong."""
    fault, name = partial(facts.fault, sheet, row["row"]), events.infos[event].name
    seats = seats_meant(events, event, facts, sheet, row)
    for key in seats:
        if seats[key].empty:
            return fault(key, "bad-facts.not-in-event", who=row[key], event=name)
    if len(seats) == 2 and seats["player"].equals(seats["opponent"]):
        return fault("opponent", "bad-facts.same-player")
    if row["round"] and not events.games_of(event)["round"].eq(row["round"]).any():
        return fault("round", "bad-facts.no-round", event=name, round=int(row["round"]))
    code = "bad-facts.which-game" if row.get("result") else "bad-facts.no-game"
    return fault("opponent" if row["opponent"] else "round", code, event=name)


def events_meant(events: Events, facts: Facts, sheet: str, row: Row) -> list[int]:
    """The positions of the events that the row is bound to; or, until it and they are numbered, that it names."""
    bound = facts.binding(sheet, row).events

    def is_meant(info: EventInfo) -> bool:
        if bound and info.number:
            return info.number in bound
        return names_event(row, info)

    return [event for event, info in enumerate(events.infos) if is_meant(info)]


def names_event(row: Row, info: EventInfo) -> bool:
    """Whether the row has one of the event's names, its file's or a round's; and its start, if it gives one."""
    names = (*info.names, *info.parts, *(Path(file).name for file in info.files))
    return _is_its_day(row["date"], info) and name_key(row["event"] or "") in map(name_key, names)


def _is_its_day(day: date | None, info: EventInfo) -> bool:
    """Whether the day is blank or the event's start. For an event of several files, it may be that of any round."""
    if day is None or day == info.start:
        return True
    if not info.parts:
        return False
    return info.start is None or info.start <= day <= (info.end or info.start)


def nearly_names_event(row: Row, info: EventInfo) -> bool:
    """Whether the row has a part of the event's name, or a misspelling of it."""
    from rapidfuzz import fuzz

    in_row, of_event = name_key(row["event"] or ""), name_key(info.name)
    is_alike = set(in_row.split()) <= set(of_event.split()) or fuzz.ratio(in_row, of_event) >= _ALIKE
    return is_alike and row["date"] in (None, info.start)


def seats_meant(events: Events, event: int, facts: Facts, sheet: str, row: Row) -> dict[str, pd.Index]:
    """The seats of the row's "player" and "opponent", as far as it names them.

    A row that is bound follows its people through new spellings and start numbers.
    """
    players, games = events.players_of(event), events.games_of(event)
    named = [key for key in ("player", "opponent") if row[key]]
    bound = {}
    if "known_person" in games:
        bound = dict(zip(named, facts.binding(sheet, row).people, strict=False))
    seats = {}
    for key in named:
        if key not in bound:
            seats[key] = players.index[entries_meant(players, row[key])]
        elif (plays := games["known_person"] == bound[key]).any():
            seats[key] = pd.Index(games["player"][plays].unique())
        else:  # its start number may be somebody else's by now
            known = Directory.of(players)
            seats[key] = players.index[sorted({*known.named(row[key]), *known.with_id(row[key])})]
    return seats


def games_meant(events: Events, event: int, row: Row, parties: Sequence[pd.Index], bound: Binding) -> pd.Index:
    """Both sides of the games in the row's round that each of the `parties` has a seat in.

    A ruling on two players does not reach the games that they have played since it was bound.
    """
    info, games = events.infos[event], events.games_of(event)
    chosen = (games["opponent"] != NOBODY) & bool(row["player"] or row["round"])
    if parts := _parts_named(row, info):
        chosen &= games["row"].map(lambda file_row: info.source.part_with(file_row)[0] in parts)
    if row["round"]:
        chosen &= games["round"] == row["round"]
    if bound.until:
        day, last_round = bound.until
        if last_round and games["round"].all():
            chosen &= games["round"] <= last_round
        elif day:
            chosen &= games["day"] <= day
    for seats in parties:
        chosen &= games["player"].isin(seats) | games["opponent"].isin(seats)
    return games.index[chosen]


def _parts_named(row: Row, info: EventInfo) -> set[Source]:
    """The rounds' own files that the row names; none if it names the whole event."""
    named = name_key(row["event"] or "")
    if named in map(name_key, info.names):
        return set()
    rounds = zip(info.parts, info.source.parts, strict=True)
    return {part for name, (_, part) in rounds if named in (name_key(name), name_key(Path(part.file).name))}


def mark_applied(
    events: Events, event: int, sheet: str, row: Row, parties: Sequence[pd.Index], replaced: str = "", idle: str = ""
) -> None:
    """Tells an archive whom the row has fitted, so that it can be bound to them."""
    games = events.games_of(event)
    if "entry" not in games:  # only an archive's games have it
        return
    entries = []
    for seats in parties:
        entry = games["entry"][games["player"].isin(seats)]
        entries.append(int(entry.iloc[0]) if len(entry) else NOBODY)
    until: tuple[int, ...] = ()
    if not row["round"] and (row["opponent"] or row.get("result")):
        meant = games.loc[games_meant(events, event, row, parties, Binding())]
        if len(meant):
            until = (int(meant["day"].max()), int(meant["round"].max()))
    events.applied.append(Applied((sheet, row["row"]), event, tuple(entries), replaced, until, idle))
