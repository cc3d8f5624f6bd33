"""Who is who: in a list, in a game list, in the facts workbook, across events and in an archive."""
