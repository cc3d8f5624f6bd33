"""The facts workbook, in which the officer tells us what the files do not. Only this package knows its sheets."""
