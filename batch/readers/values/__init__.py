"""Single values as people write them: numbers, ratings, years, IDs, titles."""

import math
import re
import unicodedata
from datetime import date, timedelta
from functools import lru_cache
from typing import Any

from batch.model.messages import Message

LOWEST_RATING, HIGHEST_RATING = 100, 3500
BIRTH_YEARS = range(1930, 2030)  # of those who play now: such a number may be a rating or a year
EXCEL_EPOCH = date(1899, 12, 30)
TITLES = ("GM", "IM", "FM", "CM", "WGM", "WIM", "WFM", "WCM")
_OTHER_SPELLINGS = {
    "G": "GM", "M": "IM", "I": "IM", "F": "FM", "C": "CM", "WG": "WGM", "WM": "WIM", "WI": "WIM", "WF": "WFM",
    "WC": "WCM", "GF": "WGM", "MF": "WIM", "FF": "WFM", "CF": "WCM", "MI": "IM", "GMI": "GM",
}  # fmt: skip
# Vega's users pair by these in the place of a federation.
_AUSTRALIAN_STATES = {"ACT", "NSW", "NT", "QLD", "SA", "TAS", "VIC", "WA"}
_DATE = re.compile(r"[0-9]{4}([-/.])[01]?[0-9]\1[0-3]?[0-9](?: .*)?|[0-3]?[0-9]([-/.])[0-3]?[0-9]\2(?:19|20)?[0-9]{2}")
_WITH_INDEX = re.compile("([0-9]{3,4}) ?- ?([1-9][0-9]{0,2})")  # a DWZ and the count of its evaluations
_UNRATED = {"unr", "unrated", "ur", "nr", "none", "new", "ng", "ungraded", "n/a", "na", "0-0"}
_FEMALE = {"f", "w", "female", "woman", "women", "girl", "v", "k", "ж", "weiblich"}
_MALE = {"m", "male", "man", "men", "boy", "h", "м", "männlich"}
# Dashes, and what ½ becomes when a file is read in a neighbouring code page.
_LOOK_ALIKES = str.maketrans(dict.fromkeys("−–—‐‑", "-") | dict.fromkeys("˝Ѕœ«\ufffd", "½"))
_SPREADSHEET_ERROR = re.compile(r"#(?:[A-ZÀ-ÝА-Я/0_.¡¿]{2,}[!?]?|#+)|Err:\d+")
# For the parsers of cells that stand in one file after another.
remembered = lru_cache(maxsize=1 << 14)


class BadValue(ValueError):
    """Says what is wrong with a value, in a message that follows the value itself."""

    def __init__(self, code: str, /, **params: Any) -> None:
        self.why = Message(code, **params)

    def about(self, text: str, what: str = "result") -> Message:
        """The whole sentence, for a cell that should hold that kind of thing."""
        return Message(f"cell.{what}", text=text, why=self.why)


def plain(text: str) -> str:
    """The text in lower case, with ordinary digits and dashes."""
    if text.isascii():
        return text.lower()
    parts = text.translate(_LOOK_ALIKES).replace("Â½", "½").split("½")
    return "½".join(unicodedata.normalize("NFKC", part) for part in parts).lower()


def text_value(text: str) -> str:
    """The text itself. Raises BadValue for a spreadsheet's error, such as #N/A."""
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise BadValue("value.spreadsheet-error")
    return text


@remembered
def number(text: str) -> float:
    """6.5 from "6,5", "6½" or "6 1/2". NaN from a blank or a dash."""
    written = plain(text_value(text)).removeprefix("=").strip()
    if not written.strip("-"):
        return math.nan
    if half := re.fullmatch(r"([0-9]{0,4}) ?½|(?:([0-9]{1,4}) )?1/2", written):
        return int(half[1] or half[2] or 0) + 0.5
    if not re.fullmatch(r"[+-]? ?(?:[0-9]{1,15}[.,]?[0-9]{0,20}|[.,][0-9]+)(?:e[+-]?[0-9]{1,2})?", written):
        raise BadValue("value.not-number")
    return float(written.replace(",", ".").replace(" ", ""))


def whole(text: str) -> float:
    """A whole number that is not negative; NaN from a blank."""
    value = number(text)
    if not math.isnan(value) and not (value.is_integer() and 0 <= value < 10**9):
        raise BadValue("value.not-whole-number")
    return value


def positive(text: str) -> float:
    """A number up to 1000; NaN from a blank or 0."""
    value = number(text)
    if value < 0 or value > 1000:
        raise BadValue("value.outside")
    return value or math.nan


@remembered
def place(text: str) -> float:
    """A start number or a rank; the first place of a tie such as "3-5" or "=3"."""
    tie = re.fullmatch(r"[=t#]?([0-9]{1,6})\.?(?: ?[-/] ?[0-9]{1,6}\.?|=|st|nd|rd|th|\))?", plain(text))
    return float(tie[1]) if tie else whole(text.strip("="))


@remembered
def rating(text: str) -> float:
    """A rating; 0 where the text says "unrated", and NaN where it says nothing."""
    written = plain(text_value(text)).strip(" *")
    if written.rstrip(".") in _UNRATED or (written and not written.strip("-")):
        return 0.0
    # Letters and counts that programs put after a rating: 1674 F, 1384P12, 1850/7.
    written = re.sub(r"^\(([0-9]+)\)$|^([0-9]+) \([0-9]+\)$", r"\1\2", written)  # SwissSys adds a second rating so
    written = re.sub(r"(?<=[0-9]) ?(?:[a-fkmnprx?]|p[0-9]{1,2}|/[0-9]{1,2}|elo)$", "", written)
    written = re.sub(r"^([1-9])[ .,']([0-9]{3})(?=$|[.,][0-9]+$)", r"\1\2", written)
    if indexed := _WITH_INDEX.fullmatch(written):
        written = indexed[1]
    value = number(written)
    if value != 0 and not math.isnan(value) and not LOWEST_RATING <= value <= HIGHEST_RATING:
        raise BadValue("value.no-rating", lowest=LOWEST_RATING, highest=HIGHEST_RATING)
    return value


@remembered
def rating_index(text: str) -> str:
    """The 44 of "1887-44"; nothing from any other rating."""
    indexed = _WITH_INDEX.fullmatch(plain(text).strip(" *"))
    return indexed[2] if indexed else ""


def is_seeding(text: str) -> bool:
    """Whether it is a number from 1 to 99, with which Vega's users put unrated players in order."""
    return bool(re.fullmatch("[1-9][0-9]?", text))


def k_factor(text: str) -> float:
    value = whole(text)
    if value > 200:
        raise BadValue("value.k-too-high")
    return value or math.nan  # lists print 0 for a missing K


def birth_year(text: str) -> float:
    """The year in a year, a date or Excel's number of a day; NaN from a blank or zeros."""
    written = plain(text_value(text))
    if not re.search("[1-9a-z]", written):
        return math.nan
    if serial := re.fullmatch(r"([1-5][0-9]{4})(?:\.0+)?", written):
        return float((EXCEL_EPOCH + timedelta(int(serial[1]))).year)
    written = re.sub(r"^([12])[ .,]([0-9]{3})$", r"\1\2", written)
    if year := re.search(r"(?<![0-9])(1[89][0-9]{2}|20[0-9]{2})(?:[01][0-9][0-3][0-9])?(?![0-9])", written):
        return float(year[1])
    if re.fullmatch(r"[0-9.]+e\+?0?3", written):
        return birth_year(f"{number(written):g}")
    raise BadValue("value.no-year")


def identifier(text: str) -> str:
    """An ID without what a spreadsheet has done to it; "" from a date, zeros or a word for "none"."""
    written = text_value(text).removeprefix("=").strip("'\"‘’“”` ")
    if written.isdigit() and written.isascii():
        return written if written.strip("0") else ""
    written = unicodedata.normalize("NFKC", written)
    if _DATE.fullmatch(written):
        return ""
    if re.fullmatch(r"[0-9]{1,3}(?:[ ,.][0-9]{3})+", written):
        written = re.sub("[ ,.]", "", written)
    elif rounded := re.fullmatch(r"([0-9])[.,]([0-9]+)[eE]\+?([0-9]{1,2})", written):
        if len(rounded[2]) < int(rounded[3]):
            raise BadValue("value.lost-digits")
        written = f"{number(written):.0f}"
    written = re.sub(r"^([0-9]+)[.,]0+$", r"\1", written)
    return written if written.strip("0-?") and written.lower() not in _UNRATED else ""


def title(text: str) -> str:
    written = unicodedata.normalize("NFKC", text_value(text)).upper().strip(" .-")
    return _OTHER_SPELLINGS.get(written, written)


def is_title(text: str) -> bool:
    """Whether it is one of FIDE's titles, an arena title or NM."""
    return len(text) <= 4 and "#" not in text and title(text) in (*TITLES, "AGM", "AIM", "AFM", "ACM", "NM")


@remembered
def federation(text: str) -> str:
    written = unicodedata.normalize("NFKC", text_value(text)).strip(" .-")
    if written.upper() in _AUSTRALIAN_STATES:
        return ""
    return written.upper() if len(written) <= 3 else written


def sex(text: str) -> str:
    written = plain(text).strip(".")
    if written in _FEMALE:
        return "f"
    return "m" if written in _MALE else ""


def inactive(text: str) -> float:
    """1 for our own lists' word, and for FIDE's flags; wi is a woman's."""
    return float(plain(text) in ("inactive", "i", "wi"))
