"""The first page: archives to reopen, a new one, the sample, and an event on its own."""

from datetime import date
from pathlib import Path

from flask import Blueprint, Response, abort, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue

from batch.desk.form_fields import code_pages_typed, language_chosen, rule_choices, start_of, whole_number
from batch.desk.pages import go, page, state, upload, uploads
from batch.jobs.workplaces import Workplace
from batch.model.edition import FIDE
from batch.model.event import SPEEDS
from batch.model.problems import Refusal, problem
from batch.reports.formats.html.render import render
from batch.reports.style import Style
from batch.reports.words import say, spoken

views = Blueprint("home", __name__)
_ASSETS = {"page.css": "text/css", "page.js": "text/javascript"}


def _enter(place: Workplace) -> Response:
    return go("at.files.next_step", key=place.key)


@views.get("/")
def first() -> ResponseReturnValue:
    if (folder := state().first) is not None:
        return redirect(url_for("at.files.next_step", key=state().home.open(folder).key))
    return all_lists()


@views.get("/lists")
def all_lists() -> str:
    places = [(place, date.fromtimestamp(place.changed)) for place in state().home.workplaces()]
    return page("home.html", places=places, home=state().home.folder)


@views.get("/new")
def new() -> str:
    code_pages = state().home.code_pages(spoken())
    return page("new.html", rules=rule_choices(), speeds=SPEEDS, today=date.today(), code_pages=code_pages)


@views.post("/new")
def start() -> Response:
    """Makes a new archive from the form."""
    name = request.form.get("name", "").strip()
    if not name or request.form["rules"] not in rule_choices():
        raise Refusal(problem("desk-refused.name"))
    chosen = _chosen_settings()
    place = state().home.fresh(name)
    place.start(start_of(chosen), upload("opening"), upload("own_rules"), uploads("history"))
    place.remember({"federation": name, "language": spoken()})
    return _enter(place)


def _chosen_settings() -> dict[str, object]:
    """Returns what the form says for a new archive's `archive.toml`."""
    form = request.form
    chosen: dict[str, object] = {"rules": form["rules"], "guests_join": "guests_join" in form}
    for key in ("period_months", "cutoff_days", "start_rating"):
        number = whole_number(key)
        if number is not None:
            chosen[key] = number
    if form["rules"] != FIDE or request.files.get("own_rules"):
        chosen["ids"] = "national"
    if pattern := form.get("id_pattern", "").strip().upper():
        chosen["id_pattern"] = pattern
    if federation := form.get("only_federation", "").strip().upper():
        chosen["only_federation"] = federation
    if ratings := form.get("ratings"):
        if ratings not in ("fide", "national"):
            abort(400)
        chosen["ratings"] = ratings
    chosen["code_pages"] = code_pages_typed() or state().home.code_pages(spoken())
    return chosen


@views.post("/sample")
def sample() -> Response:
    place = state().home.sample(say("desk.sample-name"), spoken())
    place.remember({"federation": say("desk.sample-name"), "language": spoken()})
    return _enter(place)


@views.post("/open")
def reopen() -> Response:
    return _enter(state().home.open(state().home.folder / Path(request.form["folder"].strip().strip('"')).expanduser()))


@views.post("/single")
def single() -> Response:
    if not (sent := uploads("files")):
        raise Refusal(problem("desk-refused.no-file"))
    place = state().home.single(sent)
    place.remember({"language": spoken()})
    return _enter(place)


@views.post("/language")
def language() -> Response:
    state().home.choose_language(language_chosen())
    return jsonify(go="")


@views.get("/shared/<name>")
def asset(name: str) -> Response:
    """The site's own style and script, so that the two look alike."""
    if name not in _ASSETS:
        abort(404)
    return Response(render(name, Style()), mimetype=_ASSETS[name])
