"""What some players' games add up to, for their pages. Each table is sorted by `person`, and has `speed`."""

from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from batch.editions.title_rules import title_rules
from batch.model.columns import LIST, ON_SITE
from batch.reports.documents.cells import cell_texts
from batch.reports.documents.distinct_values import map_distinct
from batch.reports.documents.published_tables import in_words
from batch.reports.documents.site_content import Site
from batch.reports.documents.worded import corrected
from batch.reports.words import capital, day_text, say, term, words

_CAREER = ["person", "speed"]
_BEST_WINS = 3
_RESULTS = {"wins": "win", "draws": "draw", "losses": "loss"}
_MARKS = {"win": "1", "draw": "½", "loss": "0", "forfeit win": "+", "forfeit loss": "−", "unplayed draw": "½"}
_COLOURS = {"w": "○ ", "b": "● ", "": ""}


def marks(results: pd.Series) -> np.ndarray:
    """Each result as 1, ½, 0, + or −. An unfinished game has no mark."""
    return map_distinct(results, lambda result: _MARKS.get(result, ""))


def days_or_rounds(games: pd.DataFrame, by_round: bool = False) -> np.ndarray:
    """Each game's day or else its round, or with `by_round` the other way about; "" where the file gave neither."""
    days = map_distinct(games["day"].where(games["is_dated"]), lambda day: day_text(date.fromordinal(int(day))))
    rounds = map_distinct(games["round"], lambda number: say("crosstable.short-round", number=int(number)))
    first, second = (rounds, days) if by_round else (days, rounds)
    return np.where(first != "", first, second)


def shown_games(site: Site, games: pd.DataFrame) -> pd.DataFrame:
    """Rows of `Site.games` with `when`, `opponent` and `mark`."""
    return games.assign(
        when=days_or_rounds(games),
        opponent=site.names(games["other"]),
        mark=map_distinct(games["colour"], _COLOURS.get) + marks(games["result"]),
    )


def _played(games: pd.DataFrame) -> pd.DataFrame:
    """The games played at the board, with columns that add up to `games`, `wins`, `draws` and `losses`."""
    played = games[games["result"].isin(_RESULTS.values())]
    return played.assign(games=1, **{key: played["result"] == result for key, result in _RESULTS.items()})


def records(games: pd.DataFrame) -> pd.DataFrame:
    """Each player's wins, draws and losses: in all, and with each colour."""
    played = _played(games)
    sides = {
        say("site.all"): played,
        term("White"): played[played["colour"] == "w"],
        term("Black"): played[played["colour"] == "b"],
    }
    totals = [
        rows.groupby(_CAREER, observed=True)[["games", *_RESULTS]].sum().assign(side=side)
        for side, rows in sides.items()
    ]
    return pd.concat(totals).reset_index().sort_values("person", kind="stable")


def opponents(games: pd.DataFrame, fewest: int) -> pd.DataFrame:
    """Each player's record against those met at least `fewest` times, the most often met first."""
    by_opponent = _played(games).groupby([*_CAREER, "other"], observed=True)
    met = by_opponent.agg({"opponent": "first"} | dict.fromkeys(("games", *_RESULTS), "sum")).reset_index()
    return met[met["games"] >= fewest].sort_values(["person", "games", "opponent"], ascending=[True, False, True])


def best_wins(games: pd.DataFrame) -> pd.DataFrame:
    """Each player's wins against the highest rated opponents, each opponent once."""
    wins = games[(games["result"] == "win") & games["opponent_rating"].notna()]
    wins = wins.sort_values(["person", "opponent_rating"], ascending=[True, False], kind="stable")
    return wins.drop_duplicates([*_CAREER, "other"]).groupby(_CAREER, observed=True).head(_BEST_WINS)


def month_headings(months: pd.DataFrame) -> list[str]:
    """For each row of `Site.months`, a heading like "2025-02: 2010 (+10) · Sum +9.60"."""
    unrated, sum_heading = say("rating.none"), words(ON_SITE["sum"].heading)
    texts = [cell_texts(column, months) for column in (LIST["rating"], LIST["change"], ON_SITE["sum"])]
    headings = []
    for month, rating, change, total in zip(months["month"].tolist(), *texts, strict=True):
        heading = f"{month}: {rating or unrated}"
        if change not in ("", "0"):
            heading += f" ({change})"
        if total:
            heading += f" · {sum_heading} {total}"
        headings.append(heading)
    return headings


class _Remark(NamedTuple):
    person: int
    speed: str
    text: str
    is_warning: bool = False
    event: str = ""  # that the text ends on
    page: str = ""  # that event's


def remarks(site: Site) -> pd.DataFrame:
    """What is said below a player's rating: a correction, and progress towards a first rating or a title."""
    return pd.DataFrame(_remarks(site), columns=_Remark._fields).astype({"person": int})


def _remarks(site: Site) -> Iterator[_Remark]:
    source, corrections = site.source, site.corrections
    newest = {frozen.speed: frozen.month for frozen in source.lists}
    for row in corrections[corrections["month"] == corrections["speed"].map(newest)].itertuples():
        yield _Remark(row.person, row.speed, words(corrected(row, "site.corrected-now")), is_warning=True)
    for row in source.waiting.assign(notes=in_words(source.waiting["notes"], public=True)).itertuples():
        yield _Remark(
            row.person, row.speed, say("site.first-rating", score=row.score, games=row.games, notes=row.notes)
        )
    for row in source.titles.itertuples():
        if row.norms > 0:
            yield _Remark(row.person, "standard", _title_by_norms(row))
        elif row.status == "reached":
            yield _Remark(row.person, "standard", say("site.title-by-rating", title=row.sought, needed=row.needed))
    for row in site.norms.itertuples():
        yield _Remark(row.person, "standard", say("site.norm-in", norm=row.norm), event=row.event, page=row.page)


def _title_by_norms(row: Any) -> str:
    return say(
        "site.title-by-norms",
        title=row.sought,
        needed=row.needed,
        norms=row.norms,
        games=row.games,
        highest=np.nan_to_num(row.highest),
        most=title_rules().games_for_title,
    )


def standing_line(standing: Any, peak: Any) -> str:
    """A player's highest rating, K and status.

    `standing` is a row of `Publication.standing`, and `peak` one of `Site.months`. Either may be None.
    """
    facts = []
    if peak is not None:
        facts.append(say("site.peak", rating=peak.rating, month=peak.month))
    if standing is not None:
        if pd.notna(standing.k):
            facts.append(f"K {standing.k:g}, {say('origin.assumed')}" if standing.k_assumed else f"K {standing.k:g}")
        facts.append(term(standing.status))
    return capital(" · ".join(facts))
