"""The report on a season, and the fees: their setting and each list's statements."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from flask import Blueprint, Response, abort, request

from batch.archive.fees import fee_lines, fee_of
from batch.archive.settings import SETTINGS
from batch.desk.acting import perform
from batch.desk.background import Done
from batch.desk.pages import current_archive, current_snapshot, page, place, speed_asked_for, start, worked_out, worker
from batch.jobs.health import StudyRequest
from batch.jobs.season import SeasonChoice, report_season
from batch.jobs.setting_acts import settings_act
from batch.model.messages import Message
from batch.model.money import amount_text, cents_in
from batch.model.months import month_name, parse_month
from batch.model.problems import Slip, SlipRefusal, problem
from batch.model.season_results import MIN_GAMES
from batch.reports.documents.fee_statements import statements
from batch.reports.documents.season_report import season_overview, season_title
from batch.reports.formats.html.overview import sections
from batch.reports.words import month_text, say

views = Blueprint("season", __name__)
_MOST_ROWS = 500  # of a table on the page. The written report has all


def _choice(fields: Mapping[str, str]) -> SeasonChoice:
    """Returns the season that the form asks for. Its two months may be in either order."""
    first, last = (parse_month(fields.get(key, "")) for key in ("from", "to"))
    if first is not None and last is not None:
        first, last = sorted((first, last))
    typed = fields.get("min_games", "").strip()
    return SeasonChoice(first, last, int(typed) if typed.isdecimal() and len(typed) <= 4 else MIN_GAMES)


def _labelled(months: list[int]) -> dict[str, str]:
    return {month_name(month): month_text(month_name(month)) for month in reversed(months)}


@views.get("/season")
def show() -> str:
    archive, snapshot, speed = current_archive(fresh=True), current_snapshot(), speed_asked_for()
    choice, study_request = _choice(request.args), StudyRequest(place().folder, speed=speed, skip_faulty=True)
    # The fewest games change only the tables, so they are no part of the name.
    name = f"season {speed} {choice.first} {choice.last}"
    [season] = worked_out(name, partial(report_season, study_request, choice)).seasons
    parts = sections(season_overview(season, choice.min_games, public=False))
    return page(
        "season.html",
        **parts | {"shown": [table._replace(frame=table.frame[:_MOST_ROWS]) for table in parts["shown"]]},
        more_players=max(len(season.players) - _MOST_ROWS, 0),
        speed=speed,
        speeds=snapshot.speeds,
        months=_labelled(list(archive.replays[speed].months)),
        first=month_name(season.months[0]),
        last=month_name(season.months[-1]),
        min_games=choice.min_games,
    )


@views.post("/season")
def write() -> Response:
    """Writes the report for the officer, or for the public. Faulty events are left out of a draft."""
    style = place().style()
    formats = tuple(dict.fromkeys((*style.formats, "xlsx", "html")))
    study_request = StudyRequest(
        place().folder,
        speed=request.form["speed"],
        skip_faulty=True,
        out=place().reports,
        style=replace(style, formats=formats, public=request.form["readers"] == "public"),
        progress=worker().advance,
    )
    choice = _choice(request.form)

    def work() -> Done:
        outcome = report_season(study_request, choice)
        return Done(outcome.problems, outcome.written, [season_title(season) for season in outcome.seasons])

    return start("desk.calculating", work)


@views.get("/fees")
def show_fees() -> str:
    archive, snapshot, speed = current_archive(fresh=True), current_snapshot(), speed_asked_for()
    replay = archive.replays[speed]
    month = parse_month(request.args.get("month", month_name(replay.newest)))
    if month is None or month not in replay.months:
        abort(404)
    warnings = []
    if not archive.published.has(speed, month):
        warnings.append(say("season.drafts", months=[month_name(month)]))
    if archive.left_out:
        warnings.append(say("rating-list.incomplete", files=len(archive.left_out)))
    return page(
        "fees.html",
        shown=list(statements(fee_lines(archive, replay, month))),
        has_fee=fee_of(archive, speed, month).cents > 0,
        warning=" ".join(warnings),
        speed=speed,
        speeds=snapshot.speeds,
        months=_labelled(list(replay.months)),
        month=month_name(month),
    )


@views.post("/fee")
def save_fee() -> Response:
    """Saves the fee and its currency. An empty field, or 0, removes the fee."""
    if not place().is_archive:
        abort(404)
    cents, currency = cents_in(request.form["fee"].strip() or 0), " ".join(request.form["currency"].split())
    if cents is None:
        wrong = problem("not-decided.value", heading=Message("fees.fee.heading"), why=Message("fee.wrong"))
        raise SlipRefusal(Slip(wrong, "fee"))
    amount = amount_text(cents) if cents else None
    did = Message("fee.set", amount=amount, currency=currency) if cents else Message("fee.removed")
    return perform(settings_act(place(), {"fee": amount, "currency": currency or None}, SETTINGS), did)
