"""What needs doing next; the files, and what each was taken for; one file's faults."""

from collections import Counter
from datetime import date
from pathlib import PurePosixPath

from flask import Blueprint, Response, abort, g, jsonify, request, url_for

from batch.archive.event_states import event_states
from batch.desk.pages import current_snapshot, facts, go, page, place, relative, uploads, worker
from batch.facts.workbook_layout import HOLD
from batch.jobs.faults import code_page_cells, events_in, faults_in, file_cells
from batch.jobs.snapshot import Snapshot
from batch.model.columns import ARCHIVE_EVENTS
from batch.model.event import EventInfo
from batch.model.file_roles import Filed, Role
from batch.model.problems import ERROR, NOTE, Problem, Refusal, offers_start_rating, problem, proposed_readings
from batch.reports.documents.cells import ReportTable
from batch.reports.documents.letter import letter
from batch.reports.words import say, words

views = Blueprint("files", __name__)
_OF_EVENTS = (Role.ERROR, Role.HELD, Role.EVENT, Role.REPLACED, Role.COPY)
_A_PAGE = 200


def loose_problems() -> list[Problem]:
    """Returns the problems that no file's page shows, except notes and those that are asked as questions."""
    snapshot = current_snapshot()
    files = {filed.file for filed in snapshot.files}
    return [
        problem
        for problem in snapshot.problems
        if problem.file not in files and problem.severity != NOTE and problem.code not in ("k-assumed", "speed-assumed")
    ]


def _problems_above_files() -> list[Problem]:
    """Returns the loose problems, and the first event without ratings, since one number settles all such events."""
    without_ratings = [problem for problem in current_snapshot().problems if offers_start_rating(problem)]
    errors = [problem for problem in without_ratings if problem.severity == ERROR]
    return [*loose_problems(), *errors[:1]]


@views.get("/")
def next_step() -> str:
    snapshot = current_snapshot()
    has_reports = any(place().reports.glob("[!.]*"))
    held = sum(filed.role == Role.HELD for filed in snapshot.files)
    return page(
        "next.html",
        snapshot=snapshot,
        events=snapshot.events,
        held=held,
        has_reports=has_reports,
        readings=proposed_readings(snapshot.problems),
        problems=_problems_above_files(),
    )


@views.get("/progress")
def progress() -> Response:
    what, done, total = worker().progress
    return jsonify(is_busy=g.is_busy, stamp=g.stamp, text=words(what), done=done, total=total)


@views.post("/files")
def receive() -> Response:
    if not place().receive(uploads("files")):
        raise Refusal(problem("desk-refused.no-file"))
    return go(".all_files")


@views.get("/files")
def all_files() -> str:
    """Shows the files of events: the faulty first, and then the newest, since an evening's work is on those."""
    snapshot = current_snapshot()
    page_number = request.args.get("page", 0, int)
    sought = request.args.get("q", "")
    files = snapshot.files
    if sought:
        files = [filed for filed in files if sought.casefold() in f"{relative(filed.file)} {filed.event}".casefold()]
    infos = _first_event_by_file(snapshot)

    def order(filed: Filed) -> tuple[int, int]:
        start = infos[filed.file].start if filed.file in infos else None
        return _OF_EVENTS.index(filed.role), -(start or date.max).toordinal()

    of_events = sorted((filed for filed in files if filed.role in _OF_EVENTS), key=order)
    return page(
        "files.html",
        main=of_events[page_number * _A_PAGE :][:_A_PAGE],
        others=_grouped_names([filed for filed in files if filed.role not in _OF_EVENTS])[:_A_PAGE],
        more=page_number + 1 if len(of_events) > (page_number + 1) * _A_PAGE else 0,
        infos=infos,
        warnings=Counter(problem.file for problem in snapshot.problems if problem.severity != NOTE),
        sought=sought,
        has_files=bool(snapshot.files),
        problems=_problems_above_files(),
    )


def _first_event_by_file(snapshot: Snapshot) -> dict[str, EventInfo]:
    """Returns each file's first event: as it was rated if it was, or else as it was read."""
    infos: dict[str, EventInfo] = {}
    for info in (*snapshot.rated, *(incoming.info for incoming in snapshot.incoming)):
        for file in info.files:
            infos.setdefault(file, info)
    return infos


def _grouped_names(files: list[Filed]) -> list[tuple[Role, str, list[str]]]:
    """Returns the files' names, grouped by their role and their event."""
    names: dict[tuple[Role, str], list[str]] = {}
    for filed in files:
        names.setdefault((filed.role, filed.event), []).append(PurePosixPath(relative(filed.file)).name)
    return [(role, event, names[role, event]) for role, event in sorted(names)]


@views.get("/events")
def all_events() -> str:
    """Shows the archive's events, including those whose files are gone, which can still be held back or ruled on."""
    archive = current_snapshot().archive or abort(404)
    states, sought = event_states(archive)[::-1], request.args.get("q", "")
    states = states[states["event"].str.contains(sought, case=False, regex=False)]
    if start := request.args.get("start", ""):
        states = states[(states["event"] == sought) & (states["start"] == start)]
    shown = states[:_A_PAGE].assign(state=states["state"].map(_state_in_words))
    links = [url_for("at.files.all_events", q=row.event, start=row.start) for row in shown.itertuples()]
    table = ReportTable("", list(ARCHIVE_EVENTS.values()), shown, {"event": links})
    # With one event on the page, its forms are filled in.
    chosen = shown.iloc[0][["event", "start"]].to_dict() if len(shown) == 1 else {"event": "", "start": ""}
    return page("events.html", table=table, sought=sought, count=len(states), **chosen)


def _state_in_words(state: str) -> str:
    return say(f"event-state.{state}")


@views.get("/file")
def one_file() -> str:
    """Shows a file's faults, the letter to its arbiter, and the forms for its events."""
    snapshot = current_snapshot()
    path = str(place().events / request.args["name"])
    filed = next((filed for filed in snapshot.files if filed.file == path), None)
    if filed is None:
        abort(404)
    events = events_in(snapshot, filed.file, facts())
    faults = list(faults_in(snapshot, filed.file, place().reading()))
    return page(
        "file.html",
        filed=filed,
        events=events,
        faults=[fault for fault in faults if fault.excerpt],
        problems=[fault.problem for fault in faults if not fault.excerpt],
        letter=letter([fault.problem for fault in faults], snapshot.files),
        holds=[event.cells for event in events] or [file_cells(filed.file, facts())],
        hold=HOLD,
        code_page=code_page_cells(filed.file, facts()),
    )
