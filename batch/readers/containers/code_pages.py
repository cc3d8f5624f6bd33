"""The code page under which a file's names are spelt most like some language's.

General detectors are trained on prose. Given a few names they take French for Greek and Italian for Russian.
"""

import math
import re
import unicodedata
from itertools import pairwise

# Each language's letters beyond ASCII, the commonest in names first.
_WESTERN = ("üöäßé", "éèçêëôîïâûàùœ", "áéíóñúüèòà", "ãéçáíóôêõâú", "øåæöäé", "òàùèìé", "óðáíþéúöæý")
_LANGUAGES = {
    "cp1252": _WESTERN,
    "cp1250": ("łńóśążęźć", "áíšřčýěéžůňďťúľôä", "áéóöőíüúű", "ćščžđ", "ăşţâî", "üöäßé"),
    "cp1254": ("ıüşçöğâ",),
    "cp1257": ("šėčūžąįųę", "āņšīēļčžūķģ", "äõüöšž"),
    "cp1251": ("аоевинрлксмтдйчуяпгьбшзхюжфцыёіэщєїъјћљњђџў",),
    "cp1253": ("αοιςνλρκητπυμεγδάσίόήωέύβχθφώζξψϊ",),
    "cp1255": ("יורלנאבמהדןקשסגטכחעפזצתםץףך",),
    "cp1256": ("اليمدرنبحعسوهةفقكصطجزخشتأىإضغثذظئءآؤپچژگک",),
    "cp850": _WESTERN,
    "mac-roman": _WESTERN,
}
_HANDICAP = {"cp1252": 0.0, "cp1250": 0.7, "cp850": 3.0, "mac-roman": 3.0}
_VOWELS = set("aeiouyıøæœаеиоуыэюяієαεηιουω")
# Places where a language never has that letter.
_MISPLACED = re.compile(r"[ìòù].|ń[aeiouy]|ñ(?![aeiouáéíóú])|ς.|σ$|^[ðğœьъы]|æ$|[ןםץףךة].|ý.*ý|ý[lnzr]$")
_IMPOSSIBLE = 9.0
_SAMPLE, _MOST_WORDS = 200_000, 200


def guess_code_page(data: bytes) -> str:
    first = re.search(rb"[\x80-\xff]", data)
    start = max(0, first.start() - 100) if first else 0
    # Only names tell the code page; ½, degree signs and hard spaces are alike in most.
    sample = re.sub(rb"[\xa0\xb0\x96]|(?<=[0-9][A-Za-z])[\xbd\xab]", b" ", data[start : start + _SAMPLE])
    words = re.findall(rb"(?<![0-9])[A-Za-z\x80-\xff]{2,40}", sample)
    telling = [word for word in dict.fromkeys(words) if not word.replace(b"\xbd", b"").isascii()]
    return min(_LANGUAGES, key=lambda page: _strangeness(telling[:_MOST_WORDS], page))


def _strangeness(words: list[bytes], page: str) -> float:
    texts = [word.decode(page, errors="replace").replace("’", "").replace("´", "") for word in words]
    costs = [[_letter_cost(text, letters) for letters in _LANGUAGES[page]] for text in texts]
    # Players come from many countries, yet most from one.
    mixed, single = sum(map(min, costs)), min(map(sum, zip(*costs, strict=True)), default=0)
    return _HANDICAP.get(page, 1.0) + 0.7 * mixed + 0.3 * single + sum(map(_shape_cost, texts))


def _lower(word: str) -> str:
    return word.replace("İ", "ı").lower()


def _letter_cost(word: str, letters: str) -> float:
    return sum(
        math.log(3 + letters.index(letter)) if letter in letters else _IMPOSSIBLE
        for letter in _lower(word)
        if not letter.isascii()
    )


def _shape_cost(word: str) -> float:
    """For mixed alphabets, capitals inside a word, and letters that cannot be spoken where they stand."""
    foreign = [letter for letter in word if not letter.isascii()]
    is_latin = all(letter < "\u0370" for letter in foreign)
    if (is_latin and len(foreign) == len(word) > 2) or (not is_latin and len(foreign) < len(word)):
        return _IMPOSSIBLE * len(foreign)
    cost = 5.0 * sum(a.islower() and b.isupper() and not (a + b).isascii() for a, b in pairwise(word))
    cost += 3 * len(_MISPLACED.findall(_lower(word)))
    if word.lower() == word.upper():  # Hebrew and Arabic write few vowels
        return cost + 0.3 * len(word)
    bare = " " + "".join(unicodedata.normalize("NFD", letter)[0] for letter in _lower(word)) + " "
    for place, letter in enumerate(_lower(word), 1):
        if not letter.isascii():
            before, own, after = (near in _VOWELS for near in bare[place - 1 : place + 2])
            clashes = (before and bare[place - 1] != "i") + after if own else 2 * (not before and not after)
            cost += clashes
    return cost
