"""The site's page for each event, and their indexes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from batch.disk.site_folder import Pages
from batch.disk.stamps import stamp_of
from batch.model.list_results import in_order_of_play
from batch.reports.documents.site_content import Site
from batch.reports.documents.site_event_parts import part_notices
from batch.reports.documents.site_event_tables import events_index, site_events, site_norms
from batch.reports.formats.html.site_tables import MINOR, paged, tables_page
from batch.reports.style import Style
from batch.reports.words import say

_SIDES_AT_ONCE = 50_000


def event_indexes(site: Site, style: Style) -> Iterator[tuple[str, bytes]]:
    """The index of all events; and for a name that several events have, an index of those at its address."""
    recent = site.events.sort_values(["month", "start"], ascending=False, kind="stable")
    for name, rows, pages in paged("index", recent):
        yield f"events/{name}", tables_page(style, say("site.events"), [events_index("", rows)], pages=pages)
    for stem, alike in recent[recent["stem"].duplicated(keep=False)].groupby("stem"):
        page = tables_page(style, alike["event"].iloc[0], [events_index("", alike)], subtitle=say("site.alike"))
        yield f"events/{stem}.html", page


def event_pages(site: Site, style: Style, look: str, of_games: np.ndarray) -> Pages:
    """A page for each event on each list. `look` stamps what bears on every page, and `of_games` each game."""
    of_events = np.zeros(len(site.events), dtype=np.uint64)
    np.add.at(of_events, site.games["event"], of_games)
    events = {f"events/{event.page}": event for event in site.events.itertuples()}
    notices = part_notices(site.events)
    norms = dict(iter(site.judged_norms.groupby("at")))
    of_norms = {at: stamp_of(rows.drop(columns=["at", "person"]).to_numpy().tolist()) for at, rows in norms.items()}

    def make(names: list[str]) -> Iterator[tuple[str, bytes]]:
        wanted = pd.Series([events[name].Index for name in names], names)
        sides_so_far = wanted.map(site.games["event"].value_counts()).cumsum()
        for _, some in wanted.groupby(sides_so_far // _SIDES_AT_ONCE):
            yield from make_together(list(some.index), in_order_of_play(site.games[site.games["event"].isin(some)]))

    def make_together(names: list[str], sides: pd.DataFrame) -> Iterator[tuple[str, bytes]]:
        chosen = [events[name] for name in names]
        dated = set(sides.loc[sides["round"].isna(), "event"])
        for name, event, content in zip(names, chosen, site_events(site, chosen, sides), strict=True):
            page = tables_page(
                style,
                content.title,
                content.tables,
                subtitle=content.subtitle,
                remark=content.remark,
                part=notices.get(event.Index),
                norms=site_norms(site, event, norms[event.at]) if event.at in norms else None,
                minor=(*MINOR, "when") if event.Index in dated else MINOR,  # a date is too wide for a phone
                places=site.source.history.decimals,
            )
            yield name, page

    stamps = {}
    for name, event in events.items():
        shown = (event.place, event.start, notices.get(event.Index), of_norms.get(event.at))
        stamps[name] = stamp_of(look, int(of_events[event.Index]), *shown)
    return Pages(stamps, make)
