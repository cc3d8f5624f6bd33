"""The rating site: static pages for the lists, the events and the players."""

import json
from collections.abc import Collection
from datetime import date

from batch.disk.site_folder import Pages, ready
from batch.disk.stamps import stamp_of, stamp_of_program
from batch.model.columns import ON_SITE
from batch.model.list_results import Histories, Publication, RatingList
from batch.reports.documents.list_tables import list_title
from batch.reports.documents.site_content import Site, site_of
from batch.reports.documents.site_news import news
from batch.reports.documents.worded import worded_list
from batch.reports.formats.html import site_players
from batch.reports.formats.html.render import asset_files, render
from batch.reports.formats.html.site_events import event_indexes, event_pages
from batch.reports.formats.html.site_exports import export_pages
from batch.reports.formats.html.site_groups import group_pages
from batch.reports.formats.html.site_lists import current_list_pages, list_stem, monthly_lists
from batch.reports.formats.html.site_stamps import game_stamps
from batch.reports.formats.html.site_tables import MINOR
from batch.reports.style import Style
from batch.reports.words import say, spoken
from batch.reports.words.languages import language_of


def site_pages(source: Publication, newest: list[RatingList], style: Style) -> list[Pages]:
    """All the site's files, in the order of writing. `newest` has each speed's current list.

    The front page comes last, so that it never leads to a missing page.
    """
    site, look = site_of(source), _look(style, source.history)
    current = [worded_list(rating_list, public=True) for rating_list in newest]
    moved = {
        f"players/{old}": render("site/moved.html", style, "../", title=say("site.moved"), page=page)
        for old, page in site.moved.items()
    }
    lists: dict[str, bytes] = {}
    groups: dict[str, bytes] = {}
    for rating_list in current:
        lists.update(current_list_pages(site, rating_list, style))
        groups.update(group_pages(site, rating_list, style))
    front = {
        "players.js": _search_index(site, current),
        "about.html": _about(site, style),
        "index.html": _front_page(site, current, style, groups),
    }
    of_games = game_stamps(site)
    pages = [ready(asset_files(style) | moved), site_players.player_pages(site, style, look, of_games)]
    pages.append(event_pages(site, style, look, of_games))
    pages += monthly_lists(site, style, look)
    if style.arbiters_lists_on_site:
        pages += [export_pages(rating_list, "lists/") for rating_list in newest]
    return [*pages, ready(lists), ready(groups | dict(event_indexes(site, style)) | front)]


def _look(style: Style, history: Histories) -> str:
    """The stamp of what bears on every page: the release, heading and translation, the ages' year, the decimals."""
    language = language_of(spoken())
    heading = style.federation, style.logo.kind if style.logo else None
    translation = language.templates, language.terms
    return stamp_of(stamp_of_program(), heading, translation, date.today().year, history.decimals)


def _front_page(site: Site, current: list[RatingList], style: Style, groups: Collection[str]) -> bytes:
    front = [(list_title(rating_list), rating_list.speed, news(site, rating_list)) for rating_list in current]
    past = [
        (say("rating-list.title", speed=frozen.speed, month=frozen.month), list_stem(frozen.month, frozen.speed))
        for frozen in sorted(site.source.lists, key=lambda frozen: frozen.month, reverse=True)
    ]
    return render(
        "site/index.html", style, "", minor=MINOR, title=say("site.ratings"), front=front, past=past, groups=groups
    )


def _about(site: Site, style: Style) -> bytes:
    meanings = [(column.heading, column.meaning) for column in (*site_players.game_columns(site), ON_SITE["sum"])]
    return render("site/about.html", style, "", title=say("page.about"), meanings=meanings, methods=site.source.methods)


def _search_index(site: Site, current: list[RatingList]) -> bytes:
    """Each player's name, ID, page and rating on each list (0 for none), and a label for each list's ratings.

    It is a script and not JSON, so that it also works with no server.
    """
    people = site.people[site.people["page"] != ""]
    ratings = []
    for rating_list in current:
        listed = rating_list.players["rating"]
        ratings.append(listed[~listed.index.duplicated()].reindex(people.index).fillna(0).astype(int).tolist())
    labels = [say("site.rating", speed=rating_list.speed, rating="#") for rating_list in current]
    ids = site.source.history.people["id"][people.index]
    rows = sorted(zip(people["name"], ids, people["page"], *ratings, strict=True))
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
    return f"window.RATING_LABELS = {json.dumps(labels)};\nwindow.PLAYERS = [\n{lines}];\n".encode()
