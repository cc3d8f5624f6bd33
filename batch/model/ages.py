"""Who is a minor, and the age groups."""

from datetime import date
from typing import Any

import numpy as np
import pandas as pd

UNDER, FROM = (8, 10, 12, 14, 16, 18, 20), (50, 65)  # as at FIDE's championships: by the age reached in the year
_OF_AGE = 18
_LARGEST_SLIP = 10  # years, as when the digit for the decade is one out


def may_be_minor(born: pd.Series) -> pd.Series:
    """Whether somebody born in that year may be under age today."""
    return born >= date.today().year - _OF_AGE


def age_groups(born: pd.Series, year: int | pd.Series) -> pd.Series:
    """Returns each player's narrowest age group in that year, such as U12 or 65+; "" if none or unknown."""
    age = year - born
    groups = {f"U{limit}": age <= limit for limit in UNDER} | {f"{limit}+": age >= limit for limit in reversed(FROM)}
    return pd.Series(np.select(list(groups.values()), list(groups), ""), born.index, dtype=object)


def generations_apart(born: Any, other: Any) -> Any:
    """Whether both years of birth are known, and are more likely a parent's and a child's than one with a slip."""
    return abs(born - other) > _LARGEST_SLIP
