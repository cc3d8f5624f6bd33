"""Every form is checked, shows what it moves, says what it did, and can be undone. A win between equals is worth 10."""

import io
import json
import re
import tomllib
from html import unescape
from pathlib import Path

import pytest
from archives import archive, event, ratings, rows_of
from desk import contents, write
from officers import AtTheDesk
from publishing_events import QUAD

from batch.jobs import trials

OPENING = "ID,Name,Rating,K\n1,Ann Ash,2000,20\n2,Bo Birch,2000,20\n"
MEMBERS = "ID,Name,Club\n1,Ann Ash,Rooks\n"


@pytest.fixture
def at_desk():
    archive(OPENING)
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    return AtTheDesk()


def sent(name, text):
    return io.BytesIO(text.encode()), name


def form(sheet, seen=None, at=0, **cells):
    return {f"row.{at}": json.dumps([sheet, seen])} | {f"{at}.{key}": text for key, text in cells.items()}


def adjustment(change="20", month="2025-04"):
    return form("Adjustments", player="Ann Ash [ID 1]", month=month, change=change) | {"reason": "Appeal"}


def plain(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def last_act(desk):
    return {"act": re.search('name=act value="(.*?)"', desk.page("/decisions"))[1]}


def fields_at_fault(response):
    assert response.status_code == 409
    return [name for name, _ in response.json["slips"]]


def test_a_move_is_shown_then_saved_then_undone_and_tried_once(at_desk, monkeypatch):
    desk, before, runs, work_out = at_desk, contents("archive"), [], trials.work_out
    monkeypatch.setattr(trials, "work_out", lambda *given: runs.append(1) or work_out(*given))
    shown = desk.press("/decisions", adjustment()).json
    assert "2025-04 draft 1 Ann Ash 2010 2030 +20" in plain(shown["shown"])
    assert contents("archive") == before
    assert desk.press("/decisions", adjustment() | {"confirmed": shown["confirm"]}).json == {"go": ""}
    assert len(runs) == 1
    for path in ("/", "/decisions"):
        assert "Ann Ash's rating was adjusted by +20 from April 2025." in plain(desk.page(path))
    undo = last_act(desk)
    assert "Ann Ash 2030 2010" in plain(desk.press("/undo", undo).json["shown"])
    desk.post("/undo", undo)
    assert rows_of("Adjustments") == []
    assert "changed again" in desk.post("/undo", undo, 409)
    desk.post("/dismiss", last_act(desk))
    assert "id=notice" not in desk.page("/")


def test_it_is_shown_again_if_the_form_or_the_archive_has_changed(at_desk):
    confirmed = {"confirmed": at_desk.press("/decisions", adjustment()).json["confirm"]}
    assert "2010 2040" in plain(at_desk.press("/decisions", adjustment("30") | confirmed).json["shown"])
    event("Late", "2025-01-11", "Ann Ash,Bo Birch,1-0")
    assert "2020 2040" in plain(at_desk.press("/decisions", adjustment() | confirmed).json["shown"])
    assert rows_of("Adjustments") == []


def test_a_published_list_is_shown_though_the_newest_does_not_move(at_desk):
    at_desk.publish()
    at_desk.decide("Adjustments", player="1", month="2025-03", rating="2100", reason="Appeal")
    shown = plain(at_desk.press("/decisions", adjustment(month="2025-02")).json["shown"])
    assert "corrections: Standard, February 2025" in shown
    assert "2025-02 published 1 Ann Ash 2010 2030" in shown
    assert "draft" not in shown


def test_what_moves_nothing_is_saved_at_once(at_desk):
    assert at_desk.press("/decisions", form("Not public", player="Bo Birch")).json == {"go": ""}
    event("Guests", "2025-01-12", "Cy Cole,Di Dale,1-0")
    assert at_desk.press("/start-rating", {"start_rating": "1500"}).json == {"go": ""}
    first = last_act(at_desk)
    at_desk.post("/start-rating", {"start_rating": "1600"})
    second = last_act(at_desk)
    assert "changed again" in at_desk.post("/undo", first, 409)
    at_desk.post("/undo", second)
    assert tomllib.loads(Path("archive/archive.toml").read_text(encoding="utf-8"))["start_rating"] == 1500


def test_each_slip_names_its_field(at_desk):
    rows = form("Players", at=3, name="Ann Ash", k="twenty") | form("Players", at=7, name="Bo Birch", k="20", born="x")
    assert fields_at_fault(at_desk.press("/decisions", rows)) == ["3.k", "7.born"]
    rows = form("Not public", player="Bo Birch") | form("Games left out", at=5, event="Jannuary", player="Ann Ash")
    assert fields_at_fault(at_desk.press("/decisions", rows)) in (["5.event"], ["row.5"])
    assert fields_at_fault(at_desk.press("/start-rating", {"start_rating": "1e3"})) == ["start_rating"]


@pytest.mark.parametrize("on_decisions_page", [False, True])
def test_a_hold_and_a_date_are_undone_alone(at_desk, on_decisions_page):
    desk = at_desk
    write("archive/events/January.csv", "White,Black,Result\nAnn Ash,Bo Birch,1-0\n")
    desk.answer("Events", start="2025-01-10")
    desk.decide(*desk.rows("/decisions"), decision="hold back", reason="Protest")
    hold = last_act(desk)
    desk.decide(desk.rows("/decisions")[0], place="Leeds")
    if on_decisions_page:
        assert re.findall('name=only value="(.*?)"', desk.page("/decisions")) == ["start", "decision", "place"]
        desk.post("/decisions", {"row.0": desk.rows("/decisions")[0], "undo": "", "only": "decision"})
    else:
        desk.post("/undo", hold)
    (row,) = rows_of("Events")
    assert (str(row["Start"])[:10], row["Decision"], row["City"]) == ("2025-01-10", None, "Leeds")
    assert ratings()["Ann Ash"] == "2010"


def test_a_members_table_is_checked_set_aside_and_restored(at_desk):
    desk, kept = at_desk, Path("archive/members/2025-02 all.csv")
    for games in (QUAD, "White,Black,Result\nAnn Ash,Bo Birch,1-0\n"):
        assert fields_at_fault(desk.press("/members", {"members": sent("a.csv", games), "month": "2025-02"})) == [
            "members"
        ]
    assert fields_at_fault(desk.press("/members", {"members": sent("a.csv", MEMBERS), "month": "2025-13"})) == ["month"]
    assert not kept.parent.exists()
    desk.post("/members", {"members": sent("all.csv", MEMBERS), "month": "2025-02"})
    desk.post("/members/remove", {"name": "../archive.toml"}, 409)
    desk.post("/members/remove", {"name": kept.name})
    assert (kept.exists(), Path("archive/set-aside", kept.name).read_text()) == (False, MEMBERS)
    desk.post("/undo", last_act(desk))
    assert kept.read_text() == MEMBERS
    desk.publish()
    assert "published list was made with" in desk.post("/members/remove", {"name": kept.name}, 409)


def test_a_further_list_is_undone_until_it_is_published(at_desk):
    desk, rapid = at_desk, {"opening": sent("r.csv", OPENING), "year": "2025", "month": "01", "speed": "rapid"}
    assert fields_at_fault(desk.press("/lists", rapid | {"opening": sent("r.txt", "nothing")})) == ["opening"]
    desk.post("/lists", rapid)
    desk.post("/undo", last_act(desk))
    assert list(tomllib.loads(Path("archive/archive.toml").read_text(encoding="utf-8"))["lists"]) == ["standard"]
    desk.post("/lists", rapid)
    undo = last_act(desk)
    desk.answer("Events", speed="rapid")
    assert desk.publish() == ""
    assert "published since" in desk.post("/undo", undo, 409)


def test_a_single_event_shows_what_a_list_moves(at_desk):
    """Čapek has 1.5 of 2 against 2000 and 2100: +18 from 1900, and 20 x (1.5 - 0.64 - 0.50) from 2100."""
    desk = at_desk
    desk.root = desk.client.post("/single", data={"files": sent("quad.csv", QUAD)}).json["go"].rstrip("/")
    rules = {"rules": "fide", "ratings": "", "list": sent("list.csv", "Name,Rating\nČapek,2100\n"), "prefer_list": "on"}
    assert "Čapek 1918 2107" in plain(desk.press("/rules", rules).json["shown"])
    assert fields_at_fault(desk.press("/rules", rules | {"list": sent("a.txt", "nothing")})) == ["list"]


def test_a_slip_an_effect_and_an_undo_by_keyboard(desk):
    desk.set_input_files(".drop input[multiple]", write("quad.csv", QUAD.replace(",20,", ",,").replace("Born", "Note")))
    desk.locator("nav").get_by_role("link", name="Questions").click()
    boxes = desk.get_by_label("K", exact=True)
    boxes.nth(0).fill("40")
    boxes.nth(1).fill("forty")
    boxes.nth(0).press("Control+Enter")
    at_fault = desk.locator("[aria-invalid=true]:focus")
    assert "forty" in desk.inner_text(f"#{at_fault.get_attribute('aria-describedby')}")
    assert (boxes.nth(0).input_value(), at_fault.input_value()) == ("40", "forty")
    at_fault.fill("40")
    desk.keyboard.press("Control+Enter")
    desk.locator("[data-confirm]:focus").wait_for()
    assert desk.locator("[aria-invalid]").count() == 0
    desk.keyboard.press("Enter")
    notice = desk.locator("body:not([data-busy]) #notice")
    assert "K: 40" in notice.inner_text()
    desk.locator("nav").get_by_role("link", name="Decisions").click()
    desk.locator("main").get_by_role("button", name="Undo").first.press("Enter")
    desk.locator("[data-confirm]:focus").wait_for()
    desk.keyboard.press("Escape")
    notice.get_by_role("button", name="Undo").press("Enter")
    desk.locator("#notice [data-confirm]:focus").press("Enter")
    notice.get_by_text("Undone:").wait_for()
    notice.get_by_role("button", name="Close").press("Enter")
    assert desk.locator("#notice").count() == 0


def test_holding_an_open_event_first_shows_who_moves(at_desk):
    hold = form("Events", event="January", decision="hold back") | {"reason": "Protest"}
    assert "the rating of 2 players" in at_desk.press("/decisions", hold).json["shown"]


def test_a_slip_is_not_told_to_undo_anything(at_desk):
    answer = at_desk.press("/decisions", adjustment(change="1973")).json
    assert answer["slips"]
    assert "Undo" not in json.dumps(answer)
