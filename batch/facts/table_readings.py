"""The sheet Readings: what the columns and marks mean in tables that do not prove it.

Each column or mark has a row. Its Reference, like "shape-0123456789 2/4", gives the shape and its place among them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from batch.facts.answers import Change, as_it_stands, plan_edits
from batch.facts.file_cells import file_as_kept
from batch.facts.keys import cells_of
from batch.facts.questions import Question
from batch.facts.workbook_layout import NO_GAMES, READINGS, Facts, Row
from batch.facts.writing import add_to_facts
from batch.model.event import column_letters
from batch.model.messages import Message, sentences
from batch.model.problems import Problem, Refusal, problem, proposed_readings
from batch.model.proposals import IGNORE, OF_A_MARK, OF_MARKS, Proposal, shape_in_file
from batch.reports.words import say

_REFERENCE = re.compile(r"(\S+) ([0-9]{1,5})/([0-9]{1,5})")
_LONGEST_EXAMPLE = 60


def answered_readings(facts: Facts) -> dict[str, tuple[str, ...]]:
    """The meanings by shape, as `ReadOptions` takes them. Raises Refusal for an answer that is incomplete.

    One cell Means or Decision answers for the whole shape: its other rows then mean what they were taken for.
    """
    by_shape: dict[tuple[str, int], list[tuple[int, Row]]] = {}
    for row in facts.rows(READINGS):
        if reference := _REFERENCE.fullmatch(row["subject"] or ""):
            by_shape.setdefault((reference[1], int(reference[3])), []).append((int(reference[2]), row))
        elif _is_answered(row):
            raise Refusal(facts.problem(READINGS, row["row"], "bad-facts.reading-rows"))
    readings = {}
    for (shape, count), rows in by_shape.items():
        answered = [(place, row) for place, row in rows if _is_answered(row)]
        if not answered:
            continue
        by_place = dict([*rows, *answered])  # of two rows for one place, an answered one counts
        if by_place.keys() != set(range(1, count + 1)):
            raise Refusal(facts.problem(READINGS, answered[0][1]["row"], "bad-facts.reading-rows"))
        has_no_games = any(row["decision"] == NO_GAMES for _, row in answered)
        readings[shape] = tuple(_meaning(by_place[place], has_no_games, facts) for place in sorted(by_place))
        if set(readings[shape]) == {IGNORE}:
            readings[shape_in_file(shape, answered[0][1]["file"] or "")] = readings[shape]
    return readings


def _is_answered(row: Row) -> bool:
    return bool(row["means"] or row["decision"])


def _meaning(row: Row, has_no_games: bool, facts: Facts) -> str:
    """What the row's column or mark means. Raises Refusal if it cannot mean that."""
    meaning = IGNORE if has_no_games else row["means"] or row["proposed"] or ""
    if row["kind"] == OF_A_MARK:
        if meaning not in OF_MARKS:
            raise Refusal(facts.problem(READINGS, row["row"], "bad-facts.mark", choices=list(OF_MARKS)))
    elif not meaning or meaning in OF_MARKS.keys() - {"draw"}:  # a column may hold the marks for draws
        raise Refusal(facts.problem(READINGS, row["row"], "bad-facts.column"))
    return meaning


def shape_in(reference: str) -> str:
    """The shape that a cell Reference names."""
    return reference.partition(" ")[0]


def _rows(proposal: Proposal, facts: Facts) -> Iterator[Row]:
    """The proposal's rows, without any answer."""
    file, count = file_as_kept(proposal.file, facts), len(proposal.labels)
    for place, (label, meaning) in enumerate(zip(proposal.labels, proposal.meanings, strict=True), 1):
        example = next((cells[place - 1] for cells in proposal.rows if cells[place - 1]), "")
        yield {
            "file": file,
            "column": None if proposal.is_of_marks else column_letters(place),
            "label": label[:_LONGEST_EXAMPLE] or None,
            "example": example[:_LONGEST_EXAMPLE] or None,
            "proposed": meaning or None,
            "kind": proposal.kind,
            "subject": f"{proposal.shape} {place}/{count}",
        }


def about_readings(problems: Iterable[Problem], facts: Facts) -> Iterator[Question]:
    """A question for each table whose reading is open, once for each shape. Its further rows are no open questions."""
    written = {row["subject"] for row in facts.rows(READINGS)}
    for proposals in proposed_readings(problems):
        for proposal in proposals:
            code = "question.marks" if proposal.is_of_marks else "question.columns"
            why, for_workbook = sentences(proposal.doubts), Message(code, doubts=proposal.doubts)
            first, *further = _rows(proposal, facts)
            keys = ("means",) if proposal is proposals[0] else ()
            summary = Message("question.reading", file=first["file"])
            first["question"] = for_workbook
            yield Question(READINGS, first, why, keys, (), summary, first["subject"] in written)
            yield from (Question(READINGS, row, why, is_written=row["subject"] in written) for row in further)


def reading_changes(proposals: Iterable[Proposal], facts: Facts) -> list[Change]:
    """The changes that make each proposal's meanings the answer for its shape."""
    return [
        Change(READINGS, as_it_stands(facts, READINGS, cells_of(row)), {"means": meaning})
        for proposal in {proposal.shape: proposal for proposal in proposals}.values()
        for row, meaning in zip(_rows(proposal, facts), proposal.meanings, strict=True)
    ]


def remember_readings(proposals: Sequence[Proposal], facts: Facts, for_archive: bool = False) -> None:
    """Writes accepted proposals into the workbook as answers. Raises Refusal if it cannot."""
    edits = plan_edits(facts, reading_changes(proposals, facts), say("reading.accepted"))
    if edits.decisions:
        add_to_facts(facts.path, edits.added, for_archive, edits.filled)


def accepted_notes(proposals: Iterable[Proposal]) -> list[Problem]:
    """Returns a note for each table that was read by the officer's yes, with its proposals."""
    by_table: dict[object, list[Proposal]] = {}
    for proposal in proposals:
        by_table.setdefault((proposal.file, proposal.games), []).append(proposal)
    return [
        replace(problem("reading-accepted", of_table[0].file, of_table[0].place), proposals=tuple(of_table))
        for of_table in by_table.values()
    ]
