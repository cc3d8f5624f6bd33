"""Tells what the columns of a game list mean, once its players and its result are found."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise

from batch.model.messages import Message
from batch.model.proposals import IGNORE
from batch.model.schemas import RATING_COLUMNS
from batch.readers import values
from batch.readers.inference import cell_kinds as kinds
from batch.readers.inference.block import Block
from batch.readers.inference.cell_kinds import Cells
from batch.readers.inference.game_rows_found import ONE_SCORE, GameRows
from batch.readers.languages.headings import SIDE_FIELDS, SIDES
from batch.readers.tables.game_columns import colour_in
from batch.readers.values.dates import dates_of_column
from batch.readers.values.notation import game_result

_FEWEST_PROVING = 3  # games; fewer may be a remark on a sheet of notes
_NEARLY_ALL = 0.9
_OF_GAMES = (*SIDES, "name", "result", "points", "winner", "white_score", "black_score")
_KEPT_HEADINGS = ("date", "round", "event", "draw", IGNORE)
# In a table that has each game once for either player.
_OF_ONE_SIDE = {
    "white": "name", "first_player": "name", "black": "opponent", "second_player": "opponent", "white_score": "result",
    "white_rating": "rating", "black_rating": "opponent_rating", "white_id": "id", "black_score": IGNORE,
}  # fmt: skip


class GameMeanings:
    """The meanings of one table's columns as they are found. `span` has the places of the table's own columns."""

    def __init__(self, games: Block, found: GameRows, span: range) -> None:
        self.games, self.found = games, found
        self.players = [games.columns[place] for place in found.players]
        self.meanings = ["" if place in span else IGNORE for place in range(len(games.columns))]
        self.doubts = [found.doubt] if found.doubt else []
        self.sides = self._sides()
        self.order = SIDES[::-1] if self.sides[0] in ("black", "loser") else SIDES  # from the left

    def proposed(self) -> tuple[list[str], list[Message]]:
        """A meaning for every column, and the doubts."""
        self._mark_players_and_result()
        self._keep_known_headings()
        self._find_name_parts()
        self._find_colours_and_draws()
        self._find_ids()
        self._find_dates_and_rounds()
        self._find_ratings()
        if not self._shows_chess():
            self.doubts.append("doubt.ones-and-zeros")
        if self._has_games_twice():
            self.meanings = [_OF_ONE_SIDE.get(meaning, meaning) for meaning in self.meanings]
            self.doubts = ["doubt.games-twice"]
        return [meaning or IGNORE for meaning in self.meanings], list(map(Message, dict.fromkeys(self.doubts)))

    def _free(self) -> dict[int, list[str]]:
        """The columns that have cells and no meaning yet, by their places."""
        return {
            place: cells for place, cells in enumerate(self.games.columns) if any(cells) and not self.meanings[place]
        }

    def _sides(self) -> Sequence[str]:
        """What the columns of the players mean. Beside a result such as 1-0, every program has White on the left."""
        games, found = self.games, self.found
        clues = [games.clues[place] for place in found.players]
        if len(clues) == 1:
            return ["both_players"]
        if not found.results:
            return clues if set(clues) == {"winner", "loser"} else ("winner", "loser")
        if set(clues) & set(SIDES) and not re.match("(?i)player", games.labels[found.players[0]]):
            return SIDES[::-1] if clues[0] == "black" or clues[1] == "white" else SIDES
        has_colours = any(_holds_colours(cells) for place, cells in self._free().items() if place not in found.results)
        may_be_match = games.header and set(self.players[0]).isdisjoint(self.players[1])
        if list(found.results.values()) == ["result"] and not has_colours and not may_be_match:
            return SIDES
        return "first_player", "second_player"

    def _mark_players_and_result(self) -> None:
        found, clues = self.found, self.games.clues
        marked = dict(zip(found.players, self.sides, strict=True)) | found.results
        if len(found.results) == 2:
            marked |= {place: f"{side}_score" for place, side in zip(found.results, self.order, strict=True)}
        for place, meaning in marked.items():
            self.meanings[place] = meaning
        is_headed = all(clues[place] in _OF_GAMES for place in (*found.players, *found.results))
        if found.doubt == ONE_SCORE and is_headed:
            place = min(found.results)
            if clues[place] in ("black_score", "winner"):
                self.meanings[place] = clues[place]
            # With Black on the left, a lone score may be either player's.
            if self.sides[0] != "black" or clues[place] not in ("result", "points"):
                self.doubts.remove(ONE_SCORE)
        if len(found.rows) < _FEWEST_PROVING and not is_headed:
            self.doubts.append("doubt.few-games")

    def _keep_known_headings(self) -> None:
        """Gives the free columns what their headings mean. Of a heading that stands twice, each side gets one."""
        clues = {place: clue for place, clue in enumerate(self.games.clues) if not self.meanings[place]}
        for place, clue in clues.items():
            twins = [other for other in clues if clues[other] == clue]
            side, _, fact = clue.partition("_")
            if clue in SIDE_FIELDS and len(twins) == 2:
                self.meanings[place] = f"{self.order[twins.index(place)]}_{clue}"
            elif clue in _KEPT_HEADINGS or (side in SIDES and fact in SIDE_FIELDS):
                self.meanings[place] = clue

    def _find_name_parts(self) -> None:
        """Where both players are single words with another beside them, takes the two for one name."""
        free = self._free()
        for step in (1, -1):
            parts = [free.get(place + step, []) for place in self.found.players]
            if len(parts) == 2 and all(map(_is_rest_of_name, parts, self.players)):
                for place in self.found.players:
                    self.meanings[place + step] = self.meanings[place]
                self.doubts.append("doubt.names")
                return

    def _find_colours_and_draws(self) -> None:
        """Marks the first player's colour; and beside a winner and a loser, a column that is filled only for draws."""
        for place, cells in self._free().items():
            if "first_player" in self.meanings and "colour" not in self.meanings and _holds_colours(cells):
                self.meanings[place] = "colour"
                if any(kinds.is_result(self.games.columns[result][0]) for result in self.found.results):
                    self.doubts.append("doubt.whose-result")
            elif "loser" in self.meanings and "draw" not in self.meanings and kinds.may_mark_draws(cells):
                self.meanings[place] = "draw"

    def _find_ids(self) -> None:
        """Marks two columns of long numbers, if each name has one of its own."""
        ids = {place: cells for place, cells in self._free().items() if self._may_hold_ids(place)}
        if len(ids) == len(self.players) == 2 and "white_id" not in self.meanings:
            pairs = {
                pair
                for names, cells in zip(self.players, ids.values(), strict=True)
                for pair in zip(names, cells, strict=True)
            }
            if len(pairs) == len({name for name, _ in pairs}) == len({number for _, number in pairs}):
                for place, side in zip(ids, self.order, strict=True):
                    self.meanings[place] = f"{side}_id"

    def _may_hold_ids(self, place: int) -> bool:
        cells = self.games.columns[place]
        return kinds.holds_ids(cells) or (kinds.may_head_ids(self.games.labels[place]) and kinds.holds_ratings(cells))

    def _find_dates_and_rounds(self) -> None:
        for place, cells in self._free().items():
            has_dates = kinds.share(cells, dates_of_column(set(cells)).get) > 0.8 and max(map(len, cells)) > 5
            if has_dates and "date" not in self.meanings:
                self.meanings[place] = "date"
            elif "round" not in self.meanings and self._holds_rounds(cells):
                self.meanings[place] = "round"

    def _holds_rounds(self, cells: Cells) -> bool:
        """Whether the cells are small numbers that rise, and nobody has two games under one."""
        if not all(re.fullmatch("[1-9][0-9]?", cell) for cell in cells):
            return False
        seats = Counter(seat for names in self.players for seat in zip(cells, names, strict=True))
        is_rising = sorted(cells, key=int) == list(cells)
        return is_rising and max(seats.values()) == 1 and len(set(cells)) <= len(cells) / 2

    def _find_ratings(self) -> None:
        """Marks the two columns whose ratings best stay with their names, or move only after those have played."""
        if any(meaning.partition("_")[2] in RATING_COLUMNS for meaning in self.meanings):
            return
        free = {place: cells for place, cells in self._free().items() if kinds.holds_ratings(cells)}
        free = {
            place: cells
            for place, cells in free.items()
            if not self._may_hold_ids(place) and not kinds.heads_later_ratings(self.games.labels[place])
        }
        years = {place for place, cells in free.items() if kinds.may_be_years(cells)}
        places = [place for place, cells in free.items() if place not in years or len(set(cells)) > 2][:8]
        if len(places) < 2:
            return
        fits = {pair: self._fit_of_ratings(pair) for pair in combinations(places, 2)}
        middle = sum(self.found.players) / len(self.players)

        def merit(pair: tuple[int, int]) -> tuple[float, ...]:
            return not years.issuperset(pair), round(fits[pair], 1), pair[0] < middle < pair[1]

        best = max(fits, key=merit)
        if fits[best] >= _NEARLY_ALL or self._fit_of_ratings(best, after_game=True) < _NEARLY_ALL:
            for place, side in zip(best, self.order, strict=True):
                self.meanings[place] = f"{side}_rating"
        if len(places) > 2 or fits[best] < _NEARLY_ALL or years.issuperset(best):
            self.doubts.append("doubt.ratings")

    def _fit_of_ratings(self, places: tuple[int, ...], after_game: bool = False) -> float:
        """How often a player's rating in the next game is the same, or has moved with the result of this one.

        With `after_game` the ratings are taken for new ones, which move with the result of the next game instead.
        """
        histories: dict[str, list[tuple[float, int]]] = {}
        for row, lead in enumerate(self._leads()):
            for names, place, own_lead in zip(self.players, places, (lead, -lead), strict=False):
                if (rating := kinds.rating_in(self.games.columns[place][row])) > 0:
                    histories.setdefault(names[row], []).append((rating, own_lead))
        steps = [
            (next_rating - rating, next_lead if after_game else lead)
            for history in histories.values()
            for (rating, lead), (next_rating, next_lead) in pairwise(history)
        ]
        fitting = sum(abs(step) < 100 and step * lead >= 0 for step, lead in steps)
        return fitting / len(steps) if steps else 1

    def _leads(self) -> list[int]:
        """For each game, 1 if the player on the left won, -1 if the other did, and else 0."""
        if not self.found.results:
            return [1] * len(self.found.rows)
        return list(map(_lead, self.games.columns[min(self.found.results)]))

    def _shows_chess(self) -> bool:
        """Whether anything sets the table apart from one of people with two columns of ones and zeros."""
        is_plain = len(self.found.results) == 2 and 0 not in self._leads() and "white_rating" not in self.meanings
        is_headed = any(self.games.clues[place] in _OF_GAMES for place in self.found.results)
        return not is_plain or is_headed or not set(self.players[0]).isdisjoint(self.players[-1])

    def _has_games_twice(self) -> bool:
        """Whether nearly every row has another in which the players have changed places, with the same winner."""
        if len(self.players) < 2 or not self.found.results or len(self.found.rows) < 6:
            return False
        rows = Counter(zip(*self.players, self._leads(), strict=True))
        mirrored = sum(min(count, rows[second, first, -lead]) for (first, second, lead), count in rows.items())
        return mirrored >= 0.95 * rows.total() and any(lead for *_, lead in rows)


@values.remembered
def _lead(result: str) -> int:
    try:
        return {1.0: 1, 0.0: -1}.get(game_result(result)[0].points, 0)
    except values.BadValue:
        return 0


def _holds_colours(cells: Cells) -> bool:
    return kinds.share(cells, colour_in) == 1 and len({colour_in(cell) for cell in cells if cell}) == 2


def _is_rest_of_name(cells: Cells, names: Cells) -> bool:
    """Whether both columns are single words, and the first has about as many different ones as the names."""
    are_words = all(kinds.holds_names(part) and kinds.holds_single_words(part) for part in (cells, names))
    return are_words and len(set(cells)) > 0.7 * len(set(names))
