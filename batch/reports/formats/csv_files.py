"""Tables as CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from batch.model.columns import TABLES
from batch.model.reasons import objects

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
Cells: TypeAlias = pd.DataFrame | Mapping[str, np.ndarray]


def as_text(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would take it for a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _number(value: Any, kind: str) -> str:
    if kind not in ("expected", "change"):
        return f"{value:.12g}"
    text = f"{value:.4f}" if kind == "expected" else f"{value:.2f}"
    return text.removesuffix("00") if kind == "expected" else text


def csv_rows(rows: Iterable[Iterable[str]], delimiter: str, line_end: str = "\r\n") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def _text_cells(cells: list[str], delimiter: str) -> list[str]:
    """Escaped and quoted, each distinct one once. One look at the whole column shows that most need neither."""
    whole = "\0" + "\0".join(cells)
    if any(start in whole and f"\0{start}" in whole for start in _FORMULA_STARTS):
        cells = [as_text(text) for text in cells]
    if not any(mark in whole for mark in (delimiter, '"', "\r", "\n")):
        return cells
    codes, distinct = pd.factorize(objects(cells))
    # The csv module quotes any cell that has a character of the line's end.
    row = csv_rows([distinct], "\0", f"{delimiter}\r\n")
    return objects(row[:-3].split("\0"))[codes].tolist()


def csv_text(table: Cells, name: str, semicolon: bool = False, line_end: str = "\n") -> str:
    """`table` is the published form of the table called `name`, or its `published_cells`."""
    delimiter, columns = ";" if semicolon else ",", []
    for key, values in table.items():
        if pd.api.types.is_numeric_dtype(values.dtype):
            kind = TABLES[name][key].kind if key in TABLES.get(name, ()) else "figure"
            codes, distinct = pd.factorize(np.asarray(values, dtype=float))
            texts = [_number(value, kind).replace(".", "," if semicolon else ".") for value in distinct.tolist()]
            columns.append(objects([*texts, ""])[codes].tolist())
        else:
            columns.append(_text_cells(np.asarray(values, dtype=object).tolist(), delimiter))
    # Column by column, since the csv module takes five times as long over every cell of a large list.
    return line_end.join([delimiter.join(table), *map(delimiter.join, zip(*columns, strict=True)), ""])


def csv_file(table: Cells, name: str, semicolon: bool = False) -> bytes:
    """With the byte-order mark, without which Excel garbles accents."""
    return csv_text(table, name, semicolon, "\r\n").encode("utf-8-sig", errors="replace")
