"""An archive's events, read and prepared as any others are."""

from dataclasses import replace
from pathlib import Path

from batch.archive.settings import Settings
from batch.inbox.files import find_inputs
from batch.model.book import Book
from batch.model.event import Source
from batch.model.problems import Problem, Refusal, internal_error
from batch.prepare import prepare
from batch.prepare.desk import Desk
from batch.readers.events import read_events
from batch.readers.layouts.lists import read_list

_START_LIST = "not-an-event.list"


def prepared_events(desk: Desk, folder: Path) -> tuple[Book, list[Problem]]:
    """All in one book; and the problems that belong to no event."""
    files, problems = find_inputs([folder], refuse_skipped=True) if folder.is_dir() else ([], [])
    problems = [found for found in problems if found.code != "no-files"]
    books, start_lists = [], []
    for file in files:
        try:
            reading = read_events(file, desk.reading)
            if any(found.message.code == _START_LIST for found in reading.problems):
                start_lists += [found for found in read_list(file, desk.reading) if found.is_numbered]
        except Exception as fault:  # our own fault must still name the file
            problems += fault.problems if isinstance(fault, Refusal) else [internal_error(fault, file)]
        else:
            books += [reading.book] * bool(reading.book.infos)
            problems += reading.problems
    book = prepare(Book.joined(books), replace(desk, lists=tuple(start_lists)))
    used = {found.file for found in book.all_problems if found.code == "start-list-used"}
    return book, [found for found in problems if not (found.message.code == _START_LIST and found.file in used)]


def relative(source: Source, settings: Settings) -> str:
    """A file as the archive knows it, with no trace of where the archive lies."""
    return Path(source.file).relative_to(settings.folder).as_posix()
