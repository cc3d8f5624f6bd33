"""Opens the files of the inbox: from an archive's cache where it has them, and the rest on every core."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from batch.disk.cache import key_of
from batch.inbox.file_search import Entry
from batch.inbox.fingerprint import fingerprints
from batch.inbox.incoming import IncomingEvent, IncomingFile
from batch.inbox.unproved import rests_on
from batch.inbox.workers import batches, spread, worker_count
from batch.ledger.codec import cache_bytes, from_bytes
from batch.model.events import Events
from batch.model.file_roles import Role
from batch.model.messages import Message
from batch.model.problems import Refusal, internal_error, problem
from batch.prepare.context import RunContext
from batch.readers.containers.file_bytes import read_bytes
from batch.readers.file_events import Reading, read_events
from batch.readers.read_options import MEGABYTE, ReadOptions

Progress = Callable[[str, int, int], None]  # a stage, which has words under `progress`; how much is done; of how much
# Pairing programs' own files, and archives that we cannot open.
_CLOSED = re.compile(r"\.(?:tu[nmtr]x?|swt|veg[ax]?|papi|s[0-9]{1,2}[a-z]|cbv|rar|7z|gz|tgz|tar)", re.IGNORECASE)
_LARGEST_CACHED = 10 * MEGABYTE  # beyond that it is a game list, which is read about as fast as it could be loaded
_BYTES_A_TASK, _LEAST_BYTES = 80_000, 10_000  # any file costs about as much to read as that many bytes
_SIDES_AT_ONCE = 100_000
_OUT_OF_MEMORY = "too-large.memory"
_CacheEntry = tuple[str, bytes]  # a key, and what to store under it


def open_files(entries: Sequence[Entry], context: RunContext, progress: Progress | None = None) -> list[IncomingFile]:
    """Each entry as a file, with what it holds. Noise is not read."""
    files = [_before_reading(entry) for entry in entries]
    to_read = {file.path: file for file in files if file.role is None and not file.reading.problems}
    for path, reading in _readings(list(to_read), context, progress):
        to_read[path].reading = reading
        if events := reading.events:
            to_read[path].events = [
                IncomingEvent(info, events, position, None) for position, info in enumerate(events.infos)
            ]
    with_events = [file for file in files if file.events]
    may_be_compared = any(file.reading.has_several_tables or file.reading.tables for file in with_events)
    if len(entries) > 1 or context.archive or may_be_compared:
        _add_fingerprints(with_events)
    return files


def _before_reading(entry: Entry) -> IncomingFile:
    """The file before it is read: ignored if it is noise, and with a problem if it cannot be opened."""
    path = entry.path
    if entry.is_noise:
        return IncomingFile(
            entry, Reading(), role=Role.IGNORED, reason=Message("post.kind", kind=path.suffix or path.name)
        )
    if entry.fault or (_CLOSED.fullmatch(path.suffix) and not entry.is_named):
        return IncomingFile(entry, Reading(problems=list(entry.fault) or [problem("misplaced-file.unreadable", path)]))
    return IncomingFile(entry, Reading())


def _readings(paths: list[Path], context: RunContext, progress: Progress | None) -> Iterator[tuple[Path, Reading]]:
    """Each path with what its file holds; first those that the cache has."""
    cache, unread = context.cache, []
    for path in paths:
        stored = None
        if cache and (data := cacheable(path)):
            stored = cache.get(key_of(path, data, context.reading))
        if stored and rests_on(reading := from_bytes(stored), context.reading):
            yield path, reading
        else:
            unread.append(path)
    tasks = list(batches(unread, _effort, _BYTES_A_TASK))
    read, workers = partial(_read_some, options=context.reading, for_cache=bool(cache)), worker_count(len(tasks))
    outputs = chain.from_iterable(spread(read, tasks, workers) if workers else map(read, tasks))
    for done, (path, (reading, cache_entry)) in enumerate(zip(unread, outputs, strict=True), 1):
        if progress:
            progress("reading", done, len(unread))
        if cache and cache_entry:
            cache.put(*cache_entry)
        yield path, reading


def _effort(path: Path) -> int:
    """What it costs to read the file, counted in bytes."""
    return _LEAST_BYTES + (path.stat().st_size if os.path.isfile(path) else 0)  # noqa: PTH113


def cacheable(path: Path) -> bytes | None:
    """The file's bytes, unless it is too large to be worth keeping."""
    with suppress(Refusal):
        return data if len(data := read_bytes(path, _LARGEST_CACHED)) < _LARGEST_CACHED else None
    return None


def _read_some(paths: list[Path], options: ReadOptions, for_cache: bool) -> list[tuple[Reading, _CacheEntry | None]]:
    return [_read(path, options, cacheable(path) if for_cache else None) for path in paths]


def _read(path: Path, options: ReadOptions, data: bytes | None) -> tuple[Reading, _CacheEntry | None]:
    """What the file holds; and an entry for the cache, if its bytes are given and the reading rests on those alone."""
    try:
        reading = read_events(path, options, data)
    except Exception as fault:  # our own fault with one file must name it, and must not lose the others
        return Reading(problems=[internal_error(fault, path)]), None
    if not data or reading.used or any(fault.message.code == _OUT_OF_MEMORY for fault in reading.problems):
        return reading, None
    stored = cache_bytes(reading)
    if stored is None:
        return reading, None
    return reading, (key_of(path, data, options), stored)


def _add_fingerprints(files: list[IncomingFile]) -> None:
    """Gives their events fingerprints. Many files are taken together, which costs little more than one would."""
    event_sets = [file.events[0].file_events for file in files]
    prints = []
    for batch in batches(event_sets, lambda events: len(events.game_rows), _SIDES_AT_ONCE):
        prints += fingerprints(Events.joined(batch))
    for event, fingerprint in zip(chain.from_iterable(file.events for file in files), prints, strict=True):
        event.fingerprint = fingerprint
