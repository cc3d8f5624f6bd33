"""A federation's own rules: a short TOML file that changes some keys of a built-in edition."""

from dataclasses import replace
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from batch.disk import toml
from batch.editions import edition_in_force, families, load_edition, rule_names
from batch.model.edition import Conversion, Edition, KRule
from batch.model.messages import Message
from batch.model.problems import Refusal, problem

OWN_TITLE = "The federation's own rules"
_ELO_KEYS = (
    "expectancy", "cap", "cap_applies", "cap_underdog", "uncapped_from", "unrated_gap", "unrated_gap_above",
    "borrows_standard", "floor", "below_floor", "halves", "starting_rating", "first_rating", "first_rating_games",
    "first_rating_months", "first_rating_draws", "first_rating_draws_against", "first_rating_bonus",
    "first_rating_maximum", "fide_entry_percent", "fide_entry_plus", "fide_entry_games", "provisional_games",
    "bonus_threshold", "bonus_per_game", "bonus_games", "bonus_below", "k_limit",
)  # fmt: skip
CONDITIONS = [key for key in KRule.__annotations__ if key not in ("k", "k_to", "reason", "ends_on_birthday")]
_SIGNED = range(-toml.HIGHEST, toml.HIGHEST + 1)
_CONVERSION = {"on": date, "percent": range(1, 1001), "plus": _SIGNED, "below": int}
_POSITIVE = ("tau", "new_rd", "new_volatility", "new_rating")
# These only concern FIDE's own list, and its articles would be cited for rules that they do not state.
_NOT_INHERITED: dict[str, Any] = {
    "family": "", "speeds": (), "in_force": None, "articles": {}, "halves_up_before_list": None, "lift_on": None,
    "minutes_by_rating": (), "longest_event_days": 0, "cutoff_days": 0,
}  # fmt: skip


def keys_of(edition: Edition) -> dict[str, Any]:
    """Returns each key that a file which extends this edition may set, with its type."""
    kinds = {key: Edition.__annotations__[key] for key in ("title", "per")}
    if edition.system != "elo":
        return kinds | {"per": Literal["period", "event"], "constants": dict}
    kinds |= {key: Edition.__annotations__[key] for key in _ELO_KEYS}
    return kinds | {"fide_entry_plus": _SIGNED, "k_rules": list, "conversions": list}


def built_in(name: str) -> Edition:
    """Returns the edition of that name. A family's name stands for its newest standard edition."""
    return edition_in_force(name, "standard", None) if name in families() else load_edition(name)


def load_own_rules(path: Path) -> Edition:
    """Returns the edition in the officer's file. Raises Refusal with every fault in it."""
    return own_rules(rules_text(path), path)


def rules_text(path: Path) -> str:
    """Returns the text of a rules file. Raises Refusal if it cannot be read."""
    try:
        return toml.read_text(path, "bad-rules")
    except OSError as fault:
        raise Refusal(problem("cannot-open.rules", path, cause=fault.strerror)) from None


@lru_cache(maxsize=32)
def own_rules(text: str, path: Path) -> Edition:
    """The edition in the text of that file. Raises Refusal with every fault."""
    stated = toml.parse(text, path, "bad-rules")
    if (extended := stated.pop("extends", None)) not in rule_names():
        raise Refusal(problem("bad-rules.extends", path, "extends", names=rule_names()))
    base = built_in(extended)
    toml.refuse(_faults(stated, base), "bad-rules", path)
    stated["constants"] = {**base.constants, **stated.get("constants", {})}
    if "k_rules" in stated:
        stated["k_rules"] = tuple(KRule(**{"reason": _described(rule), **rule}) for rule in stated["k_rules"])
        stated["default_k_goes_first"] = False
    stated["keeps_decimals"] = stated.get("per", base.per) == "game" or (base.keeps_decimals and base.per != "game")
    stated["conversions"] = tuple(Conversion(**entry) for entry in stated.get("conversions", []))
    named: dict[str, Any] = {"name": path.stem, "title": OWN_TITLE, "is_own": True}
    edition = replace(base, **named | _NOT_INHERITED | stated)
    toml.refuse(_clashes_with_per_game(edition, base), "bad-rules", path)
    toml.refuse(_clashes(edition), "bad-rules", path)
    return edition


def _described(rule: dict[str, Any]) -> str:
    """Returns a K rule's conditions in words, for a rule that gives no reason."""
    return ", ".join(f"{key.replace('_', ' ')} {rule[key]}" for key in CONDITIONS if key in rule) or "everyone else"


def _faults(stated: dict[str, Any], base: Edition) -> toml.Faults:
    """Yields what is wrong with each key on its own."""
    # The constants are listed too, so that one written outside its table gets the right suggestion.
    wrong = dict(toml.faults(stated, keys_of(base) | {f"constants.{name}": float for name in base.constants}))
    if "per" in wrong and stated["per"] == "game":
        wrong["per"] = Message("toml.game-not-elo")
    yield from wrong.items()
    if "k_rules" not in wrong:
        yield from _k_faults(stated.get("k_rules", []))
    if "conversions" not in wrong:
        yield from _conversion_faults(stated.get("conversions", []))
    if "constants" not in wrong:
        yield from _constant_faults(stated.get("constants", {}), base)


def _constant_faults(constants: dict[str, Any], base: Edition) -> toml.Faults:
    for name, number in constants.items():
        is_in_range = type(number) in (int, float) and 0 <= number <= toml.HIGHEST
        if name not in base.constants:
            yield f"constants.{name}", toml.unknown_key(name, base.constants)
        elif not is_in_range or (number == 0 and name in _POSITIVE):
            yield f"constants.{name}", Message("toml.constant", key=name, most=toml.HIGHEST)


def _k_faults(rules: list[Any]) -> toml.Faults:
    for number, rule in enumerate(rules, 1):
        place = f"k_rules, rule {number}"
        if isinstance(rule, dict) and rule.get("k"):
            yield from ((place, why) for _, why in toml.faults(rule, KRule.__annotations__))
        else:
            yield place, Message("toml.no-k")
    if rules and isinstance(rules[-1], dict) and any(rules[-1].get(key) for key in CONDITIONS):
        yield "k_rules", Message("toml.last-rule")


def _conversion_faults(conversions: list[Any]) -> toml.Faults:
    latest = date.min
    for number, conversion in enumerate(conversions, 1):
        place = f"conversions, entry {number}"
        # Not `isinstance`, which would let a time of day through.
        if not isinstance(conversion, dict) or type(conversion.get("on")) is not date:
            yield place, Message("toml.no-date")
            continue
        yield from ((place, why) for _, why in toml.faults(conversion, _CONVERSION))
        if (conversion.get("percent", 100), conversion.get("plus", 0)) == (100, 0):
            yield place, Message("toml.no-conversion")
        if conversion["on"] <= latest:
            yield place, Message("toml.date-order")
        latest = conversion["on"]


def _clashes_with_per_game(edition: Edition, base: Edition) -> toml.Faults:
    """Yields the keys, stated or inherited, that need a whole event or period. Each comes with the value to set."""
    if edition.per != "game":
        return
    for key, clashes, wanted in (
        ("cap_applies", edition.cap and edition.cap_applies != "every game", '"every game"'),
        ("unrated_gap", edition.unrated_gap, "0"),
        ("borrows_standard", edition.borrows_standard, "false"),
        ("below_floor", edition.floor and edition.below_floor == "unrated", '"stays at floor"'),
        ("halves", edition.halves not in ("up", base.halves), '"up"'),
        ("first_rating", edition.first_rating != "none" and not edition.starting_rating, '"none"'),
        ("provisional_games", edition.provisional_games, "0"),
        ("bonus_threshold", edition.bonus_threshold, "0"),
        ("bonus_per_game", edition.bonus_per_game, "0"),
        ("k_limit", edition.k_limit, "0"),
    ):
        if clashes:
            yield key, Message("toml.not-per-game", key=key, wanted=wanted)


def _clashes(edition: Edition) -> toml.Faults:
    """Yields the keys that are valid alone, but would do nothing or do wrong together with the others."""
    for number, rule in enumerate(edition.k_rules, 1):
        if rule.k_to and len(rule.ranges) != 1:
            yield f"k_rules, rule {number}", Message("toml.slope")
    for key in ("fide_entry_plus", "fide_entry_games"):
        if getattr(edition, key) and not edition.fide_entry_percent:
            yield key, Message("toml.needs", key=key, other="fide_entry_percent")
    for key in ("bonus_games", "bonus_below"):
        if getattr(edition, key) and not edition.has_bonus:
            yield key, Message("toml.needs-bonus", key=key)
    # A later event may lower a period's K, and with it a bonus that has been reported.
    if edition.has_bonus and edition.k_limit:
        yield "k_limit", Message("toml.bonus-limit", limit=edition.k_limit)
    if edition.provisional_games and edition.borrows_standard:
        yield "provisional_games", Message("toml.provisional-borrowed")
