"""What a player needs beside the rows of their games, to redo each row and the total."""

from collections.abc import Sequence

import pandas as pd

from batch.editions.fide_tables import expectancy_bands, rating_differences
from batch.model.columns import Column
from batch.model.edition import Edition
from batch.model.list_results import Histories
from batch.model.messages import Message, Text
from batch.reports.words import say

_MONTH = ["person", "speed", "month"]


def terms_that_vary(games: pd.DataFrame, stated: pd.DataFrame) -> list[str]:
    """Those of `rating` and `k` that each row must show, since some game has another than is `stated` by person."""
    terms = ["rating", "k"]
    gaps = games[terms].to_numpy(float) - stated[terms].reindex(games["person"]).to_numpy(float)
    differs = (abs(gaps[games["counts"].to_numpy(bool)]) > 0).any(axis=0)
    return [key for key, varies in zip(terms, differs, strict=True) if varies]


def dispensable(columns: Sequence[Column]) -> list[str]:
    """The keys that a narrow table of games can leave out, since a row can still be redone from the others."""
    keys = [column.key for column in columns]
    if "opponent_used" in keys:
        return ["opponent_rating"]
    if "opponent_rd" in keys:
        return ["weight", "expected"]
    return []


def rounding_remarks(games: pd.DataFrame, keys: Sequence[str]) -> pd.Series:
    """A sentence for each group of games whose changes, as printed, do not add up to their total."""
    changes = games[list(keys)].assign(printed=games["change"].round(2), total=games["change"])
    sums = changes.groupby(list(keys), observed=True).sum().round(2) + 0.0  # no negative zero
    sums = sums[sums["printed"] != sums["total"]]
    remarks = [say("working.rows-rounded", printed=row.printed, total=row.total) for row in sums.itertuples()]
    return pd.Series(remarks, sums.index, dtype=object)


def with_rounding_remarks(working: pd.Series, history: Histories) -> pd.Series:
    """Adds the `rounding_remarks` to each month's working, which is in words: for the month, and for an event's sum."""
    remarks = rounding_remarks(history.games, _MONTH)
    if history.edition.per == "event":
        remarks = pd.concat([rounding_remarks(history.games, [*_MONTH, "at"]).droplevel("at"), remarks])
    if remarks.empty:
        return working
    by_month: dict[tuple[int, str, str], list[str]] = {}
    for month, remark in remarks.items():
        if remark not in by_month.setdefault(month, []):  # a month's only event has the month's sum
            by_month[month].append(remark)
    months = zip(*(history.months[key].tolist() for key in _MONTH), strict=True)
    texts = [" ".join([text, *by_month.get(month, ())]).strip() for text, month in zip(working, months, strict=True)]
    return pd.Series(texts, working.index, dtype=object)


def steps_for_a_calculator(edition: Edition) -> dict[str, Text]:
    """Further steps of the method, for a page or a text: FIDE's tables, and what rounding does to a sum."""
    steps: dict[str, Text] = {}
    if edition.in_hundredths:
        bands = zip(*(column.tolist() for column in expectancy_bands()), strict=True)
        rows = [Message("method.table-row", key=start, value=percent / 100) for start, percent in bands]
        steps["method.expected-table"] = Message("method.expected-rows", rows=rows)
    if edition.system == "elo" and edition.first_rating not in ("none", "linear"):
        dp = rating_differences().tolist()
        rows = [Message("method.dp-row", percent=percent, dp=dp[percent]) for percent in range(50, 101)]
        steps["method.dp-table"] = Message("method.dp-rows", rows=rows)
    if not (edition.in_hundredths and edition.is_k_only):
        steps["method.decimals"] = Message("method.last-decimal")
    return steps
