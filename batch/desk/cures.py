"""What the desk shows with a problem: where it is, what to do, and links to where that is done."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from flask import Blueprint, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from batch.desk.pages import facts, place, relative, worker
from batch.facts.keys import Cells, answers_in, cells_of
from batch.facts.workbook_layout import SHEETS, label_of
from batch.jobs.event_parts import EventPart, events_by_file
from batch.model.messages import Text
from batch.model.problems import Problem, offers_start_rating
from batch.reports.documents.letter import is_for_arbiter
from batch.reports.words import cure, has_own_cure, say

views = Blueprint("cures", __name__)

# The places that are a page of the workplace: the endpoint, and the code of the link's words.
_PAGES = {
    "next": ("at.files.next_step", "desk.next"),
    "files": ("at.files.all_files", "desk.files"),
    "drop": ("at.files.all_files", "cure-at.drop"),
    "questions": ("at.decisions.open_ones", "desk.answer"),
    "undo": ("at.decisions.made", "cure-at.undo"),
    "reports": ("at.publishing.reports", "desk.reports"),
    "settings": ("at.settings.show", "desk.settings"),
}
_PAGES_OF_AN_ARCHIVE = {
    "events": ("at.events.all_events", "desk.events"),
    "members": ("at.member_pages.show", "member-tables.title"),
    "players": ("at.players.find", "page.players"),
    "publish": ("at.publishing.preview", "desk.publish"),
}
# The places on the page of the problem's file: the anchor, and the code of the link's words.
_ON_A_FILES_PAGE = {
    "file": (None, "cure-at.file"),
    "letter": ("to-arbiter", "desk.letter"),
    "hold": ("hold", "desk.hold"),
}
_NAMING_A_DECISION = ("player", "name", "id", "event", "month", "file", "heading")


class Link(NamedTuple):
    text: str
    address: str  # "" sends the refused form again


class Advice(NamedTuple):
    where: list[Text]
    cure: str
    links: list[Link]
    asks_start_rating: bool


@cache
def cure_table() -> dict[str, Any]:
    """Returns the contents of cures.toml."""
    return tomllib.loads(files(__package__).joinpath("cures.toml").read_text(encoding="utf-8"))


def needs_hand_edit(found: Problem) -> bool:
    """Whether only somebody who opens a file of ours can cause a problem of that kind."""
    return found.message.code in cure_table()["by_hand"] or found.code in cure_table()["by_hand"]


def advice_on(found: Problem, with_file: bool = True) -> Advice:
    """Returns what to show with a problem. A decision is named by its row only if it was typed there by hand."""
    by_code = cure_table()["places"]
    places, text = by_code.get(found.message.code) or by_code.get(found.code, []), _cure(found)
    where: list[Text] = [relative(found.file) if with_file and found.file else "", found.location]
    if request.method == "POST" and not found.file and "undo" in places:  # a slip, which was never saved
        text, places = say("desk-refused.cure"), ["again"]
    elif _is_about_a_decision(found):
        sheet, cells = _row_of(found)
        if not sheet:
            where = []
        elif "decided" not in cells and answers_in(sheet, cells):
            where, text = [relative(found.file), found.location], f"{text} {say('desk-cure.typed')}"
        elif "decided" not in cells and request.method == "POST" and found.row:
            # It was refused before it was saved, so there is nothing to undo.
            where, text, places = [], say("desk-refused.cure"), ["again"]
        else:
            subject = [cells[key] for key in _NAMING_A_DECISION if key in cells]
            where = [say("desk-cure.decision"), label_of("sheet", sheet), *subject]
    links = [link for name in places if (link := _link(name, found))]
    elsewhere = [link for link in links if link.address != _this_page()]
    return Advice(
        [part for part in where if part],
        text,
        elsewhere or links or [_again(found)],
        "worker" in g and offers_start_rating(found),
    )


def _cure(found: Problem) -> str:
    """Returns the problem's cure in the desk's terms, or else its usual one."""
    keys = cure_table()["words"]
    if "worker" in g and not place().is_archive:
        keys = keys | cure_table()["words_for_single_events"]
    key = keys.get(found.message.code if has_own_cure(found) or found.message.code in keys else found.code)
    return say(f"desk-cure.{key}", **found.message.params) if key else cure(found)


def _is_about_a_decision(found: Problem) -> bool:
    """Whether the problem is with what the facts workbook says, and not with that file itself."""
    if "worker" not in g or Path(found.file) != place().facts_path or needs_hand_edit(found):
        return False
    return found.within[0] in SHEETS or found.code == "not-decided"


def _row_of(found: Problem) -> tuple[str, Cells]:
    """Returns the problem's sheet and its row's cells. A row that the workbook lacks has none."""
    sheet, _, number = found.within
    return sheet, next((cells_of(row) for row in facts().rows(sheet) if row["row"] == number), {})


def _link(name: str, found: Problem) -> Link | None:
    """Returns the link to the place of that name, if there is such a place for this problem and workplace."""
    if name == "again":
        return _again(found)
    if name == "reload":
        return Link(say("cure-at.reload"), _this_page())
    if name == "home" or (name == "next" and "worker" not in g):
        return Link(say("cure-at.home"), url_for("home.all_lists"))
    if "worker" not in g:
        return None
    if name == "event" or (name == "hold" and len(_events_in(found.file)) == 1):
        return _link_to_event(name, found)
    if name in _ON_A_FILES_PAGE:
        return _link_to_file(name, found)
    if name == "drop" and found.file and not Path(found.file).is_relative_to(place().events):
        return None  # what is dropped is taken for an event, so it cannot replace a list
    if name in _PAGES_OF_AN_ARCHIVE and not place().is_archive:
        return None
    endpoint, code = (_PAGES | _PAGES_OF_AN_ARCHIVE)[name]
    return Link(say(code), url_for(endpoint))


def _events_in(file: str) -> list[EventPart]:
    if "events_by_file" not in g:
        g.events_by_file = events_by_file(g.snapshot) if g.snapshot else {}
    return g.events_by_file.get(file, [])


def _link_to_event(name: str, found: Problem) -> Link | None:
    """Returns the link to the page of the event in the problem's file; without one, to a table of all."""
    if not _events_in(found.file):
        return _link("events" if place().is_archive else "files", found)
    anchor, code = _ON_A_FILES_PAGE.get(name, (None, "cure-at.event"))
    return Link(say(code), url_for("at.events.one", name=relative(found.file), _anchor=anchor))


def _link_to_file(name: str, found: Problem) -> Link | None:
    """Returns the link to a place on the page of the problem's file."""
    if "files_with_a_page" not in g:
        g.files_with_a_page = {filed.file for filed in g.snapshot.files} if g.snapshot else set()
    if found.file not in g.files_with_a_page:
        return None
    if name == "letter" and not is_for_arbiter(found):
        return None
    anchor, code = _ON_A_FILES_PAGE[name]
    return Link(say(code), url_for("at.files.one_file", name=relative(found.file), _anchor=anchor))


def _again(found: Problem) -> Link:
    """Returns the way to try again: the refused form, the page on which a failed task was asked for, or this page."""
    if request.method == "POST":
        return Link(say("cure-at.again"), "")
    if "worker" not in g:
        return Link(say("cure-at.again"), _this_page())
    done = worker().done
    is_of_task = done is not None and found in done.problems
    page = _within_desk(worker().asked_on) if is_of_task else _this_page()
    return Link(say("cure-at.again"), url_for("at.cures.again", page=page))


def _this_page() -> str:
    """Returns the address of the page that the officer sees. For a form, that is the page which sent it."""
    return _within_desk((request.referrer or "") if request.method == "POST" else request.url)


def _within_desk(address: str) -> str:
    """Returns an address without its host, so that it cannot lead away from the desk."""
    parts = urlsplit(address)
    if not parts.path.startswith(f"{request.script_root}/") or parts.path.startswith(("//", "/\\")):
        return url_for("at.files.next_step" if "worker" in g else "home.all_lists")
    return f"{parts.path}?{parts.query}" if parts.query else parts.path


@views.get("/again")
def again() -> ResponseReturnValue:
    """Has the workplace worked out anew, and goes back to a page of the desk."""
    worker().forget()
    return redirect(_within_desk(request.args.get("page", "")))
