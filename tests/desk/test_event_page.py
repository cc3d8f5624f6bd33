"""An event's page, the files of a drop, and the one question on copies. Figures are from FIDE's table, at K 20."""

import io
import json
import re
import zipfile
from html import unescape
from pathlib import Path

import pytest
from archives import archive, event, ratings
from desk import write
from officers import AtTheDesk
from publishing_events import QUAD

OPENING = "Name,Rating,K\nAbel,2100,20\nBérénice,2000,20\nČapek,1900,20\nDora,1600,20\n"
# Abel expects .92 + .76 + .64, and scores 2.
ABEL = "1 ✎ Abel 2100 4w1 +1.60 3b0 −15.20 2w1 +7.20 2 2.32 20 −6.40"
LOST = QUAD.replace("3b0,2w1", "3b0,2w0").replace("4b1,1b0", "4b1,1b1")
DRAWN = QUAD.replace("3b0,2w1", "3b0,2w½").replace("4b1,1b0", "4b1,1b½")


@pytest.fixture
def desk():
    archive(OPENING, "2025-05")
    write("archive/events/quad.csv", QUAD)
    return AtTheDesk()


def marked(page, kind):
    """The notes of the cells of that kind."""
    return [unescape(note) for note in re.findall(f'<button [^>]*class={kind} title="([^"]*)"', page)]


def test_an_open_event_has_its_figures_and_is_linked_from_three_pages(desk):
    for path in ("/events", "/files", "/file"):
        assert "/event?name=quad.csv" in desk.page(path, name="quad.csv")
    assert ABEL in desk.text("/event", name="quad.csv")
    assert "/player?who=" in desk.page("/event", name="quad.csv")
    assert not [row for row in desk.rows("/file", name="quad.csv") if "Events" in row]
    for address in ("name=other.csv", "name=quad.csv&at=1", "number=7", ""):
        assert desk.client.get(f"{desk.root}/event?{address}").status_code == 404


def test_a_published_event_whose_file_is_gone_is_shown_corrected_and_held(desk):
    assert desk.publish() == ""
    event("Later", "2025-06-10", "Abel,Dora,1-0")
    assert desk.publish() == ""
    Path("archive/events/quad.csv").unlink()
    assert "/event?number=1" in desk.page("/events")
    assert all(text in desk.text("/event", number=1) for text in (ABEL, "no longer here", "published"))

    desk.decide("Corrections", event="Quad", player="Abel", round="3", result="draw", reason="Score sheet")
    desk.decide("Games left out", event="Quad", player="Dora", round="1", reason="Fair play")
    page = desk.page("/event", number=1)
    assert ["Score sheet" in note for note in marked(page, "corrected")] == [True, True]
    assert 'where the file has "2w1": Score sheet. Undo' in desk.text("/event", number=1)
    assert marked(page, "left-out") == ["Left out: Fair play."] * 2
    assert "4w1 3b0 −15.20 2w½ −2.80 1½ 1.40 20 −18.00" in desk.text("/event", number=1)

    desk.decide(desk.rows("/event", number=1)[-4], decision="hold back")
    assert "Stop holding it back" in desk.text("/event", number=1)
    assert ratings()["Čapek"] == "1900"
    desk.decide(desk.rows("/event", number=1)[-4], decision="")
    assert ratings()["Čapek"] == "1918"


def test_rounds_that_follow_published_ones_are_one_crosstable(desk):
    write("archive/events/quad.csv", re.sub(r"(?m)^( *(No|\d),.*),[^,]*$", r"\1", QUAD))
    assert desk.publish() == ""
    write("archive/events/quad.csv", QUAD)
    assert ABEL in desk.text("/event", name="quad.csv")
    assert " 2w1" not in desk.text("/event", name="quad.csv", part=0)


def test_faulty_cells_are_marked_with_the_files_text(desk):
    write("archive/events/quad.csv", QUAD.replace("3b0,2w1", "3b0,2w½").replace("3w½,4b1", "3w½,xyz"))
    page = desk.page("/event", name="quad.csv")
    assert {"2w½", "1b0", "xyz"} <= set(re.findall(r"class=faulty [^>]*>([^<]*)", page))
    assert "+1.60" not in page


def test_a_list_without_rounds_has_its_games(desk):
    event("Night", "2025-05-10", "Abel,Dora,1-0 | Dora,Abel,1-0 | Čapek,Bérénice,1/2-1/2")
    shown = desk.text("/event", name="Night.csv")
    for game in ("Abel +1.60 1:0 Dora −1.60", "Dora +18.40 1:0 Abel −18.40", "Čapek +2.80 ½:½ Bérénice −2.80"):
        assert game in shown
    assert desk.page("/event", name="Night.csv").count(" data-several>") == 2


def test_a_single_event_has_its_page(desk):
    text = Path("archive/events/quad.csv").read_bytes()
    desk.root = desk.client.post("/single", data={"files": (io.BytesIO(text), "quad.csv")}).json["go"].rstrip("/")
    assert "Quad 2025-05-03 · standard · 4 players, 5 games" in desk.text("/")
    assert ABEL in desk.text("/event", name="quad.csv")
    desk.decide("Corrections", event="Quad", player="Abel", name="Abel, Anna", reason="Full name")
    assert len(marked(desk.page("/event", name="quad.csv"), "corrected")) == 1


def test_a_drop_names_just_its_files(desk):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as files:
        files.writestr("night.csv", "Date,Event,White,Black,Result\n2025-05-20,Night,Abel,Dora,1-0\n")
    sent = {"post.zip": packed.getvalue(), "same.csv": Path("archive/events/quad.csv").read_bytes()}
    sent |= {"bad.csv": b"No,Name,Rating,R1\n1,Ann,1500,2w1\n2,Bo,1500,1b1\n", "logo.png": b"\x89PNG\0\0"}
    desk.post("/files", {"files": [(io.BytesIO(data), name) for name, data in sent.items()]})
    shown = desk.text("/dropped")
    assert re.search(r"Event Night 2025-05-20 · standard.* · 2 players, 1 game post.zip/night.csv", shown)
    for text in ("Faulty bad date not known", "Ignored logo.png", "Copy Quad"):
        assert text in shown
    assert desk.page("/dropped").count('class="badge') == 4


@pytest.mark.parametrize(("is_published", "chosen", "abel"), [
    (False, 0, "2074"), (False, 1, "2084"), (False, 2, "2094"), (True, 1, "2084"), (True, 2, "2094"),
])  # fmt: skip
def test_any_number_of_copies_are_one_question(desk, is_published, chosen, abel):
    if is_published:
        assert desk.publish() == ""
    for name, text in {"quad-b": LOST, "quad-c": LOST, "quad-d": DRAWN}.items():
        write(f"archive/events/{name}.csv", text)
    page = desk.page("/questions")
    assert (page.count("<fieldset"), "Waiting for you: 1 question" in desk.text("/")) == (1, True)
    assert "quad-b.csv , quad-c.csv" in desk.text("/questions")
    rows = {name: unescape(row) for name, row in re.findall(r'name="(row\.[^"]*)" value="([^"]*)"', page)}
    answers = [json.loads(unescape(text)) for text in re.findall('data-answers="([^"]*)"', page)]
    desk.post("/decisions", rows | answers[chosen])
    assert (desk.rows(), ratings()["Abel"]) == ([], abel)
