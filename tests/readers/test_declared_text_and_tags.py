"""A page's declared character set, PGN tags as programs really write them, and files from chess servers."""

from pathlib import Path

import pytest
from as_read import events_read, figures_read, names_read, problems_read
from invented_event import FIGURES, as_html, as_pgn, save

import batch

LAYOUTS = Path(__file__).parent / "layouts"


def page(name, declaration, encoding):
    rows = [["White", "Black", "Result"], [name, "Ash", "1-0"]]
    return save(as_html(rows).decode().replace("<html>", f"<html><head>{declaration}</head>").encode(encoding))


@pytest.mark.parametrize(
    ("name", "declaration", "encoding"),
    [
        ("Muñoz, José", '<meta charset="windows-1252">', "cp1252"),
        ("Šimek, Œdipe", "<META HTTP-EQUIV=Content-Type CONTENT='text/html; charset=ISO-8859-1'>", "cp1252"),
        ("Śliwa, Bąk", "<meta charset=iso-8859-2>", "iso8859-2"),
        ("Лужина", '<?xml version="1.0" encoding="koi8-r"?>', "koi8-r"),
        ("王明", '<meta charset="gb2312">', "gbk"),
        *(("Muñoz, José", '<meta charset="windows-1250">', actual) for actual in ("utf-8", "utf-8-sig", "utf-16")),
    ],
)
def test_a_declaration_holds_unless_the_text_is_unicode(name, declaration, encoding):
    file = page(name, declaration, encoding)
    assert name in names_read(file)
    assert "encoding-guessed" not in problems_read(file)


@pytest.mark.parametrize("declared", ["utf-8", "utf-16", "base64", "klingon", "cp037"])
def test_one_that_cannot_be_right_leaves_a_guess(declared):
    assert "encoding-guessed" in problems_read(page("Dürr, Jörg", f"<meta charset={declared}>", "cp1252"))


def test_the_officers_word_outranks_it():
    file = page("Kamiński", "<meta charset=latin1>", "cp1250")
    assert "Kamiñski" in names_read(file)
    assert "Kamiński" in names_read(file, encoding="cp1250") & names_read(file, own_code_pages={file: "cp1250"})


def test_spanish_names_for_an_officer_who_reads_spanish():
    players = batch.rate(LAYOUTS / "spanish-names-cp1252.csv", language="es").players.set_index("name")
    assert players.loc["Muñoz, José", ["rating", "score", "games"]].tolist() == [1900, 2, 3]


@pytest.mark.parametrize(
    ("code_pages", "names"), [(None, {"São João", "München"}), ("1250", {"Łódź open"}), ("1251", {"Кубок города"})]
)
def test_names_in_a_zip_file(code_pages, names):
    events = set(batch.rate(LAYOUTS / "zip-with-dos-file-names.zip", code_pages=code_pages).players["event"])
    assert len(events) == 5
    assert events >= {"Köln mac", *names}


def test_a_tag_with_a_space():
    result = batch.rate(LAYOUTS / "tag-with-space.pgn", k=20)
    assert (result.ok, len(result.players)) == (True, 4)
    assert result.players.set_index("name").loc["Orla Quint", ["rating", "change"]].tolist() == [1800, 10]
    assert figures_read(save(as_pgn().replace(b"Elo", b" Elo"))) == FIGURES


def test_tags_on_one_line():
    players = batch.rate(LAYOUTS / "tags-on-one-line.pgn").players
    assert players["rating"].tolist() == [1800] * 4
    assert set(players["name"][players["score"] == 1]) == {"Orla Quint", "Uwe Brisk"}


def test_each_game_on_one_line():
    lines = as_pgn().replace(b"]\n\n", b"] ").replace(b"]\n", b"]")
    assert figures_read(save(lines)) == FIGURES
    assert "sides-disagree" in problems_read(save(lines.replace(b"e5 0-1", b"e5 1-0")))


def test_a_servers_ratings_bring_a_warning():
    result = batch.rate(LAYOUTS / "online-ratings.pgn")
    assert "not-fide-ratings" in set(result.problems["code"])
    assert result.players.set_index("name").loc["quint77", ["rating", "score"]].tolist() == [2150, 1]


def test_a_servers_clocks_count_seconds():
    file = LAYOUTS / "online-games-clock-in-seconds.xlsx"
    assert [info.speed for info in events_read(file).infos] == ["blitz", "rapid"]
    own = batch.rate(file).players.query("name == 'quillrook_zz'")
    assert (own["games"].tolist(), own["rating"].iloc[0]) == ([4, 1], 812)
