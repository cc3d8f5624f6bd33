"""Finds an event's players in a list: by start number, by ID, or by a unique name."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from batch.model.ages import generations_apart
from batch.model.messages import Message
from batch.model.names import name_key
from batch.people.directory import Directory
from batch.people.likeness import fits_listed_name, is_shortened, other_federations, share_a_word

FARTHEST_RATING = 200
_MOSTLY = 0.8
_COMPARED = ["id", "national_id", "federation", "rating", "born", "start_no"]


@dataclass
class Matches:
    """`rows` maps a player's position to a row of the list; `doubts` say why a name or an ID was not enough."""

    rows: dict[int, int] = field(default_factory=dict)
    by_name: list[int] = field(default_factory=list)  # the players whom nothing but their name has matched
    doubts: dict[int, Message] = field(default_factory=dict)
    is_own: bool = False  # whether the list is the event's own start list


def _alike(one: str, other: str) -> bool:
    return name_key(one) == name_key(other) or is_shortened(one, other)


def match_start_list(players: pd.DataFrame, listed: pd.DataFrame, same_title: bool, is_own: bool = False) -> Matches:
    """Matches the whole field, or nobody if this is not the event's own start list. `is_own` says that it is."""
    known = Directory.of(listed)
    rows = _by_number(players, listed, known)
    # A crosstable by rank has no start numbers. Then the title and the whole field must be the same.
    if not rows and (is_own or (same_title and 0.9 <= len(listed) / len(players) <= 1.1)):
        rows = _by_whole_field(Directory.of(players), known)
    return Matches(rows, is_own=bool(rows))


def _by_number(players: pd.DataFrame, listed: pd.DataFrame, known: Directory) -> dict[int, int]:
    """Each player's row by start number; nothing unless the names mostly agree and the list is not much longer."""
    row_of = {number: row for row, number in listed["start_no"].dropna().items()}
    numbers = players["start_no"].fillna(players["no"])
    pairs = {player: row_of[number] for player, number in numbers.items() if number in row_of}
    names = players["name"].tolist()
    rows = {player: row for player, row in pairs.items() if _alike(names[player], known.names[row])}
    if len(rows) < max(2, _MOSTLY * min(len(players), len(listed))) or len(listed) > 1.25 * len(players) + 2:
        return {}
    # A name spelt another way is still the same entrant, unless it is plainly somebody else's.
    for player, row in pairs.items():
        if not known.named(names[player]) and share_a_word(names[player], known.names[row]):
            rows[player] = row
    return rows


def _by_whole_field(entrants: Directory, known: Directory) -> dict[int, int]:
    """Each player's row by a unique name, whole or cut off; nothing unless most players are found."""
    rows = {}
    for player, name in enumerate(entrants.names):
        if len(known.named(name)) == len(entrants.named(name)) == 1:
            rows[player] = known.named(name)[0]
    free = set(range(len(known))) - set(rows.values())
    for player, name in enumerate(entrants.names):
        if player in rows:
            continue
        shortened = [row for row in free if is_shortened(name, known.names[row])]
        if len(shortened) == 1:
            rows[player] = shortened[0]
    return rows if len(rows) >= _MOSTLY * len(entrants) else {}


def match_rest(players: pd.DataFrame, listed: pd.DataFrame, matches: Matches, trust_list: bool) -> None:
    """Adds matches by ID and then by name. `listed["rating"]` is compared with the players', unless `trust_list`."""
    known = Directory.of(listed)
    national = Directory(known.names, listed["national_id"].tolist())
    entries = list(listed[["name", *_COMPARED]].itertuples())
    unmatched, id_columns = [], set()
    for player in players.drop(list(matches.rows))[["name", "fide_id", *_COMPARED]].itertuples():
        column, rows = _by_id(player, known, national)
        if len(rows) > 1 and len(listed.loc[rows, ["rating", "k"]].drop_duplicates()) > 1:
            matches.doubts[player.Index] = Message("doubt.id-twice", id=player.id, times=len(rows))
        elif rows and (doubt := _doubt_of_id(player, entries[rows[0]], column, trust_list)):
            matches.doubts[player.Index] = doubt
        elif rows:
            matches.rows[player.Index] = rows[0]
            id_columns.add(column)
        else:
            unmatched.append(player)

    taken = set(matches.rows.values())
    claims: dict[int, list[int]] = {}  # by row, the players whose name leads there
    for player in unmatched:
        rows = known.named(player.name) or known.cut_from(player.name)
        namesakes = _likeliest(player, [entries[row] for row in rows if row not in taken])
        if not namesakes:
            continue
        if doubt := _doubt(player, namesakes, id_columns, trust_list):
            matches.doubts[player.Index] = doubt
        else:
            claims.setdefault(namesakes[0].Index, []).append(player.Index)

    for row, claimants in claims.items():
        if len(claimants) == 1:
            matches.rows[claimants[0]] = row
            matches.by_name.append(claimants[0])
        else:
            matches.doubts |= dict.fromkeys(claimants, Message("doubt.claimed-twice"))


def _likeliest(player: Any, namesakes: list[Any]) -> list[Any]:
    """Narrows the list's namesakes to those with the player's start number, and then federation, if any has it."""
    if with_number := [entry for entry in namesakes if entry.start_no == player.start_no]:
        namesakes = with_number
    if player.federation and (compatriots := [entry for entry in namesakes if entry.federation == player.federation]):
        namesakes = compatriots
    return namesakes


def _national_id(player: Any) -> str:
    """The player's national ID, or else an ID of no stated kind, which may be one."""
    if player.national_id or player.fide_id:
        return player.national_id
    return player.id


def _by_id(player: Any, known: Directory, national: Directory) -> tuple[str, list[int]]:
    """The list's column that has the player's ID, and the rows.

    One number may be a FIDE ID and somebody else's national one, so the second column counts only if the name fits.
    """

    def fits(row: int) -> bool:
        return player.name == player.id or not known.names[row] or share_a_word(player.name, known.names[row])

    rows = known.with_id(player.id)
    national_rows = list(filter(fits, national.with_id(_national_id(player))))
    if national_rows and not any(map(fits, rows)):
        return "national_id", national_rows
    return "id", rows


def _doubt_of_id(player: Any, row: Any, column: str, trust_list: bool) -> Message | None:
    """Why the row with the player's ID in that column is somebody else's, if it is."""
    written_id, gap = getattr(row, column), abs(player.rating - row.rating)
    if generations_apart(player.born, row.born):
        return Message("doubt.id-born", id=written_id, known=row.born, here=player.born)
    if player.name == player.id or fits_listed_name(player.name, row.name):
        return None
    if player.rating > 0 and gap == 0:  # as after a change of name
        return None
    is_rated_far_off = not trust_list and np.minimum(player.rating, row.rating) > 0 and gap > FARTHEST_RATING
    # A nickname or another alphabet changes much of a name, so there something more must speak against the row.
    may_be_respelt = share_a_word(player.name, row.name) or _is_latin(player.name) != _is_latin(row.name)
    if is_rated_far_off or abs(player.born - row.born) > 1 or not may_be_respelt:
        return Message("doubt.id-taken", id=written_id)
    return None


def _is_latin(name: str) -> bool:
    return any(letter.isascii() for letter in name_key(name) if letter.isalpha())


def _doubt(player: Any, namesakes: list[Any], id_columns: set[str], trust_list: bool) -> Message | None:
    """Why the name alone is not enough, if it is not. `id_columns` are those in which other players were found."""
    row, gap = namesakes[0], abs(player.rating - namesakes[0].rating)
    if len(namesakes) > 1:
        return Message("doubt.listed-namesakes", count=len(namesakes))
    for column, in_file, in_list in (("id", player.id, row.id), ("national_id", _national_id(player), row.national_id)):
        if column in id_columns and in_file and in_list:
            return Message("doubt.listed-id", id=in_list)
    if not trust_list and np.minimum(player.rating, row.rating) > 0 and gap > FARTHEST_RATING:
        return Message("doubt.listed-rating", listed=row.rating, own=player.rating)
    if abs(player.born - row.born) > 1:
        return Message("doubt.listed-born", listed=row.born, own=player.born)
    if other_federations(player.federation, row.federation) and not gap <= FARTHEST_RATING:
        return Message("doubt.listed-federation", listed=row.federation, own=player.federation)
    return None
