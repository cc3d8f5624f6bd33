"""A PDF's phrases as rows: without page numbers, and whole where the table is wider than the page."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from functools import reduce
from itertools import pairwise

from batch.model.event import Source
from batch.model.problems import Refusal
from batch.readers.containers.pdf_pages import PdfPage, Phrase, lines_of
from batch.readers.containers.pdf_wrapping import FEWEST_CELLS, PdfRow, wrapped_rows
from batch.readers.values.notation import choose_notation, is_swiss_cell

_PAGE_WORD = r"(?:page|p\.|seite|p[aá]g(?:ina|\.)?|strona|strana|str\.|sivu|sida|side|blad|стр\.?|страница)"
_OF_PAGES = r"(?: ?(?:/|of|von|de|sur|di|van|z|из) ?[0-9]+)?"
_PRINTED_AT = re.compile(r"[0-9]{1,4}[./-][0-9]{1,2}[./-][0-9]{2,4},? [0-9]{1,2}:[0-9]{2}")
_SHEET_NAME = re.compile(r"(?:Sheet|Tabelle|Hoja|Feuille|Feuil|Planilha|Folha|Foglio|Blad|Arkusz|Лист) ?[0-9]+")
_NAME = re.compile(r"^(?![A-Z]{2,3}$)(?:\D*[^\W\d]{2}\D*$|.*[^\W\d]{4})")
_FURTHER_RIGHT = 100_000.0  # than any page is wide
Line = list[Phrase]


def pdf_rows(pages: list[PdfPage], source: Source) -> list[PdfRow]:
    """The rows of all pages, in reading order. Raises Refusal if a wide table's parts cannot be joined."""
    by_page = []
    for page, lines in zip(pages, _without_margins(pages), strict=True):
        rows: list[PdfRow] = []
        for flow in _flows([phrase for line in lines for phrase in line]):
            rows += wrapped_rows(flow, page, first=len(rows) + 1)
        by_page.append(rows)
    return [_with_whole_results(row) for rows in _with_right_hand_pages(by_page, source) for row in rows]


def _without_margins(pages: list[PdfPage]) -> list[list[Line]]:
    """Each page's lines, without what the printing has added above and below. A running title stays once."""
    by_page = [lines_of(page.phrases) for page in pages]
    edges = Counter(mark for lines in by_page for mark in set(map(_mark, lines[:1] + lines[-2:])))
    kept: list[list[Line]] = []
    titles = set()
    for page, lines in zip(pages, by_page, strict=True):
        before = kept[-1][-5:] if kept else []
        count = len(lines)
        while len(lines) > max(count - 2, 0) and not _is_in_table(lines[-1], lines[-2:-7:-1], before):
            if edges[_mark(lines[-1])] < 2 and not any(_is_page_number(phrase, page) for phrase in lines[-1]):
                break
            lines = lines[:-1]
        if lines and not _is_in_table(lines[0], lines[1:6], before):
            title = [phrase for phrase in lines[0] if not _is_page_number(phrase, page)]
            if len(lines) < count:  # a program that adds a footer may add the time of printing too
                title = [phrase for phrase in title if not _PRINTED_AT.match(phrase.text)]
            words = " ".join(phrase.text for phrase in title)
            is_kept = title and words not in titles and not _SHEET_NAME.fullmatch(words)
            lines = [title, *lines[1:]] if is_kept else lines[1:]
            titles.add(words)
        kept.append(lines)
    return kept


def _mark(line: Line) -> tuple[object, ...]:
    return round(line[0].base), *(phrase.text for phrase in line)


def _is_page_number(phrase: Phrase, page: PdfPage) -> bool:
    """Whether it is the page's number. With the word for a page, it may be any number and follow other words."""
    pattern = rf"(?:.* )?{_PAGE_WORD}:? ?[0-9]+{_OF_PAGES}|(?:- ?)?{page.number}{_OF_PAGES}(?: ?-)?"
    return len(phrase.text) < 200 and bool(re.fullmatch(pattern, phrase.text.lower()))


def _is_in_table(line: Line, nearest: list[Line], before: list[Line]) -> bool:
    """Whether a page's first or last line goes with the lines `nearest` to it, or those that end the page `before`."""

    def in_line(other: Line) -> int:
        return sum(any(map(phrase.is_in_line_with, other)) for phrase in line)

    if len(line) != FEWEST_CELLS:
        is_near = bool(nearest) and abs(line[0].base - nearest[0][0].base) < 2.5 * line[0].size
        return len(line) > FEWEST_CELLS or (is_near and any(in_line(other) == len(line) for other in nearest))
    return any(in_line(other) >= 2 and len(other) <= 2 * len(line) for other in (*nearest, *before))


def _flows(phrases: list[Phrase]) -> list[list[Phrase]]:
    """The page's phrases in parts, where it draws one table and then goes up again for one beside it."""
    runs: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.order):
        if not runs or runs[-1][-1].base - phrase.base > 3 * phrase.size:
            runs.append([])
        runs[-1].append(phrase)
    flows: list[list[Phrase]] = [[]]
    right_edge = None  # of the last table's last row
    for run in runs:
        rows = [line for line in lines_of(run) if len(line) >= FEWEST_CELLS]
        if len(rows) > 2:
            if right_edge is not None and rows[0][0].left > right_edge:
                flows.append([])
            right_edge = rows[-1][-1].right
        flows[-1] += run
    return flows


def _with_whole_results(row: PdfRow) -> PdfRow:
    """The row with one phrase for a result whose opponent, colour and score are each set in line."""
    phrases: list[Phrase] = []
    for phrase in row.phrases:
        phrases.append(phrase)
        parts = phrases[-3:]
        if len(parts) == 3 and parts[0].text.isdigit() and len(parts[1].text) == 1 and parts[1].text.isalpha():
            is_close = all(other.left - one.right < one.size for one, other in pairwise(parts))
            if is_close and is_swiss_cell(reduce(Phrase.joined, parts).text):
                phrases[-3:] = [reduce(Phrase.joined, parts)]
    return replace(row, phrases=phrases)


def _with_right_hand_pages(pages: list[list[PdfRow]], source: Source) -> list[list[PdfRow]]:
    """The pages, with the columns that a spreadsheet has printed on later pages put back beside their rows.

    Without them, an event would lose its last rounds and still look whole.
    """
    joined: list[list[PdfRow]] = []
    taken = 0  # the pages before that are of an earlier table
    for is_right, run in _runs([rows for rows in pages if rows]):
        if not is_right or not any(row.is_wide for rows in joined for row in rows):
            joined += run
            continue
        # All left-hand pages are printed first, then those to their right, and so on.
        counts = (count for count in range(len(joined) - taken, 0, -1) if len(run) % count == 0)
        count = next((count for count in counts if _are_level(joined[-count:] * (len(run) // count), run)), 0)
        for index, rows in enumerate(run):
            if count:
                _put_beside(joined[index % count - count], rows, (index // count + 1) * _FURTHER_RIGHT)
            elif sum(any(_is_result(phrase.text) for phrase in row.phrases) for row in rows) > 1:
                raise Refusal(source.problem("unknown-layout.wide-table", rows[0].number))
            else:
                joined.append(rows)
        taken = len(joined)
    return joined


def _runs(pages: list[list[PdfRow]]) -> list[tuple[bool, list[list[PdfRow]]]]:
    """Neighbouring pages that all begin their rows with a player, or all do not."""
    runs: list[tuple[bool, list[list[PdfRow]]]] = []
    for rows in pages:
        lacking = sum(
            _is_result(row.phrases[0].text, is_first=True)
            or not any(_NAME.match(phrase.text[:100]) for phrase in row.phrases)
            for row in rows
        )
        is_right = 2 * lacking > len(rows)
        if not runs or runs[-1][0] != is_right:
            runs.append((is_right, []))
        runs[-1][1].append(rows)
    return runs


def _is_result(text: str, is_first: bool = False) -> bool:
    """Whether a cell may be a result. In the first column only one that names an opponent counts."""
    return bool(choose_notation([text])) or (not is_first and text in ("0", "1", "½", "0.5", "0,5", "1-0", "0-1"))


def _are_level(left_pages: list[list[PdfRow]], right_pages: list[list[PdfRow]]) -> bool:
    pairs = zip(left_pages, right_pages, strict=True)
    return all(_level_row(left, row) for left, right in pairs for row in right if len(right) < 3 or row is not right[0])


def _level_row(rows: list[PdfRow], row: PdfRow) -> PdfRow | None:
    """The one of the rows that stands at the same height on its page."""
    slack = 0.2 * row.phrases[0].size
    index = bisect_left(rows, row.bottom - slack, key=lambda other: other.bottom)
    return rows[index] if index < len(rows) and rows[index].top <= row.top + slack else None


def _put_beside(left: list[PdfRow], right: list[PdfRow], shift: float) -> None:
    for row in right:
        if level := _level_row(left, row):
            moved = (replace(phrase, left=phrase.left + shift, right=phrase.right + shift) for phrase in row.phrases)
            level.phrases.extend(moved)
