"""The page of the members' tables: which there are, and their rows."""

from flask import Blueprint, abort, request

from batch.desk.pages import current_snapshot, page, place
from batch.desk.paging import Paging
from batch.jobs.list_months import unpublished_months
from batch.jobs.member_tables import member_tables
from batch.model.columns import LIST, OF_MEMBERS
from batch.model.months import month_name
from batch.reports.documents.cells import ReportTable
from batch.reports.documents.shown_columns import filled_columns

views = Blueprint("member_pages", __name__)
_SHOWN = ("name", "id", "fide_id", "born", "federation", "club", "region")


@views.get("/members")
def show() -> str:
    """Shows the tables, and the rows of the one that the address names."""
    if not place().is_archive:
        abort(404)
    snapshot, name = current_snapshot(), request.args.get("name")
    archive = snapshot.archive
    tables = member_tables(place().folder, archive)
    rows = next((table.rows for table in tables if table.name == name), None)
    opened, paging = None, None
    if rows is not None:
        paging = Paging.asked_for(len(rows))
        columns = filled_columns(LIST | OF_MEMBERS, _SHOWN, rows, frozenset(_SHOWN))
        opened = ReportTable(name or "", columns, rows.iloc[paging.rows])
    return page(
        "members.html",
        tables=[(table, "" if table.month is None else month_name(table.month)) for table in tables],
        opened=opened,
        paging=paging,
        months=[month_name(month) for month in unpublished_months(archive)] if archive else [],
        problems=[] if archive else snapshot.problems,
    )
