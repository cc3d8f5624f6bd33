"""PDF and JSON files of the invented event. The PDF is written by hand, which takes no time and allows any oddity."""

import json
import zlib

from invented_event import GAMES, NAMES, RATINGS, card, game_list
from pdfminer.fontmetrics import FONT_METRICS

SIZE, STEP, TOP = 10, 15, 760
FONTS = {"F": "Helvetica", "T": "Courier"}
TURNS = {0: "1 0 0 1 0 0", 90: "0 1 -1 0 842 0", 180: "-1 0 0 -1 842 842", 270: "0 -1 1 0 0 842"}


def width(words, font="F"):
    return sum(FONT_METRICS[FONTS[font]][1][letter] for letter in words) * SIZE / 1000


def text(left, base, words, font="F", size=SIZE):
    return f"BT /{font} {size} Tf {left:.2f} {base:.2f} Td <{words.encode('cp1252').hex()}> Tj ET\n"


def picture(left, bottom, wide, high):
    return f"q {wide} 0 0 {high} {left} {bottom} cm /Picture Do Q\n"


def table(rows, widths, aligned=None, top=TOP, left=30, ruled=False, upright=0.0):
    """What draws the rows. "|" wraps a cell. A row's other cells stand at its top (0), middle or bottom (1).

    `aligned` has a letter for each column: left, right, centred, or as a spreadsheet, with only numbers on the right.
    """
    drawn = ""
    for row in rows:
        tallest = max(str(cell).count("|") for cell in row)
        edge = left
        for cell, room, how in zip(row, widths, aligned or "l" * len(row), strict=False):
            lines = str(cell).split("|")
            share = {"l": 0, "c": 0.5, "r": 1, "s": 0 if isinstance(cell, str) else 1}[how]
            for number, line in enumerate(filter(None, lines)):
                down = 12 * (number + upright * (tallest + 1 - len(lines)))
                drawn += text(edge + 1 + share * (room - 2 - width(line)), top - down, line)
            if ruled:
                drawn += f"{edge} {top - 12 * tallest - 4} {room} {12 * tallest + STEP} re S\n"
            edge += room
        top -= STEP + 12 * tallest
    return drawn


def typed(lines):
    return "".join(text(40, TOP - 12 * number, line, "T") for number, line in enumerate(lines))


def stream(data, keys=""):
    return f"<< {keys} /Length {len(data)} >>\nstream\n".encode() + data + b"\nendstream"


def pdf(*pages, turn=0, packed=False, forms=()):
    """A page is what draws it, or a whole stream. `forms` are drawn by "/X0 Do" and so on."""
    fonts = "".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >> "
        for key, name in FONTS.items()
    )
    drawings = "".join(f"/X{number} {5 + number} 0 R " for number in range(len(forms)))
    first = 5 + len(forms)
    kids = " ".join(f"{first + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [ {kids} ] /Count {len(pages)} >>".encode(),
        f"<< /Font << {fonts} >> /XObject << /Picture 4 0 R {drawings} >> >>".encode(),
        stream(b"x", "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8"),
        *(stream(form.encode(), "/Subtype /Form /BBox [0 0 842 842]") for form in forms),
    ]
    for page in pages:
        if isinstance(page, str):
            data = f"{TURNS[turn]} cm\n{page}".encode()
            page = stream(zlib.compress(data), "/Filter /FlateDecode") if packed else stream(data)
        keys = f"/Parent 2 0 R /MediaBox [ 0 0 842 842 ] /Resources 3 0 R /Contents {len(objects) + 2} 0 R"
        objects += [f"<< /Type /Page {keys} >>".encode(), page]
    data, index = bytearray(b"%PDF-1.4\n"), "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = f"xref\n0 {size}\n{index}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(data)}\n%%EOF\n"
    return bytes(data) + end.encode()


def as_pdf(rows, title=("Spring Open", "Date: 2025-04-05"), **options):
    widths = [max(width(str(cell)) for cell in column) + 12 for column in zip(*rows, strict=True)]
    above = "".join(text(30, 810 - 20 * number, line) for number, line in enumerate(title))
    return pdf(above + table(rows, widths), **options)


def as_json(value, **options):
    return json.dumps(value, **options).encode()


def records():
    header, *rows = game_list()
    return [dict(zip(header, row, strict=True)) for row in rows]


def swisssys():
    marks = {"1": "+", "½": "=", "0": "-", "+": "X", "-": "F"}
    players = [
        {
            "Pair number": no,
            "Name": name,
            "Rating": RATINGS[name],
            "Results": [f"{marks[mark]};{other};{colour.upper()};1;0;0;0" for other, colour, mark in card(no)],
        }
        for no, name in enumerate(NAMES, 1)
    ]
    return {"Overview": {"Tournament title": "Spring Open"}, "Sections": [{"Section name": "Open", "Players": players}]}


def coronate():
    results = {"1": "whiteWon", "½": "draw", "0": "blackWon", "+": "blackAborted"}
    rounds = [[], [], []]
    for number, white, black, mark in GAMES:
        ratings = {"whiteOrigRating": RATINGS[NAMES[white - 1]], "blackOrigRating": RATINGS[NAMES[black - 1]]}
        rounds[number - 1].append({"whiteId": f"p{white}", "blackId": f"p{black}", "result": results[mark], **ratings})
    players = {f"p{no}": {"id": f"p{no}", "firstName": "", "lastName": name} for no, name in enumerate(NAMES, 1)}
    return {"players": players, "tournaments": {"t": {"name": "Spring Open", "roundList": rounds}}}
