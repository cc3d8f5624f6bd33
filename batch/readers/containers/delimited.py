"""Delimited text as rows, or as columns. Both pass through `without_stray_quotes`, so they give the same cells.

Rows may be of any lengths, which pandas would pad to the longest. Columns are for large tables, on which the csv
module takes more than twice as long.
"""

import csv
import io
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from batch.readers.containers.aligned import GAP
from batch.readers.containers.grid import clean
from batch.readers.containers.typed_lines import typed_game
from batch.readers.languages.headings import Headings, is_header
from batch.readers.read_options import LIMITS

DELIMITERS = ("\t", ";", ",", "|")
_WEIGHTS = {"\t": 4, ";": 1, ",": 0.75, "|": 1}  # a tab stands in no cell, and a comma in many


csv.field_size_limit(LIMITS["bytes"])  # its own limit is 128 kB, which one line of a stray file may exceed


def split_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    """The cells of each row, blank rows too, as a spreadsheet counts them."""
    lines = io.StringIO(without_stray_quotes(text, delimiter))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def split_line(line: str, delimiter: str) -> list[str]:
    return next(split_rows(line, delimiter), [])


def split_columns(
    text: str, delimiter: str, header_row: int, width: int, wanted: Sequence[int] | None = None, ids: Sequence[int] = ()
) -> pd.DataFrame | None:
    """The rows below the header, in `width` columns of text that are numbered from 0; or only in those `wanted`.

    None if the rows do not fit that width. With `wanted`, cells beyond it do no harm. In the columns `ids`, whole
    numbers may come as such, which takes half the time.
    """
    data = io.BytesIO(without_stray_quotes(text, delimiter).encode(errors="replace"))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)  # it only warns if the first row is too long
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # about numbers and text among the IDs
            return pd.read_csv(
                data,
                sep=delimiter,
                header=None,
                names=range(width),
                usecols=wanted,
                index_col=False,
                skiprows=header_row,
                dtype={place: object for place in range(width) if place not in ids},
                decimal="\a",  # no cell has it, so an ID that Excel has cut to 1.23E+07 stays as it is written
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )
    except (ValueError, pd.errors.ParserWarning):
        return None


def without_stray_quotes(text: str, delimiter: str) -> str:
    """The text, with each line that has a stray quote rewritten so that the quote is plain text.

    A quoted cell may run over a line's end. But in a text with a stray quote every line is a row, so that the quote
    cannot take whole rows into one cell.
    """
    if '"' not in text or not _has_stray_quote(text, delimiter):
        return text
    sound_row = _sound_row(delimiter)
    return "\n".join(line if sound_row.match(line) else _quoted_anew(line, delimiter) for line in text.split("\n"))


def _has_stray_quote(text: str, delimiter: str) -> bool:
    # To be quick, only those rows are examined in which a quote may open a cell that is not plainly closed.
    doubtful_quote = re.compile(rf'"(?<![^{delimiter}\n ]")(?![^"\n]*+"(?![^{delimiter}\n]))')
    sound_row, position = _sound_row(delimiter), 0
    while quote := doubtful_quote.search(text, position):
        row = sound_row.match(text, text.rfind("\n", 0, quote.start()) + 1)
        if row is None:
            return True
        position = row.end()
    return False


def _sound_row(delimiter: str) -> re.Pattern[str]:
    """The pattern of a row that has no stray quote."""
    in_cell = rf"[^{delimiter}\n]"
    unquoted = rf'(?!"){in_cell}*+'
    quoted = r'(?:"[^"\n]*+")+'
    # With two delimiters or more, what looks like a cell of several lines is rows between two stray quotes.
    words = rf'[^"{delimiter}]*+(?:""[^"{delimiter}]*+)*'
    of_several_lines = rf'"{words}(?:[{delimiter}]{words})?"'
    cell = rf"(?> *+(?:{unquoted}|{quoted}|{of_several_lines})(?!{in_cell}))"
    return re.compile(rf"{cell}(?:[{delimiter}]{cell})*(?![^\n])")


def _quoted_anew(line: str, delimiter: str) -> str:
    """A line with a stray quote, rewritten so that each of its delimiters ends a cell."""
    cells = (cell.strip() for cell in line.split(delimiter))
    texts = (cell if cell == '"' else cell.strip('"') for cell in cells)  # one alone is a ditto mark
    return delimiter.join('"' + text.replace('"', '""') + '"' for text in texts)


def find_delimiter(lines: list[str], headings: Headings) -> str | None:
    """The delimiter that splits some line into the most known headings. Counting would trip on names."""
    known = {delimiter: _known_headings(lines, delimiter, headings) for delimiter in DELIMITERS}
    best = max(DELIMITERS, key=known.__getitem__)
    return best if known[best] else None


def likeliest_delimiter(lines: list[str]) -> str | None:
    """For text without known headings, the delimiter that gives the most cells in lines of one length.

    None if there is none, or if the lines are rather lined up or typed: a comma may stand in a name or a score.
    """

    def even_lines(delimiter: str) -> tuple[int, int]:
        """The commonest number of cells, and how many lines have it."""
        rows = (split_line(line, delimiter) for line in lines if delimiter in line[:20_000])
        widths = Counter(len(row) for row in rows if max(map(row[0].count, DELIMITERS)) < 3)
        return max(((width, count) for width, count in widths.items() if width > 2), key=math.prod, default=(0, 0))

    if sum(line.startswith("|") for line in lines) > 2:
        return "|"  # Markdown's, whose cells may be padded with tabs
    even = {delimiter: even_lines(delimiter) for delimiter in DELIMITERS}
    counts = {delimiter: count for delimiter, (_, count) in even.items()}
    best = max(DELIMITERS, key=lambda delimiter: math.prod(even[delimiter]) * _WEIGHTS[delimiter])
    lined_up = sum(any(GAP.search(cell.strip()) for cell in line.split(best)) for line in lines)
    if best != "\t" and lined_up * 2 > counts[best]:
        return None
    if best == "," and sum(bool(typed_game(clean(line))) for line in lines) * 2 > counts[best]:
        return None
    return best if counts[best] else _of_pairs(lines)


def _of_pairs(lines: list[str]) -> str | None:
    """The delimiter of a table that has only two columns, if it is one."""
    filled = [line for line in lines if line.strip()]
    if any(GAP.search(line) for line in filled):
        return None
    return next((mark for mark in DELIMITERS if sum(line.count(mark) == 1 for line in filled) * 2 > len(filled)), None)


def _known_headings(lines: list[str], delimiter: str, headings: Headings) -> int:
    """How many the first header has that this delimiter gives; 0 if it gives none."""
    for line in lines:
        if delimiter in line and len(line) < 20_000:
            fields = headings.fields([clean(cell) for cell in split_line(line, delimiter)])
            if is_header(fields):
                return sum(map(bool, fields))
    return 0
