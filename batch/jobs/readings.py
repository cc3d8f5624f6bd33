"""The officer's answer to a proposed reading: the yes to all of them, or other meanings tried on one table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from batch.archive.opening import open_archive
from batch.facts.reading import read_facts
from batch.facts.table_readings import accepted_notes, remember_readings
from batch.facts.workbook_layout import DEFAULT_NAME
from batch.model.problems import ERROR, Problem, Refusal, problem, proposed_readings
from batch.model.proposals import IGNORE, Proposal
from batch.readers.file_events import read_events
from batch.readers.read_options import ReadOptions


def accept_readings(folder: Path, facts: Path | None) -> list[Problem]:
    """Answers yes to each reading that an archive asks about, and returns the notes on that. Raises Refusal.

    They are saved before they are used, so that no list rests on an answer that the next run lacks.
    """
    try:
        problems: Sequence[Problem] = open_archive(folder, facts).problems
    except Refusal as refusal:  # a decision may fit nothing only because its event is not read yet
        problems = refusal.problems
    proposals = [proposal for table in proposed_readings(problems) for proposal in table if all(proposal.meanings)]
    if not proposals:
        return []
    try:
        remember_readings(proposals, read_facts(facts or folder / DEFAULT_NAME), for_archive=True)
    except Refusal as refusal:
        raise Refusal(*(replace(fault, severity=ERROR) for fault in refusal.problems)) from None
    return accepted_notes(proposals)


def try_meanings(
    asked: Proposal, meanings: Mapping[str, tuple[str, ...]], options: ReadOptions
) -> tuple[Proposal, ...]:
    """Returns the proposals of the table that was `asked` about, as it reads with those meanings by shape.

    Other columns may bring other marks to ask about. Raises Refusal if the meanings give no table of games.
    """
    trial = replace(options, readings={**options.readings, **meanings}, on_trial=frozenset(meanings))
    reading = read_events(Path(asked.file), trial)
    of_events = [fault for faults in reading.events.problems for fault in faults] if reading.events else []
    for fault in (*reading.problems, *of_events):
        proposals = fault.proposals
        if proposals and proposals[0].shape == asked.shape and _gives_games(proposals):
            return proposals
    raise Refusal(problem("not-decided.no-table"))


def _gives_games(proposals: Sequence[Proposal]) -> bool:
    """Whether some game has a result, or may get one from the meaning of a mark."""
    has_marks = any(proposal.is_of_marks for proposal in proposals)
    return any(has_marks or game.result != "*" for game in proposals[0].games)


def without_games(proposal: Proposal) -> Proposal:
    """Returns a proposal of columns as the answer that its table has no games."""
    return replace(proposal, meanings=(IGNORE,) * len(proposal.meanings))
