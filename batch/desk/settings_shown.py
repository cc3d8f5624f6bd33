"""What Settings says of an archive beyond its files of settings: who is hidden, the next ID, and the default Ks."""

from contextlib import suppress
from typing import Any

from flask import g

from batch.archive.calendars import current_rules
from batch.archive.given_ids import unused_ids
from batch.archive.settings import Settings
from batch.desk.pages import facts
from batch.facts.keys import Cells, cells_of
from batch.facts.privacy import rows_hiding_by_name, rows_hiding_minors
from batch.jobs.player_search import label_of, person_with
from batch.model.event import SPEEDS
from batch.model.problems import Refusal


def in_force(settings: Settings) -> dict[str, Any]:
    """Returns those facts for the template. It needs no snapshot, since Settings must open in a stopped archive."""
    archive = g.snapshot.archive if g.snapshot else None
    default_ks = {}
    with suppress(Refusal):  # the other pages report a faulty file of rules
        speeds = (archive.settings if archive else settings).speeds or SPEEDS[:1]
        default_ks = {speed: current_rules(settings, facts(), speed).default_k for speed in speeds}
    return {
        "hiding_minors": [cells_of(row) for row in rows_hiding_minors(facts())],
        "hidden": [_with_label(cells_of(row)) for row in rows_hiding_by_name(facts())],
        "next_id": next(unused_ids(archive)) if archive and archive.settings.id_pattern else "",
        "default_ks": default_ks,
        "k_files": [cells_of(row) for row in facts().rows("Defaults") if row["k_file"]],
    }


def _with_label(cells: Cells) -> tuple[Cells, str]:
    """Returns a row that hides somebody, with their label; "" unless it names just one known player."""
    person = person_with(g.snapshot, cells["player"]) if g.snapshot else None
    return cells, "" if person is None else label_of(g.snapshot, person)
