"""An evening's work on an archive of ten years, against one of one year."""

from running_desk import RunningDesk
from timing import RATINGDESK, Command, generate, once, ratio, side_by_side

MONTHS = {"one": 12, "ten": 120}
PLAYER = "1000007"
PAGES = (
    "", "files", "file?name=0100.csv", "events", "event?number=100", "questions", "decisions", "publish", "players?q=a",
    f"player?who={PLAYER}",
)  # fmt: skip


def publish(name: str) -> Command:
    """The command that publishes the archive. Its site is not in `reports`, so it stays from one run to the next."""
    return *RATINGDESK, "publish", name, "--out", f"{name}-reports"


def add_month(name: str, month: int) -> None:
    generate(f"months_of_events(Path('{name}/events'), range({month}, {month + 1}))")


def make_archives() -> None:
    """Publishes each archive, and adds the files of one more month."""
    generate("rating_list(2000).to_csv('opening.csv', index=False)")
    for name, months in MONTHS.items():
        once((*RATINGDESK, "init", name, "--opening", "opening.csv", "--month", "2016-01"), is_warm=True)
        generate(f"months_of_events(Path('{name}/events'), range({months}))")
        once(publish(name), is_warm=True)
        once((*RATINGDESK, "status", name), is_warm=True)
        add_month(name, months)


def compare(job: str, *options: str) -> None:
    commands = {f"{job}, {name}": (*RATINGDESK, job, name, *options) for name in MONTHS}
    costs = side_by_side(commands, 5, is_warm=True)
    ratio(costs, f"{job}, ten", f"{job}, one", "at most 1.3")
    print(f"  peak memory: {costs[f'{job}, ten'].megabytes / costs[f'{job}, one'].megabytes:.2f} (target: at most 1.3)")


def desk_costs(archive: str) -> dict[str, float]:
    """The seconds for each page and for a save with the new figures, and the peak memory."""
    with RunningDesk(archive) as desk:  # the desk has a cache of its own, which this fills
        desk.until_idle()
    with RunningDesk(archive) as desk:
        desk.until_idle()
        costs = {f"/{page}": desk.median_seconds(page) for page in PAGES}
        answer = {"row.0": '["Players", null]', "0.known_id": PLAYER, "0.club": "Invented Club"}
        costs["a save"] = desk.seconds("decisions", answer) + desk.until_idle()
    return costs | {"megabytes": desk.megabytes}


def years() -> None:
    """status, explain, the desk and publish after one more month: ten years of 25 events a month, against one"""
    make_archives()
    compare("status")
    compare("explain", "--player", PLAYER)
    compare("explain", "--player", PLAYER, "--month", "2016-12")

    one, ten = map(desk_costs, MONTHS)
    for cost in one:
        print(f"  {cost:28}{one[cost]:8.3f}{ten[cost]:8.3f}: {ten[cost] / one[cost]:.2f} (target: at most 1.3)")

    def next_month(turn: int) -> None:
        """The first turn publishes the month that is there."""
        if turn:
            for name, months in MONTHS.items():
                add_month(name, months + turn)

    commands = {f"publish, {name}": publish(name) for name in MONTHS}
    ratio(side_by_side(commands, 3, is_warm=True, before=next_month), "publish, ten", "publish, one", "at most 2")
