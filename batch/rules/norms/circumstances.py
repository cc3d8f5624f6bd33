"""What the event as a whole means for norms: its format, its length and its exemptions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from batch.editions.titles import EventKind, TitleRules
from batch.model.event import PLAYED, EventInfo, of_players
from batch.model.messages import Message, Text
from batch.model.schemas import NOBODY

NO_FLAG = "FID"


@dataclass(frozen=True)
class Circumstances:
    rounds: int
    rounds_to_pair: int
    cycles: int  # 1 for a round robin, 2 for a double one, 0 if pairings were not fixed in advance
    field: tuple[int, ...]  # the players, but for entrants who never took part
    kind: EventKind | None
    host: str
    large_swiss: bool | None  # None where it hangs on a fact that is not known
    large_swiss_lacks: Text

    @property
    def is_double(self) -> bool:
        return self.cycles == 2


def circumstances(players: pd.DataFrame, games: pd.DataFrame, info: EventInfo, rules: TitleRules) -> Circumstances:
    paired = games[(games["opponent"] != NOBODY) & games["left_out"].isna()]
    so_far = int(max(paired["round"].max(), paired.groupby("player").size().max())) if len(paired) else 0
    # After two rounds of a round robin everybody has been paired.
    field = tuple(players.index[players.index.isin(paired["player"]) | (so_far < 2)])
    cycles = _cycles(paired, len(field), info.rounds)
    rounds = max(so_far, info.rounds)
    kind = rules.kinds.get(info.kind)
    if kind and kind.most_rounds and rounds > kind.most_rounds:
        kind = None
    # A national championship's field shows whose it is.
    federations = players["federation"][players["federation"] != ""]
    host = info.federation or (federations.mode()[0] if kind and kind.waives_for and len(federations) else "")
    large, lacks = (False, "") if cycles else _large_swiss(players, games, host, rules)
    return Circumstances(rounds, 0 if cycles else rounds - so_far, cycles, field, kind, host, large, lacks)


def _cycles(paired: pd.DataFrame, players: int, planned_rounds: int) -> int:
    """Forfeits may be missing from a file, and later rounds from an unfinished one."""
    meetings = paired.groupby(["player", "opponent"]).size()
    if players < 3 or meetings.empty:
        return 0
    opponents = meetings.groupby("player").size()
    if 2 * opponents.median() < opponents.max():  # one candidate's games, cut from a larger event
        return 0
    is_grid = not paired["round"].any() and (paired["colour"] == "").all() and players <= 30
    nearly_all = len(meetings) >= 0.8 * players * (players - 1) and opponents.max() == players - 1
    if not (nearly_all or is_grid or planned_rounds >= players - 1):
        return 0
    return 2 if meetings.median() >= 2 or planned_rounds >= 2 * (players - 1) else 1


def pairing_byes(games: pd.DataFrame) -> pd.Series:
    """A crosstable has one sign for all full-point byes; a round's only one is the pairing's. TRF's F is not."""
    unlabelled = (games["outcome"] == "full bye") & ~games["text"].astype(str).str.upper().str.endswith("F")
    alone = unlabelled.groupby(games["round"]).transform("sum") == 1
    return (games["outcome"] == "pairing bye") | (unlabelled & alone)


def _large_swiss(players: pd.DataFrame, games: pd.DataFrame, host: str, rules: TitleRules) -> tuple[bool | None, Text]:
    """1.4.3d, and the fact that it hangs on if it cannot be told."""
    there = games["outcome"].isin((*PLAYED, "forfeit win", "unfinished")) | pairing_byes(games)
    games = games[there & (games["round"] > 0)]
    if games.empty:
        return False, ""
    present = np.zeros((len(players), games["round"].max()), dtype=bool)
    present[of_players(players["person"], games["player"], 0), games["round"] - 1] = True
    federation = players["federation"].to_numpy(dtype=object)
    regular = ((~present).sum(axis=1) <= 1) & players["rating"].notna().to_numpy() & ~np.isin(federation, ("", NO_FLAG))
    titled = players["title"].isin(rules.large_swiss_titles).to_numpy()
    codes, names = pd.factorize(federation[regular])

    def by_federation(counted: np.ndarray) -> np.ndarray:
        table = np.zeros((len(names), present.shape[1]), dtype=int)
        np.add.at(table, codes, present[regular] & counted[regular, None])
        return table

    everyone = by_federation(regular)

    def holds(without: str, holders: np.ndarray) -> bool:
        foreign = names != without
        return bool(
            (everyone[foreign].sum(axis=0) >= rules.large_swiss_players).all()
            and ((everyone[foreign] > 0).sum(axis=0) >= rules.large_swiss_federations).all()
            and (holders[foreign].sum(axis=0) >= rules.large_swiss_titled).all()
        )

    known = by_federation(titled)
    if holds(host, known) and (host or all(holds(name, known) for name in names)):
        return True, ""
    if holds(host, known):
        return None, Message("norm.lacks-host")
    if holds(host, by_federation(titled | ~players["title_known"].to_numpy())):
        return None, Message("norm.lacks-field-titles")
    return False, ""
