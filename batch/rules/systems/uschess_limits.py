"""What holds a US Chess rating back: the floors of section 5, and the limits on matches of section 7."""

import numpy as np
import pandas as pd

from batch.model.edition import Edition

ESTABLISHED_ABOVE = 25  # games
HIGHEST_PERSONAL_FLOOR = 150
_BELOW_PEAK, _LOWEST_EARNED, _HIGHEST_EARNED = 200, 1200, 2100
_MASTER, _LIFE_MASTER_GAMES = 2200, 300


def official(rating: pd.Series) -> pd.Series:
    """Rounds a rating as a list shows it."""
    return np.floor(rating + 0.5)


def established_peak(peak: pd.Series, rating: pd.Series, games: pd.Series) -> pd.Series:
    """The highest established rating, with this one. A rating whose count of games is unknown is established."""
    return np.fmax(peak, rating).mask(games <= ESTABLISHED_ABOVE)


def earned_floor(peak: pd.Series) -> pd.Series:
    """The floor that an established peak earns, or NaN."""
    floor = np.minimum((official(peak) - _BELOW_PEAK) // 100 * 100, _HIGHEST_EARNED)
    return floor.where(floor >= _LOWEST_EARNED)


def floor_of(players: pd.DataFrame) -> pd.Series:
    """The highest of the floor that is given, the one that a peak has earned, and a life master's; or NaN."""
    given = players["floor"].where(players["floor"] > 0)
    earned = earned_floor(np.fmax(players["peak"], players["established_peak"]))
    of_life_master = np.where(players["master_games"] >= _LIFE_MASTER_GAMES, _MASTER, np.nan)
    return np.fmax(np.fmax(given, earned), of_life_master)


def master_games_after(players: pd.DataFrame) -> pd.Series:
    """The games played with an established rating of 2200 or more, with this event's; NaN while none is known."""
    is_master = (players["earlier_games"] > ESTABLISHED_ABOVE) & (official(players["rating"]) >= _MASTER)
    return players["master_games"].mask(is_master, players["master_games"].fillna(0) + players["games"])


def personal_floor_after(players: pd.DataFrame, edition: Edition) -> pd.Series:
    """4 points more for each win, 2 for each draw and 1 for an event of three games, this event included."""
    before = np.fmax(players["personal_floor"], edition.constants["lowest_rating"])
    for_results = 4 * players["score"].fillna(0) / 100  # a draw is half a point
    for_event = np.where(players["games"] >= 3, 1, 0)
    return np.minimum(before + for_results + for_event, HIGHEST_PERSONAL_FLOOR)


def within_match_limits(rating: pd.Series, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> pd.Series:
    """Holds the new rating of a match's player to the most that they may lose or gain. `games` are those that count."""
    if not games["in_match"].any():
        return rating
    rules, in_match = edition.constants, players.loc[games["person"][games["in_match"]].unique()]
    most_lost = most_gained = pd.Series(rules["match_limit"], in_match.index)
    if in_match["matches"].notna().any():
        earlier = _earlier_matches(in_match, games)
        for days, limit in ((180, rules["match_limit_180_days"]), (3 * 365, rules["match_limit_3_years"])):
            gained = earlier["change"].where(earlier["days_ago"] < days, 0).groupby(level=0).sum()
            gained = gained.reindex(in_match.index)
            most_lost = np.fmin(most_lost, (limit + gained).clip(lower=0))
            most_gained = np.fmin(most_gained, (limit - gained).clip(lower=0))
    start = players["start"]
    return rating.clip(start - most_lost.reindex(start.index), start + most_gained.reindex(start.index))


def _earlier_matches(players: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """Returns a row for each of the players' earlier matches, by person, with its `change` and `days_ago`."""
    matches = players["matches"].dropna().explode()
    earlier = pd.DataFrame(matches.tolist(), matches.index, ["day", "change"])
    first_day = games[games["in_match"]].groupby("person")["start"].first()
    return earlier.assign(days_ago=earlier.index.map(first_day) - earlier["day"])


def matches_after(rated: pd.DataFrame, games: pd.DataFrame) -> pd.Series:
    """By person, of the rated players who have just played a match: all their matches."""
    first_days = games[games["counted"] & games["in_match"]].groupby("person")["start"].min().rename("day")
    players = rated[["matches", "change"]].join(first_days, how="inner").dropna(subset="change")
    matches = [(*(player.matches or ()), (player.day, player.change / 100)) for player in players.itertuples()]
    return pd.Series(matches, players.index, dtype=object)
