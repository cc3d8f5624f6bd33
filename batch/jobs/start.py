"""Starts an archive, or adds a list to one."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from batch.archive.listed import read_listed
from batch.archive.months import first_day
from batch.archive.placing import EVENTS
from batch.archive.settings import SETTINGS, Opening, Settings, is_archive, list_text, read_settings, settings_text
from batch.disk.atomic import write_together
from batch.disk.lock import locked
from batch.editions.choice import edition_for, is_built_in
from batch.facts.layout import DEFAULT_NAME
from batch.facts.writing import add_to_facts
from batch.model.problems import Problem, Refusal, count_of, problem
from batch.prepare.desk import Options, open_desk
from batch.readers.containers.content import read_bytes

_OWN_RULES = "rules.toml"


def start_archive(
    folder: Path, opening: Path, month: int, speed: str, chosen: dict[str, Any], columns: dict[str, str]
) -> tuple[int, list[Problem]]:
    """The number of rated players, and any warnings. `chosen` are settings, for a new archive only."""
    exists = is_archive(folder)
    settings = read_settings(folder) if exists else Settings(folder, {}, **chosen)
    if speed in settings.lists:
        hint = "Add another list with --speed, or start in a new folder."
        raise Refusal(problem("archive-exists", f"The archive has a {speed} list already.", str(folder), hint=hint))
    if differing := [key for key, value in chosen.items() if exists and getattr(settings, key) != value]:
        message = f"The archive exists, and `{differing[0]}` holds for all its lists."
        raise Refusal(problem("archive-exists", message, str(folder), hint=f"Change it in {SETTINGS}."))
    edition = edition_for(settings.rules, speed, first_day(month), None, folder if exists else Path())
    desk = open_desk(Options(facts=folder / DEFAULT_NAME, columns=columns))
    listed = read_listed(opening, speed, month, desk.reading, national=not edition.is_fide)
    problems = list(listed.problems)
    if low := int((listed.players["rating"] < edition.floor).sum()) * (edition.below_floor == "unrated"):
        message = (
            f"Rated below the floor of {edition.floor}, and so unrated from the next list: {count_of(low, 'player')}."
        )
        problems.append(
            problem("below-floor", message, str(opening), hint="For a list with a lower floor, use rules of your own.")
        )

    kept = Opening(f"opening/{speed}{opening.suffix.lower()}", month)
    files = {folder / kept.file: read_bytes(opening)}
    if not exists and not is_built_in(settings.rules):
        files[folder / _OWN_RULES] = read_bytes(Path(settings.rules))
        settings = replace(settings, rules=_OWN_RULES)
    if taken := [path for path, data in files.items() if os.path.lexists(path) and read_bytes(path) != data]:
        raise Refusal(
            problem("archive-exists", "Another file has this name already.", str(taken[0]), hint="Move it away.")
        )
    try:
        (folder / EVENTS).mkdir(parents=True, exist_ok=True)
    except OSError as fault:
        raise Refusal(problem("cannot-write", f"The folder cannot be made: {fault.strerror}.", str(folder))) from None
    with locked(folder):
        rows = [{"heading": heading, "means": means} for heading, means in columns.items()]
        add_to_facts(desk.facts.path, {"Columns": rows}, for_archive=True)
        if not (folder / ".gitignore").exists():
            # git keeps no empty folder.
            files |= {folder / ".gitignore": b".lock\n~$*\n", folder / EVENTS / ".keep": b""}
        write_together(files)
        # The settings come last, so that a run cut short leaves no archive without its list.
        before = (folder / SETTINGS).read_bytes() if exists else settings_text(settings).encode()
        write_together({folder / SETTINGS: before + list_text(speed, kept).encode()})
    return int(listed.players["rating"].notna().sum()), problems
