"""A report's table on a sheet of a workbook."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from batch.model.columns import Column
from batch.reports.documents.cells import ReportTable, in_language
from batch.reports.formats.xlsx.report_workbook import (
    AMBER,
    FIRST_ROW,
    GAIN,
    GREY,
    HEADER_ROW,
    LOSS,
    SMALL_PRINT,
    WRAPS_FROM,
    ReportWorkbook,
    plain_text,
)
from batch.reports.words import words

# The letters that a figure takes besides its whole digits: a margin, a sign and decimals.
_BESIDE_DIGITS = {"whole": 2, "shift": 2, "points": 3, "expected": 5, "change": 6, "figure": 5, "money": 5, "fine": 8}
_NARROWEST_FIGURE, _NARROWEST_CHANGE = 6, 9
_LETTERS_PER_DIGIT = 1.15  # a column's width is in digits, and ordinary text is narrower
# What only some of a column's cells have, by the row's position in the table.
RowFormulas = Mapping[int, str]
RowLooks = Mapping[int, Mapping[str, Any]]  # the properties that are added to the column's format


def on_rows(mask: pd.Series, **properties: Any) -> RowLooks:
    """Those properties for each row where the mask is true."""
    return dict.fromkeys(np.flatnonzero(mask).tolist(), properties)


@dataclass(frozen=True)
class Cells:
    """What a table's cells have besides their values, by column."""

    formulas: Mapping[str, RowFormulas] = field(default_factory=dict)
    looks: Mapping[str, RowLooks] = field(default_factory=dict)


def write_table(
    book: ReportWorkbook, table: ReportTable, cells: Cells | None = None, frozen: int = 0, least_lines: int = 1
) -> Any:
    """Adds a sheet with the table, ready to filter and to print, and returns it. Text is always written as text.

    The first `frozen` columns stay in view. A row is `least_lines` high at least.
    """
    sheet = book.sheet(table.heading)
    widths = write_columns(book, sheet, table, cells or Cells(), least_lines)
    finish_table(book, sheet, table, widths, frozen)
    return sheet


def write_columns(
    book: ReportWorkbook, sheet: Any, table: ReportTable, cells: Cells, least_lines: int = 1
) -> list[int]:
    """Writes the header, the rows and their notes. Returns the widths of the printed columns, in letters."""
    lines_of_row, widths = np.full(len(table.frame), least_lines), []
    for place, column in enumerate([*table.columns, *table.unprinted]):
        heading, values = words(column.heading), _values(column, table.frame)
        width, is_printed = _width(column, heading, values), place < len(table.columns)
        sheet.set_column(place, place, width)
        if is_printed:
            widths.append(width)
        wraps = is_printed and column.kind == "text" and column.width > WRAPS_FROM
        if wraps:
            lines_of_row = np.maximum(lines_of_row, _lines(column, width, values))
        heading_look = book.header_look("left", indent=1) if column.kind == "text" else book.header_look("right")
        sheet.write_string(HEADER_ROW, place, heading, heading_look)
        for row in np.flatnonzero(table.frame[column.key].isna()).tolist():
            values[row] = ""
        formulas, looks = cells.formulas.get(column.key, {}), cells.looks.get(column.key, {})
        write_column(book, sheet, place, column, values, formulas, looks, wraps)
        if column.key in table.heading_notes:
            _add_note(sheet, HEADER_ROW, place, table.heading_notes[column.key])
        for row, note in table.cell_notes.get(column.key, {}).items():
            _add_note(sheet, FIRST_ROW + row, place, note)
    # Not every program makes room for wrapped text by itself.
    for row, lines in enumerate(lines_of_row.tolist(), FIRST_ROW):
        if lines > 1:
            sheet.set_row(row, min(400, 14.5 * lines))
    headings = (len(words(column.heading)) / (width - 2) for column, width in zip(table.columns, widths, strict=True))
    sheet.set_row(HEADER_ROW, 15 * max(3, math.ceil(max(headings))) + 1)  # the last line is for the filter's button
    return widths


def finish_table(book: ReportWorkbook, sheet: Any, table: ReportTable, widths: Sequence[int], frozen: int) -> None:
    """Adds the titles, the filter and the key, and sets up the printing of the columns with those widths."""
    rows = len(table.frame)
    book.write_titles(sheet, table.heading, widths)
    sheet.autofilter(HEADER_ROW, 0, HEADER_ROW + rows, len(widths) + len(table.unprinted) - 1)
    sheet.freeze_panes(FIRST_ROW, frozen)
    sheet.repeat_rows(0, HEADER_ROW)
    book.fit_print(sheet, sum(widths), frozen)
    if table.if_empty and not rows:
        sheet.write_string(FIRST_ROW, 0, table.if_empty, book.look(italic=True))
    for row, sentence in enumerate(table.key, FIRST_ROW + rows + 1):
        book.write_across(sheet, row, widths, sentence, font_color=GREY, font_size=10)
    if table.unprinted:
        sheet.print_area(0, 0, FIRST_ROW + rows + len(table.key), len(widths) - 1)


def write_problems(book: ReportWorkbook, problems: ReportTable) -> None:
    """Adds a sheet with the table of problems, on which warnings stand out."""
    warnings = on_rows(problems.frame["severity"] == "warning", font_color=AMBER, bold=True)
    write_table(book, problems, Cells(looks={"severity": warnings})).set_landscape()


def _values(column: Column, frame: pd.DataFrame) -> list[Any]:
    """A column's numbers, or its texts in the report's language."""
    values = frame[column.key].tolist()
    if column.kind != "text":
        return values
    translations = {text: in_language(column, text) for text in set(values) if isinstance(text, str)}
    return [translations.get(value, value) for value in values]


def _width(column: Column, heading: str, values: Sequence[Any]) -> int:
    """A column's width in letters. No word of the heading is broken, and text takes no more room than it needs."""
    longest_word = max(map(len, heading.split()))
    if column.kind != "text":
        largest = max((abs(value) for value in set(values) if not pd.isna(value)), default=0)
        # A typed rating or K may bring a longer figure than there is now.
        figure = max(len(f"{largest:.0f}") + _BESIDE_DIGITS[column.kind], min(column.width, _NARROWEST_FIGURE))
        if column.kind == "change":
            figure = max(figure, _NARROWEST_CHANGE)
        # The header's type is smaller, which gives a long word its margin.
        return max(figure, longest_word if longest_word >= 8 else longest_word + 1)
    width = max(column.width, longest_word + 1)
    longest_text = max((_length(line) for value in set(values) for line in str(value).split("\n")), default=0)
    return max(longest_word + 2, min(width + 2, math.ceil(longest_text / _LETTERS_PER_DIGIT) + 3))


def _lines(column: Column, width: int, values: Sequence[Any]) -> np.ndarray:
    """The lines that each text takes when it wraps."""
    letters_a_line = (width - 3) * _LETTERS_PER_DIGIT * (1.2 if column.key in SMALL_PRINT else 1)
    lengths = np.array([_length(str(value)) for value in values])
    # A text that wraps loses some room at the end of each line.
    return np.where(lengths <= letters_a_line, 1, np.ceil(1.1 * lengths / letters_a_line)).astype(int)


def _length(text: str) -> float:
    """The text's width in ordinary letters. One in capitals, as teams often are, is much wider."""
    return len(text) * (1.35 if text.isupper() else 1)


def write_column(
    book: ReportWorkbook,
    sheet: Any,
    place: int,
    column: Column,
    values: Sequence[Any],
    formulas: RowFormulas,
    looks: RowLooks,
    wraps: bool = False,
) -> None:
    """Writes a column's cells from FIRST_ROW. A value is a text, a number, or "" for none.

    A cell with a formula keeps its value too, for a program that does not calculate.
    """
    row_looks = [book.cell_look(column, text_wrap=wraps)] * len(values)
    last_extra = look = None
    for position, extra in looks.items():
        if extra is not last_extra:  # long runs of rows share one
            last_extra, look = extra, book.cell_look(column, **{"text_wrap": wraps, **extra})
        row_looks[position] = look
    # The typed methods, since `write` would examine each value again.
    for position, (value, look) in enumerate(zip(values, row_looks, strict=True)):
        row = FIRST_ROW + position
        if position in formulas:
            sheet.write_formula(row, place, formulas[position], look, value)
        elif not isinstance(value, str):
            sheet.write_number(row, place, value, look)
        elif value:
            sheet.write_string(row, place, plain_text(value), look)
        else:
            sheet.write_blank(row, place, None, look)
    if column.kind in ("change", "shift") and values:
        for criteria, colour in ((">", GAIN), ("<", LOSS)):
            rule = {"type": "cell", "criteria": criteria, "value": 0, "format": book.look(font_color=colour)}
            sheet.conditional_format(FIRST_ROW, place, HEADER_ROW + len(values), place, rule)


def _add_note(sheet: Any, row: int, place: int, text: str) -> None:
    box = {"author": "ratingdesk", "width": 280, "height": 30 + 17 * (len(text) // 42), "font_size": 9}
    sheet.write_comment(row, place, text, box)
