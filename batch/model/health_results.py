"""What is found of a list's predictions and its pool, and of other rules for the same games.

The frames have columns of OF_HEALTH. Scores are percentages, and a margin is half of a 95% interval.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import pandas as pd

from batch.model.messages import Message, Text

FEWEST_GAMES = 200  # with fewer, nothing is found


class Finding(NamedTuple):
    """Something notable in a study, with the figure and the number of games behind it."""

    measure: str  # the table that shows it
    group: Text
    value: float
    games: int
    message: Message


@dataclass(frozen=True)
class Study:
    """What the health report and the comparison of rules have in common, for one list."""

    speed: str
    first: date  # the months of the lists
    last: date
    games: int  # that a list predicted
    findings: Sequence[Finding]
    notes: Sequence[Message]  # what limits the figures
    left_out: Sequence[str]  # the files with errors
    tables: Mapping[str, pd.DataFrame]


@dataclass(frozen=True)
class Health(Study):
    rules: str
    overall: Mapping[str, float]


@dataclass(frozen=True)
class Comparison(Study):
    """A study of several rules. Gains and losses are measured from the first row of the table "rules"."""

    effects: Sequence[Message] = ()  # how far the ratings would differ, and whose most
