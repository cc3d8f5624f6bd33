"""What the officer must answer. Each `Question` is made here; the workbook, `status` and the desk only show it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from batch.facts.event_answers import has_rivals, rows_about, rows_naming
from batch.facts.file_cells import file_as_kept
from batch.facts.player_answers import PlayerRows
from batch.facts.workbook_layout import (
    ALL,
    AS_IT_STANDS,
    CONFIRMATIONS,
    HOLD,
    NO,
    OTHER_LIST,
    SEPARATE,
    SUGGESTIONS,
    USE_THIS,
    YES,
    Facts,
    Row,
)
from batch.model.event import EventInfo, Origin
from batch.model.messages import Message, Text, code_of
from batch.model.problems import GAMES_A_ROUND, Problem, needs_approval
from batch.people.seats import Doubt

MOST_ASKED_FOR_SPEED = 5  # for more events than these, one row asks
Evidence = Callable[[], Sequence[dict[str, Any]]]  # of the one asked about, and then of each other choice


class Question(NamedTuple):
    """One thing to be answered, and the row of the workbook in which that is done."""

    sheet: str
    row: Row  # as it stands in the workbook, or as it is to be added
    why: Text
    keys: Sequence[str] = ()  # of the fields to fill in
    decisions: Sequence[str] = ()  # those that fit
    summary: Text = ""  # for a list of what is open
    is_written: bool = False  # whether the workbook has its row
    evidence: Evidence = tuple  # it takes time, and only the desk shows it
    is_clear: bool = False  # nothing speaks against the first suggestion

    @property
    def is_open(self) -> bool:
        """Whether an answer is needed. If not, its row only saves some typing, as for holding back a faulty file."""
        return bool(self.keys or self.decisions)


class PlayerQuestion(NamedTuple):
    """What is unknown of a player. The fields are the sheet's, and may be "" or NaN."""

    name: str
    known_federation: str
    known_id: str
    event: str
    no: float
    date: date | None
    speed: str
    rating: float
    question: Text
    assumed_k: float


class EventQuestion(NamedTuple):
    """What is unknown or undecided of an event."""

    info: EventInfo
    why: Text = ""  # what calls for a decision
    is_aside: bool = False  # so that its date and speed do not matter yet
    summary: Text = ""
    version: str = ""  # the cell Version, for a choice among copies
    rivals: Sequence[tuple[EventInfo, str]] = ()  # those copies, each with its own cell
    evidence: Evidence = tuple


def about_identity(doubt: Doubt, evidence: Evidence) -> Question:
    """The question who is in a doubtful seat."""
    seat = doubt.seat
    who = {"name": seat.name, "known_id": seat.id, "known_federation": seat.federation, "born": seat.born}
    where = {"event": doubt.event, "no": seat.no if doubt.twice else None, "question": doubt.why}
    row = _filled(who | where | dict(zip(SUGGESTIONS.values(), doubt.labels, strict=False)))
    return Question(
        "Identities",
        row,
        doubt.why,
        ("same_as",),
        summary=doubt.problem.message,
        is_written=doubt.row is not None,
        evidence=evidence,
        is_clear=doubt.is_clear,
    )


def to_confirm(problem: Problem, facts: Facts) -> Question:
    """The question of yes or no that a problem with the code TO_CONFIRM stands for."""
    subject = problem.message.params["subject"]
    is_written = any(row["subject"] == subject for row in facts.rows(CONFIRMATIONS))
    row = {"question": problem.message, "subject": subject}
    return Question(
        CONFIRMATIONS, row, problem.message, decisions=(YES, NO), summary=problem.message, is_written=is_written
    )


def about_events(events: Iterable[EventQuestion], facts: Facts, with_versions: bool = False) -> Iterator[Question]:
    """A question for each event, and one for all the speeds if many are unknown.

    Only an archive tells copies apart `with_versions`.
    """
    events = list(events)
    no_speed = [event.info for event in events if event.info.speed_source == Origin.ASSUMED and not event.is_aside]
    asks_once = len(no_speed) > MOST_ASKED_FOR_SPEED
    for event in events:
        asks_speed = not (asks_once and event.info.speed_source == Origin.ASSUMED)
        if event.version:
            yield from _about_copies(event, facts, with_versions)
        elif event.why or event.info.date_is_assumed or asks_speed:
            yield _about_event(event, facts, asks_speed)
    if asks_once:
        why = Message("question.many-speeds", events=len(no_speed))
        is_written = any(not (row["list"] or row["k"]) for row in facts.rows("Defaults"))
        names = [{"event": info.name} for info in no_speed]
        yield Question(
            "Defaults", {"question": why}, why, ("speed",), summary=why, is_written=is_written, evidence=lambda: names
        )


def event_row(info: EventInfo, facts: Facts) -> Row:
    """The event's own row of the sheet Events, which may be yet to be added."""
    row = _naming(info, facts)
    existing = [old for old in rows_about(info, facts) if not has_rivals(old) and old["row"] > 0]
    if existing and (existing[-1]["file"] or not row["file"]):
        return existing[-1]
    # A row with these cells may be there for an earlier event, whose file this one was saved over.
    is_taken = any((old["event"], old["file"]) == (row["event"], row["file"]) for old in rows_naming(info, facts))
    return row | {"version": info.digest} if is_taken and info.digest else row


def _naming(info: EventInfo, facts: Facts) -> Row:
    """The cells Event and File for the event. One that is joined from several files has no File."""
    return {"event": info.name, "file": file_as_kept(info.source.file, facts) if len(info.files) == 1 else None}


def _about_event(asked: EventQuestion, facts: Facts, asks_speed: bool) -> Question:
    """The question on what is unknown or undecided of one event."""
    info, why, keys, decisions = asked.info, asked.why, list[str](), [HOLD]
    row: Row = {"question": why or None}
    if code_of(why) == GAMES_A_ROUND:
        keys.append("games_a_round")
    elif not asked.is_aside:
        if info.date_is_assumed:
            keys += ["start", "end"]
            row["assumed_start"] = str(info.start) if info.start else Message("question.unknown")
        if info.speed_is_assumed:
            if asks_speed:
                keys.append("speed")
            row["assumed_speed"] = info.speed
        if needs_approval(code_of(why)):
            keys.append("approved")
        elif why:
            decisions.insert(0, AS_IT_STANDS)
    is_open = bool(keys or (why and not asked.is_aside))
    is_written = any(not has_rivals(old) for old in rows_about(info, facts))
    row |= {key: value for key, value in event_row(info, facts).items() if value is not None}
    return Question("Events", row, why, keys, decisions if is_open else (), asked.summary or why, is_written)


def _about_copies(asked: EventQuestion, facts: Facts, with_versions: bool) -> Iterator[Question]:
    """The question which copy counts. The others get a row too, so that any can be chosen in the workbook."""

    def row_of(info: EventInfo, version: str, why: Text) -> tuple[Row, bool]:
        if not with_versions:
            return {"question": why} | event_row(info, facts), bool(rows_about(info, facts))
        is_written = any(row["version"] == version for row in rows_naming(info, facts))
        return _naming(info, facts) | {"version": version, "question": why}, is_written

    row, is_written = row_of(asked.info, asked.version, asked.why)
    yield Question("Events", row, asked.why, (), (USE_THIS, SEPARATE, HOLD), asked.why, is_written, asked.evidence)
    if code_of(asked.why) != "event-twice":
        return
    for info, version in asked.rivals:
        why = Message("post.undecided", file=_naming(asked.info, facts)["file"] or asked.info.name)
        row, is_written = row_of(info, version, why)
        yield Question("Events", row, why, is_written=is_written)


def about_players(players: Iterable[PlayerQuestion], facts: Facts, most_for_k: int) -> Iterator[Question]:
    """A question for each player; but if more than `most_for_k` need a K, one question asks for all those.

    `players` are in date order.
    """
    rows = list(_uncovered((_filled(player._asdict()) for player in players), PlayerRows(())))
    lists = Counter(row["speed"] for row in rows if row["assumed_k"])
    if lists.total() > most_for_k:
        why = Message("question.many-k", players=lists.total())
        row = {"question": why, "list": min(lists) if len(lists) == 1 else ALL}
        is_written = any(old["list"] in (ALL, row["list"]) for old in facts.rows("Defaults"))
        yield Question("Defaults", row, why, ("k", "k_file"), is_written=is_written)
        rows = [row for row in rows if not row["assumed_k"]]
    unwritten = {id(row) for row in _uncovered(rows, PlayerRows(facts.rows("Players")))}
    for row in rows:
        keys = ("k", "born") if row["assumed_k"] else ("born", "title", "sex", "federation", "standard")
        yield Question("Players", row, row["question"], keys, is_written=id(row) not in unwritten)


def _filled(row: Row) -> Row:
    """The row with None in place of "" and NaN."""
    return {key: None if value == "" or value != value else value for key, value in row.items()}


def _uncovered(asked: Iterable[Row], known: PlayerRows) -> Iterator[Row]:
    """The `asked` rows that neither a `known` row nor an earlier one of these covers. They are added to `known`."""
    for row in asked:
        same = known.of(row["name"] or "", row["known_federation"] or "", row["known_id"] or "")
        if not any(_covers(old, row) for old in same):
            known.add(row)
            yield row


def _covers(old: Row, row: Row) -> bool:
    """Whether the `old` row, which is about the same name, already has a cell for the answer that `row` asks for."""
    same_event = old["event"] == row["event"]
    if same_event and old["date"] == row["date"] and old["no"] not in (None, row["no"]):
        return False  # a namesake
    same_list = old["speed"] in (None, row["speed"]) or (same_event and OTHER_LIST not in (old["speed"], row["speed"]))
    return not row["assumed_k"] or (old.get("k") is None and same_list)
