"""An event's page: standings, charts, crosstable, norms and a card for each player."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from batch.editions.titles import title_rules
from batch.model.columns import CHECKS, NORMS, PLAYERS, PROBLEMS
from batch.model.results import RatedEvent
from batch.reports.documents import layout, phrases
from batch.reports.documents.cells import cell_texts
from batch.reports.documents.crosstable import crosstable
from batch.reports.documents.tables import problems_table
from batch.reports.formats.html.charts import performance_chart, score_chart
from batch.reports.formats.html.render import render, table_rows
from batch.reports.style import Style
from batch.reports.words import words

_ON_A_PHONE = ("rank", "name", "rating", "points", "change")
_MINOR_IN_GAMES = ("colour", "difference", "difference_used", "source", "score")
_NOT_IN_GAMES = ("no", "name", "opponent_no", "counted", "rating", "k", "source_text")
_NOT_ON_CARDS = ("rank", "name", "title", "notes", "k_reason", "performance_games", "performance_score")


def event_page(rated: RatedEvent, style: Style) -> bytes:
    return render("event.html", style, **event_context(rated, style))


def event_context(rated: RatedEvent, style: Style) -> dict[str, Any]:
    """All that `event.html` needs. `rated` is `worded`."""
    players = rated.players.assign(link=[f"#player-{at + 1}" for at in rated.players.index])
    places, links = rated.edition.expected_places, {"name": players["link"].tolist()}
    standings = layout.standings_columns(rated)
    left = layout.filled_columns(PLAYERS, layout.CROSSTABLE, players)
    laid_out = crosstable(rated)
    opponent_links = players["link"].reindex(rated.games["opponent_position"]).fillna("").tolist()
    game_columns = [column for column in layout.game_columns(rated) if column.key not in _NOT_IN_GAMES]
    # Only a reason that says something: most games are simply played.
    games = rated.games.assign(reason=rated.games["reason"].mask(rated.games["is_plain"], ""))
    game_rows = table_rows(game_columns, games, {"opponent": opponent_links}, _MINOR_IN_GAMES, places)
    norms = rated.norms
    return {
        "title": rated.info.name,
        "subtitle": phrases.subtitle(rated.info),
        "warning": phrases.provisional(rated.assumed_k),
        "facts": phrases.event_facts(rated),
        "highlights": {label: text.replace("; ", "\n") for label, text in phrases.highlights(rated).items()},
        "players": players,
        "links": links,
        "places": places,
        "standings": standings,
        "minor": [column.key for column in standings if column.key not in _ON_A_PHONE],
        "score_chart": score_chart(players, places),
        "performance_chart": performance_chart(players),
        "crosstable": {
            "columns": left,
            "headings": laid_out.headings,
            "rows": zip(table_rows(left, players, links, ("rank", "title", "rating")), laid_out.lines, strict=True),
            "links": opponent_links,
            "key": laid_out.key,
        },
        "norms": None if norms is None else list(norms.itertuples()),
        "norm_columns": [NORMS[key] for key in layout.NORM_SUMMARY],
        "check_columns": CHECKS.values(),
        "norm_frame": norms,
        "norm_links": {} if norms is None else {"name": players["link"][norms["person"]].tolist()},
        "title_rules": title_rules(),
        "game_columns": game_columns,
        "minor_in_games": _MINOR_IN_GAMES,
        "cards": _cards(rated, players, game_rows),
        "method": rated.method,
        "problem_columns": list(PROBLEMS.values()),
        "problems": problems_table(phrases.without_folders(rated.problems)),
        "provenance": {} if style.public else phrases.provenance(rated),
    }


def _cards(rated: RatedEvent, players: pd.DataFrame, game_rows: list[Markup]) -> list[dict[str, Any]]:
    """A player who entered twice has one calculation, so the first entry's card has all the games."""
    described = {column.key: column for column in (*layout.player_columns(rated), *layout.performance_columns(rated))}
    places = rated.edition.expected_places
    texts = {key: cell_texts(column, players, places) for key, column in described.items()}
    figures = [(words(column.heading), texts[key]) for key, column in described.items() if key not in _NOT_ON_CARDS]
    games_of = rated.games.groupby("person").indices
    return [
        {
            "id": player.link[1:],
            "player": player,
            **{key: texts[key][line] for key in ("rank", "rating", "change")},
            "figures": [(heading, cells[line]) for heading, cells in figures if cells[line]],
            "games": [game_rows[at] for at in games_of.get(player.Index, ())],
        }
        for line, player in enumerate(
            players[["link", "name", "title", "working", "k_reason", "notes"]].fillna("").itertuples()
        )
    ]
