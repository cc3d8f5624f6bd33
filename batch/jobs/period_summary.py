"""Totals several events as one period, for each player who can be followed across them."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from batch.model.event import Event, EventInfo, Source
from batch.model.names import name_key
from batch.model.packed import Packed
from batch.model.problems import Problem, problem
from batch.model.results import Period, RatedEvent
from batch.period.from_files import for_period, rate_from_files
from batch.period.period_checks import check_runaways
from batch.period.replay import Replay
from batch.period.totals import player_totals

_LONGEST_PERIOD_DAYS = 62


@dataclass(frozen=True)
class Contribution:
    """The little of an event that the period needs, so that a long run does not keep whole events."""

    info: EventInfo
    columns: Packed[Event]
    players: int
    rated_games: int
    assumed_k: int
    page: str = ""  # the file name of its report


def contribution(event: Event, rated: RatedEvent, public: bool) -> Contribution:
    """Returns what the period needs of an event. If it is `public`, hidden players are not counted."""
    columns = for_period(event, rated)
    players = rated.players["person"].nunique()
    if public:
        players -= len(set(rated.hidden))
    rated_games = int(rated.games["expected"].notna().sum()) // 2
    return Contribution(rated.info, Packed(columns), players, rated_games, rated.assumed_k)


def total_period(contributions: list[Contribution], refused: list[str], public: bool) -> Period:
    """Rates one period for each speed and family of rules. If it is `public`, hidden players have no row."""
    by_start = sorted(contributions, key=lambda event: event.info.start or date.max)
    problems = []
    by_list: dict[tuple[str, str], list[Contribution]] = {}
    for event in by_start:
        by_list.setdefault((event.info.speed, event.info.edition.family or event.info.edition.name), []).append(event)
    ends = [event.info.end for event in by_start if event.info.end and event.info.edition.per != "game"]
    if ends and (max(ends) - min(ends)).days > _LONGEST_PERIOD_DAYS:
        problems.append(problem("several-periods", first=min(ends), last=max(ends)))
    tables = []
    for group in by_list.values():
        replay = rate_from_files([event.columns.unpack() for event in group])
        tables.append(_players(replay, [event.page for event in group]))
        problems += _runaways(replay)
    players = pd.concat(tables, ignore_index=True)
    if public:
        players = players[~players["is_hidden"]].reset_index(drop=True)
    return Period(pd.DataFrame(map(_event_row, by_start)), players, tuple(problems), tuple(refused))


def _event_row(event: Contribution) -> dict[str, object]:
    info = event.info
    return {
        "event": info.label,
        "start": str(info.start or ""),
        "end": str(info.end or ""),
        "speed": info.speed,
        "rules": info.edition.name,
        "public_rules": info.edition.public_name,
        "players": event.players,
        "games": event.rated_games,
        "assumed_k": event.assumed_k,
        "file": Path(info.source.file).name,
        "page": event.page,
    }


def _runaways(replay: Replay) -> list[Problem]:
    """Returns what the archive's check finds, as problems of no one file, since each event is sound alone."""
    check_runaways(replay.events, replay.people, [replay])
    problems = replay.events.all_problems
    return [Source("").problem_of(problem.message) for problem in problems if problem.code == "rating-runs-away"]


def _players(replay: Replay, pages: list[str]) -> pd.DataFrame:
    """Returns one list's rows by name, each with the player's card in their last event."""
    seats, person = replay.events.players, replay.people.of_seat
    totals = player_totals(replay)
    in_points = {key: totals[key] / 100 for key in ("score", "expected", "change", "change_at_k40")}
    who = seats[["id", "name", "title", "federation", "event", "position"]].replace("", np.nan).groupby(person).last()
    table = totals.join(who).assign(
        **in_points,
        speed=replay.speed,
        page=[pages[event] for event in who["event"]],
        is_hidden=seats["is_hidden"].groupby(person).any(),
    )
    table = table.loc[pd.unique(person)]  # namesakes stand in the order of their first events
    return table.loc[table["name"].map(name_key).sort_values(kind="stable").index]
