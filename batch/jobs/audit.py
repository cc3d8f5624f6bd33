"""Compares an event's figures with another program's, and looks for the cause of each difference."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from batch.inbox.sorting import sort_inbox
from batch.jobs.one_event import prepared_in
from batch.model.columns import DIFFERENCES, EXPLAINED, NOT_FOUND, OTHER_INPUT, UNEXPLAINED
from batch.model.event import Event
from batch.model.messages import Message
from batch.model.problems import Problem, Refusal, by_severity, has_error, problem, refuse_errors
from batch.model.results import Audit
from batch.people.search import printed_players
from batch.prepare.context import Options, RunContext, open_context
from batch.readers.layouts.printed_figures import Printed, read_figures
from batch.reports.documents.published_tables import published
from batch.rules.variations import CHANGE_FIGURES, PERFORMANCE_FIGURES, USUAL_K, Causes, Trials, candidates


def audit_event(path: Path, against: Path, options: Options) -> Audit:
    """Compares the event in `path` with the figures printed in `against`.

    Raises Refusal if either file cannot be used, or they have no player in common.
    """
    context = open_context(options)
    event, problems = _one_event(path, against, context)
    reading = replace(context.reading, sheet=None, encoding=None, fallback_encoding=options.encoding)
    theirs = read_figures(against, reading)
    positions = printed_players(event, [(row.id, row.name, row.opponents) for row in theirs.rows])
    matched = [(position, row) for position, row in zip(positions, theirs.rows, strict=True) if position is not None]
    if not matched:
        raise Refusal(problem("nothing-compared", against, name=event.info.name))

    players = event.players
    trials = Trials(event, event.info.edition, _other_ratings(players, matched), options.unrated_as)
    comparison = _Comparison(trials, matched)
    rows = []
    for position, row in matched:
        player = {"no": players["no"][position], "name": players["name"][position], "source": row.location}
        rows += [player | difference for difference in comparison.differences(position, row)]
    for position_or_none, row in zip(positions, theirs.rows, strict=True):
        if position_or_none is None and not row.opponents:  # FIDE's page has the player's other events too
            rows.append({"name": row.name or row.id, "source": row.location, "verdict": NOT_FOUND})
    absent = players["name"][~players["person"].isin(positions)]
    if len(absent) and not theirs.rows[0].opponents:
        problems.append(problem("not-compared", against, players=len(absent), absent=list(absent)))

    table = pd.DataFrame(rows, columns=list(DIFFERENCES)).assign(event=event.info.name)
    table = table.fillna({"figure": "", "cause": ""})
    return Audit(
        event.info.name,
        event.info.edition.name,
        len(matched),
        sum(len(row.figures.keys() - {"k"}) for _, row in matched),
        published("differences", table, DIFFERENCES),
        by_severity([*problems, *theirs.problems]),
    )


def _other_ratings(players: pd.DataFrame, matched: list[tuple[int, Printed]]) -> dict[int, float]:
    """Returns the printed ratings that differ from ours, by the player's position."""
    return {
        position: row.figures["rating"]
        for position, row in matched
        if "rating" in row.figures and not _agree(players["rating"][position], row.figures["rating"], 0)
    }


def _one_event(path: Path, against: Path, context: RunContext) -> tuple[Event, list[Problem]]:
    """Returns the prepared event and the problems. Raises Refusal for an error, or unless there is just one event."""
    inbox = sort_inbox([path], context, not_events=[against])
    problems = inbox.problems
    events = [event for selection in inbox.selections() for event in prepared_in(selection, context, problems)]
    if len(events) > 1 or not (events or has_error(problems)):
        problems.append(problem("not-one-event", path, events=len(events)))
    refuse_errors(problems)
    problems += events[0].problems
    refuse_errors(problems)
    return events[0], problems


def _agree(ours: float, theirs: float, decimals: int) -> bool:
    """Whether two figures agree to the digits printed, with a half rounded either way."""
    if pd.isna(ours):
        return theirs == 0  # a printed 0 may stand for no figure
    return abs(ours - theirs) <= 0.5 * 10**-decimals + 1e-9


class _Comparison:
    """Finds where a player's printed figures differ from ours, and tries known causes for each."""

    def __init__(self, trials: Trials, matched: list[tuple[int, Printed]]) -> None:
        self.trials = trials
        self.k_values = (*dict.fromkeys((*self._common_k(matched), *USUAL_K)), 1)

    def _common_k(self, matched: list[tuple[int, Printed]]) -> list[int]:
        """Returns the K that most of their changes imply, if there is one, as where a club uses 32 for all."""
        ours = self.trials.figures((), "change")
        surplus = ours["score"] - ours["expected"]
        implied_ks = [
            round(row.figures["change"] / surplus[position])
            for position, row in matched
            if "change" in row.figures and abs(surplus[position]) > 0.3
        ]
        return [
            k for k, times in Counter(implied_ks).items() if 1 < k <= 200 and times >= 3 and 2 * times > len(implied_ks)
        ]

    def differences(self, position: int, row: Printed) -> Iterator[dict[str, Any]]:
        """Yields a row of the table `differences` for each of the player's figures that differs."""
        for figure in ("rating", *CHANGE_FIGURES, *PERFORMANCE_FIGURES):
            if figure not in row.figures or self._reproduces((), position, row, [figure]):
                continue
            causes: Causes = ()
            if figure == "rating":
                verdict = OTHER_INPUT
            else:
                causes = self._causes(position, row, figure)
                verdict = EXPLAINED if causes else UNEXPLAINED
            yield {
                "figure": figure,
                "ours": self.trials.figures((), figure)[figure][position],
                "theirs": row.figures[figure],
                "verdict": verdict,
                "cause": Message("listing", items=[cause.message for cause in causes]),
            }

    def _causes(self, position: int, row: Printed, figure: str) -> Causes:
        """Returns the first set of causes that gives their figure; an empty one if none does.

        It must also give the printed figures that this one is made from, or the fit may be chance.
        """
        chain = PERFORMANCE_FIGURES if figure in PERFORMANCE_FIGURES else CHANGE_FIGURES
        wanted = [key for key in chain[: chain.index(figure) + 1] if key in row.figures]
        k_values = [row.figures["k"]] if "k" in row.figures else self.k_values
        tried = candidates(figure, self.trials.edition, k_values)
        return next((causes for causes in tried if self._reproduces(causes, position, row, wanted)), ())

    def _reproduces(self, causes: Causes, position: int, row: Printed, figures: list[str]) -> bool:
        ours = self.trials.figures(causes, figures[-1])
        return all(_agree(ours.at[position, key], row.figures[key], row.decimals[key]) for key in figures)
