"""Glicko-2 (Glickman, "Example of the Glicko-2 system"): Glicko with a volatility for each player."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from batch.model.columns import table
from batch.model.edition import Edition
from batch.model.messages import Message, Text
from batch.model.reasons import each, joined
from batch.rules.systems import Frames, glicko, has_just_started
from batch.rules.systems.glicko import Glicko, Q

_TOLERANCE = 1e-6
_MOST_STEPS = 200
Numbers = NDArray[np.float64]


class Glicko2(Glicko):
    columns: ClassVar = (
        *Glicko.columns,
        *table("glicko2", ("volatility_before", "fine", 11), ("volatility", "fine", 11)).values(),
    )
    state: ClassVar = {"rd": np.nan, "volatility": np.nan}

    def rate(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Frames:
        players, games = glicko.evidence(players, games, edition)
        usual = edition.constants["new_volatility"]
        before = players["volatility"].fillna(usual)
        unknown = players["volatility"].isna() & players["rating"].notna() & (players["assumed"] == "")
        unknown &= ~has_just_started(players, edition)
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
        assumed = np.where(unknown, each("glicko2.no-volatility", unknown, volatility=usual), players["assumed"])
        return players.assign(volatility_before=before, volatility=after, assumed=assumed), games

    def next_period(self, players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        """Nothing: `rate` has widened the RD of those who did not play."""
        return players

    def working(self, players: pd.DataFrame, edition: Edition) -> Sequence[Text]:
        volatility = each("glicko2.working", players["games"] > 0, **players[["volatility_before", "volatility"]])
        grown = each("glicko2.rd-grown", players["games"] > 0, **players[["rd_before", "prior_rd"]])
        return list(joined([super().working(players, edition), volatility, grown]))

    def method(self, edition: Edition) -> dict[str, Text]:
        return super().method(edition) | {"glicko2.iteration-step": Message("glicko2.iteration", **edition.constants)}


def _volatility(spread: Numbers, delta: Numbers, sigma: Numbers, tau: float) -> Numbers:
    """The paper's step 5 for all players at once, by the Illinois method. `spread` is phi² + v."""
    start = np.log(sigma**2)

    def f(x: Numbers) -> Numbers:
        return np.exp(x) * (delta**2 - spread - np.exp(x)) / (2 * (spread + np.exp(x)) ** 2) - (x - start) / tau**2

    excess = delta**2 - spread
    a, b = start, np.where(excess > 0, np.log(np.where(excess > 0, excess, 1)), start - tau)
    while (too_high := (excess <= 0) & (f(b) < 0)).any():
        b = np.where(too_high, b - tau, b)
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


SYSTEM = Glicko2()
