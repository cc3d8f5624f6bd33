"""K from list to list: a listed K holds until a rule changes it (B.02 8.3.3).

The players' table has `k` (the K that holds, if any) and `k_rule` (the rule that held at the last list).
"""

import numpy as np
import pandas as pd

from batch.editions import Edition
from batch.rules.elo.k_factor import first_rule

_AGELESS = 9999.0  # a year of birth that keeps a player a junior


def with_listed_k(players: pd.DataFrame, k: pd.Series, edition: Edition) -> pd.DataFrame:
    """Takes over a K where there is one, and the facts that it gives away about games, peak and age."""
    peak, games, born = (players[key].copy() for key in ("peak", "rated_games", "born"))
    rated_highest = np.fmax(peak, players["rating"])
    explained = pd.Series(False, index=players.index)
    for rule in edition.k_rules:
        fits = k == rule.k
        if rule.peak_from:
            peak = peak.mask(fits, np.fmax(peak, rule.peak_from))
        elif rule.age_up_to:
            low = ~(rated_highest >= (rule.peak_below or np.inf))
            explained |= fits & low & (players["year"] - born <= rule.age_up_to)
            # With no birth year, only youth explains this K in an established player.
            newcomer_until = max((other.games_below for other in edition.k_rules if other.k == rule.k), default=0)
            born = born.mask(fits & low & born.isna() & (games >= newcomer_until), _AGELESS)
        elif rule.games_below:
            # Without a count, a newcomer's games are counted from here, and anybody else has enough.
            games = games.mask(k.notna() & games.isna(), np.where(fits & ~explained, 0, rule.games_below))
    players = players.assign(peak=peak, rated_games=games, born=born, k=k.fillna(players["k"]))
    return players.assign(k_rule=np.where(k.notna(), first_rule(players, edition)[0], players["k_rule"]))


def k_ended(players: pd.DataFrame, rule_now: np.ndarray, edition: Edition) -> np.ndarray:
    """Whether another rule has come to hold, and calls for another K. Only a rating band raises K."""
    before = players["k_rule"].to_numpy()
    by_rule = np.array([*(rule.k for rule in edition.k_rules), np.nan])[rule_now]
    is_band = np.array([*(bool(rule.rating_from or rule.rating_below) for rule in edition.k_rules), False])
    changed = (rule_now != before) & (before >= 0) & (rule_now >= 0)
    return changed & ((by_rule < players["k"].to_numpy()) | is_band[rule_now] | is_band[before])
