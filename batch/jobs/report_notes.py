"""For whom a report was written, noted beside it so that it can later be told whether it may be passed on."""

import base64
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
import numpy as np
import pandas as pd

from batch.disk.stamps import stamp_of
from batch.facts.workbook_layout import NOT_PUBLIC, Facts
from batch.model.hidden import NOBODY_HIDDEN, Hidden
from batch.reports.documents.hidden_names import without_names
from batch.reports.documents.published_tables import in_words

PUBLIC, OFFICER, OFFICIALS = "public", "officer", "officials"  # the last are arbiters and FIDE


@dataclass(frozen=True)
class Hiding:
    """Who is kept out of public reports. Single events have only the decisions, since their people have no keys."""

    facts: Facts
    hidden: Hidden = NOBODY_HIDDEN

    @property
    def decisions(self) -> list[tuple[str, str]]:
        rows = ((row["player"] or "", row["group"] or "") for row in self.facts.rows(NOT_PUBLIC))
        return sorted({row for row in rows if any(row)})

    @property
    def stamp(self) -> str:
        return stamp_of(self.decisions, self.hidden.people, sorted(self.hidden.names))


class ReportNote(msgspec.Struct, frozen=True, omit_defaults=True):
    """How a report was written. It is stored in the reports folder, so it names nobody who is hidden."""

    readers: str
    title: str = ""  # of a single event
    hiding: str = ""  # the stamp of who was hidden
    # Only where the ledger has every person's key: whom it shows, and the titles and places that others wrote.
    people: str = ""
    texts: tuple[str, ...] = ()

    @classmethod
    def read(cls, text: str) -> "ReportNote | None":
        """Returns the stored note; None if there is none, or it is damaged."""
        try:
            return msgspec.json.decode(text, type=cls)
        except msgspec.DecodeError:
            return None

    @property
    def text(self) -> str:
        # A line of the register must hold no line break, and JSON does not escape these three.
        return msgspec.json.encode(self).decode().translate(dict.fromkeys((0x85, 0x2028, 0x2029), " "))

    def respects(self, now: Hiding) -> bool:
        """Whether a public report surely shows nobody who is hidden now."""
        if self.hiding == now.stamp or not (now.decisions or now.hidden.people):
            return True
        if not self.people or np.isin(now.hidden.people, _unpacked(self.people)).any():
            return False
        return all(without_names(text, now.hidden.names) == text for text in self.texts)


def note_for(is_public: bool, hiding: Hiding, title: str = "") -> ReportNote:
    """Returns the note on a report that is being written now."""
    return ReportNote(PUBLIC, title, hiding.stamp) if is_public else ReportNote(OFFICER, title)


def note_on_published(hiding: Hiding, people: Iterable[int], texts: pd.Series) -> ReportNote:
    """Returns the note on a public report of those people and texts, from which the hidden were taken out.

    It stays safe when somebody is hidden whom it does not show, such as each child who joins later.
    """
    shown = np.setdiff1d(np.fromiter(people, int), hiding.hidden.people).astype(int)
    as_shown = {without_names(text, hiding.hidden.names) for text in in_words(texts, public=True).unique()}
    return ReportNote(PUBLIC, hiding=hiding.stamp, people=_packed(shown), texts=tuple(sorted(as_shown - {""})))


def _packed(people: np.ndarray) -> str:
    """Returns the keys as a short text: a bit for each, compressed."""
    return base64.b64encode(zlib.compress(np.packbits(np.bincount(people) > 0).tobytes())).decode()


def _unpacked(text: str) -> np.ndarray:
    return np.flatnonzero(np.unpackbits(np.frombuffer(zlib.decompress(base64.b64decode(text)), np.uint8)))
