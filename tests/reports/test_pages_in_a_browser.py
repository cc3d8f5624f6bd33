from pathlib import Path

import pandas as pd
import pytest
from desk import SAMPLES, ratingdesk
from playwright.sync_api import sync_playwright
from publishing_events import HOSTILE, MASTERS, quad, quad_named

from batch.model.columns import PLAYERS
from batch.reports.formats.html.render import asset_files, render
from batch.reports.style import Style


@pytest.fixture(scope="module")
def browser(chromium):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a page. Any error, dialog or request beyond `allowed` fails the test."""
    faults = []

    def opened(path, allowed=(), **options):
        page, address = browser.new_page(**options), Path(path).resolve().as_uri()
        known = (address, *(Path(other).resolve().as_uri() for other in allowed))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda found: faults.append(found))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith((*known, "data:")) or faults.append(request.url))
        page.goto(address)
        return page

    yield opened
    for context in browser.contexts:
        context.close()
    assert not faults


def page_of(*arguments):
    ratingdesk("rate", *arguments, "--format", "html")
    return next(Path("reports").glob("*.html"))


def names(page, section="#standings"):
    return page.locator(f"{section} td.name:visible").all_inner_texts()


def test_sorting_goes_by_value(visit):
    page = visit(page_of(quad()))
    change = page.locator("#standings").get_by_role("button", name="Change")
    change.click()
    assert names(page) == ["Čapek", "Dora", "Abel", "Bérénice"]
    assert page.locator("#standings :is(.gain, .loss)").all_inner_texts() == ["+18.00", "−3.20", "−6.40", "−8.40"]
    change.click()
    assert names(page) == ["Bérénice", "Abel", "Dora", "Čapek"]
    page.locator("#standings").get_by_role("button", name="Points").click()
    assert names(page) == ["Čapek", "Abel", "Bérénice", "Dora"]
    page.locator("#standings").get_by_role("button", name="Name").click()
    assert names(page) == ["Abel", "Bérénice", "Čapek", "Dora"]


def test_search_ignores_accents_and_links_open_cards(visit):
    page = visit(page_of(quad()))
    page.fill("#search", "capek")
    assert names(page) == names(page, "#crosstable") == ["Čapek"]
    page.click("#standings td.name a:visible")
    assert names(page, "#players") == ["Bérénice", "Abel", "Dora"]
    # The opponent's card was hidden by the search.
    page.locator("#players a:visible", has_text="Abel").click()
    assert "−6.40" in page.locator("details:target[open]").inner_text()


def test_every_link_leads_somewhere_and_a_phone_needs_no_sideways_scroll(visit):
    page = visit(page_of(*MASTERS), viewport={"width": 360, "height": 700})
    targets = page.eval_on_selector_all("a[href]", "links => links.map(a => a.getAttribute('href'))")
    assert {target[1:] for target in targets} <= set(page.eval_on_selector_all("[id]", "all => all.map(e => e.id)"))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#standings .scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
    assert page.locator("svg").count() == 2


def test_without_javascript_and_on_paper(visit):
    page = visit(page_of(quad()), java_script_enabled=False)
    assert names(page) == ["Čapek", "Abel", "Bérénice", "Dora"]
    assert not page.locator("#search").is_visible()
    page.locator("#players summary", has_text="Dora").click()
    assert names(page, "#players") == ["Abel", "Bérénice", "Čapek"]
    page.emulate_media(media="print")
    assert not page.locator("nav").is_visible()


def test_hostile_names_stay_text(visit):
    page = visit(page_of(quad_named(*HOSTILE, event=HOSTILE[1]), "--federation", HOSTILE[0]))
    assert set(names(page)) == {*HOSTILE, "Dora"}
    assert page.inner_text("h1") == HOSTILE[1]
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("rules", ["elo", "uschess", "glicko", "glicko2", SAMPLES / "federation.toml"])
def test_every_system_in_every_format(visit, rules):
    ratingdesk(
        "rate",
        SAMPLES / "events" / "harbour-open.xlsx",
        quad(),
        "--rules",
        rules,
        "--format",
        "html,pdf,json,xlsx",
        "--public",
    )
    for path, players in ((next(Path("reports").glob("harbour*.html")), 21), ("reports/period-summary.html", 25)):
        page = visit(path)
        assert page.locator("table").first.locator("tbody tr").count() == players
        assert "nan" not in page.text_content("main").lower().split()


def test_a_site_shares_one_script_and_style_sheet(visit):
    Path("events").mkdir()
    for name, data in asset_files(Style()).items():
        Path(name).write_bytes(data)
    frame = pd.DataFrame({"name": ["Low", "None", "High"], "rating": [900, None, 2000]})
    tables = [{"heading": "List", "columns": [PLAYERS["name"], PLAYERS["rating"]], "frame": frame}]
    Path("events/a.html").write_bytes(
        render("tables.html", Style(), "../", name="list", title="A", shown=tables, method={}, findings=[])
    )
    page = visit("events/a.html", allowed=("page.css", "page.js"))
    page.get_by_role("button", name="Rating").click()
    assert names(page, "main") == ["High", "Low", "None"]
