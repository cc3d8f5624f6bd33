"""Invented ladders that do not prove their reading."""

from desk import write

# Date, White, Black, White's score. Ann has 3½ of 4, Bob 1 of 4, Cyd 1½ of 4 and Dan 2 of 4.
GAMES = ("Ann,Bob,1", "Cyd,Dan,0", "Ann,Cyd,.5", "Dan,Bob,1", "Dan,Ann,0", "Bob,Cyd,1", "Bob,Ann,0", "Cyd,Dan,1")
POINTS = {"Ann": 3.5, "Bob": 1, "Cyd": 1.5, "Dan": 2}
# With K 40 and everybody at 1500, each half point above 2 of 4 is worth 20.
RATINGS = {"Ann": "1560", "Bob": "1460", "Cyd": "1480", "Dan": "1500"}
REVERSED = {"Ann": "1440", "Bob": "1540", "Cyd": "1520", "Dan": "1500"}


def ladder(name="ladder.csv", month="2025-03"):
    return write(name, "".join(f"{month}-{day},{game}\n" for day, game in enumerate(GAMES, 13)))


def with_unknown_marks(name="marks.csv"):
    """Under known headings, the same games with "zig" for a win by White, and "zag" for a loss."""
    marks = {"1": "zig", "0": "zag", ".5": "1/2-1/2"}
    rows = "".join(f"2025-03-13,{game[:7]},{marks[game[8:]]}\n" for game in GAMES)
    return write(name, f"Date,White,Black,Result\n{rows}")
