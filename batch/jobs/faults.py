"""One file of a snapshot: each fault with its place in the file and whom it concerns."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from batch.facts.answers import as_it_stands
from batch.facts.event_answers import event_answer
from batch.facts.file_cells import file_as_kept
from batch.facts.keys import Cells, cells_of
from batch.facts.workbook_layout import CODE_PAGES, Facts
from batch.inbox.incoming import IncomingEvent
from batch.jobs.event_parts import EventPart, loaded
from batch.jobs.snapshot import Snapshot
from batch.model.events import Events
from batch.model.problems import NOTE, Problem
from batch.model.schemas import NOBODY
from batch.prepare.date_and_speed import with_dates
from batch.readers.excerpt import Excerpt, Sheets
from batch.readers.read_options import ReadOptions

_MOST_IN_THE_GRID = 12


class Fault(NamedTuple):
    problem: Problem
    excerpt: Excerpt | None
    correction: Cells  # the event, and the player, round and opponent of that cell, as far as they are known


def players_in(snapshot: Snapshot, file: str) -> list[str]:
    """Returns the names in the file, for a correction to choose from."""
    return sorted({name for incoming in _incoming_in(snapshot, file) for name in _as_read(incoming).players["name"]})


def file_cells(file: str, facts: Facts) -> Cells:
    """The row that holds back a file in which no event was found."""
    kept = file_as_kept(file, facts)
    return as_it_stands(facts, "Events", {"event": Path(kept).name, "file": kept})


def code_page_cells(file: str, facts: Facts) -> Cells:
    """The row that gives a file a code page of its own."""
    return as_it_stands(facts, CODE_PAGES, {"file": file_as_kept(file, facts)})


def faults_in(snapshot: Snapshot, file: str, reading: ReadOptions) -> Iterator[Fault]:
    """Yields the file's problems. The first few errors and warnings that have a row come with the rows around it."""
    problems = [problem for problem in snapshot.problems if problem.file == file]
    with_excerpt = [problem for problem in problems if problem.row and problem.severity != NOTE][:_MOST_IN_THE_GRID]
    if not with_excerpt:
        yield from (Fault(problem, None, {}) for problem in problems)
        return
    sheets = Sheets(Path(file), reading)
    events = [(incoming, _as_read(incoming)) for incoming in _incoming_in(snapshot, file)]
    for problem in problems:
        if problem in with_excerpt:
            correction, other_rows = _concerned(problem, events, snapshot)
            yield Fault(problem, sheets.around(problem, other_rows), correction)
        else:
            yield Fault(problem, None, {})


def _incoming_in(snapshot: Snapshot, file: str) -> list[IncomingEvent]:
    if version := snapshot.unopened.get(file):
        return [loaded(EventPart(version.info, None, version), snapshot)]
    return [incoming for incoming in snapshot.incoming if file in incoming.info.files]


def _as_read(incoming: IncomingEvent) -> Events:
    return incoming.as_events()


def reference_of(incoming: IncomingEvent, snapshot: Snapshot) -> Cells:
    """Returns the cells that name the event in a decision: its name, and its start if another event has that name."""
    info = incoming.info
    others = [other.info for other in snapshot.incoming]
    if snapshot.archive:
        others += [version.info for version in snapshot.archive.versions]
    is_shared = any(info.name in other.names and other.number not in (0, info.number) for other in others)
    start = with_dates(info, None, event_answer(info, snapshot.facts)).start
    return cells_of({"event": info.name, "date": start if is_shared else None})


def _concerned(
    problem: Problem, events: list[tuple[IncomingEvent, Events]], snapshot: Snapshot
) -> tuple[Cells, list[int]]:
    """Returns the known cells of a correction for the problem, and the opponent's row in the file if there is one."""
    for incoming, event in events:
        info, players, games = incoming.info, event.players, event.games
        if info.source.part_with(problem.row)[0].sheet != problem.within[0]:
            continue
        games = games[games["row"] == problem.row]
        if not info.is_game_list:
            games = games[games["column"] == problem.column]
        if len(games):
            game = next(games.itertuples())
            cells = {"player": players["name"][game.player], "round": game.round or None, "opponent": None}
            other_rows = []
            if game.opponent != NOBODY:
                cells["opponent"] = players["name"][game.opponent]
                if not info.is_game_list:
                    other_rows = [info.source.part_with(players["row"][game.opponent])[1]]
            return reference_of(incoming, snapshot) | cells_of(cells), other_rows
        names = players["name"][players["row"] == problem.row]
        if len(names):
            return reference_of(incoming, snapshot) | {"player": names.iloc[0]}, []
    return {}, []
