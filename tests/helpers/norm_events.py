"""Events built around one candidate."""

from desk import printed, write

MARKS = {"1": ("1", "0"), ".5": ("½", "½"), "0": ("0", "1"), "+": ("+", "-"), "-": ("-", "+"), "*": ("", "")}
PREAMBLE = "Norm Open\nDate: 2025-05-01\nTime control: 90 min + 30 sec\n"


def swiss(federation, games, *, title="", sex="m", preamble=PREAMBLE, name="open.csv"):
    """`games` is like "GM 2700 ENG:.5, 2345 NED:1, -1": title, rating, federation and result; or a bye's cell."""
    rounds = [game.strip() for game in games.split(",")]
    own, rows = [], []
    for at, game in enumerate(rounds):
        if ":" not in game:
            own.append(game)
            continue
        who, mark = game.split(":")
        *titles, rating, flag = who.split()
        number = len(rows) + 2
        own.append(f"{number}w{MARKS[mark][0]}")
        cells = [f"1b{MARKS[mark][1]}" if place == at else "" for place in range(len(rounds))]
        rows.append([number, f"Opponent {at + 1}", "".join(titles), flag.strip("?"), "m", rating, *cells])
    header = ["No", "Name", "Title", "Fed", "Sex", "Rating", *(f"R{at + 1}" for at in range(len(rounds)))]
    yet_to_meet = [len(rows) + 2, "Top seed", "", "ISL", "m", 2700]
    table = [header, [1, "Hero", title, federation, sex, 2300, *own], *rows, yet_to_meet]
    return write(name, preamble + "".join(",".join(map(str, row)) + "\n" for row in table))


def round_robin(field, results, name="closed.csv"):
    """`field` is like "GM 2500 ENG, 0 FRA", the hero first; `results(a, b)` gives a's scores against a later b."""
    signs = {1: "1", 0.5: "½", 0: "0"}
    entrants = [entry.split() for entry in field.split(",")]
    lines = [PREAMBLE + "No,Name,Title,Fed,Sex,Rating," + ",".join(str(at + 1) for at in range(len(entrants)))]
    for own, (*titles, rating, flag) in enumerate(entrants):
        scores = [
            results(own, other)
            if own < other
            else [1 - score for score in results(other, own)]
            if own > other
            else None
            for other in range(len(entrants))
        ]
        cells = ["*" if games is None else " ".join(signs[score] for score in games) for games in scores]
        lines.append(
            ",".join([str(own + 1), f"Player {own}" if own else "Hero", "".join(titles), flag, "m", rating, *cells])
        )
    return write(name, "\n".join(lines))


def norms(*arguments, name="Hero"):
    return {row["norm"]: row for row in printed("norms", *arguments) if row["name"] == name}
