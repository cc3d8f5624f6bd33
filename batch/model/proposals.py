"""The likeliest reading of a table that proves none, as it is shown to the officer for a yes or a change."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import NamedTuple

from batch.model.messages import Message

UNPROVED = "reading-unproved"  # the code of the error that an answer settles
IGNORE = "ignore"

# What a column may mean. In a game list, a fact that begins with "white" is also that of the first player or winner.
OF_GAME_LISTS = (
    "white", "black", "first_player", "second_player", "winner", "loser", "both_players",
    "result", "white_score", "black_score", "draw", "colour",
    "white_rating", "black_rating", "white_id", "black_id", "date", "round", "event",
)  # fmt: skip
# A column of results is a round, or the games against one opponent, which a grid has either twice or once.
ROUND_RESULTS, OPPONENT_RESULTS, HOME_RESULTS = "round_results", "opponent_results", "home_results"
MORE_RESULTS = "more_results"  # the rest of the cell on its left
OF_CROSSTABLES = (
    "no", "rank", "name", "last_name", "first_name", "rating", "national_rating", "title", "federation", "club",
    "id", "born", ROUND_RESULTS, OPPONENT_RESULTS, HOME_RESULTS, MORE_RESULTS, "points",
)  # fmt: skip
# What a mark in a cell may mean for the player whose cell it is; in a game list, for the first player.
OF_MARKS = {"win": "1", "draw": "½", "loss": "0", "forfeit win": "+", "forfeit loss": "-", "no game": "*"}
# The facts workbook stores these keys.
OF_A_GAME_LIST, OF_A_CROSSTABLE, OF_A_MARK = "column of a game list", "column of a crosstable", "mark"
MEANINGS = {
    OF_A_GAME_LIST: (IGNORE, *OF_GAME_LISTS),
    OF_A_CROSSTABLE: (IGNORE, *OF_CROSSTABLES),
    OF_A_MARK: tuple(OF_MARKS),
}


class PreviewGame(NamedTuple):
    """A game as it was understood. A rating is 0 for none, and the result is like "1-0" or "+/-"."""

    first: str
    first_rating: int
    result: str
    second: str
    second_rating: int


@dataclass(frozen=True)
class Proposal:
    """What each of a table's columns is taken to mean, or else each of its unknown marks.

    An answer is a tuple like `meanings`. It holds for every table of the same `shape`. An answer that ignores every
    column says that the table has no games, and holds only for its own file.
    """

    shape: str
    file: str
    place: Message | str
    is_of_marks: bool
    labels: tuple[str, ...]  # each column's heading, or ""; or the marks
    meanings: tuple[str, ...]  # one for each label; "" for a mark whose meaning we cannot guess
    choices: tuple[str, ...]  # the meanings that an answer may give
    doubts: tuple[Message, ...]  # why the file does not prove it
    rows: tuple[tuple[str, ...], ...] = ()  # the first rows, with a cell for each column
    games: tuple[PreviewGame, ...] = ()  # the first games
    is_accepted: bool = False  # by the yes to every proposal, which is still to be remembered
    has_ratings: bool = True  # whether anybody in the table has one

    @property
    def kind(self) -> str:
        """Its key in MEANINGS."""
        if self.is_of_marks:
            return OF_A_MARK
        return OF_A_CROSSTABLE if ROUND_RESULTS in self.choices else OF_A_GAME_LIST


def shape_in_file(shape: str, file: str) -> str:
    """The key for that shape in one file. That a table has no games is never taken to hold for other files."""
    return shape_of([shape, PureWindowsPath(file).name])


def shape_of(parts: Iterable[str]) -> str:
    """A short key for the tables that have these parts in common. Answers are stored under it."""
    return "shape-" + hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:10]
