"""Keeps files as they were read, so that a process which lives on reads each only once."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from batch.inbox.files import Entry
from batch.inbox.items import Item, open_item
from batch.prepare.desk import Desk


def _state(path: Path) -> tuple[int, int]:
    """Of the file, or of the zip file that it is in."""
    for one in (path, *path.parents):
        try:
            state = os.stat(one)  # noqa: PTH116
        except OSError:
            continue
        return state.st_mtime_ns, state.st_size
    return 0, 0


class Memory:
    """An `Opener`. It tells `progress` how many files are done, and of how many."""

    def __init__(self, progress: Callable[[int, int], None]) -> None:
        self._progress = progress
        self._items: dict[Entry, tuple[object, Item]] = {}

    def __call__(self, entries: Sequence[Entry], desk: Desk) -> Iterator[Item]:
        def key(item: Item) -> object:
            # A file that was read with a neighbour depends on it; and one that lacked it, on its folder.
            beside = [*item.reading.used, *[item.path.parent] * (not item.events)]
            return desk.reading, [_state(path) for path in beside]

        known = {entry: self._items[entry] for entry in entries if entry in self._items}
        for done, entry in enumerate(entries):
            self._progress(done, len(entries))
            state = _state(entry.path)
            if entry not in known or known[entry][0] != (state, key(known[entry][1])):
                item = open_item(entry, desk, among_others=True, squeeze=True)
                known[entry] = ((state, key(item)), item)
            item = known[entry][1]
            # Sorting the post changes what it is given.
            events = [replace(found, problems=[]) for found in item.events]
            yield replace(item, reading=replace(item.reading, problems=list(item.reading.problems)), events=events)
        self._items = known
        self._progress(0, 0)
