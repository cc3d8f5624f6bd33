"""Questions, and the decisions that answer them. Every form that changes the facts workbook comes here."""

import json

from flask import Blueprint, Response, abort, g, jsonify, request

from batch.desk.act_words import what_was_done
from batch.desk.acting import about_rows, perform
from batch.desk.pages import MANY, current_snapshot, keep, page, place, questions, upload, worker
from batch.desk.paging import Paging
from batch.desk.question_groups import copy_choice, question_groups
from batch.facts.answers import Change, Reversal, decided, fields_of
from batch.facts.keys import Cells, answers_in, cells_of
from batch.facts.table_readings import shape_in
from batch.facts.workbook_layout import HOLD, NEW_PLAYER, READINGS, SHEETS, SUGGESTIONS, Facts
from batch.jobs.acts import Act
from batch.jobs.workplaces import LISTS
from batch.model.messages import Message
from batch.model.problems import Refusal, problem
from batch.reports.words import say

_OF_SEVERAL_ANSWERS = ("Events", "Players", "Defaults")  # on other sheets, a row's cells are one decision
_DECISIONS_A_PAGE = 200
views = Blueprint("decisions", __name__)


@views.get("/questions")
def open_ones() -> str:
    current_snapshot()
    groups = question_groups(questions())
    paging = Paging.asked_for(len(groups), MANY)
    numbered = enumerate(groups[paging.rows], paging.rows.start + 1)
    asked = [(*group[0], at, copy_choice(group, at)) for at, group in numbered]
    return page("questions.html", questions=asked, paging=paging, suggestions=SUGGESTIONS, new=NEW_PLAYER, hold=HOLD)


@views.get("/decisions")
def made() -> str:
    """Shows the decisions, the newest first. It reads only the workbook, so one that stops everything can be undone."""
    rows = sorted(_decisions(place().facts()), key=lambda row: row[1][0].get("decided", ""))[::-1]
    paging = Paging.asked_for(len(rows), _DECISIONS_A_PAGE)
    shown = [
        (sheet, together, answers)
        for sheet, together in rows[paging.rows]
        for answers in _separate_answers(sheet, together[0])
    ]
    return page("decisions.html", rows=shown, answers_in=answers_in, paging=paging, suggestions=SUGGESTIONS)


def _decisions(facts: Facts) -> list[tuple[str, list[Cells]]]:
    """Returns each decision's sheet and rows. Only a reading has several, which are undone together."""
    decisions: dict[object, tuple[str, list[Cells]]] = {}
    for position, (sheet, cells) in enumerate(decided(facts)):
        key = shape_in(cells.get("subject", "")) if sheet == READINGS else position
        decisions.setdefault(key, (sheet, []))[1].append(cells)
    return list(decisions.values())


def _separate_answers(sheet: str, cells: Cells) -> list[Cells]:
    """Returns the row's answers, in the groups that can be undone alone."""
    answers = answers_in(sheet, cells)
    if sheet not in _OF_SEVERAL_ANSWERS:
        return [answers]
    groups = []
    if sheet == "Events" and _start_names_the_event(cells):
        groups.append({key: answers.pop(key) for key in ("start", "decision")})
    return [*groups, *({key: text} for key, text in answers.items())]


def _start_names_the_event(cells: Cells) -> bool:
    """Whether the row's Start only says which event is held back. Left behind, it would date all of that name."""
    if cells.get("decision") != HOLD or "start" not in cells or "file" in cells:
        return False
    if g.is_busy or g.snapshot is None or g.snapshot.archive is None:
        return True
    facts = g.snapshot.facts
    return any(cells_of(row) == cells for row in facts.rows("Events") if row["row"] in facts.held_by_start)


def _change(name: str) -> Change | Reversal:
    """Returns a row's change. Row N has its sheet and the cells seen in `row.N`, and its answers in `N.KEY`.

    With `undo`, the row is taken back; or only the answers that `only` names.
    """
    sheet, seen = json.loads(request.form[f"row.{name}"])
    only = request.form.getlist("only")
    if sheet not in SHEETS or not {*(seen or {}), *only} <= fields_of(sheet).keys():
        abort(400)
    if "undo" in request.form:
        return Reversal(sheet, seen or {}, dict.fromkeys(only, "")) if only else Change(sheet, seen, None)
    answers = {key: request.form[f"{name}.{key}"] for key in fields_of(sheet) if f"{name}.{key}" in request.form}
    if sent := upload(f"{name}.k_file"):
        answers["k_file"] = keep(sent, LISTS)
    return Change(sheet, seen, answers)


@views.post("/decisions")
def decide() -> Response:
    """Saves the form's decisions, or takes them back."""
    rows = [name.removeprefix("row.") for name in request.form if name.startswith("row.")]
    changes = [_change(name) for name in rows]
    reason = request.form.get("reason", "").strip() or say("desk.no-reason")
    with about_rows(rows):
        return perform(Act(place().folder, changes, reason), what_was_done(changes))


@views.post("/undo")
def undo() -> Response:
    """Takes back the act that a notice tells of."""
    notice = next((notice for notice in worker().undoable if notice.key == request.form["act"]), None)
    if notice is None or notice.undo is None:
        raise Refusal(problem("not-decided.forgotten"))
    return perform(notice.undo, Message("act.undone", did=notice.did))


@views.post("/dismiss")
def dismiss() -> Response:
    """Takes a notice off the pages."""
    if (notice := worker().notice) and notice.key == request.form["act"]:
        worker().notice = None
    return jsonify({})
