"""Rating lists and start lists. Only the rows that an event needs are ever parsed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from batch.editions import facts_of_systems
from batch.model.event import SPEEDS, EventInfo, players_frame
from batch.model.events import Events
from batch.model.names import id_key, letter_sums, may_be_cut, name_key, spelt
from batch.model.problems import Problem, Refusal, problem
from batch.model.reasons import objects
from batch.model.schemas import RATING_COLUMNS
from batch.readers import values
from batch.readers.containers.content import Content, unpack
from batch.readers.containers.file_bytes import read_bytes
from batch.readers.containers.grid import clean
from batch.readers.containers.workbook import cell_text
from batch.readers.file_events import read_events
from batch.readers.inference.bare_lists import list_by_content
from batch.readers.languages.headings import (
    heading_key,
    headings_with,
    is_game_header,
    is_sevilla_ranking,
    is_sides_header,
)
from batch.readers.layouts.crosstable_rows import summary_rows
from batch.readers.layouts.fide_list import open_fide_list
from batch.readers.layouts.trf import is_trf
from batch.readers.read_options import ReadOptions
from batch.readers.tables.finding import find_tables
from batch.readers.tables.large import large_list, with_clean_cells
from batch.readers.tables.national_lists import for_kind, one_row_each, with_quotes_opened
from batch.readers.tables.player_columns import (
    full_names,
    id_column,
    player_columns,
    unpack_name_cells,
    with_rating_columns,
)
from batch.readers.tables.preamble import read_preamble
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values.time_control import speed_named_in

LARGEST_START_LIST = 10_000
# By the start of its title: Vega's felovar, and Swiss-Chess's report on the DWZ.
_RATING_REPORTS = {"fideratingvariation": "fide_rating", "inoffizielleturnierauswertungnachdwz": "national_rating"}
_ID_FIELDS = ("fide_id", "id", "national_id")


@dataclass(frozen=True)
class PlayerList:
    """A list of players. `ids` and `names` cover every row; `rows` gives the table of those at some positions."""

    info: EventInfo
    ids: Sequence[str]
    names: Sequence[str]
    rows: Callable[[np.ndarray], Table]
    problems: tuple[Problem, ...] = ()
    is_numbered: bool = False
    is_own: bool = False  # known to list the players of the event that it came with
    second_ids: Sequence[str] = ()  # the national ones, where `ids` are FIDE's
    is_for_k: bool = False  # its ratings are not to be used
    may_be_event: bool = False  # its file has rounds or pairings, or no plain table of players
    federations: Callable[[], Sequence[str]] | None = None  # these two as in a FideList, which alone has them
    extract: Callable[[np.ndarray], tuple[str, bytes]] | None = None

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def _id_keys(self) -> pd.Series:
        """The keys of `ids`, then those of `second_ids`."""
        every = chain(self.ids, self.second_ids)
        plain = (text if text.isdigit() and text[0] != "0" else _id_key(text) for text in every)
        return pd.Series(objects(list(plain)), dtype=object)

    @cached_property
    def _letter_sums(self) -> np.ndarray:
        # In parts, which stay in the processor's cache.
        starts = range(0, max(len(self), 1), 10_000)
        return np.concatenate([letter_sums(self.names[start : start + 10_000]) for start in starts])

    def find(self, ids: Sequence[str], names: Sequence[str]) -> np.ndarray:
        """The positions of all rows with one of these IDs or names."""
        wanted = set(map(name_key, names))
        alike = np.flatnonzero(pd.Series(self._letter_sums).isin(letter_sums(names))).tolist()
        named = [position for position in alike if name_key(self.names[position]) in wanted]
        cut = tuple(spelt(name) for name in names if may_be_cut(name)) if len(self) <= LARGEST_START_LIST else ()
        if cut:
            named += [position for position, name in enumerate(self._spelt) if name.startswith(cut)]
        return np.union1d(self.with_ids(ids), named).astype(int)

    def with_ids(self, ids: Sequence[str]) -> np.ndarray:
        """The positions of all rows with one of these IDs."""
        keys = {id_key(text) for text in ids} - {""}
        by_id = self._id_keys.isin(keys).to_numpy() if keys else np.zeros(0, dtype=bool)
        return np.unique(np.flatnonzero(by_id) % max(len(self), 1))

    def federation_codes(self) -> np.ndarray:
        """Each row's federation in capitals; "" where it has none."""
        cells = self.federations() if self.federations else self.rows(np.arange(len(self))).texts("federation")
        codes, distinct = pd.factorize(np.asarray(cells, dtype=object))
        return objects([text.strip(" .-").upper() for text in distinct])[codes]

    def only(self, positions: np.ndarray) -> "PlayerList":
        """The list of only the rows at those positions."""
        ids, names = [self.ids[position] for position in positions], [self.names[position] for position in positions]
        second_ids = [self.second_ids[position] for position in positions] if self.second_ids else []
        rows = self.rows(positions).only
        return replace(self, ids=ids, names=names, second_ids=second_ids, rows=rows, federations=None, extract=None)

    @cached_property
    def _spelt(self) -> list[str]:
        return list(map(spelt, self.names))

    def players(
        self, positions: np.ndarray, speed: str, national: bool = False
    ) -> tuple[pd.DataFrame, EventInfo, list[Problem]]:
        """Those rows as players, with the K of that speed. `national` is the kind of rating that is wanted."""
        table = replace(self.rows(positions), problems=[])
        table = _for_speed(for_kind(table, speed, national), speed, self.info.speed)
        columns = player_columns(table)
        columns["start_no"] = table.parse(table.find("no"), values.place, math.nan)
        players = players_frame(dict.fromkeys(facts_of_systems(), np.nan) | columns)
        return players, with_rating_columns(self.info, table, columns), table.problems


def _for_speed(table: Table, speed: str, list_speed: str) -> Table:
    """The table for that speed. K, games, peak and status belong to the main rating, and go if that is another's."""
    if speed != "standard" and not list_speed and table.find("rapid", "blitz") and not table.find("standard"):
        list_speed = "standard"  # beside a rapid or blitz column, a plain rating is the standard one
    if list_speed and list_speed != speed and not table.find(list_speed):
        table = table.renamed("rating", list_speed)
    of_this_speed = _main_rating_is(table, speed)
    dropped = {"k"} if of_this_speed else {"k", "rated_games", "peak", "status"}
    if table.find("previous") or any(column.heading.lower() == "flag" for column in table.columns):
        dropped.add("rated_games")  # a published list, such as ours or FIDE's, counts one period's games
    k = table.find(f"{speed}_k", "k") if of_this_speed else table.find(f"{speed}_k")
    columns = [column for column in table.columns if column.field not in dropped]
    return replace(table, columns=[*columns, replace(k, field="k")] if k else columns)


def _main_rating_is(table: Table, speed: str) -> bool:
    main = table.find(*RATING_COLUMNS)
    return (
        main is None
        or main.field == speed
        or (main.field not in SPEEDS and (speed == "standard" or not table.find(speed)))
    )


def _id_key(text: str) -> str:
    try:
        return id_key(values.identifier(clean(text)))
    except values.BadValue:
        return ""


def read_list(path: Path, options: ReadOptions) -> list[PlayerList]:
    """Each list in the file: a workbook may have one on every sheet. Raises Refusal if it has none."""
    data = read_bytes(path)
    if fide := open_fide_list(data, str(path), options):
        return [
            PlayerList(fide.info, fide.ids, fide.names, fide.rows, federations=fide.federations, extract=fide.extract)
        ]
    content = unpack(data, str(path), replace(options, sheet=None))
    content, headings = replace(content, text=with_quotes_opened(content.text)), headings_with(options.columns)
    large = large_list(content, headings)
    if large is not None and len(large) > LARGEST_START_LIST:
        return [_from_large(large, content)]
    grids = [] if is_trf(content.text) else content.grids(headings)
    tables = [table for grid in grids for table in find_tables(grid, headings)]
    found = len(tables)
    tables = [table for table in tables if not is_game_header(table.fields) and not is_sides_header(table.fields)]
    lists = [list_of_table(table, content.sha256, tuple(content.problems)) for table in tables if not table.rounds]
    may_be_event = not lists or len(lists) < found
    # An event can stand in for a list, where the file has nothing better.
    lists = lists or [list_of_table(table, content.sha256) for table in tables] or _of_events(path, options)
    if not lists:
        unheaded = filter(None, (list_by_content(grid, headings) for grid in grids))
        lists = [list_of_table(table, content.sha256, (*content.problems, *table.problems)) for table in unheaded]
    if not any(map(len, lists)):
        raise Refusal(problem("not-a-list.empty" if lists else "not-a-list", path))
    return [replace(players, may_be_event=may_be_event) for players in lists if len(players)]


def _of_events(path: Path, options: ReadOptions) -> list[PlayerList]:
    reading = read_events(path, replace(options, sheet=None))
    return [list_of_events(reading.events, reading.sha256)] if reading.events else []


def list_of_events(events: Events, sha256: str) -> PlayerList:
    """The players of a file's events as a list: each once, with the earliest of each fact."""
    games, players = events.games, events.players
    ratings = games[[key for key in RATING_COLUMNS if key in games]].replace(0, np.nan).groupby(games["player"]).first()
    players = players.fillna(ratings).replace("", np.nan)
    players = players.groupby(players["id"].fillna(players["name"].fillna("").map(name_key)), sort=False).first()
    columns = [
        FileColumn(key, key, 0, objects(["" if pd.isna(cell) else cell_text(cell) for cell in players[key]]))
        for key in ("id", "national_id", "name", "title", "federation", "sex", "born", "k", *RATING_COLUMNS)
        if players[key].notna().any()
    ]
    info = events.infos[0]
    listed = list_of_table(Table(info.source, columns, players["row"].to_numpy()), sha256)
    return replace(listed, info=replace(listed.info, start=info.start))


def _from_large(table: Table, content: Content) -> PlayerList:
    """A large table as a list. Stray spaces spoil no search, so plain ASCII is cleaned only when a row is wanted."""
    if not content.text.isascii() or table.find("membership"):
        table = with_clean_cells(table)
    players = list_of_table(table, content.sha256, tuple(content.problems))
    return replace(players, rows=lambda positions: with_clean_cells(players.rows(positions)))


def _with_rapid_k(table: Table) -> Table:
    """The table with FIDE's heading "Rk" taken for the rapid K, though it is a rank everywhere else."""
    return table.renamed("rank", "rapid_k") if table.find("standard_k") and table.find("rapid") else table


def _with_kind_of_rating(table: Table) -> Table:
    """Names the kind of a plain rating column, where the title of a program's rating report tells it."""
    for line in table.preamble:
        for title, field in _RATING_REPORTS.items():
            if heading_key(line[0]).startswith(title):
                return table.renamed("rating", field)
    return table


def _ratings_after_play(table: Table) -> tuple[Problem, ...]:
    """A warning for a ranking of Sevilla's that lacks the initial ratings."""
    column = table.find("rating")
    header = [other.heading for other in table.columns]
    if column and heading_key(column.heading) == "rtg" and is_sevilla_ranking(header):
        return (table.source.problem("ratings-after-play", table.header_row, column.number, heading=column.heading),)
    return ()


def without_opponents(table: Table) -> Table:
    """Drops the opponent's name and all that follows it, where the table is a round's pairings by player."""
    names = [column for column in table.columns if column.field in ("name", "opponent")]
    if len(names) < 2 or names[0].field != "name":
        return table
    players, opponents = names[:2]
    keys = set(map(name_key, players.cells)) - {""}
    # A second column headed Name may also be the club's, or repeat the first.
    meets = [
        other != name and name_key(other) in keys for name, other in zip(players.cells, opponents.cells, strict=True)
    ]
    if opponents.field == "name" and not any(meets):
        return table
    return replace(table, columns=[column for column in table.columns if column.number < opponents.number])


def list_of_table(table: Table, sha256: str, problems: tuple[Problem, ...] = ()) -> PlayerList:
    """The table's players as a list, without its totals and notes."""
    info, _ = read_preamble(table.preamble, table.source, table.titles)
    table = one_row_each(_with_rapid_k(_with_kind_of_rating(table)))
    problems += _ratings_after_play(table)
    small = len(table) <= LARGEST_START_LIST
    if small:
        table = unpack_name_cells(without_opponents(table))
        filled = sum((column.cells != "").astype(int) for column in table.columns)
        keys = [column.cells != "" for column in (full_names(table), *map(table.find, _ID_FIELDS)) if column]
        is_player = np.logical_or.reduce(keys) & (filled > 1) & ~summary_rows(table)
        table = table.only(is_player if keys else slice(0))
    else:
        table = table.only(slice(len(table) - summary_rows(table.only(slice(-2, None))).sum()))
    names, ids = full_names(table), id_column(table)
    blank, second = [""] * len(table), table.find("national_id", "id")
    written = names.cells.tolist() if names else blank
    if small and names:
        written = list(player_columns(replace(table, problems=[]))["name"])
    has_ratings = any(map(table.find, RATING_COLUMNS))
    is_numbered = small and has_ratings and table.find("no") is not None
    return PlayerList(
        replace(info, sha256=sha256, speed="" if is_numbered else speed_named_in(info.name)),
        ids.cells.tolist() if ids else blank,
        written,
        table.only,
        problems,
        is_numbered,
        second_ids=second.cells.tolist() if second and second is not ids else (),
    )
