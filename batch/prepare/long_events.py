"""An event of over 30 days that came as a file for each round is rated month by month (B.02 4.1, B.01 1.1.4).

An archive does that with its own lists. Without one, each round's file gives the ratings of its day.
"""

from dataclasses import replace

from batch.model.events import Events
from batch.model.names import name_key
from batch.rules.systems import system_of


def take_ratings_of_rounds(events: Events) -> None:
    """Adds `rating_then` and `opponent_then` to the games of such an event, which is alone in its `Events`."""
    if len(events.infos) != 1 or not events.infos[0].monthly_editions:
        return
    info, players, games = events.infos[0], events.players, events.games
    if not system_of(info.edition).from_list or info.edition.per == "game" or info.rating_key not in games:
        events.infos[0] = replace(info, monthly_editions=())
        return

    in_file = games[info.rating_key].astype(float)
    # A rating from a list, a correction or the rules stands in every round; so does one that a round's file omits.
    has_other_source = players["settled"] | (players["rating_source"] != "")
    stands = games["player"].map(has_other_source) | in_file.isna()
    rating_then = in_file.where(in_file > 0).mask(stands, games["player"].map(players["rating"]))
    games = games.assign(rating_then=rating_then)
    by_round = games.groupby(["player", "round"])["rating_then"].first()
    events.games = games.join(by_round.rename("opponent_then"), on=["opponent", "round"])

    # B.01 0.4.2: a title counts only from its date, so a norm that rests on a new one is left unknown.
    players["title_known"] &= ~players["name"].map(name_key).isin(info.new_titles)
    events.problems[0] = [problem for problem in events.problems[0] if problem.code != "rating-varies"]
