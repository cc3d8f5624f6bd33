"""A US Chess crosstable whose sections differ in their rounds, and in being dual-rated."""

import pytest
from as_read import events_read, problems_read
from desk import write

RULE = "-" * 60


def section(title, cards, is_dual):
    rounds = len(cards[0])
    numbers, blanks = "".join(f"  {number + 1}  |" for number in range(rounds)), "     |" * (rounds + 1)
    lines = [title, RULE, " Pair | Player Name               |Total|" + "Round|" * rounds]
    lines += [f" Num  | USCF ID / Rtg (Pre->Post) | Pts |{numbers}", RULE]
    for no, card in enumerate(cards, 1):
        lines.append(
            f"    {no} | {title[:4]} PLAYER {'AB'[no - 1]}             |     |" + "".join(f"{c}|" for c in card)
        )
        lines.append(f"   MI | 123456{rounds}{no} / R: 1500 ->1510 |{blanks}")
        if is_dual:
            lines.append(f"      |            Q: 1400 ->1410 |{blanks}")
        lines.append(RULE)
    return "\n".join(lines) + "\n\n"


TEXT = section("OPEN", [["W   2"], ["L   1"]], is_dual=False)
TEXT += section("RESERVE", [["W   2", "D   2"], ["L   1", "D   1"]], is_dual=True)


@pytest.mark.parametrize(("name", "wrapped"), [("event.txt", "{}"), ("event.html", "<html><pre>{}</pre></html>")])
def test_each_section_has_its_own_rounds_and_lists(name, wrapped):
    events = events_read(write(name, wrapped.format(TEXT)))
    assert events.count(events.games).tolist() == [2, 4]
    assert [info.is_dual_rated for info in events.infos] == [False, True]


def test_a_fault_on_a_page_is_at_its_row():
    page = write("event.html", f"<html><pre>{TEXT.replace('L   1', 'L   ?', 1)}</pre></html>")
    assert problems_read(page)["unreadable-result"] == ["table 1, row 9, column 4"]
