"""Gives each table of games its reader. A reading that the file does not prove waits for the officer's yes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from batch.model.events import Events
from batch.model.messages import Message
from batch.model.problems import Problem, Refusal
from batch.model.proposals import (
    IGNORE,
    OF_CROSSTABLES,
    OF_GAME_LISTS,
    OF_MARKS,
    UNPROVED,
    Proposal,
    shape_in_file,
    shape_of,
)
from batch.readers.containers.grid import Grid
from batch.readers.first_games import first_games, has_ratings
from batch.readers.inference.block import Layout
from batch.readers.inference.grid_tables import has_games, tables_in
from batch.readers.inference.layout_table import table_of
from batch.readers.inference.recut import report_remarks_in_names
from batch.readers.inference.unknown_marks import with_usual_marks
from batch.readers.languages.headings import Headings, heading_key, is_game_header
from batch.readers.layouts.crosstable import read_crosstable
from batch.readers.layouts.game_list import read_game_list
from batch.readers.layouts.sides import read_sides
from batch.readers.read_options import ReadOptions
from batch.readers.tables.dittos import without_dittos
from batch.readers.tables.table import Table

Reader = Callable[[], Events]
_ROWS_SHOWN = 5
_MEANING_OF = {symbol: meaning for meaning, symbol in OF_MARKS.items()}
# The headings over these change from file to file, as they may be the names of teams or of opponents.
_HEADED_BY_NAMES = ("first_player", "second_player", "opponent_results", "home_results", "round_results")


@dataclass
class TableReaders:
    """What a grid has to be read. `proposals` grows as the readers are called."""

    options: ReadOptions
    proposals: list[Proposal]
    without_games: list[Table]
    answers: dict[str, tuple[str, ...]]  # each that was looked up, by its shape
    declined: set[str] = field(default_factory=set, init=False)  # the sheets with a table that is said to have no games

    def of(self, grid: Grid, headings: Headings) -> list[Reader]:
        """A reader for each table of games in the grid."""
        found = tables_in(grid, headings)
        self.without_games += found.others
        readers = [(table.header_row, partial(self.read, table)) for table in found.headed]
        readers += self._of_layouts(found.layouts)
        if readers and found.unread:
            readers.append((found.unread[0], partial(_refuse_rows, grid, found.unread)))
        return [reader for _, reader in sorted(readers, key=lambda pair: pair[0])]

    def _of_layouts(self, layouts: Sequence[Layout]) -> Iterator[tuple[int, "partial[Events]"]]:
        top = 0
        for layout in layouts:
            proposal = _proposal_of_columns(layout)
            if set(self._answer(proposal)) == {IGNORE}:
                proposal = replace(proposal, shape=shape_in_file(proposal.shape, proposal.file))
            answer = self._answer(proposal)
            is_answered = len(answer) == len(layout.meanings)
            if is_answered and set(answer) == {IGNORE}:
                self.declined.add(layout.block.grid.source.sheet)
                continue
            table = table_of(layout.block, answer if is_answered else layout.meanings, min(top, layout.block.body[0]))
            top = layout.block.body[-1] + 1
            if not set(layout.block.clues) & {"name", "last_name", "white", "winner"}:
                read = [column.field for column in table.columns if column.field and " " not in column.field]
                table.report("no-header.by-content", read=[Message(f"meaning.{key}") for key in read if key in _NAMED])
            if layout.block.grid.is_recut:
                report_remarks_in_names(table)
            is_open = bool(layout.doubts) and not is_answered
            if is_answered and proposal.shape in self.options.on_trial:
                proposal, is_open = replace(proposal, meanings=answer), True
            yield table.header_row, partial(self.read, table, [proposal] if is_open else [])

    def _answer(self, proposal: Proposal) -> tuple[str, ...]:
        """The officer's answer for the proposal's shape; empty if there is none."""
        self.answers[proposal.shape] = self.options.readings.get(proposal.shape, ())
        return self.answers[proposal.shape]

    def read(self, table: Table, proposals: Sequence[Proposal] = ()) -> Events:
        """The table's events. Raises Refusal if they rest on a proposal that has no yes."""
        if not has_games(table):
            raise Refusal(table.source.problem("unknown-layout.answer", table.header_row))
        table = without_dittos(table)
        usual, guesses = with_usual_marks(table, {})
        if guesses:
            proposal = _proposal_of_marks(table, guesses)
            answer = self._answer(proposal)
            is_answered = len(answer) == len(guesses) and set(answer) <= OF_MARKS.keys()
            if is_answered:
                usual, _ = with_usual_marks(
                    table, dict(zip(proposal.labels, map(OF_MARKS.__getitem__, answer), strict=True))
                )
                proposal = replace(proposal, meanings=answer)
            if not is_answered or proposal.shape in self.options.on_trial:
                proposals = [*proposals, proposal]
        events = _reader_of(usual)(usual)
        events.problems = list(map(_once_for_like_cells, events.problems))
        if proposals:
            self._propose(table, proposals, events)
        return events

    def _propose(self, table: Table, proposals: Sequence[Proposal], events: Events) -> None:
        """Completes the proposals from the events. Raises Refusal if they guess anything, and have no yes."""
        games, is_rated, is_accepted = first_games(events), has_ratings(events), self.options.accept_reading
        proposals = [
            replace(proposal, games=games, has_ratings=is_rated, is_accepted=is_accepted and all(proposal.meanings))
            for proposal in proposals
        ]
        self.proposals += proposals
        if not is_accepted and (guessed := [proposal for proposal in proposals if any(proposal.meanings)]):
            raise Refusal(replace(_question(table, guessed), proposals=tuple(proposals)))
        unknown_marks = tuple(proposal for proposal in proposals if not proposal.is_accepted)
        events.problems = [
            [
                replace(fault, proposals=unknown_marks) if fault.code == "unreadable-result" else fault
                for fault in faults
            ]
            for faults in events.problems
        ]


_NAMED = {*OF_GAME_LISTS, *OF_CROSSTABLES}


def _refuse_rows(grid: Grid, numbers: list[int]) -> Events:
    """Raises Refusal for results beside the tables that were read, which must not be lost unsaid."""
    raise Refusal(grid.source.problem("unknown-layout.rows", numbers[0], rows=len(numbers)))


def _reader_of(table: Table) -> Callable[[Table], Events]:
    if is_game_header(table.fields):
        return read_game_list
    return read_crosstable if table.rounds else read_sides


def _once_for_like_cells(problems: list[Problem]) -> list[Problem]:
    """The problems, with one for all the cells that have the same unknown text."""
    counts = Counter(fault.message for fault in problems if fault.message.code == "unreadable-result")
    kept, seen = [], set()
    for fault in problems:
        if counts[fault.message] < 2:
            kept.append(fault)
        elif fault.message not in seen:
            seen.add(fault.message)
            repeated = Message("unreadable-result.repeated", cells=counts[fault.message], **fault.message.params)
            kept.append(replace(fault, message=repeated))
    return kept


def _question(table: Table, proposals: list[Proposal]) -> Problem:
    doubts = [doubt for proposal in proposals for doubt in proposal.doubts]
    return table.source.problem(UNPROVED, table.header_row, doubts=doubts)


def _proposal_of_columns(layout: Layout) -> Proposal:
    block, meanings = layout.block, tuple(layout.meanings)
    is_crosstable = any(meaning.endswith("_results") for meaning in meanings)
    choices = OF_CROSSTABLES if is_crosstable else OF_GAME_LISTS
    keys = [
        "" if meaning in _HEADED_BY_NAMES else heading_key(label)
        for meaning, label in zip(meanings, block.labels, strict=True)
    ]
    source = block.grid.source
    return Proposal(
        shape_of([*meanings, *keys, *(doubt.code for doubt in layout.doubts)]),
        source.file,
        source.at(block.grid.numbers[block.body[0]]),
        is_of_marks=False,
        labels=tuple(block.labels),
        meanings=meanings,
        choices=tuple(dict.fromkeys([IGNORE, *choices, *meanings])),
        doubts=tuple(layout.doubts),
        rows=tuple(zip(*(cells[:_ROWS_SHOWN] for cells in block.columns), strict=True)),
    )


def _proposal_of_marks(table: Table, guesses: dict[str, str]) -> Proposal:
    marks = tuple(sorted(guesses))
    meanings = tuple(_MEANING_OF.get(guesses[mark], "") for mark in marks)
    return Proposal(
        shape_of(["crosstable" if table.rounds else "game list", *marks]),
        table.source.file,
        table.source.at(table.header_row),
        is_of_marks=True,
        labels=marks,
        meanings=meanings,
        choices=tuple(OF_MARKS),
        doubts=(Message("doubt.marks", marks=[f'"{mark}"' for mark in marks]),),
    )
