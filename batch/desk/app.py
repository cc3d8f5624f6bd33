"""Puts the views together, and does what every request needs."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, abort, g, jsonify, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from batch.desk import cures, pages
from batch.desk.background import BackgroundWorker, problems_of
from batch.desk.views import (
    audit_views,
    decision_views,
    earlier_views,
    event_views,
    fide_views,
    file_views,
    health_views,
    home_views,
    member_pages,
    members_views,
    player_views,
    publishing_views,
    reading_views,
    season_views,
    settings_views,
)
from batch.jobs.workplaces import Home
from batch.model.problems import Problem, Refusal, SlipRefusal, problem
from batch.readers.read_options import LIMITS, past_limit
from batch.reports.words import on_the_desk, speaking
from batch.reports.words.languages import ENGLISH, language_codes

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # since the address holds the token
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def make_app(folder: Home, first: Path | None = None) -> Flask:
    """Returns the desk for a home folder. With `first`, it opens on that archive."""
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=LIMITS["bytes"], MAX_FORM_PARTS=LIMITS["members"], MAX_FORM_MEMORY_SIZE=None)
    app.extensions["desk"] = pages.State(folder, first)
    within = Blueprint("at", __name__, url_prefix="/in/<key>")
    within.url_value_preprocessor(_take_key)
    within.url_defaults(_with_key)
    within.before_request(_find_worker)
    for views in (
        file_views,
        event_views,
        fide_views,
        reading_views,
        audit_views,
        decision_views,
        publishing_views,
        player_views,
        member_pages,
        health_views,
        season_views,
        settings_views,
        earlier_views,
        members_views,
    ):
        within.register_blueprint(views.views)
    within.register_blueprint(cures.views)
    pages.add_to_templates(cures.advice_on)
    for blueprint in (home_views.views, within):
        app.register_blueprint(blueprint)
    app.before_request(_choose_language)
    app.after_request(_with_headers)
    app.teardown_request(_restore_language)
    app.register_error_handler(Exception, _explained)
    return app


def _choose_language() -> None:
    """Speaks the desk's language during this request, or the browser's if none is chosen."""
    try:
        chosen = pages.state().home.language()
    except Refusal:
        chosen = None  # a workplace's page reports the faulty settings
    codes = language_codes()
    language = chosen if chosen in codes else request.accept_languages.best_match(codes, ENGLISH)
    g.until_answered = ExitStack()
    g.until_answered.enter_context(speaking(language))
    if request.method == "GET":  # a POST may write words into files, which keep the usual ones
        g.until_answered.enter_context(on_the_desk())


def _restore_language(_: BaseException | None) -> None:
    if "until_answered" in g:
        g.pop("until_answered").close()


def _take_key(_: str | None, values: dict[str, Any] | None) -> None:
    """Moves the workplace's key from the view's arguments to `g`."""
    assert values is not None
    g.key = values.pop("key")


def _with_key(_: str, values: dict[str, Any]) -> None:
    """Puts the present workplace's key into the addresses that `url_for` makes."""
    values.setdefault("key", g.get("key"))


def _find_worker() -> None:
    """Finds the workplace's worker and snapshot. The key is in the address, so two tabs may be on two archives."""
    state = pages.state()
    if g.key not in state.workers:
        place = next((place for place in state.home.workplaces() if place.key == g.key), None)
        if place is None:
            abort(404)
        state.workers.setdefault(g.key, BackgroundWorker(place))
    g.worker = worker = state.workers[g.key]
    if request.method == "GET" and request.endpoint != "at.publishing.report":
        worker.refresh()
    # In this order, a page that is not marked as busy has the newest snapshot.
    g.is_busy, g.stamp, g.snapshot = worker.is_busy, worker.stamp, worker.snapshot


def _with_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _slips(fault: Exception) -> list[tuple[str, str]]:
    """Returns the name of each field at fault, with what to show beside it."""
    by_field: dict[str, list[Problem]] = {}
    for slip in fault.slips if isinstance(fault, SlipRefusal) else ():
        by_field.setdefault(slip.field, []).append(slip.problem)
    return [(field, pages.fragment("refused.html", problems=problems)) for field, problems in by_field.items()]


def _explained(fault: Exception) -> ResponseReturnValue:
    """Turns any exception into a page, or into the answer to a form."""
    pages.drop_uploads()
    if isinstance(fault, pages.NotYet):
        return pages.page("waiting.html")
    if isinstance(fault, pages.Stopped):
        return pages.page("stopped.html", problems=g.snapshot.problems)
    if isinstance(fault, HTTPException):
        status = fault.code or 400
    elif isinstance(fault, Refusal):
        status = 409
    else:
        status = 500
    if isinstance(fault, RequestEntityTooLarge):
        fault = past_limit("bytes" if (request.content_length or 0) > LIMITS["bytes"] else "members", "")
    elif isinstance(fault, HTTPException):
        fault = Refusal(problem("desk-refused.gone"))
    problems = problems_of(fault, pages.state().home.folder)
    if request.method == "POST":
        return jsonify(refused=pages.fragment("refused.html", problems=problems), slips=_slips(fault)), status
    return pages.page("stopped.html", problems=problems), status
