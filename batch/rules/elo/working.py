"""The arithmetic behind a player's change or first rating, for an appeal. Figures come in hundredths."""

from typing import Any

import numpy as np
import pandas as pd

from batch.model.edition import Edition
from batch.model.messages import Message, Text, sentences
from batch.rules.arrays import arrays, framed
from batch.rules.rounding import whole_points

_NATIONAL = ["rated_games", "bonus_earned", "performance_total"]


def working(players: pd.DataFrame, edition: Edition) -> list[Text]:
    keys = ["rating", "k", "games", "score", "expected", "change", "rating_reached", "opponent_total"]
    keys += [] if edition.is_k_only else _NATIONAL
    return [
        (_change if pd.notna(player.rating) else first_rating_working)(player, edition) if player.games else ""
        for player in players[[*keys, "first_average", "first_step", "first_figure"]].itertuples()
    ]


def _change(player: Any, edition: Edition) -> Text:
    rounding = _rounding(player.rating, player.rating_reached, edition)
    if not edition.is_k_only and pd.notna(player.performance_total):
        return sentences([_provisional(player), rounding])
    if bonus := 0 if edition.is_k_only else player.bonus_earned:
        rounding = Message("working.with-bonus", bonus=bonus / 100, change=player.change / 100, rounding=rounding)
        player = player._replace(change=player.change - bonus)
    if abs(player.k * (player.score - player.expected) - player.change) > 0.5:  # K has changed between the games
        return sentences([Message("working.sum", change=player.change / 100 + 0.0), rounding])
    return Message(
        "working.change",
        k=player.k,
        score=player.score / 100,
        expected=f"{player.expected / 100:.{2 if edition.in_hundredths else 4}f}",
        change=player.change / 100 + 0.0,
        article=edition.cite("change"),
        rounding=rounding,
    )


def _provisional(player: Any) -> Message:
    figures = {"rating": player.rating, "earlier": player.rated_games, "total": player.performance_total}
    mean = player.rating + player.change / 100
    return Message("working.provisional", **figures, games=player.games, mean=mean)


def national_notes(rated: pd.DataFrame) -> dict[int, Message]:
    """For an archive's history, by person: what the games and K alone do not explain."""
    own = arrays(rated)
    rows = np.flatnonzero((own["bonus_earned"] > 0) | ~np.isnan(own["performance_total"]))
    concerned = framed({key: own[key][rows] for key in ("rating", "games", "change", *_NATIONAL)}, rated.index[rows])
    return {
        one.Index: Message("working.bonus", bonus=one.bonus_earned / 100) if one.bonus_earned else _provisional(one)
        for one in (concerned.itertuples() if len(rows) else ())
    }


def halves_go(edition: Edition) -> Message:
    return Message(f"working.half-{edition.halves.replace(' ', '-')}")


def _rounding(rating: float, reached: float, edition: Edition) -> Message:
    figures = {"points": reached - rating, "rating": rating, "reached": reached}
    return Message("working.rounding", half=halves_go(edition), article=edition.cite("rounding"), **figures)


def month_working(months: pd.DataFrame, edition: Edition) -> list[Text]:
    """From a list's `rating` before, its `games` and `change`, the `k` before and the lowest `k_used`."""
    texts: list[Text] = []
    for one in months.assign(points=whole_points(months["change"], edition)).itertuples():
        parts: list[Text] = [
            Message("working.total" if edition.has_bonus else "working.sum", change=one.change / 100 + 0.0)
        ]
        if 0 < edition.k_limit < one.k * one.games and pd.notna(one.k_used):
            parts.insert(
                0, Message("working.limited", games=one.games, k=one.k, used=one.k_used, article=edition.cite("k"))
            )
        parts.append(
            _rounding(one.rating, one.rating + one.points, edition)
            if edition.per == "period"
            else Message("working.by-event")
        )
        texts.append(sentences(parts) if one.games and pd.notna(one.rating) else "")
    return texts


def first_rating_working(player: Any, edition: Edition) -> Text:
    if pd.isna(player.first_figure):
        return ""
    is_limited = player.first_average + player.first_step > player.first_figure
    return Message(
        "working.first-with-draws" if edition.first_rating == "added draws" else "working.first",
        score=player.score / 100,
        games=player.games,
        total=player.opponent_total,
        draws=edition.first_rating_draws,
        against=edition.first_rating_draws_against,
        average=player.first_average,
        step=player.first_step,
        figure=Message("working.maximum", rating=player.first_figure) if is_limited else f"{player.first_figure:g}",
        article=edition.cite("first_rating"),
    )
