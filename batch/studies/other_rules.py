"""Replays an archive's games under rules that are not its own. The archive stays as it is."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from batch.archive.run_outcome import OpenArchive
from batch.editions.list_rules import ListRules
from batch.facts.player_answers import default_k, k_typed_for_list
from batch.model.edition import Edition, KRule
from batch.model.messages import Message
from batch.model.months import first_day
from batch.period.plan import ListPlan
from batch.period.replay import Replay
from batch.period.step import RatingsUsed


class TriedRules(NamedTuple):
    """One side of a comparison."""

    name: str  # that the report shows
    source: str  # a built-in name, or a file's absolute path
    k: int = 0  # for everybody, in place of what those rules choose


@dataclass(frozen=True)
class _WithOneK(ListRules):
    k: int = 0

    def edition(self, speed: str, start: date | None, end: date | None) -> Edition:
        edition = super().edition(speed, start, end)
        return replace(edition, k_rules=(KRule(self.k),), k_assumed=((0, self.k),), k_if_new=0)


def replay_under(archive: OpenArchive, original: Replay, tried: TriedRules) -> Replay:
    """One list, rated again under other rules. Raises Refusal.

    `archive` is rated from its opening. Official lists and adjustments would put the same ratings over those of any
    rules, and a stated K would overrule theirs. So the first two are left out, and a stated K is kept only for rules
    that choose K as the archive's do.
    """
    other_rules = replace(archive.settings, rules=tried.source).list_rules()
    if tried.k:
        other_rules = _WithOneK(**asdict(other_rules), k=tried.k)
    people = archive.people
    opening_lists = [given for given in people.lists if given.month == archive.replays[given.speed].calendar.opening]
    # Any rules may give a starting rating to one who has none.
    seats = archive.events.players
    seats = seats.assign(made_up=seats["made_up"] | seats["rating"].isna())
    keeps_k = _chooses_k_alike(original, other_rules)
    if not keeps_k:
        opening_lists = [replace(given, players=given.players.assign(k=np.nan)) for given in opening_lists]
        seats = seats.assign(k=np.nan)
        people = replace(people, answers={})
    events = archive.events.but(players=seats)
    placements = archive.placements.assign(rules="")
    people = replace(people, lists=opening_lists)

    def run(plan: ListPlan, standard: Replay | None) -> Replay:
        k = default_k(archive.context.facts, plan.speed, other_rules.edition(plan.speed, None, None)) if keeps_k else 0
        list_rules = replace(other_rules, default_k=k)
        published = {month: listed._replace(rules=list_rules) for month, listed in plan.published.items()}
        plan = replace(plan, rules=list_rules, published=published, adjustments=(), kept={})
        replay = Replay(plan, events, placements, people, standard)
        replay.run(max(original.months), RatingsUsed.of(seats), None)
        return replay

    # A rapid or blitz list may borrow ratings from the standard one, which is then replayed first.
    standard = run(original.standard.plan, None) if original.standard else None
    return run(original.plan, standard)


def caveats(archive: OpenArchive, original: Replay, replays: dict[str, Replay]) -> Iterator[Message]:
    """Notes on what these replays did without, or had to make up."""
    if original.official_lists or original.plan.adjustments:
        yield Message("compare.official")
    for name, replay in replays.items():
        if isinstance(replay.plan.rules, _WithOneK):
            if limit := replay.edition_of_list(max(replay.months)).k_limit:
                yield Message("compare.k-limit", rules=name, limit=limit)
        elif "k" in replay.system.state and _states_k(archive, original):
            is_kept = _chooses_k_alike(original, replay.plan.rules)
            yield Message("compare.k-kept" if is_kept else "compare.k-dropped", rules=name)
        if assumed := _assumed_facts(replay):
            yield Message("compare.assumed", rules=name, what=assumed)


def _chooses_k_alike(original: Replay, rules: ListRules) -> bool:
    """Whether the rules choose K as the archive's own do on its newest list."""
    if isinstance(rules, _WithOneK):
        return False
    newest = max(original.months)
    day = first_day(newest)
    return _k_choice(original.edition_of_list(newest)) == _k_choice(rules.edition(original.speed, day, day))


def _k_choice(edition: Edition) -> object:
    """All that decides K in an edition, without the wording of its reasons."""
    return edition.system, edition.k_assumed, [replace(rule, reason="") for rule in edition.k_rules]


def _states_k(archive: OpenArchive, original: Replay) -> bool:
    """Whether the opening list, an event's file or the officer gives any K."""
    if original.opening_players["k"].notna().any() or archive.events.players["k"].notna().any():
        return True
    edition = original.months[max(original.months)].edition
    return bool(k_typed_for_list(archive.people.answers, original.speed, edition) or original.plan.rules.default_k)


def _assumed_facts(replay: Replay) -> list[Message]:
    """Each fact that the rules had to make up for somebody, once."""
    facts = []
    for record in replay.months.values():
        for finding in record.findings:
            if finding.code == "fact-assumed":
                facts += _single_facts(finding.params["what"])
    return list(dict.fromkeys(facts))


def _single_facts(assumed: Message) -> list[Message]:
    """Takes apart a message that names several facts."""
    if assumed.code != "assumed.both":
        return [assumed]
    return [fact for part in assumed.params.values() for fact in _single_facts(part)]
