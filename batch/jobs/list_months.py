"""The months that a form may offer."""

from batch.archive.run_outcome import OpenArchive


def months_by_speed(archive: OpenArchive) -> dict[str, list[int]]:
    """Returns the months of each speed's lists, and that of the list which comes next."""
    months = {}
    for speed, replay in archive.replays.items():
        every = replay.calendar.up_to(replay.calendar.after(max(replay.months)))
        months[speed] = every if replay.plan.has_opening else every[1:]  # one that begins with nobody has no list yet
    return months


def unpublished_months(archive: OpenArchive) -> list[int]:
    """Returns those of `months_by_speed` that come after every published list, in order."""
    months = {month for of_speed in months_by_speed(archive).values() for month in of_speed}
    return sorted(month for month in months if month > archive.published.newest)
