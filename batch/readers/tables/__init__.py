"""From a grid to tables with known columns."""
