"""What is in the reports folder: each report's plain title, its list, and who may see it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple

from batch.archive.published import Published
from batch.disk.folder import ReportFolder, usual_name
from batch.jobs.lists import OFFICERS_COPY, PUBLIC_COPY
from batch.jobs.report_notes import OFFICIALS, PUBLIC, Hiding, ReportNote
from batch.jobs.site import SITE_MANIFEST
from batch.model.event import SPEEDS
from batch.model.messages import Message, Text, code_of
from batch.model.months import first_day, parse_month
from batch.reports.exports.arbiters_lists import LAYOUTS

# What is said of a file, besides the readers for whom it was written.
OUTDATED, EDITED, UNKNOWN, UNCHECKED, REPLACED = "outdated", "edited", "unknown", "unchecked", "replaced"
_OF_LIST = re.compile(
    rf"(?P<copy>{PUBLIC_COPY}|{OFFICERS_COPY})?(?P<draft>draft-)?list-(?P<month>\d{{4}}-\d\d)-(?P<speed>[a-z]+)"
    r"(?:-revision-(?P<revision>\d+))?"
)
_OF_AUDIT = re.compile(r"audit-(?P<month>\d{4}-\d\d)-(?P<speed>[a-z]+)")
_TITLES = {  # by owner
    "corrections": Message("rating-list.corrections"),
    "titles": Message("titles-note.title"),
    "period": Message("period.title"),
    **{
        f"{study}-{speed}": Message(f"{study}.title", speed=speed)
        for study in ("health", "compare")
        for speed in SPEEDS
    },
    **{
        f"export-{table}": Message("report-index.export")
        for table in ("people", "events", "games", "lists", "earlier-lists")
    },
}
ListKey = tuple[str, int]  # speed and month


class IndexedReport(NamedTuple):
    """The files of one report that may be seen by the same people."""

    title: Text
    mark: str
    day: date
    paths: list[Path]


@dataclass
class ReportGroup:
    """The reports of one list; or, without a `list_key`, all the others."""

    list_key: ListKey | None
    is_published: bool = False
    reports: list[IndexedReport] = field(default_factory=list)

    @property
    def title(self) -> Message:
        if self.list_key is None:
            return Message("report-index.others")
        return Message("rating-list.title", speed=self.list_key[0], month=first_day(self.list_key[1]))


def report_index(
    out: Path, files: Iterable[Path], published: Published | None, hiding: Hiding | None, most_lists: int
) -> tuple[list[ReportGroup], int]:
    """Returns the groups of the newest lists and that of the other files, and how many older lists there are.

    Only the files of those groups are read. Without `hiding`, it is not known who is hidden, and nothing is safe.
    """
    folder, issues = ReportFolder(out, []), published.latest if published else {}
    by_list: dict[ListKey | None, list[Path]] = {key: [] for key in issues}
    for path in files:
        by_list.setdefault(_list_of(folder.owner_of_file(path.name)), []).append(path)
    lists = sorted(filter(None, by_list), key=lambda key: (-key[1], SPEEDS.index(key[0])))
    groups = [
        ReportGroup(
            key, key in issues, _reports(folder, by_list[key], issues[key].revision if key in issues else 1, hiding)
        )
        for key in lists[:most_lists]
    ]
    if None in by_list:
        groups.append(ReportGroup(None, reports=_reports(folder, by_list[None], 1, hiding)))
    return groups, len(lists[most_lists:])


def site_mark(out: Path, hiding: Hiding | None) -> str:
    """Returns the mark of the site as we last wrote it, and so of the lists for pairing programs beside it."""
    note = ReportNote.read(ReportFolder(out, []).note_on(SITE_MANIFEST))
    return _mark_by(note, hiding) if note else UNKNOWN


def _list_of(owner: str) -> ListKey | None:
    match = _OF_LIST.fullmatch(owner)
    month = parse_month(match["month"]) if match else None
    return (match["speed"], month) if match and month and match["speed"] in SPEEDS else None


def _reports(
    folder: ReportFolder, paths: list[Path], newest_revision: int, hiding: Hiding | None
) -> list[IndexedReport]:
    """Returns the files as reports, the last written first."""
    reports: dict[tuple[str, Text, str], IndexedReport] = {}
    for path in sorted(paths, key=lambda path: (-date.fromtimestamp(path.stat().st_mtime).toordinal(), path.name)):
        owner, note = folder.owner_of_file(path.name), ReportNote.read(folder.note_on(path.name))
        is_for_pairing = _list_of(owner) is not None and usual_name(path.name).endswith(
            tuple(layout.ending for layout in LAYOUTS.values())
        )
        if note is None:
            mark = EDITED if folder.is_edited(path.name) else UNKNOWN
        else:
            mark = _mark_by(note, hiding)
            if is_for_pairing and mark not in (OUTDATED, UNCHECKED):
                mark = OFFICIALS  # even a public one has children's years of birth
        if _list_of(owner):
            title = _title_in_list(owner, is_for_pairing, newest_revision)
            if mark == PUBLIC and code_of(title) == "report-index.replaced":
                mark = REPLACED
        elif audited := _OF_AUDIT.fullmatch(owner):
            title = Message("list-audit.of-list", month=audited["month"], speed=audited["speed"])
        elif note and note.title:
            title = Message("report-index.paperwork", event=note.title) if mark == OFFICIALS else note.title
        else:
            title = _TITLES.get(owner, path.name)
        first = IndexedReport(title, mark, date.fromtimestamp(path.stat().st_mtime), [])
        reports.setdefault(("" if owner in _TITLES else owner, title, mark), first).paths.append(path)
    return list(reports.values())


def _mark_by(note: ReportNote, hiding: Hiding | None) -> str:
    if note.readers != PUBLIC:
        return note.readers
    if hiding is None:
        return UNCHECKED
    return PUBLIC if note.respects(hiding) else OUTDATED


def _title_in_list(owner: str, is_for_pairing: bool, newest_revision: int) -> Text:
    """Returns what one of a list's reports is called under the list's own title."""
    match = _OF_LIST.fullmatch(owner)
    assert match is not None
    if match["copy"] == OFFICERS_COPY:
        title = Message("report-index.officers-sheets")
    elif is_for_pairing:
        title = Message("exports.heading")
    else:
        title = Message("report-index.list")
    revision = int(match["revision"] or 1)
    if match["draft"]:
        return Message("rating-list.draft", title=title)
    if revision > 1:
        title = Message("rating-list.revised", title=title, revision=revision)
    return Message("report-index.replaced", title=title) if revision < newest_revision else title
