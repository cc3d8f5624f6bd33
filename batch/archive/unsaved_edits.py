"""The checks that only an edit gets which is not saved yet. A saved row may be older than what makes it look wrong."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path

from batch.archive.archive_checks import bar_of
from batch.archive.far_ahead import AHEAD_OF_GAMES, far_ahead
from batch.archive.misfit_decisions import known_lists
from batch.archive.settings import Settings
from batch.facts.decisions import ADJUSTMENTS
from batch.facts.keys import answers_in, cells_of, keyed_rows
from batch.facts.slips import Edit, new_slips
from batch.facts.workbook_layout import CONFIRMATIONS, READINGS, Facts, Row
from batch.model.events import Events
from batch.model.months import month_name, month_of
from batch.model.problems import ERROR, Problem, needs_approval, offers_start_rating
from batch.period.replay import Replay
from batch.period.step import RatingsUsed

_MONTHS_AHEAD = 3  # beyond the next list
# The field that is most likely to blame, where an edit has several.
_LIKELY = ("name", "opponent", "result", "rating", "same_as", "means", "code_page", "id")


def slips_in_edits(
    facts: Facts, edits: Sequence[Edit], settings: Settings, published: Mapping[str, Row]
) -> Iterator[Problem]:
    """An error for each slip that the edits bring into their rows. It needs no file, so nothing can hide it."""
    lists = known_lists(settings)
    as_published = {(sheet, row["row"]): published.get(key, {}) for key, sheet, row in keyed_rows(facts, published)}
    latest = month_of(date.today()) + settings.period_months + _MONTHS_AHEAD
    for sheet, row, saved, keys in edits:
        yield from new_slips(facts, sheet, row, [saved, as_published.get((sheet, row["row"]), {})], lists)
        if sheet == ADJUSTMENTS and "month" in keys and month_of(row["month"]) > latest:
            yield facts.fault(sheet, row["row"], "month", "bad-facts.future", day=month_name(month_of(row["month"])))


def idle_corrections(facts: Facts, edits: Sequence[Edit], events: Events) -> Iterator[Problem]:
    """An error for each corrected value that its event has already."""
    for sheet, row, _, keys in edits:
        for applied in events.applied:
            if applied.row == (sheet, row["row"]) and applied.idle in keys:
                yield facts.fault(sheet, row["row"], applied.idle, "bad-facts.no-effect")


def overruled_ratings(facts: Facts, edits: Sequence[Edit], events: Events, used: RatingsUsed) -> Iterator[Problem]:
    """An error for each corrected rating that counts in no game, since the player has one on the list."""
    for sheet, row, _, keys in edits:
        for applied in events.applied:
            # A rating that could not be read needs its correction all the same.
            if applied.row != (sheet, row["row"]) or "rating" not in keys or applied.replaced in ("", "nan"):
                continue
            games = events.games_of(applied.event)
            seats = games["player"][games["entry"] == applied.entries[0]]
            if len(seats) and (used.is_listed[seats] & (used.rating[seats] != row["rating"])).all():
                yield facts.fault(sheet, row["row"], "rating", "bad-facts.listed-rating")


def distant_adjustments(edits: Sequence[Edit], replays: Iterable[Replay]) -> Iterator[Problem]:
    """An error for each adjustment long after the last games, unless its month is about now."""
    rows = {edit.row["row"] for edit in edits if edit.sheet == ADJUSTMENTS and "month" in edit.keys}
    for replay in replays:
        for adjustment in replay.plan.adjustments:
            if adjustment.row not in rows or month_of(adjustment.month) >= month_of(date.today()) - _MONTHS_AHEAD:
                continue
            for far in far_ahead(replay):
                if far.message.code == AHEAD_OF_GAMES and (far.file, far.location) == adjustment.place:
                    yield adjustment.fault("month", "bad-facts.long-after", **far.message.params)


def harm_in(problems: Iterable[Problem]) -> list[Problem]:
    """The errors that no answer to a question settles. An edit may well lead on to one of the others."""
    return [
        fault
        for fault in problems
        if fault.severity == ERROR and not (bar_of(fault) or needs_approval(fault.message.code))
        if not offers_start_rating(fault)
    ]


def suspects(edits: Sequence[Edit], harm: Sequence[Problem]) -> list[Edit]:
    """The edits that may have done that harm; none if one has an error of its own.

    A choice between copies, or a yes, only lets a file's own faults show.
    """
    at_fault = {(fault.within[0], fault.within[2]) for fault in harm}
    if not harm or any((edit.sheet, edit.row["row"]) in at_fault for edit in edits):
        return []
    return [
        edit
        for edit in edits
        if edit.sheet not in (CONFIRMATIONS, READINGS) and not (edit.sheet == "Events" and "decision" in edit.keys)
        if answers_in(edit.sheet, cells_of(edit.row)).keys() & set(edit.keys)
    ]


def blamed(facts: Facts, edits: Sequence[Edit], harm: Sequence[Problem], before: Sequence[Problem]) -> list[Problem]:
    """An error on an edit, if a file has one of the errors in `harm`, and had none `before`."""
    faulty = {fault.file for fault in before if fault.severity == ERROR}
    new = next((fault for fault in harm if fault.file not in faulty), None)
    if new is None:
        return []
    sheet, row, _, keys = edits[0]
    answered = [key for key in keys if key in answers_in(sheet, cells_of(row))]
    key = next((key for key in _LIKELY if key in answered), answered[0])
    return [facts.fault(sheet, row["row"], key, "bad-facts.harm", name=Path(new.file).name, why=new.message)]
