"""How a workplace's reports look; an archive's further lists; the rules and the rating list for single events."""

from datetime import date
from typing import Any

from flask import Blueprint, Response, request

from batch.archive.earlier_files import history_files
from batch.archive.settings import read_settings
from batch.desk.acting import about_field, perform
from batch.desk.form_fields import code_pages_typed, language_chosen, rule_choices, start_of, whole_number
from batch.desk.pages import keep, page, place, upload
from batch.desk.settings_shown import in_force
from batch.editions.own import load_own_rules
from batch.jobs.setting_acts import code_pages_act, further_list_act, settings_act, start_rating_act
from batch.jobs.workplaces import LISTS, logo_in
from batch.model.event import SPEEDS
from batch.model.messages import Message
from batch.model.months import first_day
from batch.model.problems import Refusal, problem
from batch.readers.layouts.player_lists import read_list
from batch.reports.style import FORMATS, Style, require_writers

views = Blueprint("settings", __name__)


@views.get("/settings")
def show() -> str:
    archive = read_settings(place().folder) if place().is_archive else None
    opened, further_speeds = {}, []
    if archive:
        opened = {speed: first_day(opening.month) for speed, opening in archive.lists.items()}
        if not archive.adds_lists:
            further_speeds = [speed for speed in SPEEDS if speed not in archive.lists]
    own_file, home_file = place().settings_files()
    settings = place().settings()
    has_chosen_code_pages = "code-pages" in own_file.values or "code-pages" in home_file.values
    return page(
        "settings.html",
        kept=own_file.values,
        logo_name=own_file.values.get("logo") or settings.get("logo"),
        style=place().style(),
        formats=FORMATS,
        rules=rule_choices(),
        archive=archive,
        chosen_code_pages=settings["code-pages"] if has_chosen_code_pages else (),
        code_pages=place().code_pages().candidates,
        start_rating=archive.start_rating if archive else settings.get("start-rating"),
        opened=opened,
        history_files=history_files(place().folder),
        speeds=further_speeds,
        today=date.today(),
        **(in_force(archive) if archive else {}),
    )


@views.post("/settings")
def save() -> Response:
    form = request.form
    formats = [kind for kind in FORMATS if kind in form.getlist("format")] or list(Style().formats)
    with about_field("format"):
        require_writers(Style(formats=tuple(formats)))
    changed: dict[str, Any] = {key: key in form for key in ("public", "semicolon")}
    if place().is_archive:
        changed["arbiters-lists-on-site"] = "arbiters_lists_on_site" in form
    changed |= {"federation": form["federation"].strip(), "format": formats}
    changed["language"] = language_chosen()
    if logo := upload("logo"):
        changed["logo"] = keep(logo)
        with about_field("logo"):
            logo_in(place().folder / changed["logo"])
    elif "no_logo" in form:
        changed["logo"] = None
    return perform(settings_act(place(), changed), Message("act.report-settings"))


@views.post("/rules")
def save_rules() -> Response:
    """Saves the rules and the list for single events. An archive's figures follow from its own files alone."""
    form, changed = request.form, dict[str, Any]()
    if form["rules"] in rule_choices():
        changed["rules"] = None if form["rules"] == "fide" else form["rules"]
    changed["ratings"] = form["ratings"] if form["ratings"] in ("fide", "national") else None
    if own_rules := upload("own_rules"):
        changed["rules"] = keep(own_rules)
        with about_field("own_rules"):
            load_own_rules(place().folder / changed["rules"])
    if listed := upload("list"):
        changed["list"] = [keep(listed, LISTS)]
        with about_field("list"):
            read_list(place().folder / changed["list"][0], place().reading())
    elif "no_list" in form:
        changed["list"] = None
    return perform(settings_act(place(), changed | {"prefer-list": "prefer_list" in form}), Message("act.rules"))


@views.post("/start-rating")
def save_start_rating() -> Response:
    rating = whole_number("start_rating")
    did = Message("act.start-rating", rating=str(rating)) if rating else Message("act.no-start-rating")
    return perform(start_rating_act(place(), rating), did)


@views.post("/code-pages")
def save_code_pages() -> Response:
    return perform(code_pages_act(place(), code_pages_typed()), Message("act.code-pages"))


@views.post("/lists")
def add_list() -> Response:
    start, opening = start_of({}), upload("opening")
    with about_field("opening"):
        if not place().is_archive or not opening or start.month is None:
            raise Refusal(problem("desk-refused.no-file"))
        act = further_list_act(place(), start, opening)
    return perform(act, Message("act.list-added", speed=start.speed, month=first_day(start.month)))
