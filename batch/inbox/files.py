"""From the files, folders and patterns that the officer names to a list of files."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from batch.disk.atomic import OUR_FOLDER
from batch.disk.folder import own_reports
from batch.facts.layout import DEFAULT_NAME
from batch.model.problems import Problem, problem

# Only in folders: a file that is named directly is always tried.
_NOT_EVENTS = re.compile(
    r".*\.(?:png|jpe?g|gif|svg|ico|webp|css|js|json|pdf|docx?|odt|rtf|zip|toml|ini|db|lnk|bat|cmd|sh|command|desktop|"
    r"exe|py|pyc|bak|tmp|log|tu[nmtr]x?)|(?:readme|license)(?:\.\w+)?",
    re.IGNORECASE,
)
_MAY_HOLD_EVENTS = re.compile(r".*\.(?:zip|pdf|docx?|odt|rtf|tu[nmtr]x?)", re.IGNORECASE)


def find_inputs(
    paths: Iterable[Path], not_events: Iterable[Path] = (), keep: tuple[str, ...] = (), refuse_skipped: bool = False
) -> tuple[list[Path], list[Problem]]:
    """Each file once, folders in name order. `not_events` are the run's lists and its facts workbook.

    `keep` are endings not to pass over. With `refuse_skipped`, a file that may hold an event is an error.
    """
    known = {path.resolve() for path in not_events}
    files: dict[Path, Path] = {}
    problems = []
    for given in paths:
        within = _within(given)
        found, skipped = [given] if within is None else [], []
        for file, is_report in within or ():
            if refuse_skipped and _MAY_HOLD_EVENTS.fullmatch(file.name):
                problems.append(problem("misplaced-file.unreadable", file))
            elif _NOT_EVENTS.fullmatch(file.name) and file.suffix.lower() not in keep:
                skipped.append(file.name)
            elif not (is_report or file.name == DEFAULT_NAME or file.name.startswith("~$") or file.resolve() in known):
                found.append(file)
        if skipped:
            problems.append(problem("file-skipped", given, skipped=skipped))
        if not found:
            problems.append(problem("no-files", given))
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values()), problems


def _within(given: Path) -> list[tuple[Path, bool]] | None:
    """The files of a folder or a pattern; None for anything else. The Windows shell leaves wildcards to us."""
    if os.path.exists(given) or not re.search(r"[*?]", str(given)):  # noqa: PTH110
        return list(_walk(given)) if os.path.isdir(given) else None  # noqa: PTH112
    paths = sorted(map(Path, glob.glob(str(given))))  # noqa: PTH207
    return [found for path in paths for found in (_walk(path) if path.is_dir() else [(path, False)])]


def _walk(top: Path) -> Iterator[tuple[Path, bool]]:
    """Every visible file, and whether it is one of our own reports."""
    unreadable: list[OSError] = []
    for folder, subfolders, names in os.walk(top, onerror=unreadable.append):
        # A browser saves a page's pictures and frames in NAME_files.
        subfolders[:] = sorted(
            name for name in subfolders if not name.startswith((".", "__")) and not name.endswith("_files")
        )
        subfolders[:] = [name for name in subfolders if not os.path.exists(Path(folder, name, OUR_FOLDER))]  # noqa: PTH110
        reports = own_reports(Path(folder))
        for name in sorted(names):
            if not name.startswith("."):
                yield Path(folder, name), name in reports
    yield from ((Path(fault.filename or top), False) for fault in unreadable)
