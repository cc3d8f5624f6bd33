"""Takes events from their files to their figures."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pandas as pd

from batch.facts.privacy import hidden_entrants
from batch.facts.questions import EventQuestion
from batch.model.event import LARGE_CHANGE, Event
from batch.model.events import Events
from batch.model.problems import Problem, by_severity, has_error, why_asked
from batch.model.results import RatedEvent
from batch.prepare import prepare
from batch.prepare.context import RunContext
from batch.prepare.players import newcomers_without_year
from batch.readers.layouts.trf_teams import team_statements
from batch.readers.read_options import LIMITS, past_limit
from batch.reports.documents.worded import TABLES_OF_EVENT
from batch.rules.best_players import best_players
from batch.rules.norms.event_norms import norms_of
from batch.rules.order_of_play import games_to_rate
from batch.rules.rating import method_of, rate_games
from batch.rules.runaway import runaway_message, runaway_ratings
from batch.rules.systems import system_of
from batch.rules.teams.team_standings import team_results

_HUNDREDTHS = ["score", "expected", "change"]


def prepared_together(selections: Sequence[Events], context: RunContext) -> list[tuple[Iterable[Event], list[Problem]]]:
    """Prepares the selections. Returns for each its events, with or without errors, and the problems of no one event.

    Preparing small events together takes hardly longer than preparing one of them.
    """
    events = Events.joined(selections)
    # A report has a row for each game, which an archive's list has not.
    if events.count(events.games).max() > 2 * LIMITS["rows"]:
        if len(selections) == 1:
            return [((), list(past_limit("rows", events.infos[0].source.file).problems))]
        return [prepared_together([selection], context)[0] for selection in selections]
    prepared = iter(prepare(events, context))
    by_selection: list[Iterable[Event]] = [list(islice(prepared, len(part.infos))) for part in selections[:-1]]
    # The last selection may be alone and have thousands, so its events are split off only as they are wanted.
    by_selection.append(prepared)
    return [(its_events, []) for its_events in by_selection]


def prepared_in(selection: Events, context: RunContext, problems: list[Problem]) -> Iterator[Event]:
    """Yields the selection's prepared events, with or without errors. Problems of no one event go to `problems`."""
    [(events, general_problems)] = prepared_together([selection], context)
    problems += general_problems
    yield from events


def rated_in(selection: Events, context: RunContext, problems: list[Problem]) -> Iterator[RatedEvent]:
    """Rates and yields the selection's events that have no error. The problems of all are added to `problems`."""
    return rated_of(prepared_in(selection, context, problems), context, problems)


def rated_of(
    events: Iterable[Event],
    context: RunContext,
    problems: list[Problem],
    checking: bool = False,
    tables: Collection[str] = TABLES_OF_EVENT,
    asked: list[EventQuestion] | None = None,
    working: bool = True,
) -> Iterator[RatedEvent]:
    """Rates and yields the prepared events that have no error.

    The problems of all events are added to `problems`, and the questions about them to `asked`.
    """
    for event in events:
        if checking:
            event = replace(event, problems=(*event.problems, *newcomers_without_year(event)))
        rated = None if has_error(event.problems) else rate_event(event, context, tables, working)
        event_problems = rated.problems if rated else event.problems
        problems += event_problems
        if asked is not None and (why := why_asked(event_problems)):
            asked.append(EventQuestion(event.info, why))
        if rated and not has_error(event_problems):
            yield rated


def rate_event(
    event: Event, context: RunContext, tables: Collection[str] = TABLES_OF_EVENT, working: bool = True
) -> RatedEvent:
    """Rates a prepared event that has no error. Its players are returned in the order of the standings.

    "norms", "teams" and "best" are each worked out only if `tables` has it. With `working` and "games", each player's
    sum is written out.
    """
    info, options, edition = event.info, context.options, event.info.edition
    system = system_of(edition)
    games = games_to_rate(event)
    players, games = rate_games(event.players, games, edition, options.unrated_as, info.monthly_editions)
    if working and "games" in tables:
        players["working"] = system.working(players, edition)
    norms, norm_problems = None, list[Problem]()
    if "norms" in tables:
        norms, norm_problems = norms_of(event, players, games, options.ratings == "national")
    problems = [*event.problems, *_rating_problems(event, players, games), *norm_problems]
    teams = team_results(players, games, team_statements(info)) if "teams" in tables else None
    best = best_players(info, players, games) if "best" in tables else None
    players = _in_points(players, *_HUNDREDTHS, "change_at_k40", "performance_score")
    hashes_of_lists = {Path(listed.info.source.file).name: listed.info.sha256 for listed in context.lists}
    return RatedEvent(
        info,
        players.sort_values(["rank", "points", "no"], ascending=[True, False, True]),
        _in_points(games, *_HUNDREDTHS),
        norms,
        tuple(by_severity(problems)),
        system.formulas(edition),
        method_of(edition, options.unrated_as),
        system.columns,
        hashes_of_lists | dict(info.companions),
        tuple(players["person"][hidden_entrants(players, context.facts)]),
        system.row_columns(edition),
        teams,
        best,
    )


def _rating_problems(event: Event, players: pd.DataFrame, games: pd.DataFrame) -> Iterator[Problem]:
    """Yields what shows only in the figures: assumed K, the system's own findings, and ratings that run away."""
    info, edition = event.info, event.info.edition
    if assumed := (players["k_assumed"] & (players["games"] > 0)).sum():
        yield info.source.problem("k-assumed" if edition.is_fide else "k-assumed.own", players=assumed)
    for finding, rows in system_of(edition).findings(players, games, edition).items():
        yield info.source.problem(finding.code, count=len(rows), **finding.params)
    if LARGE_CHANGE not in info.approved:
        runaways = runaway_ratings(players, games)
        if len(runaways):
            yield info.source.problem_of(runaway_message(runaways, players["name"]))


def _in_points(rows: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """Returns the rows with those columns turned from hundredths into points."""
    return rows.assign(**{key: rows[key] / 100 for key in keys})
