"""Every event in a file, or the true reason why it has none; and what else it tells that another file may need."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from pathlib import Path

from batch.model.event import EventInfo, Origin
from batch.model.events import Events
from batch.model.names import name_key
from batch.model.problems import Problem, Refusal, problem
from batch.model.proposals import Proposal
from batch.readers.containers.content import Content, unpack
from batch.readers.containers.file_bytes import read_bytes
from batch.readers.containers.grid import Grid, clean
from batch.readers.languages.headings import Headings, headings_with
from batch.readers.layouts.databases import Siblings, plain_grids
from batch.readers.layouts.pgn import is_pgn, read_pgn
from batch.readers.layouts.stacked import is_source_report, read_source_report, unstack_us_chess
from batch.readers.layouts.team_boards import read_team_boards, team_boards
from batch.readers.layouts.trf import is_trf, read_trf
from batch.readers.layouts.wall_chart import fold_wall_chart
from batch.readers.no_event import may_be_results, other_view, why_no_event, why_skipped
from batch.readers.read_options import ReadOptions
from batch.readers.table_readers import Reader, TableReaders
from batch.readers.tables.large import large_game_list
from batch.readers.tables.preamble import read_preamble, round_days, with_guesses
from batch.readers.tables.table import Table
from batch.readers.values.time_control import speed_named_in

_FIDE_LIST = re.compile(r"\s*(?:ID Number +Name |(?:<\?xml[^>]*>\s*)?<playerslist)", re.IGNORECASE)
_PAGE_TOP = re.compile(r'\s*<\?php include "([\w-]+\.php)"')  # where Vega's team pages keep their title and dates
_ROWS_ABOUT = 60


@dataclass
class Reading:
    """What a file holds. `problems` are those of no event: refused sections and skipped sheets."""

    events: Events | None = None  # None if it has none
    has_several_tables: bool = False  # of games, which may be rounds or copies of one event
    problems: list[Problem] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)  # of players, without games
    about: EventInfo | None = None  # what a file without an event says of one
    round_days: dict[int, date] = field(default_factory=dict)
    mentions: frozenset[str] = frozenset()  # the keys of such a page's cells, among which may be players' names
    used: list[Path] = field(default_factory=list)  # other files that were read with it, or looked for
    sha256: str = ""
    is_noise: bool = False  # it was read, and shows no sign of chess
    text_notes: list[Problem] = field(default_factory=list)  # on its code page, which may be why no event was found
    proposals: list[Proposal] = field(default_factory=list)  # the readings that are neither proved nor answered
    answers: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by shape, those that it rests on or lacks
    is_declined: bool = False  # the officer has said that its tables have no games
    document_text: str | None = None  # the beginning of a PDF or of JSON


def read_events(path: Path, options: ReadOptions, data: bytes | None = None) -> Reading:
    """Reads a file of any format, and returns its faults as problems. `data` are its bytes, if they are at hand."""
    reading, event_sets = Reading(), []
    try:
        content = unpack(data or read_bytes(path), str(path), options)
        reading.problems, reading.sha256 = list(content.damaged_sheets), content.sha256
        reading.text_notes, reading.document_text = content.problems, content.document_text
        for reader in _readers(content, options, reading):
            try:
                event_sets.append(reader())
            except Refusal as refusal:
                reading.problems += refusal.problems
    except Refusal as refusal:
        reading.problems += refusal.problems
        return reading
    except MemoryError:
        return Reading(problems=[problem("too-large.memory", path)])
    if not event_sets:
        return reading
    reading.has_several_tables, reading.mentions = len(event_sets) > 1, frozenset()
    reading.events = events = Events.joined(event_sets) if reading.has_several_tables else event_sets[0]
    events.infos = _named([with_guesses(info.but(sha256=content.sha256)) for info in events.infos], path)
    for problems in events.problems:
        problems += content.problems
    return reading


def _readers(content: Content, options: ReadOptions, reading: Reading) -> Iterator[Reader]:
    """A reader for each table of games in the file. All else that it has goes into `reading`. Raises Refusal."""
    if _FIDE_LIST.match(content.text[:500]):
        raise Refusal(problem("not-an-event.fide-list", content.file))
    headings, siblings = headings_with(options.columns), Siblings(Path(content.file), options, reading.used)
    tables = TableReaders(options, reading.proposals, reading.tables, reading.answers)
    included = _PAGE_TOP.match(content.text)
    if included and (page_top := siblings.content(included[1])):
        content = replace(content, text=page_top.text + content.text)
    if is_trf(content.text):
        yield partial(read_trf, content.text, content.file)
    elif is_pgn(content.text) and not content.is_page:
        yield partial(read_pgn, content.text, content.file, options.speed)
    elif large := large_game_list(content, headings):
        yield partial(tables.read, large)
    else:
        grids = [plain for grid in content.grids(headings) for plain in plain_grids(grid, siblings)]
        by_grid = [_grid_readers(grid, headings, tables) for grid in grids]
        if grids and (content.is_page or not any(by_grid)):
            top = grids[0].rows[:_ROWS_ABOUT]
            reading.about = read_preamble(top, grids[0].source, grids[0].titles)[0]
            reading.round_days = round_days(top, headings)
            reading.mentions = _mentions(grids[0]) if content.is_page else frozenset()
        if not any(by_grid):
            is_filled = any(grid.rows for grid in grids)
            others = [grid for grid in grids if grid.source.sheet not in tables.declined]
            has_results = any(may_be_results(grid, headings) for grid in others)
            reading.is_declined = bool(tables.declined) and not has_results
            reading.is_noise = (is_filled and not has_results) or any(grid.only_leads_on for grid in grids)
            raise Refusal(why_no_event(grids, reading.tables, headings, content.file))
        for grid, readers in zip(grids, by_grid, strict=True):
            yield from readers
            if grid.rows and not readers:
                is_declined = grid.source.sheet in tables.declined
                reading.problems.append(grid.source.problem("sheet-skipped") if is_declined else why_skipped(grid))


def _mentions(page: Grid) -> frozenset[str]:
    """The keys of those cells that could be names."""
    cells = {cell for row in page.rows[:2_000] for cell in row}
    return frozenset(name_key(cell) for cell in cells if len(cell) < 60 and cell[:1].isalpha())


def _grid_readers(grid: Grid, headings: Headings, tables: TableReaders) -> list[Reader]:
    """A reader for each table of games in the grid."""
    if is_source_report(grid):
        return [partial(read_source_report, grid)]
    if boards := team_boards(grid):
        return [partial(read_team_boards, boards)]
    if other_view(grid):
        return []
    return tables.of(fold_wall_chart(unstack_us_chess(grid, tables.options.speed), headings), headings)


def _named(infos: list[EventInfo], path: Path) -> list[EventInfo]:
    """The infos with distinct names. One without a name takes its file's; sections add their sheet's or heading."""
    titled = [bool(info.name.partition(" - ")[0]) for info in infos]
    names = [info.name if is_titled else path.stem + info.name for info, is_titled in zip(infos, titled, strict=True)]
    shared = Counter(names)
    sheets = Counter((name, info.source.sheet) for name, info in zip(names, infos, strict=True))
    headings = Counter(info.heading for info in infos)
    seen: Counter[str] = Counter()
    renamed = []
    for name, info, is_titled in zip(names, infos, titled, strict=True):
        sheet, info = info.source.sheet, info.but(is_titled=is_titled)
        seen[name] += 1
        if shared[name] > 1 and sheet and sheets[name, sheet] == 1:
            name += f" - {sheet}"
        elif shared[name] > 1 and info.heading and headings[info.heading] == 1:
            name, info = f"{name} - {info.heading}", replace(info, aliases=(f"{name} - section {seen[name]}",))
        elif shared[name] > 1:
            name += f" - section {seen[name]}"
        if not info.speed and (speed := speed_named_in(name)):
            info = replace(info, speed=speed, speed_source=Origin.NAME)
        renamed.append(info.but(name=clean(name)))  # as a cell of the facts workbook will give it back
    return renamed
