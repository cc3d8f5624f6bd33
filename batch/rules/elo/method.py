"""An edition's rules as spreadsheet formulas and as steps, for reports that show their working."""

from typing import Any

from batch.model.edition import Edition
from batch.model.messages import Message, Text, sentences
from batch.model.results import Formulas
from batch.rules.elo.change import change_formula, exact_formula, new_rating_formula
from batch.rules.elo.expectancy import cap_formula, expectancy_formula
from batch.rules.elo.k import limit_formula, slope
from batch.rules.elo.national import scale
from batch.rules.elo.working import halves_go

_CURVES = {"table": "elo.table", "logistic": "elo.curve", "normal": "elo.normal"}


def formulas(edition: Edition) -> Formulas:
    return Formulas(
        difference="{rating}-{opponent_rating}",
        capped=cap_formula(edition),
        expected=expectancy_formula(edition),
        k=limit_formula(edition),
        change=change_formula(edition),
        total=exact_formula("{sum}", edition),
        change_if_new=change_formula(edition).replace(
            "{k}", limit_formula(edition).replace("{k}", str(edition.k_if_new))
        ),
        new_rating=new_rating_formula(edition),
    )


def method(edition: Edition) -> dict[str, Text]:
    """Each step of the calculation in a sentence or two, by the code of its name."""
    cite = edition.cite
    steps: dict[str, list[Any]] = {
        "method.games": [
            Message("elo.games", article=cite("unplayed")),
            edition.unrated_gap
            and Message("elo.gap", gap=edition.unrated_gap, above=edition.unrated_gap_above, article=cite("cap")),
            edition.borrows_standard and Message("elo.borrows", article=cite("borrowed")),
        ],
        "method.difference": [Message("elo.difference"), _cap(edition)],
        "method.expected": [Message(_CURVES[edition.expectancy], article=cite("table"))],
        "method.k": [
            Message("elo.k-given"),
            edition.k_rules
            and Message(
                "elo.k-rules",
                article=cite("k"),
                rules=[
                    Message("elo.k-slope", slope=slope(rule), reason=rule.reason)
                    if rule.k_to
                    else Message("elo.k-rule", k=rule.k, reason=rule.reason)
                    for rule in edition.k_rules
                ],
            ),
            edition.k_limit and Message("elo.k-limit", limit=edition.k_limit),
        ],
        "method.change": [Message("elo.change", article=cite("change"))],
        "method.bonus": _bonus(edition),
        "method.provisional": [
            edition.provisional_games and Message("elo.provisional", games=edition.provisional_games)
        ],
        "method.new-rating": [
            Message("elo.new-rating", half=halves_go(edition), article=cite("rounding")),
            edition.floor
            and Message(
                "elo.floor" if edition.below_floor == "unrated" else "elo.held",
                floor=edition.floor,
                article=cite("floor"),
            ),
        ],
        "method.first-rating": [_fide_entry(edition), _first_rating(edition)],
        "method.conversion": [
            Message(
                "elo.convert-below" if one.below else "elo.convert",
                day=one.on,
                below=one.below,
                scale=scale(one.percent, one.plus),
            )
            for one in edition.conversions
        ],
    }
    return {step: text for step, parts in steps.items() if (text := sentences(parts))}


def _bonus(edition: Edition) -> list[Any]:
    return [
        edition.bonus_threshold and Message("elo.bonus-gain", threshold=edition.bonus_threshold),
        edition.bonus_per_game and Message("elo.bonus-game", points=edition.bonus_per_game),
        edition.bonus_games > 1 and Message("elo.bonus-games", games=edition.bonus_games),
        edition.bonus_below and Message("elo.bonus-below", rating=edition.bonus_below),
    ]


def _fide_entry(edition: Edition) -> Text:
    if not edition.fide_entry_percent:
        return ""
    how = scale(edition.fide_entry_percent, edition.fide_entry_plus)
    return Message("elo.fide-entry", scale=how, games=edition.fide_entry_games)


def _cap(edition: Edition) -> Message:
    if not edition.cap:
        return Message("elo.no-cap")
    limits = []
    if edition.cap_applies == "widest gap":
        limits.append(Message("elo.widest-always" if edition.cap_underdog else "elo.widest-never"))
    if edition.uncapped_from:
        limits.append(Message("elo.uncapped", rating=edition.uncapped_from))
    return Message("elo.clauses", clauses=[Message("elo.cap", cap=edition.cap), *limits], article=edition.cite("cap"))


def _first_rating(edition: Edition) -> Text:
    if edition.starting_rating:
        return Message(
            "elo.others-start" if edition.fide_entry_percent else "elo.starting", rating=edition.starting_rating
        )
    if edition.first_rating == "none":
        return ""
    ways = {
        "bonus": "elo.first-bonus",
        "added draws": "elo.first-draws",
        "performance": "elo.first-performance",
        "linear": "elo.first-linear",
    }
    numbers = {key: getattr(edition, f"first_rating_{key}") for key in ("bonus", "draws", "games", "maximum")}
    how = [Message(ways[edition.first_rating], **numbers, against=edition.first_rating_draws_against)]
    how += [Message("elo.first-most", rating=numbers["maximum"])] * bool(numbers["maximum"])
    return Message("elo.first", **numbers, floor=edition.floor, how=how, article=edition.cite("first_rating"))
