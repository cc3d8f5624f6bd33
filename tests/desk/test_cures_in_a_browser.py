"""From a problem to its cure, in Chromium and by keyboard."""

from pathlib import Path

from archives import archive, rows_of
from desk import write

from batch.jobs.workplaces import Home


def test_try_again_sends_the_refused_form_once_excel_is_closed(desk, address):
    archive("ID,Name,Rating,K\n1,Ann Ash,2000,20\n")
    desk.goto(f"{address}in/{Home(Path('home').resolve()).open(Path('archive')).key}/settings")
    desk.wait_for_selector("body:not([data-busy]) #said", state="attached")
    mark = write("archive/~$facts.xlsx", "owner")
    desk.locator("form", has=desk.locator("[value=minors]")).get_by_role("button").press("Enter")
    assert "open in Excel" in desk.get_by_role("alert").inner_text()
    mark.unlink()
    with desk.expect_navigation():
        desk.get_by_role("button", name="Try again").press("Enter")
    assert [row["Or all"] for row in rows_of("Not public")] == ["minors"]
