"""Chooses the list of FIDE's that fits an event, and reads the rows that its players may be on."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from batch.model.event import EventInfo
from batch.model.months import first_day, month_of
from batch.model.schemas import RATING_COLUMNS
from batch.people.fide_identity import Identity, identify_players, like_names
from batch.people.likeness import spellings
from batch.prepare.list_kinds import OF_ANY_SPEED, speed_of_list
from batch.readers.layouts.player_lists import LARGEST_START_LIST, PlayerList
from batch.readers.values.written_months import month_in

_SHORTEST_ID = 6  # digits
_SAMPLE = 200  # the rows that are read to tell what kind of list it is


@dataclass(frozen=True)
class FideSource:
    """A list, and what it can tell about an event of one speed."""

    players: PlayerList
    month: date | None
    rating_key: str  # its column for that speed; "" if it has none
    names_fide_ids: bool  # whether its IDs are said to be FIDE's
    has_only_rated: bool  # as FIDE's lists of one speed, which leave out the unrated
    has_titles: bool

    @property
    def name(self) -> str:
        return Path(self.players.info.source.file).name


def may_be_fides(listed: PlayerList) -> bool:
    """Whether it is a rating list whose IDs are not said to be national ones, and may be FIDE's."""
    if listed.is_numbered or not len(listed) or listed.rows(np.arange(1)).find("fide_id", "id") is None:
        return False
    ids = listed.ids[:_SAMPLE]
    has_long_ids = sum(own.isdecimal() and len(own) >= _SHORTEST_ID for own in ids) > len(ids) / 2
    return all(ids) and (has_long_ids or len(listed) > LARGEST_START_LIST)


def best_source(lists: Sequence[PlayerList], info: EventInfo) -> FideSource:
    """Returns the list to compare with: of the event's speed and month if there is one, and then the longest."""

    def merit(source: FideSource) -> tuple[int, ...]:
        is_of_month = bool(source.month and info.start and month_of(source.month) == month_of(info.start))
        return source.names_fide_ids, bool(source.rating_key), is_of_month, not source.month, len(source.players)

    return max((_source(listed, info.speed) for listed in lists), key=merit)


def _source(listed: PlayerList, speed: str) -> FideSource:
    positions = np.arange(min(len(listed), _SAMPLE))
    table = listed.rows(positions)
    sample, info, _ = listed.players(positions, speed)
    keys = [key for key in RATING_COLUMNS if table.find(key)]
    fitting = [speed, *OF_ANY_SPEED] if speed_of_list(info, sample) in ("", speed) else [speed]
    return FideSource(
        listed,
        info.start or _month_in_name(info.source.file),
        next((key for key in fitting if key in keys), ""),
        table.find("fide_id") is not None,
        len(keys) == 1 and bool((sample[list(RATING_COLUMNS)] > 0).any(axis=1).all()),
        table.find("title") is not None,
    )


def _month_in_name(file: str) -> date | None:
    """Returns the month of a file that is named like players_list_2026-03.zip."""
    month = month_in(Path(file).stem)
    return first_day(month) if month else None


def found_on_list(players: pd.DataFrame, source: FideSource, speed: str) -> tuple[pd.DataFrame, list[Identity]]:
    """Returns the list's rows that matter, with that speed's `rating`, and each player's identity among them."""
    names = [own for name in players["name"] for own in spellings(name)]
    positions = source.players.find(list(players["id"]), names)
    listed = _rows(source, positions, speed)
    identities = identify_players(players, listed)
    # Nobody should be registered twice, so like names are looked for too. That is slow, and so only for the rest.
    lost = [name for name, identity in zip(players["name"], identities, strict=True) if identity.row is None]
    if alike := like_names(lost, source.players.names):
        listed = _rows(source, np.union1d(positions, alike), speed)
        identities = identify_players(players, listed)
    return listed, identities


def _rows(source: FideSource, positions: np.ndarray, speed: str) -> pd.DataFrame:
    listed, _, _ = source.players.players(positions, speed)
    return listed.assign(rating=listed[source.rating_key].fillna(0) if source.rating_key else np.nan)
