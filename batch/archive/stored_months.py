"""A period's record in the ledger, so that later runs start from its closing state and rate none of its games."""

from functools import cache, partial

import numpy as np
import pandas as pd

from batch.archive.published import Published
from batch.archive.settings import Settings
from batch.ledger.database import Ledger
from batch.ledger.paths import Move, absolute, moved_source, relative
from batch.ledger.stored_lists import derived_months, read_derived, write_derived
from batch.model.months import first_day
from batch.model.reasons import objects
from batch.period.record import Month, Played
from batch.period.replay import Replay

_STATE, _GAMES = "state", "games"
# By person, with the value for somebody who was not known yet.
_ARRAYS = {
    "previous": np.nan, "games": 0, "change": 0, "by_design": 0, "joined_at": np.nan, "ours": np.nan,
    "rating": np.nan, "highest": np.nan, "lowest": np.nan,
}  # fmt: skip
_AS_THEY_ARE = ("edition_choice", "kept", "assumed_k", "notes", "results", "reached")


def closed_months(settings: Settings, published: Published, speed: str, before: float) -> list[int]:
    """The stored periods before that month; none unless this release has stored all that are published."""
    stored = sorted(derived_months(published.ledger, speed, _STATE))
    if not stored or not set(published.months(speed)) <= set(stored):
        return []
    if speed in settings.lists and settings.lists[speed].month != stored[0]:
        return []
    # An event that is earlier than a list which begins with nobody makes it begin earlier.
    return [month for month in stored if month < before] if before > stored[0] + 1 else []


def store_month(ledger: Ledger, speed: str, record: Month, people: int) -> None:
    """Stores a period's record for the first `people` keys, which are those that the ledger has."""
    state = {key: getattr(record, key) for key in _AS_THEY_ARE}
    for key in (*_ARRAYS, "births"):
        by_person = getattr(record, key)
        if by_person is not None:
            state[key] = by_person[:people]
    state |= {"closing": record.closing[:people], "at_start": record.at_start[record.at_start.index < people]}
    for key in ("findings", "clauses"):
        state[key] = [(what, rows.to_numpy()) for what, rows in getattr(record, key).items()]
    state["players"] = np.unique(record.played.games["person"])
    write_derived(ledger, speed, record.month, _STATE, state)
    played = _moved(record.played, partial(relative, folder=ledger.folder))
    write_derived(ledger, speed, record.month, _GAMES, list(played))


def load_month(ledger: Ledger, replay: Replay, month: int) -> Month:
    """A stored period's record, with a blank row for everybody who has come since. Its games are read on demand."""
    state = read_derived(ledger, replay.speed, month, _STATE)
    known, size = len(state["closing"]), len(replay.people.table)
    for key in _ARRAYS.keys() & state.keys():
        state[key] = np.append(state[key], np.full(size - known, _ARRAYS[key], dtype=state[key].dtype))
    for key in ("findings", "clauses"):
        state[key] = {what: pd.Index(rows) for what, rows in state[key]}
    state["births"] = np.append(state["births"], replay.births(month)[known:])
    if size > known:
        state["closing"] = _with_newcomers(state["closing"], replay, month)

    @cache
    def played() -> Played:
        stored = Played(*read_derived(ledger, replay.speed, month, _GAMES))
        return _moved(stored, partial(absolute, folder=ledger.folder))

    return Month(month, replay.edition_for(month, *state["edition_choice"]), load_played=played, **state)


def _with_newcomers(closing: pd.DataFrame, replay: Replay, month: int) -> pd.DataFrame:
    blank = replay.blank_state(month)[len(closing) :].assign(year=float(first_day(month).year))
    blank = replay.system.settle(blank, replay.edition_of_list(month))
    return pd.concat([closing, blank.reindex(columns=closing.columns).astype(closing.dtypes)], ignore_index=True)


def _moved(played: Played, move: Move) -> Played:
    """The games, with their files' paths made relative or absolute."""
    sources = objects([moved_source(source, move) for source in played.events["source"]])
    return played._replace(events=played.events.assign(source=sources))
