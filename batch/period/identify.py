"""The people of an archive: those of its ledger and its lists, and those who sat at its boards."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from batch.facts.decisions import decisions
from batch.facts.event_answers import event_answer
from batch.facts.player_answers import Answers, answers_for_people, with_answers
from batch.facts.workbook_layout import Facts
from batch.model.earlier import UNMATCHED, EarlierLists
from batch.model.events import Events
from batch.model.list_results import MEMBERS, GivenList
from batch.model.problems import Problem
from batch.model.schemas import KNOWN_PEOPLE, NOBODY, PEOPLE, completed
from batch.people.ids import by_fide_ids, by_national_ids
from batch.people.register import Register
from batch.people.search import entries_meant
from batch.people.seats import Doubt, Identifier
from batch.period.listed_people import ListedPeople
from batch.period.members import Membership, membership_of
from batch.rules.eligibility import matches

_MOST_CONFLICTS = 500
DETAILS = ["born", "federation", "title", "sex"]
_OF_MEMBERS = ["fide_id", "club", "region"]


@dataclass(frozen=True)
class Background:
    """What the ledger says of the seats."""

    entries: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["name", "id", "person", "basis"]))
    is_settled: np.ndarray | None = None  # by event: whether it is published, and has nothing new to tell
    ratings: pd.Series = field(default_factory=lambda: pd.Series(dtype=float))  # by person, on the newest lists
    given_ids: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["id", "name", "event", "no"]))


@dataclass(frozen=True)
class People:
    """Everything here goes by the root of two who are joined, but for `known` and `seats`."""

    register: Register
    table: pd.DataFrame  # PEOPLE, with `second_title`
    born_since: np.ndarray  # the first publication that knew each year of birth; infinite for one that none has
    known: pd.DataFrame  # KNOWN_PEOPLE: what files and lists say of each, before any answer or join
    seats: pd.DataFrame  # the `name` and `id` that were examined, the `person`, and the `basis`
    of_seat: np.ndarray  # -1 for a seat that never played
    lists: list[GivenList]  # the rating lists, with their players indexed by person
    answers: Answers
    doubts: list[Doubt]
    problems: list[Problem]
    membership: Membership
    earlier: EarlierLists | None = None


def find_people(
    events: Events,
    placements: pd.DataFrame,
    listed: ListedPeople,
    facts: Facts,
    background: Background,
    may_ask: bool = True,
) -> People:
    """Finds who sat in each seat. The games get `person` and `other`, and the placements `only_person` and `is_match`.

    Unless it `may_ask`, no doubt stays open, and the seats that never played have their people too.
    """
    register, seats, only_seats = listed.register, _seats(events, placements, listed), _only_seats(events, facts)
    given = background.given_ids
    register.give_by_name(given[given["event"] == ""])
    is_stranger = events.spread(placements.index.isin(list(only_seats)))
    is_stranger[[seat for of_event in only_seats.values() for seat in of_event]] = False
    ratings, typed_years = _ratings(listed, background), _typed_years(register, facts)
    identifier = Identifier(events, seats, register, decisions(facts), ratings, given, typed_years)
    if may_ask:
        key_of_seat = identifier.identify(is_stranger, _known_seats(events, background.entries))
    else:
        key_of_seat = identifier.identify_unasked()
    register.give_by_name(given)  # whose first event has gone, or has another name
    register.make_joins()
    person = np.append(register.roots(), -1).astype(np.int32)[key_of_seat]

    is_news = key_of_seat >= 0
    if background.is_settled is not None:
        is_news &= ~events.spread(background.is_settled)
    news = seats.set_axis(key_of_seat)[is_news]
    known = _with_lists(register, listed)
    problems = [doubt.problem for doubt in identifier.doubts] + _conflicts(known, news, events)
    # A start list's facts count too, but not the officer's, which must end with their row.
    stated = events.players[[*DETAILS, "second_title"]].set_axis(key_of_seat)[is_news]
    answers = answers_for_people(known[~known["pending"]], facts)
    _fill_in(known, stated, answers)
    if listed.ids.is_national:  # a FIDE event's "club" is as often a team or a town
        _overwrite(known, news[_OF_MEMBERS])
    known["born_since"] = _born_since(known, listed)

    table, answers = _joined(known, register), _by_root(answers, register)
    lists = [replace(source.given, players=_on_roots(source.given.players, register)) for source in listed.lists]
    membership = membership_of(table, lists, answers, listed.ids.is_national)
    born_since = table["born_since"].fillna(np.inf).mask(table.index.isin(_answering(answers, "born")), 0).to_numpy()
    table = with_answers(table.assign(name=membership.names), answers, DETAILS)[[*PEOPLE, "second_title"]]
    _show_typed_ids(table, answers, register)

    games = events.games
    events.games = games.assign(person=person[games["player"]], other=person[games["opponent"]])
    only_person = pd.Series({event: person[of_event[0]] for event, of_event in only_seats.items()}, dtype=int)
    placements["only_person"] = only_person.reindex(placements.index, fill_value=NOBODY)
    is_excerpt = np.array([info.is_excerpt for info in events.infos], dtype=bool)
    placements["is_match"] = _matches(events) & ~is_excerpt
    is_undecided = np.append(known["pending"], True)[key_of_seat] & ~is_stranger
    seats = seats[["name", "id"]].assign(person=np.where(is_undecided, np.nan, key_of_seat), basis=identifier.basis)
    rated = [given for given in lists if given.speed != MEMBERS]
    return People(
        register, table, born_since, known, seats, person, rated, answers, identifier.doubts, problems, membership,
        _earlier_on_roots(listed.earlier, register),
    )  # fmt: skip


def _matches(events: Events) -> np.ndarray:
    """By event, whether it is a match. A few of its games rule out nearly every event, so those are looked at first."""
    games, size = events.games[["event", "person", "other"]], len(events.infos)
    rows = np.unique([events.firsts(games) + side for side in range(4)])  # the sides of about two games of each
    may_be_match = matches(games.take(rows[rows < len(games)]), size)
    return matches(games[events.spread(may_be_match, games)], size)


def _earlier_on_roots(earlier: EarlierLists | None, register: Register) -> EarlierLists | None:
    if earlier is None:
        return None
    roots = np.append(register.roots(), UNMATCHED)[earlier.entries["person"]]
    return replace(earlier, entries=earlier.entries.assign(person=roots))


def _seats(events: Events, placements: pd.DataFrame, listed: ListedPeople) -> pd.DataFrame:
    """Returns what the files say of who sat in each seat. One who goes by their ID has no name yet."""
    players = events.players
    seats = players[["event", "no", "row", "id", "fide_id", "national_id", "title", "sex", "club", "region"]].assign(
        name=players["name"].mask(players["name"] == players["file_id"], ""),
        born=players["file_born"],
        federation=players["file_federation"],
        rating=players["rating"].mask(players["made_up"]),
        table=events.spread(placements["table"]),
    )
    lists = [source.given.players for source in listed.lists]
    if listed.ids.is_national:
        return by_national_ids([listed.both_ids, *lists], seats, listed.ids.pattern)[-1]
    return by_fide_ids(lists, seats)


def _known_seats(events: Events, entries: pd.DataFrame) -> pd.DataFrame:
    """Returns by seat its entry in the ledger, for those that have one."""
    games = events.games
    if "known_entry" not in games:
        return entries[:0].set_axis(pd.Index([], dtype=int))
    entry = games["known_entry"].groupby(games["player"]).first().dropna().astype(int)
    entry = entry[entry.isin(entries.index)]
    return entries.loc[entry].set_axis(entry.index)


def _ratings(listed: ListedPeople, background: Background) -> pd.Series:
    """Returns ratings by person, one for each speed: as last published, or else as last given."""
    given = {
        source.given.speed: source.given.players["rating"] for source in listed.lists if source.given.speed != MEMBERS
    }
    unpublished = (ratings[~ratings.index.isin(background.ratings.index)] for ratings in given.values())
    return pd.concat([background.ratings, *unpublished]).dropna()


def _typed_years(register: Register, facts: Facts) -> dict[int, float]:
    """Returns by person the year of birth that the officer has typed, for those who are known already."""
    if not any(row["born"] for row in facts.rows("Players")):
        return {}
    known = register.table()
    answers = answers_for_people(known[~known["pending"]], facts)
    return {person: row["born"] for person, rows in answers.items() for row in rows if row["born"]}


def _only_seats(events: Events, facts: Facts) -> dict[int, list[int]]:
    """For each event that is rated for one player alone, that player's seats."""
    only_seats = {}
    for event, info in enumerate(events.infos):
        if info.only_for:
            seats = events.players_of(event)[["name", "id"]]
            only_seats[event] = seats.index[entries_meant(seats, info.only_for)].tolist()
            if not only_seats[event]:
                about = {"who": info.only_for, "event": info.name}
                raise event_answer(info, facts).fault(facts, "only_for", "bad-facts.not-in-event", **about)
    return only_seats


def _with_lists(register: Register, listed: ListedPeople) -> pd.DataFrame:
    """Everybody as KNOWN_PEOPLE, with what the ledger and the lists say of them."""
    known = completed(register.table(), KNOWN_PEOPLE).copy()
    stored = listed.stored.table
    for key in KNOWN_PEOPLE.keys() - PEOPLE.keys():
        known.loc[stored.index, key] = stored[key]
    for source in listed.lists:
        if source.is_opening or source.given is not source.stored:
            _fill_in(known, source.given.players[[*DETAILS, "second_title"]], {})
    official = [source.given for source in listed.lists if not source.is_opening and source.given.speed != MEMBERS]
    for given in {given.speed: given for given in official}.values():
        _overwrite(known, given.players[["federation", "title"]])
    return known


def _stated(rows: pd.DataFrame, key: str) -> np.ndarray:
    return rows[key].notna().to_numpy() if key == "born" else rows[key].to_numpy() != ""


def _answering(answers: Answers, key: str) -> list[int]:
    return [person for person, rows in answers.items() if any(row.get(key) is not None for row in rows)]


def _fill_in(table: pd.DataFrame, source: pd.DataFrame, answers: Answers) -> None:
    """Fills in the facts that the table lacks, from the first row that has them, but for those that are answered."""
    for key in source:
        stated = source[key][_stated(source, key) & ~source.index.isin(_answering(answers, key))]
        if len(stated):
            stated = stated[~stated.index.duplicated()]
            lacking = stated[~_stated(table, key)[stated.index]]
            table.loc[lacking.index, key] = lacking


def _overwrite(table: pd.DataFrame, source: pd.DataFrame) -> None:
    """Replaces each fact with that of the last row that has it."""
    for key in source:
        if len(stated := source[key][_stated(source, key)]):
            stated = stated[~stated.index.duplicated(keep="last")]
            table.loc[stated.index, key] = stated


def _born_since(known: pd.DataFrame, listed: ListedPeople) -> pd.Series:
    """Returns the publication from which each year of birth holds: the very first, if an opening list has it."""
    is_opening = [source.given.players["born"].dropna().index for source in listed.lists if source.is_opening]
    return known["born_since"].mask(known.index.isin(np.concatenate([[], *is_opening])), 0)


def _conflicts(table: pd.DataFrame, seats: pd.DataFrame, events: Events) -> list[Problem]:
    """Reports seats whose year of birth or federation is not their person's: that may change K, or show a wrong ID."""
    problems = []
    for key, code in (("born", "identity-conflict.born"), ("federation", "identity-conflict.federation")):
        stated = seats[_stated(seats, key)]
        known = table.take(stated.index)
        differs = stated[_stated(known, key) & (known[key].to_numpy() != stated[key].to_numpy())]
        problems += [
            events.infos[seat.event].source.problem(
                code, seat.row, name=table["name"][seat.Index], here=getattr(seat, key), known=table[key][seat.Index]
            )
            for seat in differs[:_MOST_CONFLICTS].itertuples()
        ]
    return problems


def _joined(known: pd.DataFrame, register: Register) -> pd.DataFrame:
    """Merges the facts of people who are joined. Those of the one who stays come first; the other is left pending."""
    roots = register.roots()
    joined = known[pd.Series(roots).duplicated(keep=False)]
    if joined.empty:
        return known
    stays_first = joined.iloc[register.stayers_first(joined.index)]
    together = stays_first.replace("", np.nan).groupby(roots[stays_first.index]).first()
    table = known.copy()
    for key in KNOWN_PEOPLE.keys() - {"pending"}:
        table.loc[together.index, key] = together[key].fillna("") if KNOWN_PEOPLE[key].kind is str else together[key]
    return table.assign(pending=known["pending"] | (roots != known.index))


def _by_root(answers: Answers, register: Register) -> Answers:
    joined: Answers = {}
    for person, rows in answers.items():
        joined.setdefault(register.root(person), []).extend(rows)
    return joined


def _on_roots(players: pd.DataFrame, register: Register) -> pd.DataFrame:
    """Indexes a list by the roots. Where it has both of two who are joined, the row of the one who stays holds."""
    if not register.joins:
        return players
    players = players.iloc[register.stayers_first(players.index)]
    players = players.set_axis(register.roots()[players.index])
    return players[~players.index.duplicated()]


def _show_typed_ids(table: pd.DataFrame, answers: Answers, register: Register) -> None:
    """Makes an ID that the officer has typed the one that lists show, unless it is somebody else's."""
    for person in _answering(answers, "id"):
        typed = [row["id"] for row in answers[person] if row["id"]][-1]
        if (holder := register.holder(typed)) is not None and register.root(holder) == person:
            table.loc[person, "id"] = typed
