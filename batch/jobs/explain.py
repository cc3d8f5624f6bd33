"""Finds the player whom the officer means, and explains their figures."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from batch.inbox.files import find_inputs
from batch.jobs.one_file import rated_events
from batch.model.names import id_key, name_key, name_words
from batch.model.problems import ERROR, Problem, Refusal, problem, some_of
from batch.prepare.desk import Options, open_desk
from batch.reports.documents.explanation import explanation

_MOST_CANDIDATES = 25


def find_player(people: pd.DataFrame, who: str, file: str) -> pd.DataFrame:
    """The rows of one person: by number, else ID, else the whole name, else parts of it.

    `people` has `name`, `id`, `label` (to list a candidate by), `identity` and perhaps `no`. Raises Refusal.
    """
    who = who.strip()
    names = people["name"].map(name_key)
    parts = name_words(who)
    ways = (
        (people["no"].astype(str) == who if "no" in people else False)
        | ((people["id"].map(id_key) == id_key(who)) & bool(id_key(who))),
        names == name_key(who),
        names.map(lambda name: bool(parts) and all(part in name.split() for part in parts)).astype(bool),
        names.map(lambda name: bool(parts) and all(part in name for part in parts)).astype(bool),
    )
    found = next((people[fits] for fits in ways if fits.any()), people[:0])
    if found["identity"].nunique() > 1 and "no" in people and (found["no"].astype(str) == who).any():
        found = found[found["no"].astype(str) == who]  # a club's IDs can be as small as start numbers
    if found["identity"].nunique() > 1:
        candidates = some_of(list(found.drop_duplicates("identity")["label"]), _MOST_CANDIDATES)
        raise Refusal(problem("unclear-name", f'"{who}" fits several players: {candidates}.', file))
    if found.empty:
        from rapidfuzz import fuzz, process

        near = process.extract(name_key(who), names.to_dict(), scorer=fuzz.WRatio, limit=3, score_cutoff=70)
        perhaps = f" The nearest: {some_of([people['label'][row] for _, _, row in near])}." if near else ""
        raise Refusal(problem("no-such-player", f'No player fits "{who}".{perhaps}', file))
    return people[people["identity"] == found["identity"].iloc[0]]


def explain_events(paths: Iterable[Path], who: str, options: Options) -> tuple[list[str], list[Problem]]:
    """A text for each event that the player is in, and any errors."""
    paths = list(paths)
    problems: list[Problem] = []
    try:
        desk = open_desk(options)
        files, problems = find_inputs(paths, (*options.lists, options.facts))
        events = [rated for file in files for rated in rated_events(file, desk, problems)]
        errors = [found for found in problems if found.severity == ERROR]
        if not events:
            return [], errors
        people = pd.concat(
            [_people(rated.players, number, len(events) > 1) for number, rated in enumerate(events)], ignore_index=True
        )
        found = find_player(people, who, str(paths[0])).drop_duplicates(["event", "person"])
    except Refusal as refusal:
        return [], [*(found for found in problems if found.severity == ERROR), *refusal.problems]
    return [explanation(events[row.event], row.person) for row in found.itertuples()], errors


def _people(players: pd.DataFrame, event: int, several_events: bool) -> pd.DataFrame:
    keys = players["name"].map(name_key)[players["person"]].set_axis(players.index)
    namesake = players["person"].groupby(keys).transform("nunique") > 1
    where = " in " + players["event"] if several_events else ""
    return players[["no", "id", "name", "person"]].assign(
        event=event,
        identity=keys.mask(namesake, f"{event} " + players["person"].astype(str)),
        label=players["name"] + " (no. " + players["no"].astype(str) + where + ")",
    )
