"""What each attempt comes to with its best games: all the figures that a verdict rests on, in one frame."""

import pandas as pd

from batch.editions.title_rules import TitleRules
from batch.rules.norms.best_games import best_games, performance_ceiling
from batch.rules.norms.candidates import NEAR_MISS
from batch.rules.norms.circumstances import Circumstances
from batch.rules.norms.opponent_mix import has_valid_mix, is_within_limits, mix_limits, mix_reached, with_opponents
from batch.rules.norms.outlook import still_needed
from batch.rules.norms.requirements import adjusted_ratings, figures_of, lowest_percent, totals_of


def results_of(
    attempts: pd.DataFrame,
    games: pd.DataFrame,
    coming: pd.DataFrame,
    players: pd.DataFrame,
    event: Circumstances,
    rules: TitleRules,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The attempts that came near their norm, and their games, which gain `kept`, `adjusted` and the opponent's `name`.

    The attempts gain the columns of `figures_of`, `mix_reached` and `mix_limits`, and:

        lowest_percent      that passes for 35%
        needs_exemption     whether the mix would fail under the ordinary rules
        field_is_valid      whether a round robin's whole field has a valid mix
        still_needed        what the games to come must bring; "" if there are none, or if nothing can help
    """
    if games["place"].max() >= attempts["fewest_games"].min():  # games to spare make nearly everybody a candidate
        attempts = attempts[performance_ceiling(attempts, games) >= attempts["lowest_performance"] - NEAR_MISS]
        games = games[games["attempt"].isin(attempts.index)]
        if attempts.empty:
            return attempts, games

    kept = best_games(attempts, games, rules)
    figures = figures_of(attempts, totals_of(attempts, kept), rules)
    of_all_games = figures if len(kept) == len(games) else figures_of(attempts, totals_of(attempts, games), rules)
    is_near = (
        figures["performance"].clip(lower=of_all_games["performance"]) >= attempts["lowest_performance"] - NEAR_MISS
    )
    # A miss is shown under the usual reading alone.
    is_shown = is_near & ((attempts["reading"] == 0) | figures["enough"] | (attempts["games_left"] > 0))
    attempts, figures = attempts[is_shown], figures[is_shown]
    games, kept = games[games["attempt"].isin(attempts.index)], kept[kept["attempt"].isin(attempts.index)]
    if attempts.empty:
        return attempts, games

    reached = mix_reached(attempts, kept)
    needs = still_needed(attempts, games, coming, players, rules)
    results = pd.concat([attempts, figures, reached, mix_limits(attempts, reached["opponents"], rules)], axis=1).assign(
        lowest_percent=lowest_percent(attempts, rules),
        needs_exemption=_needs_exemption(attempts, reached, rules),
        field_is_valid=_field_is_valid(attempts, players, event, rules),
        still_needed=[needs.get(attempt, "") for attempt in attempts.index],
    )
    return results, games.assign(
        kept=games.index.isin(kept.index),
        adjusted=adjusted_ratings(attempts, kept).reindex(games.index, fill_value=0),
        name=games["opponent"].map(players["name"]),
    )


def _needs_exemption(attempts: pd.DataFrame, reached: pd.DataFrame, rules: TitleRules) -> pd.Series:
    """1.4.3e: whether each attempt has an exemption, and would fail without it."""
    is_exempt = attempts["exemption"] != ""
    if not is_exempt.any():
        return is_exempt
    ordinary_limits = mix_limits(attempts.assign(exemption=""), reached["opponents"], rules)
    return is_exempt & ~is_within_limits(reached, ordinary_limits)


def _field_is_valid(
    attempts: pd.DataFrame, players: pd.DataFrame, event: Circumstances, rules: TitleRules
) -> pd.Series | bool:
    """1.4.1f: whether all the other players of a round robin have a valid mix, whether they were played or not."""
    if not event.cycles:
        return True
    field = players[["person"]].loc[list(event.field) * event.cycles].reset_index(names="entrant")
    owners = attempts[["person"]][attempts["person"].isin(event.field)].reset_index(names="attempt")
    games = owners.merge(field.rename(columns={"person": "opponent"}), how="cross")
    games = games[["attempt", "opponent"]][games["entrant"] != games["person"]]
    return has_valid_mix(attempts, with_opponents(attempts, games, players, rules), rules)
