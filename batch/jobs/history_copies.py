"""Checks the earlier lists that the officer gives, and says under which names the archive is to keep them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

import pandas as pd

from batch.archive.earlier_files import (
    cache_key,
    earlier_lists,
    history_files,
    history_reading,
    opening_months,
    put_in_cache,
    too_late,
    with_files,
)
from batch.archive.earlier_reading import EarlierFile, read_earlier_file
from batch.archive.settings import Settings
from batch.disk.cache import Cache
from batch.disk.stamps import stamp_of
from batch.disk.uploads import safe_name
from batch.inbox.file_search import Entry, files_within
from batch.ledger.database import Ledger
from batch.ledger.stored_history import read_earlier_lists
from batch.model.earlier import HISTORY, EarlierLists, FileStamp
from batch.model.edition import Edition
from batch.model.months import month_name
from batch.model.problems import Problem, Refusal, by_severity, problem, refuse_errors
from batch.prepare.context import RunContext
from batch.readers.containers.file_bytes import read_bytes, zip_members
from batch.readers.values.written_months import month_in


@dataclass
class HistoryCopies:
    """Earlier lists that have been checked, and are not yet in the archive."""

    files: dict[str, bytes] = field(default_factory=dict)  # by their paths within the archive
    problems: list[Problem] = field(default_factory=list)
    as_read: tuple[str, EarlierLists] | None = None  # with its key in the cache

    def spare_next_reading(self, folder: Path) -> None:
        """Leaves the lists in the archive's cache, so that the next run need not read the copies."""
        if self.as_read:
            cache = Cache(folder)
            cache.keep_all()
            put_in_cache(cache, *self.as_read)
            cache.save()


def history_copies(
    given: Sequence[Path],
    speed: str,
    settings: Settings,
    ledger: Ledger,
    context: RunContext,
    edition: Edition,
    known: Sequence[pd.DataFrame],
) -> HistoryCopies:
    """Reads the files and folders, and checks them against the archive. Writes nothing. Raises Refusal.

    `speed` is that of the lists which name none. `known` are the ledger's people and the opening lists' players.
    """
    paths, reading = history_files(settings.folder), history_reading(settings, context, edition, known)
    stored = read_earlier_lists(ledger)
    before = earlier_lists(settings, ledger, context, paths, known)
    copies, files = HistoryCopies(), dict[str, EarlierFile]()
    for path, name in _files_in(given, context):
        try:
            file = read_earlier_file(path, name, speed, reading)
        except Refusal as refusal:
            copies.problems += refusal.problems
            continue
        data = file.extract[1] if file.extract else read_bytes(path)
        kept_as = next(
            kept for kept in _names(path, file) if _may_hold(settings.folder / kept, copies.files.get(kept), data)
        )
        if kept_as not in paths:  # or else it has been given before
            paths[kept_as], files[kept_as], copies.files[kept_as] = path, file, data
            copies.problems += file.problems
    refuse_errors(copies.problems)
    if not files:
        return copies

    stamps = {name: FileStamp(0, 0, stamp_of(data)) for name, data in copies.files.items()}
    earlier, openings = with_files(before, files, stamps, paths), opening_months(settings, ledger)
    refuse_errors(list(too_late(earlier, openings, paths, settings.folder)))
    added = earlier.lists[earlier.lists["file"].isin(list(files))].drop_duplicates(["speed", "month"])
    for listed in added[~added["speed"].isin(list(openings))].drop_duplicates("speed").itertuples():
        copies.problems.append(problem("history-waits", paths[listed.file], speed=listed.speed))
    copies.problems = by_severity(copies.problems)
    if not any(file.extract for file in files.values()):  # in an extract, the rows have other numbers
        copies.as_read = cache_key(stored, reading), earlier
    return copies


def _files_in(given: Sequence[Path], context: RunContext) -> Iterator[tuple[Path, str]]:
    """Yields each file, with its path from the given folder on. A zip file of several lists is a folder too."""
    for top in given:
        within = files_within(top)
        paths = [top] if within is None else [path for path in within if not Entry(path, False).is_noise]
        if not paths:
            raise Refusal(problem("bad-history.no-files", top))
        for path in paths:
            members = zip_members(path, context.reading.code_pages.zip_names)
            members_shown = [member for member in members if not Entry(member, False).is_noise]
            for file in members_shown if len(members_shown) > 1 else [path]:
                yield (
                    file,
                    (file.relative_to(top.parent) if file.is_relative_to(top.parent) else Path(file.name)).as_posix(),
                )


def _names(path: Path, file: EarlierFile) -> Iterator[str]:
    """Yields the names that the copy may get. They tell its speed and month, which only its folder may have told."""
    name, first = PurePosixPath(safe_name(path.name)), file.lists[0]
    stem, ending = name.stem, file.extract[0] if file.extract else name.suffix
    is_one_month = len({listed["month"] for listed in file.lists}) == 1 and not first["month_column"]
    if is_one_month and month_in(stem) != first["month"]:
        stem = f"{month_name(first['month'])} {stem if month_in(stem) is None else ''}".strip()
    yield f"{HISTORY}/{file.speed}/{stem}{ending}"
    for number in count(2):
        yield f"{HISTORY}/{file.speed}/{stem} ({number}){ending}"


def _may_hold(path: Path, planned: bytes | None, data: bytes) -> bool:
    """Whether the place is free, or has just this file."""
    if planned is not None:
        return planned == data
    return not os.path.lexists(path) or (path.is_file() and read_bytes(path) == data)
