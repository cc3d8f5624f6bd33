"""Compares a list with somebody else's, and looks for the cause of each difference."""
