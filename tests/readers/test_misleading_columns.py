"""Figures that are not what they seem: the opponent's rating, a later one, a server's, and a clock in seconds."""

import shutil
from pathlib import Path

import pytest
from archives import archive, listed
from as_read import events_read, problems_read
from desk import pick, players, problems, write

FILES = Path(__file__).parent / "files"
SWISS_CHESS = FILES / "swisschess-folder"
SEVILLA = Path(__file__).parents[1] / "inbox/layouts/sevilla-initial-rating"


def ratings(*arguments):
    return {name.split()[0]: row["rating"] for name, row in players(*arguments).items()}


def test_a_swiss_chess_folder_takes_its_start_list():
    expected = {"Runa": "2310", "Gernot": "2050", "Adelheid": "1920", "Ulf": "1780", "Hedda": "1640", "Korbin": "1510"}
    assert ratings(SWISS_CHESS) == expected | {"Sunna": ""}
    assert players(SWISS_CHESS)["Runa Eibenhorst"]["title"] == "FM"
    assert players(SWISS_CHESS)["Ulf Binsenthal"]["title"] == ""


def test_pairings_by_alphabet_are_no_start_list_even_for_want_of_one():
    shutil.copytree(SWISS_CHESS, "site", ignore=shutil.ignore_patterns("*teil*"))
    assert "no-ratings" in problems("site", status=1)
    assert "no-ratings" in problems("site", "--list", SWISS_CHESS / "herbstpokal-apaar-r1.html", status=1)


def test_a_team_ranking_alone_is_no_event():
    (found,) = problems(SWISS_CHESS / "herbstpokal-mannrang.html", status=1)["no-games"]
    assert "ranks teams" in found["message"]


GAME = "White,Black,Result\nAnn Ash,Bo Birch,1-0\n"


@pytest.mark.parametrize(
    "text",
    [
        "Name,Rating,Opponent,Rating\nAnn Ash,1900,Bo Birch,1700\nBo Birch,1700,Ann Ash,1900\n",
        "Name,Rating,Name,FIDE rating\nAnn Ash,1900,Bo Birch,1700\nBo Birch,1700,Ann Ash,1900\n",
        "Player,Name,Rating\nAnn Ash,Ann Ash,1900\nBo Birch,Bo Birch,1700\n",
        "Name,Club,Name,Rating\nAnn Ash,7,Rooks,1900\nBo Birch,8,Pawns,1700\n",
    ],
)
def test_a_second_name_ends_a_list_only_if_it_is_the_opponents(text):
    assert ratings(write("game.csv", GAME), "--list", write("list.csv", text)) == {"Ann": "1900", "Bo": "1700"}


@pytest.mark.parametrize(
    "arguments",
    [
        [SEVILLA],
        [SEVILLA / "Grp1-Rd3.html"],
        [SEVILLA / "Grp1-GFile.html", "--list", SEVILLA / "Grp1-PLst.html"],
        [SEVILLA / "Grp1-GFile.html", "--list", SEVILLA / "Grp1-Layout1.html"],
    ],
)
def test_sevillas_initial_rating(arguments):
    assert pick(ratings(*arguments), "Tamsin", "Zeke", "Rory") == ("900", "850", "600")
    assert "ratings-after-play" not in problems(*arguments)


def test_a_sevilla_ranking_without_it_gets_a_warning():
    page = (SEVILLA / "Grp1-Rd3.html").read_text(encoding="utf-8").replace("IRtg", "Other")
    assert "ratings-after-play" in problems(write("round.html", page))


def test_swiss_managers_irtg_is_still_the_international_rating():
    start_list = write("list.csv", "Rank,Name,IRtg,NRtg\n1,Ann Ash,1900,1850\n2,Bo Birch,1700,1650\n")
    arguments = (write("game.csv", GAME), "--list", start_list)
    assert (ratings(*arguments)["Ann"], ratings(*arguments, "--ratings", "national")["Ann"]) == ("1900", "1850")


def test_a_servers_ratings_are_used_with_a_warning():
    file = FILES / "online-ratings.pgn"
    assert ratings(file)["quint77"] == "2150"
    assert "played online" in problems(file)["not-fide-ratings"][0]["message"]
    assert "not-fide-ratings" not in problems(file, "--rules", "elo")


@pytest.mark.parametrize(
    ("tags", "is_online"),
    [
        ({"Site": "Chess.com"}, True),
        ({"Link": "https://www.chess.com/game/live/1"}, True),
        ({"Event": "Rated Blitz game"}, True),
        ({"Termination": "ann_a won by resignation"}, True),
        ({"Site": "https://lichess.org/broadcast/open/round-1/a/b"}, False),
        ({"Site": "chess.com INT", "WhiteFideId": "990000101"}, False),
        ({"Event": "Chess.com Isle of Man Open", "Site": "Douglas"}, False),
    ],
)
def test_signs_of_a_server_in_pgn_and_in_a_table(tags, is_online):
    tags = tags | {"White": "Ann", "Black": "Bo", "Result": "1-0", "WhiteElo": "1900", "BlackElo": "1700"}
    pgn = write("game.pgn", "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + "\n1. e4 1-0\n")
    table = write("game.csv", ",".join(tags) + "\n" + ",".join(tags.values()) + "\n")
    assert ["not-fide-ratings" in problems(file) for file in (pgn, table)] == [is_online, is_online]


def test_a_server_as_the_place_of_a_crosstable():
    table = "Swiss\nSite: https://lichess.org/swiss/a\nNo,Name,Rating,R1\n1,Ann,1900,2w1\n2,Bo,1700,1b0\n"
    assert "not-fide-ratings" in problems(write("swiss.csv", table))


def clocked(*controls, site=""):
    rows = [f"2025-06-02,Ann,Other {n},1-0,1800,1800,{one},{site}\n" for n, one in enumerate(controls)]
    return write("games.csv", "Date,White,Black,Result,WhiteElo,BlackElo,TimeControl,Site\n" + "".join(rows))


def speed_of(file):
    return [info.speed for info in events_read(file).infos]


@pytest.mark.parametrize(
    ("controls", "site", "speeds"),
    [
        (["120+1"], "", ["blitz"]),
        (["300", "180", "60"], "", ["blitz"]),
        (["300", "300", "120+1", "900+10"], "", ["blitz", "rapid"]),
        (["300", "300", "1/259200"], "", ["blitz", "standard"]),
        (["180"], "Chess.com", ["blitz"]),
        (["60+5", "600"], "lichess.org", ["blitz"]),
        (["15+10"], "lichess.org", ["rapid"]),
        (["90+30", "90+30", "15+10", "3+2"], "", ["standard", "blitz", "rapid"]),
        (["5400+30", "90+30"], "", ["standard"]),
        (["120+30"], "", ["standard"]),
    ],
)
def test_a_column_of_time_controls_has_one_unit(controls, site, speeds):
    assert speed_of(clocked(*controls, site=site)) == speeds


def test_a_unit_that_nothing_tells_is_an_assumption():
    assert "minutes or seconds" in problems(clocked("180"))["speed-assumed"][0]["message"]
    assert "speed-assumed" not in problems(clocked("180"), "--speed", "standard")


@pytest.mark.parametrize("controls", [("120+1", "300", "600"), ("300", "600", "180")])
def test_fide_rates_no_game_of_three_minutes(controls):
    """Rapid and Blitz 1.1. Each of the two other wins against an equal is worth 10 at K 20."""
    tags = '[Event "Live Chess"]\n[Date "2025.06.02"]\n[White "Ann"]\n[WhiteElo "1800"]\n[BlackElo "1800"]\n'
    games = [
        f'{tags}[Black "B{n}"]\n[TimeControl "{one}"]\n[Result "1-0"]\n\n1. e4 1-0\n\n'
        for n, one in enumerate(controls)
    ]
    for file in (clocked(*controls), write("games.pgn", "".join(games))):
        assert players(file, "--k", 20)["Ann"]["new_rating"] == "1820"
        assert players(file, "--k", 20, "--rules", "elo")["Ann"]["new_rating"] == "1830"
        assert "1 game with 3 minutes or less" in problems(file)["time-too-short"][0]["message"]


def test_a_players_games_from_chess_com_reach_an_archive_at_their_speeds():
    file = FILES / "online-games-clock-in-seconds.xlsx"
    assert speed_of(file) == ["blitz", "rapid"]
    assert "not-fide-ratings" in problems(file)
    archive(
        "Name,Rating,K\nAnn,1800,20\n" + "".join(f"Other {n},1800,20\n" for n in range(3)),
        "2025-06",
        "--speed",
        "blitz",
    )
    shutil.copy(clocked("120+1", "300", "600"), "archive/events")
    assert listed()["Ann"]["rating"] == "1820"


@pytest.mark.parametrize("other", ["Rating (new)", "Elo (performance)", "Rating (rapid)"])
def test_brackets_tell_which_rating_a_column_has(other):
    file = write("open.csv", f"No,Name,{other},Rating (May),R1\n1,Ann,1807,1800,2w1\n2,Bob,1693,1700,1b0\n")
    assert events_read(file).players["rating"].tolist() == [1800, 1700]


def four_players(header, row):
    """A round robin that ends 3, 2, 1, 0, with a performance for each player and a rating in another order."""
    players = [
        (1, "Ann Ash", "4w1,3b1,2w1", 2500, 1700),
        (2, "Bob Bay", "3w1,4b1,1b0", 1850, 1900),
        (3, "Cy Cox", "2b0,1w0,4w1", 1610, 1600),
        (4, "Dan Day", "1b0,2w0,3b0", 930, 1800),
    ]
    rows = [
        f"{no},{name}," + row.format(rounds=rounds, performance=performance, rating=rating)
        for no, name, rounds, performance, rating in players
    ]
    return write("open.csv", "\n".join([f"No,Name,{header}", *rows]) + "\n")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("R1,R2,R3,+/-,Rating", "{rounds},+12,{rating}"),
        ("R1,R2,R3,Elo,Elo change", "{rounds},{rating},-3"),
        ("Teljesítmény,R1,R2,R3", "{performance},{rounds}"),
    ],
)
def test_numbers_that_may_follow_the_results_are_asked_about(header, row):
    assert "reading-unproved" in problems_read(four_players(header, row))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("R1,R2,R3,Rating", "{rounds},{rating}"),
        ("Rating,R1,R2,R3,+/-", "{rating},{rounds},+12"),
        ("Styrka,R1,R2,R3", "{rating},{rounds}"),
        ("Elo-Perf,Styrka,R1,R2,R3", "{performance},{rating},{rounds}"),
    ],
)
def test_plain_start_ratings_need_no_question(header, row):
    assert events_read(four_players(header, row)).players["rating"].tolist() == [1700, 1900, 1600, 1800]


@pytest.mark.parametrize("heading", ["Perf. rating", "Neue DWZ", "NewElo", "Turnierleistung"])
def test_an_unknown_heading_with_a_word_for_after_play_has_no_ratings(heading):
    assert events_read(four_players(f"{heading},R1,R2,R3", "{rating},{rounds}")).players["rating"].isna().all()


def test_the_officer_may_say_that_ratings_after_the_rounds_are_those_at_the_start():
    file = four_players("R1,R2,R3,+/-,Rating", "{rounds},+12,{rating}")
    for answer in ({"columns": {"Rating": "rating"}}, {"accept_reading": True}):
        assert events_read(file, **answer).players["rating"].tolist() == [1700, 1900, 1600, 1800]


def test_given_names_in_a_list_of_members_are_no_winners():
    members = [("aash", "Ann Ash"), ("bbay", "Bob Bay"), ("ccox", "Cy Cox"), ("dday", "Dan Day")]
    rows = "".join(f"{login},{name},1800,{name.split()[0]}\n" for login, name in members)
    assert set(problems_read(write("members.csv", "Login,Name,Rating,Known as\n" + rows))) == {"not-an-event"}
