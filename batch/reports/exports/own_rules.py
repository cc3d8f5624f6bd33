"""An edition as the start of a federation's own file, with every key that may be changed."""

from dataclasses import asdict
from typing import get_args

import tomlkit

from batch.editions.own import CONDITIONS, keys_of
from batch.model.edition import Edition
from batch.reports.words import say


def own_rules_text(edition: Edition) -> str:
    file = tomlkit.document().add(tomlkit.comment(say("rule-key.extends"))).add("extends", edition.name)
    for key, kind in keys_of(edition).items():
        choices = [f'"{choice}"' for choice in get_args(kind)]
        meaning = say(f"rule-key.{key}", conditions=CONDITIONS)
        file.add(tomlkit.nl()).add(
            tomlkit.comment(say("rule-key.choices", meaning=meaning, choices=choices) if choices else meaning)
        )
        value = getattr(edition, key)
        if key == "k_rules":
            value = tomlkit.array().multiline(True)
            for rule in edition.k_rules:
                value.append(tomlkit.inline_table())
                value[-1].update({name: part for name, part in asdict(rule).items() if part})
        elif key == "conversions":
            value = []  # no built-in edition has any
        file.add(key, value)
    return tomlkit.dumps(file).rstrip()
