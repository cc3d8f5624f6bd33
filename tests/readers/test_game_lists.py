"""Game lists, pairing lists and PGN."""

import pytest
from as_read import figures_read, problems_read
from desk import players, printed, problems, write
from invented_event import (
    FIGURES,
    GAMES,
    NAMES,
    OTHER_SIDE,
    RATINGS,
    as_csv,
    as_html,
    as_pgn,
    as_xlsx,
    figures,
    game_list,
    pgn_game,
    save,
)  # fmt: skip


def rounds(header, row):
    rows = [["Spring Open"]]
    for number in (1, 2, 3):
        rows += [[f"Round {number} on 2025/04/0{number} at 10:00"], header]
        games = [game[1:] for game in GAMES if game[0] == number]
        rows += [row(board, w, b, f"{mark} - {OTHER_SIDE[mark]}") for board, (w, b, mark) in enumerate(games, 1)]
    return rows


def seat(number):
    return NAMES[number - 1], RATINGS[NAMES[number - 1]]


def test_pasted_pairing_list():
    header = ["Bo.", "No.", "", "White", "Rtg", "Pts.", "Result", "Pts.", "", "Black", "Rtg", "No."]
    rows = rounds(header, lambda board, w, b, result: [board, w, "", *seat(w), 1, result, 1, "", *seat(b), b])
    assert figures_read(save(as_csv(rows, "\t"))) == FIGURES


def nested_name(text):
    return f'<table><tr><td><div class="FarbewT"></div></td><td>{text}</td></tr></table>' if "," in text else text


@pytest.mark.parametrize("container", [as_xlsx, lambda rows: as_html(rows, nested_name)])
def test_team_board_pairings(container):
    header = ["Bo.", 1, "Rooks", "Rtg", "-", 2, "Pawns", "Rtg", "2½ : ½"]
    rows = rounds(header, lambda board, w, b, result: [f"1.{board}", "", *seat(w), "-", "FM", *seat(b), result])
    file = save(container(rows))
    assert figures_read(file) == FIGURES
    assert {(game["round"], game["colour"]) for game in printed("games", file)} == {("1", ""), ("2", ""), ("3", "")}


@pytest.mark.parametrize("blank_side", [",1700,", ",,77", "?,,"])
def test_played_game_with_a_missing_name(blank_side):
    file = write("g.csv", f"White,WhiteElo,Black,BlackElo,BlackID,Result\nA,1800,B,1700,5,1-0\nA,1800,{blank_side},1-0")
    assert problems_read(file)["unreadable-name"][0] == "C3"


def test_empty_seat_is_a_bye():
    file = save([*game_list(), [4, NAMES[0], 2000, "", "", "1-0"], [4, NAMES[1], 1950, "bye", 0, "1"]])
    assert figures_read(file) == FIGURES
    assert len(problems(file)["opponent-missing"]) == 1


def test_players_known_only_by_id():
    file = write("g.csv", "WhiteID,BlackID,WhiteElo,BlackElo,Result\n11,12,1800,1800,1-0\n")
    assert figures_read(file) == {"11": (1, 1, 0.5, 10), "12": (1, 0, 0.5, -10)}


@pytest.mark.parametrize(
    ("second", "warned"),
    [
        ("2,Ekland Pia,Cy Young", True), ("2,Pia Eklnud,Cy Young", True), ("2,Eklund P,Cy Young", True),
        (",Ekland Pia,Cy Young", True), ("1,Ekland Pia,Cy Young", False), (",Ekland Pia,Eklund Pia", False),
        ("2,Eklund Tor,Cy Young", False), ("2,Guest 2,Cy Young", False), ("2,PIA EKLUND,Cy Young", False),
    ],
)  # fmt: skip
def test_misspelt_name(second, warned):
    file = write("g.csv", f"Round,White,Black,Result,WhiteElo\n1,Eklund Pia,Guest 1,1-0,1700\n{second},1-0,1700")
    assert ("similar-names" in problems(file)) == warned


@pytest.mark.parametrize(
    ("heading", "usual", "odd"),
    [
        ("Notes", "", "forfeited when his phone rang"),
        ("Status", "time forfeit", "one player is unrated"),
        ("Setup", "", "default"),
    ],
)
def test_other_column_speaks_against_a_game(heading, usual, odd):
    header, *rows = game_list()
    rows = [[*header, heading], *([*row, usual] for row in rows)]
    assert "doubtful-game" not in problems_read(save(rows))
    rows[2][-1] = odd
    assert problems_read(save(rows))["doubtful-game"] == ["G3"]


def test_decimal_comma_split_by_the_delimiter_is_no_loss():
    file = write("g.csv", "White,Black,WhiteElo,BlackElo,Result\nA,B,1800,1700,1\nC,B,1800,1700,0,5\n")
    assert problems(file, status=1)["unreadable-result"][0]["location"] == "E3"


def test_pgn_without_a_whole_tag():
    assert "no-games" in problems(save(b'[White "Ann'), status=1)


def test_paired_twice_in_a_round():
    rows = game_list()
    rows[4][0] = 1
    assert "paired-twice" in problems(save(rows), status=1)
    assert "paired-twice" in problems(save([*game_list(), game_list()[1]]), status=1)


@pytest.mark.parametrize(
    "tags", [{"TimeControl": "180+2"}, {"Event": "Spring Open Playoff"}, {"Round": "TB 1"}, {"Variant": "Chess960"}]
)
def test_play_off_is_left_out_and_reported(tags):
    main = as_pgn() if "TimeControl" not in tags else as_pgn().replace(b"[Date", b'[TimeControl "5400+30"]\n[Date')
    file = save(main + pgn_game(NAMES[0], NAMES[4], "1-0", **{"Round": 4} | tags).encode())
    assert figures(file, "--speed", "standard") == FIGURES
    assert "other-speed" in problems_read(file)


def test_unmarked_play_off_gets_a_warning():
    assert "possible-play-off" not in problems_read(save(as_pgn()))
    assert "possible-play-off" in problems_read(save(as_pgn() + pgn_game(NAMES[0], NAMES[4], "1-0", Round=4).encode()))


@pytest.mark.parametrize("round_tag", ["{}", "1.{}", "?"])
def test_match(round_tag):
    pairs = [NAMES[:2], NAMES[1::-1]] * 2
    games = [pgn_game(*pair, "1-0", Round=round_tag.format(at)) for at, pair in enumerate(pairs, 1)]
    assert players(save("".join(games).encode()))[NAMES[0]]["points"] == "2"


def test_pgn_result_that_contradicts_the_moves():
    assert "sides-disagree" in problems(save(as_pgn().replace(b"e5 1-0", b"e5 0-1", 1)), status=1)


def test_pgn_with_a_broken_tag():
    assert "unreadable-tag" in problems(save(as_pgn().replace(b'"1-0"]', b'"1-0', 1)), status=1)
