"""A player's page, the search, what Settings shows, and the members' tables."""

import re
from datetime import date
from html import unescape
from pathlib import Path

from archives import answer, archive, event, ratings
from desk import ratingdesk, write
from officers import AtTheDesk

OPENING = "ID,Name,Rating,K\n1,Ann Ash,2000,20\n2,Bo Birch,2000,20\n"
NAMESAKES = (
    "ID,Name,Rating,K,Born,Club\n1,Jörg Müller,2000,20,1970,Rooks\n2,Jörg Müller,1800,20,1999,Pawns\n"
    ",Joerg Mueller,1700,20,,\n,Di Dale,1600,20,,\n,Diana Hill,1500,20,,\n"
)


def publish(*options):
    ratingdesk("publish", "archive", "--format", "csv", *options)


def submit(desk, page, button):
    """Sends the hidden fields of the page's form that has that button."""
    form = next(form for form in page.split("<form")[1:] if f">{button}</button>" in form.partition("</form>")[0])
    fields = re.findall(r'type=hidden name="?([\w.]+)"?(?: value="([^"]*)")?', form.partition("</form>")[0])
    desk.post("/decisions", {name: unescape(value) for name, value in fields})


def options(page, name):
    menu = re.search(f'<select name="?{name}"?>(.*?)</select>', page, re.DOTALL)[1]
    return re.findall(r"value=([\w-]+)( selected)?", menu)


def test_a_figure_is_a_draft_then_published_then_corrected_then_reissued():
    archive(OPENING)
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")  # between equals, a win gains K / 2
    desk, today = AtTheDesk(), date.today()
    assert "2025-02: 2010 (+10), 1 game Draft This list is not published" in desk.text("/player", who="1")
    publish()
    assert f"2010 (+10), 1 game Published Published ({today}): 2010." in desk.text("/player", who="1")
    page = desk.page("/player", who="1")
    assert options(page, "0.month") == [("2025-03", " selected"), ("2025-02", ""), ("2025-01", "")]
    assert options(page.partition("data-switches")[2], "0.speed") == [("standard", "")]

    event("Late", "2025-01-11", "Ann Ash,Bo Birch,1-0")
    shown = AtTheDesk().text("/player", who="1")
    assert f"2 games Corrected Published ({today}): 2010. Corrected since to 2020; the list has not been" in shown
    assert "Cause: late event Late." in shown
    assert f"2025-01: 2000 Published Published ({today}): 2000." in shown
    publish("--reissue")
    story = f"2010. Then corrected. Cause: late event Late. Published again in revision 2 ({today}): 2020."
    assert story in AtTheDesk().text("/player", who="1")


def test_a_figure_that_differs_while_a_file_has_an_error_is_not_called_published():
    archive(OPENING)
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    publish()
    event("Late", "2025-01-11", "Ann Ash,Bo Birch,1-0")
    event("Faulty", "2025-01-12", "Ann Ash,Bo Birch,1-0|Ann Ash,Bo Birch,1-7x")
    assert "2020 (+20), 2 games Provisional Published" in AtTheDesk().text("/player", who="1")


def test_the_search_finds_other_spellings_and_pages_through_everybody():
    archive(NAMESAKES + "".join(f"{100 + at},Guest {at},{1499 - at},20,,\n" for at in range(200)))
    desk = AtTheDesk()

    def found(**query):
        return re.findall(r"/player\?who=[^>]*>([^<]*)", desk.page("/players", **query))

    assert found(q="Mueller") == ["Joerg Mueller", "Jörg Müller", "Jörg Müller"]
    assert found(q="Müller") == ["Jörg Müller", "Jörg Müller", "Joerg Mueller"]
    assert found(q="Guest 12") == ["Guest 12"]
    assert "101 to 200 of 205 are shown" in desk.text("/players", page=2)
    assert found(page=3) == found(page=99) == [f"Guest {at}" for at in range(195, 200)]
    assert "?q=guest&amp;page=2" in desk.page("/players", q="guest")
    suggested = desk.text("/players/suggested", who="1", q="muller")
    assert "Jörg Müller ID 2 · born 1999 · Pawns · Standard: 1800" in suggested
    assert "Rooks" not in suggested


def test_any_two_are_joined_and_what_stays_is_what_the_form_said():
    archive(NAMESAKES)
    publish()
    desk = AtTheDesk()
    page = desk.page("/player", who="Di Dale", join="Diana Hill", turned="yes")
    assert "The name Diana Hill stays. Neither has an ID." in page
    submit(desk, page, "Join them")
    page = desk.page("/player", who="Joerg Mueller", join="2")
    assert "The name Joerg Mueller and the ID 2 stay." in page
    submit(desk, page, "Join them")
    assert ratings() == {"Jörg Müller": "2000", "Joerg Mueller": "1700", "Diana Hill": "1500"}
    shown = desk.text("/player", who="Joerg Mueller", join="2")
    assert ("ID 2 · born 1999" in shown, "Join them" in shown) == (True, False)
    assert "1800 for Jörg Müller [ID 2, 1999]; 1700 for Joerg Mueller. Corrected since to 1700" in shown
    assert "Diana Hill" in desk.text("/players", q="Dale")


def test_who_is_hidden_is_shown_and_can_be_taken_back():
    archive(f"ID,Name,Rating,Born\n1,Ann Ash,2000,{date.today().year - 9}\n2,Bo Birch,2000,1970\n")
    desk = AtTheDesk()
    submit(desk, desk.page("/settings"), "Keep all minors off the public pages")
    desk.decide("Not public", player="2", reason="asked us")
    assert "as a minor" in desk.text("/player", who="1")
    assert "as a minor" not in desk.text("/player", who="2")
    assert "by name. Reason: asked us" in desk.text("/player", who="2")
    assert re.search("All minors are hidden.*Bo Birch .ID 2, 1970. asked us", desk.text("/settings"))
    submit(desk, desk.page("/player", who="2"), "Show again")
    submit(desk, desk.page("/settings"), "Show minors again")
    assert re.search("Minors are shown.*Nobody is hidden by name", desk.text("/settings"))

    answer("Not public", {"Player": "2", "Or all": "minors"})
    submit(desk, desk.page("/settings"), "Show again")
    assert re.search("All minors are hidden.*Nobody is hidden by name", desk.text("/settings"))


def test_settings_show_the_next_id_the_default_k_and_the_present_name():
    archive("ID,Name,Rating\nHC0041,Ann Ash,2000\n", "2025-01", "--id-pattern", "HC####")
    desk = AtTheDesk()
    desk.decide("Defaults", list="all", k="24")
    desk.post("/settings", {"federation": "Harbour Chess", "language": "en"})
    shown = desk.text("/settings")
    assert "IDs like HC#### (# is a digit). The next is HC0042." in shown
    assert "Standard list: 24" in shown
    assert shown.count("Harbour Chess") == 2  # the tab and the header
    assert "<b>Harbour Chess</b>" in desk.client.get("/lists").text


def test_members_tables_are_listed_with_their_rows_even_one_that_stops_the_archive():
    archive(OPENING)
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    write("archive/members/2025-02 old.csv", "ID,Name,Club\n1,Ann Ash,Rooks\n2,Bo Birch,Pawns\n")
    publish()
    write("archive/members/2025-03 new.csv", "ID,Name,Club\n1,Ann Ash,Knights\n")
    desk = AtTheDesk()
    shown = desk.text("/members", name="2025-02 old.csv")
    assert "2025-03 new.csv March 2025 1 No published list rests on it. Remove" in shown
    assert "2025-02 old.csv February 2025 2 A published list rests on it" in shown
    assert ("Bo Birch 2 Pawns" in shown, "Knights" in shown) == (True, False)
    assert options(desk.page("/members"), "month")[0][0] == "2025-03"
    Path("archive/members/2025-02 old.csv").unlink()
    assert "2 Its file is gone" in AtTheDesk().text("/members")
    write("archive/members/undated.csv", "Name\nAnn Ash\n")
    assert 'name=name value="undated.csv"' in AtTheDesk().page("/members")


def test_a_long_career_is_shown_in_pages_that_have_each_month_once():
    archive(OPENING, "2023-01")
    event("First", "2023-01-10", "Ann Ash,Bo Birch,1-0")  # between equals, a win gains K / 2
    # March 2024 lifts Bo from 1990 to 1994. 16 points ahead, Ann expects 0.52, and loses 20 * 0.52.
    event("Last", "2024-09-10", "Ann Ash,Bo Birch,0-1")
    publish()
    desk = AtTheDesk()
    newest, oldest = (desk.text("/player", who="1", page=number) for number in (1, 2))
    every_month = [f"{year}-{month:02}" for year in (2023, 2024) for month in range(1, 13)][:22]
    shown = [re.findall(r"(\d{4}-\d\d): \d{4}[^:]*? Published", text) for text in (newest, oldest)]
    assert shown == [every_month[:6:-1], every_month[6::-1]]
    assert "2024-10: 2000 (-10), 1 game" in newest
    assert "2023-02: 2010 (+10), 1 game" in oldest
    assert "events/First.csv" in oldest
    assert "events/First.csv" not in newest


def test_the_first_page_of_one_who_left_long_ago_has_their_last_games():
    archive(OPENING + "3,Cy Cedar,2000,20\n", "2021-01")
    event("First", "2021-01-10", "Ann Ash,Bo Birch,1-0")
    event("Last", "2023-09-10", "Cy Cedar,Bo Birch,0-1")
    assert "events/First.csv" in AtTheDesk().text("/player", who="1")
