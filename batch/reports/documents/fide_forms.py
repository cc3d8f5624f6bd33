"""The title certificate (IT1) and the tournament report (IT3), with FIDE's fields.

What is unknown or only assumed is left empty, to be filled in by hand.
"""

from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from batch.editions.title_rules import title_rules
from batch.model.columns import COUNTS, OPPONENTS
from batch.model.event import MARKS, is_round_robin, known_last_day
from batch.model.messages import sentences
from batch.model.results import RatedEvent
from batch.reports.documents.cells import ReportTable
from batch.reports.documents.phrases import halves
from batch.reports.words import day_text, say, words

_TITLES = ("GM", "IM", "WGM", "WIM", "FM", "WFM")
_DEPUTIES_ABOVE = (0, 20, 70, 120)  # the form has one more deputy above each of these numbers of players


class FormSection(NamedTuple):
    heading: str
    lines: dict[str, str]  # by label
    to_sign: bool = False


class Form(NamedTuple):
    title: str
    subtitle: str
    warning: str
    blocks: list[FormSection | ReportTable | str]  # a str is a remark


def _section(heading: str, fields: Mapping[str, Any]) -> FormSection:
    """`heading` and the keys of `fields` are codes of words. A value of None leaves its field empty."""
    return FormSection(say(heading), {say(code): _text(value) for code, value in fields.items()})


def _text(value: Any) -> str:
    if value is None:
        return ""
    return day_text(value) if isinstance(value, date) else str(value)


def _signatures(*codes: str) -> FormSection:
    return _section("form.confirmation", dict.fromkeys(codes))._replace(to_sign=True)


def _days(rated: RatedEvent) -> dict[str, date | None]:
    info = rated.info
    games = rated.games.assign(opponent=rated.games["opponent_position"])
    return {
        "form.first-day": None if info.date_is_assumed else info.start,
        "form.last-day": known_last_day(info, games),
    }


def _holds(players: pd.DataFrame, *titles: str) -> pd.Series:
    """Whether each player has one of those titles."""
    return players["title"].isin(titles) | players["second_title"].isin(titles)


def certificate(rated: RatedEvent, norm: Any) -> Form:
    """The form IT1 for a row of `norms`. `rated` is `worded`."""
    info, player, kept = rated.info, rated.players.loc[norm.person], list(norm.kept)
    games = rated.games[rated.games["person"] == norm.person]
    opponents = rated.players.reindex(games["opponent_position"]).set_axis(games.index)
    opponents = opponents.assign(rating=games["opponent_rating"])
    surname, _, first_name = norm.name.partition(",")
    of_player = {
        "form.name": surname.strip(),
        "form.first-name": first_name.strip(),
        "form.fide-id": player["id"],
        "form.federation": player["federation"],
    }
    of_event = {
        "form.event": info.name,
        "form.place": ", ".join(filter(None, (info.place, info.federation))),
        **_days(rated),
        "form.chief-arbiter": info.arbiter,
        "form.time-control": info.time_control,
        "form.games-counted": norm.games,
    }
    result = {
        "form.average": norm.opponent_average,
        "form.performance": norm.performance,
        "form.score-needed": halves(norm.needed),
        "form.score": halves(norm.score),
        "form.margin": halves(norm.score - norm.needed) if norm.score >= norm.needed else None,
    }
    unrated = say("pdf.unrated-opponent") if opponents["rating"][kept].isna().any() else ""

    blocks: list[FormSection | ReportTable | str] = [
        _section("form.player", of_player),
        _section("form.event", of_event),
        _opponents_counted(opponents.loc[kept], player["federation"], info.federation),
    ]
    if norm.exemption.startswith("1.4.3d"):
        blocks.append(_large_swiss(norm.field_counts))
    blocks += [
        _games_table(games, opponents, norm),
        _section("form.result", result),
        words(sentences([norm.reason, norm.lifted, unrated])),
        say("pdf.to-confirm", title=title_rules().title, to_confirm=title_rules().to_confirm),
        _signatures("form.arbiter-signature", "form.confirming-federation", "form.official", "form.official-signature"),
    ]
    warning = "" if norm.verdict == "achieved" else say("pdf.not-confirmed", reason=norm.reason)
    return Form(say("pdf.norm", norm=norm.norm, name=norm.name), say("form.it1"), warning, blocks)


def _games_table(games: pd.DataFrame, opponents: pd.DataFrame, norm: Any) -> ReportTable:
    """All the player's games, and which count for the norm. `opponents` has a row for each, empty for a bye."""
    rows = games.assign(
        id=opponents["id"].fillna(""),
        federation=opponents["federation"].fillna(""),
        title=(opponents["title"].fillna("") + "/" + opponents["second_title"].fillna("")).str.strip("/"),
        adjusted=pd.Series(norm.adjusted, list(norm.kept), dtype=float),
        mark=games["result"].map(MARKS | {"unplayed draw": "="}).fillna(games["result"]),
        kept=[say("report.yes" if game in norm.kept else "report.no") for game in games.index],
    )
    return ReportTable(say("report.games"), list(OPPONENTS.values()), rows)


def _opponents_counted(opponents: pd.DataFrame, own_federation: str, host: str) -> FormSection:
    """A count of federations is left empty unless every one that it rests on is known."""
    federations = opponents["federation"]
    all_known = (federations != "").all()
    titles = opponents["title"].where(opponents["title"].isin(_TITLES), opponents["second_title"]).value_counts()
    fields = {
        "form.federations": federations[federations != "FID"].nunique() if all_known else None,
        "form.not-own": (federations != own_federation).sum() if all_known and own_federation else None,
        "form.rated": opponents["rating"].count(),
        "form.of-host": (federations == host).sum() if all_known and host else None,
        "form.titled": _holds(opponents, *_TITLES).sum(),
        "form.by-title": ", ".join(f"{titles[title]} {title}" for title in _TITLES if title in titles),
    }
    return _section("form.opponents", fields)


def _large_swiss(counts: tuple[int, ...]) -> FormSection:
    """The counts that art. 1.4.3d asks for, each the lowest of any round."""
    codes = ("form.federations", "form.foreign-rated", "form.foreign-titled")
    fields = dict(zip(codes, counts, strict=True)) if counts else dict.fromkeys(codes)
    return _section("form.large-swiss", fields)


def tournament_report(rated: RatedEvent) -> Form:
    """The form IT3. `rated` is `worded`."""
    info, games = rated.info, rated.games
    players = rated.players[rated.players.index.isin(games["person"][games["played"]])]
    system = info.system
    if not system and is_round_robin(games, len(rated.players)):
        system = say("form.round-robin")
    of_event = {"form.event": info.name, "form.federation": info.federation, "form.place": info.place, **_days(rated)}
    of_play = {
        "form.rounds": info.rounds or int(games["round"].fillna(0).max()) or None,
        "form.rounds-a-day": _rounds_a_day(games, info.speed),
        "form.time-control": info.time_control,
        "form.system": system,
        "form.program": info.program,
        "form.remarks": None,
    }
    blocks: list[FormSection | ReportTable | str] = [
        _section("form.event", of_event),
        _section("form.organiser", {"form.name": info.organiser, "form.contact": None}),
        _section("form.play", of_play),
        ReportTable(say("form.counts"), list(COUNTS.values()), _counts(players, info.federation)),
        say("form.counts-method"),
        _arbiters(info.arbiter, info.deputies, len(players)),
        _signatures("form.arbiter-signature", "form.official", "form.official-signature"),
    ]
    return Form(say("form.report", event=info.name), say("form.it3"), "", blocks)


def _rounds_a_day(games: pd.DataFrame, speed: str) -> str | None:
    """The rounds played on each day, as in 1-2-2; None if the games' dates do not tell."""
    dated = games[games["played"] & (games["day"] > 0)]
    rounds_by_day = dated.groupby("round")["day"].min().value_counts().sort_index()
    # Nobody plays more than three standard rounds in a day, so such dates are not those of the rounds.
    is_implausible = len(rounds_by_day) == 1 and speed == "standard" and rounds_by_day.sum() > 3
    if rounds_by_day.empty or is_implausible:
        return None
    return "-".join(map(str, rounds_by_day))


def _arbiters(chief: str, deputies: str, players: int) -> FormSection:
    """With empty fields for the deputies that an event of that size should have besides those named."""
    section = _section("form.arbiters", {"form.chief-arbiter": chief, "form.contact": None})
    names = [name.strip() for name in deputies.split(";") if name.strip()]
    wanted = sum(players > size for size in _DEPUTIES_ABOVE)
    while len(names) < wanted:
        names.append("")
    for number, name in enumerate(names, 1):
        section.lines[say("form.deputy", number=number)] = name
    return section


def _counts(players: pd.DataFrame, host: str) -> pd.DataFrame:
    """The table COUNTS. A group's federations are counted only if all of them are known."""
    is_rated = players["rating"].notna() & ~players["made_up"]
    groups = {say("form.with-rating"): is_rated, say("form.without-rating"): ~is_rated}
    groups |= {title: _holds(players, title) for title in ("GM", "IM", "FM", "WGM", "WIM", "WFM")}
    rows = []
    for group, is_in_group in groups.items():
        federations = players["federation"][is_in_group]
        all_known = (federations != "").all()
        different = federations.nunique() if all_known else np.nan
        of_host = (federations == host).sum() if all_known and host else np.nan
        rows.append((group, len(federations), different, of_host, len(federations) - of_host))
    return pd.DataFrame(rows, columns=list(COUNTS))
