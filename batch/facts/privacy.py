"""Whom the officer keeps off the public pages."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from batch.facts.workbook_layout import MINORS, NOT_PUBLIC, Facts, Row
from batch.model.ages import may_be_minor
from batch.model.hidden import Hidden
from batch.model.problems import Problem
from batch.people.directory import Directory
from batch.people.register import Register


def rows_hiding_minors(facts: Facts) -> list[Row]:
    return [row for row in facts.rows(NOT_PUBLIC) if row["group"] == MINORS]


def _hides_minors(facts: Facts) -> bool:
    return bool(rows_hiding_minors(facts))


def rows_hiding_by_name(facts: Facts) -> list[Row]:
    return [row for row in facts.rows(NOT_PUBLIC) if row["player"]]


def hidden_entrants(players: pd.DataFrame, facts: Facts) -> np.ndarray:
    """Marks the players to be hidden. A name hides all who have it; "minors", whoever may still be under age."""
    is_hidden = may_be_minor(players["born"]).to_numpy() & _hides_minors(facts)
    if rows := rows_hiding_by_name(facts):
        known = Directory.of(players)
        for row in rows:
            is_hidden[known.named(row["player"]) + known.with_id(row["player"])] = True
    return is_hidden


def people_hidden_by(row: Row, facts: Facts, register: Register) -> list[int]:
    """Those whom the row is bound to, and all who have its name or ID now."""
    who = row["player"]
    return sorted({*facts.binding(NOT_PUBLIC, row).people, *register.named(who), *register.find(who)})


def hidden_people(people: pd.DataFrame, facts: Facts, register: Register) -> Hidden:
    """The hidden among an archive's people, with all their names. If one of two who were joined is, both are."""
    keys = people.index[may_be_minor(people["born"]) & _hides_minors(facts)].tolist()
    keys += [person for row in rows_hiding_by_name(facts) for person in people_hidden_by(row, facts, register)]
    roots = register.roots()
    hidden = np.flatnonzero(np.isin(roots, roots[keys])).tolist()
    return Hidden(tuple(hidden), frozenset({*register.every_name(hidden), *people["name"].iloc[hidden]} - {""}))


def rows_hiding(person: int, facts: Facts, register: Register) -> list[Row]:
    """The rows that hide the person by name, or anybody who is joined with them."""
    root = register.root(person)
    return [
        row for row in rows_hiding_by_name(facts) if root in map(register.root, people_hidden_by(row, facts, register))
    ]


def hidden_nobodies(facts: Facts, register: Register) -> Iterator[Problem]:
    """An error for each name that is nobody's in the archive. A misspelt one would leave the player on the site."""
    for row in rows_hiding_by_name(facts):
        if not people_hidden_by(row, facts, register):
            yield facts.fault(NOT_PUBLIC, row["row"], "player", "bad-facts.not-public", who=row["player"])


def unknown_ages(people: pd.DataFrame, hidden: Hidden, facts: Facts) -> Iterator[Problem]:
    """A warning of those whose age is unknown, if minors are hidden."""
    if not _hides_minors(facts):
        return
    is_shown = ~people.index.isin(hidden.people) & ~people["pending"]
    unknown = people[people["born"].isna() & is_shown]
    if len(unknown):
        yield facts.problem(NOT_PUBLIC, 0, "age-unknown", players=len(unknown), names=unknown["name"].tolist())
