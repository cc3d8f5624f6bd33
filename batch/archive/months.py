"""Months as whole numbers, and the calendar of an archive's lists."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

_EPOCH = date(1970, 1, 1).toordinal()


def parse_month(text: str) -> int | None:
    match = re.fullmatch(r"(1[89][0-9]{2}|20[0-9]{2})-(0?[1-9]|1[0-2])", text)
    return month_of(date(int(match[1]), int(match[2]), 1)) if match else None


def month_of(day: date) -> int:
    return (day.year - 1970) * 12 + day.month - 1


def first_day(month: int) -> date:
    return date(1970 + int(month) // 12, int(month) % 12 + 1, 1)


def month_name(month: int) -> str:
    return f"{first_day(month):%Y-%m}"


def months_of(days: Any) -> Any:
    """From ordinals."""
    return (np.asarray(days, dtype=np.int64) - _EPOCH).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


@dataclass(frozen=True)
class Calendar:
    opening: int
    period: int = 1
    cutoff_days: int = 0

    def from_month(self, month: Any) -> Any:
        """The first list in or after a month."""
        return month + (self.opening - month) % self.period

    def list_after(self, days: Any) -> Any:
        """The first list for which a day is in time. With a cut-off of 3, 29 March is the last for 1 April."""
        return self.from_month(months_of(np.asarray(days) + max(self.cutoff_days, 1) - 1) + 1)

    def in_force(self, days: Any) -> Any:
        return self.in_force_in(months_of(days))

    def in_force_in(self, month: Any) -> Any:
        return np.maximum(month - (month - self.opening) % self.period, self.opening)

    def up_to(self, last: int) -> range:
        return range(self.opening, max(last, self.opening) + 1, self.period)
