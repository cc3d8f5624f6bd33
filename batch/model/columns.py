"""Every published table's columns, described once for the CSV files, the other reports and the manual."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from batch.model.messages import Message


@dataclass(frozen=True)
class Column:
    """A column of a table that a report shows.

    `kind` is "text", "whole", "shift" (whole and signed), "points" (halves), "expected", "change" (signed),
    "figure" (up to two decimals), "money" (always two) or "fine" (six). `width` is in letters. `words` is the code of
    its heading and its meaning.
    """

    key: str
    kind: str
    width: int
    words: str = ""

    @property
    def heading(self) -> Message:
        return Message(f"{self.words}.heading")

    @property
    def meaning(self) -> Message:
        return Message(f"{self.words}.meaning")


Calculation = Callable[[Any, Any], Any]  # from a RatedEvent's `players` and `games`, a Series indexed like `players`


@dataclass(frozen=True)
class CalculatedColumn(Column):
    """A column of PLAYERS that the rules do not give, and that follows from those that they do."""

    calculate: Calculation = field(kw_only=True)


def table(name: str, *rows: tuple[str, str, int] | tuple[str, str, int, Calculation] | Column) -> dict[str, Column]:
    """A table's columns by key. A row is a key, a kind and a width, or a column of another table.

    The heading and the meaning of a key are in the section `name` of the words.
    """
    columns = {}
    for row in rows:
        if isinstance(row, Column):
            column = row
        elif len(row) == 4:
            column = CalculatedColumn(*row[:3], words=f"{name}.{row[0]}", calculate=row[3])
        else:
            column = Column(*row, words=f"{name}.{row[0]}")
        columns[column.key] = column
    return columns


def _from(columns: dict[str, Column], keys: str) -> list[Column]:
    """Those of another table's columns whose keys are given, separated by spaces."""
    return [columns[key] for key in keys.split()]


# To add a column to the players' table, in every format:
# 1. Add a row at the end of PLAYERS. Its key may be any column of RATED_PLAYERS in `schemas.py`. For another figure,
#    give its calculation too: ("surplus", "change", 9, lambda players, games: players["score"] - players["expected"]).
#    Scores and changes are in points by then.
# 2. Give its heading and its meaning under [players] in `reports/words/en/columns.toml`.
PLAYERS = table(
    "players",
    ("event", "text", 36),
    ("no", "whole", 6),
    ("rank", "whole", 7),
    ("name", "text", 28),
    ("title", "text", 7),
    ("federation", "text", 7),
    ("club", "text", 24),
    ("sex", "text", 6),
    ("born", "whole", 7),
    ("id", "text", 11),
    ("rating", "whole", 9),
    ("k", "whole", 5),
    ("k_reason", "text", 36),
    ("points", "points", 8),
    ("games", "whole", 8),
    ("score", "points", 8),
    ("expected", "expected", 11),
    ("change", "change", 10),
    ("change_at_k40", "change", 10),
    ("new_rating", "whole", 8),
    ("opponent_average", "whole", 10),
    ("performance", "whole", 14),
    ("performance_linear", "whole", 9),
    ("performance_exact", "whole", 9),
    ("performance_own", "whole", 10),
    ("performance_error", "whole", 11),
    ("ptp", "whole", 8),
    ("first_rating", "whole", 8),
    ("notes", "text", 48),
    ("performance_bound", "text", 9),
)
# fmt: off
GAMES = table(
    "games", *_from(PLAYERS, "event no name"), ("round", "whole", 8), ("colour", "text", 9),
    ("opponent_no", "whole", 7), ("opponent", "text", 28), ("opponent_rating", "whole", 8), ("result", "text", 13),
    ("counted", "text", 9), ("reason", "text", 44), ("difference", "whole", 12), ("difference_used", "whole", 12),
    ("expected", "expected", 11), ("change", "change", 10), ("source", "text", 16), *_from(PLAYERS, "rating k"),
    ("score", "points", 8), ("source_text", "text", 10), ("rating_source", "text", 30),
)
NORMS = table(
    "norms", *_from(PLAYERS, "event no name"), ("norm", "text", 7), ("verdict", "text", 10), ("games", "whole", 8),
    ("score", "points", 8), ("opponent_average", "whole", 10), ("performance", "whole", 14), ("reason", "text", 60),
    ("credited", "whole", 10), ("dropped", "text", 30), ("requirements", "text", 60),
)
PROBLEMS = table(
    "problems", ("severity", "text", 10), ("code", "text", 22), ("file", "text", 28), ("location", "text", 16),
    ("message", "text", 70), ("hint", "text", 55),
)
PERIOD = table(
    "period", ("speed", "text", 10), *_from(PLAYERS, "id name title federation"), ("events", "whole", 9),
    ("rating", "whole", 9), ("k", "whole", 5), *_from(PLAYERS, "games score expected change change_at_k40"),
    ("new_rating", "whole", 8), ("first_rating", "whole", 8), PLAYERS["notes"],
)
EVENTS = table(
    "events", PLAYERS["event"], ("start", "text", 12), ("end", "text", 12), ("speed", "text", 10),
    ("rules", "text", 20), ("players", "whole", 9), ("games", "whole", 9), ("assumed_k", "whole", 11),
    ("file", "text", 36),
)
LIST = table(
    "list", PLAYERS["id"], ("name", "text", 28), *_from(PLAYERS, "title federation born"), ("rating", "whole", 9),
    ("previous", "whole", 10), ("change", "shift", 9), ("games", "whole", 8), ("k", "whole", 5),
    ("status", "text", 10), *_from(PLAYERS, "sex k_reason"), ("month", "text", 9), EVENTS["speed"],
    ("correction", "shift", 11),
)
CORRECTIONS = table(
    "corrections", EVENTS["speed"], LIST["month"], PLAYERS["id"], LIST["name"], ("published", "whole", 11),
    ("rating", "whole", 11), ("difference", "shift", 12), ("cause", "text", 70),
)
ARCHIVE_EVENTS = table(
    "archive-events", ("number", "whole", 9), PLAYERS["event"], *_from(EVENTS, "start speed"), ("games", "whole", 9),
    ("state", "text", 11),
)
EFFECT = table(
    "effect", *_from(CORRECTIONS, "speed month"), ("state", "text", 11), *_from(CORRECTIONS, "id name"),
    ("before", "whole", 9), ("after", "whole", 9), ("difference", "shift", 12),
)
EFFECT_ON_EVENTS = table("effect", PLAYERS["event"], *_from(EFFECT, "name before after difference"))
LIST_EVENTS = table(
    "list-events", PLAYERS["event"], *_from(EVENTS, "start end"), ("basis", "text", 11), EVENTS["players"],
    ("games", "whole", 9), EVENTS["file"],
)
WAITING = table(
    "waiting", PLAYERS["id"], LIST["name"], *_from(PLAYERS, "federation born games score notes"),
)
FILE_DIFFERENCES = table(
    "file-differences", *_from(PLAYERS, "event id"), LIST["name"], ("in_file", "whole", 10), ("used", "whole", 9),
    ("difference", "shift", 12),
)
OFFICIAL_DIFFERENCES = table(
    "official-differences", PLAYERS["id"], LIST["name"], ("ours", "whole", 10), ("official", "whole", 10),
    ("difference", "shift", 12),
)
HISTORY_GAMES = table(
    "history-games", PLAYERS["event"], ("date", "text", 12), *_from(GAMES, "round opponent result score"),
    PLAYERS["rating"], *_from(GAMES, "opponent_rating difference difference_used expected"), PLAYERS["k"],
    *_from(GAMES, "change reason source"),
)
DIFFERENCES = table(
    "differences", *_from(PLAYERS, "event no name"), ("figure", "text", 16), ("ours", "figure", 9),
    ("theirs", "figure", 9), ("verdict", "text", 12), ("cause", "text", 60), ("source", "text", 16),
)
LIST_DIFFERENCES = table(
    "list-differences", PLAYERS["id"], LIST["name"], ("ours", "whole", 9), ("theirs", "whole", 9),
    ("difference", "shift", 12), ("verdict", "text", 14), ("cause", "text", 60), ("also", "text", 40),
    ("source", "text", 12), *_from(CORRECTIONS, "speed month"),
)
# Working columns that reports for people show beside the published ones.
SHOWN = table(
    "shown", ("performance_games", "whole", 9), ("performance_score", "points", 8), ("place", "whole", 7),
    ("person_no", "whole", 10), ("game_number", "whole", 7), ("kept", "text", 8), ("working", "text", 60),
    ("marks", "text", 8), ("faced", "whole", 12), ("team_no", "whole", 7), ("team_board", "whole", 7),
)
TEAMS = table(
    "teams", ("rank", "whole", 7), ("team", "text", 26), ("match_points", "points", 8), ("board_points", "points", 8),
    ("change", "change", 10), ("performance", "whole", 12), ("matches", "whole", 8),
    *((key, "whole", 4) for key in ("wins", "draws", "losses", "unsettled", "byes", "boards_missing")),
)
BEST = table(
    "best", ("group", "text", 16), ("place", "whole", 7), *_from(PLAYERS, "name rating rank points change performance"),
)
BOARDS = table(
    "boards", ("board", "whole", 7), BEST["place"], PLAYERS["name"], TEAMS["team"], PLAYERS["rating"],
    ("score", "points", 8), ("games", "whole", 8), PLAYERS["performance"],
)
CHECKS = table("checks", *((key, "text", 40) for key in ("what", "article", "needed", "reached", "met")))
TITLES = table(
    "titles", PLAYERS["id"], LIST["name"], *_from(PLAYERS, "title federation"), ("sought", "text", 9),
    ("status", "text", 12), ("norms", "whole", 8), ("games", "whole", 8), ("highest", "whole", 9),
    ("needed", "whole", 9), ("notes", "text", 70),
)
# Each joins a list's columns if any member has a value for it.
OF_MEMBERS = table("members", ("fide_id", "text", 11), ("club", "text", 28), ("region", "text", 16))
FEES = table(
    "fees", EVENTS["speed"], LIST["month"], PLAYERS["event"], OF_MEMBERS["club"], EVENTS["players"],
    ("games", "whole", 8), ("organiser", "text", 28), ("fee", "money", 9), ("amount", "money", 12),
    ("currency", "text", 10), ("late_for", "text", 10),
)
FEE_TOTALS = {
    f"fees-by-{payer}": table("fees", *_from(FEES, f"{payer} games amount currency")) for payer in ("organiser", "club")
}
SEASON = table(
    "season", *_from(LIST, "id name speed"), ("events", "whole", 9), ("games", "whole", 8), ("first", "whole", 9),
    ("last", "whole", 9), ("peak", "whole", 9), ("average", "whole", 10), ("change", "shift", 9),
    ("performance", "whole", 14),
)
ACTIVITY = table(
    "activity", LIST["month"], OF_MEMBERS["club"], ("players", "whole", 10), ("players_before", "whole", 14),
    ("games", "whole", 10), ("games_before", "whole", 14),
)
NON_MEMBERS = table(
    "non-members", *_from(FEES, "speed month"), *_from(LIST, "id name federation"), *_from(FEES, "club games"),
    ("event", "text", 50),
)
AGE_GROUP = table("members", ("age_group", "text", 14))["age_group"]
# Columns that only the rating site and the desk show.
ON_SITE = table(
    "on-site", ("when", "text", 12), ("mark", "text", 8), ("sum", "change", 10), ("white", "text", 28),
    ("black", "text", 28), ("side", "text", 12), ("wins", "whole", 6), ("draws", "whole", 6), ("losses", "whole", 6),
    ("white_change", "change", 10), ("black_change", "change", 10), ("points", "points", 8),
    ("events", "whole", 8), ("new", "whole", 8), ("dropped", "whole", 8),
)
OPPONENTS = table(
    "opponents", *_from(GAMES, "round opponent"), *_from(PLAYERS, "id federation"), GAMES["opponent_rating"],
    ("adjusted", "whole", 10), PLAYERS["title"], ("mark", "text", 8), SHOWN["kept"],
)
COUNTS = table(
    "counts", ("group", "text", 12), *((key, "whole", 12) for key in ("players", "federations", "host", "others")),
)
FILES = table("files", PROBLEMS["file"], ("role", "text", 11), PLAYERS["event"], ("reason", "text", 70))
SUBMISSION = table(
    "submission", *_from(PLAYERS, "event no name"), ("field", "text", 12), ("in_file", "text", 24),
    ("on_list", "text", 24), ("blocks", "text", 8),
)
STATUS = table("status", *PROBLEMS.values(), ("blocks", "text", 8))
HISTORY = table(
    "history", EVENTS["speed"], LIST["month"], ("listed", "whole", 9), *HISTORY_GAMES.values(), SHOWN["working"],
)
HEALTH = table("measures", ("measure", "text", 24), ("group", "text", 24), ("value", "fine", 12), ("games", "whole", 9))
COMPARE = table(
    "compared", ("rules", "text", 24), HEALTH["games"], ("log_loss", "fine", 11), ("brier", "fine", 11),
    ("mean_change", "figure", 10),
)
# What the reports on health and on compared rules show.
OF_HEALTH = table(
    "measured", ("group", "text", 30), ("gap", "text", 16), ("players", "whole", 9), HEALTH["games"],
    ("expected", "figure", 11), ("score", "figure", 10), ("surplus", "change", 12), ("margin", "figure", 10),
    ("points", "shift", 10), ("outside", "figure", 11), ("mean", "whole", 10), ("drift", "shift", 11),
    ("entry", "text", 36), ("total", "whole", 12), ("behind", "fine", 11), ("chance", "fine", 11),
    ("first", "whole", 12), ("second", "whole", 12), ("gain", "shift", 12),
    *_from(LIST, "month id name born rating"), *COMPARE.values(),
)
# The published tables, by the names that `--print` and the manual give them.
TABLES = {
    "submission": SUBMISSION,
    "players": PLAYERS, "games": GAMES, "norms": NORMS, "problems": PROBLEMS, "period": PERIOD, "events": EVENTS,
    "list": LIST, "corrections": CORRECTIONS, "archive-events": ARCHIVE_EVENTS, "status": STATUS, "history": HISTORY,
    "files": FILES, "titles": TITLES, "fees": FEES, "non-members": NON_MEMBERS, "health": HEALTH, "compare": COMPARE,
    "season": SEASON, **FEE_TOTALS,
}
# fmt: on
# The verdicts in DIFFERENCES.
EXPLAINED, UNEXPLAINED, OTHER_INPUT, NOT_FOUND = "explained", "unexplained", "other input", "not found"
# And those that only LIST_DIFFERENCES has.
POSSIBLE, ONLY_OURS, ONLY_THEIRS, DOUBTFUL = "possible", "only ours", "only theirs", "doubtful"
