"""One player's figures in words that can be pasted into a reply. Nothing is calculated here."""

import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from batch.editions.titles import title_rules
from batch.model.problems import count_of
from batch.model.results import RatedEvent
from batch.reports.documents import phrases
from batch.reports.formats.terminal import aligned, shown

_WIDTH = 96
_ABOUT_THE_EVENT = {"k-assumed", "matched-by-name", "later-title-rules", "encoding-guessed", "no-header"}


def paragraph(label: str, text: str) -> str:
    return textwrap.fill(f"{label}: {text}" if label else text, _WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def explanation(rated: RatedEvent, position: int) -> str:
    """`position` is a label of `rated.players`."""
    person = rated.players["person"][position]
    player = next(rated.players.loc[[person]].itertuples())
    games = rated.games[rated.games["person"] == person]
    info = rated.info
    lines = [
        f"{player.name} (no. {player.no}{f', ID {player.id}' if player.id else ''}) in {info.name}",
        "",
        paragraph("Rules", phrases.subtitle(rated).replace(" · ", "; ") + "."),
        *start_lines(player, Path(info.source.file).name),
        "",
        *game_lines(games, rated.edition.expected_places),
        "",
        *outcome_lines(player, rated),
        *performance_lines(player),
    ]
    if rated.norms is not None:
        lines += _norm_lines(rated.norms[rated.norms["person"] == person])
    assumed = [
        found.message
        for found in phrases.assumptions(rated)
        if found.code not in _ABOUT_THE_EVENT and len(found.message) < 250
    ]
    return "\n".join([*lines, *(["", paragraph("Assumed", " ".join(assumed))] if assumed else [])])


def start_lines(player: Any, file: str = "") -> Iterator[str]:
    if pd.isna(player.rating):
        yield "Rating: none; the player is unrated."
        return
    source = player.rating_source
    in_file = file and not player.settled and not source.startswith("the ")
    yield paragraph(
        "Rating",
        f"{player.rating:g}" + (f", from {file}, {source}." if in_file else f", from {source}." if source else "."),
    )
    if pd.notna(player.k):
        yield paragraph("K", f"{player.k:.4g} ({player.k_reason}).")


def game_lines(games: pd.DataFrame, places: int) -> Iterator[str]:
    counted = games[games["counts"]]
    columns: dict[str, Iterable[str]] = {
        "Round": map(shown, counted["round"]),
        "Opponent": counted["opponent"],
        "Rating": (shown(value, "{:.0f}") for value in counted["opponent_rating"]),
        "Difference": (shown(value, "{:+.0f}") for value in counted["difference"]),
        "Used": (shown(value, "{:+.0f}") for value in counted["difference_used"]),
        "Score": map(phrases.halves, counted["score"]),
        "Expected": (shown(value, f"{{:.{places}f}}") for value in counted["expected"]),
        "Change": (shown(value, "{:+.2f}") for value in counted["change"]),
        "Source": counted["source"],
    }
    filled = {heading: cells for heading, values in columns.items() if any(cells := list(values))}
    if filled:
        left = [place for place, heading in enumerate(filled) if heading in ("Opponent", "Source")]
        yield from (f"  {line}" for line in aligned([list(filled), *zip(*filled.values(), strict=True)], left))
    else:
        yield "No game counts."
    for game in counted[counted["reason"].str.startswith("played; ")].itertuples():
        yield paragraph("", f"{_which(game)}: {game.reason.removeprefix('played; ')}.")
    for game in games[~games["counts"]].itertuples():
        yield paragraph("", f"{_which(game)} ({game.result}) does not count: {game.reason}.")


def _which(game: Any) -> str:
    against = f" against {game.opponent}" if game.opponent else ""
    return (f"Round {game.round:g}" if pd.notna(game.round) else "The game") + against


def outcome_lines(player: Any, rated: RatedEvent) -> Iterator[str]:
    if player.working:
        yield paragraph("Change" if pd.notna(player.rating) else "First rating", player.working)
    if pd.notna(player.change_at_k40) and player.change_at_k40 != player.change:
        yield paragraph("Provisional", f"K is assumed. At K 40 the change would be {player.change_at_k40:+.2f}.")
    if pd.notna(player.new_rating) and player.games:
        yield paragraph("New rating", f"{player.new_rating:g}, if this is the player's only event of the period.")
    if player.notes:
        yield paragraph("Note", player.notes)


def performance_lines(player: Any) -> Iterator[str]:
    if pd.isna(player.performance):
        return
    others = {
        "linear": shown(player.performance_linear),
        "exact": shown(player.performance_exact)
        and f"{player.performance_exact:g} (standard error {player.performance_error:g})",
        "on own rating": shown(player.performance_own),
        "PTP": shown(player.ptp),
    }
    yield paragraph(
        "Performance",
        f"{player.performance_bound} {player.performance:g}".strip()
        + f", from {phrases.halves(player.performance_score)} in {count_of(player.performance_games, 'game')} "
        f"against an average of {player.opponent_average:g} (dp {player.dp:+g}). By other methods: "
        + ", ".join(f"{name} {figure}" for name, figure in others.items() if figure)
        + ".",
    )


def _norm_lines(norms: pd.DataFrame) -> Iterator[str]:
    marks = {True: "met", False: "NOT MET", None: "unknown"}
    for norm in norms.itertuples():
        lifted = f" The lowest opponent's {norm.lifted} (art. 1.4.6)." if norm.lifted else ""
        yield ""
        yield paragraph(f"{norm.norm} norm", f"{norm.verdict}. {norm.reason}{lifted}")
        rows = [(check.what, check.article, check.needed, check.reached, marks[check.met]) for check in norm.checks]
        yield from (
            f"  {line}" for line in aligned([("Requirement", "Article", "Needed", "Reached", ""), *rows], range(5))
        )
    if (norms["verdict"] != "missed").any():
        yield ""
        yield paragraph("For the officer to confirm", " ".join(title_rules().to_confirm))
