"""Every event in a file, or the true reason why it has none."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from batch.model.event import Event
from batch.model.problems import Problem, Refusal, problem
from batch.readers.containers.content import Content, read_bytes, unpack
from batch.readers.containers.grid import Grid
from batch.readers.languages.headings import Headings, is_game_header
from batch.readers.layouts.crosstable import read_crosstable
from batch.readers.layouts.game_list import read_game_list
from batch.readers.layouts.pgn import is_pgn, read_pgn
from batch.readers.layouts.stacked import is_source_report, read_source_report, unstack_us_chess
from batch.readers.layouts.team_boards import read_team_boards, team_boards
from batch.readers.layouts.trf import is_trf, read_trf
from batch.readers.options import ReadOptions, check_limit
from batch.readers.tables.finding import find_tables
from batch.readers.tables.headerless import headerless_table
from batch.readers.tables.large import large_game_list
from batch.readers.tables.missing_headings import table_by_content
from batch.readers.tables.preamble import with_guesses
from batch.readers.tables.table import Table
from batch.readers.values.notation import is_swiss_cell

# Views that hold results, yet not a whole event: the cells that give each away, and what it is.
_OTHER_VIEWS = (
    (r"\bRc\|Ro\|.*K\*chg", "one player's calculation from FIDE's site, without the opponents' other games"),
    (r"\bRnd\|Col\|(?:N|ID) opp\b", "Vega's player cards, which leave out unrated opponents"),
    (
        r"(?m)^Player\|[0-9]+\|.*\n[0-9]+\|",
        "an Irish Chess Union report of games abroad, which lacks the players' own ratings",
    ),
    (r"(?m)^(?:Rd\.|Тур)\|.*\|(?:Res\.|Рез\.)", "one player's card"),
    (r"(?m)^#\|Name/R(?:tng|ating)\b", "a SwissSys wall chart, which gives running totals in place of results"),
)
_OPPONENT = re.compile(r"(r[a-z. ]*[0-9]+\W*)?opp(onent)?\W*[0-9]*", re.IGNORECASE)
_FIDE_LIST = re.compile(r"\s*(?:ID Number +Name |(?:<\?xml[^>]*>\s*)?<playerslist)", re.IGNORECASE)
Reader = Callable[[], list[Event]]


@dataclass
class Reading:
    """A file's events. `problems` are those of no event: refused sections and skipped sheets."""

    events: list[Event] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    game_lists: list[Table] = field(default_factory=list)
    tables_without_games: list[Table] = field(default_factory=list)


def read_events(path: Path, options: ReadOptions) -> Reading:
    reading = Reading()
    try:
        content = unpack(read_bytes(path), str(path), options)
        reading.problems += content.damaged_sheets
        for reader in _readers(content, options, reading):
            try:
                reading.events += reader()
            except Refusal as refusal:
                reading.problems += refusal.problems
    except Refusal as refusal:
        return Reading(problems=[*reading.problems, *refusal.problems])
    except MemoryError:
        return Reading(problems=[problem("too-large", "The file does not fit in memory.", str(path))])
    events = [replace(event, info=with_guesses(replace(event.info, sha256=content.sha256))) for event in reading.events]
    reading.events = [event.with_problems(content.problems) for event in _named(events, path)]
    reading.problems += content.problems if reading.game_lists else []
    return reading


def _readers(content: Content, options: ReadOptions, reading: Reading) -> Iterator[Reader]:
    if _FIDE_LIST.match(content.text[:500]):
        raise Refusal(problem("not-an-event", "This is a FIDE rating list, not an event.", content.file))
    if is_trf(content.text):
        yield lambda: [read_trf(content.text, content.file)]
    elif is_pgn(content.text) and not content.is_page:
        yield partial(read_pgn, content.text, content.file, options.speed)
    else:
        headings = Headings(options.columns)
        if large := large_game_list(content, headings):
            yield partial(_game_list, large, options, reading)
            return
        grids = content.grids(headings)
        found = [list(_grid_readers(grid, headings, options, reading)) for grid in grids]
        if not any(found):
            raise Refusal(_why_no_event(grids, reading.tables_without_games, content.file))
        for grid, readers in zip(grids, found, strict=True):
            yield from readers
            if grid.rows and not readers:
                reading.problems.append(_skipped(grid))


def _grid_readers(grid: Grid, headings: Headings, options: ReadOptions, reading: Reading) -> Iterator[Reader]:
    if is_source_report(grid):
        yield lambda: [read_source_report(grid)]
        return
    if boards := team_boards(grid):
        yield partial(read_team_boards, boards)
        return
    if _other_view(grid):
        return
    tables = find_tables(unstack_us_chess(grid), headings)
    if not tables and (pasted := headerless_table(grid, headings) or table_by_content(grid, headings)):
        tables = [pasted]
    for table in tables:
        if is_game_header(table.fields):
            yield partial(_game_list, table, options, reading)
        elif table.rounds:
            yield partial(_one_crosstable, table)
        else:
            reading.tables_without_games.append(table)


def _game_list(table: Table, options: ReadOptions, reading: Reading) -> list[Event]:
    if options.keep_game_lists:
        reading.game_lists.append(table)
        return []
    check_limit("rows in a table", len(table), table.source.file)
    return read_game_list(
        replace(table, columns=[replace(c, cells=np.asarray(c.cells, dtype=object)) for c in table.columns])
    )


def _one_crosstable(table: Table) -> list[Event]:
    return [read_crosstable(table)]


def _other_view(grid: Grid) -> str:
    text = "\n".join("|".join(row)[:400] for row in grid.rows[:200])
    return next((view for pattern, view in _OTHER_VIEWS if re.search(pattern, text)), "")


def _skipped(grid: Grid) -> Problem:
    """A sheet of notes is nothing to worry about; a sheet of results that we cannot read is."""
    results = (is_swiss_cell(cell) or cell.replace(" ", "") in ("1-0", "0-1") for row in grid.rows for cell in row)
    if sum(results) > 3 and not _other_view(grid):
        return _unknown_layout(grid)
    return grid.source.problem("sheet-skipped", "This sheet has no games, and was not rated.")


def _why_no_event(grids: list[Grid], tables: list[Table], file: str) -> Problem:
    for grid in grids:
        if view := _other_view(grid):
            return grid.source.problem("unsupported-view", f"This is {view}.")
    if tables:
        table = max(tables, key=len)
        if column := next((column for column in table.columns if _OPPONENT.fullmatch(column.heading)), None):
            message = f'The column "{column.heading}" gives opponents, but not with a result for each round.'
            hint = "Give each round the columns R1 Opp and R1 Result; or list each game under White, Black and Result."
            return table.source.problem("unknown-layout", message, table.header_row, column.number, hint=hint)
        if table.find("points") or any(column.heading in ("TB1", "Rp", "We") for column in table.columns):
            return table.source.problem("no-games", "This table has standings but no games.", table.header_row)
        return table.source.problem(
            "not-an-event", "This is a start list or rating list: it has players but no games.", table.header_row
        )
    if not any(grid.rows for grid in grids):
        return problem("no-games", "The file is empty.", file, hint="Export or download it again.")
    return _unknown_layout(max(grids, key=lambda grid: len(grid.rows)))


def _unknown_layout(grid: Grid) -> Problem:
    widths = [sum(map(bool, row)) for row in grid.rows[:100]]
    header = next(index for index, width in enumerate(widths) if width >= 0.7 * max(widths))
    shown = ", ".join(cell[:30] for cell in grid.rows[header][:14] if cell)
    message = f"No crosstable or game list was found. The likeliest header is: {shown}."
    return grid.source.problem("unknown-layout", message, grid.numbers[header])


def _named(events: list[Event], path: Path) -> list[Event]:
    """An event without a name takes its file's; sections that share one add their sheet's."""
    names = [event.info.name or path.stem for event in events]
    shared = Counter(names)
    sheets = Counter((name, event.info.source.sheet) for name, event in zip(names, events, strict=True))
    seen: Counter[str] = Counter()
    renamed = []
    for name, event in zip(names, events, strict=True):
        sheet = event.info.source.sheet
        seen[name] += 1
        if shared[name] > 1:
            name += f" - {sheet}" if sheet and sheets[name, sheet] == 1 else f" - section {seen[name]}"
        renamed.append(replace(event, info=replace(event.info, name=name)))
    return renamed
