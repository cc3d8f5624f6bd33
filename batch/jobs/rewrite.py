"""Writes the site or a published list's public reports again, from the ledger. No figure changes."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from batch.archive.opening import open_sources
from batch.archive.pipeline import work_out
from batch.archive.rating_inputs import rating_inputs
from batch.archive.rating_lists import STATUSES, rating_list
from batch.archive.run_inputs import Request, Sources
from batch.archive.run_outcome import OpenArchive
from batch.disk.folder import ReportFolder, usual_name
from batch.jobs.lists import PUBLIC_COPY, Outcome, locked_archive, report_name, write_list_as
from batch.jobs.report_notes import PUBLIC, ReportNote
from batch.jobs.site import SITE, frozen_list, published_archive, write_site
from batch.ledger.stored_lists import PublishedList, list_entries
from batch.model.hidden import NOBODY_HIDDEN, Hidden
from batch.model.list_results import RatingList
from batch.model.months import month_name
from batch.model.problems import Refusal, problem
from batch.reports.exports.arbiters_lists import LAYOUTS
from batch.reports.style import FORMATS, Style, require_writers
from batch.reports.words import speaking
from batch.reports.words.languages import ENGLISH


@speaking(ENGLISH)
def rewrite_site(path: Path, facts: Path | None, out: Path, style: Style) -> Outcome:
    """Brings the site up to date with who is hidden and with the style. It records nothing. Raises Refusal."""
    with locked_archive(path):
        sources = open_sources(path, facts)
        if not sources.published.latest:
            raise Refusal(problem("no-such-list.none-published", path))
        changes = write_site(sources, out, style, hidden_today(sources))
    return Outcome(written=[out / SITE / "index.html"], site=changes)


@speaking(ENGLISH)
def rewrite_reports(path: Path, facts: Path | None, month: int, speed: str | None, out: Path, style: Style) -> Outcome:
    """Writes the public reports of that month's published lists, whatever is open or corrected. Raises Refusal.

    Earlier public reports are replaced. A report that was written for the officer stays, and gets one beside it.
    """
    with locked_archive(path):
        sources = open_sources(path, facts)
        issues = [
            issue
            for issue in sources.published.latest.values()
            if issue.month == month and speed in (None, issue.speed)
        ]
        if not issues:
            raise Refusal(problem("no-such-list.unpublished", path, month=month_name(month)))
        archive = published_archive(sources, hidden_today(sources))
        outcome = Outcome(facts=sources.context.facts.path)
        folder = ReportFolder(out, [outcome.facts])
        for issue in issues:
            listed = _with_tables_beside(archive, issue)
            outcome.lists.append(listed)
            usual = report_name(month, issue.speed, issue.revision)
            earlier = {name: _public_formats(folder, name) for name in (usual, PUBLIC_COPY + usual)}
            for name in [name for name, formats in earlier.items() if formats] or [PUBLIC_COPY + usual]:
                # A format that is no longer chosen is written too, or its file would go on showing the hidden.
                public = replace(style, public=True, formats=(*style.formats, *earlier[name]))
                require_writers(public)
                write_list_as(name, outcome, archive, listed, folder, public)
    return outcome


def hidden_today(sources: Sources) -> Hidden:
    """Returns who is hidden once the unpublished files and decisions count, such as a child's year of birth."""
    try:
        return work_out(sources, Request()).hidden
    except Refusal:
        return NOBODY_HIDDEN  # the ledger still tells who is hidden by name, and that must not wait for a cure


def _public_formats(folder: ReportFolder, owner: str) -> list[str]:
    """Returns the formats in which that report is there as a public one; none if any part is for the officer."""
    notes = {name: note for name in folder.files_of(owner) if (note := ReportNote.read(folder.note_on(name)))}
    if any(note.readers != PUBLIC for note in notes.values()):
        return []
    endings = {kind: layout.ending for kind, layout in LAYOUTS.items()} | {kind: f".{kind}" for kind in FORMATS}
    return [next(kind for kind, ending in endings.items() if usual_name(name).endswith(ending)) for name in notes]


def _with_tables_beside(archive: OpenArchive, issue: PublishedList) -> RatingList:
    """Returns the list as it was published, with its events and its unrated players.

    The ledger keeps those two only as they are after corrections. So each is left out if its games have changed.
    """
    listed = frozen_list(archive, issue)
    listed = replace(listed, players=listed.players.astype({"status": pd.CategoricalDtype(STATUSES)}))
    if not _has_same_games(archive, issue):
        return listed
    replayed = rating_list(archive, archive.replays[issue.speed], issue.month)
    listed = replace(listed, events=replayed.events, official_differences=replayed.official_differences)
    earlier = (
        other for other in archive.published.latest.values() if other.speed == issue.speed and other.month < issue.month
    )
    if all(_has_same_games(archive, other) for other in earlier):
        return replace(listed, waiting=replayed.waiting)
    return listed


def _has_same_games(archive: OpenArchive, issue: PublishedList) -> bool:
    """Whether the ledger's games and adjustments for that list are still those on which it was published."""
    then = list_entries(archive.published.ledger, issue.id)
    now = rating_inputs(archive.replays[issue.speed], issue.month)
    return bool((then.merge(now, how="outer", indicator=True)["_merge"] == "both").all())
