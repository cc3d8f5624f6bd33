"""An event means the same alone as in an archive."""

import random
from pathlib import Path

import pandas as pd
import pytest
from archives import archive, listed, sheet_rows
from desk import SAMPLES, pick, players, problems, ratingdesk, write
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from invented_event import OTHER_SIDE, as_csv, as_html, as_xlsx, trf_line

import batch

NAMES = ["Ann Ash", "Bob Birch", "Cy Cedar", "Di Damson", "Ed Elm", "Flo Fir", "Gus Gorse"]
HEAD = [["Event: Open"], ["Date: 2025-01-10"], ["Time control: 90+30"]]
RULES = ["fide", "elo", "uschess", "glicko", "glicko2", "dwz", "icu", str(SAMPLES / "federation.toml")]
STRANGER = "ID,Name,Rating\n99,Zed Zinnia,1500\n"


@st.composite
def events(draw):
    """Each player's rating, 0 for none; and the games, each with its round, White, Black and White's result."""
    ratings = draw(st.lists(st.just(0) | st.integers(1400, 2700) | st.integers(1700, 1900), min_size=3, max_size=7))
    games = []
    for number in range(1, draw(st.integers(1, 6)) + 1):
        seats = draw(st.permutations(range(len(ratings))))
        games += [
            (number, *pair, draw(st.sampled_from("1½01½0+"))) for pair in zip(seats[::2], seats[1::2], strict=False)
        ]
    return ratings, games


def cards(ratings, games, fault):
    """For each player and round, the opponent's number, the colour and the result."""
    found = [[(0, "-", "-")] * games[-1][0] for _ in ratings]
    for number, white, black, mark in games:
        found[white][number - 1], found[black][number - 1] = (black + 1, "w", mark), (white + 1, "b", OTHER_SIDE[mark])
    number, white, black, _ = games[0]
    if fault:
        found[black][0] = (white + 1, "b", "1")
        found[white][0] = {"both win": (black + 1, "w", "1"), "nonsense": (black + 1, "w", "q")}[fault]
    return found


def crosstable(ratings, games, fault):
    return [*HEAD, ["No", "Name", "Rating", *(f"R{number}" for number in range(1, games[-1][0] + 1))]] + [
        [at + 1, NAMES[at], ratings[at], *("{}{}{}".format(*cell) if cell[0] else "" for cell in card)]
        for at, card in enumerate(cards(ratings, games, fault))
    ]


def game_list(ratings, games, fault):
    results = ["+/-" if mark == "+" else f"{mark}-{OTHER_SIDE[mark]}" for *_, mark in games]
    results[0] = {"both win": "1-1", "nonsense": "q", None: results[0]}[fault]
    return [*HEAD, ["Round", "White", "WhiteElo", "Black", "BlackElo", "Result"]] + [
        [number, NAMES[white], ratings[white], NAMES[black], ratings[black], result]
        for (number, white, black, _), result in zip(games, results, strict=True)
    ]


def trf(ratings, games, fault):
    lines = [
        trf_line(at + 1, NAMES[at], ratings[at], [cell if cell[0] else ("0000", "-", "Z") for cell in card])
        for at, card in enumerate(cards(ratings, games, fault))
    ]
    return "".join(["012 Open\n042 2025/01/10\n122 90+30\n", *lines]).encode()


def pgn(*event):
    header, *rows = game_list(*event)[len(HEAD) :]
    tags = [dict(zip(header, row, strict=True)) for row in rows]
    common = {"Event": "Open", "Date": "2025.01.10", "TimeControl": "5400+30"}
    return "".join(
        "".join(f'[{key} "{value}"]\n' for key, value in (common | one).items()) + "\n" for one in tags
    ).encode()


LAYOUTS = {
    "crosstable": lambda *event: as_csv(crosstable(*event)),
    "workbook": lambda *event: as_xlsx(crosstable(*event)),
    "page": lambda *event: as_html(crosstable(*event)),
    "game list": lambda *event: as_csv(game_list(*event)),
    "trf": trf,
    "pgn": pgn,
}


def findings(table):
    """An archive knows its strangers, and counts assumptions for a whole list, whose month it names."""
    table = table[table["code"] != "not-in-list"]
    table["location"] = table["location"].mask(table["code"].isin(("k-assumed", "fact-assumed")), "")
    table["message"] = table["message"].mask(table["code"].isin(("k-assumed", "no-ratings")), "")
    return sorted(table[["severity", "code", "location", "message"]].itertuples(index=False, name=None))


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: Path(rules).stem)
@settings(max_examples=8, phases=[Phase.generate])
@given(
    event=events(),
    layout=st.sampled_from(list(LAYOUTS)),
    fault=st.sampled_from([None, None, None, None, "both win", "nonsense"]),
)
def test_any_event_alone_and_as_an_archives_only_event(rules, event, layout, fault):
    if not Path("archive").exists():
        archive(STRANGER, "2025-01", "--rules", rules, "--guests-join")
    file = Path("archive/events/open.dat")
    file.write_bytes(LAYOUTS[layout](*event, fault))
    alone, kept = batch.rate(file, rules=rules, lists="opening.csv"), batch.Archive("archive")
    assert not (fault and alone.ok)
    if not alone.ok:
        with pytest.raises(batch.ArchiveError) as refusal:
            kept.list()
        ours, theirs = (findings(one.query("severity == 'error'")) for one in (alone.problems, refusal.value.problems))
        # An archive looks at the ratings only when its files have no other error.
        others = [found for found in ours if found[1] != "no-ratings"]
        assert [found for found in theirs if found[1] != "no-ratings"] == others
        assert len(theirs) in (len(ours), len(others))
        assert theirs
        return
    assert findings(kept.status()) == findings(alone.problems)
    ours = alone.players[alone.players["games"] > 0].set_index("name")
    figures = pd.DataFrame({"rating": ours["new_rating"].fillna(ours["first_rating"]), "games": ours["games"]}).dropna()
    on_list = kept.list().query("games > 0").set_index("name")[["rating", "games"]].dropna()
    assert on_list.to_dict() == figures.to_dict()


def write_month(seed):
    """Four round robins among twelve players, of whom three are unrated and two provisional."""
    rng = random.Random(seed)
    names = [f"{first} {last}" for first in ("Ann", "Bob", "Cy") for last in ("Ash", "Birch", "Damson", "Gorse")]
    ratings = [0, 0, 0, *(rng.randint(1450, 2250) for _ in range(9))]
    careers = [0, 0, 0, 6, 12, *[80] * 7]
    people = [
        [f"{number}", name, rating, career, rng.choice([1970, 2011])]
        for number, (name, rating, career) in enumerate(zip(names, ratings, careers, strict=True), 101)
    ]
    for day in (4, 11, 18, 25):
        field = rng.sample(people, 7)
        results = {(one, other): rng.choice("1½0") for one in range(7) for other in range(one)}
        results |= {(other, one): OTHER_SIDE[mark] for (one, other), mark in results.items()}
        rows = [
            [one + 1, *person, *(results.get((one, other), "*") for other in range(7))]
            for one, person in enumerate(field)
        ]
        head = [[f"Event: Open of the {day}th"], [f"Date: 2025-01-{day:02}"], ["Time control: 90+30"]]
        header = ["No", "ID", "Name", "Rating", "Games", "Born", *range(1, 8)]
        write(f"archive/events/{day}.csv", as_csv([*head, header, *rows]).decode())


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("rules", RULES, ids=lambda rules: Path(rules).stem)
def test_a_month_of_events_alone_and_in_an_archive(rules, seed):
    archive(STRANGER, "2025-01", "--rules", rules, "--guests-join")
    write_month(seed)
    period = batch.rate("archive/events", rules=rules).period.query("games > 0").set_index("name")
    figures = pd.DataFrame({"rating": period["new_rating"].fillna(period["first_rating"]), "games": period["games"]})
    on_list = batch.Archive("archive").list().query("games > 0").set_index("name")[["rating", "games"]]
    assert len(on_list) >= 7
    assert on_list.dropna().to_dict() == figures.dropna().to_dict()


MEMBERS = "ID,Name,Rating,K\n1,Ann Ash,2000,20\n2,Bob Birch,2000,20\n3,Cy Cedar,2000,20\n"
LIST_HEAD = "Date,Event,White,Black,Result,WhiteElo,BlackElo\n"


def both_ways(file, *options):
    """Each member's new rating, which must be the same."""
    alone = {name: row["new_rating"] for name, row in players(file, "--list", "opening.csv", *options).items()}
    kept = {name: row["rating"] for name, row in listed().items()}
    assert kept == {name: alone.get(name, "2000") for name in kept}
    return tuple(kept[name] for name in NAMES[:3])


@pytest.mark.parametrize(
    ("games", "expected"),
    [
        # Between equals a win is worth 20 x (1 - 0.50).
        ("Ann Ash,Bob Birch,3-0|Bob Birch,Cy Cedar,1-1", ("2010", "1990", "2000")),
        ("Ann Ash,Bob Birch,1-0|Cy Cedar,,1-0", ("2010", "1990", "2000")),
        # The guest's first rating holds: 200 below expects 0.24, and a win gives 15.2.
        ("Ann Ash,Gus Gorse,1-0,,2200|Bob Birch,Gus Gorse,1-0,,1800", ("2015", "2015", "2000")),
    ],
)
def test_game_lists(games, expected):
    archive(MEMBERS)
    file = write("archive/events/a.csv", LIST_HEAD + "".join(f"2025-01-10,Open,{game}\n" for game in games.split("|")))
    assert both_ways(file) == expected


def test_a_dual_rated_event_keeps_its_k():
    archive(
        "Name,Rating,Games\nAnn Ash,2500,99\nBob Birch,2500,99\nCy Cedar,2000,99\n", "2025-01", "--rules", "uschess"
    )
    rows = "No,Name,Rating,R1\n1,Ann Ash,2500,2w1\n2,Bob Birch,2500,1b0\n"
    file = write("archive/events/a.csv", f"Date: 2025-01-10\nTime control: G/45;d5\n{rows}")
    # K is 200 / (50 + 1) from 2500 on, a quarter of the usual one; about half of it is won.
    assert both_ways(file, "--rules", "uschess") == ("2502", "2498", "2000")


UNRATED_TABLE = "Date: 2025-01-10\nNo,Name,R1,R2\n1,Ann Ash,2w1,3b1\n2,Bob Birch,1b0,\n3,Cy Cedar,,1w0\n"


def test_a_crosstable_without_ratings_takes_the_members():
    archive(MEMBERS)
    assert both_ways(write("archive/events/a.csv", UNRATED_TABLE)) == ("2020", "1990", "1990")


def test_a_crosstable_without_ratings_among_strangers_waits_for_its_start_list():
    archive("ID,Name,Rating,K\n1,Ann Ash,2000,20\n")
    write("archive/events/a.csv", UNRATED_TABLE)
    assert problems("archive", command="list")["not-in-list"][0]["severity"] == "warning"
    assert "1 event without ratings" in ratingdesk("publish", "archive", status=1).stderr
    write("archive/events/start.csv", "No,Name,Rating\n1,Ann Ash,2000\n2,Bob Birch,2000\n3,Cy Cedar,2000\n")
    ratingdesk("publish", "archive")
    assert pick(listed()["Ann Ash"], "rating", "games") == ("2020", "2")


def test_pairing_ratings_are_doubted_in_an_archive_too():
    archive(STRANGER, "2025-01", "--guests-join")
    rows = "No,Name,Rating,R1\n1,Ann Ash,2550,2w1\n2,Bob Birch,2000,1b0\n"
    file = write("archive/events/a.csv", f"Open\nDate: 2025-01-10\nCross Table at round 1\n{rows}")
    found = [problems(file)["not-fide-ratings"], problems("archive", command="list")["not-fide-ratings"]]
    assert found[0] == found[1]


def test_a_first_rating_ends_the_wait():
    archive(MEMBERS)
    games = "".join(f"2025-01-1{day},Open,Di Damson,{NAMES[day % 3]},½-½\n" for day in range(5))
    write("archive/events/a.csv", f"{LIST_HEAD}{games}2025-01-10,Open,Ed Elm,Bob Birch,1-0\n")
    ratingdesk("list", "archive")
    assert [row["Name"] for row in sheet_rows("reports/draft-list-2025-02-standard.xlsx", "Not yet rated")] == [
        "Ed Elm"
    ]


def test_beside_a_standard_list_the_rapid_one_takes_a_dual_rated_event_at_full_k():
    archive("Name,Rating,Games\nAnn Ash,2500,99\nBob Birch,2500,99\n", "2025-01", "--rules", "uschess")
    ratingdesk("init", "archive", "--opening", "opening.csv", "--month", "2025-01", "--speed", "rapid")
    rows = "No,Name,Rating,R1\n1,Ann Ash,2500,2w1\n2,Bob Birch,2500,1b0\n"
    write("archive/events/a.csv", f"Date: 2025-01-10\nTime control: G/45;d5\n{rows}")
    assert listed("--speed", "rapid")["Ann Ash"]["rating"] == "2508"  # half of 800 / (50 + 1)
    assert "dual-rated" in problems("archive", command="list")


ROUNDS = "Date,Round,White,Black,Result\n2025-01-28,1,Ann Ash,Bob Birch,1-0\n"
NEXT_ROUND = "2025-02-03,2,Cy Cedar,Ann Ash,1-0\n"


def test_numbered_rounds_are_one_event_across_the_end_of_a_month():
    archive(MEMBERS)
    assert both_ways(write("archive/events/a.csv", ROUNDS + NEXT_ROUND)) == ("2000", "1990", "2010")
    assert listed("--month", "2025-02")["Ann Ash"]["games"] == "0"


def test_a_later_round_leaves_published_games_on_their_list():
    archive(MEMBERS)
    write("archive/events/a.csv", ROUNDS)
    ratingdesk("publish", "archive")
    write("archive/events/a.csv", ROUNDS + NEXT_ROUND)
    assert pick(listed("--month", "2025-02")["Ann Ash"], "rating", "games") == ("2010", "1")
    assert "corrections" not in problems("archive", command="list")


def test_a_name_that_is_asked_about_is_not_said_to_be_merged():
    archive(MEMBERS)
    write(
        "archive/events/a.csv",
        "WhiteID,White,BlackID,Black,Result\n1,Ann Ash,2,Bob Birch,1-0\n2,Bob Birch,1,Zed Yew,0-1",
    )
    assert problems("archive", command="list").keys() & {"identity-open", "name-varies"} == {"identity-open"}
