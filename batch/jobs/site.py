"""Writes the rating site from the ledger alone: the lists as they were frozen, and the sums behind them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.history import events_in, histories, method_in, records_up_to
from batch.archive.list_corrections import corrections_table
from batch.archive.rating_lists import list_rows
from batch.archive.run_inputs import Request, Sources
from batch.archive.run_outcome import OpenArchive
from batch.archive.upgrade import with_published_figures
from batch.disk.folder import ReportFolder
from batch.disk.site_folder import MANIFEST, SiteChanges, update_site
from batch.inbox.file_reading import Progress
from batch.jobs.report_notes import Hiding, note_on_published
from batch.ledger.people import read_labels
from batch.ledger.stored_lists import PublishedList, list_stamps, read_corrections
from batch.model.edition import Edition
from batch.model.hidden import NOBODY_HIDDEN, Hidden
from batch.model.list_results import Frozen, Publication, RatingList
from batch.model.messages import Text
from batch.model.months import month_name
from batch.period.identify import People
from batch.period.replay import Replay
from batch.reports.documents.printed_rows import steps_for_a_calculator
from batch.reports.style import Style
from batch.reports.words import speaking

SITE, FOR_ARBITERS = "site", "for-arbiters"
SITE_MANIFEST = f"{SITE}/{MANIFEST}"  # within the reports folder, which keeps a note on it


def everybody(people: People) -> np.ndarray:
    """Marks every person but the stand-ins, as a Request's `keep`."""
    return ~people.table["pending"].to_numpy()


def published_archive(sources: Sources, also_hidden: Hidden) -> OpenArchive:
    """Returns the archive as last published, with those people hidden as well. Raises Refusal."""
    archive = with_published_figures(sources, Request(keep=everybody))
    people = tuple(sorted({*archive.hidden.people, *also_hidden.people}))
    return replace(archive, hidden=Hidden(people, archive.hidden.names | also_hidden.names))


def write_site(
    sources: Sources, out: Path, style: Style, also_hidden: Hidden = NOBODY_HIDDEN, progress: Progress | None = None
) -> SiteChanges:
    """Writes the site, and beside it the lists for pairing programs. Raises Refusal.

    If no list is published, both are emptied.
    """
    # With their template engine, which `status` need not wait for.
    from batch.reports.formats.html.site_exports import export_pages
    from batch.reports.formats.html.site_pages import site_pages

    if not sources.published.latest:
        changes = update_site(out / SITE, [])
        update_site(out / FOR_ARBITERS, [])
        return changes
    with speaking(style.language):
        archive = published_archive(sources, also_hidden)
        source = publication(archive)
        last_of_speed = {frozen.speed: frozen for frozen in source.lists}
        newest = [frozen.read() for frozen in last_of_speed.values()]
        pages = site_pages(source, newest, replace(style, public=True))
        changes = update_site(out / SITE, pages, partial(progress, "site") if progress else None)
    update_site(out / FOR_ARBITERS, [export_pages(rating_list) for rating_list in newest])
    texts = pd.concat([source.events["label"], source.events["place"]]).astype(object)
    note = note_on_published(Hiding(archive.context.facts, archive.hidden), source.history.people.index, texts)
    ReportFolder(out, []).add_note(SITE_MANIFEST, SITE, note.text)
    return changes


def publication(archive: OpenArchive) -> Publication:
    """Returns all that the site shows, up to the last published list of each speed."""
    from batch.jobs.titles import reached_norms, titles

    published, replays, ledger = archive.published, archive.replays, archive.published.ledger
    last = {speed: published.months(speed)[-1] for speed in replays}
    progress, judged = titles(archive, last.get("standard", 0))
    judged = judged.assign(month=list(map(month_name, judged["month"])))
    reached = reached_norms(judged)
    editions = {speed: replays[speed].edition_of_list(month) for speed, month in last.items()}
    labels, corrections = read_labels(ledger), corrections_table(archive, read_corrections(ledger))
    return Publication(
        _frozen_lists(archive),
        histories(archive, everybody(archive.people), last, corrections, in_full=False),
        archive.hidden,
        labels.assign(person=archive.people.register.roots()[labels["person"]]),
        _events(archive, last),
        pd.concat([_standing(replays[speed], month) for speed, month in last.items()], ignore_index=True),
        pd.concat([_waiting(replays[speed], month) for speed, month in last.items()], ignore_index=True),
        reached.loc[reached["verdict"] == "achieved", ["person", "norm", "at", "month"]],
        judged.drop(columns="event"),
        progress,
        {speed: (edition.title, _method(archive, speed, last[speed], edition)) for speed, edition in editions.items()},
    )


def _events(archive: OpenArchive, last: dict[str, int]) -> pd.DataFrame:
    """Returns the frame `Publication.events`."""
    by_number = events_in(records_up_to(archive, last)).groupby("number")
    events = by_number.agg({"start": "min", "end": "max", "by_game_date": "max", "label": "last", "place": "last"})
    newest = {version.info.number: version for version in archive.versions if version.lists}
    going_on = [number for number, version in newest.items() if not version.is_complete]
    return events.assign(goes_on=events.index.isin(going_on))


def _method(archive: OpenArchive, speed: str, month: int, edition: Edition) -> dict[str, Text]:
    """Returns the steps that a player needs to redo the sums of the lists up to that month."""
    return method_in(records_up_to(archive, {speed: month}), edition) | steps_for_a_calculator(edition)


def _frozen_lists(archive: OpenArchive) -> list[Frozen]:
    """Returns the published lists, each speed's in order."""
    published = archive.published
    stamps = list_stamps(published.ledger)
    issues = (published.latest[speed, month] for speed in archive.replays for month in published.months(speed))
    return [
        Frozen(
            month_name(issue.month), issue.speed, issue.revision, stamps[issue.id], partial(frozen_list, archive, issue)
        )
        for issue in issues
    ]


def frozen_list(archive: OpenArchive, stored: PublishedList) -> RatingList:
    """Returns that list as it was published, with whoever is hidden now."""
    edition = archive.replays[stored.speed].months[stored.month].edition
    listed = archive.published.frozen_list(stored, edition, archive.people.register)
    return replace(listed, hidden=archive.hidden, has_national_ids=archive.settings.id_scheme.is_national)


def _standing(replay: Replay, month: int) -> pd.DataFrame:
    """Returns the K and the status of each rated player on that month's list."""
    rows = list_rows(replay, month, np.flatnonzero(replay.months[month].standing["rating"].notna()))
    return rows[["speed", "k", "k_assumed", "status"]].reset_index(names="person")


def _waiting(replay: Replay, month: int) -> pd.DataFrame:
    """Returns each unrated player's results towards a first rating, as of that month's list."""
    record = replay.months[month]
    totals = replay.system.waiting(record.results, record.edition).reset_index()
    return totals[["person", "games"]].assign(
        speed=replay.speed, score=totals["score"] / 100, notes=totals["first_rating_note"]
    )
