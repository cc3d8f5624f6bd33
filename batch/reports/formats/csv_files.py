"""Tables as CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from batch.model.columns import TABLES

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would take it for a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _number(value: Any, kind: str) -> str:
    if kind not in ("expected", "change"):
        return f"{value:.12g}"
    text = f"{value:.4f}" if kind == "expected" else f"{value:.2f}"
    return text.removesuffix("00") if kind == "expected" else text


def csv_rows(rows: Iterable[Iterable[str]], semicolon: bool = False, line_end: str = "\r\n") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=";" if semicolon else ",", lineterminator=line_end).writerows(rows)
    return text.getvalue()


def csv_text(table: pd.DataFrame, name: str, semicolon: bool = False, line_end: str = "\n") -> str:
    """`table` is the published form of the table called `name`."""
    columns = []
    for key in table.columns:
        if pd.api.types.is_numeric_dtype(table[key]):
            kind = TABLES[name][key].kind if key in TABLES.get(name, ()) else "figure"
            codes, distinct = pd.factorize(table[key].to_numpy(float, na_value=np.nan))
            texts = [_number(value, kind).replace(".", "," if semicolon else ".") for value in distinct.tolist()]
            cells = np.array([*texts, ""], dtype=object)[codes].tolist()
        else:
            cells = np.asarray(table[key], dtype=object).tolist()
            # One look at the whole column nearly always shows that no cell needs an apostrophe.
            whole = "\0" + "\0".join(cells)
            if any(start in whole and f"\0{start}" in whole for start in _FORMULA_STARTS):
                cells = [as_text(text) for text in cells]
        columns.append([key, *cells])
    return csv_rows(zip(*columns, strict=True), semicolon, line_end)


def csv_file(table: pd.DataFrame, name: str, semicolon: bool = False) -> bytes:
    """With the byte-order mark, without which Excel garbles accents."""
    return csv_text(table, name, semicolon, "\r\n").encode("utf-8-sig", errors="replace")
