"""Leaves out the games that the officer lists, as after a fair-play ruling."""

from functools import partial
from pathlib import Path

import pandas as pd

from batch.facts.layout import Facts, Row
from batch.model.book import Book
from batch.model.event import RULED_OUT
from batch.model.messages import Message
from batch.model.names import name_key
from batch.model.problems import NOTE
from batch.model.schemas import NOBODY
from batch.people.search import entries_meant

_SHEET = "Games left out"
_ALIKE = 90


def leave_out_ruled_games(book: Book, facts: Facts) -> None:
    """Both sides of each game go; with neither a round nor an opponent, all the player's games."""
    for row in facts.rows(_SHEET):
        named, reason = name_key(row["event"] or ""), row["reason"] or Message("game.no-reason")
        for at, info in enumerate(book.infos):
            is_meant = named in (name_key(info.name), name_key(Path(info.source.file).name))
            if row["date"] not in (None, info.start) or not (is_meant or _nearly(named, name_key(info.name))):
                continue
            chosen, report = _games_of(book, at, row), partial(facts.problem, _SHEET, row["row"])
            if is_meant and len(chosen):
                book.leave_out(chosen, Message(RULED_OUT, reason=reason))
                book.problems[at].append(
                    report("games-left-out.ruling", severity=NOTE, games=len(chosen) // 2, reason=reason)
                )
            elif is_meant:
                book.problems[at].append(report("bad-facts.no-game", event=info.name))
            elif len(chosen):
                book.problems[at].append(report("facts-unused.event", event=info.name, named=row["event"] or ""))


def _nearly(named: str, own: str) -> bool:
    from rapidfuzz import fuzz

    return set(named.split()) <= set(own.split()) or fuzz.ratio(named, own) >= _ALIKE


def _games_of(book: Book, event: int, row: Row) -> pd.Index:
    players, games = book.players_of(event), book.games_of(event)
    chosen = (games["opponent"] != NOBODY) & bool(row["player"] or row["round"])
    if row["round"]:
        chosen &= games["round"] == row["round"]
    for who in filter(None, (row["player"], row["opponent"])):
        entries = players.index[entries_meant(players, who)]
        chosen &= games["player"].isin(entries) | games["opponent"].isin(entries)
    return games.index[chosen]
