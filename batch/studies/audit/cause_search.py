"""Decides which causes the two lists bear out.

Among many games, some game's change fits almost any difference. So a cause must give the figures of the other players
whom it concerns, or rest on something that their list states. Such causes are adopted one after another, which finds
those that act together. What then fits just one player is only possible.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from batch.model.columns import EXPLAINED, OTHER_INPUT, POSSIBLE, UNEXPLAINED
from batch.model.messages import Message, Text
from batch.rules.variations import USUAL_K, Cause, Causes
from batch.studies.audit.replayed_trials import ReplayedTrials
from batch.studies.audit.summed_trials import SummedTrials, can_be_summed
from batch.studies.audit.two_lists import EVENT, FORFEITS, GAME, OF_GAMES, ROUND, Tried, TwoLists, with_cause

_MOST_STEPS = 8
_STATED = ("ratings", "their_k")  # the causes for which their list is the evidence
# How many players a cause must explain; else 2. Where several do as well, the first here is taken.
_FEWEST = {"ratings": 1, "their_k": 1, EVENT: 2, GAME: 2, ROUND: 2, FORFEITS: 2, "rounding": 1, "k": 3}


class Finding(NamedTuple):
    """`causes` give their figure together. Each of `also` would give it too."""

    verdict: str
    causes: list[Text]
    also: list[Text]


class CauseSearch:
    def __init__(self, lists: TwoLists) -> None:
        self.lists = lists
        self.trials = SummedTrials(lists) if can_be_summed(lists) else ReplayedTrials(lists)
        self.is_witness = lists.is_compared & self.trials.covers

    def findings(self) -> dict[int, Finding]:
        """Returns a finding for each person whose rating, or lack of one, is not the same on both lists."""
        lists = self.lists
        theirs = lists.theirs["rating"].fillna(0)
        differs = lists.ours["rating"].fillna(0) != theirs
        first = self._weighed(())
        concerned, last = self._adopted(first)
        if (confirmed := self._confirmed(concerned)).keys() != concerned.keys():
            last = self._weighed(tuple(confirmed))
        figures, named = self.trials.figures(tuple(confirmed)), defaultdict(list)
        for cause, people in sorted(confirmed.items(), key=lambda item: -len(item[1])):
            for person in people.tolist():
                named[person].append(cause)

        # A first rating is no sum of changes, but it rests on the same games.
        replayable = tuple(cause for cause in confirmed if cause.setting in (*OF_GAMES, "ratings"))
        is_first = differs & ~self.trials.covers & lists.ours["previous"].isna()
        if replayable and is_first.any():
            figures = figures.mask(is_first, ReplayedTrials(lists).figures(replayable), axis="index")
            for cause in replayable:
                sides = lists.sides[lists.turned((cause,))] if cause.setting in OF_GAMES else self._against_others()
                for person in sides["person"][sides["person"].map(is_first).astype(bool)].unique().tolist():
                    named[person].append(cause)

        is_given = self._fits(figures) | (figures["rating"].isna() & (theirs == 0))
        instead, alone = _single_causes(first, lists), _single_causes(last, lists)
        findings = {}
        for person in differs.index[differs].tolist():
            if is_given.iat[person]:
                others = [cause for cause, _ in instead[person] if cause not in confirmed]
                findings[person] = self._finding(EXPLAINED, person, named[person] or list(confirmed), others)
            elif alone[person]:
                (cause, verdict), *rest = alone[person]
                causes = with_cause(tuple(named[person]), cause)
                findings[person] = self._finding(verdict, person, list(causes), [other for other, _ in rest])
            else:
                findings[person] = self._without_trial(person)
        return findings

    def _against_others(self) -> pd.DataFrame:
        """Returns the sides whose opponent has another previous rating on their list."""
        return self.lists.sides[self.lists.sides["other"].isin(self.lists.other_start.index)]

    def _finding(self, verdict: str, person: int, causes: list[Cause], others: list[Cause]) -> Finding:
        named, also = (
            dict.fromkeys(text for cause in some for text in self.lists.describe(cause, person))
            for some in (causes, others)
        )
        return Finding(verdict, list(named), [text for text in also if text not in named])

    def _without_trial(self, person: int) -> Finding:
        """Returns what the two lists themselves show of a difference that no trial gives."""
        lists = self.lists
        ours, theirs = (
            {key: figures[key].iat[person] for key in ("rating", "previous", "games")}
            for figures in (lists.ours, lists.theirs)
        )
        more_games = theirs["games"] - ours["games"]
        shown: list[Text] = [lists.start_of(person)] if person in lists.other_start.index else []
        if abs(more_games) > 0 and ours["previous"] > 0:
            code = "list-cause.more-games" if more_games > 0 else "list-cause.fewer-games"
            return Finding(OTHER_INPUT, [Message(code, games=abs(more_games)), *shown], [])
        if theirs["rating"] - theirs["previous"] == ours["rating"] - ours["previous"]:
            return Finding(EXPLAINED, shown, [])
        if isinstance(self.trials, SummedTrials) and self.trials.of_games.iat[person] == theirs["rating"]:
            return Finding(EXPLAINED, [Message("list-cause.games-alone")], [])
        return Finding(OTHER_INPUT if shown else UNEXPLAINED, shown, [])

    def _fits(self, figures: pd.DataFrame) -> pd.Series:
        """Marks the rows that have their rating, and their count of games if they give one. The index is the person."""
        theirs = self.lists.theirs.loc[figures.index]
        return (figures["rating"] == theirs["rating"]) & (
            (figures["games"] == theirs["games"]) | theirs["games"].isna()
        )

    def _weighed(self, causes: Causes) -> "_Weighed":
        """Tries each further cause, and counts whom it would explain and who speaks against it."""
        lists, now = self.lists, self.trials.figures(causes)
        fits = self._fits(now)
        is_open = self.is_witness & ~fits
        if not (is_open & (lists.ours["rating"] != lists.theirs["rating"])).any():
            no_rows = pd.DataFrame(columns=["trial", "person", "gains"])
            return _Weighed(Tried([], no_rows), pd.DataFrame(), 0)
        tried = self.trials.try_more(causes, is_open)
        rows = tried.rows.set_index("person")
        before, theirs = now.loc[rows.index], lists.theirs.loc[rows.index]
        did_fit, will_fit, is_witness = fits.loc[rows.index], self._fits(rows), self.is_witness.loc[rows.index]
        spoils_count = (before["games"] == theirs["games"]) & (rows["games"] != theirs["games"])
        rows = rows.assign(
            gap=theirs["rating"] - before["rating"],
            gains=is_witness & will_fit & ~did_fit,
            loses=is_witness & ((did_fit & ~will_fit) | spoils_count),
            misses=is_witness & ~will_fit,
            counted=is_witness & theirs["games"].notna(),
        ).reset_index()
        votes = rows.groupby("trial")[["gains", "loses", "misses", "counted"]].sum()
        votes = votes[votes["gains"] > 0]
        setting = pd.Series([tried.causes[trial].setting for trial in votes.index], votes.index, dtype=object)
        order = {name: place for place, name in enumerate(_FEWEST)}
        votes = votes.assign(
            setting=setting,
            net=votes["gains"] - votes["loses"],
            order=setting.map(order).fillna(len(order)),
            is_counted=setting.isin(OF_GAMES) & (votes["counted"] > 0),
        )
        # Where many players differ, both sides of some of their games fit by chance. A third player does not.
        is_game = (votes["setting"] == GAME) & ~votes["is_counted"] & (votes["gains"] <= 2)
        open_games = (lists.suspects(GAME, is_open, causes)["share"] == 1).sum()
        if open_games > max(10 * (is_game & (votes["gains"] > 1)).sum(), 3):
            votes = votes[~is_game]
        votes = votes.sort_values(["net", "misses", "order"], ascending=[False, True, True], kind="stable")
        return _Weighed(Tried(tried.causes, rows), votes, int(is_open.sum()))

    def _adopted(self, weighed: "_Weighed") -> tuple[dict[Cause, pd.Index], "_Weighed"]:
        """Returns the causes that the lists bear out, each with whom it concerns; and what is left to try."""
        concerned: dict[Cause, pd.Index] = {}
        for _ in range(_MOST_STEPS):
            best = dict(_best_causes(weighed, several=isinstance(self.trials, SummedTrials)))
            if not best:
                break
            for cause, people in best.items():
                concerned = {kept: concerned.get(kept, people) for kept in with_cause(tuple(concerned), cause)}
            weighed = self._weighed(tuple(concerned))
        return concerned, weighed

    def _confirmed(self, concerned: dict[Cause, pd.Index]) -> dict[Cause, pd.Index]:
        """Returns those causes that, with the others, give the figures of most of the players whom they concern."""
        figures, confirmed = self.trials.figures(tuple(concerned)), {}
        fits = self._fits(figures)
        for cause, people in concerned.items():
            if cause.setting not in OF_GAMES:
                without = self.trials.figures(tuple(other for other in concerned if other != cause))
                people = figures.index[without["rating"].fillna(0) != figures["rating"].fillna(0)]
            if cause.setting in (*_STATED, GAME) or fits.loc[people][self.is_witness.loc[people]].mean() > 0.5:
                confirmed[cause] = people
        return confirmed


class _Weighed(NamedTuple):
    tried: Tried  # its rows say whom a cause `gains`
    votes: pd.DataFrame  # by trial, the best first, for those that gain anybody
    open_players: int


def _best_causes(weighed: _Weighed, several: bool) -> Iterator[tuple[Cause, pd.Index]]:
    """Yields the best cause that is borne out, with whom it concerns.

    With `several`, an event or a game is followed by the others that concern none of the same players.
    """
    (causes, rows), votes = weighed.tried, weighed.votes
    if votes.empty:
        return
    fewest = votes["setting"].map(_FEWEST).fillna(2).mask(votes["is_counted"], 1)
    gains = votes["gains"]
    votes = votes[(gains >= fewest) & (4 * votes["loses"] <= gains) & (3 * gains >= votes["misses"])]
    people_of, taken = rows[rows["trial"].isin(votes.index)].groupby("trial")["person"].agg(list), set[int]()
    for trial in votes.index:
        cause, people = causes[trial], people_of[trial]
        if taken and cause.setting not in OF_GAMES:
            return
        if taken.isdisjoint(people):
            yield cause, pd.Index(people)
        if not several or cause.setting not in OF_GAMES:
            return
        taken.update(people)


def _single_causes(weighed: _Weighed, lists: TwoLists) -> dict[int, list[tuple[Cause, str]]]:
    """Returns by person each cause that gives their figure and is worth naming, with its verdict; the best first."""
    by_person: dict[int, list[tuple[Cause, str]]] = defaultdict(list)
    (causes, rows), votes = weighed.tried, weighed.votes
    if votes.empty:
        return by_person
    rows = rows.loc[rows["gains"], ["trial", "person", "gap"]].join(votes, on="trial", how="inner")
    setting, has_k = rows["setting"], rows["person"].map(lists.theirs["k"]).notna()
    usual = {*USUAL_K, *lists.ours["k"].dropna()}
    is_usual = np.array([causes[trial].value in usual for trial in rows["trial"]], dtype=bool)
    is_other_k = (setting == "k") & ~has_k
    is_shared = (rows["gains"] >= _FEWEST["k"]) & (2 * rows["gains"] > weighed.open_players)
    is_counted = setting.isin(OF_GAMES) & rows["person"].map(lists.theirs["games"]).notna()
    is_evident = setting.isin(_STATED) | is_counted | (is_other_k & is_shared)
    share = rows["gains"] / (rows["gains"] + rows["misses"])
    is_unopposed = (rows["loses"] == 0) & (share >= 0.5) & ~setting.isin(["k", ROUND])
    is_rounding = (setting == "rounding") & (rows["gap"].abs() == 1)
    is_possible = (setting == EVENT) | is_rounding | (is_other_k & is_usual) | is_unopposed
    rows = rows.assign(is_evident=is_evident, share=share)
    rows = rows[is_evident | is_possible]
    for row in rows.sort_values(["is_evident", "share", "order"], ascending=[False, False, True]).itertuples():
        by_person[row.person].append((causes[row.trial], EXPLAINED if row.is_evident else POSSIBLE))
    return by_person
