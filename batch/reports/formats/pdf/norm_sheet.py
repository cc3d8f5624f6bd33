"""A sheet for each norm that is achieved or still open, with the facts of FIDE's certificate IT1."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from batch.editions.titles import title_rules
from batch.model.columns import GAMES, PLAYERS, Column
from batch.model.event import date_is_assumed
from batch.model.results import RatedEvent
from batch.reports.documents import phrases
from batch.reports.documents.layout import filled_columns
from batch.reports.formats.pdf.document import Item, note, pairs, part, table

_OF_OPPONENTS = ("id", "federation", "title")
_GAME_KEYS = ("round", "opponent", *_OF_OPPONENTS, "opponent_rating", "result", "kept")
_KEPT = Column("kept", "Counts for the norm", "text", 8, "")
_CHECK_COLUMNS = [
    Column(key, heading, "text", 40, "")
    for key, heading in (
        ("what", "Requirement"), ("article", "Article"), ("needed", "Needed"),
        ("reached", "Reached"), ("met", "Met"),
    )
]  # fmt: skip
_MET = {True: "yes", False: "NO", None: "unknown"}


def norm_sheets(rated: RatedEvent) -> Iterator[Item]:
    for norm in () if rated.norms is None else rated.norms.itertuples():
        if norm.verdict != "missed":
            yield _sheet(rated, norm)


def _sheet(rated: RatedEvent, norm: Any) -> Item:
    games = rated.games[rated.games["person"] == norm.person]
    opponents = rated.players.reindex(games["opponent_position"])
    kept = games.index.isin(norm.kept)
    games = games.assign(
        **{key: opponents[key].fillna("").to_numpy() for key in _OF_OPPONENTS},
        kept=["yes" if counts else "no" for counts in kept],
    )
    checks = pd.DataFrame([check._replace(met=_MET[check.met]) for check in norm.checks])
    lifted = f" The lowest opponent's {norm.lifted} (art. 1.4.6)." if norm.lifted else ""
    unrated = " An unrated opponent counts as 1400." if games["opponent_rating"][kept].isna().any() else ""
    rules = title_rules()
    items = [
        pairs("", _facts(rated, norm, opponents[kept]).items(), across=2),
        table("Games", filled_columns(PLAYERS | GAMES | {"kept": _KEPT}, _GAME_KEYS, games), games),
        note(norm.reason + lifted + unrated),
        table("Requirements", _CHECK_COLUMNS, checks),
        note(f"To be confirmed under the {rules.title}: {' '.join(rules.to_confirm)}"),
        pairs("", [("Chief arbiter's signature", ""), ("Federation's signature", "")], across=2),
    ]
    return part(
        items,
        f"{norm.norm} norm: {norm.name}",
        "The facts for FIDE's certificate of title result (IT1). This sheet is not the certificate.",
        "" if norm.verdict == "achieved" else f"NOT CONFIRMED. {norm.reason}",
    )


def _facts(rated: RatedEvent, norm: Any, opponents: pd.DataFrame) -> dict[str, str]:
    """What is unknown or only assumed is left empty, to be filled in by hand."""
    info, player = rated.info, rated.players.loc[norm.person]
    federations = opponents["federation"]
    known = (federations != "").all()
    titles = opponents["title"][opponents["title"] != ""].value_counts().sort_index()
    rounds = info.rounds or rated.games["round"].max()
    return {
        "Player": norm.name,
        "Event": info.name,
        "FIDE ID": player["id"],
        "Dates": "" if date_is_assumed(info) else phrases.dates(info),
        "Federation": player["federation"],
        "Place": ", ".join(filter(None, (info.place, info.federation))),
        "Sex": player["sex"],
        "Chief arbiter": info.arbiter,
        "Year of birth": f"{player['born']:g}" if pd.notna(player["born"]) else "",
        "Time control": info.time_control,
        "Games counted": str(norm.games),
        "Rounds": f"{rounds:g}" if pd.notna(rounds) else "",
        "Score": phrases.halves(norm.score),
        "Pairing system": "",
        "Opponents' average": f"{norm.opponent_average:g}",
        "Rated opponents": str(opponents["rating"].notna().sum()),
        "Performance": f"{norm.performance:g}",
        "From other federations": str((federations != player["federation"]).sum())
        if known and player["federation"]
        else "",
        "Opponents' titles": ", ".join(f"{count} {title}" for title, count in titles.items()),
        "From the host federation": str((federations == info.federation).sum()) if known and info.federation else "",
    }
