"""The setting for code pages, and a single file's own."""

import io
import tomllib
from pathlib import Path

from archives import archive, listed
from desk import write

from batch.desk.app import make_app
from batch.jobs.setting_acts import code_pages_act
from batch.jobs.workplaces import Home

OPENING = "ID,Name,Rating,K\n1,Ann Ash,2000,20\n"
MATCH = "Date: 2025-01-10\nNo;Name;Rating;R1\n1;Kołodziej;1800;2w1\n2;Gęsiarz;1800;{result}\n"


def test_an_archives_setting_is_kept_in_its_own_file(officer):
    archive(OPENING, "2025-01", "--guests-join", "--code-pages", "1252")
    write("archive/events/match.csv", MATCH.format(result="1b0"), "cp1250")
    desk = officer()
    assert 'name=code_pages value="cp1252"' in desk.page("/settings")
    assert "cp1205" in desk.post("/code-pages", {"code_pages": "cp1205"}, 409)
    desk.post("/code-pages", {"code_pages": "1250, 852"})
    assert 'name=code_pages value="cp1250, cp852"' in desk.page("/settings")
    assert "Kołodziej" in desk.page("/event", name="match.csv")
    assert "Kołodziej" in listed()


def test_a_file_is_given_its_own_code_page_and_the_decision_is_undone(officer):
    archive(OPENING, "2025-01", "--code-pages", "1252")
    write("archive/events/match.csv", MATCH.format(result="1b1"), "cp1250")
    desk = officer()
    (row,) = (row for row in desk.rows("/file", name="match.csv") if "Code pages" in row)
    assert "cp1205" in desk.decide(row, 409, code_page="cp1205")
    desk.decide(row, code_page="Windows-1250")
    shown = desk.text("/file", name="match.csv")
    assert "1 Kołodziej 1800" in shown  # in the rows around the fault
    assert "Ko³odziej" not in shown
    assert "events/match.csv Code page: cp1250" in desk.text("/decisions")
    desk.decide(desk.rows("/decisions")[0], undo="")
    assert "Ko³odziej" in desk.text("/file", name="match.csv")


def test_a_new_archive_gets_the_code_pages_of_the_desks_language():
    client = make_app(Home(Path().resolve())).test_client()
    for name, typed in (("usual", ""), ("typed", "1251")):
        opening = io.BytesIO("ID;Name;Rating\n1;Лужина, Вера;2000\n".encode("cp1251")), "list.csv"
        form = {"name": name, "rules": "fide", "opening": opening, "year": "2025", "month": "01", "code_pages": typed}
        assert client.post("/new", data=form, headers={"Accept-Language": "ru"}).status_code == 200
    stored = [tomllib.loads(Path(name, "archive.toml").read_text(encoding="utf-8")) for name in ("usual", "typed")]
    assert [own["code_pages"] for own in stored] == [["cp1251", "cp866", "cp1252"], ["cp1251"]]


def test_single_events_go_by_their_language_until_code_pages_are_chosen():
    place = Home(Path().resolve()).single([("match.csv", b"")])
    place.remember({"language": "ru"})
    code_pages_act(place, ("cp1250",)).check().save()
    assert place.options().code_pages.candidates == ("cp1250",)
    code_pages_act(place, ()).check().save()
    assert place.options().code_pages.candidates == ("cp1251", "cp866", "cp1252")
