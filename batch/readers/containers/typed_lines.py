"""A game as people type it on one line: "Ann Ash - Bob Birch 1-0", "Ann 1-0 Bob" or "Ann beat Bob"."""

import re

from batch.readers import values

_SCORE = r"(?:[01](?:[.,]0)?|0?[.,]5|1/2|½|[-+])[fkFK]?"
_RESULT = (
    rf"\(?(?P<result>{_SCORE} ?[-–—:/] ?{_SCORE}(?: ?\(?(?i:ff?|k|wo|def|forfeit|r)\)?)?|(?i:draw|remise?)|½|\*)\)?"
)
_DATE = r"(?P<date>[0-9]{1,4}[-./][0-9]{1,2}[-./][0-9]{2,4})"
# A date, a board's number or a bullet may stand first. A star before a name is a remark too.
_NUMBER = r"(?:[0-9]{1,3}[.):]?|[^\W\d]{1,6}\.? [0-9]{1,3}[.):])"
_LEAD = rf"(?:[-*•] )?(?:{_DATE}[:,;]? (?:[-–] )?)?(?:{_NUMBER} )?"
_TAIL = r"(?:[.,;]? [(\[#{].*|[.,;]| [A-Z]{4,}| [0-9]{1,4}[-./][0-9]{1,2}[-./][0-9]{2,4})?"


def _player(side: str) -> str:
    name = rf"\**(?P<{side}>[^\W\d](?:[^,;|()\[\]<>=:]|, |\([^0-9()]*\))*?)\**"
    return rf"{name}(?: ?[(\[]? ?(?P<{side}_rating>(?<!\w)[0-9]{{3,4}}|(?<=[(\[])(?:0|-+|(?i:unr\w*)))[)\]]?)?"


_SIDES = ("white", "black")
_WHITE, _BLACK = map(_player, _SIDES)
_AGAINST = r"(?: [-–—]+ | (?i:vs?\.?|versus|x|gegen|tegen|contre|mot) |[–—]|(?<=\))-)"
_VERBS = {
    "1 0": "beats?|defeat(?:s|ed)|def\\.|d\\.|bt\\.?|w[io]ns? (?:against|over|vs\\.?)|>",
    "½ ½": "dr[ae]ws?(?: with| against)?|tie[sd](?: with)?|=",
    "0 1": "los(?:t|es) (?:to|against)|<",
}
_FORMS = [
    (re.compile(rf"{_LEAD}{_WHITE}{_AGAINST}{_BLACK}(?:[:,]| [-–=:])? {_RESULT}{_TAIL}"), ""),
    (re.compile(rf"{_LEAD}{_WHITE} {_RESULT} {_BLACK}{_TAIL}"), ""),
    (re.compile(rf"{_LEAD}{_RESULT}:? {_WHITE}{_AGAINST}{_BLACK}{_TAIL}"), ""),
    # A bare hyphen parts two names only where neither has one.
    (re.compile(rf"{_LEAD}(?=[^-]*-[^-]* \S+$){_WHITE}-{_BLACK}:? {_RESULT}"), ""),
    *((re.compile(rf"{_LEAD}{_WHITE} (?:{verb}) {_BLACK}{_TAIL}"), result) for result, verb in _VERBS.items()),
]
_DRAW = re.compile(r"^(?:[^\W\d]+|½)$")
_LONGEST_LINE, _MOST_WORDS = 200, 5


@values.remembered
def typed_game(line: str) -> list[str]:
    """The date, each player with their rating, and the result; nothing for any other line.

    A verb does not tell who had White, so it gives two scores in place of the result.
    """
    if len(line) > _LONGEST_LINE:
        return []
    for form, scores in _FORMS:
        if (match := form.fullmatch(line)) and all(len(match[side].split()) <= _MOST_WORDS for side in _SIDES):
            cells = [match[key] or "" for key in ("date", "white", "white_rating", "black", "black_rating")]
            return [*cells, *scores.split()] if scores else [*cells, _DRAW.sub("½-½", match["result"])]
    return []
