"""What the rating site shows, in its files and in a real browser."""

import re
from html import unescape
from pathlib import Path

import pytest
from archives import answer, archive, event
from desk import SAMPLES, contents, ratingdesk, write
from pages import DESKTOP, PHONE, cut_off

HOSTILE = "<script>alert(1)</script> & Co"
SITE = Path("reports/site")


@pytest.fixture(autouse=True)
def two_months():
    archive(
        f"ID,Name,Rating,K,Born\n1,Łucja Ash,2000,20,1990-07-23\n2,{HOSTILE},2000,20,1980\n3,Cy Cedar,2100,20,1985\n"
        f"4,Di Dale,1500,40,2020\n"
    )
    event("January", "2025-01-10", f"Łucja Ash,{HOSTILE},1-0 | Di Dale,Cy Cedar,0-1")
    event("February", "2025-02-10", "Cy Cedar,Łucja Ash,0-1")


def text_of(page):
    markup = (SITE / page).read_text(encoding="utf-8")
    return " ".join(unescape(re.sub("<[^>]*>", " ", markup)).split())


def everything(folder=SITE):
    return "".join(
        f"{name} {data.decode(errors='replace')}"
        for name, data in contents(folder, hidden=False).items()
        if name.suffix != ".xlsx"
    )


def broken_links():
    return [
        (page, link)
        for page in SITE.rglob("*.html")
        for link in re.findall(r'(?:href|src)="?([^"#> ]+)', page.read_text(encoding="utf-8"))
        if not link.startswith("data:") and not (page.parent / link).is_file()
    ]


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP])
def test_search_links_and_sorting(visit, viewport):
    ratingdesk("publish", "archive", "--federation", "Harbour Chess")
    page = visit(SITE / "index.html", viewport=viewport)
    page.fill("#find", "ash lucja")
    page.click("#hits a")
    assert page.inner_text("h2") == "Standard: 2023"  # 2010, and then 92 below her opponent: 0.37 expected
    assert page.locator("svg text").all_text_contents()[:3] == ["2023", "2000", "2010"]
    assert page.get_by_role("row", name="Cy Cedar 2102 ● 1 0.37 +12.60").is_visible()
    page.fill("#find", "alert")
    page.click("#hits a")
    assert page.inner_text("h1") == HOSTILE
    page.click("nav >> text=Ratings")
    page.click("text=Standard rating list, February 2025")
    page.get_by_role("button", name="Change").first.click()
    page.locator("tbody a").first.click()
    assert page.inner_text("h1") == "Łucja Ash"
    page.go_back()
    page.wait_for_selector("th[aria-sort=descending]")
    assert page.locator("tbody a").first.inner_text() == "Łucja Ash"


@pytest.mark.parametrize("language", ["en", "de", "ru"])
def test_every_page_fits_a_phone_and_needs_no_script(visit, language):
    ratingdesk("publish", "archive", "--language", language)
    event("Forgotten", "2025-01-11", "Łucja Ash,Di Dale,1-0")
    ratingdesk("publish", "archive", "--language", language)
    for path in SITE.rglob("*.html"):
        page = visit(path, viewport=PHONE, java_script_enabled=False)
        assert (cut_off(page), page.get_attribute("html", "lang")) == ([], language), path
        assert page.locator("main :is(td, dd, li)").count()


def test_every_link_leads_to_a_file_and_nothing_private_is_there():
    write(
        "archive/events/open-v2-FINAL.csv",
        "Date: 2025-02-12\nNo,Name,R1\n1,Di Dale,2w1\n2,Cy Cedar,1b0\n3,Łucja Ash,\n",
    )
    assert "event-unnamed" in ratingdesk("publish", "archive").output
    assert broken_links() == []
    assert "Event of 2025-02-12" in text_of("players/4.html")
    assert not re.search(r"07-23|January\.csv|opening/|v2", everything())


def test_a_players_record_and_an_events_games():
    event("Return", "2025-02-11", "Łucja Ash,Cy Cedar,1/2-1/2")
    ratingdesk("publish", "archive")
    own = text_of("players/1.html")
    assert "All 3 2 1 0 White 2 1 1 0 Black 1 1 0 0" in own
    assert f"Best wins Cy Cedar 2102 (2025-03) {HOSTILE} 2000 (2025-02)" in own
    assert f"Cy Cedar 2 1 1 0 {HOSTILE} 1 1 0 0" in own
    assert "Peak 2025 (2025-03)" in own  # 2010 + 12.60 + 2.60
    assert "Cy Cedar −12.60 0:1 Łucja Ash +12.60" in text_of("events/2025-03-february.html")
    assert re.search(r"Biggest gains .*? 1 Łucja Ash 1990 2025 \+15 2", text_of("index.html"))


def test_progress_towards_a_first_rating_and_a_title():
    write("archive/events/masters.trf", (SAMPLES / "events" / "lighthouse-masters.trf").read_text(encoding="utf-8"))
    settings = Path("archive/archive.toml")
    settings.write_text(settings.read_text().replace("guests_join = false", "guests_join = true"))
    event("Debut", "2025-02-12", "Newt Comer,Di Dale,1-0")
    ratingdesk("publish", "archive")
    assert "Towards a first rating: 1 out of 1 so far." in text_of("players/newt-comer.html")
    assert re.search("IM: 1 norm with 10 of the 27 games needed.* IM norm: Lighthouse", text_of("players/90190.html"))
    assert "Carrigmoor, Declan IM Lighthouse" in text_of("index.html")


def test_an_events_page_has_its_guests_games_with_their_colours():
    games = "Gus Guest,1497,Di Dale,,1-0 | Hal Host,1800,Ivy Isle,1700,1/2-1/2"
    event("Visit", "2025-02-12", games, "White,WhiteElo,Black,BlackElo,Result")
    ratingdesk("publish", "archive")
    page = text_of("events/2025-03-visit.html")
    assert ("Gus Guest 1:0 Di Dale −20.00" in page, "Hal Host ½:½ Ivy Isle" in page) == (True, True)


def test_after_a_late_event_the_list_and_the_player_both_say_why():
    ratingdesk("publish", "archive")
    event("Forgotten", "2025-02-11", f"Łucja Ash,{HOSTILE},0-1")  # 20 above her opponent: 0.53 expected
    ratingdesk("publish", "archive")
    assert "published with 2023. The rating is now 2012" in text_of("players/1.html")
    for page in ("lists/standard.html", "lists/2025-03-standard.html"):
        assert "Łucja Ash 2023 2012 −11 late event Forgotten" in text_of(page)


def test_two_events_of_one_name_stay_apart():
    for day, rows in (
        ("03", "1,Di Dale,2w1\n2,Cy Cedar,1b0\n3,Łucja Ash,"),
        ("17", "1,Łucja Ash,2w1\n2,Di Dale,1b0\n3,Cy Cedar,"),
    ):
        write(f"archive/events/{day}.csv", f"Event: Club Night\nDate: 2025-02-{day}\nNo,Name,R1\n{rows}\n")
    ratingdesk("publish", "archive")
    first, second = (text_of(f"events/2025-03-club-night_2025-02-{day}-standard.html") for day in ("03", "17"))
    assert ("Cy Cedar" in first, "Łucja Ash" in first, "Cy Cedar" in second) == (True, False, False)
    assert "Several events have this name" in text_of("events/2025-03-club-night.html")


def test_an_address_still_leads_to_a_player_who_gets_an_id():
    event("Debut", "2025-02-12", "Newt Comer,Di Dale,1-0")
    ratingdesk("publish", "archive")
    before = {page.relative_to(SITE) for page in SITE.rglob("*.*")}
    event("March", "2025-03-12", "Newt Comer,77,Di Dale,1-0", "White,WhiteID,Black,Result")
    ratingdesk("publish", "archive")
    assert before <= {page.relative_to(SITE) for page in SITE.rglob("*.*")}
    assert "url=77.html" in (SITE / "players/newt-comer.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("row", [{"Player": "4"}, {"Player": "dale di"}, {"Or all": "minors"}])
def test_a_player_can_be_kept_off_the_public_pages(row):
    ratingdesk("publish", "archive")
    answer("Not public", row)
    ratingdesk("publish", "archive")
    ratingdesk("list", "archive", "--public", "--out", "public", "--format", "csv,html,json")
    assert "Dale" not in everything() + everything("public")
    assert "Name withheld 1500 ● 1 0.92 +1.60" in text_of("players/3.html")
    assert broken_links() == []


def test_a_misspelt_name_does_not_leave_a_player_on_the_site():
    answer("Not public", {"Player": "Di Dael"})
    assert "nobody called Di Dael" in ratingdesk("publish", "archive", status=1).output
    assert not SITE.exists()
