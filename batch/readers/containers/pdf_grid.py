"""A PDF as one grid: the rows of its tables and its lines of text, in reading order."""

import re
from dataclasses import replace
from itertools import islice
from statistics import median

from batch.model.event import Source
from batch.model.problems import Problem, Refusal
from batch.readers.containers.grid import HEADER_WITHIN_LINES, Grid
from batch.readers.containers.pdf_columns import table_cells
from batch.readers.containers.pdf_pages import PdfPage, Phrase
from batch.readers.containers.pdf_rows import pdf_rows
from batch.readers.containers.pdf_wrapping import PdfRow
from batch.readers.containers.plain_text import text_grid
from batch.readers.languages.headings import Headings, is_header
from batch.readers.read_options import check_limit

_MOSTLY = 0.8
_ROWS_COMPARED, _CELLS_COMPARED = 6, 40
_WIDEST_LINE = 2_000  # letters
# In typewritten text one space may be all that parts a figure from the next cell.
_TYPED_CELL = re.compile(r"[^\s|]*[0-9½][^\s|]*(?: [-:] [0-9½][^\s|]*)?|[^\s|0-9½]+(?: [^\s|0-9½]+)*(?![^\s|])")
_SCORE = re.compile(r"(?<![0-9])[01½] ?[-:–] ?[01½](?![0-9])")
_TYPED_RULE = re.compile(r"[-=_+|]{4,}")


def pdf_grid(pages: list[PdfPage], file: str, headings: Headings) -> tuple[Grid, list[Problem]]:
    """The grid, and a problem for each page that may show results as a picture. Raises Refusal."""
    source = Source(file, style="pdf")
    rows = pdf_rows(pages, source)
    check_limit("columns", max((len(row.phrases) for row in rows), default=0), file)
    if pitch := _typewriter_pitch(rows):
        if typed := _as_typed(rows, pitch, source, headings):
            return typed, _pictures(pages, rows, source)
        rows = [replace(row, phrases=phrases) for row in rows if (phrases := _typed_cells(row, pitch))]
    grid, blocks = Grid(source), _blocks(rows)
    title = _title(rows, blocks)
    for block in blocks:
        table = table_cells(block, file) if block[0].is_wide else [[phrase.text for phrase in block[0].phrases]]
        _join_across_pages(block, table)
        for row, cells in zip(block, table, strict=True):
            grid.add(row.number, ["Event:", row.phrases[0].text] if row is title else cells)
    return grid, _pictures(pages, rows, source)


def _pictures(pages: list[PdfPage], rows: list[PdfRow], source: Source) -> list[Problem]:
    """A problem for each page that has a picture and no table, but for a cover. Raises Refusal if no page has one."""
    with_tables = {row.page.number for row in rows if row.is_wide or _SCORE.search(row.phrases[-1].text)}
    problems = [
        source.problem("unknown-format.picture", page=page.number)
        for page in pages
        if page.has_picture and page.number not in with_tables and (page.number > 1 or not with_tables)
    ]
    if problems and not with_tables:
        raise Refusal(*problems)
    return problems


def _typewriter_pitch(rows: list[PdfRow]) -> float:
    """The width of a letter, if the text is lined up with spaces in a typewriter's font; else 0."""
    phrases = [phrase for row in rows for phrase in row.phrases]
    if not phrases:
        return 0
    pitch = median((phrase.right - phrase.left) / len(phrase.text) for phrase in phrases)
    if pitch < 1:
        return 0
    start = median(row.phrases[0].left for row in rows[: len(rows) - 1 + len(rows) % 2])

    def is_typed(phrase: Phrase) -> bool:
        place, length = (phrase.left - start) / pitch, (phrase.right - phrase.left) / pitch
        return abs(place - round(place)) < 0.2 and abs(length - len(phrase.text)) < 0.2

    return pitch if sum(map(is_typed, phrases)) > 0.9 * len(phrases) else 0


def _as_typed(rows: list[PdfRow], pitch: float, source: Source, headings: Headings) -> Grid | None:
    """The grid of the text file that was printed; None if its reader finds no header in it."""
    margin, lines = min(row.phrases[0].left for row in rows), []
    for row in rows:
        line = ""
        for phrase in row.phrases:
            place = min(round((phrase.left - margin) / pitch), _WIDEST_LINE)
            line = line.ljust(max(place, len(line) + bool(line))) + phrase.text
        lines.append(line)
    try:
        text = text_grid("\n".join(lines), source.file, headings)
    except Refusal:
        return None
    if not any(is_header(headings.fields(cells)) for cells in text.rows[:HEADER_WITHIN_LINES]):
        return None
    return Grid(source, text.rows, [rows[number - 1].number for number in text.numbers])


def _typed_cells(row: PdfRow, pitch: float) -> list[Phrase]:
    """The phrases of a typewritten line, cut at each figure. A line without a wider gap is a sentence."""
    if len(row.phrases) == 1 and "|" not in row.phrases[0].text:
        return [] if _TYPED_RULE.fullmatch(row.phrases[0].text) else row.phrases
    return [
        replace(phrase, text=cell[0], left=phrase.left + cell.start() * pitch, right=phrase.left + cell.end() * pitch)
        for phrase in row.phrases
        for cell in _TYPED_CELL.finditer(phrase.text)
        if not _TYPED_RULE.fullmatch(cell[0])
    ]


def _blocks(rows: list[PdfRow]) -> list[list[PdfRow]]:
    """The rows by tables, each of which begins with a wide row; and each line before the first table alone.

    A table goes on past a caption or a page's end, for as long as the rows keep to its columns.
    """
    blocks: list[list[PdfRow]] = []
    for stretch in _stretches(rows):
        is_in_table = bool(blocks) and blocks[-1][0].is_wide
        if is_in_table and (not stretch[0].is_wide or _keeps_to(stretch, blocks[-1])):
            blocks[-1] += stretch
        else:
            blocks.append(stretch)
    return blocks


def _stretches(rows: list[PdfRow]) -> list[list[PdfRow]]:
    """Wide rows that follow one another evenly on one page; and each other line alone."""
    stretches: list[list[PdfRow]] = []
    for row in rows:
        above = stretches[-1][-1] if stretches else None
        if above and above.is_wide and row.is_wide and above.page is row.page and _follows(row, stretches[-1]):
            stretches[-1].append(row)
        else:
            stretches.append([row])
    return stretches


def _follows(row: PdfRow, stretch: list[PdfRow]) -> bool:
    """Whether the row stands below the stretch, with no more room than a table leaves between its rows."""
    step, size = row.top - stretch[-1].bottom, row.phrases[0].size
    if len(stretch) < 3:
        return 0 < step < 5 * size
    return 0 < step < stretch[-1].top - stretch[-2].bottom + 0.8 * size


def _keeps_to(stretch: list[PdfRow], table: list[PdfRow]) -> bool:
    """Whether the rows have the table's columns; or the table is so far only a header that stands over theirs."""
    first = list(islice((row for row in table if row.is_wide), _ROWS_COMPARED))
    last = list(islice((row for row in reversed(table) if row.is_wide), _ROWS_COMPARED))
    known = [phrase for row in first + last for phrase in row.phrases[:_CELLS_COMPARED]]
    phrases = [phrase for row in stretch[:_ROWS_COMPARED] for phrase in row.phrases[:_CELLS_COMPARED]]
    if len(first) == 1 and len(table) <= 2:
        return len(first[0].phrases) >= _MOSTLY * len(stretch[0].phrases)
    return sum(any(map(phrase.is_in_line_with, known)) for phrase in phrases) >= _MOSTLY * len(phrases)


def _join_across_pages(block: list[PdfRow], table: list[list[str]]) -> None:
    """Moves the rest of a wrapped name from the top of a page to its row on the page before."""
    for first in range(1, len(block)):
        if block[first].page is block[first - 1].page or not block[first - 1].is_wide:
            continue
        rest = first + 1 if table[first] in table[:3] and first + 1 < len(block) else first  # below a repeated header
        above, cells = table[first - 1], table[rest]
        filled = [place for place, cell in enumerate(cells) if cell]
        fonts = {phrase.font for phrase in block[first - 1].phrases}
        are_words = all(above[place] and not re.search("[0-9]", above[place] + cells[place]) for place in filled)
        is_alike = all(
            phrase.font in fonts and any(map(phrase.is_in_line_with, block[first - 1].phrases))
            for phrase in block[rest].phrases
        )
        goes_on = rest + 1 == len(block) or table[rest + 1] not in table[:3]  # else it is the next table's caption
        if not block[rest].is_wide and len(cells) == len(above) and are_words and is_alike and goes_on:
            for place in filled:
                above[place] += cells[place] if above[place].endswith("-") else f" {cells[place]}"
            cells.clear()


def _title(rows: list[PdfRow], blocks: list[list[PdfRow]]) -> PdfRow | None:
    """The line in the largest type above the longest table, if other lines, such as a site's menus, come before it."""
    if not rows:
        return None
    first = max(blocks, key=lambda block: sum(len(row.phrases) for row in block))[0]
    above = [row for row in rows if row.number < first.number and len(row.phrases) == 1]
    title = max(above, key=lambda row: round(row.phrases[0].size), default=None)
    return title if title and title is not above[0] and title.phrases[0].size > 1.1 * first.phrases[0].size else None
