"""Each job at its usual size and at ten times that: python benchmarks/growth.py [SCENE ...].

A scene makes its inputs and yields its jobs. They run in this process, so the figures are CPU seconds without imports.
"""

import contextlib
import gc
import os
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import growth_inputs as inputs
import pandas as pd
from click.testing import CliRunner

import batch
from batch.cli import main
from batch.desk.app import make_app
from batch.jobs.workplaces import Home

Jobs = Iterator[tuple[str, Callable[[], object]]]  # each is named "job: interface"


def command(line: str, status: int = 0) -> None:
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == status and "internal-error" not in result.output, result.output[-2000:]


class Desk:
    """The desk without a server. Each request waits for the work that it starts."""

    def __init__(self) -> None:
        app = make_app(Home(Path.cwd()))
        self.client, self.workers, self.root = app.test_client(), app.extensions["desk"].workers, "/"

    def enter(self, page: str, **form: object) -> None:
        self.root = self.post(page, **form)

    def get(self, address: str) -> None:
        while True:
            answer = self.client.get(address if address.startswith("/") else self.root + address)
            assert answer.status_code == 200, answer.text[-2000:]
            if "data-busy" not in answer.text:
                return
            while any(worker.is_busy for worker in self.workers.values()):
                time.sleep(0.01)

    def post(self, page: str, **form: object) -> str:
        """Sends the form, confirms any effect, and gets the next page, whose address it returns."""
        opened = {
            key: [(path.open("rb"), path.name) for path in paths]
            for key, paths in form.items()
            if isinstance(paths, list)
        }
        answer = self.client.post(self.root + page, data=form | opened)
        assert answer.status_code == 200, answer.text[-2000:]
        if "confirm" in answer.json:
            return self.post(page, **form, confirmed=answer.json["confirm"])
        self.get(answer.json["go"])
        return answer.json["go"]


def paperwork(scale: int) -> Jobs:
    """a TRF file of 100 players, of whom 15 differ from FIDE's list of 10,000"""
    everyone = inputs.people(10_000 * scale)
    inputs.write_trf("open.trf", everyone[::100])
    inputs.write_fide_list("players_list.txt", everyone)
    rated = batch.rate("open.trf").players
    theirs = pd.DataFrame({"Name": rated["name"], "Rating": rated["rating"], "Rtg+/-": rated["change"] * 1.5})
    theirs.to_csv("theirs.csv", index=False)
    desk = Desk()
    desk.enter("single", files=[Path("open.trf")])

    yield "check for FIDE: command", partial(command, "check open.trf --for fide --list players_list.txt --out a", 1)
    yield "check for FIDE: Python", partial(batch.check_for_fide, "open.trf", lists="players_list.txt", out="b")
    yield "check for FIDE: desk", partial(desk.post, "fide", added=[Path("players_list.txt")])
    yield "the file for FIDE: desk", partial(desk.post, "fide/write", list="players_list.txt")
    for kind in ("trf26", "csv"):
        yield f"convert to {kind}: command", partial(command, f"convert open.trf --to {kind} --out a")
        yield f"convert to {kind}: Python", partial(batch.convert, "open.trf", kind, out="b")
        yield f"convert to {kind}: desk", partial(desk.post, "paperwork", kind=kind)
    yield "forms: command", partial(command, "forms open.trf")
    yield "forms: desk", partial(desk.post, "paperwork", kind="forms")
    yield "audit of an event: command", partial(command, "audit open.trf --against theirs.csv")
    yield "audit of an event: desk", partial(desk.post, "audit", against=[Path("theirs.csv")])


def faults(scale: int) -> Jobs:
    """a crosstable of 100 players, with 10 wrong cells"""
    rows = inputs.swiss(inputs.people(100 * scale))
    for number, row in enumerate(rows[4::10]):
        row[5] = ("?x", row[6])[number % 2]
    path, desk = inputs.write_rows("open.csv", rows), Desk()
    yield "check: command", partial(command, "check open.csv", 1)
    yield "check: Python", partial(batch.rate, path)
    yield "check: desk", lambda: (desk.enter("single", files=[path]), desk.get("file?name=open.csv"))


def norms(scale: int) -> Jobs:
    """a club's season under FIDE's rules: 20 players with about 30 games each"""
    games = inputs.club_games(inputs.people(20 * scale), 300 * scale)
    games[["WhiteElo", "BlackElo"]] -= 200
    games.to_csv("season.csv", index=False)
    yield "rate: Python", partial(batch.rate, "season.csv")


def _read(name: str, path: Path, games: int, rules: str = "elo") -> Jobs:
    """Yields the job that reads and rates a file or a folder with so many games."""

    def rate() -> None:
        result = batch.rate(path, accept_reading=True, rules=rules, start_rating=1500)
        assert len(result.games) == 2 * games, (name, len(result.games), result.problems["message"].head().tolist())

    yield f"{name}: Python", rate


def layouts(scale: int) -> Jobs:
    """without known headings: 1,000 games of 100 players, and a crosstable of 100 players"""
    games = inputs.club_games(inputs.people(100 * scale), 1000 * scale)
    yield from _read("game list", inputs.write_rows("games.csv", games.to_numpy()), len(games))
    Path("lines.txt").write_text("\n".join(games["White"] + " - " + games["Black"] + " " + games["Result"]))
    yield from _read("games as lines of text", Path("lines.txt"), len(games))

    rows = inputs.swiss(inputs.people(100 * scale))[4:]
    yield from _read("crosstable", inputs.write_rows("open.csv", rows), 450 * scale)
    yield "crosstable: command", partial(command, "check open.csv --accept-reading")
    marks = str.maketrans({"1": "V", "½": "R", "0": "P"})
    rows = [[*row[:4], *(cell[-1].translate(marks) + cell[:-2] for cell in row[4:-1]), row[-1]] for row in rows]
    yield from _read("unknown marks", inputs.write_rows("marks.csv", rows), 450 * scale)


def pdfs(scale: int) -> Jobs:
    """a crosstable of 1 page, and pairings of 2 pages"""
    rows = inputs.swiss(inputs.people(46 * scale))
    yield from _read("crosstable", inputs.write_pdf("open.pdf", rows, [30, 150, *[45] * 12]), 207 * scale)
    rows = [["White", "Black", "Result"]]
    for number, games in inputs.games_in(inputs.swiss(inputs.people(20), 9 * scale)).groupby("Round"):
        rows += [[f"Round {number}"], *games[rows[0]].to_numpy().tolist()]
    yield from _read("pairings", inputs.write_pdf("rounds.pdf", rows, [170, 170, 50]), 90 * scale)
    yield "pairings: command", partial(command, "check rounds.pdf --rules elo --start-rating 1500")
    yield "pairings: desk", partial(Desk().enter, "single", files=[Path("rounds.pdf")])


def folders(scale: int) -> Jobs:
    """one event in several files: 100 players; 9 rounds; 20 players' cards; 500 games of 10 players, twice"""
    rows = inputs.swiss(inputs.people(100 * scale))
    inputs.write_rows("open/table.csv", rows)
    for number, games in inputs.games_in(rows).groupby("Round"):
        inputs.write_pgn(f"open/round{number}.pgn", games, rows[0][0])
    yield from _read("crosstable and PGN files", Path("open"), 450 * scale)
    yield "crosstable and PGN files: command", partial(command, "check open")

    for number, games in inputs.games_in(inputs.swiss(inputs.people(40), 9 * scale)).groupby("Round"):
        inputs.write_pgn(f"league/round{number}.pgn", games, "Invented League")
    yield from _read("a file for each round", Path("league"), 180 * scale)
    yield "a file for each round: desk", partial(Desk().enter, "single", files=list(Path("league").iterdir()))

    games = inputs.games_in(inputs.swiss(inputs.people(20 * scale), 7))
    for number, name in enumerate(inputs.people(20 * scale)["Name"]):
        inputs.write_pgn(f"cards/{number}.pgn", games[games[["White", "Black"]].eq(name).any(axis=1)], "Invented Open")
    yield from _read("a file for each player", Path("cards"), len(games))

    games = inputs.club_games(inputs.people(10), 500 * scale)
    inputs.write_rows("ladder/games.csv", [games.columns, *games.to_numpy()])
    inputs.write_pgn("ladder/games.pgn", games[::2], "Invented Ladder")
    yield from _read("a ladder and its PGN file", Path("ladder"), len(games), "elo-ladder")


def _archive(players: pd.DataFrame, months: int, events: int) -> batch.Archive:
    """Makes an archive that is published up to January 2026, with one more month of events and another's list of it."""
    players.to_csv("opening.csv", index=False)
    opens = pd.Period("2026-01") - months
    command(f"init archive --opening opening.csv --month {opens} --fee 0.50 --currency EUR")
    inputs.write_months(Path("archive/events"), players, range(12 - months, 12), events)
    command("publish archive --month 2026-01 --format csv")
    inputs.write_months(Path("archive/events"), players, range(12, 13), events)

    # Their list lacks an event, and has another K, another previous rating and a slip for some.
    shutil.copytree("archive", "other")
    max(Path("other/events").iterdir()).unlink()
    theirs = batch.Archive("other").list()[["id", "name", "rating", "previous", "games"]]
    theirs.loc[::40, "rating"] += theirs["rating"] - theirs["previous"]
    theirs.loc[1::100, ["rating", "previous"]] += 15
    theirs.loc[2::100, "rating"] += 3
    theirs.to_csv("theirs.csv", index=False)
    command("status archive")
    return batch.Archive("archive")


def _studies(archive: batch.Archive) -> Jobs:
    yield "list, for comparison: Python", archive.list
    yield "fees: Python", partial(archive.fees, by="club")
    yield "audit: Python", partial(archive.audit, "theirs.csv")
    yield "health: Python", archive.health
    yield "compare: Python", partial(archive.compare, "glicko2")
    yield "season: Python", archive.season
    yield "export: Python", archive.export


def federation(scale: int) -> Jobs:
    """an archive of 6 months: 200 players, and 2 crosstables a month"""
    players = inputs.people(200 * scale)
    archive, desk = _archive(players, 6, 2 * scale), Desk()
    yield from _studies(archive)
    yield "fees: command", partial(command, "list archive --print fees")
    yield "audit: command", partial(command, "audit archive --against theirs.csv --out a")
    yield "compare: command", partial(command, "compare archive --rules glicko2")
    for job in ("health", "season", "export"):
        yield f"{job}: command", partial(command, f"{job} archive")

    desk.enter("open", folder="archive")
    for page in ("fees", "health", "season"):
        yield f"{page}: desk", partial(desk.get, page)
    yield "audit: desk", partial(desk.post, "comparison", against=[Path("theirs.csv")], list="standard 2026-02")
    yield "compare: desk", partial(desk.post, "compare", rules="glicko2", speed="standard")
    yield "export: desk", partial(desk.post, "export")

    members = players[["Name", "Born", "Club"]].assign(Club=players["Club"].to_numpy()[::-1])
    members.to_csv("members.csv", index=False)
    yield "members' table: desk", partial(desk.post, "members", members=[Path("members.csv")], month="2026-02")
    yield "members' page: desk", partial(desk.get, "members?name=2026-02.csv")
    yield "members' table: command", partial(command, "list archive --print list")
    yield "members' table: Python", archive.list

    inputs.write_earlier_lists(Path("earlier"), players, 2024)
    shutil.copytree("other", "third")
    yield "24 earlier lists: command", partial(command, "init other --history earlier")
    yield "24 earlier lists: Python", partial(batch.Archive("third").add_history, "earlier")
    yield "24 earlier lists: desk", partial(desk.post, "history", history=list(Path("earlier").iterdir()))


def history(scale: int) -> Jobs:
    """the same archive, in which the months grow"""
    yield from _studies(_archive(inputs.people(200), 6 * scale, 2))


def names(scale: int) -> Jobs:
    """an archive of 1,000 players without IDs; its earlier lists and its members' table have 500 more"""
    everyone = inputs.people(1500 * scale)[["Name", "Rating", "Club"]]
    everyone[: 1000 * scale].to_csv("opening.csv", index=False)
    archive = batch.Archive.create("archive", "opening.csv", "2025-01")
    everyone.to_csv("list-2024-01.csv", index=False)
    Path("archive/members").mkdir(exist_ok=True)
    everyone[["Name", "Club"]][100 * scale :].to_csv("archive/members/2025-01.csv", index=False)
    yield "members' table: Python", archive.status
    Path("archive/members/2025-01.csv").unlink()
    yield "an earlier list: Python", partial(archive.add_history, "list-2024-01.csv")


SCENES = {
    scene.__name__: scene for scene in (paperwork, faults, norms, layouts, pdfs, folders, federation, history, names)
}


def _cpu_seconds() -> float:
    """Of this process, and of its workers that have ended."""
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def _costs(scene: Callable[[int], Jobs], scale: int) -> dict[str, float]:
    costs = {}
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name, job in scene(scale):
            began = _cpu_seconds()
            job()
            costs[name] = _cpu_seconds() - began
    return costs


def growth(*scenes: str) -> None:
    """Prints each job's seconds at both sizes, and their ratio."""
    for name in scenes or SCENES:
        print(f"  {name}: {SCENES[name].__doc__}", flush=True)
        _, usual, large = (_costs(SCENES[name], scale) for scale in (1, 1, 10))  # the first run pays for the imports
        for job in sorted(usual):
            print(f"    {job:40}{usual[job]:6.2f} s{large[job]:7.2f} s: {large[job] / usual[job]:5.1f}", flush=True)


if __name__ == "__main__":
    gc.set_threshold(300_000, 20, 20)  # as the command does
    if hasattr(os, "sched_setaffinity"):  # starting workers would add to the larger size alone
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    growth(*sys.argv[1:])
