"""The files of one folder are joined game by game, and different events of the same players stay apart."""

import random
from datetime import date
from pathlib import Path

import pytest
from archives import answer, listed, rows_of
from desk import players, printed, problems, ratingdesk
from post import page, put, roles
from witnesses import PLAYERS, RATING, SPELLINGS, Game, sorted_folder, tournament

CUP = tournament()


def write_all_games(cup, chance):
    """One of the ways in which a folder has every game."""
    way, last = chance.choice(["crosstable", "behind", "rounds", "cards", "trf"]), cup.games[-1].round
    kind = chance.choice(["html", "csv"])
    if way == "trf":
        cup.trf()
    elif way == "cards":
        for player in cup.players:
            cup.card(player)
    elif way == "crosstable":
        cup.crosstable(f"crosstable.{kind}")
    else:
        shown = chance.randint(2, last - 1) if way == "behind" else 0
        if shown:
            cup.rounds(*range(1, shown + 1)).crosstable(f"crosstable.{kind}")
        for number in range(shown + 1, last + 1):
            cup.rounds(number).game_list(f"pairs{number}.{kind}")


def write_some_games(cup, chance, count):
    way, numbers = chance.choice(["pgn", "top", "page", "card", "game", "pairings"]), range(1, cup.games[-1].round + 1)
    title, spelling = chance.choice([cup.title, "Autumn Cup", "Live boards"]), chance.choice(list(SPELLINGS))
    retitled, folder = cup.but(title=title), chance.choice(["", "pgn/"])
    if way == "pgn":
        for number in chance.sample(numbers, chance.randint(1, len(numbers))):
            retitled.rounds(number).pgn(f"{folder}games{count}-{number}.pgn", spelling, chance.choice(["*", "1-0"]))
    elif way == "top":
        retitled.but(games=[cup.rounds(number).games[0] for number in numbers]).pgn(f"top{count}.pgn", spelling)
    elif way == "game":
        retitled.but(games=[chance.choice(cup.games)]).pgn(f"{folder}game{count}.pgn", spelling)
    elif way == "pairings":
        retitled.rounds(chance.choice(numbers)).pgn(f"pairings{count}.pgn", spelling, with_results=False)
    elif way == "page":
        number = chance.choice(numbers)
        cup.rounds(number).game_list(f"results{number}.html", chance.choice(["whole", "turned"]))
    else:
        for player in chance.sample(cup.players, 2):
            cup.card(player)


@pytest.mark.parametrize("seed", range(30))
def test_each_game_counts_once_whatever_files_show_it(seed):
    chance = random.Random(seed)
    cup = tournament(seed, players=chance.randint(7, 12), rounds=chance.randint(3, 5), forfeits=0.08)
    write_all_games(cup, chance)
    for count in range(chance.randint(1, 3)):
        write_some_games(cup, chance, count)
    assert sorted_folder() == ([cup.played], set())


def test_a_crosstable_that_is_behind_gets_the_last_round_and_its_newcomer():
    late = CUP.but(games=[*CUP.games[:-1], CUP.games[-1]._replace(black=PLAYERS[-1])])
    late.rounds(1, 2, 3, 4).crosstable()
    late.rounds(5).but(day=date(2025, 3, 22)).game_list("round5.html")
    assert sorted_folder() == ([late.played], set())
    (game,) = [row for row in printed("games", "post") if row["name"] == PLAYERS[-1]]
    assert (game["rating"], game["round"]) == (str(RATING[PLAYERS[-1]]), "5")
    assert game["source"].startswith("round5.html, table 1, row 6")
    assert roles("post") == {"crosstable.html": "event", "round5.html": "event"}


def test_files_that_only_overlap_are_joined():
    CUP.rounds(1, 2, 3, 4).game_list("first.csv")
    CUP.rounds(3, 4, 5).but(title="Live boards").pgn("last.pgn", "initial")
    assert sorted_folder() == ([CUP.played], set())


def test_a_table_under_another_title_counts_once_with_a_warning_unless_the_officer_separates_it():
    CUP.crosstable("cup.csv")
    CUP.rounds(2).but(title="Evening games").game_list("evening.csv")
    assert sorted_folder() == ([CUP.played], {"repeated-event.part"})
    ratingdesk("init", "archive", "--default-k", 20)
    Path("post").rename("archive/events/post")
    answer("Events", {"Event": "Evening games", "Decision": "separate event"})
    assert len(printed("events", "archive", command="status", status=None)) == 2


def test_cards_without_rounds_are_joined():
    for player in CUP.players:
        CUP.card(player, with_rounds=False)
    (games,), codes = sorted_folder()
    assert (sorted(games.elements()), codes) == (sorted(game._replace(round=0) for game in CUP.games), set())


def test_the_pages_of_teams_are_joined():
    teams = [PLAYERS[first : first + 3] for first in range(0, 12, 3)]
    matches = [(1, 0, 1), (1, 2, 3), (2, 0, 2), (2, 3, 1), (3, 3, 0), (3, 1, 2)]
    games = {
        match: [
            Game(match[0], *pair, mark) for *pair, mark in zip(teams[match[1]], teams[match[2]], "1½0", strict=True)
        ]
        for match in matches
    }
    for team in range(4):
        own = [game for match in matches if team in match[1:] for game in games[match]]
        CUP.but(games=own, title=f"Harbour League - Team {'ABCD'[team]}").game_list(f"team{team}.html")
    assert sorted_folder() == ([CUP.but(games=[game for match in matches for game in games[match]]).played], set())


def test_initials_that_two_players_share_are_told_apart_by_their_games():
    CUP.crosstable()
    file = CUP.pgn("all.pgn")
    put(file, file.read_text(encoding="utf-8").replace("Rory", "R.").replace("Rhea", "R."))
    assert sorted_folder() == ([CUP.played], set())


def test_a_forfeit_that_pgn_shows_as_a_win_stays_a_forfeit():
    cup = CUP.but(games=[CUP.games[0]._replace(result="+"), *CUP.games[1:]])
    cup.pgn("all.pgn", forfeit="1-0")
    cup.rounds(1).game_list("round1.html")
    assert sorted_folder() == ([cup.played], set())


def test_a_witness_gives_the_ratings_and_the_date_that_the_crosstable_lacks():
    CUP.but(day=None).crosstable(ratings={})
    CUP.pgn("all.pgn")
    assert {name: int(row["rating"]) for name, row in players("post").items()} == {n: RATING[n] for n in CUP.players}
    assert "date-assumed" not in problems("post")


def test_other_ratings_are_reported_unless_a_start_list_settles_them():
    CUP.crosstable(ratings={name: rating + 7 for name, rating in RATING.items()})
    CUP.pgn("all.pgn")
    assert "is 2040 here, and 2047 there" in problems("post")["page-differs"][0]["message"]
    CUP.write(
        "start.html", [["No", "Name", "Rating"], *([no, n, RATING[n] + 9] for no, n in enumerate(CUP.players, 1))]
    )
    assert players("post")[PLAYERS[0]]["rating"] == "2209"
    assert problems("post").keys() & {"page-differs", "start-list-used"} == {"start-list-used"}


def test_files_that_keep_the_dates_of_an_earlier_plan_are_witnesses():
    CUP.crosstable()
    planned = CUP.but(day=date(2025, 3, 1))
    planned.rounds(1).game_list("round1.html")
    for number in (1, 2, 3, 4):
        planned.but(title="Live boards").rounds(number).pgn(f"games{number}.pgn")
    assert sorted_folder() == ([CUP.played], set())


@pytest.mark.parametrize("name", ["round.html", "round.csv", "round.pgn"])
def test_a_witness_with_another_result_is_reported_and_not_rated(name):
    CUP.crosstable()
    differing = CUP.rounds(3).turned(0)
    differing.but(title="Live boards").pgn(name, "initial") if "pgn" in name else differing.game_list(name)
    assert sorted_folder() == ([CUP.played], {"page-differs"})


def test_so_is_one_with_another_opponent():
    CUP.crosstable()
    first, *others = CUP.rounds(3).games
    CUP.but(games=[first._replace(black=PLAYERS[-1]), *others]).game_list("round.html")
    assert sorted_folder() == ([CUP.played], {"page-differs"})


@pytest.mark.parametrize("other_is_in_pages", [False, True])
@pytest.mark.parametrize(
    "other",
    [
        CUP.a_week_later(1),
        CUP.a_week_later(2).but(day=CUP.day, title=f"{CUP.title} Rapid"),
        CUP.a_week_later(3).but(day=CUP.day, title="Evening Cup"),
        CUP.but(games=[Game(g.round, g.black, g.white, g.result) for g in CUP.games], title=f"{CUP.title} Return"),
    ],
    ids=["next week", "rapid", "same evening", "return match"],
)
def test_another_event_with_the_same_pairings_stays_apart(other, other_is_in_pages):
    CUP.crosstable()
    CUP.rounds(2).pgn("second.pgn")
    for number in range(1, 6):
        one_round = other.rounds(number)
        one_round.game_list(f"other{number}.html") if other_is_in_pages else one_round.pgn(f"other{number}.pgn")
    events, codes = sorted_folder()
    assert sorted(map(sorted, events)) == sorted(map(sorted, [CUP.played, other.played]))
    assert "page-differs" not in codes


def test_sections_stay_apart_beside_one_pgn_file_of_both():
    first = tournament(players=8, rounds=3)
    shifted = dict(zip(PLAYERS, PLAYERS[8:], strict=False))
    second = first.but(games=[Game(g.round, shifted[g.white], shifted[g.black], g.result) for g in first.games])
    first.but(title="Congress - Open").crosstable("open.html")
    second.but(title="Congress - Minor").crosstable("minor.html")
    first.but(games=[*first.games, *second.games], title="Congress").pgn("all.pgn")
    events, codes = sorted_folder()
    assert (sorted(map(sorted, events)), codes) == (sorted(map(sorted, [first.played, second.played])), set())


@pytest.mark.parametrize(
    ("body", "role"),
    [
        ('<frameset><frame src="menu.html"></frameset>', "ignored"),
        ('<table><tr><td><a href="1.html">Round 1</a><td><a href="2.html">Round 2</a></table>', "ignored"),
        ('<a href="1.pgn">Ash - Bay 1-0</a><br><a href="2.pgn">Cy - Di 0-1</a>', "error"),
        ("", "error"),
    ],
)
def test_a_page_with_only_links_or_a_frame_is_noise(body, role):
    CUP.crosstable("cup.csv")
    put("post/index.html", f"<html>{body}</html>")
    assert roles("post", status=int(role == "error"))["index.html"] == role


@pytest.mark.parametrize(("title", "role"), [(CUP.title, "companion"), (PLAYERS[0], "companion"), ("Blitz", "error")])
def test_a_page_that_is_not_read_belongs_to_the_event_of_its_players_unless_it_names_another(title, role):
    CUP.crosstable()
    CUP.rounds(1).game_list("round1.html")
    put("post/more.html", page(f"<title>{title}</title>", More=[[name, "½", "?", "1-0"] for name in CUP.players]))
    assert roles("post", status=None)["more.html"] == role


@pytest.fixture
def cup():
    ratingdesk("init", "archive", "--default-k", 20)
    answer("Defaults", {"Default speed": "standard"})
    return CUP.but(folder="archive/events")


def games_rated():
    return sum(int(row["games"]) for row in printed("events", "archive", command="status"))


@pytest.mark.parametrize(("decision", "is_turned"), [("yes", False), ("no", True)])
def test_in_an_archive_the_officer_says_which_witness_is_right(cup, decision, is_turned):
    won = next(position for position, game in enumerate(cup.games) if game.result == "1")
    winner, number = cup.games[won].white, cup.games[won].round
    cup.crosstable()
    before = int(listed()[winner]["change"])
    cup.turned(won).rounds(number).game_list("round.html")
    ratingdesk("publish", "archive", status=1)
    (row,) = rows_of("Confirmations")
    assert f"{winner} scores 0" in row["Why we ask"]
    answer("Confirmations", {"Decision": decision}, row=2)
    assert int(listed()[winner]["change"]) == before - 20 * is_turned
    ratingdesk("publish", "archive")


def test_witnesses_that_come_after_publishing_add_only_their_new_games(cup):
    cup.rounds(1, 2, 3, 4).crosstable()
    ratingdesk("publish", "archive")
    cup.rounds(2).but(title="Live boards").pgn("second.pgn", "initial")
    assert games_rated() == 20
    cup.rounds(4, 5).but(title="Live boards").pgn("last.pgn", "initial")
    ratingdesk("publish", "archive")
    assert games_rated() == 25
    cup.crosstable()
    assert games_rated() == 25
    assert len(printed("events", "archive", command="status")) == 1


@pytest.mark.parametrize("stays", [True, False])
def test_a_crosstable_that_follows_its_published_top_boards_is_the_same_event(cup, stays):
    file = cup.but(games=cup.games[::6], title="Live boards").pgn("top.pgn")
    ratingdesk("publish", "archive")
    if not stays:
        Path(file).unlink()
    cup.crosstable()
    assert [row["games"] for row in printed("events", "archive", command="status")] == ["25"]


def test_a_hold_on_the_event_covers_its_witnesses(cup):
    cup.rounds(1, 2, 3).crosstable()
    cup.rounds(4).game_list("round4.html")
    cup.rounds(1, 2).but(title="Live boards").pgn("first.pgn")
    cup.but(games=cup.games[:1], title="Best game").pgn("best.pgn")
    answer("Events", {"Event": cup.title, "File": "events/crosstable.html", "Decision": "hold back"})
    assert [row["state"] for row in printed("events", "archive", command="status", status=None)] == ["held"]


def test_the_start_list_goes_before_the_rounds_pages_of_a_long_event(cup):
    """Two players draw twice. The start list has them level, so neither moves."""
    ann, bob = PLAYERS[0], PLAYERS[9]
    for number, day in ((1, date(2025, 3, 4)), (2, date(2025, 5, 6))):
        games = [Game(number, ann, bob, "½"), Game(number, PLAYERS[2], PLAYERS[2 + number], "½")]
        cup.but(games=games, day=day).game_list(f"pairs{number}.html")
    entrants = [ann, bob, *PLAYERS[2:5]]
    cup.but(day=None).write("start.html", [["No", "Name", "Rating"], *([*row, 1600] for row in enumerate(entrants, 1))])
    assert {row["rating"] for row in listed().values()} == {"1600"}
