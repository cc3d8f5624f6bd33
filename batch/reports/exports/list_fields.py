"""A rating list's players as text, and that text made to fit another program's fields."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from anyascii import anyascii

from batch.model.list_results import RatingList
from batch.model.messages import Message
from batch.model.problems import Problem, problem
from batch.reports.documents.distinct_values import map_distinct

FIDE_TITLE, FEDERATION, NUMBER = "W?[GIFC]M", "[A-Z]{3}", "[0-9]+"
_TEXTS = ("id", "fide_id", "name", "club", "title", "federation", "sex", "status")
_NUMBERS = ("born", "rating", "k", "games")
# Line breaks and all else that XML or UTF-16 cannot hold.
_UNPRINTABLE = re.compile("[\\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str) -> str:
    """The text with one space for any run of blanks or unprintable characters."""
    return _UNPRINTABLE.sub(" ", text).strip()


def in_ascii(texts: list[str]) -> list[str]:
    return [text if text.isascii() else one_line(anyascii(text)) for text in texts]


def listed(rating_list: RatingList) -> pd.DataFrame:
    """Whoever has a rating, with just the columns that are exported."""
    players = rating_list.players.reindex(columns=[*_TEXTS, *_NUMBERS])
    return players[(players["status"] != "dropped") & players["rating"].notna()]


@dataclass
class ListFields:
    """Each column as a list of texts, in which "" is unknown. What does not fit is noted for `problems`."""

    columns: dict[str, list[str]]
    speed: str
    is_national: bool  # whether `id` and `rating` are a federation's own, and not FIDE's
    # The rows that did not fit, by what was done about it, the column and the width.
    _unfit: dict[tuple[str, str, int], list[int]] = field(default_factory=dict)

    def __getitem__(self, key: str) -> list[str]:
        return self.columns[key]

    def __len__(self) -> int:
        return len(self["name"])

    def cut(self, key: str, width: int, texts: list[str] | None = None) -> list[str]:
        """The column's texts cut to that width. `texts` takes their place, if they have been respelt."""
        texts = self[key] if texts is None else texts
        self._unfit["cut", key, width] = [row for row, text in enumerate(texts) if len(text) > width]
        return [text[:width].rstrip() for text in texts]

    def matching(self, key: str, pattern: str) -> list[str]:
        """The column's texts, with "" for any that does not match. It is for what would be false if it were cut."""
        wrong = {text for text in set(self[key]) if text and not re.fullmatch(pattern, text)}
        self._unfit["blank", key, 0] = [row for row, text in enumerate(self[key]) if text in wrong]
        return ["" if text in wrong else text for text in self[key]]

    def whole(self, key: str, width: int, pattern: str = ".+") -> list[str]:
        """As `matching`, for an ID. One that is longer than the program is known to take is kept, and noted."""
        texts = self.matching(key, pattern)
        self._unfit["long", key, width] = [row for row, text in enumerate(texts) if len(text) > width]
        return texts

    def problems(self, file: str) -> Iterator[Problem]:
        """A warning for each column that has not fitted."""
        for (how, key, width), rows in self._unfit.items():
            if rows:
                what = Message(f"export-field.{key.replace('_', '-')}")
                names = [self["name"][row] for row in rows]
                yield problem(f"does-not-fit.{how}", file, what=what, width=width, count=len(rows), names=names)


def fields_of(rating_list: RatingList) -> ListFields:
    """The list's players as text. `fide_id` is filled from `id` where that is FIDE's; `national_id` has the others."""
    players = listed(rating_list)
    columns = {key: _texts(players[key]) for key in _TEXTS} | {key: _numbers(players[key]) for key in _NUMBERS}
    ids, fide_ids = (pd.Series(columns[key], dtype=object) for key in ("id", "fide_id"))
    has_two_ids = (ids != "") & (fide_ids != "") & (ids != fide_ids)
    is_national = rating_list.has_national_ids or not rating_list.edition.is_fide or bool(has_two_ids.any())
    if is_national:
        columns["national_id"] = columns["id"]
    else:
        fide_ids = fide_ids.mask((fide_ids == "") & ids.str.fullmatch(NUMBER), ids)
        columns["fide_id"] = fide_ids.tolist()
        columns["national_id"] = ids.where(ids != fide_ids, "").tolist()
    return ListFields(columns, rating_list.speed, is_national)


def _texts(column: pd.Series) -> list[str]:
    return map_distinct(column, lambda text: one_line(str(text))).tolist()


def _numbers(column: pd.Series) -> list[str]:
    """Whole numbers as text, with halves rounded up."""
    rounded = np.floor(pd.to_numeric(column, errors="coerce").astype(float) + 0.5)
    return map_distinct(rounded, "{:.0f}".format).tolist()
