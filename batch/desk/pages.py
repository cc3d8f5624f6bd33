"""What every view needs: the desk's state, filled templates, and the parts of a request."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from flask import Response, abort, current_app, g, jsonify, request, url_for

from batch.archive.run_outcome import OpenArchive
from batch.desk.background import BackgroundWorker, Done
from batch.desk.question_groups import question_groups
from batch.facts.answers import fields_of
from batch.facts.asking import still_open
from batch.facts.keys import Cells
from batch.facts.questions import Question
from batch.facts.table_readings import shape_in
from batch.facts.workbook_layout import Facts, label_of
from batch.jobs.snapshot import Snapshot
from batch.jobs.workplaces import OWN_FILES, Home, Upload, Workplace
from batch.model.edition import START_RATINGS
from batch.model.event import column_letters
from batch.model.problems import ERROR, Refusal
from batch.readers.read_options import LIMITS
from batch.reports.documents.proposed_reading import game_text, meaning_text
from batch.reports.formats.html.render import environment
from batch.reports.formats.terminal import grouped
from batch.reports.words import day_text, month_text, on_the_desk, speaking, spoken
from batch.reports.words.languages import language_codes, name_of_language

MANY = 50  # questions on a page, or rows of an act's effect


@dataclass
class State:
    home: Home
    first: Path | None  # the archive that the desk was opened on
    workers: dict[str, BackgroundWorker] = field(default_factory=dict)


class NotYet(Exception):
    """The page needs a snapshot that is still being made."""


class Stopped(Exception):
    """The page needs an archive, and the snapshot's problems say why there is none."""


def state() -> State:
    return current_app.extensions["desk"]


def worker() -> BackgroundWorker:
    return g.worker


def place() -> Workplace:
    return worker().place


def current_snapshot(fresh: bool = False) -> Snapshot:
    """Returns the latest snapshot. Raises NotYet if there is none, or if it must be `fresh` and work is under way."""
    if g.snapshot is None or (fresh and g.is_busy):
        raise NotYet
    return g.snapshot


def current_archive(fresh: bool = False) -> OpenArchive:
    """Returns the archive of `current_snapshot`. Raises NotYet, or Stopped if there is none."""
    archive = current_snapshot(fresh).archive
    if archive is None:
        raise Stopped
    return archive


def speed_asked_for() -> str:
    """Returns the speed of the list that the address names: by default the first."""
    speeds = current_snapshot().speeds
    speed = request.args.get("speed", speeds[0])
    if speed not in speeds:
        abort(404)
    return speed


def worked_out(name: str, work: Callable[[], Any]) -> Any:
    """The result of long work on the snapshot, which is done in the background. Raises NotYet."""
    result = worker().derive(name, g.stamp, work)
    if not result.done():
        g.is_busy = True
        raise NotYet
    return result.result()


def start(task: str, work: Callable[[], Done]) -> Response:
    """Starts a task in the background, and sends the browser to the reports, where its outcome will be shown."""
    worker().notice = None
    worker().start(task, speaking(spoken())(work))
    worker().asked_on = request.referrer or ""
    return go("at.publishing.reports")


def facts() -> Facts:
    """Returns the facts workbook as it is now. If it cannot be read it is empty, and the snapshot says why."""
    if request.method == "GET" and not g.is_busy and g.snapshot and g.snapshot.archive:
        return g.snapshot.archive.sources.workbook  # the files have just been found unchanged
    if "facts" not in g:
        try:
            g.facts = place().facts()
        except Refusal:
            g.facts = Facts(place().facts_path)
    return g.facts


def questions() -> list[tuple[Question, Cells]]:
    """Returns the open questions, each with its row as it is now."""
    if "questions" not in g:
        g.questions = list(still_open(g.snapshot.questions, g.snapshot.facts, facts())) if g.snapshot else []
    return g.questions


def upload(name: str) -> Upload | None:
    """Returns the first file sent in that field of the form, if any."""
    return next(iter(uploads(name)), None)


def uploads(name: str) -> list[Upload]:
    return [(file.filename, file.read()) for file in request.files.getlist(name) if file.filename]


def keep(sent: Upload, part: str = OWN_FILES) -> str:
    """Saves an upload as `Workplace.keep` does, and returns its name. If the form is refused, it is removed again."""
    before = set((place().folder / part).rglob("*"))
    name = place().keep(sent, part)
    if place().folder / name not in before:
        g.setdefault("new_files", []).append(place().folder / name)
    return name


def drop_uploads() -> None:
    """Removes the files that `keep` has added during this request."""
    for path in g.pop("new_files", ()):
        with suppress(OSError):  # the refusal is what the officer must see
            path.unlink()


def go(endpoint: str, /, **values: Any) -> Response:
    """Answers a form with the page to go to. The script sends forms, so that a refusal loses nothing typed."""
    return jsonify(go=url_for(endpoint, **values))


def relative(file: object) -> str:
    """Returns a file's path as the officer knows it: from the folder of events, or else from the workplace's."""
    path = Path(str(file))
    if "worker" in g:
        for folder in (place().events, place().folder):
            if path.is_relative_to(folder):
                return "" if path == folder else path.relative_to(folder).as_posix()
    return path.name


@cache
def _environment() -> jinja2.Environment:
    shared = environment()
    assert shared.loader is not None
    for_desk = shared.overlay(loader=jinja2.ChoiceLoader([jinja2.PackageLoader(__package__), shared.loader]))
    for_desk.globals = {
        **shared.globals,
        **{function.__name__: function for function in (url_for, day_text, grouped, relative, fields_of, label_of)},
        **{function.__name__: function for function in (column_letters, game_text, meaning_text, shape_in)},
        "as_json": json.dumps,
        "languages": {code: name_of_language(code) for code in language_codes()},
        "limits": LIMITS,
        "month_text": month_text,
        "start_ratings": START_RATINGS,
        "is_in_archive": lambda: place().is_archive,
    }
    return for_desk


def add_to_templates(function: Callable[..., Any]) -> None:
    """Lets every template call a function of a module that itself needs this one."""
    _environment().globals[function.__name__] = function


def fragment(template: str, /, **context: Any) -> str:
    """Returns a filled template that is only a part of a page."""
    with on_the_desk():
        return _environment().get_template(template).render(context)


def page(template: str, /, **context: Any) -> str:
    """Returns a filled template, with what the frame of every page needs."""
    frame: dict[str, Any] = {"language": spoken(), "here": request.endpoint, "place": None}
    if "worker" in g:
        errors = {problem.file for problem in g.snapshot.problems if problem.severity == ERROR} if g.snapshot else ()
        counts = {"faulty": len(errors), "asked": len(question_groups(questions()))}
        frame |= {"place": place(), "is_busy": g.is_busy, "stamp": g.stamp, "progress": worker().progress, **counts}
        frame["notice"] = worker().notice
    return fragment(template, **frame | context)
