"""A federation's lists, replayed month by month from its opening lists and its events."""
