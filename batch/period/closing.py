"""From a period's ratings to its list: the system's own steps, adjustments, and any list that is given."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from batch.facts.player_answers import k_typed_for_list
from batch.model.edition import Edition
from batch.model.event import Origin
from batch.model.list_results import GivenList
from batch.model.messages import Message, rating_or_unrated
from batch.model.months import first_day, month_of
from batch.model.problems import Refusal
from batch.period.earlier_facts import games_so_far, peaks, with_career_games
from batch.period.record import INACTIVE_AFTER_MONTHS, Month

if TYPE_CHECKING:
    from batch.period.replay import Replay


def close(replay: "Replay", record: Month) -> None:
    """Ends a period and makes its list. The closing state is left in the record."""
    standing, system, calendar, month = replay.standing, replay.system, replay.calendar, record.month
    coming = replay.edition_of_list(month)
    standing.players = standing.players.assign(year=float(first_day(month).year))
    if month == calendar.opening:
        _open(replay, coming)
    else:
        lift_on = coming.lift_on if replay.plan.rules_of(month).lift_2024 else None
        is_due = lift_on and calendar.before(month) < month_of(lift_on) <= month
        system.end_period(standing, record.edition, coming if is_due else None)
    _adjust(replay, month)
    if month != calendar.opening and (official := replay.lists.get(month)):
        record.ours = replay.shown()
        _take_list(replay, official, Message("k.official", file=Path(official.file).name), coming, record)
    _keep_published(replay, record)
    typed = {
        person: k
        for person, k, day in k_typed_for_list(replay.people.answers, replay.speed, coming)
        if month == (calendar.in_force(day.toordinal()) if day else calendar.opening)
    }
    system.take(standing, pd.DataFrame({"k": typed}, dtype=float), Origin.FACTS.message, coming)
    system.open_list(standing, month, coming)
    record.closing, record.results, record.rating = standing.players, standing.results, replay.shown()
    record.notes, standing.notes = standing.notes, {}
    record.highest = record.lowest = np.fmax(record.rating, record.joined_at)
    if before := replay.months.get(calendar.before(month)):
        record.highest, record.lowest = np.fmax(record.highest, before.highest), np.fmin(record.lowest, before.lowest)


def _open(replay: "Replay", edition: Edition) -> None:
    """Takes the opening list, and what the earlier lists add to it: the games so far, and a higher peak."""
    standing, month, opening = replay.standing, replay.calendar.opening, replay.opening_players
    earlier = replay.people.earlier
    rows = with_career_games(earlier.ratings({replay.speed: month})) if earlier else None
    if rows is not None:
        games = games_so_far(rows, opening["rating"], replay.calendar.before(month), edition)
        standing.take_known(games.to_frame("rated_games"))
    if month in replay.lists:
        _take_list(replay, replay.lists[month], Message("k.opening"), edition)
    if rows is not None:
        # After the list, so that a K which it states is ended by the rule that this peak calls for.
        highest = peaks(rows, opening["rated_games"], replay.system.peak_counts_above)
        standing.update(highest.index, peak=np.fmax(highest, standing.players["peak"].loc[highest.index]))


def _take_list(
    replay: "Replay", given: GivenList, source: Message, edition: Edition, replaced: Month | None = None
) -> None:
    """Replaces the ratings with a given list's. Whoever is not on it is unrated."""
    standing, system, players = replay.standing, replay.system, given.players
    ours, theirs = standing.players["rating"], players["rating"].reindex(standing.players.index)
    # A published floor says nothing against the true rating below it.
    is_hidden = (system.published(ours.to_numpy(), edition) == theirs) & (ours < theirs)
    standing.players = standing.players.assign(rating=theirs.mask(is_hidden, ours))
    standing.update(players.index[players["rating"].isna()], was_unrated=True)
    standing.results = standing.results[standing.results["person"].map(standing.players["rating"]).isna()]
    system.take(standing, players.assign(k=players["k"].where(players["rating"].notna())), source, edition)
    if replaced:  # a change that we did not make shows games that we have not seen
        official = replay.shown()
        moved = ~np.isnan(official) & (official != replaced.ours) & (official != replaced.previous)
        standing.update(np.flatnonzero(moved), last_played=given.month)
    standing.update(players.index[players["inactive"] > 0], last_played=given.month - INACTIVE_AFTER_MONTHS)


def _adjust(replay: "Replay", month: int) -> None:
    """Applies the officer's adjustments of that month: a change, a new rating, or 0 for unrated."""
    standing = replay.standing
    for adjustment in replay.adjustments_in(month):
        person = replay.people.register.root(adjustment.person)
        before = standing.players.loc[person, "rating"]
        if adjustment.rating is not None:
            after = adjustment.rating or np.nan
        elif np.isnan(before):
            raise Refusal(adjustment.fault("change", "bad-facts.unrated", who=adjustment.player))
        else:
            after = before + adjustment.change
        standing.update([person], rating=after)
        standing.drop_results([person])
        ratings = {"before": rating_or_unrated(before), "after": rating_or_unrated(after)}
        standing.note([person], [Message("month.adjusted", **ratings, reason=adjustment.reason.rstrip("."))])


def _keep_published(replay: "Replay", record: Month) -> None:
    """Restores the published figures that the officer has chosen to keep.

    Each is a shift, so that a later act on that month still moves the rating by what it should.
    """
    standing, plan = replay.standing, replay.plan
    if record.month in plan.to_keep:
        shown = pd.Series(replay.shown(), dtype=float)
        wanted = plan.to_keep[record.month].reindex(shown.index)
        record.kept = pd.DataFrame({"shift": wanted - shown, "rating": wanted})[wanted.fillna(0) != shown.fillna(0)]
    else:
        record.kept = plan.kept.get(record.month, record.kept)
    if record.kept.empty:
        return
    people, before = record.kept.index.to_numpy(), replay.shown()
    shifted = standing.players["rating"].loc[people] + record.kept["shift"]
    standing.update(people, rating=shifted.fillna(record.kept["rating"]))
    standing.note(people, [Message("month.kept", ours=rating_or_unrated(ours)) for ours in before[people]])
