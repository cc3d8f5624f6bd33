"""FIDE's whole list, kept in a cache beside its file, so that only the first reading is slow."""

import hashlib
import zlib
from dataclasses import replace
from datetime import date
from pathlib import Path

import msgspec
import numpy as np

from batch.disk.cache import Cache, key_of
from batch.model.event import EventInfo, Source
from batch.readers.containers.file_bytes import read_bytes
from batch.readers.layouts.fide_list import FideList, open_fide_list, parsed_list
from batch.readers.layouts.player_lists import LARGEST_START_LIST, PlayerList, read_list
from batch.readers.read_options import ReadOptions
from batch.readers.tables.table import Table

_BLOCK = 256  # records that are compressed together


class _Index(msgspec.Struct):
    """Every ID and name, a line each; and the records as they are written, in compressed blocks."""

    speed: str
    month: date | None
    ids: str
    names: str
    head: bytes
    tail: bytes
    blocks: list[bytes]
    first_lines: list[int]  # where each block begins in the file


def read_lists_indexed(paths: tuple[Path, ...], options: ReadOptions) -> list[PlayerList]:
    """As `read_list` for each file, but a long list of FIDE's comes from the cache once it is there."""
    caches: dict[Path, Cache] = {}
    lists = []
    for path in paths:
        folder = path.resolve().parent
        if folder not in caches:
            caches[folder] = Cache(folder)
        lists += _lists_in(path, options, caches[folder])
    # Saving drops what was not asked for, which a short list must not do to a long one.
    for folder in {Path(listed.info.source.file).resolve().parent for listed in lists if _is_long(listed)}:
        caches[folder].save()
    return lists


def _is_long(listed: FideList | PlayerList) -> bool:
    return len(listed.names) > LARGEST_START_LIST and listed.info.source.style == "lines"


def _lists_in(path: Path, options: ReadOptions, cache: Cache) -> list[PlayerList]:
    data = read_bytes(path)
    digest = hashlib.sha256(data).hexdigest()
    key = key_of(path.resolve(), digest.encode(), (options.fallback_encoding, options.code_pages.candidates))
    if stored := cache.get(key):
        return [_from_index(msgspec.msgpack.decode(stored, type=_Index), str(path), digest)]
    fide = open_fide_list(data, str(path), options)
    if fide is None:
        return read_list(path, options)
    if _is_long(fide):
        cache.put(key, msgspec.msgpack.encode(_index_of(fide)))
    return [PlayerList(fide.info, fide.ids, fide.names, fide.rows)]


def _index_of(fide: FideList) -> _Index:
    blocks, first_lines, line = [], [], fide.head.count(b"\n") + 1
    for start in range(0, len(fide.names), _BLOCK):
        records = fide.records(slice(start, start + _BLOCK))
        blocks.append(zlib.compress(msgspec.msgpack.encode(records), 1))
        first_lines.append(line)
        line += b"".join(records).count(b"\n")
    ids, names = "\n".join(fide.ids), "\n".join(fide.names)
    return _Index(fide.info.speed, fide.info.start, ids, names, fide.head, fide.tail, blocks, first_lines)


def _from_index(index: _Index, file: str, digest: str) -> PlayerList:
    info = EventInfo(Source(file, style="lines"), sha256=digest, speed=index.speed, start=index.month)

    def block(number: int) -> list[bytes]:
        return msgspec.msgpack.decode(zlib.decompress(index.blocks[number]), type=list[bytes])

    def rows(positions: np.ndarray) -> Table:
        chosen, lines, opened = [], [], -1
        for position in positions.tolist():
            number, place = divmod(position, _BLOCK)
            if number != opened:
                records, opened = block(number), number
            chosen.append(records[place])
            lines.append(index.first_lines[number] + b"".join(records[:place]).count(b"\n"))
        # The first block goes in front, since the reader tells from it which columns the list has.
        excerpt = parsed_list(b"".join([index.head, *block(0), *chosen, index.tail]), info)
        return replace(excerpt.rows(_BLOCK + np.arange(len(chosen))), rows=np.array(lines, dtype=np.int64))

    return PlayerList(info, index.ids.split("\n"), index.names.split("\n"), rows)
