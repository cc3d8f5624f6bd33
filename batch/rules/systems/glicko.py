"""Glicko (Glickman, "The Glicko system"). All the games of an event or a period count as simultaneous."""

import numpy as np
import pandas as pd

from batch.editions import Edition
from batch.model.columns import Column
from batch.model.event import of_players

Q = np.log(10) / 400
COLUMNS: tuple[Column, ...] = (
    Column("rd_before", "RD before", "figure", 9, "The rating deviation at the start."),
    Column("rd", "New RD", "figure", 9, "The rating deviation afterwards."),
)
NOT_THE_SITES = (
    "Chess.com and Lichess use systems of this kind, but rate game by game with their own constants, "
    "so their figures will differ."
)


def starting_ratings(players: pd.DataFrame, edition: Edition) -> pd.Series:
    return players["rating"].fillna(edition.constants["new_rating"])


def evidence(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.DataFrame]:
    """What the games say: `information` (1/d²) and `surprise` for each player, in rating points."""
    is_new = players["rating"].isna()
    rd = players["rd"].mask(is_new).fillna(edition.constants["new_rd"])
    weight = 1 / np.sqrt(1 + 3 * (Q * of_players(rd, games["other"]) / np.pi) ** 2)
    difference = (games["rating"] - games["opponent_rating"]).where(games["counted"])
    expected = 1 / (1 + np.exp(-Q * weight * difference))
    games = games.assign(
        difference=difference,
        expected=100 * expected,
        information=(Q * weight) ** 2 * expected * (1 - expected),
        surprise=Q * weight * (games["score"] / 100 - expected),
    )
    sums = games.groupby("person")[["expected", "information", "surprise"]].sum(min_count=1).reindex(players.index)
    unknown = np.where(
        players["rd"].isna() & ~is_new, f"no RD is given, so it is taken as {edition.constants['new_rd']:g}", ""
    )
    return players.assign(**sums, rd_before=rd, assumed=unknown), games


def updated(players: pd.DataFrame, games: pd.DataFrame, prior_rd: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
    variance = 1 / (1 / prior_rd**2 + players["information"].fillna(0))
    change = variance * players["surprise"]
    reached = (players["start"] + change.fillna(0)).where(players["rating"].notna() | change.notna())
    players = players.assign(
        rd=np.sqrt(variance).where(reached.notna()),
        change=100 * change,
        rating_reached=reached,
        new_rating=np.floor(reached + 0.5),
    )
    return players, games.assign(change=100 * of_players(variance, games["person"]) * games["surprise"])


def rate(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.DataFrame]:
    players, games = evidence(players, games, edition)
    players, games = updated(players, games, players["rd_before"])
    return players.assign(rd=players["rd"].clip(lower=edition.constants["lowest_rd"])), games


def next_period(players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    return players.assign(
        rd=np.hypot(players["rd"], edition.constants["rd_growth"]).clip(upper=edition.constants["new_rd"])
    )


def working(players: pd.DataFrame, edition: Edition) -> list[str]:
    return [
        (
            f"From {player.start:g} with RD {player.rd_before:.1f}, a score of {player.score / 100:g} against an"
            f" expected {player.expected / 100:.3f}, each game weighted by its opponent's RD, gives"
            f" {player.change / 100:+.2f}: {player.rating_reached:.2f} with RD {player.rd:.2f}."
            if player.games
            else ""
        )
        for player in players[
            ["start", "rd_before", "games", "score", "expected", "change", "rating_reached", "rd"]
        ].itertuples()
    ]


def method(edition: Edition) -> dict[str, str]:
    constants = edition.constants
    return {
        "Games": "Every game played at the board counts, and all are taken as played at once. " + NOT_THE_SITES,
        "New players": (
            f"They start from {constants['new_rating']:g} with a rating deviation (RD) of {constants['new_rd']:g}."
        ),
        "Expected score": (
            "E = 1 / (1 + 10 ^ (-g x difference / 400)), where g = 1 / sqrt(1 + 3 (q x the opponent's RD / pi)²) and q"
            " = ln 10 / 400."
        ),
        "New RD": "1 / sqrt(1 / RD² + q² x the sum of g² E (1 - E)).",
        "Change": "q x the new RD² x the sum of g (score - E).",
    }


def formulas(edition: Edition) -> None:
    return None
