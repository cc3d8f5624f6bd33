"""Whatever the officer decides is one `Act`: it is checked, and its effect can be shown, before it is saved."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from batch.archive.recording import bind_decisions
from batch.archive.settings import SETTINGS, is_archive
from batch.disk.lock import locked
from batch.facts.answers import Change, Edits, Reversal, plan_edits, save_edits, with_edits
from batch.facts.keys import REMARKS, answers_in, cells_of, keyed_rows
from batch.facts.reading import read_facts
from batch.facts.slips import KnownLists, edits_between, new_slips
from batch.facts.workbook_layout import DEFAULT_NAME, SHEETS, Facts
from batch.jobs import remembered
from batch.jobs.effects import Effect, effect_on_events, effect_on_lists
from batch.jobs.folder_changes import FileChange, FolderChange, SettingChange
from batch.jobs.snapshot import Snapshot, stamp_of_files
from batch.jobs.trials import Trial, try_archive, try_events
from batch.jobs.workplaces import Workplace
from batch.ledger.database import LEDGER, Ledger
from batch.ledger.stored_decisions import published_rows, read_decisions, release
from batch.model.problems import ERROR, Problem, Refusal, Slip, SlipRefusal, problem

_PATIENCE = 2  # seconds, for another act to be saved
_OF_LOOKS = (*remembered.STYLE, "format")


@dataclass(frozen=True)
class Act:
    """One form's changes to an archive, or to a folder of single events: to its workbook, settings and files."""

    folder: Path
    changes: Sequence[Change | Reversal] = ()
    reason: str = ""
    in_folder: Sequence[FolderChange] = ()
    is_undo: bool = False

    def check(self, snapshot: Snapshot | None = None) -> "CheckedAct":
        """Tries the act, and saves nothing. An up-to-date `snapshot` spares working out how things are now.

        Raises Refusal: for a value that cannot be read, a row that would bring an error of its own, or an act that
        would stop everything. Mistakes in what was entered come as a SlipRefusal.
        """
        checked = self._planned()
        if self._is_only_of_looks:
            return checked
        after = self._tried(checked)
        before = Trial(snapshot.problems, snapshot.archive, snapshot.players) if snapshot else self._untouched()
        self._refuse_mistakes(checked, before, after)
        effect = Effect()
        if before.archive and after.archive:
            effect = effect_on_lists(before.archive, after.archive)
        elif before.players is not None and after.players is not None:
            effect = effect_on_events(before.players, after.players)
        return replace(checked, after=after, effect=effect)

    @property
    def _is_only_of_looks(self) -> bool:
        """Whether it changes nothing but how reports look."""
        of_looks = (isinstance(change, SettingChange) and change.key in _OF_LOOKS for change in self.in_folder)
        return not self.changes and all(of_looks)

    def _planned(self) -> "CheckedAct":
        """Returns the act with the edits that it needs, not yet tried."""
        stamp, path = _stamp(self.folder), self.folder / DEFAULT_NAME
        facts = read_facts(path) if self.changes else Facts(path)
        edits = plan_edits(facts, self.changes, self.reason)
        if not (edits.decisions or self.in_folder):
            raise Refusal(problem("not-decided.nothing"))
        for change in self.in_folder:
            change.check(self.folder)
        edited = with_edits(facts, edits)
        return CheckedAct(self, stamp, facts, edited, edits, self._keys_taken_back(facts, edited), Trial(), Effect())

    def _keys_taken_back(self, before: Facts, after: Facts) -> set[str]:
        """Returns the keys of the decisions that are removed on purpose, so that the ledger need not ask about them."""
        has_ledger = self.changes and (self.folder / LEDGER).exists()
        published = published_rows(read_decisions(Ledger.open(self.folder))) if has_ledger else {}
        return {row.key for row in keyed_rows(before, published)} - {row.key for row in keyed_rows(after, published)}

    def _tried(self, planned: "CheckedAct") -> Trial:
        if not is_archive(self.folder):
            return try_events(self.folder, planned.edits, self.in_folder)
        return try_archive(self.folder, planned.edited if self.changes else None, planned.taken_back, self.in_folder)

    def _untouched(self) -> Trial:
        return try_archive(self.folder) if is_archive(self.folder) else try_events(self.folder)

    def _refuse_mistakes(self, planned: "CheckedAct", before: Trial, after: Trial) -> None:
        """Raises Refusal as `check` describes. A decision can always be taken back."""
        only_removes = all(isinstance(change, Reversal) or change.answers is None for change in self.changes)
        if self.changes and (self.is_undo or only_removes):
            return
        errors = [fault for fault in after.problems if fault.severity == ERROR]
        if not is_archive(self.folder):  # an archive's trial has made these checks
            errors += _slips_in_rows(planned)
        if slips := [slip for fault in errors for slip in _slips_behind(fault, planned)]:
            raise SlipRefusal(*slips)
        if after.is_stopped and not before.is_stopped:
            raise Refusal(*([fault for fault in errors if fault not in before.problems] or errors))
        if after.archive:
            _refuse_removing_the_published(self, after)


@dataclass(frozen=True)
class CheckedAct:
    """An act that may be saved, as long as no file of its folder changes."""

    act: Act
    stamp: str
    facts: Facts
    edited: Facts
    edits: Edits
    taken_back: set[str]  # the ledger's keys of the decisions that it removes
    after: Trial
    effect: Effect

    def save(self) -> Act:
        """Saves it, and returns the act that would undo just it. Raises Refusal, with nothing saved."""
        folder = self.act.folder
        with locked(folder, _PATIENCE):
            if _stamp(folder) != self.stamp:
                raise Refusal(problem("not-decided.meanwhile"))
            back: list[FolderChange] = []
            try:
                for change in self.act.in_folder:
                    back.insert(0, change.make(folder))
                if self.act.changes:
                    save_edits(self.facts.path, self.edits, is_archive(folder))
            except (Refusal, OSError):
                for change in back:
                    change.make(folder)
                raise
            # The act is saved. Should the ledger refuse, the next run binds it, and asks about a row that is gone.
            with suppress(Refusal):
                self._bind()
        return Act(folder, list(_reversals(self.facts, self.edited)), in_folder=back, is_undo=True)

    def _bind(self) -> None:
        """Tells the ledger which decisions are gone, and what the new ones refer to."""
        if self.taken_back and (self.act.folder / LEDGER).exists():
            ledger = Ledger.open(self.act.folder)
            with ledger.transaction():
                release(ledger, self.taken_back)
        if self.after.archive and not self.act.in_folder:  # new files were tried under other paths
            bind_decisions(self.after.archive)


def _stamp(folder: Path) -> str:
    return stamp_of_files(Workplace(folder, folder))


def _slips_in_rows(planned: CheckedAct) -> Iterator[Problem]:
    for edit in edits_between(planned.facts, planned.edited):
        yield from new_slips(planned.edited, edit.sheet, edit.row, [edit.saved], KnownLists())


def _slips_behind(error: Problem, planned: CheckedAct) -> Iterator[Slip]:
    """Yields a slip if the error is on one of the act's rows; or on their sheet as a whole, as a circle of joins is."""
    if error.file != str(planned.facts.path):
        return
    sheet, _, row = error.within
    changes = planned.edits.changes
    if (sheet, row) in changes or (not row and any(sheet == changed_sheet for changed_sheet, _ in changes)):
        field = SHEETS[sheet][error.column - 1].key if error.column else ""
        yield Slip(replace(error, file="", location=""), field, changes.get((sheet, row)))


def _refuse_removing_the_published(act: Act, after: Trial) -> None:
    """Raises Refusal for removing a members' table or a whole list that has been published."""
    assert after.archive is not None
    still_used = {Path(entered.given.file) for entered in after.archive.listed.lists}
    published_lists = {(SETTINGS, f"lists.{speed}") for speed, _ in after.archive.published.latest}
    for change in act.in_folder:
        if isinstance(change, FileChange):
            if change.is_removal and act.folder / change.name in still_used:
                raise Refusal(problem("not-decided.members-published"))
        elif change.value is None and (change.file, change.key) in published_lists:
            raise Refusal(problem("not-decided.list-published"))


def _reversals(before: Facts, after: Facts) -> Iterator[Change | Reversal]:
    """Yields what turns `after` back into `before`."""
    for sheet, rows in after.sheets.items():
        earlier_rows = {row["row"]: cells_of(row) for row in before.rows(sheet)}
        for row in rows:
            cells, earlier = cells_of(row), earlier_rows.get(row["row"], {})
            if cells == earlier:
                continue
            if not cells:  # the row was removed
                yield Change(sheet, None, earlier)
            elif not earlier:
                yield Reversal(sheet, cells, dict.fromkeys([*answers_in(sheet, cells), *REMARKS], ""))
            else:
                differing = (key for key in cells | earlier if cells.get(key) != earlier.get(key))
                yield Reversal(sheet, cells, {key: earlier.get(key, "") for key in differing})
