"""Works a workplace out as an act would leave it, without changing any of its files."""

import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from batch.archive.earlier_files import history_files
from batch.archive.given_lists import member_files
from batch.archive.opening import open_sources
from batch.archive.pipeline import work_out
from batch.archive.run_inputs import Request
from batch.archive.run_outcome import OpenArchive
from batch.archive.settings import EVENTS, SETTINGS, Settings, read_settings
from batch.facts.answers import Edits, save_edits
from batch.facts.workbook_layout import DEFAULT_NAME, Facts
from batch.jobs import remembered
from batch.jobs.folder_changes import FileChange, FolderChange
from batch.jobs.rate import Output, run
from batch.jobs.workplaces import LISTS, OWN_FILES, Home
from batch.model.problems import Problem, Refusal


@dataclass(frozen=True)
class Trial:
    """An archive, or the players of single events. It has neither if its problems stop everything."""

    problems: Sequence[Problem] = ()
    archive: OpenArchive | None = None
    players: pd.DataFrame | None = None

    @property
    def is_stopped(self) -> bool:
        return self.archive is None and self.players is None


def try_archive(
    folder: Path, facts: Facts | None = None, released: Collection[str] = (), changes: Sequence[FolderChange] = ()
) -> Trial:
    """Works out the archive with those facts, settings and files. `released` are as for `open_sources`."""
    with TemporaryDirectory() as scratch:
        try:
            settings, members = _given(folder, Path(scratch), changes)
            request = Request(members=members, history=_history(folder, Path(scratch), changes))
            archive = work_out(open_sources(folder, facts, True, released, settings), request)
        except Refusal as refusal:
            return Trial(refusal.problems)
    return Trial(archive.problems, archive)


def _given(folder: Path, scratch: Path, changes: Sequence[FolderChange]) -> tuple[Settings, list[tuple[Path, int]]]:
    """Returns the settings and the members' tables after the changes. The new files are written to `scratch`."""
    read_settings(folder)  # a fault is reported in the officer's file, not in the copy
    shutil.copyfile(folder / SETTINGS, scratch / SETTINGS)
    removed = set()
    for change in changes:
        if not isinstance(change, FileChange):
            change.make(scratch)
        elif change.is_removal:
            removed.add(folder / change.name)
        else:
            FileChange(change.name, change.data).make(scratch)
    in_scratch = read_settings(scratch)
    lists = dict(in_scratch.lists)
    for speed, opening in in_scratch.lists.items():
        if (scratch / opening.file).is_file():
            lists[speed] = replace(opening, file=str(scratch / opening.file))
    settings = replace(in_scratch, folder=folder, lists=lists)
    kept = [(path, month) for path, month in member_files(settings) if path not in removed]
    return settings, sorted([*kept, *member_files(in_scratch)], key=lambda table: table[1])


def _history(folder: Path, scratch: Path, changes: Sequence[FolderChange]) -> dict[str, Path]:
    """Returns the files of earlier lists after the changes, once the new ones are in `scratch`."""
    removed = {change.name for change in changes if isinstance(change, FileChange) and change.is_removal}
    return {name: path for name, path in history_files(folder).items() if name not in removed} | history_files(scratch)


def try_events(folder: Path, edits: Edits | None = None, changes: Sequence[FolderChange] = ()) -> Trial:
    """Rates a copy of a folder of single events, with those edits and changes."""
    with TemporaryDirectory() as scratch:
        place = Home(Path(scratch)).fresh("trial", is_single=True)
        place.folder.mkdir(parents=True)
        for source, target in ((folder, place.folder), (folder.parent.parent, place.home)):
            if (source / remembered.FILE).exists():
                shutil.copyfile(source / remembered.FILE, target / remembered.FILE)
        for name in (EVENTS, LISTS, OWN_FILES):
            if (folder / name).is_dir():
                shutil.copytree(folder / name, place.folder / name)
        if (folder / DEFAULT_NAME).exists():
            shutil.copyfile(folder / DEFAULT_NAME, place.facts_path)
        try:
            if edits:
                save_edits(place.facts_path, edits, for_archive=False)
            for change in changes:
                change.make(place.folder)
            finished = run([place.events], place.options(), Output(tables=("players",)))
            problems, players = finished.problems, finished.table("players") if finished.files else None
        except Refusal as refusal:
            problems, players = list(refusal.problems), None
    at_home = [replace(fault, file=fault.file.replace(str(place.folder), str(folder))) for fault in problems]
    return Trial(at_home, players=players)
