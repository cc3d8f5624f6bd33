"""Opens an archive: its settings, its workbook and its ledger, each checked against the others."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from batch.archive.decision_changes import check_copies, check_layout
from batch.archive.migration import migrated_ledger
from batch.archive.pipeline import work_out
from batch.archive.published_files import check_published
from batch.archive.run_inputs import Request, Sources
from batch.archive.run_outcome import OpenArchive
from batch.archive.settings import EVENTS, Settings, read_settings
from batch.archive.unsaved_edits import slips_in_edits
from batch.archive.upgrade import after_upgrade
from batch.disk.cache import Cache
from batch.facts.reading import read_facts
from batch.facts.slips import Edit, edits_between
from batch.facts.workbook_layout import DEFAULT_NAME, Facts
from batch.ledger.database import LEDGER, Ledger
from batch.ledger.stored_decisions import published_rows, read_decisions
from batch.model.event import SPEEDS
from batch.model.problems import refuse_errors
from batch.prepare.context import ArchiveContext, Options, RunContext, open_context


def open_sources(
    folder: Path,
    facts: Path | Facts | None = None,
    may_cache: bool = True,
    released: Collection[str] = (),
    settings: Settings | None = None,
) -> Sources:
    """Reads the settings, the workbook and the ledger, and migrates an archive of format 1. Raises Refusal.

    `facts` may be another workbook, or one that is not saved yet; so may the `settings` be. `released` are the keys of
    decisions that the officer is taking back.
    """
    settings = settings or read_settings(folder)
    edits = _checked_edits(settings, facts) if isinstance(facts, Facts) else []
    context = _context(settings, facts, may_cache)
    has_ledger = settings.format_version > 1 or (folder / LEDGER).exists()
    ledger = Ledger.open(folder) if has_ledger else migrated_ledger(settings, context)
    check_layout(context.facts, ledger)
    sources = Sources.of(settings, ledger, context, released)
    check_published(sources.published)
    return replace(after_upgrade(sources), edits=edits, without_edits=partial(open_sources, folder, None, may_cache))


def _checked_edits(settings: Settings, facts: Facts) -> list[Edit]:
    """The edits that the saved workbook lacks. Raises Refusal for a slip, before anything else can stop the run."""
    edits, has_ledger = list(edits_between(read_facts(facts.path), facts)), (settings.folder / LEDGER).exists()
    published = published_rows(read_decisions(Ledger.open(settings.folder))) if has_ledger else {}
    refuse_errors(list(slips_in_edits(facts, edits, settings, published)))
    return edits


def open_archive(folder: Path, facts: Path | Facts | None = None, request: Request | None = None) -> OpenArchive:
    """Opens the archive and rates it. Raises Refusal for an error that is no one event's."""
    return work_out(open_sources(folder, facts), request or Request())


def _context(settings: Settings, facts: Path | Facts | None, may_cache: bool) -> RunContext:
    folder = settings.folder
    if isinstance(facts, Facts):
        path, unsaved = facts.path, facts
    else:
        path, unsaved = facts or folder / DEFAULT_NAME, None
    check_copies(folder, path)
    options = Options(facts=path, ratings=settings.ratings, code_pages=settings.reads_in)
    context = open_context(options, Cache(folder, may_cache), unsaved)
    speeds = [speed for speed in SPEEDS if speed in settings.lists or (settings.adds_lists and speed == SPEEDS[0])]
    has_one_list = len(speeds) == 1 and not settings.adds_lists
    archive = ArchiveContext(folder, folder / EVENTS, settings.list_rules(), speeds, has_one_list)
    return replace(context, archive=archive, reading=replace(context.reading, hashed=False))
