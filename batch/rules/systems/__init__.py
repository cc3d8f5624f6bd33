"""Rating systems. Each is one module in this folder with a `SYSTEM`, named by the `system` key of an edition."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import date
from importlib import import_module
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from batch.editions import facts_of_systems
from batch.model.columns import GAMES, Column
from batch.model.edition import Edition
from batch.model.messages import Message, Text, code_of
from batch.model.reasons import objects, overlaid
from batch.model.results import Formulas
from batch.rules.curves import CURVES
from batch.rules.eligibility import mark_counted
from batch.rules.elo.between_lists import pooled
from batch.rules.standing import Standing

Frames = tuple[pd.DataFrame, pd.DataFrame]  # players and games
Findings = dict[Message, pd.Index]  # each with the players or games that it concerns, which give it a `count`

_CLAUSES = ("game.too-fast", "game.too-fast-for", "game.first-period", "game.unequal-clocks", "game.match-decided")


class System(ABC):
    """A system must `rate` and show its `working` and `method`. The rest has a default. Figures are in hundredths."""

    columns: ClassVar[tuple[Column, ...]] = ()
    """Its own terms. They join the table `players`, or replace a column with the same key."""
    opponent_columns: ClassVar[tuple[Column, ...]] = (
        GAMES["opponent_rating"], GAMES["difference"], GAMES["difference_used"],
    )  # fmt: skip
    """The games' columns that lead from the opponent's rating to the expected score, wherever people see the rows."""
    terms: ClassVar[tuple[str, ...]] = ()
    """The other columns that it adds to the frames for its own use."""
    state: ClassVar[Mapping[str, Any]] = {}
    """What it carries from period to period besides the rating, each with its value when unknown."""
    from_list: ClassVar[tuple[str, ...]] = ()
    """The state that a game takes, with both ratings, from the list in force at its event's start.

    With none, games are rated from the figures as they stand.
    """
    from_seat: ClassVar[tuple[str, ...]] = ()
    """What an archive passes on of each player as their event's file has them."""
    cause_of_drift: ClassVar[str] = "health-cause.bonus"
    """The code of the words for its `points_by_design`."""
    peak_counts_above: ClassVar[int] = 0
    """A rating that rests on no more games than these is no peak."""
    starts_newcomers: ClassVar[bool] = True
    rates_in_waves: ClassVar[bool] = False
    """Whether an archive may pass it several events at once, which have one edition and share no player.

    Each must come out as it would alone, so whatever is decided for a whole event goes by `with_whole_events`.
    """

    def settle(self, players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        """Adds whatever follows from the players' facts before any game, such as K."""
        return players

    def starting_ratings(self, players: pd.DataFrame, edition: Edition) -> pd.Series:
        """The rating that each player plays with; NaN for one whose games count for nobody else."""
        return players["rating"]

    def mark(self, games: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        """Adds whatever goes by the edition of a game's own event, such as whether it counts."""
        return mark_counted(games, edition)

    @abstractmethod
    def rate(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Frames:
        """Adds figures of RATED_PLAYERS and RATED_SIDES; at least `change`, `rating_reached` and `new_rating`.

        `players` has `start`, `games` and `score`; `games` has `person`, `other`, `counted` and `score`.
        """

    def findings(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Findings:
        """Returns the problems of a rated period."""
        if "assumed" not in players:
            return {}
        assumed = players["assumed"][(players["games"] > 0) & (players["assumed"] != "")]
        distinct = sorted(assumed.unique(), key=repr)
        return {Message("fact-assumed", what=what): assumed.index[assumed == what] for what in distinct}

    def clauses(self, players: pd.DataFrame, games: pd.DataFrame, edition: Edition) -> Findings:
        """Returns the players whose figures rest on a clause that a list published earlier may not have observed."""
        clauses = {}
        for why in reversed(games["reason"].cat.categories):
            if code_of(why) in _CLAUSES and (applies := games["reason"] == why).any():
                clauses[why] = people_in(games[applies])
        return clauses

    def describe(self, players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        """Adds what only an event's report needs of the rated players."""
        if any(column.key == "k" for column in self.columns):
            return players
        return players.assign(k=np.nan)

    @abstractmethod
    def working(self, players: pd.DataFrame, edition: Edition) -> Sequence[Text]:
        """Returns each rated player's sum, written out for an appeal."""

    @abstractmethod
    def method(self, edition: Edition) -> dict[str, Text]:
        """Each step in a sentence or two, by the code of its name."""

    def formulas(self, edition: Edition) -> Formulas | None:
        """Returns the rules as a spreadsheet's formulas, or None where they cannot be written so."""
        return None

    def row_columns(self, edition: Edition) -> tuple[Column, ...]:
        """Returns the `opponent_columns` under that edition."""
        return self.opponent_columns

    def rounds_once(self, edition: Edition) -> bool:
        """Whether a period's changes are added up before they move the rating."""
        return bool(self.from_list) and edition.per == "period"

    # The rest is for an archive.

    @property
    def facts(self) -> list[str]:
        """The columns that it takes from lists and files."""
        return ["rated_games", "peak", *self.own_facts]

    @property
    def own_facts(self) -> list[str]:
        """Those of `facts` that its edition declares."""
        return [key for key in facts_of_systems() if key in self.state]

    def lacking(self, players: pd.DataFrame, in_file: pd.DataFrame) -> pd.DataFrame:
        """Returns those of a file's facts that the archive lacks of a rated player. The other cells are empty."""
        is_unknown = players[self.facts].isna()
        return in_file[self.facts].where(is_unknown).where(players["rating"].notna(), axis="index")

    def take(self, standing: Standing, given: pd.DataFrame, source: Message, edition: Edition) -> None:
        """Takes over facts by person from a list, a file or the officer."""
        standing.take_known(given.filter(self.facts))

    def recall(self, players: pd.DataFrame, standing: Standing, start: date, edition: Edition) -> pd.DataFrame:
        """Adds what only an archive knows of the players, by person, of an event that is rated as figures stand.

        They come with `is_guest`, and with `known_since`, the ordinal of the archive's first day. The events of a
        wave have the same month of `start`, or the same last day where the editions go by that.
        """
        return players

    def before_day(self, standing: Standing, since: date, day: date, edition: Edition) -> Findings:
        """What falls due after `since`, and before the events that end on `day`. Only where `per` is "event".

        It is asked before each wave: for every day, then, only where the editions go by an event's last day.
        """
        return {}

    def waiting(self, results: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        """By person, of the results that are kept towards a first rating: `games`, `score`, `first_rating_note`."""
        return pooled(results, edition)

    def published(self, ratings: np.ndarray, edition: Edition) -> np.ndarray:
        """What a list shows for these whole ratings."""
        return ratings

    def forecast(self, own: pd.DataFrame, other: pd.DataFrame, edition: Edition) -> np.ndarray:
        """The expected score, from the two players' `rating` and state on a list. A cap limits changes, not this."""
        return CURVES[edition.expectancy](own["rating"].to_numpy() - other["rating"].to_numpy())

    def points_by_design(self, rated: pd.DataFrame) -> pd.Series:
        """The part of each player's change with which the rules themselves make a list drift, such as a bonus."""
        return pd.Series(0.0, rated.index)

    def carry(self, standing: Standing, rated: pd.DataFrame, games: pd.DataFrame, month: int, edition: Edition) -> None:
        """Takes over the outcome of `rate` for the members."""
        is_new = rated["rating"].isna()
        after = rated[self.own_facts].assign(
            rating=rated["rating_reached"], rated_games=rated["rated_games"].mask(is_new, 0) + rated["games"]
        )
        after = after[after["rating"].notna() & (~is_new | (rated["games"] > 0))]
        standing.update(after.index, **after)

    def end_period(self, standing: Standing, edition: Edition, lift: Edition | None) -> None:  # noqa: B027
        """After the games, and before adjustments and official lists. `lift` has a one-off rise that is due."""

    def open_list(self, standing: Standing, month: int, edition: Edition) -> None:
        """Makes the figures that a list publishes, under the edition that is to come."""
        standing.players = self.settle(standing.players, edition)

    def next_period(self, players: pd.DataFrame, edition: Edition) -> pd.DataFrame:
        """What time alone does to the players."""
        return players

    def listed(self, players: pd.DataFrame, edition: Edition) -> dict[str, Any]:
        """A list's columns from the state: `k`, `k_assumed`, `k_reason` and its own terms."""
        own = {column.key: players[column.key] for column in self.columns if column.key in self.state}
        return {"k": np.nan, "k_assumed": False, "k_reason": ""} | own

    def step_working(self, rated: pd.DataFrame, edition: Edition) -> Mapping[int, Text]:
        """By person, what a history says of one step: an event, or a period that is rated as one."""
        return dict(zip(rated.index, self.working(rated, edition), strict=True))

    def month_working(self, months: pd.DataFrame, edition: Edition) -> Sequence[Text]:
        """The sum of a whole month, for a system that rates from lists. It comes before each `step_working`."""
        return [""] * len(months)


def people_in(games: pd.DataFrame) -> pd.Index:
    """Returns the people whose games these are, in rising order."""
    return pd.Index(np.unique(games["person"]))


def has_just_started(players: pd.DataFrame, edition: Edition) -> pd.Series:
    """Marks those who have the edition's starting rating and no rated game yet."""
    return (players["rating"] == edition.starting_rating) & (players["rated_games"] == 0)


def with_whole_events(mask: pd.Series, rows: pd.DataFrame) -> pd.Series:
    """Widens a mask of players or of games to all those of the same events.

    In a wave, the rows have `wave_event`. Without it they are one event, or a period that is rated as one.
    """
    if "wave_event" not in rows:
        return pd.Series(mask.any(), rows.index)
    return rows["wave_event"].isin(rows["wave_event"][mask])


def with_remarks(games: pd.DataFrame, *remarks: tuple[pd.Series, Message]) -> pd.DataFrame:
    """Adds each remark to the `reason` of the counted games in its mask. The last that applies stays."""
    reasons = [(games["counted"] & applies, Message("game.remark", remark=remark)) for applies, remark in remarks]
    return games.assign(reason=overlaid(games["reason"], reasons))


def all_assumed(*assumptions: tuple[pd.Series, Message]) -> np.ndarray:
    """Returns on each row the messages of all the masks that apply as one, so that none hides another."""
    masks = np.column_stack([mask for mask, _ in assumptions])
    as_number = masks @ 2 ** np.arange(len(assumptions))  # rows with the same masks get the same one
    _, first_rows, case_of_row = np.unique(as_number, return_index=True, return_inverse=True)
    texts: list[Text] = []
    for case in masks[first_rows]:
        text: Text = ""
        for applies, (_, assumption) in zip(case, assumptions, strict=True):
            if applies:
                text = Message("assumed.both", one=text, other=assumption) if text else assumption
        texts.append(text)
    return objects(texts)[case_of_row]


def system_of(edition: Edition) -> System:
    return import_module(f"{__name__}.{edition.system}").SYSTEM
