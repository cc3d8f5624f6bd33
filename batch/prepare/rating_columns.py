"""Which of a table's ratings to use: the one that fits the rules and the speed."""

from dataclasses import replace

import numpy as np
import pandas as pd

from batch.editions import Edition
from batch.model.event import Event

NATIONAL = "national_rating"


def wants_national(edition: Edition, option: str | None) -> bool:
    return option == "national" or (option is None and not edition.is_fide)


def choose_column(players: pd.DataFrame, speed: str, national: bool) -> str:
    """The key of the first fitting column that has a rating in it; "" if none has."""
    own_speed = [] if speed == "standard" else [speed]
    last = ["standard"] if speed == "standard" else []
    order = (
        [NATIONAL, *own_speed, "rating", "fide_rating", *last]
        if national
        else [*own_speed, "fide_rating", "rating", *last, NATIONAL]
    )
    return next((key for key in order if (players[key] > 0).any()), "")


def with_file_ratings(event: Event, edition: Edition, option: str | None) -> tuple[Event, str]:
    """The event with the chosen column as `rating` and its cells as `rating_source`; and that column's key."""
    info, players = event.info, event.players
    key = choose_column(players, info.speed, wants_national(edition, option))
    column = info.cell_columns.get(key, 0)
    rating = players[key] if key else pd.Series(np.nan, index=players.index)
    sources = [info.source.at(row, column) for row in players["row"]]
    event = replace(event, players=players.assign(rating=rating, rating_source=np.where(rating > 0, sources, "")))
    others = [other for other in info.rating_headings if other not in (key, "standard") and (players[other] > 0).any()]
    if key and others:
        kind = {NATIONAL: "national ", "fide_rating": "FIDE "}.get(key, "" if NATIONAL not in others else "FIDE ")
        message = f'The file has several ratings; the {kind}ones under "{info.rating_headings.get(key, "")}" are used.'
        event = event.with_problems([info.source.problem("rating-column", message)])
    return event, key
