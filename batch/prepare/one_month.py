"""One month of a long event, as an event of its own (B.02 4.1)."""

import re
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from batch.model.event import Event, EventInfo, known_last_day
from batch.model.events import with_players
from batch.model.messages import Message
from batch.model.months import first_day, month_name, month_of, months_of
from batch.model.problems import Problem, Refusal
from batch.model.schemas import NOBODY

# TRF records that count rounds or points of the whole event. The first kind is written afresh.
_RENEWED = re.compile("013|132|310")
_OF_WHOLE_EVENT = re.compile("152|2[4-9][0-9]|3[023]0|80[12]|XX[ACZ]")
_OF_ONE_PLAYER = re.compile("(?!DDD|XX|BB)[A-Z]{3} +([0-9]{1,4}) ")
_NOT_OF_A_MONTH = ("long-event", "unfinished", "rated-by-round")


def one_month(event: Event, month: int) -> Event:
    """Returns the games of that month and those who played them, with the rounds numbered from 1.

    Raises Refusal if a game has no date, or the month has no game.
    """
    info, games = event.info, event.games
    if not games["day"].any() and _lies_within(event, month):
        return event
    paired = games["opponent"] != NOBODY
    undated = games[paired & (games["day"] == 0) & (games["outcome"] != "unfinished")]
    if len(undated):
        place = undated["row"].iloc[0], undated["column"].iloc[0]
        raise Refusal(info.source.problem("cannot-convert.no-dates", *place, count=(len(undated) + 1) // 2))
    # A bye, or a game that is still to be played, goes with the first game of its round.
    round_days = games[(games["day"] > 0) & (games["round"] > 0)].groupby("round")["day"].min()
    days = games["day"].mask(games["day"] == 0, games["round"].map(round_days)).fillna(0).astype(np.int32)
    games = games.assign(day=days)[days > 0]
    months = pd.Series(months_of(games["day"]), games.index)
    of_pairings = months[games["opponent"] != NOBODY]
    if not (of_pairings == month).any():
        others = [month_name(other) for other in sorted(set(of_pairings))]
        raise Refusal(info.source.problem("cannot-convert.no-month", month=first_day(month), months=others))

    games = games[months == month]
    takes_part = games["player"][(games["opponent"] != NOBODY) | (games["points"] > 0)]
    players, games = _taking_part(event.players, games, event.players.index.isin(takes_part))
    rounds = sorted(set(games["round"].tolist()) - {0})
    games["round"] = games["round"].map({old: new for new, old in enumerate([0, *rounds])}).astype(np.int16)
    problems = [problem for problem in event.problems if _holds_for(problem, month)]
    problems += _remarks(event, games, rounds, len(event.players) - len(players))
    return Event(_info_of_month(info, players, games, len(rounds)), players, games, tuple(problems))


def _lies_within(event: Event, month: int) -> bool:
    """Whether the event is known to have begun and ended in that month."""
    start, end = event.info.start, known_last_day(event.info, event.games)
    return start is not None and end is not None and month_of(start) == month_of(end) == month


def _taking_part(players: pd.DataFrame, games: pd.DataFrame, stays: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns those players, without the whole event's ranks and points, and their games."""
    players, games = with_players(players, games[stays[games["player"]]], stays)
    players = players.assign(person=players.index, rank=np.nan, printed_points=np.nan, extra_points=np.nan)
    if "rating_then" in games:  # each round's file gave the ratings of its day
        players["rating"] = games.groupby("player")["rating_then"].first().reindex(players.index)
    return players, games


def _info_of_month(info: EventInfo, players: pd.DataFrame, games: pd.DataFrame, rounds: int) -> EventInfo:
    numbers = set(players["start_no"])

    def still_holds(line: str) -> bool:
        if about := _OF_ONE_PLAYER.match(line):
            return int(about[1]) in numbers
        return not (_RENEWED.match(line) or _OF_WHOLE_EVENT.match(line))

    start, end = date.fromordinal(games["day"].min()), date.fromordinal(games["day"].max())
    records = tuple(filter(still_holds, info.records))
    return replace(info, start=start, end=end, end_is_stated=True, rounds=rounds, records=records)


def _holds_for(problem: Problem, month: int) -> bool:
    """Whether a problem of the whole event is one of that month too."""
    if problem.message.code == "list-month":
        return month_of(problem.message.params["month"]) != month
    return problem.code not in _NOT_OF_A_MONTH


def _remarks(whole: Event, games: pd.DataFrame, rounds: list[int], absent: int) -> list[Problem]:
    """Returns how the month's file differs from the whole event's, and any of its games that lack a result."""
    source, remarks = whole.info.source, []
    if rounds and rounds[-1] != len(rounds):
        remarks.append(source.problem("one-month", rounds=rounds))
    if absent:
        remarks.append(source.problem("one-month.absent", players=absent))
    if lost := sorted({line[:3] for line in whole.info.records if _OF_WHOLE_EVENT.match(line)}):
        remarks.append(source.problem("conversion-differs", what=Message("trf.records", codes=lost)))
    unfinished = games[games["outcome"] == "unfinished"]
    if len(unfinished):
        place = unfinished["row"].iloc[0], unfinished["column"].iloc[0]
        remarks.append(source.problem("unfinished", *place, games=(len(unfinished) + 1) // 2))
    return remarks
