"""Elo's rules, in FIDE's editions and in a federation's own."""
