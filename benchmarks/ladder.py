"""A ladder, whose ratings move after each game."""

from run import IMPORT_PANDAS, RATINGDESK, generate, once, ratio, side_by_side


def ladder() -> None:
    """list --print list under elo-ladder: 100 players and 100,000 games, no cache"""
    generate("rating_list(100).to_csv('ladder.csv', index=False)")
    once((*RATINGDESK, "init", "ladder", "--rules", "elo-ladder", "--opening", "ladder.csv", "--month", "2025-01"))
    generate("game_list(rating_list(100), 100_000).to_csv('ladder/events/games.csv', index=False)")
    commands = {"ratingdesk": (*RATINGDESK, "list", "ladder", "--print", "list"), "import pandas": IMPORT_PANDAS}
    ratio(side_by_side(commands, 5), "ratingdesk", "import pandas", "at most 10")
