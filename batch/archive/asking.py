"""An archive's open questions, as rows and answers in its facts workbook."""

from datetime import date

import numpy as np

from batch.archive.months import first_day
from batch.archive.opened import Archive
from batch.archive.replay import Replay
from batch.facts.answers import event_row, file_as_kept
from batch.facts.layout import SUGGESTIONS, Row
from batch.facts.questions import new_rows
from batch.facts.writing import add_to_facts
from batch.model.event import EventInfo

MOST_K_QUESTIONS = 2000  # beyond this, a column K in the opening list is the cure
_FIRST_SUGGESTION = next(iter(SUGGESTIONS))


def ask(archive: Archive, replays: dict[str, Replay]) -> int:
    """Adds the rows that the workbook lacks, and returns their number. Raises Refusal if it cannot."""
    players = sorted((row for replay in replays.values() for row in _assumed_k(replay)), key=lambda row: row["date"])
    rows = new_rows(players, _assumed_events(archive), archive.facts, {})
    if unasked := [row for row in archive.people.open if row["row"] is None]:
        rows["Identities"] = unasked
    if rows:
        add_to_facts(archive.facts.path, rows, for_archive=True)
    return sum(map(len, rows.values()))


def accept_suggestions(archive: Archive) -> int:
    """Answers every open row of the sheet with its first suggestion, except among namesakes."""
    on_sheet = {row["row"]: row for row in archive.facts.rows("Identities")}
    first = SUGGESTIONS[_FIRST_SUGGESTION]
    clear = [row for row in archive.people.open if row["is_clear"] and row["row"] and on_sheet[row["row"]][first]]
    if clear:
        answers = {("Identities", row["row"], "decision"): _FIRST_SUGGESTION for row in clear}
        add_to_facts(archive.facts.path, {}, for_archive=True, answers=answers)
    return len(clear)


def _assumed_events(archive: Archive) -> list[Row]:
    book, rows = archive.book, []
    for event in book.events[(book.events["date_doubt"] != "") | book.events["speed_doubt"]].itertuples():
        source = book.sources[event.source]
        if event_row(EventInfo(source, event.name), archive.facts) is None:
            start = str(date.fromordinal(event.start)) if event.start else "unknown"
            rows.append(
                {
                    "event": event.name,
                    "file": file_as_kept(source.file, archive.facts),
                    "assumed_start": start if event.date_doubt else None,
                    "assumed_speed": event.speed if event.speed_doubt else None,
                }
            )
    return rows


def _assumed_k(replay: Replay) -> list[Row]:
    """Each player at the first period in which an assumed K moved their rating."""
    rows: dict[int, Row] = {}
    people = replay.people.table
    for month, record in replay.months.items():
        before = replay.months.get(month - replay.calendar.period)
        if before is None:
            continue
        standing = before.standing.where(before.standing["rating"].notna(), record.standing, axis=0)
        for person in np.flatnonzero(standing["k_assumed"].to_numpy(dtype=bool) & (record.games > 0))[
            :MOST_K_QUESTIONS
        ].tolist():
            if person not in rows and len(rows) < MOST_K_QUESTIONS:
                rows[person] = {
                    "name": people["name"].iat[person] or None,
                    "known_federation": people["federation"].iat[person] or None,
                    "known_id": people["id"].iat[person] or None,
                    "event": None,
                    "no": None,
                    "date": first_day(before.month),
                    "speed": replay.speed,
                    "rating": float(np.fmax(record.previous[person], record.joined_at[person])),
                    "question": "age or number of rated games unknown",
                    "assumed_k": float(standing["k"].iat[person]),
                }
    return list(rows.values())
