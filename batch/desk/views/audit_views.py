"""One of our lists beside somebody else's."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from flask import Blueprint, Response, abort, request

from batch.desk.background import Done
from batch.desk.pages import current_archive, go, keep, page, place, start, upload, worked_out
from batch.desk.views.player_views import linked
from batch.jobs.health import StudyRequest
from batch.jobs.list_audit import TheirFile, audit_list
from batch.jobs.list_months import months_by_speed
from batch.jobs.workplaces import REPORTS
from batch.model.event import SPEEDS
from batch.model.messages import Message
from batch.model.months import first_day, month_name, parse_month
from batch.model.problems import Refusal, problem
from batch.reports.documents.list_audit_report import audit_overview
from batch.reports.formats.html.overview import sections

views = Blueprint("audit", __name__)
_THEIR_LISTS = f"{REPORTS}/other-lists"  # among the reports, where they are no part of the archive


@views.get("/comparison")
def show() -> str:
    """Shows the form, and the comparison if the address names a file."""
    archive = current_archive(fresh=True)
    choices = {
        f"{speed} {month_name(month)}": Message("rating-list.title", speed=speed, month=first_day(month))
        for speed, months in months_by_speed(archive).items()
        for month in reversed(months)
    }
    replay = next(iter(archive.replays.values()))
    chosen = request.args.get("list", f"{replay.speed} {month_name(replay.newest)}")
    form = {"choices": choices, "chosen": chosen, "file": request.args.get("file", "")}
    if not form["file"]:
        return page("comparison.html", **form, problems=(), shown=None)
    (speed, month), file = _chosen_list(), _their_file()
    work = partial(audit_list, StudyRequest(place().folder, speed=speed, skip_faulty=True), TheirFile(file), month)
    try:
        audited = worked_out(f"audit {chosen} {file}", work)
    except Refusal as refusal:
        return page("comparison.html", **form, problems=refusal.problems, shown=None)
    parts = sections(audit_overview(audited.audit))
    parts |= {"shown": list(map(linked, parts["shown"])), "problems": audited.problems}
    return page("comparison.html", **form, **parts)


@views.post("/comparison")
def receive() -> Response:
    """Keeps their list. Without a new one, the last is compared again."""
    if not place().is_archive:
        abort(400)
    file = request.form.get("file", "")
    if sent := upload("against"):
        file = keep(sent, _THEIR_LISTS).removeprefix(f"{_THEIR_LISTS}/")
    if not file:
        raise Refusal(problem("desk-refused.no-file"))
    return go("at.audit.show", file=file, list=request.form["list"])


@views.post("/comparison/report")
def write() -> Response:
    (speed, month), file = _chosen_list(), _their_file()
    style = replace(place().style(), formats=("xlsx", "html"))
    study_request = StudyRequest(place().folder, speed=speed, skip_faulty=True, out=place().reports, style=style)

    def work() -> Done:
        audited = audit_list(study_request, TheirFile(file), month)
        return Done(audited.problems, audited.written)

    return start("desk.writing", work)


def _chosen_list() -> tuple[str, int]:
    """Returns the speed and the month that the request names."""
    speed, _, name = request.values["list"].partition(" ")
    month = parse_month(name)
    if speed not in SPEEDS or month is None:
        abort(400)
    return speed, month


def _their_file() -> Path:
    """Returns the file that the request names, which must be one that was sent here."""
    folder = place().folder / _THEIR_LISTS
    kept = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    if request.values["file"] not in kept:
        abort(404)
    return kept[request.values["file"]]
