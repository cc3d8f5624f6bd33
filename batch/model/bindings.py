"""What a decision of the officer's refers to."""

from typing import NamedTuple

RowKey = tuple[str, int]  # a sheet of the facts workbook, and a row's number


class Binding(NamedTuple):
    """The events and people of a decision, by their numbers and keys, which no new title or spelling changes."""

    events: frozenset[int] = frozenset()
    people: tuple[int, ...] = ()  # in the order of the cells that name them
    replaced: str = ""  # the value that a correction found there
    scope: str = ""  # a decision on copies, and what it is about: the whole event, or some versions
    until: tuple[int, ...] = ()  # of a ruling on two players' games: the day and the round of the last one, or 0


class Applied(NamedTuple):
    """A ruling that has fitted some games of an event."""

    row: RowKey
    event: int  # a position
    entries: tuple[int, ...]  # of those whom it names, among the event's entrants as they were sent
    replaced: str = ""
    until: tuple[int, ...] = ()
    idle: str = ""  # the key of a corrected value that the event has already
