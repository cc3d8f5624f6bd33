"""Takes every measure of one list's health, and collects the findings."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from batch.archive.run_outcome import OpenArchive
from batch.model.health_results import FEWEST_GAMES, Finding, Health
from batch.model.messages import Message
from batch.model.months import first_day
from batch.period.replay import Replay
from batch.studies.careers import Careers
from batch.studies.drift import Drift, drift_of
from batch.studies.forecasts import accuracy, both_sides, forecast, played_games
from batch.studies.group_scores import USUAL_NOISE, Split, favourites, groups_of_players
from batch.studies.islands import islands
from batch.studies.outliers import far_from_rating
from batch.studies.points_ledger import points_ledger

# Together, the risk that a report on a sound list finds anything by chance.
_RISK_OF_DRIFT, _RISK_OF_GROUPS, _RISK_OF_PLAYERS = 0.02, 0.015, 0.015
_MOST_ISLANDS = 3


def examine(archive: OpenArchive, replay: Replay) -> Health:
    """The health of one of the archive's lists. With too few games it has the tables, but no findings."""
    newest = max(replay.months)
    played = played_games(replay)
    games = played.assign(expected=forecast(replay, played)).dropna()
    has_enough_games = len(games) >= FEWEST_GAMES
    careers = Careers(replay)
    sides = careers.described(both_sides(games))

    noise = _noise(replay, sides)
    splits = [favourites(sides, _on_list_in_force(replay, sides, "rating"), noise), *groups_of_players(sides)]
    drift = drift_of(careers)
    # Nobody is named on the strength of too few games.
    telling = sides if has_enough_games else sides.head(0)
    people = archive.people.table.join(archive.people.membership.in_month(newest)[["club", "region"]])
    groups_apart = islands(telling, people)
    outliers, tested = far_from_rating(telling, _RISK_OF_PLAYERS)
    outliers = outliers.join(people).join(replay.months[newest].standing["rating"])

    findings: list[Finding] = []
    notes = list(_what_is_lacking(replay, sides, len(played) - len(games), drift))
    if has_enough_games:
        findings += drift.findings(_RISK_OF_DRIFT)
        findings += _group_findings(splits)
        findings += _findings_by_name(groups_apart, outliers, tested)
        notes += drift.notes(Message(replay.system.cause_of_drift))
        if noise > USUAL_NOISE:
            notes.append(Message("health.uncertain", rd=noise))

    tables = {split.measure: split.table for split in splits}
    tables |= {"drift": drift.lists, "ledger": points_ledger(replay), "islands": groups_apart, "players": outliers}
    overall = accuracy(games) | {
        "drift": drift.yearly,
        "drift_margin": drift.margin,
        "players_tested": tested,
        "drift_by_design": drift.by_design,
    }
    first, last = first_day(replay.calendar.opening), first_day(newest)
    rules = replay.months[newest].edition.title
    return Health(replay.speed, first, last, len(games), findings, notes, archive.left_out, tables, rules, overall)


def _on_list_in_force(replay: Replay, sides: pd.DataFrame, column: str) -> pd.Series:
    """For each side, the player's figure on the list that predicts the game."""
    return pd.Series(replay.figure_in(column, sides["basis"].to_numpy(), sides["person"].to_numpy()), sides.index)


def _noise(replay: Replay, sides: pd.DataFrame) -> float:
    """How far a rating may be off: the usual, or more where the system's own deviations say so."""
    if "rd" not in replay.system.state:
        return USUAL_NOISE
    deviations = _on_list_in_force(replay, sides, "rd")
    return float(np.fmax(np.sqrt((deviations**2).mean()), USUAL_NOISE))


def _group_findings(splits: Sequence[Split]) -> Iterator[Finding]:
    """The groups whose score is not what was expected. The risk is shared among all that can be tested."""
    tested = sum(int(split.table["margin"].count()) for split in splits)
    for split in splits:
        yield from split.findings(_RISK_OF_GROUPS / max(tested, 1))


def _findings_by_name(groups_apart: pd.DataFrame, outliers: pd.DataFrame, tested: int) -> Iterator[Finding]:
    """A finding for each of the largest groups apart, and one for all the players far from their rating."""
    for island in groups_apart.head(_MOST_ISLANDS).itertuples():
        message = Message(
            "health.island", group=island.group, players=island.players, games=island.games, share=island.outside
        )
        yield Finding("islands", island.group, island.outside, island.games, message)
    if len(outliers):
        message = Message("health.far", count=len(outliers), tested=tested)
        yield Finding("players", Message("health.all"), len(outliers), outliers["games"].sum(), message)


def _what_is_lacking(replay: Replay, sides: pd.DataFrame, unpredicted: int, drift: Drift) -> Iterator[Message]:
    """Notes on the games and the facts that the measures had to do without."""
    if unpredicted:
        yield Message("health.unpredicted", games=unpredicted)
    unknown = {"age": sides["age"].isna(), "experience": sides["career"].isna(), "region": sides["region"] == ""}
    for measure, is_unknown in unknown.items():
        if not is_unknown.any():
            continue
        if is_unknown.all():
            yield Message("health.none-known", what=Message(f"health-table.{measure}.heading"))
        else:
            players = sides["person"]
            yield Message(f"health-lacks.{measure}", count=players[is_unknown].nunique(), of=players.nunique())
    if not drift.has_ages:
        yield Message("health.ageless")
    if replay.official_lists:
        yield Message("health.official")
