"""What would be published, publishing it, and the reports."""

import io
import zipfile
from dataclasses import replace
from pathlib import Path

from flask import Blueprint, Response, abort, g, request, send_file, send_from_directory

from batch.archive.recording import has_unrecorded_changes
from batch.desk.background import Done
from batch.desk.pages import NotYet, current_snapshot, keep, page, place, start, upload, worker
from batch.desk.views.fide_views import month_in
from batch.desk.views.player_views import linked
from batch.jobs.audit import audit_event
from batch.jobs.convert import convert_events
from batch.jobs.export import export
from batch.jobs.forms import write_forms
from batch.jobs.lists import Choice, hiding_in, make_lists
from batch.jobs.publish import publish, to_withdraw, withdraw
from batch.jobs.report_index import report_index, site_mark
from batch.jobs.report_notes import Hiding
from batch.jobs.rewrite import rewrite_reports, rewrite_site
from batch.jobs.site import FOR_ARBITERS, SITE
from batch.jobs.snapshot import Snapshot, stamp_of_files
from batch.jobs.workplaces import LISTS
from batch.model.event import SPEEDS
from batch.model.messages import Message
from batch.model.months import first_day, month_name, parse_month
from batch.model.problems import ERROR, WARNING, Problem, Refusal, has_error, problem
from batch.reports.documents.audit_report import audit_lines
from batch.reports.documents.list_tables import list_warning, rewritten_lines, title_of_list
from batch.reports.documents.preview import changes, corrected_figures, oddities, reissue_lines
from batch.reports.exports.arbiters_lists import LAYOUTS
from batch.reports.style import ARBITERS_FORMATS
from batch.reports.words import say

views = Blueprint("publishing", __name__)
# A report holds its own script, and is kept from reaching the desk.
_OF_REPORTS = "default-src 'self' data: 'unsafe-inline'; connect-src 'none'; form-action 'none'; frame-ancestors 'none'"
_LISTS_A_PAGE = 6


@views.get("/publish")
def preview() -> str:
    snapshot = current_snapshot(fresh=True)
    lists, bars = snapshot.unpublished, snapshot.bars
    change_tables = changes(lists) if lists else []
    return page(
        "publish.html",
        snapshot=snapshot,
        bars=bars,
        titles=[title_of_list(listed) for listed in lists],
        has_unrecorded=bool(
            snapshot.archive and snapshot.archive.published.latest and has_unrecorded_changes(snapshot.archive)
        ),
        months=sorted({f"{listed.month:%Y-%m}" for listed in lists}, reverse=True),
        changes=[linked(table) for table in change_tables if len(table.frame)],
        oddities=[linked(table) for table in oddities(lists, snapshot.corrections) if len(table.frame)],
        warnings=[
            problem
            for problem in snapshot.problems
            if problem.severity == WARNING and problem not in bars and problem.code not in ("corrections", "k-assumed")
        ],
        assumed=any(problem.code == "k-assumed" for problem in snapshot.problems),
        published=[month_name(month) for month in _published_months(snapshot)],
    )


def _published_months(snapshot: Snapshot) -> list[int]:
    """Returns the months that have a published list, the newest first."""
    return sorted({month for _, month in snapshot.archive.published.latest}, reverse=True) if snapshot.archive else []


def _refuse_if_changed() -> None:
    """Raises Refusal if a file has changed since the officer saw what the act would do."""
    if request.form["stamp"] != stamp_of_files(place()):
        raise Refusal(problem("desk-refused.changed"))


@views.get("/withdraw")
def preview_withdrawal() -> str:
    snapshot, month = current_snapshot(fresh=True), parse_month(request.args.get("month", ""))
    if snapshot.archive is None or month is None or month not in _published_months(snapshot):
        abort(404)
    lists = dict.fromkeys((issue.speed, issue.month) for issue in to_withdraw(snapshot.archive.published, month))
    titles = [Message("rating-list.title", speed=speed, month=first_day(number)) for speed, number in lists]
    return page("withdraw.html", month=month_name(month), titles=titles)


@views.post("/withdraw")
def withdraw_lists() -> Response:
    month = parse_month(request.form["month"])
    if not month:
        abort(400)
    _refuse_if_changed()
    workplace, style = place(), place().style()

    def work() -> Done:
        outcome = withdraw(workplace.folder, None, month, None, workplace.reports, style)
        lines = [
            Message("terminal.withdrawn", speed=speed, month=first_day(number)) for speed, number in outcome.withdrawn
        ]
        return Done(outcome.problems, outcome.written, lines)

    return start("desk.publishing", work)


@views.post("/export")
def export_ledger() -> Response:
    workplace, semicolon = place(), place().style().semicolon
    return start("desk.writing", lambda: Done([], export(workplace.folder, None, workplace.reports, semicolon)))


@views.post("/publish")
def publish_lists() -> Response:
    """Publishes, unless a file has changed since the officer saw the preview."""
    workplace, progress = place(), worker().advance
    choice = Choice(parse_month(request.form.get("month", "")))
    _refuse_if_changed()
    style = workplace.style()

    def work() -> Done:
        outcome = publish(workplace.folder, None, choice, workplace.reports, style, progress=progress)
        lines = [
            Message("desk.published", title=title_of_list(listed))
            for listed in sorted(outcome.lists, key=lambda listed: listed.month, reverse=True)
        ]
        if not (lines or has_error(outcome.problems)):
            lines = [Message("publishing.recorded")]
        return Done(_of_writing(outcome.problems, "event-unnamed"), outcome.written, lines)

    return start("desk.publishing", work)


@views.get("/reissue")
def preview_reissue() -> str:
    snapshot = current_snapshot(fresh=True)
    rows = snapshot.corrections
    return page(
        "reissue.html",
        is_barred=bool(snapshot.bars),
        lines=list(reissue_lines(rows).values()),
        table=linked(corrected_figures(rows)) if len(rows) else None,
    )


@views.post("/reissue")
def reissue_lists() -> Response:
    """Revises the published lists that the officer has seen to have changed. No new list is frozen."""
    _refuse_if_changed()
    workplace, progress, style = place(), worker().advance, place().style()
    if g.snapshot is None or g.stamp != request.form["stamp"]:
        raise Refusal(problem("desk-refused.changed"))
    shown = reissue_lines(g.snapshot.corrections)

    def work() -> Done:
        outcome = publish(workplace.folder, None, Choice(), workplace.reports, style, True, progress, new_lists=False)
        lines = [
            Message(
                "publishing.reissued", change=shown[listed.speed, f"{listed.month:%Y-%m}"], revision=listed.revision
            )
            for listed in outcome.lists
        ]
        return Done(_of_writing(outcome.problems), outcome.written, lines)

    return start("desk.publishing", work)


@views.post("/site")
def update_site() -> Response:
    workplace, style = place(), place().style()

    def work() -> Done:
        outcome = rewrite_site(workplace.folder, None, workplace.reports, style)
        assert outcome.site is not None
        return Done([], outcome.written, [Message("publishing.site-updated", **outcome.site._asdict())])

    return start("desk.writing", work)


@views.post("/rewrite")
def rewrite() -> Response:
    """Writes one published list's public reports again."""
    month, speed = parse_month(request.form["month"]), request.form["speed"]
    if not month or speed not in SPEEDS:
        abort(400)
    workplace, style = place(), place().style()

    def work() -> Done:
        outcome = rewrite_reports(workplace.folder, None, month, speed, workplace.reports, style)
        return Done(outcome.problems, outcome.written, rewritten_lines(outcome.lists[0]))

    return start("desk.writing", work)


@views.post("/draft")
def draft() -> Response:
    workplace, progress, style = place(), worker().advance, place().style()
    choice = Choice(parse_month(request.form.get("month", "")))

    def work() -> Done:
        outcome = make_lists(
            workplace.folder, None, choice, workplace.reports, style, skip_faulty=True, progress=progress
        )
        return Done(_of_writing(outcome.problems), outcome.written)

    return start("desk.writing", work)


@views.post("/arbiters-lists")
def arbiters_lists() -> Response:
    workplace, progress, style = place(), worker().advance, replace(place().style(), formats=ARBITERS_FORMATS)
    if not workplace.is_archive:
        abort(400)

    def work() -> Done:
        outcome = make_lists(workplace.folder, None, Choice(), workplace.reports, style, progress=progress)
        problems = _of_writing(outcome.problems, "does-not-fit")
        # The files themselves have no place to say that a list is provisional.
        warnings = dict.fromkeys(list_warning(listed) for listed in outcome.lists)
        return Done(problems, outcome.written, [warning for warning in warnings if warning])

    return start("desk.writing", work)


@views.post("/paperwork")
def paperwork() -> Response:
    """Writes FIDE's forms for single events, or converts them."""
    workplace, kind, options, style = place(), request.form["kind"], place().options(), place().style()
    if workplace.is_archive or kind not in ("forms", "trf16", "trf26", "csv"):
        abort(400)

    make_up, month = "make_up" in request.form, month_in(request.form.get("month", ""))

    def work() -> Done:
        if kind == "forms":
            written, problems, _ = write_forms([workplace.events], options, workplace.reports, style)
        else:
            written, problems, _ = convert_events(
                [workplace.events], kind, options, workplace.reports, style.semicolon, make_up, month
            )
        shown = [found for found in problems if found.severity in (ERROR, WARNING) or found.code == "one-month"]
        return Done(shown, written)

    return start("desk.writing", work)


@views.post("/audit")
def audit() -> Response:
    if not (sent := upload("against")):
        raise Refusal(problem("desk-refused.no-file"))
    workplace, options = place(), place().options()
    against = workplace.folder / keep(sent, LISTS)

    def work() -> Done:
        compared = audit_event(workplace.events, against, options)
        remarks = [found for found in compared.problems if found.severity == WARNING or found.code == "not-compared"]
        return Done(remarks, lines=["\n".join(audit_lines(compared, against.name))])

    return start("desk.calculating", work)


@views.get("/reports")
def reports() -> str:
    """Shows the outcome of the last task, and the reports that are there."""
    folder, done = place().reports, worker().done
    if g.is_busy and done is None:
        raise NotYet
    files = list(done.written) if done else []
    if place().is_archive:
        files += [path for path in folder.glob("[!.]*") if path.is_file()]
    else:
        files += current_snapshot().written
    files = [path for path in dict.fromkeys(files) if path.parent == folder and path.exists()]
    archive, hiding = g.snapshot.archive if g.snapshot else None, _hiding_now()
    most_lists = max(request.args.get("lists", 0, type=int), _LISTS_A_PAGE)
    groups, older = report_index(folder, files, archive.published if archive else None, hiding, most_lists)
    just_written = set(done.written) if done else set()  # comes first
    groups.sort(key=lambda group: all(just_written.isdisjoint(report.paths) for report in group.reports))
    has_site = (folder / SITE / "index.html").exists()
    return page(
        "reports.html",
        groups=groups,
        more_lists=most_lists + _LISTS_A_PAGE if older else None,
        done=done,
        site_mark=site_mark(folder, hiding) if has_site else None,
        for_arbiters=sorted((folder / FOR_ARBITERS).glob("[!.]*")),
        file_label=_file_label,
        month_name=month_name,
    )


def _hiding_now() -> Hiding | None:
    """Returns who is hidden; None while that is being worked out, or cannot be."""
    if g.is_busy or g.snapshot is None:
        return None
    if place().is_archive:
        return hiding_in(g.snapshot.archive) if g.snapshot.archive else None
    return Hiding(g.snapshot.facts) if g.snapshot.files else None


def _file_label(path: Path, others: list[Path]) -> str:
    """Returns what a file's button says: its format, and its own name's end where `others` have that format too."""
    for kind, layout in LAYOUTS.items():
        if path.name.endswith(layout.ending):
            return say(f"exports.{kind}")
    label = say(f"format.{path.suffix[1:]}") if path.suffix in (".xlsx", ".html") else path.suffix[1:].upper()
    alike = [other.stem for other in others if other.suffix == path.suffix and other != path]
    if not alike:
        return label or path.name
    own_words = [word for word in path.stem.split("-") if not all(word in stem.split("-") for stem in alike)]
    return f"{label} {'-'.join(own_words)}"


@views.get("/reports/<path:name>")
def report(name: str) -> Response:
    """Serves one file of the reports folder, but no hidden one."""
    if any(part.startswith(".") for part in name.split("/")):
        abort(404)
    response = send_from_directory(
        place().reports, name, as_attachment=name.endswith((".xlsx", ".csv", ".trf", ".json", ".xls", ".xml", ".txt"))
    )
    response.headers["Content-Security-Policy"] = _OF_REPORTS
    return response


@views.get("/site.zip")
def site_zip() -> Response:
    folder, data = place().reports / SITE, io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for path in (*sorted(folder.glob("[!.]*")), *sorted(folder.glob("[!.]*/[!.]*"))):
            if path.is_file():
                packed.write(path, path.relative_to(folder))
    data.seek(0)
    return send_file(data, as_attachment=True, download_name="site.zip")


def _of_writing(problems: list[Problem], *codes: str) -> list[Problem]:
    """Returns the errors, any warning of an edited report, and those codes. Other pages show the rest."""
    return [found for found in problems if found.severity == ERROR or found.code in ("report-edited", *codes)]
