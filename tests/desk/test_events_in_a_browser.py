"""Corrections on the crosstable, and the questions, by keyboard in Chromium."""

from archives import archive, event, ratings, rows_of
from browsing import saved, settled
from desk import write
from publishing_events import QUAD

OPENING = "Name,Rating,K\nAbel,2100,20\nBérénice,2000,20\nČapek,1900,20\nDora,1600,20\n"


def enter(page, path):
    page.click("text=Open an archive from another folder")
    page.fill("[name=folder]", "../archive")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    settled(page)
    page.goto(page.url + path)
    settled(page)


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)


def save(page, key="Enter"):
    saved(page, lambda: page.keyboard.press(key))


def correct(page, choice, reason):
    """Opens the cell that has the focus, and chooses the option at that position."""
    keys(page, "Enter", "Space", *["ArrowDown"] * choice, "Tab")
    page.keyboard.type(reason)
    save(page)


def test_a_result_is_corrected_on_the_crosstable(desk):
    archive(OPENING, "2025-05")
    write("archive/events/quad.csv", QUAD.replace("3b0,2w1", "3b0,2w½"))
    enter(desk, "event?name=quad.csv")
    desk.locator(".results button[tabindex='0']").focus()
    assert desk.inner_text(":focus") == "2w½"  # the faulty cell comes first
    correct(desk, 0, "Score sheet")
    assert (desk.inner_text(":focus").split(), desk.locator("button.corrected").count()) == (["2w1", "+7.20"], 2)

    # From the other side, the same correction is changed: Bérénice has won.
    keys(desk, "ArrowDown")
    correct(desk, 0, "Second look")
    assert [(row["Player"], row["Result"]) for row in rows_of("Corrections")] == [("Abel", "loss")]
    keys(desk, "ArrowLeft")
    correct(desk, 5, "Fair play")
    assert [(row["Player"], row["Round"], row["Opponent"]) for row in rows_of("Games left out")] == [
        ("Bérénice", 2, "Dora")
    ]
    assert ratings()["Bérénice"] == "2010"  # 20 x (.5 - .64 + 1 - .36)

    keys(desk, "Home", "Enter")
    desk.keyboard.type("Bérénice Smith")
    keys(desk, "Escape", "ArrowRight", "ArrowRight", "Enter")
    assert desk.input_value("dialog [name='0.rating']") == "2000"


def test_typed_answers_choose_nothing_and_survive_more_questions(desk, monkeypatch):
    monkeypatch.setattr("batch.desk.views.decision_views.MANY", 2)
    archive(OPENING, "2025-05")
    write("archive/events/quad.csv", QUAD)
    write("archive/events/quad-b.csv", QUAD.replace("3b0,2w1", "3b0,2w0").replace("4b1,1b0", "4b1,1b1"))
    event("One", "", "Čapek,Dora,1-0")
    event("Two", "", "Dora,Bérénice,1/2-1/2")
    enter(desk, "questions")
    keys(desk, "2")
    desk.keyboard.type("05112025")
    desk.locator(".question").nth(1).focus()
    keys(desk, "Tab", "Enter", "Enter")  # on to "Show more"
    desk.locator(".question").nth(2).wait_for()
    desk.locator(".question").nth(2).focus()
    desk.keyboard.type("05122025")
    assert desk.locator("input:checked").count() == 1
    save(desk, "Control+Enter")
    answers = [(row["File"], row["Decision"], str(row["Start"])[:10]) for row in rows_of("Events")]
    assert answers == [
        ("events/quad-b.csv", "hold back", "None"),
        ("events/One.csv", None, "2025-05-11"),
        ("events/Two.csv", None, "2025-05-12"),
    ]
