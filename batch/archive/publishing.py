"""The two acts that change what is published: freezing lists, and withdrawing them. Each is one transaction."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from batch.archive.fees import fee_of, record_charges
from batch.archive.published_files import IDS, given_ids, update_published
from batch.archive.rating_inputs import rating_inputs
from batch.archive.recording import record_events_and_people
from batch.archive.run_outcome import OpenArchive
from batch.archive.settings import FORMAT_VERSION, SETTINGS, Settings, with_setting
from batch.archive.stored_months import store_month
from batch.disk.atomic import rewrite
from batch.disk.stamps import stamp_of_program
from batch.inbox.known import versions_in_files
from batch.ledger import stored_events as ledger_events
from batch.ledger import stored_lists as ledger_lists
from batch.ledger.database import Ledger
from batch.ledger.people import add_labels
from batch.ledger.stored_fees import set_fee
from batch.ledger.stored_lists import PublishedList
from batch.model.list_results import RatingList
from batch.model.months import month_of
from batch.model.problems import Problem
from batch.period.replay import Replay
from batch.reports.documents.published_tables import list_table
from batch.reports.formats.csv_files import csv_file

NORMS = "norms"  # a kind of derived data


class Publishing(NamedTuple):
    """What one act of publishing adds to the ledger."""

    lists: Sequence[RatingList]  # new ones and revisions
    corrections: pd.DataFrame  # as the ledger stores them
    new_ids: pd.DataFrame
    norms: pd.DataFrame  # of the standard list's periods that were rated in this run


def freeze(archive: OpenArchive, new: Publishing) -> None:
    """Publishes the new lists: stores them, and all that they rest on. Raises Refusal, with the ledger as it was."""
    ledger, published = archive.published.ledger, archive.published
    lists = {*published.latest, *((rating_list.speed, month_of(rating_list.month)) for rating_list in new.lists)}
    last_months = dict(sorted(lists))  # by speed
    first_issues = lists - published.latest.keys()
    publication = ledger.about("publication", 0) + 1
    with ledger.transaction():
        people = record_events_and_people(archive, lists, publication)
        for speed, replay in archive.replays.items():
            record_charges(archive, replay, [month for its_speed, month in first_issues if its_speed == speed])
            for month in replay.rated_months:
                if speed in last_months and month <= last_months[speed]:
                    _store_period(archive, replay, month, new, people)
        for rating_list in new.lists:
            _add_list(archive, rating_list, publication, people)
        if len(new.new_ids):
            ledger.set_about(IDS, csv_file(pd.concat([given_ids(ledger), new.new_ids]).astype(str), "ids"))
        ledger_lists.set_kept_figures(ledger, archive.sources.kept)
        ledger.set_about("publication", publication)
        ledger.set_about("program", stamp_of_program())
    if ledger.is_in_memory:
        ledger.save()


def _store_period(archive: OpenArchive, replay: Replay, month: int, new: Publishing, people: int) -> None:
    """Stores a period's closing state and norms; and, if its list is published already, its rules and corrections."""
    ledger, speed = archive.published.ledger, replay.speed
    store_month(ledger, speed, replay.months[month], people)
    if speed == "standard":
        norms = new.norms[new.norms["month"] == month]
        ledger_lists.write_derived(ledger, speed, month, NORMS, norms if len(norms) else [])  # a frame is slow to load
    if issue := archive.published.latest.get((speed, month)):
        ledger_lists.set_rules(ledger, issue.id, replay.plan.rules_of(month))
        ledger_lists.set_corrections(ledger, issue.id, new.corrections[new.corrections["list"] == issue.id])


def _add_list(archive: OpenArchive, rating_list: RatingList, publication: int, people: int) -> None:
    """Stores one issue of a list. A revision keeps the `publication` and the count of `people` of the first."""
    ledger, month, replay = archive.published.ledger, month_of(rating_list.month), archive.replays[rating_list.speed]
    first = archive.published.latest.get((rating_list.speed, month))
    known_then = (first.publication, first.people) if first else (publication, people)
    new = PublishedList(0, rating_list.speed, month, rating_list.revision, *known_then, replay.plan.rules_of(month))
    rows = rating_list.players[["id", "name", "rating"]].reset_index(names="person")
    rested_on = rating_inputs(replay, month)
    list_id = ledger_lists.add_list(ledger, new, csv_file(list_table(rating_list), "list"), rows, rested_on)
    ledger_lists.set_day_published(ledger, list_id, date.today())
    if (fee := fee_of(archive, rating_list.speed, month)).cents:
        set_fee(ledger, list_id, fee)
    shown = archive.people.table.loc[rows["person"].tolist() + rested_on["person"].unique().tolist()]
    add_labels(ledger, shown.reset_index(names="person"))


def withdraw(archive: OpenArchive, speeds: Sequence[str], first: int) -> None:
    """Retracts the lists from that month on. Their events are open again, but for those whose file is lost."""
    ledger = archive.published.ledger
    concerned = [
        version
        for version in archive.versions
        if version.info.speed in speeds and any(month >= first for month in version.lists)
    ]
    in_files = versions_in_files(archive.inbox.events, ledger, concerned)
    in_files |= {version.id for version in archive.inbox.unopened.values()}
    publication = ledger.about("publication", 0) + 1
    with ledger.transaction():
        for speed in speeds:
            ledger_lists.withdraw(ledger, speed, first, publication)
        for version in concerned:
            if version.id in in_files:
                staying = {month: games for month, games in version.lists.items() if month < first}
                ledger_events.set_lists(ledger, version.id, staying)
                ledger_events.reopen(ledger, version.id)
                ledger_events.forget_replaced_files(ledger, version.info.number)
        ledger.set_about("publication", publication)


def finish(settings: Settings, ledger: Ledger, facts: Path) -> list[Problem]:
    """Brings the archive's folder into agreement with the ledger. It also completes a run that was cut short."""
    if ledger.is_in_memory:
        return []
    if settings.format_version < FORMAT_VERSION:
        rewrite(settings.folder / SETTINGS, with_setting(settings.folder, "format_version", FORMAT_VERSION))
    problems = update_published(ledger)
    ledger.keep_copy(facts)
    return problems
