"""Compares an event's figures with another program's, and looks for the cause of each difference."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from batch.editions import Edition
from batch.inbox.files import find_inputs
from batch.jobs.one_event import prepare
from batch.jobs.variations import CHANGE_FIGURES, PERFORMANCE_FIGURES, Causes, Trials, candidates
from batch.model.audit_columns import DIFFERENCES, EXPLAINED, NOT_FOUND, OTHER_INPUT, UNEXPLAINED
from batch.model.columns import published
from batch.model.event import NOBODY, Event
from batch.model.names import id_key, is_shortened, name_key, share_a_word
from batch.model.problems import Problem, Refusal, by_severity, count_of, has_error, problem, some_of
from batch.prepare.desk import Desk, Options, open_desk
from batch.readers.events import read_events
from batch.readers.layouts.figures import Printed, read_figures

_USUAL_K = (10, 20, 40)


@dataclass(frozen=True)
class Audit:
    event: str
    rules: str
    players: int  # found in both files
    compared: int  # figures
    differences: pd.DataFrame
    problems: list[Problem]


def audit_event(path: Path, against: Path, options: Options) -> Audit:
    """Raises Refusal if either file cannot be used, or they have no player in common."""
    desk = open_desk(options)
    event, edition, problems = _one_event(path, against, desk)
    theirs = read_figures(against, replace(desk.reading, sheet=None, encoding=None, fallback_encoding=options.encoding))
    positions = _positions(event, theirs.rows)
    found = [(at, row) for at, row in zip(positions, theirs.rows, strict=True) if at is not None]
    if not found:
        raise Refusal(problem("nothing-compared", f"No row fits a player of {event.info.name}.", str(against)))
    players = event.players
    ratings = {
        at: row.figures["rating"]
        for at, row in found
        if "rating" in row.figures and not _agree(players["rating"][at], row.figures["rating"], 0)
    }
    comparison = _Comparison(Trials(event, edition, ratings, options.unrated_as), found)
    rows = [
        {"no": players["no"][at], "name": players["name"][at], "source": row.location} | difference
        for at, row in found
        for difference in comparison.differences(at, row)
    ]
    rows += [
        {"name": row.name or row.id, "source": row.location, "verdict": NOT_FOUND}
        for at, row in zip(positions, theirs.rows, strict=True)
        if at is None and not row.opponents  # FIDE's page has the player's other events too
    ]
    absent = players["name"][~players["person"].isin(positions)]
    if len(absent) and not theirs.rows[0].opponents:
        message = f"Not compared: {count_of(len(absent), 'player')} of the event ({some_of(list(absent))})."
        problems.append(problem("not-compared", message, str(against)))
    table = pd.DataFrame(rows, columns=list(DIFFERENCES)).assign(event=event.info.name)
    table = table.fillna({"figure": "", "cause": ""})
    return Audit(
        event.info.name,
        edition.name,
        len(found),
        sum(len(row.figures.keys() - {"k"}) for _, row in found),
        published("differences", table, DIFFERENCES),
        by_severity([*problems, *theirs.problems]),
    )


def _one_event(path: Path, against: Path, desk: Desk) -> tuple[Event, Edition, list[Problem]]:
    files, problems = find_inputs([path], (against, *desk.options.lists, desk.options.facts))
    events = []
    for file in files:
        reading = read_events(file, desk.reading)
        events += reading.events
        problems += reading.problems
    if len(events) > 1:
        problems.append(problem("not-one-event", f"There are {len(events)} events here.", str(path)))
    if not has_error(problems):
        event, edition = prepare(events[0], desk)
        problems += event.problems
    if has_error(problems):
        raise Refusal(*by_severity(problems))
    return event, edition, problems


def _positions(event: Event, rows: list[Printed]) -> list[int | None]:
    """Each row's player: by ID, name, or a name cut short, and only where just one person fits."""
    players = event.players
    names = players["name"].str.removesuffix("(W)").to_dict()  # Vega cuts a name to mark a withdrawal
    by_id, by_name = defaultdict(set), defaultdict(set)
    for player in players[["id", "name", "person"]].itertuples():
        by_id[id_key(player.id)].add(player.person)
        by_name[name_key(player.name)].add(player.person)

    def fitting(row: Printed) -> set[int]:
        if row.opponents:
            return _by_opponents(event, row.opponents)
        with_id = by_id[id_key(row.id)] if id_key(row.id) else set()
        return (
            {at for at in with_id if not row.name or share_a_word(row.name, names[at])}
            or by_name[name_key(row.name)]
            or {at for at, name in names.items() if share_a_word(row.name, name) and is_shortened(row.name, name)}
        )

    return [next(iter(fits)) if len(fits) == 1 else None for fits in map(fitting, rows)]


def _by_opponents(event: Event, opponents: list[str]) -> set[int]:
    """Whoever met the most of these opponents, if that is two thirds of them or more."""
    wanted = set(map(name_key, opponents))
    listed = event.players.index[event.players["name"].map(name_key).isin(wanted)]
    games = event.games[(event.games["opponent"] != NOBODY) & event.games["opponent"].isin(listed)]
    met = games.groupby("player")["opponent"].nunique()
    return set(event.players["person"][met.index[(met == met.max()) & (3 * met >= 2 * len(wanted))]])


def _agree(ours: float, theirs: float, decimals: int) -> bool:
    """To the digits printed, with a half rounded either way. A printed 0 may stand for no figure."""
    return theirs == 0 if pd.isna(ours) else abs(ours - theirs) <= 0.5 * 10**-decimals + 1e-9


class _Comparison:
    def __init__(self, trials: Trials, found: list[tuple[int, Printed]]) -> None:
        self.trials = trials
        self.k_values = (*dict.fromkeys((*self._common_k(found), *_USUAL_K)), 1)

    def _common_k(self, found: list[tuple[int, Printed]]) -> list[int]:
        """A K that most of their changes point to, as where a club uses 32 for all."""
        ours = self.trials.figures((), "change")
        surplus = ours["score"] - ours["expected"]
        ks = [
            round(row.figures["change"] / surplus[at])
            for at, row in found
            if "change" in row.figures and abs(surplus[at]) > 0.3
        ]
        return [k for k, times in Counter(ks).items() if 1 < k <= 200 and times >= 3 and 2 * times > len(ks)]

    def differences(self, at: int, row: Printed) -> Iterator[dict[str, Any]]:
        for figure in ("rating", *CHANGE_FIGURES, *PERFORMANCE_FIGURES):
            if figure not in row.figures or self._reproduces((), at, row, [figure]):
                continue
            causes = None if figure == "rating" else self._causes(at, row, figure)
            yield {
                "figure": figure,
                "ours": self.trials.figures((), figure)[figure][at],
                "theirs": row.figures[figure],
                "verdict": OTHER_INPUT if figure == "rating" else EXPLAINED if causes else UNEXPLAINED,
                "cause": "; ".join(cause.words for cause in causes or ()),
            }

    def _causes(self, at: int, row: Printed, figure: str) -> Causes | None:
        """They must also give the printed figures that this one is made from, or the fit may be chance."""
        chain = PERFORMANCE_FIGURES if figure in PERFORMANCE_FIGURES else CHANGE_FIGURES
        wanted = [key for key in chain[: chain.index(figure) + 1] if key in row.figures]
        k_values = [row.figures["k"]] if "k" in row.figures else self.k_values
        tried = candidates(figure, self.trials.edition, k_values)
        return next((causes for causes in tried if self._reproduces(causes, at, row, wanted)), None)

    def _reproduces(self, causes: Causes, at: int, row: Printed, figures: list[str]) -> bool:
        ours = self.trials.figures(causes, figures[-1])
        return all(_agree(ours.at[at, key], row.figures[key], row.decimals[key]) for key in figures)
