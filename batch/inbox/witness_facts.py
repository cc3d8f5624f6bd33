"""What an event's other witnesses tell of it besides its games: dates, speed and ratings."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from batch.inbox.file_comparison import compare, rating_differences, the_first_few
from batch.inbox.incoming import IncomingEvent
from batch.model.names import name_key
from batch.readers.layouts.player_lists import list_of_events

TIMING = ("speed", "speed_source", "time_control", "minutes", "first_moves", "coded_control")


def take_dates_and_speed(event: IncomingEvent) -> None:
    """Gives the event the dates and the speed that its own file lacks and its witnesses have."""
    info, rounds = event.info, event.games.rounds
    dated = [witness for witness in event.witnesses if not witness.info.date_is_assumed]
    covered = {number for witness in dated for number in witness.games.rounds}
    if info.date_is_assumed and dated and (not rounds or {min(rounds), max(rounds)} <= covered):
        days = [day for witness in dated for day in (witness.info.start, witness.info.end) if day]
        dates = {"start": min(days), "stated_start": min(days), "end": max(days), "date_doubt": ""}
        info = info.but(**dates, date_source=dated[0].info.date_source)
    timed = next((witness.info for witness in event.witnesses if witness.info.time_control), None)
    if timed and timed.speed and not info.speed:
        info = info.but(**{key: getattr(timed, key) for key in TIMING})
    event.info = info


def days_of_rounds(event: IncomingEvent) -> dict[int, date]:
    """Each round's first day, as the event's witnesses date its games. One day for all is only the event's first."""
    days: dict[int, int] = {}
    for witness in event.witnesses:
        sides = witness.file_events.games_of(witness.position)
        for number, day in set(zip(sides["round"].tolist(), sides["day"].tolist(), strict=True)):
            if number and day:
                days[number] = min(day, days.get(number, day))
    in_order = [days[number] for number in sorted(days)]
    if len(set(in_order)) < 2 or in_order != sorted(in_order):
        return {}
    return {number: date.fromordinal(day) for number, day in days.items()}


def take_ratings(event: IncomingEvent) -> None:
    """Takes the ratings that the event's own file lacks from a witness that has all, or reports those that differ."""
    rated = [witness for witness in event.witnesses if witness.games.has_ratings]
    for witness in rated:
        if not event.games.has_ratings:
            listed = list_of_events(witness.as_read(), witness.info.sha256)
            if set(event.games.name_keys) <= set(map(name_key, listed.names)):
                event.info = event.info.but(own_lists=(replace(listed, is_own=True),))
                return
        elif witness.info.start in (None, event.info.start) and (both := compare(witness, event)).other_ratings:
            differences = list(rating_differences(both))
            about = {"file": Path(event.info.source.file).name, "differences": the_first_few(differences)}
            event.problems.append(witness.info.source.problem("page-differs.ratings", **about))
            return
