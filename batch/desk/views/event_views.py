"""The list of an archive's events, and each event's page, on which its results are corrected."""

from datetime import date

from flask import Blueprint, abort, request, url_for

from batch.archive.event_states import numbered_states
from batch.desk.event_table import PlayerLine, event_table
from batch.desk.pages import current_snapshot, facts, page, place, relative
from batch.desk.paging import Paging
from batch.facts.workbook_layout import HOLD
from batch.jobs.event_details import event_details
from batch.jobs.event_parts import EventPart, events_by_file, parts_of
from batch.jobs.player_search import label_of
from batch.jobs.snapshot import Snapshot
from batch.model.columns import ARCHIVE_EVENTS, PLAYERS
from batch.model.file_roles import Role
from batch.model.months import month_name
from batch.model.names import name_key
from batch.model.problems import NOTE, has_error
from batch.reports.documents.cells import ReportTable
from batch.reports.words import say

views = Blueprint("events", __name__)
_A_PAGE, _GAMES_A_PAGE = 200, 1000


@views.get("/events")
def all_events() -> str:
    """Shows the archive's events, the newest first, including those whose files are gone."""
    snapshot = current_snapshot()
    states, sought = numbered_states(snapshot.archive or abort(404))[::-1], request.args.get("q", "")
    states = states[states["event"].str.contains(sought, case=False, regex=False)]
    paging = Paging.asked_for(len(states), _A_PAGE)
    shown = states.iloc[paging.rows]
    addresses = _addresses(snapshot)
    links = [url_for(".one", **addresses.get(number, {"number": number})) for number in shown["number"]]
    shown = shown.assign(
        number=shown["number"].mask(shown["number"].isin(addresses)),
        state=[say(f"event-state.{state}") for state in shown["state"]],
    )
    table = ReportTable("", list(ARCHIVE_EVENTS.values()), shown, {"event": links})
    return page("events.html", table=table, sought=sought, paging=paging)


def _addresses(snapshot: Snapshot) -> dict[int, dict[str, object]]:
    """Returns by number the file and the place in it of each event that the ledger lacks, whose number may change."""
    assert snapshot.archive is not None
    in_ledger = {version.info.number for version in snapshot.archive.versions}
    addresses: dict[int, dict[str, object]] = {}
    for file, events in events_by_file(snapshot).items():
        for position, event in enumerate(events):
            number = event.info.number
            if number not in in_ledger and (number not in addresses or event.role == Role.EVENT):
                addresses[number] = {"name": relative(file), "at": position or None}
    return addresses


def addressed(snapshot: Snapshot) -> tuple[int, list[EventPart], EventPart]:
    """Returns the number and the parts of the event that the address names, and the part to show.

    That is the event with that `number`, or one in the file with that `name`: `at` a position, or with a `digest`.
    """
    wanted = None
    if "name" in request.args:
        wanted = _event_in(events_by_file(snapshot).get(str(place().events / request.args["name"]), []))
    number = wanted.info.number if wanted else request.args.get("number", 0, int)
    parts = parts_of(snapshot, number) or abort(404)
    shown = request.args.get("part", _likeliest(parts, wanted), int)
    return number, parts, dict(enumerate(parts)).get(shown) or parts[_likeliest(parts, wanted)]


@views.get("/event")
def one() -> str:
    """Shows the event that the address names."""
    snapshot = current_snapshot()
    by_file = events_by_file(snapshot)
    number, parts, part = addressed(snapshot)
    details = event_details(snapshot, parts, part, facts())
    table = event_table(details)
    paging = Paging.asked_for(len(table.games), _GAMES_A_PAGE)

    files = {file for file, events in by_file.items() if any(event.info.number == number for event in events)}
    own_address = {key: request.args[key] for key in ("name", "at", "digest", "number") if key in request.args}
    return page(
        "event.html",
        event=details,
        table=table._replace(games=table.games[paging.rows]),
        paging=paging,
        state=_state(snapshot, number, part, has_error(details.problems)),
        is_corrected=bool(snapshot.archive and part.version and part.version.id in snapshot.archive.window.touched),
        files=[filed for filed in snapshot.files if filed.file in files],
        problems=[problem for problem in details.problems if problem.severity != NOTE and problem.code != "corrected"],
        parts=parts,
        shown=parts.index(part),
        address=own_address,
        links={line.seat: _player_address(snapshot, line.in_archive) for line in table.lines},
        known_as=_other_names(snapshot, table.lines),
        by_seat={line.seat: line for line in table.lines},
        columns=PLAYERS,
        hold=HOLD,
        lists_of=_lists_of,
        day_of=date.fromordinal,
    )


def _other_names(snapshot: Snapshot, lines: list[PlayerLine]) -> dict[int, str]:
    """Returns by seat the archive's name of each player whom the file spells otherwise, unless that is corrected."""
    if snapshot.archive is None:
        return {}
    names = snapshot.archive.people.table["name"]
    known = ((line, names.get(line.in_archive, "")) for line in lines if not line.name_mark.kind)
    return {line.seat: name for line, name in known if name_key(name) not in ("", name_key(line.name))}


def _event_in(events: list[EventPart]) -> EventPart:
    """Returns the one of a file's events that the address names."""
    if "digest" in request.args:
        events = [event for event in events if event.info.digest == request.args["digest"]]
    return dict(enumerate(events)).get(request.args.get("at", 0, int)) or abort(404)


def _likeliest(parts: list[EventPart], wanted: EventPart | None) -> int:
    """Returns the position of the part that the file holds; or else of the last one that is not held back."""
    in_file = [at for at, part in enumerate(parts) if wanted and part.info.digest == wanted.info.digest]
    counting = [at for at, part in enumerate(parts) if part.role != Role.HELD]
    return (in_file or counting or [0])[-1]


def _lists_of(part: EventPart) -> str:
    """Returns the first and the last month of the lists that have the part's games."""
    return " – ".join(dict.fromkeys(month_name(month) for month in (*part.months[:1], *part.months[-1:])))


def _state(snapshot: Snapshot, number: int, part: EventPart, is_faulty: bool) -> str:
    """Returns the state of an archive's event, or of a single one."""
    if snapshot.archive:
        states = numbered_states(snapshot.archive).set_index("number")["state"]
        return str(states.get(number, "held"))
    if part.role == Role.HELD:
        return "asked" if part.incoming and part.incoming.question else "held"
    return "faulty" if is_faulty else "rated"


def _player_address(snapshot: Snapshot, person: int) -> str:
    """Returns the address of the player's page; "" for one who has none, as a stand-in."""
    if snapshot.archive is None or person < 0 or snapshot.archive.people.table["pending"].iat[person]:
        return ""
    return url_for("at.players.one", who=label_of(snapshot, person))
