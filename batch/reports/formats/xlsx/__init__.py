"""The Excel reports."""
