"""The published tables: their columns in order, typed, and in words."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from batch.model.columns import PROBLEMS, TABLES, Column
from batch.model.lists import RatingList
from batch.model.post import Filed
from batch.model.problems import Problem
from batch.model.reasons import objects
from batch.model.results import RatedEvent
from batch.reports.documents.public import for_public
from batch.reports.words import cure, words

_DECIMALS = {"points": 2, "expected": 4, "change": 2, "figure": 2, "fine": 6}


def in_words(column: pd.Series, public: bool = False) -> pd.Series:
    """Any messages in a column as text, each distinct one worded once."""
    is_coded = isinstance(column.dtype, pd.CategoricalDtype)
    if not is_coded and pd.api.types.infer_dtype(column, skipna=False) == "string":
        return column
    codes, distinct = pd.factorize(column.array if is_coded else column.to_numpy(dtype=object))
    texts = [str(words(for_public(text) if public else text)) for text in distinct]
    return pd.Series(objects([*texts, ""])[codes], column.index, dtype=object)


def published(name: str, rows: pd.DataFrame | None = None, columns: dict[str, Column] | None = None) -> pd.DataFrame:
    """Without `rows`, the empty table."""
    columns = columns or TABLES[name]
    typed = {}
    for key, column in columns.items():
        values = pd.Series(dtype=object) if rows is None else rows[key]
        if column.kind == "text":
            texts = pd.array(in_words(values).array, dtype="str")
            typed[key] = texts.fillna("") if isinstance(values.dtype, pd.StringDtype) else texts
            continue
        numbers = values.to_numpy(float, na_value=np.nan)
        if column.kind in _DECIMALS:
            typed[key] = numbers.round(_DECIMALS[column.kind]) + 0.0  # no negative zero
        else:
            typed[key] = pd.arrays.IntegerArray(np.nan_to_num(numbers).round().astype(np.int64), np.isnan(numbers))
    return pd.DataFrame(typed, copy=False)


def event_table(rated: RatedEvent, name: str) -> pd.DataFrame:
    """ "players", "games" or "norms" of an event that has been `worded`."""
    return published(name, getattr(rated, name), rated.columns(name))


def list_table(made: RatingList) -> pd.DataFrame:
    return published("list", made.players, made.columns)


def files_table(files: Iterable[Filed]) -> pd.DataFrame:
    return published("files", pd.DataFrame([(*one[:3], words(one.reason)) for one in files], columns=Filed._fields))


def problems_table(problems: Iterable[Problem]) -> pd.DataFrame:
    rows = [(one.severity, one.code, one.file, words(one.location), words(one.message), cure(one)) for one in problems]
    return published("problems", pd.DataFrame(rows, columns=list(PROBLEMS)))
