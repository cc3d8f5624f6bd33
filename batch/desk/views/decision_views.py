"""Questions, and the decisions that answer them. Every form that changes the facts workbook comes here."""

import json
from collections.abc import Iterator

from flask import Blueprint, Response, abort, jsonify, request

from batch.desk.pages import MANY, current_snapshot, fragment, page, place, questions, upload
from batch.desk.question_groups import copy_choice, question_groups
from batch.facts.answers import Change, decided, fields_of
from batch.facts.keys import Cells, answers_in
from batch.facts.table_readings import shape_in
from batch.facts.workbook_layout import HOLD, NEW_PLAYER, READINGS, SHEETS, SUGGESTIONS, Facts
from batch.jobs.acts import Act
from batch.jobs.workplaces import LISTS
from batch.model.columns import EFFECT
from batch.reports.documents.cells import ReportTable
from batch.reports.words import say

views = Blueprint("decisions", __name__)


@views.get("/questions")
def open_ones() -> str:
    current_snapshot()
    first = request.args.get("from", 0, int)
    groups = question_groups(questions())
    later = first + MANY if len(groups) > first + MANY else 0
    numbered = enumerate(groups[first:][:MANY], first + 1)
    asked = [(*group[0], at, copy_choice(group, at)) for at, group in numbered]
    return page("questions.html", questions=asked, later=later, suggestions=SUGGESTIONS, new=NEW_PLAYER, hold=HOLD)


@views.get("/decisions")
def made() -> str:
    """Shows the decisions, the newest first. It reads only the workbook, so one that stops everything can be undone."""
    first = request.args.get("from", 0, int)
    rows = sorted(_decisions(place().facts()), key=lambda row: row[1][0].get("decided", ""))[::-1]
    shown = [(sheet, together, answers_in(sheet, together[0])) for sheet, together in rows[first:][: 4 * MANY]]
    return page(
        "decisions.html",
        rows=shown,
        later=first + 4 * MANY if len(rows) > first + 4 * MANY else 0,
        suggestions=SUGGESTIONS,
    )


def _decisions(facts: Facts) -> list[tuple[str, list[Cells]]]:
    """Returns each decision's sheet and rows. Only a reading has several, which are undone together."""
    decisions: dict[object, tuple[str, list[Cells]]] = {}
    for position, (sheet, cells) in enumerate(decided(facts)):
        key = shape_in(cells.get("subject", "")) if sheet == READINGS else position
        decisions.setdefault(key, (sheet, []))[1].append(cells)
    return list(decisions.values())


def _changes() -> Iterator[Change]:
    """Yields the form's changes. Row N has its sheet and the cells seen in `row.N`, and its answers in `N.KEY`."""
    for name in (name.removeprefix("row.") for name in request.form if name.startswith("row.")):
        sheet, seen = json.loads(request.form[f"row.{name}"])
        if sheet not in SHEETS or not (seen or {}).keys() <= fields_of(sheet).keys():
            abort(400)
        answers = {key: request.form[f"{name}.{key}"] for key in fields_of(sheet) if f"{name}.{key}" in request.form}
        if sent := upload(f"{name}.k_file"):
            answers["k_file"] = place().keep(sent, LISTS)
        yield Change(sheet, seen, None if "undo" in request.form else answers)


@views.post("/decisions")
def decide() -> Response:
    """Saves or undoes the form's decisions, or only shows their effect."""
    act = Act(place().folder, list(_changes()), request.form.get("reason", "").strip() or say("desk.no-reason"))
    if "effect" in request.form:
        return jsonify(shown=fragment("effect.html", table=ReportTable("", list(EFFECT.values()), act.effect()[:MANY])))
    act.save()
    return jsonify(go="", said=say("desk.undone" if "undo" in request.form else "desk.saved"))
