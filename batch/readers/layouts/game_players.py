"""Who is who in a game list, where a player is written out again on every row."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from batch.model.event import NOBODY, RATING_COLUMNS, players_frame
from batch.model.names import id_key, name_key, name_words
from batch.model.problems import count_of, some_of
from batch.readers.tables.table import Table

# Every name is compared with every other, and among more than these many are alike by chance.
MOST_NAMES_COMPARED = 3_000


def players_of_seats(table: Table, seats: pd.DataFrame) -> tuple[np.ndarray, pd.DataFrame]:
    """Each seat's player, and the players. They are told apart by number, else by ID, else by name."""
    taken = seats[~seats["nobody"]].sort_values(["day", "round", "row"], kind="stable")
    names = taken["name"].map({name: name_key(name) or name for name in taken["name"].unique()})
    ids = taken["id"].map(id_key).replace("", np.nan)
    # A name takes the ID that it has on other rows, unless two IDs share it.
    only_id = ids.groupby(names).transform("first").where(ids.groupby(names).transform("nunique") == 1)
    for seat in taken.index[ids.isna() & (ids.groupby(names).transform("nunique") > 1)]:
        table.report(
            "unclear-player",
            f"Several IDs go by the name {seats['name'][seat]}, and this row gives none.",
            seat % len(table),
        )
    numbered = taken["start_no"].notna().all() and (names.groupby(taken["start_no"]).nunique() == 1).all()
    keys = (
        taken["start_no"]
        if numbered
        else ("id " + ids.fillna(only_id).astype(str)).where(ids.fillna(only_id).notna(), names)
    )

    keys = keys.rename("key")
    facts = taken.replace("", np.nan)
    stated = facts[list(RATING_COLUMNS)]
    players = facts.assign(**stated.replace(0, np.nan)).groupby(keys).first()
    players[list(RATING_COLUMNS)] = players[list(RATING_COLUMNS)].fillna(stated.groupby(keys).first())
    players["row"] = taken["row"].where(stated.gt(0).any(axis=1)).groupby(keys).first().fillna(players["row"])
    _report_variation(
        table,
        stated.replace(0, np.nan).groupby(keys).nunique().max(axis=1) > 1,
        names.groupby(keys).nunique() > 1,
        players,
    )
    if not numbered:  # numbered as a start list would be, so that the order of the rows does not matter
        strength = players[list(RATING_COLUMNS)].bfill(axis=1).iloc[:, 0].fillna(0)
        players = players.loc[
            pd.DataFrame({"a": -strength, "b": names.groupby(keys).first()})
            .sort_values(["a", "b"], kind="stable")
            .index
        ]
    player = np.full(len(seats), NOBODY)
    player[taken.index] = players.index.get_indexer(keys)
    text = dict.fromkeys(("name", "title", "federation", "club", "sex", "id"), "")
    numbers = players["start_no"] if numbered else np.arange(1, len(players) + 1)
    players = players.astype(dict.fromkeys(text, object)).fillna(text).assign(no=numbers)
    players = players_frame({key: players[key] for key in players})
    if not numbered:
        _report_similar_names(table, players, player, seats["round"].to_numpy())
    return player, players


def _report_variation(table: Table, ratings: pd.Series, names: pd.Series, players: pd.DataFrame) -> None:
    for varies, code, what in ((ratings, "rating-varies", "rating"), (names, "name-varies", "name")):
        if varies.any():
            who = players.loc[varies]
            message = (
                f"The {what} changes from game to game for {count_of(len(who), 'player')}, "
                f"and the earliest was used: {some_of(list(who['name']))}."
            )
            table.problems.append(table.source.problem(code, message, who["row"].iloc[0]))


def _report_similar_names(table: Table, players: pd.DataFrame, player: np.ndarray, rounds: np.ndarray) -> None:
    """A misspelt name splits one player's games between two. Two who played at once are two people."""
    names, has_id = list(players["name"]), (players["id"] != "").to_numpy()
    if has_id.all() or len(names) > MOST_NAMES_COMPARED:
        return
    occasions: list[set[int]] = [set() for _ in names]
    for seat in np.flatnonzero(player != NOBODY):
        occasions[player[seat]].add(rounds[seat] or -1 - seat % len(table))
    for one, other in sorted(set(_alike(names))):
        if not (has_id[one] and has_id[other]) and occasions[one].isdisjoint(occasions[other]):
            rarer = min(other, one, key=lambda position: len(occasions[position]))
            message = f'"{names[one]}" and "{names[other]}" may be one player; they are rated as two.'
            table.problems.append(table.source.problem("similar-names", message, players["row"][rarer]))


def _alike(names: list[str]) -> Iterator[tuple[int, int]]:
    """Pairs of positions whose names differ by a slip of the hand, or by a given name cut short."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    written = [" ".join(name_words(name)) for name in names]
    numbers = [re.findall("[0-9]+", name) for name in written]  # "Guest 1" is not "Guest 2"
    lengths = np.array([len(name) for name in written])
    slips = ((lengths >= 5).astype(np.int8) + (lengths >= 14)).astype(np.int8)
    pairs = []
    for spelt in (written, [name_key(name) for name in names]):
        distance = cdist(spelt, spelt, scorer=OSA.distance, score_cutoff=2, dtype=np.int8)
        pairs += np.argwhere(np.triu(distance <= np.maximum.outer(slips, slips), 1)).tolist()
    for short, full in pairwise(sorted(range(len(names)), key=written.__getitem__)):
        if " " in written[short] and written[full].startswith(written[short]):
            pairs.append(sorted((short, full)))
    return ((one, other) for one, other in pairs if numbers[one] == numbers[other])
