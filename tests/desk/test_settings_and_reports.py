"""The rest of what the commands do."""

import io
import tomllib
from pathlib import Path

from archives import archive, event, ratings
from desk import ratingdesk
from PIL import Image
from publishing_events import QUAD

OPENING = "ID,Name,Rating,K\n1,Ann Ash,2000,20\n2,Bo Birch,2000,20\n"


def sent(name, content):
    return io.BytesIO(content if isinstance(content, bytes) else content.encode()), name


def publish(desk, act="/publish"):
    desk.page("/publish")
    desk.post(act, {"stamp": desk.client.get(f"{desk.root}/progress").json["stamp"]})
    return desk.text("/reports")


def test_settings_are_those_that_the_commands_use(officer, monkeypatch):
    archive(OPENING)
    desk, picture = officer(), io.BytesIO()
    Image.new("RGB", (4, 4)).save(picture, "PNG")
    form = {"federation": "Isle", "language": "fr", "format": "html"}
    assert "PNG" in desk.post("/settings", form | {"logo": sent("logo.png", "text")}, 409)
    desk.post("/settings", form | {"logo": sent("arms.png", picture.getvalue())})
    assert "settings/arms.png" in desk.text("/settings")
    publish(desk)
    monkeypatch.chdir("archive")
    before = Path("reports/site/index.html").read_bytes()
    ratingdesk("publish", ".")
    assert Path("reports/site/index.html").read_bytes() == before
    assert all(part in before for part in (b"lang=fr", b"Isle", b"logo.png"))


def test_a_draft_a_late_event_and_a_reissue(officer):
    archive(OPENING)
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    desk = officer()
    desk.post("/draft", {})
    assert ("list-2025-02-standard" in desk.page("/reports"), Path("archive/published").exists()) == (True, False)
    publish(desk)
    event("Late", "2025-01-11", "Ann Ash,Bo Birch,1-0")
    assert "Ann Ash 2010 2020 +10 late event Late" in desk.text("/publish")
    assert "revision 2" in publish(desk, "/reissue")


def test_a_further_list_a_file_of_k_and_an_adjustment(officer):
    archive("ID,Name,Rating\n1,Ann Ash,2000\n2,Bo Birch,2000\n")
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    desk = officer()
    desk.decide("Defaults", k_file=sent("k.csv", "ID,Name,Rating,K\n1,Ann Ash,2000,40\n2,Bo Birch,2000,10\n"))
    desk.decide("Adjustments", player="Bo Birch [ID 2]", month="2025-02", change="+100", reason="appeal")
    assert ratings() == {"Bo Birch": "2095", "Ann Ash": "2020"}
    desk.post("/lists", {"opening": sent("rapid.csv", OPENING), "year": "2025", "month": "01", "speed": "rapid"})
    assert list(tomllib.loads(Path("archive/archive.toml").read_text())["lists"]) == ["standard", "rapid"]


def test_an_event_on_its_own_takes_rules_a_list_and_an_audit(officer):
    archive(OPENING)
    desk = officer()
    desk.root = desk.client.post("/single", data={"files": sent("quad.csv", QUAD)}).json["go"].rstrip("/")
    desk.post("/audit", {"against": sent("theirs.csv", "Name,Rating,Change\nČapek,1900,18\nAbel,2100,-9.9\n")})
    assert "Abel change -6.4 -9.9" in desk.text("/reports")
    assert "Not compared: 2 players" in desk.text("/reports")
    listed = sent("list.csv", "Name,Rating\nČapek,2100\n")
    desk.post("/rules", {"rules": "fide", "ratings": "", "list": listed, "prefer_list": "on"})
    desk.page("/reports")
    # At 2100: 1.5 - (0.64 + 0.50) = +0.36.
    assert ",7.20," in desk.client.get(f"{desk.root}/reports/quad-players.csv").text


def test_a_membership_file_is_kept_only_if_it_can_be_read(officer):
    archive(OPENING)
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    desk = officer()
    desk.post("/members", {"members": sent("notes.txt", "nothing"), "month": "2025-02"}, 409)
    desk.post("/members", {"members": sent("all.csv", "ID,Name,Club\n1,Ann Ash,Rooks\n"), "month": "2025-02"})
    assert "without being a member: 1 player (Bo Birch)" in desk.text("/publish")
