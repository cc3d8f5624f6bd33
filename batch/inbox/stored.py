"""A file's reading as bytes, and back. They can make only the plain values named here, and never run code."""

from collections.abc import Callable
from dataclasses import fields
from datetime import date
from typing import Any

import numpy as np
from msgspec import msgpack

from batch.model.draft import Coded, Draft
from batch.model.event import EventInfo, Origin, Source
from batch.model.messages import Message
from batch.model.problems import Problem
from batch.model.reasons import objects
from batch.readers.events import Reading
from batch.readers.tables.table import Column, Table

_AS_THEY_ARE = {str, int, float, bool, type(None)}


def _record(kind: Any) -> tuple[Callable[[Any], Any], Callable[[Any], Any]]:
    """Without the fields that have their default."""
    defaults = {one.name: one.default for one in fields(kind)}
    return (
        lambda record: {key: value for key in defaults if (value := getattr(record, key)) is not defaults[key]},
        lambda given: kind(**given),
    )


def _array(parts: list[Any]) -> np.ndarray:
    return objects(parts[1]) if parts[0] == "|O" else np.frombuffer(parts[1], parts[0])


# How each kind is taken apart, and put together.
_KINDS: dict[type, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    **{kind: _record(kind) for kind in (Reading, Draft, EventInfo, Source, Problem, Table, Column)},
    np.ndarray: (lambda cells: [cells.dtype.str, cells.tolist() if cells.dtype == object else cells.tobytes()], _array),
    np.generic: (lambda number: np.array([number]), lambda cells: cells[0]),
    Message: (lambda message: [message.code, message.params], lambda parts: Message(parts[0], **parts[1])),
    Coded: (list, Coded._make),
    Origin: (str, Origin),
    date: (date.toordinal, date.fromordinal),
    tuple: (list, tuple),
    frozenset: (list, frozenset),
}
_NUMBERS = {kind: number for number, kind in enumerate(_KINDS)}
_MAKERS = [make for _, make in _KINDS.values()]


def _plain(value: Any) -> Any:
    kind = np.generic if isinstance(value, np.generic) else type(value)
    if kind in _AS_THEY_ARE or kind is bytes:
        return value
    if kind is list:
        return value if _AS_THEY_ARE.issuperset(map(type, value)) else list(map(_plain, value))
    if kind is dict:
        return dict(zip(_plain(list(value)), _plain(list(value.values())), strict=True))
    return msgpack.Ext(_NUMBERS[kind], msgpack.encode(_plain(_KINDS[kind][0](value))))


_decode: Callable[[Any], Any] = msgpack.Decoder(ext_hook=lambda number, data: _MAKERS[number](_decode(data))).decode


def as_bytes(reading: object) -> bytes | None:
    """None if it holds what cannot be stored, such as a file's name that is no Unicode."""
    try:
        return msgpack.encode(_plain(reading))
    except (KeyError, OverflowError, UnicodeError):
        return None


def from_bytes(data: bytes) -> Any:
    return _decode(data)
