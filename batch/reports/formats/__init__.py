"""Documents laid out as workbooks, pages, PDF, CSV, JSON and plain text."""
