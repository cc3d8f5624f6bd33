"""What can be judged only once the players' ratings are known: their source, and the conditions of the edition."""

import numpy as np

from batch.model.book import Book
from batch.model.event import EventInfo, is_round_robin, was_played
from batch.model.problems import WARNING, Problem
from batch.prepare.desk import Desk
from batch.prepare.rating_columns import NATIONAL
from batch.rules.systems import system_of

# Rapid and Blitz Rating Regulations 1.1: more than this many minutes for 60 moves.
_LONGER_THAN = {"rapid": 10, "blitz": 3}


def check_conditions(book: Book, desk: Desk) -> None:
    """Short of an error, the games count as given."""
    players, rating = book.players, book.players["rating"].to_numpy()
    for one in players[players["rating_doubt"].to_numpy() != ""].itertuples():
        book.report(one.event, "unclear-rating", one.row, name=one.name, why=one.rating_doubt)
    is_rated = ~np.isnan(rating)
    sizes, rated, from_file = (
        book.count(players, mask) for mask in (slice(None), is_rated, is_rated & ~players["settled"].to_numpy())
    )
    low = dict(list(players[rating < book.spread([info.edition.floor for info in book.infos])].groupby("event")))
    for at, info in enumerate(book.infos):
        edition = info.edition
        if not rated[at] and not any(found.code == "unreadable-rating" for found in book.problems[at]):
            # Where the event's own start list says so, nothing is missing.
            is_known = book.players_of(at)["settled"].all()
            found = _no_ratings(info, has_lists=bool(desk.lists or desk.keeping))
            book.problems[at].append(info.source.problem("no-ratings.unrated", severity=WARNING) if is_known else found)
        if from_file[at] and edition.is_fide and not desk.wants_national(edition):
            _check_kind_of_ratings(book, at)
        if info.monthly_editions:
            book.report(at, "rated-by-round", months=len(info.monthly_editions))
        if at in low:
            who = [f"{one.name} {one.rating:g}" for one in low[at].itertuples()]
            book.report(at, "below-floor", low[at]["row"].iloc[0], floor=edition.floor, players=len(who), who=who)
        if rated[at] and edition.is_fide:
            _check_fides_conditions(book, at, has_unrated=rated[at] < sizes[at])


def _no_ratings(info: EventInfo, has_lists: bool) -> Problem:
    if not has_lists:
        return info.source.problem("no-ratings", speed=info.speed)
    # Under a system that starts everybody from some rating, a field of newcomers can be rated.
    severity = WARNING if system_of(info.edition).starts_newcomers else ""
    return info.source.problem("no-ratings.lists", severity=severity, speed=info.speed)


def _check_kind_of_ratings(book: Book, at: int) -> None:
    info = book.infos[at]
    if info.rating_key == NATIONAL:
        book.report(at, "not-fide-ratings")
    elif info.pairing_ratings and info.rating_key == "rating":
        book.report(at, "not-fide-ratings.pairing")


def _check_fides_conditions(book: Book, at: int, has_unrated: bool) -> None:
    info, edition = book.infos[at], book.infos[at].edition
    if info.rated_internationally is False:
        book.report(at, "not-rated-internationally")
    if (
        not info.monthly_editions
        and info.start
        and info.end
        and 0 < edition.longest_event_days <= (info.end - info.start).days
    ):
        book.report(at, "long-event", days=(info.end - info.start).days + 1)
    if (
        edition.round_robin_rates_unrated
        and has_unrated
        and is_round_robin(book.games_of(at), len(book.players_of(at)))
    ):
        book.report(at, "old-round-robin")
    if info.minutes:
        _check_time_control(book, at, info.minutes)


def _check_time_control(book: Book, at: int, minutes: float) -> None:
    info = book.infos[at]
    stated = {"control": info.time_control, "minutes": minutes, "article": info.edition.cite("time")}
    if minutes <= _LONGER_THAN.get(info.speed, 0):
        book.report(at, "time-too-short", speed=info.speed, **stated)
    if barred := [rating for rating, needed in info.edition.minutes_by_rating if needed > minutes]:
        games, rating = book.games_of(at), book.players["rating"].to_numpy()
        higher = np.fmax(*(rating[games[side].to_numpy()[was_played(games)]] for side in ("player", "opponent")))
        if short := np.count_nonzero(np.nan_to_num(higher) >= barred[0]):
            code = "time-too-short.rated" if barred[0] else "time-too-short.standard"
            book.report(at, code, lowest=barred[0], games=short // 2, **stated)
