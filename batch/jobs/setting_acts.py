"""The acts that change a workplace's settings, its lists and its members' tables. Each function raises Refusal."""

import os
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from batch.archive.given_lists import read_members
from batch.archive.settings import SETTINGS
from batch.disk.atomic import holds
from batch.disk.uploads import safe_name
from batch.inbox.file_search import files_within
from batch.jobs import remembered
from batch.jobs.acts import Act
from batch.jobs.folder_changes import FileChange, FolderChange, SettingChange
from batch.jobs.start import Start, further_opening
from batch.jobs.workplaces import Upload, Workplace, keep_one
from batch.model.list_results import MEMBERS
from batch.model.months import month_name
from batch.model.problems import Refusal, problem
from batch.readers.containers.file_bytes import read_bytes


def settings_act(place: Workplace, values: Mapping[str, Any], file: str = remembered.FILE.name) -> Act:
    """Returns the act that gives the keys of that settings file those values. None removes a key."""
    changes = [SettingChange.to(place.folder, file, key, value) for key, value in values.items()]
    return Act(place.folder, in_folder=[change for change in changes if change.value != change.earlier])


def start_rating_act(place: Workplace, rating: int | None) -> Act:
    """Returns the act that sets the start rating, or removes it. In an archive it holds from the first draft."""
    if place.is_archive:
        return settings_act(place, {"start_rating": rating}, SETTINGS)
    return settings_act(place, {"start-rating": rating})


def code_pages_act(place: Workplace, code_pages: tuple[str, ...]) -> Act:
    """Returns the act that sets them. With none, single events go by their language, and an archive keeps its own."""
    if place.is_archive:
        return settings_act(place, {"code_pages": list(code_pages)} if code_pages else {}, SETTINGS)
    return settings_act(place, {"code-pages": list(code_pages) or None})


def further_list_act(place: Workplace, start: Start, upload: Upload) -> Act:
    """Returns the act that adds a list of another speed, once its opening list has been read."""
    with TemporaryDirectory() as scratch:
        opening, data = further_opening(place.folder, replace(start, opening=keep_one(Path(scratch), upload)))
    name = _name_for(place.folder, opening.file, data)
    entry = {"opening": name, "month": month_name(opening.month)}
    changes: list[FolderChange] = [] if holds(place.folder / name, data) else [FileChange(name, data)]
    changes.append(SettingChange.to(place.folder, SETTINGS, f"lists.{start.speed}", entry))
    return Act(place.folder, in_folder=changes)


def members_act(place: Workplace, upload: Upload, month: int) -> Act:
    """Returns the act that adds a month's table of members, once it has been read and found to hold no games."""
    with TemporaryDirectory() as scratch:
        read_members(keep_one(Path(scratch), upload), month, place.reading(), cache=None)
    name = _name_for(place.folder, f"{MEMBERS}/{month_name(month)} {safe_name(upload[0])}", upload[1])
    is_there = holds(place.folder / name, upload[1])
    return Act(place.folder, in_folder=[] if is_there else [FileChange(name, upload[1])])


def members_removal_act(place: Workplace, name: str) -> Act:
    """Returns the act that sets a members' table aside. `name` is its path within the folder of members."""
    path = place.folder / MEMBERS / name
    if path not in (files_within(place.folder / MEMBERS) or ()):
        raise Refusal(problem("not-decided.later-act"))
    return Act(place.folder, in_folder=[FileChange(f"{MEMBERS}/{name}", read_bytes(path), is_removal=True)])


def _name_for(folder: Path, wanted: str, data: bytes) -> str:
    """Returns the wanted name, with a number if another file has it."""
    stem, ending = os.path.splitext(wanted)  # noqa: PTH122
    names = (wanted if number == 1 else f"{stem} ({number}){ending}" for number in count(1))
    return next(name for name in names if not os.path.lexists(folder / name) or holds(folder / name, data))
