"""Whether FIDE would take an event, and its TRF file with what FIDE's list settles."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from batch.disk.folder import ReportFolder
from batch.facts.player_answers import answers_in, with_answers
from batch.inbox.sorting import sort_inbox
from batch.inbox.unproved import without_start_rating
from batch.jobs.convert import name_and_owner, problems_of_file, without_assumptions
from batch.jobs.event_parts import EventPart, loaded
from batch.jobs.one_event import prepared_in
from batch.jobs.report_notes import OFFICIALS, ReportNote
from batch.jobs.snapshot import Snapshot
from batch.model.event import LONGEST_EVENT_DAYS, Event
from batch.model.events import Events
from batch.model.messages import Message
from batch.model.names import id_keys
from batch.model.problems import ERROR, Problem, Refusal, by_severity, has_error, problem
from batch.model.submission import EventCheck, SubmissionCheck
from batch.prepare.context import Options, RunContext, open_context
from batch.prepare.fide_comparison import compare_with_list, corrected_by_list, with_fide_facts
from batch.prepare.fide_rows import best_source, may_be_fides
from batch.prepare.one_month import one_month
from batch.readers.layouts.indexed_list import read_lists_indexed
from batch.readers.layouts.player_lists import PlayerList
from batch.reports.documents.submission_letter import change_lines
from batch.reports.exports.trf_file import trf_file
from batch.reports.exports.trf_records import source_record

# An event can be rated here in spite of these, but its report is incomplete or contradicts itself.
_ALSO_BLOCK = ("unfinished", "rounds-missing", "colours-clash", "repeated-id", "games-left-out.faulty")
# The comparison with FIDE's list, or `_lacks`, says these better.
_SAID_OTHERWISE = ("not-in-list", "standard-unknown", "long-event")
_OF_TRF26 = ("162", "172", "182", "192", "202", "212", "222", "299", "310")


@dataclass(frozen=True)
class SubmissionRequest:
    """What is asked for. Without `out`, nothing is written."""

    lists: tuple[Path, ...]
    month: int | None = None
    out: Path | None = None
    make_up: bool = False  # rounds and colours that the event does not give


def check_submission(paths: Iterable[Path], options: Options, request: SubmissionRequest) -> SubmissionCheck:
    """Compares the events in those files with FIDE's list. Raises Refusal if that or the workbook cannot be read."""
    context = open_context(_for_fide(options))
    lists = _read_lists(request, context)
    context = replace(context, lists=tuple(listed for listed in lists if listed.is_numbered))
    inbox = sort_inbox(paths, context)
    result = SubmissionCheck(general=list(map(without_start_rating, inbox.problems)), files=inbox.files())
    inputs = [*(item.path for item in inbox.items), *context.files, *request.lists]
    events = (event for part in inbox.selections() for event in _prepared(part, context, result.general))
    return _checked(events, lists, request, inputs, result)


def check_parts(snapshot: Snapshot, parts: Sequence[EventPart], request: SubmissionRequest) -> SubmissionCheck:
    """As `check_submission`, for events that the desk has open. A published one needs no file."""
    assert snapshot.context is not None
    lists, result = _read_lists(request, snapshot.context), SubmissionCheck()
    return _checked(events_for_fide(snapshot, parts, result.general), lists, request, request.lists, result)


def events_for_fide(snapshot: Snapshot, parts: Sequence[EventPart], problems: list[Problem]) -> Iterator[Event]:
    """Yields the events as they were sent and corrected, under FIDE's rules and without an archive's own ratings."""
    assert snapshot.context is not None
    start_lists = tuple(listed for listed in snapshot.context.lists if listed.is_numbered)
    for part in parts:
        options = _for_fide(snapshot.context.options)
        if snapshot.archive and part.info.speed and not part.info.speed_is_assumed:
            options = replace(options, speed=part.info.speed)  # which its folder or the archive may have told
        context = replace(snapshot.context, options=options, archive=None, lists=start_lists, k_lists=())
        yield from _prepared(loaded(part, snapshot).as_events(), context, problems)


def _for_fide(options: Options) -> Options:
    """Returns the options without the lists, which would fill in the very facts that are to be compared."""
    return replace(options, lists=(), rules="fide", ratings="fide", start_rating=None)


def _read_lists(request: SubmissionRequest, context: RunContext) -> list[PlayerList]:
    """Returns the lists. Raises Refusal unless one of them may be FIDE's."""
    reading = replace(context.reading, encoding=None, fallback_encoding=context.options.encoding)
    lists = read_lists_indexed(request.lists, reading)
    if not any(map(may_be_fides, lists)):
        raise Refusal(problem("fide-list.missing", request.lists[0] if request.lists else "", severity=ERROR))
    return lists


def _prepared(selection: Events, context: RunContext, problems: list[Problem]) -> Iterator[Event]:
    """Yields the prepared events, with the FIDE IDs that the officer has given."""
    answers = answers_in(selection, context.facts)
    selection = selection.but(players=with_answers(selection.players, answers, ("fide_id",), selection.infos))
    return map(with_fide_facts, prepared_in(selection, context, problems))


def _checked(
    events: Iterable[Event],
    lists: list[PlayerList],
    request: SubmissionRequest,
    inputs: Iterable[Path],
    result: SubmissionCheck,
) -> SubmissionCheck:
    """Adds each event's verdict to `result`, and writes its file if that is asked for."""
    folder = ReportFolder(request.out, inputs) if request.out else None
    lists = list(filter(may_be_fides, lists))
    for whole in events:
        try:
            event = whole if request.month is None else one_month(whole, request.month)
        except Refusal as refusal:
            result.general += [*problems_of_file(whole), *refusal.problems]
            continue
        check = compare_with_list(event, best_source(lists, event.info))
        result.events.append(check)
        event = without_assumptions(corrected_by_list(event, check.changes))
        losses: list[Problem] = []
        trf = _judge(event, check, request.make_up, losses)
        if folder and trf:
            result.general += losses
            _write(event, trf, check, folder, request.month, result)
    return result


def _judge(event: Event, check: EventCheck, make_up: bool, losses: list[Problem]) -> bytes | None:
    """Gives `check` the corrected event's own problems. Returns its TRF file, unless an error prevents one."""
    ids = id_keys(event.players["id"])
    own = [fault for fault in problems_of_file(event) if fault.code not in _SAID_OTHERWISE]
    if ids[ids != ""].is_unique:
        own = [fault for fault in own if fault.code != "repeated-id"]
    trf, remarks = None, list[Problem]()
    if not has_error(own):
        version = 26 if any(source_record(event.info, code) for code in _OF_TRF26) else 16
        try:
            trf = trf_file(event, remarks, version, make_up)
        except Refusal as refusal:
            own += refusal.problems
    losses += [remark for remark in remarks if remark.code != "trf-lacks"]
    own += [replace(remark, severity=ERROR) for remark in remarks if remark.message.code == "trf-lacks.colours"]
    own = [replace(fault, severity=ERROR) if _also_blocks(fault) else fault for fault in own]
    check.problems = by_severity([*own, *_lacks(event)])
    return trf


def _also_blocks(fault: Problem) -> bool:
    return fault.code in _ALSO_BLOCK or fault.message.code in _ALSO_BLOCK


def _lacks(event: Event) -> Iterator[Problem]:
    """Yields what the event itself lacks. TRF16 makes the first three facts mandatory, and TRF26 the two days."""
    info, games = event.info, event.games
    mandatory = {
        "trf.city": info.place,
        "trf.host-federation": info.federation,
        "trf.chief-arbiter": info.arbiter,
        "trf.first-day": info.start,
        "trf.last-day": info.end,
    }
    is_dated = games["day"][games["opponent"] >= 0].all() or (info.start and info.start == info.end)
    wanted = {"trf.time-control": info.time_control, "trf.rounds-dates": is_dated}
    for code, facts in (("fide-blocks", mandatory), ("fide-differs", wanted)):
        if missing := [Message(fact) for fact, value in facts.items() if not value]:
            yield info.source.problem(code, what=Message("fide.lacks", missing=missing))
    spans_months = info.start and info.end and f"{info.start:%Y%m}" != f"{info.end:%Y%m}"
    if info.days > LONGEST_EVENT_DAYS and spans_months and info.speed not in ("rapid", "blitz"):
        yield info.source.problem("fide-differs", what=Message("fide.long", days=info.days))


def _write(
    event: Event, trf: bytes, check: EventCheck, folder: ReportFolder, month: int | None, result: SubmissionCheck
) -> None:
    """Writes the TRF file, and beside it a text that names each change."""
    name, owner = name_and_owner(event, folder, month)
    changes = "".join(f"{line}\r\n" for line in change_lines(check)).encode("utf-8-sig", errors="replace")
    files = {".trf": trf, "-changes.txt": changes}
    try:
        paths = folder.write(
            f"{name} for FIDE", f"{owner}-fide", files, result.general, ReportNote(OFFICIALS, name).text
        )
    except Refusal as refusal:
        result.general += refusal.problems
        return
    check.trf = paths[0]
    result.written += paths
