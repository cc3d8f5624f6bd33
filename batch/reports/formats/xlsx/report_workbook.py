"""A workbook with our look: its formats, titled sheets, named ranges and print set-up."""

import io
import math
import re
import textwrap
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import xlsxwriter
from xlsxwriter.utility import quote_sheetname, xl_col_to_name

from batch.model.columns import Column
from batch.reports.documents.phrases import PROGRAM
from batch.reports.style import Style
from batch.reports.words import say

NAVY, GREY, LINE, AMBER, AMBER_FILL = "#1F3864", "#595959", "#D9D9D9", "#7F6000", "#FFF2CC"
GAIN, LOSS = "#1E7B34", "#C00000"
INPUT_LOOK = {"font_color": "#0000FF", "bg_color": "#DDEBF7"}  # of a cell that may be typed over
FIXED_LOOK = {"font_color": GREY, "italic": True}  # of a figure that does not follow the inputs
HEADER_ROW = 2  # rows and columns count from 0
FIRST_ROW = HEADER_ROW + 1
MOST_ROWS = 1_048_576 - FIRST_ROW  # of a table in Excel
WRAPS_FROM = 20  # text wraps in a column that is wider than this
SMALL_PRINT = ("k_reason", "notes", "reason", "marks")
_NUMBER_FORMATS = {
    "whole": "0", "shift": "+0;-0;0", "points": "0.0", "figure": "0.00", "money": "0.00", "fine": "0.000000",
    "change": "+0.00;-0.00;0.00",
}  # fmt: skip
_A4 = 9
_SMALLEST_PRINT = 72  # percent, which makes 8 points of 11
# The letters that fit across a page at that size.
_WIDEST_PORTRAIT, WIDEST_LANDSCAPE = 95 * 100 / _SMALLEST_PRINT, 140 * 100 / _SMALLEST_PRINT
_LONGEST_TEXT = 32_767
_NOT_IN_SHEET_NAMES = re.compile(r"[][:*?/\\]")


class ReportWorkbook:
    """A "look" is one of XlsxWriter's formats. `places` is the number of decimals of an expected score."""

    def __init__(self, title: str, subtitle: str, warning: str, style: Style, places: int = 2) -> None:
        self.style = style
        self.title = title
        self.subtitle = f"{style.federation} · {subtitle}" if style.federation else subtitle
        self.warning = warning
        self._number_formats = _NUMBER_FORMATS | {"expected": "0." + "0" * places}
        self._bytes = io.BytesIO()
        self._looks: dict[tuple[Any, ...], Any] = {}
        self.workbook = xlsxwriter.Workbook(
            self._bytes, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
        )
        # A fixed date, so that the same figures give the same bytes.
        self.workbook.set_properties({"title": title[:255], "author": PROGRAM, "created": datetime(2000, 1, 1)})

    def close(self) -> bytes:
        """Finishes the workbook, and returns its file."""
        self.workbook.close()
        return self._bytes.getvalue()

    def look(self, **properties: Any) -> Any:
        """The format with those properties, made only once."""
        key = tuple(sorted(properties.items()))
        if key not in self._looks:
            self._looks[key] = self.workbook.add_format(properties)
        return self._looks[key]

    def header_look(self, align: str, indent: int = 0) -> Any:
        font = {"bold": True, "font_size": 10, "font_color": "white"}
        return self.look(**font, bg_color=NAVY, text_wrap=True, valign="top", align=align, indent=indent)

    def cell_look(self, column: Column, **extra: Any) -> Any:
        """The format of that column's cells, with any `extra` properties."""
        properties: dict[str, Any] = {"bottom": 1, "bottom_color": LINE, "valign": "top"}
        if column.kind == "text":
            properties |= {"align": "left", "indent": 1}
        else:
            properties |= {"num_format": self._number_formats[column.kind], "align": "right"}
        if column.key in SMALL_PRINT:
            properties |= {"font_color": GREY, "font_size": 9}
        return self.look(**properties | extra)

    def sheet(self, name: str, landscape: bool = True) -> Any:
        """A new, empty sheet that is set up for printing."""
        sheet = self.workbook.add_worksheet(_NOT_IN_SHEET_NAMES.sub(" ", name)[:31].strip("' "))
        sheet.hide_gridlines(2)
        sheet.set_paper(_A4)
        if landscape:
            sheet.set_landscape()
        else:
            sheet.set_portrait()
        sheet.set_margins(0.4, 0.4, 0.5, 0.65)
        sheet.fit_to_pages(1, 0)
        page = say("workbook.page", page="&P", pages="&N")
        sheet.set_footer(f"&L&8 {textwrap.shorten(self.title, 70, placeholder='…').replace('&', '&&')}&R&8&A · {page}")
        return sheet

    def write_across(self, sheet: Any, row: int, widths: Sequence[float], text: str, **properties: Any) -> None:
        """Writes a text across the columns with those widths, on as many lines as it takes."""
        look, size = self.look(text_wrap=True, valign="top", **properties), properties.get("font_size", 11)
        if len(widths) > 1:
            sheet.merge_range(row, 0, row, len(widths) - 1, "", look)
        sheet.write_string(row, 0, plain_text(text), look)
        # Merged cells do not grow with their text.
        letters = len(text) * size / 11 * (1.1 if properties.get("bold") else 1)
        sheet.set_row(row, min(400, 1.35 * size * math.ceil(max(letters, 1) / sum(widths)) + 3))

    def write_titles(self, sheet: Any, name: str, widths: Sequence[float]) -> None:
        """Writes the report's title with the sheet's name, and its warning and subtitle, above HEADER_ROW."""
        heading = name if name == self.title else say("workbook.sheet-heading", title=self.title, sheet=name)
        self.write_across(sheet, 0, widths, heading, bold=True, font_size=14, font_color=NAVY)
        self.write_across(sheet, 1, widths, f"{self.warning}  {self.subtitle}".strip(), font_color=GREY)
        if self.warning:
            alarming, plain = self.look(bold=True, font_color=LOSS), self.look(font_color=GREY)
            cell = self.look(text_wrap=True, valign="top", font_color=GREY)
            sheet.write_rich_string(1, 0, alarming, f"{self.warning}  ", plain, self.subtitle, cell)

    def fit_print(self, sheet: Any, letters: float, repeated: int) -> None:
        """Sets up the printing of a table of that width: one page wide, and upright if that is legible.

        Only a table that would be too small even so takes more pages, each with the first `repeated` columns again.
        """
        if letters <= _WIDEST_PORTRAIT:
            sheet.set_portrait()
        elif letters > WIDEST_LANDSCAPE:
            sheet.set_print_scale(_SMALLEST_PRINT)
            sheet.print_across()
            sheet.repeat_columns(0, max(repeated, 1) - 1)

    def name_cells(self, name: str, sheet: Any, place: int, first: int, rows: int) -> None:
        """Names some rows of the column at `place`. Names let a formula read as words, and survive sorting."""
        letters = xl_col_to_name(place)
        cells = f"${letters}${first + 1}:${letters}${first + rows}"
        self.workbook.define_name(name, f"={quote_sheetname(sheet.get_name())}!{cells}")


def plain_text(text: str) -> str:
    """Somebody's text made safe for a cell. XlsxWriter would pass one like <r>...</r> into the file as markup."""
    if text.startswith("<r>"):
        text += " "
    return text[:_LONGEST_TEXT]
