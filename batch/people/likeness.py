"""Whether two names may be one player's. `model/names.py` says when they are spelt the same."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from batch.model.names import may_be_cut, name_key, name_words, spelt

_SAME_PERSON = 75
_CODE_PAGES = ("utf-8", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1257", "cp850", "cp852", "cp866")


def is_shortened(one: str, other: str) -> bool:
    """Whether one name is the other cut off, as narrow columns leave it."""
    first, second = sorted((spelt(one), spelt(other)), key=len)
    return bool(first) and second.startswith(first)


def is_start_of(name: str, fuller: str) -> bool:
    """Whether `name` is `fuller` without its end."""
    return name != fuller and len(spelt(name)) < len(spelt(fuller)) and is_shortened(name, fuller)


def is_cut_from(name: str, fuller: str) -> bool:
    """As `is_start_of`, and at a width at which programs cut."""
    return may_be_cut(name) and is_start_of(name, fuller)


def share_a_word(one: str, other: str) -> bool:
    return bool(set(name_words(one)) & set(name_words(other)))


def names_do_not_conflict(one: str, other: str) -> bool:
    """Whether the names share a word, or one of them is blank."""
    return not one or not other or share_a_word(one, other)


def word_likeness(one: str, other: str) -> float:
    """How alike two names' keys are, from 0 to 100, with the words that they share put first."""
    from rapidfuzz import fuzz

    shared = set(one.split()) & set(other.split())
    start = "".join(sorted(shared))
    return fuzz.ratio(start + _without_words(one, shared), start + _without_words(other, shared))


def _without_words(key: str, words: set[str]) -> str:
    """The key's other words, run together."""
    return "".join(word for word in key.split() if word not in words)


def odd_letters(keys: Sequence[str]) -> NDArray[np.uint64]:
    """For each of one or more keys, a bit for each letter that it has an odd number of times. Letters may share one."""
    lines = "\n".join(keys).replace(" ", "") + "\n"
    letters = np.frombuffer(lines.encode("utf-32-le", "surrogatepass"), np.uint32)
    starts = np.append(0, np.flatnonzero(letters == ord("\n"))[:-1] + 1)
    return np.bitwise_xor.reduceat(np.uint64(1) << (letters % 64), starts)


@lru_cache(maxsize=1 << 16)
def _letter_bits(name: str) -> int:
    """A bit for each letter that the name has. Letters may share one."""
    return sum({1 << ord(letter) % 64 for letter in name_key(name)})


def is_variant(one: str, other: str) -> bool:
    """Whether one name is the other cut off, with initials, or without a middle name."""
    own, theirs = _letter_bits(one), _letter_bits(other)
    if own & ~theirs and theirs & ~own:  # each has a letter that the other lacks, as most pairs have
        return False
    shorter, longer = sorted((name_key(one).split(), name_key(other).split()), key=lambda words: len("".join(words)))
    if len(shorter) < 2:
        return False
    rest = [word for word in longer if word not in shorter]
    initials = [word for word in shorter if word not in longer]
    has_a_whole_word = len(initials) < len(shorter)
    is_abbreviated = all(any(word.startswith(initial) for word in rest) for initial in initials)
    return (has_a_whole_word and is_abbreviated) or is_shortened(one, other)


def could_be_one_name(one: str, other: str) -> bool:
    """Whether two names that share an ID may be one player's. It is lenient, but a sibling's does not pass."""
    first, second = name_key(one), name_key(other)
    if not (first and second) or is_variant(one, other) or set(first.split()) <= set(second.split()):
        return True
    from rapidfuzz import fuzz

    shared = set(first.split()) & set(second.split())
    return fuzz.ratio(_without_words(first, shared), _without_words(second, shared)) >= _SAME_PERSON


def other_federations(one: str, other: str) -> bool:
    """Whether the codes are of two different federations. A state's two letters, and FIDE's own flag, are of none."""
    return one != other and all(len(code) > 2 and code != "FID" for code in (one, other))


def other_readings(name: str) -> set[str]:
    """What the name would be, had its file been read in another code page."""
    if name.isascii():
        return set()
    readings = set()
    for wrong, right in permutations(_CODE_PAGES, 2):
        with suppress(UnicodeError):
            readings.add(name.encode(wrong).decode(right))
    return readings - {name}
