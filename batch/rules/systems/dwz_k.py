"""The DWZ's K: by the table of 2026 (appendix 1.3), or by the old development coefficient E (appendix 1.2)."""

import numpy as np
import pandas as pd

from batch.model.edition import Edition
from batch.rules.systems.dwz_tables import rounded

ADULT, SETTLED_INDEX = 26, 11
# K0 by the index, from 1 to 11.
_BASE_K = pd.DataFrame(
    {
        "young below 2200": [60, 60, 48, 46, 44, 42, 40, 38, 36, 34, 32],
        "older below 2000": [60, 60, 44, 42, 40, 38, 36, 34, 32, 30, 28],
        "others": [60, 60, 41, 39, 37, 35, 33, 31, 29, 27, 25],
    },
    index=range(1, SETTLED_INDEX + 1),
    dtype=float,
)


def base_k_rows() -> dict[str, list[int]]:
    """Returns the table of K0 for the method's words."""
    young, older, others = (_BASE_K[group].astype(int).tolist() for group in _BASE_K)
    return {"young": young, "older": older, "others": others}


def k_terms(players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Returns `k` and what it is made of: `e`, or else `base_k`, `brake` and `extra_k`.

    `players` has `rating`, `index`, `age`, `games`, and the `surplus` of the score over the expected, in points.
    """
    terms = _by_table(players, edition) if edition.constants["reformed"] else _by_coefficient(players)
    return terms.reindex(columns=["k", "e", "base_k", "brake", "extra_k"])


def _by_table(players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Appendix 1.3: K is the table's K0, times a brake, plus an extra for success."""
    rules, rating, age, has_gained = edition.constants, players["rating"], players["age"], players["surplus"] >= 0
    index, is_young = players["index"].clip(1, SETTLED_INDEX).astype(int), age < ADULT
    base = index.map(_BASE_K["others"])
    base = base.mask(is_young & (rating < 2200), index.map(_BASE_K["young below 2200"]))
    base = base.mask(~is_young & (rating < 2000), index.map(_BASE_K["older below 2000"]))

    # A success raises K, and a failure below 1600 lowers it.
    success = pd.Series(np.where(is_young, rules["success_to_25"], rules["success_from_26"]), players.index)
    of_junior = (2000 - rating).clip(lower=0) / rules["junior_divisor"]
    extra = success.where(rating < 1600, 0).mask(age <= 20, of_junior).where(has_gained, 0)
    brake = ((rating + rules["brake_offset"]) / (1600 + rules["brake_offset"])).clip(upper=1).mask(has_gained, 1)
    k = rounded(base * brake + extra, 1).clip(upper=rules["highest_k"])
    return pd.DataFrame({"k": k, "base_k": base, "brake": brake, "extra_k": extra})


def _by_coefficient(players: pd.DataFrame) -> pd.DataFrame:
    """Appendix 1.2: K = 800 / (E + games), where E = E0 x fB + SBr. Those are `base`, `acceleration` and `brake`."""
    rating, age, index, surplus = (players[key].to_numpy() for key in ("rating", "age", "index", "surplus"))
    has_gained = surplus >= 0
    base = (rating / 1000) ** 4 + np.select([age <= 20, age < ADULT], [5, 10], 15)
    acceleration = np.where(has_gained & (age <= 20), np.clip(rating / 2000, 0.5, 1), 1)
    brake = np.where(~has_gained & (rating < 1300), np.exp((1300 - rating) / 150) - 1, 0)
    highest = np.where(brake > 0, 150, np.minimum(5 * index, 30))
    e = np.minimum(np.maximum(rounded(base * acceleration + brake), 5), highest)
    return pd.DataFrame({"k": 800 / (e + players["games"]), "e": e})
