"""Who an event's players are on FIDE's list, and whether that is beyond doubt.

On a list of a million, a name alone proves nothing: it needs the year of birth or the rating beside it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from batch.model.names import may_be_cut, name_key, name_words
from batch.people.directory import Directory
from batch.people.likeness import could_be_one_name, is_start_of, other_federations, spellings
from batch.people.list_matching import FARTHEST_RATING

_NARROWEST_COLUMN = 15  # letters that are left of a name where a program has cut it


@dataclass(frozen=True)
class Identity:
    """One player's place on the list. The numbers are positions among the list's rows."""

    holder: int | None = None  # who has the ID that the file gives
    row: int | None = None  # who the player is taken for
    is_sure: bool = False  # whether that row may correct the file
    candidates: list[int] = field(default_factory=list)  # who else they may be, if there is no `row`
    namesakes: list[int] = field(default_factory=list)  # of that name, but born in another year


def is_same_name(name: str, listed: str) -> bool:
    """Whether the names differ at most in their order, in accents, or by being cut off."""
    return any(name_key(own) == name_key(listed) or _is_cut(own, listed) for own in spellings(name))


def _is_surely_same_name(name: str, listed: str) -> bool:
    """As `is_same_name`, but a short name that seems cut off may be a relative's whole one, as Oskar and Oskari."""
    if any(name_key(own) == name_key(listed) for own in spellings(name)):
        return True
    return is_same_name(name, listed) and not may_be_cut(min(name, listed, key=len))


def _is_cut(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) < _NARROWEST_COLUMN:
        return False
    family, _, given = longer.partition(",")
    return is_start_of(shorter, longer) or is_start_of(shorter, f"{given} {family}")


def like_names(names: list[str], listed: Sequence[str]) -> list[int]:
    """Returns the positions in a long list of the names that are like one of these, and begin with a word of it."""
    spelt = [own for name in names for own in spellings(name)]
    words = {word for own in spelt for word in name_words(own) if len(word) > 1}
    if not words:
        return []
    first_words = (name.replace(",", " ").replace("-", " ").partition(" ")[0].lower() for name in listed)
    positions = [position for position, word in enumerate(first_words) if word in words]
    known = Directory(listed[position] for position in positions)
    return sorted({positions[person] for own in spelt for person in known.near(own)})


def identify_players(players: pd.DataFrame, listed: pd.DataFrame) -> list[Identity]:
    """Returns each player's identity. Both frames have FIDE's `id`, and the `rating` of the event's speed."""
    known, entries = Directory.of(listed), list(listed[["name", "born", "sex", "federation", "rating"]].itertuples())
    entrants = players[["id", "name", "born", "sex", "federation", "rating"]].itertuples()
    identities = [_identity(player, known, entries) for player in entrants]
    # A row that two players lead to is proved for neither, unless one of them has its ID.
    claims = Counter(identity.row for identity in identities)
    return [
        replace(identity, row=None, is_sure=False, candidates=[identity.row])
        if identity.row is not None and identity.row != identity.holder and claims[identity.row] > 1
        else identity
        for identity in identities
    ]


def _identity(player: Any, known: Directory, entries: list[Any]) -> Identity:
    holder = next((entries[row] for row in known.with_id(player.id)), None)
    is_plausible = holder and is_same_name(player.name, holder.name) and not _objections(player, holder)
    if holder and is_plausible and (_same_rating(player, holder) or not player.rating > 0):
        return Identity(holder.Index, holder.Index, is_sure=True)

    rows = dict.fromkeys(row for own in spellings(player.name) for row in (*known.named(own), *known.near(own)))
    alike = [entries[row] for row in rows if entries[row] is not holder]
    namesakes = [entry for entry in alike if is_same_name(player.name, entry.name)]
    fits_better = _same_rating if is_plausible else _is_confirmed
    has_rival = any(fits_better(player, entry) and not _objections(player, entry) for entry in namesakes)
    if holder and not has_rival and (identity := _as_holder(player, holder)):
        return identity

    held_by = holder.Index if holder else None
    possible = [entry for entry in namesakes if not abs(player.born - entry.born) > 1 or _same_rating(player, entry)]
    if len(possible) == 1 and _is_proved(player, possible[0], len(namesakes) > 1, holder):
        return Identity(held_by, possible[0].Index, is_sure=True)
    possible += [entry for entry in alike if entry not in namesakes and _is_confirmed(player, entry)]
    others = [entry.Index for entry in namesakes if entry not in possible]
    return Identity(held_by, candidates=[entry.Index for entry in possible], namesakes=others)


def _as_holder(player: Any, holder: Any) -> Identity | None:
    """Returns the player as the holder of their ID; None if that is somebody else."""
    objections, same_rating = _objections(player, holder), _same_rating(player, holder)
    if player.name == player.id or _is_surely_same_name(player.name, holder.name):
        # With another year of birth it may be a namesake's ID, unless the rating speaks for it.
        if "born" in objections and len(objections) > 1 and not same_rating:
            return None
        is_sure = same_rating or ("born" not in objections and len(objections) < 2)
        return Identity(holder.Index, holder.Index, is_sure)
    if is_same_name(player.name, holder.name) or any(
        could_be_one_name(own, holder.name) for own in spellings(player.name)
    ):
        if objections & {"born", "sex"} and not same_rating:  # as with a brother or a sister
            return None
        return Identity(holder.Index, holder.Index, same_rating or (_is_confirmed(player, holder) and not objections))
    if same_rating and player.born == holder.born and not objections:  # as after a change of name
        return Identity(holder.Index, holder.Index)
    return None


def _is_proved(player: Any, entry: Any, has_namesakes: bool, holder: Any) -> bool:
    """Whether a row that was found by its name is the player's beyond doubt."""
    if _objections(player, entry) or not _is_confirmed(player, entry):
        return False
    if holder and (is_same_name(player.name, holder.name) or _same_rating(player, holder)):
        return False
    if has_namesakes or not _is_surely_same_name(player.name, entry.name):
        return player.born == entry.born and _same_rating(player, entry)
    # A file that calls the player unrated may mean a newcomer with a rated player's name.
    return _same_rating(player, entry) or (
        player.federation == entry.federation and not player.rating == 0 < entry.rating
    )


def _same_rating(player: Any, entry: Any) -> bool:
    return bool(player.rating == entry.rating > 0)


def _is_confirmed(player: Any, entry: Any) -> bool:
    """Whether something besides the name speaks for the row."""
    return bool(player.born == entry.born) or _same_rating(player, entry)


def _objections(player: Any, entry: Any) -> set[str]:
    """Returns the facts that speak against the row being the player's."""
    differs = {
        "born": abs(player.born - entry.born) > 0,
        "sex": player.sex and entry.sex and player.sex != entry.sex,
        "federation": other_federations(player.federation, entry.federation),
        "rating": player.rating > 0 and entry.rating > 0 and abs(player.rating - entry.rating) > FARTHEST_RATING,
    }
    return {fact for fact, does_differ in differs.items() if does_differ}
