"""What a club meets in a season at the desk."""

import io
from pathlib import Path

import pytest
from archives import archive, event, listed
from desk import problems, ratingdesk, write
from officers import AtTheDesk

OPENING = "ID,Name,Rating,K\n1,Ann Ash,2000,20\n2,Bob Birch,2000,20\n3,Cy Cedar,2000,20\n"
WITH_RATINGS = "White,WhiteElo,Black,BlackElo,Result"


def publish():
    ratingdesk("publish", "archive", "--format", "csv")


def test_a_default_k_after_publishing_ends_the_questions_and_holds_from_the_next_list():
    archive("Name,Rating\nAnn Ash,2000\nBob Birch,2000\n")
    event("Winter", "2025-01-10", "Ann Ash,Bob Birch,1-0")
    publish()
    officer = AtTheDesk()
    assert len(officer.asked("Players")) == 2
    officer.rule("Defaults", k="30")
    assert officer.asked("Players") == []
    found = problems("archive", command="list")
    assert "k-assumed" not in found
    assert "keeps the K that was assumed for 2 players" in found["default-k-later"][0]["message"]
    event("Thaw", "2025-02-10", "Ann Ash,Bob Birch,1-0")
    assert listed()["Ann Ash"]["rating"] == "2024"  # 2010, and then 0.47 at K 30


def test_an_absurd_default_k_is_asked_about_before_publishing():
    archive(OPENING, "2025-01", "--default-k", "200")
    event("Winter", "2025-01-10", "Ann Ash,Bob Birch,1-0")
    officer = AtTheDesk()
    assert "A default K of 200 is unusual" in officer.text("/questions")
    ratingdesk("publish", "archive", "--format", "csv", status=1)
    officer.answer("Confirmations", decision="yes")
    publish()


def test_who_is_shows_the_newest_rating_and_the_event_then_has_the_right_name():
    archive(OPENING)
    event("Winter", "2025-01-10", "Bob Birch,1950,Ann Ash,2000,1-0", WITH_RATINGS)
    event("Thaw", "2025-02-10", "Bob Birtch,1960,Cy Cedar,2000,1-0", WITH_RATINGS)
    officer = AtTheDesk()
    assert "Bob Birch ID 2 Rating 2010" in officer.text("/questions")
    officer.answer("Identities", decision="same as 1")
    page = officer.text("/event", name="Thaw.csv")
    assert ("Bob Birch In the file: Bob Birtch" in page, page.count("Birtch")) == (True, 1)


def test_files_shows_the_start_that_was_answered():
    archive(OPENING)
    write("archive/events/open.csv", "Open\nDate: 2025-01-10\nNo,Name,R1\n1,Bob Birch,2w1\n2,Ann Ash,1b0\n")
    officer = AtTheDesk()
    officer.rule("Events", event="Open", start="2025-01-17")
    assert "2025-01-17" in officer.text("/files")
    publish()
    assert "2025-01-17" in officer.text("/files")
    assert "2025-01-17" in AtTheDesk().text("/files")


def test_untitled_lists_of_games_are_told_apart_by_their_dates():
    archive(OPENING)
    write("archive/events/secret.csv", "Date,White,Black,Result\n2025-01-10,Ann Ash,Bob Birch,1-0\n")
    write("archive/events/private.csv", "Date,White,Black,Result\n2025-02-17,Cy Cedar,Bob Birch,1-0\n")
    publish()
    index = Path("reports/site/events/index.html").read_text(encoding="utf-8")
    shown = ("Rated games from 2025-01-10", "Rated games from 2025-02-17", "2025-02-rated-games.html")
    assert all(text in index for text in shown)
    assert not any(name in index for name in ("secret", "private"))


@pytest.mark.parametrize(
    ("path", "form", "field"),
    [
        ("/settings", {"federation": "Isle", "language": "en"}, "logo"),
        ("/decisions", {"row.0": '["Defaults", null]', "0.k": "many"}, "0.k_file"),
    ],
)
def test_a_refused_form_leaves_no_upload_but_keeps_an_earlier_one(path, form, field):
    archive(OPENING)
    earlier = {write(f"archive/{folder}/old.csv", OPENING) for folder in ("settings", "lists")}
    officer = AtTheDesk()
    officer.page("/")
    for name in ("new.csv", "old.csv"):
        officer.post(path, form | {field: (io.BytesIO(OPENING.encode()), name)}, status=409)
    assert {*Path("archive").rglob("old.csv"), *Path("archive").rglob("new.csv")} == earlier
