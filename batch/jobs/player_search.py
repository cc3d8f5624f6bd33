"""Finds players in a snapshot, and gives a player's history without another replay."""

from dataclasses import replace

import numpy as np
import pandas as pd

from batch.archive.history import histories
from batch.jobs.snapshot import Snapshot
from batch.model.list_results import Histories
from batch.model.months import month_of
from batch.people.search import players_like


def find_players(snapshot: Snapshot, who: str) -> pd.DataFrame:
    """Returns the people who fit `who`, or everybody if it is blank, as `described` gives them.

    The highest rated are first; but those whose name is only like it come after all who have it.
    """
    assert snapshot.archive is not None
    people, register = described(snapshot), snapshot.archive.people.register
    ranked = people[~people["pending"]].sort_values(snapshot.speeds, ascending=False, kind="stable")
    if not who.strip():
        return ranked
    roots = register.roots()
    fits = ranked.index.isin(roots[[*players_like(people, who, register.keys), *register.find(who.strip())]])
    is_alike = ranked.index.isin(roots[register.with_words_like(who)])
    return pd.concat([ranked[fits], ranked[is_alike & ~fits]])


def described(snapshot: Snapshot) -> pd.DataFrame:
    """Returns everybody, with their present `club`, and their rating on each newest list in a column for its speed."""
    assert snapshot.archive is not None
    people = snapshot.archive.people
    newest_month = max((month_of(newest.month) for newest in snapshot.lists), default=0)
    ratings = {newest.speed: newest.players["rating"] for newest in snapshot.lists}
    return people.table.assign(club=people.membership.in_month(newest_month)["club"], **ratings)


def label_of(snapshot: Snapshot, person: int) -> str:
    """Returns a text that names this player in later snapshots too, where their position may differ."""
    assert snapshot.archive is not None
    register = snapshot.archive.people.register
    return register.label(register.staying(person))


def reference_to(snapshot: Snapshot, person: int) -> str:
    """Returns how a join names this player: by their ID, so that files with it follow the join, or else by label."""
    assert snapshot.archive is not None
    register = snapshot.archive.people.register
    return register.ids[register.staying(person)] or label_of(snapshot, person)


def person_with(snapshot: Snapshot, label: str) -> int | None:
    """Returns the player with that label, as the root of any who are joined; None unless exactly one has it."""
    if snapshot.archive is None:
        return None
    register = snapshot.archive.people.register
    roots = {register.root(person) for person in register.find(label)}
    return roots.pop() if len(roots) == 1 else None


def history_of(snapshot: Snapshot, person: int, first: float, last: float) -> Histories:
    """Returns the player's history between those months, without the corrections. `published_figures.py` has those."""
    archive = snapshot.archive
    assert archive is not None
    last_months = {speed: int(min(replay.newest, last)) for speed, replay in archive.replays.items()}
    keep = np.arange(len(archive.people.table)) == person
    history = histories(archive, keep, last_months, snapshot.every_correction, first=first)
    return replace(history, corrections=history.corrections[:0])
