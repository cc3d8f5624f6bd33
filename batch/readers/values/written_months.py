"""The month of a list, as a file's name, a title or a cell writes it."""

import re
from collections.abc import Sequence
from datetime import date

from batch.model.months import month_of, parse_month
from batch.model.names import fold
from batch.readers.values.dates import MONTH_OF, find_dates, read_dates

_YEAR, _MONTH = "(?P<year>(?:19|20)[0-9]{2})", "(?P<month>0?[1-9]|1[0-2])"
_IN_NUMBERS = (f"{_YEAR}[-./ ]{_MONTH}", f"{_MONTH}[-./ ]{_YEAR}", f"{_YEAR}(?P<month>0[1-9]|1[0-2])")
_WORD = r"(?P<word>[^\W\d]+)"
# A short year follows its month directly, as in FIDE's apr25 and Excel's Apr-25.
_IN_WORDS = (rf"{_WORD}[-., ]*(?:de )?{_YEAR}", rf"{_YEAR}[-., ]*{_WORD}", rf"{_WORD}-?(?P<year>[0-9]{{2}})")


def months_in(texts: Sequence[str]) -> list[int | None]:
    """Returns the month that each text names, or None. They are read together, as the cells of one column."""
    texts = [fold(text[:300]).replace("_", " ") for text in texts]
    dates = {text: found[0] for text in texts if (found := find_dates(text))}
    # Of 01/02/2020 and 01/03/2020, the right reading is the one that gives each list a month of its own.
    readings = [read_dates(list(dates.values()), orders=[order])[0] for order in ("dmy", "mdy")]
    best = max(map(_months_of, readings), key=_fit)
    of_dates = dict(zip(dates, best, strict=True))
    return [of_dates[text] if text in of_dates else _without_day(text) for text in texts]


def month_in(text: str) -> int | None:
    return months_in([text])[0]


def _months_of(days: list[date | None]) -> list[int | None]:
    return [month_of(day) if day else None for day in days]


def _fit(months: list[int | None]) -> tuple[int, int]:
    return -months.count(None), len(set(months))


def _without_day(text: str) -> int | None:
    for pattern in _IN_NUMBERS:
        if match := re.search(f"(?<![0-9]){pattern}(?![0-9])", text):
            return parse_month(f"{match['year']}-{match['month']}")
    for pattern in _IN_WORDS:
        for match in re.finditer(f"(?<![0-9]){pattern}(?![0-9])", text):
            if month := _month_named(match["word"]):
                return parse_month(f"{_full_year(match['year'])}-{month}")
    return None


def _month_named(word: str) -> int | None:
    """Returns the month's number. A Russian date has another ending than the month on its own."""
    return MONTH_OF.get(word) or MONTH_OF.get(f"{word[:-1]}я") or MONTH_OF.get(f"{word}а")


def _full_year(year: str) -> str:
    if len(year) == 4:
        return year
    return f"19{year}" if year >= "70" else f"20{year}"
