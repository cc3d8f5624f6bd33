"""An event's page: standings, charts, crosstable, norms and a card for each player."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from batch.editions.titles import title_rules
from batch.model.columns import NORMS, PLAYERS, PROBLEMS, problems_table
from batch.model.results import RatedEvent
from batch.reports.documents import layout, phrases
from batch.reports.documents.cells import MARKS, cell_texts
from batch.reports.documents.crosstable import crosstable_key, crosstable_lines
from batch.reports.formats.html.charts import performance_chart, score_chart
from batch.reports.formats.html.render import render, table_rows
from batch.reports.style import Style

_ON_A_PHONE = ("rank", "name", "rating", "points", "change")
_MINOR_IN_GAMES = ("colour", "difference", "difference_used", "source", "score")
_NOT_IN_GAMES = ("no", "name", "opponent_no", "counted", "rating", "k", "source_text")
_NOT_ON_CARDS = ("rank", "name", "title", "notes", "k_reason", "performance_games", "performance_score")


def event_page(rated: RatedEvent, style: Style) -> bytes:
    return render("event.html", style, **event_context(rated, style))


def event_context(rated: RatedEvent, style: Style) -> dict[str, Any]:
    """All that `event.html` needs. For a public page, `rated` has been through `public_event`."""
    players = rated.players.assign(link=[f"#player-{at + 1}" for at in rated.players.index])
    places, links = rated.edition.expected_places, {"name": players["link"].tolist()}
    standings = layout.standings_columns(rated)
    left = layout.filled_columns(PLAYERS, layout.CROSSTABLE, players)
    headings, lines = crosstable_lines(rated)
    opponent_links = players["link"].reindex(rated.games["opponent_position"]).fillna("").tolist()
    game_columns = [column for column in layout.game_columns(rated) if column.key not in _NOT_IN_GAMES]
    # Only a reason that says something: most games are simply played.
    games = rated.games.assign(reason=rated.games["reason"].replace("played against a rated opponent", ""))
    game_rows = table_rows(game_columns, games, {"opponent": opponent_links}, _MINOR_IN_GAMES, places)
    norms = rated.norms
    return {
        "title": rated.info.name,
        "subtitle": phrases.subtitle(rated),
        "warning": phrases.provisional(rated.assumed_k),
        "facts": phrases.event_facts(rated),
        "highlights": {label: text.replace("; ", "\n") for label, text in phrases.highlights(rated).items()},
        "players": players,
        "links": links,
        "places": places,
        "standings": standings,
        "minor": [column.key for column in standings if column.key not in _ON_A_PHONE],
        "marks": MARKS,
        "score_chart": score_chart(players, places),
        "performance_chart": performance_chart(players),
        "crosstable": {
            "columns": left,
            "headings": headings,
            "rows": zip(table_rows(left, players, links, ("rank", "title", "rating")), lines, strict=True),
            "links": opponent_links,
            "key": crosstable_key(rated),
        },
        "norms": None if norms is None else list(norms.itertuples()),
        "norm_columns": [NORMS[key] for key in layout.NORM_SUMMARY],
        "norm_frame": norms,
        "norm_links": {} if norms is None else {"name": players["link"][norms["person"]].tolist()},
        "no_norms": phrases.NO_NORMS,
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
    figures = [(column.heading, texts[key]) for key, column in described.items() if key not in _NOT_ON_CARDS]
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
