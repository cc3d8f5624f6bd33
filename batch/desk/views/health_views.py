"""Whether the ratings are any good, and whether other rules would do better."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from flask import Blueprint, Response, abort, request

from batch.desk.background import Done
from batch.desk.form_fields import rule_choices
from batch.desk.pages import (
    current_archive,
    current_snapshot,
    keep,
    page,
    place,
    speed_asked_for,
    start,
    upload,
    worked_out,
    worker,
)
from batch.jobs.health import Studied, StudyRequest, can_try_k, check_health, compare_rules, health_in
from batch.jobs.workplaces import REPORTS
from batch.model.edition import K_TO_TRY
from batch.model.messages import Message
from batch.reports.documents.health_report import finding_lines, study_overview
from batch.reports.formats.html.overview import sections
from batch.reports.words import say, words

views = Blueprint("health", __name__)


@views.get("/health")
def show() -> str:
    archive, snapshot, speed = current_archive(fresh=True), current_snapshot(), speed_asked_for()
    report = study_overview(worked_out(f"health {speed}", partial(health_in, snapshot, speed)))
    rules = {name: text for name, text in rule_choices().items() if name != archive.settings.rules}
    has_k, typed = can_try_k(archive.settings), request.args.get("k", "").strip()
    k = next((k for k in K_TO_TRY if str(k) == typed), None)
    return page(
        "health.html",
        **sections(report),
        speed=speed,
        speeds=snapshot.speeds,
        rules=rules,
        k_range=K_TO_TRY if has_k else None,
        k_typed=typed,
        k_answer=_answer_for_k(speed, k) if has_k and k else None,
    )


def _answer_for_k(speed: str, k: int) -> tuple[list[str], list[str]]:
    """Returns what that K for everybody would do, and the notes on it. No file is written. Raises NotYet."""
    study_request = StudyRequest(place().folder, speed=speed, skip_faulty=True)
    [study] = worked_out(f"k {speed} {k}", partial(compare_rules, study_request, [], ks=[k])).studies
    first, tried = study.tables["rules"]["rules"]
    notes = [say("compare.k-sides", first=first, rules=tried), *map(words, study.notes)]
    return [text for _, text in finding_lines(study)], notes


def _start(job: Callable[[StudyRequest], Studied]) -> Response:
    """Starts a study of the list that the form names. Faulty events are left out."""
    study_request = StudyRequest(
        place().folder,
        speed=request.form["speed"],
        skip_faulty=True,
        out=place().reports,
        style=replace(place().style(), formats=("xlsx", "html")),
        progress=worker().advance,
    )

    def work() -> Done:
        studied = job(study_request)
        [study] = studied.studies
        # A plain text would be shown as a listing.
        findings = [Message("sentences", parts=[text]) for _, text in finding_lines(study)]
        return Done(studied.problems, studied.written, [*findings, *study.notes])

    return start("desk.calculating", work)


@views.post("/health")
def write() -> Response:
    return _start(check_health)


@views.post("/compare")
def compare() -> Response:
    if sent := upload("own_rules"):
        # Among the reports, where it is no part of the archive.
        file = place().folder / keep(sent, f"{REPORTS}/rules")
        return _start(partial(compare_rules, rules=[file.name], within=file.parent))
    if request.form["rules"] not in rule_choices():
        abort(400)
    return _start(partial(compare_rules, rules=[request.form["rules"]]))
