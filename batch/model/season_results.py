"""What the study of a season hands to the reports."""

from dataclasses import dataclass

import pandas as pd

from batch.model.hidden import Hidden

MIN_GAMES = 10  # for a place among the best and the most improved, unless the officer gives another number


@dataclass(frozen=True)
class Season:
    """The lists of one speed over a span of months."""

    speed: str
    months: list[int]  # of its lists, in order
    players: pd.DataFrame  # SEASON, with `person`, `born`, `age`, `sex`, `club`, `status` and `performance_bound`
    by_month: pd.DataFrame  # ACTIVITY. The last row, whose month is "", is the whole span
    by_club: pd.DataFrame  # ACTIVITY
    fees: pd.DataFrame  # the table `fees` of each list after the first
    drafts: list[int]  # those of `months` that are not published
    corrected: int  # the number of players with a published rating that has been corrected since
    left_out: tuple[str, ...]  # the files with an error, whose games the drafts lack
    hidden: Hidden
