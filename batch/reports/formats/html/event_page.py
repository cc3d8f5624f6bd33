"""An event's report as a page: standings, charts, crosstable, norms and a card for each player."""

from collections.abc import Iterable
from typing import Any

from markupsafe import escape

from batch.reports.documents.cells import Links, ReportTable
from batch.reports.documents.crosstable_grid import Crosstable, GameCell
from batch.reports.documents.event_report import EventReport
from batch.reports.documents.player_cards import PlayerCards
from batch.reports.documents.printed_rows import dispensable
from batch.reports.formats.html.html_tables import body, table_classes, table_rows
from batch.reports.formats.html.render import render
from batch.reports.formats.html.svg_charts import performance_bars, score_dots
from batch.reports.style import Style

_ON_A_PHONE = ("rank", "name", "rating", "points", "change")  # of the standings
_MINOR_IN_CROSSTABLE = ("rank", "title", "rating")
_MINOR_IN_GAMES = ("round", "colour", "result", "difference", "difference_used", "source")
_MOST_UNPACKED = 1000  # players
_CHANGE_TAGS = {"+": "b", "−": "i"}  # the shortest markup, which the style sheet colours


def event_page(report: EventReport, style: Style) -> bytes:
    standings, cards = report.standings, report.cards()
    is_large = len(standings.frame) > _MOST_UNPACKED
    links = {"name": _card_links(standings.frame.index)}
    opponent_links = _card_links(report.games.frame["opponent_position"])
    return render(
        "event.html",
        style,
        report=report,
        title=report.title,
        subtitle=report.subtitle,
        warning=report.warning,
        is_large=is_large,
        links=links,
        links_by_person=_links_by_person,
        minor=[column.key for column in standings.columns if column.key not in _ON_A_PHONE],
        highlights=_highlights(report),
        crosstable=_crosstable(report.crosstable, links, None if is_large else opponent_links),
        cards=cards,
        card_games=_card_games(cards, opponent_links),
        game_classes=table_classes(cards.games.columns, [*_MINOR_IN_GAMES, *dispensable(cards.games.columns)]),
        **_charts(report),
    )


def _card_links(players: Iterable[int]) -> list[str]:
    """The address of each player's card; "" for the opponent in a bye."""
    return [f"#player-{player + 1}" if player >= 0 else "" for player in players]


def _links_by_person(table: ReportTable) -> Links:
    return {"name": _card_links(table.frame["person"])} if "person" in table.frame else {}


def _highlights(report: EventReport) -> list[tuple[str, str]]:
    """The highlights, with each item of a list on a line of its own."""
    if report.highlights is None:
        return []
    return [(label, text.replace("; ", "\n")) for label, text in report.highlights.lines]


def _charts(report: EventReport) -> dict[str, Any]:
    """What `charts.html` needs for each of the two charts, or None."""
    scores, performances = report.score_chart, report.performance_chart()
    charts: dict[str, Any] = {"score_chart": None, "performance_chart": None}
    if scores and len(scores.players):
        charts["score_chart"] = score_dots(scores, _card_links(scores.players.index))
    if performances:
        charts["performance_chart"] = performance_bars(performances)
    return charts


def _crosstable(crosstable: Crosstable, links: Links, opponent_links: list[str] | None) -> dict[str, Any]:
    """The table's classes and its rows. Each result leads to the opponent, if there are `opponent_links`."""
    columns = crosstable.players.columns
    rows = []
    for start, line in zip(table_rows(columns, crosstable.players.frame, links), crosstable.lines, strict=True):
        cells = ["<td>" + " ".join(_game(game, opponent_links) for game in games) for games in line]
        rows.append(start + "".join(cells))
    return {"classes": f"{table_classes(columns, _MINOR_IN_CROSSTABLE)} g{len(columns)}", "rows": body(rows)}


def _game(game: GameCell, opponent_links: list[str] | None) -> str:
    text = str(escape(game.text))
    if not game.counts:
        text = f"<em>{text}</em>"
    if game.change_text:
        tag = _CHANGE_TAGS.get(game.change_text[0], "small")
        text += f"<{tag}>{game.change_text}</{tag}>"
    if opponent_links and opponent_links[game.position]:
        return f'<a href="{opponent_links[game.position]}">{text}</a>'
    return text


def _card_games(cards: PlayerCards, opponent_links: list[str]) -> dict[int, str]:
    """By player, the rows of the games on the card."""
    rows = table_rows(cards.games.columns, cards.games.frame, {"opponent": opponent_links}, cards.places)
    return {card.player: body([rows[position] for position in card.games]) for card in cards.cards}
