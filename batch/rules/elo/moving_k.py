"""K for one player at a time, as a rating moves from game to game.

`choose_k` is far too slow to ask before every game. Its answer changes only where a fact crosses a threshold, so it is
asked once for each kind of player, at all the thresholds of the rating, and its answers are kept.
"""

from bisect import bisect_right
from functools import lru_cache
from math import inf, isnan, nan
from typing import Any, NamedTuple

import pandas as pd

from batch.model.edition import Edition
from batch.rules.elo.k import NO_RULE, choose_k, k_thresholds

_READ_BY_CHOOSER = ("k_rules", "k_assumed", "k_if_new", "default_k", "default_k_goes_first")


class ChosenK(NamedTuple):
    """An answer of `choose_k`, and how long it holds."""

    k: float
    is_assumed: bool
    given: float  # NaN if there is none, or a rule has ended it
    rule: int
    rating_from: float
    rating_below: float
    games_below: float


class _Kind(NamedTuple):
    """All but the rating that K goes by, each fact lowered to its threshold. None is unknown."""

    peak: int | None
    games: int | None
    age: int | None
    given: float | None
    rule: int


class KChart:
    """The answers of `choose_k` under one edition."""

    def __init__(self, edition: Edition) -> None:
        self._edition, self._thresholds = edition, k_thresholds(edition)
        self._answers: dict[_Kind, list[ChosenK]] = {}

    def choose(self, rating: float, peak: float, games: float, age: float, last: ChosenK) -> ChosenK:
        """Returns the K of a player who has these facts now, and whose K was `last` until now."""
        given, rule = (None, NO_RULE) if isnan(last.given) else (last.given, last.rule)
        kind = _Kind(self._lowered("peak", peak), self._lowered("games", games), self._lowered("age", age), given, rule)
        if kind not in self._answers:
            self._answers[kind] = self._ask(kind)
        return self._answers[kind][self._band("rating", rating)]

    def _band(self, fact: str, value: float) -> int:
        return max(bisect_right(self._thresholds[fact], value) - 1, 0)

    def _lowered(self, fact: str, value: float) -> int | None:
        return None if isnan(value) else self._thresholds[fact][self._band(fact, value)]

    def _ask(self, kind: _Kind) -> list[ChosenK]:
        """Returns the K of such a player in each band of ratings."""
        ratings = self._thresholds["rating"]
        # The age is the year less the year of birth.
        facts = {"peak": kind.peak, "rated_games": kind.games, "year": kind.age, "born": 0, "k": kind.given}
        players = pd.DataFrame({"rating": ratings, **facts}, dtype=float).assign(k_rule=kind.rule, borrowed=False)
        chosen = choose_k(players, self._edition)[["k_listed", "k_assumed", "k", "k_rule"]]
        later_counts = (count for count in self._thresholds["games"] if kind.games is not None and count > kind.games)
        chosen = chosen.assign(
            rating_from=[-inf, *ratings[1:]], rating_below=[*ratings[1:], inf], games_below=next(later_counts, inf)
        )
        return [ChosenK(*answer) for answer in chosen.itertuples(index=False)]


def not_chosen_yet(given: float, rule: int) -> ChosenK:
    """Returns what stands for a player's K before their first game. It holds for no rating."""
    return ChosenK(nan, False, given, rule, inf, -inf, 0)


def k_chart(edition: Edition) -> KChart:
    """Returns the edition's chart. Editions that choose K alike share one, as an archive's months do."""
    return _shared_chart(**{key: getattr(edition, key) for key in _READ_BY_CHOOSER})


@lru_cache(maxsize=16)
def _shared_chart(**keys: Any) -> KChart:
    return KChart(Edition(**keys))
