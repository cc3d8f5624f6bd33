"""Proposes game lists: tells whose ratings, colours and dates the other columns of the games are."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

from batch.model.messages import Message
from batch.model.names import name_key
from batch.model.proposals import IGNORE
from batch.model.schemas import RATING_COLUMNS
from batch.readers import values
from batch.readers.containers.grid import Grid
from batch.readers.inference import cell_kinds as kinds
from batch.readers.inference.block import Block, Layout, cell_at, in_one_table
from batch.readers.inference.game_rows_found import GameRows, game_rows_in
from batch.readers.languages.headings import SIDE_FIELDS, SIDES, Headings
from batch.readers.tables.game_columns import colour_in
from batch.readers.tables.game_rows import names_round
from batch.readers.values.dates import dates_of_column
from batch.readers.values.notation import game_result

_MOST_TABLES = 60
_FEWEST_PROVING = 3  # games; fewer may be a remark on a sheet of notes
_KEPT_HEADINGS = ("date", "round", "event", "draw", IGNORE)


def game_list_layouts(grid: Grid, rows: Sequence[int], headings: Headings) -> Iterator[Layout]:
    """The game lists among the grid's rows with those indexes, also where they stand side by side."""
    rest = replace(grid, rows=list(grid.rows))
    for _ in range(_MOST_TABLES):
        found = game_rows_in(rest, rows, headings)
        if found is None:
            return
        games = Block(replace(rest, rows=list(rest.rows)), found.rows, headings)
        span = _span(games, found)
        meanings, doubts = _meanings(games, found, span)
        body = _with_other_rows(games, found, set(rows))
        block = Block(games.grid, body, headings)
        meanings = [*meanings, *[IGNORE] * len(block.columns)][: len(block.columns)]
        yield Layout(block, meanings, len(found.rows), doubts)
        for index in body:
            rest.rows[index] = ["" if place in span else cell for place, cell in enumerate(rest.rows[index])]


def _span(games: Block, found: GameRows) -> range:
    """The columns of the table. Another may stand beside it, past a blank column or with its own results."""
    places = [*found.players, *found.results]
    first, last = min(places), max(places)
    is_result = [kinds.share(cells, kinds.is_result) > 0.5 for cells in games.columns]
    is_result = [fits and place not in found.results for place, fits in enumerate(is_result)]
    if not any(is_result) or not sum(map(kinds.holds_names, games.columns)) > 3:
        return range(10**6)
    while first > 0 and any(games.columns[first - 1]) and not _is_of_game(games.columns[first - 1]):
        first -= 1
    while last + 1 < len(games.columns) and kinds.holds_ratings(games.columns[last + 1]):
        last += 1
    return range(first, last + 1)


def _is_of_game(cells: kinds.Cells) -> bool:
    return kinds.holds_names(cells) or kinds.share(cells, kinds.is_result) > 0.5


def _with_other_rows(games: Block, found: GameRows, free: set[int]) -> list[int]:
    """The games, with the rows among them that are byes, games with a faulty or no result, or name a round."""
    grid, body = games.grid, set(found.rows)
    players = {name_key(cell) for place in found.players for cell in games.columns[place]}
    for step in (1, -1):
        for index in found.rows:
            other = index + step
            while other in free and other not in body and in_one_table(grid, index, other):
                if not _belongs(grid.rows[other], found, players):
                    break
                body.add(other)
                other += step
    lines = (index for index in range(min(body), max(body)) if names_round(" ".join(grid.rows[index]).strip()))
    return sorted(body | set(lines))


def _belongs(row: Sequence[str], found: GameRows, players: set[str]) -> bool:
    """Whether a row beside the games is one too, or a bye; and not a header, a total or the line of a team match."""
    names = [cell_at(row, place) for place in found.players]
    results = [cell_at(row, place) for place in found.results]
    named = [name for name in names if not kinds.is_nobody(name)]
    if not named or not all(map(kinds.is_name, named)):
        return False
    if all(name_key(name) in players for name in named):
        return len(named) == len(names) or any(results) or any(set(names) - set(named))
    if kinds.match_points("-".join(results)) > 2:
        return False
    has_figures = any(re.search("[0-9½+]", result) for result in results)
    return has_figures or (not any(results) and any(kinds.rating_in(cell) > 0 for cell in row))


def _meanings(games: Block, found: GameRows, span: range) -> tuple[list[str], list[Message]]:
    """A meaning for every column, and the doubts."""
    meanings = ["" if place in span else IGNORE for place in range(len(games.columns))]
    doubts = [found.doubt] if found.doubt else []
    sides = _sides(games, found)
    for place, meaning in zip(found.players, sides, strict=True):
        meanings[place] = meaning
    order = SIDES[::-1] if sides[0] in ("black", "loser") else SIDES
    for place, meaning in found.results.items():
        meanings[place] = meaning
    if len(found.results) == 2:
        for place, side in zip(found.results, order, strict=True):
            meanings[place] = f"{side}_score"
    elif found.doubt == "doubt.one-score" and games.clues[min(found.results)] == "black_score":
        meanings[min(found.results)] = "black_score"
    _keep_known_headings(games, meanings, order)
    _find_name_parts(games, found, meanings, doubts)
    _find_colours_and_draws(games, found, meanings, doubts)
    _find_dates_and_rounds(games, found, meanings)
    _find_ids(games, found, meanings, order)
    if not any(meaning.partition("_")[2] in RATING_COLUMNS for meaning in meanings):
        _find_ratings(games, found, meanings, order, doubts)
    if _has_games_twice(games, found):
        meanings = [
            _OF_ONE_SIDE.get(meaning, "" if meaning.startswith("black_") else meaning.removeprefix("white_"))
            for meaning in meanings
        ]
        doubts = ["doubt.games-twice"]
    if len(found.rows) < _FEWEST_PROVING:
        doubts.append("doubt.few-games")
    return [meaning or IGNORE for meaning in meanings], [Message(code) for code in dict.fromkeys(doubts)]


_OF_ONE_SIDE = {
    "white": "name", "first_player": "name", "black": "opponent", "second_player": "opponent", "white_score": "result",
    "black_rating": "opponent_rating",
}  # fmt: skip


def _sides(games: Block, found: GameRows) -> Sequence[str]:
    """What the columns of the players mean. Beside a result such as 1-0, White is on the left in every program's."""
    if len(found.players) == 1:
        return ["both_players"]
    clues = [games.clues[place] for place in found.players]
    if not found.results:
        return clues if set(clues) == {"winner", "loser"} else ("winner", "loser")
    if set(clues) == set(SIDES) and not any(re.match("(?i)player", games.labels[place]) for place in found.players):
        return clues
    one, other = (set(games.columns[place]) for place in found.players)
    has_colours = any(_holds_colours(cells) for place, cells in enumerate(games.columns) if place not in found.results)
    if list(found.results.values()) == ["result"] and not has_colours and (one & other or not games.header):
        return SIDES
    return "first_player", "second_player"


def _keep_known_headings(games: Block, meanings: list[str], order: Sequence[str]) -> None:
    """Gives the free columns what their headings mean. Of a heading that stands twice, each side gets one."""
    for place, clue in enumerate(games.clues):
        if meanings[place]:
            continue
        twins = [other for other, field in enumerate(games.clues) if field == clue and meanings[other] != IGNORE]
        if clue in SIDE_FIELDS and len(twins) == 2:
            meanings[place] = f"{order[twins.index(place)]}_{clue}"
        elif clue in _KEPT_HEADINGS or (clue.partition("_")[2] in SIDE_FIELDS and clue.startswith(SIDES)):
            meanings[place] = clue


def _free(games: Block, meanings: list[str]) -> dict[int, list[str]]:
    """The columns that have cells and no meaning yet, by their places."""
    return {place: cells for place, cells in enumerate(games.columns) if not meanings[place] and any(cells)}


def _find_name_parts(games: Block, found: GameRows, meanings: list[str], doubts: list[str]) -> None:
    """Where both players are single words with another beside them, takes the two for one name."""
    free = _free(games, meanings)

    def is_word(cells: kinds.Cells) -> bool:
        return kinds.holds_names(cells) and kinds.share(cells, lambda text: " " not in text) > 0.7

    for step in (1, -1):
        pairs = [(games.columns[place], free.get(place + step, [])) for place in found.players]
        if len(pairs) == 2 and all(
            is_word(own) and is_word(part) and len(set(part)) > 0.7 * len(set(own)) for own, part in pairs
        ):
            for place in found.players:
                meanings[place + step] = meanings[place]
            doubts.append("doubt.names")
            return


def _holds_colours(cells: kinds.Cells) -> bool:
    return kinds.share(cells, colour_in) == 1 and len({cell[:1].lower() for cell in cells if cell}) == 2


def _find_colours_and_draws(games: Block, found: GameRows, meanings: list[str], doubts: list[str]) -> None:
    """Marks the first player's colour; and beside a winner and a loser, a column that is filled only for draws."""
    for place, cells in _free(games, meanings).items():
        if "first_player" in meanings and "colour" not in meanings and _holds_colours(cells):
            meanings[place] = "colour"
            if any(kinds.is_result(games.columns[result][0]) for result in found.results):
                doubts.append("doubt.whose-result")
        elif "loser" in meanings and "draw" not in meanings and _may_mark_draws(cells):
            meanings[place] = "draw"


def _may_mark_draws(cells: kinds.Cells) -> bool:
    marked = [cell for cell in cells if cell.lower() not in ("", "0", "no", "n", "false")]
    return 0 < len(marked) <= len(cells) / 2 and not kinds.holds_ratings(cells) and not any(map(kinds.is_date, marked))


def _find_dates_and_rounds(games: Block, found: GameRows, meanings: list[str]) -> None:
    """Marks the dates; and the rounds, which are small numbers under which nobody has two games."""
    for place, cells in _free(games, meanings).items():
        dates = dates_of_column(set(cells))
        is_of_player = (
            kinds.holds_ids(cells)
            and _stays_with(games, found.players[0], place) + _stays_with(games, found.players[-1], place) > 0.9
        )
        if (
            "date" not in meanings
            and kinds.share(cells, dates.get) > 0.8
            and not is_of_player
            and len(max(cells, key=len)) > 5
        ):
            meanings[place] = "date"
        elif "round" not in meanings and all(cell.isdecimal() and 0 < int(cell[:4]) < 50 for cell in cells):
            seats = Counter(
                (cell, games.columns[side][row]) for side in found.players for row, cell in enumerate(cells)
            )
            is_rising = list(map(int, cells)) == sorted(map(int, cells))
            if is_rising and max(seats.values()) == 1 and len(set(cells)) <= len(cells) / 2:
                meanings[place] = "round"


def _stays_with(games: Block, player: int, place: int) -> float:
    """1 if each name has a value of its own in that column, and always the same; else 0."""
    pairs = set(zip(games.columns[player], games.columns[place], strict=True))
    return float(len(pairs) == len({name for name, _ in pairs}) == len({value for _, value in pairs}))


def _find_ids(games: Block, found: GameRows, meanings: list[str], order: Sequence[str]) -> None:
    places = [place for place, cells in _free(games, meanings).items() if kinds.holds_ids(cells)]
    if len(places) != 2 or len(found.players) != 2 or "white_id" in meanings:
        return
    if all(_stays_with(games, player, place) for player, place in zip(found.players, places, strict=True)):
        for place, side in zip(places, order, strict=True):
            meanings[place] = f"{side}_id"


def _find_ratings(games: Block, found: GameRows, meanings: list[str], order: Sequence[str], doubts: list[str]) -> None:
    """Marks the two columns whose ratings best stay with their names, or move only after those have played."""
    free = _free(games, meanings)
    places = [place for place, cells in free.items() if kinds.holds_ratings(cells)]
    places = [place for place in places if len(set(free[place])) > 2 or not kinds.may_be_years(free[place])]
    pairs = [pair for one, other in combinations(places[:8], 2) for pair in ((one, other), (other, one))]
    if not pairs:
        return
    merits = {pair: _fit_of_ratings(games, found, pair) for pair in pairs}
    first_side = sum(found.players) / len(found.players)

    def merit(pair: tuple[int, int]) -> tuple[float, ...]:
        is_mirrored = pair[0] < pair[1] and (len(places) == 2 or pair[0] < first_side < pair[1])
        is_years = all(kinds.may_be_years(free[place]) for place in pair)
        return not is_years, round(merits[pair], 1), is_mirrored, pair[0] < pair[1]

    best = max(pairs, key=merit)
    if merits[best] >= 0.9 or _fit_of_ratings(games, found, best, after_game=True) < 0.9:
        for place, side in zip(best, order, strict=True):
            meanings[place] = f"{side}_rating"
    if len(places) > 2 or merits[best] < 0.9 or not merit(best)[0]:
        doubts.append("doubt.ratings")


def _fit_of_ratings(games: Block, found: GameRows, pair: tuple[int, int], after_game: bool = False) -> float:
    """How often a player's rating in the next game is the same, or has moved with the result of this one.

    With `after_game` the ratings are taken for new ones, which move with the result of the next game instead.
    """
    histories: dict[str, list[tuple[float, float]]] = {}
    for row in range(len(games.body)):
        lead = _lead(games, found, row)
        for player, place, own_lead in zip(found.players, pair, (lead, -lead), strict=False):
            if (rating := kinds.rating_in(games.columns[place][row])) > 0:
                histories.setdefault(games.columns[player][row], []).append((rating, own_lead))
    steps = [
        (next_rating - rating, next_lead if after_game else lead)
        for history in histories.values()
        for (rating, lead), (next_rating, next_lead) in pairwise(history)
    ]
    fitting = sum(step == 0 or (abs(step) < 100 and step * lead >= 0) for step, lead in steps)
    return fitting / len(steps) if steps else 1


def _lead(games: Block, found: GameRows, row: int) -> float:
    """1 if the left player won the game in that row, -1 if the right one did, and else 0."""
    if not found.results:
        return 1
    try:
        points = game_result(games.columns[min(found.results)][row])[0].points
    except values.BadValue:
        return 0
    return {1.0: 1, 0.0: -1}.get(points, 0)


def _has_games_twice(games: Block, found: GameRows) -> bool:
    """Whether nearly every row has another in which the players have changed places, and the result is the same."""
    if len(found.players) < 2 or not found.results or len(found.rows) < 6:
        return False
    one, other = (games.columns[place] for place in found.players)
    rows = Counter((one[row], other[row], _lead(games, found, row)) for row in range(len(one)))
    mirrored = sum(min(count, rows[second, first, -lead]) for (first, second, lead), count in rows.items())
    return mirrored >= 0.95 * len(one) and any(lead for *_, lead in rows)
