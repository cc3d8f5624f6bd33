"""Starts an archive, or adds a list to one."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from batch.archive.listed import read_listed
from batch.archive.months import first_day
from batch.archive.settings import EVENTS, SETTINGS, Opening, Settings, is_archive, read_settings, with_list
from batch.disk.atomic import write_together
from batch.disk.lock import locked
from batch.editions.choice import edition_for, is_built_in
from batch.facts.layout import DEFAULT_NAME
from batch.facts.questions import start_workbook
from batch.model.problems import Problem, Refusal, problem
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
        raise Refusal(problem("archive-exists.list", folder, speed=speed))
    if differing := [key for key, value in chosen.items() if exists and getattr(settings, key) != value]:
        raise Refusal(problem("archive-exists.setting", folder, differing=differing[0], settings=SETTINGS))
    edition = edition_for(settings.rules, speed, first_day(month), None, folder if exists else Path())
    desk = open_desk(Options(facts=folder / DEFAULT_NAME, columns=columns))
    listed = read_listed(opening, speed, month, desk.reading, national=not edition.is_fide)
    problems = list(listed.problems)
    if low := int((listed.players["rating"] < edition.floor).sum()) * (edition.below_floor == "unrated"):
        problems.append(problem("below-floor.opening", opening, floor=edition.floor, players=low))

    kept = Opening(f"opening/{speed}{opening.suffix.lower()}", month)
    files = {folder / kept.file: read_bytes(opening)}
    if not exists and not is_built_in(settings.rules):
        files[folder / _OWN_RULES] = read_bytes(Path(settings.rules))
        settings = replace(settings, rules=_OWN_RULES)
    if taken := [path for path, data in files.items() if os.path.lexists(path) and read_bytes(path) != data]:
        raise Refusal(problem("archive-exists.name-taken", str(taken[0])))
    try:
        (folder / EVENTS).mkdir(parents=True, exist_ok=True)
    except OSError as fault:
        raise Refusal(problem("cannot-write.new-folder", folder, cause=fault.strerror)) from None
    with locked(folder):
        start_workbook(desk.facts, columns)
        if not (folder / ".gitignore").exists():
            # git keeps no empty folder.
            files |= {folder / ".gitignore": b".lock\n~$*\n", folder / EVENTS / ".keep": b""}
        write_together(files)
        # The settings come last, so that a run cut short leaves no archive without its list.
        write_together({folder / SETTINGS: with_list(settings, speed, kept)})
    return int(listed.players["rating"].notna().sum()), problems
