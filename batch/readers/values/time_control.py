"""A time control in words, as minutes for 60 moves and as a speed."""

import re

from batch.model.names import fold

_SPEED_WORDS = {
    "rapid": r"\brapid(?!s\b| city)|schnell|\bactive\b|szybk|быстр|рапид|\bnopea",
    "blitz": r"blitz|blyskaw|блиц|snelschaak|\bpika|relampago|\blampo",
    "standard": r"\bstandard|\bclassic|\bclasic|\bklassi|классик|\bestandar",
}
_NUMBER = r"([0-9]{1,4}(?:[.,][0-9])?)"
_SECONDS = _NUMBER + r" ?(?:\"|''|(?:s|secs?|seconds?|secondes?|secondi|sek\w*|seg\w*|сек\w*)\b)"
_MINUTES = _NUMBER + r" ?(?:'|(?:m|mn|min\w*|мин\w*)\b)"
_HOURS = (
    _NUMBER
    + r" ?(?:h|hrs?|hours?|std|stunden?|horas?|heures?)(?![a-z])"
    + r"(?: ?([0-5][0-9])\b(?! ?(?:mov|zug|coup|jug|'|m)))?"
)


def speed_named_in(text: str) -> str:
    """The one speed that a text names, or "" for none or several."""
    named = [speed for speed, words in _SPEED_WORDS.items() if re.search(words, fold(text))]
    return named[0] if len(named) == 1 else ""


def speed_of(minutes: float) -> str:
    """Rapid and Blitz Rating Regulations 1.1."""
    return "blitz" if minutes <= 10 else "rapid" if minutes < 60 else "standard"


def coded_minutes(text: str) -> float | None:
    """From seconds as PGN and TRF code them: `5400+30`, `40/6000+30:900+30`."""
    minutes, moves_left = 0.0, 60
    for period in text[:100].replace(" ", "").split(":"):
        match = re.fullmatch(r"(?:([0-9]{1,3})/)?([0-9]{2,5})(?:\+([0-9]{1,3}))?", period)
        if not match:
            return None
        if moves_left > 0:
            moves = min(int(match[1] or moves_left), moves_left)
            minutes += (int(match[2]) + moves * int(match[3] or 0)) / 60
            moves_left -= moves
    return minutes


def minutes_for_60_moves(text: str) -> float | None:
    """None where the words leave any doubt."""
    words = re.sub("[’′´]", "'", re.sub("[”″]", '"', text[:300].lower()))
    words = re.sub(r"(?:from|ab|starting at) (?:move|zug) ?1\b|x ?[0-9]+ ?mm", "", words).strip(" .,")
    if bare := re.fullmatch(
        r"(?:g/)?(?:(?P<hours>[0-2]):)?(?P<base>[0-9]{1,4})(?P<unit> ?(?:'|m\w*\.?))?[ ,;]*"
        r"(?:(?:\+|plus|\||d/?|inc/?) ?(?P<added>[0-9]{1,2})(?: per move)?)?",
        words,
    ):
        base, added = int(bare["base"]), int(bare["added"] or 0)
        # Nobody has more than three hours, so "900+10" and "180+2" are in seconds.
        in_seconds = not bare["unit"] and (base > 180 or (base == 180 and 0 < added < 10))
        return 60 * int(bare["hours"] or 0) + (base / 60 if in_seconds else base) + added
    increments = {float(found.replace(",", ".")) for found in re.findall(_SECONDS, words)}
    words = re.sub(_SECONDS, "", words)
    periods = [float(found.replace(",", ".")) for found in re.findall(_MINUTES, words)]
    periods += [60 * float(hours.replace(",", ".")) + int(rest or 0) for hours, rest in re.findall(_HOURS, words)]
    unexplained = re.search(r"\+ ?[0-9]+ ?(?:$|[+,;])", words)
    if not periods or len(increments) > 1 or unexplained:
        return None
    return sum(periods) + sum(increments)
