"""Until a list is published, it is read as the settings and the other lists now say, whatever was kept of it."""

import re
from pathlib import Path

from archives import answer, archive, event, listed, ratings
from desk import ratingdesk, write

from batch.archive import given_lists

SETTINGS = Path("archive/archive.toml")
BOTH = "Name,FIDE rating,National rating\nAnn Abel,2000,1500\nBob Best,1900,1450\nCy Cole,1800,1600\n"
IRISH = "ID,Name,Fed,Rating\n1,Ann Abel,IRL,2000\n2,Bob Best,IRL,1900\n"


def choose_national():
    SETTINGS.write_text('ratings = "national"\n' + SETTINGS.read_text())


def test_the_kind_of_rating_can_be_changed_after_a_decision():
    archive(BOTH)
    answer("Not public", {"Player": "Cy Cole"})
    assert ratings()["Ann Abel"] == "2000"
    choose_national()
    assert ratings()["Ann Abel"] == "1500"
    ratingdesk("publish", "archive", "--format", "csv")
    assert ratings()["Ann Abel"] == "1500"


def test_a_published_opening_list_stays_as_it_was_read():
    archive(BOTH)
    event("Cup", "2025-01-10", "Bob Best,Cy Cole,1-0")
    ratingdesk("publish", "archive", "--format", "csv")
    choose_national()
    assert ratings()["Ann Abel"] == "2000"


def test_a_federations_list_is_read_in_the_code_page_that_is_set_now():
    archive(IRISH, "2025-01", "--only-federation", "IRL")
    write("archive/opening/standard.csv", IRISH.replace("Ann Abel", "Иванов Иван"), "cp1251")
    for page in ("cp1252", "cp1251"):
        SETTINGS.write_text(re.sub("(?m)^code_pages.*", f'code_pages = ["{page}"]', SETTINGS.read_text()))
        assert "Иванов Иван".encode("cp1251").decode(page) in ratings()


def test_a_player_who_transfers_brings_the_peak_from_an_earlier_list():
    earlier = write("2020-01.csv", IRISH + "3,Cy Cole,GER,2450\n")
    archive(IRISH, "2025-01", "--only-federation", "IRL", "--history", earlier)
    assert "Cy Cole" not in listed()
    write("archive/official/2025-02.csv", IRISH + "3,Cy Cole,IRL,2300\n")
    assert listed()["Cy Cole"]["k"] == "10"  # B.02 8.3.3


def test_the_federations_own_list_is_taken_whole_however_large(monkeypatch):
    monkeypatch.setattr(given_lists, "LARGEST_TAKEN_WHOLE", 1)
    archive(IRISH, "2025-01", "--only-federation", "IRL")
    write("archive/official/2025-02.csv", "ID,Name,Rating\n1,Ann Abel,2000\n3,Cy Cole,1800\n")
    assert ratings()["Cy Cole"] == "1800"


def test_lists_may_be_in_a_folder_that_is_named_for_a_season():
    archive(IRISH)
    write("archive/official/2024-25/2025-03.csv", IRISH.replace("2000", "2020"))
    assert (listed()["Ann Abel"]["month"], ratings()["Ann Abel"]) == ("2025-03", "2020")
