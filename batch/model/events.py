"""Any number of events in two frames, so that one step of the work serves them all at once."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from batch.model.bindings import Applied
from batch.model.event import Event, EventInfo, of_players
from batch.model.messages import Message
from batch.model.problems import Problem
from batch.model.reasons import overlaid
from batch.model.schemas import ENTRANTS, NOBODY, SIDES, Rows, as_frame, concatenated, frame


class Events:
    """The frames ENTRANTS and SIDES, in the order of the events; and for each event an info and its problems.

    A frame that is given as `Columns` is made at its first use, so that files which are only joined never need one.
    """

    def __init__(self, infos: list[EventInfo], players: Rows, games: Rows, problems: list[list[Problem]]) -> None:
        self.infos, self.problems = infos, problems
        self.player_rows, self.game_rows = players, games
        self.applied: list[Applied] = []  # the rulings, once the events are prepared

    @property
    def players(self) -> pd.DataFrame:
        self.player_rows = as_frame(self.player_rows, ENTRANTS)
        return self.player_rows

    @players.setter
    def players(self, players: pd.DataFrame) -> None:
        self.player_rows = players

    @property
    def games(self) -> pd.DataFrame:
        self.game_rows = as_frame(self.game_rows, SIDES)
        return self.game_rows

    @games.setter
    def games(self, games: pd.DataFrame) -> None:
        self.game_rows = games

    @classmethod
    def joined(cls, event_sets: Sequence["Events"]) -> "Events":
        """All their events in one, in that order. Changing it leaves them as they are."""
        if not event_sets:
            return cls([], frame(ENTRANTS, 0), frame(SIDES, 0), [])
        if len(event_sets) == 1:
            return event_sets[0].only(range(len(event_sets[0].infos)))
        players = concatenated([events.player_rows for events in event_sets], ENTRANTS)
        games = concatenated([events.game_rows for events in event_sets], SIDES)

        seats = [len(events.player_rows) for events in event_sets]
        sides = [len(events.game_rows) for events in event_sets]
        first_event = np.cumsum([0, *(len(events.infos) for events in event_sets[:-1])], dtype=np.int32)
        first_seat = np.cumsum([0, *seats[:-1]], dtype=np.int32).repeat(sides)
        players["event"] += first_event.repeat(seats)
        games["event"] += first_event.repeat(sides)
        games["player"] += first_seat
        games["opponent"] = (games["opponent"] + first_seat).where(games["opponent"] != NOBODY, NOBODY)

        infos = [info for events in event_sets for info in events.infos]
        return cls(infos, players, games, [list(problems) for events in event_sets for problems in events.problems])

    def only(self, events: Sequence[int]) -> "Events":
        """Those events, in their order here. Changing it leaves this one as it is."""
        players, games = _shallow_copy(self.player_rows), _shallow_copy(self.game_rows)
        if len(events) < len(self.infos):
            is_kept = np.isin(np.arange(len(self.infos)), events)
            kept_games = self.games[self.spread(is_kept, self.games)]
            players, games = with_players(self.players, kept_games, self.spread(is_kept))
            new_position = np.cumsum(is_kept, dtype=np.int32) - 1
            players["event"], games["event"] = new_position[players["event"]], new_position[games["event"]]
        infos = [self.infos[event] for event in events]
        return Events(infos, players, games, [list(self.problems[event]) for event in events])

    def but(self, **changes: Any) -> "Events":
        """These events with other `infos`, `players` or `games`. The rest is shared, so do not change it in place."""
        other = copy(self)
        for key, value in changes.items():
            setattr(other, key, value)
        return other

    def as_one(self, info: EventInfo, problems: list[Problem]) -> "Events":
        """All the players and games as those of a single event."""
        return Events([info], self.players.assign(event=np.int32(0)), self.games.assign(event=np.int32(0)), [problems])

    def report(self, event: Any, code: str, row: Any = 0, column: Any = 0, /, **params: Any) -> None:
        """Adds a problem to that event, at that place in its file."""
        self.problems[event].append(self.infos[event].source.problem(code, row, column, **params))

    def leave_out(self, games: Any, why: Message) -> None:
        """Marks the games at those positions as not to be rated, for that reason."""
        chosen = np.zeros(len(self.games), dtype=bool)
        chosen[games] = True
        self.games["left_out"] = overlaid(self.games["left_out"], [(chosen, why)])

    @property
    def all_problems(self) -> list[Problem]:
        return [problem for problems in self.problems for problem in problems]

    def count(self, rows: pd.DataFrame, mask: Any = slice(None)) -> np.ndarray:
        """How many of those players or games each event has."""
        return np.bincount(rows["event"].to_numpy()[mask], minlength=len(self.infos))

    def last_rounds(self) -> np.ndarray:
        """Each event's last round; 0 if its rounds are unknown."""
        last = self.games.groupby("event")["round"].max()
        return last.reindex(range(len(self.infos)), fill_value=0).to_numpy(copy=True)

    def spread(self, by_event: Any, rows: pd.DataFrame | None = None) -> np.ndarray:
        """Each player's value, or each of `rows`', from a value for each event."""
        return np.asarray(by_event)[(self.players if rows is None else rows)["event"].to_numpy()]

    def firsts(self, rows: pd.DataFrame) -> np.ndarray:
        """Where each event begins among those players or games."""
        return np.searchsorted(rows["event"].to_numpy(), np.arange(len(self.infos), dtype=np.int32)).astype(np.int32)

    def positions(self, rows: pd.DataFrame) -> np.ndarray:
        """Each of those players' or games' position within its event."""
        return np.arange(len(rows), dtype=np.int32) - self.spread(self.firsts(rows), rows)

    def with_games(self, wanted: np.ndarray) -> "Events":
        """Only the games of the mask, and only their players."""
        games = self.games[wanted]
        plays = self.players.index.isin(games["player"]) | self.players.index.isin(games["opponent"])
        return Events(self.infos, *with_players(self.players, games, plays), self.problems)

    def span(self, rows: pd.DataFrame, event: int) -> slice:
        """Where that event stands among those players or games."""
        return slice(*np.searchsorted(rows["event"].to_numpy(), np.array([event, event + 1], dtype=np.int32)))

    def players_of(self, event: int) -> pd.DataFrame:
        return self.players.iloc[self.span(self.players, event)]

    def games_of(self, event: int) -> pd.DataFrame:
        return self.games.iloc[self.span(self.games, event)]

    def __iter__(self) -> Iterator[Event]:
        """Each prepared event on its own, with its games by player."""
        for event, info in enumerate(self.infos):
            players, games = self.players_of(event), by_player(self.games_of(event))
            first, opponent = self.span(self.players, event).start, games["opponent"].astype(int)
            games = games.assign(
                player=games["player"].astype(int) - first,
                opponent=opponent.mask(opponent != NOBODY, opponent - first),
                opponent_no=of_players(self.players["no"], opponent, 0).where(opponent != NOBODY, games["opponent_no"]),
            )
            players = players.assign(person=players["person"] - first)
            yield Event(info, players.reset_index(drop=True), games.reset_index(drop=True), tuple(self.problems[event]))


def _shallow_copy(rows: Rows) -> Rows:
    """The rows, so that a change to them leaves the original as it is. `Columns` are never changed."""
    return rows.copy(deep=False) if isinstance(rows, pd.DataFrame) else rows


def with_players(players: pd.DataFrame, games: pd.DataFrame, stays: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Only the players of the mask, and the games with their new positions. Both are numbered afresh."""
    new_position = np.append(np.cumsum(stays) - 1, NOBODY).astype(np.int32)  # NOBODY is -1, and so finds itself
    games = games.assign(player=new_position[games["player"]], opponent=new_position[games["opponent"]])
    return players[stays].reset_index(drop=True), games.reset_index(drop=True)


def by_player(games: pd.DataFrame) -> pd.DataFrame:
    """The games in the order of their players, and each player's by round."""
    return games.take(np.lexsort((games["round"], games["player"])))
