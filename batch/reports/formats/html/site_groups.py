"""The site's page for each club, region and age group on a current list."""

from collections.abc import Iterator

from batch.model.list_results import RatingList
from batch.reports.documents.cells import ReportTable
from batch.reports.documents.list_groups import group_tables
from batch.reports.documents.list_tables import list_columns, list_title
from batch.reports.documents.site_content import Site, addresses
from batch.reports.formats.html.render import render
from batch.reports.formats.html.site_tables import ROWS_A_PAGE, tables_page
from batch.reports.style import Style
from batch.reports.words import say, speaking
from batch.reports.words.languages import ENGLISH


def group_pages(site: Site, rating_list: RatingList, style: Style) -> Iterator[tuple[str, bytes]]:
    """A page for each group on a worded list, and then their index."""
    with speaking(ENGLISH):  # so that an age group's address is the same in every language
        english_names = [table.frame[table.columns[0].key].unique() for table in group_tables(rating_list, [])]
    title = list_title(rating_list)
    index: dict[str, dict[str, str]] = {}
    for table, names in zip(group_tables(rating_list, list_columns(rating_list)), english_names, strict=True):
        group, *columns = table.columns
        pages = addresses(f"{rating_list.speed} {group.key} {name}" for name in names)
        for page, (name, rows) in zip(pages, table.frame.groupby(group.key, sort=False), strict=True):
            members = ReportTable("", columns, rows).cut(ROWS_A_PAGE)
            members = members._replace(links={"name": site.links(members.frame.index, "../players/")})
            index.setdefault(table.heading, {})[page] = name
            yield f"lists/{page}", tables_page(style, name, [members], subtitle=title)
    if index:
        index_page = render("site/groups.html", style, "../", title=say("members.groups"), subtitle=title, index=index)
        yield f"lists/{rating_list.speed}-groups.html", index_page
