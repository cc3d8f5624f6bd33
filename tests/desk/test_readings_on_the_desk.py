"""The desk shows a table that proves no reading, with a menu over each column."""

import re
from pathlib import Path

from archives import ratings
from desk import ratingdesk, write
from ladders import RATINGS, REVERSED, ladder, with_unknown_marks

AS_PROPOSED = ["date", "white", "black", "result"]


def asked(desk):
    """The shape that Next step leads to."""
    return re.search(r"reading\?shape=([\w-]+)", desk.page("/"))[1]


def seen(html):
    return re.search(r'name=seen value="(\w+)"', html)[1]


def choose(desk, shape, meanings):
    """The form after a change of its menus, and what it then shows."""
    form = {"shapes": shape, shape: meanings}
    shown = desk.client.post(f"{desk.root}/reading/games?shape={shape}", data=form).json["shown"]
    return form | {"seen": seen(shown)}, shown


def test_an_archive_is_answered_and_the_answer_undone(officer):
    ratingdesk("init", "archive", "--start-rating", 1500)
    ladder("archive/events/ladder.csv")
    desk = officer()
    shape = asked(desk)
    for path in ("/", "/files", "/file", "/questions", "/publish", "/reading"):
        assert not re.search("--|Readings|workbook|`", desk.text(path, name="ladder.csv", shape=shape)), path
    assert shape in desk.page("/questions")
    save, first_seen = f"/reading?shape={shape}", seen(desk.page("/reading", shape=shape))

    form, shown = choose(desk, shape, ["date", "white", "ignore", "result"])
    assert "has no games" in shown
    assert "has no games" in desk.post(save, form, 409)
    form, shown = choose(desk, shape, ["date", "white", "black", "black_score"])
    assert "Ann 0-1 Bob" in shown
    assert "since they were shown" in desk.post(save, form | {"seen": first_seen}, 409)
    desk.post(save, form)
    assert ratings() == REVERSED

    assert desk.page("/decisions").count("name=undo") == 1
    desk.post("/decisions", {f"row.{at}": row for at, row in enumerate(desk.rows("/decisions"))} | {"undo": ""})
    desk.post(f"/reading?shape={asked(desk)}", {"no_games": "yes"})
    assert "Faults to look at" not in desk.text("/")
    assert "Ignored" in desk.text("/files")

    desk.post("/decisions", {f"row.{at}": row for at, row in enumerate(desk.rows("/decisions"))} | {"undo": ""})
    desk.post(save, {"shapes": asked(desk), shape: AS_PROPOSED, "seen": first_seen})
    assert ratings() == RATINGS


def test_each_unknown_mark_needs_a_meaning(officer):
    ratingdesk("init", "archive", "--start-rating", 1500)
    with_unknown_marks("archive/events/marks.csv")
    desk = officer()
    shape = asked(desk)
    assert "no meaning yet" in desk.post(f"/reading?shape={shape}", choose(desk, shape, ["loss", ""])[0], 409)
    desk.post(f"/reading?shape={shape}", choose(desk, shape, ["loss", "win"])[0])
    assert ratings() == RATINGS


def test_a_single_event_in_a_browser(desk):
    """Its results are 1 for White, 2 for Black and 0 for a draw, so both columns and marks are asked."""
    games = ("Ann;Bob;1", "Cyd;Dan;2", "Ann;Cyd;0", "Dan;Bob;1", "Dan;Ann;2", "Bob;Cyd;1", "Bob;Ann;2", "Cyd;Dan;1")
    desk.set_input_files(".drop input[multiple]", write("club.txt", "".join(f"{game};<b>x</b>\n" for game in games)))
    desk.get_by_role("link", name="Check the games").click()
    desk.get_by_role("cell", name="<b>x</b>").first.wait_for()
    desk.get_by_label("Column B").select_option("ignore")
    desk.get_by_text("the table has no games").wait_for()
    desk.get_by_label("Column B").select_option("black")
    desk.get_by_text("Cyd 0-1 Dan").wait_for()
    desk.locator("#understood select").last.select_option("draw")
    desk.get_by_text("Cyd ½-½ Dan").wait_for()
    desk.locator("#understood select").last.select_option("loss")
    desk.get_by_text("Cyd 0-1 Dan").wait_for()
    desk.get_by_role("button", name="Yes, these games are right").click()
    desk.get_by_label("Start rating").fill("1500")
    desk.get_by_role("button", name="Use this rating").click()
    desk.get_by_text("They are ready to look at").wait_for()
    assert ",1560," in next(Path("home").rglob("*players.csv")).read_text(encoding="utf-8")
