"""What a run had to assume, as new rows of the workbook."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import NamedTuple

from batch.facts.events import event_answer, file_as_kept
from batch.facts.layout import ALL, OTHER_LIST, SUGGESTIONS, Facts, Row
from batch.facts.players import PlayerRows
from batch.facts.writing import add_to_facts
from batch.model.event import EventInfo, Origin
from batch.model.messages import Message, Text
from batch.model.names import fold
from batch.people.seats import Doubt
from batch.reports.words import say, words

MOST_ASKED_FOR_SPEED = 5  # for more events than these, one row asks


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


class EventQuestion(NamedTuple):
    info: EventInfo
    why: Text = ""  # what calls for a decision
    is_aside: bool = False  # so that its date and speed do not matter yet


class Questions(NamedTuple):
    """`players` are in date order; if more than `most_for_k` need a K, one row asks for them all. Only an archive has
    `doubts`, and its sheets.
    """

    players: Iterable[PlayerQuestion] = ()
    events: Iterable[EventQuestion] = ()
    most_for_k: int = 0
    doubts: Iterable[Doubt] | None = None


def ask(facts: Facts, questions: Questions, columns: Mapping[str, str] | None = None) -> int:
    """Adds the rows that the workbook lacks, and returns their number. Raises Refusal if it cannot."""
    players, events, most_for_k, doubts = questions
    kept = {fold(heading): means for heading, means in facts.columns.items()}
    of_players, for_all_players = player_rows(players, facts, most_for_k)
    of_events, for_all_events = event_rows(events, facts)
    rows = {
        "Identities": [identity_row(doubt) for doubt in doubts or () if doubt.row is None],
        "Players": of_players,
        "Events": of_events,
        "Defaults": [*for_all_events, *for_all_players],
        "Columns": [
            {"heading": key, "means": means} for key, means in (columns or {}).items() if kept.get(fold(key)) != means
        ],
    }
    if added := sum(map(len, rows.values())):
        add_to_facts(facts.path, rows, for_archive=doubts is not None)
    return added


def start_workbook(facts: Facts, columns: Mapping[str, str], default_k: int | None) -> None:
    """With an archive's sheets."""
    rows: dict[str, list[Row]] = {
        "Columns": [{"heading": key, "means": means} for key, means in columns.items()],
        "Defaults": [{"question": say("question.default-k"), "k": default_k}] if default_k else [],
    }
    if any(rows.values()) or not facts.path.exists() or "Identities" not in facts.sheets:
        add_to_facts(facts.path, rows, for_archive=True)


def _filled(row: Row) -> Row:
    return {
        key: words(value) if isinstance(value, Message) else None if value == "" or value != value else value
        for key, value in row.items()
    }


def player_rows(players: Iterable[PlayerQuestion], facts: Facts, most_for_k: int) -> tuple[list[Row], list[Row]]:
    """The rows of the sheets Players and Defaults."""
    rows = list(_unasked((_filled(one._asdict()) for one in players), facts))
    lists = Counter(row["speed"] for row in rows if row["assumed_k"])
    if lists.total() <= most_for_k:
        return rows, []
    for_all = {
        "question": say("question.many-k", players=lists.total()),
        "list": min(lists) if len(lists) == 1 else ALL,
    }
    is_asked = any(row["list"] in (ALL, for_all["list"]) for row in facts.rows("Defaults"))
    return [row for row in rows if not row["assumed_k"]], [for_all] * (not is_asked)


def event_rows(events: Iterable[EventQuestion], facts: Facts) -> tuple[list[Row], list[Row]]:
    """The rows of the sheets Events and Defaults."""
    asked = list(events)
    silent = sum(one.info.speed_source == Origin.ASSUMED and not one.is_aside for one in asked)
    rows: dict[tuple[str, str | None], Row] = {}
    for info, why, is_aside in (one for one in asked if not event_answer(one.info, facts).row):
        in_default = info.speed_source == Origin.ASSUMED and silent > MOST_ASKED_FOR_SPEED
        if in_default and not why and not info.date_is_assumed:
            continue
        file = file_as_kept(info.source.file, facts) if len(info.files) == 1 else None
        row = rows.setdefault((info.name, file), {"event": info.name, "file": file, "question": words(why) or None})
        if not is_aside:
            row["assumed_start"] = str(info.start or say("question.unknown")) if info.date_is_assumed else None
            row["assumed_speed"] = info.speed if info.speed_is_assumed else None
    is_new = silent > MOST_ASKED_FOR_SPEED and all(row["list"] or row["k"] for row in facts.rows("Defaults"))
    return list(rows.values()), [{"question": say("question.many-speeds", events=silent)}] * is_new


def identity_row(doubt: Doubt) -> Row:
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
