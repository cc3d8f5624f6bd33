"""Glicko-2 (Glickman, "Example of the Glicko-2 system"): Glicko with a volatility for each player."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from batch.editions import Edition
from batch.model.columns import Column
from batch.rules.systems import glicko
from batch.rules.systems.glicko import Q, formulas, starting_ratings

__all__ = ["COLUMNS", "formulas", "method", "next_period", "rate", "starting_ratings", "working"]

COLUMNS = (
    *glicko.COLUMNS,
    Column("volatility_before", "Volatility before", "fine", 11, "The volatility at the start."),
    Column("volatility", "New volatility", "fine", 11, "The volatility afterwards."),
)
_TOLERANCE = 1e-6
_MOST_STEPS = 200
Numbers = NDArray[np.float64]


def rate(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.DataFrame]:
    players, games = glicko.evidence(players, games, edition)
    usual = edition.constants["new_volatility"]
    before = players["volatility"].fillna(usual)
    unknown = players["volatility"].isna() & players["rating"].notna() & (players["assumed"] == "")
    active = players[players["information"] > 0]
    variance = Q**2 / active["information"].to_numpy()
    after = before.copy()
    after[active.index] = _volatility(
        (Q * active["rd_before"].to_numpy()) ** 2 + variance,
        variance * active["surprise"].to_numpy() / Q,
        before[active.index].to_numpy(),
        edition.constants["tau"],
    )
    players, games = glicko.updated(players, games, np.hypot(players["rd_before"], after / Q))
    assumed = players["assumed"].mask(unknown, f"no volatility is given, so it is taken as {usual:g}")
    return players.assign(volatility_before=before, volatility=after, assumed=assumed), games


def _volatility(spread: Numbers, delta: Numbers, sigma: Numbers, tau: float) -> Numbers:
    """The paper's step 5 for all players at once, by the Illinois method. `spread` is phi² + v."""
    start = np.log(sigma**2)

    def f(x: Numbers) -> Numbers:
        return np.exp(x) * (delta**2 - spread - np.exp(x)) / (2 * (spread + np.exp(x)) ** 2) - (x - start) / tau**2

    excess = delta**2 - spread
    a, b = start, np.where(excess > 0, np.log(np.where(excess > 0, excess, 1)), start - tau)
    while (too_high := (excess <= 0) & (f(b) < 0)).any():
        b = b - tau * too_high
    f_a, f_b = f(a), f(b)
    for _ in range(_MOST_STEPS):
        going = (np.abs(b - a) > _TOLERANCE) & (f_b != f_a)
        if not going.any():
            break
        c = np.where(going, a + (a - b) * f_a / np.where(going, f_b - f_a, 1), b)
        f_c = f(c)
        crossed = going & (f_c * f_b <= 0)
        a, f_a = np.where(crossed, b, a), np.where(crossed, f_b, np.where(going, f_a / 2, f_a))
        b, f_b = c, f_c
    return np.exp(a / 2)


def next_period(players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Nothing: `rate` has widened the RD of those who did not play."""
    return players


def working(players: pd.DataFrame, edition: Edition) -> list[str]:
    return [
        text and f"{text} The volatility goes from {before:.6f} to {after:.6f}."
        for text, before, after in zip(
            glicko.working(players, edition), players["volatility_before"], players["volatility"], strict=True
        )
    ]


def method(edition: Edition) -> dict[str, str]:
    volatility = (
        f"Found by the paper's iteration, with tau {edition.constants['tau']:g}; a new player's is"
        f" {edition.constants['new_volatility']:g}. Before the new RD is taken, RD grows to sqrt(RD² + (volatility /"
        " q)²)."
    )
    return glicko.method(edition) | {"Volatility": volatility}
