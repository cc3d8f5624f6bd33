"""A federation's own rules: a short TOML file that changes some keys of a built-in edition."""

import difflib
import json
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from batch.editions import FAMILIES, Edition, KRule, edition_in_force, edition_names, frozen, load_edition
from batch.model.problems import Refusal, problem

_HIGHEST = 10_000
# Each key that a file may set: its choices or its type, and what it does.
_ANY_SYSTEM: dict[str, tuple[Any, str]] = {
    "title": (str, "The name that reports give these rules."),
    "per": (("period", "event"), "In an archive, whether ratings move once a period or after every event."),
}
_ELO: dict[str, tuple[Any, str]] = {
    "expectancy": (("table", "logistic"), "FIDE's table of expected scores, or Elo's curve."),
    "cap": (int, "A larger rating difference counts as this much. 0 for no cap."),
    "cap_applies": (
        ("every game", "widest gap"),
        "Whether a favourite has the cap in every game, or once in an event.",
    ),
    "cap_underdog": (bool, 'With "widest gap", whether the weaker player is always capped.'),
    "uncapped_from": (int, "Players from this rating have no cap. 0 for nobody."),
    "unrated_gap": (int, "A game between players this far apart is not rated, 0 for none ..."),
    "unrated_gap_above": (int, "... if either is rated above this."),
    "borrows_standard": (bool, "Whether a player without a rating on this list plays with their standard one."),
    "floor": (int, "The lowest rating. 0 for none."),
    "below_floor": (("unrated", "stays at floor"), "What happens to a player who would fall below it."),
    "halves": (("away from zero", "up", "to even"), "How a change of exactly a half is rounded."),
    "starting_rating": (int, "Every unrated player starts from this. 0 to have them earn a first rating."),
    "first_rating": (("added draws", "bonus", "performance", "none"), "How a first rating is made."),
    "first_rating_games": (int, "The games against rated opponents that it needs ..."),
    "first_rating_months": (int, "... within this many months. 0 for no limit."),
    "first_rating_draws": (int, 'With "added draws": this many draws are added ...'),
    "first_rating_draws_against": (int, "... against this rating."),
    "first_rating_bonus": (int, 'With "bonus": the points for each half point above 50%.'),
    "first_rating_maximum": (int, "The highest first rating. 0 for no limit."),
    "k_limit": (int, "K x the games of a period is at most this. 0 for no limit."),
    "k_rules": (list, "The first rule that holds gives K, unless a file or list does. Conditions: {conditions}."),
}
_CONDITIONS = [field.name for field in fields(KRule) if field.name not in ("k", "reason", "ends_on_birthday")]


def _keys(edition: Edition) -> dict[str, tuple[Any, str]]:
    return _ANY_SYSTEM | (_ELO if edition.system == "elo" else {"constants": (dict, "The system's constants.")})


def built_in(name: str) -> Edition:
    """A family's name stands for its newest standard edition."""
    return edition_in_force(name, "standard", None) if name in FAMILIES else load_edition(name)


def load_own_rules(path: Path) -> Edition:
    """Raises Refusal with every fault in the file."""
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as fault:
        raise Refusal(problem("cannot-open", f"The rules cannot be opened: {fault.strerror}.", str(path))) from None
    except (ValueError, RecursionError) as fault:
        raise Refusal(problem("bad-rules", f"This is not TOML in UTF-8: {fault}.", str(path))) from None
    names = [*FAMILIES, *edition_names()]
    extended = settings.pop("extends", None)
    if extended not in names:
        message = f"The key `extends` must name one of: {', '.join(names)}."
        raise Refusal(
            problem(
                "bad-rules",
                message,
                str(path),
                "extends",
                hint='Begin the file with a line like extends = "fide-2025".',
            )
        )
    base = built_in(extended)
    if faults := list(_faults(settings, base)):
        raise Refusal(*(problem("bad-rules", message, str(path), key) for key, message in faults))

    changes: dict[str, Any] = {key: frozen(value) for key, value in settings.items()} | {
        "constants": {**base.constants, **settings.get("constants", {})}
    }
    if "k_rules" in settings:
        changes["k_rules"] = tuple(KRule(**{"reason": _described(rule), **rule}) for rule in settings["k_rules"])
    # The rest is FIDE's own business, and its articles would be cited for rules that they do not state.
    own: dict[str, Any] = {
        "name": path.stem,
        "title": f"The rules in {path.name}",
        "family": "",
        "speeds": (),
        "in_force": None,
        "articles": {},
    }
    own |= {"halves_up_before_list": None, "lift_on": None, "minutes_by_rating": (), "longest_event_days": 0}
    return replace(base, **own | changes)


def _described(rule: dict[str, Any]) -> str:
    return ", ".join(f"{key.replace('_', ' ')} {rule[key]}" for key in _CONDITIONS if key in rule) or "everyone else"


def unknown_key(key: str, known: Iterable[str]) -> str:
    known = list(known)
    near = difflib.get_close_matches(key.lower(), known, n=1, cutoff=0.5)
    return f"`{key}` is not a known key. " + (
        f"Did you mean `{near[0]}`?" if near else f"The keys are: {', '.join(known)}."
    )


def wrong_value(key: str, value: Any, kind: Any) -> str:
    """What is wrong with it, or ""."""
    if isinstance(kind, tuple):
        return "" if value in kind else f"`{key}` must be one of: {', '.join(map(json.dumps, kind))}."
    if kind is int:
        return (
            ""
            if type(value) is int and 0 <= value <= _HIGHEST
            else f"`{key}` must be a whole number from 0 to {_HIGHEST}."
        )
    words = {str: "text in quotes", bool: "true or false", list: "a list in square brackets", dict: "a table"}
    return "" if type(value) is kind else f"`{key}` must be {words[kind]}."


def _faults(settings: dict[str, Any], base: Edition) -> Iterator[tuple[str, str]]:
    keys = _keys(base)
    for key, value in settings.items():
        if key not in keys:
            yield key, unknown_key(key, [*keys, *(f"constants.{name}" for name in base.constants)])
        elif wrong := wrong_value(key, value, keys[key][0]):
            yield key, wrong
        elif key == "k_rules":
            yield from _k_faults(value)
        elif key == "constants":
            for name, number in value.items():
                if name not in base.constants:
                    yield f"constants.{name}", unknown_key(name, base.constants)
                elif (
                    type(number) not in (int, float)
                    or not 0 <= number <= _HIGHEST
                    or (not number and name in _POSITIVE)
                ):
                    yield f"constants.{name}", f"`{name}` must be a positive number, at most {_HIGHEST}."


_POSITIVE = ("tau", "new_rd", "new_volatility", "new_rating")


def _k_faults(rules: list[Any]) -> Iterator[tuple[str, str]]:
    kinds = {field.name: field.type for field in fields(KRule)}
    for number, rule in enumerate(rules, 1):
        place = f"k_rules, rule {number}"
        if not isinstance(rule, dict) or not rule.get("k"):
            yield place, "Each rule needs a K, as in { k = 20, rating_below = 2400 }."
            continue
        for key, value in rule.items():
            if wrong := wrong_value(key, value, kinds[key]) if key in kinds else unknown_key(key, kinds):
                yield place, wrong
    if rules and isinstance(rules[-1], dict) and any(rules[-1].get(key) for key in _CONDITIONS):
        yield "k_rules", "The last rule must have no condition, so that everybody gets a K."


def as_own_rules(edition: Edition) -> str:
    """The edition as a file of the federation's own, with every key that may be changed."""
    lines = ["# Keep `extends` and the keys that you change; the others can go.", f'extends = "{edition.name}"']
    for key, (kind, meaning) in _keys(edition).items():
        choices = f" One of: {', '.join(map(json.dumps, kind))}." if isinstance(kind, tuple) else ""
        lines += ["", f"# {meaning.format(conditions=', '.join(_CONDITIONS))}{choices}"]
        value = getattr(edition, key)
        if key == "k_rules":
            rules = (
                ", ".join(f"{name} = {json.dumps(part)}" for name, part in asdict(rule).items() if part)
                for rule in value
            )
            lines += ["k_rules = [", *(f"    {{ {rule} }}," for rule in rules), "]"]
        elif key == "constants":
            lines += ["[constants]", *(f"{name} = {number}" for name, number in value.items())]
        else:
            lines.append(f"{key} = {json.dumps(value)}")
    return "\n".join(lines)
