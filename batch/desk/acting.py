"""The one way of every form that changes anything: check it, show what it moves, save it, and say what was done."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from flask import Response, jsonify, request

from batch.desk.background import Notice
from batch.desk.pages import MANY, fragment, place, worker
from batch.disk.stamps import stamp_of
from batch.jobs.acts import Act
from batch.jobs.effects import Effect
from batch.model.columns import EFFECT, EFFECT_ON_EVENTS
from batch.model.messages import Message, Text
from batch.model.problems import Refusal, Slip, SlipRefusal
from batch.reports.documents.cells import ReportTable
from batch.reports.words import say


def perform(act: Act, did: Text, go: str = "") -> Response:
    """Answers a form: with the act's effect if that has yet to be seen, and else by saving it. Raises Refusal.

    `did` says what it does, as the notice will. `go` is the next page, if that is another.
    """
    snapshot, files_stamp = worker().newest_snapshot()
    stamp, shown = stamp_of(repr(act), files_stamp), worker().shown
    checked = shown[1] if shown and shown[0] == stamp else act.check(snapshot)
    if checked.effect.players and request.form.get("confirmed") != stamp:
        worker().shown = stamp, checked
        return jsonify(shown=_effect_html(checked.effect, stamp), confirm=stamp)
    worker().shown = None
    undo = checked.save()
    can_be_undone = not act.is_undo and (undo.changes or undo.in_folder)
    notice = Notice(secrets.token_hex(8), did, checked.effect.players, undo if can_be_undone else None)
    worker().notice = notice
    worker().undoable.append(notice)
    return jsonify(go=go)


def _effect_html(effect: Effect, stamp: str) -> str:
    corrected = [Message("act.list", speed=speed, month=month) for speed, month in effect.corrected]
    return fragment(
        "effect.html",
        effect=effect,
        table=_table(effect),
        corrected=corrected,
        is_shown_again="confirmed" in request.form,
        stamp=stamp,
    )


def _table(effect: Effect) -> ReportTable:
    rows = effect.table[:MANY]
    states = rows["is_published"].map({True: say("act.published"), False: say("act.draft")})
    columns = EFFECT if place().is_archive else EFFECT_ON_EVENTS
    return ReportTable("", list(columns.values()), rows.assign(state=states))


@contextmanager
def about_field(name: str) -> Iterator[None]:
    """Puts any refusal within the block beside that field of the form."""
    try:
        yield
    except SlipRefusal:
        raise
    except Refusal as refusal:
        raise SlipRefusal(*(Slip(fault, name) for fault in refusal.problems)) from None


@contextmanager
def about_rows(rows: Sequence[str]) -> Iterator[None]:
    """Gives each slip within the block the name that its field has in the form. `rows` are those of the changes."""
    try:
        yield
    except SlipRefusal as refusal:
        raise SlipRefusal(*(slip._replace(field=_field_name(slip, rows)) for slip in refusal.slips)) from None


def _field_name(slip: Slip, rows: Sequence[str]) -> str:
    if slip.change is None or slip.field == "reason":
        return slip.field
    return f"{rows[slip.change]}.{slip.field}" if slip.field else f"row.{rows[slip.change]}"
