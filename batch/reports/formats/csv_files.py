"""Tables as CSV that a spreadsheet opens safely."""

import re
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


def csv_text(table: pd.DataFrame, name: str, semicolon: bool = False, line_end: str = "\n") -> str:
    """`table` is the published form of the table called `name`."""
    delimiter = ";" if semicolon else ","
    columns = []
    for key in table.columns:
        if pd.api.types.is_numeric_dtype(table[key]):
            kind = TABLES[name][key].kind if key in TABLES.get(name, ()) else "figure"
            codes, distinct = pd.factorize(table[key].to_numpy(float, na_value=np.nan))
            texts = [_number(value, kind).replace(".", "," if semicolon else ".") for value in distinct.tolist()]
            columns.append(np.array([*texts, ""], dtype=object)[codes].tolist())
        else:
            columns.append(_text_cells(np.asarray(table[key], dtype=object).tolist(), delimiter))
    # Joined here because the csv module, which looks at every cell, takes five times as long over a large list.
    return line_end.join([delimiter.join(table.columns), *map(delimiter.join, zip(*columns, strict=True)), ""])


def _text_cells(texts: list[str], delimiter: str) -> list[str]:
    """Escaped and quoted. One look at the whole column shows that most need neither."""
    joined = "\0" + "\0".join(texts)
    if any(start in joined and f"\0{start}" in joined for start in _FORMULA_STARTS):
        texts = [as_text(text) for text in texts]
    if any(mark in joined for mark in '"\n\r'):
        special = re.compile(f'["\n\r{delimiter}]')
        return ['"' + text.replace('"', '""') + '"' if special.search(text) else text for text in texts]
    return [f'"{text}"' if delimiter in text else text for text in texts] if delimiter in joined else texts


def csv_file(table: pd.DataFrame, name: str, semicolon: bool = False) -> bytes:
    """With the byte-order mark, without which Excel garbles accents."""
    return csv_text(table, name, semicolon, "\r\n").encode("utf-8-sig", errors="replace")
