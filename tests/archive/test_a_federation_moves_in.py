"""Three months of an invented federation, whose arbiters make each event from the list that we last sent them."""

import csv
from pathlib import Path
from statistics import NormalDist

import xlrd
from desk import printed, problems, ratingdesk, write
from lxml import etree

RULES = """
    extends = "elo"
    title = "Fenland rules"
    expectancy = "normal"
    per = "event"
    starting_rating = 1200
    k_rules = [{ k = 30 }]
"""
MEMBERS = "ID,FIDE ID,Name,Club,Region,Born,Rating\n" + "".join(
    f'{1001 + at},{2500011 * (at == 0) or ""},"{name}",{club},Fens,1980,{1800 - 100 * at}\n'
    for at, (name, club) in enumerate(
        [("Ärlig, Åsa", "Rooks"), ("Birch, Bo", "Rooks"), ("Wolfeschlegelsteinhausen-Bergerdorff, Hubert", "Pawns")]
    )
)


def from_swiss_manager(path):
    sheet = xlrd.open_workbook(path).sheet_by_index(0)
    rows = [dict(zip(sheet.row_values(0), sheet.row_values(at), strict=True)) for at in range(1, sheet.nrows)]
    return [(str(row["ID_No"]).removesuffix(".0"), row["Name"], int(row["Rtg_Nat"])) for row in rows]


def from_vega(path):
    rows = csv.DictReader(path.read_text(encoding="cp1252").splitlines(), delimiter=";")
    return [(row["IDNAT"], row["NAME"], int(row["ELONAT"])) for row in rows]


def from_fide_xml(path):
    return [
        (one.findtext("fideid"), one.findtext("name"), int(one.findtext("rating")))
        for one in etree.parse(path).getroot()
    ]


def expected(difference):

    return NormalDist(0, 200 * 2**0.5).cdf(difference)


def test_three_months():
    opening, rules = write("members.csv", MEMBERS), write("fenland.toml", RULES)
    ratingdesk("init", "fens", "--opening", opening, "--month", "2026-01", "--rules", rules, "--id-pattern", "1###")
    write("fens/members/2026-01.csv", MEMBERS)
    formats = ("--format", "swiss-manager,vega,fide-xml")
    ratingdesk("publish", "fens", *formats)
    ratings = {"1001": 1800, "1002": 1700, "1003": 1600}
    for month, (pattern, load) in enumerate(
        (("*.xls", from_swiss_manager), ("*vega*", from_vega), ("*.xml", from_fide_xml)), 1
    ):
        (sent,) = Path("reports").glob(f"list-2026-0{month}-standard{pattern}")
        field = sorted(load(sent))
        assert {own: rating for own, _, rating in field} == ratings
        # The newcomer of the first month has an ID from then on. The later player of each pair wins.
        field += [("", "Novak, Nina", "")] * (month == 1)
        cells = ("2w0", "1b1", "4w0", "3b1")
        rows = "".join(
            f'{no},{own},"{name}",{rating},{cell}\n'
            for no, ((own, name, rating), cell) in enumerate(zip(field, cells, strict=True), 1)
        )
        write(f"fens/events/{month}.csv", f"Event: Night {month}\nDate: 2026-0{month}-10\nNo,ID,Name,Rating,R1\n{rows}")
        ratingdesk("publish", "fens", *formats)
        ratings.setdefault("1004", 1200)
        for loser, winner in (("1001", "1002"), ("1003", "1004")):
            gain = round(30 * expected(ratings[loser] - ratings[winner]))
            ratings |= {loser: ratings[loser] - gain, winner: ratings[winner] + gain}
    assert {row["id"]: int(row["rating"]) for row in printed("list", "fens", command="list")} == ratings
    found = problems("fens", command="list")
    assert ("corrections" in found, "Novak, Nina" in found["not-members"][0]["message"]) == (False, True)
