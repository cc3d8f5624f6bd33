"""Finds the rows that are games: two players, and a result in some form."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from batch.readers import values
from batch.readers.containers.grid import Grid
from batch.readers.inference import cell_kinds as kinds
from batch.readers.inference.block import Block, cell_at
from batch.readers.languages.headings import SIDES, Headings
from batch.readers.tables.game_columns import TWO_PLAYERS, player_key, side_named
from batch.readers.values.dates import dates_of_column

_WIDEST = 40  # columns that are looked at
_PLAYERS = (*SIDES, "name", "winner", "loser", "opponent")
_CODES = re.compile(r"-1|[012x]|0?[.,]5|½|=|[wdlb]|(?:white|black)(?: w[io]ns?)?|win|won|loss|lost|draw|tie|remise?")
ONE_SCORE = "doubt.one-score"
Row = Sequence[str]


@dataclass(frozen=True)
class GameRows:
    """`results` are the meanings of the columns that tell the result, by their places; none if the winner is first."""

    rows: list[int]  # indexes into the grid's
    players: tuple[int, ...]  # the places of the two players, or of the one cell that has both
    results: dict[int, str]
    doubt: str = ""


def game_rows_in(grid: Grid, rows: Sequence[int], headings: Headings) -> GameRows | None:
    """The games of one table among the rows with those indexes. The clearest form of result is tried first."""
    named = [index for index in rows if _has_two_players(grid.rows[index][:_WIDEST])]
    named = [index for index in named if not _is_header(grid.rows[index], headings)]
    for results, games, doubt in _by_results(grid, named):
        if players := _players(grid, games, results, headings):
            games = [
                index for index in games if all(kinds.is_name(cell_at(grid.rows[index], place)) for place in players)
            ]
            is_likely = doubt != ONE_SCORE or _may_be_scored(Block(grid, games, headings), players, min(results))
            if len(results) == 2 and games:
                is_likely = _are_opponents(Block(grid, games, headings), players)
            if len(games) > 1 and is_likely and _are_games(grid, named, games, players, results):
                return GameRows(games, players, results, doubt)
    return _by_names(grid, named, headings)


def _has_two_players(row: Row) -> bool:
    names = [cell for cell in row if kinds.is_name(cell)]
    return len(names) > 1 or any(map(TWO_PLAYERS.fullmatch, names))


def _by_results(grid: Grid, rows: list[int]) -> Iterator[tuple[dict[int, str], list[int], str]]:
    """Each choice of columns for the result, with the rows that have one there, and the doubt that it leaves."""
    for places, games in _rows_by_places(grid, rows, _both_sides):
        yield {places[0]: "result"}, games, ""
    for places, games in _rows_by_places(grid, rows, _two_scores):
        yield dict(zip(places, ("white_score", "black_score"), strict=True)), games, ""
    for places, games in _rows_by_places(grid, rows, _two_points):
        yield {places[0]: "result"}, games, "doubt.two-points"
    for places, games in _rows_by_places(grid, rows, _one_code):
        if len({cell_at(grid.rows[index], places[0]) for index in games}) > 1 or len(games) == len(rows) < 4:
            yield {places[0]: "result"}, games, ONE_SCORE


def _rows_by_places(
    grid: Grid, rows: list[int], places_in: Callable[[Row], list[tuple[int, ...]]]
) -> list[tuple[tuple[int, ...], list[int]]]:
    """The rows that have a kind of result, by where they have it; the commonest places first."""
    by_places = defaultdict(list)
    for index in rows:
        for places in places_in(grid.rows[index][:_WIDEST]):
            by_places[places].append(index)
    return sorted(by_places.items(), key=lambda entry: -len(entry[1]))[:4]


def _both_sides(row: Row) -> list[tuple[int, ...]]:
    return [(place,) for place, cell in enumerate(row) if kinds.is_result(cell)]


def _two_scores(row: Row) -> list[tuple[int, ...]]:
    scores = [(place, cell) for place, cell in enumerate(row) if kinds.is_score(cell)]
    return [(one, other) for (one, own), (other, theirs) in combinations(scores[:8], 2) if _fit(own, theirs)]


@values.remembered
def _fit(own: str, theirs: str) -> bool:
    """Whether the two scores are those of one game."""
    points = [
        {"+": 1, "=": 0.5, "-": 0}.get(text, kinds.number_in(re.sub(" ?[(a-z].*", "", text.lower())))
        for text in (own, theirs)
    ]
    return sum(points) == 1 and ((own in "+-") == (theirs in "+-"))


def _two_points(row: Row) -> list[tuple[int, ...]]:
    return [(place,) for place, cell in enumerate(row) if kinds.match_points(cell) == 2]


def _one_code(row: Row) -> list[tuple[int, ...]]:
    return [(place,) for place, cell in enumerate(row) if _is_code(cell)]


@values.remembered
def _is_code(text: str) -> bool:
    return (kinds.is_score(text) and text != "-") or bool(_CODES.fullmatch(values.plain(text)))


def _are_games(
    grid: Grid, rows: list[int], games: list[int], players: tuple[int, ...], results: dict[int, str]
) -> bool:
    """Whether the columns hold results in most rows that have those players. A few fit by chance in any column."""
    others = [
        row
        for row in map(grid.rows.__getitem__, set(rows) - set(games))
        if all(kinds.is_name(cell_at(row, place)) for place in players) and not kinds.is_header_row(row)
    ]
    cells = [[cell_at(row, place) for place in results] for row in others]
    misfits = [
        written
        for written in cells
        if all(cell.strip("-*?:") for cell in written) and not _is_team_score("-".join(written))
    ]
    team_scores = sum(_is_team_score("-".join(written)) for written in cells)
    return len(misfits) <= len(games) / 3 and team_scores <= len(games) / 2


def _may_be_scored(block: Block, players: tuple[int, ...], result: int) -> bool:
    """Whether a lone score may be a game's: it is under no other heading, and does not count up as rounds do."""
    if not block.body or block.clues[result] in ("colour", "round", "rank", "no", "sex", "rated_games"):
        return False
    scores = block.columns[result]
    counts_up = len(scores) > 3 and set(scores) == {"1", "2"} and scores == sorted(scores)
    return not counts_up and _are_opponents(block, players)


def _are_opponents(block: Block, players: tuple[int, ...]) -> bool:
    """Whether the columns are of players on both sides, and not of players and their clubs, which recur."""
    one, other = block.columns[players[0]], block.columns[players[-1]]
    if all(block.clues[place] in _PLAYERS for place in players) or not set(one).isdisjoint(other):
        return True
    return min(len(set(one)), len(set(other))) >= 0.5 * len(one) and (len(set(one)) == len(one)) == (
        len(set(other)) == len(other)
    )


def _is_team_score(text: str) -> bool:
    return kinds.match_points(text) > 2


def _players(grid: Grid, games: list[int], results: dict[int, str], headings: Headings) -> tuple[int, ...]:
    """The places of the players, in the rows that have those results."""
    block = Block(grid, games, headings)
    columns = {
        place: cells
        for place, cells in enumerate(block.columns[:_WIDEST])
        if place not in results and _may_hold_players(cells, block.clues[place])
    }
    for place, cells in columns.items():
        if kinds.share(cells, TWO_PLAYERS.fullmatch) > 0.8:
            return (place,)
    # Of tables side by side, each has the next two columns of names.
    tables = [place for place, cells in enumerate(block.columns) if sum(map(kinds.is_result, cells)) * 2 > len(cells)]
    if len(tables) > 1 and len(columns) > 3 and min(results, default=-1) in tables:
        first = 2 * tables.index(min(results))
        return tuple(columns)[first : first + 2] if len(columns) == 2 * len(tables) else ()
    words = [place for place, cells in columns.items() if kinds.holds_single_words(cells)]
    if len(words) == len(columns) == 4 and words[1] - words[0] == words[3] - words[2] == 1:
        sizes = [len(set(columns[place])) for place in words]
        if min(sizes) > 0.7 * max(sizes):
            return words[0], words[2]  # each name is in two columns
    pairs = [pair for pair in combinations(columns, 2) if _never_alike(*map(columns.__getitem__, pair))]
    return max(pairs, key=lambda pair: _merit(block, pair, results), default=())


def _may_hold_players(cells: kinds.Cells, clue: str) -> bool:
    if clue.endswith(("club", "title", "federation", "region")) or clue in ("event", "colour", "date"):
        return False
    is_one_player = len(set(cells)) == 1 and kinds.is_name(cells[0]) and clue in _PLAYERS
    return (kinds.holds_names(cells) or is_one_player) and kinds.share(cells, _is_code) < 0.5


def _never_alike(one: kinds.Cells, other: kinds.Cells) -> bool:
    return sum(player_key(own) == player_key(theirs) for own, theirs in zip(one, other, strict=True)) <= len(one) // 20


def _merit(block: Block, pair: tuple[int, ...], results: dict[int, str]) -> tuple[float, ...]:
    """A key by which the likeliest players sort last.

    Players are more than their teams, change sides, and stand near the result.
    """
    one, other = (set(map(player_key, block.columns[place])) - {""} for place in pair)
    headed = sum(block.clues[place] in _PLAYERS for place in pair)
    distance = sum(min((abs(place - result) for result in results), default=0) for place in pair)
    return headed, round(min(len(one), len(other)) / len(block.body), 1), bool(one & other), -distance


def _by_names(grid: Grid, rows: list[int], headings: Headings) -> GameRows | None:
    """Games whose result is the winner's name or a word, or is told only by the winner standing first."""
    if len(rows) < 2:
        return None
    width = Counter(len(grid.rows[index]) for index in rows).most_common(1)[0][0]
    rows = [index for index in rows if len(grid.rows[index]) >= width - 2]
    if _is_unknown_header(grid.rows[rows[0]], [grid.rows[index] for index in rows[1:]]):
        rows = rows[1:]
    players = _players(grid, rows, {}, headings) if len(rows) > 1 else ()
    if len(players) != 2:
        return None
    block = Block(grid, rows, headings)
    names = [block.columns[place] for place in players]
    one, other = (list(map(player_key, column)) for column in names)
    others = {place: cells for place, cells in enumerate(block.columns) if place not in players and any(cells)}
    if winners := _winners(block, players, others):
        return GameRows(rows, players, {winners[0]: "winner"}, "doubt.winners" if len(winners) > 1 else "")
    shared = (set(one) & set(other)) - {""}
    is_ladder = len(rows) > 4 and len(shared) >= max(2, 0.3 * len({*one, *other}))
    is_headed = all(block.clues[place] in SIDES for place in players)
    if not (is_ladder or is_headed or _is_short_ladder(block, players)):
        return None
    if any(kinds.share(cells, lambda text: kinds.match_points(text) > 0) > 0.5 for cells in others.values()):
        return None  # the scores of teams
    for place, cells in others.items():
        if block.clues[place] in ("result", "winner"):
            return GameRows(rows, players, {place: "result"})
        if not block.clues[place] and all(map(kinds.is_name, cells)) and 1 < len(set(cells)) <= min(4, len(cells) - 2):
            return GameRows(rows, players, {place: "result"}, ONE_SCORE)
    is_schedule = {"result", "colour"} & set(block.clues) or any(block.clues[place] in SIDES for place in players)
    return None if is_schedule else GameRows(rows, players, {}, "doubt.winner-first")


def _winners(block: Block, players: tuple[int, ...], others: dict[int, list[str]]) -> list[int]:
    """The places of the columns that may name the winner. Others tell who lost, or who had White."""
    names = [block.columns[place] for place in players]

    def names_players(cells: kinds.Cells) -> bool:
        named = sum(bool(side_named(cell, *pair)) for cell, *pair in zip(cells, *names, strict=True) if cell)
        return named * 2 >= len(cells) > 2

    places = [
        place for place, cells in others.items() if block.clues[place] not in (*SIDES, "loser") and names_players(cells)
    ]
    if headed := [place for place in places if block.clues[place] == "winner"]:
        return headed
    if all(block.clues[place] in _PLAYERS for place in players):
        return places
    return [place for place in places if not any(_repeats(others[place], side) for side in names)]


def _repeats(cells: kinds.Cells, names: kinds.Cells) -> bool:
    """Whether each cell is the name beside it or a part of that, as in a list of members; and not one winner's."""
    words = [[set(player_key(text).split()) for text in pair] for pair in zip(cells, names, strict=True)]
    return len(set(names)) * 2 > len(names) and all(part <= whole for part, whole in words)


def _is_unknown_header(row: Row, below: list[Row]) -> bool:
    """Whether the row has no digit, and none of its words stands below."""
    cells = {cell for other in below for cell in other}
    return not any(re.search("[0-9]", cell) or cell in cells for cell in filter(None, row))


def _is_short_ladder(block: Block, players: tuple[int, ...]) -> bool:
    """Whether the rows are only two names of one kind and a date, as a ladder's are in a quiet month."""
    others = [cells for place, cells in enumerate(block.columns) if place not in players and all(cells)]
    has_dates = any(len(dates_of_column(cells)) == len(set(cells)) and len(cells[0]) > 5 for cells in others)
    are_alike = len({kinds.holds_single_words(block.columns[place]) for place in players}) == 1
    return has_dates and are_alike and len(others) <= 2 and _are_opponents(block, players)


def _is_header(row: Row, headings: Headings) -> bool:
    """Whether the row has no figures, and more known headings than a game has words for its colour and result."""
    if any(map(kinds.is_result, row)) or not kinds.is_header_row(row):
        return False
    known = [
        field for cell in row if len(cell) > 1 and (field := headings.field(cell)) and field not in (*SIDES, "draw")
    ]
    return bool(known) and sum(map(bool, map(headings.field, row))) > 2
