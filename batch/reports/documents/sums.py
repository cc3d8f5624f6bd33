"""The answers of `calc`, in words. The player is the first of a made-up event."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from batch.model.problems import count_of
from batch.model.results import RatedEvent
from batch.reports.documents.explanation import game_lines, outcome_lines, paragraph, performance_lines, start_lines
from batch.reports.documents.phrases import halves
from batch.reports.formats.terminal import aligned, shown, without_blank_columns

_MIX = "A norm also needs titled opponents and a mix of federations, which `rate` checks"


def _player(rated: RatedEvent, position: int = 0) -> Any:
    return next(rated.players.loc[[position]].itertuples())


def _rules(rated: RatedEvent) -> str:
    return paragraph("Rules", f"{rated.edition.title}.")


def game_text(by_score: Mapping[float, RatedEvent]) -> str:
    """`by_score` has the game once for each result of the first player."""
    drawn = by_score[0.5]
    places = drawn.edition.expected_places
    rows: list[tuple[str, ...]] = [("Rating", "K", "Expected", "Win", "Draw", "Loss")]
    notes = []
    for position, scores in enumerate(((1.0, 0.5, 0.0), (0.0, 0.5, 1.0))):
        player = _player(drawn, position)
        changes = (shown(_player(by_score[score], position).change, "{:+.2f}") for score in scores)
        rows.append(
            (shown(player.rating), shown(player.k, "{:.4g}"), shown(player.expected, f"{{:.{places}f}}"), *changes)
        )
        reason = drawn.games["reason"][position]
        if not drawn.games["counts"][position] or reason.startswith("played; "):
            notes.append(f"For {player.rating:g}: {reason.removeprefix('played; ')}.")
        if player.assumed:
            notes.append(f"For {player.rating:g}: {player.assumed}.")
        if player.k_assumed:
            notes.append(f"K is assumed for {player.rating:g}; give it with {('--k', '--opponent-k')[position]}.")
    return "\n".join([_rules(drawn), "", *aligned(without_blank_columns(rows)), *([""] if notes else []), *notes])


def event_text(rated: RatedEvent, norms: pd.DataFrame | None, from_average: bool) -> str:
    player = _player(rated)
    estimate = "Every opponent is taken to be rated at the average, so the change, the exact performance and PTP"
    own_games = game_lines(rated.games[rated.games["player"] == 0], rated.edition.expected_places)
    games = [paragraph("", f"{estimate} are estimates.")] if from_average else own_games
    lines = [
        _rules(rated),
        *start_lines(player),
        "",
        *games,
        "",
        *outcome_lines(player, rated),
        *performance_lines(player),
    ]
    return "\n".join([*lines, *(_threshold_lines(norms) if norms is not None else ())])


def _threshold_lines(norms: pd.DataFrame) -> Iterator[str]:
    reached = [
        f"{row.norm} ({row.performance} against an average of {row.average})"
        for row in norms.itertuples()
        if row.reached
    ]
    if not reached:
        yield "Norm thresholds reached: none."
        return
    too_few = "" if norms["enough_games"].all() else ", and as a rule nine games"
    yield paragraph("Norm thresholds reached", f"{', '.join(reached)}. {_MIX}{too_few}.")


def score_text(rated: RatedEvent, figure: str, target: int, reached: bool) -> str:
    player = _player(rated)
    what = "rating" if figure == "new_rating" else "performance"
    value = player.first_rating if pd.isna(getattr(player, figure)) else getattr(player, figure)
    score = f"{halves(player.points)}/{player.performance_games:g}"
    gives = f"gives {value:g}" if pd.notna(value) else "gives none"
    answer = (
        f"A {what} of {target} needs {score}, which {gives}."
        if reached
        else f"A {what} of {target} is out of reach: even {score} {gives}."
    )
    return "\n".join([_rules(rated), *(start_lines(player) if what == "rating" else ()), "", answer])


def norm_text(norm: pd.Series, games: int) -> str:
    if pd.isna(norm["score_needed"]):
        return paragraph(
            "",
            f"No score gives the {norm['norm']} norm: the average is {norm['average']}, and must be"
            f" {norm['lowest_average']} or more (art. 1.4.8a).",
        )
    too_few = "" if norm["enough_games"] else ", and as a rule nine games"
    return paragraph(
        "",
        f"The {norm['norm']} norm needs {halves(norm['score_needed'])}/{games} against this average of"
        f" {norm['average']} (art. 1.4.8). {_MIX}{too_few}.",
    )


def games_text(
    first: RatedEvent, performance: int, target: int, per_period: int, games: int | None, stalls_at: float = 0
) -> str:
    if games is None:
        answer = (
            f"A rating of {target} is out of reach at a performance of {performance}: the rating stops at"
            f" {stalls_at:g}."
        )
    else:
        answer = f"A rating of {target} takes {count_of(games, 'game')} at a performance of {performance}."
    how = (
        f"That is scoring 50% against {performance}, with the rating brought up to date after every"
        f" {count_of(per_period, 'game')}."
    )
    return "\n".join([_rules(first), *start_lines(_player(first)), "", answer, paragraph("", how)])
