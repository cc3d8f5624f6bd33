"""Every working frame's columns, with their types and meanings. The published tables are in `columns.py`.

Unknown text is "" and an unknown number is NaN. Ratings are whole numbers held in floats, which is exact. Under the
rules, scores, expected scores and changes are in hundredths. A rating system adds the columns that it declares.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
import pandas as pd

# Every outcome with the points that it carries under 1-½-0 scoring.
POINTS = {
    "win": 1.0, "draw": 0.5, "loss": 0.0, "forfeit win": 1.0, "forfeit loss": 0.0, "unplayed draw": 0.5,
    "pairing bye": 1.0, "full bye": 1.0, "half bye": 0.5, "not paired": 0.0, "unfinished": 0.0, "unreadable": 0.0,
}  # fmt: skip
OUTCOME = pd.CategoricalDtype(list(POINTS))
COLOUR = pd.CategoricalDtype(["", "w", "b"])
RATING_COLUMNS = ("rating", "fide_rating", "national_rating", "standard", "rapid", "blitz")
NOBODY = -1
ON_NO_LIST = -(2**15)  # in the place of a month
_NO_CATEGORIES = pd.CategoricalDtype(pd.Index([], dtype=object))
CODED = "category"  # texts or messages that recur


class Field(NamedTuple):
    kind: Any  # str, object (a message), float, bool, an integer type, or a categorical one
    meaning: str


Schema = dict[str, Field]


def _schema(*rows: tuple[str, Any, str]) -> Schema:
    return {key: Field(kind, meaning) for keys, kind, meaning in rows for key in keys.split()}


ENTRANTS = _schema(
    ("event", np.int32, "The position of the event in its `Events`."),
    ("no", int, "The number by which the file's cells refer to the player."),
    ("start_no rank printed_points", float, "As the file prints them."),
    ("extra_points", float, "A bonus, or below 0 a penalty, that counts in the standings alone."),
    ("name title federation club sex id", str, "As the file has them; later completed from lists and answers."),
    ("fide_id national_id", str, "Where the file says which an ID is. `id` is one of them, or of no stated kind."),
    ("region aliases", str, "Where the file has them. Former names and other spellings are separated by semicolons."),
    ("second_title", str, "The other of an open title and a women's title."),
    (" ".join(RATING_COLUMNS), float, "The file's ratings by kind. 0 says unrated, and NaN says nothing."),
    ("born k rated_games peak", float, "The year of birth, K, the career's games and its highest rating."),
    ("inactive", float, "1 where a list marks the player so."),
    ("rating_doubt", object, "Why the file's rating cannot be trusted, if a list must supply it."),
    ("corrected", object, "What the officer has corrected that bears on the player."),
    ("row", int, "The player's row in the file."),
)
SIDES = _schema(
    ("event", np.int32, "The position of the event in its `Events`. A game has a row for each player."),
    ("player opponent", np.int32, "Positions among the entrants. The opponent may be NOBODY."),
    ("opponent_no", int, "The number that a crosstable's cell names."),
    ("slot", np.int32, "The same on both sides of a game."),
    ("round", np.int16, "0 if unknown."),
    ("day", np.int32, "The date's ordinal, or 0."),
    ("colour", COLOUR, "If the file says."),
    ("outcome", OUTCOME, "The player's own."),
    ("points", np.float32, "Under the event's own scoring."),
    ("agreed", bool, "Whether one cell tells both sides, and they fit each other."),
    ("left_out", CODED, "Why the game must not be rated; missing for any other."),
    ("text", CODED, "The result as written."),
    ("row", np.int32, "Where the result stands."),
    ("column", np.int16, "Likewise."),
    ("team", CODED, "The player's team in this game, or else club, as the file has it. No list or answer changes it."),
    ("board roster_place", np.int16, "The board that the file gives, and the player's place on the roster; or 0."),
)
# A game list also has those of RATING_COLUMNS that it gives on every row.
LISTED_SIDES = SIDES | _schema((" ".join(RATING_COLUMNS), np.float32, "The player's rating on this row."))
# These are there only where FIDE's clauses on time and matches bear on some game.
CLAUSES = _schema(
    ("barred", CODED, "Why the regulations do not rate the game, though it counts for a performance."),
    ("minutes", np.float32, "For 60 moves, where the players' ratings decide whether that is enough."),
    ("own_minutes", np.float32, "For 60 moves, as a game list gives them where its time controls differ."),
)
COMPLETED = _schema(
    ("person", int, "The position of the player's first entry."),
    ("file_id file_federation", str, "Before any answer or list."),
    ("file_born", float, "Likewise."),
    ("rating_source", object, "Where `rating` comes from, unless it is the file's own cell."),
    ("rating_row", int, "That cell's row."),
    ("listed settled", bool, "Whether a list has the player, and whether `rating` is that list's."),
    ("list_doubt", object, "Why a name on a list was not enough."),
    ("borrowed made_up", bool, "Whether `rating` is a standard one, or the rules' starting rating."),
    ("k_list", float, "The K of the first list that has one."),
    ("k_list_source k_source", object, "Where that K comes from, and where the chosen `k` does."),
    ("title_known", bool, "Whether a blank title means that the player has none."),
    ("standard_known", bool, "Whether a blank standard rating means that the player has none."),
    ("year minutes", float, "The event's year, and its minutes for 60 moves."),
)
PREPARED = ENTRANTS | COMPLETED
_PLAYER_FIGURES = _schema(
    ("start", float, "The rating that the player plays with."),
    ("games", int, "The games that count."),
    ("score opponent_total expected change", float, "Sums over those games."),
    ("rating_reached new_rating", float, "Before and after rounding and the floor. An archive carries the first."),
    ("k_listed k_if_new", float, "K before the limit on K x games; and the higher K that an assumed one may be."),
    ("k_assumed k_by_default", bool, "Whether nothing settles K; or only the officer's default."),
    ("k_rule", int, "The position of the K rule that holds, or -1."),
    ("assumed", object, "A fact that the system had to make up."),
)
GAME_FIGURES = _schema(
    ("person other", int, "Whose calculation the game belongs to, and the opponent's."),
    ("rating opponent_rating k_listed", float, "As they stood at the start."),
    ("in_match played counted", bool, "In a match; played at the board; rated."),
    ("reason", CODED, "Why the game counts or does not."),
    ("score difference difference_used expected k change", float, "The game's arithmetic."),
)
RATED_PLAYERS = PREPARED | _PLAYER_FIGURES
RATED_PLAYERS |= _schema(
    ("points change_at_k40 first_rating first_average first_step first_figure", float, "See the table `players`."),
    ("performance_games performance_score opponent_average dp", float, "What the performances rest on."),
    ("performance performance_linear performance_exact performance_own performance_error ptp", float, "As published."),
    ("performance_bound", str, "As published."),
    ("k_reason first_rating_note notes working", object, "Why this K; remarks; the sum written out."),
)
OF_ROUNDS = _schema(("rating_then opponent_then", float, "Only where an event is rated round by round: that round's."))
# These are there only where ratings move after each game.
TURNS = _schema(
    ("turn", np.int32, "The side's place in the order of play. A game's two sides are neighbours."),
    ("year", float, "The year in which it was played."),
    ("order_is_assumed", bool, "Whether the file leaves that place open."),
)
RATED_SIDES = LISTED_SIDES | GAME_FIGURES | OF_ROUNDS | CLAUSES
RATED_SIDES |= _schema(("faced", float, "The opponent's rating as it counts for the performance."))
NORM_ROWS = _schema(
    ("person no games opponent_average performance merit", int, "As published; `merit` orders a player's attempts."),
    ("name norm verdict", str, "As published."),
    ("score credited", float, "As published."),
    ("reason dropped lifted", object, "The verdict's reason, the games dropped, the opponent lifted to the floor."),
    ("exemption basis", str, "The article that waives the federations, and the one that allows fewer games."),
    ("needed", float, "The score that the norm needs."),
    ("adjusted field_counts", object, "Tuples: the ratings of the games kept, as they count; the counts of 1.4.3d."),
    ("checks kept lacks", object, "Tuples: the requirements, the games counted, the facts that are missing."),
)
TEAM_ROWS = _schema(
    ("team performance_bound", str, "As published."),
    ("rank match_points board_points change performance", float, "As published."),
    ("matches wins draws losses unsettled byes boards_missing", int, "As published."),
    ("team_no", int, "Its row, from 1."),
    ("differs", bool, "Whether the file prints other totals."),
)
BOARD_ROWS = _schema(
    ("board place person games", int, "A player's place among those of a board, and their games on it."),
    ("score performance", float, "In those games."),
    ("team_no", float, "The team's row."),
    ("team performance_bound", str, "As published."),
)
BEST_ROWS = _schema(
    ("kind", str, "What the group goes by: rating, age or sex."),
    ("group", object, "Its name."),
    ("place player", int, "The place in the group, and the position among the entrants."),
)
# What `rate` keeps of each event for the period's summary.
PERIOD_ENTRIES = PREPARED | _schema(
    ("k_listed k_if_new", float, "As in the event's own report."),
    ("k_assumed", bool, "Whether the change there rests on an assumed K."),
    ("position", int, "Among that event's entrants."),
    ("is_hidden", bool, "Whether the player is kept out of public reports."),
)
PERIOD_SIDES = SIDES | CLAUSES | OF_ROUNDS | _schema(("k_then", float, "The game's K in its event, before any limit."))
PEOPLE = _schema(
    ("id name federation title sex", str, "As an archive knows them. The index is the person."),
    ("born", float, "Likewise."),
    ("pending", bool, "Whether this only stands in for somebody whom the officer has yet to name."),
)
KNOWN_PEOPLE = PEOPLE | _schema(
    ("second_title fide_id club region", str, "As lists and events have given them."),
    ("born_since", float, "The number of the first publication that knew the year of birth."),
)
# An archive's games have these from the start.
ARCHIVE_SIDES = _schema(
    ("side entry", np.int32, "The positions of the side and its player in the event as it was sent.")
)
# And these, once any of them is in the ledger; they are NaN for the others.
KNOWN_SIDES = _schema(
    ("known_entry known_person", float, "The ledger's entry for the player, and who that is."),
    ("known_month", float, "The list that has the game; ON_NO_LIST if it counts in another version."),
)
PLACED_EVENTS = _schema(
    ("version number", int, "The version's ID and the event's number. Those of a new one are the next free ones."),
    ("label source", object, "As in its info."),
    ("place organiser", str, "Likewise."),
    ("name speed rules", str, "An archive's event; `rules` only if the officer has chosen them for it."),
    ("start end", int, "Ordinals, or 0."),
    ("by_game_date is_match date_doubt", bool, "Single games; all between two players; the date is a guess."),
    ("folder_month only_person table", int, "The month of its folder; for whom alone it is rated; its file and sheet."),
)
PLACED_SIDES = (
    {key: field for key, field in LISTED_SIDES.items() if key != "points"}
    | CLAUSES
    | ARCHIVE_SIDES
    | KNOWN_SIDES
    | _schema(
        ("person other", np.int32, "The archive's people."),
        ("month basis", np.int16, "The list that rates the game, and the one in force at its start."),
        ("start", np.int32, "The day that chooses its edition."),
        ("in_file opponent_in_file", np.float32, "The file's ratings."),
    )
)
STANDING = _schema(
    ("rating rated_games peak born year", float, "A list between two periods. The index is the person."),
    ("last_played", int, "A month."),
    ("was_unrated", bool, "Whether the archive has known them as unrated, so that no file's rating makes a guest."),
    ("borrowed", bool, "Whether they have just joined with a standard rating."),
)
EARLY_RESULTS = _schema(("person month games score opponent_total", int, "An unrated player's result in one event."))


def _cell_type(kind: Any) -> np.dtype:
    """The numpy type of a column's cells, or of its codes if it is categorical."""
    if kind is CODED or isinstance(kind, pd.CategoricalDtype):
        return np.dtype(np.int8)
    return np.dtype(object if kind is str else kind)


def _blank_cell(kind: Any) -> Any:
    """What stands for "unknown" in a column of that kind, or its code."""
    if kind is CODED:
        return -1
    return {"O": "", "f": np.nan}.get(_cell_type(kind).kind, 0)


def _blank_cells(kind: Any, size: int) -> np.ndarray:
    cell, cell_type = _blank_cell(kind), _cell_type(kind)
    return np.zeros(size, cell_type) if cell == 0 else np.full(size, cell, cell_type)  # zeros take no memory


def _blank(kind: Any, size: int) -> Any:
    cells = _blank_cells(kind, size)
    if kind is CODED:
        return pd.Categorical.from_codes(cells, dtype=_NO_CATEGORIES, validate=False)
    return _typed(cells, kind)


def _typed(values: Any, kind: Any) -> Any:
    """The values as the cells of a column of that kind. Whole numbers for an outcome or a colour are its codes."""
    if isinstance(values, pd.Categorical):
        return values
    if kind is CODED:
        codes, distinct = pd.factorize(np.asarray(values, dtype=object))
        return pd.Categorical.from_codes(codes, pd.Index(distinct, dtype=object), validate=False)
    if not isinstance(kind, pd.CategoricalDtype):
        return np.require(values, _cell_type(kind), ["W", "E"])
    if isinstance(values, np.ndarray) and values.dtype.kind == "i":
        return pd.Categorical.from_codes(values, dtype=kind, validate=False)
    return pd.Categorical(values, dtype=kind)


def frame(schema: Schema, size: int, columns: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """A frame with all the schema's columns. Those not given are unknown; others that are given stay as they are."""
    given, index = dict(columns or {}), pd.RangeIndex(size)
    blanks: dict[int, pd.Series] = {}  # unknown columns of one kind share their cells, until one is written to
    typed = {}
    for key, (kind, _) in schema.items():
        if key in given:
            cells = _typed(given.pop(key), kind)
            typed[key] = _series(cells, index) if cells.dtype == object else cells
            continue
        if id(kind) not in blanks:
            blanks[id(kind)] = _series(_blank(kind, size), index)
        typed[key] = blanks[id(kind)]
    return pd.DataFrame(typed | given, index, copy=False)


@dataclass(frozen=True)
class Columns:
    """The cells of a frame that is not made yet. To make a small one costs more than all that is done with it."""

    size: int
    cells: dict[str, Any]  # as `columns_of` gives them; unknown columns may be left out

    @classmethod
    def of(cls, schema: Schema, size: int, columns: Mapping[str, Any]) -> "Columns":
        """Takes what `frame` takes."""
        typed = {key: _typed(cells, schema[key].kind) if key in schema else cells for key, cells in columns.items()}
        return cls(size, {key: _stored(cells, schema.get(key)) for key, cells in typed.items()})

    def __len__(self) -> int:
        return self.size


Rows: TypeAlias = pd.DataFrame | Columns


def as_frame(rows: Rows, schema: Schema) -> pd.DataFrame:
    """The rows as a frame. One that is made here has its own cells, since `Columns` may be shared."""
    if isinstance(rows, pd.DataFrame):
        return rows
    return frame(schema, rows.size, {key: cells.copy() for key, cells in rows.cells.items()})


def columns_of(rows: Rows, schema: Schema) -> dict[str, Any]:
    """The cells as `frame` takes them, for storing: arrays, but a Categorical for the kind CODED."""
    if isinstance(rows, Columns):
        return rows.cells
    columns = {}
    for key, column in rows.items():
        is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
        columns[key] = _stored(column.array, schema.get(key)) if is_categorical else column.to_numpy()
    return columns


def _stored(cells: Any, field: Field | None) -> Any:
    """The cells; or only their codes, if the schema has the categories."""
    if field and isinstance(field.kind, pd.CategoricalDtype):
        return cells.codes
    return cells


def without_blanks(columns: Mapping[str, Any], schema: Schema) -> dict[str, Any]:
    """Those of `columns_of` that `frame` would not make by itself, as unknown."""
    return {key: cells for key, cells in columns.items() if key not in schema or not _is_blank(cells, schema[key].kind)}


def _is_blank(cells: Any, kind: Any) -> bool:
    if kind is CODED or _cell_type(kind).kind == "f":
        return bool(pd.isna(cells).all())
    return bool((cells == _blank_cell(kind)).all())


def concatenated(parts: Sequence[Rows], schema: Schema) -> pd.DataFrame:
    """The rows of all the parts, numbered afresh. Columns of the kind CODED stay categorical."""

    def further_keys(rows: Rows) -> set[str] | None:
        return rows.cells.keys() - schema.keys() if isinstance(rows, Columns) else None

    frames: list[Any] = []
    for keys, run in groupby(parts, further_keys):
        if keys is None:
            frames += run
        else:
            frames.append(_one_frame(cast(list[Columns], list(run)), schema))
    rows = pd.concat(frames, ignore_index=True)
    for key, field in schema.items():
        if field.kind is CODED and rows[key].dtype == object:  # as pandas leaves it where the categories differ
            rows[key] = _typed(rows[key], CODED)
    return rows


def _one_frame(parts: Sequence[Columns], schema: Schema) -> pd.DataFrame:
    """The rows of all the parts, which have the same columns beyond those of the schema."""
    columns: dict[str, Any] = {}
    for key, cells in {key: cells for part in parts for key, cells in part.cells.items()}.items():
        if isinstance(cells, pd.Categorical):
            columns[key] = _coded_together(parts, key)
        else:
            columns[key] = np.concatenate(
                [part.cells[key] if key in part.cells else _blank_cells(schema[key].kind, part.size) for part in parts]
            )
    return frame(schema, sum(map(len, parts)), columns)


def _coded_together(parts: Sequence[Columns], key: str) -> pd.Categorical:
    """One column of the kind CODED from that of each part."""
    code_of: dict[Any, int] = {}
    codes = []
    for part in parts:
        if key not in part.cells:
            codes.append(_blank_cells(CODED, part.size))
            continue
        cells = part.cells[key]
        new_codes = [code_of.setdefault(value, len(code_of)) for value in cells.categories.tolist()]
        codes.append(np.array([*new_codes, -1], dtype=np.int32)[cells.codes])  # -1 is missing, and finds itself
    categories = pd.Index(np.fromiter(code_of, object), dtype=object)
    return pd.Categorical.from_codes(np.concatenate(codes), categories, validate=False)


def _series(values: Any, index: pd.Index | None = None) -> pd.Series:
    """A Series with its type stated, since pandas would look at every cell to find out that it is text."""
    return pd.Series(values, index, values.dtype, copy=False)


def completed(rows: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """The rows, with the schema's other columns added as unknown."""
    lacking = frame({key: field for key, field in schema.items() if key not in rows}, len(rows))
    return pd.concat([rows, lacking.set_axis(rows.index)], axis=1) if len(lacking.columns) else rows
