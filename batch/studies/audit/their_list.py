"""Reads the list that ours is compared with."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.given_lists import LARGEST_TAKEN_WHOLE, sheets_for
from batch.archive.run_outcome import OpenArchive
from batch.model.edition import Edition
from batch.model.problems import Problem, Refusal, problem, refuse_errors
from batch.model.proposals import IGNORE
from batch.model.reasons import objects
from batch.people.ids import by_fide_ids, by_national_ids
from batch.prepare.rating_columns import choose_column, filled_ratings, rounded, without_rounding
from batch.readers import values
from batch.readers.languages.headings import heading_key, headings_with
from batch.readers.layouts.player_lists import read_list
from batch.readers.read_options import ReadOptions
from batch.readers.tables.table import Table

# In an event's file the old rating is the one that counts. On a list it is the new one.
_HEADINGS = {
    **dict.fromkeys(("New rating", "Rating after", "Post-rating", "Rn"), "rating"),
    **dict.fromkeys(("Old rating", "Rating before", "Pre-rating", "Start rating", "Ro", "Prev"), "previous"),
}
_CHANGE = ("change", "ratingchange")


def read_their_list(
    path: Path, reading: ReadOptions, archive: OpenArchive, speed: str, edition: Edition
) -> tuple[pd.DataFrame, list[Problem]]:
    """Returns their players with a whole `rating`, `previous`, `games`, `k` and `source`; and any warnings.

    Raises Refusal for a faulty list.
    """
    national, known = archive.context.wants_national(edition), archive.people.table
    parts, problems = [], []
    for sheet in sheets_for(speed, read_list(path, replace(reading, columns={**reading.columns, **_HEADINGS}))):
        positions = np.arange(len(sheet))
        if len(sheet) > LARGEST_TAKEN_WHOLE:
            positions = sheet.find(known["id"].tolist(), known["name"][known["id"] == ""].tolist())
        players, info, bad_cells = sheet.players(positions, speed, national)
        filled = filled_ratings(players)
        key = choose_column(filled, speed, national)
        if not key:
            continue
        table = replace(sheet.rows(positions), problems=[])
        if speed != "standard" and len(filled) > 1:  # the other columns tell of the standard rating
            table = replace(table, columns=[])
        rating = rounded(players, False)[key]
        players = players.assign(
            rating=rating.where(rating > 0),
            previous=_previous(table, players[key].to_numpy()),
            games=table.parse(table.find("rated_games"), values.whole, np.nan),
            source=objects([info.source.at(row) for row in players["row"].tolist()]),
        )
        parts.append(players)
        problems += [*sheet.problems, *without_rounding([*bad_cells, *table.problems], True)]
    refuse_errors(problems)
    if not parts:
        raise Refusal(problem("no-figures.list", path, speed=speed))
    return _with_our_ids(_without_repeats(parts), archive), problems


def _without_repeats(sheets: list[pd.DataFrame]) -> pd.DataFrame:
    """Returns the sheets' players, less those that an earlier sheet has with the same rating, as in a top list."""
    players = pd.concat([rows.assign(sheet=number) for number, rows in enumerate(sheets)], ignore_index=True)
    first_sheet = players.groupby(["id", "name", "rating"], dropna=False)["sheet"].transform("min")
    return players[players["sheet"] == first_sheet].reset_index(drop=True)


def _previous(table: Table, rating: np.ndarray) -> np.ndarray:
    """Returns the ratings before: from their column, a rating beside a new one, or else the rating less its change."""
    usual = headings_with({})
    displaced = [
        column for column in table.columns if (column.field, usual.field(column.heading)) == (IGNORE, "rating")
    ]
    if column := table.find("previous") or next(iter(displaced), None):
        previous = table.parse(column, values.rating, np.nan, "unreadable-number", "rating")
    else:
        changes = (
            column for column in table.columns if heading_key(column.heading) in _CHANGE or column.heading == "+/-"
        )
        previous = rating - table.parse(next(changes, None), values.number, np.nan)
    return np.where(previous > 0, np.floor(previous + 0.5), np.nan)


def _with_our_ids(players: pd.DataFrame, archive: OpenArchive) -> pd.DataFrame:
    """Returns the players with the kind of ID that the archive goes by."""
    scheme = archive.settings.id_scheme
    if not scheme.is_national:
        return by_fide_ids([given.players for given in archive.people.lists], players)
    lists = [source.given.players for source in archive.listed.lists]
    return by_national_ids([archive.listed.both_ids, *lists], players, scheme.pattern)[-1]
