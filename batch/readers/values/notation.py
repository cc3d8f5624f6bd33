"""Results as programs and people write them, in crosstable cells and in game lists."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from batch.model.event import BYES
from batch.readers.values import BadValue, number, plain, remembered, text_value


class Cell(NamedTuple):
    """One player's round. `outcome` is "played" until the table's scoring tells what the points mean."""

    opponent: int = 0
    colour: str = ""
    outcome: str = "not paired"
    points: float = math.nan


_SCORE = r"(?:1/2|[0-3]?[.,]50?|[0-3](?:[.,]0+)?|[12]?½|=)"
ONE_SCORE = r"(?:[01](?:[.,]0+)?|0?[.,]50?|1/2|[-+=½])"  # of a player in a game that is worth 1
OWN_SCORE = re.compile(rf"{ONE_SCORE}(?: ?\(?[a-z/]{{1,8}}\.?\)?)?")  # perhaps with a word, as in "1 (def)"
_COLOUR = "[wbsznpcčvmhбч]"
_NO = "(?P<opponent>[0-9]{1,12})"
_FORFEIT_WORD = r" ?\(?(?:k|f|ff|wo|w/o|def|dflt|default|forfeit|kampflos|r|regl)\.?\)?"
_UNPLAYED = f"(?P<unplayed>{_FORFEIT_WORD})?"
_SIGNS = {"+": 1.0, "=": 0.5, "-": 0.0}
_LETTERS = {"w": 1.0, "d": 0.5, "l": 0.0}

# A table keeps to one notation: `-1` is a bye in the first, and a loss to no. 1 in the second.
# Each has its patterns, and the marks that stand for a played game's points.
NOTATIONS: dict[str, tuple[tuple[str, ...], dict[str, float]]] = {
    "12w1": (
        (
            rf"{_NO} ?[(/]?(?P<colour>{_COLOUR})[)/]? ?(?P<mark>{_SCORE}|[-+*?])?{_UNPLAYED}",
            rf"{_NO} ?-? ?(?P<mark>[-+]|=(?=f)){_UNPLAYED}",
        ),
        {},
    ),
    "+12W": (
        (
            rf"(?P<mark>[-+=<>]) ?{_NO}[ /]?(?P<colour>{_COLOUR})?{_UNPLAYED}",
            rf"(?P<mark>[-+=]) ?(?P<colour>{_COLOUR}) ?{_NO}{_UNPLAYED}",
            rf"(?P<mark>[-+=]) ?(?P<unplayed>f) ?{_NO}",
        ),
        _SIGNS,
    ),
    "12:W": ((rf"{_NO}(?P<colour>{_COLOUR})? ?: ?(?P<mark>[-+wdlxf]|{_SCORE})?{_UNPLAYED}",), _LETTERS),
    "W12": ((rf"(?P<mark>[wdlxf]) ?{_NO} ?\(?(?P<colour>[wb])?\)?",), _LETTERS),
    "1w12": ((rf"(?P<mark>{_SCORE}|[-+]) ?(?P<colour>{_COLOUR}) ?{_NO}{_UNPLAYED}",), {}),
    "12+": ((rf"{_NO} ?(?P<mark>[-+=]){_UNPLAYED}",), _SIGNS),
    "w12 1": ((rf"(?P<colour>{_COLOUR}) ?{_NO} ?(?P<mark>(?<= ){_SCORE}|[-+=½]){_UNPLAYED}",), {}),
}
_FORFEITS = {"+": 1.0, ">": 1.0, "x": 1.0, "-": 0.0, "<": 0.0, "f": 0.0}
_UNPLAYED_OUTCOMES = {1.0: "forfeit win", 0.5: "unplayed draw", 0.0: "forfeit loss"}
BYE_NAMES = {
    "bye", "exempt", "exe", "spielfrei", "freilos", "libre", "vrij", "pauza", "riposo", "pairing allocated bye",
    "volno", "frirond", "frirunde", "oversidder", "folga", "descansa", "descanso", "wolny los", "свободен",
    "half point bye", "full point bye", "zero point bye",
}  # fmt: skip
ABSENT_NAMES = {
    "not paired", "non apparie", "nao emparceirado", "sin emparejar", "без пары", "nicht ausgelost", "no emparejado",
    "absent", "withdrawn", "w/d", "wd",
}  # fmt: skip
ABSENCES = ("abs", "nomem", "other", "ill", "hol", "ext")  # Sevilla's reasons
PLAY_OFF = re.compile(r"play-? ?off|tie-? ?break|armageddon|\bTB\b", re.IGNORECASE)
_DEFAULTS = {"default", "defaulted", "forfeit", "w/o", "walkover", "no opponent", "no player", "nobody", "vacant"}
NO_PLAYER = {"", *BYE_NAMES, *ABSENT_NAMES, *_DEFAULTS}
_WITHOUT_OPPONENT = {
    **dict.fromkeys(("", ":", "...", "u", "z", "n", "zpb", "<", "f", "x x", "*", "**", *ABSENT_NAMES), 0.0),
    **dict.fromkeys(ABSENCES, 0.0),
    **dict.fromkeys(("+", ">", "b", "x", "fpb", "pab", *BYE_NAMES), 1.0),
    **dict.fromkeys(("h", "half bye", "hpb"), 0.5),
}
_STRONG = re.compile(rf"[0-9]{{1,4}}{_COLOUR}(?:{_SCORE}|[-+])")

# What Excel makes of 1/2 and of 1-0, in a cell or saved again as text.
_HALF_AS_DATE = re.compile(
    r"(?:19|20)[0-9]{2}-(?:01-02|02-01)|0?2[-. ]+jan\w*|0?1[-. ]+fe[bv]\w*|jan-0?2"
    r"|0?(?:1[./]0?2|2[./]0?1)[./]20[0-9]{2}"
)
_DECISIVE_AS_DATE = re.compile(r"2000-01-01|jan[-. ]+00|0?1[./]0?1[./]2000")


def score(text: str) -> float:
    return 0.5 if text == "=" else number(text)


@remembered
def is_swiss_cell(text: str) -> bool:
    """Whether a text can be nothing but a round's result."""
    return bool(_STRONG.fullmatch(plain(text).replace(" ", "")))


def choose_notation(texts: Iterable[str]) -> str:
    """The notation that most cells follow, or "" if none names an opponent."""
    fits = Counter(chain.from_iterable(map(_notations_of, texts)))
    return max(NOTATIONS, key=fits.__getitem__) if fits else ""


@remembered
def _notations_of(text: str) -> tuple[str, ...]:
    # -1 and -0 are byes as well, so they are no evidence.
    if re.fullmatch(r"-[0-3]", written := plain(text)):
        return ()
    return tuple(name for name, (patterns, _) in NOTATIONS.items() if any(re.fullmatch(p, written) for p in patterns))


@remembered
def swiss_cell(text: str, notation: str) -> Cell:
    """A round's cell in that one of NOTATIONS. Raises BadValue."""
    written = plain(text_value(text))
    patterns, played_marks = NOTATIONS[notation]
    written = re.sub("^:(?=.)", "0:", written)  # Swiss Perfect leaves out a bye's opponent
    match = next(filter(None, (re.fullmatch(pattern, written) for pattern in patterns)), None)
    if match is None:
        cell = _bye(_points_without_opponent(written))
        return cell._replace(outcome="pairing bye") if written.endswith("pab") and cell.points else cell
    parts = match.groupdict()
    opponent, colour, mark = int(parts["opponent"]), parts.get("colour") or "", parts["mark"]
    if mark in (None, "*", "?"):
        return Cell(opponent, colour, "unfinished") if opponent else Cell()
    forfeit = mark in _FORFEITS and mark not in played_marks
    points = _points(mark, _FORFEITS | played_marks)
    return _game(points, forfeit or bool(parts.get("unplayed")), opponent, colour) if opponent else _bye(points)


def _points(mark: str, known_marks: dict[str, float]) -> float:
    """The points of one of the known marks, or else of a number."""
    return known_marks[mark] if mark in known_marks else score(mark)


def _game(points: float, is_unplayed: bool, opponent: int = 0, colour: str = "") -> Cell:
    if is_unplayed:
        return Cell(opponent, colour, _UNPLAYED_OUTCOMES.get(points, "forfeit win"))
    return Cell(opponent, colour, "played", points)


def _points_without_opponent(written: str) -> float:
    if signed := re.fullmatch("([-+=]) ?(?:bye|pab|[fhz]pb)|(?:bye|def) ?([-+=])", written):
        return _SIGNS[signed[1] or signed[2]]
    bare = re.sub("^([bhuz]) ?0$", r"\1", written.strip("- "))  # US Chess gives a bye the opponent 0
    if bare in _WITHOUT_OPPONENT:
        return _WITHOUT_OPPONENT[bare]
    if _HALF_AS_DATE.fullmatch(written):
        return 0.5
    if match := re.fullmatch(rf"(?:(?:bye|pab|{'|'.join(ABSENCES)}) ?)?[-+(]? ?({_SCORE})\)?(?: ?bye)?", bare):
        return score(match[1])
    raise BadValue("value.not-result")


def _bye(points: float) -> Cell:
    return Cell(outcome=BYES.get(points, "full bye"), points=points)


def is_marked_unplayed(text: str) -> bool:
    """Whether a cell has a word or letter for a forfeit, and not just a sign."""
    match = re.search(rf"[-+]{_UNPLAYED}$", plain(text))
    return bool(match and match["unplayed"])


@remembered
def is_diagonal(text: str) -> bool:
    """Whether it is the mark that a grid has where a player would meet themselves."""
    return bool(re.fullmatch(r"[*x×х■█♔-♟#\\/• ]+", plain(text)))


def grid_cell(text: str) -> list[Cell]:
    """The games against one opponent: "1", or "1 ½" and "1½" in a double round robin."""
    written = plain(text_value(text))
    if coloured := re.fullmatch(f"({_COLOUR}):(.+)", written):  # as `learnt_notation` writes a game with its colour
        return [cell._replace(colour=coloured[1]) for cell in grid_cell(coloured[2])]
    if _HALF_AS_DATE.fullmatch(written):
        written = "½"
    marks = re.findall(r"(1/2|0?[.,]50?(?![0-9])|[0-3](?:[.,]0+$)?|[-+=½wdl])([kf]?)|([^\s,;/.])", written)
    if any(other for _, _, other in marks) or len(marks) > 24 or re.fullmatch(r"[1-9][.,]5", written):
        raise BadValue("value.not-result")
    cells = []
    for mark, unplayed, _ in marks:
        points = _points(mark, _FORFEITS | _LETTERS)
        cells.append(_game(points, mark in "+-" or bool(unplayed)))
    return cells


def lost_decisive_result(texts: Iterable[str]) -> str:
    """What a result that Excel turned into January 2000 was: certain if just one of 1-0 and 0-1 survived."""
    survivors = {plain(text).replace(" ", "") for text in texts} & {"1-0", "0-1"}
    return ({"1-0", "0-1"} - survivors).pop() if len(survivors) == 1 else ""


_NO_RESULT = ("", "*", "-", "?", ":", "adj", "adjourned", "postponed", "tbc", "tbd", "pending")
_WORDS = {
    **dict.fromkeys(
        ("draw", "drawn", "d", "remi", "remis", "remise", "remíza", "tablas", "nulle", "patta", "empate", "tie"), "½-½"
    ),
    **dict.fromkeys(("white", "white wins", "white won", "white win", "w", "win"), "1-0"),
    **dict.fromkeys(("black", "black wins", "black won", "black win", "b", "l", "loss"), "0-1"),
    **{"+": "+:-", "+-": "+:-", "-+": "-:+", "--": "-:-", "0-0": "-:-"},
    **{"1 0": "1-0", "0 1": "0-1", "½ ½": "½-½"},
    **{"x-x": "½-½", "1-f": "+:-", "f-1": "-:+", "f-f": "-:-"},  # as Papi writes a draw and forfeits
}


def game_result(text: str, lost_decisive: str = "") -> tuple[Cell, Cell]:
    """White's and Black's side of a game list's result. A single score is White's."""
    written = plain(text_value(text)).rstrip(".")
    if written in _NO_RESULT:
        return Cell(outcome="unfinished"), Cell(outcome="unfinished")
    if _DECISIVE_AS_DATE.fullmatch(written):
        if not lost_decisive:
            raise BadValue("value.turned-into-date")
        written = lost_decisive
    if _HALF_AS_DATE.fullmatch(written):
        written = "½"
    written = re.sub(r"^\((.*)\)$", r"\1", written)
    written = _WORDS.get(written) or _WORDS.get(written.replace(" ", ""), written)
    if single := re.fullmatch(rf"({_SCORE}){_UNPLAYED}", written):
        points = [score(single[1]), 1 - score(single[1])]
        forfeit = bool(single["unplayed"])
    elif pair := re.fullmatch(rf"({_SCORE}|[-+])({_FORFEIT_WORD})? ?[-:/x] ?({_SCORE}|[-+]){_UNPLAYED}", written):
        marks = (pair[1], pair[3])
        points = [_points(mark, _FORFEITS) for mark in marks]
        forfeit = bool(pair[2] or pair["unplayed"] or set(marks) & set(_FORFEITS))
    else:
        raise BadValue("value.not-result")
    if min(points) < 0:
        raise BadValue("value.not-result")
    return _game(points[0], forfeit), _game(points[1], forfeit)


def is_readable(text: str) -> bool:
    """Whether a game list can have it as its result."""
    try:
        game_result(text, "1-0")
    except BadValue:
        return False
    return True
