"""The Irish Chess Union's system: Elo with a bonus for full ratings, and a running performance before them."""

from collections.abc import Sequence
from datetime import date
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from batch.model.columns import table
from batch.model.edition import Edition
from batch.model.event import of_players
from batch.model.messages import Message, Text
from batch.model.reasons import chosen, each, joined
from batch.rules.standing import Standing
from batch.rules.systems import Frames, System, all_assumed, mark_all_played, without_games

_MASTER, _ADULT_AGE, _SENIOR_YEARS = 2100, 21, 8
_TERMS = (("icu_games", "whole", 7), ("bonus", "whole", 7), ("icu_performance", "whole", 13))


class _Event:
    """The figures of one event while they are found. The arrays are by player, or by side of a game."""

    def __init__(self, players: pd.DataFrame, played: pd.DataFrame, edition: Edition) -> None:
        self.rules, self.size = edition.constants, len(players)
        self.person, self.other = (played[side].to_numpy(np.intp) for side in ("person", "other"))
        self.score, self.k = played["score"].to_numpy() / 100, players["k"].to_numpy(float)
        self.start, self.turn = players["start"].to_numpy(float), players["no"].to_numpy().argsort().argsort()
        self.is_estimated = ~(players["is_full"] | players["is_foreign"]).to_numpy()
        self.earlier = np.where(self.is_estimated, players["earlier"], 0)
        self.raised, self.bonus = self.start.copy(), np.zeros(self.size)
        self.estimate, self.is_unstable = np.full(self.size, np.nan), np.zeros(self.size, dtype=bool)
        self._sweep(int(self.rules["first_sweeps"]))
        self._find_changes(self._values()[self.other])
        self._find_bonuses()
        if self.bonus.any():
            self._find_changes(self._values()[self.other] if self.rules["bonus_twice"] else self._faced_in_turn())
            self._sweep(int(self.rules["second_sweeps"]))
            if self.rules["bonus_twice"]:
                self._find_bonuses()

    def _values(self) -> np.ndarray:
        return np.where(self.is_estimated, self.estimate, self.raised)

    def _sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.person, np.nan_to_num(values), self.size)

    def _sweep(self, most: int) -> None:
        """The ICU stops short of the exact solution, and so must we to match its last point."""
        for _ in range(most):
            worth = self._values()[self.other] + 800 * (self.score - 0.5)
            count, before = self._sum(1.0 * ~np.isnan(worth)), self.estimate
            total = self._sum(worth) + np.nan_to_num(self.earlier * self.start)
            self.estimate = total / np.where(count > 0, count + self.earlier, np.nan)
            moves = (count > 0) & ~(np.abs(self.estimate - before) < self.rules["stable_within"])
            if not moves.any():
                return
        self.is_unstable |= moves & (most > 1)

    def _find_changes(self, faced: np.ndarray) -> None:
        self.faced, self.expected = faced, _expectation(self.start[self.person] - faced)
        self.change = self.k * self._sum(self.score - self.expected)

    def _find_bonuses(self) -> None:
        count, plain = np.bincount(self.person, minlength=self.size), self.start + self.change
        bonus = _rounded(self.change - (32 + 3 * (count - 4)))
        earns = (self.k > 24) & (self.start < _MASTER) & (count >= 5) & (plain < _MASTER) & (bonus > 0)
        bonus = np.where(self.k >= 40, _rounded(1.25 * bonus), bonus)
        for ceiling in (_MASTER, self.estimate):
            bonus = np.where(plain + bonus >= ceiling, _rounded(ceiling - plain), bonus)
        earns &= bonus > 0
        self.bonus, self.raised = np.where(earns, bonus, self.bonus), np.where(earns, plain + bonus, self.raised)

    def _faced_in_turn(self) -> np.ndarray:
        """From version 1.2 a raised value is renewed at its player's turn, and later players meet the new one."""
        before, earners = self._values(), np.flatnonzero(self.bonus)
        for one in earners[self.turn[earners].argsort()]:
            own = self.person == one
            surplus = self.score[own] - _expectation(self.start[one] - self._values()[self.other[own]])
            self.raised[one] = self.start[one] + self.k[one] * surplus.sum() + self.bonus[one]
        return np.where(self.turn[self.other] < self.turn[self.person], self._values()[self.other], before[self.other])


class ICU(System):
    columns: ClassVar = tuple(table("icu", *_TERMS).values())
    terms = ("earlier", "is_full", "is_foreign", "is_guest", "known_since")
    state: ClassVar = dict.fromkeys(("icu_games", "member_since", "k", "age", "member_for"), np.nan)
    from_seat = ("fide_rating", "federation", "no")

    def starting_ratings(self, players: pd.DataFrame, edition: Edition) -> pd.Series:
        # An Irish player with only a FIDE rating is a new member, and not a visitor.
        abroad = players["fide_rating"].where((players["fide_rating"] > 0) & (players["federation"] != "IRL"))
        return players["rating"].fillna(abroad)

    def mark(self, games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        return mark_all_played(games, edition)

    def rate(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Frames:
        rating, start = players["rating"], players["start"]
        is_foreign = (rating.isna() & start.notna()) | players.get("is_guest", False)
        earlier = players["icu_games"].fillna(players["rated_games"]).where(rating.notna(), 0)
        is_full = _is_full(rating, earlier, edition) & ~is_foreign
        k = _k(players, players["year"] - players["born"], players["year"] - players["member_since"], is_full, edition)
        players = players.assign(**k, k_listed=k["k"], earlier=earlier, is_full=is_full, is_foreign=is_foreign)
        played = games[games["counted"]]
        event = _Event(players, played, edition)
        is_cut_off = of_players(np.isnan(event.estimate) & event.is_estimated, games["person"], False)
        players, games = without_games(players, games, (is_cut_off, Message("icu.unconnected")))

        by_k = is_full & (players["games"] > 0)
        unrounded = (start + event.change + event.bonus).where(by_k).mask(event.is_estimated, event.estimate)
        reached = _rounded(unrounded).fillna(rating)
        faced, expected = (pd.Series(own, played.index).reindex(games.index) for own in (event.faced, event.expected))
        expected = 100 * expected.where(of_players(is_full, games["person"], False))
        players = players.assign(
            expected=expected.groupby(games["person"]).sum(min_count=1),
            bonus=np.where(by_k, event.bonus, np.nan),
            icu_performance=_rounded(event.estimate),
            icu_games=(earlier + players["games"]).where(reached.notna()),
            change=100 * (unrounded - rating),
            rating_reached=reached,
            new_rating=reached,
            assumed=all_assumed(
                (is_full & earlier.isna(), Message("icu.no-count")),
                (is_foreign, Message("icu.foreign")),
                (rating == edition.constants["published_floor"], Message("icu.at-floor")),
                (event.is_unstable, Message("icu.unstable")),
            ),
        )
        return players, games.assign(
            difference=(games["rating"] - games["opponent_rating"]).where(games["counted"]),
            difference_used=(games["rating"] - faced).round().where(expected.notna()),
            expected=expected,
            change=of_players(players["k"], games["person"]) * (games["score"] - expected),
        )

    def describe(self, players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        return players

    def working(self, players: pd.DataFrame, edition: Edition) -> Sequence[Text]:
        played, floor = players["games"] > 0, edition.constants["published_floor"]
        own = {key: players[key] for key in ("start", "games")} | {"reached": players["rating_reached"]}
        full = {key: players[key] / 100 for key in ("score", "expected")} | {"bonus": players["bonus"]}
        earlier = players["earlier"].fillna(0).astype(int)
        worth = players["start"] + players["change"] / 100 * (1 + earlier / players["games"])
        is_rated = played & ~players["is_foreign"]
        is_provisional = is_rated & ~players["is_full"] & (earlier > 0)
        sums = chosen(
            (played & players["is_full"], each("icu.full", played, **own, **full, k=players["k"])),
            (is_provisional, each("icu.provisional", is_provisional, **own, earlier=earlier, worth=worth)),
            (is_rated, each("icu.new", is_rated, **own)),
            (played, each("icu.stays", played, **own)),
        )
        return list(joined([sums, each("icu.published", is_rated & (own["reached"] < floor), floor=floor)]))

    def method(self, edition: Edition) -> dict[str, Text]:
        steps = ("kinds", "performance", "change", "extra", "floor")
        return {f"icu.{step}-step": Message(f"icu.{step}", **edition.constants) for step in steps}

    def lacking(self, players: pd.DataFrame, in_file: pd.DataFrame) -> pd.DataFrame:
        return super().lacking(players, in_file).assign(k=in_file["k"].where(players["k"].isna()))

    def take(self, standing: Standing, given: pd.DataFrame, source: Message, edition: Edition) -> None:
        facts = given.reindex(columns=[*self.facts, "k"])
        count = facts["icu_games"].fillna(facts["rated_games"])
        super().take(standing, facts.assign(icu_games=count, rated_games=count), source, edition)
        standing.update(facts["k"].dropna().index, k=facts["k"].dropna())

    def recall(self, players: pd.DataFrame, standing: Standing, start: date, edition: Edition) -> pd.DataFrame:
        return _without_old_k(players.assign(year=start.year))

    def open_list(self, standing: Standing, month: int, edition: Edition) -> None:
        players = _without_old_k(standing.players)
        ages = {"age": players["year"] - players["born"], "member_for": players["year"] - players["member_since"]}
        standing.players = players.assign(**ages)

    def published(self, ratings: np.ndarray, edition: Edition) -> np.ndarray:
        return np.maximum(ratings, edition.constants["published_floor"])

    def listed(self, players: pd.DataFrame, edition: Edition) -> dict[str, Any]:
        is_full = _is_full(players["rating"], players["icu_games"], edition)
        return super().listed(players, edition) | _k(players, players["age"], players["member_for"], is_full, edition)


def _rounded(values: Any) -> Any:
    return np.sign(values) * np.floor(np.abs(values) + 0.5)


def _expectation(difference: np.ndarray) -> np.ndarray:
    return 1 / (1 + 10 ** (-difference / 400))


def _is_full(rating: pd.Series, earlier: pd.Series, edition: Edition) -> pd.Series:
    return rating.notna() & ~(earlier < edition.constants["full_from_games"])


def _k(players: pd.DataFrame, age: pd.Series, years: pd.Series, is_full: pd.Series, edition: Edition) -> dict[str, Any]:
    """The ICU counts from exact dates, so the years alone leave K open in the year of the anniversary."""
    is_adult = age > _ADULT_AGE
    rules = [
        (~is_full, np.nan, ""),
        (players["k"].notna(), players["k"], Message("icu.k-given")),
        (players["rating"] >= _MASTER, 16, Message("icu.k-master")),
        (age < _ADULT_AGE, 40, Message("icu.k-junior")),
        (is_adult & (years < _SENIOR_YEARS), 32, Message("icu.k-recent")),
        (is_adult & (years > _SENIOR_YEARS), 24, Message("icu.k-other")),
        (is_full & bool(edition.default_k), edition.default_k, Message("icu.k-default")),
    ]
    masks = [applies.to_numpy() for applies, _, _ in rules]
    unknown = Message("k.assumed-as", why=Message("icu.k-unknown"))
    return {
        "k": np.select(masks, [k for _, k, _ in rules], np.where(years < _SENIOR_YEARS, 32.0, 24.0)),
        "k_assumed": ~np.any(masks, axis=0),
        "k_reason": chosen(*((applies, why) for applies, _, why in rules), (is_full, unknown)),
    }


def _without_old_k(players: pd.DataFrame) -> pd.DataFrame:
    """A K that was given holds until the rating, the age or the years of membership rule it out."""
    k, year = players["k"], players["year"]
    has_ended = (k == 16) != (players["rating"] >= _MASTER)
    has_ended |= (k == 40) & (year - players["born"] > _ADULT_AGE)
    has_ended |= (k == 32) & (year - players["member_since"] > _SENIOR_YEARS)
    return players.assign(k=k.mask(has_ended))


SYSTEM = ICU()
