"""Every event in a file, or the true reason why it has none."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from batch.model.book import Book
from batch.model.event import Event, EventInfo, Origin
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
from batch.readers.options import ReadOptions
from batch.readers.tables.finding import find_tables
from batch.readers.tables.headerless import headerless_table
from batch.readers.tables.large import large_game_list
from batch.readers.tables.missing_headings import table_by_content
from batch.readers.tables.preamble import with_guesses
from batch.readers.tables.table import Table
from batch.readers.values.notation import is_swiss_cell
from batch.readers.values.time_control import speed_named_in

# Views that hold results, yet not a whole event: the cells that give each away, and what it is.
_OTHER_VIEWS = {
    r"\bRc\|Ro\|.*K\*chg": "unsupported-view.calculation",
    r"\bRnd\|Col\|(?:N|ID) opp\b": "unsupported-view.cards",
    r"(?m)^Player\|[0-9]+\|.*\n[0-9]+\|": "unsupported-view.abroad",
    r"(?m)^(?:Rd\.|Тур)\|.*\|(?:Res\.|Рез\.)": "unsupported-view.card",
    r"(?m)^#\|Name/R(?:tng|ating)\b": "unsupported-view.wall-chart",
}
_OPPONENT = re.compile(r"(r[a-z. ]*[0-9]+\W*)?opp(onent)?\W*[0-9]*", re.IGNORECASE)
_FIDE_LIST = re.compile(r"\s*(?:ID Number +Name |(?:<\?xml[^>]*>\s*)?<playerslist)", re.IGNORECASE)
Reader = Callable[[], Event | Book]


@dataclass
class Reading:
    """A file's events. `problems` are those of no event: refused sections and skipped sheets."""

    book: Book
    problems: list[Problem]


def read_events(path: Path, options: ReadOptions) -> Reading:
    books: list[Book] = []
    problems: list[Problem] = []
    try:
        content = unpack(read_bytes(path), str(path), options)
        problems += content.damaged_sheets
        for reader in _readers(content, options, problems):
            try:
                books.append(read if isinstance(read := reader(), Book) else Book.of(read))
            except Refusal as refusal:
                problems += refusal.problems
    except Refusal as refusal:
        return Reading(Book.joined([]), [*problems, *refusal.problems])
    except MemoryError:
        return Reading(Book.joined([]), [problem("too-large.memory", path)])
    book = Book.joined(books)
    book.infos = _named([with_guesses(replace(info, sha256=content.sha256)) for info in book.infos], path)
    for own in book.problems:
        own += content.problems
    return Reading(book, problems)


def _readers(content: Content, options: ReadOptions, problems: list[Problem]) -> Iterator[Reader]:
    if _FIDE_LIST.match(content.text[:500]):
        raise Refusal(problem("not-an-event.fide-list", content.file))
    if is_trf(content.text):
        yield partial(read_trf, content.text, content.file)
    elif is_pgn(content.text) and not content.is_page:
        yield partial(read_pgn, content.text, content.file, options.speed)
    else:
        headings = Headings(options.columns)
        if large := large_game_list(content, headings):
            yield partial(read_game_list, large)
            return
        grids = content.grids(headings)
        without_games: list[Table] = []
        found = [list(_grid_readers(grid, headings, without_games)) for grid in grids]
        if not any(found):
            raise Refusal(_why_no_event(grids, without_games, content.file))
        for grid, readers in zip(grids, found, strict=True):
            yield from readers
            if grid.rows and not readers:
                problems.append(_skipped(grid))


def _grid_readers(grid: Grid, headings: Headings, without_games: list[Table]) -> Iterator[Reader]:
    if is_source_report(grid):
        yield partial(read_source_report, grid)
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
            yield partial(read_game_list, table)
        elif table.rounds:
            yield partial(read_crosstable, table)
        else:
            without_games.append(table)


def _other_view(grid: Grid) -> str:
    text = "\n".join("|".join(row)[:400] for row in grid.rows[:200])
    return next((view for pattern, view in _OTHER_VIEWS.items() if re.search(pattern, text)), "")


def _skipped(grid: Grid) -> Problem:
    """A sheet of notes is nothing to worry about; a sheet of results that we cannot read is."""
    results = (is_swiss_cell(cell) or cell.replace(" ", "") in ("1-0", "0-1") for row in grid.rows for cell in row)
    if sum(results) > 3 and not _other_view(grid):
        return _unknown_layout(grid)
    return grid.source.problem("sheet-skipped")


def _why_no_event(grids: list[Grid], tables: list[Table], file: str) -> Problem:
    for grid in grids:
        if view := _other_view(grid):
            return grid.source.problem(view)
    if tables:
        table = max(tables, key=len)
        if column := next((column for column in table.columns if _OPPONENT.fullmatch(column.heading)), None):
            return table.source.problem(
                "unknown-layout.opponents-only", table.header_row, column.number, heading=column.heading
            )
        if table.find("points") or any(column.heading in ("TB1", "Rp", "We") for column in table.columns):
            return table.source.problem("no-games.standings", table.header_row)
        return table.source.problem("not-an-event.list", table.header_row)
    if not any(grid.rows for grid in grids):
        return problem("no-games.empty", file)
    return _unknown_layout(max(grids, key=lambda grid: len(grid.rows)))


def _unknown_layout(grid: Grid) -> Problem:
    widths = [sum(map(bool, row)) for row in grid.rows[:100]]
    header = next(index for index, width in enumerate(widths) if width >= 0.7 * max(widths))
    shown = ", ".join(cell[:30] for cell in grid.rows[header][:14] if cell)
    return grid.source.problem("unknown-layout", grid.numbers[header], shown=shown)


def _named(infos: list[EventInfo], path: Path) -> list[EventInfo]:
    """An event without a name takes its file's; sections that share one add their sheet's. Either may name a speed."""
    names = [info.name or path.stem for info in infos]
    shared = Counter(names)
    sheets = Counter((name, info.source.sheet) for name, info in zip(names, infos, strict=True))
    seen: Counter[str] = Counter()
    renamed = []
    for name, info in zip(names, infos, strict=True):
        sheet = info.source.sheet
        seen[name] += 1
        if shared[name] > 1:
            name += f" - {sheet}" if sheet and sheets[name, sheet] == 1 else f" - section {seen[name]}"
        if not info.speed and (speed := speed_named_in(name)):
            info = replace(info, speed=speed, speed_source=Origin.NAME)
        renamed.append(replace(info, name=name))
    return renamed
