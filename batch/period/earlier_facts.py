"""What the earlier lists say of each player: who they are, their highest rating, and their games so far."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from batch.model.earlier import UNMATCHED, EarlierLists
from batch.model.edition import Edition
from batch.model.event import Source
from batch.model.list_results import GivenList
from batch.model.problems import NOTE, WARNING, Problem
from batch.people.earlier_people import EarlierMatcher
from batch.people.register import Register

_MOST_DOUBTS = 200


def enter_earlier(
    register: Register, earlier: EarlierLists, entries: pd.DataFrame, openings: Sequence[GivenList], folder: Path
) -> tuple[EarlierLists, list[Problem]]:
    """Returns the lists with their people, and a problem for each doubt. `entries` have the archive's kind of ID."""
    if (entries["person"] != UNMATCHED).all():
        return earlier, []
    ratings = pd.concat([pd.Series(dtype=float), *(given.players["rating"].dropna() for given in openings)])
    matcher = EarlierMatcher(register, entries, ratings)
    matcher.match()
    is_new = earlier.is_new or not np.array_equal(matcher.people, earlier.entries["person"])
    problems = []
    doubted = entries.loc[list(matcher.doubts)].sort_values("rating", ascending=False)
    for entry in doubted.drop_duplicates(["id", "name"]).head(_MOST_DOUBTS).itertuples():
        listed = earlier.lists.iloc[entry.list]
        source = Source(str(folder / listed["file"]), listed["sheet"], listed["style"])
        about = {"name": entry.name or entry.id, "alike": register.label(matcher.doubts[entry.Index])}
        severity = WARNING if is_new else NOTE
        problems.append(source.problem("history-unclear", entry.row, listed["name_column"], severity=severity, **about))
    return replace(earlier, entries=earlier.entries.assign(person=matcher.people), is_new=is_new), problems


def with_career_games(rows: pd.DataFrame) -> pd.DataFrame:
    """Returns one speed's rows, with `rated_games` taken for a period's games if they often fall from list to list."""
    steps = rows.groupby("person")["rated_games"].diff()
    if (steps < 0).sum() * 10 <= (steps > 0).sum():
        return rows
    return rows.assign(period_games=rows["period_games"].fillna(rows["rated_games"]), rated_games=np.nan)


def games_so_far(rows: pd.DataFrame, opening: pd.Series, month_before: int, edition: Edition) -> pd.Series:
    """Returns by person the games up to the opening list, whose ratings are `opening`; only where they can be told.

    That is the count on the list just before it, of `month_before`, or on one since which the rating has not moved.
    Any other is too low by an unknown number, and is used only if it is enough to end a newcomer's K.
    """
    last = rows.dropna(subset="rated_games").drop_duplicates("person", keep="last").set_index("person")
    now = opening.reindex(last.index)
    is_current = now.notna() & ((last["month"] >= month_before) | (last["rating"] == now))
    at_least = rows.groupby("person").agg({"rated_games": "max", "period_games": "sum"}).max(axis="columns")
    enough = max([edition.provisional_games, *(rule.games_below for rule in edition.k_rules)]) or np.inf
    return last["rated_games"][is_current].combine_first(at_least[at_least >= enough]).astype(float)


def peaks(rows: pd.DataFrame, opening_games: pd.Series, provisional_up_to: int) -> pd.Series:
    """Returns by person the highest rating that counts, or a higher peak that a list states."""
    rating = rows["rating"]
    if provisional_up_to:
        # Nobody had more games on a list than on a later one.
        most = rows.groupby("person")["rated_games"].bfill().fillna(rows["person"].map(opening_games))
        rating = rating.mask(most <= provisional_up_to)
    return np.fmax(rating, rows["peak"].where(rows["peak"] > 0)).groupby(rows["person"]).max().dropna()
