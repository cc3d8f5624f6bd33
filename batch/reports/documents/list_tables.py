"""The tables of a rating list's report, the same in every format."""

from collections.abc import Iterator

import numpy as np

from batch.model.columns import FILE_DIFFERENCES, LIST_EVENTS, OFFICIAL_DIFFERENCES, WAITING, Column
from batch.model.lists import RatingList
from batch.model.problems import count_of
from batch.reports.documents.cells import Table
from batch.reports.documents.layout import filled_columns

TOP = 100
JUNIOR_AGE = 20  # as in FIDE's top lists: until the end of the year of turning 20
_PLACE = Column("place", "Place", "whole", 7, "The place by rating, shared on a tie.")
_SHOWN = ("id", "name", "title", "federation", "born", "rating", "previous", "change", "games", "k", "status")


def list_subtitle(made: RatingList) -> str:
    return f"In force from {made.month} · {made.edition.title}"


def list_warning(made: RatingList) -> str:
    players = made.players
    assumed = int((players["k_assumed"] & (players["games"] > 0)).sum())
    reasons = [*made.unsettled, *[f"K assumed for {count_of(assumed, 'player')}"] * bool(assumed)]
    return f"PROVISIONAL: {'; '.join(reasons)}." if reasons else ""


def list_columns(made: RatingList, with_reason: bool = False) -> list[Column]:
    keys = (*_SHOWN, *(column.key for column in made.own_columns), *["k_reason"] * with_reason)
    return filled_columns(made.columns, keys, made.players.astype({"k_reason": str}), frozenset({"k", "k_reason"}))


def top_lists(made: RatingList) -> Iterator[Table]:
    """Of active players."""
    players = made.players
    active = players[players["status"].isin(("active", "new"))]
    columns = [_PLACE, *(column for column in list_columns(made) if column.key not in ("k", "status", "previous"))]
    for heading, chosen in (
        ("Top", np.ones(len(active), dtype=bool)),
        ("Top women", active["sex"] == "f"),
        ("Top juniors", active["born"] >= made.month.year - JUNIOR_AGE),
    ):
        rows = active[chosen]
        yield Table(heading, columns, rows.assign(place=rows["rating"].rank(method="min", ascending=False))[:TOP])


def list_tables(made: RatingList, public: bool) -> Iterator[Table]:
    """The list first. Differences from the files are only for the officer."""
    players, columns = made.players, list_columns(made)
    yield Table("List", list_columns(made, with_reason=not public), players[players["status"] != "dropped"])
    yield from top_lists(made)
    for heading, status in (("Newcomers", "new"), ("Dropped", "dropped"), ("Inactive", "inactive")):
        yield Table(heading, columns, players[players["status"] == status])
    yield Table("Not yet rated", filled_columns(WAITING, list(WAITING), made.waiting), made.waiting)
    yield Table(
        "Events", [column for column in LIST_EVENTS.values() if not (public and column.key == "file")], made.events
    )
    if not public:
        yield Table("Rating differences", list(FILE_DIFFERENCES.values()), made.file_differences)
        if made.official_differences is not None:
            yield Table("Official differences", list(OFFICIAL_DIFFERENCES.values()), made.official_differences)
