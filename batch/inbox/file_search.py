"""From the files, folders, zip files and patterns that the officer names to a list of files."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from batch.disk.folder import own_reports
from batch.disk.site_folder import MANIFEST
from batch.facts.reading import stated_version
from batch.facts.workbook_layout import DEFAULT_NAME
from batch.model.problems import Problem, Refusal, problem
from batch.readers.containers.file_bytes import read_bytes, zip_members
from batch.readers.containers.workbook import workbook_grids
from batch.readers.read_options import ReadOptions, check_limit

_NOT_EVENTS = re.compile(
    r".*\.(?:png|jpe?g|gif|svg|ico|webp|bmp|tiff?|heic|mp[34]|mov|css|js|docx?|odt|rtf|pptx?|toml|ini|db|lnk|"
    r"url|ics|vcf|bat|cmd|sh|command|desktop|exe|py|pyc|bak|tmp|log|ttf|woff2?)|(?:readme|license)(?:\.\w+)?",
    re.IGNORECASE,
)
# Not macOS's "._NAME", which holds no part of the file.
_TABLE_WITH_A_DOT = re.compile(r"\.[^._~].*\.(?:trf|pgn|csv|tsv|txt|xlsx?|ods|html?|zip)", re.IGNORECASE)
_PAGE_FOLDER = re.compile(r"(.+)[_-](?:files|dateien|fichiers|archivos|arquivos|pliki|bestanden)", re.IGNORECASE)


class Entry(NamedTuple):
    """A file that was found, on disk or in a zip file."""

    path: Path
    is_named: bool  # by the officer; such a file is always tried, and never ignored
    fault: tuple[Problem, ...] = ()  # of a zip file that cannot be opened
    is_page_part: bool = False  # a browser saved it with a page, so it matters only if it holds games

    @property
    def is_noise(self) -> bool:
        return not self.is_named and bool(_NOT_EVENTS.fullmatch(self.path.name))


def find_files(
    paths: Iterable[Path], reading: ReadOptions, not_events: Iterable[Path] = (), may_be_empty: bool = False
) -> tuple[list[Entry], list[Problem]]:
    """The files at those paths, each once and folders in name order; and a problem for a path that has none.

    `not_events` are the run's lists and its facts workbook.
    """
    real_folder = cache(os.path.realpath)

    @cache
    def resolved(path: Path) -> str:
        """The real path. Thousands of files may share a folder, which is resolved once."""
        folder, name = os.path.split(path)
        if name == ".." or os.path.islink(path):  # noqa: PTH114
            return os.path.normcase(os.path.realpath(path))
        return os.path.normcase(os.path.join(real_folder(folder), name))  # noqa: PTH118

    known = set(map(resolved, not_events))
    entries: dict[str, Entry] = {}
    problems = []
    for given in paths:
        within = files_within(given)
        files = [Entry(given, True)] if within is None else [Entry(file, False) for file in within]
        files = [entry for entry in files if entry.is_named or resolved(entry.path) not in known]
        opened = [member for entry in files for member in _open(entry, reading)]
        opened = [entry for entry in opened if entry.is_named or not _is_facts_workbook(entry.path)]
        if all(entry.is_noise for entry in opened) and not may_be_empty:
            problems.append(problem("no-files", given))
        for entry in opened:
            entries.setdefault(resolved(entry.path), entry)
    return _with_page_parts(list(entries.values())), problems


def files_within(given: Path) -> list[Path] | None:
    """The files of a folder or a pattern; None for anything else. The Windows shell leaves wildcards to us."""
    if os.path.isdir(given):  # noqa: PTH112
        return list(_walk(given))
    if os.path.exists(given) or not re.search(r"[*?]", str(given)):  # noqa: PTH110
        return None
    files: list[Path] = []
    for path in sorted(map(Path, glob.glob(str(given)))):  # noqa: PTH207
        files += _walk(path) if path.is_dir() else [path]
    return [file for file in files if _is_shown(file.name)]


def _open(entry: Entry, reading: ReadOptions) -> list[Entry]:
    """The file itself, or those in it. A pipe can be read only once, so it is not looked into."""
    if not os.path.isfile(entry.path):  # noqa: PTH113
        is_link_to_folder = os.path.islink(entry.path) and os.path.isdir(entry.path)  # noqa: PTH112, PTH114
        return [entry._replace(fault=(problem("misplaced-file.link", entry.path),)) if is_link_to_folder else entry]
    if entry.is_noise:
        return [entry]
    files, unpacked, count = [], 0, 0
    waiting = [(entry.path, 0)]
    try:
        while waiting:
            path, depth = waiting.pop()
            is_noise = Entry(path, is_named=depth == 0).is_noise
            members = {} if is_noise else zip_members(path, reading.zip_names(path))
            unpacked, count = unpacked + sum(members.values()), count + len(members)
            if not members:
                files.append(Entry(path, entry.is_named and depth == 0))
                continue
            for what, amount in (("unpacked", unpacked), ("members", count), ("zips", depth + 1)):
                check_limit(what, amount, str(entry.path))
            shown = (member for member in members if all(map(_is_shown, member.relative_to(path).parts)))
            waiting += [(member, depth + 1) for member in sorted(shown, reverse=True)]
    except Refusal as refusal:
        # Our reader of workbooks says better what is wrong with one.
        is_workbook = entry.path.suffix.lower() in (".xlsx", ".xlsm", ".ods")
        return [entry if is_workbook else entry._replace(fault=refusal.problems)]
    return files


def _is_shown(name: str) -> bool:
    """Whether it is no hidden file, nor the mark that Office leaves beside an open one. A table is never hidden."""
    return not name.startswith((".", "~$")) or bool(_TABLE_WITH_A_DOT.fullmatch(name))


def _is_facts_workbook(path: Path) -> bool:
    """Whether it is our workbook, whose corrections would pass for games, and not just a file of that name."""
    if path.name != DEFAULT_NAME:
        return False
    try:
        return bool(stated_version(workbook_grids(read_bytes(path), str(path))))
    except Refusal:
        return False


def _with_page_parts(entries: list[Entry]) -> list[Entry]:
    """Marks what a browser has saved beside a page, in a folder such as NAME_files or NAME-Dateien."""
    pages = {entry.path.with_suffix("") for entry in entries if entry.path.suffix.lower() in (".htm", ".html")}

    def is_page_part(path: Path) -> bool:
        folders = ((folder, _PAGE_FOLDER.fullmatch(folder.name)) for folder in path.parents)
        return any(named and folder.parent / named[1] in pages for folder, named in folders)

    return [entry._replace(is_page_part=is_page_part(entry.path)) for entry in entries] if pages else entries


def _walk(top: Path) -> Iterator[Path]:
    return (folder / name for folder, names in names_by_folder(top) for name in names)


def names_by_folder(top: Path) -> Iterator[tuple[Path, list[str]]]:
    """Every visible file, but for our own reports; and each folder that cannot be looked into."""
    unreadable: list[OSError] = []
    seen = {top.resolve()}
    for folder, subfolders, names in os.walk(top, onerror=unreadable.append, followlinks=True):
        parent, shown = Path(folder), sorted(filter(_is_shown, subfolders))
        subfolders.clear()  # `os.walk` goes on into those that are put back
        for name in shown:
            target = (parent / name).resolve()
            if target in top.resolve().parents:  # a link to what holds these events would take in lists and reports
                yield parent, [name]
            elif target not in seen and not os.path.exists(parent / name / MANIFEST):  # noqa: PTH110
                seen.add(target)
                subfolders.append(name)
        yield parent, sorted(set(filter(_is_shown, names)) - own_reports(parent))
    for path in (Path(fault.filename or top) for fault in unreadable):
        yield path.parent, [path.name]
