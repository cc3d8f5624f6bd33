"""Adds to an event the games that only its other witnesses have. Each keeps its place in its own file."""

import hashlib
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from batch.inbox.fingerprint import fingerprints
from batch.inbox.rounds import rows_taken, with_rows_after, without_round
from batch.inbox.shown_games import KnownGames, ShownGame, Witness
from batch.model.event import EventInfo, Source, of_players
from batch.model.events import Events
from batch.model.messages import Message
from batch.model.problems import ERROR, Problem
from batch.model.schemas import ENTRANTS, NOBODY, RATING_COLUMNS, SIDES, concatenated

_NO_RESULT = ["not paired", "unfinished"]


def add_games(known: KnownGames) -> None:
    """Makes the main witness's event the whole one, if other witnesses have added games."""
    added: dict[Witness, list[ShownGame]] = {}
    for game in known.games.values():
        if game.witness is not known.main:
            added.setdefault(game.witness, []).append(game)
    if not added:
        return
    main = known.main.event
    whole = _main_part(known)
    seats = {position: person.seat for position, person in enumerate(known.main.people)}  # by known person
    parts = list(_parts(main.info, 0))
    last_row = rows_taken(whole)
    for witness, games in added.items():
        part = witness.event.as_read()
        if last_row + rows_taken(part) >= np.iinfo(np.int32).max:
            whole.problems[0].append(witness.event.info.source.problem("too-large.parts"))
            break
        parts += _parts(witness.event.info, last_row)
        _add_part(whole, with_rows_after(part, last_row), known, games, seats)
        last_row += rows_taken(part)
        witness.event.whole, witness.event.reason = main, Message("post.adds", games=len(games))

    if main.info.is_game_list and whole.games["round"].all():
        whole.games = whole.games.sort_values("round", kind="stable", ignore_index=True)
    info = _info(main.info, [witness.event.info for witness in added], parts, whole)
    whole.infos = [info]
    rounds = set(whole.games["round"].tolist())
    if rounds >= set(range(1, max(rounds) + 1)):
        whole.problems = [[problem for problem in whole.problems[0] if problem.code != "rounds-missing"]]
    main.grow(whole, fingerprints(whole)[0])


def _main_part(known: KnownGames) -> Events:
    """The main witness's event, without the games that others have replaced. Its totals no longer hold."""
    main = known.main
    events = main.event.as_read()
    games = events.games
    if len(main.rounds) == 1:  # only its title may say which round it is
        games = games.assign(round=np.int16(min(main.rounds)))
    gone = games.index[[side for game in known.replaced if game.witness is main for side in game.sides]]
    cells = set(zip(games["row"][gone], games["column"][gone], strict=True))
    problems = [problem for problem in events.problems[0] if (problem.row, problem.column) not in cells]
    players = events.players.assign(rank=np.nan, printed_points=np.nan)
    return Events(events.infos, players, games.drop(gone), [problems])


def _parts(info: EventInfo, first: int) -> list[tuple[str, int, Source]]:
    """The name, the number that is added to the rows, and the source of each file that the event is read from."""
    if not info.parts:
        return [(info.name, first, info.source)]
    return [(name, first + own, source) for name, (own, source) in zip(info.parts, info.source.parts, strict=True)]


def _add_part(whole: Events, part: Events, known: KnownGames, games: list[ShownGame], seats: dict[int, int]) -> None:
    """Adds those games of one witness, their new players, and the byes of their rounds. `seats` gets the new ones."""
    witness = games[0].witness
    as_shown = {game.sides: game for game in witness.games}
    meant: dict[int, int] = {}  # by the witness's person, the known one
    for game in games:
        meant |= dict(zip(as_shown[game.sides][:2], game[:2], strict=True))
    meant = {own: people[0] for own, people in enumerate(known.compare(witness).people) if len(people) == 1} | meant
    newcomers = {person: witness.people[own].seat for own, person in meant.items() if person not in seats}
    newcomers = {person: seat for person, seat in newcomers.items() if any(person in game[:2] for game in games)}
    first_new = len(whole.players)
    seats |= {person: first_new + position for position, person in enumerate(newcomers)}
    new_seat = np.array([seats.get(meant.get(own, NOBODY), NOBODY) for own in witness.person_in_seat], dtype=np.int32)

    sides = part.games.assign(
        player=of_players(new_seat, part.games["player"], NOBODY).astype(np.int32),
        opponent=of_players(new_seat, part.games["opponent"], NOBODY).astype(np.int32),
        opponent_no=0,
        slot=part.games["slot"] + whole.games["slot"].max(),
    )
    if len(witness.rounds) < 2:
        sides["round"] = np.int16(min(witness.rounds, default=0))
    is_bye = (part.games["opponent"] == NOBODY) & (sides["player"] != NOBODY) & ~sides["outcome"].isin(_NO_RESULT)
    is_added = sides.index.isin([side for game in games for side in game.sides])
    is_idle = (whole.games["opponent"] == NOBODY) & whole.games["outcome"].isin(_NO_RESULT)
    is_bye &= sides["round"].isin({game.round for game in games} - {0}) & ~_is_in(sides, whole.games[~is_idle])
    sides = _with_days(sides[is_added | is_bye], whole, part.infos[0])

    kinds = _rating_kinds(known.main, witness, new_seat)
    if len(newcomers):
        players = _newcomers(whole.players, part.players.iloc[list(newcomers.values())], witness, kinds)
        whole.players = concatenated([whole.players, players], ENTRANTS)
    by_game = {kind: sides[own] for own, kind in kinds.items() if own in sides and kind in whole.games}
    sides = sides.drop(columns=list(RATING_COLUMNS), errors="ignore").assign(**by_game)
    is_spare = (whole.games["opponent"] == NOBODY) & _is_in(whole.games, sides[sides["round"] > 0])
    whole.games = concatenated([whole.games[~is_spare], sides], SIDES)
    whole.problems[0] += _problems_of(part, {*sides["row"], *whole.players["row"][first_new:]})


def _is_in(sides: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    """Whether the others have each side's player in its round."""
    keys = ["player", "round"]
    return pd.MultiIndex.from_frame(sides[keys]).isin(pd.MultiIndex.from_frame(others[keys]))


def _with_days(sides: pd.DataFrame, whole: Events, info: EventInfo) -> pd.DataFrame:
    """The sides with days if the event's other games have them, and else without."""
    if not whole.games["day"].any():
        return sides.assign(day=np.int32(0))
    if info.start and not info.date_is_assumed and info.days == 1:
        return sides.assign(day=sides["day"].replace(0, info.start.toordinal()))
    return sides


def _rating_kinds(main: Witness, witness: Witness, seats: np.ndarray) -> dict[str, str]:
    """For the witness's kinds of rating, the main file's: that in which their players have the same figures."""
    ours, theirs = main.event.games.ratings, witness.event.games.ratings
    is_shared = (seats != NOBODY) & (seats < len(main.event.games.keys))
    kinds = {}
    for kind, ratings in ours.items():
        alike = {own: int((theirs[own][is_shared] == ratings[seats[is_shared]]).sum()) for own in theirs}
        best = max(alike, key=lambda own: alike[own], default="")
        if best and 2 * alike[best] > is_shared.sum():
            kinds[best] = kind
        elif kind in theirs:
            kinds.setdefault(kind, kind)
    return kinds


def _newcomers(players: pd.DataFrame, rows: pd.DataFrame, witness: Witness, kinds: dict[str, str]) -> pd.DataFrame:
    """The rows of the players whom only the witness has, numbered after the others."""
    numbers = np.arange(1, len(rows) + 1)
    ratings = {kind: witness.event.games.ratings[own][rows.index] for own, kind in kinds.items()}
    unknown = dict.fromkeys(("rank", "printed_points", *RATING_COLUMNS), np.nan)
    return rows.assign(
        no=players["no"].max() + numbers, start_no=players["start_no"].max() + numbers, **unknown | ratings
    )


def _problems_of(part: Events, rows: set[int]) -> list[Problem]:
    """The witness's problems on those rows, and its errors that are on no row of a game or a player."""
    others = {*part.games["row"], *part.players["row"]} - rows
    return [
        problem
        for problem in part.problems[0]
        if problem.row in rows or (problem.severity == ERROR and problem.row not in others)
    ]


def _info(main: EventInfo, others: list[EventInfo], parts: list[tuple[str, int, Source]], whole: Events) -> EventInfo:
    """The info of the whole event."""
    changes: dict[str, Any] = {}
    dated = [info for info in (main, *others) if not info.date_is_assumed]
    if not main.date_is_assumed:
        days = [day for info in dated for day in (info.start, info.end) if day]
        changes = {"start": min(days), "end": max(days)}
    if main.is_game_list and main.is_titled and not main.parts:  # its title may name its round, or its player
        titles = [without_round(info.name).split(" - ") for info in (main, *others) if info.is_titled]
        shared = [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*titles, strict=False))]
        changes["name"] = " - ".join(shared or titles[0]) or main.name
    if whole.players["row"].max() > parts[1][1]:  # a newcomer's rating stands in another file
        changes["cell_columns"] = {}
    digests = "".join(info.sha256 for info in (main, *others))
    return replace(
        main,
        source=replace(main.source, parts=tuple((first, source) for _, first, source in parts)),
        parts=tuple(name for name, _, _ in parts),
        rounds=max(info.rounds for info in (main, *others)),
        by_game_date=main.by_game_date and bool(whole.games["day"].all()),
        sha256=hashlib.sha256(digests.encode()).hexdigest() if digests else "",
        **changes,
    )
