"""A report's tables, and their cells as text for people to read."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from batch.model.columns import Column
from batch.reports.documents.distinct_values import map_distinct
from batch.reports.documents.phrases import halves
from batch.reports.words import day_text, figure, term

BOUND_SIGNS = {"at least": "≥ ", "at most": "≤ ", "": ""}
BOUNDED = ("performance", "performance_linear", "performance_own", "ptp")  # only a bound at a score of 100% or 0%
_TERMS = frozenset(("speed", "status", "verdict", "result", "colour", "counted", "severity", "mark", "age_group"))
_DAYS = ("date", "start", "end")
_PATTERNS = {"change": "{:+.2f}", "shift": "{:+.0f}", "figure": "{:.2f}", "money": "{:.2f}", "fine": "{:.6f}"}
Links = Mapping[str, Sequence[str] | np.ndarray]  # for a page: by column, an address or "" for each row
Lines = Sequence[tuple[str, str]]  # each a label and its text


class ReportSection(NamedTuple):
    """Labelled lines under a heading."""

    heading: str
    lines: Lines


class ReportTable(NamedTuple):
    """A table as any format shows it. `frame` may have more than the `columns` that are shown."""

    heading: str
    columns: Sequence[Column]
    frame: pd.DataFrame
    links: Links | None = None
    key: Sequence[str] = ()  # sentences below the table that explain it
    rows_cut: int = 0  # how many further rows there are, which `cut` has left out
    # The rest is for a workbook.
    unprinted: Sequence[Column] = ()  # further columns, for the screen only
    repeats_players: bool = False  # each row has the figures of the player whose number is its `no`
    sums_games_by: Sequence[str] = ()  # each row adds up the games that have its values in these columns
    if_empty: str = ""  # stands in place of the rows
    heading_notes: Mapping[str, str] = MappingProxyType({})  # by column
    cell_notes: Mapping[str, Mapping[int, str]] = MappingProxyType({})  # by column, then by the row's position

    def cut(self, most: int, keep_last: bool = False) -> "ReportTable":
        """The table with only so many rows, for a page. Its links are to be added afterwards."""
        rows = self.frame.tail(most) if keep_last else self.frame.head(most)
        return self._replace(frame=rows, rows_cut=len(self.frame) - len(rows))


class Chart(NamedTuple):
    """A chart of a table's columns: a line, or with a `margin` a bar for each row."""

    caption: str
    label: Column
    value: Column
    margin: Column | None = None


def rounded_as_shown(values: Any) -> Any:
    """A number or an array, rounded as a spreadsheet shows it: a half goes away from zero, not to the even side."""
    return np.trunc(values + np.copysign(0.5, values))


def number_text(value: float, kind: str, places: int = 2) -> str:
    """A number as a column of that kind shows it. `places` is the number of decimals of an expected score."""
    if kind == "whole":
        return str(int(rounded_as_shown(value)))
    if kind == "shift":
        value = rounded_as_shown(value)
    if kind == "points":
        return halves(value)
    text = f"{value:.{places}f}" if kind == "expected" else _PATTERNS[kind].format(value)
    if float(text) == 0:
        text = text.lstrip("+-")
    return figure(text.replace("-", "−"))


def in_language(column: Column, text: str) -> str:
    """A cell's text in the report's language. Tables hold their fixed words in English, and days as ISO dates."""
    if column.key in _TERMS:
        return term(text)
    if column.key in _DAYS:
        return day_text(text)
    return text


def cell_texts(column: Column, frame: pd.DataFrame, places: int = 2, markup: Callable[[str], str] = str) -> list[str]:
    """A column's cells as text, each passed through `markup`.

    A figure that does not apply is "". A bound and an assumed K are marked, if the frame says which they are.
    """
    values = frame[column.key]
    if column.kind in ("change", "figure"):
        values = values.astype(float).round(2)  # as in the CSV files

    def text_of(value: float | str) -> str:
        if column.kind == "text":
            return in_language(column, str(value))
        return number_text(float(value), column.kind, places)

    if column.key in BOUNDED and "performance_bound" in frame:
        patterns = [BOUND_SIGNS[bound] + "{}" for bound in frame["performance_bound"]]
    elif column.key == "k" and "k_assumed" in frame:
        patterns = ["{}?" if is_assumed else "{}" for is_assumed in frame["k_assumed"].tolist()]
    else:
        return map_distinct(values, lambda value: markup(text_of(value)), missing=markup("")).tolist()

    @cache
    def marked(pattern: str, text: str) -> str:
        return markup(pattern.format(text) if text else "")

    return list(map(marked, patterns, map_distinct(values, text_of)))
