"""Every event of an archive in one table, with what has become of it."""

from collections.abc import Iterator

import pandas as pd

from batch.archive.archive_checks import bar_of
from batch.archive.run_outcome import OpenArchive
from batch.facts.event_answers import event_answer
from batch.inbox.incoming import IncomingEvent
from batch.model.event import EventInfo, was_played
from batch.model.file_roles import Role
from batch.model.schemas import ON_NO_LIST
from batch.prepare.date_and_speed import with_dates

OPEN, ASKED, FAULTY, HELD, PUBLISHED = "open", "asked", "faulty", "held", "published"
_MOST_PRESSING_FIRST = pd.CategoricalDtype([HELD, FAULTY, ASKED, OPEN, PUBLISHED], ordered=True)


def event_states(archive: OpenArchive) -> pd.DataFrame:
    """The table `archive-events`, by start. Only an event that is in the ledger shows its number."""
    table = numbered_states(archive)
    in_ledger = table["number"].isin([version.info.number for version in archive.versions])
    return table.assign(number=table["number"].where(in_ledger))


def numbered_states(archive: OpenArchive) -> pd.DataFrame:
    """Every event with its number in this run, by start. An event has the most pressing state of any of its files."""
    rows = [*_of_published_versions(archive), *_of_rated_events(archive)]
    rows += _of_files_aside(archive, {row["number"] for row in rows})
    files = pd.DataFrame(rows, columns=["number", "event", "start", "speed", "games", "state"])
    files["state"] = files["state"].mask(files["number"].isin(archive.window.held), HELD).astype(_MOST_PRESSING_FIRST)
    # Sorted, the first is the earliest. `min` of texts would be a call for each event.
    starts = files[files["start"] != ""].sort_values("start").groupby("number")["start"].first()
    table = files.groupby("number", as_index=False).agg(
        event=("event", "last"),
        speed=("speed", "last"),
        games=("games", "sum"),
        state=("state", "min"),
    )
    table.insert(2, "start", starts.reindex(table["number"]).fillna("").to_numpy())
    return table.astype({"state": str}).sort_values(["start", "event"], kind="stable", ignore_index=True)


def _of_published_versions(archive: OpenArchive) -> Iterator[dict[str, object]]:
    """A row for each version in the ledger that has games on a list."""
    window = archive.window
    for version in archive.versions:
        if not version.lists:
            continue
        lists = window.replaced.get(version.id, version.lists)
        is_listed = all(archive.published.has(version.info.speed, month) for month in lists)
        row = _row(version.info, sum(lists.values()), PUBLISHED if is_listed else OPEN)
        is_outdated = not lists or version.id in window.touched
        if is_outdated and version.info.number not in window.held:
            row["start"] = ""  # this run has a newer one
        yield row


def _of_rated_events(archive: OpenArchive) -> Iterator[dict[str, object]]:
    """A row for each event of this run. The games of one that is in the ledger are counted in its version's row."""
    events = archive.events
    games = events.count(events.games, was_played(events.games) & (events.games["month"] != ON_NO_LIST)) // 2
    with_doubts = {doubt.seat.event for doubt in archive.people.doubts}
    for event, (info, incoming) in enumerate(zip(events.infos, archive.incoming, strict=True)):
        is_asked = event in with_doubts or any(map(bar_of, events.problems[event]))
        if incoming.role == Role.ERROR:
            yield _row(info, 0 if incoming.info.published_on else len(incoming.games.marks), FAULTY)
        elif event < len(archive.window.versions):
            yield _row(info, 0, ASKED if is_asked else PUBLISHED)
        else:
            yield _row(info, games[event], ASKED if is_asked else OPEN)


def _of_files_aside(archive: OpenArchive, listed: set[object]) -> list[dict[str, object]]:
    """Rows for the files that are not rated. `listed` are the numbers of the events that have a row already.

    A file that waits for an answer marks its event. One that is held back shows only if nothing else does.
    """
    rows, rated = [], set(archive.incoming)
    for event in sorted(archive.inbox.numbered, key=lambda event: not event.question):
        number, state = event.info.number, _state_of(event)
        if event in rated or not state or (number in listed and state == HELD):
            continue
        row = _row(_as_answered(event, archive), len(event.games.marks), state)
        rows.append(row if number not in listed else {"number": number, "games": 0, "state": state})
        listed.add(number)
    return rows


def _state_of(event: IncomingEvent) -> str:
    if event.question:
        return ASKED
    return {Role.ERROR: FAULTY, Role.HELD: HELD}.get(event.role, "")


def _as_answered(event: IncomingEvent, archive: OpenArchive) -> EventInfo:
    """The info of an event that was never prepared, with the officer's dates, name and speed."""
    answer = event_answer(event.info, archive.context.facts)
    info = with_dates(event.info, None, answer)
    return info.but(name=answer.name or info.name, speed=answer.speed or info.speed or archive.settings.speeds[0])


def _row(info: EventInfo, games: int, state: str) -> dict[str, object]:
    start = "" if info.date_is_assumed else str(info.start)
    return {
        "number": info.number,
        "event": info.name,
        "start": start,
        "speed": info.speed,
        "games": games,
        "state": state,
    }
