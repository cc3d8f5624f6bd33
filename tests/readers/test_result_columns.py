"""Game lists that tell a result in more than one column, or not from White's side."""

from pathlib import Path

import pytest
from as_read import events_read, problems_read
from desk import players, write

from batch.readers.file_events import read_events
from batch.readers.read_options import ReadOptions


def sheet(text, name="games.csv"):
    return write(name, text.replace(" | ", "\n") + "\n")


def results(file, **options):
    """Ann's outcome against each of her opponents."""
    events = events_read(file, **options)
    names = events.players["name"]
    sides = events.games[events.games["player"].map(names).str.startswith("Ann")]
    return dict(zip(sides["opponent"].map(names), sides["outcome"], strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "White,Black,Winner,Result | Bob,Ann,Ann,Win | Ann,Cy,,Draw | Ann,Dan,Dan,Win",
        "White,Black,Winner,Result | Bob,Ann,Ann,Checkmate | Ann,Cy,,Stalemate | Ann,Dan,Dan,Timeout",
        "White,Black,Result,Winner,Loser | Bob,Ann,0-1,Ann,Bob | Ann,Cy,½-½,, | Ann,Dan,0-1,Dan,Ann",
        "White,Black,Result,For Black | Bob,Ann,0-1,1-0 | Ann,Cy,½-½,½-½ | Ann,Dan,0-1,1-0",
        "White,Black,Result,Arbiter | Bob,Ann,0-1,Remi | Ann,Cy,½-½,Drew | Ann,Dan,0-1,Drew",
        "White,Black,Result,White score,Black score | Bob,Ann,Win,0,1 | Ann,Cy,Draw,0.5,0.5 | Ann,Dan,Win,0,1",
        "White,Black,Winner,Result | Bob,Ann,,Black wins | Ann,Cy,,Draw | Dan,Ann,Dan,White wins",
        "Winner,Loser,Score | Ann,Bob,1-0 | Ann,Cy,½-½ | Dan,Ann,1-0",
        "Winner,Loser,Result | Ann,Bob,won on tiebreak | Ann,Cy,insufficient material | Dan,Ann,time forfeit",
        "Winner,Loser,Result | Ann,Bob,mate | Ann,Cy,drawByTime | Dan,Ann,time",
        "Winner,Loser,Result | Ann,Bob,mate | Ann,Cy,DRAW_AGREED | Dan,Ann,time",
        "Player 1,Player 2,Colour,Winner | Ann,Bob,Black,Black | Ann,Cy,White,draw | Ann,Dan,Black,White",
        "Player 1,Player 2,White player,Winner | Ann,Bob,Bob,Ann | Ann,Cy,Cy,draw | Ann,Dan,Ann,Dan",
        "Black,Result,,White | Ann,1,0,Bob | Ann,0.5,0.5,Cy | Dan,1,0,Ann",
        "Player,Opponent,Colour,Result | Ann,Bob,B,1.00 | Ann,Cy,B,0.50 | Ann,Dan,B,0.00",
        "White,Black,Winner | Ann,Bob,1 | Ann,Cy,0.5 | Ann,Dan,0",
        "Player,Opponent,Result | Ann,Bob,1 | ,Cy,½ | ,Dan,0 | Bob,Cy,1",
        'White,Black,Result | Ann,Bob,1-0 | """",Cy,½-½ | Round 2 | -〃-,Dan,0-1',
        'White,Black,Result | Ann,Bob,1-0 | ",Cy,½-½ | ",Dan,0-1',
        "Player,Opponent,Result | Ann,Bob,1 | ditto,Cy,½ | do.,Dan,0",
        "Ann easily beat Bob again | Then Ann drew Cy yesterday | Ann lost to Dan as White | Bob beat Cy",
    ],
)
def test_ann_wins_draws_and_loses(text):
    assert results(sheet(text)) == {"Bob": "win", "Cy": "draw", "Dan": "loss"}


def test_unknown_marks_on_a_players_own_rows_are_theirs_with_black_too():
    text = "Player,Opponent,Colour,Result | Ann,Bob,B,2 | Ann,Cy,B,1 | Ann,Dan,B,0 | Bob,Cy,W,2 | Bob,Dan,W,0"
    assert results(sheet(text), accept_reading=True) == {"Bob": "win", "Cy": "draw", "Dan": "loss"}


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("White,Black,Winner,Result | Ann,Bob,Bob,1-0 | Cy,Dan,Cy,1-0", "C2"),
        ("White,Black,Result,Draw | Ann,Bob,1,no | Cy,Dan,0,yes", "D3"),
        ("White,Black,Result,Return game | Ann,Bob,1-0,1/2 | Cy,Dan,0-1,0-1", "D2"),
        ("White,Black,Result,Result | Ann,Bob,1-0,1-0 | Cy,Dan,0-1,1-0", "D3"),
        ("Ann,Bob,1-0,1-0 | Cy,Dan,0-1,0-1 | Ann,Cy,1-0,½-½", "D3"),
        ("Winner,Loser,How | Ann,Bob,mate | Cy,Dan,draw agreed | Ann,Cy,time", "C3"),
        ("Winner,Loser,Result | Ann,Bob,mate | Cy,Dan,withdrew", "C3"),
        ("Winner,Loser,Draw | Ann,Bob, | Cy,Dan,cancelled", "C3"),
    ],
)
def test_a_column_against_the_result_is_an_error(text, cell):
    assert problems_read(sheet(text))["unreadable-result"] == [cell]


@pytest.mark.parametrize(
    "text",
    [
        "Black,White,Score | Ann,Bob,1 | Cy,Dan,0 | Ann,Cy,0.5",
        "Player 1,Player 2,Colour,Result | Ann,Bob,Black,0-1 | Cy,Dan,White,1-0 | Ann,Cy,Black,1-0",
        "Ann (B) - Bob (W) 1-0 | Cy (W) - Dan (B) 0-1 | Ann (B) - Cy (W) 0-1",
        "Ann,Bob,Bob,Ann | Cy,Dan,Cy,Dan | Ann,Cy,Cy,Ann | Bob,Dan,Bob,Dan",
        "White,Black,Winner | Drew Ash,Bob,Drew Ash | Cy,Dan,Cy | Bob,Cy,",
        "White,Black,Winner | Ann,Bob,0 | Cy,Dan,1 | Ann,Cy,draw",
        "Round,White,Black,Winner | 1,Ann,Bob,1 | 1,Cy,Dan,2 | 2,Ann,Cy,2 | 2,Bob,Dan,0",
        "When,White,Black,Winner | 2025-06-02,Ann,Bob,0 | 2025-06-02,Cy,Dan,1 | 2025-06-09,Ann,Cy,1",
    ],
)
def test_what_may_be_meant_two_ways_is_asked(text):
    assert "reading-unproved" in problems_read(sheet(text))


def test_a_winner_goes_by_a_first_name_that_is_like_a_draw():
    text = "White,Black,Winner | Ann Ash,Andrew Bay,Andrew | Ann Ash,Drew Cox,Drew | Ann Ash,Dan Day,draw"
    assert results(sheet(text)) == {"Andrew Bay": "loss", "Drew Cox": "loss", "Dan Day": "draw"}


def test_ratings_stay_with_white_and_black_beside_a_winner_and_a_loser():
    events = events_read(sheet("White,Black,WhiteElo,BlackElo,Winner,Loser | Ann,Bob,1800,1500,Bob,Ann"))
    sides = zip(events.games["player"].map(events.players["name"]), events.games["rating"], strict=True)
    assert dict(sides) == {"Ann": 1800, "Bob": 1500}


@pytest.mark.parametrize(
    "text",
    [
        "White,Black,Result,White new rating,Black new rating | Ann,Bob,1-0,1810,1490 | Cy,Dan,0-1,1690,1610",
        "Winner,Loser,White rating,Black rating | Ann,Bob,1500,1800 | Cy,Dan,1700,1600 | Ann,Cy,1800,1700",
    ],
)
def test_new_ratings_and_those_of_an_unknown_side_are_not_taken(text):
    assert "rating" not in events_read(sheet(text)).games


@pytest.mark.parametrize(
    "text",
    [
        "White,Black,Result,Notes | Bob,Ann,0-1,forfeit | Ann,Cy,1-0,time forfeit",
        "White,Black,Result,Notes | Bob,Ann,0-1,Default | Ann,Cy,1-0,Cy forfeits on time",
        "White,Black,Result,Bemerkung | Bob,Ann,0-1,(kampflos) | Ann,Cy,1-0,",
        "White,Black,Result,Forfeit | Bob,Ann,0-1,x | Ann,Cy,1-0,",
        "White,Black,Result,Forfeit | Bob,Ann,0-1,FF | Ann,Cy,1-0,",
        "White,Black,Result,Notes | Bob,Ann,0-1,ff | Ann,Cy,1-0,",
        "White,Black,Result,Played | Bob,Ann,0-1,no | Ann,Cy,1-0,yes",
        "Winner,Loser,Draw,Result | Ann,Bob,no,won by default | Ann,Cy,no,1-0",
        "Player,Opponent,Result,Notes | Ann,Bob,1, | Ann,Cy,1, | Bob,Ann,0,no show | Cy,Ann,0,",
    ],
)
def test_a_note_that_plainly_says_forfeit_makes_one(text):
    assert results(sheet(text)) == {"Bob": "forfeit win", "Cy": "win"}
    assert set(problems_read(sheet(text))) == {"noted-forfeit"}


def test_initials_under_another_heading_make_no_forfeit():
    file = sheet("White,Black,Result,Entered by | Ann,Bob,1-0,FF | Ann,Cy,1-0,JK")
    assert results(file) == {"Bob": "win", "Cy": "win"}
    assert set(problems_read(file)) == {"doubtful-game"}


def test_a_forfeit_on_blacks_own_row_is_blacks():
    text = "Player,Opponent,Colour,Result | Ann,Bob,B,1 ff | Ann,Cy,B,0 (def) | Ann,Dan,W,1"
    assert results(sheet(text)) == {"Bob": "forfeit win", "Cy": "forfeit loss", "Dan": "win"}


def test_a_loss_on_time_is_rated_and_an_unplayed_draw_is_not():
    games = [("Bob", "1-0", "Black forfeits on time"), ("Cy", "1-0", "TIME_FORFEIT"), ("Dan", "1/2-1/2", "unplayed")]
    tags = '[White "Ann"] | [Black "{0}"] | [Result "{1}"] | [Termination "{2}"] |  | 1. e4 {1} |  | '
    file = sheet("".join(tags.format(*game) for game in games), "games.pgn")
    assert results(file) == {"Bob": "win", "Cy": "win", "Dan": "unplayed draw"}


@pytest.mark.parametrize(
    "text",
    [
        "White,Black,Result,Rated | Ann,Bob,1-0,no | Ann,Cy,1-0,yes",
        "White,Black,Result,Friendly | Ann,Bob,1-0,x | Ann,Cy,1-0,",
        "White,Black,Result,Notes | Ann,Bob,1-0,Not rated | Ann,Cy,1-0,Cy is unrated",
        "Player,Opponent,Result,Rated | Ann,Bob,1,FALSE | Ann,Cy,1,TRUE",
        "Ann - Bob 1-0 (unrated) | Cy - Dan 0-1 | Ann - Cy 1-0",
    ],
)
def test_a_game_that_is_plainly_called_unrated_is_left_out(text):
    ann = players(sheet(text), "--rules", "elo", "--start-rating", 1500, "--k", 20)["Ann"]
    assert (ann["games"], ann["new_rating"]) == ("1", "1510")


def test_unrated_beside_each_player_is_not_said_of_the_game():
    file = sheet("White,Rated,Black,Rated,Result | Ann,yes,Bob,no,1-0 | Ann,yes,Cy,yes,1-0")
    assert events_read(file).games["left_out"].isna().all()


def test_ones_and_zeros_under_winner_are_read_as_the_officer_answers():
    file = sheet("White,Black,Winner | Ann,Bob,0 | Ann,Cy,1 | Dan,Ann,1")
    (proposal,) = read_events(Path(file), ReadOptions()).proposals
    assert proposal.labels == ("0", "1")
    assert results(file, readings={proposal.shape: ("win", "loss")}) == {"Bob": "win", "Cy": "loss", "Dan": "win"}


def test_a_large_file_is_asked_the_same(monkeypatch):
    monkeypatch.setattr("batch.readers.tables.large.LARGE_FROM_CHARACTERS", 10)
    file = sheet("White,Black,Winner | Ann,Bob,0 | ditto,Cy,1 | Dan,Ann,1")
    assert "reading-unproved" in problems_read(file)
    assert results(file, accept_reading=True) == {"Bob": "loss", "Cy": "win", "Dan": "loss"}


def test_a_ditto_mark_with_nothing_above_it_is_no_player():
    assert "unreadable-name" in problems_read(sheet("White,Black,Result | ditto,Bob,1-0 | Ann,Cy,1-0"))


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("Ann beat Bob twice", "unreadable-result"),
        ("Ann beat Bob 3 times", "unreadable-result"),
        ("Ann twice beat Eve", "unreadable-result"),
        ("Ann beat Bob in both games", "unreadable-result"),
        ("Ann beat Bob (x2)", "unreadable-result"),
        ("Ann beat Bob and Cy", "unreadable-name"),
        ("Ann beat Bob at last", "unreadable-name"),
    ],
)
def test_a_line_with_more_than_one_plain_game_is_an_error(line, code):
    file = sheet(f"Ann beat Cy | {line} | Bob drew Cy | Dan beat Bob", "games.txt")
    assert problems_read(file)[code] == ["line 2"]


def test_each_event_of_a_sheet_hears_of_its_own_doubtful_games():
    file = sheet("Event,White,Black,Result,Rated | Spring,Ann,Bob,1-0,no | Summer,Ann,Cy,1-0,no")
    events = read_events(Path(file), ReadOptions()).events
    assert [[(fault.code, fault.row) for fault in faults] for faults in events.problems] == [
        [("noted-unrated", 2)],
        [("noted-unrated", 3)],
    ]


def test_time_controls_on_players_own_rows_tell_the_speed():
    events = events_read(sheet("Player,Opponent,Result,Time control | Ann,Bob,1,3+2 | Ann,Cy,1,90+30 | Bob,Cy,0,90+30"))
    assert [info.speed for info in events.infos] == ["standard", "blitz"]


def test_a_score_after_a_verb_is_no_part_of_a_name():
    lines = "Ann beat Bob 1-0 | Ann drew Cy ½-½ | Ann lost to Dan 0-1 | Bob beat Cy"
    assert results(sheet(lines, "games.txt")) == {"Bob": "win", "Cy": "draw", "Dan": "loss"}
    assert problems_read(sheet(f"{lines} | Dan beat Cy 2-0 | Dan beat Bob", "games.txt"))["unreadable-result"] == [
        "line 5"
    ]


@pytest.mark.parametrize("total", ["2-0", "1½-½", "10:2"])
def test_scores_of_matches_are_not_proposed_as_results_of_games(total):
    lines = f"Ann beat Bob {total} | Cy lost to Dan {total} | Ann drew Cy 1-1 | Bob beat Dan 2-0"
    assert problems_read(sheet(lines, "games.txt"))["unreadable-result"] == [f"line {line}" for line in (1, 2, 3, 4)]


def test_a_single_score_without_white_is_pointed_out():
    assert problems_read(sheet("White,Black,Result | Ann,Bob,1 | ,Cy,0 | Bob,,1"))["opponent-missing"] == ["C3"]


@pytest.mark.parametrize(
    "rows",
    [
        "<td>Round<td>White<td>Black<td>Result | <td rowspan=2>1<td>Cy<td>Dan<td>1-0 | <td>Ann<td>Bob<td>1-0"
        " | <td>2<td rowspan=2>Ann<td>Cy<td>½-½ | <td>3<td>Dan<td>0-1",
        "<td>White<td>Black<td>Result | <td><span style='display: none'>Ash</span>Ann<td>Bob<td>1-0"
        " | <td>Ann<td>Cy<td>½-½ | <td>Ann<td>Dan<td>0-1",
        "<td>No<td>Name<td>1<td>2<td>3<td>4 | <td rowspan=2>1<td rowspan=2>Ann<td>x<td>1<td>½<td>0"
        " | <td>x<td>1<td>½<td>0"
        " | <td rowspan=2>2<td rowspan=2>Bob<td>0<td>x<td><td> | <td>0<td>x<td><td>"
        " | <td rowspan=2>3<td rowspan=2>Cy<td>½<td><td>x<td> | <td>½<td><td>x<td>"
        " | <td rowspan=2>4<td rowspan=2>Dan<td>1<td><td><td>x | <td>1<td><td><td>x",
    ],
)
def test_a_page_is_read_as_it_is_shown_with_tall_cells_and_hidden_text(rows):
    page = write("games.html", f"<table><tr>{rows.replace(' | ', '<tr>')}</table>")
    assert results(page) == {"Bob": "win", "Cy": "draw", "Dan": "loss"}
