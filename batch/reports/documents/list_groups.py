"""A list by club, by region and by age group."""

from collections.abc import Iterator

import pandas as pd

from batch.model.ages import FROM, UNDER
from batch.model.columns import AGE_GROUP, OF_MEMBERS, SHOWN, Column
from batch.model.list_results import RatingList
from batch.reports.documents.cells import ReportTable
from batch.reports.words import say

_TOP = 100
_HEADINGS = {"club": "members.by-club", "region": "members.by-region", "age_group": "members.by-age-group"}


def by_age_group(players: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The players of each age group, by its heading. A player may be in several."""
    groups = {say("members.under", age=limit): players[players["age"] <= limit] for limit in UNDER}
    return groups | {say("members.over", age=limit): players[players["age"] >= limit] for limit in FROM}


def _age_groups(players: pd.DataFrame) -> pd.DataFrame:
    """The best active players of each age group."""
    groups = by_age_group(players[players["status"] != "inactive"])
    return pd.concat([rows[:_TOP].assign(age_group=name) for name, rows in groups.items()])


def group_tables(rating_list: RatingList, columns: list[Column]) -> Iterator[ReportTable]:
    """A table for each way of grouping that applies to anybody. It begins with the group and the place in it."""
    players = rating_list.players[rating_list.players["status"] != "dropped"]
    grouped = {}
    for column in rating_list.own_columns:
        if column in (OF_MEMBERS["club"], OF_MEMBERS["region"]):
            grouped[column] = players[players[column.key] != ""].sort_values(column.key, kind="stable")
    grouped[AGE_GROUP] = _age_groups(players)
    for column, rows in grouped.items():
        if len(rows):
            place = rows.groupby(column.key)["rating"].rank(method="min", ascending=False).to_numpy()
            others = [other for other in columns if other != column and other.key not in ("k", "previous")]
            yield ReportTable(say(_HEADINGS[column.key]), [column, SHOWN["place"], *others], rows.assign(place=place))
