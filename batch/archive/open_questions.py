"""What an archive has had to assume or to set aside, put to the officer."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from batch.archive.archive_checks import bar_of
from batch.archive.run_outcome import OpenArchive
from batch.facts.confirmations import TO_CONFIRM
from batch.facts.questions import (
    EventQuestion,
    PlayerQuestion,
    Question,
    about_events,
    about_identity,
    about_players,
    to_confirm,
)
from batch.facts.table_readings import about_readings
from batch.ledger.people import events_played
from batch.model.event import EventInfo, Source
from batch.model.file_roles import Role
from batch.model.messages import Message, code_of
from batch.model.months import first_day
from batch.model.problems import needs_approval, why_asked
from batch.people.seats import Doubt
from batch.period.placing import UNFINISHED
from batch.period.replay import Replay
from batch.readers.containers.grid import clean

_MOST_ASKED_FOR_K = 25  # an officer would rather name a list or a default than type more
_LAST_EVENTS = 3
_WHY = Message("question.k")


def questions_of(archive: OpenArchive) -> list[Question]:
    """Everything that the officer is asked. The questions that bar publishing come first."""
    facts = archive.context.facts
    players = [player for replay in archive.replays.values() for player in _assumed_k(replay)]
    players.sort(key=lambda player: player.date or date.min)
    return [
        *about_readings(archive.problems, facts),
        *(to_confirm(problem, facts) for problem in archive.problems if problem.code == TO_CONFIRM),
        *(about_identity(doubt, partial(_evidence, doubt, archive)) for doubt in archive.people.doubts),
        *about_events(_events(archive), facts, with_versions=True),
        *about_players(players, facts, _MOST_ASKED_FOR_K),
    ]


def _events(archive: OpenArchive) -> Iterator[EventQuestion]:
    """What is open about the files, about the events that are rated, and about those with an error."""
    yield from archive.inbox.questions()
    for info, problems, event in zip(archive.events.infos, archive.events.problems, archive.incoming, strict=True):
        if event.role == Role.ERROR or not problems:
            continue
        unfinished = (problem.message.params["why"] for problem in problems if problem.message.code == UNFINISHED)
        why = next(unfinished, "") or why_asked(problems)
        barring = [problem.message for problem in problems if bar_of(problem) and problem.code != TO_CONFIRM]
        if info.date_is_assumed or info.speed_is_assumed or why:
            yield EventQuestion(info, why, summary=barring[0] if barring else why)

    # A faulty file gets a row, so that it can be held back with one choice.
    faulty = [event for event in archive.inbox.events if event.role == Role.ERROR]
    yield from (EventQuestion(event.info, event.reason, is_aside=True) for event in faulty)
    with_events = {file for event in faulty for file in event.info.files}
    for filed in archive.files:
        if filed.role == Role.ERROR and filed.file not in with_events and not needs_approval(code_of(filed.reason)):
            info = EventInfo(Source(filed.file), clean(Path(filed.file).name))
            yield EventQuestion(info, filed.reason, is_aside=True)


def _assumed_k(replay: Replay) -> list[PlayerQuestion]:
    """Each player at the first period in which an assumed K moved their rating, from the newest published one on.

    Once there is a default K, the published one is left out: it keeps its K, and no later list needs an answer.
    """
    newest = max(replay.plan.published, default=replay.calendar.opening)
    if replay.plan.rules.default_k and replay.plan.published:
        newest += 1
    first: dict[int, int] = {}  # by person, that period's month
    for month in replay.months:
        if month < newest:
            continue
        record = replay.months[month]
        for person in sorted(record.assumed_k):
            if record.change[person]:
                first.setdefault(person, month)
    who = [replay.people.table[key].to_numpy() for key in ("name", "federation", "id")]
    asked = []
    for person, month in first.items():
        record, day = replay.months[month], first_day(replay.calendar.before(month))
        name, federation, known_id = (column[person] for column in who)
        rating, k = float(np.fmax(record.previous[person], record.joined_at[person])), record.assumed_k[person]
        asked.append(PlayerQuestion(name, federation, known_id, "", np.nan, day, replay.speed, rating, _WHY, k))
    return asked


def _evidence(doubt: Doubt, archive: OpenArchive) -> list[dict[str, Any]]:
    """What helps to tell who is in a doubtful seat: the facts of the seat, and then of each suggested person."""
    seat, seats, people = doubt.seat, archive.events.players, archive.people
    asked = {"name": seat.name, "id": seat.id, "federation": seat.federation, "born": seat.born}
    evidence = [asked | _of_seats(seats.loc[[seat.Index]], doubt, archive, [])]
    for label in doubt.labels:
        person = people.register.root(next(iter(people.register.find(label)), -1))
        published = [
            (str(date.fromordinal(day)), name) for day, name in events_played(archive.published.ledger, person)
        ]
        known = people.table.iloc[person][["name", "id", "federation", "born"]].to_dict()
        known |= _of_seats(seats[people.of_seat == person], doubt, archive, published)
        known["rating"] = _newest_rating(archive, person, archive.events.infos[seat.event].speed) or known["rating"]
        evidence.append(known)
    return evidence


def _newest_rating(archive: OpenArchive, person: int, speed: str) -> float | None:
    """The person's rating on the newest list of that speed; or else on that of another, if they have one."""
    replays = sorted(archive.replays.values(), key=lambda replay: replay.speed != speed)
    ratings = (replay.months[max(replay.months)].rating[person] for replay in replays)
    return next((rating for rating in ratings if not np.isnan(rating)), None)


def _of_seats(
    seats: pd.DataFrame, doubt: Doubt, archive: OpenArchive, published: list[tuple[str, str]]
) -> dict[str, Any]:
    """One player's last rating, club and events, and whether they met the doubtful seat.

    `published` are the start and the name of their events in the ledger.
    """
    infos, games = archive.events.infos, archive.events.games
    played = sorted({*published, *((str(infos[event].start or ""), infos[event].name) for event in seats["event"])})
    rating, club = seats["rating"][seats["rating"] > 0], seats["club"][seats["club"] != ""]
    return {
        "rating": rating.iloc[-1] if len(rating) else None,
        "club": club.iloc[-1] if len(club) else "",
        "events": played[-_LAST_EVENTS:],
        "met": bool(games["opponent"][games["player"] == doubt.seat.Index].isin(seats.index).any()),
    }
