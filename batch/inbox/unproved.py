"""Files that do not prove their reading: what the officer has answered, and how they can answer in this run."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from batch.editions.choice import is_built_in
from batch.editions.own import load_own_rules
from batch.inbox.incoming import IncomingFile
from batch.model.file_roles import Role
from batch.model.messages import Message
from batch.model.problems import Problem
from batch.model.proposals import UNPROVED
from batch.prepare.context import RunContext
from batch.readers.file_events import Reading
from batch.readers.read_options import ReadOptions

_UNRATED = "reading-unproved.unrated"


def rests_on(reading: Reading, options: ReadOptions) -> bool:
    """Whether a reading from the cache was made with the answers that its tables have now."""
    return all(options.readings.get(shape, ()) == answer for shape, answer in reading.answers.items())


def sort_unproved(files: Iterable[IncomingFile], context: RunContext) -> None:
    """Ignores the files that are said to have no games, and gives each open reading the cure that fits the run."""
    for file in files:
        if file.reading.is_declined and file.role in (None, Role.IGNORED):
            file.set_aside(Role.IGNORED, Message("post.declined"))
        file.reading.problems = [
            _with_fitting_cure(fault, context) if fault.code == UNPROVED else fault for fault in file.reading.problems
        ]


def without_start_rating(fault: Problem) -> Problem:
    """The problem without the advice to give a start rating, for a command that takes none."""
    if fault.message.code == _UNRATED:
        return replace(fault, message=Message(UNPROVED, **fault.message.params))
    return fault


def _with_fitting_cure(fault: Problem, context: RunContext) -> Problem:
    """The problem as the variant whose cure names all that the next run needs."""
    is_unrated = not fault.proposals[0].has_ratings and not _has_start_rating(context)
    if context.archive:
        code = "reading-unproved.archive-unrated" if is_unrated else "reading-unproved.archive"
    else:
        code = _UNRATED if is_unrated and not context.lists else UNPROVED
    return replace(fault, message=Message(code, **fault.message.params))


def _has_start_rating(context: RunContext) -> bool:
    if context.archive:
        return bool(context.archive.rules.start_rating)
    rules = context.options.rules
    if rules and not is_built_in(rules) and load_own_rules(Path(rules)).starting_rating:
        return True
    return bool(context.options.start_rating)
