"""All of an archive's events in three tables: events, seats and games."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.ledgers import read_ledgers
from batch.archive.months import first_day
from batch.archive.placing import EVENTS, UNPLACED, place_games, settled_events
from batch.archive.settings import Settings
from batch.facts.layout import Facts
from batch.facts.rulings import without_ruled_out_games
from batch.inbox.files import find_inputs
from batch.model.event import Event, EventInfo, Source
from batch.model.ledger import GUEST_FACTS, SEAT_COLUMNS, SIDES, Ledger, ledger_games
from batch.model.problems import Problem, has_error
from batch.readers.options import ReadOptions


@dataclass(frozen=True)
class Book:
    """`events.source` and `seats.source` are positions in `sources`; `games.ruling` is one in `rulings`."""

    sources: list[Source]
    events: pd.DataFrame
    seats: pd.DataFrame
    games: pd.DataFrame
    rulings: list[str]
    problems: list[Problem]

    def source_of(self, event: int) -> Source:
        return self.sources[self.events["source"].iat[event]]


def read_book(settings: Settings, facts: Facts, reading: ReadOptions, national: bool) -> Book:
    folder = settings.folder / EVENTS
    files, problems = find_inputs([folder], refuse_skipped=True) if folder.is_dir() else ([], [])
    problems = [found for found in problems if found.code != "no-files"]
    sources: list[Source] = []
    parts: list[tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]] = []
    rulings, events_before, seats_before = [""], 0, 0
    for file in files:
        ledgers, found = read_ledgers(file, reading, national)
        problems += found
        for ledger in ledgers:
            events, found = settled_events(ledger, settings, facts)
            placed, misplaced = place_games(ledger, events, settings)
            problems += [*found, *misplaced, *_apply_rulings(ledger, events, facts, rulings)]
            games = ledger.games
            if parts:
                games = games.assign(
                    event=games["event"] + events_before, **{side: games[side] + seats_before for side in SIDES}
                )
            parts.append(
                (events.assign(source=len(sources)), ledger.seats.assign(source=len(sources)), games.assign(**placed))
            )
            sources.append(ledger.info.source)
            events_before, seats_before = events_before + len(events), seats_before + len(ledger.seats)
    events, seats, games = (_joined(tables) for tables in zip(*(parts or [_empty()]), strict=True))
    book = Book(sources, events, seats, games, rulings, problems)
    return book if has_error(problems) else _with_undated_placed(book, settings)


def _joined(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    tables = list(tables)
    return tables[0] if len(tables) == 1 else pd.concat(tables, ignore_index=True)


def _empty() -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    keys = ["name", "start", "end", "by_game_date", "date_doubt", "speed", "speed_doubt", "only_for", "rules", "source"]
    events = pd.DataFrame(columns=keys).astype(
        {"start": int, "end": int, "source": int, "by_game_date": bool, "speed_doubt": bool}
    )
    seats = pd.DataFrame(columns=[*SEAT_COLUMNS, "source"]).astype(
        dict.fromkeys(["born", *GUEST_FACTS], float) | {"source": int}
    )
    return events, seats, ledger_games({"a": []}).assign(month=0, basis=0, start=0)


def _apply_rulings(ledger: Ledger, events: pd.DataFrame, facts: Facts, rulings: list[str]) -> list[Problem]:
    problems: list[Problem] = []
    for number, games in ledger.games.groupby("event") if facts.rows("Games left out") else ():
        start = int(events["start"][number])
        info = EventInfo(ledger.info.source, events["name"][number], date.fromordinal(start) if start else None)
        sides = [
            games.assign(player=games[own], opponent=games[other], left_out="") for own, other in (SIDES, SIDES[::-1])
        ]
        ruled = without_ruled_out_games(Event(info, ledger.seats, pd.concat(sides, ignore_index=True)), facts)
        reasons = ruled.games["left_out"][: len(games)]
        rulings += sorted(set(reasons) - set(rulings))
        ledger.games.loc[games.index, "ruling"] = reasons.map(rulings.index).to_numpy(np.int16)
        problems += ruled.problems
    return problems


def _with_undated_placed(book: Book, settings: Settings) -> Book:
    """An event with no date goes on the newest list, as if it began on its period's first day."""
    games = book.games
    if not ((games["month"] == UNPLACED) | (games["start"] == 0)).any():
        return book
    games, speeds = games.copy(), book.events["speed"].to_numpy()[games["event"]]
    for speed in settings.speeds:
        calendar, own = settings.calendar(speed), speeds == speed
        unplaced = own & (games["month"] == UNPLACED)
        newest = max(int(games["month"][own].to_numpy().max(initial=UNPLACED)), calendar.opening + calendar.period)
        games.loc[unplaced, ["month", "basis", "start"]] = newest, newest - calendar.period, 0
    undated = games["start"] == 0
    games.loc[undated, "start"] = (
        games["basis"][undated].map(lambda month: first_day(month).toordinal()).astype(np.int32)
    )
    return replace(book, games=games)


def relative(source: Source, settings: Settings) -> str:
    """A file as the archive knows it, with no trace of where the archive lies."""
    return Path(source.file).relative_to(settings.folder).as_posix()
