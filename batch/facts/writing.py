"""Adds rows to the facts workbook. Whatever is in it stays as it is."""

import io
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from batch.disk.atomic import rewrite
from batch.facts.note_sizes import keep_note_sizes
from batch.facts.ranges import CannotGrow, grow_ranges, own_column
from batch.facts.unsaveable_parts import check_can_be_kept
from batch.facts.workbook_layout import ABOUT, ARCHIVE_SHEETS, FORMAT_VERSION, SHEETS, VERSION_LABEL, Row, SheetColumn
from batch.model.event import column_letters
from batch.model.problems import Refusal, problem
from batch.model.proposals import MEANINGS
from batch.readers.containers.grid import clean
from batch.reports.words import say

_GUIDED = (
    "Players", "Events", "Defaults", "Corrections", "Games left out", "Identities", "Merged IDs", "Adjustments",
    "Confirmations", "Not public", "Code pages", "Columns", "Readings",
)  # fmt: skip
_LAST_ROW = 100_000
_ANSWER_STYLE = "ratingdesk answer"


def add_to_facts(
    path: Path,
    rows: Mapping[str, list[Row]],
    for_archive: bool = False,
    answers: Mapping[tuple[str, int, str], Any] | None = None,
) -> None:
    """Adds the `rows` to their sheets, and creates the workbook if need be. Raises Refusal.

    `answers` fill or empty cells, by sheet, row and field.
    """
    book = _existing_workbook(path) if path.exists() else _new_workbook()
    for name, fields in SHEETS.items():
        sheet = next((sheet for sheet in book if sheet.title.casefold() == name.casefold()), None)
        if sheet is None:
            if name in ARCHIVE_SHEETS and not for_archive:
                continue
            sheet = book.create_sheet(name, len(book.sheetnames) - 1)
        try:
            _append(sheet, fields, rows.get(name, []))
        except CannotGrow as fault:
            raise Refusal(problem("facts-not-saved.in-the-way", path, sheet=sheet.title, cells=str(fault))) from None
        _, places = _columns(sheet, fields)
        by_key = {field.key: field for field in fields}
        for (of_sheet, number, key), answer in (answers or {}).items():
            if of_sheet == name:
                _fill(sheet.cell(number, places[by_key[key]]), by_key[key], answer)
    _save(book, path)


def _existing_workbook(path: Path) -> Any:
    """The workbook, opened by openpyxl. Raises Refusal if saving it would lose something."""
    import openpyxl

    try:
        data = path.read_bytes()
    except OSError as fault:
        raise Refusal(problem("facts-not-saved.closed", path, cause=fault.strerror)) from None
    check_can_be_kept(data, path)
    book = openpyxl.load_workbook(io.BytesIO(data), rich_text=True)
    if any(map(_has_formulas, book)):
        # Saving would drop the formulas' stored values, and with them the officer's answers.
        raise Refusal(problem("facts-not-saved.formulas", path))
    keep_note_sizes(book, data)
    return book


def _has_formulas(sheet: Any) -> bool:
    return any(cell.data_type == "f" for row in sheet.iter_rows() for cell in row)


def _new_workbook() -> Any:
    import openpyxl

    book = openpyxl.Workbook()
    _write_about(book.active)
    return book


def _save(book: Any, path: Path) -> None:
    """Writes the workbook whole or not at all, so that it opens at its first sheet. Raises Refusal."""
    from lxml.etree import LxmlError

    book.active = next(sheet for sheet in book if sheet.sheet_state == "visible")
    for sheet in book:
        sheet.sheet_view.tabSelected = sheet is book.active
    saved = io.BytesIO()
    try:
        book.save(saved)
    except (OSError, LxmlError) as fault:  # openpyxl goes through temporary files, and the disk may be full
        raise Refusal(problem("facts-not-saved", path, cause=getattr(fault, "strerror", None) or str(fault))) from None
    rewrite(path, saved.getvalue(), "facts-not-saved")


def _write_about(sheet: Any) -> None:
    from openpyxl.styles import Alignment, Font

    sheet.title = ABOUT
    sheet.column_dimensions["A"].width, sheet.column_dimensions["B"].width = 18, 100
    guide = [(say("guide.heading"), say("guide.about")), (say("guide.answers-heading"), say("guide.answers"))]
    guide += [(name, say(f"guide.{name.lower().replace(' ', '-')}")) for name in _GUIDED]
    for row in ((VERSION_LABEL, FORMAT_VERSION), *guide):
        sheet.append(row)
        label, text = sheet[sheet.max_row]
        label.font, label.alignment = Font("Calibri", 11, bold=True), Alignment(vertical="top")
        text.alignment = Alignment(wrap_text=True, horizontal="left", vertical="top")
        sheet.row_dimensions[label.row].height = 18 + 15 * (len(str(text.value)) // 100)
    _fit_to_page(sheet)


def _fit_to_page(sheet: Any) -> None:
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True


def _append(sheet: Any, fields: tuple[SheetColumn, ...], rows: list[Row]) -> None:
    """Adds any missing headings, and the rows below the last one in use. Raises CannotGrow."""
    from openpyxl.styles import DEFAULT_FONT, Border, NamedStyle, PatternFill, Side

    old_width = sheet.max_column
    header, places = _columns(sheet, fields)
    in_use = [cells[0].row for cells in sheet.iter_rows() if any(cell.value is not None for cell in cells)]
    last = max(in_use, default=header)
    grow_ranges(sheet, header, set(places.values()), old_width, last, len(rows))
    if _ANSWER_STYLE not in sheet.parent.named_styles:
        line, fill = Side(style="thin", color="D9D9D9"), PatternFill("solid", fgColor="FFF8DC")
        sheet.parent.add_named_style(NamedStyle(_ANSWER_STYLE, DEFAULT_FONT, fill, Border(line, line, line, line)))
    for number, row in enumerate(rows, last + 1):
        for field in fields:
            if not field.answer and row.get(field.key) is None:
                continue
            cell = sheet.cell(number, places[field])
            if field.answer:
                cell.style = _ANSWER_STYLE
            if field.answer and field.kind == "meaning":
                _offer(sheet, cell.coordinate, MEANINGS.get(row.get("kind", ""), ()))
            _fill(cell, field, row.get(field.key))


def _fill(cell: Any, field: SheetColumn, value: Any) -> None:
    """Writes the value, in a format that keeps Excel from changing it."""
    from openpyxl.styles import Alignment

    cell.value = value
    if isinstance(value, str):
        cell.data_type = "s"  # a name such as =X is no formula
    if field.key == "question":
        cell.alignment = Alignment(wrap_text=True, vertical="top")
    if field.kind in ("id", "person"):
        cell.number_format = "@"
    elif isinstance(value, date) or field.kind == "date":
        cell.number_format = "yyyy-mm-dd"


def _columns(sheet: Any, fields: tuple[SheetColumn, ...]) -> tuple[int, dict[SheetColumn, int]]:
    """The header's row and each field's column. Headings that the sheet lacks are added."""
    header, headings = _find_header(sheet, fields[0].heading)
    if not headings:
        sheet.freeze_panes = "B2"
        _fit_to_page(sheet)
    for field in fields:
        if field.heading.casefold() not in headings:
            headings.append(field.heading.casefold())
            _add_column(sheet, field, header, len(headings))
    return header, {field: headings.index(field.heading.casefold()) + 1 for field in fields}


def _find_header(sheet: Any, heading: str) -> tuple[int, list[str]]:
    """The number of the first row that has that heading, and its cells as `read_facts` compares them.

    Without one, it is row 1 and no cells.
    """
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        headings = [clean(str(value or "")).casefold() for value in row]
        if heading.casefold() in headings:
            return number, headings
    return 1, []


def _add_column(sheet: Any, field: SheetColumn, header: int, column: int) -> None:
    """Writes the field's heading, and gives its column a width and any list of choices."""
    from openpyxl.styles import Font, PatternFill

    letters = column_letters(column)
    cell = sheet.cell(header, column, field.heading)
    cell.font = Font("Calibri", 11, bold=True, color="000000" if field.answer else "FFFFFF")
    cell.fill = PatternFill("solid", fgColor="FFD966" if field.answer else "1F3864")
    own_column(sheet, column).width = field.width + 2
    if field.kind == "result":  # or Excel would make a date of 1/2, and a formula of +
        sheet.column_dimensions[letters].number_format = "@"
    if field.choices and field.answer:
        _offer(sheet, f"{letters}{header + 1}:{letters}{_LAST_ROW}", field.choices)


def _offer(sheet: Any, cells: str, choices: tuple[str, ...]) -> None:
    """Gives those cells a drop-down list."""
    from openpyxl.worksheet.datavalidation import DataValidation

    sheet.add_data_validation(
        DataValidation(type="list", formula1=f'"{",".join(choices)}"', allow_blank=True, sqref=cells)
    )
