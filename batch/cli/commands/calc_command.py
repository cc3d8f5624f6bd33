"""`ratingdesk calc`."""

import re
from typing import TYPE_CHECKING, Any

import click

from batch.cli import options

if TYPE_CHECKING:
    from batch.jobs.calc import Side

RATING = click.IntRange(100, 3500)
_RD = click.FloatRange(1, 1000)
_MOST_GAMES = 200
_OPPONENT = re.compile(r"(?P<rating>[0-9]{1,4})(?:/(?P<rd>[1-9][0-9]{0,2}))?(?::(?P<score>\S+))?")
_TOTAL = re.compile(r"(?P<whole>[0-9]{0,3})(?:(?P<half>[.,]50?|½)|[.,]0+)?")
_SCORES = {
    **dict.fromkeys(("1", "1.0", "w"), 1.0),
    **dict.fromkeys((".5", "0.5", "½", "1/2", "=", "d"), 0.5),
    **dict.fromkeys(("0", "0.0", "l"), 0.0),
}

_player_options = options.together(
    click.option("--rated-games", type=click.IntRange(0), metavar="N", help="The player's rated games so far."),
    click.option("--rd", type=_RD, metavar="X", help="Glicko: the player's rating deviation."),
    click.option("--opponent-rd", type=_RD, metavar="X", help="Glicko: the RD of opponents not written like 1850/60."),
    click.option(
        "--volatility", type=click.FloatRange(0.001, 1), metavar="X", help="Glicko-2: the player's volatility."
    ),
    options.rules_options,
)
_field_options = options.together(
    click.option("--rating", type=RATING, metavar="N", help="The player's rating. Leave it out for an unrated player."),
    click.option("--average", type=RATING, metavar="N", help="The opponents' average, in place of a list."),
    click.option("--games", type=click.IntRange(1, _MOST_GAMES), metavar="N", help="The number of games."),
    _player_options,
)


@click.group()
def calc() -> None:
    """Quick sums with no file."""


def _player(rating: int | None, given: dict[str, Any]) -> "Side":
    """Returns the player whom the sum is about, and removes their options from `given`."""
    from batch.jobs.calc import Side

    return Side(rating or 0, given["k"], given.pop("rated_games"), given.pop("rd"), given.pop("volatility"))


def _field(
    opponents: tuple[str, ...], average: int | None, games: int | None, rd: float | None, with_scores: bool
) -> tuple[list["Side"], list[float]]:
    """Returns the opponents and the score against each. From an average there are no scores."""
    from batch.jobs.calc import Side

    if bool(opponents) == bool(average) or (average and not games):
        raise click.UsageError("Give either the opponents, or --average with --games.")
    if average and games:
        return [Side(average, rd=rd)] * games, []
    field, scores = [], []
    for word in " ".join(opponents).replace(";", " ").split():
        opponent, score = _opponent(word, rd, with_scores)
        field.append(opponent)
        scores.append(score)
    if len(field) > _MOST_GAMES or not any(side.rating for side in field):
        raise click.UsageError(f"Give at most {_MOST_GAMES} opponents, at least one of them rated.")
    if games not in (None, len(field)):
        raise click.UsageError(f"--games is {games}, but the opponents are {len(field)}.")
    return field, scores


def _opponent(word: str, usual_rd: float | None, needs_score: bool) -> tuple["Side", float]:
    """Returns the opponent and the score in a word like 1850, 1850:.5 or 1850/60:1."""
    from batch.jobs.calc import Side

    if match := _OPPONENT.fullmatch(word.rstrip(",").replace(",", ".").lower()):
        rating, score = int(match["rating"]), _SCORES.get(match["score"])
        is_rating = match["rating"] == "0" or 100 <= rating <= 3500
        if is_rating and (score is not None or not needs_score):
            return Side(rating, rd=int(match["rd"]) if match["rd"] else usual_rd), score or 0.0
    example = "a rating and a result, like 1850:1, 1850:.5 or 1850:0" if needs_score else "a rating, like 1850"
    raise click.UsageError(f'"{word}" is not {example}. An unrated opponent has the rating 0.')


def _total_score(text: str, games: int) -> float:
    """Returns the points in a text like 6, 6.5, 6,5 or 6½."""
    if text and (match := _TOTAL.fullmatch(text)):
        total = float(match["whole"] or 0)
        if match["half"]:
            total += 0.5
        if total <= games:
            return total
    raise click.UsageError(f"Give --score in whole or half points, from 0 to {games}.")


@calc.command()
@click.argument("rating", type=RATING)
@click.argument("opponent", type=RATING)
@click.option("--opponent-k", type=click.IntRange(1, 200), metavar="N", help="The opponent's K, if it is not --k.")
@_player_options
def game(rating: int, opponent: int, opponent_k: int | None, **given: Any) -> None:
    """The expected score of one game, and what each result is worth to both players.

    \b
    Example:  ratingdesk calc game 1500 1650 --k 40 --opponent-k 20
    """
    from batch.jobs.calc import Side, calc_game
    from batch.reports.documents.sums import game_text

    other = Side(opponent, opponent_k or given["k"], rd=given.pop("opponent_rd"))
    click.echo(game_text(calc_game(_player(rating, given), other, options.options_of(given))))


@calc.command()
@click.argument("opponents", nargs=-1)
@click.option("--score", metavar="POINTS", help="The score against --average.")
@_field_options
def event(
    opponents: tuple[str, ...],
    rating: int | None,
    average: int | None,
    games: int | None,
    score: str | None,
    **given: Any,
) -> None:
    """The change, performances and norm thresholds of a result; with no rating, the first rating.

    Each of the OPPONENTS is a rating and a result.

    \b
    Example:  ratingdesk calc event --rating 1600 --k 20 1550:1 1650:.5 1700:0 1500:1
    Example:  ratingdesk calc event --rating 2100 --average 2200 --score 6.5 --games 9
    """
    from batch.jobs.calc import calc_event, spread
    from batch.reports.documents.sums import event_text

    field, scores = _field(opponents, average, games, given.pop("opponent_rd"), with_scores=True)
    if average:
        scores = spread(_total_score(score or "", len(field)), len(field))
    elif score and _total_score(score, len(field)) != sum(scores):
        raise click.UsageError(f"--score is {score}, but the results add up to {sum(scores):g}.")
    rated, norms = calc_event(_player(rating, given), field, scores, options.options_of(given))
    click.echo(event_text(rated, norms, from_average=bool(average)))


@calc.command()
@click.argument("opponents", nargs=-1)
@click.option("--target-rating", type=RATING, metavar="N", help="The rating to reach.")
@click.option("--target-performance", type=RATING, metavar="N", help="The performance to reach.")
@click.option("--norm", type=click.Choice(["GM", "IM", "WGM", "WIM"], case_sensitive=False), help="The norm to reach.")
@click.option(
    "--performance",
    type=RATING,
    metavar="N",
    help=(
        "In place of a field: count the games needed at this performance. --games is then the games in a period, 9 by"
        " default."
    ),
)
@_field_options
def goal(
    opponents: tuple[str, ...],
    rating: int | None,
    average: int | None,
    games: int | None,
    target_rating: int | None,
    target_performance: int | None,
    norm: str | None,
    performance: int | None,
    **given: Any,
) -> None:
    """The score that a rating, a performance or a norm needs; or the games that a rating takes.

    \b
    Example:  ratingdesk calc goal --norm IM --average 2330 --games 9
    Example:  ratingdesk calc goal --rating 1950 --k 20 --target-rating 2000 2010 1980 2105 2050 1990
    Example:  ratingdesk calc goal --rating 1950 --k 20 --target-rating 2000 --performance 2100
    """
    from batch.jobs.calc import games_for, score_for, score_for_norm
    from batch.reports.documents import sums

    if sum(map(bool, (target_rating, target_performance, norm))) != 1:
        raise click.UsageError("Give one of --target-rating, --target-performance and --norm.")
    rd = given.pop("opponent_rd")
    player, chosen = _player(rating, given), options.options_of(given)
    if performance:
        if not (rating and target_rating) or opponents or average:
            raise click.UsageError("--performance goes with --rating and --target-rating, and with no opponents.")
        first, needed, stalls_at = games_for(player, performance, target_rating, games or 9, chosen)
        click.echo(sums.games_text(first, performance, target_rating, games or 9, needed, stalls_at))
        return
    field, _ = _field(opponents, average, games, rd, with_scores=False)
    if norm:
        click.echo(sums.norm_text(score_for_norm(field, norm.upper()), len(field)))
    else:
        figure, target = ("new_rating", target_rating) if target_rating else ("performance", target_performance or 0)
        best, reached = score_for(player, field, figure, target, chosen)
        click.echo(sums.score_text(best, figure, target, reached))
