"""A season: each player's figures over a span of lists, and how much was played.

Ratings are those of all its lists, as published. Games are those of the lists after the first, since the first list's
own games were played before it came out.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from batch.archive.fees import fee_lines
from batch.archive.list_annotations import sides_played, who_they_are
from batch.archive.run_outcome import OpenArchive
from batch.model.event import was_played
from batch.model.months import first_day, month_name
from batch.model.season_results import Season
from batch.period.record import Month
from batch.period.replay import Replay
from batch.rules.performance import performances
from batch.rules.rounding import divide_half_up

_YEAR = 12  # months


def season_of(archive: OpenArchive, replay: Replay, months: list[int], drafts: list[int]) -> Season:
    """Returns the season of those lists. It loads no others, but for the same months of the year before."""
    ratings = {month: _ratings(archive, replay, month) for month in months}
    played = months[1:]
    by_month, by_club = _activity(replay, played)
    return Season(
        replay.speed,
        months,
        _players(replay, ratings),
        by_month,
        by_club,
        pd.concat([pd.DataFrame(), *(fee_lines(archive, replay, month) for month in played)], ignore_index=True),
        drafts,
        _corrected(replay, ratings),
        archive.left_out if drafts else (),
        archive.hidden,
    )


def _ratings(archive: OpenArchive, replay: Replay, month: int) -> pd.Series:
    """Returns a list's ratings by person: those of its latest revision, or of the draft."""
    if archive.published.has(replay.speed, month):
        return archive.published.ratings(replay.speed, month, archive.people.register)
    return _ratings_today(replay.months[month])


def _ratings_today(record: Month) -> pd.Series:
    return pd.Series(record.rating, dtype=float).dropna()


def _corrected(replay: Replay, ratings: dict[int, pd.Series]) -> int:
    """Returns how many players have a rating on these lists that the archive no longer gives."""
    differs = [listed.ne(_ratings_today(replay.months[month])) for month, listed in ratings.items()]
    moved = pd.concat(differs)
    return moved.index[moved].nunique()


def _players(replay: Replay, ratings: dict[int, pd.Series]) -> pd.DataFrame:
    """Returns a row for everybody who has a rating on any of the lists, the highest last rating first."""
    months = list(ratings)
    by_person = pd.concat(ratings.values()).groupby(level=0)
    figures = by_person.agg(first="first", last="last", peak="max")
    people = figures.index
    figures["first"] = _joined_at(replay, ratings).reindex(people).fillna(figures["first"])
    figures["peak"] = figures[["first", "peak"]].max(axis="columns")

    sides = _rated_sides([replay.months[month] for month in months[1:]])
    counts = sides.groupby("person")["number"].agg(events="nunique", games="size").reindex(people, fill_value=0)
    performance = performances(figures.assign(rating=figures["first"]), sides.dropna())
    who = who_they_are(replay, people)
    has_left, is_new = ~people.isin(ratings[months[-1]].index), ~people.isin(ratings[months[0]].index)
    players = who.join([figures, counts, performance[["performance", "performance_bound"]]]).assign(
        speed=replay.speed,
        average=divide_half_up(by_person.sum(), by_person.size()),
        change=figures["last"] - figures["first"],
        age=first_day(months[-1]).year - who["born"],
        club=replay.people.membership.in_month(months[-1])["club"],
        status=np.select([has_left, is_new], ["dropped", "new"], ""),
    )
    return players.reset_index(names="person").sort_values(["last", "name"], ascending=[False, True])


def _joined_at(replay: Replay, ratings: dict[int, pd.Series]) -> pd.Series:
    """Returns by person the rating that a newcomer came with, from which the games of their first list count."""
    first, *later = ratings
    joined, listed = pd.Series(dtype=float), ratings[first].index
    for month in later:
        arrivals = pd.Series(replay.months[month].joined_at, dtype=float).dropna()
        joined = joined.combine_first(arrivals.drop(listed, errors="ignore"))
        listed = listed.union(ratings[month].index)
    return joined


def _rated_sides(records: Sequence[Month]) -> pd.DataFrame:
    """Returns each game that counted for a `person`, with its event's `number`, the `opponent_rating` and `score`."""
    kinds = {"person": int, "number": int, "opponent_rating": float, "score": float}
    parts = [pd.DataFrame(columns=list(kinds)).astype(kinds)]
    for record in records:
        games, events, figures = record.played
        sides = figures.loc[figures["counted"], ["opponent_rating", "score"]].join(games[["person", "event"]])
        parts.append(sides.join(events["number"], on="event")[list(kinds)].astype(kinds))
    return pd.concat(parts, ignore_index=True)


def _has_year_before(replay: Replay, month: int) -> bool:
    """Whether the archive has the games of just the same months a year earlier."""
    earlier, before = month - _YEAR, replay.calendar.before
    return earlier > replay.calendar.opening and earlier in replay.months and before(earlier) == before(month) - _YEAR


def _activity(replay: Replay, months: list[int]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the players and games by month and by club, each beside the year before.

    A sum over the year before is blank unless the archive has all its months, since a part would look like growth.
    """
    if not months:
        return pd.DataFrame(), pd.DataFrame()
    by_month, by_club = _counts(replay, months, 0)
    if comparable := [month for month in months if _has_year_before(replay, month)]:
        months_before, clubs_before = _counts(replay, comparable, _YEAR)
        if comparable == months:
            by_club = by_club.join(clubs_before.add_suffix("_before"), how="outer").fillna(0)
        else:
            months_before = months_before.drop("")
        by_month = by_month.join(months_before.add_suffix("_before"))
    keys = ["players", "players_before", "games", "games_before"]
    return (
        by_month.reindex(columns=keys).reset_index(names="month"),
        by_club.reindex(columns=keys).reset_index(names="club"),
    )


def _counts(replay: Replay, months: list[int], earlier_by: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the `players` and `games` at the board, that many months earlier: by month with a total, and by club."""
    records = {month_name(month): replay.months[month - earlier_by] for month in months}
    sides = {name: sides_played(replay, record)[["person", "club"]] for name, record in records.items()}
    all_sides = pd.concat(sides.values())
    players = [*(of_list["person"].nunique() for of_list in sides.values()), all_sides["person"].nunique()]
    games = [_games_played(record) for record in records.values()]
    by_month = pd.DataFrame({"players": players, "games": [*games, sum(games)]}, [*records, ""])
    return by_month, all_sides.groupby("club")["person"].agg(players="nunique", games="size")


def _games_played(record: Month) -> int:
    games = record.played.games
    return int((was_played(games) & games["left_out"].isna()).sum()) // 2
