"""Reads tables by their content: proposes readings, and tells whether the file proves one."""
