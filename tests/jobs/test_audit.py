from collections import Counter

import pytest
from desk import one_player, pick, printed, ratingdesk, write
from publishing_events import quad


def differences(event, against, *options):
    return printed("differences", event, "--against", against, *options, command="audit")


@pytest.mark.parametrize(
    ("heading", "row", "cause"),
    [
        ("Change", "Čapek,36.00", "K 40"),
        # 20 x (1.5 - 0.35994 - 0.24025)
        ("Change", "Čapek,17.996", "the logistic formula"),
        # A difference of 500 gives 0.96: 20 x (2 - 0.96 - 0.76 - 0.64)
        ("Change", "Abel,-7.20", "no cap on rating differences"),
        # Dora's 500 is uncapped in 2022, being the weaker side's: 20 x -(0.04 + 0.08)
        ("Change", "Dora,-2.40", "another edition's cap (400 in the widest gap only)"),
        # 18 + 20 x (1 - 0.85)
        ("Change", "Čapek,21.00", "a forfeit counted as a game"),
        ("Change", "Čapek,42.00", "K 40; a forfeit counted as a game"),
        # (1700 + 1900 + 2000) / 3 + 125
        ("Rp", "Abel,1992", "opponents clamped to 400 points in performance"),
        ("Change", "Čapek,17.00", ""),
    ],
)
def test_causes(heading, row, cause):
    [found] = differences(quad(), write("theirs.csv", f"Name,{heading}\n{row}\n"))
    assert pick(found, "verdict", "cause") == ("explained" if cause else "unexplained", cause)


def test_figures_agree_to_the_digits_printed():
    whole = write("whole.csv", "Name,Change\nAbel,-6\nBERENICE,-8\nČapek,+18\nDora,-3\n")
    assert "4 figures of 4 players compared: 4 agree" in ratingdesk("audit", quad(), "--against", whole).stdout
    exact = write("exact.csv", "Name,Change\nAbel,-6\nBérénice,-8.4\nDora,-3.2\nEve,1.5\n")
    assert [pick(row, "name", "verdict") for row in differences(quad(), exact)] == [
        ("Abel", "unexplained"),
        ("Eve", "not found"),
    ]


def test_a_cause_must_fit_the_other_printed_figures():
    theirs = write("theirs.csv", "Name,We,K,rtg+/-\nČapek,0.60,20,21.00\n")
    assert [pick(row, "figure", "verdict") for row in differences(quad(), theirs)] == [("change", "unexplained")]


def test_a_clubs_own_k_is_found():
    theirs = write("theirs.csv", "Name,Change\nAbel,-10.24\nBérénice,-13.44\nČapek,28.80\nDora,-5.12\n")
    assert [row["cause"] for row in differences(quad(), theirs)] == ["K 32"] * 4


def test_nothing_to_compare_is_an_error():
    assert "no-figures" in ratingdesk("audit", quad(), "--against", quad(), status=1).stderr
    strangers = write("theirs.csv", "Name,Change\nEve,1\n")
    assert "nothing-compared" in ratingdesk("audit", quad(), "--against", strangers, status=1).stderr


def audit_of(shared, event, against, listed=None):
    folder = shared / "exports"
    return differences(folder / event, folder / against, *(("--list", folder / listed) if listed else ()))


@pytest.mark.parametrize(
    ("event", "view"),
    [("bitw_2025", "crosstable"), ("april_blitz_2025", "crosstable"), ("western_masters_2025", "sortedcrosstable")],
)
def test_vega(shared, event, view):
    found = audit_of(shared, *(f"vega/{event}_{page}.html" for page in (view, "felovar", "index")))
    assert {row["verdict"] for row in found} == {"explained"}
    # Vega's games, scores and averages are known to follow FIDE's rules, and its changes some usual K.
    assert {row["figure"] for row in found} <= {"change", "performance"}
    assert not any("logistic" in row["cause"] or "cap" in row["cause"] for row in found)


def test_swiss_chess(shared):
    elo = "swiss-chess/thuringia_rapid_2024_elo.html"
    found = audit_of(shared, "swiss-chess/thuringia_rapid_2024_fortschritt.html", elo, elo)
    assert not Counter(row["verdict"] for row in found).keys() & {"unexplained", "not found"}
    # Printed as 2073, where the opponents' plain average is lower.
    assert "clamped" in next(row["cause"] for row in found if row["theirs"] == "2073")


def test_chess_results_clamps_opponents(shared):
    event = shared / "exports/chess-results-excel/grenke_freestyle_2025_top150_truncated_Rp.xlsx"
    causes = Counter(row["cause"] for row in differences(event, event, "--skip-faulty"))
    assert causes["opponents clamped to 400 points in performance"] >= 12


def test_fides_calculation_is_matched_by_opponents():
    event = one_player(2000, "2100:1 1900:.5 1500:1", K="20")
    rows = [
        "Rc|Ro|w|n|chg|K|K*chg",
        "1867|2000|2.50|3|0.58|40|23.20",
        "Opponent 1 (w)|2100|1.00|1|0.64|40|25.60",
        "Opponent 2 (b)|1900|0.50|1|-0.14|40|-5.60",
        "Opponent 3 (w)|1600 *|1.00|1|0.08|40|3.20",
    ]
    page = write("fide.html", "<table>" + "".join(f"<tr><td>{row.replace('|', '<td>')}" for row in rows) + "</table>")
    assert [pick(row, "name", "figure", "cause") for row in differences(event, page)] == [
        ("Hero", "change", "K 40"),
        ("Hero", "opponent_average", "opponents clamped to 400 points in performance"),
    ]
