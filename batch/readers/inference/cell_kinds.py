"""What a cell or a column looks like, whatever its heading says."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from batch.model.names import fold
from batch.readers import values
from batch.readers.languages.headings import AFTER_PLAY
from batch.readers.values.dates import find_dates
from batch.readers.values.notation import NO_PLAYER, OWN_SCORE, is_diagonal, is_readable
from batch.readers.values.remarks import says_no

_ANY_POINTS = r"(?:[0-9]{1,2}(?:[.,][05]0?| ?½)?|1/2|[.,]5|½)"
_MATCH_SCORE = re.compile(rf"\(?({_ANY_POINTS}) ?[-:] ?({_ANY_POINTS})\)?")
_TWO_SIDES = re.compile(r"[-+=0-9½x].*[-:/x].*[-+=0-9½x]|^\+-$|^-\+$")
_RATING_WORD = re.compile(r"r[ae][ij]?t[iy]ng|rtg|elo|dwz|grad|wert|ре[йи]т")
_CHANGE_WORD = re.compile(r"\+ ?/? ?-|±|δ|change|chg|diff|delta|\bgain|\bvar|anderung|verschil")
LONGEST_RESULT = 12  # characters in a crosstable's cell
Cells = Sequence[str]
_remembered_for_names = lru_cache(maxsize=1 << 18)  # with room for all the names of a federation's games


def share(cells: Cells, test: Callable[[str], object]) -> float:
    """The share of the filled cells that pass the test; 0 if none is filled."""
    filled = Counter(filter(None, cells))
    return sum(count for cell, count in filled.items() if test(cell)) / filled.total() if filled else 0


@_remembered_for_names
def is_name(text: str) -> bool:
    """Whether it could be a player's name, or a name on a chess server."""
    letters = sum(map(str.isalpha, text))
    if letters < 2 or len(text) > 70 or is_diagonal(text) or "://" in text:
        return False
    return not (is_score(text) or is_result(text) or is_date(text))


@values.remembered
def is_nobody(text: str) -> bool:
    """Whether it is what stands in the place of an opponent when there is none."""
    return values.plain(text).strip("()- *") in NO_PLAYER


@values.remembered
def is_score(text: str) -> bool:
    """Whether it is one player's score in a game, such as 1, ½, + or "1 (def)"."""
    written = values.plain(text)
    return bool(OWN_SCORE.fullmatch(written)) and (written in "-=" or is_readable(written.replace("+", "1")))


@_remembered_for_names
def is_result(text: str) -> bool:
    """Whether it is a game's result for both sides, such as 1-0, ½:½ or +/-."""
    if len(text) > 24 or is_score(text) or not _TWO_SIDES.search(values.plain(text)) or not is_readable(text):
        return False
    return math.isnan(match_points(text)) or match_points(text) <= 1


@values.remembered
def match_points(text: str) -> float:
    """The points of both sides in a score such as 2½-1½; NaN for any other text."""
    match = _MATCH_SCORE.fullmatch(values.plain(text))
    return values.number(match[1]) + values.number(match[2]) if match else math.nan


@values.remembered
def number_in(text: str) -> float:
    """The number that the text is; else NaN."""
    try:
        return values.number(text)
    except values.BadValue:
        return math.nan


@values.remembered
def place_in(text: str) -> float:
    """The start number or rank that the text is; else NaN."""
    try:
        return values.place(text)
    except values.BadValue:
        return math.nan


@values.remembered
def rating_in(text: str) -> float:
    """The rating that the text is, 0 if it says "unrated", and else NaN."""
    try:
        return values.rating(text)
    except values.BadValue:
        return math.nan


@values.remembered
def is_date(text: str) -> bool:
    """Whether it is a date, perhaps with a time. A number of five digits is more often an ID than Excel's day."""
    if not 6 <= len(text) <= 40 or not re.search("[0-9]", text) or number_in(text) < 100_000:
        return False
    return bool(find_dates(text))


def is_federation(text: str) -> bool:
    return bool(re.fullmatch("[A-Z]{3}", text))


def holds_names(cells: Cells) -> bool:
    """Whether most cells are names, and not titles or federations."""
    names = set(filter(is_name, set(cells)))
    is_filled = sum(map(is_name, cells)) * 2 > len(cells)
    return is_filled and len(names) > 1 and not all(values.is_title(name) or is_federation(name) for name in names)


def holds_single_words(cells: Cells) -> bool:
    return share(cells, lambda text: " " not in text) > 0.7


def may_mark_draws(cells: Cells) -> bool:
    """Whether only some cells say anything, as those do that mark the draws in a list of winners and losers."""
    marked = [cell for cell in cells if cell and not says_no(cell)]
    return 0 < len(marked) <= len(cells) / 2 and not holds_ratings(cells) and not any(map(is_date, marked))


def holds_ratings(cells: Cells) -> bool:
    """Whether the cells are ratings, or words for none. Start numbers are not, since they begin below 100."""
    ratings = [rating_in(cell) for cell in cells if cell]
    rated = [rating for rating in ratings if rating > 0]
    is_count = len(set(rated)) > 3 and max(rated) - min(rated) < len(set(rated))
    return bool(rated) and sum(map(math.isnan, ratings)) <= len(ratings) // 10 and not is_count


def may_be_years(cells: Cells) -> bool:
    """Whether every rating in the cells could be a year as well."""
    return all(rating in values.BIRTH_YEARS for rating in map(rating_in, cells) if rating > 0)


def holds_ids(cells: Cells) -> bool:
    """Whether the cells are numbers too long to be anything but IDs."""
    return share(cells, lambda text: re.fullmatch("0|[0-9]{5,10}[A-Z]?", text)) == 1 and max(map(len, cells)) > 1


def may_head_ids(heading: str) -> bool:
    """Whether a heading that we do not know has a word for a number, as "Member no" and "Medlemsnr" do."""
    return bool(re.search(r"(?i)(?:\bno|nr|\bid|num\w*|code|licen\w*|#)\.?$|^(?:no|nr|id|num\w*)\b", heading))


def heads_ratings(heading: str) -> bool:
    """Whether a heading that we do not know has a word for a rating, as "Club Elo" does."""
    return bool(_RATING_WORD.search(fold(heading)))


def heads_later_ratings(heading: str) -> bool:
    """Whether a heading that we do not know speaks of a performance or a new rating, as "Elo-Perf" does."""
    words = re.findall(r"[^\W\d_]+", fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", heading)))
    return any(map(AFTER_PLAY.fullmatch, words))


def heads_changes(heading: str) -> bool:
    """Whether a heading is that of a change in rating, as "+/-" and "Elo diff" are."""
    return bool(_CHANGE_WORD.search(fold(values.plain(heading))))


def is_header_row(row: Cells) -> bool:
    """Whether the row has no number, but for those that count 1, 2, 3 over rounds or opponents."""
    numbers = [place_in(cell) for cell in row if place_in(cell) >= 0 or number_in(cell) >= 0]
    return len(numbers) != 1 and numbers == list(range(1, len(numbers) + 1))
