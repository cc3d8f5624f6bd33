"""The slips of the hand that show in one row of the facts workbook, without any event or player."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from batch.editions.fide_tables import federations
from batch.facts.keys import CORRECTED_FIELDS, REMARKS, answers_in, cells_of
from batch.facts.workbook_layout import ALL, HOLD, Facts, Row
from batch.model.messages import Message
from batch.model.months import first_day, month_name, month_of
from batch.model.names import id_key, name_key
from batch.model.problems import Problem
from batch.readers.values import is_title
from batch.readers.values.time_control import speed_named_in

_LARGEST_CHANGE = 999  # from 1000 on, it is as large as a rating
_AGES = range(2, 111)
_MOST_ROUNDS = 100
_MONTH, _YEAR = timedelta(days=31), timedelta(days=366)


class FieldFault(NamedTuple):
    """What is wrong with one field."""

    key: str
    message: Message


@dataclass(frozen=True)
class KnownLists:
    """What the checks know of an archive's lists. For single events it is empty, and any list may be meant."""

    openings: Mapping[str, int] = field(default_factory=dict)  # by speed, the usual one first
    names: Collection[str] = ()  # all that the field List may say

    def lacks(self, named: str | None) -> bool:
        return bool(self.names) and named not in (None, ALL, *self.names)


def slips_in(sheet: str, row: Row, lists: KnownLists) -> list[FieldFault]:
    """The row's slips; none if it decides nothing."""
    if sheet not in _CHECKS or not answers_in(sheet, cells_of(row)):
        return []
    return list(_CHECKS[sheet](row, lists))


def new_slips(facts: Facts, sheet: str, row: Row, accepted: Iterable[Row], lists: KnownLists) -> Iterator[Problem]:
    """An error for each of the row's slips, unless one of its `accepted` forms has the very same."""
    old = {slip for form in accepted for slip in slips_in(sheet, dict.fromkeys(row) | form, lists)}
    for key, message in slips_in(sheet, row, lists):
        if FieldFault(key, message) not in old:
            yield facts.fault(sheet, row["row"], key, message.code, **message.params)


class Edit(NamedTuple):
    """A row that has got new values, and is not saved yet."""

    sheet: str
    row: Row
    saved: Row  # empty for a further row
    keys: list[str]  # of those values


def edits_between(saved: Facts, edited: Facts) -> Iterator[Edit]:
    """Each row in which a field is filled in or changed. To empty one is no slip."""
    for sheet, rows in edited.sheets.items():
        earlier = {row["row"]: row for row in saved.rows(sheet)}
        for row in rows:
            was = earlier.get(row["row"], {})
            if row != was:
                keys = [key for key in cells_of(row) if row[key] != was.get(key) and key not in REMARKS]
                if keys:
                    yield Edit(sheet, row, was, keys)


def _missing(row: Row, *keys: str) -> Iterator[FieldFault]:
    for key in keys:
        if row[key] is None:
            yield FieldFault(key, Message("bad-facts.needs-reason" if key == "reason" else "bad-facts.needed"))


def gaps_in_adjustment(row: Row) -> Iterator[FieldFault]:
    """The slips with which an adjustment cannot be made at all."""
    yield from _missing(row, "player", "month", "reason")
    if row["change"] is None and row["rating"] is None:
        yield FieldFault("change", Message("bad-facts.no-figure"))
    elif row["change"] is not None and row["rating"] is not None:
        yield FieldFault("rating", Message("bad-facts.two-figures"))


def _of_adjustment(row: Row, lists: KnownLists) -> Iterator[FieldFault]:
    yield from gaps_in_adjustment(row)
    yield from _unknown_list(row, "speed", lists)
    if row["change"] == 0:
        yield FieldFault("change", Message("bad-facts.no-effect"))
    elif abs(row["change"] or 0) > _LARGEST_CHANGE:
        yield FieldFault("change", Message("bad-facts.rating-as-change", change=row["change"]))
    opening = lists.openings.get(row["speed"] or next(iter(lists.openings), ""))
    if row["month"] and opening is not None and month_of(row["month"]) < opening:
        yield FieldFault("month", Message("bad-facts.too-early", opening=month_name(opening)))


def _of_join(row: Row, lists: KnownLists) -> Iterator[FieldFault]:
    yield from _missing(row, "id", "same_as")
    if row["id"] and row["same_as"] and id_key(row["id"]) == id_key(row["same_as"]):
        yield FieldFault("same_as", Message("bad-facts.same-player"))


def _of_player(row: Row, lists: KnownLists) -> Iterator[FieldFault]:
    if row["born"] is not None and date.today().year - int(row["born"]) not in _AGES:
        yield FieldFault("born", Message("bad-facts.born", year=f"{row['born']:g}"))
    if row["title"] not in (None, "none") and not is_title(row["title"]):
        yield FieldFault("title", Message("bad-facts.title", title=row["title"]))
    if row["fide_id"] and not row["fide_id"].isdecimal():
        yield FieldFault("fide_id", Message("bad-facts.fide-id", id=row["fide_id"]))
    yield from _unknown_federation(row, "federation")
    if row["k"]:
        yield from _unknown_list(row, "speed", lists)
    if row["k"] and row["date"]:
        yield from _far_day("date", row["date"], _YEAR, lists)


def _of_event(row: Row, lists: KnownLists) -> Iterator[FieldFault]:
    start, end, days = row["start"], row["end"], row["days"] or ()
    if row["decision"] != HOLD:  # an event may be held back just because of its date or speed
        yield from _unknown_list(row, "speed", lists)
        # It has results, so it has begun. But it may go on for a season.
        for key, dates, ahead in (("start", [start], _MONTH), ("end", [end], _YEAR), ("days", days, _YEAR)):
            for day in filter(None, dates):
                yield from _far_day(key, day, ahead, lists)
    if start and end and end < start:
        yield FieldFault("end", Message("bad-facts.end", end=end, start=start))
    for day in days:
        if not (start or day) <= day <= (end or day):
            yield FieldFault("days", Message("bad-facts.day-outside", day=day))
    for earlier, later in pairwise(days):
        if earlier - later > _MONTH * 6:  # a round may be postponed, but hardly so far
            yield FieldFault("days", Message("bad-facts.day-order", day=later, before=earlier))
    if row["rounds"] is not None and not 1 <= row["rounds"] <= _MOST_ROUNDS:
        yield FieldFault("rounds", Message("bad-facts.rounds", most=_MOST_ROUNDS))
    control = row["time_control"]
    if control and not (any(map(str.isdigit, control)) or speed_named_in(control)):
        yield FieldFault("time_control", Message("bad-facts.time-control"))
    yield from _unknown_federation(row, "host")


def _of_ruling(row: Row, lists: KnownLists) -> Iterator[FieldFault]:
    yield from _missing(row, "event")
    if row["round"] is None:
        yield from _missing(row, "player")
    elif row["round"] == 0:  # it would stand for every round
        yield FieldFault("round", Message("bad-facts.round-zero"))
    if row["player"] and row["opponent"] and name_key(row["player"]) == name_key(row["opponent"]) != "":
        yield FieldFault("opponent", Message("bad-facts.same-player"))


def _of_correction(row: Row, lists: KnownLists) -> Iterator[FieldFault]:
    yield from _of_ruling(row, lists)
    if all(row[key] is None for key in CORRECTED_FIELDS):
        yield FieldFault("result", Message("bad-facts.nothing-corrected"))
    if row["name"] and not any(map(str.isalpha, row["name"])):
        yield FieldFault("name", Message("bad-facts.no-name", name=row["name"]))


def _of_defaults(row: Row, lists: KnownLists) -> Iterator[FieldFault]:
    yield from _unknown_list(row, "list", lists)
    yield from _unknown_list(row, "speed", lists)


def _of_column(row: Row, lists: KnownLists) -> Iterator[FieldFault]:
    yield from _missing(row, "heading", "means")


def _unknown_list(row: Row, key: str, lists: KnownLists) -> Iterator[FieldFault]:
    if lists.lacks(row[key]):
        yield FieldFault(key, Message("bad-facts.no-list", speed=row[key]))


def _unknown_federation(row: Row, key: str) -> Iterator[FieldFault]:
    if row[key] and row[key] not in federations():
        yield FieldFault(key, Message("bad-facts.federation", federation=row[key]))


def _far_day(key: str, day: date, ahead: timedelta, lists: KnownLists) -> Iterator[FieldFault]:
    """A slip if the day is more than `ahead` after today, or more than a year before every list."""
    if day > date.today() + ahead:
        yield FieldFault(key, Message("bad-facts.future", day=day))
    elif lists.openings and day < first_day(opening := min(lists.openings.values())) - _YEAR:
        yield FieldFault(key, Message("bad-facts.long-ago", day=day, opening=month_name(opening)))


_CHECKS: dict[str, Callable[[Row, KnownLists], Iterator[FieldFault]]] = {
    "Adjustments": _of_adjustment,
    "Merged IDs": _of_join,
    "Players": _of_player,
    "Events": _of_event,
    "Corrections": _of_correction,
    "Games left out": _of_ruling,
    "Defaults": _of_defaults,
    "Columns": _of_column,
}
