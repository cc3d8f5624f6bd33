"""The given lists of one run: from their files where those are new or changed, and else from the ledger."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from batch.archive.calendars import calendar_of
from batch.archive.given_lists import (
    cached_given_list,
    federations_list,
    member_files,
    official_files,
    read_given_list,
    read_members,
)
from batch.archive.published import Published
from batch.archive.settings import Settings
from batch.disk.stamps import stamp_of
from batch.ledger.stored_lists import read_given_lists
from batch.model.event import SPEEDS
from batch.model.list_results import MEMBERS, GivenList
from batch.model.problems import Problem, Refusal
from batch.period.listed_people import ListToEnter
from batch.prepare.context import RunContext
from batch.readers.containers.file_bytes import is_there, read_bytes

Sought = Callable[[], tuple[Sequence[str], Sequence[str]]]  # the IDs and names to look for in a very large list
_WHOLE_UP_TO = 2_000_000  # bytes. From a larger file we may have taken only the players who were known then


class ListFiles:
    """The files of the opening lists, the official lists and the members' tables.

    Each is a path, a kind (a speed, or MEMBERS) and a month. Raises Refusal for a file that is misnamed.
    """

    def __init__(
        self, settings: Settings, published: Published, context: RunContext, members: Sequence[tuple[Path, int]] | None
    ) -> None:
        self.settings, self.published, self.context = settings, published, context
        self.openings = [
            (settings.folder / settings.lists[speed].file, speed, settings.lists[speed].month)
            for speed in settings.speeds
            if settings.lists[speed].file
        ]
        self.official = official_files(settings, partial(calendar_of, settings, published))
        members = member_files(settings) if members is None else members
        self.members = [(path, MEMBERS, month) for path, month in members]
        self.faults: list[Problem] = []  # of the files that `to_enter` has left out

    @property
    def paths(self) -> list[Path]:
        return [path for path, _, _ in (*self.openings, *self.official, *self.members)]

    def to_enter(self, sought: Sought) -> list[ListToEnter]:
        """The given lists, in order. One that the ledger has stays, though its file is gone.

        Raises Refusal for a faulty opening list. Without any other, the decisions can still be checked.
        """
        stored = {_place_of(given): given for given in read_given_lists(self.published.ledger)}
        lists: list[ListToEnter] = []

        def everybody() -> tuple[list[str], list[str]]:
            """Those who are sought, and those on the opening lists, which are read first."""
            ids, names = map(list, sought())
            for entering in lists:
                if entering.is_opening:
                    players = entering.given.players
                    ids += players["id"].tolist()
                    names += players["name"][players["id"] == ""].tolist()
            return ids, names

        for path, kind, month in (*self.openings, *self.official, *self.members):
            is_opening = (path, kind, month) in self.openings
            before = stored.pop((kind, month, str(path) if kind == MEMBERS else ""), None)
            try:
                given = self._read(path, kind, month, before, None if is_opening or kind == MEMBERS else everybody)
            except Refusal as refusal:
                if is_opening:
                    raise
                self.faults += refusal.problems
                continue
            lists.append(ListToEnter(given, before, is_opening))
        lost = [ListToEnter(given, given) for given in stored.values() if self._still_counts(given)]
        return in_order([*lost, *lists])

    def _still_counts(self, given: GivenList) -> bool:
        """Whether a stored list whose file is gone belongs to the published past."""
        if given.speed == MEMBERS:
            return given.month <= self.published.newest
        opening = self.settings.lists.get(given.speed)
        return opening is not None and given.month > opening.month and self.published.has(given.speed, given.month)

    def _read(self, path: Path, kind: str, month: int, before: GivenList | None, sought: Sought | None) -> GivenList:
        """The list from its file; or the ledger's copy, `before`, if the file is gone, or published and unchanged."""
        if before and not is_there(path):
            return before
        if kind != MEMBERS and not self.published.months(kind):
            before = None  # it entered for a decision's sake, and the settings for reading it may have changed since
        if self.settings.only_federation and kind != MEMBERS:
            return self._read_federation(path, kind, month, before, sought)
        context, data = self.context, read_bytes(path)
        digest = stamp_of(data, sorted(context.reading.columns.items()), context.reading.own_code_page(path))
        if before and before.digest == digest and not (sought and len(data) > _WHOLE_UP_TO):
            return before
        if kind == MEMBERS:
            published = before.players["name"] if before else ()
            given = read_members(path, month, context.reading, context.cache, published)
        elif sought:
            given = read_given_list(path, kind, month, context.reading, *self._ratings(), sought())
        else:
            given = cached_given_list(path, kind, month, context.reading, context.cache, *self._ratings())
        return replace(given, digest=digest)

    def _read_federation(
        self, path: Path, speed: str, month: int, before: GivenList | None, sought: Sought | None
    ) -> GivenList:
        """The archive's federation's part of an opening or official list."""
        federation, reading, ratings = self.settings.only_federation, self.context.reading, self._ratings()

        def read() -> GivenList:
            return read_given_list(path, speed, month, reading, *ratings, sought() if sought else None, federation)

        how = (speed, month, federation, ratings, sorted(reading.columns.items()), reading.own_code_page(path))
        return federations_list(path, how, before, self.context, read)

    def _ratings(self) -> tuple[bool, bool]:
        """Whether a list's national ratings are taken, and whether they keep their decimals."""
        edition = self.settings.list_rules().edition(SPEEDS[0], None, None)
        return self.context.wants_national(edition), edition.keeps_decimals


def _place_of(given: GivenList) -> tuple[str, int, str]:
    """What makes two given lists versions of one. A month may have several members' tables, but one rating list."""
    return given.speed, given.month, given.file if given.speed == MEMBERS else ""


def stored_lists(settings: Settings, published: Published) -> list[ListToEnter]:
    """The given lists that the published ones rest on, from the ledger alone."""
    openings = {(speed, opening.month) for speed, opening in settings.lists.items()}
    lists = []
    for given in read_given_lists(published.ledger):
        is_opening = (given.speed, given.month) in openings
        if is_opening or given.speed == MEMBERS or published.has(given.speed, given.month):
            lists.append(ListToEnter(given, given, is_opening))
    return in_order(lists)


def in_order(lists: list[ListToEnter]) -> list[ListToEnter]:
    """The opening lists by speed, then the official lists and then the members' tables by month."""

    def place(entering: ListToEnter) -> tuple[int, int]:
        if entering.is_opening:
            return 0, SPEEDS.index(entering.given.speed)
        if entering.given.speed != MEMBERS:
            return 1, entering.given.month
        return 2, entering.given.month

    return sorted(lists, key=place)


def is_changed(entering: ListToEnter) -> bool:
    """Whether the list says anything else than the ledger's copy. Its people must be known by now."""
    if entering.stored is None:
        return True
    if entering.given is entering.stored:
        return False
    now, then = (given.players.drop(columns="row").astype(object) for given in (entering.given, entering.stored))
    return not now.equals(then)
