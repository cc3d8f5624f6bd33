"""Finds an event's players in a list: by start number, by ID, or by a unique name."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from batch.model.event import Event
from batch.model.names import id_key, is_shortened, name_key, name_words
from batch.readers.layouts.lists import PlayerList

FARTHEST_RATING = 200
_MOSTLY = 0.8


@dataclass
class Matches:
    """`rows` maps a player's position to a row of the list; `doubts` say why a name was not enough."""

    rows: dict[int, int] = field(default_factory=dict)
    by_name: list[int] = field(default_factory=list)
    doubts: dict[int, str] = field(default_factory=dict)
    is_own: bool = False


def _alike(one: str, other: str) -> bool:
    return name_key(one) == name_key(other) or is_shortened(one, other)


def match_start_list(event: Event, source: PlayerList, listed: pd.DataFrame) -> Matches:
    """Matches only if this is the event's own start list."""
    players = event.players
    row_of = {number: row for row, number in listed["start_no"].dropna().items()}
    numbers = players["start_no"].fillna(players["no"])
    pairs = {at: row_of[number] for at, number in numbers.items() if number in row_of}
    agreeing = {at: row for at, row in pairs.items() if _alike(players["name"][at], listed["name"][row])}
    if len(agreeing) >= max(2, _MOSTLY * min(len(players), len(listed))) and len(listed) <= 1.25 * len(players) + 2:
        # A name spelt another way is still the same entrant, unless it is plainly somebody else's.
        known = set(listed["name"].map(name_key))
        respelt = {
            at: row
            for at, row in pairs.items()
            if name_key(players["name"][at]) not in known
            and set(name_words(players["name"][at])) & set(name_words(listed["name"][row]))
        }
        return Matches(agreeing | respelt, is_own=True)
    # A crosstable by rank has no start numbers. Then the title and the whole field must be the same.
    titled = name_key(source.info.name) == name_key(event.info.name)
    if titled and 0.9 <= len(listed) / len(players) <= 1.1:
        keys = listed["name"].map(name_key)
        row_by_key = {key: row for row, key in keys[~keys.duplicated(keep=False)].items()}
        own_keys = players["name"].map(name_key)
        rows = {
            at: row_by_key[key] for at, key in own_keys[~own_keys.duplicated(keep=False)].items() if key in row_by_key
        }
        free = listed["name"].drop(list(rows.values()))
        for at, name in players["name"].drop(list(rows)).items():
            if len(cut := [row for row, full in free.items() if is_shortened(name, full)]) == 1:
                rows[at] = cut[0]
        if len(rows) >= _MOSTLY * len(players):
            return Matches(rows, is_own=True)
    return Matches()


def match_rest(players: pd.DataFrame, listed: pd.DataFrame, matches: Matches, trust_list: bool) -> None:
    """Adds matches by ID and by name. `listed["rating"]` is the one to compare with the players'."""
    by_id: dict[str, list[int]] = {}
    by_name: dict[str, list[int]] = {}
    for row, player_id, name in zip(listed.index, listed["id"], listed["name"], strict=True):
        by_id.setdefault(id_key(player_id), []).append(row)
        by_name.setdefault(name_key(name), []).append(row)
    waiting = [player for player in players.itertuples() if player.Index not in matches.rows]
    same_ids = False
    for player in waiting:
        rows = by_id.get(id_key(player.id), []) if player.id else []
        if len(listed.loc[rows, ["rating", "k"]].drop_duplicates()) > 1 if len(rows) > 1 else False:
            matches.doubts[player.Index] = f"ID {player.id} is in the list {len(rows)} times"
        elif rows:
            matches.rows[player.Index], same_ids = rows[0], True

    taken = set(matches.rows.values())
    claims: dict[int, list[int]] = {}
    federation, rating, born, ids = (listed[key].to_dict() for key in ("federation", "rating", "born", "id"))
    for player in waiting:
        if player.Index in matches.rows or player.Index in matches.doubts:
            continue
        rows = [row for row in by_name.get(name_key(player.name), []) if row not in taken]
        if len(rows) > 1 and player.federation:
            rows = [row for row in rows if federation[row] == player.federation] or rows
        if not rows:
            continue
        row, doubt = rows[0], ""
        if len(rows) > 1:
            doubt = f"{len(rows)} players have that name"
        elif same_ids and player.id and ids[row]:
            doubt = f"the list has that name with ID {ids[row]}"
        elif (
            not trust_list
            and np.minimum(player.rating, rating[row]) > 0
            and abs(player.rating - rating[row]) > FARTHEST_RATING
        ):
            doubt = f"the list's player of that name is rated {rating[row]:g}, not {player.rating:g}"
        elif abs(player.born - born[row]) > 1:
            doubt = f"the list's player of that name was born in {born[row]:g}, not {player.born:g}"
        elif (
            _other_federation(player.federation, federation[row])
            and not abs(player.rating - rating[row]) <= FARTHEST_RATING
        ):
            doubt = f"the list's player of that name is from {federation[row]}, not {player.federation}"
        if doubt:
            matches.doubts[player.Index] = doubt
        else:
            claims.setdefault(row, []).append(player.Index)
    for row, claimants in claims.items():
        if len(claimants) == 1:
            matches.rows[claimants[0]] = row
            matches.by_name.append(claimants[0])
        else:
            matches.doubts |= dict.fromkeys(claimants, "the event has several players of that name")


def _other_federation(one: str, other: str) -> bool:
    return bool(one and other) and one != other and "FID" not in (one, other)
