"""Checks that need to know who is who: across files, and across spellings within one."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.book import Book
from batch.archive.months import month_name
from batch.archive.settings import Settings
from batch.model.event import COPY_SHARE, TELLING_GAMES
from batch.model.ledger import IS_PLAYED, SIDES
from batch.model.problems import Problem, count_of

_MOST = 200
_LONG_GAP_MONTHS = 10


def check_book(book: Book, people: pd.DataFrame) -> list[Problem]:
    return [*_own_opponents(book, people), *_paired_twice(book, people), *_repeated_events(book)]


def _at(book: Book, game: int, code: str, message: str) -> Problem:
    event, row, column = (book.games[key].iat[game] for key in ("event", "row_a", "column_a"))
    return book.source_of(event).problem(code, message, row, column)


def _own_opponents(book: Book, people: pd.DataFrame) -> Iterator[Problem]:
    games = book.games
    for game in np.flatnonzero(games["a"].to_numpy() == games["b"].to_numpy())[:_MOST]:
        who = people.iloc[games["a"].iat[game]]
        yield _at(book, game, "no-such-opponent", f"Both sides of this game are {who['name'] or who['id']}.")


def _repeats(key: np.ndarray) -> np.ndarray:
    """Whether each key has come before. Sorting shows that none has, faster than hashing does."""
    ordered, again = np.sort(key), np.zeros(len(key), dtype=bool)
    if len(shared := ordered[1:][ordered[1:] == ordered[:-1]]):
        candidates = np.flatnonzero(pd.Series(key).isin(shared))
        again[candidates] = pd.Series(key[candidates]).duplicated()
    return again


def _mixed(*columns: np.ndarray) -> np.ndarray:
    """One number for several; two rows share it only if they are alike, bar one chance in 10^19."""
    key = np.zeros(len(columns[0]), dtype=np.uint64)
    for column in columns:
        key ^= key >> np.uint64(29)
        key ^= column.astype(np.uint64, copy=False)
        key *= np.uint64(0x9E3779B97F4A7C15)
    return key


def _paired_twice(book: Book, people: pd.DataFrame) -> Iterator[Problem]:
    """In game lists; a crosstable's layout has been checked already."""
    games = book.games
    listed = (games["row_a"].to_numpy() == games["row_b"].to_numpy()) & IS_PLAYED[games["outcome_a"].to_numpy()]
    at = np.flatnonzero(listed)
    rows = slice(None) if listed.all() else at
    event, day, rounds, white, black, outcome = (
        games[key].to_numpy()[rows] for key in ("event", "day", "round", *SIDES, "outcome_a")
    )
    occasion = _mixed(event, day, rounds)
    again = _repeats(_mixed(occasion, white, black, outcome))
    for game, in_round in zip(at[again][:_MOST], rounds[again] > 0, strict=False):
        yield _at(book, game, "paired-twice" if in_round else "repeated-game", "This game is on an earlier row too.")
    if (numbered := (rounds > 0) & ~again).any():
        own, other = (
            np.concatenate([first[numbered], second[numbered]]) for first, second in ((white, black), (black, white))
        )
        seat = _mixed(np.tile(occasion[numbered], 2), own)
        if (twice := _repeats(seat)).any():
            twice = twice & ~_repeats(_mixed(seat, other))  # two games against one opponent may share a round
            for game, person in zip(np.tile(at[numbered], 2)[twice][:_MOST], own[twice], strict=False):
                who = people["name"].iat[person] or people["id"].iat[person]
                yield _at(book, game, "paired-twice", f"{who} has another opponent in this round too.")


def _repeated_events(book: Book) -> Iterator[Problem]:
    """The same event from two files would be rated twice, also if one is a corrected or an unfinished copy."""
    if len(book.sources) < 2:
        return
    games = book.games[IS_PLAYED[book.games["outcome_a"].to_numpy()]]
    low = (games["a"] < games["b"]).to_numpy()
    digest = _mixed(
        *(np.where(low, games[f"{key}a"], games[f"{key}b"]) for key in ("", "outcome_")),
        np.maximum(games["a"], games["b"]).to_numpy(),
        pd.factorize(book.events["speed"])[0][games["event"]],
    )
    sums = pd.Series(digest >> np.uint64(32), games.index).groupby(games["event"]).agg(["sum", "size"])
    events = book.events.join(sums, how="inner")
    found: dict[tuple[int, int], tuple[str, str]] = {}
    for rows, keys, what in (
        (events[events["start"] > 0], ["speed", "start", "name"], "the same name and date"),
        (events[events["size"] >= TELLING_GAMES], ["sum", "size"], "the same games"),
    ):
        for _, alike in rows[rows.duplicated(keys, keep=False)].groupby(keys):
            found |= {(alike.index[0], other): ("repeated-event", what) for other in alike.index[1:]}
    for pair, shared in _games_in_common(book, games, digest).items():
        names, sizes = (events[key][list(pair)] for key in ("name", "size"))
        is_copy = shared >= COPY_SHARE * sizes.min() and (shared >= TELLING_GAMES or names.nunique() == 1)
        if is_copy or shared >= TELLING_GAMES // 2:
            what = f"{count_of(shared, 'game')} with the same date, players and result"
            found[pair] = ("event-twice" if is_copy else "repeated-event", what)
    for (first, other), (code, what) in sorted(found.items(), key=lambda item: item[1][0])[:_MOST]:
        if events["source"][first] != events["source"][other]:
            file = Path(book.source_of(first).file).name
            message = f"{events['name'][other]} has {what} as {events['name'][first]} in {file}."
            yield book.source_of(other).problem(code, message)


def _games_in_common(book: Book, games: pd.DataFrame, digest: np.ndarray) -> dict[tuple[int, int], int]:
    """By two events of different files. One file may date a game by its event's start, the other by its day."""
    counts = []
    for when in (games["start"], games["day"].where(games["day"] > 0, games["start"])):
        key = _mixed(digest, when.to_numpy())
        rows = pd.DataFrame({"key": key, "event": games["event"].to_numpy()})
        rows = rows[rows["key"].isin(key[_repeats(key)])]
        rows = rows.assign(
            meeting=rows.groupby(["key", "event"]).cumcount(), source=book.events["source"].to_numpy()[rows["event"]]
        )
        pairs = rows.merge(rows, on=["key", "meeting"])
        counts.append(pairs[pairs["source_x"] < pairs["source_y"]].groupby(["event_x", "event_y"]).size())
    return dict(pd.concat(counts).groupby(level=[0, 1]).max().items())


def long_gaps(book: Book, settings: Settings) -> Iterator[Problem]:
    """A mistyped year puts an event on a list of its own, long after the others."""
    event, month = book.games["event"].to_numpy(), book.games["month"].to_numpy()
    for speed, opening in settings.lists.items():
        own = np.where((book.events["speed"] == speed).to_numpy()[event], month, opening.month)
        played = np.union1d(pd.unique(own), [opening.month])
        if len(played) > 1 and played[-1] - played[-2] - settings.calendar(speed).period >= _LONG_GAP_MONTHS:
            game = int(own.argmax())
            message = (
                f"{book.events['name'][event[game]]} is rated for {month_name(played[-1])}, and nothing"
                f" else after {month_name(played[-2])}."
            )
            yield _at(book, game, "long-gap", message)
