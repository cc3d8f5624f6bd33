"""What a run had to assume, as new rows for the facts workbook."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date

from batch.facts.answers import PlayerRows, event_row, file_as_kept, list_name
from batch.facts.layout import OTHER_LIST, Facts, Row
from batch.jobs.packed import Packed
from batch.model.event import date_is_assumed, speed_is_assumed
from batch.model.names import fold
from batch.model.results import RatedEvent, Requirement


@dataclass(frozen=True)
class Questions:
    """Of one event."""

    start: date | None
    players: Packed[list[Row]]
    events: list[Row]


def questions_of(rated: RatedEvent, facts: Facts) -> Questions:
    info, players = rated.info, rated.players
    about_event: list[Row] = []
    about_players: list[Row] = []
    unsettled = date_is_assumed(info) or speed_is_assumed(info)
    norms = [] if rated.norms is None else list(rated.norms.itertuples())
    # The kind of event, or its host, may waive the one thing that a norm fails on.
    unsettled |= any("1.4.3d" in "".join(norm.lacks) or _fails_only_on_federations(norm.checks) for norm in norms)
    lacking_sex = [norm.person for norm in norms if "the player's sex" in norm.lacks]
    question = players["question"].mask(
        (players["question"] == "") & players.index.isin(lacking_sex), "sex unknown, for a women's norm"
    )
    players = players.assign(question=question)
    if unsettled and rated.edition.family and event_row(info, facts) is None:
        about_event.append(
            {
                "event": info.name,
                "file": file_as_kept(info.source.file, facts),
                "assumed_start": str(info.start or "unknown") if date_is_assumed(info) else None,
                "assumed_speed": info.speed if speed_is_assumed(info) else None,
            }
        )
    for player in players[players["question"] != ""].sort_values("name").itertuples():
        about_players.append(
            {
                "name": player.name,
                "known_federation": player.file_federation or None,
                "known_id": player.file_id or None,
                "event": info.name,
                "no": player.no,
                "date": info.start,
                "speed": list_name(info, rated.edition),
                "rating": player.rating if player.rating > 0 else None,
                "question": player.question,
                "assumed_k": player.k_listed if player.k_assumed else None,
            }
        )
    return Questions(info.start, Packed(about_players), about_event)


def _fails_only_on_federations(checks: Iterable[Requirement]) -> bool:
    failed = {check.article for check in checks if check.met is False}
    return bool(failed) and failed <= {"1.4.3", "1.4.4", "1.4.1f"}


def new_rows(asked: Iterable[Row], events: list[Row], facts: Facts, columns: Mapping[str, str]) -> dict[str, list[Row]]:
    """By sheet, without those that the workbook already has a blank cell for. `asked` are players, in date order."""
    known, players = PlayerRows(facts.rows("Players")), []
    for row in asked:
        same = known.of(row["name"], row["known_federation"] or "", row["known_id"] or "")
        # Another number in the same event is a namesake.
        same = [
            old
            for old in same
            if (old["event"], old["date"]) != (row["event"], row["date"]) or old["no"] in (None, row["no"])
        ]
        if row["assumed_k"]:
            same = [
                old
                for old in same
                if old.get("k") is None
                and (
                    old["speed"] in (None, row["speed"])
                    or (old["event"] == row["event"] and OTHER_LIST not in (old["speed"], row["speed"]))
                )
            ]
        if not same:
            known.add(row)
            players.append(row)
    kept = {fold(row["heading"] or ""): row["means"] for row in facts.rows("Columns")}
    rows = {
        "Players": players,
        "Events": events,
        "Columns": [
            {"heading": heading, "means": means}
            for heading, means in columns.items()
            if kept.get(fold(heading)) != means
        ],
    }
    return {sheet: added for sheet, added in rows.items() if added}
