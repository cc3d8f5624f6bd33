"""What a run had to assume, as new rows of the workbook."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import NamedTuple

from batch.facts.events import event_answer, file_as_kept
from batch.facts.layout import OTHER_LIST, SUGGESTIONS, Facts, Row
from batch.facts.players import PlayerRows
from batch.facts.writing import add_to_facts
from batch.model.event import EventInfo
from batch.model.messages import Message, Text
from batch.model.names import fold
from batch.people.seats import Doubt
from batch.reports.words import say, words


class PlayerQuestion(NamedTuple):
    """The fields are the sheet's. What is unknown may be "" or NaN."""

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


def ask(
    facts: Facts,
    players: Iterable[PlayerQuestion] = (),
    events: Iterable[EventInfo] = (),
    columns: Mapping[str, str] | None = None,
    doubts: Iterable[Doubt] | None = None,
) -> int:
    """Adds the rows that the workbook lacks, and returns their number. Raises Refusal if it cannot.

    `players` are in date order. Only an archive has `doubts`, and its sheets.
    """
    kept = {fold(heading): means for heading, means in facts.columns.items()}
    rows = {
        "Identities": [_identity_row(doubt) for doubt in doubts or () if doubt.row is None],
        "Players": list(_unasked((_filled(one._asdict()) for one in players), facts)),
        "Events": [_event_row(info, facts) for info in events if not event_answer(info, facts).row],
        "Columns": [
            {"heading": key, "means": means} for key, means in (columns or {}).items() if kept.get(fold(key)) != means
        ],
    }
    if added := sum(map(len, rows.values())):
        add_to_facts(facts.path, rows, for_archive=doubts is not None)
    return added


def start_workbook(facts: Facts, columns: Mapping[str, str]) -> None:
    """With an archive's sheets."""
    add_to_facts(
        facts.path, {"Columns": [{"heading": key, "means": means} for key, means in columns.items()]}, for_archive=True
    )


def _filled(row: Row) -> Row:
    return {
        key: words(value) if isinstance(value, Message) else None if value == "" or value != value else value
        for key, value in row.items()
    }


def _event_row(info: EventInfo, facts: Facts) -> Row:
    return {
        "event": info.name,
        "file": file_as_kept(info.source.file, facts),
        "assumed_start": str(info.start or say("question.unknown")) if info.date_is_assumed else None,
        "assumed_speed": info.speed if info.speed_is_assumed else None,
    }


def _identity_row(doubt: Doubt) -> Row:
    seat = doubt.seat
    who = {"name": seat.name, "known_id": seat.id, "known_federation": seat.federation, "born": seat.born}
    where = {"event": doubt.event, "no": seat.no if doubt.twice else None, "question": doubt.why}
    return _filled(who | where | dict(zip(SUGGESTIONS.values(), doubt.labels, strict=False)))


def _unasked(asked: Iterable[Row], facts: Facts) -> Iterator[Row]:
    """Without those that the workbook already has a blank cell for."""
    known = PlayerRows(facts.rows("Players"))
    for row in asked:
        same = known.of(row["name"] or "", row["known_federation"] or "", row["known_id"] or "")
        if not any(_covers(old, row) for old in same):
            known.add(row)
            yield row


def _covers(old: Row, row: Row) -> bool:
    same_event = old["event"] == row["event"]
    if same_event and old["date"] == row["date"] and old["no"] not in (None, row["no"]):
        return False  # a namesake
    same_list = old["speed"] in (None, row["speed"]) or (same_event and OTHER_LIST not in (old["speed"], row["speed"]))
    return not row["assumed_k"] or (old.get("k") is None and same_list)
