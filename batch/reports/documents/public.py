"""The one gate for all public output. It withholds hidden people by key, and the officer's texts by code."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from batch.editions.title_rules import title_rules
from batch.model.ages import age_groups, may_be_minor
from batch.model.columns import AGE_GROUP
from batch.model.event import EventInfo, Origin, Source
from batch.model.hidden import Hidden
from batch.model.list_results import Publication, RatingList
from batch.model.messages import Message
from batch.model.results import BestPlayers, RatedEvent
from batch.model.season_results import Season
from batch.model.teams import TeamResults
from batch.reports.documents.distinct_values import map_distinct
from batch.reports.documents.hidden_names import without_names
from batch.reports.words import say, words

# A K's file and cell are the officer's business, and the officer's own words may accuse someone.
_IN_PUBLIC = {
    "k.file": "k.public-file",
    "k.list": "k.public-list",
    "k.typed": "k.public-typed",
    "k.option": "k.public-option",
    "k.as-in": "k.public-listed",
    "game.ruled-out": "game.public-ruled-out",
    "game.faulty": "game.public-faulty",
    "month.adjusted": "month.public-adjusted",
    "correction.adjustment": "correction.public-adjustment",
    "event.dated": "event.public-dated",
    "event.games": "event.public-games-from",
    "event.undated": "event.public-undated",
}


def for_public(text: Any, hidden: Collection[str] = ()) -> Any:
    """The same message, and every one within it, as anybody may read it; without the `hidden` names."""
    if isinstance(text, tuple):
        return tuple(for_public(part, hidden) for part in text)
    if isinstance(text, Message):
        params = {key: for_public(value, hidden) for key, value in text.params.items()}
        return Message(_IN_PUBLIC.get(text.code, text.code), **params)
    if isinstance(text, str) and text in hidden:
        return Message("event.withheld")
    return text


def without_minors_years(players: pd.DataFrame, year: int | pd.Series) -> pd.DataFrame:
    """The players with everybody's `age_group` in that year, and a blank `born` for minors."""
    born = players["born"]
    return players.assign(age_group=age_groups(born, year), born=born.mask(may_be_minor(born)))


def _withheld(text: Any, names: Collection[str]) -> Any:
    """A text or a message, with no hidden name in any part that somebody wrote."""
    if isinstance(text, tuple):
        return tuple(_withheld(part, names) for part in text)
    if isinstance(text, Message):
        return Message(text.code, **{key: _withheld(value, names) for key, value in text.params.items()})
    return without_names(text, names) if isinstance(text, str) else text


def public_rows(rows: pd.DataFrame, hidden: Hidden, *texts: str) -> pd.DataFrame:
    """The rows without those of a hidden `person`, and without hidden names in the columns `texts`."""
    if "person" in rows:
        rows = rows[~rows["person"].isin(hidden.people)]
    if not hidden.names:
        return rows
    withhold = partial(_withheld, names=hidden.names)
    return rows.assign(**{key: map_distinct(rows[key], withhold, missing=np.nan) for key in texts if key in rows})


def public_season(season: Season) -> Season:
    """The season without hidden people, years of birth and fees. Counts by month and club include everybody."""
    return replace(
        season,
        players=public_rows(season.players, season.hidden, "club").assign(born=np.nan),
        by_club=public_rows(season.by_club, season.hidden, "club"),
        fees=pd.DataFrame(),
    )


def public_publication(source: Publication) -> Publication:
    """What the site may show. A hidden player keeps only the figures of their games, on which the opponents' rest."""
    hidden, history = source.hidden, source.history
    people = history.people.copy()
    is_hidden = people.index.isin(hidden.people)
    people.loc[is_hidden, ["id", "name", "title", "federation", "sex"]] = ""
    people.loc[is_hidden, "born"] = np.nan
    return replace(
        source,
        history=replace(
            history,
            people=people,
            corrections=public_rows(history.corrections, hidden, "cause"),
            earlier=public_rows(history.earlier, hidden),
        ),
        labels=public_rows(source.labels, hidden),
        events=public_rows(source.events, hidden, "label", "place"),
        waiting=public_rows(source.waiting, hidden),
        norms=public_rows(source.norms, hidden),
        judged_norms=_public_judged_norms(source.judged_norms, hidden),
        titles=public_rows(source.titles, hidden, "notes"),
    )


def _public_judged_norms(norms: pd.DataFrame, hidden: Hidden) -> pd.DataFrame:
    """An archive's norms for the public. An event may spell a hidden opponent's name in a way of its own."""
    people = set(hidden.people)
    names = {name for opponents in norms["opponents"] for name, person in opponents if person in people}
    return _public_norms(norms, norms["sex"], people, names).drop(columns=["opponents", "sex"])


def _public_norms(norms: pd.DataFrame, sex: pd.Series, people: Collection[int], names: Collection[str]) -> pd.DataFrame:
    """The norms without those of the hidden `people`, and without their `names` in the others'.

    A women's norm is left out unless its row's `sex` says that the player is a woman.
    """
    for_women = norms["norm"].isin([name for name, norm in title_rules().norms.items() if norm.women])
    norms = norms[((sex == "f") | ~for_women) & ~norms["person"].isin(people)]
    return norms.assign(
        reason=[for_public(reason, names) for reason in norms["reason"]],
        dropped=[for_public(dropped, names) for dropped in norms["dropped"]],
    )


def _public_info(info: EventInfo, hidden_names: Collection[str]) -> EventInfo:
    """The event's facts without its file, and without hidden names in what somebody wrote."""
    date_source = Origin.ASSUMED if info.date_is_guessed else Origin.NOWHERE
    speed_source = Origin.ASSUMED if info.speed_is_assumed else Origin.NOWHERE
    info = info.but(
        name=without_names(words(for_public(info.label)), hidden_names),
        place=without_names(info.place, hidden_names),
        arbiter=without_names(info.arbiter, hidden_names),
        deputies=without_names(info.deputies, hidden_names),
        organiser=without_names(info.organiser, hidden_names),
    )
    return replace(info, source=Source(""), sha256="", date_source=date_source, speed_source=speed_source)


def public_event(rated: RatedEvent) -> RatedEvent:
    """The event as anybody may see it. A hidden player keeps only the figures, on which the opponents' rest.

    A women's norm is left out unless the player is known to be a woman.
    """
    players, norms = rated.players.copy(), rated.norms
    is_hidden = players["person"].isin(rated.hidden)
    names = set(players["name"][is_hidden])
    players.loc[is_hidden, ["name", "born"]] = [say("event.withheld"), np.nan]
    players.loc[is_hidden, ["id", "club", "federation", "title", "second_title", "sex"]] = ""
    players.loc[is_hidden, "k_reason"] = ""  # it may tell the age
    if norms is not None:
        norms = _public_norms(norms, norms["person"].map(players["sex"]), rated.hidden, names)
    return replace(
        rated,
        info=_public_info(rated.info, names),
        players=without_minors_years(players, players["year"]),
        own_columns=(*rated.own_columns, AGE_GROUP),
        norms=norms,
        problems=(),
        inputs={},
        teams=_public_teams(rated.teams, rated.hidden, names) if rated.teams else None,
        best=_public_best(rated.best, players.index[is_hidden]) if rated.best else None,
    )


def _public_teams(results: TeamResults, hidden: Collection[int], names: Collection[str]) -> TeamResults:
    """The teams without hidden names in their own, and the boards without a hidden player's team."""
    withhold = partial(without_names, names=names)
    teams, boards = results.teams, results.boards
    boards = boards.assign(team=boards["team"].map(withhold).mask(boards["person"].isin(hidden), ""))
    return replace(
        results,
        teams=teams.assign(team=teams["team"].map(withhold)),
        boards=boards,
        sides=None if hidden else results.sides,
    )


def _public_best(best: BestPlayers, hidden_entries: pd.Index) -> BestPlayers:
    """The best without hidden players in the groups that tell an age or a sex.

    The others are numbered afresh, since a gap would show in which group a hidden player is.
    """
    rows = best.rows[(best.rows["kind"] == "rating") | ~best.rows["player"].isin(hidden_entries)]
    rows = rows.assign(place=rows.groupby("group", sort=False).cumcount() + 1)
    return replace(best, rows=rows, lacks_hidden=len(hidden_entries) > 0)


def without_hidden(rating_list: RatingList) -> RatingList:
    """The list without the people who are kept out of public reports."""
    players, waiting, hidden = rating_list.players, rating_list.waiting, rating_list.hidden
    return replace(
        rating_list,
        players=players[~players.index.isin(hidden.people)],
        waiting=waiting[~waiting.index.isin(hidden.people)],
        events=public_rows(rating_list.events, hidden, "event"),
    )


def public_list(rating_list: RatingList) -> RatingList:
    """The list without hidden people, minors' years of birth and the officer's problems."""
    rating_list = without_hidden(rating_list)
    waiting, year = rating_list.waiting, rating_list.month.year
    return replace(
        rating_list,
        players=without_minors_years(rating_list.players, year),
        waiting=without_minors_years(waiting, year) if "born" in waiting else waiting,
        own_columns=(*rating_list.own_columns, AGE_GROUP),
        problems=(),
    )
