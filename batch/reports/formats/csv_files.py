"""Tables as CSV that a spreadsheet opens safely. Every CSV file is written by `csv_rows`."""

import csv
from collections.abc import Iterable, Mapping
from functools import partial
from types import SimpleNamespace
from typing import TypeAlias

import numpy as np
import pandas as pd

from batch.model.columns import TABLES
from batch.reports.documents.distinct_values import map_distinct

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
Cells: TypeAlias = pd.DataFrame | Mapping[str, np.ndarray]


def csv_rows(rows: Iterable[Iterable[str]], delimiter: str, unix_lines: bool = False) -> str:
    """The rows as CSV, quoted where that is needed. Lines end as on Windows unless `unix_lines`."""
    lines: list[str] = []

    def write(line: str) -> None:
        # The writer's own `lineterminator` would do, but before Python 3.13 it then leaves a carriage return unquoted.
        lines.append(line.removesuffix("\r\n") + "\n" if unix_lines else line)

    csv.writer(SimpleNamespace(write=write), delimiter=delimiter).writerows(rows)
    return "".join(lines)


def as_text(text: str) -> str:
    """The text with an apostrophe in front if a spreadsheet would take it for a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _number(value: float, kind: str, decimal_mark: str) -> str:
    if kind == "expected":
        text = f"{value:.4f}".removesuffix("00")  # those from FIDE's table have two decimals
    elif kind in ("change", "money"):
        text = f"{value:.2f}"
    else:
        text = f"{value:.12g}"
    return text.replace(".", decimal_mark)


def csv_text(table: Cells, name: str, semicolon: bool = False, unix_lines: bool = True) -> str:
    """The published table called `name`, or its `published_cells`, as CSV. With `semicolon`, decimals have a comma."""
    delimiter, decimal_mark = (";", ",") if semicolon else (",", ".")
    described = TABLES.get(name, {})
    columns = []
    for key, values in table.items():
        if pd.api.types.is_numeric_dtype(values.dtype):
            kind = described[key].kind if key in described else "figure"
            number_text = partial(_number, kind=kind, decimal_mark=decimal_mark)
            texts = map_distinct(np.asarray(values, dtype=float), number_text).tolist()
        else:
            texts = values.tolist()
            if any(text.startswith(_FORMULA_STARTS) for text in set(texts)):
                texts = list(map(as_text, texts))
        columns.append([key, *texts])
    return csv_rows(zip(*columns, strict=True), delimiter, unix_lines)


def csv_file(table: Cells, name: str, semicolon: bool = False) -> bytes:
    """`csv_text` as a file, with the byte-order mark without which Excel garbles accents."""
    return csv_text(table, name, semicolon, unix_lines=False).encode("utf-8-sig", errors="replace")
