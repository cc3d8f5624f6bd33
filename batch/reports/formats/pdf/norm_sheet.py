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
from batch.reports.formats.terminal import shown
from batch.reports.words import labelled, say, words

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
        note(say("pdf.to-confirm", title=rules.title, to_confirm=rules.to_confirm)),
        pairs("", [(say("pdf.arbiter-signature"), ""), (say("pdf.federation-signature"), "")], across=2),
    ]
    warning = "" if norm.verdict == "achieved" else say("pdf.not-confirmed", reason=norm.reason)
    return part(items, say("pdf.norm", norm=norm.norm, name=norm.name), say("pdf.not-the-certificate"), warning)


def _facts(rated: RatedEvent, norm: Any, opponents: pd.DataFrame) -> dict[str, str]:
    """What is unknown or only assumed is left empty, to be filled in by hand. Two stand on a line."""
    info, player = rated.info, rated.players.loc[norm.person]
    federations, own, host = opponents["federation"], player["federation"], info.federation
    known = (federations != "").all()
    titles = opponents["title"][opponents["title"] != ""].value_counts().sort_index()
    return labelled(
        "pdf",
        player=norm.name, event=info.name,
        fide_id=player["id"], dates="" if info.date_is_assumed else phrases.dates(info),
        federation=own, place=", ".join(filter(None, (info.place, host))),
        sex=player["sex"], chief_arbiter=info.arbiter,
        born=shown(player["born"]), time_control=info.time_control,
        games_counted=str(norm.games), rounds=shown(info.rounds or rated.games["round"].max()),
        score=phrases.halves(norm.score), pairing_system="",
        opponents_average=shown(norm.opponent_average), rated_opponents=str(opponents["rating"].notna().sum()),
        performance=shown(norm.performance), other_federations=str((federations != own).sum()) if known and own else "",
        opponents_titles=", ".join(f"{count} {title}" for title, count in titles.items()),
        host_federation=str((federations == host).sum()) if known and host else "",
    )  # fmt: skip
