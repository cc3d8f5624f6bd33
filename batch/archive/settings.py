"""An archive's settings file. It is stored data: a change of meaning needs a new format version."""

import json
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from batch.archive.months import Calendar, month_name, parse_month
from batch.editions.own import unknown_key, wrong_value
from batch.model.event import SPEEDS
from batch.model.problems import Refusal, problem

FORMAT_VERSION = 1
SETTINGS = "archive.toml"
_KEYS: dict[str, tuple[Any, str]] = {
    "format_version": (int, "Leave this as it is."),
    "rules": (str, "fide, another built-in name, or a file of your own rules in this folder."),
    "period_months": (int, "The months from one list to the next."),
    "cutoff_days": (int, "An event must end this many days before a list's date to be on it. FIDE's is 3."),
    "guests_join": (bool, "Whether a player who is not on the list, but has a rating in an event's file, joins it."),
    "lift_2024": (bool, "Whether FIDE's one-off lift of March 2024 is applied."),
}


@dataclass(frozen=True)
class Opening:
    file: str
    month: int


@dataclass(frozen=True)
class Settings:
    folder: Path
    lists: Mapping[str, Opening]
    rules: str = "fide"
    period_months: int = 1
    cutoff_days: int = 0
    guests_join: bool = False
    lift_2024: bool = True
    format_version: int = FORMAT_VERSION

    def calendar(self, speed: str) -> Calendar:
        return Calendar(self.lists[speed].month, self.period_months, self.cutoff_days)

    @property
    def speeds(self) -> list[str]:
        """Standard first, since the others may borrow its ratings."""
        return [speed for speed in SPEEDS if speed in self.lists]


def is_archive(folder: Path) -> bool:
    return (folder / SETTINGS).is_file()


def read_settings(folder: Path) -> Settings:
    path = folder / SETTINGS
    try:
        stated = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError:
        raise Refusal(problem("not-an-archive", f"This folder has no {SETTINGS}.", str(folder))) from None
    except (ValueError, RecursionError) as fault:
        raise Refusal(problem("bad-archive", f"This is not TOML in UTF-8: {fault}.", str(path))) from None
    version = stated.get("format_version")
    if type(version) is int and version > FORMAT_VERSION:
        message = f"The archive has format version {version}, and this ratingdesk reads up to {FORMAT_VERSION}."
        raise Refusal(problem("bad-archive", message, str(path), hint="Upgrade ratingdesk."))
    lists = stated.pop("lists", None)
    if faults := [*_faults(stated), *_list_faults(lists)]:
        raise Refusal(*(problem("bad-archive", message, str(path), key) for key, message in faults))
    return Settings(
        folder,
        {speed: Opening(entry["opening"], parse_month(entry["month"]) or 0) for speed, entry in lists.items()},
        **stated,
    )


def _faults(stated: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in stated.items():
        if wrong := wrong_value(key, value, _KEYS[key][0]) if key in _KEYS else unknown_key(key, _KEYS):
            yield key, wrong
    if "format_version" not in stated:
        yield "format_version", "The line `format_version = 1` is missing."
    if stated.get("period_months", 1) not in range(1, 13):
        yield "period_months", "`period_months` must be from 1 to 12."


def _list_faults(lists: Any) -> Iterator[tuple[str, str]]:
    if not lists or not isinstance(lists, dict):
        yield "lists", "There is no list; `ratingdesk init` adds one."
        return
    for speed, entry in lists.items():
        if speed not in SPEEDS or not isinstance(entry, dict):
            yield f"lists.{speed}", unknown_key(speed, SPEEDS)
        elif others := set(entry) - {"opening", "month"}:
            yield (f"lists.{speed}", f"`{min(others)}` does not belong under a list; settings go above the first one.")
        elif not isinstance(entry.get("opening"), str) or parse_month(str(entry.get("month"))) is None:
            yield f"lists.{speed}", 'A list needs `opening`, a file, and `month`, like "2026-03".'


def settings_text(settings: Settings) -> str:
    lines = ["# A ratingdesk archive. Events go in events/, and your answers in facts.xlsx."]
    for key, (_, meaning) in _KEYS.items():
        lines += ["", f"# {meaning}", f"{key} = {json.dumps(getattr(settings, key))}"]
    return "\n".join(lines) + "\n"


def list_text(speed: str, opening: Opening) -> str:
    return f'\n[lists.{speed}]\nopening = {json.dumps(opening.file)}\nmonth = "{month_name(opening.month)}"\n'
