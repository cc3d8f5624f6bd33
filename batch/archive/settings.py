"""An archive's settings file. It is stored data: a change of meaning needs a new format version."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from batch.disk import toml
from batch.editions.choice import is_built_in
from batch.editions.list_rules import ListRules
from batch.editions.own import own_rules, rules_text
from batch.model.code_pages import ANY_ALPHABET, CodePages, code_pages_named
from batch.model.edition import START_RATINGS
from batch.model.event import SPEEDS
from batch.model.messages import Message
from batch.model.money import Fee, amount_text, cents_in
from batch.model.months import month_name, parse_month
from batch.model.problems import Refusal, problem
from batch.people.ids import PATTERN, IdScheme
from batch.reports.words import say

FORMAT_VERSION = 2
SETTINGS = "archive.toml"
EVENTS = "events"
_KEYS = {
    "format_version": int, "rules": str, "period_months": range(1, 13), "cutoff_days": int, "guests_join": bool,
    "lift_2024": bool, "ratings": Literal["fide", "national"], "adds_lists": bool, "opens": str,
    "ids": Literal["fide", "national"], "id_pattern": str, "code_pages": list[str], "rules_from": str,
    "start_rating": START_RATINGS, "fee": Any, "currency": str, "only_federation": str,
}  # fmt: skip
_OPTIONAL = (
    "ratings", "adds_lists", "opens", "ids", "id_pattern", "code_pages", "rules_from", "start_rating", "fee",
    "currency", "only_federation",
)  # fmt: skip
# An archive without the key `code_pages` was published with its names read this way, and must find them again.
_WITHOUT_CODE_PAGES = CodePages(ANY_ALPHABET.candidates, zip_names=None)


@dataclass(frozen=True)
class Opening:
    """The list with which the lists of one speed begin."""

    file: str  # "" for a list that begins with nobody
    month: int


@dataclass(frozen=True)
class Settings:
    """What `archive.toml` says. The fields are its keys."""

    folder: Path
    lists: Mapping[str, Opening]
    rules: str = "fide"
    period_months: int = 1
    cutoff_days: int = 0
    guests_join: bool = False
    lift_2024: bool = True
    ratings: str | None = None
    adds_lists: bool = False
    opens: str = ""
    ids: str = ""
    id_pattern: str = ""
    code_pages: tuple[str, ...] = ()
    rules_from: str = ""  # the first published list that the rules are dated back to
    start_rating: int = 0
    fee: str = ""  # for each player and game, like 0.50
    currency: str = ""
    only_federation: str = ""
    format_version: int = FORMAT_VERSION

    @property
    def next_fee(self) -> Fee:
        """The fee on the lists that are not published yet."""
        return Fee(cents_in(self.fee) or 0, self.currency.strip())

    @property
    def reads_in(self) -> CodePages:
        """The code pages in which the archive's text is read where it is not Unicode."""
        return CodePages.of(self.code_pages) if self.code_pages else _WITHOUT_CODE_PAGES

    @property
    def id_scheme(self) -> IdScheme:
        return IdScheme(self.ids == "national" or bool(self.id_pattern), self.id_pattern)

    def list_rules(self) -> ListRules:
        """The rules for the next list, with the text of any rules file. Raises Refusal if that is faulty."""
        text = ""
        if not is_built_in(self.rules):
            text = rules_text(self.folder / self.rules)
            own_rules(text, self.folder / self.rules)  # only to check it
        return ListRules(
            self.rules, text, self.period_months, self.guests_join, self.lift_2024, start_rating=self.start_rating
        )

    @property
    def speeds(self) -> list[str]:
        """The speeds that have a list. Standard is first, since the others may borrow its ratings."""
        return [speed for speed in SPEEDS if speed in self.lists]


def is_archive(folder: Path) -> bool:
    return (folder / SETTINGS).is_file()


def read_settings(folder: Path) -> Settings:
    """Reads the folder's `archive.toml`. Raises Refusal, with all its faults."""
    path = folder / SETTINGS
    try:
        stated = toml.read_toml(path, "bad-archive")
    except OSError:
        raise Refusal(problem("not-an-archive", folder, name=SETTINGS)) from None
    version, lists = stated.get("format_version"), stated.pop("lists", {})
    if type(version) is int and version > FORMAT_VERSION:
        raise Refusal(problem("bad-archive.newer", path, version=version, known=FORMAT_VERSION))
    if isinstance(stated.get("code_pages"), str):  # one text may stand for a list
        stated["code_pages"] = [stated["code_pages"]]
    faults = [*toml.faults(stated, _KEYS), *toml.code_page_faults(stated, "code_pages"), *_value_faults(stated)]
    if lists != {} or not stated.get("adds_lists"):
        faults += _list_faults(lists)
    toml.refuse(faults, "bad-archive", path)
    if "code_pages" in stated:
        stated["code_pages"] = code_pages_named(stated["code_pages"])
    if "fee" in stated:
        stated["fee"] = amount_text(cents_in(stated["fee"]) or 0)
    if "only_federation" in stated:
        stated["only_federation"] = stated["only_federation"].strip().upper()
    openings = {speed: Opening(entry["opening"], parse_month(entry["month"]) or 0) for speed, entry in lists.items()}
    return Settings(folder, openings, **stated)


def _value_faults(stated: Mapping[str, Any]) -> toml.Faults:
    """The faults that a check of the keys' types does not find."""
    if "format_version" not in stated:
        yield "format_version", Message("toml.no-format")
    for key in ("opens", "rules_from"):
        if key in stated and parse_month(str(stated[key])) is None:
            yield key, Message("toml.month", key=key)
    if "id_pattern" in stated and not PATTERN.fullmatch(str(stated["id_pattern"])):
        yield "id_pattern", Message("members.pattern")
    if "fee" in stated and cents_in(stated["fee"]) is None:
        yield "fee", Message("fee.wrong")


def _list_faults(lists: Any) -> toml.Faults:
    if not lists or not isinstance(lists, dict):
        yield "lists", Message("toml.no-list")
        return
    for speed, entry in lists.items():
        if speed not in SPEEDS or not isinstance(entry, dict):
            yield f"lists.{speed}", toml.unknown_key(speed, SPEEDS)
        elif others := set(entry) - {"opening", "month"}:
            yield f"lists.{speed}", Message("toml.under-list", key=min(others))
        elif not isinstance(entry.get("opening"), str) or parse_month(str(entry.get("month"))) is None:
            yield f"lists.{speed}", Message("toml.list-keys")


def with_setting(folder: Path, key: str, value: object) -> bytes:
    """The settings file, with that value, or without the key for None. What the officer has written in it stays.

    A list's key is like `lists.rapid`.
    """
    import tomlkit

    file = tomlkit.parse((folder / SETTINGS).read_text(encoding="utf-8-sig"))
    heading, _, key = key.rpartition(".")
    table = file.setdefault(heading, tomlkit.table(is_super_table=True)) if heading else file
    if value is None:
        table.pop(key, None)
    else:
        table[key] = value
    return tomlkit.dumps(file).encode()


def with_list(settings: Settings, speed: str, opening: Opening | None) -> bytes:
    """The settings file, with one more list if it has an opening. What the officer has written in it stays."""
    import tomlkit

    if is_archive(settings.folder):
        file = tomlkit.parse((settings.folder / SETTINGS).read_text(encoding="utf-8-sig"))
    else:
        file = tomlkit.document()
        file.add(tomlkit.comment(say("archive-key.about")))
        for key in _KEYS:
            if key in _OPTIONAL and not getattr(settings, key):
                continue
            file.add(tomlkit.nl()).add(tomlkit.comment(say(f"archive-key.{key}"))).add(key, getattr(settings, key))
    if opening:
        entry = {"opening": opening.file, "month": month_name(opening.month)}
        file.setdefault("lists", tomlkit.table(is_super_table=True))[speed] = entry
    return tomlkit.dumps(file).encode()
