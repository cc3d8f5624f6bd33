"""A PDF's pages as phrases with their places; or the reason why it has no text to read."""

import io
import logging
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from batch.model.problems import Problem, Refusal, problem
from batch.readers.containers.grid import clean
from batch.readers.containers.workbook import cause_of
from batch.readers.read_options import check_limit

PDF_START = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,100}(?=%PDF)")
FIRST_PAGES = 10  # without figures in rows on any of these, the rest is not looked at
# Distances, in sizes of the type. A web page leaves as little as 0.125 between two cells.
_WITHIN_PHRASE, _MOST_KERNING, _UNWRITTEN_SPACE, _WIDEST_SPACES, SAME_LINE = 0.1, 0.3, 0.45, 0.9, 0.3
_SCANNED, _PICTURE = 0.9, 0.05  # the shares of a page that one picture covers
_UNKNOWN = "\ufffd"
_OWN_FOOTER = re.compile(r"ratingdesk [0-9]+\.[0-9]")
_DRAWN_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]+")  # ligatures, and Arabic letters as they are joined
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u06ff\ufb1d-\ufefc](?:[ ,.'\u0590-\u06ff\ufb1d-\ufefc-]*[\u0590-\u06ff\ufb1d-\ufefc])?"
)


@dataclass(frozen=True)
class Phrase:
    """Words that follow one another with no more than a space between. `base` counts down the page."""

    text: str
    left: float
    right: float
    base: float
    size: float
    font: str = ""
    order: int = 0  # in which the page draws it

    def overlaps(self, other: "Phrase") -> bool:
        return self.left < other.right and other.left < self.right

    def offset_from(self, other: "Phrase") -> float:
        """How far the two are from being in line, by their left edges, right edges or centres."""
        left, right = self.left - other.left, self.right - other.right
        return min(abs(left), abs(right), abs(left + right) / 2)

    def is_in_line_with(self, other: "Phrase") -> bool:
        return self.offset_from(other) < 0.1 * self.size

    def joined(self, other: "Phrase") -> "Phrase":
        """The two as one, whether the other follows on the line or on the next."""
        is_hyphenated = other.base > self.base + self.size / 2 and re.search(r"[^\W\d]-$", self.text)
        text = self.text + ("" if is_hyphenated else " ") + other.text
        return replace(self, text=text, left=min(self.left, other.left), right=max(self.right, other.right))


@dataclass(frozen=True)
class PdfPage:
    """A page, turned so that most of its text is upright."""

    number: int
    phrases: list[Phrase]
    rules: list[tuple[float, float, float]]  # the upright lines: their place, top and bottom
    picture: float  # the share of the page that its largest picture covers

    @property
    def has_picture(self) -> bool:
        """Whether it has one that is large enough to show a table."""
        return self.picture >= _PICTURE

    @property
    def text(self) -> str:
        return "\n".join(" ".join(phrase.text for phrase in line) for line in lines_of(self.phrases))


@dataclass
class Printout:
    """The pages of a PDF that were read. With a `fault`, no table may be taken from them."""

    pages: list[PdfPage] = field(default_factory=list)
    fault: Problem | None = None

    @property
    def text(self) -> str:
        """That of the first pages."""
        return "\n".join(page.text for page in self.pages[:FIRST_PAGES])


def lines_of(phrases: list[Phrase]) -> list[list[Phrase]]:
    """The phrases by lines, from the top, and each line from the left."""
    lines: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.base):
        if not lines or phrase.base - lines[-1][0].base > SAME_LINE * phrase.size:
            lines.append([])
        lines[-1].append(phrase)
    return [_without_doubles(sorted(line, key=lambda phrase: phrase.left)) for line in lines]


def _without_doubles(line: list[Phrase]) -> list[Phrase]:
    """The line without the second copy by which a shadow or bold type is imitated."""
    pairs = pairwise(line)
    return line[:1] + [phrase for last, phrase in pairs if phrase.text != last.text or not phrase.overlaps(last)]


def read_pdf(data: bytes, file: str) -> Printout:
    """The PDF's pages, as far as they can be read."""
    from pdfminer.pdfdocument import PDFEncryptionError

    printout = Printout()
    try:
        for page in _pages(data, file):
            if any(_OWN_FOOTER.match(phrase.text) for phrase in page.phrases):
                return Printout(fault=problem("not-an-event.own-report", file))
            printout.pages.append(page)
        printout.fault = _why_unreadable(printout.pages, file)
    except Refusal as refusal:
        printout.fault = refusal.problems[0]
    except PDFEncryptionError:
        printout.fault = problem("damaged-file.pdf-password", file)
    except MemoryError:
        raise
    except Exception as fault:  # the library has many errors for a damaged file
        printout.fault = problem("damaged-file.pdf-file", file, fault=cause_of(fault) or type(fault).__name__)
    return printout


def _pages(data: bytes, file: str) -> Iterator[PdfPage]:
    """Each page in turn. Raises Refusal past a limit, and after the first pages of a long text without figures."""
    import pdfplumber
    from pdfplumber.page import Page

    from batch.readers.containers.pdf_limits import CountedPdf

    for library in ("pdfminer", "pdfplumber"):
        logging.getLogger(library).setLevel(logging.CRITICAL)  # they would print their remarks on every font
    data = data[data.index(b"%PDF") :]
    if b"%%EOF" not in data[-100_000:]:
        raise Refusal(problem("damaged-file.pdf-cut-off", file))
    counted = CountedPdf(data, file)
    document = pdfplumber.open(io.BytesIO(data))
    is_prose = True
    for number, checked in enumerate(counted.checked_pages(document.rsrcmgr), 1):
        drawn = Page(document, checked, number)
        page = _page(drawn)
        drawn.close()
        yield page
        is_prose = is_prose and bool(page.phrases) and not _has_rows_of_figures(page)
        if number == FIRST_PAGES < len(counted.pages):
            check_limit("pages", len(counted.pages), file)
            if is_prose:
                raise Refusal(problem("unknown-layout.long-text", file, pages=FIRST_PAGES))


def _has_rows_of_figures(page: PdfPage) -> bool:
    """Whether three of its lines have two scores or numbers each, as those of any table of results do."""
    return sum(len(re.findall("[0-9½]+", line)) > 1 for line in page.text.split("\n")) >= 3


def _why_unreadable(pages: list[PdfPage], file: str) -> Problem | None:
    """The problem of a PDF that is a scan, or whose letters cannot be told."""
    if not pages:
        return problem("no-games.empty", file)
    # The text that a scanner lays over its picture is a guess, in which 1 and 7 change places.
    if all(page.picture >= _SCANNED or not page.phrases for page in pages):
        return problem("unknown-format.scan", file)
    text = "".join(phrase.text for page in pages for phrase in page.phrases)
    if 5 * text.count(_UNKNOWN) > len(text):
        return problem("unknown-format.pdf-letters", file)
    return None


def _page(drawn: Any) -> PdfPage:
    by_turn: dict[int, list[Phrase]] = {}
    for order, letter in enumerate(drawn.chars):
        angle = math.degrees(math.atan2(letter["matrix"][1], letter["matrix"][0]))
        if abs(angle - 90 * round(angle / 90)) < 2:  # slanting text is a stamp or a watermark
            turn = round(angle / 90) % 4
            by_turn.setdefault(turn, []).append(_letter(letter, turn, order))
    main = max(by_turn, key=lambda turn: len(by_turn[turn]), default=0)
    sizes = (image["width"] * image["height"] for image in drawn.images)
    picture = max(sizes, default=0) / max(drawn.width * drawn.height, 1)
    if picture >= _SCANNED:
        return PdfPage(drawn.page_number, [], [], picture)
    phrases = []
    for turn, letters in by_turn.items():
        phrases += [_upright(phrase, main - turn) for phrase in _phrases(letters)]
    rules = []
    for shape in (*drawn.lines, *drawn.rects):
        left, top, right, bottom = _box(shape["x0"], -shape["y1"], shape["x1"], -shape["y0"], main)
        if right - left < 3 < bottom - top:
            rules.append(((left + right) / 2, top, bottom))
        elif shape["stroke"] and bottom - top > 3:
            rules += [(left, top, bottom), (right, top, bottom)]
    return PdfPage(drawn.page_number, sorted(phrases, key=lambda phrase: phrase.order), rules, picture)


def _turned(across: float, down: float, turn: int) -> tuple[float, float]:
    """Where a point lies once the page is turned clockwise by so many quarters."""
    return ((across, down), (-down, across), (-across, -down), (down, -across))[turn % 4]


def _box(left: float, top: float, right: float, bottom: float, turn: int) -> tuple[float, float, float, float]:
    """A box's left, top, right and bottom on the turned page."""
    (x0, y0), (x1, y1) = _turned(left, top, turn), _turned(right, bottom, turn)
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _letter(letter: dict[str, Any], turn: int, order: int) -> Phrase:
    """One letter, on the page as it must be turned to read it."""
    scale_x, scale_y, _, _, across, up = letter["matrix"]
    left, base = _turned(across, -up, turn)
    size = letter["width"] if turn % 2 else letter["height"]
    text = _UNKNOWN if letter["text"].startswith("(cid:") else letter["text"]
    right = left + letter["adv"] * math.hypot(scale_x, scale_y)
    return Phrase(text, left, right, base, max(size, 1), str(letter["fontname"]), order)


def _upright(phrase: Phrase, turn: int) -> Phrase:
    """The place of a phrase that runs in another direction than the rest, as a narrow column's heading may."""
    if not turn:
        return phrase
    left, _, right, bottom = _box(phrase.left, phrase.base - 0.7 * phrase.size, phrase.right, phrase.base, turn)
    return replace(phrase, left=left, right=right, base=bottom)


def _phrases(letters: list[Phrase]) -> Iterator[Phrase]:
    """Joins the letters in the order drawn, so that a name stays apart from a cell that it runs into."""
    writes_spaces = any(letter.text.isspace() for letter in letters)  # TeX only leaves gaps
    run: list[Phrase] = []
    spaces = 0.0
    for letter in letters:
        if letter.text.isspace():
            spaces += letter.right - letter.left
            continue
        if run:
            last = run[-1]
            is_level = abs(letter.base - last.base) < SAME_LINE * last.size
            if is_level and letter.text == last.text and abs(letter.left - last.left) < 0.1 * last.size:
                continue  # drawn twice, to look bold
            between = _between(last, letter, spaces, writes_spaces) if is_level else None
            if between is None:
                yield from _phrase(run)
                run = []
            elif between:
                letter = replace(letter, text=between + letter.text)
        run.append(letter)
        spaces = 0.0
    yield from _phrase(run)


def _between(last: Phrase, letter: Phrase, spaces: float, writes_spaces: bool) -> str | None:
    """What stands between two letters of a line: nothing or a space; None if they are of two phrases."""
    gap = (letter.left - last.right - spaces) / last.size
    if unicodedata.combining(letter.text[:1] or " ") or last.left == last.right:  # an accent on its own
        return "" if abs(gap) < 1 else None
    if -_MOST_KERNING < gap < _WITHIN_PHRASE and spaces < _WIDEST_SPACES * last.size:
        return " " if spaces else ""
    follows_number = last.text[-1:].isdigit() and letter.text.isalnum()
    return " " if not writes_spaces and not follows_number and 0 < gap < _UNWRITTEN_SPACE else None


def _phrase(run: list[Phrase]) -> Iterator[Phrase]:
    """The letters as a phrase, unless they are all invisible."""
    text = "".join(letter.text for letter in run)
    text = _RIGHT_TO_LEFT.sub(lambda words: words[0][::-1], text)  # they are drawn from the left too
    text = clean(_DRAWN_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text))
    if text:
        font = Counter(letter.font for letter in run).most_common(1)[0][0]
        yield replace(run[0], text=text, right=max(letter.right for letter in run), font=font)
