"""A row for each norm that a player could use and came near, with every requirement and the verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from batch.editions.titles import Norm, TitleRules
from batch.model.event import EventInfo
from batch.model.problems import count_of
from batch.model.results import Requirement
from batch.rules.norms.attempts import FEWEST_GAMES_SHOWN, Array, Attempts, attempts_of, norm_games, whole_field
from batch.rules.norms.circumstances import Circumstances, circumstances
from batch.rules.norms.outlook import games_to_come, still_needed
from batch.rules.norms.requirements import Goal, Mix, fits, mix_kept, result_kept
from batch.rules.norms.search import best_choices

NEAR_MISS = 100
_FEWEST_GAMES_SO_FAR = 3
_COLUMNS = (
    "person", "no", "name", "norm", "verdict", "games", "score", "opponent_average", "performance", "reason",
    "credited", "dropped", "checks", "kept", "lifted", "lacks", "merit",
)  # fmt: skip
_BASES = {
    "1.4.1b": "Fewer than nine games suffice in this kind of event (art. 1.4.1b).",
    "1.4.1c": "Eight games and a forfeit win or pairing bye count as nine, once in an application (art. 1.4.1c).",
    "1.4.2c": "The last-round forfeit is counted as a loss (art. 1.4.2c).",
}
DOUBTFUL_BYE = "whether the full-point bye was allocated by the pairing (art. 1.4.1c)"


@dataclass(frozen=True)
class _Event:
    players: pd.DataFrame
    games: pd.DataFrame
    circumstances: Circumstances
    coming: dict[int, list[int]]
    doubts: Sequence[str]
    remark: str


def norm_table(
    players: pd.DataFrame, games: pd.DataFrame, info: EventInfo, rules: TitleRules, doubts: Sequence[str] = ()
) -> pd.DataFrame:
    """From the rated tables. `doubts` about the whole event make every norm that is reached unknown."""
    setting = circumstances(players, games, info, rules)
    coming = games_to_come(players, games, setting)
    counted = norm_games(players, games, setting)
    played = counted.groupby(games["person"]).sum().reindex(players.index, fill_value=0)
    left = pd.Series({person: len(opponents) for person, opponents in coming.items()}, dtype=int).reindex(
        players.index, fill_value=0
    )
    shown = (played + left >= FEWEST_GAMES_SHOWN) & (played >= _FEWEST_GAMES_SO_FAR)
    rows: list[dict[str, Any]] = []
    if shown.any():
        older = info.start is not None and info.start < rules.in_force
        remark = f"The title rules of {rules.in_force.year} were applied to this older event." if older else ""
        event = _Event(players, games, setting, coming, doubts, remark)
        attempts = attempts_of(players, games, counted, setting, rules, shown)
        for norm in rules.norms.values():
            rows += _rows(
                event, attempts.only(_could_use(players, norm)[attempts.person]), Goal(norm, rules, setting.is_double)
            )
    table = pd.DataFrame(rows, columns=_COLUMNS)
    # Of a player's two ways to count a last-round forfeit, the better stands.
    order = table["verdict"].map({"achieved": 0, "unknown": 1, "missed": 2})
    table = table.assign(order=order).sort_values(["order", "merit"], ascending=[True, False], kind="stable")
    return table.drop_duplicates(["person", "norm"]).sort_index().sort_values("order", kind="stable")


def _could_use(players: pd.DataFrame, norm: Norm) -> Array:
    """Whoever holds a title that would qualify them as an opponent holds this one or a higher."""
    return (~players["title"].isin(norm.qualifying) & ((players["sex"] != "m") | (not norm.women))).to_numpy()


def _at(mix: Mix, row: int) -> Mix:
    return Mix(*(int(values[row]) for values in vars(mix).values()))


def _rows(event: _Event, attempts: Attempts, goal: Goal) -> Iterator[dict[str, Any]]:
    if not len(attempts):
        return
    keep = best_choices(attempts, goal)
    near = np.maximum(*(result_kept(attempts, kept, goal).performance for kept in (keep, attempts.present)))
    chosen = near >= goal.norm.performance - NEAR_MISS
    attempts, keep = attempts.only(chosen), keep[chosen]
    result, (reached, needed) = result_kept(attempts, keep, goal), mix_kept(attempts, keep, goal)
    of_field = _field_checks(event, goal)
    people = {key: event.players[key].tolist() for key in ("no", "name", "sex", "federation")}
    faulty = set(event.games["person"][event.games["left_out"].str.startswith("faulty")])
    rounds = event.games["round"].to_dict()
    for row, person in enumerate(attempts.person.tolist()):
        one, kept = attempts.only([row]), keep[row]
        games, score, average, performance = (
            int(values[row]) for values in (result.games, result.score, result.average, result.performance)
        )
        checks = [
            *_checks(one, kept, (games, score, average, performance), _at(reached, row), _at(needed, row), goal),
            *of_field.get(person, []),
        ]
        lacks = _missing_facts(event, one, kept, people, checks, goal) + ["the faulty games"] * (person in faulty)
        verdict, reason = _verdict(event, one, checks, lacks, goal)
        if verdict == "missed" and goal.norm.women and not people["sex"][person]:
            continue  # it would only list every strong man
        dropped = [
            f"{people['name'][opponent]} (round {rounds[game]})" if rounds[game] else people["name"][opponent]
            for opponent, game in zip(
                one.opponent[0, one.present[0] & ~kept], one.game[0, one.present[0] & ~kept], strict=True
            )
        ]
        is_reached = verdict != "missed" and all(check.met is not False for check in checks)
        lowest = int(one.rating[0, kept].min())
        remarks = [
            f"Credited with {result.credit[row]} games." if verdict == "achieved" else "",
            f"Dropped (art. 1.4.1e, f): {'; '.join(dropped)}." if dropped else "",
            _BASES.get(one.basis[0], "") if games < goal.rules.games or one.basis[0] == "1.4.2c" else "",
            _exemption_remark(one, kept, goal) if is_reached else "",
            event.remark,
        ]
        yield {
            "person": person,
            "no": people["no"][person],
            "name": people["name"][person],
            "norm": goal.norm.name,
            "verdict": verdict,
            "games": games,
            "score": score / 100,
            "opponent_average": average,
            "performance": performance,
            "reason": " ".join(filter(None, [reason, *remarks])),
            "credited": result.credit[row] if is_reached else np.nan,
            "dropped": "; ".join(dropped),
            "checks": tuple(checks),
            "kept": tuple(one.game[0, kept].tolist()),
            "lifted": f"{lowest} counts as {goal.norm.floor}" if lowest < goal.norm.floor else "",
            "lacks": tuple(lacks) if verdict == "unknown" else (),
            "merit": result.merit[row],
        }


def _checks(
    one: Attempts, kept: Array, figures: tuple[int, int, int, int], reached: Mix, needed: Mix, goal: Goal
) -> Iterator[Requirement]:
    games, score, average, performance = figures
    norm, exempt = goal.norm, one.exempt[0].rstrip("?")

    def at_least(what: str, article: str, wanted: int, found: int) -> Requirement:
        return Requirement(what, article, f"{wanted} or more", str(found), found >= wanted)

    yield at_least("Games", "1.4.1", int(one.fewest[0]), games)
    unknown = int((one.title[0, kept] == "?").sum())
    for what, article, wanted, found in (
        ("Title holders", "1.4.5a", needed.holders, reached.holders),
        (f"Opponents titled {'/'.join(norm.qualifying)}", "1.4.5b-e", needed.qualifying, reached.qualifying),
    ):
        sure = max(0, found - unknown)
        yield (
            Requirement(what, article, f"{wanted} or more", "unknown", None)
            if sure < wanted <= found
            else at_least(what, article, wanted, sure)
        )
    for what, article, wanted, found, met in (
        (
            "Foreign federations",
            "1.4.3",
            f"{needed.foreign} or more",
            reached.foreign,
            reached.foreign >= needed.foreign,
        ),
        ("From the own federation", "1.4.4", f"{needed.own} or fewer", reached.own, reached.own <= needed.own),
        (
            "From one federation",
            "1.4.4",
            f"{needed.largest} or fewer",
            reached.largest,
            reached.largest <= needed.largest,
        ),
    ):
        yield Requirement(what, article, f"waived by {exempt}" if exempt else wanted, str(found), met)
    yield at_least("Opponents' average", "1.4.8a", norm.average, average)
    percent = goal.rules.lowest_percent
    yield Requirement("Score", "1.4.8b", f"{percent}% or more", f"{score / games:.1f}%", score >= percent * games)
    yield at_least("Performance", "1.4.8", norm.performance, performance)


def _field_checks(event: _Event, goal: Goal) -> dict[int, list[Requirement]]:
    if not event.circumstances.cycles:
        return {}
    field, size = whole_field(event.players, event.circumstances, goal.rules), len(event.circumstances.field)
    valid = fits(*mix_kept(field, field.present, goal))
    fewest = goal.rules.fewest_in_double
    double = [Requirement("Players in a double round robin", "1.4.5f", f"{fewest} or more", str(size), size >= fewest)]
    return {
        person: [
            Requirement("The whole field's mix", "1.4.1f", "valid", "valid" if fit else "not valid", bool(fit)),
            *double * goal.is_double,
        ]
        for person, fit in enumerate(valid)
    }


def _needs_exemption(one: Attempts, kept: Array, goal: Goal) -> bool:
    reached, _ = mix_kept(one, kept[None, :], goal)
    opponents = len(set(one.opponent[0, kept])) if goal.is_double else int(kept.sum())
    return not fits(reached, goal.limits(opponents, False))[0]


def _exemption_remark(one: Attempts, kept: Array, goal: Goal) -> str:
    if not one.exempt[0] or not _needs_exemption(one, kept, goal):
        return ""
    return (
        f"It rests on the exemption of art. {one.exempt[0].rstrip('?')}; one norm in an application must do without"
        " (art. 1.4.3e)."
    )


def _missing_facts(
    event: _Event, one: Attempts, kept: Array, people: dict[str, list[Any]], checks: list[Requirement], goal: Goal
) -> list[str]:
    """Also marks the federation checks as unknown, where they are."""
    person, exempt = int(one.person[0]), one.exempt[0]
    lacks = ["the opponents' titles"] * any(check.met is None for check in checks)
    if not all(people["federation"][at] for at in (person, *one.opponent[0, kept])) and (
        not exempt or exempt.endswith("?")
    ):
        lacks.append("the players' federations")
        checks[:] = [
            check._replace(reached="unknown", met=None) if check.article in ("1.4.3", "1.4.4") and check.met else check
            for check in checks
        ]
    if exempt.endswith("?") and _needs_exemption(one, kept, goal):
        lacks.append(f"{event.circumstances.large_swiss_lacks} (art. 1.4.3d)")
    lacks += ["the player's sex"] * (goal.norm.women and not people["sex"][person])
    lacks += [DOUBTFUL_BYE] * one.basis[0].endswith("?")
    return lacks


def _verdict(event: _Event, one: Attempts, checks: list[Requirement], lacks: list[str], goal: Goal) -> tuple[str, str]:
    failed = [check for check in checks if check.met is False]
    coming = event.coming.get(int(one.person[0]), [])
    unknown = [f"Not known: {'; '.join(lacks)}."] * bool(lacks)
    # 1.4.1e: with pairings fixed in advance, no norm exists before the last round.
    if coming and (failed or event.circumstances.cycles):
        needs = still_needed(event.players, one, coming, event.circumstances, goal)
        left = f"{count_of(len(coming), 'game')} to play."
        if needs:
            return "unknown", " ".join([left, needs, *unknown])
        return "missed", f"{left} Counting every game, no result in them can bring the norm."
    if failed:
        return "missed", " ".join(
            f"{check.what}: {check.reached}, needs {check.needed} (art. {check.article})." for check in failed
        )
    if lacks or event.doubts:
        return "unknown", " ".join(["The result is enough.", *unknown, *event.doubts])
    return "achieved", "Every requirement that the games can show is met."
