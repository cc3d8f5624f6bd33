"""Checks that need to know who is who, or what the lists say."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from batch.model.distinct_rows import run_starts
from batch.model.events import Events
from batch.model.months import Calendar, month_name
from batch.model.problems import NOTE, has_error
from batch.model.schemas import ON_NO_LIST
from batch.people.entrants import report_spellings
from batch.period.identify import People
from batch.period.replay import Replay
from batch.period.step import RatingsUsed
from batch.prepare.conditions import check_conditions
from batch.prepare.context import RunContext
from batch.prepare.list_lookup import not_in_list
from batch.prepare.pairings import check_pairings
from batch.rules.runaway import runaway_message
from batch.rules.systems import system_of

_LONG_GAP_MONTHS = 10
UNKNOWN_FIELD = "not-in-list.most"


def check_people(events: Events, people: People, wanted: np.ndarray) -> None:
    """Reports two spellings that turn out to be one player, who may have met or played at once.

    `wanted` is a mask of the events.
    """
    is_known = ~np.append(people.table["pending"], True)[people.of_seat]
    report_spellings(events, people.of_seat, is_known & events.spread(wanted))
    seats = pd.DataFrame({"event": events.players["event"], "person": people.of_seat})[people.of_seat >= 0]
    if not seats.duplicated().any():
        return
    for game in events.games[events.games["person"] == events.games["other"]].itertuples():
        who = people.table.iloc[game.person]
        events.report(game.event, "no-such-opponent.self", game.row, game.column, who=who["name"] or who["id"])
    first_seat = events.players["person"].copy()
    first_seat[seats.index] = seats.assign(seat=seats.index).groupby(["event", "person"])["seat"].transform("first")
    check_pairings(events, first_seat)


def long_gaps(events: Events, placements: pd.DataFrame, calendars: Mapping[str, Calendar]) -> None:
    """Reports games on a list of their own, long after the others, as a mistyped year would put them."""
    games = events.games[["event", "month", "row", "column"]]
    # Most games follow one of their own event and month. Dropping those first saves much time and memory.
    starts = run_starts(games["event"].to_numpy(), games["month"].to_numpy())
    firsts = games.take(starts).drop_duplicates(["event", "month"])
    firsts = firsts[firsts["month"] != ON_NO_LIST]
    for speed, of_speed in firsts.groupby(firsts["event"].map(placements["speed"])):
        calendar = calendars[speed]
        played = np.union1d(of_speed["month"], [calendar.opening, *calendar.fixed])
        if len(played) < 2 or played[-1] - played[-2] - calendar.period < _LONG_GAP_MONTHS:
            continue
        months = {"month": month_name(played[-1]), "before": month_name(played[-2])}
        for game in of_speed[of_speed["month"] == played[-1]].head(1).itertuples():
            events.report(game.event, "long-gap", game.row, game.column, event=events.infos[game.event].name, **months)


def check_as_rated(
    events: Events, people: People, used: RatingsUsed, context: RunContext, wanted: Collection[int]
) -> None:
    """Reports on the `wanted` events under the ratings that their players had, as `rate` would with those lists."""
    players = events.players
    is_pending = np.append(people.table["pending"], False)[people.of_seat]
    settled = players["settled"].to_numpy() | used.is_listed
    as_rated = players.assign(
        rating=used.rating,
        settled=settled,
        rating_doubt=players["rating_doubt"].mask(used.is_listed, ""),
        made_up=players["made_up"] & ~used.is_listed,
    )
    seen = Events(events.infos, as_rated, events.games, [[] for _ in events.infos])
    # One who is undecided may well have a rating.
    is_too_early = (events.count(players, is_pending) > 0) | (events.count(events.games) == 0)
    check_conditions(seen, context, may_lack_ratings=set(np.flatnonzero(is_too_early).tolist()))
    is_known = settled | is_pending | (people.of_seat < 0) | ~np.isnan(used.rating)
    if not is_known.all():
        for given in people.lists:
            is_known |= np.isin(people.of_seat, given.players.index)
    unknown, sizes = events.count(players, ~is_known), events.count(players)
    for event in wanted:
        info = events.infos[event]
        events.problems[event] += seen.problems[event]
        # Where the event is refused because nobody has a rating, their names would add nothing.
        is_refused = has_error(problem for problem in seen.problems[event] if problem.code == "no-ratings")
        if unknown[event] and not info.rating_key and not is_refused:
            seats = events.span(players, event)
            is_most = 2 * unknown[event] > sizes[event] and not info.is_game_list and not info.published_on
            code = UNKNOWN_FIELD if is_most and not system_of(info.edition).starts_newcomers else "not-in-list"
            problem = not_in_list(info, players[seats][~is_known[seats]], code)
            # A game list seldom has ratings, and its newcomers are as a rule just that.
            events.problems[event].append(replace(problem, severity=NOTE) if info.is_game_list else problem)


def check_official_lists(replay: Replay) -> None:
    """Names those who play while unrated, only because an official list lacks them."""
    if not (lists := replay.official_lists):
        return
    events = replay.events
    for month in (month for month in replay.rated_months if month not in replay.plan.published):
        games = replay.games_of(month).drop_duplicates("player")
        for basis, sides in games[games["basis"] >= min(lists)].groupby("basis"):
            official = lists[max(listed for listed in lists if listed <= basis)]
            record, person = replay.months[basis], sides["person"].to_numpy()
            was_rated = np.isnan(record.rating[person]) & ~np.isnan(record.highest[person])
            is_lacking = was_rated & ~np.isin(person, official.players.index) & ~record.closing["was_unrated"][person]
            for event, seats in sides[is_lacking.to_numpy()].groupby("event"):
                names = events.players["name"][seats["player"]].tolist()
                events.report(event, "not-in-list.official", month=month_name(official.month), names=names)


def check_runaways(events: Events, people: People, replays: Iterable[Replay]) -> None:
    """Reports the ratings that run away on a list that is not published yet.

    Only each player's first is named, since the later ones follow from it.
    """
    by_step = [
        runaways
        for replay in replays
        for month in replay.rated_months
        for runaways in replay.months[month].runaways
        if month not in replay.plan.published
    ]
    if not by_step:
        return
    names = people.table["name"].mask(people.table["name"] == "", people.table["id"])
    runaways = pd.concat(by_step)
    for event, rows in runaways[~runaways.index.duplicated()].groupby("event"):
        events.problems[event].append(events.infos[event].source.problem_of(runaway_message(rows, names)))
