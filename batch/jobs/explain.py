"""Finds the player whom the officer means, in some events or in an archive."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from batch.archive.history import histories
from batch.inbox.files import find_inputs
from batch.jobs.lists import Choice, chosen_months, opened
from batch.jobs.one_event import rated_in
from batch.model.lists import Histories
from batch.model.messages import Message, Text
from batch.model.names import name_key
from batch.model.problems import ERROR, Problem, Refusal
from batch.model.results import RatedEvent
from batch.people.search import find_player
from batch.prepare.desk import Options, open_desk


def explain_events(
    paths: Iterable[Path], who: str, options: Options
) -> tuple[list[tuple[RatedEvent, int]], list[Problem]]:
    """Each event that the player is in, with their position; and any errors."""
    paths, problems, found = list(paths), list[Problem](), []
    try:
        desk = open_desk(options)
        files, problems = find_inputs(paths, options.files)
        if events := [rated for file in files for rated in rated_in(file, desk, problems)]:
            people = pd.concat([_people(rated.players, at) for at, rated in enumerate(events)], ignore_index=True)

            def label(at: int) -> Message:
                code = "who.entrant-in" if len(events) > 1 else "who.entrant"
                return Message(
                    code, name=people["name"][at], no=people["no"][at], event=events[people["event"][at]].info.name
                )

            rows = find_player(people, who, paths[0], label).drop_duplicates(["event", "person"])
            found = [(events[row.event], row.person) for row in rows.itertuples()]
    except Refusal as refusal:
        problems += refusal.problems
    return found, [one for one in problems if one.severity == ERROR]


def _people(players: pd.DataFrame, event: int) -> pd.DataFrame:
    keys = players["name"].map(name_key)[players["person"]].set_axis(players.index)
    namesake = players["person"].groupby(keys).transform("nunique") > 1
    identity = keys.mask(namesake, f"{event} " + players["person"].astype(str))
    return players[["no", "id", "name", "person"]].assign(event=event, identity=identity)


def explain_history(path: Path, facts: Path | None, who: str, speed: str | None) -> Histories:
    """Raises Refusal."""
    with opened(path, facts) as archive:
        people = archive.people.table[~archive.people.table["pending"]]

        def label(at: int) -> Text:
            name, known_id = people["name"].iat[at], people["id"].iat[at]
            return Message("who.with-id", name=name, id=known_id) if known_id else name

        keep = archive.people.table.index.isin(
            find_player(people.assign(identity=people.index), who, path, label).index
        )
        replays = archive.replay(keep=keep)
        last = {replay.speed: month for replay, month in chosen_months(archive, replays, Choice(speed=speed))}
        return histories(archive, replays.values(), keep, last)
