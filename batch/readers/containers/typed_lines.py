"""A game as people type it on one line: "Ann Ash - Bob Birch 1-0", "Ann 1-0 Bob" or "Ann beat Bob"."""

import re
from functools import cache

from batch.readers import values
from batch.readers.values.notation import ONE_SCORE
from batch.readers.values.remarks import SEVERAL_GAMES, TOTAL_SCORE, says_unplayed, says_unrated, several_games_in

_SCORE = f"{ONE_SCORE}[fkFK]?"
_RESULT = (
    rf"\(?(?P<result>{_SCORE} ?[-–—:/] ?{_SCORE}(?: ?\(?(?i:ff?|k|wo|def|r)\b\)?)?|(?i:drawn?|remise?)|½|1/2|=|\*)\)?"
)
_TOTAL = rf"(?P<total>{TOTAL_SCORE})"  # after a verb and both names, as in "Ann beat Bob 2-0"
_DATE = r"(?P<date>[0-9]{1,4}[-./][0-9]{1,2}[-./][0-9]{2,4})"
# A date, a board's number or a bullet may stand first. A star before a name is a remark too.
_NUMBER = r"(?:[0-9]{1,3}[.):]?|[^\W\d]{1,6}\.? [0-9]{1,3}[.):])"
_LEAD = rf"(?:[-*•] )?(?:{_DATE}[:,;]? (?:[-–] )?)?(?:{_NUMBER} )?"
# After a name, a remark must show where it begins. After a result, any text is one.
_REMARK = r"(?P<remark>[.,;]? [(\[#{].*|[.,;]| [A-Z]{4,}| (?:by|on|in|after|with) [a-z0-9 ]+\.?| [0-9][-./0-9]{5,9})?"
_ANY_REMARK = r"(?P<remark>[.,;]?(?: .*)?)"
_ANY_RESULT = re.compile(r"(?<![0-9./:-])(?:1 ?[-–:] ?0|0 ?[-–:] ?1|½ ?[-–:] ?½|1/2 ?- ?1/2)(?![0-9./:-]\d|\d)")


def _player(side: str) -> str:
    name = rf"\**(?P<{side}>[^\W\d](?:[^,;|()\[\]<>=:]|, |\([^0-9()]{{2,}}\))*?)\**"
    rating = rf"(?: ?[(\[]? ?(?P<{side}_rating>(?<!\w)[0-9]{{3,4}}|(?<=[(\[])(?:0|-+|(?i:unr\w*)))[)\]]?)?"
    return rf"(?:\((?P<{side}_colour>[WBwb])\) )?{name}{rating}(?: \((?P<{side}_colour_after>[WBwb])\))?"


_SIDES = ("white", "black")
_WHITE, _BLACK = map(_player, _SIDES)
_AGAINST = r"(?: [-–—]+ | (?i:vs?\.?|versus|x|gegen|tegen|contre|mot) |[–—]|(?<=\))-)"
_VERBS = {
    "1 0": "beats?|defeat(?:s|ed)|def\\.|d\\.|bt\\.?|w[io]ns? (?:against|over|vs\\.?)|>",
    "½ ½": "dr[ae]ws?(?: with| against)?|tie[sd](?: with)?|=",
    "0 1": "los(?:t|es) (?:to|against)|<",
}
# Words that people write before or after a name, and that are no part of it.
_ASIDE = (
    rf"{SEVERAL_GAMES}|again|also|once|then|too|just|finally|easily|narrowly|quickly|convincingly|today|tonight|yesterday"
    r"|(?:last|this) (?:night|evening|week|month)|as (?i:white|black)|forfeit|ff|unrated|friendly"
)
_ASIDES = re.compile(
    rf"^(?:Then|Also|Finally|Today|Tonight|Yesterday|And|then|and),? |,? (?:{_ASIDE})(?=(?:,? (?:{_ASIDE}))*$)"
)
_TWO_SCORES = re.compile(f"({_SCORE}) ?[-–—:/] ?({_SCORE}.*)")
_RESULT_CELL = 6
_LONGEST_LINE, _MOST_WORDS = 200, 5


@cache
def _forms() -> list[tuple[re.Pattern[str], str]]:
    """Each way to type a game, with the scores that its verb gives. They are slow to compile, and seldom needed."""
    forms = [
        (rf"{_WHITE}{_AGAINST}{_BLACK}(?:[:,]| [-–=:])? {_RESULT}{_ANY_REMARK}", ""),
        (rf"{_WHITE} {_RESULT} {_BLACK}{_REMARK}", ""),
        (rf"{_RESULT}:? {_WHITE}{_AGAINST}{_BLACK}{_REMARK}", ""),
        # A bare hyphen parts two names only where neither has one.
        (rf"(?=[^-]*-[^-]* \S+$){_WHITE}-{_BLACK}:? {_RESULT}(?P<remark>)", ""),
        *((rf"{_WHITE} (?:{verb}) {_BLACK}(?: {_TOTAL})?{_REMARK}", scores) for scores, verb in _VERBS.items()),
    ]
    return [(re.compile(_LEAD + form), scores) for form, scores in forms]


@values.remembered
def typed_game(line: str) -> list[str]:
    """The first player's colour, the date, each player with their rating, and the result; nothing for any other line.

    A verb does not tell who had White, so it gives two scores in place of the result. A remark against rating the
    game, or a score of several games, follows in a cell of its own.
    """
    if len(line) > _LONGEST_LINE:
        return []
    for form, scores in _forms():
        match = form.fullmatch(line)
        if match is None or has_result(match["remark"] or ""):
            continue
        white, black = (_ASIDES.sub("", match[side]) for side in _SIDES)
        if not (_is_one_name(white) and _is_one_name(black)):
            continue
        results = scores.split() or [re.sub(r"^(?:[^\W\d]+|1/2|=)$", "½-½", match["result"])]
        asides = [aside[0].strip(", ") for side in _SIDES for aside in _ASIDES.finditer(match[side])]
        remark = " ".join([*asides, match["remark"] or ""]).strip()
        if scores and match["total"] and not has_result(match["total"]):
            results.append(f"{match['total']} in games")
        elif several := several_games_in(remark):
            results.append(several)
        elif says_unplayed(remark):
            results[-1] += " ff"
        elif says_unrated(remark):
            results.append(remark)
        cells = [match["date"], white, match["white_rating"], black, match["black_rating"]]
        return [cell or "" for cell in (match["white_colour"] or match["white_colour_after"], *cells, *results)]
    return []


def has_two_scores(cells: list[str]) -> bool:
    """Whether those cells of a `typed_game` come from a verb."""
    return len(cells) > _RESULT_CELL and cells[_RESULT_CELL] in ("1", "½", "0")


def with_two_scores(line: str) -> list[str]:
    """As `typed_game`, with any result in two cells, so that it lines up with the games that have a verb."""
    cells = typed_game(line)
    if not cells:
        return []
    scores = _TWO_SCORES.fullmatch(cells[_RESULT_CELL])
    return [*cells[:_RESULT_CELL], *scores.groups(), *cells[_RESULT_CELL + 1 :]] if scores else cells


def has_result(line: str) -> bool:
    """Whether a result such as 1-0 stands anywhere in the line."""
    return bool(_ANY_RESULT.search(line))


def _is_one_name(name: str) -> bool:
    return len(name.split()) <= _MOST_WORDS and not re.search(_AGAINST, name)
