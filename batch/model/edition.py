"""One set of rules as data. Each field of `Edition` is a key of the TOML files in `editions/`.

To add an edition, see `editions/__init__.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

from batch.model.messages import Message, Text

FIDE = "fide"
START_RATINGS = range(100, 3501)  # those that the officer may give
K_TO_TRY = range(1, 201)  # in a comparison


@dataclass(frozen=True)
class KRule:
    """A K with the conditions under which it holds (B.02 8.3.3). All of them must hold; 0 is no condition."""

    k: int
    """The K, in rating points for each point scored above the expected score."""
    reason: str = ""
    """What reports give as the reason for this K."""
    rating_from: int = 0
    """The player's rating is at least this."""
    rating_below: int = 0
    """The player's rating is below this."""
    peak_from: int = 0
    """The highest rating that the player has ever had is at least this."""
    peak_below: int = 0
    """The highest rating that the player has ever had is below this."""
    age_from: int = 0
    """The player's age is at least this. An age is the event's year less the year of birth."""
    age_up_to: int = 0
    """The player's age is at most this."""
    ends_on_birthday: bool = False
    """Whether the rule ends on the birthday of `age_up_to`, so that the year of birth leaves K open in that year."""
    games_from: int = 0
    """The player has had at least this many rated games."""
    games_below: int = 0
    """The player has had fewer rated games than this."""
    k_to: int = 0
    """If set, K runs in a straight line from `k` to this, over the rule's range of ratings or of ages."""

    @property
    def ranges(self) -> dict[str, tuple[int, int]]:
        """The ranges that have both ends, over which K can slope."""
        ends = {"rating": (self.rating_from, self.rating_below), "age": (self.age_from, self.age_up_to)}
        return {fact: (low, high) for fact, (low, high) in ends.items() if 0 < low < high}


@dataclass(frozen=True)
class Conversion:
    """A change of scale for a whole list: rating x percent / 100 + plus."""

    on: date
    """It is made on the first list from this day."""
    percent: int = 100
    """The percentage of the old rating that is kept."""
    plus: int = 0
    """The rating points that are then added. They may be negative."""
    below: int = 0
    """Only ratings below this are converted. 0 converts all."""


@dataclass(frozen=True, eq=False)
class Edition:
    """The numbers and variants of one set of rules.

    A limit of 0 means that there is none. Articles are those of FIDE's Rating Regulations (B.02) of 2024,
    unless another text is named.
    """

    # What the edition is, and when it applies

    name: str = ""
    """What `--rules` calls it: the name of its file, without ".toml". A file does not set this."""
    title: str = ""
    """What reports call it."""
    family: str = ""
    """The name, such as "fide", under which an event's date and speed choose among editions (0.1). "" for none."""
    speeds: tuple[str, ...] = ()
    """The speeds for which its family may choose it: any of "standard", "rapid" and "blitz"."""
    in_force: date | None = None
    """It applies to events that start on this day or later, until the family's next edition (0.1)."""
    is_own: bool = False
    """Whether it was read from the officer's own rules file. A file does not set this."""
    articles: Mapping[str, str] = field(default_factory=dict)
    """The article that reports cite for each step, such as {"cap": "8.3.1"}. The keys are in `fide-2014.toml`."""

    # The rating system

    system: str = "elo"
    """The module in `rules/systems/` that does the arithmetic. Most fields below are only for "elo"."""
    constants: Mapping[str, float] = field(default_factory=dict)
    """The numbers of a system other than Elo, by name. That system's TOML file lists them."""
    per: Literal["period", "event", "game"] = "period"
    """Whether ratings move once for each list (8.3.4), after every event, or unrounded after every game (Elo only)."""
    keeps_decimals: bool = False
    """Whether a rating from a file or a list keeps its decimals. Otherwise it is rounded."""

    # Which games are rated

    minutes_by_rating: tuple[tuple[int, int], ...] = ()
    """Pairs of a rating and minutes, lowest first. If the higher-rated player of a game has that rating or more, each
    side needs those minutes for 60 moves (1.1). Empty for no such rule."""
    minutes_above: Mapping[str, int] = field(default_factory=dict)
    """By speed: each side needs more than these minutes for 60 moves (rapid and blitz 1.1)."""
    fewest_first_moves: int = 0
    """If the time control has several periods, the first needs at least this many moves (1.2)."""
    unrated_gap: int = 0
    """A game is not rated if the ratings differ by this many points or more (rapid and blitz 7.3.1)."""
    unrated_gap_above: int = 0
    """`unrated_gap` applies only if one of the two players is rated above this."""

    # Limits on an event

    hours_a_day: int = 0
    """The most hours of play in a day, at 60 moves a game (3.1). More gives a warning."""
    rounds_a_day: Mapping[str, int] = field(default_factory=dict)
    """By speed: the most rounds in a day, in place of `hours_a_day` (rapid and blitz 3.1)."""
    longest_event_days: int = 0
    """An event of more days than this is rated month by month, or else gets a warning (4.1)."""
    cutoff_days: int = 0
    """An event must end this many days before a list to be on it (7.1.3). Only a new archive takes it from here."""
    also_standard_from_minutes: int = 0
    """US Chess: a quick event with at least these minutes a side is rated on the standard list too."""

    # The expected score

    expectancy: Literal["table", "logistic", "normal"] = "logistic"
    """What turns a rating difference into an expected score: table 8.1.2, Elo's logistic curve or the normal curve."""
    cap: int = 0
    """A larger rating difference counts as this many points (8.3.1)."""
    cap_applies: Literal["every game", "widest gap"] = "every game"
    """Whether the cap holds in every game, or only in the favourite's game with the widest gap (8.3.1 of 2022)."""
    cap_underdog: bool = False
    """With "widest gap": whether the weaker player's difference is capped too, in every game."""
    uncapped_from: int = 0
    """A player with this rating or more has no cap (8.3.1)."""

    # K

    k_rules: tuple[KRule, ...] = ()
    """The first of these that holds gives K, unless a file, a list or the officer gives one (8.3.3)."""
    k_assumed: tuple[tuple[int, int], ...] = ((0, 20),)
    """Pairs of a rating and the K that is assumed from that rating up, lowest first. They are used where the known
    facts fit none of `k_rules`."""
    k_if_new: int = 0
    """The K of a newcomer (8.3.3). It is assumed for a borrowed standard rating, and reports show what an assumed K
    would give if it were this."""
    default_k: int = 0
    """The officer's K for players whose K would otherwise be assumed. It comes from an option or the facts workbook."""
    default_k_goes_first: bool = False
    """Whether `default_k` also takes the place of `k_rules`, so that a club can choose its K without a file."""
    k_limit: int = 0
    """K is lowered until K x the player's games in the period is at most this (8.3.3)."""

    # The new rating

    halves: Literal["away from zero", "up", "to even"] = "away from zero"
    """How a change that ends in exactly half a point is rounded (8.3.4)."""
    halves_up_before_list: date | None = None
    """On lists before this day, halves go "up" whatever `halves` says."""
    floor: int = 0
    """The lowest rating (7.2.1)."""
    below_floor: Literal["unrated", "stays at floor"] = "unrated"
    """What becomes of a player who would fall below the floor (7.2.1)."""

    # Players without a rating

    borrows_standard: bool = False
    """Whether a player who has only a standard rating is rated with it (rapid and blitz 7.2.1)."""
    starting_rating: int = 0
    """Every unrated player starts from this rating. With 0 they have to earn a first rating."""
    start_is_officers: bool = False
    """Whether `starting_rating` comes from an option or an archive's settings. A file does not set this."""
    first_rating: Literal["added draws", "bonus", "performance", "linear", "none"] = "none"
    """How a first rating is made from the opponents' average (8.2).

    "added draws": the average plus dp of table 8.1.1, after `first_rating_draws` are added.
    "bonus": the average plus `first_rating_bonus` from 50% up, or plus dp below 50%.
    "performance": the average plus dp.
    "linear": the average plus 400 x (wins - losses) / games.
    "none": nobody gets a first rating.
    """
    first_rating_games: int = 0
    """The games against rated opponents that a first rating needs (7.1.4)."""
    first_rating_months: int = 0
    """An archive pools those games over at most this many months (7.1.4)."""
    first_rating_draws: int = 0
    """With "added draws": the number of imaginary draws (8.2)."""
    first_rating_draws_against: int = 0
    """With "added draws": the rating of the imaginary opponents (8.2)."""
    first_rating_bonus: int = 0
    """With "bonus": the rating points for each half point scored above 50% (8.2 of 2014)."""
    first_rating_maximum: int = 0
    """The highest first rating (8.2)."""
    round_robin_rates_unrated: bool = False
    """Whether the text has a special rule for round robins with unrated players (8.52 of 2014). It is not implemented,
    so such an event gets a warning."""

    # One-off changes to a whole list, which only an archive makes

    lift_on: date | None = None
    """The day of the list on which low ratings are lifted, such as FIDE's of March 2024."""
    lift_below: int = 0
    """Ratings below this are lifted."""
    lift_percent: int = 0
    """Each rises by this percentage of its distance from `lift_below`."""
    conversions: tuple[Conversion, ...] = ()
    """A federation's changes of scale, earliest first."""

    # What national systems add to Elo. FIDE has none of these

    fide_entry_percent: int = 0
    """A player who has only a FIDE rating enters at this percentage of it. 0 for no such entry."""
    fide_entry_plus: int = 0
    """The rating points that are added on such an entry. They may be negative."""
    fide_entry_games: int = 0
    """The rated games that such an entrant is credited with."""
    provisional_games: int = 0
    """A player with fewer rated games than this is rated by performance, in place of K."""
    bonus_threshold: int = 0
    """The rating points that an event gains beyond this x the square root of its games are added once more."""
    bonus_per_game: int = 0
    """A bonus of this many rating points for each rated game."""
    bonus_games: int = 0
    """Either bonus needs at least this many rated games in the event."""
    bonus_below: int = 0
    """Either bonus needs a rating below this."""

    @property
    def public_name(self) -> str:
        """The name for public reports: "own" for the officer's file, whose name is private."""
        return "own" if self.is_own else self.name

    @property
    def follows_fide(self) -> bool:
        """Whether it calculates as FIDE does, and so takes FIDE's ratings and K where there is a choice."""
        return self.family == FIDE

    @property
    def is_fide_for_club(self) -> bool:
        """Whether it is FIDE's calculation with a starting rating. FIDE has none, so the ratings are a club's own."""
        return self.follows_fide and self.starting_rating > 0

    @property
    def is_fide(self) -> bool:
        """Whether the ratings are FIDE's, so that its conditions for events and its norms apply."""
        return self.follows_fide and not self.starting_rating

    @property
    def has_bonus(self) -> bool:
        return bool(self.bonus_threshold or self.bonus_per_game)

    @property
    def is_k_only(self) -> bool:
        """Whether every change is K x (score - expected score), and nothing else."""
        return not (self.has_bonus or self.provisional_games)

    @property
    def in_hundredths(self) -> bool:
        """Whether expected scores come from FIDE's table, and so have two decimals."""
        return self.expectancy == "table"

    @property
    def expected_places(self) -> int:
        """The decimals to which an expected score is shown."""
        return 2 if self.in_hundredths else 3

    @property
    def working_places(self) -> int:
        """Its decimals in a player's own sum, where a large K multiplies it and the hundredths must still hold."""
        return 2 if self.in_hundredths else 5

    def cite(self, rule: str) -> Text:
        """The article in brackets, to follow a sentence; nothing where these rules have none."""
        return Message("article", number=self.articles[rule]) if rule in self.articles else ""

    def for_list_of(self, list_date: date) -> "Edition":
        """These rules as they were applied for the list of that day."""
        if self.halves_up_before_list and list_date < self.halves_up_before_list:
            return replace(self, halves="up")
        return self
