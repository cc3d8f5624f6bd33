"""The published tables: their columns in order, typed, and in words."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from batch.model.columns import PROBLEMS, TABLES, Column
from batch.model.file_roles import Filed
from batch.model.list_results import RatingList
from batch.model.problems import Problem
from batch.model.results import RatedEvent
from batch.reports.documents.cells import rounded_as_shown
from batch.reports.documents.distinct_values import map_distinct
from batch.reports.documents.proposed_reading import reading_sentences
from batch.reports.documents.public import for_public
from batch.reports.words import cure, words

_DECIMALS = {"points": 2, "expected": 4, "change": 2, "figure": 2, "money": 2, "fine": 6}  # others are whole


def in_words(column: pd.Series, public: bool = False) -> pd.Series:
    """The column with any messages in it put into words, and "" for a missing one."""
    if _is_text(column):
        return column
    texts = map_distinct(column, lambda text: str(words(for_public(text) if public else text)))
    return pd.Series(texts, column.index, dtype=object)


def _is_text(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return False
    return pd.api.types.infer_dtype(column, skipna=False) == "string"


def published_cells(rows: pd.DataFrame, columns: Mapping[str, Column]) -> dict[str, np.ndarray]:
    """Each column's texts, or its rounded numbers as floats. A CSV file needs no more, and no frame is built."""
    cells = {}
    for key, column in columns.items():
        values = rows[key]
        if column.kind != "text":
            numbers = values.to_numpy(float, na_value=np.nan)
            rounded = numbers.round(_DECIMALS[column.kind]) if column.kind in _DECIMALS else rounded_as_shown(numbers)
            cells[key] = rounded + 0.0  # no negative zero
        elif isinstance(values.dtype, pd.StringDtype):
            cells[key] = values.to_numpy(object, na_value="")
        else:
            cells[key] = in_words(values).to_numpy(object)
    return cells


def published(name: str, rows: pd.DataFrame | None = None, columns: dict[str, Column] | None = None) -> pd.DataFrame:
    """The rows as the published table of that name, or with those `columns`. Without `rows`, the empty table.

    Text has the type "str", whole numbers "Int64", and other numbers are rounded floats.
    """
    columns = columns or TABLES[name]
    if rows is None:
        rows = pd.DataFrame(columns=list(columns))
    typed: dict[str, Any] = {}
    for key, cells in published_cells(rows, columns).items():
        if columns[key].kind == "text":
            typed[key] = pd.array(cells, dtype="str")
        elif columns[key].kind in _DECIMALS:
            typed[key] = cells
        else:
            typed[key] = pd.arrays.IntegerArray(np.nan_to_num(cells).astype(np.int64), mask=np.isnan(cells))
    return pd.DataFrame(typed, copy=False)


def event_table(rated: RatedEvent, name: str) -> pd.DataFrame:
    """The published table "players", "games" or "norms" of an event that has been `worded`."""
    return published(name, getattr(rated, name), rated.columns(name))


def list_table(rating_list: RatingList) -> pd.DataFrame:
    return published("list", rating_list.players, rating_list.columns)


def files_table(files: Iterable[Filed]) -> pd.DataFrame:
    rows = [(filed.file, filed.role, filed.event, words(filed.reason)) for filed in files]
    return published("files", pd.DataFrame(rows, columns=Filed._fields))


def _message(problem: Problem) -> str:
    """The problem's message, with any reading that it is about."""
    return " ".join([words(problem.message), *reading_sentences(problem.proposals)])


def problems_table(problems: Iterable[Problem]) -> pd.DataFrame:
    rows = [
        (problem.severity, problem.code, problem.file, words(problem.location), _message(problem), cure(problem))
        for problem in problems
    ]
    return published("problems", pd.DataFrame(rows, columns=list(PROBLEMS)))
