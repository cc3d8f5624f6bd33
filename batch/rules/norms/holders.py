"""A player may hold an open title and a women's title at once."""

import numpy as np
import pandas as pd

from batch.editions.titles import Title

# Each qualifies an opponent for every norm that a later one does (B.01 1.4.5).
_BY_WORTH = ("GM", "IM", "WGM", "WIM", "FM", "WFM")


def with_best_titles(players: pd.DataFrame) -> pd.DataFrame:
    """`title` is the one that is worth more to an opponent. A women's title tells the sex."""
    worth = {name: -at for at, name in enumerate(_BY_WORTH)}
    one, other = players["title"], players["second_title"]
    swapped = other.map(worth).fillna(-np.inf) > one.map(worth).fillna(-np.inf)
    is_woman = one.str.fullmatch("W[GIFC]M") | other.str.fullmatch("W[GIFC]M")
    sex = players["sex"].mask(is_woman, "f")
    return players.assign(title=one.mask(swapped, other), second_title=other.mask(swapped, one), sex=sex)


def could_use(players: pd.DataFrame, title: Title) -> pd.Series:
    """Those who lack the title and any above it. Of an IM who is not known to be a woman, we do not ask."""
    held = [title.name, *title.below]
    lacks = ~players["title"].isin(held) & ~players["second_title"].isin(held)
    may_be_woman = (players["sex"] == "f") | ((players["sex"] == "") & (players["title"] != "IM"))
    return lacks & (may_be_woman | (not title.women))
