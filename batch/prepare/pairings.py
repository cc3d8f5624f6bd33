"""Checks on a game list, where nothing in the layout keeps a player to one game a round."""

import numpy as np
import pandas as pd

from batch.model.event import people_at, was_played
from batch.model.events import Events, by_player
from batch.model.row_hashes import row_hashes
from batch.model.schemas import NOBODY
from batch.prepare.game_reports import report_game

_NO_ROWS = np.zeros(0, dtype=int)
_OCCASION = ["person", "round", "day"]
_PAIRING = [*_OCCASION, "other"]


def check_pairings(events: Events, person: pd.Series) -> np.ndarray:
    """Reports players who have two games in one round, and repeated games. Returns the rows that must be left out.

    `person` is the same for the entrants of an event who are one player.
    """
    sides = _sides_at_the_same_time(events, person)
    if sides.empty:
        return _NO_ROWS
    opponents = sides.groupby(_OCCASION)["other"].transform("nunique")
    clashes = sides[(sides["round"] > 0) & (opponents > 1)]
    for _, clash in clashes.groupby(_OCCASION, sort=False):
        second = list(clash.itertuples())[1]
        places = [events.infos[second.event].source.at(row) for row in clash["row"]]
        report_game(events, second, "paired-twice", places=places)

    # A match of several games may share one round, but then the colours alternate.
    sides["is_always_white"] = sides.groupby(_PAIRING)["is_white"].transform("all")
    whites = sides[sides["is_white"]]
    doubled = whites[(whites["round"] > 0) & whites.duplicated(_PAIRING) & whites["is_always_white"]]
    for side in doubled.itertuples():
        report_game(events, side, "paired-twice.row")
    # Without rounds, the same result twice in a day is possible, so it is only pointed out.
    for side in whites[(whites["round"] == 0) & whites.duplicated([*_PAIRING, "outcome"])].itertuples():
        report_game(events, side, "repeated-game")

    faulty_games = pd.concat([clashes, doubled])[["event", "slot"]].drop_duplicates()
    if faulty_games.empty:
        return _NO_ROWS
    return events.games[["event", "slot"]].reset_index(names="side").merge(faulty_games)["side"].to_numpy()


def _sides_at_the_same_time(events: Events, person: pd.Series) -> pd.DataFrame:
    """The played sides of anybody who has several in one round; or, without rounds, against one opponent in a day.

    They have the further columns `person`, `other` and `is_white`.
    """
    games, is_white = events.games, _is_white(events)
    stands = was_played(games) & games["agreed"] & games["left_out"].isna()
    sides = games.loc[stands & (is_white | (games["round"] > 0)), ["player", "opponent", "round", "day"]]
    sides["person"] = people_at(person, sides["player"])
    sides["other"] = people_at(person, sides["opponent"])
    other_if_no_round = sides["other"].where(sides["round"] == 0, NOBODY)
    is_repeated = _duplicated(sides["person"], sides["round"], sides["day"], other_if_no_round)
    repeated = sides.loc[is_repeated, ["person", "other"]]
    rows = repeated.index
    return by_player(games.loc[rows].assign(**repeated, is_white=is_white.loc[rows]))


def _is_white(events: Events) -> pd.Series:
    """Whether each side is White. In a list that has no colours, the player who is named first counts as White."""
    games = events.games
    is_white = games["colour"] == "w"
    without_colours = [info.sides_without_colours for info in events.infos]
    if not any(without_colours):
        return is_white
    is_named_first = ~games.duplicated(["event", "slot"])
    return is_white | (is_named_first & events.spread(without_colours, games))


def _duplicated(*columns: pd.Series) -> np.ndarray:
    """Marks the rows that stand more than once. pandas' `duplicated` takes five times as long on a million games."""
    hashes = row_hashes(*columns)
    ordered = np.sort(hashes)
    return np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]])
