"""Small events with a stated date, for the tests in this folder."""

from desk import one_player, players

STANDARD = ("--date", "2024-06-01", "--speed", "standard")


def on(day, speed="standard"):
    return ("--date", day, "--speed", speed)


def hero(rating, games, *options, **facts):
    """Hero's row; under the March 2024 rules unless the options say otherwise."""
    return players(one_player(rating, games, **facts), *STANDARD, *options)["Hero"]


def dated(name, start, rating, games, end=None, **facts):
    """A crosstable whose preamble gives its name and dates."""
    path = one_player(rating, games, name=f"{name}.csv", **facts)
    days = f"{start} to {end or start}".replace("-", "/")
    path.write_bytes(f"{name}\nDate : {days}\n\n".encode() + path.read_bytes())
    return path


def against(opponent, wins=0, draws=0, losses=0):
    return " ".join([f"{opponent}:1"] * wins + [f"{opponent}:.5"] * draws + [f"{opponent}:0"] * losses)
