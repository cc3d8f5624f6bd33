"""An event under the ICU's rules: performances by sweeps, changes by K, bonuses, and then all of it once more.

The steps and their numbers are those of the ICU's own program, icu_ratings.
`players` has `start`, `k`, `no`, `earlier` and `is_estimated`. `games` are those that count, with `score` in points.
"""

from typing import Any

import numpy as np
import pandas as pd

from batch.model.edition import Edition
from batch.rules.systems import with_whole_events

MASTER = 2100


def rounded(values: Any) -> Any:
    """Rounds halves away from zero."""
    return np.sign(values) * np.floor(np.abs(values) + 0.5)


def rate_event(players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Adds the players' `performance`, `change`, `bonus` and `is_unstable`, and the games' `faced` and `expected`.

    For the working it adds what each counted as `in_last_sweep`, and the `bonus_gain` and `bonus_ceiling`.
    """
    rules = edition.constants
    unknown = dict.fromkeys(("performance", "in_last_sweep", "bonus_gain", "bonus_ceiling"), np.nan)
    players = players.assign(**unknown, raised=players["start"], bonus=0.0, is_unstable=False)
    players = _with_performances(players, games, pd.Series(True, players.index), int(rules["first_sweeps"]), edition)
    players, games = _with_changes(players, games, games["other"].map(_values(players)))
    players = _with_bonuses(players, games)
    has_bonus = players["bonus"] > 0
    if not has_bonus.any():
        return players, games

    if rules["bonus_twice"]:
        faced = games["other"].map(_values(players))
    else:
        players, faced = _renewed_in_turn(players, games)
    players, games = _with_changes(players, games, faced)
    again = with_whole_events(has_bonus, players)
    players = _with_performances(players, games, again, int(rules["second_sweeps"]), edition)
    if rules["bonus_twice"]:
        players = _with_bonuses(players, games)
    return players, games


def _values(players: pd.DataFrame) -> pd.Series:
    """What each player counts as for the opponents: the performance if provisional or new, else the raised rating."""
    return players["raised"].mask(players["is_estimated"], players["performance"])


def _expectation(difference: Any) -> Any:
    return 1 / (1 + 10 ** (-difference / 400))


def _with_changes(players: pd.DataFrame, games: pd.DataFrame, faced: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
    games = games.assign(faced=faced, expected=_expectation(games["person"].map(players["start"]) - faced))
    surplus = (games["score"] - games["expected"]).groupby(games["person"]).sum()
    return players.assign(change=players["k"] * surplus.reindex(players.index, fill_value=0)), games


def _with_bonuses(players: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """Sets the `bonus` and the `raised` rating of those who gained much. Whoever earns none keeps any earlier one."""
    played = games.groupby("person").size().reindex(players.index, fill_value=0)
    unraised = players["start"] + players["change"]
    bonus = full_bonus(players["change"], played, players["k"])
    is_eligible = (players["k"] > 24) & (players["start"] < MASTER) & (played >= 5)
    earns = is_eligible & (unraised < MASTER) & (bonus > 0)
    # It takes nobody past 2100, or past their own performance.
    for ceiling in (MASTER, players["performance"]):
        bonus = bonus.mask(unraised + bonus >= ceiling, rounded(ceiling - unraised))
    earns &= bonus > 0
    is_decided_here = is_eligible & (earns | (players["bonus"] == 0))
    return players.assign(
        bonus=players["bonus"].mask(earns, bonus),
        raised=players["raised"].mask(earns, unraised + bonus),
        bonus_gain=players["bonus_gain"].mask(is_decided_here, players["change"]),
        bonus_ceiling=players["bonus_ceiling"].mask(is_decided_here, np.fmin(players["performance"], MASTER)),
    )


def bonus_threshold(games: pd.Series) -> pd.Series:
    """The gain beyond which there is a bonus: 35 points in five games, and 3 more for each further game."""
    return 32 + 3 * (games - 4)


def full_bonus(gain: pd.Series, games: pd.Series, k: pd.Series) -> pd.Series:
    """The bonus before any ceiling; 0 or less for a gain that earns none."""
    bonus = rounded(gain - bonus_threshold(games))
    return bonus.mask(k >= 40, rounded(1.25 * bonus))  # juniors get a quarter more


def _renewed_in_turn(players: pd.DataFrame, games: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """From version 1.2 a raised rating is renewed at its player's turn, and later players meet the new one.

    Returns the players with the renewed ratings, and the rating that each game's player met.
    """
    before, turn = _values(players), players["no"].rank(method="first")
    person, other = players.index.get_indexer(games["person"]), players.index.get_indexer(games["other"])
    start, k, bonus = (players[key].to_numpy() for key in ("start", "k", "bonus"))
    values, score, in_turn = before.to_numpy(copy=True), games["score"].to_numpy(), np.argsort(turn.to_numpy())
    # Each turn rests on the ones before it, so this is a loop on arrays, over those who have a bonus.
    for player in in_turn[bonus[in_turn] > 0]:
        played = person == player
        surplus = score[played] - _expectation(start[player] - values[other[played]])
        values[player] = start[player] + k[player] * surplus.sum() + bonus[player]
    renewed = pd.Series(values, players.index)
    had_turn = games["other"].map(turn) < games["person"].map(turn)
    faced = games["other"].map(before).mask(had_turn, games["other"].map(renewed))
    return players.assign(raised=players["raised"].mask(players["bonus"] > 0, renewed)), faced


def _with_performances(
    players: pd.DataFrame, games: pd.DataFrame, wanted: pd.Series, most_sweeps: int, edition: Edition
) -> pd.DataFrame:
    """Finds the `performance` of the wanted players by sweeps, since provisional players' rest on one another.

    The ICU stops short of the exact solution, and so must we to match its last point: each event of a wave in its own
    time. It works on arrays, since it takes many steps.
    """
    size = len(players)
    person, other = players.index.get_indexer(games["person"]), players.index.get_indexer(games["other"])
    event = players["wave_event"].to_numpy() if "wave_event" in players else np.zeros(size, dtype=int)
    is_estimated, raised = players["is_estimated"].to_numpy(), players["raised"].to_numpy()
    earlier = players["earlier"].where(is_estimated, 0).to_numpy()
    earlier_total = np.nan_to_num(earlier * players["start"].to_numpy())
    for_result = 800 * (games["score"].to_numpy() - 0.5)

    performance, goes_on, moves = players["performance"].to_numpy(), wanted.to_numpy(), np.zeros(size, dtype=bool)
    met = players["in_last_sweep"].to_numpy()
    for _ in range(most_sweeps):
        values = np.where(is_estimated, performance, raised)
        worth, met = values[other] + for_result, np.where(goes_on, values, met)
        known = np.bincount(person, ~np.isnan(worth), size)
        total = np.bincount(person, np.nan_to_num(worth), size) + earlier_total
        swept = total / np.where(known > 0, known + earlier, np.nan)
        moves = goes_on & (known > 0) & ~(np.abs(swept - performance) < edition.constants["stable_within"])
        performance = np.where(goes_on, swept, performance)
        if not moves.any():
            break
        goes_on = np.isin(event, event[moves])
    # A single sweep is not meant to come to rest.
    is_unstable = players["is_unstable"] | (moves & (most_sweeps > 1))
    return players.assign(performance=performance, in_last_sweep=met, is_unstable=is_unstable)
