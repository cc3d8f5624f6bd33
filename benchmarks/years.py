"""An evening's work on an archive of ten years, against one of one year."""

import json
import statistics
import subprocess
import time
import urllib.parse
import urllib.request

from timing import RATINGDESK, Command, generate, once, ratio, side_by_side

MONTHS = {"one": 12, "ten": 120}
PLAYER = "1000007"
PAGES = (
    "", "files", "file?name=0100.csv", "events", "event?number=100", "questions", "decisions", "publish", "players?q=a",
    f"player?who={PLAYER}",
)  # fmt: skip


def publish(name: str, month: int) -> Command:
    """Publishes up to that month of the year after the archive's last. Its site stays from one run to the next."""
    year = 2016 + MONTHS[name] // 12
    return (*RATINGDESK, "publish", name, "--month", f"{year}-{month:02}", "--out", f"{name}-reports")


def make_archives() -> None:
    """Publishes each archive, and adds the files of one more month."""
    generate("rating_list(2000).to_csv('opening.csv', index=False)")
    for name, months in MONTHS.items():
        once((*RATINGDESK, "init", name, "--opening", "opening.csv", "--month", "2016-01"), is_warm=True)
        generate(f"months_of_events(Path('{name}/events'), range({months}))")
        once(publish(name, 1), is_warm=True)
        once((*RATINGDESK, "status", name), is_warm=True)
        generate(f"months_of_events(Path('{name}/events'), range({months}, {months + 1}))")


def compare(job: str, *options: str) -> None:
    commands = {f"{job}, {name}": (*RATINGDESK, job, name, *options) for name in MONTHS}
    costs = side_by_side(commands, 5, is_warm=True)
    ratio(costs, f"{job}, ten", f"{job}, one", "at most 1.3")
    print(f"  peak memory: {costs[f'{job}, ten'].megabytes / costs[f'{job}, one'].megabytes:.2f} (target: at most 1.3)")


def desk_seconds(archive: str) -> dict[str, float]:
    """How long each page takes, and a save with the new figures."""
    command = (*RATINGDESK, "desk", archive, "--no-open")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout is not None
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def seconds(path: str, form: dict[str, str] | None = None) -> float:
            began = time.perf_counter()
            opener.open(root + path, form and urllib.parse.urlencode(form).encode()).read()
            while json.load(opener.open(f"{root}progress"))["is_busy"]:
                time.sleep(0.02)
            return time.perf_counter() - began

        try:
            root = opener.open(process.stdout.readline().strip()).url
            seconds("")
            costs = {f"/{page}": statistics.median(seconds(page) for _ in range(3)) for page in PAGES}
            answer = {"row.0": '["Players", null]', "0.known_id": PLAYER, "0.club": "Invented Club"}
            return costs | {"a save": seconds("decisions", answer)}
        finally:
            process.terminate()


def years() -> None:
    """status, explain, the desk and publish after one more month: ten years of 25 events a month, against one"""
    make_archives()
    compare("status")
    compare("explain", "--player", PLAYER)
    compare("explain", "--player", PLAYER, "--month", "2016-12")

    one, ten = map(desk_seconds, MONTHS)
    for page in one:
        print(f"  {page:28}{one[page]:6.2f} s{ten[page]:6.2f} s: {ten[page] / one[page]:.2f} (target: at most 1.3)")

    commands = {f"publish, {name}": publish(name, 2) for name in MONTHS}
    ratio(side_by_side(commands, 1, is_warm=True), "publish, ten", "publish, one", "at most 2")
