"""Words that people write beside a result, or in its place."""

import re

from batch.readers.values import plain

_DRAW = re.compile(
    r"remi|remí|dr[ae]w|\btie|stalemate|\bpatt?a?\b|tablas|null|empat|unentsch|uavgj|oavgj|tasap|beraber|döntetlen|нич"
    r"|½|1/2|0[.,]5|^[=d]$"
)
_UNPLAYED = re.compile(r"(?<!time )forfeit|\bdefault|walkover|no.?show|unplayed|kampflos|forfait|\bw/o\b|\(w/?o\)")
_WON = re.compile(r"mate|resign|time|\bw[io]n|\bw$|aufg|sieg")
_YES = ("yes", "y", "true", "1", "1.0", "x", "ja", "oui", "si", "sí", "sim", "да")
_NO = ("no", "n", "false", "0", "0.0", "nein", "nee", "nej", "non", "não", "нет")


def says_draw(text: str) -> bool:
    return bool(_DRAW.search(plain(text)))


def says_unplayed(text: str) -> bool:
    """Whether it speaks of a forfeit. A loss on time is none."""
    return bool(_UNPLAYED.search(text.lower()))


def says_won(text: str) -> bool:
    """Whether it tells how a game was won, as "checkmate" does."""
    return bool(_WON.search(text.lower()))


def says_yes(text: str) -> bool:
    return text.lower() in _YES


def says_no(text: str) -> bool:
    return text.lower() in _NO
