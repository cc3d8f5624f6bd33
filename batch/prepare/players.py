"""Checks on the entrants: who stands twice, and which facts cannot be true."""

from dataclasses import replace

import numpy as np
import pandas as pd

from batch.model.event import Event, EventInfo
from batch.model.names import id_key, name_key, share_a_word
from batch.model.problems import Problem, count_of, some_of

_OLDEST = 110


def pool_re_entries(event: Event) -> Event:
    """Adds `person`, the position of each player's first entry. Later entries share its rating and K."""
    players, source = event.players, event.info.source
    person = np.arange(len(players))
    problems = []
    ids = players["id"].map(id_key)
    shared = players[(ids != "") & ids.duplicated(keep=False)]
    met = event.games[event.games["player"].isin(shared.index)]
    pairs = set(zip(met["player"], met["opponent"], strict=True))  # two entries that met are two people
    for _, rows in shared.sort_values("no").groupby(ids):
        first, *later = rows.itertuples()
        for row in later:
            same = share_a_word(first.name, row.name) and (first.Index, row.Index) not in pairs
            person[row.Index] = first.Index if same else row.Index
            treated = "Their games make one calculation." if same else "They are rated as two people."
            message = f"ID {row.id} is on no. {first.no} ({first.name}) and no. {row.no} ({row.name}). {treated}"
            problems.append(source.problem("repeated-id", message, row.row, event.info.cell_columns.get("id", 0)))
    if len(shared):
        facts = ["rating", "k", "born", "rated_games", "peak", "standard"]
        lead = players["rating"].fillna(-1).groupby(person).transform(lambda ratings: (ratings > 0).idxmax())
        players = players.assign(
            **players[facts].groupby(person).transform("first"),
            **{key: players[key].to_numpy()[lead] for key in ("rating_source", "borrowed")},
            k_source=players["k_source"].replace("", np.nan).groupby(person).transform("first").fillna(""),
        )
    names = players["name"].map(name_key)
    for row in players[names.duplicated() & (ids == "")].itertuples():
        problems.append(source.problem("repeated-name", f"{row.name} is on more than one row.", row.row))
    return replace(event, players=players.assign(person=person)).with_problems(problems)


def drop_impossible_years(event: Event) -> Event:
    players = event.players
    age = players["year"] - players["born"]
    wrong = (age < 2) | (age > _OLDEST)
    problems = [
        event.info.source.problem(
            "impossible-date",
            f"{row.name} cannot have been born in {row.born:g} and have played in {row.year:g}.",
            row.row,
            event.info.cell_columns.get("born", 0),
        )
        for row in players[wrong].itertuples()
    ]
    return replace(event, players=players.assign(born=players["born"].mask(wrong))).with_problems(problems)


def newcomers_without_year(event: Event) -> list[Problem]:
    players = event.players
    lacking = players[players["rating"].isna() & players["born"].isna()]
    if lacking.empty:
        return []
    who = some_of(list(lacking["name"]), 200)
    message = f"No birth year for {count_of(len(lacking), 'unrated player')}: {who}."
    return [event.info.source.problem("no-birth-year", message, lacking["row"].iloc[0])]


def doubtful_careers(listed: pd.DataFrame, info: EventInfo) -> list[Problem]:
    """A FIDE rating takes five games (B.02 7.1.4), so where most have fewer, a list counts one month's."""
    counts = listed["rated_games"][(listed["rating"] > 0) & listed["k"].isna()].dropna()
    if len(counts) < 4 or (counts < 5).mean() <= 0.5:
        return []
    message = "Most rated players have under five games in this list. They were taken as whole careers, which sets K."
    return [
        info.source.problem("games-doubtful", message, listed["row"][counts.index[0]], info.cell_columns["rated_games"])
    ]
