"""The little of an event by which it is known again: who met whom, and with what result."""

import hashlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from batch.model.event import PLAYED
from batch.model.events import Events
from batch.model.names import id_key, name_key
from batch.model.reasons import objects
from batch.model.schemas import NOBODY, OUTCOME, RATING_COLUMNS
from batch.people.likeness import could_be_one_name, is_shortened

# By an outcome's code, the other side's.
_OTHER_SIDE = np.array([2, 1, 0, 4, 3, 5], dtype=np.int8)
_MOST_RESPELT, _MOST_REPLACED = 200, 5


class Game(NamedTuple):
    one: str  # players' keys, in order
    other: str
    outcome: str  # of the first
    round: int
    day: int


@dataclass(frozen=True)
class Fingerprint:
    """An event's players by seat, and each of its games that has a result, once."""

    keys: list[str]  # by seat: the same for one player in any file
    names: list[str]
    ids: list[str]
    ratings: dict[str, np.ndarray]
    one: np.ndarray  # the rest are by game
    other: np.ndarray
    outcome: np.ndarray
    round: np.ndarray
    day: np.ndarray
    marks: np.ndarray  # a number for each game that was played, the same in any copy of the event
    is_unfinished: bool

    @cached_property
    def name_keys(self) -> list[str]:
        """The key of each seat's name, as it is written."""
        return [name_key(name) or name for name in self.names]

    @cached_property
    def rounds(self) -> set[int]:
        return set(pd.unique(self.round).tolist()) - {0}

    @cached_property
    def is_dense(self) -> bool:
        """Whether most players meet, so that the same pairings may well come again."""
        players = len(set(self.keys))
        return len(self.marks) > 0.3 * players * (players - 1)

    @cached_property
    def has_ratings(self) -> bool:
        return any((rating > 0).any() for rating in self.ratings.values())

    def digest(self, *facts: object) -> str:
        """A short mark that changes with any player, game or rating, or with one of those facts of the event."""
        whole = hashlib.sha256(ascii((facts, self.names, self.ids, self.is_unfinished)).encode())
        stated = [np.nan_to_num(rating, nan=-1) for rating in self.ratings.values() if not np.isnan(rating).all()]
        for cells in (self.one, self.other, self.outcome, self.round, self.day, *stated):
            whole.update(cells.astype("<f8").data)
        return f"v{whole.hexdigest()[:11]}"

    def with_keys(self, keys: list[str]) -> "Fingerprint":
        """The fingerprint under other keys, for an archive, which knows one player under several spellings."""
        if keys == self.keys:
            return self
        who = pd.util.hash_array(objects(keys), categorize=False)
        marks = _marks(who[self.one], who[self.other], self.outcome, np.zeros(len(self.one), dtype=int))
        return replace(self, keys=keys, marks=marks[self.outcome < len(PLAYED)])

    def results_of(self, seats: list[int], keys: list[str]) -> Counter[tuple[str, int]]:
        """Whom those seats met, by `keys`, and with which outcome."""
        first, second = np.isin(self.one, seats), np.isin(self.other, seats)
        met = np.append(self.other[first], self.one[second])
        outcomes = np.append(self.outcome[first], _OTHER_SIDE[self.outcome[second]])
        return Counter(zip((keys[seat] for seat in met), outcomes.tolist(), strict=True))

    def games(self, keys: list[str] | None = None) -> list[Game]:
        """Each game under those `keys`, or under its own, with the players in the order of their keys."""
        key, outcomes = objects(keys or self.keys), OUTCOME.categories.to_numpy()
        one, other = key[self.one], key[self.other]
        turned = one > other
        sides = (np.where(turned, other, one), np.where(turned, one, other))
        outcome = outcomes[np.where(turned, _OTHER_SIDE[self.outcome], self.outcome)]
        return list(map(Game, *sides, outcome, self.round.tolist(), self.day.tolist()))

    def keys_as_in(self, known: "Fingerprint") -> list[str]:
        """Each seat's key; but that of the other fingerprint for a player whom it spells another way."""
        own_keys, their_keys = set(self.keys), set(known.keys)
        unmatched = {key: seat for seat, key in enumerate(known.keys) if key not in own_keys}
        by_id = {id_key(known.ids[seat]): key for key, seat in unmatched.items() if known.ids[seat]}
        their_names = {key: known.names[seat] for key, seat in unmatched.items()}
        if len(their_names) > _MOST_RESPELT:
            their_names = {}
        keys = list(self.keys)
        for seat, name in enumerate(self.names):
            if keys[seat] in their_keys:
                continue
            alike = [key for key, other in their_names.items() if is_shortened(name, other)]
            alike = alike or [key for key, other in their_names.items() if could_be_one_name(name, other)]
            if with_its_id := by_id.get(id_key(self.ids[seat])):
                keys[seat] = with_its_id
            elif len(alike) == 1:
                keys[seat] = alike[0]
        return self._with_replaced_names(keys, known)

    def _with_replaced_names(self, keys: list[str], known: "Fingerprint") -> list[str]:
        """A player whom only this file has takes the key of one whom only the other has, if their games are alike."""
        new, gone = set(keys) - set(known.keys), set(known.keys) - set(keys)
        if not (0 < len(new) <= _MOST_REPLACED and 0 < len(gone) <= _MOST_REPLACED):
            return keys
        theirs = {key: known.results_of(_seats_of(key, known.keys), known.keys) for key in gone}
        for key in sorted(new):
            results = self.results_of(_seats_of(key, keys), keys)
            alike = [other for other, their_results in theirs.items() if their_results == results]
            if len(alike) == 1 and results.total() > 1:
                keys = [alike[0] if seat_key == key else seat_key for seat_key in keys]
        return keys


def _seats_of(key: str, keys: list[str]) -> list[int]:
    return [seat for seat, seat_key in enumerate(keys) if seat_key == key]


def _marks(first: np.ndarray, second: np.ndarray, outcome: np.ndarray, event: np.ndarray) -> np.ndarray:
    """A number for each game, from those of its players. A second meeting with the same result gets another."""
    lower_players_outcome = np.where(first > second, _OTHER_SIDE[outcome], outcome)
    marks = _hashed(np.minimum(first, second), lower_players_outcome, np.maximum(first, second))
    in_event = pd.Series(_hashed(event, marks))
    in_order = np.sort(in_event)  # on a million games, several times faster than `duplicated`
    repeated = in_event[in_event.isin(in_order[1:][in_order[1:] == in_order[:-1]])]
    marks[repeated.index] += repeated.groupby(repeated).cumcount().to_numpy(np.uint64)
    return marks


def _hashed(*columns: np.ndarray) -> np.ndarray:
    """One number for each row of the columns. Ledgers store these, so the arithmetic must never change."""
    key = np.zeros(len(columns[0]), dtype=np.uint64)
    for column in columns:
        key ^= key >> np.uint64(29)
        key ^= column.astype(np.uint64, copy=False)
        key *= np.uint64(0x9E3779B97F4A7C15)
    return key


def fingerprints(events: Events) -> list[Fingerprint]:
    """A fingerprint for each event. Players go by their names."""
    players = events.players
    names, ids = players["name"].to_numpy(), players["id"].to_numpy()
    codes, distinct = pd.factorize(names)
    distinct_keys = objects([name if _is_number(name) else name_key(name) or name for name in distinct])
    keys, hashes = distinct_keys[codes], pd.util.hash_array(distinct_keys, categorize=False)[codes]
    ratings = {key: _ratings(events, key) for key in RATING_COLUMNS}
    ratings = {key: rating for key, rating in ratings.items() if not np.isnan(rating).all()}
    unfinished = events.count(events.games, events.games["outcome"] == "unfinished")

    # As arrays, which are cut into the events far faster than a frame.
    games = _each_game_once(events.games)
    one, other, event, rounds, days = (games[key].to_numpy() for key in ("player", "opponent", "event", "round", "day"))
    outcome = games["outcome"].cat.codes.to_numpy()
    marks = _marks(hashes[one], hashes[other], outcome, event)
    prints = []
    for info, seats, rows, has_unfinished in zip(
        events.infos, _spans(events, players), _spans(events, games), unfinished > 0, strict=True
    ):
        prints.append(
            Fingerprint(
                keys=keys[seats].tolist(),
                names=names[seats].tolist(),
                ids=ids[seats].tolist(),
                ratings={key: rating[seats] for key, rating in ratings.items()},
                one=one[rows] - seats.start,
                other=other[rows] - seats.start,
                outcome=outcome[rows],
                round=rounds[rows],
                day=days[rows],
                marks=marks[rows][outcome[rows] < len(PLAYED)],
                # Not within one `bool`: stored digests rest on the spelling of this value, such as "np.False_".
                is_unfinished=bool(has_unfinished) or 0 < rounds[rows].max(initial=0) < info.rounds,
            )
        )
    return prints


def _is_number(name: str) -> bool:
    """Whether the name is a plain number, as in a long list of games between IDs. Then it is its own key."""
    return name.isdigit() and name.isascii()


def _each_game_once(sides: pd.DataFrame) -> pd.DataFrame:
    """One side of each game that has a result. Of a forfeit it is the winner's, since both may have lost it."""
    is_first_side = (sides["player"] < sides["opponent"]) & sides["outcome"].isin([*PLAYED, "unplayed draw"])
    is_forfeit_win = (sides["opponent"] != NOBODY) & (sides["outcome"] == "forfeit win")
    return sides.loc[is_first_side | is_forfeit_win, ["event", "player", "opponent", "outcome", "round", "day"]]


def _spans(events: Events, rows: pd.DataFrame) -> list[slice]:
    """Where each event stands among those players or games."""
    return [slice(start, end) for start, end in pairwise([*events.firsts(rows).tolist(), len(rows)])]


def _ratings(events: Events, key: str) -> np.ndarray:
    """Each player's rating of that kind. In a game list it is the one on their first row."""
    ratings = events.players[key]
    if key in events.games:
        first_rows = events.games[["player", key]].drop_duplicates("player")
        ratings = ratings.fillna(first_rows.set_index("player")[key].astype(float))
    return ratings.to_numpy()


class Overlap(NamedTuple):
    """How one event's games stand to another's."""

    shared: int  # played, by the same players with the same result
    on_same_day: int
    in_other_rounds: int
    changed: list[tuple[Game, Game]]  # the same players with another result
    only_own: list[Game]
    only_theirs: list[Game]
    other_ratings: list[tuple[str, float, float]]
    other_names: list[tuple[str, str]]
    other_ids: list[tuple[str, str, str]]  # a name, and its two IDs
    keys: list[str]  # by own seat, as the other has them

    @property
    def has_same_games(self) -> bool:
        return not (self.changed or self.only_own or self.only_theirs)

    @property
    def has_other_rounds(self) -> bool:
        """Whether more games are in other rounds than a few postponements would explain."""
        return self.in_other_rounds > 0.2 * self.shared


def overlap(own: Fingerprint, theirs: Fingerprint, starts: tuple[int, int] = (0, 0)) -> Overlap:
    """Compares two events, under the keys of `theirs`. A game without a day has that of its event's start."""
    keys = own.keys_as_in(theirs)
    own_games, their_games = own.games(keys), theirs.games()
    own_played = [game for game in own_games if game.outcome in PLAYED]
    their_played = [game for game in their_games if game.outcome in PLAYED]
    shared = _in_common([game[:3] for game in own_played], [game[:3] for game in their_played])
    in_same_round = _in_common([game[:4] for game in own_played], [game[:4] for game in their_played])
    on_same_day = _in_common(
        [(*game[:3], game.day or starts[0]) for game in own_played],
        [(*game[:3], game.day or starts[1]) for game in their_played],
    )
    changed, only_own, only_theirs = _differing_games(own_games, their_games)
    seats = _shared_seats(keys, theirs.keys)
    other_names = [
        (own.names[seat], theirs.names[their_seat])
        for seat, their_seat in seats
        if own.keys[seat] != keys[seat] and not _is_known_spelling(own, seat, theirs, their_seat)
    ]
    return Overlap(
        shared=shared,
        on_same_day=on_same_day,
        in_other_rounds=shared - in_same_round if own.rounds and theirs.rounds else 0,
        changed=changed,
        only_own=only_own,
        only_theirs=only_theirs,
        other_ratings=_other_ratings(own, theirs, seats),
        other_names=other_names,
        other_ids=_other_ids(own, theirs, seats),
        keys=keys,
    )


def _in_common(own: list[Any], theirs: list[Any]) -> int:
    return (Counter(own) & Counter(theirs)).total()


def _differing_games(own: list[Game], theirs: list[Game]) -> tuple[list[tuple[Game, Game]], list[Game], list[Game]]:
    """The games that both have with different results, those that only the first has, and those of only the second."""
    unmatched = _without(own, theirs)
    their_meetings: dict[tuple[str, str], list[Game]] = {}
    for game in _without(theirs, own):
        their_meetings.setdefault((game.one, game.other), []).append(game)
    changed = []
    for game in unmatched:
        rivals = their_meetings.get((game.one, game.other), [])
        for rival in rivals:
            if game.round == rival.round or not (game.round and rival.round):
                rivals.remove(rival)
                changed.append((game, rival))
                break
    only_own = _without(unmatched, [game for game, _ in changed])
    return changed, only_own, [game for rivals in their_meetings.values() for game in rivals]


def _shared_seats(keys: list[str], their_keys: list[str]) -> list[tuple[int, int]]:
    """For each player whom both have, the first seat in each."""
    own_seats = {key: seat for seat, key in reversed(list(enumerate(keys)))}
    their_seats = {key: seat for seat, key in reversed(list(enumerate(their_keys)))}
    return [(seat, their_seats[key]) for key, seat in own_seats.items() if key in their_seats]


def _other_ratings(
    own: Fingerprint, theirs: Fingerprint, seats: list[tuple[int, int]]
) -> list[tuple[str, float, float]]:
    """A name and its two ratings, wherever both state one of a kind and they differ."""
    differing = []
    for key, ratings in own.ratings.items():
        if key not in theirs.ratings:
            continue
        for seat, their_seat in seats:
            rating, their_rating = ratings[seat], theirs.ratings[key][their_seat]
            if abs(rating - their_rating) > 0:
                differing.append((own.names[seat], rating, their_rating))
    return differing


def _other_ids(own: Fingerprint, theirs: Fingerprint, seats: list[tuple[int, int]]) -> list[tuple[str, str, str]]:
    """A name and its two IDs, wherever both state one and the other event has nobody with the first."""
    their_ids = set(map(id_key, theirs.ids))
    if their_ids.isdisjoint(set(map(id_key, own.ids)) - {""}):  # one has FIDE's IDs and the other national ones
        return []
    return [
        (own.names[seat], own.ids[seat], theirs.ids[their_seat])
        for seat, their_seat in seats
        if own.ids[seat] and theirs.ids[their_seat] and id_key(own.ids[seat]) not in their_ids
    ]


def _is_known_spelling(own: Fingerprint, seat: int, theirs: Fingerprint, their_seat: int) -> bool:
    """Whether one name is the other cut off, or their ID shows that they are one player's."""
    name, other = own.names[seat], theirs.names[their_seat]
    is_vouched = own.ids[seat] and (
        own.ids[seat] == name or theirs.ids[their_seat] == other or could_be_one_name(name, other)
    )
    return is_shortened(name, other) or bool(is_vouched)


def _without(games: list[Game], others: list[Game]) -> list[Game]:
    """Those games that the others do not have with the same players and result; the latest, if a pair met again."""
    for length in (len(Game._fields), 3):  # first those of the same round and day
        shared = Counter(game[:length] for game in games) & Counter(game[:length] for game in others)
        games, others = (_less(side, shared.copy(), length) for side in (games, others))
    return games


def _less(games: list[Game], gone: Counter[tuple[Any, ...]], length: int) -> list[Game]:
    """The games, less as many of each as `gone` counts, where a game is known by its first `length` fields."""
    kept = []
    for game in games:
        if gone[game[:length]] > 0:
            gone[game[:length]] -= 1
        else:
            kept.append(game)
    return kept
