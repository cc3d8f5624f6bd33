"""What every report says about an event, in the same words."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from batch.model.event import EventInfo
from batch.model.problems import Problem, catalogue, count_of, some_of
from batch.model.results import Period, RatedEvent
from batch.model.version import __version__

PROGRAM = f"ratingdesk {__version__}"
NO_NORMS = "No player reached a norm, or came within 100 points of its performance."


def halves(points: float) -> str:
    """6½ for 6.5."""
    return "½" if points == 0.5 else f"{points:g}".replace(".5", "½")


def dates(info: EventInfo) -> str:
    if info.start is None:
        return "date unknown"
    return f"{info.start}" if info.end in (None, info.start) else f"{info.start} to {info.end}"


def subtitle(rated: RatedEvent) -> str:
    info = rated.info
    when = dates(info) + (" (assumed)" if info.date_source.startswith("assumed") else "")
    return (
        f"{when} · {info.speed} · {rated.edition.title}" if rated.edition.is_fide else f"{when} · {rated.edition.title}"
    )


def provisional(assumed_k: int) -> str:
    return f"PROVISIONAL: K is assumed for {count_of(assumed_k, 'player')}." if assumed_k else ""


def what_settles_k(rated: RatedEvent) -> str:
    if not rated.assumed_k:
        return ""
    beside = "Their change at K 40 is shown beside it. " if rated.players["change_at_k40"].notna().any() else ""
    return f"{beside}A rating list with K settles it, or each player's K in the facts workbook."


def event_facts(rated: RatedEvent) -> dict[str, str]:
    info, players, games = rated.info, rated.players, rated.games
    played = int(games["played"].sum()) // 2
    facts = {
        "Dates": dates(info) + _source(info.date_source),
        "Speed": info.speed + _source(info.speed_source) if rated.edition.is_fide else "",
        "Time control": info.time_control,
        "Place": ", ".join(filter(None, (info.place, info.federation))),
        "Chief arbiter": info.arbiter,
        "Rules": rated.edition.title,
        "Players": f"{len(players)}, of whom {players['rating'].notna().sum()} are rated",
        "Games": f"{played} played, of which {games['expected'].notna().sum() // 2} change ratings",
    }
    return {label: text for label, text in facts.items() if text}


def _source(source: str) -> str:
    if source in ("", "the file"):
        return ""
    return f" ({source})" if source.startswith("assumed") else f" (from {source})"


def assumptions(rated: RatedEvent) -> list[Problem]:
    return [found for found in rated.problems if catalogue()[found.code].assumption]


def norms_achieved(rated: RatedEvent) -> list[str]:
    norms = [] if rated.norms is None else rated.norms.itertuples()
    return [f"{norm.name}, {norm.norm}" for norm in norms if norm.verdict == "achieved"]


def highlights(rated: RatedEvent) -> dict[str, str]:
    players, games = rated.players, rated.games
    found = {}
    leaders = players[players["rank"] == players["rank"].min()]
    if len(leaders) and leaders["points"].iloc[0] > 0:
        found["First place"] = f"{some_of(list(leaders['name']), 4)}, with {halves(leaders['points'].iloc[0])} points"
    gains = players[players["change"] > 0].nlargest(3, "change")
    if len(gains):
        found["Largest gains"] = "; ".join(f"{row.name} {row.change:+.2f}" for row in gains.itertuples())
    # A win in a single game would top any list.
    regulars = players[players["performance_games"] * 2 >= players["performance_games"].max()]
    best = regulars.dropna(subset="performance").nlargest(1, "performance")
    for row in best.itertuples():
        figure = f"{row.performance_bound} {row.performance:g}".strip()
        found["Best performance"] = f"{row.name}, {figure} in {count_of(row.performance_games, 'game')}"
    upsets = games[(games["score"] == 1) & (games["difference"] < 0)].nsmallest(1, "difference")
    for row in upsets.itertuples():
        found["Biggest upset"] = f"{row.name} ({row.rating:g}) beat {row.opponent} ({row.opponent_rating:g})"
    if achieved := norms_achieved(rated):
        found["Norms"] = some_of(achieved, 12)
    first = players.dropna(subset="first_rating")
    if len(first):
        figures = some_of([f"{row.name} {row.first_rating:g}" for row in first.itertuples()])
        found["First ratings"] = f"{figures} (if these are their only games)"
    return found


def provenance(rated: RatedEvent) -> dict[str, str]:
    source = rated.info.source
    facts = {
        "Program": PROGRAM,
        "Input": Path(source.file).name + (f", sheet {source.sheet}" if source.sheet else ""),
        "Its SHA-256": rated.info.sha256,
    }
    for number, (name, digest) in enumerate(rated.inputs.items(), 1):
        facts |= {f"List {number}": name, f"SHA-256 of list {number}": digest}
    return facts


_MARKS = {
    "win": "1",
    "draw": "½",
    "loss": "0",
    "forfeit win": "+",
    "forfeit loss": "-",
    "unplayed draw": "½ unplayed",
    "unfinished": "*",
}
_BYE_MARKS = {"pairing bye": "bye 1", "full bye": "bye 1", "half bye": "bye ½", "not paired": "–", "unreadable": "?"}


def result_cells(games: pd.DataFrame, with_opponent: bool = True) -> list[str]:
    """Each game as a crosstable writes it: 12w1, 5b½, 9b+."""
    return [
        _BYE_MARKS.get(result) or (f"{opponent:.0f}{colour[:1] or ':'}" if with_opponent else "") + _MARKS[result]
        for result, opponent, colour in zip(games["result"], games["opponent_no"], games["colour"], strict=True)
    ]


def file_name(info: EventInfo) -> str:
    return Path(info.source.file).name


def without_folders(problems: Iterable[Problem]) -> list[Problem]:
    """A report should not show the officer's folders."""
    return [replace(found, file=Path(found.file).name) for found in problems]


PERIOD_TITLE = "Period summary"
PERIOD_METHOD = {
    "Totals": "A player's games in all these events are taken as one rating period: the 700 limit is applied "
    "once, to all the games, and the total change is rounded once and added to the latest rating. Standard, "
    "rapid and blitz are totalled apart. Each event's own report has the games.",
    "Players": "Players are followed by ID, or else by name and federation. A name spelt two ways gives two rows.",
}


def period_subtitle(period: Period) -> str:
    events = period.events
    days = sorted(day for day in (*events["start"], *events["end"]) if day)
    return f"{count_of(len(events), 'event')} · " + (f"{days[0]} to {days[-1]}" if days else "dates unknown")


def period_warning(period: Period) -> str:
    incomplete = f"INCOMPLETE: {count_of(len(period.refused), 'file')} had errors." if period.refused else ""
    return f"{incomplete} {provisional(int(period.players['k_assumed'].sum()))}".strip()


def period_findings(period: Period) -> list[tuple[str, str]]:
    refused = [("Not included", some_of(period.refused, 30))] if period.refused else []
    return refused + [("Warning", found.message) for found in period.problems[:30]]
