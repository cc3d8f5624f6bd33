"""Events are joined and split without a game changing hands."""

from pathlib import Path

import pytest
from invented_event import FORMATS, save

from batch.inbox.fingerprint import fingerprints
from batch.ledger.codec import from_bytes, to_bytes
from batch.model.events import Events
from batch.model.schemas import NOBODY
from batch.readers.file_events import read_events
from batch.readers.read_options import ReadOptions

WITH_A_BYE = b"No,Name,Rating,R1\n1,Ann,1900,2w1\n2,Bob,1800,1b0\n3,Cy,1700,bye\n"


def read(data):
    return read_events(Path(save(data)), ReadOptions()).events


@pytest.fixture
def parts():
    return [read(FORMATS["games"]()), read(WITH_A_BYE), read(FORMATS["trf"]())]


def test_each_of_the_joined_events_comes_out_as_it_went_in(parts):
    whole = Events.joined(parts)
    assert whole.games_of(1)["opponent"].tolist() == [7, 6, NOBODY]
    for position, part in enumerate(parts):
        again = whole.only([position])
        assert again.infos == part.infos
        for rows, before in ((again.players, part.players), (again.games, part.games)):
            assert rows[before.columns].astype(object).equals(before.astype(object))
            assert list(map(str, rows[before.columns].dtypes)) == list(map(str, before.dtypes))


@pytest.mark.parametrize("count", [1, 3])
def test_changing_the_whole_leaves_its_parts_alone(parts, count):
    whole = Events.joined(parts[:count])
    whole.players.loc[0, "name"] = "Somebody else"
    whole.report(0, "no-header")
    assert (parts[0].players["name"][0], parts[0].problems) == ("Åberg, Märta", [[]])


def test_a_digest_is_the_one_that_ledgers_have_stored():
    (games,) = fingerprints(read(WITH_A_BYE))
    assert (games.digest("Open"), games.marks.tolist()) == ("v0ec4cd379f7", [13445369355367612576])


def test_files_that_are_joined_before_they_have_frames_keep_their_own_cells():
    with_teams = b"No,Name,Title,Team,Rating,R1\n1,Di,FM,Rooks,2300,2b=\n2,Ed,,Pawns,1600,1w=\n"
    stored = [from_bytes(to_bytes(read(data))) for data in (WITH_A_BYE, with_teams)]
    whole = Events.joined([*stored, read(WITH_A_BYE)])
    assert whole.players["title"].tolist() == ["", "", "", "FM", "", "", "", ""]
    assert whole.games["text"].tolist() == ["2w1", "1b0", "bye", "2b=", "1w=", "2w1", "1b0", "bye"]
    assert whole.games["team"].dropna().to_dict() == {3: "Rooks", 4: "Pawns"}
    assert whole.games["opponent"].tolist() == [1, 0, NOBODY, 4, 3, 6, 5, NOBODY]


def test_changing_a_copy_leaves_an_event_alone_that_had_no_frames_yet():
    events = read(WITH_A_BYE)
    changed = events.only([0])
    changed.players.loc[0, "rating"] = 1000
    assert events.players["rating"][0] == 1900
