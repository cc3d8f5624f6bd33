"""Takes hidden people's names out of texts that others wrote, such as an event's title."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from batch.model.names import fold

_WORD = re.compile(r"[^\W\d_]+")
_WITHHELD = "…"
_LONGEST_ENDING = 2  # letters, as in "Meyers" or "Иванову"
_SHORTEST_STEM = 4
_SHORTEST_TELLING = 3  # "de" and "la" point to nobody


def without_names(text: str, names: Collection[str]) -> str:
    """The text with "…" for each word of those names.

    A name counts as there if two of its words are, in any order. One word alone is too often somebody else's.
    """
    names_with = _names_by_word(frozenset(names))
    matches: dict[str, list[tuple[str, str]]] = {}  # by name: its word, and that word as the text has it
    for word in _WORD.findall(text):
        for stem in _stems(fold(word)):
            for name in names_with.get(stem, ()):
                matches.setdefault(name, []).append((stem, word))
    withheld: set[str] = set()
    for name, pairs in matches.items():
        if len({stem for stem, _ in pairs}) >= min(2, len(_words(name))):
            withheld.update(word for _, word in pairs)
    return _WORD.sub(lambda word: _WITHHELD if word[0] in withheld else word[0], text)


def with_part_of_name(texts: Collection[str], hidden: Collection[str], shown: Iterable[str]) -> list[str]:
    """The texts that `without_names` leaves with a word of a `hidden` name, which none of the `shown` names has."""
    hidden = frozenset(hidden)
    names_with = _names_by_word(hidden)
    left: dict[str, set[str]] = {}
    for text in texts:
        stems = {stem for word in _WORD.findall(without_names(text, hidden)) for stem in _stems(fold(word))}
        if telling := {stem for stem in stems if stem in names_with and len(stem) >= _SHORTEST_TELLING}:
            left[text] = telling
    if not left:
        return []
    common = set(_WORD.findall(fold(" ".join(shown))))
    return [text for text, telling in left.items() if telling - common]


def _stems(word: str) -> list[str]:
    """The word, and what is left of it without an ending."""
    shorter = [word[:-letters] for letters in range(1, _LONGEST_ENDING + 1)]
    return [word, *(stem for stem in shorter if len(stem) >= _SHORTEST_STEM)]


def _words(name: str) -> set[str]:
    return {fold(word) for word in _WORD.findall(name) if len(word) > 1}


@lru_cache(maxsize=4)
def _names_by_word(names: frozenset[str]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for name in names:
        for word in _words(name):
            index.setdefault(word, []).append(name)
    return index
