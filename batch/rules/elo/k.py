"""Each player's K (B.02 8.3.3). `choose_k` takes the first of these that there is:

1. A given K, in the column `k`, until a rule ends it. `prepare/given_k.py` lists who may give one, the best first:
   the option --k, the facts workbook, the file, a list. In an archive it comes from the last list.
2. The K of the first of the edition's `k_rules` that surely holds, such as "fewer than 30 games".
3. The edition's `k_assumed`, if no rule surely holds.

A missing fact leaves K open in case 3, and in case 2 if an earlier rule may hold too. The officer's default is then
used; without one, that K is "assumed", which makes the change provisional.

`limit_k` then lowers K for a player with very many games. `k_reasons.py` says why each has their K.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from batch.model.edition import Edition, KRule
from batch.model.messages import Message
from batch.rules.rounding import divide_half_up

NO_RULE = -1
_AGELESS = 9999.0  # a year of birth that keeps a player a junior


class GivenK(NamedTuple):
    """The K values from one source."""

    k: pd.Series  # by player, for those who have one
    source: Message | Sequence[Message]  # for all of them, or for each


def with_given_k(players: pd.DataFrame, sources: Sequence[GivenK]) -> pd.DataFrame:
    """Sets `k` and `k_source` from the first source that has a K for the player. The entries of one person share it."""
    given = pd.concat(
        pd.DataFrame({"k": source.k.astype(float), "k_source": pd.Series(source.source, source.k.index, dtype=object)})
        for source in sources
    )
    given = given[~given.index.duplicated()].dropna(subset="k").sort_index()
    by_person = given.set_axis(players["person"].loc[given.index])
    by_player = by_person[~by_person.index.duplicated()].reindex(players["person"]).set_axis(players.index)
    return players.assign(k=by_player["k"], k_source=by_player["k_source"].fillna(""))


def choose_k(players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Adds the chosen K as `k_listed`, with `k_assumed`, `k_by_default`, `k_if_new` and `k_rule`.

    Needs `k`, `rating`, `peak`, `born`, `year`, `rated_games` and `borrowed`.
    """
    is_rated, by_rules = players["rating"].notna(), _apply_rules(players, edition)
    given, derived = players["k"], by_rules["k"]
    if "k_rule" in players:
        given = given.mask(_given_k_has_ended(players, by_rules, edition))

    is_open = (by_rules["rule"] == NO_RULE) | (by_rules["lowest"] != by_rules["highest"])
    may_be_new = by_rules["highest"] == edition.k_if_new
    if edition.k_if_new:
        # The regulations name no K for a borrowed standard rating; its holder is new to this list.
        derived = derived.mask(players["borrowed"], edition.k_if_new)
        is_open, may_be_new = is_open | players["borrowed"], may_be_new | players["borrowed"]
    is_open &= is_rated & given.isna()

    k = given.fillna(derived).fillna(_usual_k(players["rating"], edition))
    takes_default = is_rated & given.isna() if edition.default_k_goes_first else is_open
    by_default = takes_default & (edition.default_k > 0)
    is_assumed = is_open & ~by_default
    return players.assign(
        k=given,
        k_listed=k.mask(by_default, edition.default_k).where(is_rated),
        k_assumed=is_assumed,
        k_by_default=by_default,
        k_if_new=np.where(is_assumed & may_be_new, edition.k_if_new, np.nan),
        k_rule=by_rules["rule"],
    )


def _usual_k(rating: pd.Series, edition: Edition) -> pd.Series:
    """The K that is assumed at each rating, where no rule surely holds."""
    k = pd.Series(np.nan, rating.index)
    for lowest_rating, usual in edition.k_assumed:
        k = k.mask(rating >= lowest_rating, usual)
    return k


def _given_k_has_ended(players: pd.DataFrame, by_rules: pd.DataFrame, edition: Edition) -> pd.Series:
    """Marks those for whom another rule has come to hold, which calls for another K. Only a rating band raises K."""
    before, now = players["k_rule"], by_rules["rule"]
    has_new_rule = (now != before) & (before != NO_RULE) & (now != NO_RULE)
    bands = [number for number, rule in enumerate(edition.k_rules) if rule.rating_from or rule.rating_below]
    return has_new_rule & ((by_rules["k"] < players["k"]) | now.isin(bands) | before.isin(bands))


def _apply_rules(players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
    """Returns by player the first K `rule` that surely holds, its `k`, and the `lowest` and `highest` K possible.

    `rule` is a position in `edition.k_rules`, or NO_RULE. Those two differ where an earlier rule cannot be decided.
    """
    facts = _facts(players)
    first_rule, k = pd.Series(NO_RULE, players.index), pd.Series(np.nan, players.index)
    lowest = highest = k
    is_undecided = players["rating"].notna()
    for number, rule in enumerate(edition.k_rules):
        holds, may_hold = _test(rule, facts)
        rule_k, possible = rule.k, [rule.k]
        if rule.k_to:
            rule_k = _sloped(rule, facts)
            possible = [rule_k.fillna(rule.k), rule_k.fillna(rule.k_to)]  # either end, if the age is unknown
        for possible_k in possible:
            open_k = np.where(may_hold & is_undecided, possible_k, np.nan)
            lowest, highest = np.fmin(lowest, open_k), np.fmax(highest, open_k)
        decides = holds & is_undecided
        first_rule, k = first_rule.mask(decides, number), k.mask(decides, rule_k)
        is_undecided = is_undecided & ~holds
    return pd.DataFrame({"rule": first_rule, "k": k, "lowest": lowest, "highest": highest}, copy=False)


def _facts(players: pd.DataFrame) -> dict[str, pd.Series]:
    """What the K rules ask about. NaN is unknown."""
    return {
        "rating": players["rating"],
        "peak": np.fmax(players["peak"], players["rating"]),
        "age": players["year"] - players["born"],
        "games": players["rated_games"],
    }


def _conditions(rule: KRule) -> dict[str, tuple[int, int]]:
    """Returns for each fact its lowest value under the rule, and the value that it must stay below. 0 is no limit."""
    return {
        "rating": (rule.rating_from, rule.rating_below),
        "peak": (rule.peak_from, rule.peak_below),
        "age": (rule.age_from, rule.age_up_to + 1 if rule.age_up_to else 0),
        "games": (rule.games_from, rule.games_below),
    }


def _test(rule: KRule, facts: dict[str, pd.Series]) -> tuple[pd.Series, pd.Series]:
    """Returns for whom the rule surely holds, and for whom it may, since a fact is unknown."""
    holds = may_hold = facts["rating"].notna()
    for fact, (lowest, below) in _conditions(rule).items():
        if lowest or below:
            is_within = facts[fact].between(lowest or -np.inf, below or np.inf, inclusive="left")
            holds, may_hold = holds & is_within, may_hold & (is_within | facts[fact].isna())
    if rule.ends_on_birthday:  # a year of birth does not tell whether that day has passed
        holds = holds & (facts["age"] != rule.age_up_to)
    return holds, may_hold


def _sloped(rule: KRule, facts: dict[str, pd.Series]) -> pd.Series:
    """K on the straight line from `k` to `k_to`, as a whole number. NaN where the age that it needs is unknown."""
    [(fact, (low, high))] = rule.ranges.items()
    return rule.k + divide_half_up((np.floor(facts[fact]) - low) * (rule.k_to - rule.k), high - low)


def k_thresholds(edition: Edition) -> dict[str, list[int]]:
    """Returns for each fact the values, rising from 0, at which `choose_k` may begin to give another answer."""
    values = {fact: {0} for fact in ("rating", "peak", "age", "games")}
    for rule in edition.k_rules:
        for fact, ends in _conditions(rule).items():
            values[fact].update(ends)
        if rule.ends_on_birthday:
            values["age"].add(rule.age_up_to)
        if rule.k_to:
            [(fact, (low, high))] = rule.ranges.items()
            values[fact].update(range(low, high))
            values[fact].add(high)
    values["rating"] |= values["peak"] | {rating for rating, _ in edition.k_assumed}
    return {fact: sorted(of_fact) for fact, of_fact in values.items()}


def limit_k(k: pd.Series, games: pd.Series, edition: Edition) -> pd.Series:
    """Lowers K until K x the period's games is within the edition's limit, which for FIDE is 700."""
    if not edition.k_limit:
        return k
    return np.minimum(k, np.floor(edition.k_limit / np.maximum(games, 1)))


def limit_formula(edition: Edition) -> str:
    """`limit_k` as a spreadsheet formula."""
    return f"MIN({{k}},INT({edition.k_limit}/{{games}}))" if edition.k_limit else "{k}"


def typed_k_has_ended(players: pd.DataFrame, then: pd.DataFrame, edition: Edition) -> pd.Series:
    """Whether a rule has ended the K that the officer typed for an earlier event.

    `then` has that `k`, and the `rating` and `year` for which it was typed.
    """
    now, earlier = _facts(players), _facts(players.assign(rating=then["rating"], year=then["year"], peak=np.nan))
    ended = pd.Series(False, index=players.index)
    for rule in edition.k_rules:
        holds, may_hold = _test(rule, now)
        held, might_have_held = _test(rule, earlier)
        if rule.rating_from or rule.rating_below:
            ended |= holds != held
        elif rule.peak_from:
            ended |= holds & ~held & (then["k"] > rule.k)
        elif rule.age_up_to:
            ended |= (then["k"] == rule.k) & might_have_held & ~may_hold
        elif rule.games_below:
            ended |= (then["k"] == rule.k) & ~may_hold & (_apply_rules(players, edition)["highest"] < rule.k)
    return ended


def with_listed_k(players: pd.DataFrame, k: pd.Series, edition: Edition) -> pd.DataFrame:
    """Takes over the K that a list gives each of these players, and the facts that it implies."""
    players = _with_implied_facts(players, k, edition)
    by_rules = _apply_rules(players, edition)
    # A K that lies on its slope goes on following it.
    slopes = [number for number, rule in enumerate(edition.k_rules) if rule.k_to]
    follows_slope = by_rules["rule"].isin(slopes) & (k == by_rules["k"])
    return players.assign(k=k.mask(follows_slope), k_rule=by_rules["rule"])


def _with_implied_facts(players: pd.DataFrame, k: pd.Series, edition: Edition) -> pd.DataFrame:
    """Fills in `peak`, `born` and `rated_games` from K. FIDE's K of 10, say, shows a peak of at least 2400."""
    peak, born, games = players["peak"], players["born"], players["rated_games"]
    highest_rating = np.fmax(peak, players["rating"])
    is_junior = pd.Series(False, players.index)
    for rule in edition.k_rules:
        fits = (k == rule.k) & (rule.k_to == 0)
        if rule.peak_from:
            peak = peak.mask(fits, np.fmax(peak, rule.peak_from))
        elif rule.age_up_to:
            fits &= ~(highest_rating >= (rule.peak_below or np.inf))
            is_junior |= fits & (players["year"] - born <= rule.age_up_to)
            # With no birth year, only youth explains this K in an established player.
            newcomer_until = max(other.games_below for other in edition.k_rules if other.k == rule.k)
            born = born.mask(fits & born.isna() & (games >= newcomer_until), _AGELESS)
        elif rule.games_below and not edition.provisional_games:  # a guessed count must not weigh a rating
            # Without a count, a newcomer's games are counted from here, and anybody else has enough.
            games = games.mask(games.isna() & fits & ~is_junior, 0).fillna(rule.games_below)
    return players.assign(peak=peak, born=born, rated_games=games)
