"""From what `--rules` says to an edition."""

from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from batch.editions import edition_in_force, families, first_list_after, goes_by_last_day, load_edition, rule_names
from batch.editions.own import load_own_rules
from batch.model.edition import Edition

CLUB_TITLE = "FIDE's calculation for a club, with a start rating, no floor and no norms"
# These serve FIDE's own list. Its floor of 1400 would take most of a club's players off theirs.
_FOR_A_CLUB: dict[str, Any] = {
    "title": CLUB_TITLE, "floor": 0, "lift_on": None, "minutes_by_rating": (), "cutoff_days": 0,
}  # fmt: skip
_FLOORS = ("lowest_rating", "published_floor")  # among the constants of the systems


def is_built_in(rules: str) -> bool:
    return rules.lower() in rule_names()


def edition_for(rules: str, speed: str, start: date | None, end: date | None, folder: Path = Path()) -> Edition:
    """Returns an event's edition. `rules` is a family, an edition or a file in `folder`.

    Raises Refusal for a faulty file.
    """
    name = rules.lower()
    if name in families():
        edition = edition_in_force(name, speed, start, end)
    elif is_built_in(name):
        edition = load_edition(name)
    else:
        edition = load_own_rules(folder / rules)
    return on_days(edition, start, end)


def on_days(edition: Edition, start: date | None, end: date | None) -> Edition:
    """Returns the edition with what depends on an event's days: its `last_day`, and how its list rounds halves."""
    if goes_by_last_day(edition) and (day := end or start):
        edition = replace(edition, constants={**edition.constants, "last_day": day.toordinal()})
    last_day = end or edition.in_force
    return edition.for_list_of(first_list_after(last_day)) if last_day else edition


def with_overrides(edition: Edition, cap_underdog: bool, tau: float | None, default_k: int = 0) -> Edition:
    """Returns the edition with the officer's options. `tau` is ignored by a system that has none."""
    if not cap_underdog and not tau and not default_k:
        return edition
    constants = {**edition.constants, "tau": tau} if tau and "tau" in edition.constants else edition.constants
    return replace(edition, cap_underdog=edition.cap_underdog or cap_underdog, constants=constants, default_k=default_k)


def with_start_rating(edition: Edition, rating: int | None) -> Edition:
    """Returns the edition with the officer's start rating, if there is one, in place of its own rules for newcomers.

    A floor above that rating is dropped, since everybody would begin below it.
    """
    if not rating:
        return edition
    constants = dict(edition.constants)
    if "new_rating" in constants:
        constants["new_rating"] = rating
    for key in _FLOORS:
        if constants.get(key, 0) > rating:
            constants[key] = 0
    edition = replace(edition, starting_rating=rating, start_is_officers=True, constants=constants)
    if edition.follows_fide:
        return replace(edition, **_FOR_A_CLUB)
    return replace(edition, floor=0) if edition.floor > rating else edition
