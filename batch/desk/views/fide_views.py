"""The page that tells whether FIDE would take an event, and writes its file for FIDE."""

from pathlib import Path

from flask import Blueprint, Response, abort, request

from batch.desk.background import Done
from batch.desk.pages import current_snapshot, go, keep, page, place, start, upload, worked_out
from batch.desk.views.event_views import addressed
from batch.disk.folder import ReportFolder
from batch.jobs.convert import convert_event
from batch.jobs.event_parts import EventPart
from batch.jobs.snapshot import Snapshot
from batch.jobs.submission import SubmissionRequest, check_parts, events_for_fide
from batch.jobs.workplaces import LISTS
from batch.model.file_roles import Role
from batch.model.months import parse_month
from batch.model.problems import NOTE, Problem, Refusal, problem
from batch.model.submission import SubmissionCheck
from batch.reports.documents.submission_letter import change_lines, is_in_letter, submission_letter, verdict_on

views = Blueprint("fide", __name__)
_FOLDER = f"{LISTS}/fide"
_ADDRESS = ("name", "at", "digest", "number", "part")


def _address() -> dict[str, str]:
    return {key: request.args[key] for key in _ADDRESS if key in request.args}


def _parts(snapshot: Snapshot) -> list[EventPart]:
    """Returns the event that the address names; without one, all single events."""
    if _address() or place().is_archive:
        return [addressed(snapshot)[2]]
    return [EventPart(event.info, event) for event in snapshot.incoming if event.role == Role.EVENT]


def _lists() -> dict[str, Path]:
    """Returns the lists that were added on this page, the newest first, and then those of the settings."""
    folder = place().folder / _FOLDER
    added = [path for pattern in ("[!.]*", "again-*/[!.]*") for path in folder.glob(pattern) if path.is_file()]
    added.sort(key=lambda path: -path.stat().st_mtime_ns)
    in_settings = () if place().is_archive else place().options().lists
    return {path.relative_to(folder).as_posix(): path for path in added} | {
        path.name: path for path in in_settings if not (folder / path.name).exists()
    }


def month_in(text: str) -> int | None:
    """Returns the month that was typed; None for a blank. Raises Refusal."""
    month = parse_month(text.strip())
    if text.strip() and month is None:
        raise Refusal(problem("desk-refused.not-a-month", text=text))
    return month


@views.get("/fide")
def show() -> str:
    """Shows the form and, once a list is chosen, the verdict."""
    snapshot, lists = current_snapshot(), _lists()
    parts, chosen, month = _parts(snapshot), request.args.get("list", ""), request.args.get("month", "")
    asked = SubmissionRequest((lists[chosen],), month_in(month)) if chosen in lists else None

    def work() -> SubmissionCheck:
        assert asked is not None
        try:
            return check_parts(snapshot, parts, asked)
        except Refusal as refusal:
            return SubmissionCheck(general=list(refusal.problems))

    result = worked_out(f"fide {_address()} {asked}", work) if asked and parts else SubmissionCheck()
    for_officer = list(result.general)
    for event in result.events:
        for_officer += [*event.about_list, *(fault for fault in event.problems if not is_in_letter(fault))]
    return page(
        "fide.html",
        names=[part.info.name for part in parts],
        address=_address(),
        lists={name: name for name in lists},
        chosen=chosen,
        month=month,
        result=result,
        problems=[fault for fault in for_officer if fault.severity != NOTE],
        letter=submission_letter(result),
        verdict_on=verdict_on,
        change_lines=change_lines,
    )


@views.post("/fide")
def choose() -> Response:
    """Keeps a list that was sent, and goes to the verdict."""
    month, chosen = request.form.get("month", ""), request.form.get("list", "")
    month_in(month)
    if sent := upload("added"):
        chosen = keep(sent, _FOLDER).removeprefix(f"{_FOLDER}/")
    if chosen not in _lists():
        raise Refusal(problem("desk-refused.no-file"))
    return go("at.fide.show", **_address(), list=chosen, month=month or None)


@views.post("/fide/write")
def write() -> Response:
    """Writes the corrected TRF file among the reports."""
    snapshot, path = current_snapshot(), _lists().get(request.form["list"]) or abort(404)
    parts, month = _parts(snapshot), month_in(request.form.get("month", ""))
    asked = SubmissionRequest((path,), month, place().reports, "make_up" in request.form)

    def work() -> Done:
        result = check_parts(snapshot, parts, asked)
        unwritten = [fault for event in result.events if not event.trf for fault in event.problems]
        lines = ["\n".join(change_lines(event)) for event in result.events if event.trf]
        return Done([*result.general, *unwritten], result.written, lines)

    return start("desk.writing", work)


@views.post("/fide/convert")
def convert() -> Response:
    """Writes the event, or one month of it, in another format."""
    snapshot, kind, month = current_snapshot(), request.form["kind"], month_in(request.form.get("month", ""))
    if kind not in ("trf16", "trf26", "csv"):
        abort(400)
    parts, out, semicolon = _parts(snapshot), place().reports, place().style().semicolon
    make_up = "make_up" in request.form

    def work() -> Done:
        folder, written, problems = ReportFolder(out, []), list[Path](), list[Problem]()
        for event in events_for_fide(snapshot, parts, problems):
            files, event_problems = convert_event(event, kind, folder, semicolon, make_up, month)
            written += files
            problems += event_problems
        return Done([fault for fault in problems if fault.severity != NOTE or fault.code == "one-month"], written)

    return start("desk.writing", work)
