"""The players of a game list as it spells them. Which spellings are one player is decided later, in `people`."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from batch.model.distinct_rows import first_rows, numbered_rows
from batch.model.event import players_frame
from batch.model.names import fold
from batch.model.schemas import ENTRANTS, NOBODY, RATING_COLUMNS, frame
from batch.readers import values
from batch.readers.tables.player_columns import id_column, player_columns, rating_columns, with_index_columns
from batch.readers.tables.table import Table, codes_of
from batch.readers.values.notation import NO_PLAYER


@dataclass(frozen=True)
class Seats:
    """`players` has a row for each spelling in each event, from the earliest. The arrays have an entry a side."""

    players: pd.DataFrame
    player: np.ndarray  # NOBODY for the empty seat of a bye
    nameless: np.ndarray  # somebody sat here, whose name is missing
    label: Callable[[int], str]


def paired(white: np.ndarray, black: np.ndarray) -> np.ndarray:
    """A value for each side, from those of White and of Black: White's first in each game."""
    both = np.empty(2 * len(white), dtype=np.result_type(white, black))
    both[::2], both[1::2] = white, black
    return both


def side_ratings(sides: list[Table]) -> dict[str, np.ndarray]:
    """Each kind of rating that the list has, for every side."""
    white, black = map(rating_columns, sides)
    if bool(white) != bool(black):
        sides[0].report("one-side-rated", side="Black" if white else "White")
    unknown = np.full(len(sides[0]), np.nan)
    return {key: paired(white.get(key, unknown), black.get(key, unknown)).astype(np.float32) for key in white | black}


def seats_of(sides: list[Table], event: np.ndarray, ratings: dict[str, np.ndarray]) -> Seats:
    """The players of White's and Black's tables, and who sat on each side. `event` is each game's."""
    sides = [with_index_columns(side) for side in sides]
    sides = [_without_game_facts(side) for side in sides]
    spelling, first = _spellings(sides, event)
    # Each spelling's facts are read where it first stands.
    as_white, as_black = first[first % 2 == 0], first[first % 2 == 1]
    white, black = _facts(sides[0].only(as_white // 2), sides[0]), _facts(sides[1].only(as_black // 2), sides[1])
    schema = {key: field for key, field in ENTRANTS.items() if key in white | black}
    both = pd.concat([frame(schema, len(as_white), white), frame(schema, len(as_black), black)])
    both = both.set_axis(np.append(as_white, as_black)).sort_index()
    names = both["name"].to_numpy()
    is_player = np.array([name.isdigit() or fold(name).strip("()- ") not in NO_PLAYER for name in names])
    nameless = both.pop("nameless").to_numpy()[spelling]
    is_blank = names == ""
    if is_blank.any():
        for rating in ratings.values():
            nameless |= is_blank[spelling] & (rating > 0)
    players = {key: both[key].to_numpy()[is_player] for key in both} | {"event": event[first[is_player] // 2]}
    position = np.where(is_player, np.cumsum(is_player) - 1, NOBODY).astype(np.int32)
    return Seats(players_frame(players), position[spelling], nameless, lambda side: names[spelling[side]])


def _without_game_facts(side: Table) -> Table:
    """The side without the columns that are kept for each game, and so make no other spelling of a player."""
    return replace(side, columns=[column for column in side.columns if column.field not in (*RATING_COLUMNS, "team")])


def _spellings(sides: list[Table], event: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each side's spelling, numbered from the earliest; and each spelling's first side."""
    fields = dict.fromkeys(column.field for side in sides for column in side.columns)
    facts = [_shared_codes(*(_cells(side, field) for side in sides)) for field in fields]
    spelling = numbered_rows(*facts, np.repeat(event, 2)).astype(np.int32)
    return spelling, first_rows(spelling)


def _cells(side: Table, field: str) -> Any:
    """As `Table.texts`, but a large list's stay categorical."""
    column = side.find(field)
    return column.cells if column else side.texts(field)


def _shared_codes(white: Any, black: Any) -> np.ndarray:
    """A number for each side, the same for the same text."""
    (white, texts), (black, more) = codes_of(white), codes_of(black)
    shared = pd.factorize(np.concatenate([texts, more]))[0].astype(np.int32)
    return paired(shared[white], shared[len(texts) :][black])


def _facts(rows: Table, side: Table) -> dict[str, Any]:
    """The facts of the players on some rows of one side. A player who has only an ID goes by it."""
    facts = player_columns(rows) | {"start_no": rows.parse(rows.find("no"), values.place, math.nan)}
    written, column = rows.texts("name"), side.find("name")
    has_names = column is not None and any(codes_of(column.cells)[1])
    facts["nameless"] = (written == "?") | ((written == "") & (facts["id"] != "") & has_names)
    if column is None or id_column(side):
        facts["name"] = np.where((facts["name"] == "") | (facts["name"] == "?"), facts["id"], facts["name"])
    return facts
