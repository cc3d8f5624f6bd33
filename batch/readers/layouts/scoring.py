"""What a table's points and colour letters mean, which only the table as a whole can tell."""

from typing import Any

import numpy as np
import pandas as pd

from batch.model.event import Source, games_frame
from batch.model.problems import Problem, Refusal
from batch.readers.values.notation import is_marked_unplayed

# In French, Spanish, Italian, Portuguese, Polish, Czech and Turkish, b is White.
_BLACK_BESIDE_WHITE_B = {"n", "p", "c", "č", "s"}
_SIGNS_ONLY = 8


def scored_games(columns: dict[str, Any], source: Source) -> tuple[pd.DataFrame, list[Problem]]:
    """The games' table, with "played" turned into win, draw or loss, and colours into w and b."""
    outcome, points = np.array(columns["outcome"], dtype=object), np.array(columns["points"], dtype=float)
    played = outcome == "played"

    def locate(code: str, message: str, index: Any) -> Problem:
        return source.problem(code, message, columns["row"][index], columns["column"][index])

    problems = []
    forfeits = np.flatnonzero((outcome == "forfeit win") | (outcome == "forfeit loss"))
    if len(forfeits) >= _SIGNS_ONLY and not (played & (points != 0.5)).any():
        # Only a draw written "=" shows that the signs are a notation of their own.
        if not any("=" in text for text in np.asarray(columns["text"], dtype=object)[played]):
            message = "Every decisive result is + or -, which marks a forfeit, so no win would be rated."
            raise Refusal(locate("unknown-scoring", message, forfeits[0]))
        message = "The results are +, = and -. They were read as wins, draws and losses, and not as forfeits."
        problems.append(locate("signs-as-results", message, forfeits[0]))
        signs = [index for index in forfeits if not is_marked_unplayed(columns["text"][index])]
        points[signs], played[signs] = outcome[signs] == "forfeit win", True

    win, draw = _win_and_draw(points[played])
    if win != 1:
        problems.append(
            source.problem("other-scoring", f"A win scores {win:g} here and a draw 1; they are rated as 1 and ½.")
        )
        points = np.where(outcome == "forfeit win", win, np.where(outcome == "unplayed draw", draw, points))
    odd = played & ~np.isin(points, (win, draw, 0))
    if odd.sum() > max(2, played.sum() // 5):
        values = ", ".join(f"{value:g}" for value in sorted(set(points[played]), reverse=True))
        message = f"Games score {values} points here, which does not tell who won at the board."
        raise Refusal(locate("unknown-scoring", message, int(odd.argmax())))
    for index in np.flatnonzero(odd):
        problems.append(
            locate("unreadable-result", f'"{columns["text"][index]}" is not a win, a draw or a loss.', index)
        )
    for name, value in (("win", win), ("draw", draw), ("loss", 0)):
        outcome[played & (points == value)] = name
    outcome[odd] = "unreadable"
    points[odd] = 0
    return games_frame(
        {**columns, "outcome": outcome, "points": points, "colour": _colours(columns["colour"])}
    ), problems


def _win_and_draw(points: np.ndarray) -> tuple[float, float]:
    """3-1-0 or 2-1-0, if every loss has such a win to match it."""
    values = set(points)
    for win in (3.0, 2.0):
        if win in values and values <= {win, 1, 0} and (points == win).sum() == (points == 0).sum():
            return win, 1.0
    return 1.0, 0.5


def _colours(letters: Any) -> np.ndarray:
    codes, distinct = pd.factorize(np.asarray(letters, dtype=object))
    b_is_white = "w" not in distinct and bool(_BLACK_BESIDE_WHITE_B & set(distinct))
    white = {"w", "v", "h", "б"} | ({"b"} if b_is_white else set())
    return np.array(["" if not letter else "w" if letter in white else "b" for letter in distinct], dtype=object)[codes]
