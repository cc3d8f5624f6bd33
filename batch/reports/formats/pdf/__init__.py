"""PDF files, set by typst from plain data."""
