"""Which files are events, and which are copies or noise."""
