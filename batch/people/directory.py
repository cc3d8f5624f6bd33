"""The one matcher: any people, findable by ID, by exact name and by likeness."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from batch.model.names import id_key, may_be_cut, name_key, name_words
from batch.people.likeness import (
    is_cut_from,
    is_variant,
    names_do_not_conflict,
    odd_letters,
    other_readings,
    word_likeness,
)

NEAR = 85  # rapidfuzz's ratio of two keys: about one letter in seven
_ANY_EDITS = 100 * 64  # as much slack as lets every bit of `odd_letters` differ
_LOST_LETTER = re.compile("[?\ufffd]")


class Directory:
    """A person is a position. Each index is built on first use, since a list with IDs may never need the names'."""

    def __init__(self, names: Iterable[str] = (), ids: Iterable[str] = ()) -> None:
        self.names, self.ids = list(names), list(ids)
        self.pending: set[int] = set()  # stand-ins, whom no name finds
        self._keys: list[str] = []
        self._by_name: dict[str, list[int]] = {}
        self._by_word: dict[str, list[int]] = {}
        self._by_id: dict[str, list[int]] = {}
        self._odd_letters, self._slack = np.zeros(0, np.uint64), np.zeros(0, np.int32)  # by person
        self._words_indexed = 0  # how many people `_by_word` covers
        self._ids_indexed = 0  # and `_by_id`

    @classmethod
    def of(cls, players: pd.DataFrame) -> "Directory":
        return cls(players["name"].tolist(), players["id"].tolist())

    def __len__(self) -> int:
        return len(self.names)

    @property
    def keys(self) -> list[str]:
        """Each person's `name_key`; "" for a stand-in. It also brings the index of names up to date."""
        for person in range(len(self._keys), len(self.names)):
            self._keys.append("" if person in self.pending else name_key(self.names[person]))
            self._by_name.setdefault(self._keys[-1], []).append(person)
        return self._keys

    def with_id(self, written: str) -> list[int]:
        """The people with that ID, however it is written. A blank one finds nobody."""
        for person in range(self._ids_indexed, len(self.ids)):
            self._by_id.setdefault(id_key(self.ids[person]), []).append(person)
        self._ids_indexed = len(self.ids)
        if not id_key(written):
            return []
        return self._by_id.get(id_key(written), [])

    def named(self, name: str) -> list[int]:
        """The people with that name, whatever its case, accents and order of words."""
        key = name_key(name)
        if not key or not self.keys:
            return []
        return self._by_name.get(key, [])

    def cut_from(self, name: str) -> list[int]:
        """The people whose name a narrow column would cut to this one."""
        if not may_be_cut(name) or not (words := name_words(name)):
            return []
        return [person for person in self._with_word(words[0]) if is_cut_from(name, self.names[person])]

    def _with_word(self, word: str) -> list[int]:
        keys = self.keys
        for person in range(self._words_indexed, len(keys)):
            for its_word in set(keys[person].split()):
                self._by_word.setdefault(its_word, []).append(person)
        self._words_indexed = len(keys)
        return self._by_word.get(word, [])

    def add_name(self, person: int, name: str) -> None:
        """Lets a further name find the person."""
        self._by_name.setdefault(name_key(name), []).append(person)

    def add_id(self, person: int, written_id: str) -> None:
        """Lets a further ID find the person."""
        if id_key(written_id) and person not in self.with_id(written_id):
            self._by_id.setdefault(id_key(written_id), []).append(person)

    def with_id_and_name(self, written_id: str, name: str) -> list[int]:
        """The people with the ID, except any whose name is quite another."""
        return [person for person in self.with_id(written_id) if names_do_not_conflict(name, self.names[person])]

    def near(self, name: str) -> list[int]:
        """People with a name like this one but not the same, the likeliest first."""
        from rapidfuzz import fuzz, process

        key, keys = name_key(name), self.keys
        sifted = {person: keys[person] for person in self._with_like_letters(key)}
        closest = process.extract(key, sifted, scorer=fuzz.ratio, score_cutoff=NEAR, limit=20)
        likeness = {person: score for _, score, person in closest}
        numbers = re.findall("[0-9]+", key)
        words = [word for word in key.split() if len(word) > 1]
        sharing_a_word = {person for word in words for person in self._with_word(word)}
        for person in sharing_a_word - likeness.keys():
            if _other_numbers(numbers, keys[person]):
                continue
            # A slip in a first letter reorders the words, so each pairing of them is tried as well.
            if is_variant(name, self.names[person]) or (person in sifted and word_likeness(key, keys[person]) >= NEAR):
                likeness[person] = fuzz.ratio(key, keys[person])
        others = (person for person in likeness if keys[person] != key and not _other_numbers(numbers, keys[person]))
        return sorted(others, key=lambda person: (-likeness[person], person))

    def _with_like_letters(self, key: str) -> list[int]:
        """The few people whose letters could make a name that is NEAR this one, in whatever order they stand.

        Each letter that only one of two keys has an odd number of times must be added or removed at least once.
        """
        if added := self.keys[len(self._slack) :]:
            self._odd_letters = np.append(self._odd_letters, odd_letters(added))
            self._slack = np.append(self._slack, np.array(list(map(_slack, added)), np.int32))
        fewest_edits = np.bitwise_count(self._odd_letters ^ odd_letters([key])).astype(np.int32)
        return np.flatnonzero(100 * fewest_edits <= self._slack + _slack(key)).tolist()

    def with_words_like(self, text: str) -> list[int]:
        """People whose name has, for each word of the text, one that begins with it or is nearly it.

        So "Mueller J" finds "Müller, Jörg". A word with a digit must be the same.
        """
        from rapidfuzz import fuzz, process

        people: set[int] | None = None
        for word in name_words(text):
            fitting = set(self._with_word(word))
            if not re.search("[0-9]", word):
                known = list(self._by_word)
                alike = process.extract(word, known, scorer=fuzz.ratio, score_cutoff=NEAR, limit=None)
                for other in (*(other for other, _, _ in alike), *(other for other in known if other.startswith(word))):
                    fitting.update(self._by_word[other])
            people = fitting if people is None else people & fitting
        return sorted(people or ())

    def with_damaged_name(self, name: str) -> list[int]:
        """People whose name this may be the remains of: a bare surname, or one read in a wrong code page."""
        if _LOST_LETTER.search(name):
            return self._with_lost_letters(name)
        people = [person for reading in other_readings(name) for person in self.named(reading)]
        words = name_words(name)
        if len(words) == 1 and not words[0].isdigit():
            people += self._with_word(words[0])
        return list(dict.fromkeys(people))

    def _with_lost_letters(self, name: str) -> list[int]:
        """People whose name fits, if each "?" stands for one or two letters."""
        # `name_words` would split at a "?", so it is hidden meanwhile.
        words = [word.replace("\0", ".{1,2}") for word in name_words(_LOST_LETTER.sub("\0", name))]
        patterns = [re.compile(word) for word in words if re.fullmatch(r"[\w.{},]+", word)]

        def fits(key: str) -> bool:
            key_words = key.split()
            if len(key_words) != len(patterns):
                return False
            return all(any(map(pattern.fullmatch, key_words)) for pattern in patterns)

        return [person for person, key in enumerate(self.keys) if fits(key)]


def _slack(key: str) -> int:
    """The key's share, in hundredths, of the letters that may be added or removed between two keys that are NEAR."""
    words = key.split()
    if len(set(words)) < len(words):
        return _ANY_EDITS  # `word_likeness` may count a repeated word once
    return (100 - NEAR) * len(key)


def _other_numbers(numbers: list[str], key: str) -> bool:
    """Whether the key has numbers, and they are not these: "Guest 1" is not "Guest 2"."""
    return bool(numbers) and re.findall("[0-9]+", key) not in ([], numbers)
