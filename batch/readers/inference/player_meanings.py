"""Tells which of a crosstable's other columns are the players' numbers, names, ratings and so on."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from batch.model.messages import Message
from batch.model.proposals import IGNORE
from batch.model.schemas import RATING_COLUMNS
from batch.readers.inference import cell_kinds as kinds
from batch.readers.inference.block import Block
from batch.readers.inference.cell_kinds import Cells
from batch.readers.languages.headings import round_of
from batch.readers.values import is_title

# Of two players with different scores, how often the better one has the higher number. In real events it is
# 0.6 to 0.85 for ratings, and 0.8 to 0.95 for performances.
_AS_PERFORMANCES_DO = 0.85
_NAMES = ("name", "last_name", "first_name")
_OF_GAMES = ("white", "black", "result", "winner", "loser", "draw", "round", "opponent", "colour", "date", "event")


def with_player_meanings(block: Block, of_results: dict[int, str]) -> tuple[list[str], list[Message]] | None:
    """A meaning for every column, given those of the results by their places; and the doubts. None without names."""
    meanings = [of_results.get(place) or _by_heading(block, place) for place in range(len(block.columns))]
    doubts: list[Message] = []
    if not {"name", "last_name"} & set(meanings) and not _find_names(block, meanings, doubts):
        return None
    for place, cells in enumerate(block.columns):
        if not meanings[place] and kinds.may_head_ids(block.labels[place]) and kinds.holds_ratings(cells):
            meanings[place] = IGNORE if "id" in meanings else "id"
        if not meanings[place] and (meaning := _by_content(cells)) not in meanings:
            meanings[place] = meaning
    _find_numbers(block, meanings)
    if not set(RATING_COLUMNS) & set(meanings):
        _find_ratings(block, meanings, min(of_results), doubts)
    elif may_have_new_ratings(meanings, block.labels, max(of_results)) and not _is_rating_named(block):
        doubts.append(Message("doubt.ratings"))
    return meanings, doubts


def may_have_new_ratings(fields: Sequence[str], headings: Sequence[str], last_result: int) -> bool:
    """Whether ratings stand only after a crosstable's results, with a change that they may already include."""
    places = [place for place, field in enumerate(fields) if field in RATING_COLUMNS]
    return bool(places) and places[0] > last_result and any(map(kinds.heads_changes, headings[last_result + 1 :]))


def _is_rating_named(block: Block) -> bool:
    """Whether the officer has said which column has the ratings."""
    headed = zip(block.labels, block.clues, strict=True)
    return any(clue in RATING_COLUMNS and block.headings.is_own(label) for label, clue in headed)


def may_have_performances(block: Block, meanings: Sequence[str], scores: np.ndarray) -> bool:
    """Whether the numbers that were taken for ratings, under an unknown heading, follow the players' scores."""
    place = meanings.index("rating") if "rating" in meanings else None
    if place is None or not block.labels[place] or block.clues[place] or kinds.heads_ratings(block.labels[place]):
        return False
    cells = block.columns[place]
    is_by_score = all(upper >= lower for upper, lower in pairwise(scores))
    if not is_by_score and _falls_with(cells, [str(row + 1) for row in range(len(cells))]):
        return False  # the table is in the order of the seeding
    ratings = np.array(list(map(kinds.rating_in, cells)))
    ratings, scores = ratings[ratings > 0], scores[ratings > 0]
    has_higher = np.greater.outer(ratings, ratings)[np.greater.outer(scores, scores)]
    return len(has_higher) > 0 and bool(has_higher.mean() >= _AS_PERFORMANCES_DO)


def _by_heading(block: Block, place: int) -> str:
    """What the column's heading means, unless its cells say otherwise."""
    clue, cells = block.clues[place], block.columns[place]
    if not clue and kinds.heads_later_ratings(block.labels[place]) and kinds.holds_ratings(cells):
        return IGNORE
    if clue in _OF_GAMES or round_of(clue) or " " in clue:
        return ""
    if clue in _NAMES and not kinds.holds_names(cells):
        return ""
    if clue in RATING_COLUMNS and kinds.share(cells, lambda text: kinds.rating_in(text) >= 0) < 0.5:
        return IGNORE
    return clue


def _by_content(cells: Cells) -> str:
    if kinds.share(cells, is_title) > 0.5:
        return "title"
    if kinds.share(cells, kinds.is_federation) == 1:
        return "federation"
    ids = [cell for cell in cells if cell.strip("0")]
    return "id" if kinds.holds_ids(cells) and len(set(ids)) == len(ids) else ""


def _find_names(block: Block, meanings: list[str], doubts: list[Message]) -> bool:
    """Marks the leftmost column of distinct names. Single words may be half of each name, with the other beside it."""
    texts = [place for place, cells in enumerate(block.columns) if not meanings[place] and kinds.holds_names(cells)]
    for place in texts:
        cells = block.columns[place]
        if place + 1 in texts and _holds_words(cells) and _holds_words(block.columns[place + 1]):
            if _is_distinct(list(map(" ".join, zip(cells, block.columns[place + 1], strict=True)))):
                meanings[place : place + 2] = ["name", "name"]
                doubts.append(Message("doubt.names"))
                return True
        elif _is_distinct(cells):
            meanings[place] = "name"
            return True
    return False


def _holds_words(cells: Cells) -> bool:
    """Whether the cells are mostly single words, and mostly distinct."""
    return kinds.holds_single_words(cells) and len(set(cells)) > 0.7 * len(cells)


def _is_distinct(cells: Cells) -> bool:
    return len(set(cells)) >= 0.9 * len(cells)


def _find_numbers(block: Block, meanings: list[str]) -> None:
    """Marks the start numbers, which run from 1 without a tie, and the ranks, which rise down the table."""
    numbered = {}
    for place, cells in enumerate(block.columns):
        numbers = [kinds.place_in(cell) for cell in cells if cell]
        if not meanings[place] and numbers and not np.isnan(numbers).any() and min(numbers) == 1:
            numbered[place] = numbers
    size = len(block.body)
    whole = [place for place, numbers in numbered.items() if len(set(numbers)) == size and max(numbers) <= 2 * size]
    rising = [place for place, numbers in numbered.items() if numbers == sorted(numbers) and numbers[-1] > size / 2]
    starts = [place for place in whole if place not in rising] or whole
    if starts and "no" not in meanings:
        meanings[starts[0]] = "no"
    ranks = [place for place in (*rising, *whole) if not meanings[place]]
    if ranks and "rank" not in meanings:
        meanings[ranks[0]] = "rank"


def _find_ratings(block: Block, meanings: list[str], first_result: int, doubts: list[Message]) -> None:
    """Marks the ratings. A number like one may also be a year of birth, a performance or a new rating."""
    places = [place for place, cells in enumerate(block.columns) if not meanings[place] and kinds.holds_ratings(cells)]
    numbers = block.columns[meanings.index("no")] if "no" in meanings else []
    seeded = [place for place in places if numbers and _falls_with(block.columns[place], numbers)]
    places = [place for place in places if place in seeded or not kinds.may_be_years(block.columns[place])]
    if not places:
        return
    before = [place for place in places if place < first_result]
    # After the results, a number by which the players were not seeded is most often a performance.
    likeliest = [place for place in before if place in seeded] or before or seeded
    if likeliest:
        meanings[likeliest[0]] = "rating"
    if len(before) != 1 or kinds.may_be_years(block.columns[before[0]]):
        doubts.append(Message("doubt.ratings"))


def _falls_with(ratings: Sequence[str], numbers: Sequence[str]) -> bool:
    """Whether the ratings fall as the start numbers rise, as those do by which an event was paired."""
    rated = sorted(zip(map(kinds.place_in, numbers), map(kinds.rating_in, ratings), strict=True))
    in_order = [rating for _, rating in rated if rating > 0]
    return len(set(in_order)) > 3 and all(upper >= lower for upper, lower in pairwise(in_order))
