"""A start rating is given where the desk says that a file has no ratings, in Settings, or with a new list."""

import io
import tomllib
from pathlib import Path

from archives import event, ratings
from desk import ratingdesk, write

from batch.desk.app import make_app
from batch.jobs.workplaces import Home


def test_an_archive_is_given_one_and_loses_it_again(officer):
    ratingdesk("init", "archive")
    event("Ladder", "2025-01-05", "Ann,Bob,1-0")
    desk = officer()
    for path in ("/", "/files", "/file", "/publish"):
        assert desk.page(path, name="Ladder.csv").count("name=start_rating") == 1
        text = desk.text(path, name="Ladder.csv")
        assert "The file has no ratings" in text
        assert "--" not in text
        assert "archive.toml" not in text
    assert "a whole number from" in desk.post("/start-rating", {"start_rating": "15"}, 409)
    desk.post("/start-rating", {"start_rating": "1000"})
    assert "no ratings" not in desk.text("/")
    assert 'value="1000"' in desk.page("/settings")
    assert ratings() == {"Ann": "1020", "Bob": "980"}
    desk.post("/start-rating", {"start_rating": ""})
    assert "The file has no ratings" in desk.text("/")


def test_a_new_list_has_one():
    form = {"name": "Club", "rules": "fide", "start_rating": "1200", "opening": (io.BytesIO(), "")}
    assert make_app(Home(Path().resolve())).test_client().post("/new", data=form).status_code == 200
    assert tomllib.loads(Path("Club/archive.toml").read_text(encoding="utf-8"))["start_rating"] == 1200


def test_a_single_event_in_a_browser(desk):
    desk.set_input_files(".drop input[multiple]", write("ladder.csv", "White,Black,Result\nAnn,Bob,1-0\n"))
    desk.get_by_label("Start rating").fill("1000")
    desk.get_by_role("button", name="Use this rating").click()
    desk.get_by_text("They are ready to look at").wait_for()
    assert ",1020," in next(Path("home").rglob("*players.csv")).read_text(encoding="utf-8")
