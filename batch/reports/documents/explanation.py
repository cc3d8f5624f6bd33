"""One player's figures in words that can be pasted into a reply. Nothing is calculated here."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from batch.editions.title_rules import title_rules
from batch.model.columns import CHECKS, PLAYERS, Column
from batch.model.edition import Edition
from batch.model.messages import Text
from batch.model.results import RatedEvent
from batch.reports.documents import phrases
from batch.reports.documents.printed_rows import rounding_remarks, steps_for_a_calculator, terms_that_vary
from batch.reports.documents.worded import worded
from batch.reports.formats.text_tables import aligned, filled_table, number_or_blank
from batch.reports.words import say, term, words

_WIDTH = 96
_LONGEST_ASSUMPTION = 250  # letters
_ABOUT_THE_EVENT = {"k-assumed", "matched-by-name", "later-title-rules", "encoding-guessed", "no-header"}
_SHORT_HEADINGS = {
    "opponent_rating": "explain.rating",
    "difference": "explain.difference",
    "difference_used": "explain.used",
}
_DIFFERENCES = ("difference", "difference_used")
_DECIMALS = {"whole": 0, "figure": 2, "fine": 6}  # by a column's kind


def paragraph(label: str, text: str) -> str:
    """The text wrapped to a letter's width, after its label if it has one."""
    return textwrap.fill(f"{label}: {text}" if label else text, _WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def explanation(rated: RatedEvent, position: int) -> str:
    """How a player's figures were reached. `position` is a label of `rated.players`."""
    method, rated = rated.method, worded(rated)
    info, person = rated.info, rated.players["person"][position]
    player = next(rated.players.loc[[person]].itertuples())
    who = "explain.who-with-id" if player.id else "explain.who"
    lines = [say(who, name=player.name, no=player.no, id=player.id, event=info.name), ""]
    lines.append(paragraph(say("explain.rules"), phrases.subtitle(info).replace(" · ", "; ") + "."))
    lines += start_lines(player, phrases.file_name(info) if len(info.files) == 1 else "")
    lines.append("")
    lines += event_game_lines(rated, person)
    if player.corrected:
        lines.append(paragraph(say("explain.corrected"), words(player.corrected)))
    lines.append("")
    lines += outcome_lines(player)
    lines += performance_lines(player)
    if rated.norms is not None:
        lines += _norm_lines(rated.norms[rated.norms["person"] == person])
    if assumptions := _assumptions(rated):
        lines += ["", paragraph(say("explain.assumed"), " ".join(assumptions))]
    lines += method_lines(method, rated.edition)
    return "\n".join(lines)


def method_lines(method: Mapping[str, Text], edition: Edition) -> Iterator[str]:
    """The steps of any rules but FIDE's, under which each line cites its article instead."""
    if edition.is_fide:
        return
    yield ""
    yield say("report.method")
    for step, text in {**method, **steps_for_a_calculator(edition)}.items():
        yield paragraph(say(step), words(text))


def _assumptions(rated: RatedEvent) -> list[str]:
    """Those that may bear on one player, and are short enough for a reply."""
    problems = [problem for problem in rated.problems if problem.is_assumption and problem.code not in _ABOUT_THE_EVENT]
    texts = [words(problem.message) for problem in problems]
    return [text for text in texts if len(text) < _LONGEST_ASSUMPTION]


def start_lines(player: Any, file: str = "") -> Iterator[str]:
    """The rating and K with which a row of `players` began, and where they come from."""
    if pd.isna(player.rating):
        yield say("explain.rating-none")
        return
    source = f"{file}, {player.rating_source}" if file and player.rating_in_file else player.rating_source
    code = "explain.rating-from" if source else "explain.rating-is"
    yield paragraph(say("explain.rating"), say(code, rating=player.rating, source=source))
    if pd.notna(player.k):
        yield paragraph("K", f"{number_or_blank(player.k, '{:g}')} ({player.k_reason}).")


def event_game_lines(rated: RatedEvent, person: int) -> Iterator[str]:
    """The `game_lines` of one player in a `worded` event, and what rounding does to their sum."""
    games = rated.games[rated.games["person"] == person]
    stated = rated.players.assign(rating=rated.players["start"])
    yield from game_lines(games, rated.edition.working_places, rated.opponent_columns, stated)
    for remark in rounding_remarks(games, ["person"]):
        yield paragraph("", remark)


def game_lines(
    games: pd.DataFrame, places: int, opponent_columns: Sequence[Column], stated: pd.DataFrame
) -> Iterator[str]:
    """A table of the games that count, then the remarks on them, then why the others do not count.

    `stated` has by person the `rating` and `k` that the text gives above the table.
    """
    rows = [dict(zip(games.columns, cells, strict=True)) for cells in games.to_numpy(object)]
    counted = [game for game in rows if game["counts"]]

    def figures(key: str, pattern: str) -> list[str]:
        return [number_or_blank(game[key], pattern) for game in counted]

    columns = {
        say("explain.round"): figures("round", "{:g}"),
        say("explain.opponent"): [game["opponent"] for game in counted],
    }
    has_own_column = {column.key for column in opponent_columns}
    short_headings = dict(_SHORT_HEADINGS)
    if "rating" in has_own_column:  # "Rating" alone would not say whose
        del short_headings["opponent_rating"]
    for column in opponent_columns:
        heading = say(short_headings[column.key]) if column.key in short_headings else words(column.heading)
        sign = "+" if column.key in _DIFFERENCES else ""
        columns[heading] = figures(column.key, f"{{:{sign}.{_DECIMALS[column.kind]}f}}")
    for key in (key for key in terms_that_vary(games, stated) if key not in has_own_column):
        columns[say("working.own-rating") if key == "rating" else "K"] = figures(key, "{:g}")
    columns |= {
        say("explain.score"): [phrases.halves(game["score"]) for game in counted],
        say("explain.expected"): figures("expected", f"{{:.{places}f}}"),
        say("explain.change"): [number_or_blank(float(np.round(game["change"], 2)), "{:+.2f}") for game in counted],
        say("explain.source"): [game["source"] for game in counted],
    }
    table = filled_table(columns, left=(say("explain.opponent"), say("explain.source")))
    yield from (f"  {line}" for line in table)
    if not table:
        yield say("explain.no-game")
    for game in counted:
        if game["remark"]:
            yield paragraph("", f"{_game_name(game)}: {game['remark']}.")
    for game in rows:
        if not game["counts"]:
            why = say("explain.not-counted", game=_game_name(game), result=game["result"], reason=game["reason"])
            yield paragraph("", why)


def _game_name(game: dict[str, Any]) -> str:
    which = say("crosstable.round", number=int(game["round"])) if pd.notna(game["round"]) else say("explain.game")
    return say("explain.against", which=which, opponent=game["opponent"]) if game["opponent"] else which


def outcome_lines(player: Any) -> Iterator[str]:
    """The change written out, and the new rating."""
    if player.working:
        label = say("explain.change" if pd.notna(player.rating) else "explain.first-rating")
        yield paragraph(label, player.working)
    if pd.notna(player.change_at_k40) and player.change_at_k40 != player.change:
        yield paragraph(say("explain.provisional"), say("explain.assumed-change", change_at_k40=player.change_at_k40))
    if pd.notna(player.new_rating) and player.games:
        yield paragraph(say("explain.new-rating"), say("explain.if-only-event", new_rating=player.new_rating))
    if player.notes:
        yield paragraph(say("explain.note"), player.notes)


def performance_lines(player: Any) -> Iterator[str]:
    """The performance by each method, if the player has one."""
    if pd.isna(player.performance):
        return
    exact = number_or_blank(player.performance_exact)
    if exact:
        exact = say("explain.standard-error", exact=exact, error=player.performance_error)
    others = {
        say("explain.linear"): number_or_blank(player.performance_linear),
        say("explain.exact"): exact,
        say("explain.own-rating"): number_or_blank(player.performance_own),
        words(PLAYERS["ptp"].heading): number_or_blank(player.ptp),
    }
    text = say(
        "explain.performance-is",
        figure=phrases.performance(player),
        score=phrases.halves(player.performance_score),
        games=player.performance_games,
        average=player.opponent_average,
        dp=player.dp,
        others=[f"{method} {figure}" for method, figure in others.items() if figure],
    )
    yield paragraph(say("explain.performance"), text)


def _norm_lines(norms: pd.DataFrame) -> Iterator[str]:
    marks = {True: say("explain.met"), False: say("explain.not-met"), None: say("norm.unknown")}
    header = [*(words(CHECKS[key].heading) for key in ("what", "article", "needed", "reached")), ""]
    for norm in norms.itertuples():
        verdict = f"{term(norm.verdict)}. {norm.reason} {norm.lifted}".strip()
        yield ""
        yield paragraph(say("explain.norm", norm=norm.norm), verdict)
        rows = [(check.what, check.article, check.needed, check.reached, marks[check.met]) for check in norm.checks]
        yield from (f"  {line}" for line in aligned([header, *rows], left=range(len(header))))
    if (norms["verdict"] != "missed").any():
        yield ""
        yield paragraph(say("explain.to-confirm"), " ".join(map(term, title_rules().to_confirm)))
