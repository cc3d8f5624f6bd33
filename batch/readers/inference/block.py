"""Some rows of a grid that may be one table, and a reading of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from batch.model.messages import Message
from batch.readers.containers.grid import Grid
from batch.readers.inference.cell_kinds import is_result, is_score, rating_in
from batch.readers.languages.headings import Headings

WIDEST = 300  # columns that are looked at


@dataclass(frozen=True)
class Block:
    """`body` are indexes into the grid's rows. Its header, if it has one, is the row or two above the first."""

    grid: Grid
    body: Sequence[int]
    headings: Headings

    @cached_property
    def columns(self) -> list[list[str]]:
        """The cells of each column."""
        rows = [self.grid.rows[index] for index in self.body]
        header = [self.grid.rows[index] for index in self.header[:1]]
        width = min(max(map(len, [*header, *rows])), WIDEST)
        return [[cell_at(row, place) for row in rows] for place in range(width)]

    @cached_property
    def header(self) -> list[int]:
        """The indexes of the rows of the header, the lowest first."""
        header: list[int] = []
        below = self.body[0]
        for index in range(below - 1, max(below - 4, -1), -1):
            row = self.grid.rows[index]
            if len(header) == 2 or not self.grid.in_one_table(index, below) or _has_figures(row):
                break
            if sum(map(bool, row)) > 1 and not _states_facts(row):
                header.append(index)
            elif header:
                break
        return header

    @cached_property
    def labels(self) -> list[str]:
        """Each column's heading as it is written, or ""."""
        rows = [self.grid.rows[index] for index in self.header]
        return [next(filter(None, (cell_at(row, place) for row in rows)), "") for place in range(len(self.columns))]

    @cached_property
    def clues(self) -> list[str]:
        """The field that each column's heading means; "" for one that we do not know."""
        clues = self.headings.fields(self.labels)
        if len(self.header) == 2:
            lower, upper = (self.grid.rows[index] for index in self.header)
            over = ""
            for place in range(len(clues)):
                over = cell_at(upper, place) or over  # a merged cell stands in its first column
                if cell_at(lower, place):
                    clues[place] = self.headings.field(f"{over} {lower[place]}") or clues[place]
        return clues


@dataclass(frozen=True)
class Layout:
    """A block with a meaning for each column. It is proved if it has no doubts."""

    block: Block
    meanings: Sequence[str]
    games: int  # how many it accounts for
    doubts: Sequence[Message] = field(default_factory=list)


def cell_at(row: Sequence[str], place: int) -> str:
    return row[place] if 0 <= place < len(row) else ""


def _has_figures(row: Sequence[str]) -> bool:
    """Whether the row has a result or a rating, and so is no header. A grid's header may count from 1."""
    scores = [cell for cell in row if is_score(cell) and cell != "-"]
    is_count = scores == ["1"] and "2" in row
    cells = [cell for cell in row if cell != "+/-"]  # that also heads the changes in rating
    return any(is_result(cell) or rating_in(cell) > 0 for cell in cells) or bool(scores and not is_count)


def _states_facts(row: Sequence[str]) -> bool:
    """Whether the row is like "Date: 5 May", and belongs to the lines above a table."""
    labelled = sum(bool(re.search(r"[^\W\d]:", cell)) for cell in row)
    return labelled > 0 and sum(map(bool, row)) <= 2 * labelled + 1
