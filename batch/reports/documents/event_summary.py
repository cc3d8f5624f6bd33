"""The labelled lines of an event's report: its facts, what was assumed, and what made the report."""

import pandas as pd

from batch.model.event import Origin
from batch.model.results import RatedEvent
from batch.reports.documents.cells import Lines, ReportSection
from batch.reports.documents.phrases import dates, file_name, program_line
from batch.reports.words import capital, say, term, words

_LONGEST_ASSUMPTION = 400  # letters


def facts(rated: RatedEvent) -> ReportSection:
    """When, where and under which rules the event was played, and its size. An unknown fact has no line."""
    info, players, games = rated.info, rated.players, rated.games
    games_played = int(games["played"].sum()) // 2  # a game has a row for each player
    games_rated = _games_with_change(games)
    lines = [
        (say("report.dates"), _with_origin(dates(info), info.date_source)),
        (say("report.speed"), _with_origin(term(info.speed), info.speed_source) if rated.edition.is_fide else ""),
        (say("report.time-control"), info.time_control),
        (say("report.place"), ", ".join(filter(None, (info.place, info.federation)))),
        (say("report.chief-arbiter"), info.arbiter),
        (say("report.rules"), term(rated.edition.title)),
        (say("report.players"), say("report.players-rated", players=len(players), rated=players["rating"].count())),
        (say("report.games"), say("report.games-played", played=games_played, rated=games_rated)),
    ]
    return ReportSection(say("report.event"), [(label, text) for label, text in lines if text])


def _games_with_change(games: pd.DataFrame) -> int:
    """The number of games that move a rating, which against a newcomer may be that of one side only."""
    sides = games[games["expected"].notna() | games["change"].notna()]
    pair = sides[["player", "opponent_position"]]
    by_player = sides.groupby([sides["slot"], pair.min(axis=1), pair.max(axis=1), sides["player"]]).size()
    return int(by_player.groupby(level=[0, 1, 2]).max().sum())  # a cell may hold several games of a pair


def _with_origin(what: str, origin: Origin) -> str:
    """A fact with where it comes from, unless the file states it."""
    if origin in (Origin.NOWHERE, Origin.FILE):
        return what
    return say("report.guessed" if origin.is_assumed else "report.from", what=what, origin=origin.message)


def what_settles_k(rated: RatedEvent) -> str:
    """What the officer can do about an assumed K; "" if none is assumed."""
    if not rated.assumed_k:
        return ""
    beside = say("report.k40-beside") if rated.players["change_at_k40"].notna().any() else ""
    return say("report.what-settles-k", beside=beside)


def assumptions(rated: RatedEvent) -> ReportSection:
    """A line for each assumption, or one that says that there is none."""
    lines = []
    for problem in rated.problems:
        if problem.is_assumption:
            text = words(problem.message)
            if len(text) > _LONGEST_ASSUMPTION:
                text = say("workbook.shortened", text=text[:_LONGEST_ASSUMPTION])
            lines.append((capital(term(problem.code.replace("-", " "))), text))
    if not lines:
        lines.append((say("workbook.no-assumption"), say("workbook.nothing-assumed")))
    return ReportSection(say("workbook.assumptions"), lines)


def other_findings(rated: RatedEvent) -> Lines:
    """A line that counts the problems that are not assumptions, if there are any."""
    others = sum(not problem.is_assumption for problem in rated.problems)
    if not others:
        return []
    return [(say("workbook.other-findings"), say("workbook.more-findings", others=others))]


def made_with() -> ReportSection:
    """The program and its version."""
    return ReportSection(say("report.this-report"), [program_line()])


def provenance(rated: RatedEvent) -> ReportSection:
    """The program, and each input file with its SHA-256."""
    file, sheet = file_name(rated.info), rated.info.source.sheet
    heading, program = made_with()
    lines = [
        *program,
        (say("report.input"), say("report.sheet", file=file, sheet=sheet) if sheet else file),
        (say("report.sha"), rated.info.sha256),
    ]
    for number, (name, digest) in enumerate(rated.inputs.items(), 1):
        lines.append((say("report.list", number=number), name))
        lines.append((say("report.sha-list", number=number), digest))
    return ReportSection(heading, lines)
