"""The US Chess rating system. The `uschess_` modules beside it have its starting values, formulas and limits."""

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
from batch.rules.eligibility import stop_counting
from batch.rules.standing import Standing
from batch.rules.systems import Findings, Frames, System, people_in, uschess_working, with_whole_events
from batch.rules.systems import uschess_limits as limits
from batch.rules.systems.uschess_passes import two_passes, with_terms
from batch.rules.systems.uschess_start import OTHER_RATINGS, starting_values

_TERMS = (
    ("k", "figure", 7), ("effective_games", "figure", 10), ("bonus", "figure", 8), ("first_pass", "figure", 10),
    ("floor", "whole", 7),
)  # fmt: skip
_CARRIED = ["credited_games", "established_peak", "is_under_floor", "personal_floor", "master_games", "only_score"]


class USChess(System):
    columns: ClassVar = tuple(table("uschess", *_TERMS).values())
    opponent_columns: ClassVar = (
        GAMES["opponent_rating"],
        *table("uschess", ("opponent_used", "figure", 10)).values(),
        replace(GAMES["difference_used"], kind="figure"),
    )
    terms = (
        "second_pass", "lowest", "floor_lift", "credited_games", "established_peak", "only_score", "only_score_before",
        "is_under_floor", "matches", "earlier_games", "is_special", "in_match", "may_earn_bonus",
        "most_meetings",
    )  # fmt: skip
    state: ClassVar = {
        "rated_games": np.nan,
        "credited_games": 0.0,  # what the rating from elsewhere that the player began with was worth
        "floor": np.nan,  # as a list or a file gives it
        "peak": np.nan,  # likewise
        "established_peak": np.nan,  # the highest that the archive has seen
        "is_under_floor": False,  # whether a match has taken the rating there
        "personal_floor": np.nan,
        "master_games": np.nan,
        "only_score": np.nan,  # 1 while every game has been won, and 0 while every game has been lost
        "matches": None,  # a tuple, with each one's first day as an ordinal and its change
    }
    cause_of_drift = "health-cause.bonus-and-floors"
    from_seat = ("minutes", *OTHER_RATINGS)
    rates_in_waves = True
    peak_counts_above = limits.ESTABLISHED_ABOVE

    def starting_ratings(self, players: pd.DataFrame, edition: Edition) -> pd.Series:
        is_new = players["rating"].isna()
        if not is_new.any():
            return players["rating"]
        return players["rating"].fillna(starting_values(players[is_new], edition)["start"])

    def mark(self, games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        """Section 7: a match between players who are too far apart is not rated."""
        gap = edition.constants["match_gap"]
        too_far = games["in_match"] & ((games["rating"] - games["opponent_rating"]).abs() > gap)
        return stop_counting(super().mark(games, edition), [(too_far, Message("uschess.match-gap", gap=gap))])

    def rate(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Frames:
        # Outside an archive nothing has been carried.
        players = players.assign(**{key: blank for key, blank in self.state.items() if key not in players})
        counted = games[games["counted"]]
        players, expected = two_passes(with_terms(players, counted, edition), counted, edition)
        players = players.assign(assumed=_assumed(players))
        players = _with_record(_with_limits(players, counted, edition))

        has_played, is_one_sided = players["games"] > 0, players["only_score_before"].notna()
        by_k = has_played & ~players["is_special"]
        k = players["k"].where(by_k)
        game_k = games["person"].map(k)
        expected = (100 * expected).reindex(games.index).where(game_k.notna())
        used = games["other"].map(players["first_pass"]).where(games["counted"])
        games = games.assign(
            opponent_used=used,
            difference=(games["rating"] - games["opponent_rating"]).where(games["counted"]),
            difference_used=games["rating"] - used,
            expected=expected,
            change=game_k * (games["score"] - expected),
        )
        players = players.assign(
            k=k,
            k_reason=chosen(
                (by_k, Message("uschess.standard")),
                (has_played & is_one_sided, Message("uschess.one-sided")),
                (has_played, Message("uschess.special")),
            ),
            effective_games=players["effective_games"].where(has_played),
            expected=games.groupby("person")["expected"].sum(min_count=1),
            bonus=players["bonus"].where(by_k),
            first_pass=players["first_pass"].where(has_played),
            change=100 * (players["rating_reached"] - players["rating"]).where(has_played),
            new_rating=limits.official(players["rating_reached"]),
        )
        return players, games

    def clauses(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Findings:
        """Returns everybody in an event where a clause applied, since the second pass takes it to all."""
        has_played, is_new = players["games"] > 0, players["rating"].isna()

        def games_of(mask: pd.Series) -> pd.Series:
            return games["person"].isin(players.index[mask])

        applied = {
            "uschess.clause-bonus": games_of((players["games"] == 3) & (players["most_meetings"] == 2)),
            "uschess.clause-match": games["in_match"],
            "uschess.clause-start": games_of(has_played & is_new),
            "uschess.clause-credited": games_of(has_played & ~is_new & (players["credited_games"] > 0)),
            "uschess.clause-floor": games_of(has_played & (players["second_pass"] < players["lowest"])),
            "uschess.clause-one-sided": games_of(has_played & players["only_score_before"].notna()),
        }
        return {
            Message(code): people_in(games[with_whole_events(mask, games)])
            for code, mask in applied.items()
            if mask.any()
        }

    def working(self, players: pd.DataFrame, edition: Edition) -> Sequence[Text]:
        return uschess_working.working(players, edition)

    def method(self, edition: Edition) -> dict[str, Text]:
        steps = ("games", "unrated", "effective", "formula", "extra", "line", "solution", "passes", "floors")
        return {f"uschess.{step}-step": Message(f"uschess.{step}", **edition.constants) for step in steps}

    def points_by_design(self, rated: pd.DataFrame) -> pd.Series:
        return 100 * (rated["bonus"].fillna(0) + rated["floor_lift"])

    def take(self, standing: Standing, given: pd.DataFrame, source: Message, edition: Edition) -> None:
        """A stated count of games is the whole count. One that differs from ours shows results that we lack."""
        if "rated_games" in given:
            stated = given["rated_games"].dropna()
            ours = standing.players.loc[stated.index]
            differs = stated != ours["rated_games"] + ours["credited_games"]
            standing.update(stated.index[differs], only_score=np.nan)
            standing.update(stated.index, credited_games=0)
        super().take(standing, given, source, edition)

    def recall(self, players: pd.DataFrame, standing: Standing, start: date, edition: Edition) -> pd.DataFrame:
        """Moves the year, and so the ages, on where a period reaches into the next year."""
        return players.assign(year=players["year"].clip(lower=start.year))

    def carry(self, standing: Standing, rated: pd.DataFrame, games: pd.DataFrame, month: int, edition: Edition) -> None:
        """Takes over the record of those who played. `floor` and `peak` stay as they were given."""
        after = rated[_CARRIED].assign(
            rating=rated["rating_reached"],
            rated_games=rated["rated_games"].mask(rated["rating"].isna(), 0) + rated["games"],
        )[rated["games"] > 0]
        standing.update(after.index, **after)
        if games["in_match"].any():
            matches = limits.matches_after(rated, games)
            standing.update(matches.index, matches=matches)

    def open_list(self, standing: Standing, month: int, edition: Edition) -> None:
        """Counts a rating that a list or the officer has given towards the peak."""
        players = standing.players
        rating, peak = players["rating"], players["established_peak"]
        # One that they put under the floor earned here overrules that floor, or the next event would undo it.
        stands = (rating >= limits.earned_floor(peak)) | players["is_under_floor"]
        peak = peak.where(stands & rating.notna())
        games = players["rated_games"] + players["credited_games"]
        standing.players = players.assign(established_peak=limits.established_peak(peak, rating, games))

    def listed(self, players: pd.DataFrame, edition: Edition) -> dict[str, Any]:
        return super().listed(players, edition) | {"floor": limits.floor_of(players)}


def _with_limits(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Takes the second pass through a match's limits and the floors, to `rating_reached`."""
    peak = limits.established_peak(players["established_peak"], players["rating"], players["earlier_games"])
    players, has_played = players.assign(established_peak=peak), players["games"] > 0
    personal_floor = limits.personal_floor_after(players, edition)
    # Section 7: a match has limits, and takes a player through any floor but the personal one.
    limited = limits.within_match_limits(players["second_pass"], players, games, edition)
    lowest = np.fmax(limits.floor_of(players).mask(players["in_match"]), personal_floor)
    reached = np.fmax(limited, lowest).where(has_played, players["rating"])
    return players.assign(
        lowest=lowest,
        rating_reached=reached,
        floor_lift=(reached - limited).where(has_played),
        personal_floor=personal_floor.where(has_played, players["personal_floor"]),
    )


def _with_record(players: pd.DataFrame) -> pd.DataFrame:
    """Sets what the event leaves for the next one, and the `floor` that follows from it."""
    earlier, reached = players["earlier_games"], players["rating_reached"]
    share = players["score"] / 100 / players["games"]
    # The games that a rating from elsewhere is worth are neither wins nor losses.
    is_one_sided = share.isin([0, 1]).where(earlier == 0, share == players["only_score"])
    players = players.assign(
        only_score=share.where(is_one_sided),
        established_peak=limits.established_peak(players["established_peak"], reached, earlier + players["games"]),
        master_games=limits.master_games_after(players),
    )
    floor = limits.floor_of(players)
    return players.assign(floor=floor, is_under_floor=reached < floor)


def _assumed(players: pd.DataFrame) -> np.ndarray:
    """Returns for each player the fact that had to be made up, if any."""
    is_new, earlier = players["rating"].isna(), players["earlier_games"]
    lacks_record = ~is_new & players["personal_floor"].isna()
    return chosen(
        (is_new & (earlier > 0), Message("uschess.other-rating")),
        (is_new & players["born"].isna(), Message("uschess.no-age")),
        (players["in_match"] & (earlier <= limits.ESTABLISHED_ABOVE), Message("uschess.match-unchecked")),
        (lacks_record & (players["second_pass"] < limits.HIGHEST_PERSONAL_FLOOR), Message("uschess.no-record")),
        (earlier == np.inf, Message("uschess.no-count")),
    )


SYSTEM = USChess()
