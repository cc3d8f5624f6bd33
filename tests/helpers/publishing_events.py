"""Small events whose figures can be checked by hand against FIDE's table 8.1.2."""

from desk import SAMPLES, write

MASTERS = (SAMPLES / "events" / "lighthouse-masters.trf", "--list", SAMPLES / "ratings.csv")

# Differences of 100, 200 and 500 (capped at 400) give 0.64, 0.76 and 0.92; 300 gives 0.85.
# Abel: 2 - (0.92 + 0.76 + 0.64) = -0.32, so -6.40. Bérénice: 1.5 - (0.64 + 0.92 + 0.36) = -0.42, so -8.40.
# Čapek: 1.5 - (0.36 + 0.24) = +0.90 in the two games played, so +18.00. Dora: 0 - 0.16, so -3.20.
QUAD = """
    Event: Quad
    Date: 2025-05-03 to 2025-05-04
    Time control: 90 min + 30 sec
    No,Name,Rating,K,Born,R1,R2,R3
    1,Abel,2100,20,1980-07-23,4w1,3b0,2w1
    2,Bérénice,2000,20,1981,3w½,4b1,1b0
    3,Čapek,1900,20,1982,2b½,1w1,4w+
    4,Dora,1600,20,1983,1b0,2w0,3b-
"""
HOSTILE = ("<img src=x onerror=alert(1)>", "</script><b>#panic() $x$", "{{ 7*7 }} &amp; \\ *a*")


def quad(text=QUAD):
    return write("quad.csv", text)


def quad_named(*names, event="Quad"):
    text = QUAD.replace("Quad", event)
    for old, new in zip(("Abel", "Bérénice", "Čapek", "Dora"), names, strict=False):
        text = text.replace(old, new)
    return quad(text)
