"""The lines of a PDF's page as rows, in which a cell that wraps is one phrase.

A cell's lines are drawn one after the other. The row that it belongs to stands level with its top, middle or bottom.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from statistics import median, multimode

from batch.model.event import ROWS_PER_PART
from batch.readers.containers.pdf_pages import SAME_LINE, PdfPage, Phrase, lines_of

FEWEST_CELLS = 3  # in a row that can show where a table's columns are
_MOST_LINES_IN_CELL = 6
_CLOSEST_LINES, _WIDEST_LINES = 0.7, 1.7  # from one line of a cell to the next, in sizes of the type
Stack = list[Phrase]  # phrases that are drawn in turn, each under the last


@dataclass
class PdfRow:
    """A line of a page; or several, where cells wrap."""

    page: PdfPage
    line: int
    phrases: list[Phrase]
    top: float  # the base of its first line
    bottom: float  # and of its last

    @property
    def number(self) -> int:
        return self.page.number * ROWS_PER_PART + self.line

    @property
    def is_wide(self) -> bool:
        return len(self.phrases) >= FEWEST_CELLS


def wrapped_rows(phrases: list[Phrase], page: PdfPage, first: int) -> list[PdfRow]:
    """The phrases as rows from the top, which are numbered from `first`."""
    stacks = _stacks(sorted(phrases, key=lambda phrase: phrase.order))
    plain = lines_of([stack[0] for stack in stacks if len(stack) == 1])
    bases = [line[0].base for line in plain]
    steps = [below[0].base - above[0].base for above, below in pairwise(plain) if min(len(above), len(below)) > 1]
    step = median(steps) if steps else float("inf")
    placed = [phrase for line in plain for phrase in line]
    heights: dict[int, tuple[float, float]] = {}  # of the wrapped cells, by their order
    for stack in (stack for stack in stacks if len(stack) > 1):
        line = None if _is_column_of_figures(stack, step) else _line_beside(stack, plain, bases)
        if line and stack[0].order < min(phrase.order for phrase in line) and _stands_on(stack[-1], line):
            captions = _captions_in(stack, step)
            placed += stack[:captions]
            stack = stack[captions:]
        if line:
            placed.append(replace(reduce(Phrase.joined, stack), base=line[0].base))
            heights[stack[0].order] = stack[0].base, stack[-1].base
        else:
            placed += stack
    rows = []
    for number, line in enumerate(lines_of(placed), first):
        spanned = [base for phrase in line for base in heights.get(phrase.order, (phrase.base,))]
        rows.append(PdfRow(page, number, line, min(spanned), max(spanned)))
    return rows


def _stacks(phrases: list[Phrase]) -> list[Stack]:
    """The phrases in stacks, most of which have only one. Another step than the usual one begins the next cell."""
    runs: list[Stack] = []
    for phrase in phrases:
        last = runs[-1][-1] if runs else None
        if last and _CLOSEST_LINES < (phrase.base - last.base) / last.size < _WIDEST_LINES and _is_under(phrase, last):
            runs[-1].append(phrase)
        else:
            runs.append([phrase])
    stacks = []
    for run in runs:
        usual = min(multimode(round(below.base - above.base) for above, below in pairwise(run)), default=0)
        stacks.append(run[:1])
        for above, below in pairwise(run):
            if abs(below.base - above.base - usual) > 1:
                stacks.append([])
            stacks[-1].append(below)
    return stacks


def _is_under(phrase: Phrase, last: Phrase) -> bool:
    # A space at the end of a line moves a centred one a little.
    return phrase.overlaps(last) and phrase.offset_from(last) < 0.35 * last.size


def _is_column_of_figures(stack: Stack, step: float) -> bool:
    """Whether its phrases are no words, and as far apart as the rows are: cells of rows that have no others."""
    has_words = any(re.search(r"[^\W\d½]{2}|\(", phrase.text) for phrase in stack)
    return not has_words and stack[1].base - stack[0].base > 0.97 * step


def _stands_on(phrase: Phrase, line: list[Phrase]) -> bool:
    return abs(phrase.base - line[0].base) < SAME_LINE * phrase.size


def _line_beside(stack: Stack, lines: list[list[Phrase]], bases: list[float]) -> list[Phrase] | None:
    """The line of whose row the stack is a cell. None if there is none, or if its phrases each have their own."""
    top, bottom, size = stack[0].base, stack[-1].base, stack[0].size
    beside = lines[bisect_left(bases, top - SAME_LINE * size) : bisect_left(bases, bottom + SAME_LINE * size)]
    beside = [line for line in beside if any(not phrase.overlaps(stack[-1]) for phrase in line)]
    level = [line for line in beside if any(abs(phrase.base - line[0].base) < 0.1 * size for phrase in stack)]
    if len(level) > 1 or (len(stack) > _MOST_LINES_IN_CELL and not (level and _stands_on(stack[-1], level[0]))):
        return None

    def offset(line: list[Phrase]) -> float:
        return min(abs(line[0].base - height) for height in (top, (top + bottom) / 2, bottom))

    line = min(beside, key=offset, default=None)
    if line and stack[0].order > line[0].order and any(part.overlaps(other) for part in stack[1:] for other in line):
        return None  # a note below the row
    return line


def _captions_in(stack: Stack, step: float) -> int:
    """How many lines at the top of a stack are captions, where it ends in a row's first cell.

    A cell's own lines are words in one font, closer together than the rows, which are `step` apart.
    """
    for count in range(len(stack) - 1, 0, -1):
        upper, lower = stack[count - 1], stack[count]
        is_alike = upper.font == lower.font and abs(upper.size - lower.size) < 0.1
        are_words = not re.search("[0-9]", upper.text) and not lower.text[0].isdigit()
        if not (is_alike and are_words and lower.base - upper.base < min(0.97 * step, 1.5 * upper.size)):
            return count
    return 0
