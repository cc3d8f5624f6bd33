"""The best legal choice of games: wins may be dropped, and so may all games after some round (B.01 1.4.1e, f).

For each last game and each number of dropped wins, dropping the weakest opponents gives the highest average. Those
choices are judged for all attempts at once, which nearly always settles it. Only where one spoils the mix, and might
beat the best so far, does `win_search` look for other wins to drop. Every choice is judged by the requirements
themselves, as an attempt of its own.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from batch.editions.title_rules import TitleRules
from batch.rules.norms.opponent_mix import has_valid_mix, mix_limits
from batch.rules.norms.requirements import WIN, figures_of, totals_of
from batch.rules.norms.win_search import strongest_valid_choice
from batch.rules.performance import rating_difference
from batch.rules.rounding import divide_half_up

_ROWS_AT_ONCE = 300_000  # forty games allow hundreds of choices, so a long event's are judged in parts
_JUDGED = ["attempt", "place", "opponent", "rating", "lowest_met", "score", "is_holder", "qualifies", "federation"]


def best_games(attempts: pd.DataFrame, games: pd.DataFrame, rules: TitleRules) -> pd.DataFrame:
    """The games to keep: those of each attempt's best norm; without one, its nearest miss with a valid mix, or all."""
    choices = _choices(attempts, games)
    if len(choices) == len(attempts):  # nobody has a game to spare
        return games
    games = games.assign(lowest_met=_lowest_met(attempts, games))
    weakest_first = games[_JUDGED].sort_values("rating", kind="stable").reset_index(names="row")
    choices["most_lift"] = choices["attempt"].map(_most_lift(attempts, games))

    parts = choices.groupby(choices["last"].cumsum() // _ROWS_AT_ONCE)
    choices = pd.concat(_judged(part, attempts, weakest_first, rules) for _, part in parts)
    best = choices.loc[choices.groupby("attempt")["preference"].idxmax()]
    kept = games.loc[_without_weakest_wins(best, weakest_first)["row"].sort_values()]

    merit = best.set_index("attempt")["merit"]
    hopeful = choices[(choices["dropped"] > 0) & (choices["most_merit"] > choices["attempt"].map(merit))]
    for better in _better_choices(hopeful, merit, attempts, games, rules):
        kept = pd.concat([kept[~kept["attempt"].isin(better["attempt"])], better]).sort_index()
    return kept


def performance_ceiling(attempts: pd.DataFrame, games: pd.DataFrame) -> pd.Series:
    """By attempt, a performance that no choice of its games can beat. It costs far less than `best_games`.

    Each dropped win is taken to be against the weakest opponent beaten so far, with the largest lift that any can get.
    """
    attempt, rating = games["attempt"], games["rating"]
    so_far = games[["score", "rating"]].groupby(attempt).cumsum()
    so_far["weakest_beaten"] = rating.where(games["score"] == WIN, rating.max()).groupby(attempt).cummin()
    so_far.index = pd.MultiIndex.from_arrays([attempt, games["place"] + 1])
    choices = _choices(attempts, games).join(so_far, on=["attempt", "last"])

    lifts = (attempt.map(attempts["floor"]) - rating).clip(lower=0).groupby([attempt, games["opponent"]])
    lift = choices["attempt"].map((lifts.max() * lifts.size()).groupby("attempt").max())
    kept = choices["last"] - choices["dropped"]
    average = divide_half_up(choices["rating"] - choices["dropped"] * choices["weakest_beaten"] + lift, kept)
    performance = average + rating_difference(choices["score"] - choices["dropped"] * WIN, kept)
    return performance.groupby(choices["attempt"]).max().reindex(attempts.index)


def _choices(attempts: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """A row for each legal number of first games (`last`) and of wins `dropped` from them. All the games come first."""
    endings = games[["attempt"]].join(attempts[["fewest_games", "may_stop"]], on="attempt")
    endings["last"] = games["place"] + 1
    is_final = ~endings["attempt"].duplicated(keep="last")
    spare = endings["last"] - endings["fewest_games"]
    wins = (games["score"] == WIN).groupby(games["attempt"]).cumsum()
    most_dropped = spare.clip(0, wins)[is_final | (endings["may_stop"] & (spare >= 0))]

    latest_first = most_dropped.sort_index(ascending=False)
    choices = endings[["attempt", "last"]].loc[latest_first.index.repeat(latest_first + 1)]
    return choices.assign(dropped=choices.groupby(level=0).cumcount()).reset_index(drop=True)


def _lowest_met(attempts: pd.DataFrame, games: pd.DataFrame) -> pd.Series:
    """The lowest rating met up to each game; or in the whole event, where later games may not be dropped (1.4.1e)."""
    ratings = games.groupby("attempt")["rating"]
    return ratings.cummin().where(games["attempt"].map(attempts["may_stop"]), ratings.transform("min"))


def _most_lift(attempts: pd.DataFrame, games: pd.DataFrame) -> pd.Series:
    """By attempt, the most rating points that the lift to the floor can add if a weak opponent is kept.

    Keeping one can pay if both games against them are lifted, or if dropping them would give up the lift.
    """
    meetings = games.groupby(["attempt", "opponent"])["rating"].transform("size")
    further_lifts = meetings.mask(games["attempt"].map(attempts["lifts_again"]), meetings - 1)
    below_floor = (games["attempt"].map(attempts["floor"]) - games["rating"]).clip(lower=0)
    return (further_lifts * below_floor).groupby(games["attempt"]).max()


def _without_weakest_wins(choices: pd.DataFrame, weakest_first: pd.DataFrame) -> pd.DataFrame:
    """The games that each `choice` keeps, if the wins that it drops are those against the weakest opponents."""
    games = choices[["attempt", "last", "dropped"]].reset_index(names="choice").merge(weakest_first, on="attempt")
    in_time = games["place"] < games["last"]
    is_win = in_time & (games["score"] == WIN)
    is_dropped = is_win & (is_win.groupby(games["choice"]).cumsum() <= games["dropped"])
    return games[in_time & ~is_dropped]


def _judged(
    choices: pd.DataFrame, attempts: pd.DataFrame, weakest_first: pd.DataFrame, rules: TitleRules
) -> pd.DataFrame:
    """The choices with their `merit` as a norm, their `preference`, and the `most_merit` with other wins dropped."""
    trials = attempts.loc[choices["attempt"]].set_axis(choices.index)
    games = _without_weakest_wins(choices, weakest_first)
    games["attempt"] = games["choice"]
    totals = totals_of(trials, games)
    figures, is_valid = figures_of(trials, totals, rules), has_valid_mix(trials, games, rules)

    merit = figures["merit"].where(is_valid, 0)
    # Any norm comes before any miss, and a miss that has the average before one that lacks it.
    performance = figures["performance"]
    nearness = performance.mask(figures["average"] >= trials["lowest_average"], performance + 10_000)
    preference = merit.where(merit > 0, nearness).where(is_valid, 0)
    at_most = figures_of(trials, totals.assign(total=totals["total"] + choices["most_lift"]), rules)
    return choices.assign(merit=merit, preference=preference, most_merit=at_most["merit"])


def _better_choices(
    hopeful: pd.DataFrame, merit: pd.Series, attempts: pd.DataFrame, games: pd.DataFrame, rules: TitleRules
) -> Iterator[pd.DataFrame]:
    """Searches the hopeful choices, the most promising first. Each turn yields the games of the improved attempts."""
    if hopeful.empty:
        return
    attempts = attempts.loc[hopeful["attempt"].unique()]
    games = games[games["attempt"].isin(attempts.index)]
    untried = _rows_by_attempt(hopeful.sort_values(["most_merit", "last", "dropped"]))
    attempt_games = _rows_by_attempt(games[_JUDGED])
    limits = _rows_by_attempt(_limits_by_opponents(attempts, games, rules))
    searched = list(attempts.itertuples())
    best_merit = merit.to_dict()

    while True:
        rows = []
        for attempt in searched:
            number = attempt.Index
            while untried[number] and untried[number][-1].most_merit > best_merit[number]:
                choice = untried[number].pop()
                first_games = attempt_games[number][: choice.last]
                if kept := strongest_valid_choice(attempt, first_games, choice.dropped, limits[number], rules):
                    rows += [game.Index for game in kept]
                    break
        if not rows:
            return
        proposed = games.loc[sorted(rows)]
        trials = attempts.loc[proposed["attempt"].unique()]
        merits = figures_of(trials, totals_of(trials, proposed), rules)["merit"]
        gains = merits[merits > merits.index.map(best_merit)]
        best_merit.update(gains.to_dict())
        yield proposed[proposed["attempt"].isin(gains.index)]


def _limits_by_opponents(attempts: pd.DataFrame, games: pd.DataFrame, rules: TitleRules) -> pd.DataFrame:
    """For each `attempt`, the `mix_limits` for no opponent, for one, for two, and so on."""
    sizes = pd.DataFrame({"opponents": range(games["place"].max() + 2)})
    cases = attempts.reset_index(names="attempt").merge(sizes, how="cross")
    return mix_limits(cases, cases["opponents"], rules).assign(attempt=cases["attempt"])


def _rows_by_attempt(table: pd.DataFrame) -> dict[int, list[Any]]:
    rows = defaultdict(list)
    for row in table.itertuples():
        rows[row.attempt].append(row)
    return rows
