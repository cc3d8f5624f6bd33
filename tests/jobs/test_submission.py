"""`check --for fide` and `convert --month`. The players are invented."""

import shutil
import zipfile
from pathlib import Path

import pytest
from desk import pick, printed, ratingdesk
from officers import Officer

import batch

DATA = Path(__file__).parent / "submission"
EVENT, LIST, LEAGUE = (DATA / name for name in ("event.trf", "players_list.txt", "league.trf"))
PLANTED = [
    (2, "rating", "2310", "2334", "no"),
    (4, "title", "FM", "CM", "no"),
    (5, "id", "990000450", "990000405", "yes"),
    (6, "federation", "ENG", "SCO", "no"),
    (7, "sex", "m", "f", "no"),
    (8, "born", "1989", "1998", "no"),
    (9, "id", "990000499", "", "yes"),
    (10, "id", "", "990000410", "yes"),
    (12, "id", "", "", "yes"),
]


def entry(fide_id, name, rating="", born="", federation="ENG", sex="M"):
    return f"{fide_id:<15}{name:61}{federation:4}{sex:33}{rating:<39}{born:<10}\n"


def list_with(*entries, name="list.txt"):
    Path(name).write_text(LIST.read_text() + "".join(entries))
    return name


def event_with(*swaps, source=EVENT):
    text = source.read_text()
    for old, new in swaps:
        assert old in text
        width = max(len(old), len(new)) if new else 0
        text = text.replace(old.ljust(width), new.ljust(width))
    Path("event.trf").write_text(text, encoding="utf-8")
    return "event.trf"


def faults(result, no=None):
    rows = result.submission[["no", "field", "in_file", "on_list", "blocks"]].itertuples(index=False, name=None)
    return [row for row in rows if no in (None, row[0])]


def lines_of(path):
    return {int(line[4:8]): line for line in path.read_text().splitlines() if line.startswith("001")}


def test_the_nine_planted_faults_are_named_and_nothing_else():
    rows = printed("submission", EVENT, "--for", "fide", "--list", LIST, command="check", status=1)
    assert list(rows[0]) == ["event", "no", "name", "field", "in_file", "on_list", "blocks"]
    assert [(int(row["no"]), *pick(row, "field", "in_file", "on_list", "blocks")) for row in rows] == PLANTED


def test_the_corrected_file_has_only_the_two_faults_that_the_list_cannot_settle():
    result = batch.check_for_fide(EVENT, lists=LIST, out="out")
    trf, changes = result.reports
    assert faults(batch.check_for_fide(trf, lists=LIST)) == [PLANTED[6], PLANTED[8]]
    assert changes.read_text(encoding="utf-8").count("becomes") == 7
    registering = result.letter.partition("need a FIDE ID")[2]
    assert "Larkmead" in registering
    assert "Jessavel" not in registering

    newer = list_with(entry(990000499, "Ivermoss, Oskar", 1860, 1972), entry(990000500, "Larkmead, Viktor", "", 2011))
    trf = batch.check_for_fide(EVENT, lists=newer, out="out").reports[0]
    assert "Dear" not in ratingdesk("check", trf, "--for", "fide", "--list", newer).stdout


@pytest.mark.parametrize("name", ["Tomas Ashcombe", "ASHCOMBE,Tomáš", "Ashcombe, Tomas Alexander Max"])
def test_order_accents_and_cutting_are_no_fault(name):
    assert faults(batch.check_for_fide(event_with(("Ashcombe, Tomas", name)), lists=LIST), 1) == []


def test_namesakes_are_never_settled_by_guess():
    result = batch.check_for_fide(EVENT, lists=list_with(entry(7, "Jessavel, Nora", 1700, 1986, sex="F")), out="out")
    assert faults(result, 10) == [(10, "id", "", "990000410; 7", "yes")]
    assert lines_of(result.reports[0])[10][57:68].strip() == ""


def test_an_older_namesake_is_not_the_newcomer_and_a_like_name_is_asked_about():
    result = batch.check_for_fide(EVENT, lists=list_with(entry(7, "Larkmead, Viktor", "", 1961)))
    assert faults(result, 12) == [PLANTED[8]]
    result = batch.check_for_fide(EVENT, lists=list_with(entry(7, "Larkmead, Victor", "", 2011)), out="out")
    assert faults(result, 12) == [(12, "id", "", "7", "yes")]
    assert lines_of(result.reports[0])[12][57:68].strip() == ""


@pytest.mark.parametrize("holder", [("Ivermoss, Oskar", 1400, 2012), ("Ivermoss, Oskari", 1800, 1975)])
def test_a_relatives_id_blocks_and_corrects_nothing(holder):
    result = batch.check_for_fide(EVENT, lists=list_with(entry(990000499, *holder)), out="out")
    assert faults(result, 9) == [PLANTED[6]]
    assert lines_of(result.reports[0])[9] == lines_of(EVENT)[9]


def test_another_months_list_changes_no_rating_title_or_federation():
    result = batch.check_for_fide(EVENT, lists=list_with(name="players_list_2026-05.txt"), out="out")
    assert faults(result) == PLANTED[1:]
    written, sent = lines_of(result.reports[0]), lines_of(EVENT)
    assert [written[no] for no in (2, 4, 6)] == [sent[no] for no in (2, 4, 6)]


def newly_rated(*names):
    """The list on which the file's ratings are right, and those of these players are 1650."""
    lines = LIST.read_text().replace("2334", "2310").splitlines(keepends=True)
    return "".join(line[:113] + "1650" + line[117:] if line[15:].startswith(names) else line for line in lines)


@pytest.mark.parametrize(("name", "is_unsure"), [("list.txt", True), ("list_2026-03.txt", False)])
def test_a_change_that_rests_on_an_undated_lists_month_says_so_everywhere(name, is_unsure):
    Path(name).write_text(newly_rated("Kestrow"))
    result = batch.check_for_fide(EVENT, lists=name, out="out")
    changes = result.reports[1].read_text(encoding="utf-8")
    assert "none becomes 1650" in changes
    assert ("list of the month" in changes) == is_unsure
    assert ("may have changed" in " ".join(result.letter.split())) == is_unsure
    assert result.problems["message"].str.contains("9 of 10 ratings agree").any() == is_unsure


def test_first_ratings_show_that_an_undated_list_is_a_later_one():
    Path("list.txt").write_text(newly_rated("Kestrow", "Corvane", "Dunmarsh").replace("1650  0   20", "2150  0   20"))
    result = batch.check_for_fide(EVENT, lists="list.txt", out="out")
    assert lines_of(result.reports[0])[11] == lines_of(EVENT)[11]


def test_a_rapid_event_may_show_standard_ratings_but_not_wrong_ones():
    rapid = event_with(("122 90 minutes plus 30 seconds per move", "122 15 minutes plus 10 seconds per move"))
    result = batch.check_for_fide(rapid, lists=list_with(name="mar26.txt"))
    assert [row for row in faults(result) if row[1] == "rating"] == [(2, "rating", "2310", "", "no")]


def test_what_the_event_lacks_blocks_it():
    names = [(line[57:68], line[14:47], line[48:52], line[69:73]) for line in lines_of(LEAGUE).values()]
    listed = list_with(*(entry(int(fide_id), *rest) for fide_id, *rest in names))
    assert batch.check_for_fide(LEAGUE, lists=listed, month="2026-02").ok
    result = batch.check_for_fide(event_with(("102 IA Wendlow, Marta\n", ""), source=LEAGUE), lists=listed)
    assert not result.ok
    assert "lacks the chief arbiter" in result.letter


@pytest.mark.parametrize("kind", ["txt", "xml"])
def test_a_long_list_gives_the_same_from_the_cache(kind):
    header, *rows = LIST.read_text().splitlines(keepends=True)
    rows = [*(entry(number, f"Filler{number}, A", 1500, 1980) for number in range(1, 10_300)), *rows]
    text = header + "".join(rows)
    if kind == "xml":
        spans = {"fideid": (0, 15), "name": (15, 76), "country": (76, 80), "sex": (80, 84), "title": (84, 89)}
        spans |= {"rating": (113, 119), "rapid_rating": (126, 132), "birthday": (152, 158)}
        records = ("".join(f"<{tag}>{row[a:b].strip()}</{tag}>\n" for tag, (a, b) in spans.items()) for row in rows)
        text = "<playerslist>\n" + "".join(f"<player>\n{record}</player>\n" for record in records) + "</playerslist>"
    with zipfile.ZipFile("list.zip", "w") as packed:
        packed.writestr(f"players_list.{kind}", text)
    first, second = (batch.check_for_fide(EVENT, lists="list.zip", out=out) for out in "ab")
    assert list(Path(".ratingdesk-cache").glob("*.msgpack"))
    assert faults(first) == faults(second) == PLANTED
    assert first.reports[1].read_bytes() == second.reports[1].read_bytes()


@pytest.mark.parametrize("to", ["trf", "trf26", "csv"])
def test_each_month_reads_back_with_its_own_games(to):
    for month, games in (("2026-01", 6), ("2026-02", 6), ("2026-03", 3)):
        (file,) = batch.convert(LEAGUE, to, month=month).reports
        read = batch.rate(file, k=20)
        assert len(read.games) == 2 * games
        assert "warning" not in set(read.problems["severity"]), read.problems["message"].tolist()
    assert len(list(Path("reports").glob("marl*"))) == 3


def test_a_month_has_its_own_dates_points_and_ranks():
    ratingdesk("convert", LEAGUE, "--to", "trf", "--month", "2026-02")
    (file,) = Path("reports").glob("*.trf")
    assert {"042 2026/02/07", "052 2026/02/21", f"132{'26/02/07  26/02/21':>106}"} <= set(file.read_text().splitlines())
    standings = [line[80:89].split() for line in lines_of(file).values()]
    assert standings == [["1.5", "1"], ["1.5", "1"], ["0.5", "5"], ["1.0", "3"], ["0.5", "5"], ["1.0", "3"]]


def test_a_postponed_game_goes_to_its_own_month_without_the_idle_players():
    Path("games.csv").write_text(
        "Event,Date,Round,White,Black,Result\nCup,2026-01-20,1,Aa Bb,Cc Dd,1-0\n"
        "Cup,2026-02-03,1,Ee Ff,Gg Hh,0-1\nCup,2026-02-17,2,Gg Hh,Aa Bb,1/2-1/2\n"
    )
    lines = lines_of(batch.convert("games.csv", "trf", month="2026-02").reports[0]).values()
    assert {line[14:19]: line[81:84] for line in lines} == {"Aa Bb": "0.5", "Ee Ff": "0.0", "Gg Hh": "1.5"}


def test_a_month_is_refused_without_dates_or_games():
    undated = event_with((LEAGUE.read_text().splitlines()[10], ""), source=LEAGUE)
    assert (
        "no date for 15 games" in ratingdesk("convert", undated, "--to", "trf", "--month", "2026-02", status=1).stderr
    )
    assert "2026-01, 2026-02" in ratingdesk("convert", LEAGUE, "--to", "csv", "--month", "2026-05", status=1).stderr
    assert not Path("reports").exists()


def test_a_published_event_of_a_national_archive_is_checked_on_the_desk_without_its_file():
    ratingdesk("init", "archive", "--rules", "elo", "--start-rating", "1500")
    shutil.copy(EVENT, "archive/events")
    ratingdesk("publish", "archive", "--format", "csv")
    Path("archive/events/event.trf").unlink()
    officer = Officer()
    officer.client.get(f"{officer.root}/events")
    assert "/fide?" in officer.page("/event", number=1)
    with LIST.open("rb") as file:
        assert officer.client.post(f"{officer.root}/fide?number=1", data={"added": (file, "l.txt")}).status_code == 200
    officer.page("/fide", number=1, list="l.txt")
    text = officer.text("/fide", number=1, list="l.txt")
    assert all(
        part in text for part in ("would not take it", "2310 in the file", "belongs to Rushbarrow", "2011-10-05")
    )
    officer.post("/fide/write?number=1", {"list": "l.txt"})
    assert "2310 becomes 2334" in officer.text("/reports")
    assert "not a month" in officer.post("/fide/convert?number=1", {"kind": "csv", "month": "soon"}, status=409)
    officer.post("/fide/convert?number=1", {"kind": "trf16", "month": "2026-03"})
    officer.page("/reports")
    assert len(list(Path("archive/reports").glob("*.trf"))) == 2


@pytest.mark.parametrize("ids", [range(1, 13), range(770000001, 770000013), None])
def test_a_list_that_is_not_fides_settles_nothing(ids):
    """A national list, a list of strangers, and the event itself."""
    listed = EVENT
    if ids:
        listed = Path("other.csv")
        listed.write_text("ID,Name,Rating\n" + "".join(f"{own},Stranger {own},1500\n" for own in ids))
    ratingdesk("check", EVENT, "--for", "fide", "--list", listed, "--out", "out", status=1)
    assert not list(Path("out").glob("*.trf"))
