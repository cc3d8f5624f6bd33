"""The lists from before an archive's opening. They are records, and are never rated again."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from batch.model.event import Source
from batch.model.messages import Message

HISTORY = "history"  # the archive's folder for them
WHO = ["id", "fide_id", "national_id", "name", "born", "federation", "sex", "title"]
UNMATCHED = -1


class FileStamp(NamedTuple):
    """A file whose size and time are the same is not opened again."""

    size: int
    time: int
    digest: str


@dataclass(frozen=True)
class EarlierLists:
    """All of an archive's earlier lists. The rows are many, so they are loaded only when they are wanted."""

    files: Mapping[str, FileStamp]  # by their paths within the archive
    # A row for each speed and month of a table: `file`, `sheet`, `style`, `speed`, `month`, `first_row`, and the places
    # `month_column`, `id_column`, `name_column`, `rating_column` and `peak_column`, which are 0 where it has none.
    lists: pd.DataFrame
    # A row for each way in which the lists describe somebody: WHO, and the `person`, who may be UNMATCHED. For the
    # matcher: the `first` and `last` month, the last `rating`, the largest `fall` between two lists, `has_namesake` on
    # one list, and the `list` and `row` of the last mention.
    entries: pd.DataFrame
    # `list` and `entry` are positions in those two. With `row`, `rating`, `peak`, `rated_games` and `period_games`.
    load_rows: Callable[[], pd.DataFrame]
    is_new: bool = False  # it says something else than the ledger's copy

    def ratings(self, openings: Mapping[str, int], keep: np.ndarray | None = None) -> pd.DataFrame:
        """Returns the rows with their `person`, `speed` and `month`, in that order.

        They are of the speeds in `openings` and before those months, and of the people whom `keep` marks.
        """
        rows, lists = self.load_rows(), self.lists
        person = self.entries["person"].to_numpy()[rows["entry"]]
        is_wanted = (lists["month"] < lists["speed"].map(openings)).to_numpy()[rows["list"]] & (person != UNMATCHED)
        if keep is not None:
            is_wanted &= keep[person]
        rows = rows.assign(person=person)[is_wanted]
        rows = rows.join(lists[["month"]].assign(speed=lists["speed"].astype("category")), on="list")
        # Two who are joined may both be on one list.
        keys = ["person", "speed", "month"]
        return rows.sort_values([*keys, "rating"]).drop_duplicates(keys, keep="last").reset_index(drop=True)

    def cell(self, position: int, row: int, column: str = "rating_column") -> Message:
        """Returns the file and the place of a row of the list at that position."""
        listed = self.lists.iloc[position]
        place = Source(listed["file"], listed["sheet"], listed["style"]).at(int(row), int(listed[column]))
        return Message("rating.list", file=listed["file"], place=place)
