"""Values as bytes and back, for the ledger and the cache. It makes only the kinds named here, and never runs code."""

from collections.abc import Callable
from dataclasses import fields
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from msgspec import msgpack

from batch.model.edition import Edition
from batch.model.event import EventInfo, Origin, Source
from batch.model.events import Events
from batch.model.messages import Message
from batch.model.problems import Problem
from batch.model.proposals import PreviewGame, Proposal
from batch.model.reasons import objects
from batch.model.results import Requirement
from batch.model.schemas import ENTRANTS, SIDES, Columns, columns_of, without_blanks
from batch.readers.file_events import Reading
from batch.readers.layouts.player_lists import PlayerList
from batch.readers.tables.table import FileColumn, Table

_AS_THEY_ARE = {str, int, float, bool, type(None)}


class _Texts(NamedTuple):
    """A column of texts or messages, each distinct one once. A code is a position in `values`."""

    codes: np.ndarray
    values: np.ndarray


class _Kind(NamedTuple):
    type: type
    take_apart: Callable[[Any], Any]
    put_together: Callable[[Any], Any]


def _is_stated(value: object, default: object) -> bool:
    """Whether it is not the default. A worker process hands back only a copy of the default edition."""
    return value is not default and not (isinstance(value, Edition) and not value.name)


def _record(kind: Any) -> _Kind:
    """A dataclass by its fields' names, so that a later release may add or drop one. Defaults are left out."""
    defaults = {member.name: member.default for member in fields(kind)}
    return _Kind(
        kind,
        lambda record: {key: value for key in defaults if _is_stated(value := getattr(record, key), defaults[key])},
        lambda given: kind(**{key: value for key, value in given.items() if key in defaults}),
    )


def _array_parts(cells: np.ndarray) -> list[Any]:
    return [cells.dtype.str, cells.tolist() if cells.dtype == object else cells.tobytes()]


def _array(parts: list[Any]) -> np.ndarray:
    cell_type, cells = parts
    return objects(cells) if cell_type == "|O" else np.frombuffer(cells, cell_type).copy()  # so that it can be changed


def _frame_parts(rows: pd.DataFrame) -> list[Any]:
    """The index and the columns. Texts and messages recur, so each distinct one is stored once."""
    columns: dict[str, Any] = {}
    for key, column in rows.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            columns[key] = column.array
        elif column.dtype.kind == "O":
            cells = column.to_numpy(object)
            codes, distinct = pd.factorize(cells, use_na_sentinel=False)
            # pandas takes None for NaN.
            codes[[cell is None for cell in cells]] = len(distinct)
            columns[key] = _Texts(codes.astype(np.int32), objects([*distinct, None]))
        else:
            columns[key] = column.to_numpy()
    return [rows.index.to_numpy(), columns]


def _frame(parts: list[Any]) -> pd.DataFrame:
    index = pd.Index(parts[0])
    columns = {
        key: pd.Series(cells.values[cells.codes], index, object) if isinstance(cells, _Texts) else cells
        for key, cells in parts[1].items()
    }
    return pd.DataFrame(columns, index)


def _events_parts(events: Events) -> list[Any]:
    """Events as they were read. Most columns of a small event are blank, and those are left out."""
    frames = [
        [len(rows), without_blanks(columns_of(rows, schema), schema)]
        for rows, schema in ((events.player_rows, ENTRANTS), (events.game_rows, SIDES))
    ]
    return [events.infos, *frames, events.problems]


def _events(parts: list[Any]) -> Events:
    infos, players, games, problems = parts
    return Events(infos, Columns(*players), Columns(*games), problems)


def _list_parts(players: PlayerList) -> list[Any]:
    table, flags = players.rows(np.arange(len(players))), (players.is_numbered, players.is_own, players.is_for_k)
    return [players.info, list(players.ids), list(players.names), table, list(players.second_ids), flags]


def _list(parts: list[Any]) -> PlayerList:
    info, ids, names, table, second_ids, (is_numbered, is_own, is_for_k) = parts
    return PlayerList(info, ids, names, table.only, (), is_numbered, is_own, second_ids, is_for_k)


# The numbers are stored in ledgers, and never change.
_KINDS = {
    0: _Kind(tuple, list, tuple),
    1: _Kind(frozenset, list, frozenset),
    2: _Kind(date, date.toordinal, date.fromordinal),
    3: _Kind(np.ndarray, _array_parts, _array),
    4: _Kind(np.generic, lambda number: np.array([number]), lambda cells: cells[0]),
    5: _Kind(_Texts, list, _Texts._make),
    6: _Kind(
        pd.Categorical,
        lambda cells: [cells.codes, cells.categories.to_numpy(object)],
        lambda parts: pd.Categorical.from_codes(parts[0], pd.Index(parts[1], dtype=object)),
    ),
    7: _Kind(pd.DataFrame, _frame_parts, _frame),
    8: _Kind(Message, lambda message: [message.code, message.params], lambda parts: Message(parts[0], **parts[1])),
    9: _Kind(Origin, str, Origin),
    10: _record(Source),
    11: _record(EventInfo),
    12: _record(Problem),
    13: _Kind(Events, _events_parts, _events),
    14: _record(FileColumn),
    15: _record(Table),
    16: _Kind(PlayerList, _list_parts, _list),
    17: _record(Reading),
    18: _Kind(Requirement, list, Requirement._make),
    19: _record(Proposal),
    20: _Kind(PreviewGame, list, PreviewGame._make),
}
_NUMBERS = {kind.type: number for number, kind in _KINDS.items()}


def _plain(value: Any) -> Any:
    """The value in the types that msgpack has. Each of our own kinds is an extension with its number."""
    kind = np.generic if isinstance(value, np.generic) else type(value)
    if kind in _AS_THEY_ARE or kind is bytes:
        return value
    if kind is list:
        return value if _AS_THEY_ARE.issuperset(map(type, value)) else list(map(_plain, value))
    if kind is dict:
        return dict(zip(_plain(list(value)), _plain(list(value.values())), strict=True))
    number = _NUMBERS[kind]
    return msgpack.Ext(number, to_bytes(_KINDS[number].take_apart(value)))


def to_bytes(value: object) -> bytes:
    return msgpack.encode(_plain(value))


def cache_bytes(value: object) -> bytes | None:
    """As `to_bytes`; but None for what cannot be stored, such as a file's name that is no Unicode."""
    try:
        return to_bytes(value)
    except (KeyError, OverflowError, UnicodeError):
        return None


def from_bytes(data: bytes | memoryview) -> Any:
    return _DECODER.decode(data)


_DECODER = msgpack.Decoder(ext_hook=lambda number, data: _KINDS[number].put_together(from_bytes(data)))
