"""The games that one file shows, and how they stand to those that other files of its folder have shown."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple

from batch.inbox.incoming import IncomingEvent
from batch.model.event import PLAYED, EventInfo
from batch.model.names import id_key, name_key
from batch.model.schemas import NOBODY
from batch.people.likeness import could_be_one_name, is_cut_from, is_variant

_OPEN = ("unfinished", "unreadable")
_OTHER_SIDE = {"win": "loss", "loss": "win", "forfeit win": "forfeit loss", "forfeit loss": "forfeit win"}
_IF_PLAYED = {"forfeit win": "win", "forfeit loss": "loss", "unplayed draw": "draw"}
_OTHER_COLOUR = {"w": "b", "b": "w", "": ""}
_COMMON_WORD = 30  # so many players with one word in their names, and the word tells nobody apart


def kind_of(info: EventInfo) -> str:
    """The kind of its file: "page", "pgn", or "table" for any other."""
    if info.source.style == "page":
        return "page"
    return "pgn" if info.source.file.lower().endswith(".pgn") else "table"


class Person(NamedTuple):
    name: str
    id: str
    seat: int  # the first in the file


class ShownGame(NamedTuple):
    """A game, with or without a result. The outcome and the colour are those of `one`."""

    one: int  # positions among the people
    other: int
    outcome: str
    colour: str
    round: int
    day: int
    sides: tuple[int, ...]  # positions among the file's sides
    witness: "Witness"

    @property
    def is_open(self) -> bool:
        return self.outcome in _OPEN

    def seen_by(self, person: int) -> "ShownGame":
        """The game with that player as `one`."""
        if person == self.one:
            return self
        outcome, colour = _OTHER_SIDE.get(self.outcome, self.outcome), _OTHER_COLOUR[self.colour]
        return ShownGame(self.other, self.one, outcome, colour, self.round, self.day, self.sides, self.witness)


class Witness:
    """An event as one file shows it."""

    def __init__(self, event: IncomingEvent) -> None:
        self.event, self.kind = event, kind_of(event.info)

    @cached_property
    def person_in_seat(self) -> list[int]:
        """A game list may have several seats for one player, and tells namesakes apart only by their IDs."""
        seats = self.event.games
        if not self.event.info.is_game_list:
            return list(range(len(seats.keys)))
        ids_of_name = Counter(key for key, written in set(zip(seats.keys, seats.ids, strict=True)) if written)
        numbers: dict[tuple[str, str], int] = {}
        return [
            numbers.setdefault((key, written if ids_of_name[key] > 1 else ""), len(numbers))
            for key, written in zip(seats.keys, seats.ids, strict=True)
        ]

    @cached_property
    def people(self) -> list[Person]:
        people: dict[int, Person] = {}
        for seat, person in enumerate(self.person_in_seat):
            people.setdefault(person, Person(self.event.games.names[seat], id_key(self.event.games.ids[seat]), seat))
        return list(people.values())

    @cached_property
    def games(self) -> list[ShownGame]:
        """Each game once. They have no rounds if the file's cannot be right."""
        events, person = self.event.file_events, self.person_in_seat
        sides, first = events.games_of(self.event.position), events.span(events.players, self.event.position).start
        columns = [sides[key].tolist() for key in ("player", "opponent", "slot", "outcome", "colour", "round", "day")]
        is_left_out, rounds = sides["left_out"].notna().tolist(), self.event.games.rounds
        only_round = min(rounds) if len(rounds) == 1 and len(set(columns[5])) == 1 else 0
        games: dict[tuple[int, int, int], ShownGame] = {}
        for side, (player, opponent, slot, outcome, colour, number, day) in enumerate(zip(*columns, strict=True)):
            if opponent == NOBODY or is_left_out[side]:
                continue
            one, other, key = person[player - first], person[opponent - first], (slot, *sorted((player, opponent)))
            if key in games:
                games[key] = games[key]._replace(sides=(*games[key].sides, side))
            else:
                games[key] = ShownGame(one, other, outcome, colour, only_round or number, day, (side,), self)
        if _is_card(list(games.values())) and len({game.round for game in games.values()}) == 1:
            return [game._replace(round=0) for game in games.values()]
        return list(games.values())

    @cached_property
    def rounds(self) -> set[int]:
        """The rounds of its pairings, if each has one."""
        rounds = {game.round for game in self.games}
        return set() if 0 in rounds else rounds

    @cached_property
    def results(self) -> int:
        return sum(not game.is_open for game in self.games)

    @cached_property
    def card_of(self) -> str:
        """The key of the one player or team that has all its games; "" if there is none."""
        if _is_card(self.games):
            (person,) = set.intersection(*({game.one, game.other} for game in self.games))
            return name_key(self.people[person].name)
        teams = self.event.file_events.games_of(self.event.position)["team"].tolist()
        sides = [{teams[side] for side in game.sides} - {""} for game in self.games]
        return str(min(set.intersection(*sides), default="")) if len(set().union(*sides)) > 2 else ""


def _is_card(games: list[ShownGame]) -> bool:
    """Whether one player has all the games, against several others."""
    players = Counter(person for game in games for person in {game.one, game.other})
    return len(players) > 2 and max(players.values()) == len(games)


class GameMatch(NamedTuple):
    """A witness's game, beside the known ones that it repeats or contradicts."""

    game: ShownGame
    known: tuple[int, ...] = ()  # positions among the known games
    outcome: str = ""  # of the known game between the same players


@dataclass
class GameOverlap:
    """A witness's games, sorted by how they stand to the known ones."""

    people: list[list[int]]  # for each of its people, the known ones that the name may mean
    alike: list[GameMatch] = field(default_factory=list)
    open: list[GameMatch] = field(default_factory=list)  # the pairing is known, and the witness has no result
    completing: list[GameMatch] = field(default_factory=list)  # it has a result or a forfeit that the known game lacks
    differing: list[GameMatch] = field(default_factory=list)  # it has another result
    clashing: list[GameMatch] = field(default_factory=list)  # a player has another opponent in that round
    new: list[GameMatch] = field(default_factory=list)
    other_colours: int = 0  # these count among the games whose pairing is known
    same_colours: int = 0
    other_rounds: int = 0

    @property
    def shared(self) -> int:
        return len(self.alike) + len(self.open) + len(self.completing)

    @property
    def against(self) -> list[GameMatch]:
        """What contradicts a known result."""
        return [matched for matched in (*self.differing, *self.clashing) if not matched.game.is_open]

    @property
    def additions(self) -> list[GameMatch]:
        """The results that are not known yet."""
        return [*self.completing, *(matched for matched in self.new if not matched.game.is_open)]


class KnownGames:
    """The games of one event, each once, from the witnesses that have been compared. The `main` one's come first."""

    def __init__(self, main: Witness) -> None:
        self.main = main
        self.people: list[Person] = []
        self.games: dict[int, ShownGame] = {}  # by a position that never changes
        self.replaced: list[ShownGame] = []
        self._named: dict[str, list[int]] = {}
        self._with_word: dict[str, list[int]] = {}
        self._with_id: dict[str, list[int]] = {}
        self._games_of: list[list[int]] = []
        for person in main.people:
            self.add_person(person)
        for game in main.games:
            self.add_game(game)

    def add_person(self, person: Person) -> int:
        """Adds a player, and returns their position."""
        position, key = len(self.people), name_key(person.name)
        self.people.append(person)
        self._games_of.append([])
        self._named.setdefault(key, []).append(position)
        if person.id:
            self._with_id.setdefault(person.id, []).append(position)
        for word in set(key.split()):
            self._with_word.setdefault(word, []).append(position)
        return position

    def add_game(self, game: ShownGame, instead_of: tuple[int, ...] = ()) -> None:
        """Adds a game whose players are positions among the known people."""
        for position in instead_of:
            if old := self.games.pop(position, None):
                self.replaced.append(old)
                self._games_of[old.one].remove(position)
                self._games_of[old.other].remove(position)
        position = len(self.games) + len(self.replaced)
        self.games[position] = game
        self._games_of[game.one].append(position)
        self._games_of[game.other].append(position)

    @property
    def rounds(self) -> set[int]:
        """The rounds that have a result, if each game has a round."""
        rounds = {game.round for game in self.games.values() if not game.is_open}
        return set() if 0 in rounds else rounds

    def compare(self, witness: Witness, by_round: bool = True) -> GameOverlap:
        """Compares the witness's games with the known ones, and changes nothing."""
        games = witness.games if by_round else [game._replace(round=0) for game in witness.games]
        overlap, taken = GameOverlap(self._candidates(witness, games)), set[int]()
        met = {pair: self._meetings(*pair, overlap.people) for pair in {(game.one, game.other) for game in games}}
        pairs: dict[int, tuple[int, ShownGame]] = {}
        # Two players may meet several times, so the surest matches are made first.
        for is_match in (_is_identical, _has_its_colour, _is_at_its_time, self._is_postponed):
            for position, game in enumerate(games):
                if position in pairs:
                    continue
                for known in met[game.one, game.other]:
                    if known[0] not in taken and is_match(game, known[1]):
                        pairs[position] = known
                        taken.add(known[0])
                        break
        for position, game in enumerate(games):
            if position in pairs:
                _note(overlap, game, *pairs[position])
        for position, game in enumerate(games):
            if position not in pairs:
                clashes = self._clashes(game, overlap.people)
                (overlap.clashing if clashes else overlap.new).append(GameMatch(game, clashes))
        return overlap

    def _candidates(self, witness: Witness, games: list[ShownGame]) -> list[list[int]]:
        """For each of the witness's people, the known ones whom it may mean: by ID, by name, or by a shorter name."""
        found = [self._same(person) for person in witness.people]
        claimed = {people[0] for people in found if len(people) == 1}
        for position, person in enumerate(witness.people):
            if not found[position]:
                unclaimed = (known for known in self._sharing_a_word(person) if known not in claimed)
                found[position] = [known for known in unclaimed if _is_shortened(person, self.people[known])]
            if not found[position] or self.main.event.info.parts:  # a name may be cut off in some rounds only
                cut = (known for known in self._sharing_a_word(person) if _is_cut(person, self.people[known]))
                found[position] = sorted({*found[position], *cut})
        # A misspelt name is known by its opponent's game in that round.
        for game in games:
            for stranger, opponent in ((game.one, game.other), (game.other, game.one)):
                if not found[stranger] and len(found[opponent]) == 1:
                    met = (self.games[at].seen_by(found[opponent][0]) for at in self._games_of[found[opponent][0]])
                    found[stranger] = [
                        known.other
                        for known in met
                        if known.other not in claimed
                        and _is_at_its_time(game, known)
                        and _is_misspelt(witness.people[stranger], self.people[known.other])
                    ]
        return found

    def _same(self, person: Person) -> list[int]:
        """Those with that ID and a like name, or else those with that name."""
        with_id = self._with_id.get(person.id, [])
        with_id = [known for known in with_id if could_be_one_name(person.name, self.people[known].name)]
        return with_id or list(self._named.get(name_key(person.name), []))

    def _sharing_a_word(self, person: Person) -> list[int]:
        holders = (self._with_word.get(word, []) for word in name_key(person.name).split() if len(word) > 1)
        return sorted({known for people in holders if len(people) < _COMMON_WORD for known in people})

    def _meetings(self, first: int, second: int, people: list[list[int]]) -> list[tuple[int, ShownGame]]:
        """The known games between two of the witness's people, each with its position and seen by the first."""
        return [
            (position, self.games[position].seen_by(one))
            for one, other in product(people[first], people[second])
            for position in self._games_of[one]
            if one != other and other in self.games[position][:2]
        ]

    def _is_postponed(self, game: ShownGame, known: ShownGame) -> bool:
        """Whether the two are alike but for the round, in which the known games have no room for another."""
        times = (self.games[position].round for position in (*self._games_of[known.one], *self._games_of[known.other]))
        is_alike = (game.outcome, game.colour) == (known.outcome, known.colour)
        return is_alike and bool(game.round) and game.round in times

    def _clashes(self, game: ShownGame, people: list[list[int]]) -> tuple[int, ...]:
        """The known games that its players have in its round against others."""
        if not game.round:
            return ()
        players = [people[person][0] for person in (game.one, game.other) if len(people[person]) == 1]
        theirs = {position: self.games[position] for player in players for position in self._games_of[player]}
        return tuple(
            position
            for position, known in theirs.items()
            if known.round == game.round and set(known[:2]) != set(players)
        )


def _digits(name: str) -> list[str]:
    return re.findall("[0-9]+", name)


def _is_shortened(one: Person, other: Person) -> bool:
    """Whether one name is the other with initials, cut off, or with words left out."""
    fewer, more = sorted((set(name_key(person.name).split()) for person in (one, other)), key=len)
    return _digits(one.name) == _digits(other.name) and (fewer < more or is_variant(one.name, other.name))


def _is_cut(one: Person, other: Person) -> bool:
    return is_cut_from(one.name, other.name) or is_cut_from(other.name, one.name)


def _is_misspelt(one: Person, other: Person) -> bool:
    return _digits(one.name) == _digits(other.name) and could_be_one_name(one.name, other.name)


def _is_at_its_time(game: ShownGame, known: ShownGame) -> bool:
    """Whether they have one round; or, without rounds, no two days."""
    if game.round and known.round:
        return game.round == known.round
    return game.day == known.day or not (game.day and known.day)


def _has_its_colour(game: ShownGame, known: ShownGame) -> bool:
    return _is_at_its_time(game, known) and game.colour == known.colour != ""


def _is_identical(game: ShownGame, known: ShownGame) -> bool:
    is_reversed = game.colour == _OTHER_COLOUR[known.colour] != ""
    return _is_at_its_time(game, known) and game.outcome == known.outcome and not is_reversed


def _note(overlap: GameOverlap, game: ShownGame, position: int, known: ShownGame) -> None:
    """Enters a game whose pairing is known. That also tells who is meant by a name that several could have."""
    _list_for(overlap, game, known).append(GameMatch(game, (position,), known.outcome))
    overlap.people[game.one], overlap.people[game.other] = [known.one], [known.other]
    if game.colour and known.colour:
        overlap.same_colours += game.colour == known.colour
        overlap.other_colours += game.colour != known.colour
    overlap.other_rounds += not _is_at_its_time(game, known)


def _list_for(overlap: GameOverlap, game: ShownGame, known: ShownGame) -> list[GameMatch]:
    """The list in which the game belongs. PGN has no sign for a forfeit, so there a win may be one."""
    if game.is_open:
        return overlap.open
    if known.is_open or (known.witness.kind == "pgn" and _IF_PLAYED.get(game.outcome) == known.outcome):
        return overlap.completing
    is_forfeit = game.witness.kind == "pgn" and _IF_PLAYED.get(known.outcome) == game.outcome
    if game.outcome == known.outcome or is_forfeit or not (game.outcome in PLAYED or known.outcome in PLAYED):
        return overlap.alike
    return overlap.differing
