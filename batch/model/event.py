"""An event as its file tells it: who entered, who met whom, and where each fact stands."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from batch.model.problems import Problem, problem

SPEEDS = ("standard", "rapid", "blitz")

# Every outcome with the points that it carries under 1-½-0 scoring.
POINTS = {
    "win": 1.0,
    "draw": 0.5,
    "loss": 0.0,
    "forfeit win": 1.0,
    "forfeit loss": 0.0,
    "unplayed draw": 0.5,
    "pairing bye": 1.0,
    "full bye": 1.0,
    "half bye": 0.5,
    "not paired": 0.0,
    "unfinished": 0.0,
    "unreadable": 0.0,
}
OUTCOME = pd.CategoricalDtype(list(POINTS))
PLAYED = ("win", "draw", "loss")
NOBODY = -1
# Two files are copies of one event if they share this much of the smaller one's games. Fewer can be alike by chance.
COPY_SHARE, TELLING_GAMES = 0.8, 6

RATING_COLUMNS = ("rating", "fide_rating", "national_rating", "standard", "rapid", "blitz")
# What other rating systems know of a player besides the rating.
SYSTEM_FACTS = ("rd", "volatility", "floor")

# Unknown text is "" and an unknown number is NaN. Ratings are whole numbers held in floats, which is
# exact. A rating of 0 means that the file says "unrated"; NaN means that it says nothing.
PLAYER_DEFAULTS: dict[str, Any] = {
    "no": 0,
    "start_no": np.nan,
    "rank": np.nan,
    **dict.fromkeys(("name", "title", "federation", "club", "sex", "id"), ""),
    **dict.fromkeys(("born", "k", "rated_games", "peak", "printed_points", *RATING_COLUMNS), np.nan),
    **dict.fromkeys(SYSTEM_FACTS, np.nan),
    "inactive": np.nan,  # 1 where a list marks the player so
    "rating_doubt": "",  # why the file's rating cannot be trusted, if a list must supply it
    "row": 0,
}

# One row per player per round. `slot` is the same on both sides of a game; `round` is 0 if unknown.
GAME_DEFAULTS: dict[str, Any] = {
    "player": 0,
    "opponent": NOBODY,
    "opponent_no": 0,
    "slot": 0,
    "round": 0,
    "colour": "",
    "outcome": "not paired",
    "points": np.nan,
    "day": 0,  # the date's ordinal, or 0
    "text": "",
    "left_out": "",  # why a game that was played must not be rated
    "row": 0,
    "column": 0,
}

ROWS_PER_TABLE = 1_000_000


def column_letters(column: int) -> str:
    """A for column 1, AA for column 27."""
    letters = ""
    while column:
        column, rest = divmod(column - 1, 26)
        letters = chr(ord("A") + rest) + letters
    return letters


@dataclass(frozen=True)
class Source:
    """A file or one of its sheets, which turns positions (from 1) into addresses that people can find.

    `style` is "cells", "lines" or "page". On a page, a row is table x ROWS_PER_TABLE + row in the table.
    """

    file: str
    sheet: str = ""
    style: str = "cells"

    def at(self, row: int = 0, column: int = 0) -> str:
        if not row:
            return self.sheet
        if self.style == "cells":
            cell = f"{column_letters(column)}{row}" if column else f"row {row}"
            return f"{self.sheet}{'!' if column else ', '}{cell}" if self.sheet else cell
        place = f"table {row // ROWS_PER_TABLE}, row {row % ROWS_PER_TABLE}" if self.style == "page" else f"line {row}"
        return f"{place}, column {column}" if column else place

    def problem(self, code: str, message: str, row: int = 0, column: int = 0, **options: str) -> Problem:
        return problem(code, message, self.file, self.at(int(row), int(column)), **options)


@dataclass(frozen=True)
class EventInfo:
    """What is known of the event itself. A `_source` says where a value came from."""

    source: Source
    name: str = ""
    start: date | None = None
    end: date | None = None
    stated_start: date | None = None  # as the file has it, whatever the officer says
    date_source: str = ""
    date_doubt: str = ""  # the other reading of a date such as 04/05/2025
    last_update: date | None = None
    speed: str = ""
    speed_source: str = ""
    time_control: str = ""
    minutes: float | None = None  # for each player, over 60 moves
    federation: str = ""
    place: str = ""
    arbiter: str = ""
    rounds: int = 0  # as planned
    teams: bool = False
    kind: str = ""  # a kind of event that the title rules treat specially; only the officer can say
    rated_internationally: bool | None = None
    pairing_ratings: bool = False  # the program prints the rating it paired by, whichever list that is
    sha256: str = ""
    rating_headings: Mapping[str, str] = field(default_factory=dict)
    cell_columns: Mapping[str, int] = field(default_factory=dict)  # where a player's ratings and points stand


@dataclass(frozen=True)
class Event:
    """`games.player` and `games.opponent` are row positions in `players`."""

    info: EventInfo
    players: pd.DataFrame
    games: pd.DataFrame
    problems: tuple[Problem, ...] = ()

    def with_problems(self, found: list[Problem]) -> "Event":
        return replace(self, problems=(*self.problems, *found))


def players_frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    """The players' table from the columns that a reader has; the others are unknown."""
    size = len(columns["name"])
    filled = {}
    for key, default in PLAYER_DEFAULTS.items():
        kind = {str: object, int: np.int64, float: float}[type(default)]
        filled[key] = np.array(columns[key], dtype=kind) if key in columns else np.full(size, default, dtype=kind)
    return pd.DataFrame(filled, copy=False)


def games_frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    """The games' table from the columns that a reader has. Points default to 1-½-0."""
    size = len(columns["player"])
    filled: dict[str, Any] = {}
    for key, default in GAME_DEFAULTS.items():
        kind = {str: object, int: np.int64, float: float}[type(default)]
        filled[key] = np.asarray(columns.get(key, np.full(size, default, dtype=kind)), dtype=kind)
    filled["outcome"] = pd.Categorical(filled["outcome"], dtype=OUTCOME)
    usual = np.array(list(POINTS.values()))[filled["outcome"].codes]
    filled["points"] = np.where(np.isnan(filled["points"]), usual, filled["points"])
    return pd.DataFrame(filled)


def of_players(values: pd.Series, positions: pd.Series, missing: Any = np.nan) -> pd.Series:
    """A players' column spread over game rows; `missing` where the position is NOBODY."""
    padded = np.append(values.to_numpy(), np.array([missing], dtype=object if missing == "" else None))
    return pd.Series(padded[positions.to_numpy()], index=positions.index)


def date_is_guessed(info: EventInfo) -> bool:
    return info.date_source.startswith("assumed") or bool(info.date_doubt)


def date_is_assumed(info: EventInfo) -> bool:
    """Guessed, or not known at all."""
    return info.start is None or date_is_guessed(info)


def speed_is_assumed(info: EventInfo) -> bool:
    return info.speed_source.startswith("assumed")


def is_round_robin(games: pd.DataFrame, players: int) -> bool:
    """Whether everybody is paired with everybody else."""
    paired = games[games["opponent"] != NOBODY]
    return players > 2 and len(paired.drop_duplicates(["player", "opponent"])) == players * (players - 1)
