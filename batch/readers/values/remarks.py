"""Words that people write beside a result, or in its place."""

import re

from batch.readers.values import plain

# Whole words, since "withdrew" and "Andrew" are no draws.
_DRAW = re.compile(
    r"\b(?:remi(?:se?s?)?|rem[ií]z\w*|dr[ae]w[ns]?|tied?(?![- ]?break)|stalemate|repetition|insufficient|patt?a?|tablas"
    r"|draw(?:_|by)\w+|null[ae]?|empat\w*|unentsch\w*|[uo]avgj\w*|tasap\w*|beraber\w*|döntetlen"
    r"|нич(?:ья|\.|\b))(?!\w)"
    r"|½|(?<![0-9])(?:1/2|0[.,]50?)(?![0-9])|^[=d]$"
)
_PLAIN_DRAW = re.compile(r"(?:drawn?|remise?|tablas|nulle|patta|empate|stalemate)(?: agreed| by [\w ]+)?")
_FORFEIT = r"forfeit(?:ed)?|defaulted|walk-?over|no.?show|unplayed|not played|kampflos|forfait|w/o"
_UNPLAYED = re.compile(rf"(?<!no )(?:{_FORFEIT})|\bdefault|\(wo\)|^ff$")
_PLAIN_FORFEIT = re.compile(rf"(?:(?:won|win|lost|loss) )?(?:(?:by|on) default|(?:(?:by|on) )?(?:{_FORFEIT}|ff))")
_ON_TIME = re.compile(r"time.?forfeit|forfeit\w* (?:on|by) time")
_UNRATED = re.compile(r"\b(?:unrated|not rated|void|annull?ed|cancell?ed|friendly)\b")
_PLAIN_UNRATED = re.compile(r"(?:unrated|not (?:to be )?rated|do not rate|void|annull?ed|friendly|casual)(?: game)?")
TOTAL_SCORE = r"[0-9½.]{1,3}[-–:][0-9½.]{1,3}"
SEVERAL_GAMES = (
    r"twice|thrice|both games|(?:[2-9]|two|three|four|five) (?:times|games)|[x×] ?[2-9]|[2-9] ?[x×]"
    rf"|{TOTAL_SCORE} in games"
)
_SEVERAL_GAMES = re.compile(rf"(?<!\w)(?:{SEVERAL_GAMES})(?!\w)")
_WON = re.compile(r"mate|resign|time|\bw[io]n|\bw$|aufg|sieg")
_YES = ("yes", "y", "true", "1", "1.0", "x", "ja", "oui", "si", "sí", "sim", "да")
_NO = ("no", "n", "false", "0", "0.0", "nein", "nee", "nej", "non", "não", "нет")


def says_draw(text: str) -> bool:
    return bool(_DRAW.search(plain(text)))


def says_unplayed(text: str) -> bool:
    """Whether it speaks of a forfeit. A loss on time is none."""
    return bool(_UNPLAYED.search(_ON_TIME.sub("", text.lower())))


def says_only_draw(text: str) -> bool:
    """Whether it calls a game drawn, and can mean nothing else."""
    return bool(_PLAIN_DRAW.fullmatch(text.lower().strip("(). ")))


def says_only_unplayed(text: str) -> bool:
    """Whether it calls a game a forfeit, and says no more. "Forfeited when his phone rang" was a game."""
    return bool(_PLAIN_FORFEIT.fullmatch(text.lower().strip("(). ")))


def says_unrated(text: str) -> bool:
    return bool(_UNRATED.search(text.lower())) or says_only_unrated(text)


def says_only_unrated(text: str) -> bool:
    """Whether it calls a game unrated, and says no more. "Bob is unrated" is about a player."""
    return bool(_PLAIN_UNRATED.fullmatch(text.lower().strip("()[].,; ")))


def several_games_in(text: str) -> str:
    """The words that speak of more than one game, such as "twice"; "" if there are none."""
    words = _SEVERAL_GAMES.search(text.lower())
    return words[0] if words else ""


def says_only_several_games(text: str) -> bool:
    return bool(_SEVERAL_GAMES.fullmatch(text.lower().strip("()[].,; ")))


def says_won(text: str) -> bool:
    """Whether it tells how a game was won, as "checkmate" does."""
    return bool(_WON.search(text.lower()))


def says_yes(text: str) -> bool:
    return text.lower() in _YES


def says_no(text: str) -> bool:
    return text.lower() in _NO
