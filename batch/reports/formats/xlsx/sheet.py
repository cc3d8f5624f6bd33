"""XlsxWriter's worksheet, quicker over the cells of a table.

The library spends most of its time on checks of each cell that our tables cannot fail. This is the only module that
uses its internals, and `tests/reports/test_sheet.py` checks that the files are the library's own, byte for byte.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import CellBlankTuple, CellFormulaTuple, CellNumberTuple, CellStringTuple, Worksheet

_ROWS_IN_SPAN = 16
_SURELY_FITS = 16_000  # characters in a cell, however many bytes they take
_letters = cache(xl_col_to_name)
_new = tuple.__new__  # a named tuple's own constructor takes twice as long


class Sheet(Worksheet):  # type: ignore[misc]
    def write_down(
        self, first: int, place: int, values: Sequence[Any], looks: Sequence[Any], formulas: Mapping[int, str]
    ) -> None:
        """A column's cells from row `first`. A value is a text, a number, or "" for none.

        `formulas` are by position, without "=". They may use only the functions of Excel 2007, which need no prefix.
        """
        values = values[: self.xls_rowmax - first]
        if not values or self._check_dimensions(first, place) or self._check_dimensions(first + len(values) - 1, place):
            return
        table, index_of = self.table, self.str_table._get_shared_string_index
        for at, (value, look) in enumerate(zip(values, looks, strict=False)):
            if at in formulas:
                table[first + at][place] = _new(CellFormulaTuple, (formulas[at], look, value))
            elif not isinstance(value, str) and math.isfinite(value):
                table[first + at][place] = _new(CellNumberTuple, (value, look))
            elif value == "":
                table[first + at][place] = _new(CellBlankTuple, (look,))
            elif not isinstance(value, str):
                self.write_number(first + at, place, value, look)
            elif len(value) < _SURELY_FITS:
                table[first + at][place] = _new(CellStringTuple, (index_of(value), look))
            else:
                self.write_string(first + at, place, value, look)

    def _assemble_xml_file(self) -> None:
        super()._assemble_xml_file()
        self.table.clear()  # a workbook has cycles, so its cells would stay until the collector had gone through them

    def _write_cell(self, row: int, col: int, cell: Any) -> None:
        """The library would build and escape a list of attributes, though these are only an address and a number."""
        kind, look = type(cell), cell.format
        if look is None:
            return super()._write_cell(row, col, cell)
        style = look.xf_index or look._get_xf_index()
        if kind is CellNumberTuple:
            self.fh.write(f'<c r="{_letters(col)}{row + 1}" s="{style}"><v>{cell.number:.16G}</v></c>')
        elif kind is CellStringTuple:
            self.fh.write(f'<c r="{_letters(col)}{row + 1}" s="{style}" t="s"><v>{cell.string}</v></c>')
        elif kind is CellBlankTuple:
            self.fh.write(f'<c r="{_letters(col)}{row + 1}" s="{style}"/>')
        elif kind is CellFormulaTuple and type(cell.value) in (float, int):
            formula = cell.formula.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
            self.fh.write(f'<c r="{_letters(col)}{row + 1}" s="{style}"><f>{formula}</f><v>{cell.value}</v></c>')
        else:
            super()._write_cell(row, col, cell)
        return None

    def _calculate_spans(self) -> None:
        """The first and last column of each block of rows, without a step for each cell."""
        places: dict[int, set[int]] = {}
        for rows in (self.table, self.comments):
            for row, cells in rows.items():
                places.setdefault(row // _ROWS_IN_SPAN, set()).update(cells)
        self.row_spans = {block: f"{min(own) + 1}:{max(own) + 1}" for block, own in places.items() if own}
