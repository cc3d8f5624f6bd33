"""What needs doing next; the files, and what each was taken for; one file's faults."""

from collections import Counter
from datetime import date
from pathlib import PurePosixPath

from flask import Blueprint, Response, abort, g, jsonify, request

from batch.desk.pages import current_snapshot, facts, go, page, place, relative, uploads, worker
from batch.desk.paging import Paging
from batch.facts.event_answers import event_answer
from batch.facts.workbook_layout import HOLD
from batch.jobs.event_parts import events_by_file, files_at, taken_for
from batch.jobs.faults import code_page_cells, faults_in, file_cells, players_in
from batch.jobs.snapshot import Snapshot
from batch.model.event import EventInfo
from batch.model.file_roles import Filed, Role
from batch.model.problems import ERROR, NOTE, Problem, Refusal, offers_start_rating, problem, proposed_readings
from batch.prepare.date_and_speed import with_dates
from batch.reports.documents.letter import letter
from batch.reports.words import words

views = Blueprint("files", __name__)
_OF_EVENTS = (Role.ERROR, Role.HELD, Role.EVENT, Role.REPLACED, Role.COPY)
_A_PAGE = 200
_A_FEW = 20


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
    single = files_at(snapshot, [place().events]) if snapshot.files and not place().is_archive else []
    return page(
        "next.html",
        snapshot=snapshot,
        events=snapshot.events,
        held=held,
        files=taken_for(snapshot, single[:_A_FEW]) if single else [],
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
    paths = place().receive(uploads("files"))
    if not paths:
        raise Refusal(problem("desk-refused.no-file"))
    worker().dropped, worker().notice = paths, None
    return go(".dropped")


@views.get("/dropped")
def dropped() -> str:
    """Says what each file of the last drop was taken for."""
    snapshot = current_snapshot(fresh=True)
    files = files_at(snapshot, worker().dropped) if snapshot.context else []
    shown = taken_for(snapshot, files[:_A_PAGE])
    return page("dropped.html", files=shown, count=len(files), problems=_problems_above_files())


@views.get("/files")
def all_files() -> str:
    """Shows the files of events: the faulty first, and then the newest, since an evening's work is on those."""
    snapshot = current_snapshot()
    sought = request.args.get("q", "")
    files = snapshot.files
    if sought:
        files = [filed for filed in files if sought.casefold() in f"{relative(filed.file)} {filed.event}".casefold()]
    infos = _first_event_by_file(snapshot)

    def order(filed: Filed) -> tuple[int, int]:
        start = infos[filed.file].start if filed.file in infos else None
        return _OF_EVENTS.index(filed.role), -(start or date.max).toordinal()

    of_events = sorted((filed for filed in files if filed.role in _OF_EVENTS), key=order)
    others = _grouped_names([filed for filed in files if filed.role not in _OF_EVENTS])
    paging = Paging.asked_for(max(len(of_events), len(others)), _A_PAGE)
    return page(
        "files.html",
        main=of_events[paging.rows],
        others=others[paging.rows],
        paging=paging,
        infos=infos,
        events=events_by_file(snapshot),
        warnings=Counter(problem.file for problem in snapshot.problems if problem.severity != NOTE),
        sought=sought,
        has_files=bool(snapshot.files),
        problems=_problems_above_files(),
    )


def _first_event_by_file(snapshot: Snapshot) -> dict[str, EventInfo]:
    """Returns each file's first event: as it is rated now, or as it was published, or else as it was read."""
    versions = snapshot.archive.versions if snapshot.archive else ()
    by_number = {version.info.number: version.info for version in versions if version.lists}
    by_number |= {info.number: info for info in snapshot.rated}
    infos = {file: by_number.get(version.info.number, version.info) for file, version in snapshot.unopened.items()}
    for info in snapshot.rated:
        for file in info.files:
            infos.setdefault(file, info)
    for event in snapshot.incoming:
        for file in set(event.info.files) - infos.keys():
            published = by_number.get(event.info.number) if event.is_published else None
            infos[file] = published or with_dates(event.info, None, event_answer(event.info, snapshot.facts))
    return infos


def _grouped_names(files: list[Filed]) -> list[tuple[Role, str, list[str]]]:
    """Returns the files' names, grouped by their role and their event."""
    names: dict[tuple[Role, str], list[str]] = {}
    for filed in files:
        names.setdefault((filed.role, filed.event), []).append(PurePosixPath(relative(filed.file)).name)
    return [(role, event, names[role, event]) for role, event in sorted(names)]


@views.get("/file")
def one_file() -> str:
    """Shows a file's faults, the letter to its arbiter, and its events."""
    snapshot = current_snapshot()
    path = str(place().events / request.args["name"])
    filed = next((filed for filed in snapshot.files if filed.file == path), None)
    if filed is None:
        abort(404)
    events = events_by_file(snapshot).get(filed.file, [])
    faults = list(faults_in(snapshot, filed.file, place().reading()))
    return page(
        "file.html",
        filed=filed,
        events=events,
        faults=[fault for fault in faults if fault.excerpt],
        problems=[fault.problem for fault in faults if not fault.excerpt],
        letter=letter([fault.problem for fault in faults], snapshot.files),
        players=players_in(snapshot, filed.file) if any(fault.correction for fault in faults) else [],
        cells=file_cells(filed.file, facts()),
        hold=HOLD,
        code_page=code_page_cells(filed.file, facts()),
    )
