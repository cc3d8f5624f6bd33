"""An event as its file tells it: who entered, who met whom, and where each fact stands."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from batch.model.edition import Edition
from batch.model.messages import Message, Text
from batch.model.problems import Problem, problem
from batch.model.schemas import ENTRANTS, NOBODY, OUTCOME, POINTS, SIDES, frame

SPEEDS = ("standard", "rapid", "blitz")
PLAYED = ("win", "draw", "loss")
ROWS_PER_TABLE = 1_000_000
LONGEST_EVENT_DAYS = 30  # B.02 4.1
PLAIN_GAME = Message("game.counts")
# Why a game is left out: a fault in the file, or the code of the officer's ruling.
FAULTY = Message("game.faulty")
RULED_OUT = "game.ruled-out"
MARKS = {"win": "1", "draw": "½", "loss": "0", "forfeit win": "+", "forfeit loss": "-", "unfinished": "*"}
BYES = {1.0: "full bye", 0.5: "half bye", 0.0: "not paired"}  # by their points
_ANSWERS = {
    "win": ("loss",), "draw": ("draw",), "loss": ("win",), "forfeit win": ("forfeit loss",),
    "forfeit loss": ("forfeit win", "forfeit loss"), "unplayed draw": ("unplayed draw",), "unfinished": ("unfinished",),
}  # fmt: skip
# By the codes of outcomes: its usual points, and whether two can be the sides of one game.
USUAL_POINTS = np.array(list(POINTS.values()), dtype=np.float32)
FITS = np.array([[other in _ANSWERS.get(own, ()) for other in POINTS] for own in POINTS])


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

    def at(self, row: int = 0, column: int = 0) -> Text:
        if not row:
            return self.sheet
        if self.style == "cells" and column:
            return f"{self.sheet}{'!' * bool(self.sheet)}{column_letters(column)}{row}"
        if self.style == "cells":
            return Message("place.row", sheet=self.sheet, row=row)
        place = Message("place.line", line=row)
        if self.style == "page":
            place = Message("place.table", table=row // ROWS_PER_TABLE, row=row % ROWS_PER_TABLE)
        return Message("place.column", place=place, column=column) if column else place

    def problem(self, code: str, row: Any = 0, column: Any = 0, /, **params: Any) -> Problem:
        return replace(problem(code, self.file, self.at(int(row), int(column)), **params), row=int(row))


class Origin(StrEnum):
    """Where an event's date or speed comes from."""

    NOWHERE = ""
    FILE = "file"
    GAMES = "games"
    TIME_CONTROL = "time-control"
    CLOCKS = "clocks"
    DATE_OPTION = "date-option"
    SPEED_OPTION = "speed-option"
    FACTS = "facts"
    RULES = "rules"
    ARCHIVE = "archive"
    # The rest are assumptions.
    ASSUMED = "assumed"
    NAME = "name"
    LAST_UPDATE = "last-update"
    LAST_DAY = "last-day"
    RATING_COLUMN = "rating-column"

    @property
    def is_assumed(self) -> bool:
        return self in (Origin.ASSUMED, Origin.NAME, Origin.LAST_UPDATE, Origin.LAST_DAY, Origin.RATING_COLUMN)

    @property
    def message(self) -> Message:
        return Message(f"origin.{self}")


@dataclass(frozen=True)
class EventInfo:
    """What is known of the event itself."""

    source: Source
    name: str = ""
    start: date | None = None
    end: date | None = None
    stated_start: date | None = None  # as the file has it, whatever the officer says
    date_source: Origin = Origin.NOWHERE
    date_doubt: Text = ""  # the other reading of a date such as 04/05/2025
    last_update: date | None = None
    speed: str = ""
    speed_source: Origin = Origin.NOWHERE
    time_control: str = ""
    minutes: float | None = None  # for each player, over 60 moves
    federation: str = ""
    place: str = ""
    arbiter: str = ""
    rounds: int = 0  # as planned
    teams: bool = False
    rated_internationally: bool | None = None
    pairing_ratings: bool = False  # the program prints the rating it paired by, whichever list that is
    is_game_list: bool = False  # a player is written out again for every game
    by_game_date: bool = False  # a game list with no column for the event
    sha256: str = ""
    rating_headings: Mapping[str, str] = field(default_factory=dict)
    cell_columns: Mapping[str, int] = field(default_factory=dict)  # where a player's ratings and points stand
    # The rest is settled when the event is prepared.
    edition: Edition = field(default=Edition())
    rules: str = ""  # as the facts workbook names them
    rating_key: str = ""  # the column of ratings that is used
    kind: str = ""  # a kind of event that the title rules treat specially
    only_for: str = ""  # the one player for whom an archive rates it

    @property
    def date_is_guessed(self) -> bool:
        return self.date_source.is_assumed or bool(self.date_doubt)

    @property
    def date_is_assumed(self) -> bool:
        """Guessed, or not known at all."""
        return self.start is None or self.date_is_guessed

    @property
    def speed_is_assumed(self) -> bool:
        return self.speed_source.is_assumed


@dataclass(frozen=True)
class Event:
    """The frames are ENTRANTS and SIDES as read; once prepared, the players are PREPARED."""

    info: EventInfo
    players: pd.DataFrame
    games: pd.DataFrame
    problems: tuple[Problem, ...] = ()


def players_frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    return frame(ENTRANTS, len(columns["name"]), columns)


def games_frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    """Without `points`, they are those of 1-½-0."""
    outcome = columns["outcome"]
    outcome = outcome if isinstance(outcome, pd.Categorical) else pd.Categorical(outcome, dtype=OUTCOME)
    usual = {} if "points" in columns else {"points": USUAL_POINTS[outcome.codes]}
    return frame(SIDES, len(outcome), {**columns, **usual, "outcome": outcome})


def of_players(values: Any, positions: pd.Series, missing: Any = np.nan) -> pd.Series:
    """A players' column spread over game rows; `missing` where the position is NOBODY."""
    padded = np.append(np.asarray(values), np.array([missing], dtype=object if missing == "" else None))
    return pd.Series(padded[positions.to_numpy()], index=positions.index, dtype=padded.dtype, copy=False)


def was_played(games: pd.DataFrame) -> np.ndarray:
    return games["outcome"].array.codes < len(PLAYED)


def is_round_robin(games: pd.DataFrame, players: int) -> bool:
    """Whether everybody is paired with everybody else."""
    if len(games) < players * (players - 1):
        return False
    paired = games[games["opponent"] != NOBODY]
    return players > 2 and len(paired.drop_duplicates(["player", "opponent"])) == players * (players - 1)
