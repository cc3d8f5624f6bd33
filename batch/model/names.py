"""Names compared without regard to case, accents, punctuation or word order."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# Letters that Unicode does not split into a base and an accent; apostrophes join their word.
_PLAIN_LETTERS = {
    "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ħ": "h",
    "'": "", "’": "", "‘": "", "`": "", "´": "", "ʼ": "",
}  # fmt: skip
_PLAIN = str.maketrans(_PLAIN_LETTERS)
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~\u2010-\u2027]+")
# For `letter_sums`: an arbitrary number for each byte of a letter or a digit, and 0 for the others.
_WEIGHTS = np.array(
    [crc32(bytes([byte]) * 4) if byte > 127 or chr(byte).isalnum() else 0 for byte in range(256)], np.uint32
)


def fold(text: str) -> str:
    """Returns the text in lower case, without accents or apostrophes."""
    if text.isascii():
        return text.lower().replace("'", "").replace("`", "")
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))).translate(_PLAIN)


def name_words(name: str) -> list[str]:
    """Returns the words of a name, folded and without punctuation."""
    return _WORD.findall(fold(name))


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """Returns the name's folded words in sorted order, so that "Müller, Jörg" equals "JORG MULLER"."""
    return " ".join(sorted(name_words(name)))


def spelt(name: str) -> str:
    """As `name_key`, but with the words in their order."""
    return " ".join(name_words(name))


def may_be_cut(name: str) -> bool:
    """Whether the name is as long as one that a program has cut short.

    Programs cut names at 16 or 20 characters. A space there is lost, and Vega gives up three for a "(W)".
    """
    return 15 <= len(name) <= 20


def letter_sums(names: Sequence[str]) -> NDArray[np.uint32]:
    """Returns a number for each name, which is equal for names with equal keys.

    It adds up the letters of all names in one array, since `name_key` is too slow to sift a list of millions.
    """
    if not len(names):
        return np.zeros(0, dtype=np.uint32)
    lines = "\n".join(names)
    if not lines.isascii():
        lines = "\n".join([name if name.isascii() else name_key(name) for name in names])
    letters = np.frombuffer(lines.encode().lower() + b"\n", dtype=np.uint8)
    starts = np.append(0, np.flatnonzero(letters == ord("\n"))[:-1] + 1)
    return np.add.reduceat(_WEIGHTS.take(letters), starts, dtype=np.uint32)


def id_key(identifier: str) -> str:
    """Returns an ID in capitals and without leading zeros, since spreadsheets drop those."""
    return identifier.lstrip("0").upper()


def id_keys(identifiers: pd.Series) -> pd.Series:
    """`id_key` for a whole column. Nearly always the IDs are their own keys, which one look can tell."""
    joined = "\n" + "\n".join(identifiers.tolist())
    return identifiers if "\n0" not in joined and joined == joined.upper() else identifiers.map(id_key)
