"""However an event is saved, its figures are the same."""

import datetime

import pytest
from as_read import events_read, figures_read, names_read, problems_read
from desk import players, printed, problems, write
from hypothesis import given, settings
from hypothesis import strategies as st
from invented_event import (
    FIGURES,
    FORMATS,
    NAMES,
    RATINGS,
    as_csv,
    as_html,
    as_ods,
    as_xls,
    as_xlsx,
    card,
    crosstable,
    figures,
    game_list,
    grid,
    rezipped,
    save,
    total,
)  # fmt: skip


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format(kind):
    assert figures(save(FORMATS[kind]())) == FIGURES


@pytest.mark.parametrize("container", [as_xlsx, as_xls, as_ods, as_html])
@pytest.mark.parametrize("layout", [grid, game_list])
def test_every_layout_in_every_container(container, layout):
    assert figures_read(save(container([["Spring Open"], [], *layout()]))) == FIGURES


@settings(max_examples=20)
@given(
    layout=st.sampled_from([crosstable, grid, game_list]),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    chance=st.randoms(use_true_random=False),
)
def test_row_order_column_order_delimiter_and_encoding(layout, delimiter, encoding, chance):
    header, *rows = layout()
    chance.shuffle(rows)
    order = chance.sample(range(len(header)), len(header))
    shuffled = [[row[place] for place in order] for row in (header, *rows)]
    stated = encoding if encoding == "cp1252" else None
    assert figures_read(save(as_csv(shuffled, delimiter, encoding)), encoding=stated) == FIGURES


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("½", "1/2"), ("½", "0.5"), ("½", "0,5"), ("½", "="), ("w1", "W1"), ("w1", " w 1"),
        (";", "\u00a0; "), ("00;", "00.0;"), ("00;", "00,0;"), ("\r\n", "\r"), ("\r\n", ";;\r\n\r\n"),
        ("No;", "sep=;\r\nSpring Open;;\r\n\r\nNo;"), ("Name;Rating", "NAME;rating "),
        ("\r\n4;", "\r\nPage 1\r\nNo;Name;Rating;R1;R2;R3;Pts\r\n4;"),
        ("\r\n6;", "\r\n;Average;1808\r\n6;"),
    ],
)  # fmt: skip
def test_spellings(old, new):
    assert figures_read(save(as_csv(crosstable(), ";").replace(old.encode(), new.encode()))) == FIGURES


@pytest.mark.parametrize("heads", ["ABCDEF", NAMES, [name.split(",")[0] for name in NAMES]])
def test_grid_headed_by_letters_or_names(heads):
    assert figures_read(save([["Name", "Rating", *heads, "Pts"], *(row[1:] for row in grid()[1:])])) == FIGURES


def test_players_table_does_not_depend_on_the_layout_and_games_trace_the_rating():
    plain = printed("players", save([["Spring Open"], *crosstable()]))
    moved = save([["Spring Open"], [], *(["", *row] for row in crosstable())])
    assert printed("players", moved) == plain
    assert {game["rating_source"] for game in printed("games", moved) if game["no"] == "2"} == {"D5"}


@pytest.mark.parametrize("data", [as_csv(crosstable(), ",", "cp1252"), as_csv(crosstable()) + b"Caf\xe9 open\n"])
def test_a_wrong_guess_at_the_code_page_is_named_and_changes_no_figure(data):
    assert list(figures_read(save(data)).values()) == list(figures_read(save(crosstable(), "clean.csv")).values())
    assert "--encoding" in problems("event.dat")["encoding-guessed"][0]["hint"]


def test_tied_ranks_sorted_by_name():
    header, *rows = crosstable("Rk.|Name|Rtg|1.Rd|2.Rd|3.Rd|Pts.")
    rows[1][0] = rows[4][0] = ""
    assert figures_read(save([header, *reversed(rows)])) == FIGURES


@pytest.mark.parametrize(
    ("header", "colours", "lines"),
    [
        ("Rg.|Name|Elo|1.Rd|2.Rd|3.Rd|Pkt.", "ws",
         "Aus der Turnierdatenbank von Chess-Results|Bedenkzeit (Rapid) : 15 min + 10 sek|Datum : 05.04.2025"
         "|Endtabelle nach 3 Runden"),
        ("Rk.|Nombre|Elo|1.Rd|2.Rd|3.Rd|Pts.", "bn",
         "De la base de datos de Chess-Results|Control de tiempo (Rapid) : 15+10|Fecha : 2025/04/05"
         "|Cuadro cruzado por clasificación final después de 3 rondas"),
        ("Cl.|Nom|Elo|1.Rd|2.Rd|3.Rd|Pts.", "bn",
         "Base de données de Chess-Results|Cadence : 15 min + 10 s|Date : 5 avril 2025|Grille américaine"),
        ("Ном.|Имя|Рейт.|1.Тур|2.Тур|3.Тур|Очки", "бч",
         "Из базы данных Chess-Results|Контроль времени (Rapid) : 15 мин + 10 сек|Дата(ы) : 2025/04/05"
         "|Итоговая таблица после 3 туров"),
        ("Nr|Nazwisko|Ranking|Runda 1|Runda 2|Runda 3|Punkty", "bc", "#|Tempo gry: 15+10|Data: 05.04.2025"),
        ("Nr|Naam|Rating|Ronde 1|Ronde 2|Ronde 3|Punten", "wz", "#|Speeltempo: 15+10|Datum: 5 april 2025"),
        ("Pos|Giocatore|Elo|Turno 1|Turno 2|Turno 3|Punti", "bn", "#|Speed: rapid|Data: 5 aprile 2025"),
        ("Nº.|Nome|Elo|1.Rd|2.Rd|3.Rd|Pts.", "bp", "#|Ritmo de juego: 15+10|Data : 2025/04/05"),
        ("Sija|Nimi|Rtg|1.Rd|2.Rd|3.Rd|p.", "vm", "#|Miettimisaika: 15+10|Päivämäärä: 2025-04-05"),
    ],
)  # fmt: skip
def test_languages(header, colours, lines):
    banner, *rest = lines.split("|")
    file = save(as_xlsx([[banner], ["Spring Open"], *([line] for line in rest), *crosstable(header, colours)]))
    assert figures_read(file) == FIGURES
    events = events_read(file)
    (info,) = events.infos
    assert (info.name, info.start, info.speed) == ("Spring Open", datetime.date(2025, 4, 5), "rapid")
    assert not (info.date_is_assumed or info.speed_is_assumed or events.all_problems)
    assert events.games["colour"][:3].tolist() == ["w", "b", "w"]  # those of no. 1


def test_headings_mangled_by_r():
    header, *rows = crosstable("Rk.|Name|Rtg|X1.Rd|X2.Rd|X3.Rd|Pts.")
    assert figures_read(save([["", *header], *([at + 10, *row] for at, row in enumerate(rows))])) == FIGURES


@pytest.mark.parametrize(
    "written",
    [
        lambda other, colour, mark: f"{'+=-><'['1½0+-'.index(mark)]} {other}{'B' if colour == 'w' else 'N'}",
        lambda other, colour, mark: f"{other}:{'WDL+-'['1½0+-'.index(mark)]}",
        lambda other, colour, mark: f"{'WDLXF'['1½0+-'.index(mark)]}{other}",
    ],
    ids=["papi", "swiss perfect", "us chess"],
)
def test_notations(written):
    rows = [[no, name, RATINGS[name], *(written(*game) for game in card(no))] for no, name in enumerate(NAMES, 1)]
    assert figures_read(save([["No", "Name", "Rating", 1, 2, 3], *rows])) == FIGURES


def test_french_site_hides_a_card_behind_each_name():
    hidden = "<table>" + "<tr><td>1</td><td>B</td><td>1</td><td>4</td><td>Somebody</td></tr>" * 3 + "</table>"
    rows = [["Pl", "", "Nom", "Elo", "Fede", "R 1", "R 2", "R 3", "Pts"]]
    for no, name in enumerate(NAMES, 1):
        cells = [f"{'+=-><'['1½0+-'.index(m)]}&nbsp;{n}{'BN'[c == 'b']}" for n, c, m in card(no)]
        box = f"<div class=papi_joueur_box><b>{name}</b><div class=data>{hidden}</div></div>"
        rows.append([no, "", box, f"{RATINGS[name]}&nbsp;F", "<img src=x.gif>", *cells, total(no)])
    assert figures_read(save(as_html(rows, str))) == FIGURES


@pytest.mark.parametrize("cells", [("1 ½", "0 ½"), ("1½", "½0"), ("1,=", "0,=")])
def test_double_round_robin(cells):
    rows = [["No", "Name", "Rating", 1, 2, 3], [1, "Ann", 2000, "**", cells[0], "11"]]
    rows += [[2, "Bob", 1900, cells[1], "**", "+0"], [3, "Cy", 1800, "00", "-1", "**"]]
    expected = {"Ann": (4, 3.5, 2.8, 14), "Bob": (3, 0.5, 1.36, -17.2), "Cy": (3, 1, 0.84, 3.2)}
    assert figures_read(save(rows)) == expected


@pytest.mark.parametrize("container", [as_xlsx, as_csv])
def test_half_turned_into_a_date_is_recovered(container):
    rows = [[datetime.date(2025, 1, 2) if cell == "½" else cell for cell in row] for row in grid()]
    assert figures_read(save(container(rows))) == FIGURES


def test_win_turned_into_a_date_is_recovered_only_if_certain():
    def dated(*results):
        return [[datetime.date(2000, 1, 1) if cell in results else cell for cell in row] for row in game_list()]

    assert figures_read(save(as_xlsx(dated("1-0")))) == FIGURES
    found = problems(save(as_xlsx(dated("1-0", "0-1"))), status=1)
    assert found["unreadable-result"][0]["location"] == "S1!F2"


@pytest.mark.parametrize("container", [as_xlsx, as_xls, as_ods, as_csv])
def test_failed_look_up_is_not_unrated(container):
    rows = crosstable()
    rows[2][2] = "#N/A"
    assert problems_read(save(container(rows)))["unreadable-rating"][0].endswith("C3")


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("cp1250", ("Kołodziej, Mścisław", "Gęsiarz, Józefa")),
        ("cp1250", ("Křepelka, Vojtěch", "Žáček, Přemysl")),
        ("cp1251", ("Берёзкин, Тарас", "Лужина, Вера")),
        ("cp1253", ("Λεμονής, Φώτης", "Καρύδη, Δάφνη")),
        ("cp1254", ("Ağaçlı, Işık", "Güneş, Tuğba")),
        ("cp1252", ("Cantù, Niccolò", "Bjørk, Søren")),
        ("cp1255", ("כהן, דוד", "לוי, שרה")),
        ("cp850", ("Dürr, Jörg", "Brûlé, Noé")),
    ],
)
def test_code_page_of_two_names(page, names):
    rows = [["No", "Name", "Rating", "R1"], [1, names[0], 1800, "2w1"], [2, names[1], 1700, "1b0"]]
    file = save(as_csv(rows, ";", page))
    assert names_read(file) == set(names)
    assert "encoding-guessed" in problems_read(file)


def test_encoding_option_overrides_the_guess():
    file = write("e.csv", "No;Name;Rating;R1\n1;Babić;1800;2w1\n2;Lee;1700;1b0\n", "iso8859-2")
    assert "Babić" in players(file, "--encoding", "iso8859-2")


def test_column_option_names_unknown_headings():
    file = save(crosstable("Nr|Spelare|Tal|Rond 1|Rond 2|Rond 3|Poäng"))
    assert figures(file) == FIGURES
    assert figures(file, "--column", "Spelare=name", "--column", "Tal=rating") == FIGURES


def test_two_rating_columns():
    header, *rows = crosstable()
    file = save([["Elo (May)", *header], *([row[2] + 7, *row] for row in rows)])
    assert "rival-columns" in problems(file)
    assert figures(file, "--column", "Rating=rating") == FIGURES


def test_sheets_are_sections_and_notes_are_skipped():
    file = save(
        as_xlsx(crosstable(), [["Thanks to our sponsors"]], [game_list()[0], [1, "Ann", 2000, "Bob", 1900, "1-0"]])
    )
    assert {row["event"] for row in printed("players", file)} == {"event - S1", "event - S3"}
    assert problems(file)["sheet-skipped"][0]["location"] == "S2"


def test_bad_sheets_do_not_stop_the_good_one():
    book = as_xlsx(crosstable(), crosstable(), [row[3:6] for row in crosstable()[1:]])
    file = save(rezipped(book, "xl/worksheets/sheet2.xml", lambda xml: xml[:-200]))
    found = problems(file, status=1)
    assert found["damaged-file"][0]["location"] == "S2"
    assert found["unknown-layout"][0]["location"].startswith("S3")
    assert len(printed("players", file, status=1)) == 6
    assert figures(file, "--sheet", "S1") == FIGURES


def test_skip_faulty_rates_the_consistent_games():
    rows = crosstable()
    rows[1][3] = "4w0"
    assert problems(save(rows), status=1)["sides-disagree"][0]["location"] == "D2"
    without = {NAMES[0]: (2, 0.5, 1.49, -19.8), NAMES[3]: (2, 0.5, 1.49, -19.8)}
    assert figures(save(rows), "--skip-faulty") == FIGURES | without


def test_three_points_for_a_win():
    text = as_csv(crosstable()).replace(b"w1", b"w3").replace(b"b1", b"b3").replace("½".encode(), b"1")
    assert figures_read(save(text)) == FIGURES


def test_a_named_column_displaces_a_game_lists_own():
    file = write("g.csv", "White,Black,Result,WhiteElo,BlackElo,Vit tal,Svart tal\nAnn,Bob,1-0,1800,1700,2000,2100\n")
    named = players(file, "--column", "Vit tal=White rating", "--column", "Svart tal=Black rating")
    assert (named["Ann"]["rating"], named["Bob"]["rating"]) == ("2000", "2100")
