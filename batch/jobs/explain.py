"""Finds the player whom the officer means, in some events or in an archive."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.history import histories
from batch.archive.list_corrections import corrections, corrections_table
from batch.archive.opening import open_archive
from batch.archive.run_inputs import Request
from batch.inbox.sorting import sort_inbox
from batch.jobs.lists import Choice, chosen_months, locked_archive
from batch.jobs.one_event import rated_in
from batch.model.event import EventInfo
from batch.model.list_results import Histories
from batch.model.messages import Message, Text, sentences
from batch.model.months import month_of
from batch.model.names import name_key, name_words
from batch.model.problems import ERROR, Problem, Refusal, problem, refuse_errors
from batch.model.reasons import objects
from batch.model.results import RatedEvent
from batch.people.search import find_player
from batch.period.identify import People
from batch.prepare.context import Options, open_context


def explain_events(
    paths: Iterable[Path], who: str, options: Options, month: int | None = None, event: str = ""
) -> tuple[list[tuple[RatedEvent, int]], list[Problem]]:
    """Returns each rated event that the player is in, with their position in it; and any errors."""
    paths = list(paths)
    problems: list[Problem] = []
    appearances = []
    try:
        context = open_context(options)
        inbox = sort_inbox(paths, context)
        problems = inbox.problems
        events = [rated for selection in inbox.selections() for rated in rated_in(selection, context, problems)]
        if events:
            wanted = [rated for rated in events if _is_wanted(rated.info, month, event)]
            appearances = _appearances(wanted, who, paths[0])
    except Refusal as refusal:
        problems += refusal.problems
    return appearances, [problem for problem in problems if problem.severity == ERROR]


def _appearances(events: list[RatedEvent], who: str, path: Path) -> list[tuple[RatedEvent, int]]:
    """Returns the player's events and positions. Raises Refusal unless `who` fits exactly one player."""
    if not events:
        raise Refusal(problem("nothing-to-explain", path, who=who))
    people = pd.concat([_people(rated.players, number) for number, rated in enumerate(events)], ignore_index=True)

    def label(row: int) -> Message:
        code = "who.entrant-in" if len(events) > 1 else "who.entrant"
        event = events[people["event"][row]]
        return Message(code, name=people["name"][row], no=people["no"][row], event=event.info.name)

    entries = find_player(people, who, path, label).drop_duplicates(["event", "person"])
    return [(events[entry.event], entry.person) for entry in entries.itertuples()]


def _is_wanted(info: EventInfo, month: int | None, event: str) -> bool:
    first, last = (month_of(day) if day else -1 for day in (info.start, info.end or info.start))
    return _has_words(info.name, event) and (month is None or first <= month <= last)


def _has_words(name: str, wanted: str) -> bool:
    return all(word in name_key(name) for word in name_words(wanted))


def _people(players: pd.DataFrame, event: int) -> pd.DataFrame:
    """Returns an event's entrants with an `identity`: the name's key, unless two people in the event share it."""
    keys = players["person"].map(players["name"]).map(name_key)
    namesake = players["person"].groupby(keys).transform("nunique") > 1
    identity = keys.mask(namesake, f"{event} " + players["person"].astype(str))
    return players[["no", "id", "name", "person"]].assign(event=event, identity=identity)


def explain_history(
    path: Path, facts: Path | None, who: str, choice: Choice, event: str = "", skip_faulty: bool = False
) -> Histories:
    """Returns a player's history in an archive: every month, or only the chosen one. Raises Refusal.

    With `event`, it has only the games of the events with those words in their name.
    """

    def keep(known: People) -> np.ndarray:
        """Marks the person who is meant."""
        people = known.table[~known.table["pending"]]

        def label(position: int) -> Text:
            name, known_id = people["name"].iat[position], people["id"].iat[position]
            return Message("who.with-id", name=name, id=known_id) if known_id else name

        persons = [known.register.root(person) for person in known.register.find(who.strip())]
        if len(persons) != 1:  # by a part of the name, or else a refusal that names those who fit
            persons = find_player(people.assign(identity=people.index), who, path, label).index.tolist()
        return known.table.index.isin(persons)

    with locked_archive(path):
        archive = open_archive(path, facts, Request(choice.month, keep))
        if not skip_faulty:
            refuse_errors(archive.problems)
        last = {replay.speed: month for replay, month in chosen_months(archive, choice)}
        first = -np.inf if choice.month is None else choice.month
        history = histories(
            archive, keep(archive.people), last, corrections_table(archive, corrections(archive)), first=first
        )
    if choice.month is None and not event:
        return history
    months, games = history.months, history.games
    if event:
        is_chosen = games["event"].isin([name for name in games["event"].unique() if _has_words(name, event)])
        games = games[is_chosen]
        months = months.merge(games[["speed", "month"]].astype(str).drop_duplicates())
        months["working"] = _naming_other_events(months, history.games[~is_chosen])
    if months.empty:
        raise Refusal(problem("nothing-to-explain", path, who=who))
    return replace(history, months=months, games=games, earlier=history.earlier[:0])


def _naming_other_events(months: pd.DataFrame, not_shown: pd.DataFrame) -> np.ndarray:
    """Returns each month's working, after a sentence that names its events among the games `not_shown`."""
    workings = []
    for month in months.itertuples():
        events = not_shown["event"][(not_shown["speed"] == month.speed) & (not_shown["month"] == month.month)]
        if len(events):
            workings.append(sentences([Message("history.other-events", events=list(events.unique())), month.working]))
        else:
            workings.append(month.working)
    return objects(workings)
