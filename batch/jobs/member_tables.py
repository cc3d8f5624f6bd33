"""An archive's tables of members, as the officer is shown them."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from batch.archive.given_lists import dated_files
from batch.archive.run_outcome import OpenArchive
from batch.model.list_results import MEMBERS


class MemberTable(NamedTuple):
    name: str  # the file's path within members/
    month: int | None
    has_file: bool
    rows: pd.DataFrame | None = None  # None if it is not in use: it is replaced, or the archive is stopped
    is_published: bool = False  # whether a published list rests on it


def member_tables(folder: Path, archive: OpenArchive | None) -> list[MemberTable]:
    """Returns the tables in the folder, and those that only the ledger still has, the newest first.

    Without an `archive` it gives the files alone, so that one which stops the archive can be removed.
    """
    tables = {path: MemberTable(name, month, True) for path, name, month in dated_files(folder / MEMBERS)}
    if archive is not None:
        for given, stored, _ in archive.listed.lists:
            if given.speed != MEMBERS:
                continue
            path = Path(given.file)
            table = tables.get(path, MemberTable(path.name, given.month, False))
            is_published = stored is not None and given.month <= archive.published.newest
            tables[path] = table._replace(rows=given.players, is_published=is_published)
    return sorted(tables.values(), key=lambda table: (-(table.month or 0), table.name))
