"""Adds earlier lists to an archive that exists, as an act that shows what it moves."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from batch.archive.earlier_files import history_files
from batch.archive.list_sources import ListFiles
from batch.archive.opening import open_archive, open_sources
from batch.jobs.acts import Act
from batch.jobs.effects import Effect
from batch.jobs.folder_changes import FileChange
from batch.jobs.history_copies import HistoryCopies, history_copies
from batch.ledger.people import read_people
from batch.model.event import SPEEDS
from batch.model.problems import Problem, Refusal, problem
from batch.readers.containers.file_bytes import read_bytes

_OF_HISTORY = ("history-unclear", "history-ends-k")


class AddedHistory(NamedTuple):
    effect: Effect
    problems: list[Problem]


def history_act(folder: Path, given: Sequence[Path], speed: str | None) -> tuple[Act, HistoryCopies]:
    """Returns the act that copies those files and folders into the archive, once they are checked. Raises Refusal."""
    sources = open_sources(folder)
    settings, published, context = sources.settings, sources.published, sources.context
    lists = ListFiles(settings, published, context, None).to_enter(lambda: ([], []))
    known = [read_people(published.ledger).table, *(entering.given.players for entering in lists)]
    edition, speed = settings.list_rules().edition(SPEEDS[0], None, None), speed or (settings.speeds or SPEEDS)[0]
    copies = history_copies(given, speed, settings, published.ledger, context, edition, known)
    if not copies.files:
        raise Refusal(problem("bad-history.known", given[0]))
    copies.spare_next_reading(folder)
    return Act(folder, in_folder=[FileChange(name, data) for name, data in copies.files.items()]), copies


def add_history(folder: Path, given: Sequence[Path], speed: str | None = None) -> AddedHistory:
    """Adds the earlier lists, and returns what they move. Raises Refusal, with nothing changed."""
    act, copies = history_act(folder, given, speed)
    checked = act.check()
    checked.save()
    copies.spare_next_reading(folder)
    return AddedHistory(checked.effect, [*copies.problems, *history_warnings(folder)])


def history_warnings(folder: Path) -> list[Problem]:
    """Returns what the officer should know of the archive's earlier lists. Whatever stops it is for `status` to say."""
    try:
        return [warning for warning in open_archive(folder).problems if warning.code in _OF_HISTORY]
    except Refusal:
        return []


def history_removal_act(folder: Path, name: str) -> Act:
    """Returns the act that sets a file of earlier lists aside. What is published stays, until a file replaces it."""
    if not (path := history_files(folder).get(name)):
        raise Refusal(problem("not-decided.later-act"))
    return Act(folder, in_folder=[FileChange(name, read_bytes(path), is_removal=True)])
