"""A table that does not prove its reading: its first rows with a menu over each column, and the officer's answer."""

from collections.abc import Sequence
from dataclasses import replace

from flask import Blueprint, Response, abort, g, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue

from batch.desk.act_words import what_was_done
from batch.desk.acting import perform
from batch.desk.pages import current_snapshot, fragment, page, place
from batch.disk.stamps import stamp_of
from batch.facts.table_readings import reading_changes, shape_in
from batch.jobs.acts import Act
from batch.jobs.readings import try_meanings, without_games
from batch.model.problems import Problem, Refusal, problem
from batch.model.proposals import MEANINGS, OF_A_MARK, Proposal
from batch.reports.words import say

views = Blueprint("readings", __name__)


def _asked() -> tuple[Proposal, ...]:
    """Returns the proposals of the first table with the shape in the address; none if it is no longer asked about."""
    shape = shape_in(request.args["shape"])
    tables = (fault.proposals for fault in g.snapshot.problems) if g.snapshot else ()
    return next((table for table in tables if any(proposal.shape == shape for proposal in table)), ())


def _stamp(proposals: Sequence[Proposal]) -> str:
    """Returns what tells whether the officer has seen these meanings and their games."""
    return stamp_of([(proposal.shape, proposal.meanings, proposal.games) for proposal in proposals])


@views.get("/reading")
def show() -> ResponseReturnValue:
    current_snapshot(fresh=True)
    if not (proposals := _asked()):
        return redirect(url_for("at.files.next_step"))
    return page("reading.html", proposals=proposals, seen=_stamp(proposals), problems=())


def _chosen(first: Proposal) -> dict[str, tuple[str, ...]]:
    """Returns the form's meanings by shape. A shape's menus all have it as their name."""
    chosen = {shape: tuple(request.form.getlist(shape)) for shape in request.form.getlist("shapes")}
    known = {"", *first.choices, *MEANINGS[OF_A_MARK]}
    if len(chosen.get(first.shape, ())) != len(first.meanings) or not all(map(known.issuperset, chosen.values())):
        abort(400)
    return chosen


def _as_chosen(proposals: Sequence[Proposal], chosen: dict[str, tuple[str, ...]]) -> list[Proposal]:
    """Returns the proposals with the form's meanings, which may still lack that of some mark."""
    return [
        replace(proposal, meanings=chosen[proposal.shape])
        if len(chosen.get(proposal.shape, ())) == len(proposal.meanings)
        else proposal
        for proposal in proposals
    ]


@views.post("/reading/games")
def games() -> Response:
    """Answers a change of the menus with the marks and the games as they now read, or with why there are none."""
    asked = _asked() or abort(404)
    chosen = _chosen(asked[0])
    problems: Sequence[Problem] = ()
    try:
        proposals = try_meanings(asked[0], chosen, place().reading())
    except Refusal as refusal:
        proposals, problems = asked, refusal.problems
    shown = _as_chosen(proposals, chosen)
    return jsonify(shown=fragment("understood.html", proposals=shown, seen=_stamp(shown), problems=problems))


@views.post("/reading")
def save() -> Response:
    """Saves the meanings whose games the officer has seen, or that the table has no games."""
    asked = _asked() or abort(404)
    if "no_games" in request.form and not asked[0].is_of_marks:
        answers = [without_games(asked[0])]
    else:
        chosen = _chosen(asked[0])
        answers = _as_chosen(try_meanings(asked[0], chosen, place().reading()), chosen)
        if not all(all(answer.meanings) for answer in answers):
            raise Refusal(problem("not-decided.mark"))
        if request.form["seen"] != _stamp(answers):
            raise Refusal(problem("not-decided.unseen"))
    changes = reading_changes(answers, place().facts())
    act = Act(place().folder, changes, say("desk.no-reason"))
    return perform(act, what_was_done(changes), url_for("at.files.next_step"))
