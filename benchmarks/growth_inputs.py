"""Seeded, invented inputs for `growth`. Unlike those of `generators`, they have common names, titles and faults."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from generators import crosstable, rating_list

Rows = list[list[str]]
_RESULTS = {"1": "1-0", "½": "1/2-1/2", "0": "0-1"}
_ROWS_A_PAGE = 50


def people(count: int) -> pd.DataFrame:
    """A rating list in which many share a surname or a first name, and nobody shares both."""
    rng, players = np.random.default_rng(11), rating_list(count)
    surnames, first_names = rating_list(count + 300)["Name"].str.split(", ", expand=True).to_numpy().T
    common = [
        words[(most * rng.random(4 * count) ** 2).astype(int)]
        for words, most in ((surnames, count), (first_names, 300))
    ]
    rating = (players["Rating"] + 250).clip(upper=2750)
    return players.assign(
        Name=pd.unique(common[0] + ", " + common[1])[:count],
        Rating=rating,
        K=np.where(rating >= 2400, 10, 20),
        Title=np.select([rating >= 2480, rating >= 2380, rating >= 2300], ["GM", "IM", "FM"], ""),
        Sex=rng.choice(["M", "F"], count, p=[0.8, 0.2]),
        Club=[f"Club {number}" for number in rng.integers(0, count // 25 + 1, count)],
    )


def write_rows(path: str, rows: Iterable[Sequence[object]]) -> Path:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return Path(path)


def swiss(players: pd.DataFrame, rounds: int = 9, seed: int = 21) -> Rows:
    """The rows of a crosstable: three lines about the event, the header, and the players."""
    path = crosstable(players, Path("scratch.csv"), seed, rounds)
    rows = list(csv.reader(path.read_text(encoding="utf-8").splitlines()))
    path.unlink()
    return rows


def games_in(rows: Rows) -> pd.DataFrame:
    """The games of that crosstable, as a game list."""
    games = [
        (number, row[1], rows[3 + int(cell[:-2])][1], _RESULTS[cell[-1]])
        for row in rows[4:]
        for number, cell in enumerate(row[4:-1], 1)
        if cell[-2] == "w"
    ]
    return pd.DataFrame(sorted(games), columns=["Round", "White", "Black", "Result"])


def club_games(players: pd.DataFrame, count: int) -> pd.DataFrame:
    """Games without rounds over a year, with names and ratings."""
    rng = np.random.default_rng(12)
    white = rng.integers(0, len(players), count)
    black = (white + rng.integers(1, len(players), count)) % len(players)
    days = pd.date_range("2025-01-01", "2025-12-31").strftime("%Y-%m-%d").to_numpy()
    names, ratings = players["Name"].to_numpy(), players["Rating"].to_numpy()
    return pd.DataFrame(
        {
            "Date": days[np.sort(rng.integers(0, len(days), count))],
            "White": names[white],
            "WhiteElo": ratings[white],
            "Black": names[black],
            "BlackElo": ratings[black],
            "Result": rng.choice(list(_RESULTS.values()), count),
        }
    )


def write_pgn(path: str, games: pd.DataFrame, event: str) -> None:
    """The columns are the tags."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with Path(path).open("w", encoding="utf-8") as file:
        for game in games.to_dict("records"):
            tags = {"Event": event, **game, "Date": game.get("Date", "2025-05-01").replace("-", ".")}
            file.writelines(f'[{tag} "{value}"]\n' for tag, value in tags.items())
            file.write(f"\n1. e4 e5 {game['Result']}\n\n")


def write_trf(path: str, players: pd.DataFrame) -> None:
    """A Swiss of nine rounds. Of every twenty players, one has an old rating, one no ID and one a misspelt name."""
    lines = ["012 Invented Open", "022 Marlhaven", "032 GER", "042 2025/05/01", "052 2025/05/09"]
    lines += ["092 Individual: Swiss-System", "102 IA Wendlow, Marta", "122 90 minutes plus 30 seconds per move"]
    lines.append("132" + " " * 86 + "".join(f"  25/05/0{day}" for day in range(1, 10)))
    for number, (player, row) in enumerate(zip(players.itertuples(), swiss(players)[4:], strict=True), 1):
        rating = player.Rating + 7 * (number % 20 == 1)
        fide_id = "" if number % 20 == 2 else player.ID
        name = player.Name + "h" * (number % 20 == 3)
        cells = "".join(f"  {cell[:-2]:>4} {cell[-2]} {cell[-1].replace('½', '=')}" for cell in row[4:-1])
        lines.append(
            f"001 {number:4} {'w' if player.Sex == 'F' else 'm'}{player.Title:>3} {name:33} {rating:4} {player.Fed}"
            f" {fide_id:>11} {player.Born}/01/01 {row[-1]:>4} {number:4}{cells}"
        )
    Path(path).write_text("\n".join(lines) + "\n", encoding="utf-8")


def write_fide_list(path: str, players: pd.DataFrame) -> None:
    """In the columns of FIDE's players_list.txt."""
    header = (
        f"{'ID Number':15}{'Name':61}Fed Sex Tit  WTit {'OTit':15}FOA SRtng SGm SK RRtng RGm Rk BRtng BGm BK B-day Flag"
    )
    lines = (
        f"{row.ID:<15}{row.Name:61}{row.Fed} {row.Sex:4}{row.Title:29}{row.Rating:<6}0   {row.K:<29}{row.Born:<10}"
        for row in players.itertuples()
    )
    Path(path).write_text("\n".join([header, *lines]) + "\n", encoding="utf-8")


def write_pdf(path: str, rows: Rows, widths: Sequence[int]) -> Path:
    """The rows as a table, fifty to a page."""
    lefts = np.cumsum([30, *widths])
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", ""]
    objects.append("<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>")
    for first in range(0, len(rows), _ROWS_A_PAGE):
        drawn = "".join(
            f"BT /F 9 Tf {left} {800 - 15 * line} Td <{str(cell).encode('cp1252').hex()}> Tj ET\n"
            for line, row in enumerate(rows[first : first + _ROWS_A_PAGE])
            for left, cell in zip(lefts, row, strict=False)
        )
        keys = "/Type /Page /Parent 2 0 R /MediaBox [0 0 842 842] /Resources << /Font << /F 3 0 R >> >>"
        objects += [
            f"<< {keys} /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream",
        ]
    pages = [f"{number} 0 R" for number in range(4, len(objects), 2)]
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(pages)}] /Count {len(pages)} >>"
    text, index = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    text += f"xref\n0 {size}\n{index}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(text)}\n%%EOF\n"
    Path(path).write_bytes(text.encode())
    return Path(path)


def write_months(folder: Path, players: pd.DataFrame, months: range, events: int) -> None:
    """So many crosstables of 30 players for each month. Month 0 is January 2025."""
    for month in months:
        years, of_year = divmod(month, 12)
        for seed in range(20_000 + events * month, 20_000 + events * (month + 1)):
            entrants = players.sample(30, random_state=seed)
            crosstable(entrants, folder / f"{seed}.csv", seed, 7, 1 + of_year, 2025 + years)


def write_earlier_lists(folder: Path, players: pd.DataFrame, last_year: int) -> None:
    """The monthly lists of two years."""
    folder.mkdir()
    rng = np.random.default_rng(13)
    for month in pd.period_range(end=f"{last_year}-12", periods=24, freq="M"):
        earlier = players.assign(Rating=players["Rating"] + rng.integers(-60, 60, len(players)))
        earlier[["ID", "Name", "Rating"]].to_csv(folder / f"list-{month}.csv", index=False)
