"""An edition's rules as spreadsheet formulas and in words, for reports that show their working."""

from batch.editions import Edition
from batch.model.results import Formulas
from batch.rules.elo.change import change_formula, exact_formula, new_rating_formula
from batch.rules.elo.k_factor import limit_formula
from batch.rules.expectancy import cap_formula, expectancy_formula

PERFORMANCE = (
    "The opponents' average, rounded, plus dp for the percentage scored (FIDE's table 8.1.1). "
    "No difference is capped. At 0% and 100% dp is a nominal 800, so the figure is only a bound."
)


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


def method(edition: Edition) -> dict[str, str]:
    """Each step of the calculation in a sentence or two."""
    steps = {
        "Games": _games(edition),
        "Difference": "Own rating minus the opponent's, both as they stood at the start. " + _cap(edition),
        "Expected score": (
            f"Read from the table of expected scores{edition.cite('table')}."
            if edition.expectancy == "table"
            else "1 / (1 + 10 ^ (-difference / 400))."
        ),
        "K": _k(edition),
        "Change": f"K x (score - expected score), added up over the games{edition.cite('change')}.",
        "New rating": _new_rating(edition),
        "First rating": _first_rating(edition),
    }
    return {step: text for step, text in steps.items() if text}


def _games(edition: Edition) -> str:
    text = (
        "A game counts if it was played at the board against a rated opponent. "
        f"Forfeits and byes do not{edition.cite('unplayed')}."
    )
    if edition.unrated_gap:
        text += (
            f" Nor does a game between players {edition.unrated_gap} points or more apart, "
            f"if either is above {edition.unrated_gap_above}{edition.cite('cap')}."
        )
    if edition.borrows_standard:
        text += f" A player who has only a standard rating is rated with it{edition.cite('borrowed')}."
    return text


def _cap(edition: Edition) -> str:
    if not edition.cap:
        return "There is no cap."
    text = f"More than {edition.cap} points count as {edition.cap}"
    if edition.cap_applies == "widest gap":
        text += ", for the stronger player only in the game with the widest gap, and for the weaker "
        text += "always" if edition.cap_underdog else "never"
    if edition.uncapped_from:
        text += f", unless the player is rated {edition.uncapped_from} or more"
    return f"{text}{edition.cite('cap')}."


def _k(edition: Edition) -> str:
    text = "As given by the officer, the file or a list."
    if edition.k_rules:
        rules = "; ".join(f"{rule.k}: {rule.reason}" for rule in edition.k_rules)
        text += f" Otherwise the first of these that fits{edition.cite('k')}. {rules}."
    if edition.k_limit:
        text += f" K is lowered until K x the period's games is at most {edition.k_limit}."
    return text


def _new_rating(edition: Edition) -> str:
    text = (
        f"The rating plus the change, rounded once, with a half going {edition.halves}{edition.cite('rounding')}. "
        "It holds if this is the player's only event of the period."
    )
    if edition.floor:
        fate = "becomes unrated" if edition.below_floor == "unrated" else "does not fall"
        text += f" Below {edition.floor} a player {fate}{edition.cite('floor')}."
    return text


def _first_rating(edition: Edition) -> str:
    if edition.starting_rating:
        return f"Every unrated player starts from {edition.starting_rating}."
    if edition.first_rating == "none":
        return ""
    if edition.first_rating == "bonus":
        how = (
            f"The opponents' average, plus {edition.first_rating_bonus} for each half point above 50%, "
            "or plus dp below it"
        )
    elif edition.first_rating == "added draws":
        how = f"{edition.first_rating_draws} draws against {edition.first_rating_draws_against} are added; "
        how += "then it is the opponents' average plus dp"
    else:
        how = "The opponents' average plus dp"
    how += f", at most {edition.first_rating_maximum}" if edition.first_rating_maximum else ""
    return (
        f"It needs {edition.first_rating_games} games against rated opponents, some points, and a result of "
        f"{edition.floor} or more. {how}{edition.cite('first_rating')}."
    )
