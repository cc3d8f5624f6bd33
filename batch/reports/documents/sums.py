"""The answers of `calc`, in words. The player is the first of a made-up event."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from batch.model.results import RatedEvent
from batch.reports.documents.explanation import (
    event_game_lines,
    outcome_lines,
    paragraph,
    performance_lines,
    start_lines,
)
from batch.reports.documents.phrases import halves
from batch.reports.documents.worded import worded
from batch.reports.formats.text_tables import filled_table, number_or_blank
from batch.reports.words import say, term, words

_GAME_HEADINGS = ("calc.rating", "calc.k", "calc.expected", "calc.win", "calc.draw", "calc.loss")
# For each side of a game: the option that gives its K, and the first player's score when it wins, draws and loses.
_SIDES = (("--k", (1.0, 0.5, 0.0)), ("--opponent-k", (0.0, 0.5, 1.0)))


def _player(rated: RatedEvent, position: int = 0) -> Any:
    return next(rated.players.loc[[position]].itertuples())


def _what_else_a_norm_needs(enough_games: bool) -> str:
    return say("calc.mix" if enough_games else "calc.mix-and-games")


def _rules(rated: RatedEvent) -> str:
    return paragraph(say("calc.rules"), f"{term(rated.edition.title)}.")


def game_text(by_score: Mapping[float, RatedEvent]) -> str:
    """What each result of one game does to both ratings. `by_score` has the game for each score of the first player."""
    drawn = worded(by_score[0.5])
    rows, notes = [], []
    for position, (k_option, scores) in enumerate(_SIDES):
        player, game = _player(drawn, position), drawn.games.loc[position]
        expected = number_or_blank(player.expected, f"{{:.{drawn.edition.working_places}f}}")
        changes = [number_or_blank(_player(by_score[score], position).change, "{:+.2f}") for score in scores]
        rows.append([number_or_blank(player.rating), number_or_blank(player.k, "{:g}"), expected, *changes])
        remarks = (game["remark"] if game["counts"] else game["reason"], player.assumed)
        notes += [say("calc.remark", rating=player.rating, remark=remark) for remark in remarks if remark]
        if player.k_assumed:
            notes.append(say("calc.k-assumed", rating=player.rating, option=k_option))
    columns = {say(heading): [row[place] for row in rows] for place, heading in enumerate(_GAME_HEADINGS)}
    lines = [_rules(drawn), "", *filled_table(columns)]
    if notes:
        lines += ["", *notes]
    return "\n".join(lines)


def event_text(rated: RatedEvent, norms: pd.DataFrame | None, from_average: bool) -> str:
    """The player's change and performance, and which of the `norms` thresholds are reached."""
    rated = worded(rated)
    player = _player(rated)
    lines = [_rules(rated), *start_lines(player), ""]
    if from_average:
        lines.append(paragraph("", say("calc.from-average")))
    else:
        lines += event_game_lines(rated, 0)
    lines += ["", *outcome_lines(player)]
    lines += [paragraph("", words(problem.message)) for problem in rated.problems if problem.code == "rating-runs-away"]
    lines += performance_lines(player)
    if norms is not None:
        lines.append(_thresholds_reached(norms))
    return "\n".join(lines)


def _thresholds_reached(norms: pd.DataFrame) -> str:
    reached = [
        say("calc.against-average", norm=row.norm, performance=row.performance, average=row.average)
        for row in norms.itertuples()
        if row.reached
    ]
    if not reached:
        return say("calc.norm-thresholds")
    mix = _what_else_a_norm_needs(norms["enough_games"].all())
    return paragraph(say("calc.norm-thresholds-reached"), f"{', '.join(reached)}. {mix}")


def score_text(rated: RatedEvent, figure: str, target: int, reached: bool) -> str:
    """The score that a target needs, which is that in `rated`. `figure` is the column that is to reach the target."""
    player = _player(worded(rated))
    value = player.first_rating if pd.isna(getattr(player, figure)) else getattr(player, figure)
    answer = say(
        "calc.needs" if reached else "calc.beyond-reach",
        what=say("calc.a-rating" if figure == "new_rating" else "calc.a-performance"),
        target=target,
        score=f"{halves(player.points)}/{player.performance_games:g}",
        gives=say("calc.gives", value=value) if pd.notna(value) else say("calc.gives-none"),
    )
    lines = [_rules(rated)]
    if figure == "new_rating":
        lines += start_lines(player)
    return "\n".join([*lines, "", answer])


def norm_text(norm: pd.Series, games: int) -> str:
    """The score that a norm needs in that many games, or why no score gives it."""
    if pd.isna(norm["score_needed"]):
        return paragraph("", say("calc.no-score", **norm))
    score, mix = halves(norm["score_needed"]), _what_else_a_norm_needs(norm["enough_games"])
    return paragraph("", say("calc.norm-needs", **norm, score=score, games=games, mix=mix))


def games_text(
    first: RatedEvent, performance: int, target: int, per_period: int, games: int | None, stalls_at: float = 0
) -> str:
    """How many `games` at a performance reach a rating; if None, where the rating stops. `first` is period one."""
    if games is None:
        answer = say("calc.rating-stalls", target=target, performance=performance, stalls_at=stalls_at)
    else:
        answer = say("calc.rating-takes", target=target, games=games, performance=performance)
    how = say("calc.performance-meaning", performance=performance, games=per_period)
    return "\n".join([_rules(first), *start_lines(_player(worded(first))), "", answer, paragraph("", how)])
