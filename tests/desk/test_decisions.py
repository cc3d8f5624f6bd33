"""The desk, Excel and the commands share one facts workbook."""

import json
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from archives import answer, archive, event, files_read, ratings, rows_of
from desk import contents, ratingdesk, write
from publishing_events import QUAD

from batch.disk.lock import locked
from batch.facts.workbook_layout import SHEETS, label_of
from batch.reports.words import words

FACTS = Path("archive/facts.xlsx")


@pytest.fixture(autouse=True)
def a_misspelt_name():
    archive("ID,Name,Rating,K\n1,Ann Ashdown,2000,20\n2,Bo Birch,2000,20\n")
    event("January", "2025-01-10", "Ann Ashdowne,Bo Birch,1-0")


def test_looking_writes_nothing(officer):
    before, desk = contents("archive"), officer()
    for path in ("/", "/files", "/questions", "/publish", "/reports", "/players", "/decisions", "/settings"):
        desk.page(path)
    assert contents("archive") == before


@pytest.mark.parametrize("is_asked_already", [False, True])
def test_a_decision_is_a_dated_row_and_can_be_undone(officer, is_asked_already):
    desk = officer()
    (question,) = desk.rows()
    if is_asked_already:
        ratingdesk("status", "archive", status=1)
    desk.decide(question, decision="same as 1", reason="=Asked her")
    (row,) = rows_of("Identities")
    assert (row["Decision"], row["Reason"], row["Decided"]) == ("same as 1", "=Asked her", str(date.today()))
    assert (ratings()["Ann Ashdown"], desk.rows()) == ("2010", [])
    desk.decide(*desk.rows("/decisions"), undo="")
    assert (rows_of("Identities")[0]["Decision"], len(desk.rows()), desk.rows("/decisions")) == (None, 1, [])


def test_an_answer_in_excel_shows_on_the_desk_and_a_second_tab_does_not_overwrite_it(officer):
    desk = officer()
    (question,) = desk.rows()
    ratingdesk("status", "archive", status=1)
    answer("Identities", {"Decision": "new player"}, row=2)
    assert "in the workbook Identities Ann Ashdowne · January Somebody new" in desk.text("/decisions")
    assert "decided differently meanwhile" in desk.decide(question, 409, decision="same as 1")
    assert rows_of("Identities")[0]["Decision"] == "new player"


def test_sorting_the_sheet_does_not_send_an_undo_to_another_row(officer):
    desk = officer()
    for name in ("Bo Birch", "Ann Ashdown"):
        desk.decide("Not public", player=name)
    bo = next(row for row in desk.rows("/decisions") if "Birch" in row)
    book = openpyxl.load_workbook(FACTS)
    book["Not public"]["A2"], book["Not public"]["A3"] = "Ann Ashdown", "Bo Birch"
    book.save(FACTS)
    desk.decide(bo, undo="")
    assert [row["Player"] for row in rows_of("Not public")] == ["Ann Ashdown"]


def test_an_open_workbook_or_a_running_command_gets_a_message(officer, monkeypatch):
    monkeypatch.setattr("batch.jobs.acts._PATIENCE", 0)
    desk, before = officer(), FACTS.read_bytes()
    (question,) = desk.rows()
    mark = write("archive/~$facts.xlsx", "owner")
    assert "open in Excel" in desk.decide(question, 409, decision="same as 1")
    mark.unlink()
    with locked(Path("archive")):
        assert "Another" in desk.decide(question, 409, decision="same as 1")
    assert FACTS.read_bytes() == before
    desk.decide(question, decision="same as 1")


def test_a_decision_that_stops_everything_can_still_be_undone(officer):
    desk = officer()
    assert "Nobody Known" in desk.decide(*desk.rows(), 409, same_as="Nobody Known")
    ratingdesk("status", "archive", status=1)
    answer("Identities", {"Or same as": "Nobody Known"}, row=2)
    assert "Nobody Known" in desk.text("/")
    desk.decide(*desk.rows("/decisions"), undo="")
    assert "Waiting for you: 1 question" in desk.text("/")


def test_an_empty_correction_is_refused_and_a_double_click_adds_one_row(officer):
    desk, given = officer(), {"event": "January", "player": "Bo Birch", "reason": "typo"}
    assert "Nothing was chosen" in desk.decide("Corrections", 409, **given, result="")
    for _ in range(2):
        desk.decide("Corrections", **given, result="draw")
    assert len(rows_of("Corrections")) == 1


def test_a_date_a_copy_and_an_unreadable_file_are_settled(officer):
    write("archive/events/January.csv", "White,Black,Result\nAnn Ashdown,Bo Birch,1-0\n")
    write("archive/events/quad.csv", QUAD)
    write("archive/events/again.csv", QUAD.replace("3b0,2w1", "3b0,2w0").replace("4b1,1b0", "4b1,1b1"))
    write("archive/events/open.trf", "nothing to read")
    desk = officer()
    desk.decide(desk.rows("/file", name="open.trf")[0], decision="hold back")
    assert "This one counts again.csv 4 players, 5 games · 2025-05-03" in desk.text("/questions")
    desk.decide(next(row for row in desk.rows() if "again.csv" in row), decision="use this copy")
    (question,) = desk.rows()
    desk.decide(question, start="2025-01-10")
    assert (desk.rows(), ratings()["Ann Ashdown"]) == ([], "2010")


def test_publishing_is_of_what_was_shown(officer):
    desk = officer()
    desk.decide(*desk.rows(), decision="same as 1")
    desk.page("/publish")
    stamp = desk.client.get(f"{desk.root}/progress").json["stamp"]
    event("Late", "2025-01-11", "Ann Ashdown,Bo Birch,0-1")
    assert "files have changed" in desk.post("/publish", {"stamp": stamp}, 409)
    assert not Path("archive/published").exists()


def test_a_decision_reads_no_event_again_and_gives_what_a_fresh_desk_shows(officer, monkeypatch):
    opened = files_read(monkeypatch)
    write(
        "archive/events/open/table.csv",
        "Event: Open\nDate: 2025-01-20\nNo,Name,R1\n1,Bo Birch,2w1\n2,Gus Guest,1b0\n3,Cy,\n",
    )
    write("archive/events/open/start.csv", "No,Name,Rating\n1,Bo Birch,2000\n2,Gus Guest,2100\n3,Cy,1500\n")
    desk = officer()
    desk.decide(*desk.rows(), decision="same as 1")
    desk.decide("Corrections", event="Open", player="Gus Guest", result="win", reason="typo")
    desk.page("/")
    desk.decide(next(row for row in desk.rows("/decisions") if "Corrections" in row), undo="")
    shown = desk.text("/player", who="2")
    assert (sorted(opened), "+12.80" in shown) == (["January.csv", "start.csv", "table.csv"], True)
    assert shown == officer().text("/player", who="2")
    event("January", "2025-01-10", "Ann Ashdown,Bo Birch,1/2-1/2")
    assert "2013" in desk.text("/players", q="birch")


def test_every_answer_choice_and_sheet_has_its_words():
    fields = [field for own in SHEETS.values() for field in own if field.answer]
    choices = {one for field in fields if field.key not in ("kind", "speed") for one in field.choices}
    choices -= {"standard", "rapid", "blitz", "same as 1", "same as 2", "same as 3"}
    labels = [field.label for field in fields] + [label_of("choice", one) for one in choices]
    assert all(map(words, labels + [label_of("sheet", name) for name in SHEETS]))


def test_a_row_of_no_sheet_is_refused(officer):
    officer().decide(json.dumps(["About", None]), 400, k="1")


def test_a_question_stays_open_though_its_row_answers_another(officer):
    ratingdesk(
        "init", "archive", "--opening", "opening.csv", "--month", "2025-01", "--speed", "rapid", "--default-k", 20
    )
    for day in range(1, 7):
        event("January" if day == 1 else f"Night {day}", f"2025-01-0{day}", f"Ann Ashdown,Guest {day},1-0")
    desk = officer()
    desk.decide(next(row for row in desk.rows() if "Defaults" in row), speed="rapid")
    assert [(row["Default K"], row["Default speed"]) for row in rows_of("Defaults")] == [(20, "rapid")]


def test_the_desk_asks_how_many_games_a_round_had(officer):
    """Two wins against an equal at K 20."""
    event("January", "2025-01-10", "Ann Ashdown,Bo Birch,2-0")
    desk = officer()
    (question,) = desk.rows()
    assert "Games a round One game, scored 2-1-0 Two games" in desk.text("/questions")
    desk.decide(question, games_a_round="2")
    assert ratings()["Ann Ashdown"] == "2020"


def test_a_page_beyond_the_last_shows_the_last(officer):
    """As after the last page's questions are answered, or its decision is undone."""
    desk = officer()
    (row,) = desk.rows(page=2)
    desk.decide(row, decision="new player")
    assert len(desk.rows("/decisions", page=2)) == 1
    for path in ("/files", "/events"):
        assert "January" in desk.text(path, page=2)
