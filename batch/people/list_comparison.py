"""Who is on each row of somebody else's list. Nobody is added to the register, and no doubt is settled by a guess."""

import pandas as pd

from batch.people.directory import Directory
from batch.people.likeness import could_be_one_name
from batch.people.register import Register

_MOST_SOUGHT = 300  # rows for which similar names are looked up


def people_on_rows(register: Register, rows: pd.DataFrame, listed: pd.Index) -> pd.DataFrame:
    """Returns each row's `person`, or -1; and for a row without one, the people whom it `may_be`.

    `listed` are the people on our own list.
    """
    roots = register.roots().tolist()
    holders = register.holders(rows["id"]).tolist()
    by_id = [
        holder >= 0 and _has_name(register, holder, name) for holder, name in zip(holders, rows["name"], strict=True)
    ]
    # Another system may number its players in its own way.
    ids_are_ours = 2 * sum(by_id) >= min((rows["id"] != "").sum(), len(listed))

    people, may_be = [], []
    for row, holder, has_id in zip(rows[["id", "name", "born"]].itertuples(), holders, by_id, strict=True):
        if has_id and ids_are_ours:
            fitting, is_sure = [holder], True
        else:
            fitting = _namesakes(register, row.name, row.born)
            has_other_id = ids_are_ours and row.id and (holder >= 0 or any(register.ids[one] for one in fitting))
            is_sure = len(fitting) == 1 and not has_other_id
            if ids_are_ours and holder >= 0:
                fitting = [holder, *fitting]
        people.append(roots[fitting[0]] if is_sure else -1)
        may_be.append(tuple(dict.fromkeys(roots[person] for person in fitting)))
    person = pd.Series(people, rows.index, dtype=int)
    person = person.mask(person.duplicated(keep=False), -1)

    unmatched = listed.difference(pd.Index(person)).tolist()
    directory = Directory(register.names[one] for one in unmatched)
    strangers = [position for position, fitting in enumerate(may_be) if not fitting]
    for position in strangers[:_MOST_SOUGHT]:
        may_be[position] = tuple(unmatched[near] for near in directory.near(rows["name"].iat[position])[:3])
    return pd.DataFrame({"person": person, "may_be": pd.Series(may_be, rows.index, dtype=object)})


def _has_name(register: Register, person: int, name: str) -> bool:
    known = register.names[person]
    return name == known or could_be_one_name(name, known) or person in register.named(name)


def _namesakes(register: Register, name: str, born: float) -> list[int]:
    """Returns the people of that name. Of several, a year of birth rules out those who have another."""
    people = register.named(name)
    if len(people) < 2 or pd.isna(born):
        return people
    births = register.facts["born"]
    return [person for person in people if births[person] == born or pd.isna(births[person])] or people
