"""The US Chess rating system (Glickman and Doan): two passes of the standard or the special formula."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from batch.model.columns import table
from batch.model.edition import Edition
from batch.model.event import of_players
from batch.model.messages import Message, Text
from batch.model.reasons import chosen, each, overlaid
from batch.rules.systems import Findings, Frames, System

_SPECIAL_UP_TO_GAMES = 8
_HIGHEST_SPECIAL = 2700
_ADULT_AGE, _POINTS_A_YEAR, _WITHOUT_AGE = 26, 50, 750
_PERSONAL_FLOOR, _ESTABLISHED = 150, 25
_TERMS = (
    ("k", "figure", 7), ("effective_games", "figure", 10), ("bonus", "figure", 8), ("first_pass", "figure", 10),
    ("floor", "whole", 7),
)  # fmt: skip
Numbers = NDArray[np.float64]


class USChess(System):
    columns: ClassVar = tuple(table("uschess", *_TERMS).values())
    terms = ("second_pass", "lowest")
    state: ClassVar = {"floor": np.nan, "personal_floor": np.nan}
    from_seat = ("minutes", "fide_rating", "cfc", "standard", "rapid")

    def starting_ratings(self, players: pd.DataFrame, edition: Edition) -> pd.Series:
        by_age = (_POINTS_A_YEAR * (players["year"] - players["born"]).clip(2, _ADULT_AGE)).fillna(_WITHOUT_AGE)
        return players["rating"].fillna(_from_other_ratings(players, edition)[0]).fillna(by_age)

    def mark(self, games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        games, gap = super().mark(games, edition), edition.constants["match_gap"]
        too_far = games["counted"] & games["in_match"] & ((games["rating"] - games["opponent_rating"]).abs() > gap)
        reason = overlaid(games["reason"], [(too_far, Message("uschess.match-gap", gap=gap))])
        return games.assign(counted=games["counted"] & ~too_far, reason=reason)

    def rate(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Frames:
        counted = games[games["counted"]]
        person, other = counted["person"].to_numpy(), counted["other"].to_numpy()
        start, played, score = players["start"], players["games"], players["score"].fillna(0) / 100
        is_new, lowest = players["rating"].isna(), edition.constants["lowest_rating"]
        earlier = players["rated_games"].fillna(np.inf).mask(is_new, _from_other_ratings(players, edition)[1])
        effective = np.minimum(
            earlier, (50 / np.sqrt(0.662 + 0.00000739 * (2569 - start) ** 2)).where(start <= 2355, 50)
        )
        special = earlier <= _SPECIAL_UP_TO_GAMES
        k = 800 / (effective + played).clip(lower=1) * _dual_rated_share(players)
        in_match = players.index.isin(person[counted["in_match"]])
        may_earn_bonus = (played >= 3) & (_most_meetings(players, counted) <= 1 + (played > 3)) & ~in_match  # 4.2

        def one_pass(opponents: pd.Series) -> tuple[pd.Series, Numbers, pd.Series]:
            faced = opponents.to_numpy()[other]
            expected = 1 / (1 + 10 ** ((faced - start.to_numpy()[person]) / 400))
            gain = k * (score - np.bincount(person, expected, len(players)))
            bonus = (gain - edition.constants["bonus_threshold"] * np.sqrt(played.clip(lower=4))).clip(
                lower=0
            ) * may_earn_bonus
            rating = (start + gain + bonus).mask(special, _special(start, effective, score, person, faced, special))
            return rating.clip(lower=lowest), expected, bonus

        # A newcomer's opponents first meet an estimate that gives the starting value the weight of one game.
        estimate = _special(
            start, effective.mask(earlier == 0, 1), score, person, start.to_numpy()[other], earlier == 0
        )
        first, _, _ = one_pass(start.mask(earlier == 0, estimate.clip(lower=lowest)))
        second, expected, bonus = one_pass(first)
        earned = ((players["peak"] - 200) // 100 * 100).clip(upper=2100)
        floor = np.fmax(players["floor"].where(players["floor"] > 0), earned.where(earned >= 1200))
        # 4 points for a win are 2 for each half, as for a draw.
        personal = (np.fmax(players["personal_floor"], lowest) + 4 * score + (played >= 3)).clip(upper=_PERSONAL_FLOOR)
        # Section 7: a match has a limit, and takes a player through an earned floor.
        limit = np.where(in_match, edition.constants["match_limit"], np.inf)
        held = np.fmax(floor.mask(in_match), personal)
        reached = np.fmax(second.clip(start - limit, start + limit), held).where(played > 0, players["rating"])

        standard = ~special & (played > 0)
        game_expected = (
            pd.Series(100 * expected, counted.index)
            .reindex(games.index)
            .where(of_players(standard, games["person"], False))
        )
        players = players.assign(
            k=k.where(standard),
            k_reason=chosen((standard, Message("uschess.standard")), (played > 0, Message("uschess.special"))),
            effective_games=effective.where(played > 0),
            expected=game_expected.groupby(games["person"]).sum(min_count=1).reindex(players.index),
            bonus=bonus.where(standard),
            first_pass=first.where(played > 0),
            second_pass=second,
            floor=floor,
            lowest=held,
            personal_floor=personal.where(played > 0, players["personal_floor"]),
            change=100 * (reached - players["rating"]).where(played > 0),
            rating_reached=reached,
            new_rating=np.floor(reached + 0.5),
            assumed=chosen(
                (is_new & (earlier > 0), Message("uschess.other-rating")),
                (is_new & players["born"].isna(), Message("uschess.no-age")),
                (in_match & (earlier <= _ESTABLISHED), Message("uschess.match-unchecked")),
                (~is_new & players["personal_floor"].isna() & (second < _PERSONAL_FLOOR), Message("uschess.no-record")),
                (np.isinf(earlier), Message("uschess.no-count")),
            ),
        )
        return players, games.assign(
            difference=(games["rating"] - games["opponent_rating"]).where(games["counted"]),
            difference_used=(games["rating"] - of_players(first, games["other"])).round().where(games["counted"]),
            expected=game_expected,
            change=of_players(players["k"], games["person"]) * (games["score"] - game_expected),
        )

    def clauses(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Findings:
        """Through the second pass, each reaches everybody in the event."""
        counted, played = games[games["counted"]], players["games"] > 0
        applied = {
            "uschess.clause-bonus": (players["games"] == 3) & (_most_meetings(players, counted) == 2),
            "uschess.clause-match": games["in_match"],
            "uschess.clause-start": played & players["rating"].isna(),
            "uschess.clause-floor": played & (players["second_pass"] < players["personal_floor"]),
        }
        return {Message(code): pd.Index(games["person"].unique()) for code, mask in applied.items() if mask.any()}

    def working(self, players: pd.DataFrame, edition: Edition) -> Sequence[Text]:
        by_k = players["k"].notna()
        terms = {key: players[key] for key in ("k", "bonus")} | {
            key: players[key] / 100 for key in ("score", "expected")
        }
        how = chosen((by_k, each("uschess.by-k", by_k, **terms)), (~by_k, Message("uschess.by-special")))
        reached = players["rating_reached"]
        is_moved, is_floored = (reached - players["second_pass"]).abs() > 1e-9, reached == players["lowest"]
        floored = chosen(
            (is_moved & is_floored, each("uschess.floored", is_moved, floor=reached)),
            (is_moved, each("uschess.limited", is_moved, reached=reached)),
        )
        figures = {key: players[key] for key in ("start", "effective_games", "first_pass", "second_pass")}
        return list(each("uschess.working", players["games"] > 0, how=how, floored=floored, **figures))

    def method(self, edition: Edition) -> dict[str, Text]:
        steps = ("games", "unrated", "effective", "formula", "extra", "line", "passes", "floors")
        return {f"uschess.{step}-step": Message(f"uschess.{step}", **edition.constants) for step in steps}


def _most_meetings(players: pd.DataFrame, games: pd.DataFrame) -> pd.Series:
    return games.groupby(["person", "other"]).size().groupby("person").max().reindex(players.index)


def _from_other_ratings(players: pd.DataFrame, edition: Edition) -> tuple[pd.Series, pd.Series]:
    """Section 2: their weighted mean, or NaN; and the games that it is worth. Each is taken as current."""
    fide, cfc, regular, quick = (players[key].where(players[key] > 0) for key in USChess.from_seat[1:])
    lower = -1073 + 1.5667 * fide if edition.constants["fide_lifted"] else 180 + 0.94 * fide
    bands = [cfc < 1150, cfc < 1610, cfc < 2000]
    from_cfc = np.select(bands, [-115 + 0.815 * cfc, -650 + 1.28 * cfc, -856 + 1.41 * cfc], -240 + 1.1 * cfc)
    values = np.array([np.where(fide > 2000, 20 + 1.02 * fide, lower), from_cfc, regular, quick])
    weights = np.array(np.broadcast_arrays(np.where(fide > 2000, 10, 5), 5, 10, 5)) * ~np.isnan(values)
    total = pd.Series(weights.sum(axis=0), players.index)
    mean = np.nansum(values * weights, axis=0) / total.where(total > 0)
    return np.floor(mean + 0.5).clip(lower=edition.constants["lowest_rating"]), total.clip(upper=10)


def _dual_rated_share(players: pd.DataFrame) -> pd.Series:
    """At 30 to 65 minutes an event is rated twice, and masters' regular ratings move less."""
    return (6.5 - 0.0025 * players["start"]).clip(0.25, 1).where(players["minutes"].between(30, 65), 1)


def _special(
    start: pd.Series, weight: pd.Series, score: pd.Series, person: Any, faced: Numbers, wanted: pd.Series
) -> pd.Series:
    """The rating whose straight-line expectation equals the score; of a whole range, the nearest to the start."""
    if not wanted.any():
        return start
    own, prior, target = start.to_numpy(), weight.to_numpy(), (score + weight / 2).to_numpy()
    keep = wanted.to_numpy()[person]
    person, faced = person[keep], faced[keep]

    def surplus(rating: Numbers) -> Numbers:
        games = np.bincount(person, np.clip(0.5 + (rating[person] - faced) / 800, 0, 1), len(own))
        return prior * np.clip(0.5 + (rating - own) / 800, 0, 1) + games - target

    def edge(is_above: Callable[[Numbers], Any]) -> Numbers:
        low, high = np.full(len(own), -1000.0), np.full(len(own), 5000.0)
        for _ in range(45):
            middle = (low + high) / 2
            above = is_above(surplus(middle))
            low, high = np.where(above, low, middle), np.where(above, middle, high)
        return high

    nearest = np.clip(own, edge(lambda left: left >= -1e-12), edge(lambda left: left > 1e-12))
    return pd.Series(np.minimum(nearest.round(6), _HIGHEST_SPECIAL), start.index)


SYSTEM = USChess()
