"""What can be judged only once the players' ratings are known: their source, and the conditions of the edition."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from batch.model.event import is_round_robin, was_played
from batch.model.events import Events
from batch.model.problems import ERROR, WARNING
from batch.prepare.context import RunContext
from batch.prepare.rating_columns import NATIONAL, filled_ratings
from batch.readers.languages.headings import may_be_national
from batch.rules.eligibility import is_too_fast
from batch.rules.systems import system_of


def check_conditions(events: Events, context: RunContext, may_lack_ratings: Collection[int] = ()) -> None:
    """Reports doubtful ratings, and the edition's conditions that an event does not meet.

    It leaves no game out: the rules decide which count. The events in `may_lack_ratings` are not faulted for
    having no rated player.
    """
    players = events.players
    for player in players[players["rating_doubt"] != ""].itertuples():
        events.report(player.event, "unclear-rating", player.row, name=player.name, why=player.rating_doubt)

    is_rated = players["rating"].notna()
    rated = events.count(players, is_rated)
    unrated = events.count(players, ~is_rated)
    rated_by_file = events.count(players, is_rated & ~players["settled"])
    floor = events.spread([info.edition.floor for info in events.infos])
    below_floor = dict(list(players[players["rating"] < floor].groupby("event")))
    too_fast = _sides_too_fast(events)
    starting_rating = events.spread([info.edition.starting_rating for info in events.infos])
    started = events.count(players, players["made_up"] & (players["rating"] == starting_rating))

    for event, info in enumerate(events.infos):
        if not rated[event] and event not in may_lack_ratings:
            _report_no_ratings(events, event, context)
        if started[event] and info.edition.start_is_officers:
            events.report(event, "start-rating", players=started[event], rating=info.edition.starting_rating)
        if rated_by_file[event] and info.edition.is_fide and not context.wants_national(info.edition):
            _check_kind_of_ratings(events, event)
        if info.monthly_editions:
            events.report(event, "rated-by-round", months=len(info.monthly_editions))
        if event in below_floor:
            _report_below_floor(events, event, below_floor[event])
        if rated[event] and info.edition.is_fide:
            _check_fides_conditions(events, event, context, too_fast[event], has_unrated=unrated[event] > 0)


def _report_no_ratings(events: Events, event: int, context: RunContext) -> None:
    """Reports an event in which nobody is rated, unless an unreadable rating already explains that."""
    info, players = events.infos[event], events.players_of(event)
    if any(problem.code == "unreadable-rating" for problem in events.problems[event]):
        return
    if players["settled"].all():  # the event's own start list says so, and nothing is missing
        events.report(event, "no-ratings.unrated", severity=WARNING)
        return

    if filled_ratings(players):  # a start rating would take the place of real ones
        code = "no-ratings.other-kind"
    elif context.archive and context.archive.rules.start_rating:
        code = "no-ratings.published"
    elif context.archive:
        code = "no-ratings.archive"
    elif context.lists:
        code = "no-ratings.lists"
    else:
        code = "no-ratings"
    # Under a system that starts everybody from some rating, a field that no list knows can be rated.
    can_be_rated = (context.lists or context.archive) and (
        system_of(info.edition).starts_newcomers or info.published_on
    )
    events.report(event, code, severity=WARNING if can_be_rated else ERROR, speed=info.speed)


def _report_below_floor(events: Events, event: int, players: pd.DataFrame) -> None:
    """B.02 7.2.1: no list has a rating below the floor."""
    floor = events.infos[event].edition.floor
    who = [f"{player.name} {player.rating:g}" for player in players.itertuples()]
    events.report(event, "below-floor", players["row"].iloc[0], floor=floor, players=len(who), who=who)


def _check_kind_of_ratings(events: Events, event: int) -> None:
    """Warns of any sign that the file's ratings are not FIDE's."""
    info = events.infos[event]
    if info.rating_key == NATIONAL:
        events.report(event, "not-fide-ratings")
    elif info.is_online and (events.players_of(event)["fide_id"] == "").all():
        events.report(event, "not-fide-ratings.online")
    elif info.pairing_ratings and info.rating_key == "rating":
        events.report(event, "not-fide-ratings.pairing")
    elif may_be_national(heading := info.rating_headings.get(info.rating_key, "")):
        events.report(event, "not-fide-ratings.heading", heading=heading)


def _check_fides_conditions(events: Events, event: int, context: RunContext, too_fast: int, has_unrated: bool) -> None:
    """Reports what FIDE would object to. `too_fast` counts the sides of games that B.02 1.1 leaves unrated."""
    info = events.infos[event]
    edition = info.edition
    if info.rated_internationally is False:
        events.report(event, "not-rated-internationally")

    # B.02 4.1: an event of over 30 days is rated month by month.
    is_rated_monthly = bool(info.monthly_editions or context.archive)
    if not is_rated_monthly and 0 < edition.longest_event_days < info.days:
        events.report(event, "long-event", days=info.days)

    # B.02 8.52 of 2014 rates the unrated players of a round robin in a way of its own. We rate it as a Swiss.
    has_old_rule = edition.round_robin_rates_unrated and has_unrated
    if has_old_rule and is_round_robin(events.games_of(event), len(events.players_of(event))):
        events.report(event, "old-round-robin")

    # B.02 1.1: the higher the ratings, the more time each player must have.
    if too_fast:
        lowest = next(rating for rating, needed in edition.minutes_by_rating if needed > (info.minutes or 0))
        stated = {"control": info.time_control, "minutes": info.minutes, "article": edition.cite("time")}
        code = "time-too-short.rated" if lowest else "time-too-short.standard"
        events.report(event, code, lowest=lowest, games=too_fast // 2, **stated)

    if edition.borrows_standard and has_unrated:
        _ask_for_standard_ratings(events, event, context)


def _sides_too_fast(events: Events) -> list[int]:
    """By event: how many sides of played games are too fast for their players' ratings (B.02 1.1)."""
    games, ratings = events.games, events.players["rating"].to_numpy()
    if "minutes" not in games:
        return [0] * len(events.infos)
    # An event that is rated month by month has the ratings of each round.
    rating = games.get("rating_then", ratings[games["player"]])
    opponent_rating = games.get("opponent_then", ratings[games["opponent"]])

    is_short = np.zeros(len(games), dtype=bool)
    editions_by_limits = {info.edition.minutes_by_rating: info.edition for info in events.infos}
    for limits, edition in editions_by_limits.items():
        has_limits = events.spread([info.edition.minutes_by_rating == limits for info in events.infos], games)
        is_short = is_short | (has_limits & is_too_fast(rating, opponent_rating, games["minutes"], edition))
    return events.count(games, is_short & was_played(games) & games["left_out"].isna()).tolist()


def _ask_for_standard_ratings(events: Events, event: int, context: RunContext) -> None:
    """Rapid and Blitz 7.2.1: an unrated player is rated with their standard rating. Asks where that is unknown."""
    if context.archive and "standard" in context.archive.speeds:  # the archive looks in its standard list
        return
    players = events.players_of(event)
    names = players["name"][may_have_standard(players)].tolist()
    if names:
        article = events.infos[event].edition.cite("borrowed")
        events.report(event, "standard-unknown", players=len(names), names=names, article=article)


def may_have_standard(players: pd.DataFrame) -> pd.Series:
    """Marks the unrated players of whose standard rating neither the file, a list nor the officer says anything."""
    return players["rating"].isna() & ~players["standard_known"]
