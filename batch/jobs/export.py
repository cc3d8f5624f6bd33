"""The ledger as plain tables, so that no archive is ever locked into this program."""

from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from batch.archive.history import earlier_ratings, events_in, records_up_to
from batch.archive.opening import open_sources
from batch.archive.pipeline import work_out_published
from batch.archive.run_inputs import Request
from batch.archive.run_outcome import OpenArchive
from batch.archive.window import held_events
from batch.disk.folder import ReportFolder
from batch.disk.site_folder import refuse_within_site
from batch.jobs.lists import locked_archive
from batch.jobs.report_notes import OFFICER, ReportNote
from batch.jobs.site import everybody
from batch.ledger.paths import relative
from batch.ledger.stored_lists import list_rows
from batch.model.columns import LIST
from batch.model.months import month_name
from batch.model.names import id_key
from batch.model.problems import Refusal, problem
from batch.reports.documents.game_colours import agreed_colours
from batch.reports.documents.published_tables import in_words
from batch.reports.formats.csv_files import csv_file
from batch.reports.words import speaking
from batch.reports.words.languages import ENGLISH


@speaking(ENGLISH)
def export(path: Path, facts: Path | None, out: Path, semicolon: bool = False) -> list[Path]:
    """Writes people.csv, events.csv, games.csv and lists.csv. They are for the officer alone. Raises Refusal."""
    refuse_within_site(out)
    with locked_archive(path):
        sources = open_sources(path, facts)
        if not sources.published.latest:
            raise Refusal(problem("no-such-list.none-published", path))
        archive = work_out_published(sources, Request(keep=everybody))
        tables = {
            "people": _people(archive),
            "events": _events(archive),
            "games": _games(archive),
            "lists": _lists(archive),
        }
        if archive.people.earlier:
            tables["earlier-lists"] = _earlier_lists(archive)
    folder = ReportFolder(out, [sources.context.facts.path])
    files = {name: csv_file(table, "export", semicolon) for name, table in tables.items()}
    written = []
    for name, data in files.items():
        # No problems are kept, since the paths show any new name.
        written += folder.write(name, f"export-{name}", {".csv": data}, problems=[], note=ReportNote(OFFICER).text)
    return written


def _people(archive: OpenArchive) -> pd.DataFrame:
    """Returns a row for each person in the ledger. One who was joined to another keeps their own details."""
    stored = archive.listed.stored
    roots = pd.Series(archive.people.register.roots())
    is_root = roots == stored.table.index
    people = archive.people.table.where(is_root, stored.table, axis="index")
    names = pd.DataFrame(stored.names, columns=["person", "name"])
    ids = pd.DataFrame(stored.ids.items(), columns=["id", "person"])
    other_ids = ids[ids["id"] != ids["person"].map(people["id"].map(id_key))]
    table = people[["id", "name", "title", "federation", "born", "sex"]].assign(
        other_names=names.groupby("person")["name"].agg("; ".join).reindex(people.index, fill_value=""),
        other_ids=other_ids.groupby("person")["id"].agg("; ".join).reindex(people.index, fill_value=""),
        joined_to=roots.mask(is_root),
        hidden=np.where(people.index.isin(archive.hidden.people), "yes", "no"),
    )
    is_unused = stored.table["pending"] & (stored.table["name"] == "") & (stored.table["id"] == "")
    return table[~is_unused].reset_index(names="person")


def _events(archive: OpenArchive) -> pd.DataFrame:
    """A row for each version that counts, and for each event that has only a decision."""
    held = held_events(archive.context.facts)
    rows = [
        {
            "number": version.info.number,
            "event": version.info.name,
            "start": str(version.info.start or ""),
            "speed": version.info.speed,
            "games": sum(version.lists.values()),
            "lists": "; ".join(map(month_name, version.lists)),
            "held": "yes" if version.info.number in held else "no",
            "file": relative(version.info.source.file, archive.settings.folder),
        }
        for version in archive.versions
    ]
    table = pd.DataFrame(rows, columns=["number", "event", "start", "speed", "games", "lists", "held", "file"])
    return table.sort_values("number", kind="stable")


def _games(archive: OpenArchive) -> pd.DataFrame:
    """A row for each game, from White's side where that is known, after all decisions."""
    records = records_up_to(archive, {speed: archive.published.months(speed)[-1] for speed in archive.replays})
    events, names = events_in(records), archive.people.table["name"]
    parts = []
    for replay, record in records:
        games = record.played.games
        games = games.assign(colour=agreed_colours(games))
        is_first = (games["colour"] == "w") | ((games["colour"] == "") & (games["person"] < games["other"]))
        games = games[is_first]
        parts.append(
            pd.DataFrame(
                {
                    "number": games["event"].map(events["number"]),
                    "event": games["event"].map(events["name"]),
                    "speed": replay.speed,
                    "month": month_name(record.month),
                    "date": [str(date.fromordinal(day)) if day else "" for day in games["day"]],
                    "round": games["round"].where(games["round"] > 0),
                    "person": games["person"],
                    "name": games["person"].map(names),
                    "colour": games["colour"].map({"w": "white"}).astype(object).fillna(""),
                    "opponent": games["other"],
                    "opponent_name": games["other"].map(names),
                    "result": games["outcome"].astype(object),
                    "left_out": in_words(games["left_out"]),
                }
            )
        )
    return pd.concat(parts, ignore_index=True).astype({"number": int})


def _lists(archive: OpenArchive) -> pd.DataFrame:
    """Every line of every revision, as it was published."""
    published = archive.published
    parts = [
        published.table(stored).assign(
            revision=stored.revision, person=list_rows(published.ledger, stored.id)["person"]
        )
        for stored in published.not_withdrawn
    ]
    table = pd.concat(parts, ignore_index=True)
    numbers = [key for key, column in LIST.items() if column.kind != "text" and key in table]
    return table.fillna("").assign(**{key: pd.to_numeric(table[key]) for key in numbers})


def _earlier_lists(archive: OpenArchive) -> pd.DataFrame:
    """A row for each rating on the lists before the opening, but for hidden players'."""
    people = archive.people.table
    rows = earlier_ratings(archive, ~people.index.isin(archive.hidden.people), archive.replays, in_full=False)
    return rows.join(people[["id", "name"]], on="person")[["speed", "month", "person", "id", "name", "rating"]]
