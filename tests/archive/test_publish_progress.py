"""`publish` tells how far each of its stages is."""

from pathlib import Path

from archives import archive, event

from batch.jobs.lists import Choice
from batch.jobs.publish import publish
from batch.reports.style import Style


def test_each_stage_counts_from_one_to_its_total():
    archive("ID,Name,Rating,K\n1,Ann Ash,2000,20\n2,Bo Birch,2000,20\n")
    event("January", "2025-01-10", "Ann Ash,Bo Birch,1-0")
    event("February", "2025-02-10", "Bo Birch,Ann Ash,1-0")
    told = {}

    def note(stage, done, total):
        told.setdefault(stage, []).append((done, total))

    publish(Path("archive"), None, Choice(), Path("reports"), Style(), progress=note)
    pages = len([path for path in Path("reports/site").rglob("[!.]*") if path.is_file()])
    totals = {"reading": 2, "rating": 3, "lists": 3, "site": pages}  # the lists of January, February and March
    assert list(told) == list(totals)
    assert told == {stage: [(done + 1, total) for done in range(total)] for stage, total in totals.items()}
