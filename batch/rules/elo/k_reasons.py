"""Why each player has their K, as messages. `k.py` chooses it."""

from typing import Any

import numpy as np
import pandas as pd

from batch.model.distinct_rows import first_rows, numbered_rows
from batch.model.edition import Edition, KRule
from batch.model.messages import Message, Text
from batch.model.reasons import coded, each, objects

# With no peak on record, a player this close below a threshold may well have crossed it once.
_NEAR_THRESHOLD = 100
# By whether the age is unknown, and whether the number of games is.
_UNKNOWN = {
    (False, False): "k.none-given",
    (False, True): "k.no-games",
    (True, False): "k.no-age",
    (True, True): "k.no-age-or-games",
}


def listed_reasons(players: pd.DataFrame, edition: Edition) -> pd.Categorical:
    """Returns each player's reason, as briefly as a list says it."""
    is_given = players["k"].notna()
    # Many players share one message, which is far quicker told by its identity than by its content.
    given = players["k_source"].to_numpy()[is_given]
    source_codes = numbered_rows(np.fromiter(map(id, given), np.uint64))
    sources = given[first_rows(source_codes)]
    reasons: list[Text] = [*rule_reasons(edition), Message("k.default"), Message("k.assumed"), "", *sources]
    by_default, assumed, unrated, first_source = range(len(edition.k_rules), len(edition.k_rules) + 4)
    codes = players["k_rule"].astype(int).mask(players["k_by_default"], by_default).mask(players["k_assumed"], assumed)
    codes[is_given] = first_source + source_codes
    return coded(codes.mask(players["k_listed"].isna(), unrated).to_numpy(), reasons)


def full_reasons(players: pd.DataFrame, k_used: pd.Series, edition: Edition) -> np.ndarray:
    """Returns each player's reason for an event's report: with what is unknown, and with the limit on K x games."""
    brief = np.array(listed_reasons(players, edition), dtype=object)
    reasons = brief.copy()
    lacks_peak = players["k"].isna() & ~players["k_assumed"] & ~players["k_by_default"] & players["peak"].isna()
    for rule in edition.k_rules:
        if threshold := rule.peak_from or rule.peak_below:
            is_near = lacks_peak & players["rating"].between(threshold - _NEAR_THRESHOLD, threshold - 1)
            if not rule.peak_from:
                is_near &= players["k_listed"] == rule.k
            reasons[is_near] = each("k.no-peak", is_near, reason=brief, peak=threshold)[is_near]

    unknown = players[["title", "borrowed"]].assign(
        lacks_age=(players["year"] - players["born"]).isna(), lacks_games=players["rated_games"].isna()
    )
    assumed = unknown[players["k_assumed"]].itertuples(index=False)
    reasons[players["k_assumed"]] = objects([_why_assumed(player, edition) for player in assumed])

    is_limited = k_used < players["k_listed"]
    limit = {"k": players["k_listed"], "limit": edition.k_limit, "article": edition.cite("k")}
    return np.where(is_limited, each("k.limited", is_limited, reason=reasons, **limit), reasons)


def rule_reasons(edition: Edition) -> list[Message]:
    """Returns the reason that each of the edition's K rules gives."""
    return [_rule_reason(rule, edition) for rule in edition.k_rules]


def _rule_reason(rule: KRule, edition: Edition) -> Message:
    if rule.k_to:
        return Message("k.sloped", reason=rule.reason, slope=slope(rule))
    return Message("k.rule", reason=rule.reason, article=edition.cite("k"))


def slope(rule: KRule) -> Message:
    """Describes how a rule's K goes from `k` to `k_to`."""
    [(fact, (low, high))] = rule.ranges.items()
    return Message("k.by-rating" if fact == "rating" else "k.by-age", k=rule.k, to=rule.k_to, low=low, high=high)


def _why_assumed(player: Any, edition: Edition) -> Message:
    if not edition.k_rules:
        return Message("k.assumed-as", why=Message("k.none-given"))
    why = Message(_UNKNOWN[player.lacks_age, player.lacks_games])
    if player.borrowed:
        why = Message("k.borrowed")
    elif edition.is_fide and player.title in ("GM", "IM"):
        why = Message("k.titled", why=why)
    return Message("k.assumed-as", why=why)


def what_is_unknown(reason: Message) -> Message:
    """Returns the part of an assumed K's reason that the officer can answer."""
    if reason.code == "k.limited":
        reason = reason.params["reason"]
    return reason.params["why"]
