"""Events that stand in more than one file. A run knows its players only by name; an archive knows who they are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from batch.model.book import Book, mixed, recurs
from batch.model.event import EventInfo, was_played
from batch.model.names import name_key
from batch.model.problems import Problem
from batch.model.reasons import objects

# Two files are copies of one event if they share this much of the smaller one's games. Fewer can be alike by chance.
_COPY_SHARE, _TELLING_GAMES = 0.8, 6
_MOST = 200


def game_marks(players: pd.DataFrame, games: pd.DataFrame) -> np.ndarray:
    """A number for each game that was played, the same in any copy of the event; sorted."""
    played, keys = games[games["played"]], players["name"].map(name_key).to_dict()
    sides = zip(played["player"].map(keys), played["opponent"].map(keys), played["outcome"], strict=True)
    meetings = Counter(side for side in sides if side[0] < side[1])
    return np.sort(
        pd.util.hash_array(objects([f"{side} {at}" for side, count in meetings.items() for at in range(count)]))
    )


def copies_in_run(infos: Sequence[EventInfo], marks: Sequence[np.ndarray]) -> tuple[set[int], list[Problem]]:
    """Those to leave out: only exact copies, since of two that differ nothing tells which is the corrected one."""
    left_out, problems = set(), {}
    for (later, earlier), shared in _marks_in_common(marks).items():
        one, other, sizes = infos[later], infos[earlier], (len(marks[later]), len(marks[earlier]))
        if shared == max(sizes):
            if (one.name, one.start, one.speed) == (other.name, other.start, other.speed):
                left_out.add(later)
            problems[later] = one.source.problem(
                "repeated-event.once" if later in left_out else "repeated-event.twice", file=other.source.file
            )
        elif shared >= max(_TELLING_GAMES, _COPY_SHARE * min(sizes)) and one.speed == other.speed:
            problems.setdefault(
                later, one.source.problem("repeated-event.version", games=shared, size=sizes[0], file=other.source.file)
            )
    return left_out, [problems[at] for at in sorted(problems)]


def _marks_in_common(marks: Sequence[np.ndarray]) -> dict[tuple[int, int], int]:
    """By the positions of a later and an earlier event, for those that may be copies."""
    sizes = list(map(len, marks))
    results = np.concatenate(marks)
    order = np.argsort(results, kind="stable")
    results, owners = results[order], np.repeat(np.arange(len(sizes)), sizes)[order]
    shared = {}
    for later, own in enumerate(marks):
        spans = zip(results.searchsorted(own), results.searchsorted(own, "right"), strict=True)
        counts = np.bincount(np.concatenate([[later], *(owners[first:end] for first, end in spans)]))[:later]
        for earlier in np.flatnonzero((counts > 0) & (counts >= _COPY_SHARE * np.minimum(sizes[:later], sizes[later]))):
            shared[later, int(earlier)] = int(counts[earlier])
    return shared


def copies_in_archive(book: Book, events: pd.DataFrame) -> Iterator[Problem]:
    """The same event from two files would be rated twice, also if one is a corrected or an unfinished copy."""
    if events["table"].nunique() < 2:
        return
    games = book.games[was_played(book.games) & (book.games["person"] < book.games["other"])]
    digest = mixed(
        games["person"],
        games["outcome"].cat.codes,
        games["other"],
        book.spread(pd.factorize(events["speed"])[0], games),
    )
    sums = pd.Series(digest >> np.uint64(32), games.index).groupby(games["event"]).agg(["sum", "size"])
    played = events.join(sums, how="inner")
    found: dict[tuple[int, int], tuple[str, int]] = {}
    for rows, keys, code in (
        (played[played["start"] > 0], ["speed", "start", "name"], "repeated-event.name"),
        (played[played["size"] >= _TELLING_GAMES], ["sum", "size"], "repeated-event.games"),
    ):
        for _, alike in rows[rows.duplicated(keys, keep=False)].groupby(keys):
            found |= {(alike.index[0], other): (code, 0) for other in alike.index[1:]}
    for pair, shared in _games_in_common(games, digest, events["table"].to_numpy()).items():
        names, sizes = (played[key][list(pair)] for key in ("name", "size"))
        if shared >= _COPY_SHARE * sizes.min() and (shared >= _TELLING_GAMES or names.nunique() == 1):
            found[pair] = ("event-twice", shared)
        elif shared >= _TELLING_GAMES // 2:
            found[pair] = ("repeated-event.some", shared)
    apart = [
        (book.infos[first], book.infos[other], *what)
        for (first, other), what in found.items()
        if events["table"][first] != events["table"][other]
    ]
    for first, other, code, shared in sorted(apart, key=lambda item: item[2])[:_MOST]:
        yield other.source.problem(
            code, event=other.name, games=shared, other=first.name, file=Path(first.source.file).name
        )


def _games_in_common(games: pd.DataFrame, digest: np.ndarray, table: np.ndarray) -> dict[tuple[int, int], int]:
    """By two events of different files. One file may date a game by its event's start, the other by its day."""
    counts = []
    for when in (games["start"], games["day"].where(games["day"] > 0, games["start"])):
        key = mixed(digest, when.to_numpy())
        rows = pd.DataFrame({"key": key, "event": games["event"].to_numpy()})
        rows = rows[recurs(key)]
        rows = rows.assign(meeting=rows.groupby(["key", "event"]).cumcount(), source=table[rows["event"]])
        pairs = rows.merge(rows, on=["key", "meeting"])
        counts.append(pairs[pairs["source_x"] < pairs["source_y"]].groupby(["event_x", "event_y"]).size())
    return dict(pd.concat(counts).groupby(level=[0, 1]).max().items())
