"""Earlier lists, and one federation's part of FIDE's list."""

import io
import shutil
import zipfile
from pathlib import Path

import pytest
from archives import answer, archive, event, files_read, listed
from desk import contents, problems, ratingdesk, write
from officers import Officer

from batch import Archive, ArchiveError
from batch.archive import earlier_files, list_sources
from batch.desk.app import make_app
from batch.jobs.workplaces import Home
from batch.model.months import parse_month
from batch.readers.values.written_months import month_in, months_in

OPENING = "ID,Name,Born,Rating,Games\n1,Ann Ash,1980,2350,100\n2,Bob Birch,1981,2350,100\n3,Cy Cedar,1982,1900,100\n"
TABLE = """
    Month,ID,Name,Rating
    2019-01,1,Ann Ash,2380
    2019-01,9,Old Oak,2450
    2019-05,1,Ann Ash,2410
    2019-05,2,Bob Birch,2399
    2020-01,1,Ann Ash,2360
    """


def with_history(table=TABLE, opening=OPENING, *options):
    return archive(opening, "2025-01", "--history", write("old.csv", table), *options)


def ks():
    return {name: row["k"] for name, row in listed().items()}


def play():
    event("Open", "2025-01-10", "Ann Ash,Bob Birch,1-0 | Cy Cedar,Bob Birch,0-1")


@pytest.mark.parametrize(
    "text",
    ["2019-05", "list_2019_05", "201905", "20190501", "05.2019", "May 2019", "2019 Mai", "standard_may19frl", "May-19",
     "mayo de 2019", "Май 2019", "Ratings of 1 May 2019", "2019-05-01"],
)  # fmt: skip
def test_a_month_is_read_however_it_is_written(text):
    assert month_in(text) == parse_month("2019-05")


def test_a_column_of_dates_gives_each_list_its_month():
    months = [parse_month("2020-02"), parse_month("2020-03")]
    assert months_in(["01/02/2020", "01/03/2020"]) == months_in(["02/01/2020", "03/01/2020"]) == months


def test_a_peak_of_2400_gives_k_10_and_explain_names_its_list():
    with_history()
    play()
    assert ks() == {"Ann Ash": "10", "Bob Birch": "20", "Cy Cedar": "20"}
    assert listed()["Ann Ash"]["rating"] == "2355"  # 10 x (1 - 0.5)
    text = " ".join(ratingdesk("explain", "archive", "--player", "Ann Ash").stdout.split())
    assert "2410, on the list of 2019-05 (history/standard/old.csv, D4)" in text
    assert Archive("archive").explain("Ann Ash")["listed"].tolist()[:3] == [2380, 2410, 2360]


def test_a_folder_tells_months_by_names_titles_and_subfolders():
    write("old/May 2019.csv", "ID,Name,Rating\n1,Ann Ash,2410\n")
    write("old/a.csv", "Rating list June 2019\nID,Name,Rating\n1,Ann Ash,2390\n")
    write("old/2019-07/list.csv", "ID,Name,Rating\n1,Ann Ash,2370\n")
    write("old/2019-07/rapid.csv", "ID,Name,Rating\n2,Bob Birch,2500\n")
    Archive.create("archive", write("opening.csv", OPENING), "2025-01", history="old")
    shutil.rmtree("archive/.ratingdesk-cache")
    assert Archive("archive").explain("Ann Ash")["month"].tolist()[:3] == ["2019-05", "2019-06", "2019-07"]
    assert ks()["Bob Birch"] == "20"


def test_a_peak_ends_the_opening_lists_k_with_a_warning():
    with_history(TABLE, "ID,Name,Rating,K\n1,Ann Ash,2350,20\n2,Bob Birch,2350,20\n")
    assert ks() == {"Ann Ash": "10", "Bob Birch": "20"}
    assert "Ann Ash" in problems("archive", command="list")["history-ends-k"][0]["message"]


def test_games_so_far_come_from_the_lists_that_count_them():
    table = """
        Month,ID,Name,Rating,Games
        2020-01,3,Cy Cedar,1500,12
        2024-12,1,Ann Ash,1800,12
        2024-12,2,Bob Birch,1800,45
        """
    with_history(table, "ID,Name,Born,Rating\n1,Ann Ash,1980,1800\n2,Bob Birch,1981,1800\n3,Cy Cedar,1982,1900\n")
    rows = listed()
    assert [rows[name]["k"] for name in ("Ann Ash", "Bob Birch")] == ["40", "20"]
    assert "assumed" in rows["Cy Cedar"]["k_reason"]  # he has played since, and nothing says how often


def test_a_count_on_the_newest_earlier_list_is_no_use_if_that_is_old():
    with_history(
        "Month,ID,Name,Rating,Games\n2012-01,1,Ann Ash,1700,12\n", "ID,Name,Born,Rating\n1,Ann Ash,1980,2200\n"
    )
    assert ks() == {"Ann Ash": "20"}


def test_a_published_list_cannot_be_taken_out_of_its_file():
    with_history()
    play()
    ratingdesk("publish", "archive")
    write("archive/history/standard/old.csv", "Month,ID,Name,Rating\n2019-01,1,Ann Ash,2380\n2020-01,1,Ann Ash,2360\n")
    assert "list of 2019-05" in " ".join(ratingdesk("list", "archive", status=1).output.split())


def test_a_blank_federation_is_our_own():
    opening = write("opening.csv", "ID,Name,Fed,Rating\n1,Ann Ash,IRL,2000\n2,Bob Birch,,2000\n3,Fay Far,FRA,2000\n")
    Archive.create("archive", opening, "2025-01", only_federation="IRL")
    assert set(listed()) == {"Ann Ash", "Bob Birch"}


def test_a_us_chess_floor_rests_on_an_established_peak():
    table = "Month,ID,Name,Rating,Games\n2019-01,1,Ann Ash,2050,80\n2019-01,2,Bob Birch,2050,10\n"
    with_history(
        table,
        "ID,Name,Rating,Games\n1,Ann Ash,1801,99\n2,Bob Birch,1801,99\n3,Cy Cedar,1500,99\n",
        "--rules",
        "uschess",
    )
    event("Open", "2025-01-10", "Ann Ash,Cy Cedar,0-1 | Bob Birch,Cy Cedar,0-1")
    rows = listed()
    assert (rows["Ann Ash"]["rating"], rows["Ann Ash"]["floor"], rows["Bob Birch"]["floor"]) == ("1800", "1800", "1600")


def test_somebody_only_in_the_history_is_known_on_returning():
    with_history(TABLE, OPENING, "--guests-join")
    assert "Old Oak" not in listed()
    games = "Old Oak,Ann Ash,1-0,2300,2350 | Cy Cedar,Bob Birch,0-1,1900,2350"
    event("Open", "2025-01-10", games, "White,Black,Result,WhiteElo,BlackElo")
    assert (listed()["Old Oak"]["id"], ks()["Old Oak"]) == ("9", "10")


@pytest.mark.parametrize(
    ("row", "is_doubt"),
    [
        ("2,Zed Stranger,,2450", True),  # an ID that was given again
        (",Cy Cedar,,2450", True),  # far stronger, and only the name fits
        (",Bob Birsh,,2450", True),
        (",Bob Birch,1940,2450", False),
        ("77,Bob Birch,,2450", True),  # perhaps his old ID
        ("77,Bob Birch,1940,2450", False),
    ],
)
def test_a_strangers_peak_goes_to_nobody(row, is_doubt):
    with_history(f"Month,ID,Name,Born,Rating\n2019-01,{row}\n2019-01,,Ann Ash,,2450\n")
    assert ks() == {"Ann Ash": "10", "Bob Birch": "20", "Cy Cedar": "20"}
    assert ("history-unclear" in problems("archive", command="list")) == is_doubt


@pytest.mark.parametrize(
    ("row", "code", "cell"),
    [
        ("2025-01,1,Ann Ash,2000", "bad-history", "A3"),
        ("2019-13,1,Ann Ash,2000", "bad-history", "A3"),
        (",1,Ann Ash,2000", "bad-history", "A3"),
        ("2019-02,1,Ann Ash,2o00", "unreadable-rating", "D3"),
        ("2019-01,1,Ann Ash,2000", "listed-twice", "B3"),
        ("2018-01,1,Ann Ash,2000", "bad-history", "A3"),
    ],
)
def test_a_faulty_history_is_refused_with_its_cell(row, code, cell):
    history = [
        write("2018-01.csv", OPENING),
        write("old.csv", f"Month,ID,Name,Rating\n2019-01,1,Ann Ash,2380\n{row}\n"),
    ]
    with pytest.raises(ArchiveError) as refusal:
        Archive.create("archive", write("opening.csv", OPENING), "2025-01", history=history)
    assert refusal.value.problems[["code", "location"]].to_numpy().tolist() == [[code, cell]]
    assert not Path("archive").exists()


def test_published_history_is_not_read_again_and_outlives_its_files(monkeypatch):
    with_history()
    monkeypatch.setattr(earlier_files, "read_earlier_file", None)
    play()
    answer("Not public", {"Player": "Bob Birch"})
    ratingdesk("publish", "archive", "--out", "out")
    shutil.rmtree("archive/history")
    shutil.rmtree("archive/.ratingdesk-cache")
    assert ks()["Ann Ash"] == "10"
    assert "2019-05" in ratingdesk("explain", "archive", "--player", "Ann Ash").stdout
    assert "2410 (2019-05)" in Path("out/site/players/1.html").read_text(encoding="utf-8")
    ratingdesk("export", "archive", "--out", "out/tables")
    shown = b"".join([*contents("out/site").values(), Path("out/tables/earlier-lists.csv").read_bytes()])
    assert b"Birch" not in shown and b"2399" not in shown
    assert b"Oak" not in b"".join(contents("out/site").values())


def test_history_added_later_shows_what_it_moves_and_corrects_the_next_list():
    archive(OPENING)
    play()
    ratingdesk("publish", "archive")
    published = contents("archive/published")
    assert (
        "Ann Ash, standard 2025-02: from 2360 to 2355"
        in ratingdesk("init", "archive", "--history", write("old.csv", TABLE)).output
    )
    assert contents("archive/published") == published
    assert listed("--month", "2025-03")["Ann Ash"]["correction"] == "-5"
    before = contents("archive")
    ratingdesk("init", "archive", "--history", write("2019-05.csv", OPENING), status=1)
    assert contents("archive") == before

    ratingdesk("publish", "archive", "--month", "2025-03")
    write("archive/history/standard/old.csv", TABLE.replace("2410", "2310"))
    assert listed("--month", "2025-04")["Ann Ash"]["correction"] == "5"


def fide_list(name, players, month="JAN25"):
    """`players` are (ID, name, federation, rating)."""
    if "xml" in name:
        record = "<player>\n<fideid>{}</fideid>\n<name>{}</name>\n<country>{}</country>\n"
        record += "<rating>{}</rating>\n<k>20</k>\n</player>\n"
        text = f"<playerslist>\n{''.join(record.format(*player) for player in players)}</playerslist>"
    else:
        rows = [
            ("ID Number", "Name", "Fed", "Sex", month, "K"),
            *((*player[:3], "M", player[3], 20) for player in players),
        ]
        text = "".join("{:<15}{:<61}{:<4}{:<4}{:<6}{:<3}\n".format(*row) for row in rows)
    if not name.endswith(".zip"):
        return write(name, text)
    with zipfile.ZipFile(name, "w") as packed:
        packed.writestr("players.xml", text)
    return name


WORLD = [(100001, "Ash, Ann", "IRL", 2000), (100002, "Björk, Bo", "IRL", 2000), (100003, "Far, Fay", "FRA", 2000)]


@pytest.mark.parametrize("name", ["fide.txt", "fide.xml", "fide_xml.zip"])
def test_only_one_federation_is_taken_and_kept(name):
    Archive.create("archive", fide_list(name, WORLD), "2025-01", only_federation="irl")
    assert b"Far" not in b"".join(contents("archive/opening").values())
    games = '"Ash, Ann","Far, Fay",1-0,2000,2200 | "Björk, Bo","Far, Fay",1/2,2000,2200'
    event("Open", "2025-01-10", games, "White,Black,Result,WhiteElo,BlackElo")
    # 200 points below: 0.24 is expected.
    assert {name: row["rating"] for name, row in listed().items()} == {"Ash, Ann": "2015", "Björk, Bo": "2005"}


def test_a_federation_that_nobody_has_is_refused():
    with pytest.raises(ArchiveError, match="IRE"):
        Archive.create("archive", fide_list("fide.txt", WORLD), "2025-01", only_federation="IRE")
    assert not Path("archive").exists()


def test_a_change_of_federation_keeps_the_past_and_moves_the_player(monkeypatch):
    then = fide_list("old.txt", [(100001, "Ash, Ann", "ENG", 2410), *WORLD[1:]], "MAY19")
    Archive.create("archive", fide_list("fide.txt", WORLD), "2025-01", only_federation="IRL", history=then)
    assert ks() == {"Ash, Ann": "10", "Björk, Bo": "20"}
    assert b"Far" not in Path("archive/history/standard/2019-05 old.txt").read_bytes()
    moved = [WORLD[0], (100002, "Björk, Bo", "SWE", 2000), (100003, "Far, Fay", "IRL", 2100)]
    fide_list("archive/official/2025-02.txt", moved, "FEB25")
    for _ in range(2):
        assert {name: row["status"] for name, row in listed().items()} == {
            "Ash, Ann": "active", "Björk, Bo": "dropped", "Far, Fay": "new",
        }  # fmt: skip
        monkeypatch.setattr(list_sources, "read_given_list", None)


def test_the_desk_starts_with_both():
    old = io.BytesIO(b"ID,Name,Rating\n100001,Ann Ash,2410\n"), "2019-05.csv"
    opening = io.BytesIO(fide_list("fide.txt", WORLD).read_bytes()), "fide.txt"
    form = {"name": "archive", "rules": "fide", "year": "2025", "month": "01", "only_federation": "irl"}
    client = make_app(Home(Path().resolve())).test_client()
    assert client.post("/new", data=form | {"opening": opening, "history": old}).status_code == 200
    assert ks() == {"Ash, Ann": "10", "Björk, Bo": "20"}


def test_the_desk_shows_what_history_moves_before_it_is_saved():
    archive(OPENING)
    play()
    ratingdesk("publish", "archive")
    officer, form = Officer(), {"history": (io.BytesIO(write("old.csv", TABLE).read_bytes()), "old.csv")}
    officer.page("/settings")
    assert "2355" in officer.press("/history", form).json["shown"]
    assert not Path("archive/history").exists()
    officer.post("/history", form)
    assert "2410, on the list of 2019-05" in officer.text("/player", who="1")
    assert "2450" in officer.text("/player", who="9")
    assert "standard/old.csv" in officer.text("/settings")
    officer.post("/history/remove", {"name": "history/standard/old.csv"})
    assert ks()["Ann Ash"] == "20"


def test_adding_earlier_lists_reads_no_event_again(monkeypatch):
    archive(OPENING)
    play()
    ks()
    read = files_read(monkeypatch)
    Archive("archive").add_history(write("old.csv", TABLE))
    assert (ks()["Ann Ash"], read) == ("10", [])
