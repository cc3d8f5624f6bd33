"""The regulations as dated data: one TOML file for each edition, and the choice among them."""

import tomllib
from datetime import date, timedelta
from functools import cache
from importlib.resources import files
from typing import Any

from batch.model.edition import Edition


@cache
def _files() -> dict[str, dict[str, Any]]:
    entries = sorted(files(__name__).iterdir(), key=lambda entry: entry.name.removesuffix(".toml"))
    return {
        entry.name.removesuffix(".toml"): tomllib.loads(entry.read_text(encoding="utf-8"))
        for entry in entries
        if entry.name.endswith(".toml")
    }


def edition_names() -> list[str]:
    return list(_files())


@cache
def families() -> tuple[str, ...]:
    """The names that leave the choice of edition to the date."""
    return tuple(dict.fromkeys(own["family"] for own in _files().values() if "family" in own))


def rule_names() -> tuple[str, ...]:
    return (*families(), *edition_names())


def words_of_systems() -> dict[str, Any]:
    """A system's file may hold its words, under `[words.NAME]`. Several files may add to one table."""
    words: dict[str, Any] = {}
    for own in _files().values():
        words |= {key: words.get(key, {}) | table for key, table in own.get("words", {}).items()}
    return words


@cache
def facts_of_systems() -> dict[str, dict[str, Any]]:
    """What systems need to know of a player besides the rating, under `[facts.KEY]`: its `headings` and its `kind`."""
    return {key: fact for own in _files().values() for key, fact in own.get("facts", {}).items()}


def _settings(name: str) -> dict[str, Any]:
    own = {key: value for key, value in _files()[name].items() if key not in ("words", "facts")}
    base = _settings(own.pop("extends")) if "extends" in own else {}
    return base | own | {key: base.get(key, {}) | own.get(key, {}) for key in ("articles", "constants")}


@cache
def load_edition(name: str) -> Edition:
    import msgspec

    settings = _settings(name)
    if unknown := settings.keys() - Edition.__annotations__.keys():
        raise KeyError(name, *unknown)
    return msgspec.convert(settings | {"name": name}, Edition)


@cache
def _in_order(family: str, speed: str) -> list[Edition]:
    found = [one for one in map(load_edition, edition_names()) if one.family == family and speed in one.speeds]
    return sorted(found, key=lambda one: one.in_force or date.min)


def goes_by_last_day(edition: Edition) -> bool:
    """Whether an event's last day, and not its first, chooses the edition and sets the ages."""
    return bool(edition.constants.get("by_last_day"))


def edition_in_force(family: str, speed: str, start: date | None, end: date | None = None) -> Edition:
    """By an event's first day (B.02 0.1) or its last: the newest without a date, the oldest before them all."""
    editions = _in_order(family, speed)
    day = (end if goes_by_last_day(editions[0]) else None) or start or date.max
    return next((rules for rules in reversed(editions) if (rules.in_force or date.min) <= day), editions[0])


def first_list_after(end: date) -> date:
    return (end.replace(day=1) + timedelta(days=31)).replace(day=1)
