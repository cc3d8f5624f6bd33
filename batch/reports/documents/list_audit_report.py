"""What the comparison of a list with somebody else's says."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from batch.model.columns import (
    DOUBTFUL,
    EXPLAINED,
    LIST_DIFFERENCES,
    ONLY_OURS,
    ONLY_THEIRS,
    OTHER_INPUT,
    POSSIBLE,
    UNEXPLAINED,
)
from batch.model.list_results import ListAudit
from batch.reports.documents.cells import Lines, ReportTable, cell_texts
from batch.reports.documents.overviews import Overview
from batch.reports.documents.phrases import program_line, without_folders
from batch.reports.documents.published_tables import in_words, published
from batch.reports.formats.text_tables import filled_table
from batch.reports.words import say, words

_OF_BOTH = (EXPLAINED, POSSIBLE, OTHER_INPUT, UNEXPLAINED)
_OF_ONE = (DOUBTFUL, ONLY_THEIRS, ONLY_OURS)
_MOST_CAUSES, _MOST_LINES = 10, 40


def audit_table(audit: ListAudit) -> pd.DataFrame:
    return published("differences", audit.rows, LIST_DIFFERENCES)


def audit_overview(audit: ListAudit) -> Overview:
    table, verdicts = audit_table(audit), [*_counts(audit), *_common_causes(audit)]
    notes = [(say("health.note"), words(note)) for note in audit.notes]
    return Overview(
        name="differences",
        table=table,
        data={"compared": audit.compared, "differences": table},
        title=say("list-audit.title"),
        subtitle=_subtitle(audit),
        tables=lambda: _tables(audit),
        findings=notes,
        verdicts=verdicts,
        kind=_subtitle(audit),
        summary={
            say("health.findings"): verdicts,
            say("report.take-care"): notes,
            say("report.this-report"): [program_line()],
        },
        problems=without_folders(audit.problems) or None,
    )


def list_audit_lines(audit: ListAudit) -> Iterator[str]:
    """Yields the report for a terminal: the first rows of each table, and then the counts."""
    yield _subtitle(audit)
    for table in _tables(audit):
        if table.frame.empty:
            continue
        columns = [column for column in table.columns if column.key not in ("source", "also")]
        cells = {words(column.heading): cell_texts(column, table.frame[:_MOST_LINES]) for column in columns}
        yield ""
        yield from filled_table(cells, [words(column.heading) for column in columns if column.kind == "text"])
        if len(table.frame) > _MOST_LINES:
            yield say("list-audit.more-rows", rows=len(table.frame) - _MOST_LINES)
    for lines in (_common_causes(audit), _counts(audit)):
        if lines:
            yield ""
            yield from (f"{label}: {text}" for label, text in lines)
    yield from map(words, audit.notes)


def _subtitle(audit: ListAudit) -> str:
    title = say("rating-list.title", speed=audit.speed, month=audit.month)
    return say("list-audit.subtitle", title=title, against=audit.against)


def _verdict(verdict: str, part: str = "heading") -> str:
    return say(f"list-verdict.{verdict.replace(' ', '-')}.{part}")


def _counts(audit: ListAudit) -> Lines:
    """Returns how many ratings agree, and how many players have each verdict."""
    counts = Counter(audit.rows["verdict"])
    agreeing = audit.compared - sum(counts[verdict] for verdict in _OF_BOTH)
    lines = [(say("list-audit.ratings"), say("list-audit.agree", agreeing=agreeing, compared=audit.compared))]
    for verdict in (*_OF_BOTH, *_OF_ONE):
        if counts[verdict]:
            text = say("list-audit.count", players=counts[verdict], meaning=_verdict(verdict, "meaning"))
            lines.append((_verdict(verdict).capitalize(), text))
    return lines


def _common_causes(audit: ListAudit) -> Lines:
    """Returns the causes that explain several players, each with their number."""
    explained = audit.rows["causes"][audit.rows["verdict"] == EXPLAINED]
    common = Counter(cause for causes in explained for cause in causes).most_common(_MOST_CAUSES)
    return [(say("list-audit.players", players=players), words(cause)) for cause, players in common if players > 1]


def _tables(audit: ListAudit) -> list[ReportTable]:
    """Returns the ratings that differ, and the players who could not be compared."""
    rows = audit.rows.assign(**{key: in_words(audit.rows[key]).to_numpy() for key in ("cause", "also", "source")})
    is_of_both = rows["verdict"].isin(_OF_BOTH).to_numpy()
    rows["verdict"] = [_verdict(verdict) for verdict in rows["verdict"]]
    tables = []
    for code, part in (("list-audit.differing", rows[is_of_both]), ("list-audit.not-compared", rows[~is_of_both])):
        columns = [
            column
            for key, column in LIST_DIFFERENCES.items()
            if key not in ("speed", "month") and (part.empty or (part[key].notna() & (part[key] != "")).any())
        ]
        tables.append(ReportTable(say(code), columns, part))
    return tables
