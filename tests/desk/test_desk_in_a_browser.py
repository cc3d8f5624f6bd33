"""An officer's evening, in Chromium."""

import zipfile
from pathlib import Path

import openpyxl
import pytest
from browsing import saved, settled
from desk import printed, write
from publishing_events import HOSTILE, QUAD, quad, quad_named

from batch.reports.words import say, speaking

OPENING = "Name,Rating,K\nAbel,2100,20\nBérénice Smith,2000,20\nČapek,1900,20\nDora,1600,20\n"


def go(page, tab):
    with page.expect_navigation():
        page.locator("nav").get_by_role("link", name=tab).click()
    settled(page)


def press(page, button):
    saved(page, page.locator("main").get_by_role("button", name=button, exact=True).first.click)


def send(page, path, field="[multiple]"):
    with page.expect_navigation():
        page.set_input_files(f".drop input{field}", path)
    settled(page)


def test_from_an_empty_folder_to_a_published_site(desk):
    with desk.expect_navigation():
        desk.click("text=Start an archive")
    settled(desk)
    desk.get_by_label("The name of your club").fill("Harbour Chess")
    desk.get_by_label("The list, as Excel").set_input_files(write("list.csv", OPENING))
    desk.get_by_role("button", name="Start", exact=True).click()
    assert "needs its month" in desk.get_by_role("alert").inner_text()
    desk.select_option("[name=month]", "05")
    desk.get_by_label("Year", exact=True).fill("2025")
    press(desk, "Start")

    write("post/May/quad.csv", QUAD.replace("Bérénice", "Bérénice Smyth").replace("3b0,2w1", "3b0,2w½"))
    write("post/invoice.pdf", "%PDF")
    send(desk, "post", "[webkitdirectory]")
    assert Path("home/Harbour Chess/events/post/May/quad.csv").exists()
    with desk.expect_navigation():
        desk.get_by_role("link", name="quad.csv").click()
    settled(desk)
    assert desk.locator("mark").all_inner_texts() == ["2w½"]
    assert "Correct it here" in desk.inner_text(".fault")
    desk.click("text=Copy the letter")
    assert desk.evaluate("navigator.clipboard.readText()").startswith("Dear arbiter")
    fault = desk.locator(".fault")
    fault.get_by_label("The player's result").select_option("win")
    fault.get_by_label("Reason").fill("The score sheet says 1-0")
    press(desk, "Correct")

    go(desk, "Publish")
    assert desk.get_by_role("button", name="Publish", exact=True).count() == 0
    go(desk, "Questions")
    assert "The same as Bérénice Smith" in desk.inner_text(".sides")
    desk.keyboard.press("1")
    saved(desk, lambda: desk.keyboard.press("Control+Enter"))
    go(desk, "Publish")
    assert desk.get_by_role("row", name="Čapek 1900 1918 +18 2").is_visible()
    press(desk, "Publish")
    assert "Published: Standard rating list, June 2025." in desk.inner_text("main")

    with desk.expect_download() as workbook:
        desk.get_by_role("region", name="Standard rating list, June 2025").get_by_role("link", name="Excel").click()
    workbook.value.save_as("got.xlsx")
    assert "List" in openpyxl.load_workbook("got.xlsx").sheetnames
    with desk.expect_download() as packed:
        desk.click("text=Download it as a zip")
    assert "players/capek.html" in zipfile.ZipFile(packed.value.path()).namelist()
    with desk.expect_popup() as site:
        desk.click("text=Look at the site")
    site.value.fill("#find", "capek")
    assert "1918" in site.value.inner_text("#hits li")

    go(desk, "Players")
    with desk.expect_navigation():
        desk.get_by_role("link", name="Abel").click()
    settled(desk)
    assert all(text in desk.inner_text("main") for text in ("+7.20", "quad.csv, H5", "The score sheet says 1-0"))
    # The commands see the same archive.
    ratings = {row["name"]: row["rating"] for row in printed("list", "home/Harbour Chess", command="list")}
    assert ratings == {"Abel": "2094", "Bérénice Smith": "1992", "Čapek": "1918", "Dora": "1597"}

    go(desk, "Decisions")
    press(desk, "Undo")
    with desk.expect_navigation():
        desk.click(".brand")
    settled(desk)
    with desk.expect_navigation():
        desk.get_by_role("link", name="Harbour Chess").click()
    settled(desk)
    assert desk.locator(".steps .now").inner_text().startswith(("Files", "Questions"))


def test_one_dropped_event_gets_its_reports_and_names_stay_text(desk):
    text = quad_named(*HOSTILE, event=HOSTILE[0]).read_text(encoding="utf-8")
    make = "text => { const data = new DataTransfer(); data.items.add(new File([text], '<b>.csv')); return data; }"
    with desk.expect_navigation():
        desk.dispatch_event("main", "drop", {"dataTransfer": desk.evaluate_handle(make, text)})
    settled(desk)
    go(desk, "Files")
    with desk.expect_navigation():
        desk.click("td a")
    settled(desk)
    assert (desk.inner_text("h1"), desk.locator("main img").count()) == (HOSTILE[0], 0)
    go(desk, "Reports")
    desk.dispatch_event("main", "drop", {"dataTransfer": desk.evaluate_handle(make, text)})
    assert desk.text_content("#said").startswith("Nothing was added.")
    press(desk, "TRF16")
    assert desk.get_by_role("link", name="TRF", exact=True).count() == 1
    with desk.expect_popup() as report:
        desk.get_by_role("link", name="Web page").click()
    assert "+18.00" in report.value.inner_text("#standings")


def test_a_refused_answer_loses_nothing_that_was_typed(desk):
    send(desk, quad(QUAD.replace(",20,", ",,").replace(",198", ",201").replace("Born", "Note")))
    go(desk, "Questions")
    boxes = desk.get_by_label("K", exact=True)
    boxes.nth(0).fill("20")
    boxes.nth(1).fill("twenty")
    desk.click("text=Save the answers")
    assert "twenty" in desk.get_by_role("alert").inner_text()
    assert boxes.nth(0).input_value() == "20"
    boxes.nth(1).fill("40")
    press(desk, "Save the answers")
    assert boxes.count() == 2


@pytest.mark.parametrize("language", ["de", "ru"])
def test_the_sample_in_another_language(desk, language):
    with desk.expect_navigation():
        desk.select_option("nav select", language)
    with speaking(language):
        press(desk, say("desk.try-sample"))
        for tab in ("files", "questions", "publish", "reports", "decisions", "settings"):
            go(desk, say(f"desk.{tab}"))
            assert desk.inner_text("h1") == say(f"desk.{tab}") != tab.capitalize()
            assert desk.locator("nav").bounding_box()["height"] < 50  # one line
