"""Adds earlier lists to an archive, and sets a file of them aside."""

from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, Response, abort, request

from batch.desk.acting import about_field, perform
from batch.desk.pages import place, uploads
from batch.disk.uploads import keep_uploads
from batch.jobs.moving_in import history_act, history_removal_act
from batch.model.event import SPEEDS
from batch.model.messages import Message
from batch.model.problems import Refusal, problem

views = Blueprint("earlier", __name__)


@views.post("/history")
def receive() -> Response:
    speed = request.form.get("speed")
    if not place().is_archive or speed not in (None, *SPEEDS):
        abort(404)
    with about_field("history"), TemporaryDirectory() as scratch:
        if not (paths := keep_uploads(Path(scratch), uploads("history"))):
            raise Refusal(problem("desk-refused.no-file"))
        act, _ = history_act(place().folder, paths, speed)
    return perform(act, Message("earlier.added"))


@views.post("/history/remove")
def remove() -> Response:
    name = request.form["name"]
    return perform(history_removal_act(place().folder, name), Message("earlier.removed", name=Path(name).name))
