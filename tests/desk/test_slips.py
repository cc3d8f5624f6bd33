"""The slips of a tired hand: each is refused at its field, and nothing is saved."""

import os
import shutil
from datetime import date
from pathlib import Path

import pytest
from archives import answer, archive, event
from desk import ratingdesk, write

from batch.archive import misfit_decisions
from batch.archive.opening import open_archive
from batch.facts.answers import Change
from batch.facts.workbook_layout import SHEETS
from batch.jobs.acts import Act
from batch.model.problems import Refusal

ARCHIVE = Path("archive")
OPENING = """ID,Name,Rating,Born
1,Ann Ash,2000,1980
2,Bo Birch,2000,1981
3,Cy Cedar,1900,1982
4,Di Damson,1900,1983
5,Eve Elm,1800,1984
6,Flo Fir,1800,1985
7,Ann Alder,1500,1986
8,Gus Gum,2700,1987
"""
CROSSTABLE = "No,Name,Rating,1,2,3\n1,Ann Ash,2000,X,1,1\n2,Bo Birch,2000,0,X,1\n3,Cy Cedar,1900,0,0,X\n"
NEXT_YEAR = date.today().year + 1
# What each form sends before the slip is made. Winter is published, and Spring is not.
ADJUST = "Adjustments", {"player": "Ann Ash [ID 1]", "month": "2025-03", "change": "10"}
JOIN = "Merged IDs", {"id": "1"}
PLAYER = "Players", {"name": "Ann Ash", "known_id": "1"}
EVENT = "Events", {"event": "Spring"}
CORRECT = "Corrections", {"event": "Spring", "player": "Ann Ash", "round": "1", "result": "0"}
CORRECT_OLD = "Corrections", CORRECT[1] | {"event": "Winter"}
LEAVE_OUT = "Games left out", {"event": "Spring", "player": "Ann Ash"}
LEAVE_OUT_OLD = "Games left out", LEAVE_OUT[1] | {"event": "Winter"}

# The form, what is typed, the field at fault, and the message's variant.
SLIPS = [
    (ADJUST, {"month": ""}, "month", "needed"),
    (ADJUST, {"month": "2024-12"}, "month", "too-early"),
    (ADJUST, {"month": "2052-03"}, "month", "future"),
    (ADJUST, {"month": "2026-05"}, "month", "long-after"),
    (ADJUST, {"rating": "1973"}, "rating", "two-figures"),
    (ADJUST, {"change": "1973"}, "change", "rating-as-change"),
    (ADJUST, {"change": "0"}, "change", "no-effect"),
    (ADJUST, {"player": "8", "change": "850"}, "change", "no-such-rating"),
    (ADJUST, {"change": "", "rating": "197"}, "rating", "below-floor"),
    (ADJUST, {"speed": "rapid"}, "speed", "no-list"),
    (ADJUST, {"player": "Zed"}, "player", "nobody"),
    (JOIN, {"same_as": "01"}, "same_as", "same-player"),
    (JOIN, {"same_as": "Ann Ash"}, "same_as", "same-player"),
    (JOIN, {"same_as": "99"}, "same_as", "nobody"),
    (JOIN, {"same_as": "2"}, "same_as", "met"),
    (JOIN, {"same_as": "3"}, "same_as", "met"),
    (JOIN, {"same_as": "5"}, "same_as", "same-round"),
    (PLAYER, {"id": "2"}, "id", "id-taken"),
    (PLAYER, {"id": "7"}, "id", "id-taken"),
    (PLAYER, {"fide_id": "2"}, "fide_id", "id-taken"),
    (PLAYER, {"fide_id": "IRL"}, "fide_id", "fide-id"),
    (PLAYER, {"born": "1800"}, "born", "born"),
    (PLAYER, {"born": str(NEXT_YEAR)}, "born", "born"),
    (PLAYER, {"title": "IRL"}, "title", "title"),
    (PLAYER, {"federation": "GM"}, "federation", "federation"),
    (PLAYER, {"k": "20", "speed": "blitz"}, "speed", "no-list"),
    (PLAYER, {"k": "20", "speed": "other"}, "speed", "no-list"),
    (PLAYER, {"k": "20", "date": "2052-01-01"}, "date", "future"),
    (EVENT, {"start": "2025-02-10", "end": "2025-02-01"}, "end", "end"),
    (EVENT, {"end": "2025-02-01"}, "end", "end"),
    (EVENT, {"start": "2052-02-10"}, "start", "future"),
    (EVENT, {"start": "2015-02-10"}, "start", "long-ago"),
    (EVENT, {"start": "2024-02-10"}, "start", "before-opening"),
    (EVENT, {"speed": "rapid"}, "speed", "no-list"),
    (EVENT, {"time_control": "5+0"}, "time_control", "event"),
    (EVENT, {"time_control": "Dublin"}, "time_control", "time-control"),
    (EVENT, {"rounds": "0"}, "rounds", "rounds"),
    (EVENT, {"rounds": "1"}, "rounds", "fewer-rounds"),
    (EVENT, {"days": "2025-02-10"}, "days", "days"),
    (EVENT, {"days": "2025-02-10, 2024-02-11"}, "days", "day-order"),
    (EVENT, {"days": "2025-02-10, 2025-02-21", "end": "2025-02-12"}, "days", "day-outside"),
    (EVENT, {"rules": "fied"}, "rules", "rules"),
    (EVENT, {"rules": "glicko2"}, "rules", "system"),
    (EVENT, {"only_for": "Zed"}, "only_for", "not-in-event"),
    (EVENT, {"host": "Dublin"}, "host", "federation"),
    (EVENT, {"event": "Sprung", "decision": "hold back"}, "event", "no-event"),
    (CORRECT, {"result": "1"}, "result", "no-effect"),
    (CORRECT_OLD, {"result": "1"}, "result", "no-effect"),
    (CORRECT, {"result": "", "name": "Ann Ash"}, "name", "no-effect"),
    (CORRECT, {"result": "", "name": "1973"}, "name", "no-name"),
    (CORRECT, {"result": "", "name": "Cy Cedar"}, "name", "harm"),
    (CORRECT, {"event": "May", "result": "", "rating": "1500"}, "rating", "listed-rating"),
    (CORRECT, {"round": "9"}, "round", "no-round"),
    (CORRECT_OLD, {"round": "9"}, "round", "no-round"),
    (CORRECT, {"round": ""}, "round", "which-game"),
    (CORRECT, {"player": "Zed"}, "player", "not-in-event"),
    (CORRECT_OLD, {"player": "Zed"}, "player", "not-in-event"),
    (CORRECT, {"opponent": "Ash, Ann"}, "opponent", "same-player"),
    (CORRECT, {"date": "2025-02-11"}, "date", "no-event"),
    (LEAVE_OUT, {"round": "0"}, "round", "round-zero"),
    (LEAVE_OUT, {"opponent": "1"}, "opponent", "same-player"),
    (LEAVE_OUT, {"opponent": "Zed"}, "opponent", "not-in-event"),
    (LEAVE_OUT_OLD, {"round": "9"}, "round", "no-round"),
    (("Not public", {}), {"player": "Zed"}, "player", "not-public"),
    (("Defaults", {}), {"list": "blitz", "k": "20"}, "list", "no-list"),
    (("Defaults", {}), {"speed": "rapid"}, "speed", "no-list"),
    (("Defaults", {}), {"k_file": "none.csv"}, "k_file", "k-file"),
    (("Columns", {}), {"means": "name"}, "heading", "needed"),
    (("Columns", {}), {"heading": "Result", "means": "ignore"}, "means", "harm"),
    (("Code pages", {}), {"code_page": "cp1250"}, "file", "code-page-file"),
]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder, before = tmp_path_factory.mktemp("slips"), Path.cwd()
    os.chdir(folder)
    archive(OPENING)
    header = "Round,White,Black,Result"
    event("Winter", "2025-01-10", "1,Ann Ash,Bo Birch,1-0 | 1,Eve Elm,Flo Fir,1-0", header)
    ratingdesk("publish", "archive", "--format", "csv")
    event("Spring", "2025-02-10", "1,Ann Ash,Cy Cedar,1-0 | 1,Bo Birch,Di Damson,0-1 | 2,Di Damson,Ann Ash,0-1", header)
    event("May", "2025-05-10", "Ann Ash,Gus Gum,0-1,1990,2700", "White,Black,Result,WhiteElo,BlackElo")
    os.chdir(before)
    return folder / "archive"


@pytest.fixture(autouse=True)
def club(made, in_empty_folder):
    shutil.copytree(made, ARCHIVE)


def act(form, typed):
    return Act(ARCHIVE, [Change(form[0], None, form[1] | typed)], "Appeal")


def refusal_of(form, typed):
    """Each field at fault, with the last part of its message's code."""
    with pytest.raises(Refusal) as refusal:
        act(form, typed).check().save()
    problems = refusal.value.problems
    assert all(fault.column and fault.within[0] == form[0] for fault in problems), problems
    return [(SHEETS[form[0]][fault.column - 1].key, fault.message.code.rpartition(".")[2]) for fault in problems]


def errors():
    try:
        problems = open_archive(ARCHIVE).problems
    except Refusal as refusal:
        problems = refusal.problems
    return [fault for fault in problems if fault.severity == "error"]


@pytest.mark.parametrize(("form", "typed", "key", "why"), SLIPS, ids=[f"{slip[0][0]}: {slip[1]}" for slip in SLIPS])
def test_a_slip_is_refused_at_its_field(form, typed, key, why):
    before = (ARCHIVE / "facts.xlsx").read_bytes()
    assert refusal_of(form, typed) == [(key, why)]
    assert (ARCHIVE / "facts.xlsx").read_bytes() == before


def test_so_it_is_on_the_desk(officer):
    desk, before = officer(), (ARCHIVE / "facts.xlsx").read_bytes()
    for (sheet, cells), typed in [
        (ADJUST, {"change": "1973"}),
        (ADJUST, {"change": ""}),
        (ADJUST, {"change": "", "rating": "20"}),
        (ADJUST, {"month": "202-03"}),
        (JOIN, {"same_as": "2"}),
        (PLAYER, {"k": "0"}),
        (PLAYER, {"k": "400"}),
        (PLAYER, {"born": "20026"}),
        (EVENT, {"start": "20026-02-10"}),
    ]:
        desk.decide(sheet, 409, reason="Appeal", **cells | typed)
    assert (ARCHIVE / "facts.xlsx").read_bytes() == before


@pytest.mark.parametrize(
    "stop",
    [
        lambda: write("archive/members/2025-03.csv", CROSSTABLE),
        lambda: event("Broken", "2025-02-20", "Eve Elm,Flo Fir,banana"),
        lambda: answer("Adjustments", {"Player": "Bo Birch", "Change": 5}),
    ],
)
def test_a_slip_is_refused_while_something_else_stops_the_archive(stop):
    stop()
    assert errors()
    assert refusal_of(ADJUST, {"change": "1973"}) == [("change", "rating-as-change")]
    assert refusal_of(JOIN, {"same_as": "99"}) == [("same_as", "nobody")]
    assert refusal_of(CORRECT_OLD, {"round": "9"}) == [("round", "no-round")]
    act(ADJUST, {}).check().save()


def test_a_circle_is_refused_at_the_join_that_closes_it():
    act(JOIN, {"id": "7", "same_as": "6"}).check().save()
    assert refusal_of(JOIN, {"id": "6", "same_as": "7"}) == [("same_as", "circle")]
    assert refusal_of(JOIN, {"id": "Flo Fir", "same_as": "Ann Alder"}) == [("same_as", "circle")]


@pytest.mark.parametrize(
    ("form", "typed"),
    [
        (ADJUST, {"change": "500"}),
        (ADJUST, {"change": "", "rating": "2900"}),
        (PLAYER, {"k": "200"}),
        (EVENT, {"start": "2026-06-10"}),
    ],
)
def test_what_may_be_meant_is_asked(form, typed):
    act(form, typed).check().save()
    (question,) = [fault for fault in open_archive(ARCHIVE).problems if fault.code == "to-confirm"]
    answer("Confirmations", {"Reference": question.message.params["subject"], "Decision": "no"})
    assert [fault.message.code for fault in errors()] == ["bad-facts.not-meant"]
    answer("Confirmations", {"Decision": "yes"}, row=2)
    assert not errors()
    assert not open_archive(ARCHIVE).unsettled


def test_a_hand_edit_gets_the_same_check_with_its_cell():
    answer("Adjustments", {"Player": "Ann Alder", "Month": "2025-03", "Change": 1973, "Reason": "Appeal"})
    answer("Players", {"Name": "Ann Ash", "Known as": 1, "ID": 2}, row=20)
    assert {fault.location for fault in errors()} == {"Adjustments!D2", "Players!M20"}


def test_a_slip_that_an_earlier_release_published_stops_nothing(monkeypatch):
    answer("Adjustments", {"Player": "Ann Alder", "Month": "2025-03", "Change": 1100, "Reason": "Appeal"})
    answer("Events", {"Event": "Spring", "Host federation": "Dublin"})
    with monkeypatch.context() as earlier:
        earlier.setattr(misfit_decisions.Misfits, "is_new", lambda *_: False)
        earlier.setattr(misfit_decisions.Misfits, "check_rows", lambda *_: None)
        earlier.setattr(misfit_decisions.Misfits, "check_adjustments", lambda *_: None)
        ratingdesk("publish", "archive", "--format", "csv")
    answer("Events", {"City": "Cork"}, row=2)
    assert not errors()
    assert not open_archive(ARCHIVE).unsettled


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (CROSSTABLE, ["not-a-list.event"]),
        ("White,Black,Result\nAnn Ash,Bo Birch,1-0\n", ["not-a-list.event"]),
        ("ID,Name,Club,1,2,3\n1,Ann Ash,Cork,paid,paid,paid\n2,Bo Birch,Bray,,paid,x\n3,Cy Cole,Bray,x,,\n", []),
        ("ID,Name,Club,2024,2025\n1,Ann Ash,Cork,paid,paid\n2,Bo Birch,Bray,,paid\n", []),
    ],
)
def test_an_event_is_no_table_of_members(text, codes):
    write("archive/members/2025-03.csv", text)
    assert [fault.message.code for fault in errors()] == codes
