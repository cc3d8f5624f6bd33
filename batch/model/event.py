"""An event as its file tells it: who entered, who met whom, and where each fact stands."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from batch.model.edition import Edition
from batch.model.messages import Message, Text
from batch.model.problems import Problem, problem
from batch.model.schemas import ENTRANTS, NOBODY, POINTS, SIDES, frame

SPEEDS = ("standard", "rapid", "blitz")
PLAYED = ("win", "draw", "loss")
ROWS_PER_TABLE = 1_000_000
ROWS_PER_PART = 100_000  # for the lines of a PDF's page, and the boards of a round
FACTS_BEFORE_ROUNDS = 8  # the columns of a source in the style "players"
LONGEST_EVENT_DAYS = 30  # B.02 4.1
# What FIDE has approved for an event, or the arbiter or the officer has confirmed.
APPROVALS = ("time control", "whole match", "format", "scores", "large change")
TIME_CONTROL, WHOLE_MATCH, FORMAT, SCORES, LARGE_CHANGE = APPROVALS
PLAIN_GAME = Message("game.counts")
# Why a game is left out: a fault in the file, or the code of the officer's ruling.
FAULTY = Message("game.faulty")
UNEQUAL_CLOCKS = Message("game.unequal-clocks")
RULED_OUT, NOTED_UNRATED = "game.ruled-out", "game.noted-unrated"
MARKS = {"win": "1", "draw": "½", "loss": "0", "forfeit win": "+", "forfeit loss": "-", "unfinished": "*"}
BYES = {1.0: "full bye", 0.5: "half bye", 0.0: "not paired"}  # by their points
_ANSWERS = {
    "win": ("loss",), "draw": ("draw",), "loss": ("win",), "forfeit win": ("forfeit loss",),
    "forfeit loss": ("forfeit win", "forfeit loss"), "unplayed draw": ("unplayed draw",), "unfinished": ("unfinished",),
}  # fmt: skip
# By the codes of outcomes: its usual points, and whether two can be the sides of one game.
USUAL_POINTS = np.array(list(POINTS.values()), dtype=np.float32)
FITS = np.array([[other in _ANSWERS.get(outcome, ()) for other in POINTS] for outcome in POINTS])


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

    `style` is "cells", "records", "lines" or "page". On a page, a row is table x ROWS_PER_TABLE + row in the table.
    In a "pdf" it is page x ROWS_PER_PART + line. JSON has "entries", "players", or "boards" with round and board.
    An event that is joined from several has them as `parts`, each with the number that is added to its rows.
    """

    file: str
    sheet: str = ""
    style: str = "cells"
    parts: tuple[tuple[int, "Source"], ...] = ()

    def part_with(self, row: int) -> tuple["Source", int]:
        """The source in which a row really stands, and its number there."""
        for first, part in reversed(self.parts):
            if row > first:
                return part, row - first
        return self, row

    def at(self, row: int = 0, column: int = 0) -> Text:
        """The address of that place, such as Sheet1!C5 or "line 12". Without a row, it is the sheet's name."""
        if not row:
            return self.sheet
        if self.parts:
            part, row = self.part_with(row)
            place = part.at(row, column)
            in_one_file = part.file == self.parts[0][1].file == self.parts[-1][1].file
            return place if in_one_file else Message("rating.list", file=PurePath(part.file).name, place=place)
        if self.style == "cells" and column:
            cell = f"{column_letters(column)}{row}"
            return f"{self.sheet}!{cell}" if self.sheet else cell
        if self.style in ("cells", "records"):
            return Message("place.row", sheet=self.sheet, row=row)
        if self.style in ("pdf", "entries", "players", "boards"):
            return self._in_document(row, column)
        place = Message("place.line", line=row)
        if self.style == "page" and row > ROWS_PER_TABLE:
            place = Message("place.table", table=row // ROWS_PER_TABLE, row=row % ROWS_PER_TABLE)
        return Message("place.column", place=place, column=column) if column else place

    def _in_document(self, row: int, column: int) -> Text:
        """The address in a file that has no columns which a person could count."""
        part, line = divmod(row, ROWS_PER_PART)
        if self.style == "pdf":
            return Message("place.page", page=part, line=line)
        if self.style == "boards":
            return Message("place.board", sheet=self.sheet, round=part, board=line)
        if self.style == "entries":
            return Message("place.entry", entry=row)
        player = Message("place.player", sheet=self.sheet, player=row)
        if column > FACTS_BEFORE_ROUNDS:
            return Message("place.round", place=player, round=column - FACTS_BEFORE_ROUNDS)
        return player

    def problem(self, code: str, row: Any = 0, column: Any = 0, /, **params: Any) -> Problem:
        """A problem at that place, or of the whole file."""
        part, row_in_part = self.part_with(int(row))
        placed = problem(code, part.file, part.at(row_in_part, int(column)), **params)
        return replace(placed, row=int(row), column=int(column), within=(part.sheet, part.style, row_in_part))

    def problem_of(self, message: Message) -> Problem:
        """A problem of the whole event, whose message is made already."""
        return self.problem(message.code, **message.params)


class Origin(StrEnum):
    """Where an event's date or speed comes from."""

    NOWHERE = ""
    FILE = "file"
    TITLE = "title"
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
    MINUTES = "minutes"

    @property
    def is_assumed(self) -> bool:
        weak_signs = (Origin.NAME, Origin.LAST_UPDATE, Origin.LAST_DAY, Origin.RATING_COLUMN, Origin.MINUTES)
        return self == Origin.ASSUMED or self in weak_signs

    @property
    def message(self) -> Message:
        return Message(f"origin.{self}")


@dataclass(frozen=True)
class EventInfo:
    """What is known of the event itself."""

    source: Source
    name: str = ""
    heading: str = ""  # the line above the table, where that is not the name
    aliases: tuple[str, ...] = ()  # other names under which the officer's answers or a published list may know it
    parts: tuple[str, ...] = ()  # the names of the rounds that it is joined from
    new_titles: frozenset[str] = frozenset()  # the keys of the names whose title changes between those rounds
    is_titled: bool = False  # whether the name is the file's own word, and not just its name
    year: int | None = None  # in the title of an event without a date; it chooses the edition, and no more
    start: date | None = None
    end: date | None = None
    stated_start: date | None = None  # as the file has it, whatever the officer says
    end_is_stated: bool = False  # otherwise a lone date is both `start` and `end`
    date_source: Origin = Origin.NOWHERE
    date_doubt: Text = ""  # the other reading of a date such as 04/05/2025
    last_update: date | None = None
    speed: str = ""
    speed_source: Origin = Origin.NOWHERE
    time_control: str = ""
    minutes: float | None = None  # for each player, over 60 moves
    first_moves: int = 0  # of the first period, if it has a count
    coded_control: str = ""  # as TRF's record 222 has it, where that is certain
    clocks_differ: bool = False
    is_dual_rated: bool = False  # as a US Chess table shows
    is_one_of_speeds: bool = False  # it is a part of a file that mixes them
    system: str = ""  # of pairing, in the file's words
    program: str = ""
    tie_breaks: str = ""
    organiser: str = ""
    deputies: str = ""  # separated by semicolons
    federation: str = ""
    place: str = ""
    arbiter: str = ""
    rounds: int = 0  # as planned
    rounds_are_columns: bool = False  # so that more may have been planned
    teams: bool = False
    rated_internationally: bool | None = None
    pairing_ratings: bool = False  # the program prints the rating it paired by, whichever list that is
    is_online: bool = False  # it was played on a chess server, and the file's ratings may be that server's
    is_game_list: bool = False  # a player is written out again for every game
    sides_without_colours: bool = False  # a game list of Player 1 and Player 2
    by_game_date: bool = False  # a game list with no column for the event
    records: tuple[str, ...] = ()  # a TRF file's lines, but for the players'
    birth_dates: Mapping[int, str] = field(default_factory=dict)  # and its whole dates, by start number
    sha256: str = ""
    rating_headings: Mapping[str, str] = field(default_factory=dict)
    cell_columns: Mapping[str, int] = field(default_factory=dict)  # where a player's ratings and points stand
    own_lists: tuple[Any, ...] = ()  # the lists of players that came with it, until they are taken in
    # These are for an archive.
    number: int = 0  # the event's, which its copies and versions share
    digest: str = ""  # of its players and games as they were read
    published_on: tuple[int, ...] = ()  # the months of the lists that have games of it
    is_new_part: bool = False  # it adds games to those, and is not published itself
    is_excerpt: bool = False  # it has only the new games of a running sheet
    # The rest is settled when the event is prepared.
    edition: Edition = field(default=Edition())
    monthly_editions: tuple[tuple[date, Edition], ...] = ()  # by a month's first day, where it is rated month by month
    rules: str = ""  # as the facts workbook names them
    rating_key: str = ""  # the column of ratings that is used
    kind: str = ""  # a kind of event that the title rules treat specially
    approved: frozenset[str] = frozenset()  # of APPROVALS
    only_for: str = ""  # the one player for whom an archive rates it
    as_it_stands: bool = False  # the officer has ruled that it is rated though unfinished
    companions: Mapping[str, str] = field(default_factory=dict)  # the SHA-256 of each of its own lists, by file name

    def but(self, **changes: Any) -> "EventInfo":
        """As `dataclasses.replace`, which is slow over so many fields: for steps that every event goes through."""
        other = object.__new__(EventInfo)
        vars(other).update(vars(self), **changes)
        return other

    @property
    def days(self) -> int:
        """How many days it lasts; 1 if it has no date."""
        return max(((self.end or self.start) - self.start).days, 0) + 1 if self.start else 1

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(part.file for _, part in self.source.parts)) or [self.source.file]

    @property
    def day_for_rules(self) -> date | None:
        """The day that chooses its edition: its start, or else the middle of the year in its title."""
        return self.start or (date(self.year, 7, 1) if self.year else None)

    @property
    def label(self) -> Text:
        """The name. One that is only its file's is a message, which the public reads without it."""
        if self.is_titled:
            return self.name
        stem = PurePath(self.source.file).stem
        section = self.name.removeprefix(stem) if self.name.startswith(f"{stem} - ") and not self.parts else ""
        code = "event.games" if self.by_game_date else "event.dated"
        known = self.start and not self.date_is_assumed
        return Message(code if known else "event.undated", name=self.name, start=self.start, section=section)

    @property
    def date_is_guessed(self) -> bool:
        return self.date_source.is_assumed or bool(self.date_doubt)

    @property
    def date_is_assumed(self) -> bool:
        """Whether its date is guessed, or not known at all."""
        return self.start is None or self.date_is_guessed

    @property
    def speed_is_assumed(self) -> bool:
        return self.speed_source.is_assumed


@dataclass(frozen=True)
class Event:
    """One event. The frames are ENTRANTS and SIDES as read; once prepared, the players are PREPARED."""

    info: EventInfo
    players: pd.DataFrame
    games: pd.DataFrame
    problems: tuple[Problem, ...] = ()


def players_frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    """A frame of ENTRANTS."""
    return frame(ENTRANTS, len(columns["name"]), columns)


def games_frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    """A frame of SIDES. Without `points`, they are those of 1-½-0."""
    games = frame(SIDES, len(columns["outcome"]), columns)
    if "points" not in columns:
        games["points"] = USUAL_POINTS[games["outcome"].cat.codes]
    return games


def of_players(values: Any, positions: pd.Series, missing: Any = np.nan) -> pd.Series:
    """A players' column spread over game rows; `missing` where the position is NOBODY."""
    padded = np.append(np.asarray(values), np.array([missing], dtype=object if missing == "" else None))
    return pd.Series(padded[positions.to_numpy()], index=positions.index, dtype=padded.dtype, copy=False)


def people_at(person: pd.Series, positions: pd.Series) -> pd.Series:
    """The players' `person` spread over game rows, or NOBODY. Unless somebody has two entries, that is the position."""
    return positions if np.array_equal(person, np.arange(len(person))) else of_players(person, positions, NOBODY)


def was_played(games: pd.DataFrame) -> np.ndarray:
    """Whether each game was played at the board."""
    return games["outcome"].cat.codes.to_numpy() < len(PLAYED)  # `isin` takes ten times as long on a million rows


def is_round_robin(games: pd.DataFrame, players: int) -> bool:
    """Whether everybody is paired with everybody else."""
    if len(games) < players * (players - 1):
        return False
    paired = games[games["opponent"] != NOBODY]
    return players > 2 and len(paired.drop_duplicates(["player", "opponent"])) == players * (players - 1)


def total_points(players: pd.DataFrame, games: pd.DataFrame) -> np.ndarray:
    """Each player's points in the standings, with any penalty or bonus."""
    points = games["points"].astype(float).groupby(games["player"]).sum().reindex(range(len(players)), fill_value=0)
    return points.to_numpy() + players["extra_points"].fillna(0).to_numpy()


def known_last_day(info: EventInfo, games: pd.DataFrame) -> date | None:
    """The event's last day, unless it is only the first day over again."""
    if info.date_is_assumed:
        return None
    if info.end != info.start or info.end_is_stated:
        return info.end
    if info.records or info.start != info.stated_start:  # TRF's record 042, like --date, names only the first day
        return None
    # At standard speed, one date for a whole event is taken for its first day.
    is_one_day = info.speed in ("rapid", "blitz") or games["day"][games["opponent"] != NOBODY].all()
    return info.end if is_one_day else None


def most_rounds_a_day(games: pd.DataFrame, info: EventInfo, *, trusts_one_date: bool) -> tuple[int, int]:
    """The most rounds that some day must have had, and that day's ordinal if it is known. 0 where dates cannot tell.

    Where rounds have no numbers, each game of a player is a round. Unless `trusts_one_date`, one date for a whole
    event is taken for its first day.
    """
    has_rounds = games["round"].any()
    games = games[(games["opponent"] != NOBODY) & (games["round"] > 0 if has_rounds else was_played(games))]
    if games.empty or info.date_is_assumed or not info.start:
        return 0, 0
    if games["day"].all() and (trusts_one_date or games["day"].nunique() > 1):
        if has_rounds:  # a postponed game does not make another round of its day
            by_day = games.groupby("round")["day"].min().value_counts()
        else:
            by_day = games.groupby(["day", "player"]).size().groupby("day").max()
        return int(by_day.max()), int(by_day.idxmax())
    if info.days == 1 and not trusts_one_date:
        return 0, 0
    rounds = games["round"].nunique() if has_rounds else games["player"].value_counts().max()
    return math.ceil(rounds / info.days), 0
