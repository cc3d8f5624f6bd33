"""What every report says about an event, in the same words."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from batch.model.event import MARKS, EventInfo, Origin
from batch.model.problems import Problem
from batch.model.results import RatedEvent
from batch.model.version import __version__
from batch.reports.words import day_text, figure, say, term

PROGRAM = f"ratingdesk {__version__}"


def halves(points: float) -> str:
    """6½ for 6.5."""
    return "½" if points == 0.5 else figure(f"{points:g}").replace(figure(".5"), "½")


def dates(info: EventInfo) -> str:
    if info.start is None:
        return say("report.date-unknown")
    return (
        day_text(info.start) if info.end in (None, info.start) else say("report.span", start=info.start, end=info.end)
    )


def subtitle(info: EventInfo) -> str:
    when = say("report.assumed", what=dates(info)) if info.date_source.is_assumed else dates(info)
    return " · ".join([when, *[term(info.speed)] * info.edition.is_fide, term(info.edition.title)])


def provisional(assumed_k: int) -> str:
    return say("report.provisional", players=assumed_k) if assumed_k else ""


def what_settles_k(rated: RatedEvent) -> str:
    if not rated.assumed_k:
        return ""
    beside = say("report.k40-beside") if rated.players["change_at_k40"].notna().any() else ""
    return say("report.what-settles-k", beside=beside)


def event_facts(rated: RatedEvent) -> dict[str, str]:
    info, players, games = rated.info, rated.players, rated.games
    played = int(games["played"].sum()) // 2
    facts = {
        say("report.dates"): _with_origin(dates(info), info.date_source),
        say("report.speed"): _with_origin(term(info.speed), info.speed_source) if rated.edition.is_fide else "",
        say("report.time-control"): info.time_control,
        say("report.place"): ", ".join(filter(None, (info.place, info.federation))),
        say("report.chief-arbiter"): info.arbiter,
        say("report.rules"): term(rated.edition.title),
        say("report.players"): say("report.players-rated", players=len(players), rated=players["rating"].notna().sum()),
        say("report.games"): say("report.games-played", played=played, rated=games["expected"].notna().sum() // 2),
    }
    return {label: text for label, text in facts.items() if text}


def _with_origin(what: str, origin: Origin) -> str:
    if origin in (Origin.NOWHERE, Origin.FILE):
        return what
    return say("report.guessed" if origin.is_assumed else "report.from", what=what, origin=origin.message)


def assumptions(rated: RatedEvent) -> list[Problem]:
    return [found for found in rated.problems if found.is_assumption]


def highlights(rated: RatedEvent) -> dict[str, str]:
    players, games = rated.players, rated.games
    found = {}
    leaders = players[players["rank"] == players["rank"].min()]
    if len(leaders) and leaders["points"].iloc[0] > 0:
        found[say("report.first-place")] = say(
            "report.leaders", names=list(leaders["name"]), points=halves(leaders["points"].iloc[0])
        )
    gains = players[players["change"] > 0].nlargest(3, "change")
    if len(gains):
        found[say("report.largest-gains")] = "; ".join(
            f"{row.name} {figure(f'{row.change:+.2f}')}" for row in gains.itertuples()
        )
    # A win in a single game would top any list.
    regulars = players[players["performance_games"] * 2 >= players["performance_games"].max()]
    best = regulars.dropna(subset="performance").nlargest(1, "performance")
    for row in best.itertuples():
        found[say("report.best-performance")] = say(
            "report.best", name=row.name, figure=performance(row), games=row.performance_games
        )
    upsets = games[(games["score"] == 1) & (games["difference"] < 0)].nsmallest(1, "difference")
    for row in upsets.itertuples():
        found[say("report.biggest-upset")] = say(
            "report.upset", name=row.name, rating=row.rating, opponent=row.opponent, opponent_rating=row.opponent_rating
        )
    if achieved := rated.norms_achieved:
        found[say("report.norms")] = say("report.norms-achieved", norms=achieved)
    first = players.dropna(subset="first_rating")
    if len(first):
        figures = [f"{row.name} {row.first_rating:g}" for row in first.itertuples()]
        found[say("report.first-ratings")] = say("report.first-figures", figures=figures)
    return found


def performance(player: Any) -> str:
    return f"{term(player.performance_bound)} {player.performance:g}".strip()


def provenance(rated: RatedEvent) -> dict[str, str]:
    file, sheet = file_name(rated.info), rated.info.source.sheet
    facts = {
        say("report.program"): PROGRAM,
        say("report.input"): say("report.sheet", file=file, sheet=sheet) if sheet else file,
        say("report.sha"): rated.info.sha256,
    }
    for number, (name, digest) in enumerate(rated.inputs.items(), 1):
        facts |= {say("report.list", number=number): name, say("report.sha-list", number=number): digest}
    return facts


_MARKS = MARKS | {"unplayed draw": "½ unplayed"}
_BYE_MARKS = {"pairing bye": "bye 1", "full bye": "bye 1", "half bye": "bye ½", "not paired": "–", "unreadable": "?"}


def result_cells(games: pd.DataFrame, with_opponent: bool = True) -> list[str]:
    """Each game as a crosstable writes it: 12w1, 5b½, 9b+."""
    return [
        term(_BYE_MARKS.get(result, ""))
        or (f"{opponent:.0f}{colour[:1] or ':'}" if with_opponent else "") + term(_MARKS[result])
        for result, opponent, colour in zip(games["result"], games["opponent_no"], games["colour"], strict=True)
    ]


def file_name(info: EventInfo) -> str:
    return Path(info.source.file).name


def without_folders(problems: Iterable[Problem]) -> list[Problem]:
    """A report should not show the officer's folders."""
    return [replace(found, file=Path(found.file).name) for found in problems]
