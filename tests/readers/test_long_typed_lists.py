"""Games typed as lines are read however many they are."""

import pytest
from desk import write

import batch

NAMES = ["Ann Ash", "Bob Birch", "Cy Cedar", "Di Damson", "Ed Elm", "Flo Fir", "Gus Gorse"]


def test_six_thousand_typed_games():
    lines = [f"{NAMES[game % 7]} - {NAMES[(game + 1 + game % 5) % 7]} 1-0" for game in range(6000)]
    lines = [line.replace("Ann Ash", "Ash, Ann") for line in lines]
    rated = batch.rate(write("games.txt", "\n".join(lines)), rules="elo-ladder", start_rating=1500)
    assert (len(rated.players), len(rated.games)) == (7, 12_000)


@pytest.mark.parametrize(
    "lines",
    [
        ["Ann - Bob 1/2-1/2", "Ann beat Cy", "Cy - Bob 0-1"],
        ["Ann (1850) ½-½ Bob (1700)", "Ann (1850) - Cy (1600) 1-0", "Bob (1700) beat Cy (1600)"],
    ],
)
def test_lines_with_a_verb_among_lines_with_a_result(lines):
    file = write("games.txt", "\n".join(lines))
    players = batch.rate(file, rules="elo-ladder", start_rating=1500, accept_reading=True).players
    assert dict(zip(players["name"], players["score"], strict=True)) == {"Ann": 1.5, "Bob": 1.5, "Cy": 0}
