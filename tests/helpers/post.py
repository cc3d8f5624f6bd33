"""What arbiters send: zip files, a file for each round, and a web folder as Vega writes it."""

import io
import zipfile
from pathlib import Path

from desk import printed
from invented_event import GAMES, NAMES, OTHER_SIDE, RATINGS, as_csv, card, crosstable, game_list, total

TITLE = "Fjord Open"
DAYS = ("2025-03-04", "2025-03-11", "2025-03-18")


def put(name, data):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def roles(*arguments, command="rate", status=0):
    return {Path(row["file"]).name: row["role"] for row in printed("files", *arguments, command=command, status=status)}


def titled(rows=None, title=TITLE, day=DAYS[0]):
    return as_csv([[f"Event: {title}"], [f"Date: {day}"], ["Time control: 90+30"], *(rows or crosstable())])


def round_rows(number):
    """Without a column for the round."""
    header, *rows = game_list()
    return [header[1:], *(row[1:] for row in rows if row[0] == number)]


def page(head="<title>Club night</title>", **tables):
    """Each table under its heading."""

    def body(rows):
        return "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)

    shown = "".join(f"<h3>{heading}</h3><table>{body(rows)}</table>" for heading, rows in tables.items())
    return f"<html><head>{head}</head><body>{shown}</body></html>"


def _page(heading, rows, title=TITLE):
    return page(f'<meta name="author" content="www.vegachess.com"><title>{title}</title>', **{heading: rows})


def web_folder(folder, crosstable_rounds=3, title_of_round_1=TITLE):
    """The club pairs by national ratings, 500 below FIDE's. Only `felovar` has the IDs, and `tourstat` the dates."""
    numbered = list(enumerate(NAMES, 1))

    def cell(other, colour, mark):
        unplayed = {"+": "1", "-": "0"}
        kind = "cf" if mark in unplayed else f"c{colour}"
        return f'<div class="res">{unplayed.get(mark, mark)}</div><div class="{kind}">{other}</div>'

    def crosstable_row(no, name):
        games = card(no)[:crosstable_rounds]
        points = sum({"1": 1, "+": 1, "½": 0.5}.get(mark, 0) for *_, mark in games)
        return [f"{no} {name}", RATINGS[name] - 500, "VIC", points, *(cell(*game) for game in games)]

    pages = {
        "crosstable": _page(
            f"Cross Table at round {crosstable_rounds}",
            [
                ["Player", "Rtg", "Fed", "Pts", *range(1, crosstable_rounds + 1)],
                *(crosstable_row(*one) for one in numbered),
            ],
        ),
        "index": _page(
            "Registered players",
            [
                ["#", "Player", "Fed", "Rtg", "RtgF", "RtgN"],
                *([no, name, "VIC", RATINGS[name] - 500, RATINGS[name], RATINGS[name] - 500] for no, name in numbered),
            ],
        ),
        "felovar": _page(
            "FIDE rating variation at round 3",
            [
                ["#", "Player", "FIDE ID", "Rtg", "Pts", "var"],
                *(
                    [at, name, 9000 + no, RATINGS[name], total(no), 0]
                    for at, (no, name) in enumerate(numbered[::-1], 1)
                ),
            ],
        ),
        "standings": _page(
            "Standings at round 3", [["Pos", "Player", "Pts"], *([no, n, total(no)] for no, n in numbered)]
        ),
        "tourstat": _page(
            "Tournament summary",
            [["Tournament Name", TITLE], ["Date Begin", "04/03/2025"], ["Date End", "18/03/2025"], ["Rounds", 3]],
        ),
        "schedule": _page("Schedule", [["Round", "Time", "Date"], *([at, "19:00", d] for at, d in enumerate(DAYS, 1))]),
        "info": _page("Venue", [["The club's rooms", "first floor"]]),
    }
    for number in (1, 2, 3):
        results = {"+": "1F-0F"} | {mark: f"{mark} - {OTHER_SIDE[mark]}" for mark in "10½"}
        boards = [
            [board, f"{w} {NAMES[w - 1]}", results[mark], f"{b} {NAMES[b - 1]}"]
            for board, (_, w, b, mark) in enumerate((game for game in GAMES if game[0] == number), 1)
        ]
        header, title = ["Bo.", "White Player", "Result", "Black Player"], title_of_round_1 if number == 1 else TITLE
        pages[f"pairs{number}"] = _page(f"Pairing of round {number}", [header, *boards], title)
    for name, text in pages.items():
        put(f"{folder}/{name}.html", text)
    put(f"{folder}/style.css", "td { color: black }")
    return folder
