"""The columns of an audit's table, and its verdicts."""

from batch.model.columns import PLAYERS, Column

EXPLAINED, UNEXPLAINED, OTHER_INPUT, NOT_FOUND = "explained", "unexplained", "other input", "not found"

DIFFERENCES = {
    column.key: column
    for column in (
        PLAYERS["event"],
        PLAYERS["no"],
        PLAYERS["name"],
        Column("figure", "Figure", "text", 16, "The key of the figure in the table `players`."),
        Column("ours", "Ours", "figure", 9, "Our figure. Empty where we have none."),
        Column("theirs", "Theirs", "figure", 9, "The other program's figure."),
        Column(
            "verdict",
            "Verdict",
            "text",
            12,
            "explained, unexplained, other input (a starting rating) or not found (no such player).",
        ),
        Column("cause", "Likely cause", "text", 60, "The variation of our rules that gives their figure."),
        Column("source", "Source", "text", 16, "The row of the other program's table."),
    )
}
