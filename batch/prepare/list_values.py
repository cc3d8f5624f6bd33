"""Takes a list's ratings and facts into an event's players, and reports where the two differ.

`matched` always has the list's row for each player who was found, under that player's index.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from batch.editions import facts_of_systems
from batch.model.event import EventInfo
from batch.model.messages import Message, rating_or_unrated
from batch.model.problems import WARNING, Problem
from batch.model.reasons import objects
from batch.people.likeness import fits_listed_name, is_start_of
from batch.people.list_matching import FARTHEST_RATING


def take_listed_ratings(
    players: pd.DataFrame,
    matched: pd.DataFrame,
    event: EventInfo,
    list_info: EventInfo,
    key: str,
    is_start_list: bool,
    prefer_list: bool,
) -> list[Problem]:
    """Fills in the ratings that the file lacks, from the list's column `key`. Returns the problems.

    The event's own start list also replaces those that differ, and with `prefer_list` any list does.
    """
    matched = matched[~players.loc[matched.index, "settled"]]
    if matched.empty:
        return []
    in_file, in_list = players.loc[matched.index, "rating"], matched["rating"].fillna(0)
    is_lacking = in_file.isna()
    # Rapid and Blitz 7.2.1: a file rightly shows the standard rating of a player who has no other.
    is_borrowed = (in_list == 0) & (in_file == matched["standard"])
    differs = ~is_lacking & (in_file != in_list) & ~is_borrowed
    is_replaced = is_lacking | (differs & (is_start_list or prefer_list))

    replaced = matched.index[is_replaced]
    # A 0 says "unrated". Where the file says nothing, only the event's start list may say that.
    new_rating = in_list.where((in_list > 0) | is_start_list | ~is_lacking)
    cells = _cells("rating.list", list_info, matched["row"][replaced], key)
    players.loc[replaced, "rating"] = new_rating[replaced]
    players.loc[replaced, "rating_source"] = np.where(in_list[replaced] > 0, cells, "")
    players.loc[replaced, "rating_doubt"] = ""
    players.loc[matched.index[(is_replaced & (in_list > 0)) | is_start_list], "settled"] = True
    players.loc[matched.index[is_borrowed], "borrowed"] = True

    name, heading = Path(list_info.source.file).name, list_info.rating_headings.get(key, "")
    if is_start_list:
        return [list_info.source.problem("start-list-used", name=name, heading=heading, ratings=differs.sum())]
    problems = []
    if filled := (is_lacking & (in_list > 0)).sum():
        problems.append(list_info.source.problem("rating-from-list", heading=heading, name=name, ratings=filled))
    if differs.any():
        problems.append(_differences(players["name"], in_file[differs], in_list[differs], list_info, prefer_list))
    return problems + _signs_of_other_month(event, list_info, in_file, in_list)


def _cells(code: str, list_info: EventInfo, rows: pd.Series, key: str) -> np.ndarray:
    """For each of the list's `rows`, a message that names its cell in the column `key`."""
    name, column = Path(list_info.source.file).name, list_info.cell_columns.get(key, 0)
    return objects([Message(code, file=name, place=list_info.source.at(row, column)) for row in rows])


def _differences(
    names: pd.Series, in_file: pd.Series, in_list: pd.Series, list_info: EventInfo, prefer_list: bool
) -> Problem:
    """The problem that names each player's two ratings, the widest gap first."""
    gaps = (in_file - in_list).abs().sort_values(ascending=False, kind="stable")
    who = []
    for player in gaps.index:
        ratings = {"own": rating_or_unrated(in_file[player]), "listed": rating_or_unrated(in_list[player])}
        who.append(Message("who.two-ratings", name=names[player], **ratings))
    code = "rating-differs.list" if prefer_list else "rating-differs"
    severity = WARNING if gaps.iloc[0] > FARTHEST_RATING else ""
    return list_info.source.problem(code, severity=severity, ratings=len(who), who=who)


def _signs_of_other_month(
    event: EventInfo, list_info: EventInfo, in_file: pd.Series, in_list: pd.Series
) -> list[Problem]:
    """A problem if the list's date, or a quarter of its ratings, show that it was not in force at the event's start."""
    name = Path(list_info.source.file).name
    has_both_dates = list_info.start and not event.date_is_assumed
    if has_both_dates and f"{list_info.start:%Y%m}" != f"{event.start:%Y%m}":
        return [list_info.source.problem("list-month", name=name, month=list_info.start)]
    has_both = (in_file > 0) & (in_list > 0)
    compared, differing = has_both.sum(), (has_both & (in_file != in_list)).sum()
    if differing >= max(3, compared / 4):
        return [list_info.source.problem("list-month.ratings", name=name, count=differing, compared=compared)]
    return []


def conflicts_with_list(players: pd.DataFrame, matched: pd.DataFrame, list_info: EventInfo) -> list[Problem]:
    """A problem for each of these players to whom the list gives another year of birth, another K or another name."""
    problems = []
    for key, known, code in (
        ("born", players["born"], "list-conflict.born"),
        ("k", players["k"].fillna(players["k_list"]), "list-conflict.k"),
    ):
        column = list_info.cell_columns.get(key, 0)
        for player in matched.index[(known - matched[key]).abs() > 0]:
            values = {"name": players["name"][player], "own": known[player], "listed": matched[key][player]}
            problems.append(list_info.source.problem(code, matched["row"][player], column, **values))
    pairs = zip(players["name"], players["id"], matched["name"], matched["row"], strict=True)
    for name, player_id, listed_name, row in pairs:
        if player_id and name != player_id and not fits_listed_name(name, listed_name):
            names = {"player_id": player_id, "name": name, "theirs": listed_name}
            problems.append(list_info.source.problem("list-conflict.id", row, **names))
    return problems


def take_listed_facts(players: pd.DataFrame, matched: pd.DataFrame, list_info: EventInfo) -> None:
    """Fills in all but the rating, wherever it is still unknown."""
    rows = matched.index
    known = players.loc[rows]
    new_k = matched[known["k_list"].isna() & matched["k"].notna()]
    players.loc[new_k.index, "k_list"] = new_k["k"]
    players.loc[new_k.index, "k_list_source"] = _cells("k.list", list_info, new_k["row"], "k")
    for key in ("born", "rated_games", "peak", *facts_of_systems()):
        players.loc[rows, key] = known[key].fillna(matched[key])
    players.loc[rows, "standard"] = known["standard"].where(known["standard"] > 0, matched["standard"])

    # The file may show only one of the list's two titles.
    other_title = matched["second_title"].where(matched["second_title"] != known["title"], matched["title"])
    players.loc[rows, "second_title"] = known["second_title"].where(known["second_title"] != "", other_title)
    for key in ("id", "fide_id", "national_id", "title", "federation", "club", "region", "sex"):
        players.loc[rows, key] = known[key].where(known[key] != "", matched[key])

    # A game list may give only IDs, and narrow columns cut names off.
    has_only_id = (known["name"] == known["id"]) & (matched["name"] != "")
    is_cut = np.array([is_start_of(*names) for names in zip(known["name"], matched["name"], strict=True)])
    fuller_names = matched["name"][has_only_id | is_cut]
    players.loc[fuller_names.index, "name"] = fuller_names
