"""Each player's K, with its reason (B.02 8.3.3)."""

import numpy as np
import pandas as pd

from batch.editions import Edition, KRule

# With no peak on record, a player this close below a threshold may well have crossed it once.
_NEAR_THRESHOLD = 100


def first_rule(players: pd.DataFrame, edition: Edition) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The position of the first K rule that surely holds (-1 if none does), and the lowest and highest K possible.

    Needs `rating`, `peak`, `born`, `year` and `rated_games`. An earlier rule that cannot be decided leaves K open.
    """
    rule_at = np.full(len(players), -1)
    lowest, highest = np.full(len(players), np.nan), np.full(len(players), np.nan)
    undecided = players["rating"].notna().to_numpy()
    for position, rule in enumerate(edition.k_rules):
        holds, may_hold = _test(rule, players)
        possible = np.where(may_hold & undecided, rule.k, np.nan)
        lowest, highest = np.fmin(lowest, possible), np.fmax(highest, possible)
        rule_at[holds & undecided] = position
        undecided = undecided & ~holds
    return rule_at, lowest, highest


def _test(rule: KRule, players: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Whether the rule surely holds, and whether it may."""
    rating, games = players["rating"].to_numpy(), players["rated_games"].to_numpy()
    age = players["year"].to_numpy() - players["born"].to_numpy()
    holds, may_hold = ~np.isnan(rating), ~np.isnan(rating)
    for fact, lowest, below in (
        (rating, rule.rating_from, rule.rating_below),
        (np.fmax(players["peak"].to_numpy(), rating), rule.peak_from, rule.peak_below),
        (age, rule.age_from, rule.age_up_to and rule.age_up_to + 1),
        (games, rule.games_from, rule.games_below),
    ):
        if lowest or below:
            within = (fact >= (lowest or -np.inf)) & (fact < (below or np.inf))
            holds, may_hold = holds & within, may_hold & (within | np.isnan(fact))
    return holds & (age != rule.age_up_to) if rule.ends_on_birthday else holds, may_hold


def k_values(players: pd.DataFrame, edition: Edition, rules: tuple[np.ndarray, ...] | None = None) -> pd.DataFrame:
    """`k_listed`, `k_assumed`, `k_if_new` and the `k_rule` behind them.

    A K in the column `k` stands; then one that the rules derive; else it is assumed. `rules` is what
    `first_rule` gave, if the caller has it.
    """
    rating, given = players["rating"].to_numpy(), players["k"].to_numpy()
    rule_at, lowest, highest = rules or first_rule(players, edition)
    # The regulations name no K for a borrowed standard rating; its holder is new to this list.
    borrowed = players["borrowed"].to_numpy() & bool(edition.k_if_new)
    assumed = ~np.isnan(rating) & np.isnan(given) & ((rule_at < 0) | (lowest != highest) | borrowed)
    thresholds, values = np.array(edition.k_assumed).T
    usual = values[np.searchsorted(thresholds, rating, side="right") - 1]
    by_rule = np.where(rule_at < 0, usual, np.array([*(rule.k for rule in edition.k_rules), 0])[rule_at])
    k = np.where(np.isnan(given), np.where(borrowed, edition.k_if_new, by_rule), given)
    return pd.DataFrame(
        {
            "k_listed": np.where(np.isnan(rating), np.nan, k),
            "k_assumed": assumed,
            "k_if_new": np.where(assumed & ((highest == edition.k_if_new) | borrowed), edition.k_if_new, np.nan),
            "k_rule": rule_at,
        },
        index=players.index,
    )


def _peak_caveat(players: pd.DataFrame, k: pd.Series, edition: Edition) -> pd.Series:
    caveat = pd.Series("", index=players.index)
    for rule in edition.k_rules:
        threshold = rule.peak_from or rule.peak_below
        matters = k.notna() if rule.peak_from else k == rule.k
        near = players["rating"].between(threshold - _NEAR_THRESHOLD, threshold - 1) & players["peak"].isna()
        caveat = caveat.mask(matters & near, f"; no peak given, so taken never to have reached {threshold}")
    return caveat


def choose_k(players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Adds `k_values` and `k_reason`. A given K's reason is its `k_source`."""
    chosen = k_values(players, edition)
    reasons = np.array([*(rule.reason + edition.cite("k") for rule in edition.k_rules), ""], dtype=object)
    derived = reasons[chosen["k_rule"]] + _peak_caveat(players, chosen["k_listed"], edition)
    reason = derived.mask(chosen["k_assumed"], _why_assumed(players, edition))
    return players.assign(
        **chosen, k_reason=reason.mask(players["k"].notna() & players["rating"].notna(), players["k_source"])
    )


def _why_assumed(players: pd.DataFrame, edition: Edition) -> pd.Series:
    why = pd.Series("assumed: no K given", index=players.index)
    if not edition.k_rules:
        return why
    no_year, no_games = (players["year"] - players["born"]).isna(), players["rated_games"].isna()
    why = (
        why.mask(no_games, "assumed: number of rated games unknown")
        .mask(no_year, "assumed: age unknown")
        .mask(no_year & no_games, "assumed: age and number of rated games unknown")
    )
    why = why.mask(players["title"].isin(("GM", "IM")) & edition.is_fide, why + "; most GMs and IMs have K 10")
    return why.mask(players["borrowed"], "assumed: new to this list, rated from a standard rating")


def limit_k(k: pd.Series, games: pd.Series, edition: Edition) -> pd.Series:
    """K, lowered until K x the period's games is at most 700."""
    if not edition.k_limit:
        return k
    return np.minimum(k, np.floor(edition.k_limit / np.maximum(games.to_numpy(float), 1)))


def limit_formula(edition: Edition) -> str:
    return f"MIN({{k}},INT({edition.k_limit}/{{games}}))" if edition.k_limit else "{k}"


def typed_k_has_ended(players: pd.DataFrame, then: pd.DataFrame, edition: Edition) -> pd.Series:
    """Whether a rule has ended the K that the officer typed for an earlier event.

    `then` has that `k`, and the `rating` and `year` for which it was typed.
    """
    earlier = players.assign(rating=then["rating"], year=then["year"], peak=np.nan)
    ended = pd.Series(False, index=players.index)
    for rule in edition.k_rules:
        holds, may_hold = _test(rule, players)
        held, might_have_held = _test(rule, earlier)
        if rule.rating_from or rule.rating_below:
            ended |= holds != held
        elif rule.peak_from:
            ended |= holds & ~held & (then["k"] > rule.k)
        elif rule.age_up_to:
            ended |= (then["k"] == rule.k) & might_have_held & ~may_hold
        elif rule.games_below:
            ended |= (then["k"] == rule.k) & ~may_hold & (first_rule(players, edition)[2] < rule.k)
    return ended
