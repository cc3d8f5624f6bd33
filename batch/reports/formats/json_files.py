"""Reports as JSON, in the shape that the manual describes."""

import json
from typing import Any

import pandas as pd

from batch.model.results import Period, RatedEvent
from batch.reports.documents import phrases
from batch.reports.documents.tables import event_table, problems_table, published
from batch.reports.style import Style

# Keys may be added under the same version. Removing one, or changing its meaning, needs a new one.
VERSION = 1


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A published table's rows; a figure that does not apply is null."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def json_file(kind: str, style: Style, content: dict[str, Any]) -> bytes:
    head = {
        "format": f"ratingdesk-{kind}",
        "version": VERSION,
        "program": phrases.PROGRAM,
        "federation": style.federation,
        "public": style.public,
    }
    return json.dumps(head | content, ensure_ascii=False, allow_nan=False).encode(errors="replace") + b"\n"


def event_json(rated: RatedEvent, style: Style) -> bytes:
    info = rated.info
    content: dict[str, Any] = {
        "provisional": bool(rated.assumed_k),
        "event": {
            "name": info.name,
            "start": info.start and str(info.start),
            "end": info.end and str(info.end),
            "date_assumed": info.date_is_guessed,
            "speed": info.speed,
            "speed_assumed": info.speed_is_assumed,
            "time_control": info.time_control,
            "place": info.place,
            "host": info.federation,
            "arbiter": info.arbiter,
            "rules": rated.edition.name,
            "rules_title": rated.edition.title,
        },
        "players": records(event_table(rated, "players")),
        "games": records(event_table(rated, "games")),
        "norms": None if rated.norms is None else records(event_table(rated, "norms")),
    }
    if not style.public:
        content["problems"] = records(problems_table(phrases.without_folders(rated.problems)))
        content["input"] = {"file": phrases.file_name(info), "sha256": info.sha256, "lists": dict(rated.inputs)}
    return json_file("event", style, content)


def period_json(period: Period, style: Style) -> bytes:
    content: dict[str, Any] = {
        "provisional": bool(period.players["k_assumed"].any()),
        "incomplete": bool(period.refused),
        "events": records(published("events", period.events)),
        "players": records(published("period", period.players)),
    }
    if not style.public:
        content["problems"] = records(problems_table(phrases.without_folders(period.problems)))
        content["refused"] = list(period.refused)
    return json_file("period", style, content)
