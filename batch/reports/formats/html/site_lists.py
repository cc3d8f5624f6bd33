"""The site's pages of the rating lists, current and past."""

from collections.abc import Iterator

import pandas as pd

from batch.disk.site_folder import Pages
from batch.disk.stamps import stamp_of
from batch.model.columns import CORRECTIONS
from batch.model.list_results import Frozen, RatingList
from batch.reports.documents.cells import ReportTable
from batch.reports.documents.list_tables import list_columns, list_subtitle, list_title, list_warning, top_lists
from batch.reports.documents.published_tables import list_table
from batch.reports.documents.site_content import Site
from batch.reports.documents.worded import worded_list
from batch.reports.formats.csv_files import csv_file
from batch.reports.formats.html.site_exports import export_names
from batch.reports.formats.html.site_stamps import address_stamps
from batch.reports.formats.html.site_tables import ROWS_A_PAGE, paged, tables_page
from batch.reports.style import Style
from batch.reports.words import say, speaking
from batch.reports.words.languages import ENGLISH

_CORRECTED = [CORRECTIONS[key] for key in ("name", "published", "rating", "difference", "cause")]


def list_stem(month: str, speed: str) -> str:
    """The name of a month's list's files, without their ending."""
    return f"{month}-{speed}"


def _corrections(site: Site, month: str, speed: str) -> pd.DataFrame:
    rows = site.corrections
    return rows[(rows["month"] == month) & (rows["speed"] == speed)].set_index("person")


def monthly_lists(site: Site, style: Style, look: str) -> Iterator[Pages]:
    """Each published list's first page and CSV file. All pages of a large federation's past would fill any host."""
    links = address_stamps(site)
    for frozen in site.source.lists:
        yield _monthly_list(site, frozen, style, stamp_of(look, links[frozen.month]))


def _monthly_list(site: Site, frozen: Frozen, style: Style, look: str) -> Pages:
    stem = list_stem(frozen.month, frozen.speed)
    corrections = _corrections(site, frozen.month, frozen.speed).to_numpy().tolist() if len(site.corrections) else []
    stamp = stamp_of(look, frozen.digest, frozen.revision, corrections, site.source.hidden.people)

    def make(_: list[str]) -> Iterator[tuple[str, bytes]]:
        rating_list = frozen.read()
        yield from _pages(site, worded_list(rating_list, public=True), stem, style, most_players=ROWS_A_PAGE)
        with speaking(ENGLISH):
            table = csv_file(list_table(worded_list(rating_list, public=True)), "list")
        yield f"lists/{stem}.csv", table

    return Pages({f"lists/{stem}.html": stamp, f"lists/{stem}.csv": stamp}, make)


def current_list_pages(site: Site, rating_list: RatingList, style: Style) -> Iterator[tuple[str, bytes]]:
    """All the pages of a worded list, at an address that stays the same from month to month."""
    return _pages(site, rating_list, rating_list.speed, style, with_exports=style.arbiters_lists_on_site)


def _pages(
    site: Site,
    rating_list: RatingList,
    stem: str,
    style: Style,
    most_players: int | None = None,
    with_exports: bool = False,
) -> Iterator[tuple[str, bytes]]:
    """The list in pages. The first also has the corrections, the other top lists and the exports."""
    month, columns = f"{rating_list.month:%Y-%m}", list_columns(rating_list)
    listed = rating_list.players[rating_list.players["status"] != "dropped"]
    corrections = _corrections(site, month, rating_list.speed)
    for number, (name, rows, pages) in enumerate(paged(stem, listed[:most_players])):
        before = number * ROWS_A_PAGE
        heading = "site.list" if len(rows) == len(listed) else "site.list-places"
        tables = [ReportTable(say(heading, first=before + 1, last=before + len(rows)), columns, rows)]
        if number == 0:
            _, *other_top_lists = top_lists(rating_list)
            more = [ReportTable(say("site.corrections"), _CORRECTED, corrections), *other_top_lists]
            tables += [table for table in more if len(table.frame)]
        page = tables_page(
            style,
            list_title(rating_list),
            [table._replace(links={"name": site.links(table.frame.index, "../players/")}) for table in tables],
            subtitle=list_subtitle(rating_list),
            warning=list_warning(rating_list),
            remark=say("site.corrections-meaning") if len(corrections) else "",
            pages=pages,
            download=f"{list_stem(month, rating_list.speed)}.csv",
            exports=export_names(rating_list) if with_exports and number == 0 else {},
        )
        yield f"lists/{name}", page
