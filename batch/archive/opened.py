"""An archive read and replayed, or refused with every error that stops its lists."""

from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.book import Book, read_book
from batch.archive.checks import check_book, long_gaps
from batch.archive.listed import official_files, read_listed
from batch.archive.months import first_day
from batch.archive.people import People, find_people
from batch.archive.published import published_months
from batch.archive.replay import Replay
from batch.archive.settings import Settings, read_settings
from batch.editions.choice import edition_for
from batch.facts.layout import DEFAULT_NAME, Facts
from batch.model.ledger import SIDES
from batch.model.problems import Problem, Refusal, by_severity, count_of, has_error
from batch.prepare.desk import Options, open_desk


@dataclass(frozen=True)
class Archive:
    settings: Settings
    facts: Facts
    people: People
    problems: list[Problem]
    unsettled: tuple[str, ...]  # what the officer must decide before publishing

    @property
    def book(self) -> Book:
        return self.people.book

    def replay(self, last: int | None = None, keep: np.ndarray | None = None) -> dict[str, Replay]:
        """Every list up to its newest month, or to `last` if that is later. `keep` marks whose games to keep."""
        replays: dict[str, Replay] = {}
        for speed in self.settings.speeds:
            replays[speed] = Replay(self.settings, self.people, self.facts, speed, replays.get("standard"), keep)
        newest = max(self.newest(replay) for replay in replays.values())
        for replay in replays.values():
            replay.run(max(newest, newest if last is None else last))
        return replays

    def newest(self, replay: Replay) -> int:
        return max([replay.newest, *published_months(self.settings, replay.speed)])


def open_archive(folder: Path, facts_path: Path | None = None) -> Archive:
    settings = read_settings(folder)
    desk = open_desk(Options(facts=facts_path or folder / DEFAULT_NAME))
    first_speed = settings.speeds[0]
    national = not edition_for(settings.rules, first_speed, None, None, folder).is_fide
    lists = [
        read_listed(folder / settings.lists[speed].file, speed, settings.lists[speed].month, desk.reading, national)
        for speed in settings.speeds
    ]
    book = read_book(settings, desk.facts, desk.reading, national)
    if has_error(book.problems):
        raise Refusal(*by_severity(book.problems))
    for path, speed, month in official_files(settings):
        everyone = pd.concat([book.seats[["id", "name"]], *(listed.players[["id", "name"]] for listed in lists)])
        known = (everyone["id"].unique().tolist(), everyone["name"][everyone["id"] == ""].unique().tolist())
        lists.append(read_listed(path, speed, month, desk.reading, national, known))
    people = find_people(book, lists, desk.facts)
    people = replace(people, book=_with_matches(people.book))
    problems = [*book.problems, *(found for listed in lists for found in listed.problems), *people.problems]
    problems += [*check_book(people.book, people.table), *_assumptions(people.book), *long_gaps(people.book, settings)]
    if has_error(problems):
        raise Refusal(*by_severity(problems))
    counts = {
        "open identity question": len(people.open),
        "assumed date": int((book.events["date_doubt"] != "").sum()),
        "assumed speed": int(book.events["speed_doubt"].sum()),
    }
    unsettled = tuple(count_of(count, what) for what, count in counts.items() if count)
    return Archive(settings, desk.facts, people, by_severity(problems), unsettled)


def _with_matches(book: Book) -> Book:
    """An event of two players is a match. Games that go by their own date make no event."""
    games, is_match = book.games, np.zeros(len(book.events), dtype=bool)
    if not book.events["by_game_date"].all():
        pair = pd.Series(
            np.minimum(*(games[side].to_numpy(np.int64) for side in SIDES)) << 32
            | np.maximum(*(games[side].to_numpy() for side in SIDES))
        )
        spread = pair.groupby(games["event"].to_numpy()).agg(["min", "max", "size"])
        is_match[spread.index] = (spread["min"] == spread["max"]) & (spread["size"] > 1)
    return replace(
        book, events=book.events.assign(is_match=is_match & ~book.events["by_game_date"].to_numpy(dtype=bool))
    )


def _assumptions(book: Book) -> list[Problem]:
    problems = []
    doubtful = book.events[(book.events["date_doubt"] != "") | book.events["speed_doubt"]]
    first_games = book.games.drop_duplicates("event").set_index("event") if len(doubtful) else book.games
    for event in doubtful.itertuples():
        source = book.sources[event.source]
        if event.date_doubt and event.Index in first_games.index:
            start, month = (
                date.fromordinal(first_games["start"][event.Index]),
                first_day(first_games["month"][event.Index]),
            )
            message = f"{event.name}: {event.date_doubt}. It is taken to begin on {start}, and rated for {month:%B %Y}."
            problems.append(source.problem("date-assumed", message, hint="Give its start in the facts workbook."))
        if event.speed_doubt:
            message = f"{event.name} does not state its speed; {event.speed} is assumed."
            hint = "Give it in the facts workbook, or move the file into a folder named for the speed."
            problems.append(source.problem("speed-assumed", message, hint=hint))
    return problems
