"""The released tables stay as they were. They show that nothing has changed, not that a figure is right."""

from pathlib import Path

import pytest
from record import OTHER_RULES, sample_tables, stored_tables

TABLES = Path(__file__).parent / "tables"


@pytest.mark.parametrize("rules", ["stored", "fide", *OTHER_RULES])
def test_every_table_is_as_released(rules):
    tables = stored_tables() if rules == "stored" else sample_tables(rules)
    assert tables == {name: (TABLES / f"{name}.txt").read_text(encoding="utf-8") for name in tables}
