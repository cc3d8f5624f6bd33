"""The games of many events in a few compact columns, as an archive needs them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from batch.model.event import OUTCOME, PLAYED, SYSTEM_FACTS, EventInfo
from batch.model.problems import Problem

SIDES = ("a", "b")
IS_PLAYED = np.isin(OUTCOME.categories, PLAYED)  # by an outcome's code
GUEST_FACTS = ["k", "rated_games", "peak", *SYSTEM_FACTS]  # taken from a file only for somebody not on the list
SEAT_COLUMNS = ["name", "id", "federation", "born", "title", "sex", *GUEST_FACTS, "no", "row"]
# A row for each game. `a` and `b` are seats; an outcome is a code of OUTCOME; a rating is the file's, or 0.
_GAME_TYPES = {
    "event": np.int32, "day": np.int32, "round": np.int16, "ruling": np.int16,
    **{f"{key}{side}": kind for side in SIDES for key, kind in (
        ("", np.int32), ("outcome_", np.int8), ("rating_", np.int16), ("row_", np.int32), ("column_", np.int16),
    )},
}  # fmt: skip


@dataclass(frozen=True)
class Ledger:
    """One table's games. A seat is an entrant as the file spells them, not yet a known person.

    `events` has `name`, `start` and `end` (ordinals, 0 if unknown) and `by_game_date`.
    """

    info: EventInfo
    events: pd.DataFrame
    seats: pd.DataFrame
    games: pd.DataFrame
    problems: tuple[Problem, ...] = ()


def ledger_games(columns: Mapping[str, Any]) -> pd.DataFrame:
    """Columns that are left out are 0."""
    size = len(columns["a"])
    typed = {
        key: np.broadcast_to(np.asarray(columns.get(key, 0), dtype=kind), size) for key, kind in _GAME_TYPES.items()
    }
    return pd.DataFrame(
        {key: column if column.flags.writeable else column.copy() for key, column in typed.items()}, copy=False
    )
