"""Scores several sets of rules on the same games, and shows whose ratings they would change."""

from collections.abc import Iterator, Sequence
from math import comb

import numpy as np
import pandas as pd

from batch.archive.run_outcome import OpenArchive
from batch.model.health_results import FEWEST_GAMES, Comparison, Finding
from batch.model.messages import Message
from batch.model.months import first_day
from batch.model.reasons import objects
from batch.period.replay import Replay
from batch.studies.careers import Grouping, ages_in, banded, by_age
from batch.studies.chance import critical, means
from batch.studies.forecasts import accuracy, forecast, log_loss, played_games
from batch.studies.other_rules import TriedRules, caveats, replay_under

_RISK = 0.05
_SLIGHT = 0.001  # of log loss: about what it costs if every rating is 13 points off
_MOST_NAMED = 3
_STRENGTHS = (1400, 1600, 1800, 2000, 2200)


def compare(archive: OpenArchive, original: Replay, rules: Sequence[TriedRules]) -> Comparison:
    """Replays one list under each set of rules, and scores them on the games that all can predict. Raises Refusal.

    There are two or more `rules`.
    """
    names = [tried.name for tried in rules]
    replays = [replay_under(archive, original, tried) for tried in rules]
    played = played_games(original)
    expected = pd.DataFrame({number: forecast(replay, played) for number, replay in enumerate(replays)}).dropna()
    games = played.loc[expected.index]

    table = pd.DataFrame([accuracy(games.assign(expected=expected[number])) for number in expected])
    table = table.assign(mean_change=[_mean_change(replay) for replay in replays], rules=names, games=len(games))
    table = table.join(_behind_the_best(games, expected))
    findings = list(_verdicts(table)) if len(games) >= FEWEST_GAMES else []
    tables = {"rules": table, **_gains(names, replays, np.union1d(played["person"], played["other"]))}

    notes = []
    if len(played) > len(games):
        notes.append(Message("health.unpredicted", games=len(played) - len(games)))
    notes += caveats(archive, original, dict(zip(names, replays, strict=True)))
    first, last = first_day(original.calendar.opening), first_day(max(original.months))
    effects = [effect for name in names[1:] for effect in _effects(tables["everyone"], name, names[0])]
    return Comparison(original.speed, first, last, len(games), findings, notes, archive.left_out, tables, effects)


def _effects(everyone: pd.DataFrame, name: str, first: str) -> Iterator[Message]:
    """How far the newest ratings under those rules are from those under the first, and who moves most."""
    rows = everyone[everyone["rules"] == name].dropna(subset="gain")
    distance = rows["gain"].abs()
    if moved := int((distance > 0).sum()):
        sizes = {"mean": distance.mean(), "most": distance.max()}
        yield Message("compare.distance", rules=name, first=first, moved=moved, players=len(rows), **sizes)
    elif len(rows):
        yield Message("compare.no-distance", rules=name, first=first)
    movers = {
        "compare.gain-most": rows[rows["gain"] > 0].nlargest(_MOST_NAMED, "gain"),
        "compare.lose-most": rows[rows["gain"] < 0].nsmallest(_MOST_NAMED, "gain"),
    }
    for code, players in movers.items():
        if len(players):
            yield Message(
                code, names=[f"{player.name or player.id} ({player.gain:+.0f})" for player in players.itertuples()]
            )


def _mean_change(replay: Replay) -> float:
    """How far a rating moves from one list to the next, up or down, when its holder has played."""
    changes = [(record.standing["rating"] - record.previous)[record.games > 0] for record in replay.months.values()]
    return pd.concat(changes).astype(float).abs().mean()


def _behind_the_best(games: pd.DataFrame, expected: pd.DataFrame) -> pd.DataFrame:
    """For each column of `expected`, the log loss by which it is `behind` the best, and how much may be `chance`.

    They are compared game by game, so that the luck of the results cancels.
    """
    losses = {number: log_loss(games["score"], expected[number]) for number in expected}
    best = min(losses, key=lambda number: losses[number].sum())
    rows = [means(games.assign(group=number, value=loss - losses[best])) for number, loss in losses.items()]
    table = pd.concat(rows).reindex(expected.columns)
    # The best is chosen after the fact, so the risk is shared among all pairs.
    chance = critical(_RISK / comb(len(losses), 2), table["weight"]) * table["error"]
    return pd.DataFrame({"behind": table["mean"], "chance": chance.mask(table.index == best)})


def _verdicts(table: pd.DataFrame) -> Iterator[Finding]:
    """How each of the other rules stands to the best."""
    best, *others = table.sort_values("behind", kind="stable").itertuples()
    for other in others:
        if other.behind > other.chance:
            code = "compare.slightly" if other.behind < _SLIGHT else "compare.better"
        else:
            code = "compare.alike" if other.behind else "compare.same"
        message = Message(code, best=best.rules, other=other.rules)
        yield Finding("rules", other.rules, other.behind, other.games, message)


def _gains(names: list[str], replays: list[Replay], players: np.ndarray) -> dict[str, pd.DataFrame]:
    """The players' newest ratings under each of the other rules (`second`), against those under the `first`.

    There are three tables: by age, by strength, and for everyone.
    """
    base, newest = replays[0], max(replays[0].months)
    first, *others = (replay.months[newest].standing["rating"].astype(float) for replay in replays)
    people = base.people.table[["id", "name", "born"]].assign(age=ages_in(base, newest), first=first)
    by_name = dict(zip(names[1:], others, strict=True))
    rows = pd.concat([people.assign(rules=name, second=ratings).iloc[players] for name, ratings in by_name.items()])
    rows = rows.assign(gain=rows["second"] - rows["first"]).dropna(subset=["first", "second"], how="all")
    rated_twice = rows.dropna(subset="gain")
    # By the mean of the two, since either alone would show its own noise as a gain at the bottom.
    strength = (rated_twice["first"] + rated_twice["second"]) / 2
    return {
        "age": _mean_gains(rated_twice, by_age(rated_twice["age"])),
        "strength": _mean_gains(rated_twice, banded(strength, _STRENGTHS)),
        "everyone": rows.sort_values(["rules", "gain"], ascending=[True, False]),
    }


def _mean_gains(rows: pd.DataFrame, grouping: Grouping) -> pd.DataFrame:
    """For each set of rules and each `group`, its `players` and their mean ratings and gain."""
    band, names = grouping
    by_band = rows.assign(band=band).groupby(["rules", "band"])
    table = by_band[["first", "second", "gain"]].mean().assign(players=by_band.size()).reset_index()
    return table.assign(group=objects([names[band] for band in table["band"]]))
