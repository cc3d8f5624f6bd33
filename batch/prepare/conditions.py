"""Conditions of an edition that an event may not meet. The games count as given all the same."""

from collections.abc import Iterator

import numpy as np

from batch.editions import Edition
from batch.model.event import PLAYED, Event, is_round_robin, of_players
from batch.model.problems import Problem, count_of, some_of

# Rapid and Blitz Rating Regulations 1.1: more than this many minutes for 60 moves.
_LONGER_THAN = {"rapid": 10, "blitz": 3}


def unmet_conditions(event: Event, edition: Edition) -> Iterator[Problem]:
    info, players, source = event.info, event.players, event.info.source
    low = players[players["rating"] < edition.floor]
    if len(low):
        who = some_of([f"{row.name} {row.rating:g}" for row in low.itertuples()])
        message = f"Rated below the floor of {edition.floor}: {count_of(len(low), 'player')} ({who})."
        yield source.problem("below-floor", message, low["row"].iloc[0])
    if not edition.is_fide or players["rating"].isna().all():
        return
    if info.rated_internationally is False:
        yield source.problem("not-rated-internationally", "The file says that the event is not rated internationally.")
    if info.start and info.end and 0 < edition.longest_event_days <= (info.end - info.start).days:
        yield source.problem(
            "long-event", f"The event lasts {(info.end - info.start).days + 1} days, and is rated as one."
        )
    if (
        edition.round_robin_rates_unrated
        and players["rating"].isna().any()
        and is_round_robin(event.games, len(players))
    ):
        yield source.problem(
            "old-round-robin", "This round robin from before 2022 has unrated players; it is rated as a Swiss."
        )
    if info.minutes:
        yield from _time_control(event, edition, info.minutes)


def _time_control(event: Event, edition: Edition, minutes: float) -> Iterator[Problem]:
    info = event.info
    stated = f'"{info.time_control}" gives {minutes:g} minutes for 60 moves'
    if minutes <= _LONGER_THAN.get(info.speed, 0):
        yield info.source.problem("time-too-short", f"{stated}, too few for {info.speed}{edition.cite('time')}.")
    if edition.minutes_by_rating:
        games = event.games[event.games["outcome"].isin(PLAYED)]
        higher = np.fmax(*(of_players(event.players["rating"], games[side]) for side in ("player", "opponent")))
        ratings, needed = np.array(edition.minutes_by_rating).T
        short = needed[np.searchsorted(ratings, higher.fillna(0), side="right") - 1] > minutes
        if short.any():
            lowest = ratings[needed > minutes][0]
            whom = f" with a player rated {lowest} or more" if lowest else ""
            count = count_of(short.sum() // 2, "game")
            message = f"{stated}, too few for a standard game{whom}{edition.cite('time')}: {count}."
            yield info.source.problem("time-too-short", message)
