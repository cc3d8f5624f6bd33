"""Errors for an ID that the officer has typed for one player, and that is another's."""

from collections.abc import Iterator, Sequence

import pandas as pd

from batch.archive.misfit_decisions import Misfits
from batch.facts.decisions import MERGED
from batch.facts.workbook_layout import Facts
from batch.inbox.incoming import IncomingEvent
from batch.model.names import id_key, id_keys, name_key
from batch.model.problems import Problem
from batch.people.likeness import could_be_one_name

_COLUMNS = ["id", "national_id", "fide_id", "name"]


def taken_ids(
    misfits: Misfits, known: Sequence[pd.DataFrame], events: Sequence[IncomingEvent], is_national: bool
) -> Iterator[Problem]:
    """An error for each such ID that is not published yet.

    `known` are the ledger's people and the lists' players, as they are before any answer is given to them.
    """
    facts = misfits.facts
    typed = [
        (row, key) for row in facts.rows("Players") for key in ("id", "fide_id") if misfits.is_new("Players", row, key)
    ]
    if not typed:
        return
    listed = pd.concat([people.reindex(columns=_COLUMNS, fill_value="") for people in known])
    keys = {column: id_keys(listed[column]).to_numpy() for column in ("id", "national_id", "fide_id")}
    in_files = {
        (id_key(written), name)
        for event in events
        for written, name in zip(event.games.ids, event.games.names, strict=True)
    }
    for row, key in typed:
        wanted, own = id_key(row[key]), id_key(row["known_id"] or "")
        is_main = key == "id" or not is_national  # the kind of ID that the archive goes by
        if (is_main and wanted == own) or _are_joined(wanted, own, facts):
            continue
        has_it = keys["national_id" if key == "id" else "fide_id"] == wanted
        if is_main:
            has_it |= keys["id"] == wanted
        has_it &= (keys["id"] != own) | (own == "")
        # Even a namesake is somebody else, if each of the two is known under an ID of their own.
        is_listed = own != "" and (keys["id"] == own).any()
        holders = listed["name"][has_it & (keys["id"] != "") & is_listed].tolist()
        names = [*listed["name"][has_it], *_given_to(facts, key, wanted, own)]
        if is_main:
            names += sorted(name for written, name in in_files if written == wanted and name != written)
        holders += [name for name in names if name and row["name"] and not could_be_one_name(name, row["name"])]
        if holders := [name for name in holders if not _has_new_id(name, key, wanted, facts)]:
            yield facts.fault("Players", row["row"], key, "bad-facts.id-taken", id=row[key], holder=holders[0])


def _given_to(facts: Facts, key: str, wanted: str, own: str) -> Iterator[str]:
    """The names in the rows that give that ID to anybody who is not known as `own`."""
    for row in facts.rows("Players"):
        if id_key(row[key] or "") == wanted and not (own and id_key(row["known_id"] or "") == own):
            yield row["name"] or ""


def _has_new_id(name: str, key: str, wanted: str, facts: Facts) -> bool:
    """Whether the officer has given the player of that name another ID, so that this one is free."""
    rows = (row for row in facts.rows("Players") if row[key] and name_key(row["name"] or "") == name_key(name))
    return any(id_key(row[key]) != wanted for row in rows)


def _are_joined(one: str, other: str, facts: Facts) -> bool:
    return any({id_key(row["id"] or ""), id_key(row["same_as"] or "")} == {one, other} for row in facts.rows(MERGED))
