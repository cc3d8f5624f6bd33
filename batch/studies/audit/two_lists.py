"""What is known of one month on both lists: each player's figures, and the games that they may have counted."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from batch.model.event import was_played
from batch.model.messages import Message, Text
from batch.model.schemas import NOBODY
from batch.period.replay import Replay
from batch.rules.variations import AS_PLAYED, Cause, Causes

# A game's state with us: on this list, left out of it, never played, or on the next list.
RATED, LEFT_OUT, FORFEIT, LATER = "rated", "left-out", "forfeit", "later"
# The settings of the causes that turn games over: they lack those that we rate, or rate those that we do not.
# Each is also a column of the sides, which numbers its parts; -1 is none. A cause's value holds such numbers.
EVENT, ROUND, GAME, FORFEITS = OF_GAMES = ("of_event", "of_round", "of_game", "of_forfeits")
THEIR_RATINGS = Cause(Message("cause.their-ratings"), "ratings")
THEIR_K = Cause(Message("list-cause.their-k"), "their_k")
_UNWORDED = Message("sentences", parts=())  # `TwoLists.describe` makes the words, for the few that are named


class Tried(NamedTuple):
    """What each of some causes would do. A row has a position in `causes` as `trial`, and a player whom it concerns."""

    causes: Sequence[Cause]
    rows: pd.DataFrame  # `trial`, `person`, `rating` and `games`


def of_games(setting: str, *parts: int) -> Cause:
    """Returns the cause that turns those events, rounds or games over."""
    return Cause(_UNWORDED, setting, parts)


def one_k(k: int) -> Cause:
    return Cause(Message("cause.k", k=k), "k", k)


def with_cause(causes: Causes, added: Cause) -> Causes:
    """Returns the causes with one more. It takes the place of another K, rounding or rule of its kind."""
    if added.setting in OF_GAMES:
        return (*causes, added)
    return (*(cause for cause in causes if cause.setting != added.setting), added)


class TwoLists:
    """`ours` and `theirs` are by person, with `rating`, `previous`, `games` and `k`. NaN is not stated."""

    def __init__(self, replay: Replay, month: int, theirs: pd.DataFrame) -> None:
        """The month must have been rated in this run, with everybody's sums kept."""
        self.replay, self.month, self.record = replay, month, replay.months[month]
        self.before = replay.calendar.before(month)
        self.sides = self._sides()
        record = self.record
        self.ours = pd.DataFrame({"rating": record.rating, "previous": record.previous, "games": record.games})
        self.ours = self.ours.astype(float).assign(k=self.sides.groupby("person")["k"].max())
        self.ours["previous"] = self.ours["previous"].fillna(pd.Series(record.joined_at, dtype=float).round())
        self.theirs = theirs[["rating", "previous", "games", "k"]].reindex(self.ours.index)
        self.theirs["games"] = self._their_games()
        self.is_compared = self.ours["rating"].notna() & self.theirs["rating"].notna()
        # Their previous ratings and K, where those are not ours.
        self.other_start, self.other_k = (
            self.theirs[key][(self.theirs[key] - self.ours[key]).abs() > 0] for key in ("previous", "k")
        )

    def _their_games(self) -> pd.Series:
        """Returns their count of this period's games. A list may count the career's; any other count is not used."""
        stated, ours = self.theirs["games"], self.ours["games"]
        agrees = stated.notna() & (self.theirs["rating"] == self.ours["rating"])
        if not agrees.any():
            return stated * np.nan if (stated > ours).any() else stated
        for games in (stated, stated - self.record.closing["rated_games"] + ours):
            is_same = (games == ours)[agrees]
            of_active = is_same[(self.ours["rating"] != self.ours["previous"])[agrees]]
            if is_same.mean() > 0.5 and (of_active.empty or of_active.mean() > 0.5):
                return games
        return stated * np.nan

    def _sides(self) -> pd.DataFrame:
        """Returns the sides of this list's games and the next one's, with our figures, `state` and OF_GAMES."""
        replay = self.replay
        later = replay.games_of(replay.calendar.after(self.month))
        games = pd.concat([replay.games_of(self.month), later[was_played(later)]])
        is_forfeit = games["outcome"].isin(list(AS_PLAYED))
        games = games[(games["other"] != NOBODY) & (was_played(games) | is_forfeit)]
        figures = self.record.played.figures
        sides = games[["person", "other", "event", "round", "day", "slot", "basis", "outcome"]].join(
            figures[["rating", "opponent_rating", "expected", "k"]]
        )
        sides["counted"] = sides.index.isin(figures.index[figures["counted"]])
        pair = [np.minimum(sides["person"], sides["other"]), np.maximum(sides["person"], sides["other"])]
        sides[GAME] = sides.groupby([sides["event"], sides["slot"], *pair]).ngroup()
        is_rated = sides.groupby(GAME)["counted"].transform("any")
        is_forfeit = is_forfeit.loc[sides.index]
        sides["state"] = np.select(
            [is_rated, is_forfeit, sides.index.isin(later.index)], [RATED, FORFEIT, LATER], LEFT_OUT
        )

        event, rounds = sides.groupby(["event", "state"]), sides.groupby(["event", "state", "round"])
        in_event, in_round = event[GAME].transform("nunique"), rounds[GAME].transform("nunique")
        # What is just one game is named as that game, unless it is all that we rate of its event.
        sides[EVENT] = event.ngroup().where(~is_forfeit & (is_rated | (in_event > 1)), -1)
        sides[ROUND] = rounds.ngroup().where(~is_forfeit & (sides["round"] > 0) & in_round.between(2, in_event - 1), -1)
        sides[FORFEITS] = np.where(is_forfeit, 0, -1)
        return sides

    def turned(self, causes: Causes) -> pd.Series:
        """Marks the sides that these causes turn over."""
        is_turned = pd.Series(False, self.sides.index)
        for setting in OF_GAMES:
            if parts := [part for cause in causes if cause.setting == setting for part in cause.value]:
                is_turned |= self.sides[setting].isin(parts)
        return is_turned

    def suspects(self, setting: str, is_open: pd.Series, causes: Causes) -> pd.DataFrame:
        """Returns by event, round or game the `share` and the number of its `players` whom `is_open` marks."""
        sides = self.sides[~self.turned(causes) & (self.sides[setting] >= 0)].drop_duplicates([setting, "person"])
        sides = sides[sides["person"].map(self.is_compared).astype(bool)]
        return (
            sides.assign(is_open=sides["person"].map(is_open).astype(float))
            .groupby(setting)
            .agg(share=("is_open", "mean"), players=("is_open", "sum"), state=("state", "first"))
        )

    def several_events(self, is_open: pd.Series, causes: Causes) -> list[Cause]:
        """Returns the cause that leaves out all events in which nearly everybody differs, if there are several.

        Where they have the same players, leaving out one of them explains nobody.
        """
        events = self.suspects(EVENT, is_open, causes)
        parts = events.index[(events["share"] >= 0.8) & (events["state"] == RATED)].tolist()
        return [of_games(EVENT, *parts)] if len(parts) > 1 else []

    def implied_k(self, is_open: pd.Series) -> list[int]:
        """Returns the K that the middle one of the differing changes points to, and its two neighbours."""
        start = self.theirs["previous"].fillna(self.ours["previous"])
        surplus = self.record.change / self.ours["k"] / 100
        implied = ((self.theirs["rating"] - start) / surplus)[is_open & (surplus.abs() > 0.3)].dropna()
        if len(implied) < 3:
            return []
        middle = round(implied.median())
        return [k for k in (middle, middle - 1, middle + 1) if 1 < k <= 200]

    def describe(self, cause: Cause, person: int) -> list[Text]:
        """Returns what the cause means for that player, in words that name the event, game, K or rating."""
        if cause.setting in ("k", "their_k"):
            k = cause.value if cause.setting == "k" else self.theirs["k"].iat[person]
            ours = self.ours["k"].iat[person]
            return [Message("list-cause.k", k=k, ours=ours) if k > 0 and ours > 0 and k != ours else cause.message]
        if cause.setting == "ratings":
            return self._other_starts(person) or [cause.message]
        if cause.setting not in OF_GAMES:
            return [cause.message]
        if cause.setting == FORFEITS:
            return [Message("cause.forfeit-counted")]
        played = set(self.sides[cause.setting].to_numpy()[self._rows_of.get(person, [])].tolist())
        if own := [part for part in cause.value if part in played]:
            return [self._turned_over(cause.setting, part) for part in own]
        return [Message("list-cause.through", cause=self._turned_over(cause.setting, part)) for part in cause.value]

    def _other_starts(self, person: int) -> list[Text]:
        """Names the previous ratings that differ: the player's own, and the opponents'."""
        rows = self._rows_of.get(person, np.zeros(0, dtype=int))
        opponents = self.sides["other"].to_numpy()[rows][self.sides["counted"].to_numpy()[rows]].tolist()
        return [
            self.start_of(one, is_own=one == person)
            for one in dict.fromkeys([person, *opponents])
            if one in self.other_start.index
        ]

    def start_of(self, person: int, is_own: bool = True) -> Message:
        """Says which previous rating they have for a player, and which we have."""
        ratings = {"theirs": self.other_start[person], "ours": self.ours["previous"].iat[person]}
        if is_own:
            return Message("list-cause.start", **ratings)
        return Message("list-cause.opponents-start", name=self._name(person), **ratings)

    def _turned_over(self, setting: str, part: int) -> Message:
        if (setting, part) not in self._worded:
            side = self.sides.iloc[int(np.argmax(self.sides[setting].to_numpy() == part))]
            what: Text = self.replay.events.infos[side["event"]].name
            if setting != EVENT and side["round"] > 0:
                what = Message("list-cause.round", event=what, round=int(side["round"]))
            if setting == GAME:
                one, other = self._name(side["person"]), self._name(side["other"])
                what = Message("list-cause.game", one=one, other=other, event=what)
            self._worded[setting, part] = Message(f"list-cause.{side['state']}", what=what)
        return self._worded[setting, part]

    def _name(self, person: int) -> str:
        people = self.replay.people.table
        return people["name"].iat[person] or people["id"].iat[person]

    @cached_property
    def _worded(self) -> dict[tuple[str, int], Message]:
        return {}

    @cached_property
    def _rows_of(self) -> dict[int, np.ndarray]:
        return self.sides.groupby("person").indices


def tried_in_turn(causes: Sequence[Cause], figures: Sequence[pd.DataFrame], now: pd.DataFrame) -> Tried:
    """Returns the rows in which each cause's figures are not those of `now`. All are by person."""
    parts = [
        after[(after.fillna(0) != now.fillna(0)).any(axis="columns")].assign(trial=trial)
        for trial, after in enumerate(figures)
    ]
    rows = pd.concat(parts or [now[:0].assign(trial=0)])
    return Tried(list(causes), rows.rename_axis("person").reset_index())


def together(*parts: Tried) -> Tried:
    causes: list[Cause] = []
    rows = []
    for part in parts:
        rows.append(part.rows.assign(trial=part.rows["trial"] + len(causes)))
        causes += part.causes
    return Tried(causes, pd.concat(rows, ignore_index=True))
