"""From a table to events or a list."""
