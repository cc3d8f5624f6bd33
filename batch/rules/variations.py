"""Known ways in which other programs depart from the rules, each tried by running our own rules with it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from batch.editions import edition_names, load_edition
from batch.model.edition import Edition
from batch.model.event import Event
from batch.model.messages import Message
from batch.rules.elo.first_rating import first_ratings
from batch.rules.order_of_play import games_to_rate
from batch.rules.performance import performances, rating_difference
from batch.rules.rating import change_ratings
from batch.rules.rounding import whole_points

CHANGE_FIGURES = ("games", "score", "expected", "change")
PERFORMANCE_FIGURES = ("opponent_average", "performance")
USUAL_K = (10, 20, 40)
_MOST_AT_ONCE = 3
_CLAMP = 400
AS_PLAYED = {"forfeit win": "win", "forfeit loss": "loss", "unplayed draw": "draw"}


@dataclass(frozen=True)
class Cause:
    """One departure from the rules: its message, and the value that it gives to one setting."""

    message: Message
    setting: str
    value: Any = True


Causes = tuple[Cause, ...]
# In groups, of which at most one cause applies at a time.
_INPUTS = [[Cause(Message("cause.their-ratings"), "ratings")], [Cause(Message("cause.forfeit-counted"), "forfeits")]]
_OF_OPPONENTS = [
    [Cause(Message("cause.opponents-clamped", clamp=_CLAMP), "clamp")],
    [Cause(Message("cause.unrated-opponents", rating=rating), "unrated_as", rating) for rating in (1400, 1000)],
]
_FORMULAS = [
    Cause(Message("cause.bounded"), "formula", "bounded"),
    Cause(Message("cause.bonus-20"), "formula", 20),
    Cause(Message("cause.bonus-12"), "formula", 12.5),
    Cause(Message("cause.linear-performance"), "formula", "performance_linear"),
    Cause(Message("cause.exact-logistic"), "formula", "performance_exact"),
    Cause(Message("cause.own-rating"), "formula", "performance_own"),
]


def _caps(edition: Edition) -> Iterator[Cause]:
    """Yields the caps of FIDE's other editions, and no cap at all."""

    def cap_of(rules: Edition) -> tuple[int, str, int]:
        return rules.cap, rules.cap_applies, rules.uncapped_from

    seen = {cap_of(edition)}
    for other in map(load_edition, edition_names()):
        if edition.per == "game" and other.cap_applies != "every game":
            continue
        if other.is_fide and cap_of(other) not in seen:
            seen.add(cap_of(other))
            code = "cause.cap" if other.cap_applies == "every game" else "cause.widest-gap"
            limit = Message("cause.uncapped", rating=other.uncapped_from) if other.uncapped_from else ""
            yield Cause(Message(code, cap=other.cap, limit=limit), "cap", cap_of(other))
    if edition.cap:
        yield Cause(Message("cause.no-cap"), "cap", (0, "every game", 0))


def _other_curve(edition: Edition) -> Cause:
    if edition.expectancy == "table":
        return Cause(Message("cause.logistic-formula"), "curve", "logistic")
    return Cause(Message("cause.fide-table"), "curve", "table")


def other_rules(edition: Edition) -> list[Cause]:
    """Returns the other curves, caps and limits with which a list under Elo's rules may have been made."""
    causes = [_other_curve(edition), *_caps(edition)]
    if edition.k_limit:
        causes.append(Cause(Message("list-cause.no-limit"), "k_limit", 0))
    return causes


def varied(edition: Edition, settings: Mapping[str, Any]) -> Edition:
    """Returns the edition with any curve, cap and limit that are among the causes' settings."""
    if "curve" in settings:
        edition = replace(edition, expectancy=settings["curve"])
    if "cap" in settings:
        cap, applies, uncapped_from = settings["cap"]
        edition = replace(edition, cap=cap, cap_applies=applies, uncapped_from=uncapped_from)
    if "k_limit" in settings:
        edition = replace(edition, k_limit=settings["k_limit"])
    return edition


def other_roundings(edition: Edition) -> Iterator[Cause]:
    """Yields the other ways to round a period's change. A value says when it is rounded, and how."""
    halves = dict.fromkeys([edition.halves, "away from zero", "up", "to even"])
    for when in ("period", "event", "game"):
        for how in (*halves, "cut", "down"):
            if (when, how) == ("period", edition.halves):
                continue
            if how not in halves:
                message = Message(f"list-cause.{how}")
            elif when == "period":
                message = Message("list-cause.halves")
            else:
                message = Message("list-cause.rounding")
            if when != "period":
                message = Message(f"list-cause.each-{when}", rounding=message)
            yield Cause(message, "rounding", (when, how))


def rounded_change(change: pd.Series, how: Any, edition: Edition) -> pd.Series:
    """Returns changes in hundredths as whole points, in one of the ways of `other_roundings`."""
    change = change.round(6)  # a sum less one of its parts may miss a half by a binary fraction
    if how == "cut":
        return np.trunc(change / 100)
    if how == "down":
        return np.floor(change / 100)
    return whole_points(change, replace(edition, halves=how))


def candidates(figure: str, edition: Edition, k_values: Sequence[float]) -> list[Causes]:
    """What may lie behind a difference in the figure, the simplest first."""
    groups = list(_INPUTS)
    if figure in PERFORMANCE_FIGURES:
        groups += _OF_OPPONENTS
        if figure == "performance":
            groups.append(_FORMULAS)
    elif figure in ("expected", "change") and edition.system == "elo":
        groups += [list(_caps(edition)), [_other_curve(edition)]]
        if figure == "change":
            ks = [Cause(Message("cause.k", k=k) if k != 1 else Message("cause.no-k"), "k", k) for k in k_values]
            groups.insert(0, ks)
    combined = [tuple(filter(None, choice)) for choice in product(*([*group, None] for group in groups))]
    return sorted((causes for causes in combined if 0 < len(causes) <= _MOST_AT_ONCE), key=len)


class Trials:
    """An event's figures in points under any causes, each worked out once."""

    def __init__(self, event: Event, edition: Edition, ratings: Mapping[int, float], unrated_as: int | None) -> None:
        """`ratings` are the other program's, by position, where they differ from ours."""
        self.event, self.edition, self.ratings, self.unrated_as = event, edition, ratings, unrated_as
        self._known: dict[tuple[Causes, bool], pd.DataFrame] = {}

    def figures(self, causes: Causes, figure: str) -> pd.DataFrame:
        """A row for each player, with the figure and those that it is made from."""
        settings = {cause.setting: cause.value for cause in causes}
        if "ratings" in settings and not self.ratings:
            return self.figures(tuple(cause for cause in causes if cause.setting != "ratings"), figure)
        key = (causes, figure in PERFORMANCE_FIGURES)
        if key not in self._known:
            players, games = self._rated(settings)
            if figure in PERFORMANCE_FIGURES:
                self._known[key] = self._performances(players, games, settings)
            else:
                self._known[key] = (players[list(CHANGE_FIGURES)] / [1, 100, 100, 100]).assign(rating=players["rating"])
        return self._known[key]

    def _rated(self, settings: dict[str, Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
        players, games = self.event.players.copy(), games_to_rate(self.event)
        if "ratings" in settings:
            players.loc[list(self.ratings), "rating"] = [rating or np.nan for rating in self.ratings.values()]
        if "forfeits" in settings:
            outcome = games["outcome"].astype(str).replace(AS_PLAYED)
            games = games.assign(outcome=outcome.astype(games["outcome"].dtype))
        if "k" in settings:
            players["k"] = float(settings["k"])
        return change_ratings(players, games, varied(self.edition, settings))

    def _performances(self, players: pd.DataFrame, games: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
        played = games[games["played"]]
        unrated_as = settings.get("unrated_as", self.unrated_as)
        opponents = played["opponent"].map(players["rating"]).fillna(unrated_as or np.nan)
        if "clamp" in settings:
            rating = played["player"].map(players["rating"])
            opponents = opponents.clip(rating - _CLAMP, rating + _CLAMP)
        faced = played[["person", "score"]].assign(opponent_rating=opponents).dropna()
        figures = performances(players, faced)
        return figures.assign(performance=self._by_formula(settings.get("formula", "performance"), players, figures))

    def _by_formula(self, formula: str | float, players: pd.DataFrame, figures: pd.DataFrame) -> pd.Series:
        games, score = figures["performance_games"].replace(0, np.nan), figures["performance_score"]
        if formula == "bounded":
            return figures["opponent_average"] + rating_difference(score.clip(games, 99 * games), games)
        if isinstance(formula, str):
            return figures[formula]
        # FIDE's first rating before 2024, which Vega and Swiss-Chess print as a performance.
        bonus: Any = formula
        edition = replace(load_edition("fide-2014"), first_rating_bonus=bonus)
        totals = pd.DataFrame({"games": games, "score": score, "opponent_total": figures["opponent_average"] * games})
        return first_ratings(totals, edition)["first_figure"].where(players["rating"].isna())
