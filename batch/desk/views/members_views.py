"""Loads a table of members, and sets one aside."""

from flask import Blueprint, Response, abort, request

from batch.desk.acting import about_field, perform
from batch.desk.pages import place, upload
from batch.jobs.setting_acts import members_act, members_removal_act
from batch.model.messages import Message
from batch.model.months import first_day, parse_month
from batch.model.problems import Refusal, Slip, SlipRefusal, problem

views = Blueprint("members", __name__)


@views.post("/members")
def receive() -> Response:
    if not place().is_archive:
        abort(404)
    if (month := parse_month(request.form["month"].strip())) is None:
        raise SlipRefusal(Slip(problem("not-decided.month"), "month"))
    with about_field("members"):
        if not (sent := upload("members")):
            raise Refusal(problem("desk-refused.no-file"))
        act = members_act(place(), sent, month)
    return perform(act, Message("act.members-loaded", name=sent[0], month=first_day(month)))


@views.post("/members/remove")
def remove() -> Response:
    name = request.form["name"]
    return perform(members_removal_act(place(), name), Message("act.members-removed", name=name))
