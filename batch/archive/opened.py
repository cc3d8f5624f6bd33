"""An archive read and replayed, or refused with every error that stops its lists."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.checks import UNKNOWN_FIELD, check_as_rated, check_people, long_gaps
from batch.archive.events import prepared_events
from batch.archive.listed import official_files, read_listed
from batch.archive.people import People, find_people
from batch.archive.period import RatingsUsed
from batch.archive.placing import place
from batch.archive.published import events_on, published_months
from batch.archive.replay import Replay
from batch.archive.settings import EVENTS, Settings, read_settings
from batch.editions.choice import edition_for
from batch.facts.decisions import adjustments
from batch.facts.layout import DEFAULT_NAME
from batch.inbox.copies import copies_in_archive
from batch.model.book import Book
from batch.model.messages import Message
from batch.model.problems import WARNING, Problem, by_severity, refuse_errors
from batch.prepare.desk import Desk, Keeping, Options, open_desk

# What the officer must settle before publishing, by the code of a problem or of its variant.
_BARS = {
    "identity-open": "unsettled.identities",
    "date-assumed": "unsettled.dates",
    "speed-assumed": "unsettled.speeds",
    UNKNOWN_FIELD: "unsettled.ratings",
}
# An event that is on a published list stays there, though these would now stop it.
_FORGIVEN = ("no-ratings.lists", "unclear-player", "unreadable-name.missing")


def bar_of(found: Problem) -> str | None:
    return _BARS.get(found.message.code) or _BARS.get(found.code)


@dataclass(frozen=True)
class Opened:
    settings: Settings
    desk: Desk
    book: Book
    events: pd.DataFrame
    people: People
    problems: list[Problem]

    @property
    def unsettled(self) -> tuple[Message, ...]:
        """What bars publishing. It is whole only after `replay`."""
        counts = Counter(map(bar_of, self.problems))
        return tuple(Message(code, count=counts[code]) for code in _BARS.values() if counts[code])

    def replay(self, last: int | None = None, keep: np.ndarray | None = None) -> dict[str, Replay]:
        """Every list up to its newest month, or to `last` if that is later. `keep` marks whose games to keep.

        Adds the problems that only the ratings show. Raises Refusal.
        """
        replays: dict[str, Replay] = {}
        adjusted = list(adjustments(self.desk.facts, self.settings.speeds))
        for speed in self.settings.speeds:
            own = [one for one in adjusted if one.speed == speed]
            replays[speed] = Replay(
                self.settings, self.book, self.events, self.people, speed, own, replays.get("standard")
            )
        newest = max(self.newest(replay) for replay in replays.values())
        seats = self.book.players
        # So it stays for a seat without a game, whose rating raises no doubt.
        used = RatingsUsed(seats["rating"].to_numpy().copy(), np.ones(len(seats), dtype=bool))
        for replay in replays.values():
            replay.run(max(newest, last or newest), used, keep)
        found = _forgiven(check_as_rated(self.book, self.people, used, self.desk), self.book, self.settings)
        self.problems[:] = by_severity([*self.problems, *found])
        refuse_errors(self.problems)
        return replays

    def newest(self, replay: Replay) -> int:
        return max([replay.newest, *published_months(self.settings, replay.speed)])


def open_archive(folder: Path, facts_path: Path | None = None) -> Opened:
    settings = read_settings(folder)
    desk = open_desk(Options(facts=facts_path or folder / DEFAULT_NAME))
    keeping = Keeping(folder, folder / EVENTS, settings.rules, settings.speeds)
    desk = replace(desk, keeping=keeping, reading=replace(desk.reading, hashed=False))
    national = desk.wants_national(edition_for(settings.rules, settings.speeds[0], None, None, folder))
    openings = ((speed, settings.lists[speed]) for speed in settings.speeds)
    lists = [
        read_listed(folder / opening.file, speed, opening.month, desk.reading, national) for speed, opening in openings
    ]
    book, problems = prepared_events(desk, folder / EVENTS)
    events = place(book, settings)
    refuse_errors([*problems, *_forgiven(book.problems, book, settings)])
    for path, speed, month in official_files(settings):
        everyone = pd.concat([book.players[["id", "name"]], *(listed.players[["id", "name"]] for listed in lists)])
        known = (everyone["id"].unique().tolist(), everyone["name"][everyone["id"] == ""].unique().tolist())
        lists.append(read_listed(path, speed, month, desk.reading, national, known))
    people = find_people(book, events, lists, desk.facts)
    check_people(book, people)
    long_gaps(book, events, settings)
    problems += [*_forgiven(book.problems, book, settings), *(found for listed in lists for found in listed.problems)]
    problems += [*people.problems, *copies_in_archive(book, events)]
    refuse_errors(problems)
    return Opened(settings, desk, book, events, people, by_severity(problems))


def _forgiven(problems: list[list[Problem]], book: Book, settings: Settings) -> Iterator[Problem]:
    """Each event's problems in turn, less strictly for one that has been published."""
    names_on = cache(partial(events_on, settings))
    for at, (info, own) in enumerate(zip(book.infos, problems, strict=True)):
        for found in own:
            code = found.message.code
            if code in (*_FORGIVEN, UNKNOWN_FIELD) and any(
                info.name in names_on(info.speed, month) for month in book.games_of(at)["month"].unique()
            ):
                message = Message(found.code if code == UNKNOWN_FIELD else code, **found.message.params)
                found = replace(found, severity=WARNING, message=message)
            yield found
