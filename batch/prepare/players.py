"""Gives every player the rating, K and other facts to be used, each from its best source."""

from datetime import date

import numpy as np
import pandas as pd

from batch.editions import facts_of_systems
from batch.facts.event_corrections import correct_ratings
from batch.facts.player_answers import answers_in, with_answers
from batch.model.event import Event, EventInfo, was_played
from batch.model.events import Events
from batch.model.messages import Message
from batch.model.problems import Problem
from batch.model.reasons import chosen, each
from batch.model.schemas import COMPLETED, frame
from batch.people.re_entries import pool_re_entries
from batch.prepare.context import RunContext
from batch.prepare.given_k import take_given_k
from batch.prepare.list_lookup import take_lists
from batch.prepare.rating_columns import take_file_ratings
from batch.rules.elo.national import entry_ratings

_YOUNGEST, _OLDEST = 2, 110


def complete_players(events: Events, context: RunContext) -> None:
    """Gives the players the columns of COMPLETED. The officer's answers outrank the file and the lists."""
    _add_working_columns(events)
    take_file_ratings(events, context)
    _set_aside_fide_ratings(events)

    answers = answers_in(events, context.facts)
    events.players = with_answers(events.players, answers, ("id", "federation"), events.infos)
    if context.lists or context.k_lists or any(info.own_lists for info in events.infos):
        # A wrong year of birth in the file would keep a player from their row, so the officer's replaces it first.
        born, typed = events.players["born"], with_answers(events.players, answers, ("born",), events.infos)["born"]
        events.players["born"] = typed.where(born.notna())
        take_lists(events, context)
        # A list may have given the ID under which further answers were typed.
        answers = answers_in(events, context.facts) | answers
    events.players = with_answers(events.players, answers, ("born", "title", "sex", "standard"), events.infos)

    correct_ratings(events, context.facts)
    _give_ratings_to_unrated(events, in_archive=bool(context.archive))
    _drop_impossible_years(events)
    pool_re_entries(events)
    take_given_k(events, context, answers)


def _add_working_columns(events: Events) -> None:
    """Adds the columns of COMPLETED as far as the file tells them, and those that the rating systems read."""
    players, infos = events.players, events.infos
    # TRF and PGN always have a place for titles, so there an empty one proves nothing.
    has_title_column = np.array(["title" in info.cell_columns and info.source.style != "lines" for info in infos], bool)
    has_titles = events.count(players, players["title"] != "") > 0
    has_standard_ratings = events.count(players, players["standard"].notna()) > 0
    known = {
        "file_id": players["id"],
        "file_federation": players["federation"],
        "file_born": players["born"],
        "person": players["person"],
        "rating_row": players["row"],
        "year": events.spread([_year_of(info) for info in infos]),
        "minutes": events.spread([info.minutes or np.nan for info in infos]),
        "standard_known": events.spread(has_standard_ratings),
        "title_known": events.spread(has_title_column | has_titles),
    }
    lacking = {key: np.nan for key in facts_of_systems() if key not in players}
    completed = pd.concat([players.drop(columns="person"), frame(COMPLETED, len(players), known)], axis=1)
    events.players = completed.assign(**lacking, rated_games=_career_games(events))


def _year_of(info: EventInfo) -> int:
    """The year in which the players' ages are counted."""
    if info.start:
        return info.start.year
    return info.year or date.today().year


def _career_games(events: Events) -> pd.Series:
    """The players' `rated_games`, but unknown where the column evidently counts only this event's games."""
    players, games = events.players, events.games
    stated = players["rated_games"]
    if stated.isna().all():
        return stated
    played_here = games["player"][was_played(games)].value_counts().reindex(players.index, fill_value=0)
    sizes = events.count(players)
    counts_this_event = (events.count(players, stated == played_here) > 0.7 * sizes) & (sizes > 2)
    return stated.mask(events.spread(counts_this_event))


def _set_aside_fide_ratings(events: Events) -> None:
    """Empties `rating` where it is FIDE's and the rules convert those, since it says nothing of this list's."""
    is_fides = [info.rating_key == "fide_rating" and info.edition.fide_entry_percent > 0 for info in events.infos]
    if any(is_fides):
        events.players["rating"] = events.players["rating"].mask(events.spread(is_fides))


def _fide_entries(events: Events) -> np.ndarray:
    """The rating with which each player would enter from FIDE's list; NaN where the rules take none."""
    players, entry_rating = events.players, np.full(len(events.players), np.nan)
    for edition in {info.edition for info in events.infos if info.edition.fide_entry_percent}:
        rows = events.spread([info.edition is edition for info in events.infos]).astype(bool)
        entry_rating[rows] = entry_ratings(players["fide_rating"][rows], edition)
    return entry_rating


def _give_ratings_to_unrated(events: Events, in_archive: bool) -> None:
    """Gives each unrated player the first rating that the rules offer. The `rating` of the rest becomes NaN."""
    players, editions = events.players, [info.edition for info in events.infos]
    rating = players["rating"].where(players["rating"] > 0)

    # First their standard rating, in rapid and blitz (Rapid and Blitz 7.2.1).
    may_borrow = events.spread([edition.borrows_standard for edition in editions]).astype(bool)
    borrows = rating.isna() & may_borrow & (players["standard"] > 0)
    rating = rating.mask(borrows, players["standard"])

    # Then one that a federation's own rules convert from FIDE's; or else the starting rating.
    from_fide = _fide_entries(events)
    enters = rating.isna() & ~np.isnan(from_fide)
    starting_rating = np.where(enters, from_fide, events.spread([edition.starting_rating for edition in editions]))
    starts = rating.isna() & (starting_rating > 0)
    rating = rating.mask(starts, starting_rating)

    starting_games = np.where(enters, events.spread([edition.fide_entry_games for edition in editions]), 0)
    is_officers = events.spread([edition.start_is_officers for edition in editions]).astype(bool)
    source = chosen(
        (enters, each("rating.from-fide", enters, rating=players["fide_rating"])),
        (starts & is_officers, Message("rating.officers-start")),
        (starts, Message("rating.start")),
        (borrows, Message("rating.standard")),
        (True, players["rating_source"]),
    )
    events.players = players.assign(
        rating=rating,
        rating_source=pd.Series(source, dtype=object),
        # Only an archive knows who is new to it, and a member must not be given a newcomer's count.
        rated_games=players["rated_games"] if in_archive else players["rated_games"].mask(starts, starting_games),
        borrowed=borrows | (players["borrowed"] & may_borrow),
        made_up=starts,
        peak=players["peak"].where(players["peak"] > 0),
    )


def _drop_impossible_years(events: Events) -> None:
    """Reports each year of birth that gives an impossible age, and makes it unknown."""
    players = events.players
    age = players["year"] - players["born"]
    is_impossible = (age < _YOUNGEST) | (age > _OLDEST)
    if not is_impossible.any():
        return
    for player in players[is_impossible].itertuples():
        column = events.infos[player.event].cell_columns.get("born", 0)
        stated = {"name": player.name, "born": player.born, "year": player.year}
        events.report(player.event, "impossible-date.born", player.row, column, **stated)
    players["born"] = players["born"].mask(is_impossible)


def newcomers_without_year(event: Event) -> list[Problem]:
    """A problem that names the unrated players without a year of birth, which the arbiter needs to register them."""
    lacking = event.players[event.players["rating"].isna() & event.players["born"].isna()]
    # In a file without ratings everybody looks unrated, and that has its own problem.
    if lacking.empty or any(problem.code == "no-ratings" for problem in event.problems):
        return []
    names = lacking["name"].tolist()
    return [event.info.source.problem("no-birth-year", lacking["row"].iloc[0], players=len(names), names=names)]
