"""The page of a report that is mostly tables."""

from batch.reports.documents.overviews import Overview
from batch.reports.formats.html.render import render
from batch.reports.style import Style

_MINOR = frozenset((
    "id", "federation", "file", "title", "events", "score", "expected", "born", "previous", "k", "k_reason", "end",
    "change_at_k40", "rules", "basis", "assumed_k", "needed", "fide_id", "club", "region",
))  # fmt: skip


def overview_page(report: Overview, style: Style) -> bytes:
    shown = report.filled_tables()
    speeds = {speed for table in shown for speed in table.frame.get("speed", ())}
    minor = _MINOR | ({"speed"} if len(speeds) < 2 else set()) | ({"games"} if report.name == "period" else set())
    return render("tables.html", style, None, **vars(report), shown=shown, minor=minor)
