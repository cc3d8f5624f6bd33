"""A sheet for each norm that is achieved or still open, with the facts of FIDE's certificate IT1."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from batch.editions.titles import title_rules
from batch.model.columns import CHECKS, GAMES, PLAYERS, SHOWN
from batch.model.messages import sentences
from batch.model.results import RatedEvent
from batch.reports.documents import phrases
from batch.reports.documents.layout import filled_columns
from batch.reports.formats.pdf.document import Item, note, pairs, part, table
from batch.reports.words import say, words

_OF_OPPONENTS = ("id", "federation", "title")
_GAME_KEYS = ("round", "opponent", *_OF_OPPONENTS, "opponent_rating", "result", "kept")
_MET = {True: "report.yes", False: "report.failed", None: "norm.unknown"}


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
        kept=[say("report.yes" if counts else "report.no") for counts in kept],
    )
    checks = pd.DataFrame([check._replace(met=say(_MET[check.met])) for check in norm.checks])
    unrated = say("pdf.unrated-opponent") if games["opponent_rating"][kept].isna().any() else ""
    rules = title_rules()
    items = [
        pairs("", _facts(rated, norm, opponents[kept]).items(), across=2),
        table(say("pdf.games"), filled_columns(PLAYERS | GAMES | SHOWN, _GAME_KEYS, games), games),
        note(words(sentences([norm.reason, norm.lifted, unrated]))),
        table(say("pdf.requirements"), list(CHECKS.values()), checks),
        note(say("pdf.confirmed-under", title=rules.title, to_confirm=rules.to_confirm)),
        pairs("", [(say("pdf.arbiter-signature"), ""), (say("pdf.federation-signature"), "")], across=2),
    ]
    return part(
        items,
        say("pdf.norm", norm=norm.norm, name=norm.name),
        say("pdf.facts-fide"),
        "" if norm.verdict == "achieved" else say("pdf.not-confirmed", reason=norm.reason),
    )


def _facts(rated: RatedEvent, norm: Any, opponents: pd.DataFrame) -> dict[str, str]:
    """What is unknown or only assumed is left empty, to be filled in by hand."""
    info, player = rated.info, rated.players.loc[norm.person]
    federations = opponents["federation"]
    known = (federations != "").all()
    titles = opponents["title"][opponents["title"] != ""].value_counts().sort_index()
    rounds = info.rounds or rated.games["round"].max()
    return {
        say("pdf.player"): norm.name,
        say("pdf.event"): info.name,
        say("pdf.fide-id"): player["id"],
        say("pdf.dates"): "" if info.date_is_assumed else phrases.dates(info),
        say("pdf.federation"): player["federation"],
        say("pdf.place"): ", ".join(filter(None, (info.place, info.federation))),
        say("pdf.sex"): player["sex"],
        say("pdf.chief-arbiter"): info.arbiter,
        say("pdf.year-birth"): f"{player['born']:g}" if pd.notna(player["born"]) else "",
        say("pdf.time-control"): info.time_control,
        say("pdf.games-counted"): str(norm.games),
        say("pdf.rounds"): f"{rounds:g}" if pd.notna(rounds) else "",
        say("pdf.score"): phrases.halves(norm.score),
        say("pdf.pairing-system"): "",
        say("pdf.opponents-average"): f"{norm.opponent_average:g}",
        say("pdf.rated-opponents"): str(opponents["rating"].notna().sum()),
        say("pdf.performance"): f"{norm.performance:g}",
        say("pdf.other-federations"): str((federations != player["federation"]).sum())
        if known and player["federation"]
        else "",
        say("pdf.opponents-titles"): ", ".join(f"{count} {title}" for title, count in titles.items()),
        say("pdf.host-federation"): str((federations == info.federation).sum()) if known and info.federation else "",
    }
