"""Who is who across the events of one run, where there is no archive to ask."""

import numpy as np
import pandas as pd

from batch.model.names import id_key, name_key
from batch.people.likeness import share_a_word


def people_across(entries: pd.DataFrame) -> np.ndarray:
    """By ID, if the name bears it out; else by name and federation. Namesakes in one event stay apart."""
    name_of_id: dict[str, str] = {}
    ids = []
    for player_id, name in zip(entries["id"].map(id_key), entries["name"], strict=True):
        same = share_a_word(name, name_of_id.setdefault(player_id, name))
        ids.append(np.nan if not player_id else player_id if same else f"{player_id} {name_key(name)}")
    known_id = pd.Series(ids, dtype=object)
    names = entries["name"].map(name_key)
    federation = entries["federation"].replace("", np.nan)
    federation = federation.fillna(
        federation.groupby(names).transform("first").where(federation.groupby(names).transform("nunique") == 1)
    )
    label = names + "|" + federation.fillna("").astype(str)
    # Years of birth that differ tell namesakes apart; then one without a year can be neither.
    years = entries["born"].groupby(label)
    label = label.mask(years.transform("max") - years.transform("min") > 1, label + "|" + entries["born"].map(str))
    only_id = known_id.groupby(label).transform("first").where(known_id.groupby(label).transform("nunique") == 1)
    key = known_id.fillna(only_id).fillna(label).astype(str)
    namesake = pd.DataFrame({"key": key, "event": entries["event"]}).duplicated(keep=False)
    return pd.factorize(key.mask(namesake, key + "|" + entries.index.astype(str)))[0]
