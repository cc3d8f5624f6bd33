"""Adds title norms to a rated standard event."""

from collections.abc import Iterator

import pandas as pd

from batch.editions import Edition
from batch.editions.titles import title_rules
from batch.model.event import Event
from batch.model.problems import Problem
from batch.rules.norms.verdicts import DOUBTFUL_BYE, norm_table


def norms_of(
    event: Event, players: pd.DataFrame, games: pd.DataFrame, edition: Edition, national: bool
) -> tuple[pd.DataFrame | None, list[Problem]]:
    """None where norms cannot be earned."""
    info, rules = event.info, title_rules()
    if not edition.is_fide or info.speed != "standard":
        return None, []
    norms = norm_table(players, games, info, rules, list(_doubts(event, national)))
    requirements = [
        "; ".join(
            f"{check.what} (art. {check.article}): needed {check.needed}, reached {check.reached}" for check in checks
        )
        for checks in norms["checks"]
    ]
    problems = [
        info.source.problem(
            "norm-hangs-on-bye",
            f"The {norm.norm} norm of {norm.name} holds only if the full-point bye was allocated by the pairing.",
        )
        for norm in norms.itertuples()
        if DOUBTFUL_BYE in norm.lacks
    ]
    if len(norms) and info.start and info.start < rules.in_force:
        problems.append(
            info.source.problem(
                "later-title-rules",
                f"The event began before {rules.in_force}; its norms are judged by the {rules.title}.",
            )
        )
    return norms.assign(event=info.name, requirements=requirements), problems


def _doubts(event: Event, national: bool) -> Iterator[str]:
    info, rules = event.info, title_rules()
    if info.rated_internationally is False:
        yield "The file says that the event is not rated internationally (art. 1.1.1)."
    if info.minutes and info.minutes < rules.minutes:
        yield (
            f"The time control gives {info.minutes:g} minutes for 60 moves; under {rules.minutes} needs FIDE's approval"
            " (art. 1.1.3)."
        )
    codes = {found.code for found in event.problems}
    if "not-fide-ratings" in codes or national:
        yield "The ratings may not be FIDE's (art. 1.4.6)."
    if "long-event" in codes:
        yield "The event lasts over 30 days, so each game needs the ratings of its own date (art. 1.1.4)."
    if "rounds-missing" in codes:
        yield "The file lacks some rounds."
