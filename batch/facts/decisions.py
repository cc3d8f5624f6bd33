"""What the officer has decided for an archive: who is who, which two people are one, and adjustments."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

from batch.disk.stamps import stamp_of
from batch.facts.slips import gaps_in_adjustment
from batch.facts.workbook_layout import NEW_PLAYER, SUGGESTIONS, Facts, Row
from batch.facts.writing import add_to_facts
from batch.model.event import Source
from batch.model.messages import Text
from batch.model.names import id_key
from batch.model.problems import Problem, Refusal, refuse_errors
from batch.people.register import Join, Register
from batch.people.seats import Decision, Doubt

MERGED, ADJUSTMENTS = "Merged IDs", "Adjustments"


class Adjustment(NamedTuple):
    """A row of the sheet Adjustments: a `change`, or else a new `rating`, for one person on one list."""

    player: str
    person: int
    row: int
    month: date
    speed: str
    change: float | None
    rating: float | None  # 0 makes the player unrated
    reason: str
    fault: Callable[..., Problem]  # a problem at one of its fields
    place: tuple[str, Text]  # the file, and that row


def joins(facts: Facts) -> list[Join]:
    """The rows of the sheet Merged IDs. Raises Refusal at the row that closes a circle."""
    rows = [row for row in facts.rows(MERGED) if row["id"] and row["same_as"]]
    stays: dict[str, str] = {}
    for row in rows:
        given_up, last = id_key(row["id"]), id_key(row["same_as"])
        if given_up == last:  # a slip with a message of its own
            continue
        while last in stays and last != given_up:
            last = stays[last]
        if last == given_up:
            raise Refusal(facts.fault(MERGED, row["row"], "same_as", "bad-facts.circle"))
        stays[given_up] = id_key(row["same_as"])
    return [Join(row["id"], row["same_as"], row["row"], facts.binding(MERGED, row).people) for row in rows]


def decisions(facts: Facts) -> Iterator[Decision]:
    """Each row of the sheet Identities, answered or not."""
    for row in facts.rows("Identities"):
        chosen, refused, mark = _chosen(row), None, ""
        who = (row["name"] or "", row["known_id"] or "", row["event"], row["no"])
        if row["decision"]:
            refused = tuple(row[key] for key in SUGGESTIONS.values() if row.get(key))
        if row["decision"] or chosen is not None:
            mark = stamp_of(*who, chosen, row["decision"])
        yield Decision(
            *who,
            row["born"] or math.nan,
            chosen,
            refused,
            is_new=row["decision"] == NEW_PLAYER,
            was_asked=bool(row["question"]),
            mark=mark,
            row=row["row"],
            fault=partial(facts.fault, "Identities", row["row"], "same_as" if row["same_as"] else "decision"),
        )


def _chosen(row: Row) -> str | None:
    """Whom the row chooses, as a label, an ID or a name; "" for a suggestion that is blank, and None for nobody."""
    if row["same_as"]:
        return row["same_as"]
    if row["decision"] in SUGGESTIONS:
        return row[SUGGESTIONS[row["decision"]]] or ""
    return None


def people_meant(facts: Facts, sheet: str, row: Row, register: Register) -> list[int]:
    """Those whom the row is bound to; or else all who fit its cell Player."""
    return list(facts.binding(sheet, row).people) or register.find(row["player"])


def accept_suggestions(doubts: Iterable[Doubt], facts: Facts) -> list[tuple[str, str]]:
    """Answers each open row of the sheet with its first suggestion, if nothing speaks against that.

    Returns who has been taken for whom.
    """
    decision, first = next(iter(SUGGESTIONS.items()))
    clear = {doubt.row: doubt.labels[0].partition(" [")[0] for doubt in doubts if doubt.is_clear}
    # The row must still suggest the one who was examined.
    rows = [row for row in facts.rows("Identities") if clear.get(row["row"]) == (row[first] or "?").partition(" [")[0]]
    if rows:
        answers = {("Identities", row["row"], "decision"): decision for row in rows}
        add_to_facts(facts.path, {}, for_archive=True, answers=answers)
    return [(row["name"] or row["known_id"], row[first]) for row in rows]


def adjustments(facts: Facts, speeds: Sequence[str], register: Register) -> Iterator[Adjustment]:
    """The rows of the sheet Adjustments. `speeds` are the archive's lists, the usual one first. Raises Refusal."""
    refuse_errors(list(impossible_adjustments(facts, speeds, register)))
    for row in _adjusting_rows(facts):
        (person,) = people_meant(facts, ADJUSTMENTS, row, register)
        place = (str(facts.path), Source(str(facts.path), ADJUSTMENTS).at(max(row["row"], 0)))
        what = (row["month"], row["speed"] or speeds[0], row["change"], row["rating"], row["reason"])
        yield Adjustment(row["player"], person, row["row"], *what, partial(facts.fault, ADJUSTMENTS, row["row"]), place)


def impossible_adjustments(facts: Facts, speeds: Sequence[str], register: Register) -> Iterator[Problem]:
    """An error for each adjustment that is incomplete, or has not just one player and one list."""
    for row in _adjusting_rows(facts):
        fault = partial(facts.fault, ADJUSTMENTS, row["row"])
        for key, message in gaps_in_adjustment(row):
            yield fault(key, message.code)
        if row["speed"] and row["speed"] not in speeds:
            yield fault("speed", "bad-facts.no-list", speed=row["speed"])
        if row["player"] and (count := len(people_meant(facts, ADJUSTMENTS, row, register))) != 1:
            yield fault("player", "bad-facts.several" if count else "bad-facts.nobody", who=row["player"], count=count)


def _adjusting_rows(facts: Facts) -> list[Row]:
    rows = facts.rows(ADJUSTMENTS)
    return [row for row in rows if any(row[key] is not None for key in ("player", "change", "rating"))]
