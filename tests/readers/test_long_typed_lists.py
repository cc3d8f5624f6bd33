"""Games typed as lines are read however many they are."""

from desk import write

import batch

NAMES = ["Ann Ash", "Bob Birch", "Cy Cedar", "Di Damson", "Ed Elm", "Flo Fir", "Gus Gorse"]


def test_six_thousand_typed_games():
    lines = [f"{NAMES[game % 7]} - {NAMES[(game + 1 + game % 5) % 7]} 1-0" for game in range(6000)]
    lines = [line.replace("Ann Ash", "Ash, Ann") for line in lines]
    rated = batch.rate(write("games.txt", "\n".join(lines)), rules="elo-ladder", start_rating=1500)
    assert (len(rated.players), len(rated.games)) == (7, 12_000)
