"""What headings mean, in each language."""
