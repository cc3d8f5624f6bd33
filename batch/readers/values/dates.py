"""Dates in any order and spelling. One order must fit all the dates of a file."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from batch.model.messages import Message, Text
from batch.model.names import fold
from batch.readers.values import EXCEL_EPOCH

_MONTHS = (
    "january jan januar janvier enero janeiro gennaio januari stycznia января tammikuuta",
    "february feb februar fevrier febrero fevereiro febbraio februari lutego февраля helmikuuta",
    "march mar marz mrz mars marzo marco maart marca марта maaliskuuta",
    "april apr avril abril aprile kwietnia апреля huhtikuuta",
    "may mai mayo maio maggio mei maja мая toukokuuta",
    "june jun juni juin junio junho giugno czerwca июня kesakuuta",
    "july jul juli juillet julio julho luglio lipca июля heinakuuta",
    "august aug aout agosto augustus sierpnia августа elokuuta",
    "september sep sept septembre septiembre setembro settembre wrzesnia сентября syyskuuta",
    "october oct oktober okt octobre octubre outubro ottobre pazdziernika октября lokakuuta",
    "november nov novembre noviembre novembro listopada ноября marraskuuta",
    "december dec dezember dez decembre diciembre dezembro dicembre grudnia декабря joulukuuta",
)
MONTH_OF = {word: month for month, words in enumerate(_MONTHS, 1) for word in words.split()}
# As FIDE names one month's list, and heads its ratings: APR25.
FIDE_MONTH = re.compile(r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)([0-9]{2})", re.IGNORECASE)
_NAME = "|".join(sorted(MONTH_OF, key=len, reverse=True))
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th|er)?"
_DATE = re.compile(
    r"(?<![0-9])(?:[0-9]{4}(?P<a>[-/.]) ?[0-9]{1,2}(?P=a) ?[0-9]{1,2}"
    r"|[0-9]{1,2}(?P<b>[-/.]) ?[0-9]{1,2}(?P=b) ?(?:[0-9]{4}|[0-9]{2})"
    rf"|{_DAY}[-. ]*(?:de |of )?(?:{_NAME})[-., ]+(?:de )?(?:[0-9]{{4}}|(?<=-)[0-9]{{2}})"
    rf"|\b(?:{_NAME})\.? {_DAY},? [0-9]{{4}}"
    r"|(?:19|20)[0-9]{2}[01][0-9][0-3][0-9])(?![0-9])"
)
_TO = r"\.? ?(?:-|–|to|bis|au|al?) ?"
# "3-5 May 2024", "30 April - 2 May 2024", "May 3-5, 2024", "3.-5.5.2024": the start leans on the end.
_SHORT_RANGES = (
    (re.compile(rf"(?<![\w./-])({_DAY}){_TO}({_DAY})\.? ((?:{_NAME}),? [0-9]{{4}})"), r"\1 \3 - \2 \3"),
    (re.compile(rf"\b({_DAY}\.? (?:{_NAME})){_TO}({_DAY}\.? (?:{_NAME}),? ([0-9]{{4}}))"), r"\1 \3 - \2"),
    (re.compile(rf"\b({_NAME}) ({_DAY}){_TO}({_DAY}),? ([0-9]{{4}})"), r"\1 \2 \4 - \1 \3 \4"),
    (re.compile(rf"(?<![\w./-])([0-9]{{1,2}}){_TO}([0-9]{{1,2}})([./][0-9]{{1,2}}[./][0-9]{{4}})"), r"\1\3 - \2\3"),
    (
        re.compile(rf"(?<![\w./-])([0-9]{{1,2}}[./][0-9]{{1,2}}){_TO}([0-9]{{1,2}}[./][0-9]{{1,2}}([./][0-9]{{4}}))"),
        r"\1\3 - \2",
    ),
)
EARLIEST_YEAR, LATEST_YEAR = 1800, 2099


def find_dates(text: str, longest: int = 300) -> list[str]:
    """The parts of a text that are written like dates."""
    folded = fold(text[:longest])
    if re.fullmatch(r"[2-6][0-9]{4}(?:[.,][0-9]+)?", folded):
        return [(EXCEL_EPOCH + timedelta(int(folded[:5]))).isoformat()]
    for pattern, written_out in _SHORT_RANGES:
        folded = pattern.sub(written_out, folded)
    return [match[0] for match in _DATE.finditer(folded)]


def dates_of_column(texts: Iterable[str]) -> dict[str, str]:
    """For each text that has a date, that date as `find_dates` gives it.

    Six digits, or a computer's count of seconds, are a date only where the whole column is written so.
    """
    filled = list(filter(None, texts))
    if all(re.fullmatch("[0-9]{2}[01][0-9][0-3][0-9]|[0-3][0-9][01][0-9]{3}", text) for text in filled):
        return {text: f"{text[:2]}-{text[2:4]}-{text[4:]}" for text in filled}
    if all(re.fullmatch("1[0-9]{9}(?:[0-9]{3})?", text) for text in filled):
        return {text: (date(1970, 1, 1) + timedelta(seconds=int(text[:10]))).isoformat() for text in filled}
    return {text: dates[0] for text in filled if (dates := find_dates(text))}


def _reading(text: str, order: str) -> date | None:
    """The date, with its numbers in that order unless its form tells another. None if there is no such day."""
    numbers = re.findall("[0-9]+", text)
    if named := re.search(rf"(?<![a-z])(?:{_NAME})", text):
        parts = {"d": numbers[0], "m": str(MONTH_OF[named[0]]), "y": numbers[1]}
    elif len(numbers) == 1:
        parts = {"y": text[:4], "m": text[4:6], "d": text[6:]}
    elif len(numbers[0]) == 4:
        parts = dict(zip("ymd", numbers, strict=True))
    elif (order == "mdy" and "." in text) or (order == "ymd" and (len(numbers[2]) == 4 or len(numbers[0]) == 1)):
        return None
    else:
        parts = dict(zip(order, numbers, strict=True))
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year += 1900 if year >= 70 else 2000
    try:
        return date(year, int(parts["m"]), int(parts["d"])) if EARLIEST_YEAR <= year <= LATEST_YEAR else None
    except ValueError:
        return None


def read_dates(
    texts: Sequence[str],
    *,
    in_order: bool = False,
    year: int | None = None,
    orders: Sequence[str] = ("dmy", "mdy", "ymd"),
) -> tuple[list[date | None], Text]:
    """The dates that `find_dates` found, None for an impossible one; and another reading, if one fits too.

    `in_order` says that they should not run backwards, and `year` that the first should lie in that year.
    """

    def misfit(days: list[date | None]) -> tuple[int, bool, bool, bool]:
        known = [day for day in days if day]
        return (
            len(days) - len(known),
            in_order and known != sorted(known),
            bool(year and known and known[0].year != year),
            bool(known) and (max(known) - min(known)).days > 400,
        )

    def span(days: list[date | None]) -> int:
        known = [day for day in days if day]
        return (max(known) - min(known)).days if known else 0

    readings = [[_reading(text, order) for text in texts] for order in orders]
    least = min(map(misfit, readings))
    fitting = sorted((days for days in readings if misfit(days) == least), key=span)
    other = next((days for days in fitting if days != fitting[0]), None)
    if other is None:
        return fitting[0], ""
    text, taken, possible = next(row for row in zip(texts, fitting[0], other, strict=True) if row[1] != row[2])
    return fitting[0], Message("cell.two-dates", text=text, taken=taken, possible=possible)


def year_in(text: str) -> int | None:
    """The first year in a title."""
    for match in re.finditer(r"(?<![0-9/])(?:18|19|20)(?!00)[0-9]{2}(?![0-9+])", text[:1000]):
        # Sections are named for ratings too: "U1950", "under 1900", "2050+".
        if not re.search(r"(?:\bu|under|over|sub|elo|[<>])[- ]?$", text[: match.start()], re.IGNORECASE):
            return int(match[0])
    return None


def date_in_title(title: str) -> date | None:
    """The date in an event's name; failing that the first of its month. A year alone is no date."""
    days, _ = read_dates(find_dates(title)[:1])
    if days and days[0]:
        return days[0]
    year = year_in(title)
    months = [
        MONTH_OF[word]
        for word in re.findall(r"\w+", fold(title))
        if word in MONTH_OF and word not in ("jan", "mar", "marco")
    ]
    return date(year, months[0], 1) if year and months else None
