"""The officer's choices for a run, and what is loaded once for all its events."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from batch.editions.choice import is_built_in
from batch.editions.own import load_own_rules
from batch.facts.layout import DEFAULT_NAME, Facts
from batch.facts.reading import read_facts
from batch.readers.layouts.lists import PlayerList, read_list
from batch.readers.options import ReadOptions


@dataclass(frozen=True)
class Options:
    lists: tuple[Path, ...] = ()
    facts: Path | None = Path(DEFAULT_NAME)
    rules: str | None = None  # None leaves it to the facts workbook, and then to the date
    date: datetime.date | None = None
    speed: str | None = None
    k: int | None = None
    tau: float | None = None
    unrated_as: int | None = None
    ratings: str | None = None
    prefer_list: bool = False
    cap_underdog: bool = False
    skip_faulty: bool = False
    kind: str | None = None
    host: str | None = None
    rounds: int | None = None
    encoding: str | None = None
    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Desk:
    """The options, with the lists and the facts workbook that they name."""

    options: Options
    reading: ReadOptions
    facts: Facts
    lists: tuple[PlayerList, ...]


def open_desk(options: Options) -> Desk:
    """Raises Refusal: with a list or the answers unread, no event could be trusted."""
    if options.rules and not is_built_in(options.rules):
        load_own_rules(Path(options.rules))
    facts = read_facts(options.facts) if options.facts else Facts(Path())
    kept = {row["heading"]: row["means"] for row in facts.rows("Columns") if row["heading"] and row["means"]}
    reading = ReadOptions(options.encoding, options.sheet, options.speed, kept | dict(options.columns))
    # --encoding is meant for the events; a list that is plainly UTF-8 must not be garbled by it.
    for_lists = replace(reading, encoding=None, fallback_encoding=options.encoding)
    return Desk(options, reading, facts, tuple(found for path in options.lists for found in read_list(path, for_lists)))
