"""The IDs that the archive gives to newcomers. None is ever given again, or to anybody else."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from batch.archive.published_files import GIVEN_IDS, given_ids
from batch.archive.run_outcome import OpenArchive
from batch.ledger.people import read_labels
from batch.people.ids import next_ids
from batch.period.replay import Replay


def give_ids(archive: OpenArchive, months: Iterable[tuple[Replay, int]]) -> pd.DataFrame:
    """Gives an ID to whoever lacks one and is on these lists, or has played for them other than as a guest.

    Returns the new rows of GIVEN_IDS.
    """
    people, register = archive.people, archive.people.register
    lacks_one = (people.table["id"] == "") & ~people.table["pending"]
    if not archive.settings.id_pattern or not lacks_one.any():
        return pd.DataFrame(columns=GIVEN_IDS)
    is_due = np.zeros(len(people.table), dtype=bool)
    for replay, month in months:
        record = replay.months[month]
        games, _, figures = record.played
        played_unrated = games["person"][figures.index[figures["rating"].isna()]]
        is_due |= ~np.isnan(record.rating) | people.table.index.isin(played_unrated)
    due = people.table.index[is_due & lacks_one].tolist()
    fresh = unused_ids(archive)
    rows = pd.DataFrame([(next(fresh), *_where_first(archive, person)) for person in due], columns=GIVEN_IDS)
    for person, new_id in zip(due, rows["id"], strict=True):
        register.give_id(person, new_id)
        people.table.loc[person, "id"] = people.known.loc[person, "id"] = new_id
    return rows


def unused_ids(archive: OpenArchive) -> Iterator[str]:
    """The IDs that the next newcomers get, in order. The archive must have a pattern for them."""
    ledger, register = archive.published.ledger, archive.people.register
    taken = [*given_ids(ledger)["id"], *read_labels(ledger)["id"], *register.ids, *register.holders_of_ids]
    return next_ids(archive.settings.id_pattern, taken)


def _where_first(archive: OpenArchive, person: int) -> tuple[str, str, str]:
    """Their name, and the event and the number of their first entry; no event for somebody on a list."""
    seats = archive.events.players[archive.people.of_seat == person]
    if person in archive.people.register.listed or seats.empty:
        return archive.people.register.names[person], "", ""
    seat = seats.iloc[archive.placements["start"].to_numpy()[seats["event"]].argmin()]
    return seat["name"], archive.events.infos[seat["event"]].name, str(seat["no"])
