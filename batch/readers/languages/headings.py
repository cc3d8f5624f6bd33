"""What a column heading means. The words are in `headings.toml`."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import compress, product
from typing import NamedTuple

from batch.editions import facts_of_systems
from batch.model.names import fold
from batch.model.proposals import IGNORE
from batch.readers.values import BadValue, remembered
from batch.readers.values.dates import FIDE_MONTH

SIDES = ("white", "black")
# What a game list may say of each side. It reads them as "white_id", "black_rating" and so on.
SIDE_FIELDS = (
    "no", "id", "fide_id", "national_id", "title", "federation", "club", "region", "born", "k", "sex",
    "rating", "fide_rating", "national_rating", *facts_of_systems(),
)  # fmt: skip
_PLAYER_FACTS = {
    "id", "fide_id", "national_id", "rating", "fide_rating", "national_rating", "standard", "rapid", "blitz",
    "k", "born", "points",
}  # fmt: skip
_OF_EVENTS = {"rank", "result", "round", "opponent", *SIDES}
ROUND_PARTS = ("opponent", "colour", "result")
_NOT_OF_KEY, _MORE_THAN_WORDS = re.compile(r"[^\w#]|_"), re.compile(r"[\d(\[（]")
# A word that tells a performance or a new rating from the rating at the start.
AFTER_PLAY = re.compile(
    r"new|after|post|finale?|end|neue?s?|nachher|nieuwe?|nouve(?:au|l|lle)|apres|nuev[oa]|nu?ov[oa]|nowy|нов(?:ыи|ый)"
    r"|perf(?:o|orm\w*)?|tpr|\w*leistung|\w*prestat\w*|rendim\w*|desempen\w*|suoritus\w*|перф\w*"
)
_OF_SEVILLA = {"gms", "bhlz", "sbgr"}
_RIVALS = {"fide_rating", "national_rating"}


@remembered
def heading_key(text: str) -> str:
    """A heading as it is looked up: in lower case, without accents, spaces or punctuation."""
    return _NOT_OF_KEY.sub("", fold(text))


@cache
def _built_in() -> dict[str, str]:
    """The field of each known heading, by its key."""
    languages = tomllib.loads(files(__package__).joinpath("headings.toml").read_text(encoding="utf-8"))
    languages["systems"] = {key: fact["headings"] for key, fact in facts_of_systems().items()}
    meanings: dict[str, str] = {}
    for words_by_field in languages.values():
        for field, words in words_by_field.items():
            meanings |= dict.fromkeys(map(heading_key, words), field)
    # A lone W is a count of wins.
    return {key: field for key, field in (_of_sides(meanings) | meanings).items() if key not in ("w", "b")}


def _of_sides(meanings: dict[str, str]) -> dict[str, str]:
    """The headings that join a word for a side and one for a fact, as "WhiteElo" and "Elo blancs" do."""
    sides = {word: field for word, field in meanings.items() if field in SIDES}
    facts = {word: field for word, field in meanings.items() if field in (*SIDE_FIELDS, "name", IGNORE)}
    combined = {f"{side}rd": f"{side}_rd" for side in SIDES}
    for (side_word, side), (word, field) in product(sides.items(), facts.items()):
        meaning = {"name": side, IGNORE: IGNORE}.get(field, f"{side}_{field}")
        if len(side_word) > 1 or len(word) > 1:
            combined[side_word + word] = meaning
        if len(side_word) > 1:
            combined[word + side_word] = meaning
    return combined


class NationalList(NamedTuple):
    """One of `national_lists.toml`. Its headings are keys, except in `bare`."""

    signs: frozenset[str]
    fields: dict[str, list[str]]
    unopened: str
    bare: list[str]
    bare_row: str


@cache
def national_lists() -> list[NationalList]:
    layouts = tomllib.loads(files(__package__).joinpath("national_lists.toml").read_text(encoding="utf-8"))
    return [
        NationalList(
            frozenset(map(heading_key, layout["signs"])),
            {
                heading_key(word): [means] if isinstance(means, str) else means
                for word, means in layout["fields"].items()
            },
            heading_key(layout.get("unopened", "")),
            layout.get("bare", []),
            layout.get("bare_row", ""),
        )
        for layout in layouts.values()
    ]


def national_list(keys: Sequence[str]) -> NationalList | None:
    """The federation's list that a header with these keys belongs to, if any."""
    present = set(keys)
    return next((layout for layout in national_lists() if layout.signs <= present), None)


def may_be_national(heading: str) -> bool:
    """Whether the heading is TWZ, the rating that a German event is paired by: a DWZ or a FIDE rating."""
    return heading_key(heading) == "twz"


def is_sevilla_ranking(headings: Sequence[str]) -> bool:
    """Whether a header is that of Sevilla's ranking, whose Rtg is the rating after the round."""
    keys = {heading_key(heading[:60]) for heading in headings}
    if "nrtg" in keys or "pos" not in keys:
        return False
    return bool(keys & _OF_SEVILLA) or {"score", "rtg", "irtg"} <= keys


def column_meaning(text: str) -> str:
    """The field that the officer means by "name", "White rating", "round 3" or any known heading."""
    field = text.strip().lower().replace(" ", "_")
    meaning = (
        field
        if field in {*_built_in().values(), "first_player", "second_player", IGNORE}
        else Headings().field(text.strip())
    )
    if not meaning:
        raise BadValue("value.no-column-kind")
    return meaning


@remembered
def round_of(field: str) -> int:
    """3 for "round 3"; 0 for any other field."""
    return int(field[6:]) if field.startswith("round ") else 0


class Headings:
    """The built-in words, with the officer's own taking precedence."""

    def __init__(self, own: Mapping[str, str] | None = None) -> None:
        self._own = {heading_key(heading): field for heading, field in (own or {}).items()}
        self._meanings = _built_in() | self._own
        self.field = remembered(self._field)

    def fields(self, row: Sequence[str]) -> list[str]:
        """The field of each heading in a header; "" for an unknown one."""
        fields = self._in_company(row)
        if self._own:
            # The column that the officer calls the rating displaces those that we would have taken.
            is_own = [self.is_own(cell) for cell in row]
            claimed = set(compress(fields, is_own)) - {"round"}
            if "rating" in claimed:
                claimed |= _RIVALS
            for place, field in enumerate(fields):
                if field in claimed and not is_own[place]:
                    fields[place] = IGNORE
        if "start_rating" in fields:
            fields = [{"rating": IGNORE, "start_rating": "rating"}.get(field, field) for field in fields]
        if {"winner", "loser"} <= set(fields):
            fields = self._beside_loser(row, fields)
        if ({"result", "winner", "white_score"} & set(fields) and "name" not in fields) or is_sides_header(fields):
            return fields
        # Outside a game list, "RD" with no number is a rating's deviation and not a round.
        return [
            "rd" if field == "round" and heading_key(cell) == "rd" else field
            for field, cell in zip(fields, row, strict=True)
        ]

    def _beside_loser(self, row: Sequence[str], fields: list[str]) -> list[str]:
        """The fields of a header with a winner and a loser. White's rating must not pass for the winner's."""
        if set(SIDES) <= set(fields):
            return [IGNORE if field == "loser" else field for field in fields]
        return [
            "" if field.startswith(("white_", "black_")) and not self.is_own(cell) else field
            for field, cell in zip(fields, row, strict=True)
        ]

    def is_own(self, heading: str) -> bool:
        """Whether the officer has said what the heading means."""
        return bool(self._own) and heading_key(heading) in self._own

    def _in_company(self, row: Sequence[str]) -> list[str]:
        """Each heading's field, where the others may show that this is some federation's list, or Sevilla's ranking."""
        fields, keys = [self.field(cell) for cell in row], [heading_key(cell[:60]) for cell in row]
        if layout := national_list(keys):
            in_turn = {key: iter(meanings) for key, meanings in layout.fields.items() if key not in self._own}
            return [
                next(in_turn[key], "") if key in in_turn else field for key, field in zip(keys, fields, strict=True)
            ]
        # Swiss-Manager's IRtg is the international rating, and Sevilla's the initial one.
        if "irtg" in keys and "irtg" not in self._own and is_sevilla_ranking(row):
            fields[keys.index("irtg")] = "start_rating"
        return fields

    def _field(self, heading: str) -> str:
        """The field, "round N" or "opponent N" for a numbered column, or "" for an unknown heading."""
        if not heading or len(heading) > 60:
            return ""
        key = heading_key(heading)
        if not _MORE_THAN_WORDS.search(heading + key):  # as most cells are, which are names
            return self._meanings.get(key, "")
        if key not in self._own and (number := re.fullmatch(r"[X#]?([0-9]{1,4})(?:[.,]0*|[ab])?", heading)):
            return f"round {int(number[1])}"
        if key in self._meanings:
            return self._meanings[key]
        if heading.isupper() and FIDE_MONTH.fullmatch(heading):
            return "rating"
        if numbered := self._numbered(key):
            return numbered
        # "Rating (FIDE)" is known as a whole; "Rating (May)" and "R1 5 May" by their first part.
        bare = re.sub(r"\s*[(\[（].*|(?<=[0-9])[ ,:-]+[0-9].*", "", heading)
        field = self.field(bare) if bare != heading and not bare.isdigit() else ""
        if not field.endswith("rating"):
            return field
        # The brackets may tell which rating it is, as in "Elo (new)" and "Rating (rapid)".
        aside = heading_key(heading.removeprefix(bare))
        if AFTER_PLAY.fullmatch(aside):
            return IGNORE
        return self._meanings.get(f"{aside}rating", field) if field == "rating" else field

    def _numbered(self, key: str) -> str:
        """A round or one of its parts, with the words on either side of the number."""
        parts = re.fullmatch(r"x?(\D*?)([0-9]{1,3})(?:st|nd|rd(?=r)|th)?(\D*)", key)
        if parts is None:
            return ""
        words = {"round" if word == "game" else self._meanings.get(word) for word in (parts[1], parts[3]) if word}
        if words == {"round", "points"}:
            words = {"result"}
        kinds = words - {"round"} or words
        if len(kinds) != 1 or not kinds <= {"round", *ROUND_PARTS}:
            return ""
        return f"{kinds.pop()} {int(parts[2])}"


def headings_with(own: Mapping[str, str]) -> Headings:
    """The headings with the officer's own. Every file of a run gets the same object, so each word is looked up once."""
    return _headings_with(*own.items())


@lru_cache(maxsize=4)
def _headings_with(*own: tuple[str, str]) -> Headings:
    return Headings(dict(own))


def is_game_header(fields: Sequence[str]) -> bool:
    """Whether the fields are those of a game list: two players and a result."""
    present = set(fields)
    sides = all(present & {side, f"{side}_id", f"{side}_fide_id"} for side in SIDES) or fields.count("name") == 2
    sides = sides or "both_players" in present or {"first_player", "second_player"} <= present
    scored = present & {"result", "winner", "white_score", "black_score"} or fields.count("points") == 1
    return ((sides and bool(scored)) or {"winner", "loser"} <= present) and "round 1" not in present


def is_sides_header(fields: Sequence[str]) -> bool:
    """Whether the fields are those of a table with a row for each player and game."""
    has_both = fields.count("name") == fields.count("opponent") == 1
    return has_both and bool({"result", "points"} & set(fields)) and not any(map(round_of, fields))


def is_header(fields: Sequence[str]) -> bool:
    """Whether the fields are those of any table that we read."""
    present = set(fields)
    if present & {"name", "last_name"}:
        return (
            bool(present & _PLAYER_FACTS)
            or bool(present & {"round 1", "opponent 1"})
            or {"no", "round 2"} <= present
            or _is_membership_header(fields)
            or is_game_header(fields)
            or is_sides_header(fields)
        )
    has_facts = bool(present & {"rating", "k", "standard"}) or _is_membership_header(fields)
    return is_game_header(fields) or (bool(present & {"id", "fide_id", "national_id"}) and has_facts)


def _is_membership_header(fields: Sequence[str]) -> bool:
    """Whether the fields say who belongs where, with no sign of a ranking or a match."""
    present = set(fields)
    return bool(present & {"club", "region", "aliases"}) and fields.count("club") < 2 and not present & _OF_EVENTS
