"""The questions as the desk asks them: all those on the copies of one event are one."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from batch.facts.keys import Cells
from batch.facts.questions import Question
from batch.facts.workbook_layout import HOLD, SEPARATE, USE_THIS
from batch.model.messages import Message, Text, code_of

Asked = tuple[Question, Cells]


class Copy(NamedTuple):
    """One version among which the officer chooses."""

    shown: dict[str, Any]
    files: list[str]  # all that have just this version
    differences: list[Text]  # from the last copy of the choice
    answers: dict[str, str]  # the fields that make this one count
    has_errors: bool = False


class CopyChoice(NamedTuple):
    rows: dict[str, Cells]  # by their names in the form
    copies: list[Copy]
    separate: dict[str, str]  # the fields that make them different events


def question_groups(questions: Iterable[Asked]) -> list[list[Asked]]:
    """Returns each question in a list of its own, but for those whose copies differ from the same version."""
    groups: dict[object, list[Asked]] = {}
    for position, (question, cells) in enumerate(questions):
        key: object = position
        if USE_THIS in question.decisions:
            rival = question.evidence()[-1]["info"]
            key = (rival.number, rival.digest)
        groups.setdefault(key, []).append((question, cells))
    return list(groups.values())


def copy_choice(group: list[Asked], number: int) -> CopyChoice | None:
    """Returns the choice among the copies of the form's question with that number; None if it is not on copies.

    The version that the others differ from has no row. It counts once they are all held back.
    """
    if USE_THIS not in group[0][0].decisions:
        return None
    # A decision on a version holds for every file that has it.
    by_version: dict[str, list[Asked]] = {}
    for question, cells in group:
        by_version.setdefault(question.evidence()[0]["info"].digest, []).append((question, cells))
    names = [f"{number}-{further}" if further else str(number) for further in range(len(by_version))]
    all_held = {f"{name}.decision": HOLD for name in names}

    rows, copies = {}, []
    for name, alike in zip(names, by_version.values(), strict=True):
        question, rows[name] = alike[0]
        files = [other.evidence()[0]["info"].source.file for other, _ in alike]
        differences = question.why.params["differences"] if isinstance(question.why, Message) else []
        answers, has_errors = all_held | {f"{name}.decision": USE_THIS}, code_of(question.why) == "event-twice.faulty"
        copies.append(Copy(question.evidence()[0], files, differences, answers, has_errors))
    rival = group[0][0].evidence()[-1]
    copies.append(Copy(rival, [rival["info"].source.file], [], all_held))
    return CopyChoice(rows, copies, dict.fromkeys(all_held, SEPARATE))
