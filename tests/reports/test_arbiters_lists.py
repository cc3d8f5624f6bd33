"""Lists for pairing programs. Headings, widths and positions here are those of the documented layouts."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlrd
from archives import answer, archive, event, listed
from desk import pick, problems, ratingdesk
from lxml import etree

from batch.api import Archive
from batch.jobs.lists import Choice, make_lists
from batch.readers.layouts.player_lists import read_list
from batch.readers.read_options import ReadOptions
from batch.reports.exports.arbiters_lists import LAYOUTS, arbiters_files
from batch.reports.formats.html.site_exports import export_names, export_pages
from batch.reports.style import ARBITERS_FORMATS, Style
from batch.reports.words import words

ALL = "swiss-manager,vega,fide-xml,fide-txt"
ENDINGS = ("-swiss-manager.xls", "-vega.csv", "-fide.xml", "-fide.txt")
STEM, SITE = "reports/draft-list-2025-02-standard", Path("reports/site/lists")
PUBLISHED = "reports/list-2025-02-standard"
OPENING = """ID,Name,Title,Fed,Sex,Born,Rating,K
1100001,"Żak, Łucja",WIM,POL,f,1990,2200,20
1100002,"Birch, Bo",,SWE,m,1980,2200,20
1100003,"Cedar, Cy",,ENG,m,,1800,20
"""


@pytest.fixture(autouse=True)
def one_month():
    archive(OPENING)
    event("January", "2025-01-10", "1100001,1100002,1-0", "WhiteID,BlackID,Result")


def the_list(**columns):
    (made,) = make_lists(Path("archive"), None, Choice(), None, Style()).lists
    return replace(made, players=made.players.assign(**columns))


def exported(made):
    """The four files, and the warnings' words by file."""
    found, said = [], {}
    files = arbiters_files(made, ARBITERS_FORMATS, False, found, "")
    for one in found:
        said[one.file] = said.get(one.file, "") + words(one.message)
    return files, said


def sheet(files):
    own = xlrd.open_workbook(file_contents=files["-swiss-manager.xls"]).sheet_by_index(0)
    return [dict(zip(own.row_values(0), own.row_values(row), strict=True)) for row in range(1, own.nrows)]


def lines(files, ending):
    return files[ending].decode("ascii").split("\r\n")[:-1]


def test_every_format_has_a_layout():
    assert tuple(LAYOUTS) == ARBITERS_FORMATS


def test_swiss_manager():
    files, said = exported(the_list())
    assert sheet(files)[0] == {
        "ID_No": "1100001", "Name": "Żak, Łucja", "Sex": "f", "Fed": "POL", "Clubnumber": "", "ClubName": "",
        "Birthday": "19900000", "Rtg_Nat": 2210, "Fide_No": 1100001, "Rtg_Int": 2210, "Title": "WIM", "K": 20,
    }  # fmt: skip
    assert (pick(sheet(files)[2], "Sex", "Birthday"), said) == (("", ""), {})


def test_vega():
    assert lines(exported(the_list())[0], "-vega.csv")[:2] == [
        "NAME;COUNTRY;BIRTHDAY;GENDER;TITLE;IDFIDE;ELOFIDE;IDNAT;ELONAT;KCOEFF",
        "Zak Lucja;POL;01011990;f;WIM;1100001;2210;0;2210;20",
    ]


@pytest.mark.parametrize(("speed", "letter", "at"), [("standard", "S", 114), ("rapid", "R", 127), ("blitz", "B", 140)])
def test_fides_text(speed, letter, at):
    head, *rows = lines(exported(replace(the_list(status="inactive"), speed=speed))[0], "-fide.txt")
    values = {1: "1100001", 16: "Zak, Lucja", 77: "POL", 81: "F", 85: "WIM", 90: "WIM", 153: "1990", 159: "wi"}
    wanted = [" "] * 162
    for column, text in (values | {at: "2210", at + 6: "1", at + 10: "20"}).items():
        wanted[column - 1 : column - 1 + len(text)] = text
    assert rows[0] == "".join(wanted)
    assert (len(head), head.index(f"{letter}Rtng") + 1, rows[2][152:]) == (162, at, "0000  i   ")


def test_fides_xml():
    root = etree.fromstring(exported(the_list())[0]["-fide.xml"])
    assert (root.tag, [player.tag for player in root]) == ("playerslist", ["player"] * 3)
    assert " ".join(f"{child.tag}={child.text or ''}" for child in root[0]) == (
        "fideid=1100001 name=Żak, Łucja country=POL sex=F title=WIM w_title=WIM o_title= rating=2210 games=1 k=20 "
        "rapid_rating= rapid_games= rapid_k= blitz_rating= blitz_games= blitz_k= birthday=1990 flag=w"
    )


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_archive_opens_from_each_file(ending):
    ratingdesk("list", "archive", "--format", ALL)
    keys = ("rating", "k", "title", "federation", "born")
    before = {key: pick(row, *keys) for key, row in listed(key="id").items()}
    Path("archive").rename("first")
    ratingdesk("init", "archive", "--opening", STEM + ending, "--month", "2025-02")
    after = listed(key="id")
    assert {key: pick(row, *keys) for key, row in after.items()} == before
    assert after["1100001"]["sex"] == "f"
    assert after["1100002"]["name"].replace(",", "") == "Birch Bo"


@pytest.mark.parametrize("ending", ["-fide.xml", "-fide.txt"])
def test_a_rapid_list_is_read_back_as_rapid(ending):
    (path := Path(f"list{ending}")).write_bytes(exported(replace(the_list(), speed="rapid"))[0][ending])
    (found,) = read_list(path, ReadOptions())
    assert found.players(np.arange(3), "rapid")[0]["rapid"].tolist() == [2210, 2190, 1800]


def test_a_national_rating_is_not_passed_off_as_fides():
    files, _ = exported(the_list(id=["7", "8", "A9"], fide_id=["1100001", "", ""], club="Łódź"))
    assert [pick(row, "ID_No", "Fide_No", "Rtg_Nat", "Rtg_Int", "ClubName") for row in sheet(files)[:2]] == [
        ("7", 1100001, 2210, "", "Łódź"),
        ("8", "", 2190, "", "Łódź"),
    ]
    assert [line.split(";")[5:9] for line in lines(files, "-vega.csv")[1::2]] == [
        ["1100001", "0", "7", "2210"],
        ["0", "0", "A9", "1800"],
    ]


def test_an_archive_of_national_ids_is_national_though_nobody_has_fides():
    archive(OPENING, "2025-02", "--ids", "national", folder="other")
    ratingdesk("publish", "other", "--format", "vega", "--arbiters-lists-on-site")
    for file in (f"{PUBLISHED}-vega.csv", SITE / "standard-vega.csv"):
        assert Path(file).read_text().splitlines()[1].endswith(";0;0;1100001;2200;20")


def test_other_rules_make_a_list_national_and_may_have_no_k():
    archive(OPENING, "2025-02", "--rules", "glicko2", folder="other")
    ratingdesk("list", "other", "--format", ALL)
    assert Path(f"{STEM}-vega.csv").read_text().splitlines()[1].endswith(";0;0;1100001;2200;0")


def test_what_is_too_long_is_reported_and_no_id_is_cut():
    ids = ["123456789", "1234567890123456", "3"]
    files, said = exported(the_list(id=ids, name=["N" * 70, "Bo", "Cy"], club="C" * 36, k=[20, 20, 100], title="NM"))
    assert [row["ID_No"] for row in sheet(files)] == ids
    assert pick(sheet(files)[0], "Name", "ClubName", "Title") == ("N" * 32, "C" * 35, "")
    assert [line.split(";")[5] for line in lines(files, "-vega.csv")[1:]] == ids
    assert lines(files, "-vega.csv")[1].startswith("N" * 30 + ";")
    assert [line[:15].strip() for line in lines(files, "-fide.txt")[1:]] == [ids[0], "", "3"]
    assert {len(line) for line in lines(files, "-fide.txt")} == {162}
    assert "The ID does not fit this layout, and is left out for 1 player: Bo." in said["-fide.txt"]
    assert all(part in said["-vega.csv"] for part in ("name is cut to 30", "FIDE ID has more than the 8", "The K does"))
    assert all(part in said["-swiss-manager.xls"] for part in ("club is cut to 35", "ID has more than the 10", "title"))


def test_names_stay_text():
    files, _ = exported(the_list(name=["=1+1", 'A;"B"\r\nC\x00；D', "<b>&{0}"]))
    assert sheet(files)[0]["Name"] == "=1+1"
    assert [line.split(";")[0] for line in lines(files, "-vega.csv")[1:]] == ["'=1+1", "A B C D", "<b>&{0}"]
    assert [len(line) for line in lines(files, "-fide.txt")] == [162] * 4
    assert etree.fromstring(files["-fide.xml"])[2].findtext("name") == "<b>&{0}"


def test_dropped_players_are_left_out():
    assert len(sheet(exported(the_list(status=["active", "dropped", "new"]))[0])) == 2
    files, said = exported(the_list(status="dropped"))
    assert (sheet(files), len(lines(files, "-vega.csv")), said) == ([], 1, {})


def test_a_list_beyond_a_sheets_rows_has_no_workbook():
    made, found = the_list(), []
    full, over = (replace(made, players=made.players.iloc[np.zeros(rows, int)]) for rows in (65_535, 65_536))
    assert list(arbiters_files(over, ["swiss-manager", "vega"], False, found, "")) == ["-vega.csv"]
    assert [one.message.code for one in found] == ["does-not-fit.rows"]
    assert ("swiss-manager" in export_names(full), "swiss-manager" in export_names(over)) == (True, False)


def test_the_formats_mix_with_the_usual_ones_except_on_rate():
    ratingdesk("list", "archive", "--format", "csv,vega")
    assert sorted(Path("reports").glob("draft-*")) == [Path(f"{STEM}-vega.csv"), Path(f"{STEM}.csv")]
    ratingdesk("rate", "archive/events", "--format", "vega", status=2)
    Archive("archive").publish(formats="fide-txt")
    assert Path(f"{PUBLISHED}-fide.txt").exists()


def test_the_command_warns():
    archive(f"ID,Name,Rating,K\n1,{'Long' * 8} Name,2000,20\n", folder="other")
    (found,) = problems("other", "--format", "vega", "--out", "out", command="list")["does-not-fit"]
    assert (found["severity"], Path(found["file"]).name) == ("warning", "draft-list-2025-01-standard-vega.csv")


def test_the_site_offers_the_current_list_without_hidden_players():
    ratingdesk("remember", "--arbiters-lists-on-site")
    ratingdesk("publish", "archive", "--format", ALL)
    for ending in ENDINGS:
        assert (SITE / f"standard{ending}").read_bytes() == Path(PUBLISHED + ending).read_bytes()
        assert f'href="standard{ending}"' in (SITE / "standard.html").read_text(encoding="utf-8")
    assert "vega" not in (SITE / "2025-02-standard.html").read_text(encoding="utf-8")
    assert len(list(SITE.glob("*vega*"))) == 1
    answer("Not public", {"Player": "1100003"})
    ratingdesk("publish", "archive")
    ratingdesk("list", "archive", "--format", ALL, "--public")
    for path in (
        Path(stem + ending)
        for stem in (STEM, f"{SITE}/standard", "reports/for-arbiters/standard")
        for ending in ENDINGS
    ):
        assert (b"Birch" in path.read_bytes(), b"Cedar" in path.read_bytes()) == (True, False)


def test_the_sites_stamps_follow_what_is_exported():
    made = the_list()
    same, other = (replace(made, players=made.players.assign(**one)) for one in ({"change": pd.NA}, {"club": "A"}))
    assert export_pages(made, "").stamps == export_pages(same, "").stamps != export_pages(other, "").stamps
