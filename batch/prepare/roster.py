"""Gives every player the rating, K and other facts to be used, each from its best source."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from batch.editions import Edition
from batch.facts.answers import rows_of_players, with_answers, with_typed_k
from batch.model.event import PLAYED, Event
from batch.model.problems import Problem
from batch.prepare.desk import Desk
from batch.prepare.listing import with_lists
from batch.prepare.players import drop_impossible_years, pool_re_entries
from batch.prepare.rating_columns import NATIONAL, wants_national, with_file_ratings


def complete_players(event: Event, desk: Desk, edition: Edition) -> Event:
    """K comes from --k, else the facts workbook, the file, a list; the rules derive or assume the rest."""
    event, rating_key = with_file_ratings(_with_working_columns(event), edition, desk.options.ratings)
    answers = rows_of_players(event, desk.facts)
    event = with_lists(with_answers(event, answers, ("id", "federation")), desk, edition)
    # A list may have given the ID under which the officer answered.
    answers = rows_of_players(event, desk.facts) | answers if desk.lists else answers
    event = with_answers(event, answers, ("born", "title", "sex"))
    event = pool_re_entries(drop_impossible_years(_with_final_ratings(event, edition)))
    event = with_typed_k(event, answers, desk.facts, edition)
    if desk.options.k:
        event = replace(event, players=event.players.assign(k=float(desk.options.k), k_source="the option --k"))
    return event.with_problems(_rating_problems(event, desk, edition, rating_key))


def career_games(event: Event) -> pd.Series:
    """Standings often count this event's games under the heading that we keep for a career's."""
    stated, games = event.players["rated_games"], event.games
    played = games[games["outcome"].isin(PLAYED)].groupby("player").size().reindex(stated.index, fill_value=0)
    return stated * np.nan if (stated == played).mean() > 0.7 and len(stated) > 2 else stated


def _with_working_columns(event: Event) -> Event:
    info, players = event.info, event.players
    k_cells = [f"the file, {info.source.at(row, info.cell_columns.get('k', 0))}" for row in players["row"]]
    return replace(
        event,
        players=players.assign(
            file_id=players["id"],
            file_federation=players["federation"],
            k_source=np.where(players["k"].notna(), k_cells, ""),
            rated_games=career_games(event),
            year=float((info.start or date.today()).year),
            minutes=info.minutes or np.nan,
            borrowed=False,
            # TRF and PGN always have a place for titles, so there an empty one proves nothing.
            title_known=(players["title"] != "").any()
            or ("title" in info.cell_columns and info.source.style != "lines"),
        ),
    )


def _with_final_ratings(event: Event, edition: Edition) -> Event:
    players = event.players
    rating = players["rating"].where(players["rating"] > 0)
    borrows = rating.isna() & (players["standard"] > 0) & edition.borrows_standard
    starts = rating.isna() & ~borrows & bool(edition.starting_rating)
    source = players["rating_source"].mask(borrows, "the player's standard rating")
    return replace(
        event,
        players=players.assign(
            rating=rating.mask(borrows, players["standard"]).mask(starts, edition.starting_rating),
            rating_source=source.mask(starts, "the rules' starting rating"),
            rated_games=players["rated_games"].mask(starts, 0),
            borrowed=borrows | (players["borrowed"] & edition.borrows_standard),
            peak=players["peak"].where(players["peak"] > 0),
        ),
    )


def _rating_problems(event: Event, desk: Desk, edition: Edition, rating_key: str) -> list[Problem]:
    info, players = event.info, event.players
    problems = [
        info.source.problem("unclear-rating", f"{row.name}: {row.rating_doubt}", row.row)
        for row in players[players["rating_doubt"] != ""].itertuples()
    ]
    if players["rating"].isna().all() and not any(found.code == "unreadable-rating" for found in event.problems):
        where = "the file or the lists" if desk.lists else "the file"
        problems.append(info.source.problem("no-ratings", f"No player has a {info.speed} rating in {where}."))
    from_file = players["rating"].notna() & ~players["settled"]
    if edition.is_fide and from_file.any() and not wants_national(edition, desk.options.ratings):
        if rating_key == NATIONAL:
            problems.append(
                info.source.problem("not-fide-ratings", "The file has only national ratings, and they are used.")
            )
        elif info.pairing_ratings and rating_key == "rating":
            message = "Vega's crosstable shows the ratings used for pairing, which may be national."
            problems.append(info.source.problem("not-fide-ratings", message))
    return problems
