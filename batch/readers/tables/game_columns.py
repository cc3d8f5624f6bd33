"""A game list's columns in one shape: each side's under its own name, and the result in a single one."""

import re
from dataclasses import replace

import numpy as np

from batch.model.names import name_key
from batch.model.proposals import IGNORE
from batch.model.reasons import objects
from batch.readers.languages.headings import SIDE_FIELDS, SIDES, headings_with
from batch.readers.tables.player_columns import has_facts, unpack_name_cells
from batch.readers.tables.table import FileColumn, Table
from batch.readers.values import BadValue, remarks
from batch.readers.values.notation import ONE_SCORE, game_result, is_readable

_ONE_SCORE = re.compile(f"{ONE_SCORE}[fk]?", re.IGNORECASE)
TWO_PLAYERS = re.compile(r"([^\W\d].*?) (?:[-–—]|vs?\.?) ([^\W\d].*)", re.IGNORECASE)  # in one cell
_FIRST_PLAYER = re.compile(r"player[\W_]*[1a]", re.IGNORECASE)  # such a heading does not say who had White
_COLOUR_WON = re.compile("(white|black)(?: w[io]ns?)?")
_LOOKED_AT = 200  # rows that tell a column's kind


def with_game_columns(table: Table) -> Table:
    """The table with columns such as "white", "white_rating" and "black_id", and a single "result"."""
    columns = _with_result(_sided(_with_two_players(_by_first_player(table.columns))))
    return _with_bracketed_facts(replace(table, columns=columns))


def names_colours(table: Table) -> bool:
    """Whether a game list's columns of players are those of White and Black."""
    left = table.find("white")
    return not table.find("first_player", "loser") and not (left and _FIRST_PLAYER.fullmatch(left.heading))


def player_key(cell: str) -> str:
    """The key of the name in a cell, without what stands in brackets after it."""
    return name_key(cell.partition(" (")[0])


def side_named(winner: str, white: str, black: str) -> str:
    """The side that the `winner`'s cell names; "" if neither. Part of a name will do, if only one side has it."""
    key, names = player_key(winner), {"white": player_key(white), "black": player_key(black)}
    sides = [side for side, name in names.items() if key and key == name]
    # In Ash against White, "White" is the colour, as it is in every other row.
    if not sides and len(key) > 1 and not any(map(str.isdigit, key)) and not _is_result_word(winner):
        sides = [side for side, name in names.items() if set(key.split()) < set(name.split())]
    return sides[0] if len(sides) == 1 else ""


def _is_result_word(text: str) -> bool:
    return bool(colour_in(text)) or is_readable(text) or remarks.says_unplayed(text)


def colour_in(text: str) -> str:
    """The letter of a colour that is written as a word or a letter; "" for any other text."""
    if len(text) == 1:
        return text.lower() if text.lower() in "wbszn" else ""
    return {"white": "w", "black": "b"}.get(headings_with({}).field(text), "")


def _by_first_player(columns: list[FileColumn]) -> list[FileColumn]:
    """The columns, with a result such as "Black" told for the first player, if a column has that player's colour."""
    colours = next((column.cells for column in columns if column.field == "first_colour"), None)
    if colours is None:
        return columns

    def result(text: str, colour: str) -> str:
        won = _COLOUR_WON.fullmatch(text.lower())
        if not won or not colour_in(colour):
            return text
        return "1-0" if (won[1] == "white") == (colour_in(colour) == "w") else "0-1"

    return [
        replace(column, cells=objects(list(map(result, column.cells, colours))))
        if column.field in ("result", "winner")
        else column
        for column in columns
    ]


def _with_two_players(columns: list[FileColumn]) -> list[FileColumn]:
    """The columns with "white" for the first player or the winner, and "black" for the other."""
    by_field = {column.field: column for column in reversed(columns)}
    if both := by_field.get("both_players"):
        pairs = [match.groups() if (match := TWO_PLAYERS.fullmatch(cell)) else (cell, "") for cell in both.cells]
        sides = [
            replace(both, field=side, cells=objects([pair[place] for pair in pairs]))
            for place, side in enumerate(SIDES)
        ]
        return [part for column in columns for part in (sides if column is both else [column])]
    fields = {"first_player": "white", "second_player": "black"}
    if "loser" in by_field and "winner" in by_field:
        marks = by_field.get("draw") or by_field.get("result") or _scores_of_winners(by_field.get("points"))
        results = _winners_results(marks, len(by_field["loser"].cells))
        fields = {"winner": "white", "loser": "black", **dict.fromkeys(("draw", "points", *SIDES), IGNORE)}
        fields["result"] = IGNORE if by_field.get("result") is marks else "status"
        renamed = [replace(column, field=fields.get(column.field, column.field)) for column in columns]
        return [*renamed, replace(marks or by_field["winner"], field="result", cells=results)]
    if "white" not in by_field and "first_player" not in by_field and sum(one.field == "name" for one in columns) == 2:
        unused = iter(SIDES)
        return [replace(column, field=next(unused)) if column.field == "name" else column for column in columns]
    return [replace(column, field=fields.get(column.field, column.field)) for column in columns]


def _scores_of_winners(column: FileColumn | None) -> FileColumn | None:
    """The column of points, if it has each game's score and not a ladder's points."""
    return column if column and all(map(is_readable, set(column.cells))) else None


def _winners_results(marks: FileColumn | None, size: int) -> np.ndarray:
    """The result of each game whose winner stands first, from a column for draws or for results."""
    if marks is None:
        return objects(["1-0"] * size)
    marks_only_draws = marks.field == "draw" and "" in set(marks.cells)
    return objects([_winners_result(cell, marks.field, marks_only_draws) for cell in marks.cells])


def _winners_result(text: str, field: str, marks_only_draws: bool) -> str:
    """The result that the text gives the winner. One that tells nothing stays, and is reported as no result."""
    if remarks.says_unplayed(text):
        return "+:-"
    if remarks.says_unrated(text):
        return text
    if remarks.says_draw(text) or (field == "draw" and remarks.says_yes(text)):
        return "½-½"
    if text in ("", "-") or remarks.says_won(text) or (field == "draw" and remarks.says_no(text)):
        return "1-0"
    if marks_only_draws:
        return "½-½"
    return {"0-1": "1-0", "-:+": "+:-"}.get(_for_white(text), _for_white(text))


def _for_white(text: str, is_blacks: bool = False) -> str:
    """A result or a single score in one spelling, from White's side. Any other text stays."""
    try:
        sides = game_result("+:-" if text == "+" else text)
    except BadValue:
        return text
    white = sides[1] if is_blacks else sides[0]
    if white.outcome == "played":
        return {1.0: "1-0", 0.5: "½-½", 0.0: "0-1"}.get(white.points, text)
    if sides[0].outcome == sides[1].outcome:
        return text
    return "+:-" if white.outcome == "forfeit win" else "-:+"


def side_table(table: Table, side: str) -> Table:
    """One side's columns under the names that a player table gives them."""
    columns = [
        replace(column, field="name" if column.field == side else column.field.removeprefix(f"{side}_"))
        for column in table.columns
        if column.field.startswith(side)
    ]
    return replace(table, columns=columns)


def _sided(columns: list[FileColumn]) -> list[FileColumn]:
    """The columns, where repeated headings get a side: the first "Rtg" is White's and the second Black's."""
    fields = [column.field for column in columns]
    order = _sides_in_order(fields)
    for field in SIDE_FIELDS:
        places = [place for place, name in enumerate(fields) if name == field]
        if len(places) == 2:
            for side, place in zip(order, places, strict=True):
                fields[place] = f"{side}_{field}"
        elif field == "title":  # only one side has titled players, and a title stands before its name
            for place in places:
                fields[place] = next((f"{side}_title" for side in SIDES if fields[place + 1 : place + 2] == [side]), "")
    return [replace(column, field=field) for column, field in zip(columns, fields, strict=True)]


def _sides_in_order(fields: list[str]) -> tuple[str, ...]:
    """White and Black, as their columns stand from left to right."""
    leftmost = next(field for field in fields if field.startswith(SIDES))
    return SIDES if leftmost.startswith("white") else SIDES[::-1]


def _with_result(columns: list[FileColumn]) -> list[FileColumn]:
    """The columns with one for the result. Where each side has a score, both are read: 0 beside 0 is no win."""
    by_field = {column.field: column for column in reversed(columns)}
    results = [column for column in columns if column.field == "result"]
    if not results and "white_score" in by_field and "black_score" in by_field:
        return _joined(columns, by_field["white_score"], by_field["black_score"])
    if not results:
        stand_in = next(filter(None, map(by_field.get, ("winner", "white_score", "points", "black_score"))))
        cells = stand_in.cells
        if stand_in.field == "winner":
            cells = winning_sides(stand_in, columns)
            if draws := by_field.get("draw"):
                cells[_winners_results(draws, len(cells)) == "½-½"] = "draw"
        elif stand_in.field == "black_score":
            cells = objects([_for_white(cell, is_blacks=True) for cell in cells])
        return [replace(other, field="result", cells=cells) if other is stand_in else other for other in columns]
    return _with_two_scores(columns, results)


def _with_two_scores(columns: list[FileColumn], results: list[FileColumn]) -> list[FileColumn]:
    """The columns, with two scores joined that stand under two headings "Result", or under one and beside it."""
    beside = [column for column in columns if 0 < column.number - results[0].number <= 2 and not column.heading]
    white_first = _sides_in_order([column.field for column in columns]) == SIDES
    for scores in (results, [results[0], *beside[-1:]]):
        if len(scores) == 2 and all(map(_holds_scores, scores)):
            return _joined(columns, *(scores if white_first else scores[::-1]))
    return columns


def _holds_scores(column: FileColumn) -> bool:
    cells = [cell for cell in column.cells[:_LOOKED_AT] if cell]
    return sum(bool(_ONE_SCORE.fullmatch(cell)) for cell in cells) * 2 > len(cells) and set(cells) != {"-"}


def _joined(columns: list[FileColumn], white: FileColumn, black: FileColumn) -> list[FileColumn]:
    cells = [f"{one} - {other}" if other else one for one, other in zip(white.cells, black.cells, strict=True)]
    result = replace(white, field="result", cells=objects(cells))
    return [result if column is white else column for column in columns if column is not black]


def winning_sides(winner: FileColumn, columns: list[FileColumn]) -> np.ndarray:
    """The cells, with a winner's name as "white" or "black". Anything else stays, to be read as a result or refused."""
    players = {column.field: column.cells for column in reversed(_with_two_players(columns))}
    white, black = (players.get(side, [""] * len(winner.cells)) for side in SIDES)
    return objects([side_named(cell, *pair) or cell for cell, *pair in zip(winner.cells, white, black, strict=True)])


def _with_bracketed_facts(table: Table) -> Table:
    """The table with columns for the facts in names like "Ann Ash (1850)" or "12 Ann Ash".

    The sides are read together, or a player could become two.
    """
    names = [column for column in map(table.find, SIDES) if column]
    if len(names) < 2 or not any(has_facts(name) for column in names for name in column.cells[:_LOOKED_AT]):
        return table
    stated = [column for column in side_table(table, "white").columns if column.field != "name"]
    both = replace(names[0], field="name", cells=objects([name for column in names for name in column.cells]))
    unpacked = unpack_name_cells(replace(table, columns=[*stated, both])).columns[len(stated) :]
    added = [
        replace(written, field=side if part.field == "name" else f"{side}_{part.field}", cells=cells)
        for part in unpacked
        for side, written, cells in zip(SIDES, names, np.split(part.cells, 2), strict=True)
    ]
    kept = [column for column in table.columns if column.field not in SIDES]
    return replace(table, columns=sorted([*kept, *added], key=lambda column: column.number))
