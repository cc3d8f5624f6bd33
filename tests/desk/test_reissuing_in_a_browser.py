"""Reissuing, writing public reports and trying a K, by keyboard in Chromium."""

from pathlib import Path

from archives import archive, event
from desk import ratingdesk


def settled(page):
    page.wait_for_selector("body:not([data-busy]) #said", state="attached", timeout=120_000)


def enter(page, control):
    with page.expect_navigation():
        control.press("Enter")
    settled(page)


def test_a_reissue_public_reports_and_another_k_by_keyboard(desk):
    archive("ID,Name,Rating,K\n1,Ann Ash,2000,20\n2,Bo Birch,2000,20\n")
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    ratingdesk("publish", "archive", "--out", "archive/reports")
    event("Late", "2025-01-11", "Ann Ash,Bo Birch,1-0")
    event("February", "2025-02-11", "Ann Ash,Bo Birch,0-1")
    Path("home").mkdir(exist_ok=True)
    Path("archive").rename("home/Harbour")
    desk.reload()
    enter(desk, desk.get_by_role("link", name="Harbour"))
    enter(desk, desk.locator("nav").get_by_role("link", name="Publish"))
    enter(desk, desk.get_by_role("link", name="Reissue the changed lists"))
    assert desk.get_by_role("row", name="Ann Ash 2010 2020 +10").is_visible()
    enter(desk, desk.get_by_role("button", name="Yes, reissue these lists"))
    assert "Reissued as revision 2" in desk.inner_text(".problem.fine")

    february = desk.get_by_role("region", name="Standard rating list, February 2025")
    assert "Safe to pass on" not in february.inner_text()
    enter(desk, february.get_by_role("button", name="Write the public reports"))
    assert february.get_by_role("row", name="Safe to pass on").get_by_role("link", name="Excel").is_visible()

    enter(desk, desk.locator("nav").get_by_role("link", name="Health"))
    desk.get_by_label("K for everybody").press_sequentially("40")
    enter(desk, desk.get_by_label("K for everybody"))
    assert "With K = 40 in place of fide" in desk.inner_text("#another-k")
