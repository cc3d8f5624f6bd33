"""The sifted search for like names finds what a comparison with everybody finds."""

import random

from rapidfuzz import fuzz

from batch.model.names import name_key
from batch.people.directory import NEAR, Directory
from batch.people.likeness import is_variant, word_likeness

WORDS = [
    "Garcia",
    "Lopez",
    "Ashcombe",
    "Montgomery",
    "Li",
    "Wu",
    "Jan",
    "Anna",
    "Maria",
    "Alexandra",
    "Иванов",
    "Сергей",
    "Müller",
    "Hofstadter",
]


def slip(rng, name):
    """The name with a letter added, dropped or changed, or as it is."""
    at = rng.randrange(len(name))
    return name[:at] + rng.choice(["", "a", "z", "ж"]) + name[at + rng.randrange(2) :]


def is_like(name, other):
    key, other_key = name_key(name), name_key(other)
    shares_a_word = any(len(word) > 1 and word in other_key.split() for word in key.split())
    by_words = shares_a_word and (is_variant(name, other) or word_likeness(key, other_key) >= NEAR)
    return key != other_key and (by_words or fuzz.ratio(key, other_key) >= NEAR)


def test_nobody_is_sifted_out_while_the_directory_grows():
    rng, directory, found = random.Random(27), Directory([""]), 0
    for _ in range(400):
        name = slip(rng, slip(rng, " ".join(rng.choices(WORDS, k=rng.choice([2, 2, 3])))))
        expected = [person for person, other in enumerate(directory.names) if is_like(name, other)]
        assert sorted(directory.near(name)) == expected, name
        directory.names.append(name)
        found += len(expected)
    assert found > 100


def test_a_doubled_surname_does_not_hide_a_slip():
    assert Directory(["Garcia Garcia, Alexandra"]).near("Garcia, Alexandre") == [0]
