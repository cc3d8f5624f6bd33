"""Glicko (Glickman, "The Glicko system"). All the games of an event or a period count as simultaneous."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
import pandas as pd

from batch.model.columns import GAMES, table
from batch.model.edition import Edition
from batch.model.messages import Message, Text
from batch.model.reasons import each, joined
from batch.rules.curves import logistic_expectancy
from batch.rules.printed_sums import near_halves
from batch.rules.standing import Standing
from batch.rules.systems import Frames, System, has_just_started

Q = np.log(10) / 400
_NEW_BELOW = 30  # games, after which a rating no longer shows where it started


class Glicko(System):
    columns: ClassVar = tuple(table("glicko", ("rd_before", "figure", 9), ("rd", "figure", 9)).values())
    opponent_columns: ClassVar = (
        replace(GAMES["opponent_rating"], kind="figure"),  # an archive keeps the decimals
        *table("glicko", ("opponent_rd", "figure", 9), ("weight", "fine", 10)).values(),
        replace(GAMES["difference"], kind="figure"),
    )
    terms = ("information", "surprise", "against_newcomers", "prior_rd", "variance")
    state: ClassVar = {"rd": np.nan}
    cause_of_drift = "health-cause.newcomers"

    def starting_ratings(self, players: pd.DataFrame, edition: Edition) -> pd.Series:
        return players["rating"].fillna(edition.constants["new_rating"])

    def rate(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Frames:
        players, games = evidence(players, games, edition)
        players, games = updated(players, games, players["rd_before"])
        return players.assign(rd=players["rd"].clip(lower=edition.constants["lowest_rd"])), games

    def points_by_design(self, rated: pd.DataFrame) -> pd.Series:
        """Everybody starts from one rating, and the opponents pay for the way from there to the true one."""
        return rated["against_newcomers"]

    def carry(self, standing: Standing, rated: pd.DataFrame, games: pd.DataFrame, month: int, edition: Edition) -> None:
        """What is unknown of an idle player stays so: a later file may give it, or else their first game warns."""
        is_idle = rated["games"] == 0
        known = standing.players.loc[rated.index, list(self.state)].notna()
        state = {key: rated[key].where(known[key] | ~is_idle) for key in self.state}
        super().carry(standing, rated.assign(**state), games, month, edition)

    def next_period(self, players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        widened = np.hypot(players["rd"], edition.constants["rd_growth"])
        return players.assign(rd=widened.clip(upper=edition.constants["new_rd"]))

    def forecast(self, own: pd.DataFrame, other: pd.DataFrame, edition: Edition) -> np.ndarray:
        """Before a game both ratings are uncertain, so both deviations weigh the difference."""
        rd = np.hypot(*(side["rd"].fillna(edition.constants["new_rd"]).to_numpy() for side in (own, other)))
        return logistic_expectancy(_weight(rd) * (own["rating"].to_numpy() - other["rating"].to_numpy()))

    def working(self, players: pd.DataFrame, edition: Edition) -> Sequence[Text]:
        has_played, rd_reached = players["games"] > 0, np.sqrt(players["variance"])
        figures = players[["start", "rd_before", "rating_reached", "rd"]]
        in_points = players[["score", "expected", "change"]] / 100
        of_rd = {"prior_rd": players["prior_rd"], "information": players["information"] / Q**2, "rd": rd_reached}
        of_change = {"factor": Q * players["variance"], "surplus": players["surprise"] / Q}
        sentences = [
            each("glicko.working", has_played, **figures, **in_points),
            near_halves(players["rating_reached"].where(has_played)),
            each("glicko.rd-sum", has_played, **of_rd),
            each("glicko.change-sum", has_played, **of_change),
            each("glicko.rd-held", has_played & (rd_reached < players["rd"]), rd=players["rd"]),
        ]
        return list(joined(sentences))

    def method(self, edition: Edition) -> dict[str, Text]:
        steps = ("games", "new", "expected", "deviation", "change")
        return {f"glicko.{step}-step": Message(f"glicko.{step}", **edition.constants) for step in steps}


def _weight(rd: np.ndarray) -> np.ndarray:
    """The paper's g."""
    return 1 / np.sqrt(1 + 3 * (Q * rd / np.pi) ** 2)


def evidence(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Frames:
    """What the games say: `information` (1/d²) and `surprise` for each player, in rating points."""
    is_new = players["rating"].isna()
    rd = players["rd"].mask(is_new).fillna(edition.constants["new_rd"])
    opponent_rd = games["other"].map(rd).where(games["counted"])
    weight = _weight(opponent_rd)
    difference = (games["rating"] - games["opponent_rating"]).where(games["counted"])
    expected = 1 / (1 + np.exp(-Q * weight * difference))
    games = games.assign(
        opponent_rd=opponent_rd,
        weight=weight,
        difference=difference,
        expected=100 * expected,
        information=(Q * weight) ** 2 * expected * (1 - expected),
        surprise=Q * weight * (games["score"] / 100 - expected),
    )
    sums = games.groupby("person")[["expected", "information", "surprise"]].sum(min_count=1).reindex(players.index)
    lacks_rd = players["rd"].isna() & ~is_new & ~has_just_started(players, edition)
    unknown = each("glicko.no-rd", lacks_rd, rd=edition.constants["new_rd"])
    return players.assign(**sums, rd_before=rd, assumed=unknown), games


def updated(players: pd.DataFrame, games: pd.DataFrame, prior_rd: pd.Series) -> Frames:
    """Adds the new rating and RD that follow from the `evidence`: the paper's step 2."""
    variance = 1 / (1 / prior_rd**2 + players["information"].fillna(0))
    change = variance * players["surprise"]
    reached = (players["start"] + change.fillna(0)).where(players["rating"].notna() | change.notna())
    players = players.assign(
        prior_rd=prior_rd,
        variance=variance,
        rd=np.sqrt(variance).where(reached.notna()),
        change=100 * change,
        rating_reached=reached,
        new_rating=np.floor(reached + 0.5),
    )
    games = games.assign(change=100 * games["person"].map(variance) * games["surprise"])
    newcomers = players.index[players["rating"].isna() | (players["rated_games"] < _NEW_BELOW)]
    against_newcomers = games[games["other"].isin(newcomers)].groupby("person")["change"].sum()
    return players.assign(against_newcomers=against_newcomers), games


SYSTEM = Glicko()
