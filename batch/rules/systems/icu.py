"""The Irish Chess Union's system: Elo with a bonus for full ratings, and a running performance before them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from batch.model.columns import GAMES, table
from batch.model.edition import Edition
from batch.model.messages import Message, Text
from batch.model.reasons import chosen
from batch.rules.eligibility import mark_all_played, stop_counting, with_totals
from batch.rules.standing import Standing
from batch.rules.systems import Frames, System, all_assumed, has_just_started, icu_working, with_remarks
from batch.rules.systems.icu_event import MASTER, rate_event, rounded

_ADULT_AGE, _SENIOR_YEARS = 21, 8
_TERMS = (("icu_games", "whole", 7), ("bonus", "whole", 7), ("icu_performance", "whole", 13))


class ICU(System):
    columns: ClassVar = tuple(table("icu", *_TERMS).values())
    opponent_columns: ClassVar = (
        GAMES["opponent_rating"],
        *table("icu", ("opponent_used", "figure", 10)).values(),
        replace(GAMES["difference_used"], kind="figure"),
    )
    terms = ("earlier", "is_full", "is_foreign", "is_guest", "known_since", "unrounded", "bonus_gain", "bonus_ceiling")
    state: ClassVar = dict.fromkeys(("icu_games", "member_since", "k", "age", "member_for"), np.nan)
    from_seat = ("fide_rating", "federation", "no")
    rates_in_waves = True

    def starting_ratings(self, players: pd.DataFrame, edition: Edition) -> pd.Series:
        # An Irish player with only a FIDE rating is a new member, and not a visitor.
        is_visitor = (players["fide_rating"] > 0) & (players["federation"] != "IRL")
        return players["rating"].fillna(players["fide_rating"].where(is_visitor))

    def mark(self, games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        return mark_all_played(games, edition)

    def rate(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Frames:
        players = _with_kinds(players, edition)
        rating, is_full, is_foreign = players["rating"], players["is_full"], players["is_foreign"]
        is_estimated = ~is_full & ~is_foreign
        counted = games.loc[games["counted"], ["person", "other", "score"]]
        figures, counted = rate_event(
            players.filter(["start", "k", "no", "earlier", "wave_event"]).assign(is_estimated=is_estimated),
            counted.assign(score=counted["score"] / 100),
            edition,
        )
        is_unconnected = is_estimated & figures["performance"].isna()
        if is_unconnected.any():
            their_games = games["person"].isin(players.index[is_unconnected])
            games = stop_counting(games, [(their_games, Message("icu.unconnected"))])
            players = with_totals(players, games)

        expected = 100 * counted["expected"].where(counted["person"].map(is_full)).reindex(games.index)
        in_performance = counted["other"].map(figures["in_last_sweep"]).where(counted["person"].map(is_estimated))
        used = (
            counted["faced"]
            .where(counted["person"].map(is_full), in_performance)
            .reindex(games.index)
            .where(games["counted"])
        )
        games = with_remarks(
            games,
            ((used - games["opponent_rating"]).abs() > 0, Message("icu.meets-raised")),
            (used.notna() & games["other"].isin(players.index[is_estimated]), Message("icu.meets-estimate")),
        )
        games = games.assign(
            opponent_used=used,
            difference=(games["rating"] - games["opponent_rating"]).where(games["counted"]),
            difference_used=(games["rating"] - used).where(expected.notna()),
            expected=expected,
            change=games["person"].map(players["k"]) * (games["score"] - expected),
        )
        by_k = is_full & (players["games"] > 0)
        raised = players["start"] + figures["change"] + figures["bonus"]
        unrounded = raised.where(by_k).mask(is_estimated, figures["performance"])
        reached = rounded(unrounded).fillna(rating)
        players = players.assign(
            expected=games.groupby("person")["expected"].sum(min_count=1),
            bonus=figures["bonus"].where(by_k),
            **figures[["bonus_gain", "bonus_ceiling"]],
            unrounded=unrounded,
            icu_performance=rounded(figures["performance"]),
            icu_games=(players["earlier"] + players["games"]).where(reached.notna()),
            change=100 * (unrounded - rating),
            rating_reached=reached,
            new_rating=reached,
            assumed=all_assumed(
                (is_full & players["earlier"].isna(), Message("icu.no-count")),
                (is_foreign, Message("icu.foreign")),
                (rating == edition.constants["published_floor"], Message("icu.at-floor")),
                (figures["is_unstable"], Message("icu.unstable")),
            ),
        )
        return players, games

    def describe(self, players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        return players

    def working(self, players: pd.DataFrame, edition: Edition) -> Sequence[Text]:
        return icu_working.working(players, edition)

    def method(self, edition: Edition) -> dict[str, Text]:
        steps = ("kinds", "performance", "change", "extra", "floor")
        return {f"icu.{step}-step": Message(f"icu.{step}", **edition.constants) for step in steps}

    def lacking(self, players: pd.DataFrame, in_file: pd.DataFrame) -> pd.DataFrame:
        k = in_file["k"].where(players["k"].isna() & players["rating"].notna())
        return super().lacking(players, in_file).assign(k=k)

    def take(self, standing: Standing, given: pd.DataFrame, source: Message, edition: Edition) -> None:
        facts = given.reindex(columns=[*self.facts, "k"])
        count = facts["icu_games"].fillna(facts["rated_games"])
        standing.take_known(facts.assign(icu_games=count, rated_games=count))

    def recall(self, players: pd.DataFrame, standing: Standing, start: date, edition: Edition) -> pd.DataFrame:
        players = players.assign(year=start.year)
        return players.assign(k=_k_that_holds(players))

    def points_by_design(self, rated: pd.DataFrame) -> pd.Series:
        return 100 * rated["bonus"]

    def open_list(self, standing: Standing, month: int, edition: Edition) -> None:
        players = standing.players
        standing.players = players.assign(
            k=_k_that_holds(players),
            age=players["year"] - players["born"],
            member_for=players["year"] - players["member_since"],
        )

    def published(self, ratings: np.ndarray, edition: Edition) -> np.ndarray:
        return np.maximum(ratings, edition.constants["published_floor"])

    def listed(self, players: pd.DataFrame, edition: Edition) -> dict[str, Any]:
        is_full = _is_full(players["rating"], players["icu_games"], edition)
        return super().listed(players, edition) | _k(players, players["age"], players["member_for"], is_full, edition)


def _with_kinds(players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Adds who `is_foreign`, whose rating `is_full`, their `earlier` games, and K."""
    rating = players["rating"]
    is_foreign = (rating.isna() & players["start"].notna()) | players.get("is_guest", False)
    earlier = players["icu_games"].fillna(players["rated_games"]).mask(rating.isna(), 0)
    # A provisional rating comes from the opponents' alone, so a starting rating is a full one, of a new member.
    starts = has_just_started(players, edition)
    earlier = earlier.mask(starts, edition.constants["full_from_games"])
    players = players.assign(member_since=players["member_since"].fillna(players["year"].where(starts)))
    is_full = _is_full(rating, earlier, edition) & ~is_foreign
    k = _k(players, players["year"] - players["born"], players["year"] - players["member_since"], is_full, edition)
    return players.assign(**k, k_listed=k["k"], earlier=earlier, is_full=is_full, is_foreign=is_foreign)


def _is_full(rating: pd.Series, earlier: pd.Series, edition: Edition) -> pd.Series:
    """Marks the ratings that rest on enough games. One whose count is unknown is taken as full."""
    return rating.notna() & ~(earlier < edition.constants["full_from_games"])


def _k(players: pd.DataFrame, age: pd.Series, years: pd.Series, is_full: pd.Series, edition: Edition) -> dict[str, Any]:
    """Returns `k`, `k_assumed` and `k_reason`, by the first rule that applies. `years` are those of membership.

    The ICU counts from exact dates, so the years alone leave K open in the year of the anniversary.
    """
    is_adult = age > _ADULT_AGE
    rules = [
        (~is_full, np.nan, ""),
        (players["k"].notna(), players["k"], Message("icu.k-given")),
        (players["rating"] >= MASTER, 16, Message("icu.k-master")),
        (age < _ADULT_AGE, 40, Message("icu.k-junior")),
        (is_adult & (years < _SENIOR_YEARS), 32, Message("icu.k-recent")),
        (is_adult & (years > _SENIOR_YEARS), 24, Message("icu.k-other")),
        (is_full & (edition.default_k > 0), edition.default_k, Message("icu.k-default")),
    ]
    masks = [applies for applies, _, _ in rules]
    unknown = Message("k.assumed-as", why=Message("icu.k-unknown"))
    return {
        "k": np.select(masks, [k for _, k, _ in rules], np.where(years < _SENIOR_YEARS, 32.0, 24.0)),
        "k_assumed": ~np.any(masks, axis=0),
        "k_reason": chosen(*((applies, why) for applies, _, why in rules), (is_full, unknown)),
    }


def _k_that_holds(players: pd.DataFrame) -> pd.Series:
    """A K that was given holds until the rating, the age or the years of membership rule it out."""
    k, year = players["k"], players["year"]
    has_ended = (k == 16) != (players["rating"] >= MASTER)
    has_ended |= (k == 40) & (year - players["born"] > _ADULT_AGE)
    has_ended |= (k == 32) & (year - players["member_since"] > _SENIOR_YEARS)
    return k.mask(has_ended)


SYSTEM = ICU()
