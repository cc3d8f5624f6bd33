"""What a table's points and colour letters mean, which only the table as a whole can tell."""

from typing import Any

import numpy as np
import pandas as pd

from batch.model.book import first_rows
from batch.model.event import PLAYED, USUAL_POINTS, Source, games_frame
from batch.model.problems import Problem, Refusal
from batch.model.schemas import OUTCOME
from batch.readers.tables.table import Table
from batch.readers.values.notation import Cell, is_marked_unplayed

# In French, Spanish, Italian, Portuguese, Polish, Czech and Turkish, b is White.
_BLACK_BESIDE_WHITE_B = {"n", "p", "c", "č", "s"}
_SIGNS_ONLY = 8


def scored_games(columns: dict[str, Any], source: Source) -> tuple[pd.DataFrame, list[Problem]]:
    """A crosstable's games, with "played" turned into win, draw or loss, and colours into w and b."""
    size = len(columns["outcome"])
    outcome, points, problems = _scored(columns, np.zeros(size, dtype=int), np.ones(size), source)
    scored = {"outcome": pd.Categorical.from_codes(outcome, dtype=OUTCOME), "points": points}
    return games_frame(columns | scored | {"colour": colours_of(columns["colour"])}), [found for _, found in problems]


def scored_sides(
    cells: list[tuple[Cell, str]], cell: np.ndarray, taken: np.ndarray, event: np.ndarray, table: Table
) -> tuple[np.ndarray, np.ndarray, list[tuple[int, Problem]]]:
    """The same for a game list, whose sides point to a few `cells`. Each event may have a scoring of its own."""
    kind, kinds = cell, np.arange(len(cells))
    if event[-1]:
        kind, kinds = pd.factorize(event.astype(np.int64) * len(cells) + cell)
    counts = np.bincount(kind if taken.all() else kind[taken], minlength=len(kinds))
    own = [cells[at] for at in kinds % len(cells)]
    columns = {
        "outcome": [one.outcome for one, _ in own],
        "points": [one.points for one, _ in own],
        "text": [text for _, text in own],
        "row": table.rows[first_rows(kind, len(kinds)) // 2],
        "column": np.full(len(kinds), table.column("result").number),
    }
    outcome, points, problems = _scored(columns, kinds // len(cells), counts, table.source)
    return outcome[kind], points[kind], problems


def _scored(
    cells: dict[str, Any], event: np.ndarray, counts: np.ndarray, source: Source
) -> tuple[np.ndarray, np.ndarray, list[tuple[int, Problem]]]:
    """Each cell's outcome as a code, and its points. A cell stands `counts` times in its event."""
    outcome, points = np.array(cells["outcome"], dtype=object), np.array(cells["points"], dtype=np.float32)
    texts, played = np.asarray(cells["text"], dtype=object), outcome == "played"

    def total(mask: np.ndarray) -> np.ndarray:
        return np.bincount(event, counts * mask)

    def at_first(mask: np.ndarray, code: str, **params: Any) -> Problem:
        first = (mask & (counts > 0)).argmax()
        return source.problem(code, cells["row"][first], cells["column"][first], **params)

    problems: list[tuple[Any, Problem]] = []
    forfeit = (outcome == "forfeit win") | (outcome == "forfeit loss")
    for at in np.flatnonzero((total(forfeit) >= _SIGNS_ONLY) & (total(played & (points != 0.5)) == 0)):
        signs = forfeit & (event == at)
        # Only a draw written "=" shows that the signs are a notation of their own.
        if not any("=" in text for text in texts[played & (event == at)]):
            raise Refusal(at_first(signs, "unknown-scoring.signs"))
        problems.append((at, at_first(signs, "signs-as-results")))
        signs[signs] = [not is_marked_unplayed(text) for text in texts[signs]]
        points[signs], played[signs] = outcome[signs] == "forfeit win", True
    wins = np.ones(len(total(played)))
    for value in (2, 3):  # 2-1-0 or 3-1-0, if every loss has such a win to match it
        won, others = total(played & (points == value)), total(played & ~np.isin(points, (value, 1, 0)))
        wins[(won > 0) & (others == 0) & (won == total(played & (points == 0)))] = value
    problems += [(at, source.problem("other-scoring", win=wins[at])) for at in np.flatnonzero(wins > 1)]
    win, draw = wins[event], np.where(wins[event] > 1, 1, 0.5)
    points = np.select([outcome == "forfeit win", outcome == "unplayed draw"], [win, draw], points)
    odd = played & (points != win) & (points != draw) & (points != 0)
    for at in np.flatnonzero(total(odd) > np.maximum(2, total(played) // 5)):
        scores = [f"{value:g}" for value in sorted(set(points[played & (event == at)]), reverse=True)]
        raise Refusal(at_first(odd & (event == at), "unknown-scoring.points", scores=scores))
    problems += [
        (event[at], source.problem("unreadable-result.score", cells["row"][at], cells["column"][at], text=texts[at]))
        for at in np.flatnonzero(odd & (counts > 0))
    ]
    outcome[played] = np.select([points == win, points == draw, points == 0], PLAYED, "unreadable")[played]
    codes = pd.Categorical(outcome, dtype=OUTCOME).codes
    return codes, np.where(np.isnan(points) | odd, USUAL_POINTS[codes], points).astype(np.float32), problems


def colours_of(letters: Any) -> np.ndarray:
    codes, distinct = pd.factorize(np.asarray(letters, dtype=object))
    b_is_white = "w" not in distinct and bool(_BLACK_BESIDE_WHITE_B & set(distinct))
    white = {"w", "v", "h", "б"} | ({"b"} if b_is_white else set())
    return np.array(["" if not letter else "w" if letter in white else "b" for letter in distinct], dtype=object)[codes]
