"""A table's first games as they were understood, to be shown to the officer."""

from typing import Any

from batch.model.event import MARKS
from batch.model.events import Events
from batch.model.proposals import PreviewGame
from batch.model.schemas import NOBODY, RATING_COLUMNS

_GAMES_SHOWN = 5
_RESULTS = {"1": "1-0", "½": "½-½", "0": "0-1", "+": "+/-", "-": "-/+"}


def first_games(events: Events) -> tuple[PreviewGame, ...]:
    """The games in the first rows of the file, each from the side that stands first."""
    sides = events.games[events.games["opponent"] != NOBODY].sort_values("row", kind="stable")
    sides = sides.head(200).to_dict("records")
    by_game = {(side["player"], side["opponent"], side["slot"]): side for side in sides}
    shown: dict[tuple[int, ...], PreviewGame] = {}
    for side in sides:
        player, opponent, slot = side["player"], side["opponent"], side["slot"]
        if (opponent, player, slot) not in shown and len(shown) < _GAMES_SHOWN:
            first, second = (events.players.loc[row] for row in (player, opponent))
            result = _RESULTS.get(MARKS.get(side["outcome"], ""), "*")
            their_rating = _rating(second, by_game.get((opponent, player, slot), {}))
            shown[player, opponent, slot] = PreviewGame(
                first["name"], _rating(first, side), result, second["name"], their_rating
            )
    return tuple(shown.values())


def has_ratings(events: Events) -> bool:
    """Whether any player, or any side of a game, has a rating."""
    return any((rows.filter(RATING_COLUMNS) > 0).any(axis=None) for rows in (events.players, events.games))


def _rating(player: Any, side: dict[Any, Any]) -> int:
    """The rating on the player's row, or else on their side of the game; 0 for none."""
    ratings = (facts.get(key, 0) for facts in (player, side) for key in RATING_COLUMNS)
    return int(next((rating for rating in ratings if rating > 0), 0))
