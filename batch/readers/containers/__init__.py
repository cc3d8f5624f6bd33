"""From bytes to a grid of text."""
