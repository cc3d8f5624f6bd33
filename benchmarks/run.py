"""Times whole processes side by side: python benchmarks/run.py [NAME ...]. Linux and macOS only.

Each comparison runs its commands in turn, several times over, and reports the medians and their ratio.
Reports and the facts workbook are removed before every run, and so is an archive's cache unless the runs are warm.
"""

import compileall
import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from first_publish import first_publish
from running_desk import RunningDesk
from timing import HERE, IMPORT_PANDAS, RATINGDESK, Command, generate, once, ratio, side_by_side
from years import years

SEASON = HERE.parent.parent / "shared/exports/trf/bel_interclubs_season_headerless.trf"
FIRST_RELEASE = "9a84549"
PEERS = (sys.executable, HERE / "peers.py")


def first_release() -> Command:
    """The command of that release."""
    if not Path("release").exists():
        stored = ("git", "-C", HERE.parent, "archive", FIRST_RELEASE, "batch")
        with tarfile.open(fileobj=io.BytesIO(subprocess.run(stored, capture_output=True, check=True).stdout)) as files:
            files.extractall("release", filter="data")
        compileall.compile_dir("release", quiet=1)
    return "env", "PYTHONPATH=release", sys.executable, "-P", "-m", "batch"


def make_archive(name: str, players: int, games: int) -> tuple[Command, Command]:
    """The command that lists it, and its input files."""
    if not Path(name).exists():
        generate(f"rating_list({players}).to_csv('opening.csv', index=False)")
        once((*RATINGDESK, "init", name, "--opening", "opening.csv", "--month", "2025-01"))
        generate(f"game_list(rating_list({players}), {games}).to_csv('{name}/events/games.csv', index=False)")
    return (*RATINGDESK, "list", name, "--print", "list"), (f"{name}/opening/standard.csv", f"{name}/events/games.csv")


def archive() -> None:
    """list --print list: 1,000,000 games, 100,000 players, 12 months"""
    ours, files = make_archive("million", 100_000, 1_000_000)
    peers = ["floor", *["evalica"] * bool(find_spec("evalica"))]
    costs = side_by_side({"ratingdesk": ours} | {peer: (*PEERS, peer, *files) for peer in peers}, 7)
    ratio(costs, "ratingdesk", "floor", "at most 2.6, under 350 MB")
    if "evalica" in costs:
        ratio(costs, "evalica", "floor")


def scale() -> None:
    """The same with 10,000,000 games and 1,000,000 players"""
    small, large = make_archive("million", 100_000, 1_000_000), make_archive("ten-million", 1_000_000, 10_000_000)
    costs = side_by_side({"ten million": large[0], "one million": small[0]}, 3)
    ratio(costs, "ten million", "one million", "at most 13, under 3,000 MB")


def event() -> None:
    """rate on an Excel crosstable of 100 players, both reports written"""
    generate("crosstable(rating_list(100), Path('event.xlsx'))")
    commands = {
        "ratingdesk": (*RATINGDESK, "rate", "event.xlsx"),
        "import pandas": IMPORT_PANDAS,
    }
    ratio(side_by_side(commands, 11), "ratingdesk", "import pandas", "at most 2.2")


def season() -> None:
    """rate --print players on a league's TRF file of 3,161 players"""
    if not SEASON.exists() or not find_spec("gacrux"):
        print("  skipped: it needs gacrux, and the real file in ../shared")
        return
    checker = ("-i", SEASON, "-f", "TRF", "-b", "utf-8", "-s", "-u", 1400, "-t", "PTS", "ARO", "TPR", "PTP", "-d", "T")
    commands = {
        "ratingdesk": (*RATINGDESK, "rate", SEASON, "--print", "players"),
        "gacrux": (sys.executable, "-m", "gacrux.tiebreakchecker", *checker),
    }
    ratio(side_by_side(commands, 3), "gacrux", "ratingdesk", "at least 15")


def folder() -> None:
    """rate on folders of 100 and 500 events, reports written"""
    generate("folder_of_events(Path('100'), 100); folder_of_events(Path('500'), 500)")
    ours = {f"{count} events": (*RATINGDESK, "rate", count) for count in (100, 500)}
    costs = side_by_side(ours | {FIRST_RELEASE: (*first_release(), "rate", 500)}, 1)
    ratio(costs, FIRST_RELEASE, "500 events", "at least 3")
    print(
        f"  memory, 500 / 100: {costs['500 events'].megabytes / costs['100 events'].megabytes:.2f} (target: no growth,"
        f" on all {os.cpu_count()} cores)"
    )


def long_list() -> None:
    """rate --list with a CSV list of 1,500,000 players, matched by name"""
    generate(
        "everyone = rating_list(1_500_000); everyone.to_csv('list.csv', index=False); crosstable(everyone[::15_000],"
        " Path('event.xlsx'))"
    )
    commands = {
        "ratingdesk": (*RATINGDESK, "rate", "event.xlsx", "--list", "list.csv"),
        "floor": (*PEERS, "floor", "list.csv"),
    }
    ratio(side_by_side(commands, 5), "ratingdesk", "floor", "at most 2.0")


def site() -> None:
    """publish: 50,000 players and 500,000 games in 12 months; then a month in which 2% play; then nothing new"""
    make_archive("federation", 50_000, 500_000)
    # That release cannot open an archive of today's format.
    once((*first_release(), "init", "before", "--opening", "federation/opening/standard.csv", "--month", "2025-01"))
    shutil.copy("federation/events/games.csv", "before/events")
    old = (*first_release(), "publish", "before", "--out", "old")
    ours = (*RATINGDESK, "publish", "federation", "--out", "new")
    costs = side_by_side({FIRST_RELEASE: old, "first": ours}, 1)
    sizes = [sum(file.stat().st_size for file in Path(out, "site").rglob("*.*")) / 1e6 for out in ("new", "old")]
    generate(
        "game_list(rating_list(50_000)[::50].reset_index(), 2500).assign(Date='2026-02-10')"
        ".to_csv('federation/events/more.csv', index=False)"
    )
    for name in ("a month", "nothing new"):
        began = time.time()
        costs |= side_by_side({name: ours}, 1, is_warm=True)
        print(f"    files written: {sum(file.stat().st_mtime > began for file in Path('new').rglob('*.*'))}")
    ratio(costs, "first", FIRST_RELEASE, "at most 0.2, under 1,000 MB")
    print(f"  size: {sizes[0]:.0f} MB / {sizes[1]:.0f} MB: {sizes[0] / sizes[1]:.2f} (target: at most 0.33)")
    ratio(costs, "a month", "first", "at most 0.2")


def page() -> None:
    """rate --format html on a crosstable of 3,000 players"""
    generate("crosstable(rating_list(3000), Path('large.xlsx'))")
    side_by_side({"ratingdesk": (*RATINGDESK, "rate", "large.xlsx", "--format", "html")}, 1)
    print(
        f"  size: {sum(file.stat().st_size for file in Path('reports').glob('*.html')) / 1e6:.2f} MB (target: under 3)"
    )


def make_year(name: str, *options: str) -> Command:
    """The command that lists it."""
    generate("rating_list(5000).to_csv('members.csv', index=False)")
    once((*RATINGDESK, "init", name, "--opening", "members.csv", "--month", "2025-01", *options))
    generate(f"year_of_events(Path('{name}/events'), 1000)")
    return *RATINGDESK, "list", name, "--print", "list"


def year() -> None:
    """list --print list: 1,000 CSV crosstables of 30 players, 5,000 members, 12 months; then with its cache"""
    ours = make_year("year")
    ratio(side_by_side({"no cache": ours, "import pandas": IMPORT_PANDAS}, 3), "no cache", "import pandas")
    warm = {
        "one more event": ours,
        "status": (*RATINGDESK, "status", "year"),
        "explain": (*RATINGDESK, "explain", "year", "--player", 1_000_007),
    }

    def one_more(turn: int) -> None:
        players = f"rating_list(5000).sample(30, random_state={2000 + turn})"
        generate(f"crosstable({players}, Path('year/events/late-{turn}.csv'), {2000 + turn}, 7, 12)")

    costs = side_by_side(warm | {"import pandas": IMPORT_PANDAS}, 7, is_warm=True, before=one_more)
    for name in warm:
        ratio(costs, name, "import pandas", "at most 4")


def systems() -> None:
    """The same 1,000 events under other rules, with no cache"""
    commands = {rules: make_year(rules, "--rules", rules) for rules in ("fide", "uschess", "dwz", "icu")}
    costs = side_by_side(commands, 3)
    for rules in list(commands)[1:]:
        ratio(costs, rules, "fide", "at most 3")


def ladder() -> None:
    """list --print list under elo-ladder: 100 players and 100,000 games, no cache"""
    generate("rating_list(100).to_csv('ladder.csv', index=False)")
    once((*RATINGDESK, "init", "ladder", "--rules", "elo-ladder", "--opening", "ladder.csv", "--month", "2025-01"))
    generate("game_list(rating_list(100), 100_000).to_csv('ladder/events/games.csv', index=False)")
    commands = {"ratingdesk": (*RATINGDESK, "list", "ladder", "--print", "list"), "import pandas": IMPORT_PANDAS}
    ratio(side_by_side(commands, 5), "ratingdesk", "import pandas", "at most 10")


def desk() -> None:
    """desk: 1,000 crosstables and 5,000 players; its pages, and a decision"""
    make_year("at-desk")
    pages = ("", "files", "file?name=0500.csv", "questions", "publish", "players?q=a", "player?who=1000007")
    with RunningDesk("at-desk") as served:
        first = served.until_idle()
        slowest = max((served.median_seconds(page), page) for page in pages)
        answer = {"row.0": '["Players", null]', "0.known_id": "1000007", "0.k": "40"}
        decision = served.seconds("decisions", answer) + served.seconds("questions")
        meanwhile, again = max(map(served.seconds, pages)), served.until_idle()
    print(f"  opening: {first:.1f} s; the slowest page ({slowest[1]}): {slowest[0]:.2f} s (target: under 1)")
    print(f"  a decision and the next page: {decision:.2f} s, or {decision / first:.3f} of the opening")
    print(f"  the new figures, in the background: {again / first:.2f} of it; a page meanwhile: {meanwhile:.2f} s")


def growth() -> None:
    """the other jobs, each at its usual size and at ten times that (target: a ratio of at most 10)"""
    subprocess.run([sys.executable, HERE / "growth.py"], check=True)  # or later children's memory would count its own


BENCHMARKS: dict[str, Callable[[], None]] = {
    run.__name__: run
    for run in (
        years,
        first_publish,
        year,
        systems,
        ladder,
        archive,
        scale,
        event,
        season,
        folder,
        long_list,
        site,
        page,
        desk,
        growth,
    )
}


def main(names: list[str]) -> None:
    if unknown := set(names) - BENCHMARKS.keys():
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from: {', '.join(BENCHMARKS)}.")
    compileall.compile_dir(HERE.parent / "batch", quiet=1)  # as installing does, and has done for pandas
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in names or BENCHMARKS:
            print(f"{name}: {BENCHMARKS[name].__doc__}", flush=True)
            BENCHMARKS[name]()
        os.chdir(HERE)


if __name__ == "__main__":
    main(sys.argv[1:])
