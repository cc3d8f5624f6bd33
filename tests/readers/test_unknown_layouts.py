"""Tables as people and programs really write them, read by their content. The players are invented."""

from pathlib import Path

import pytest
from as_read import SCORES, events_read, figures_read, problems_read
from desk import problems
from invented_event import (
    FIGURES,
    NAMES,
    RATINGS,
    as_csv,
    as_html,
    as_xlsx,
    card,
    crosstable,
    figures,
    game_list,
    save,
    total,
)

from batch.model.proposals import shape_in_file
from batch.readers.file_events import read_events
from batch.readers.first_games import has_ratings
from batch.readers.read_options import ReadOptions

LAYOUTS = Path(__file__).parent / "layouts"
THREE_GAMES = [("Ann Ash", "Bob Birch", 1), ("Cy Cedar", "Ann Ash", 0.5), ("Bob Birch", "Cy Cedar", 0)]


def sides_of(events):
    names = events.players["name"].tolist()
    return [
        (names[side.player], names[side.opponent], SCORES[side.outcome], side.colour)
        for side in events.games.itertuples()
        if side.outcome in SCORES
    ]


def games_of(text, **options):
    """Each game from the side that is written first."""
    return [side[:3] for side in sides_of(events_read(save(text.encode()), **options))[::2]]


def proposals_of(file):
    return read_events(Path(file), ReadOptions()).proposals


@pytest.mark.parametrize(
    ("file", "is_asked", "players", "games", "scores"),
    [
        ("ladder-without-header.csv", True, 6, 15, {"perpetua": (3.5, 5), "oz": (2, 7)}),
        ("ladder-winner-loser.csv", True, 6, 12, {"Zinnia": (4, 5), "Ysolde": (0.5, 3)}),
        ("games-as-text-lines.txt", False, 6, 11, {"Sølvi": (2.5, 3), "Gunvor": (2, 4)}),
        ("grid-colour-and-result-letters.csv", False, 6, 15, {"Eerik Routamo": (4, 5), "Aamu Kuusiranta": (3.5, 5)}),
        ("game-list-white-score-only.csv", False, 6, 7, {"Vilja Hallavuo": (2, 2)}),
        ("match-cards-workbook.xlsx", False, 9, 6, {"Wilgenaer Tjalling": (1.5, 2)}),
        ("grid-headed-by-initials.md", False, 6, 15, {"Barnaby Cobnut": (4, 5), "Hesper Hollowmere": (0.5, 5)}),
        ("match-card-home-and-away.md", False, 9, 4, {"Tansywood, Aldous R": (1, 1)}),
    ],
)
def test_layouts_of_real_files(file, is_asked, players, games, scores):
    assert ("reading-unproved" in problems_read(LAYOUTS / file)) == is_asked
    events = events_read(LAYOUTS / file, accept_reading=True)
    sides = sides_of(events)
    assert (events.players["name"].nunique(), len(sides)) == (players, 2 * games)
    for name, (score, played) in scores.items():
        own = [side[2] for side in sides if side[0] == name]
        assert (sum(own), len(own)) == (score, played)


def test_colours_are_kept_only_where_the_file_tells_them():
    grid, card_, ladder = (
        sides_of(events_read(LAYOUTS / file, accept_reading=True))
        for file in ("grid-colour-and-result-letters.csv", "match-card-home-and-away.md", "ladder-winner-loser.csv")
    )
    assert ("Aamu Kuusiranta", "Ilmari Sammalvuo", 1, "w") in grid
    assert ("Tansywood, Aldous R", "Quillon, Esme T", 1, "b") in card_
    assert {side[3] for side in ladder} == {""}


def test_dates_of_six_digits():
    info = events_read(LAYOUTS / "ladder-winner-loser.csv", accept_reading=True).infos[0]
    assert (str(info.start), str(info.end)) == ("2026-02-03", "2026-02-17")


def swiss(cell, header="No|Name|Rating|R1|R2|R3|Pts", written_total=total):
    rows = [
        [no, name, RATINGS[name], *(cell(*game) for game in card(no)), written_total(no)]
        for no, name in enumerate(NAMES, 1)
    ]
    return [header.split("|"), *rows]


def with_x(no):
    return f"{total(no):g}".replace("0.5", "x").replace(".5", "x")


@pytest.mark.parametrize(
    "rows",
    [
        swiss(lambda no, colour, mark: f"{no};{colour};{mark.replace('½', 'x')}", written_total=with_x),
        swiss(lambda no, colour, mark: f"{no}|{'B' if colour == 'w' else 'N'}{mark}"),
        swiss(
            lambda no, colour, mark: f"{'B' if colour == 'w' else 'N'} {no} {mark}", "N.|Jugadora|Nivel|I|II|III|Suma"
        ),
    ],
)
def test_notations_of_pairing_programs_are_proved_by_the_totals(rows):
    file = save(as_csv(rows, "\t"))
    assert figures_read(file) == FIGURES
    assert sides_of(events_read(file))[0] == (NAMES[0], NAMES[3], 1, "w")
    assert events_read(file).players["printed_points"].tolist() == [total(no) for no in range(1, 7)]


def test_swiss_managers_text_with_a_half_bye_and_an_absence():
    rows = [
        "No;Name;Rtg;1.Rd;;;2.Rd;;;3.Rd;;;Pts",
        "1;Ann Ash;2000;2;w;x;3;b;1;-;-;x;2",
        "2;Bob Birch;1900;1;b;x;...;;;3;w;x;1",
        "3;Cy Cedar;1800;-;-;1;1;w;0;2;b;x;1x",
    ]
    games = events_read(save("\n".join(rows).encode())).games
    assert games["outcome"].tolist() == [
        "draw", "win", "half bye", "draw", "not paired", "draw", "full bye", "loss", "draw",
    ]  # fmt: skip


def test_letters_that_no_total_proves_are_one_question():
    letters = {"1": "V", "½": "E", "0": "D", "+": "+", "-": "-"}
    file = save([row[:-1] for row in swiss(lambda no, _, mark: f"{no}/{letters[mark]}")])
    assert list(problems_read(file)) == ["reading-unproved"]
    [proposal] = proposals_of(file)
    assert dict(zip(proposal.labels, proposal.meanings, strict=True)) == {"v": "win", "e": "draw", "d": "loss"}
    assert figures_read(file, accept_reading=True) == FIGURES
    turned = events_read(file, readings={proposal.shape: ("win", "draw", "loss")})
    assert sides_of(turned)[0][:3] == (NAMES[0], NAMES[3], 0)


def test_like_cells_that_are_unknown_are_one_problem_with_an_answer():
    file = save(b"White,Black,Result\nAnn,Bob,1-0\nBob,Cy,#?!\nCy,Ann,#?!\nAnn,Di,1-0\nDi,Bob,1-0\n")
    assert problems_read(file) == {"unreadable-result": ["C3"]}
    [proposal] = proposals_of(file)
    assert [side[2] for side in sides_of(events_read(file, readings={proposal.shape: ("draw",)}))[2:6]] == [0.5] * 4


@pytest.mark.parametrize(
    "text",
    [
        "1. Ann Ash (1850) - Bob Birch (1700) 1-0\n2. Cy Cedar (1600) - Ann Ash (1850) 1/2-1/2\n"
        "3. Bob Birch (1700) - Cy Cedar (1600) 0-1",
        "Ann Ash 1-0 Bob Birch\nCy Cedar ½-½ Ann Ash\nBob Birch 0-1 Cy Cedar",
        "- **Ann Ash** vs Bob Birch: `1-0`\n- Cy Cedar vs Ann Ash: draw\n- Bob Birch vs **Cy Cedar**: `0-1`",
        "Ann Ash beat Bob Birch\nCy Cedar drew with Ann Ash\nBob Birch lost to Cy Cedar",
        "Partie;Výsledek\nAnn Ash - Bob Birch;1:0\nCy Cedar - Ann Ash;½:½\nBob Birch - Cy Cedar;0:1",
        "Bd,SK Nord,,,SK Sud\n1,Ann Ash,1,0,Bob Birch\n2,Cy Cedar,0.5,0.5,Ann Ash\n"
        "3,Bob Birch,0,1,Cy Cedar\n,,1.5,1.5,",
        ",White,,Black,,Result\nBd,Name,Rtg,Name,Rtg,\n1,Ann Ash,1850,Bob Birch,1700,1-0\n"
        "2,Cy Cedar,1600,Ann Ash,1850,½-½\n3,Bob Birch,1700,Cy Cedar,1600,0-1",
        "Weiß;Schwarz;Sieger\nAnn Ash;Bob Birch;Weiß\nCy Cedar;Ann Ash;remis\nBob Birch;Cy Cedar;Schwarz",
        "SK Nord,2½-1½,SK Sud\nAnn Ash,1-0,Bob Birch\nCy Cedar,½-½,Ann Ash\nBob Birch,0-1,Cy Cedar",
    ],
)
def test_game_lists_that_prove_their_reading(text):
    assert games_of(text) == THREE_GAMES


@pytest.mark.parametrize("header", ["White,Black,Winner", "Had white,Had black,Who won"])
def test_a_winner_may_go_by_one_name(header):
    text = f"{header}\nAnn Ash,Bob Birch,Ann\nCy Cedar,Di Dale,Dale\nEd Elm,Flo Fir,draw\nAnn Ash,Cy Cedar,Ann"
    assert games_of(text) == [
        ("Ann Ash", "Bob Birch", 1), ("Cy Cedar", "Di Dale", 0), ("Ed Elm", "Flo Fir", 0.5), ("Ann Ash", "Cy Cedar", 1),
    ]  # fmt: skip


def test_a_name_that_both_players_have_is_no_winner():
    text = "White,Black,Winner\nAnn Ash,Bob Ash,Ash\nCy Cedar,Di Dale,draw"
    assert "unreadable-result" in problems_read(save(text.encode()))


def test_a_footnote_is_no_part_of_a_result():
    rows = "<tr><td>Ann Ash<td>Bob Birch<td>1-0<sup>1</sup><tr><td>Cy Cedar<td>Di Dale<td>0-1<sup>2</sup>"
    text = f"<html><table><tr><th>White<th>Black<th>Result{rows}</table>"
    assert games_of(text) == [("Ann Ash", "Bob Birch", 1), ("Cy Cedar", "Di Dale", 0)]


def test_winners_and_losers_under_their_headings():
    text = "Winner,Loser,Draw\nAnn Ash,Bob Birch,no\nCy Cedar,Ann Ash,yes\nCy Cedar,Bob Birch,no"
    assert games_of(text) == [*THREE_GAMES[:2], ("Cy Cedar", "Bob Birch", 1)]


@pytest.mark.parametrize("codes", [("1", "0", "2"), ("1", "0", "-1"), ("1", "X", "2")])
def test_results_in_a_code_are_asked(codes):
    games = [*THREE_GAMES, ("Ann Ash", "Cy Cedar", 0), ("Bob Birch", "Ann Ash", 1)]
    text = "White,Black,Result\n" + "\n".join(
        f"{white},{black},{codes[int(2 - 2 * score)]}" for white, black, score in games
    )
    assert list(problems_read(save(text.encode()))) == ["reading-unproved"]
    assert games_of(text, accept_reading=True) == games


def test_tables_side_by_side():
    rows = [["White", "Black", "Result", "", "White", "Black", "Result"]]
    rows += [
        [one[1], one[3], one[5], "", other[1], other[3], other[5]]
        for one, other in zip(game_list()[1:4], game_list()[7:], strict=True)
    ]
    assert len(sides_of(events_read(save(rows)))) == 12


def test_several_crosstables_under_unknown_headings():
    rows = crosstable("Č.|Jméno|Síla|I|II|III|Body")
    others = [rows[0], *([no, f"{name} jr", *rest] for no, name, *rest in rows[1:])]
    for data in (
        as_csv([["Skupina A"], *rows, ["Skupina B"], *others]),
        as_html(rows).partition(b"</body>")[0] + as_html(others).partition(b"<body>")[2],
    ):
        events = events_read(save(data))
        assert (len(events.infos), len(sides_of(events))) == (2, 32)


def test_a_grid_with_both_scores_in_each_cell_has_each_game_once():
    text = "Name,1,2,3\nAnn Ash,X,1-0,½-½\nBob Birch,0-1,X,0-1\nCy Cedar,½-½,1-0,X"
    assert len(sides_of(events_read(save(text.encode())))) == 6


def test_a_grid_whose_rows_had_white_is_asked():
    text = ",Ann,Bob,Cy\nAnn,X,1-0,1-0\nBob,1-0,X,½-½\nCy,½-½,1-0,X"
    assert list(problems_read(save(text.encode()))) == ["reading-unproved"]
    assert sorted(games_of(text, accept_reading=True)) == [
        ("Ann", "Bob", 1), ("Ann", "Cy", 1), ("Bob", "Ann", 1), ("Bob", "Cy", 0.5),
        ("Cy", "Ann", 0.5), ("Cy", "Bob", 1),
    ]  # fmt: skip


def test_ratings_after_the_game_are_not_taken_for_those_before():
    rows = [
        "Ann,1510,Bob,1490,1-0",
        "Bob,1501,Cy,1489,1-0",
        "Cy,1500,Ann,1499,1-0",
        "Ann,1509,Bob,1491,1-0",
        "Bob,1502,Cy,1489,1-0",
    ]
    [proposal] = proposals_of(save("\n".join(rows).encode()))
    assert proposal.meanings == ("white", "ignore", "black", "ignore", "result")


def test_two_columns_like_ratings_are_asked():
    header, *rows = crosstable("Č.|Jméno|Síla|I|II|III|Body")
    file = save(
        [[*header[:2], "Výkon", *header[2:]], *([*row[:2], 1600 + 37 * (row[0] % 3), *row[2:]] for row in rows)]
    )
    assert list(problems_read(file)) == ["reading-unproved"]
    assert figures_read(file, accept_reading=True) == FIGURES


def test_an_answer_holds_for_the_next_file_of_that_shape():
    [proposal] = proposals_of(LAYOUTS / "ladder-without-header.csv")
    answers = {proposal.shape: ("date", "black", "white", "result")}
    text = "2025-04-01,ann,bob,1\n2025-04-02,bob,cy,0\n2025-04-02,cy,ann,.5\n2025-04-03,ann,cy,1"
    assert games_of(text, readings=answers)[0] == ("bob", "ann", 1)


def test_results_that_are_in_no_table_are_never_passed_over():
    text = "Ann - Bob 1-0\nBob - Cy 0-1\nCy;;Ann;;;½-½\nAnn - Cy 1-0\nBob - Ann 0-1"
    assert problems_read(save(text.encode()))["unknown-layout"] == ["row 3"]


@pytest.mark.parametrize(
    "rows",
    [
        [
            ["Home", "Away", "Score"],
            ["SK Nord", "SK Sud", "3-1"],
            ["SK Ost", "SK Nord", "2½-1½"],
            ["SK Sud", "SK Ost", "1-0"],
            ["SK Nord", "SK West", "0-4"],
        ],
        [
            ["Ann Ash", "SK Nord", 1],
            ["Bob Birch", "SK Nord", 0],
            ["Cy Cedar", "SK Sud", 1],
            ["Di Dogwood", "SK Sud", 0],
        ],
        [["White", "Black", "Result"], *([row[1], row[3], ""] for row in game_list()[1:])],
    ],
)
def test_other_tables_are_no_games(rows):
    reading = read_events(Path(save(as_xlsx(rows))), ReadOptions(accept_reading=True))
    assert reading.events is None or not sides_of(reading.events)


def test_a_table_that_is_mostly_faulty_is_not_rated_in_part():
    header, *rows = crosstable()
    rows[0][0], rows[1][0], rows[2][0], rows[3][0] = 2, 1, 4, 3
    assert "mostly-faulty" in problems(save([header, *rows[::-1]]), "--skip-faulty", status=1)


def outcomes_of(text):
    return events_read(save(text.encode())).games["outcome"].tolist()[::2]


@pytest.mark.parametrize(
    ("text", "outcomes"),
    [
        ("Winner,Loser,Draw\nAnn,Bob,nein\nCy,Ann,ja\nCy,Bob,", ["win", "draw", "win"]),
        (
            "Winner,Loser,Result\nAnn,Bob,0-1\nCy,Ann,tablas\nCy,Bob,forfeit\nAnn,Di,postponed",
            ["win", "draw", "forfeit win", "unfinished"],
        ),
        ("White;Black;Black score\nAnn;Bob;1,0\nCy;Ann;0,5\nCy;Bob;1f", ["loss", "draw", "forfeit loss"]),
        ("Ann - Bob 1-0 on time\nCy - Ann 1-0 (default)\nCy - Bob 0-1", ["win", "forfeit win", "loss"]),
        ("Ann beat Bob on time\nCy beat Ann by default\nCy lost to Bob", ["win", "forfeit win", "loss"]),
    ],
)
def test_remarks_beside_a_result(text, outcomes):
    assert outcomes_of(text) == outcomes
    assert set(events_read("event.dat").players["name"]) <= {"Ann", "Bob", "Cy", "Di"}


@pytest.mark.parametrize(
    "text",
    [
        "Ann - Bob 1-0\nBob - Cy 0-1\nCy - Ann 1-0\nAnn - Di 1-0, Bob - Cy 0-1",
        "Ann,Bob,1-0\nBob,Cy,0-1\nCy,Ann,1-0\n,Ed Eng,Flo Fox,1-0",
    ],
)
def test_a_last_row_that_does_not_fit_is_reported(text):
    assert "unknown-layout" in problems_read(save(text.encode()))


def test_a_crosstable_and_its_pairings_in_one_file_are_rated_once():
    lines = [f"{row[1]} - {row[3]} {row[5]}" for row in game_list()[1:7]]
    table = "\n".join("|".join(["", *map(str, row)]) for row in crosstable())
    assert figures(save(f"# Spring Open\n\n## Games\n{chr(10).join(lines)}\n\n## Table\n{table}".encode())) == FIGURES


def test_that_one_file_has_no_games_is_not_taken_for_the_next():
    ladder = (LAYOUTS / "ladder-without-header.csv").read_bytes()
    [proposal] = proposals_of(save(ladder, "notes.csv"))
    answers = dict.fromkeys([proposal.shape, shape_in_file(proposal.shape, "notes.csv")], ("ignore",) * 4)
    assert read_events(Path("notes.csv"), ReadOptions(readings=answers)).is_declined
    assert read_events(Path(save(ladder, "april.csv")), ReadOptions(readings=answers)).proposals


@pytest.mark.parametrize(
    ("file", "is_asked", "players", "games"),
    [
        ("first-last-columns.csv", True, 8, 12),
        ("member-numbers-no-ratings.csv", False, 8, 12),
        ("typed-mixed.txt", False, 8, 12),
        ("typed-colour-marks.txt", True, 8, 12),
        ("card-colour-column.csv", True, 8, 4),
        ("default-as-name.csv", False, 9, 4),
        ("swedish-black-first.csv", False, 8, 12),
        ("hungarian-black-first.csv", True, 8, 12),
        ("winner-colour.json", True, 8, 12),
    ],
)
def test_one_club_evening_in_other_hands(file, is_asked, players, games):
    """In each, Alan Reed beats Hana Jones, and Gus Irwin draws with Beth Cole."""
    assert ("reading-unproved" in problems_read(LAYOUTS / file)) == is_asked
    events = events_read(LAYOUTS / file, accept_reading=True)
    sides = [side[:3] for side in sides_of(events)]
    assert (events.players["name"].nunique(), len(sides)) == (players, 2 * games)
    assert {("Alan Reed", "Hana Jones", 1), ("Gus Irwin", "Beth Cole", 0.5)} <= set(sides)


def test_members_numbers_are_no_ratings():
    assert not has_ratings(events_read(LAYOUTS / "member-numbers-no-ratings.csv"))


@pytest.mark.parametrize(("file", "games"), [("grid-half.csv", 28), ("short-april-ladder.csv", 3), ("not-fees.csv", 8)])
def test_tables_that_may_be_games_are_asked(file, games):
    assert list(problems_read(LAYOUTS / file)) == ["reading-unproved"]
    assert len(sides_of(events_read(LAYOUTS / file, accept_reading=True))) == 2 * games
