"""A grid from text whose columns are lined up with spaces."""

import re
from itertools import groupby, pairwise

from batch.model.event import Source
from batch.readers.containers.grid import HEADER_WITHIN_LINES, Grid, clean
from batch.readers.languages.headings import Headings, is_header

GAP = re.compile(r"\S\s\s+\S")
_LONGEST_LINE = 1_000


def aligned_grid(lines: list[str], file: str, headings: Headings) -> Grid | None:
    """The text's tables, cut at the gutters that run through a header and every row below it. None for other text."""

    def is_head(line: str) -> bool:
        return is_header(headings.fields(line.split()[:300]))

    first = next((index for index, line in enumerate(lines[:HEADER_WITHIN_LINES]) if is_head(line)), None)
    if first is None:
        return None
    grid = Grid(Source(file, style="lines"))
    for index, line in enumerate(lines[:first]):
        grid.add(index + 1, [clean(line)])
    later_heads = (
        index
        for index in range(first + 1, len(lines))
        if not lines[index].lstrip()[:1].isdigit() and is_head(lines[index])
    )
    for head, end in pairwise([first, *later_heads, len(lines)]):
        spans = _column_spans(lines[head], lines[head:end], headings)
        fields = headings.fields([clean(lines[head][start:stop]) for start, stop in spans])
        if head == first and not (is_header(fields) and any(GAP.search(line) for line in lines[head:end])):
            return None
        for index, line in enumerate(lines[head:end], head):
            is_title = not re.search("[0-9]", line) and not GAP.search(line) and index > head
            grid.add(index + 1, [clean(line)] if is_title else [clean(line[start:stop]) for start, stop in spans])
    return grid


def _column_spans(header: str, lines: list[str], headings: Headings) -> list[tuple[int, int]]:
    """Where each column begins and ends in a line."""
    body = [line for line in lines if GAP.search(line) and len(line) < 5_000]
    filled: set[int] = set()
    for line in (header, *body):
        filled.update(place for place, letter in enumerate(line) if not letter.isspace())
    starts = sorted(place for place in filled if place - 1 not in filled)
    # A gutter with no heading after it is only a space inside names.
    starts = [start for start, end in pairwise([*starts, len(header)]) if header[start:end].strip()]
    # The space in "Rd 1" is none either, though short cells may leave it clear.
    starts = [start for start in starts if not _is_within_heading(header, start, headings)]
    return list(pairwise([0, *starts[1:], 10**9]))


def _is_within_heading(header: str, start: int, headings: Headings) -> bool:
    before = re.search(r"(?<!\S)[^\W\d]+\.? ?$", header[max(0, start - 20) : start])
    after = re.match(r" ?[0-9]+(?!\S)", header[start : start + 20])
    return bool(before and after and "  " not in before[0] + after[0] and headings.field(before[0].strip()) == "round")


def grid_by_gutters(lines: list[str], file: str) -> Grid:
    """Text without known headings. Rows of figures that follow one another are cut at the gutters that they share."""
    grid = Grid(Source(file, style="lines"))
    lines = [line.expandtabs() for line in lines]
    cells = [[clean(line)] for line in lines]
    for is_table, run in groupby(range(len(lines)), lambda index: _is_row_of_figures(lines[index])):
        rows = list(run)
        if is_table and len(rows) > 1:
            # A header that counts the rounds is such a row too, and may bridge the gutters.
            spans = _shared_spans([lines[index] for index in rows])
            if len(rows) > 3:
                spans = max(spans, _shared_spans([lines[index] for index in rows[1:]]), key=len)
            header = next((index for index in range(rows[0] - 1, rows[0] - 3, -1) if index >= 0 and lines[index]), None)
            if header is not None and GAP.search(lines[header]) and len(cells[header]) == 1:
                rows.append(header)
            for index in rows:
                cells[index] = _words_under(spans, lines[index])
    for number, row in enumerate(cells, 1):
        grid.add(number, row)
    return grid


def _is_row_of_figures(line: str) -> bool:
    has_gap = len(line) < _LONGEST_LINE and GAP.search(line)
    return bool(has_gap and len(line.split()) > 2 and re.search("[0-9½]", line) and re.search(r"[^\W\d]{2}", line))


def _shared_spans(lines: list[str]) -> list[tuple[int, int]]:
    """Where each of the lines' columns begins and ends. One space between two words parts none."""
    filled = [False] * (max(map(len, lines)) + 1)
    for line in lines:
        for cell in re.finditer(r"\S+(?:(?<=[^\W\d]{2}|\w[.,]) (?![A-Z]{3}\b)[^\W\d]{2}\S*)*", line):
            filled[cell.start() : cell.end()] = [True] * len(cell[0])
    return [match.span() for match in re.finditer("1+", "".join("01"[is_filled] for is_filled in filled))]


def _words_under(spans: list[tuple[int, int]], line: str) -> list[str]:
    """The line's words in cells, each in the column that it overlaps most, or is nearest to."""
    cells = [""] * len(spans)
    for word in re.finditer(r"\S+", line):
        overlaps = [min(end, word.end()) - max(start, word.start()) for start, end in spans]
        cells[overlaps.index(max(overlaps))] += f" {word[0]}"
    return list(map(clean, cells))
