"""An edition's rules as spreadsheet formulas and as steps, for reports that show their working."""

from batch.model.edition import Conversion, Edition, KRule
from batch.model.messages import Message, Text, sentences
from batch.model.results import Formulas
from batch.rules.eligibility import counting_formulas
from batch.rules.elo.change import change_formula, exact_formula, new_rating_formula
from batch.rules.elo.expectancy import cap_formula, expectancy_formula
from batch.rules.elo.k import limit_formula
from batch.rules.elo.k_reasons import slope
from batch.rules.elo.national import scale
from batch.rules.elo.working import halves_go

_CURVES = {"table": "elo.table", "logistic": "elo.curve", "normal": "elo.normal"}


def formulas(edition: Edition) -> Formulas:
    """Returns the templates from which a workbook makes its live formulas."""
    return Formulas(
        **counting_formulas(edition),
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
    steps: dict[str, list[Text]] = {
        "method.games": _games(edition),
        "method.difference": [Message("elo.difference"), _cap(edition)],
        "method.expected": [Message(_CURVES[edition.expectancy], article=edition.cite("table"))],
        "method.k": _k(edition),
        "method.change": [Message("elo.change", article=edition.cite("change"))],
        "method.bonus": _bonus(edition),
        "method.provisional": [_provisional(edition)],
        "method.new-rating": _new_rating(edition),
        "method.first-rating": [_fide_entry(edition), _first_rating(edition)],
        "method.conversion": [_conversion(conversion) for conversion in edition.conversions],
    }
    if edition.per == "game":
        steps |= _by_game(edition)
    return {step: sentences(parts) for step, parts in steps.items() if any(parts)}


def _by_game(edition: Edition) -> dict[str, list[Text]]:
    """The steps that are different where ratings move after each game."""
    whole = Message("by-game.whole-difference") if edition.in_hundredths else ""
    floor = Message("elo.held", floor=edition.floor, article="") if edition.floor else ""
    return {
        "method.games": [*_games(edition), Message("by-game.order")],
        "method.difference": [Message("by-game.difference"), _cap(edition), whole],
        "method.k": [*_k(edition), Message("by-game.k")],
        "method.change": [Message("by-game.change")],
        "method.new-rating": [Message("by-game.new-rating"), floor],
    }


def _games(edition: Edition) -> list[Text]:
    parts: list[Text] = [Message("elo.games", article=edition.cite("unplayed"))]
    if edition.unrated_gap:
        gap = {"gap": edition.unrated_gap, "above": edition.unrated_gap_above}
        parts.append(Message("elo.gap", **gap, article=edition.cite("cap")))
    if edition.borrows_standard:
        parts.append(Message("elo.borrows", article=edition.cite("borrowed")))
    return parts


def _k(edition: Edition) -> list[Text]:
    parts: list[Text] = [Message("elo.k-given")]
    if edition.default_k and edition.default_k_goes_first:
        parts.append(Message("by-game.default-k", k=edition.default_k))
    elif edition.k_rules:
        rules = [_k_rule(rule) for rule in edition.k_rules]
        parts.append(Message("elo.k-rules", article=edition.cite("k"), rules=rules))
    if edition.k_limit:
        parts.append(Message("elo.k-limit", limit=edition.k_limit))
    return parts


def _k_rule(rule: KRule) -> Message:
    if rule.k_to:
        return Message("elo.k-slope", slope=slope(rule), reason=rule.reason)
    return Message("elo.k-rule", k=rule.k, reason=rule.reason)


def _bonus(edition: Edition) -> list[Text]:
    parts: list[Text] = []
    if edition.bonus_threshold:
        parts.append(Message("elo.bonus-gain", threshold=edition.bonus_threshold))
    if edition.bonus_per_game:
        parts.append(Message("elo.bonus-game", points=edition.bonus_per_game))
    if edition.bonus_games > 1:
        parts.append(Message("elo.bonus-games", games=edition.bonus_games))
    if edition.bonus_below:
        parts.append(Message("elo.bonus-below", rating=edition.bonus_below))
    return parts


def _provisional(edition: Edition) -> Text:
    return Message("elo.provisional", games=edition.provisional_games) if edition.provisional_games else ""


def _new_rating(edition: Edition) -> list[Text]:
    parts: list[Text] = [Message("elo.new-rating", half=halves_go(edition), article=edition.cite("rounding"))]
    if edition.floor:
        code = "elo.floor" if edition.below_floor == "unrated" else "elo.held"
        parts.append(Message(code, floor=edition.floor, article=edition.cite("floor")))
    return parts


def _conversion(conversion: Conversion) -> Message:
    code = "elo.convert-below" if conversion.below else "elo.convert"
    return Message(code, day=conversion.on, below=conversion.below, scale=scale(conversion.percent, conversion.plus))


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
    if edition.start_is_officers:  # `method_of` says so, for every system
        return ""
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
    if edition.first_rating_maximum:
        how.append(Message("elo.first-most", rating=edition.first_rating_maximum))
    return Message("elo.first", **numbers, floor=edition.floor, how=how, article=edition.cite("first_rating"))
