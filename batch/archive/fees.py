"""What the games of a list cost. A published list keeps the fee with which it was first published."""

import numpy as np
import pandas as pd

from batch.archive.list_annotations import sides_played
from batch.archive.pipeline import OpenArchive
from batch.ledger.stored_lists import read_fees
from batch.model.money import Fee
from batch.model.months import month_name
from batch.period.replay import Replay


def fee_of(archive: OpenArchive, speed: str, month: int) -> Fee:
    """Returns the fee on that list: the ledger's if it is published, and otherwise the settings'."""
    if issue := archive.published.latest.get((speed, month)):
        return read_fees(archive.published.ledger).get(issue.id, Fee())
    return archive.settings.next_fee


def fee_lines(archive: OpenArchive, replay: Replay, month: int) -> pd.DataFrame:
    """Returns the table `fees`, with each line's `cents` and its event's `number`.

    It is empty if there is no fee and no club is known.
    """
    fee, record = fee_of(archive, replay.speed, month), replay.months[month]
    if not (fee.cents or any(column.key == "club" for column in replay.people.membership.columns)):
        return pd.DataFrame()
    by_club = sides_played(replay, record).groupby(["name", "number", "club"])["person"]
    lines = by_club.agg(players="nunique", games="size").reset_index().rename(columns={"name": "event"})
    # Of an event's versions, the last that names an organiser.
    events = record.played.events
    organisers = events[events["organiser"] != ""].groupby("number")["organiser"].last()
    cents = lines["games"] * fee.cents
    return lines.assign(
        speed=replay.speed,
        month=month_name(month),
        organiser=organisers.reindex(lines["number"], fill_value="").to_numpy(),
        cents=cents,
        fee=fee.cents / 100 if fee.cents else np.nan,
        amount=cents / 100 if fee.cents else np.nan,
        currency=fee.currency if fee.cents else "",
    )
