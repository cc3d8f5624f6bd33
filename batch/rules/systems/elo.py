"""Elo, in FIDE's editions and in a federation's or a club's own. Its rules are in `rules/elo`."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from batch.model.columns import Column
from batch.model.edition import Edition
from batch.model.messages import Message, Text
from batch.model.reasons import chosen, overlaid
from batch.model.results import Formulas
from batch.rules.elo import between_lists, by_game, k, k_reasons, method, national, working
from batch.rules.elo.change import add_change
from batch.rules.elo.expectancy import add_expectancy, underdog_games
from batch.rules.elo.first_rating import first_ratings
from batch.rules.standing import Standing
from batch.rules.systems import Findings, Frames, System, people_in


class Elo(System):
    state: ClassVar = {"k": np.nan, "k_source": "", "k_rule": k.NO_RULE, "k_listed": np.nan, "k_assumed": False}
    state |= {"k_by_default": False, "is_provisional": False, "started": False}  # the last towards a first rating
    terms = ("k_if_new", "bonus_earned", "performance_total", *by_game.TERMS)
    from_list = ("k_listed",)
    starts_newcomers = False
    rates_in_waves = True

    def settle(self, players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        if edition.provisional_games:
            players = players.assign(is_provisional=national.is_provisional(players, edition))
        return k.choose_k(players, edition)

    def mark(self, games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        games = super().mark(games, edition)
        return games if edition.per == "game" else add_expectancy(games, edition)

    def rate(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Frames:
        if edition.per == "game":
            return by_game.rate_by_game(players, games, edition)
        return add_change(players, games, edition)

    def findings(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Findings:
        if edition.per == "game":
            people = people_in(games[games["order_is_assumed"] & games["counted"]])
            return {Message("order-assumed"): people} if len(people) else {}
        rows = underdog_games(games, edition)
        if rows.empty:
            return {}
        return {Message("underdog-cap.asked" if edition.cap_underdog else "underdog-cap"): rows}

    def describe(self, players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        used = players["person"].map(k.limit_k(players["k_listed"], players["games"], edition))
        at_k40 = k.limit_k(players["k_if_new"], players["games"], edition) * (players["score"] - players["expected"])
        newcomers = players[players["rating"].isna() & (players["person"] == players.index)]
        described = players.assign(
            k=used, k_reason=k_reasons.full_reasons(players, used, edition), change_at_k40=at_k40
        )
        if edition.provisional_games:
            provisional = players["person"].map(national.is_provisional(players, edition))
            why = Message("k.provisional", games=edition.provisional_games)
            described = described.assign(
                k=used.mask(provisional), k_reason=chosen((provisional, why), (True, described["k_reason"]))
            )
        return described.join(first_ratings(newcomers, edition))

    def working(self, players: pd.DataFrame, edition: Edition) -> Sequence[Text]:
        if edition.per == "game":
            return by_game.working_by_game(players, edition)
        return working.working(players, edition)

    def method(self, edition: Edition) -> dict[str, Text]:
        return method.method(edition)

    def formulas(self, edition: Edition) -> Formulas | None:
        return method.formulas(edition) if edition.is_k_only and edition.per != "game" else None

    def row_columns(self, edition: Edition) -> tuple[Column, ...]:
        return by_game.ROW_COLUMNS if edition.per == "game" else super().row_columns(edition)

    def rounds_once(self, edition: Edition) -> bool:
        """A provisional rating is a mean with the rating as it stands, so its changes cannot be added up."""
        return super().rounds_once(edition) and not edition.provisional_games

    def lacking(self, players: pd.DataFrame, in_file: pd.DataFrame) -> pd.DataFrame:
        """A file says nothing against a K that a list or the officer gave, or that the rules derive."""
        is_open = players["k_assumed"] | players["k_by_default"] | players["k_listed"].isna()
        has_k = players["k"].notna() & players["k_listed"].notna()
        facts = super().lacking(players, in_file)
        facts["k"] = in_file["k"].where(is_open & players["k"].isna())
        facts["peak"] = in_file["peak"].mask(in_file["peak"] <= players["peak"])
        return facts[players["rating"].notna() & ~has_k]

    def take(self, standing: Standing, given: pd.DataFrame, source: Message, edition: Edition) -> None:
        super().take(standing, given, source, edition)
        given_k = given["k"].dropna().astype(float)
        if given_k.empty:
            return
        players = k.with_listed_k(standing.players.loc[given_k.index], given_k, edition)
        facts = players[["peak", "rated_games", "born", "k", "k_rule"]]
        standing.update(facts.index, **facts, k_source=Message("k.as-in", source=source))

    def points_by_design(self, rated: pd.DataFrame) -> pd.Series:
        return rated["bonus_earned"] if "bonus_earned" in rated else super().points_by_design(rated)

    def carry(self, standing: Standing, rated: pd.DataFrame, games: pd.DataFrame, month: int, edition: Edition) -> None:
        if edition.per == "game":
            super().carry(standing, rated, games, month, edition)
            by_game.carry_k_facts(standing, rated)
            return
        # A player leaves the list only when the period ends.
        reached = rated["rating_reached" if edition.below_floor == "unrated" else "new_rating"]
        super().carry(standing, rated.assign(rating_reached=reached), games, month, edition)
        between_lists.earn_first_ratings(standing, games, month, edition)

    def end_period(self, standing: Standing, edition: Edition, lift: Edition | None) -> None:
        between_lists.drop_below_floor(standing, edition)
        if lift:
            between_lists.lift(standing, lift)
        national.convert(standing, edition)

    def open_list(self, standing: Standing, month: int, edition: Edition) -> None:
        players = standing.players
        standing.players = players.assign(peak=np.fmax(players["peak"], players["rating"]), borrowed=False)
        between_lists.drop_old_results(standing, month, edition)
        super().open_list(standing, month, edition)

    def listed(self, players: pd.DataFrame, edition: Edition) -> dict[str, Any]:
        k_listed, is_assumed = players["k_listed"], players["k_assumed"]
        reason = k_reasons.listed_reasons(players, edition)
        if edition.provisional_games:  # a provisional rating has no K
            provisional = players["is_provisional"]
            k_listed, is_assumed = k_listed.mask(provisional), is_assumed & ~provisional
            why = Message("k.provisional", games=edition.provisional_games)
            reason = overlaid(pd.Series(reason), [(provisional, why)])
        return {"k": k_listed, "k_assumed": is_assumed, "k_reason": reason}

    def step_working(self, rated: pd.DataFrame, edition: Edition) -> Mapping[int, Text]:
        if edition.per == "game":
            return super().step_working(rated, edition)
        return working.step_working(rated, edition)

    def month_working(self, months: pd.DataFrame, edition: Edition) -> Sequence[Text]:
        if edition.per == "game":
            return super().month_working(months, edition)
        return working.month_working(months, edition)


SYSTEM = Elo()
