"""The officer's choices for a run, and what is loaded once for all its events."""

import datetime
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from batch.disk.cache import Cache
from batch.editions.choice import is_built_in
from batch.editions.list_rules import ListRules
from batch.editions.own import load_own_rules
from batch.facts.file_cells import path_in_cell
from batch.facts.file_code_pages import own_code_pages
from batch.facts.reading import read_facts
from batch.facts.table_readings import answered_readings
from batch.facts.workbook_layout import DEFAULT_NAME, Facts, Row
from batch.model.code_pages import ANY_ALPHABET, CodePages
from batch.model.edition import Edition
from batch.model.event import EventInfo
from batch.model.problems import Refusal
from batch.readers.layouts.player_lists import PlayerList, read_list
from batch.readers.read_options import ReadOptions


@dataclass(frozen=True)
class Options:
    """The officer's choices for a run. Most are the command line's options of the same names."""

    lists: tuple[Path, ...] = ()
    facts: Path | None = Path(DEFAULT_NAME)
    rules: str | None = None  # None leaves it to the facts workbook, and then to the date
    date: datetime.date | None = None
    speed: str | None = None
    k: int | None = None
    default_k: int | None = None
    start_rating: int | None = None
    tau: float | None = None
    unrated_as: int | None = None
    ratings: str | None = None
    prefer_list: bool = False
    cap_underdog: bool = False
    skip_faulty: bool = False
    accept_reading: bool = False
    games_a_round: int | None = None
    kind: str | None = None
    host: str | None = None
    rounds: int | None = None
    encoding: str | None = None
    code_pages: CodePages = ANY_ALPHABET
    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)

    @property
    def files(self) -> list[Path]:
        """The input files that are not events."""
        if self.facts:
            return [*self.lists, self.facts]
        return list(self.lists)


@dataclass(frozen=True)
class ArchiveContext:
    """What an archive brings to its events."""

    folder: Path
    events: Path
    rules: ListRules
    speeds: Sequence[str]  # of its lists, the usual one first
    has_one_list: bool  # and takes no other
    published_rules: Mapping[tuple[str, int], ListRules] = field(default_factory=dict)  # by speed and month

    def rules_for(self, info: EventInfo) -> ListRules:
        """The rules for an event: the archive's present ones, or those of the list that it was published on."""
        if not info.published_on or info.is_new_part:
            return self.rules
        return self.published_rules.get((info.speed, info.published_on[-1]), self.rules)


def folders_within(top: Path, file: str) -> list[str]:
    """The names of the folders between `top` and a file somewhere inside it."""
    # This runs for every event, and pathlib is many times slower.
    return file[len(str(top)) + 1 :].split(os.sep)[:-1]  # noqa: PTH206


@dataclass(frozen=True)
class RunContext:
    """The options, with the lists and the facts workbook that they name."""

    options: Options
    reading: ReadOptions
    facts: Facts
    lists: tuple[PlayerList, ...] = ()
    archive: ArchiveContext | None = None
    k_lists: tuple[tuple[Row, PlayerList], ...] = ()  # those that rows of the sheet Defaults name
    cache: Cache | None = None

    @property
    def files(self) -> list[Path]:
        """The input files that are not events."""
        return [*self.options.files, *(Path(k_list.info.source.file) for _, k_list in self.k_lists)]

    def wants_national(self, edition: Edition) -> bool:
        """Whether to use national ratings rather than FIDE's: as the option says, or else as the edition does."""
        if self.options.ratings is not None:
            return self.options.ratings == "national"
        return not edition.follows_fide


def read_options(options: Options, facts: Facts) -> ReadOptions:
    """What the options and the facts workbook tell the readers. Raises Refusal."""
    return ReadOptions(
        options.encoding,
        options.sheet,
        options.speed,
        facts.columns | dict(options.columns),
        code_pages=options.code_pages,
        own_code_pages=own_code_pages(facts),
        readings=answered_readings(facts),
        accept_reading=options.accept_reading,
    )


def open_context(options: Options, cache: Cache | None = None, facts: Facts | None = None) -> RunContext:
    """Reads the rules file, the facts workbook and the lists that the options name. `facts` replace the workbook.

    Raises Refusal: with a list or the answers unread, no event can be trusted.
    """
    if options.rules and not is_built_in(options.rules):
        load_own_rules(Path(options.rules))
    if facts is None:
        facts = read_facts(options.facts, cache) if options.facts else Facts(Path())
    reading = read_options(options, facts)
    # --encoding is meant for the events; a list that is plainly UTF-8 must not be garbled by it.
    for_lists = replace(reading, encoding=None, fallback_encoding=options.encoding)
    lists = tuple(player_list for path in options.lists for player_list in read_list(path, for_lists))
    return RunContext(options, reading, facts, lists, k_lists=_read_k_lists(facts, for_lists), cache=cache)


def _read_k_lists(facts: Facts, reading: ReadOptions) -> tuple[tuple[Row, PlayerList], ...]:
    """Each list that the sheet Defaults names under "K from file", with its row. Raises Refusal."""
    k_lists = []
    for row in facts.rows("Defaults"):
        if not row["k_file"]:
            continue
        path = path_in_cell(row["k_file"], facts)
        if not path.is_file():
            raise Refusal(facts.fault("Defaults", row["row"], "k_file", "bad-facts.k-file", name=row["k_file"]))
        k_lists += [(row, k_list) for k_list in read_list(path, reading)]
    return tuple(k_lists)
