"""Who had White, for tables that give each game once."""

import numpy as np
import pandas as pd


def agreed_colours(sides: pd.DataFrame) -> np.ndarray:
    """Returns each side's colour, "w" or "b", if either side gives one; "" if neither does, or both claim the same."""
    own = (sides["colour"] == "w").astype(int) - (sides["colour"] == "b").astype(int)
    pair = [np.minimum(sides["person"], sides["other"]), np.maximum(sides["person"], sides["other"])]
    opponents = own.groupby([sides["event"], sides["slot"], *pair]).transform("sum") - own
    return np.select([own > opponents, own < opponents], ["w", "b"], "")
