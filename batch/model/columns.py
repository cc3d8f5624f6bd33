"""Every output column, described once for the CSV files, the workbook and the manual."""

# The tables read best with a column on each line.
# ruff: noqa: E501

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np
import pandas as pd

from batch.model.problems import Problem


@dataclass(frozen=True)
class Column:
    """`kind` is "text", "whole", "shift" (whole and signed), "points" (halves), "expected", "change" (signed), "figure" or "fine" (six decimals)."""

    key: str
    heading: str
    kind: str
    width: int
    meaning: str


def _table(*rows: tuple[str, str, str, int, str] | Column) -> dict[str, Column]:
    columns = [row if isinstance(row, Column) else Column(*row) for row in rows]
    return {column.key: column for column in columns}


# fmt: off
PLAYERS = _table(
    ("event", "Event", "text", 36, "The event's name."),
    ("no", "No.", "whole", 6, "The number by which the file's cells refer to the player."),
    ("rank", "Rank", "whole", 7, "The file's rank. If it has none, the place by points, shared on a tie."),
    ("name", "Name", "text", 28, "The name as the file has it."),
    ("title", "Title", "text", 7, "The player's title."),
    ("federation", "Fed.", "text", 7, "The player's federation."),
    ("club", "Club", "text", 24, "The player's club or team."),
    ("sex", "Sex", "text", 6, "m or f."),
    ("born", "Born", "whole", 7, "The year of birth."),
    ("id", "ID", "text", 11, "The player's ID; FIDE's, where the file has several."),
    ("rating", "Rating", "whole", 9, "The rating at the start of the event. Empty for an unrated player."),
    ("k", "K", "whole", 5, "The development coefficient, after the 700 limit."),
    ("k_reason", "Why this K", "text", 36, "Where K came from. Starts with \"assumed\" if nothing settles it."),
    ("points", "Points", "points", 8, "The standings total from the results, byes and forfeits included."),
    ("games", "Rated games", "whole", 8, "The games that count: played, against a rated opponent."),
    ("score", "Score", "points", 8, "The points from the games that count."),
    ("expected", "Expected", "expected", 11, "The expected total in the games that count."),
    ("change", "Change", "change", 10, "K x (score - expected), before the period's rounding."),
    ("change_at_k40", "Change at K\u00a040", "change", 10, "The change at K 40, where K was assumed and 40 is possible."),
    ("new_rating", "New rating", "whole", 8, "The next list's rating, if this is the period's only event. Empty below the floor."),
    ("opponent_average", "Opp. average", "whole", 10, "The mean rating of the opponents played, rounded half up (ARO)."),
    ("performance", "Performance", "whole", 14, "FIDE's: the rounded average plus dp, with no cap (TPR)."),
    ("performance_linear", "Linear", "whole", 9, "The average plus 400 x (wins - losses) / games."),
    ("performance_exact", "Exact", "whole", 9, "The rating whose logistic expectation equals the score. Empty at 0% and 100%."),
    ("performance_own", "On own rating", "whole", 10, "The player's own rating plus dp."),
    ("performance_error", "Standard error", "whole", 11, "The standard error of the exact performance."),
    ("ptp", "PTP", "whole", 8, "The lowest rating whose expected scores from FIDE's table reach the score (C.07 10.3)."),
    ("first_rating", "First rating", "whole", 8, "An unrated player's first rating, if these are their only games."),
    ("notes", "Notes", "text", 48, "Whatever else a reader needs to know about this row."),
    ("performance_bound", "Bound", "text", 9, "\"at least\" after a score of 100%, \"at most\" after 0%."),
)

GAMES = _table(
    PLAYERS["event"], PLAYERS["no"], PLAYERS["name"],
    ("round", "Round", "whole", 8, "The round. Empty where the file has none, as in a round-robin grid."),
    ("colour", "Colour", "text", 9, "white or black, where the file says."),
    ("opponent_no", "Opp. no.", "whole", 7, "The opponent's number."),
    ("opponent", "Opponent", "text", 28, "The opponent's name."),
    ("opponent_rating", "Opp. rating", "whole", 8, "The opponent's rating."),
    ("result", "Result", "text", 13, "win, draw, loss, forfeit win, forfeit loss, unplayed draw, pairing bye, full bye, half bye, not paired or unfinished; unreadable for a faulty cell."),
    ("counted", "Counts", "text", 9, "yes or no: whether the game counts for this player's rating or first rating."),
    ("reason", "Why", "text", 44, "Why the game counts or does not, with the article."),
    ("difference", "Difference", "whole", 12, "Own rating minus the opponent's."),
    ("difference_used", "Difference used", "whole", 12, "The difference after the cap."),
    ("expected", "Expected", "expected", 11, "The expected score."),
    ("change", "Change", "change", 10, "K x (score - expected)."),
    ("source", "Source", "text", 16, "The cell or line that holds the result."),
    PLAYERS["rating"], PLAYERS["k"],
    ("score", "Score", "points", 8, "1, 0.5 or 0, for a game that was played."),
    ("source_text", "As written", "text", 10, "The result as the file has it."),
    ("rating_source", "Rating from", "text", 30, "The cell or list that gave the player's own rating."),
)

NORMS = _table(
    PLAYERS["event"], PLAYERS["no"], PLAYERS["name"],
    ("norm", "Norm", "text", 7, "GM, IM, WGM or WIM."),
    ("verdict", "Verdict", "text", 10, "achieved, missed, or unknown where a fact or a game is still missing."),
    ("games", "Games", "whole", 8, "The games counted, after any were dropped."),
    ("score", "Score", "points", 8, "The points from those games."),
    ("opponent_average", "Opp. average", "whole", 10, "Their average, with the lowest opponent lifted to the floor and unrated ones at 1400."),
    ("performance", "Performance", "whole", 14, "That average plus dp."),
    ("reason", "Why", "text", 60, "What fails, what is not known, or what the remaining games must bring."),
    ("credited", "Games credited", "whole", 10, "The games that a norm counts for in an application: one more for each surplus point, at most 13."),
    ("dropped", "Dropped", "text", 30, "The games that were dropped."),
    ("requirements", "Requirements", "text", 60, "Every requirement with its article, what was needed and what was reached."),
)

PROBLEMS = _table(
    ("severity", "Severity", "text", 10, "error (the event is not rated), warning or note."),
    ("code", "Code", "text", 22, "The kind of problem. Codes do not change."),
    ("file", "File", "text", 28, "The file concerned."),
    ("location", "Where", "text", 16, "The cell or line."),
    ("message", "What", "text", 70, "What was found."),
    ("hint", "Cure", "text", 55, "What to do about it."),
)

PERIOD = _table(
    ("speed", "List", "text", 10, "standard, rapid or blitz: each is totalled on its own."),
    PLAYERS["id"], PLAYERS["name"], PLAYERS["title"], PLAYERS["federation"],
    ("events", "Events", "whole", 9, "The number of events entered."),
    ("rating", "Rating", "whole", 9, "The rating in the player's latest event."),
    ("k", "K", "whole", 5, "K in the latest event, after one 700 limit over all the games."),
    PLAYERS["games"], PLAYERS["score"], PLAYERS["expected"], PLAYERS["change"], PLAYERS["change_at_k40"],
    ("new_rating", "New rating", "whole", 8, "The rating plus the total change, rounded once."),
    ("first_rating", "First rating", "whole", 8, "An unrated player's first rating from all these events."),
    PLAYERS["notes"],
)

EVENTS = _table(
    PLAYERS["event"],
    ("start", "Start", "text", 12, "The first day."),
    ("end", "End", "text", 12, "The last day."),
    ("speed", "Speed", "text", 10, "standard, rapid or blitz."),
    ("rules", "Rules", "text", 20, "The edition applied."),
    ("players", "Players", "whole", 9, "The number of entrants."),
    ("games", "Rated games", "whole", 9, "The games that count for both players."),
    ("assumed_k", "K assumed", "whole", 11, "The players whose change rests on an assumed K."),
    ("file", "File", "text", 36, "The file read."),
)

LIST = _table(
    PLAYERS["id"],
    ("name", "Name", "text", 28, "The name under which the archive first met the player."),
    PLAYERS["title"], PLAYERS["federation"], PLAYERS["born"],
    ("rating", "Rating", "whole", 9, "The rating on this list. Empty for a player who has just been dropped."),
    ("previous", "Previous", "whole", 10, "The rating on the list before."),
    ("change", "Change", "shift", 9, "The rating minus the previous one, or minus the one that the player joined with."),
    ("games", "Games", "whole", 8, "The games rated for this list; for a first rating, all those behind it."),
    ("k", "K", "whole", 5, "K for events that start under this list, before the 700 limit."),
    ("status", "Status", "text", 10, "active, inactive (no game for a year), new, or dropped (just become unrated)."),
    PLAYERS["sex"], PLAYERS["k_reason"],
    ("month", "List", "text", 9, "The list's month."),
    EVENTS["speed"],
)

CORRECTIONS = _table(
    EVENTS["speed"], LIST["month"], LIST["id"], LIST["name"],
    ("published", "Published", "whole", 11, "The rating as published. Empty if the player was not on the list."),
    ("rating", "Corrected", "whole", 11, "The rating that the files give now. Empty if they give none."),
    ("difference", "Difference", "shift", 12, "The corrected rating minus the published one."),
    ("cause", "Cause", "text", 70, "The late, corrected or withdrawn event, or the adjustment; \"knock-on\" where it came through an opponent's rating."),
)

ENTRIES = _table(
    PLAYERS["event"], LIST["id"], LIST["name"], LIST["games"],
    ("digest", "Digest", "whole", 12, "A number that changes if any of these games does."),
)

LIST_EVENTS = _table(
    PLAYERS["event"], EVENTS["start"], EVENTS["end"],
    ("basis", "Ratings of", "text", 11, "The list in force at its start."),
    EVENTS["players"],
    ("games", "Games", "whole", 9, "The games played."),
    EVENTS["file"],
)

WAITING = _table(LIST["id"], LIST["name"], LIST["federation"], LIST["born"], PLAYERS["games"], PLAYERS["score"], PLAYERS["notes"])

FILE_DIFFERENCES = _table(
    PLAYERS["event"], LIST["id"], LIST["name"],
    ("in_file", "In the file", "whole", 10, "The rating that the event's file shows."),
    ("used", "Used", "whole", 9, "The archive's rating, which is used."),
    ("difference", "Difference", "shift", 12, "The one used minus the file's."),
)

OFFICIAL_DIFFERENCES = _table(
    LIST["id"], LIST["name"],
    ("ours", "Our figure", "whole", 10, "The rating from the archive's own events."),
    ("official", "Official", "whole", 10, "The rating on the official list."),
    ("difference", "Difference", "shift", 12, "The official rating minus ours."),
)

HISTORY_GAMES = _table(
    PLAYERS["event"],
    ("date", "Date", "text", 12, "The game's day, or else the event's first."),
    *(GAMES[key] for key in (
        "round", "opponent", "result", "score", "rating", "opponent_rating", "difference", "difference_used",
        "expected", "k", "change", "reason", "source",
    )),
)
# fmt: on

TABLES = {
    "players": PLAYERS,
    "games": GAMES,
    "norms": NORMS,
    "problems": PROBLEMS,
    "period": PERIOD,
    "events": EVENTS,
    "list": LIST,
    "corrections": CORRECTIONS,
    "entries": ENTRIES,
}
DECIMALS = {"points": 2, "expected": 4, "change": 2, "figure": 2, "fine": 6}


def published(name: str, frame: pd.DataFrame | None = None, columns: dict[str, Column] | None = None) -> pd.DataFrame:
    """A table's published columns, in order and typed. Without a frame, the empty table."""
    columns = columns or TABLES[name]
    if frame is None:
        frame = pd.DataFrame(columns=list(columns))
    typed = {}
    for key, column in columns.items():
        if column.kind == "text":
            typed[key] = _texts(frame[key])
        elif column.kind in ("whole", "shift"):
            typed[key] = _whole_numbers(frame[key].to_numpy(float, na_value=np.nan))
        else:
            typed[key] = (
                frame[key].to_numpy(float, na_value=np.nan).round(DECIMALS[column.kind]) + 0.0
            )  # no negative zero
    return pd.DataFrame(typed, copy=False)


def _texts(column: pd.Series) -> Any:
    texts = column.astype(str)
    return (texts.fillna("") if column.hasnans else texts).array


def _whole_numbers(numbers: np.ndarray) -> Any:
    return pd.arrays.IntegerArray(np.nan_to_num(numbers).round().astype(np.int64), np.isnan(numbers))


def problems_table(problems: Iterable[Problem]) -> pd.DataFrame:
    return published("problems", pd.DataFrame([astuple(found) for found in problems], columns=list(PROBLEMS)))
