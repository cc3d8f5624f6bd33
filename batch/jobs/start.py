"""Starts an archive, or adds a list to one."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from batch.archive.given_lists import read_given_list
from batch.archive.settings import EVENTS, SETTINGS, Opening, Settings, is_archive, read_settings, with_list
from batch.disk.atomic import rewrite, write_together
from batch.disk.lock import locked
from batch.editions.choice import edition_for, is_built_in, with_start_rating
from batch.facts.asking import start_workbook
from batch.facts.reading import read_facts
from batch.facts.workbook_layout import DEFAULT_NAME
from batch.jobs.history_copies import HistoryCopies, history_copies
from batch.ledger.database import LEDGER, Ledger
from batch.ledger.stored_lists import read_lists
from batch.model.code_pages import ANY_ALPHABET
from batch.model.earlier import HISTORY
from batch.model.event import SPEEDS
from batch.model.list_results import GivenList
from batch.model.messages import Message
from batch.model.months import first_day, month_name
from batch.model.problems import Problem, Refusal, problem
from batch.people.ids import PATTERN
from batch.prepare.context import Options, RunContext, open_context
from batch.readers.containers.file_bytes import read_bytes

_OWN_RULES = "rules.toml"
_EMPTY = ("not-a-list.empty", "no-games.empty")


@dataclass(frozen=True)
class Start:
    """How a list begins. An `opening` list needs its `month`. `chosen` are settings, which only a new archive takes."""

    opening: Path | None
    month: int | None
    speed: str
    chosen: Mapping[str, Any] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    default_k: int | None = None
    usual_code_pages: tuple[str, ...] = ANY_ALPHABET.candidates  # for a new archive, unless others are `chosen`
    history: Sequence[Path] = ()  # files and folders of earlier lists


def start_archive(folder: Path, start: Start) -> tuple[int | None, list[Problem]]:
    """Makes an archive, or adds a list to one. Raises Refusal.

    Returns the number of rated players, or None for an archive that starts with nobody; and any warnings.
    """
    exists = is_archive(folder)
    settings = _unchanged(folder, start) if exists else _new(folder, start)
    context = _context(settings, start)
    listed = _opening(start, settings, context, folder if exists else Path())
    files, opening = {}, None
    if listed:
        opening = _opening_entry(listed)
        files[folder / opening.file] = _copy_of(listed)
    elif exists:
        raise Refusal(problem("archive-exists.no-list", folder))
    elif settings.only_federation:
        raise Refusal(problem("no-such-federation.no-list", folder, federation=settings.only_federation))
    else:
        opens = "" if start.month is None else month_name(start.month)
        settings = replace(settings, adds_lists=True, guests_join=True, opens=opens)
    history = _history(start, settings, context, listed, exists)
    files |= {folder / name: data for name, data in history.files.items()}
    if not exists and not is_built_in(settings.rules):
        files[folder / _OWN_RULES] = read_bytes(Path(settings.rules))
        settings = replace(settings, rules=_OWN_RULES)
    if taken := [path for path, data in files.items() if os.path.lexists(path) and read_bytes(path) != data]:
        raise Refusal(problem("archive-exists.name-taken", str(taken[0])))
    try:
        (folder / EVENTS).mkdir(parents=True, exist_ok=True)
    except OSError as fault:
        raise Refusal(problem("cannot-write.new-folder", folder, cause=fault.strerror)) from None
    with locked(folder):
        start_workbook(context.facts, start.columns, start.default_k)
        if not (folder / ".gitignore").exists():
            # git keeps no empty folder.
            files |= {folder / ".gitignore": b".lock\n~$*\nbackups/\n", folder / EVENTS / ".keep": b""}
        write_together(files)
        if not exists:
            _start_ledger(folder, context.facts.path)
        # The settings come last, so that a run cut short leaves no archive without its list.
        rewrite(folder / SETTINGS, with_list(settings, start.speed, opening))
    history.spare_next_reading(folder)
    if not listed:
        return None, history.problems
    return int(listed.players["rating"].notna().sum()), [*listed.problems, *history.problems]


def _history(
    start: Start, settings: Settings, context: RunContext, listed: GivenList | None, exists: bool
) -> HistoryCopies:
    """Checks the earlier lists that are given, and those that the archive has, against the new opening."""
    folder = settings.folder
    if not start.history and not (folder / HISTORY).is_dir():
        return HistoryCopies()
    if listed:
        settings = replace(settings, lists={**settings.lists, start.speed: _opening_entry(listed)})
    ledger = Ledger.open(folder) if (folder / LEDGER).exists() else Ledger.empty(folder)
    if start.history and read_lists(ledger):  # they may move published figures, which only their own act shows
        raise Refusal(problem("bad-history.with-list", folder))
    edition = edition_for(settings.rules, SPEEDS[0], None, None, folder if exists else Path())
    known = [listed.players] if listed else []
    return history_copies(start.history, start.speed, settings, ledger, context, edition, known)


def _copy_of(listed: GivenList) -> bytes:
    """Returns what the archive keeps of an opening list: of FIDE's, only the rows that it takes."""
    return listed.extract[1] if listed.extract else read_bytes(Path(listed.file))


def further_opening(folder: Path, start: Start) -> tuple[Opening, bytes]:
    """Checks the opening of a further list, and returns its entry for the settings and its file. Raises Refusal."""
    settings = _unchanged(folder, start)
    listed = _opening(start, settings, _context(settings, start), folder)
    if listed is None:
        raise Refusal(problem("not-a-list.empty", start.opening))
    return _opening_entry(listed), _copy_of(listed)


def _opening_entry(listed: GivenList) -> Opening:
    ending = listed.extract[0] if listed.extract else Path(listed.file).suffix.lower()
    return Opening(f"opening/{listed.speed}{ending}", listed.month)


def _context(settings: Settings, start: Start) -> RunContext:
    facts = settings.folder / DEFAULT_NAME
    return open_context(
        Options(facts=facts, columns=start.columns, ratings=settings.ratings, code_pages=settings.reads_in)
    )


def _start_ledger(folder: Path, facts: Path) -> None:
    """Makes an empty ledger. One that is there already stays: then only the settings were lost."""
    ledger = Ledger.empty(folder)
    if not ledger.path.exists():
        ledger.set_about("layout", dict(read_facts(facts).headings))
        ledger.save()
        ledger.keep_copy(facts)


def _new(folder: Path, start: Start) -> Settings:
    """Returns a new archive's settings: the chosen ones, over those that are usual under its rules."""
    settings = Settings(folder, {}, **start.chosen)
    if settings.id_pattern and not PATTERN.fullmatch(settings.id_pattern):
        raise Refusal(problem("bad-id-pattern", pattern=settings.id_pattern, why=Message("members.pattern")))
    edition = with_start_rating(edition_for(settings.rules, start.speed, None, None), settings.start_rating)
    usual: dict[str, Any] = {
        "cutoff_days": edition.cutoff_days,
        "code_pages": start.usual_code_pages,
        "ids": "national" if edition.constants.get("national_ids") else "",
    }
    return Settings(folder, {}, **usual | dict(start.chosen))


def _unchanged(folder: Path, start: Start) -> Settings:
    """The archive's settings, which a further list may repeat but not change."""
    settings = read_settings(folder)
    if start.speed in settings.lists:
        raise Refusal(problem("archive-exists.list", folder, speed=start.speed))
    for key, value in start.chosen.items():
        stored = getattr(settings, key)
        if key == "rules" and not (is_built_in(stored) or is_built_in(value)):
            stored, value = read_bytes(folder / stored).split(), read_bytes(Path(value)).split()
        if stored != value:
            raise Refusal(problem("archive-exists.setting", folder, differing=key, settings=SETTINGS))
    return settings


def _opening(start: Start, settings: Settings, context: RunContext, rules_in: Path) -> GivenList | None:
    """Reads the opening list. Returns None if there is none, or if it is empty."""
    day = None if start.month is None else first_day(start.month)
    edition = with_start_rating(edition_for(settings.rules, start.speed, day, None, rules_in), settings.start_rating)
    if start.opening is None or start.month is None:
        return None
    national = context.wants_national(edition)
    try:
        listed = read_given_list(
            start.opening, start.speed, start.month, context.reading, national, edition.keeps_decimals,
            federation=settings.only_federation,
        )  # fmt: skip
    except Refusal as refusal:
        if all(problem.message.code in _EMPTY for problem in refusal.problems):
            return None
        raise
    too_low = int((listed.players["rating"] < edition.floor).sum())
    if too_low and edition.below_floor == "unrated":
        warning = problem("below-floor.opening", start.opening, floor=edition.floor, players=too_low)
        return replace(listed, problems=(*listed.problems, warning))
    return listed
