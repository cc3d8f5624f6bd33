"""Rates several events as one period where there is no archive, so that every rating comes from the files."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from batch.editions import facts_of_systems, goes_by_last_day
from batch.editions.choice import on_days
from batch.editions.list_rules import ListRules
from batch.facts.workbook_layout import Facts
from batch.ledger.people import StoredPeople
from batch.model.edition import Edition
from batch.model.event import Event, EventInfo, of_players
from batch.model.events import Events
from batch.model.months import Calendar, month_of
from batch.model.results import RatedEvent
from batch.model.schemas import KNOWN_PEOPLE, NOBODY, PERIOD_ENTRIES, PERIOD_SIDES, frame
from batch.people.ids import IdScheme
from batch.period.identify import Background, find_people
from batch.period.listed_people import enter_lists
from batch.period.placing import place
from batch.period.plan import ListPlan
from batch.period.replay import Replay
from batch.period.step import RatingsUsed
from batch.rules.systems import system_of

_OF_PLAYERS = (
    "no", "row", "id", "name", "title", "federation", "sex", "born", "rating", "fide_rating", "standard", "rapid",
    "borrowed", "made_up", "k", "rated_games", "peak", "minutes",
)  # fmt: skip
_OF_GAMES = ("slot", "row", "round", "day", "outcome", "left_out", "barred", "minutes")
_AS_RATED = {"rating_then": "rating", "opponent_then": "opponent_rating", "k_then": "k_listed"}


def for_period(event: Event, rated: RatedEvent) -> Event:
    """Returns what a period needs of a prepared event and its own figures. A player who entered twice gets one seat.

    The frames have the known columns of PERIOD_ENTRIES and PERIOD_SIDES.
    """
    person, figures = event.players["person"], rated.players.sort_index()
    players = event.players[[*_OF_PLAYERS, *facts_of_systems()]].assign(
        k_listed=figures["k_listed"],
        k_if_new=figures["k_if_new"],
        k_assumed=figures["k_assumed"] & (figures["games"] > 0),
        position=person,
        is_hidden=person.isin(rated.hidden),
    )
    seat = person.rank(method="dense").astype(int) - 1
    games = rated.games[[key for key in _OF_GAMES if key in event.games]].assign(
        **{key: rated.games[source] for key, source in _AS_RATED.items()},
        player=of_players(seat, rated.games["player"], NOBODY),
        opponent=of_players(seat, rated.games["opponent"], NOBODY),
    )
    return Event(rated.info, players[person == person.index], games)


def rate_from_files(parts: Sequence[Event]) -> Replay:
    """Returns a list that began with nobody, rated for one period.

    The events are as `for_period` gives them, of one list, and in date order.
    """
    events, infos = _joined(parts), [part.info for part in parts]
    last = infos[-1]
    calendar = _one_period(events)
    placements = place(events, {last.speed: calendar}, range(len(infos)), [None] * len(infos))
    placements["rules"] = [_rules_label(info, position) for position, info in enumerate(infos)]

    # The officer's answers are in the prepared events already.
    no_facts, nobody = Facts(Path()), StoredPeople(frame(KNOWN_PEOPLE, 0), [], {})
    listed = enter_lists(nobody, [], no_facts, IdScheme())
    people = find_people(events, placements, listed, no_facts, Background(), may_ask=False)

    by_label = dict(zip(placements["rules"], infos, strict=True)) | {"": last.but(monthly_editions=())}
    plan = ListPlan(
        last.speed,
        calendar,
        ListRules(guests_join=True, lift_2024=False),
        has_opening=False,
        edition_in_files=partial(_edition, by_label),
        files_are_lists=system_of(last.edition).rounds_once(last.edition),
    )
    latest = events.players["rating"].groupby(people.of_seat).last()
    if plan.files_are_lists:
        events.games = _games_as_in_files(events, latest)
    replay = Replay(plan, events, placements, people)
    if plan.files_are_lists:
        replay.standing.update(latest.index, rating=latest)  # to which the period's change is added
    replay.run(calendar.after(calendar.opening), RatingsUsed.of(events.players), np.ones(len(latest), dtype=bool))
    return replay


def _joined(parts: Sequence[Event]) -> Events:
    players = pd.concat([part.players for part in parts], keys=range(len(parts)), names=["event"])
    games = pd.concat([part.games for part in parts], keys=range(len(parts)), names=["event"])
    players, games = (rows.reset_index("event").reset_index(drop=True) for rows in (players, games))
    first_seat = np.searchsorted(players["event"], games["event"])
    games["player"] += first_seat
    games["opponent"] = games["opponent"].mask(games["opponent"] != NOBODY, games["opponent"] + first_seat)
    # Who somebody is goes by all that the lists and the officer have added to the file.
    players = players.assign(file_born=players["born"], file_federation=players["federation"])
    players, games = frame(PERIOD_ENTRIES, len(players), dict(players)), frame(PERIOD_SIDES, len(games), dict(games))
    # Only an archive rates an event for one of its players alone.
    return Events([part.info.but(only_for="") for part in parts], players, games, [[] for _ in parts])


def _one_period(events: Events) -> Calendar:
    """Returns a calendar whose first period is long enough for all the games."""
    days = [day for info in events.infos for day in (info.start, info.end) if day]
    days += [date.fromordinal(day) for day in events.games["day"].unique() if day]
    months = [month_of(day) for day in days or [events.infos[-1].day_for_rules or date.today()]]
    return Calendar(min(months), period=max(months) - min(months) + 1)


def _rules_label(info: EventInfo, position: int) -> str:
    """Returns a label that events share if they have the same rules, so that they can be rated in one step."""
    if info.monthly_editions:
        return f"event {position}"
    return f"{info.edition.name} {month_of(info.end) if info.end else ''}"


def _edition(infos: Mapping[str, EventInfo], day: date, label: str) -> Edition:
    """Returns the edition of the events with that label on a day. It has the run's options, such as --tau."""
    info = infos[label]
    begun = [edition for first, edition in info.monthly_editions if first <= day]
    edition = begun[-1] if begun else info.edition
    return on_days(edition, day, day) if goes_by_last_day(edition) and info.start else edition


def _games_as_in_files(events: Events, latest: pd.Series) -> pd.DataFrame:
    """Returns the games with the ratings and the start of their own event, as its report has them.

    Those that a rated player played while unrated are left out.
    """
    games = events.games
    last_day = games["start"].to_numpy().max(initial=0)  # an event without a date comes last
    start = events.spread([info.start.toordinal() if info.start else last_day for info in events.infos], games)
    goes_by_month = events.spread([bool(info.monthly_editions) for info in events.infos], games)
    games = games.assign(
        start=games["start"].where(goes_by_month, start),
        in_file=games["rating_then"],
        opponent_in_file=games["opponent_then"],
    )
    was_unrated = games["in_file"].isna() & games["person"].map(latest).notna()
    return games[~was_unrated].reset_index(drop=True)
