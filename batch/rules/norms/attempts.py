"""Each candidate's games as a row of a table, so that all candidates are judged at once."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from batch.editions.titles import TitleRules
from batch.model.event import of_players
from batch.model.schemas import NOBODY
from batch.rules.norms.circumstances import NO_FLAG, Circumstances, pairing_byes

# Federations are numbered afresh in each row: the candidate's own, the FID flag, then the foreign ones.
OWN, FLAGLESS, FIRST_FOREIGN = 0, 1, 2
FEWEST_GAMES_SHOWN = 7
MOST_GAMES = 40  # beyond this it is a season's list, not a tournament
_OUTSIDE_FIDE = "NON"
Array = NDArray[Any]


@dataclass(frozen=True)
class Attempts:
    """The first arrays have an entry for each attempt; the others also a column for each game, in order."""

    person: Array
    fewest: Array  # games needed
    credited_as: Array
    basis: Array  # the article that lets fewer than nine games count
    exempt: Array  # the article that waives the federation rules
    may_stop: Array  # whether later games may be dropped
    present: Array
    game: Array  # the index in the event's games
    opponent: Array
    rating: Array
    score: Array
    title: Array  # "?" where unknown
    federation: Array

    def __len__(self) -> int:
        return len(self.person)

    def only(self, rows: Any) -> "Attempts":
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)})


def norm_games(players: pd.DataFrame, games: pd.DataFrame, event: Circumstances) -> pd.Series:
    """The games that may enter a norm (1.4.2)."""
    barred = players["federation"] == _OUTSIDE_FIDE
    if event.cycles:
        against_rated = games["score"].where(games["played"] & games["opponent_rating"].notna(), 0)
        barred |= players["rating"].isna() & (against_rated.groupby(games["player"]).sum().reindex(players.index) == 0)
    return games["played"] & ~of_players(barred, games["opponent"], False)


def attempts_of(
    players: pd.DataFrame,
    games: pd.DataFrame,
    counted: pd.Series,
    event: Circumstances,
    rules: TitleRules,
    shown: pd.Series,
) -> Attempts:
    """An attempt for each player in `shown`, and a second where a last-round forfeit may count as a loss.

    `counted` marks the `norm_games`.
    """

    def per_player(mask: pd.Series) -> pd.Series:
        return mask.groupby(games["person"]).sum().reindex(players.index, fill_value=0)

    played = per_player(counted)
    usual = (event.kind and event.kind.games) or rules.games
    heads = pd.DataFrame(
        {
            "person": players.index,
            "fewest": usual,
            "credited_as": (event.kind and event.kind.credited_as) or rules.games,
            "basis": event.kind.article if event.kind and event.kind.games else "",
        }
    )
    shown = shown & played.between(1, MOST_GAMES)
    one_short = played == usual - 1
    forfeit_win = (games["outcome"] == "forfeit win") & games["left_out"].isna()
    last_forfeit = forfeit_win & (games["round"] == event.rounds)
    second = heads[shown & one_short & (per_player(last_forfeit) > 0)].assign(basis="1.4.2c")
    if event.rounds == usual == rules.games:
        sure = one_short & (per_player(forfeit_win | pairing_byes(games)) > 0)
        doubtful = one_short & ~sure & (per_player(games["outcome"] == "full bye") > 0)
        heads.loc[sure | doubtful, "fewest"] = usual - 1
        heads["basis"] = heads["basis"].mask(sure, "1.4.1c").mask(doubtful, "1.4.1c?")
    heads = pd.concat([heads[shown], second], ignore_index=True)

    kept = games.assign(game=games.index, score=games["score"].fillna(0), if_forfeit=last_forfeit)[
        counted | last_forfeit
    ]
    rows = heads[["person", "basis"]].reset_index(names="attempt").merge(kept, on="person")
    rows = rows[~rows["if_forfeit"] | (rows["basis"] == "1.4.2c")]
    in_order = ((rows["round"] > 0) | (rows["day"] > 0)).groupby(rows["attempt"]).all().to_numpy()
    rows = rows.assign(when=rows["round"].where(in_order[rows["attempt"]] & (rows["round"] > 0).all(), rows["day"]))
    rows = rows.sort_values(["attempt", "when", "round", "slot"])
    return laid_out(players, heads.assign(may_stop=in_order & (not event.is_fixed)), rows, event, rules)


def whole_field(players: pd.DataFrame, event: Circumstances, rules: TitleRules) -> Attempts:
    """Each player of a round robin against all the others, played or not (1.4.1f)."""
    pairs = pd.MultiIndex.from_product(
        [event.field, event.field, range(event.cycles)], names=["attempt", "opponent", "cycle"]
    )
    rows = pairs.to_frame(index=False).query("attempt != opponent").assign(game=NOBODY, score=0)
    heads = pd.DataFrame({"person": players.index, "fewest": 0, "credited_as": 0, "basis": "", "may_stop": False})
    return laid_out(players, heads, rows, event, rules)


def laid_out(
    players: pd.DataFrame, heads: pd.DataFrame, rows: pd.DataFrame, event: Circumstances, rules: TitleRules
) -> Attempts:
    """`rows` has `attempt` (a position in `heads`), `game`, `opponent` and `score`."""
    opponent = of_players(players["person"], rows["opponent"], 0)
    own_flag = players["federation"].to_numpy(dtype=object)[heads["person"]]
    flag = of_players(players["federation"], opponent, "")
    # An unknown federation is taken as one of its own, the most hopeful case; the verdict is then unknown.
    distinct = pd.Series(pd.factorize(flag.mask(flag == "", opponent.astype(str)))[0], index=rows.index)
    foreign = distinct.groupby(rows["attempt"]).rank(method="dense").astype(int) - 1 + FIRST_FOREIGN
    federation = foreign.mask((flag == own_flag[rows["attempt"]]) & (flag != ""), OWN).mask(flag == NO_FLAG, FLAGLESS)
    column = rows.groupby("attempt").cumcount().to_numpy()

    def table(values: Any, blank: Any) -> Array:
        cells = np.full((len(heads), column.max(initial=0) + 1), blank, dtype=type(blank) if blank != "" else "U4")
        cells[rows["attempt"], column] = values
        return cells

    return Attempts(
        **{key: heads[key].to_numpy() for key in ("person", "fewest", "credited_as", "basis")},
        exempt=_exemptions(own_flag, event),
        may_stop=heads["may_stop"].to_numpy(dtype=bool),
        present=table(True, False),
        game=table(rows["game"], NOBODY),
        opponent=table(opponent, NOBODY),
        rating=table(rows.get("opponent_then", of_players(players["rating"], opponent)).fillna(rules.unrated_as), 0),
        score=table(rows["score"], 0),
        title=table(of_players(players["title"].where(players["title_known"], "?"), opponent, ""), ""),
        federation=table(federation, FLAGLESS),
    )


def _exemptions(own_flag: Array, event: Circumstances) -> Array:
    """Each exemption waives both 1.4.3 and 1.4.4, as the Qualification Commission reads them."""
    exempt = np.full(len(own_flag), {True: "1.4.3d", None: "1.4.3d?", False: ""}[event.large_swiss], dtype=object)
    if event.kind and event.kind.waives_for:
        exempt[(own_flag == event.host) | (event.kind.waives_for == "all")] = event.kind.article
    return exempt
