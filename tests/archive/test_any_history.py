"""Whatever arbiters send and the officer decides, in any order, the published lists keep their word.

The machine accepts every new version that it is asked about. It checks counts and identities, and calculates no figure.
"""

import csv
import os
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from archives import listed
from desk import contents, ratingdesk, write
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test
from twelve import NAMES, club, public_files_with

from batch.archive.open_questions import questions_of
from batch.archive.opening import open_archive
from batch.facts.answers import Change, as_it_stands
from batch.facts.keys import cells_of
from batch.jobs.acts import Act

ARCHIVE, MOST_EVENTS = Path("archive"), 4
TITLES = ["Rook Cup", "Pawn Cup", "King Cup", "Queen Cup"]
NEWCOMERS = ["Nell Nettleship", "Otto Orchardson", "Pia Primrosen", "Quin Quincetree"]
PAIRINGS = [[(0, 5), (1, 4), (2, 3)], [(5, 3), (4, 2), (0, 1)], [(1, 5), (2, 0), (3, 4)], [(5, 4), (0, 3), (1, 2)]]
any_event, any_seat = st.integers(0, MOST_EVENTS - 1), st.integers(0, 5)


@dataclass
class Event:
    title: str
    day: str
    players: list  # the last is a newcomer
    files: list = field(default_factory=list)
    numbers: list = field(default_factory=lambda: [1, 2, 3, 4, 5, 6])
    white_wins: list = field(default_factory=lambda: [True] * 12)

    def write(self):
        cells = [[] for _ in self.players]
        games = (game for pairs in PAIRINGS for game in pairs)
        for (white, black), white_wins in zip(games, self.white_wins, strict=True):
            cells[white].append(f"{self.numbers[black]}w{int(white_wins)}")
            cells[black].append(f"{self.numbers[white]}b{int(not white_wins)}")
        seats = zip(self.numbers, self.players, cells, strict=True)
        rows = sorted(f"{no},{name},{','.join(own)}\n" for no, name, own in seats)
        heading = f"Event: {self.title}\nDate: {self.day}\nTime control: 90+30\nNo,Name,R1,R2,R3,R4\n"
        for file in self.files:
            write(file, heading + "".join(rows))


class Archive(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.outer = Path.cwd()
        os.chdir(tempfile.mkdtemp(dir=self.outer))
        club()
        self.events, self.undos, self.hidden, self.made = [], [], [], 0
        self.has_acted = False  # since the last publication, in a way that may move a published figure
        self.holders, self.frozen, self.corrections = {}, {}, []
        self.add(0, 3)

    def teardown(self):
        try:
            self.publish(reissue=False)
        finally:
            os.chdir(self.outer)

    def new_name(self):
        self.made += 1
        return f"archive/events/sent-{'abcdefghijklmnopqrstuvwxyz'[self.made]}.csv"

    def event(self, at):
        return self.events[at % len(self.events)]

    @precondition(lambda self: len(self.events) < MOST_EVENTS)
    @rule(first=st.integers(0, 11), month=st.integers(3, 6))
    def add(self, first, month):
        at = len(self.events)
        members = [NAMES[(first + step * (1, 5, 7, 11)[at]) % 12] for step in range(5)]
        event = Event(TITLES[at], f"2025-{month:02}-{3 + 6 * at:02}", members)
        event.players.append(NEWCOMERS[at])
        event.white_wins = [(game + at) % (at + 2) > 0 for game in range(12)]
        event.files.append(self.new_name())
        event.write()
        self.events.append(event)
        self.has_acted |= any(name[:7] > event.day[:7] for name in self.frozen)

    @rule(at=any_event, keeps_the_old=st.booleans())
    def copy_or_rename(self, at, keeps_the_old):
        event = self.event(at)
        if event.files and not keeps_the_old:
            Path(event.files.pop()).unlink()
        event.files.append(self.new_name())
        event.write()

    @rule(at=any_event)
    def retitle(self, at):
        self.event(at).title += " Memorial"
        self.event(at).write()

    @rule(at=any_event, numbers=st.permutations([1, 2, 3, 4, 5, 6]))
    def renumber(self, at, numbers):
        self.event(at).numbers = numbers
        self.event(at).write()

    @rule(at=any_event)
    def respell(self, at):
        players = self.event(at).players
        players[-1] = players[-1][:-1] if players[-1] not in NEWCOMERS else players[-1] + "e"
        self.event(at).write()

    @rule(at=any_event, game=st.integers(0, 11))
    def correct(self, at, game):
        self.event(at).white_wins[game] ^= True
        self.event(at).write()
        self.has_acted = True

    @rule(at=any_event)
    def delete(self, at):
        while self.event(at).files:
            Path(self.event(at).files.pop()).unlink()

    def act(self, sheet, **cells):
        self.has_acted |= sheet != "Not public"
        return Act(ARCHIVE, [Change(sheet, None, cells)], "Ruled").check().save()

    def title_now(self, event):
        """As `status` shows it."""
        lines = ratingdesk("status", "archive", "--print", "events", status=None).stdout.splitlines()
        rows = (row for row in csv.DictReader(lines) if row["start"] == event.day and row["state"] != "held")
        return next((row["event"] for row in rows), None)

    @rule(at=any_event, seat=st.integers(0, 4), holds=st.booleans())
    def decide(self, at, seat, holds):
        self.answer_all()
        event = self.event(at)
        if title := self.title_now(event):
            cells = {"decision": "hold back"} if holds else {"player": event.players[seat]}
            self.undos.append(self.act("Events" if holds else "Games left out", event=title, **cells))

    @precondition(lambda self: self.undos)
    @rule()
    def undo(self):
        if (undo := self.undos.pop(0)).changes:
            undo.check().save()
            self.has_acted = True

    @rule(at=any_event, seat=any_seat)
    def hide(self, at, seat):
        self.answer_all()
        event = self.event(at)
        if event.files and self.title_now(event):
            self.act("Not public", player=event.players[seat])
            self.hidden.append(event.players[seat].split()[1][:7])

    def answer_all(self):
        """The files are always right."""
        for _ in range(10):
            archive = open_archive(ARCHIVE)
            asked = [one for one in questions_of(archive) if "use this copy" in one.decisions]
            if not asked:
                return
            seen = as_it_stands(archive.context.facts, "Events", cells_of(asked[0].row))
            Act(ARCHIVE, [Change("Events", seen, {"decision": "use this copy"})], "Corrected").check().save()
            self.has_acted = True
        raise AssertionError("The questions never end")

    @rule(reissue=st.booleans())
    def publish(self, reissue):
        self.answer_all()
        ratingdesk("publish", "archive", "--format", "csv", *(["--reissue"] if reissue else []))
        now = {path.name: data for path, data in contents("archive/published").items() if len(path.parts) == 1}
        lists = {name: data for name, data in now.items() if name != "ids.csv"}
        assert lists.items() >= self.frozen.items(), "a published file has changed"
        corrections = self.corrections_now()
        if not self.has_acted:
            assert set(corrections) <= set(self.corrections), "a published figure has moved without an act"
        self.frozen, self.corrections, self.has_acted = lists, corrections, False
        self.no_game_counts_twice()
        self.no_id_changes_hands(now)
        for name in self.hidden:
            assert not public_files_with(name, Path("reports")), f"{name} is on the site"

    @precondition(lambda self: len(self.frozen) > 1)
    @rule()
    def withdraw(self):
        month = max(self.frozen)[:7]
        ratingdesk("publish", "archive", "--withdraw", month)
        self.frozen = {name: data for name, data in self.frozen.items() if name < month}

    def corrections_now(self):
        lines = ratingdesk("list", "archive", "--print", "corrections").stdout.splitlines()
        return [(row["month"], row["id"], row["rating"]) for row in csv.DictReader(lines)]

    def no_game_counts_twice(self):
        shutil.rmtree("exported", ignore_errors=True)
        ratingdesk("export", "archive", "--out", "exported")
        games = csv.DictReader(Path("exported/games.csv").read_text("utf-8-sig").splitlines())
        by_event = Counter(row["event"].split()[0] for row in games)
        assert set(by_event.values()) <= {12}, by_event

    def no_id_changes_hands(self, files):
        rows = [*listed().values(), *csv.DictReader(files.get("ids.csv", b"").decode("utf-8-sig").splitlines())]
        for row in (row for row in rows if row["id"]):
            given_name = row["name"].split()[0]
            assert self.holders.setdefault(row["id"], given_name) == given_name
        assert len(set(self.holders.values())) == len(self.holders), "somebody has two IDs"


def test_any_history():
    examples = int(os.environ.get("HISTORIES", 8))
    run_state_machine_as_test(
        Archive, settings=settings(max_examples=examples, stateful_step_count=14, phases=[Phase.generate])
    )
