"""The lists of federations and pairing programs, with invented players."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from batch.readers.events import read_events
from batch.readers.layouts.lists import read_list
from batch.readers.options import ReadOptions


def players_of(path: Path, speed: str = "standard") -> pd.DataFrame:
    (found,) = read_list(path, ReadOptions())
    players, _, problems = found.players(np.arange(len(found)), speed)
    assert not problems
    return players.fillna(0)


def written(folder: Path, text: str, name: str = "list.csv") -> Path:
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def rows(players: pd.DataFrame, keys: str) -> list[tuple[object, ...]]:
    return list(players[keys.split()].itertuples(index=False, name=None))


def test_swiss_managers_list(tmp_path: Path) -> None:
    text = (
        "ID_No,Last Name,First Name,Sex,Fed,Clubnumber,ClubName,Birthday,Rtg_Nat,Fide_No,Rtg_Int,Title,K\n"
        "17,Oak,Ada,f,IRL,3,Rooks,19870000,1710,2500017,1802,,20\n18,Elm,Bo,,IRL,3,Rooks,20111103,1320,0,0,,0\n"
    )
    assert rows(players_of(written(tmp_path, text)), "name id fide_id national_id club born national_rating") == [
        ("Oak, Ada", "2500017", "2500017", "17", "Rooks", 1987, 1710),
        ("Elm, Bo", "", "", "18", "Rooks", 2011, 1320),
    ]


@pytest.mark.parametrize(
    ("birthday", "year"),
    [("03.02.63", 1963), ("03.02.11", 2011), ("20111985", 1985), ("3021985", 1985), ("00.00.00", 0), ("0", 0)],
)
def test_vegas_list(tmp_path: Path, birthday: str, year: int) -> None:
    text = (
        "NAME;COUNTRY;BIRTHDAY;GENDER;TITLE;IDFIDE;ELOFIDE;IDNAT;ELONAT;KCOEFF\n"
        f"OAK ADA  ;IRL;{birthday};f;IGM; 2500017; 2502;  0; 0; 10\n"
    )
    found = rows(players_of(written(tmp_path, text)), "born title fide_id national_id fide_rating k")
    assert found == [(year, "GM", "2500017", "", 2502, 10)]


@pytest.mark.parametrize("who", ["Name", "ID", "National ID"])
def test_a_membership_file_is_a_list(tmp_path: Path, who: str) -> None:
    text = f"{who},Club,Province,Former names\nAda,Rooks,Munster,Ash Ada;Yew Ada\n"
    found = rows(players_of(written(tmp_path, text)), "club region aliases")
    assert found == [("Rooks", "Munster", "Ash Ada; Yew Ada")]


@pytest.mark.parametrize(
    "text",
    [
        "No,Name,ID,FIDE ID,Region,Rating,R1\n1,Oak Ada,17,2500017,West,1800,2w1\n2,Elm Bo,18,,East,1700,1b0\n",
        "White,White ID,White FIDE ID,White region,Black,Black ID,Black FIDE ID,Black region,Result\n"
        "Oak Ada,17,2500017,West,Elm Bo,18,,East,1-0\n",
    ],
)
def test_an_event_keeps_both_ids(tmp_path: Path, text: str) -> None:
    players = read_events(written(tmp_path, text), ReadOptions()).book.players
    assert rows(players, "fide_id national_id region") == [("2500017", "17", "West"), ("", "18", "East")]
