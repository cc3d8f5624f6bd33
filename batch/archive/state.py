"""One list as it stands between periods, and the record that each period leaves."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from batch.editions import Edition
from batch.model.event import SYSTEM_FACTS
from batch.rules.elo.k_factor import first_rule, k_values
from batch.rules.elo.listed_k import k_ended, with_listed_k

_UNKNOWN = ("rating", "k", "rated_games", "peak", "minutes", *SYSTEM_FACTS)
POOL_COLUMNS = ["person", "month", "games", "score", "opponent_total"]


@dataclass
class Month:
    """A list, by person, and what led to it. Changes are in hundredths."""

    month: int
    edition: Edition
    previous: np.ndarray
    games: np.ndarray
    change: np.ndarray
    joined_at: np.ndarray  # the rating that a guest or a borrower came with
    standing: pd.DataFrame = field(default_factory=pd.DataFrame)
    pool: pd.DataFrame = field(default_factory=pd.DataFrame)
    ours: pd.Series | None = None  # our own ratings, where an official list has replaced them
    notes: dict[int, list[str]] = field(default_factory=dict)
    sides: list[pd.DataFrame] = field(default_factory=list)  # every game from each side, if they are kept

    def note(self, people: pd.Index | list[int], texts: list[str]) -> None:
        for person, text in zip(people, texts, strict=True):
            self.notes.setdefault(int(person), []).append(text)


class State:
    """`players` has a row for every person, rated or not. Its `k` is a listed K, for as long as that holds.

    `was_unrated` marks those whom the archive itself has known as unrated: no file's rating makes them guests.
    """

    def __init__(self, people: pd.DataFrame, month: int) -> None:
        size = len(people)
        self.players = pd.DataFrame({key: np.full(size, np.nan) for key in _UNKNOWN}).assign(
            born=people["born"],
            year=0.0,
            borrowed=False,
            k_rule=-1,
            k_from=0,
            last_played=month,
            started=False,
            was_unrated=False,
        )
        self.k_sources = [""]
        self.pool = pd.DataFrame({key: np.zeros(0, dtype=np.int64) for key in POOL_COLUMNS})
        self.k = pd.DataFrame()

    def take_k(self, k: pd.Series, source: str, edition: Edition) -> None:
        """`k` is by person."""
        k = k.dropna()
        if len(k) and edition.system == "elo":
            taken = with_listed_k(self.players.loc[k.index], k, edition).assign(k_from=len(self.k_sources))
            self.update(taken[["peak", "rated_games", "born", "k", "k_rule", "k_from"]])
            self.k_sources.append(source)

    def take_list(self, listed: pd.DataFrame, source: str, edition: Edition) -> None:
        """The list replaces the ratings: whoever is not on it is unrated."""
        self.players["rating"] = listed["rating"].reindex(self.players.index)
        self.update(pd.DataFrame({"was_unrated": True}, index=listed.index[listed["rating"].isna()]))
        for key in ("rated_games", "peak", *SYSTEM_FACTS):
            if listed[key].notna().any():
                self.players[key] = listed[key].reindex(self.players.index).fillna(self.players[key])
        self.pool = self.pool[self.players["rating"].isna().to_numpy()[self.pool["person"]]]
        self.take_k(listed["k"].where(listed["rating"].notna()), source, edition)

    def update(self, changed: pd.DataFrame) -> None:
        for key in changed:
            column = self.players[key].to_numpy().copy()
            column[changed.index] = changed[key].to_numpy()
            self.players[key] = column

    def start_afresh(self, people: np.ndarray) -> None:
        """A player who falls off the list is like any unrated one (B.02 7.2.1)."""
        self.update(
            pd.DataFrame(
                {"k": np.nan, "rated_games": np.nan, "k_rule": -1, "started": False, "was_unrated": True}, index=people
            )
        )

    def settle_k(self, edition: Edition) -> None:
        """Brings every K up to date with the ratings, the games and the year."""
        players = self.players
        if edition.system != "elo":
            self.k = pd.DataFrame({"k_listed": np.nan, "k_assumed": False, "k_rule": -1}, index=players.index)
            return
        rules = first_rule(players, edition)
        players["k"] = players["k"].mask(k_ended(players, rules[0], edition))
        players["k_rule"] = rules[0]
        self.k = k_values(players, edition, rules)
