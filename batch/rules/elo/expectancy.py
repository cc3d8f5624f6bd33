"""The expected score of a game: the rating difference, its cap, and the table or curve."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from batch.model.edition import Edition
from batch.model.messages import Message
from batch.model.reasons import overlaid
from batch.rules.curves import CURVES, CURVES_FOR_ONE, table_expectancy

_BINARY_ERROR = 1e-9  # by which a difference of two ratings with decimals may miss a half


def add_expectancy(games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Adds `difference`, `difference_used` and `expected` (B.02 8.3.1)."""
    difference = (games["rating"] - games["opponent_rating"]).where(games["counted"])
    games = games.assign(difference=difference, difference_used=difference)
    if edition.cap:
        games = _with_cap(games, edition)
    if edition.in_hundredths and not edition.follows_fide:  # whose ratings are always whole
        games = games.assign(difference_used=_for_table(games["difference_used"]))
    return games.assign(expected=CURVES[edition.expectancy](games["difference_used"]))


def expectancy_of_one_game(edition: Edition) -> Callable[[float, float], float]:
    """Returns a function that gives `expected` from the two ratings, for rules whose cap holds in every game."""
    curve, cap, has_table = CURVES_FOR_ONE[edition.expectancy], edition.cap or np.inf, edition.in_hundredths

    def expected(rating: float, opponent_rating: float) -> float:
        difference = rating - opponent_rating
        if abs(difference) > cap and not _is_exempt(rating, edition):
            difference = float(_at_cap(difference, edition))
        return curve(_for_table(difference) if has_table else difference)

    return expected


def _for_table(difference: Any) -> Any:
    """The nearest whole difference, since the table has no others. A half goes away from zero, alike for both sides."""
    return np.copysign((abs(difference) + 0.5 + _BINARY_ERROR) // 1, difference) + 0.0


def _is_exempt(rating: Any, edition: Edition) -> Any:
    return rating >= (edition.uncapped_from or np.inf)


def _at_cap(difference: Any, edition: Edition) -> Any:
    return np.copysign(edition.cap, difference)


def _with_cap(games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Counts a difference beyond the cap as the cap, where the edition allows, and says so in `reason`."""
    difference, cap, article = games["difference"], edition.cap, edition.cite("cap")
    cappable = _cappable(games, edition)
    is_exempt = _is_exempt(games["rating"], edition)
    is_beyond = difference.abs() > cap
    used = difference.mask(is_beyond & cappable & ~is_exempt, _at_cap(difference, edition))
    remarks = [
        (is_beyond & cappable, Message("game.capped", cap=cap, article=article)),
        (is_beyond & ~cappable, Message("game.not-widest", article=article)),
        (is_beyond & is_exempt, Message("game.uncapped", rating=edition.uncapped_from, article=article)),
    ]
    reason = overlaid(games["reason"], [(mask, Message("game.remark", remark=remark)) for mask, remark in remarks])
    return games.assign(difference_used=used, reason=reason)


def _cappable(games: pd.DataFrame, edition: Edition) -> pd.Series:
    if edition.cap_applies == "every game":
        return pd.Series(True, games.index)
    # B.02 of 2022, 8.3.1: one upgrade in an event, for the widest gap. The first of equal gaps takes it.
    place = games.groupby(["event", "person"])["difference"].rank(method="first", ascending=False)
    cappable = (place == 1) & (games["difference"] > 0)
    if edition.cap_underdog:
        cappable |= games["difference"] < 0
    return cappable


def underdog_games(games: pd.DataFrame, edition: Edition) -> pd.Index:
    """The games whose figures hang on whether the 2022 cap also serves the weaker player."""
    if not edition.is_fide or edition.cap_applies != "widest gap":
        return games.index[:0]
    return games.index[table_expectancy(games["difference"]) < table_expectancy(-edition.cap)]


def cap_formula(edition: Edition) -> str:
    """The spreadsheet formula of `difference_used`."""
    cap = edition.cap
    if not cap:
        return "{difference}"
    if edition.cap_applies == "every game":
        capped = f"MAX(-{cap},MIN({cap},{{difference}}))"
    else:
        of_others = f"MAX(-{cap},{{difference}})" if edition.cap_underdog else "{difference}"
        capped = f"IF({{difference}}>{cap},IF({{is_widest}},{cap},{{difference}}),{of_others})"
    return f"IF({{rating}}>={edition.uncapped_from},{{difference}},{capped})" if edition.uncapped_from else capped


def expectancy_formula(edition: Edition) -> str:
    if edition.expectancy == "normal":
        return "NORMSDIST({difference_used}/(200*SQRT(2)))"
    if edition.expectancy == "logistic":
        return "1/(1+10^(-{difference_used}/400))"
    return (
        "IF({difference_used}>=0,LOOKUP({difference_used},Difference_from,Expected_higher),"
        "LOOKUP(-{difference_used},Difference_from,Expected_lower))"
    )
