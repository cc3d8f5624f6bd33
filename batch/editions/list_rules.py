"""What an archive's list is made under. A published list keeps its own, whatever is edited later."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from batch.editions.choice import edition_for, is_built_in, on_days, with_start_rating
from batch.editions.own import own_rules
from batch.model.edition import Edition


@dataclass(frozen=True)
class ListRules:
    """The rules and settings under which one list is rated."""

    rules: str = "fide"  # a built-in name, or the name of a file
    text: str = ""  # the contents of that file
    period_months: int = 1
    guests_join: bool = False
    lift_2024: bool = True
    default_k: int = 0
    start_rating: int = 0

    def edition(self, speed: str, start: date | None, end: date | None) -> Edition:
        """Returns the edition for an event of that speed and those days."""
        if is_built_in(self.rules):
            edition = edition_for(self.rules, speed, start, end)
        else:
            edition = on_days(own_rules(self.text, Path(self.rules)), start, end)
        return with_start_rating(edition, self.start_rating)
