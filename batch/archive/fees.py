"""What the games of a list cost. A published list keeps its fee and its statement.

Games that are added to a published list, or taken off it, are charged or paid back on the next list's statement.
"""

import numpy as np
import pandas as pd

from batch.archive.list_annotations import sides_played
from batch.archive.run_outcome import OpenArchive
from batch.ledger import stored_fees
from batch.model.money import Fee
from batch.model.months import month_name
from batch.period.replay import Replay


def fee_of(archive: OpenArchive, speed: str, month: int) -> Fee:
    """Returns the fee on that list: the ledger's if it is published, and otherwise the settings'."""
    if issue := archive.published.latest.get((speed, month)):
        return stored_fees.read_fees(archive.published.ledger).get(issue.id, Fee())
    return archive.settings.next_fee


def fee_lines(archive: OpenArchive, replay: Replay, month: int) -> pd.DataFrame:
    """Returns the table `fees`, with each line's `cents` and its event's `number`.

    It is empty if there is no fee, nothing is charged late, and no club is known.
    """
    late, parts = _late_on(archive, replay, month), []
    has_clubs = any(column.key == "club" for column in replay.people.membership.columns)
    if fee_of(archive, replay.speed, month).cents or has_clubs:
        charges = _as_published(archive, replay.speed, month)
        if charges is None:
            charges = _charges(replay, month)
        parts.append(_lines(archive, replay, month, charges))
    for earlier in np.unique(late["month"]).tolist():
        lines = _lines(archive, replay, earlier, late[late["month"] == earlier])
        parts.append(lines.assign(late_for=month_name(earlier)))
    if not parts:
        return pd.DataFrame()
    return pd.concat(parts, ignore_index=True).assign(speed=replay.speed, month=month_name(month))


def record_charges(archive: OpenArchive, replay: Replay, months: list[int]) -> None:
    """Stores the statements of those lists, which are published for the first time, and what is owed for earlier ones.

    The caller holds the transaction. What is owed is stored even with no new list, so that the next one finds it.
    """
    ledger, speed = archive.published.ledger, replay.speed
    settled, waiting = _stored_late_charges(archive, speed)
    owed = _owed(archive, replay)
    if len(owed) or len(waiting):
        stored_fees.set_late_charges(ledger, speed, pd.concat([settled, owed], ignore_index=True))
    if archive.settings.next_fee.cents:
        for month in months:
            stored_fees.set_charges(ledger, speed, month, _charges(replay, month))


def _charges(replay: Replay, month: int) -> pd.DataFrame:
    """Returns the CHARGES for the games that the list has today."""
    by_player = sides_played(replay, replay.months[month]).groupby(["number", "person"])
    charges = by_player.agg(event=("name", "last"), club=("club", "first"), games=("name", "size"))
    charges = charges.reset_index()
    organisers = _organisers(replay.months[month].played.events).reindex(charges["number"], fill_value="")
    return charges.assign(organiser=organisers.to_numpy()).astype(stored_fees.CHARGES)


def _organisers(events: pd.DataFrame) -> pd.Series:
    """Returns by an event's number the organiser of the last of its versions that names one."""
    return events[events["organiser"] != ""].groupby("number")["organiser"].last()


def _as_published(archive: OpenArchive, speed: str, month: int) -> pd.DataFrame | None:
    """Returns the CHARGES with which the list was published; None for a draft, and where none are stored."""
    if archive.published.has(speed, month) and fee_of(archive, speed, month).cents:
        return stored_fees.read_charges(archive.published.ledger, speed, month)
    return None


def _next_list(archive: OpenArchive, replay: Replay) -> int:
    return replay.calendar.after(max(archive.published.months(replay.speed), default=replay.calendar.opening))


def _late_on(archive: OpenArchive, replay: Replay, month: int) -> pd.DataFrame:
    """Returns the LATE_CHARGES on that list's statement."""
    if month == _next_list(archive, replay):
        return _owed(archive, replay)
    settled, _ = _stored_late_charges(archive, replay.speed)
    return settled[settled["charged_in"] == month]


def _stored_late_charges(archive: OpenArchive, speed: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the ledger's LATE_CHARGES that are on a published statement, and those that still wait for one."""
    late = stored_fees.read_late_charges(archive.published.ledger, speed)
    is_settled = late["charged_in"].isin(archive.published.months(speed))
    return late[is_settled], late[~is_settled]


def _owed(archive: OpenArchive, replay: Replay) -> pd.DataFrame:
    """Returns the LATE_CHARGES that no published statement has: the games of published lists, less those charged."""
    settled, waiting = _stored_late_charges(archive, replay.speed)
    parts = [waiting[:0]]
    for month in sorted({*replay.rated_months, *waiting["month"].tolist()}):
        published = _as_published(archive, replay.speed, month)
        if published is None:
            continue
        charged = pd.concat([published, settled[settled["month"] == month]])
        # Those who were charged come first, so that a player's games stay with the club that has paid for them.
        rows = pd.concat([charged.assign(games=-charged["games"]), _charges(replay, month)])
        rows["person"] = archive.people.register.roots()[rows["person"]]
        by_player = rows.groupby(["number", "person"], as_index=False)
        owed = by_player.agg({"event": "last", "organiser": "last", "club": "first", "games": "sum"})
        # A game that has only gone to another player of the same club changes no statement.
        owed = owed[(owed["games"] != 0) & (owed.groupby(["number", "club"])["games"].transform("sum") != 0)]
        parts.append(owed.assign(month=month, charged_in=_next_list(archive, replay)))
    return pd.concat(parts, ignore_index=True).astype(stored_fees.LATE_CHARGES)


def _lines(archive: OpenArchive, replay: Replay, month: int, charges: pd.DataFrame) -> pd.DataFrame:
    """Returns a line for each event and club among CHARGES for that list's games, at that list's fee.

    An event's name and organiser, and a club that was not known, are today's: the officer may give them later.
    """
    fee, events = fee_of(archive, replay.speed, month), replay.months[month].played.events
    clubs = replay.people.membership.in_month(month)["club"].to_numpy()[archive.people.register.roots()]
    charges = charges.assign(
        event=charges["number"].map(events.groupby("number")["name"].last()).astype(object).fillna(charges["event"]),
        organiser=charges["number"].map(_organisers(events)).astype(object).fillna(charges["organiser"]),
        club=charges["club"].mask(charges["club"] == "", clubs[charges["person"]]),
    )
    by_club = charges.groupby(["event", "number", "organiser", "club"], as_index=False)
    lines = by_club.agg(players=("person", "nunique"), games=("games", "sum"))
    cents = lines["games"] * fee.cents
    return lines.assign(
        late_for="",
        cents=cents,
        fee=fee.cents / 100 if fee.cents else np.nan,
        amount=cents / 100 if fee.cents else np.nan,
        currency=fee.currency if fee.cents else "",
    )
