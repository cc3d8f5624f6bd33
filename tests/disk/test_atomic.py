"""A set of files is wholly old or wholly new, wherever the writing stops."""

import itertools
import sys
from pathlib import Path

import pytest
from desk import contents

from batch.disk.atomic import write_together
from batch.model.problems import Refusal


def folder_with(folder, names):
    folder.mkdir()
    for name in names:
        (folder / name).write_bytes(b"old")
    return folder


def is_interrupted_at(step, files):
    """Presses Ctrl-C before the writer's line of that number, counted as they run."""
    steps = itertools.count()

    def trace(frame, event, _):
        if frame.f_code is not write_together.__code__:
            return None
        if event == "line" and next(steps) == step:
            raise KeyboardInterrupt
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        write_together(files)
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(earlier)
    return False


@pytest.mark.parametrize(("names", "existing"), [("a", ""), ("a", "a"), ("abc", ""), ("abc", "b"), ("abc", "abc")])
def test_ctrl_c_at_any_line(tmp_path, names, existing):
    old, new = dict.fromkeys(map(Path, existing), b"old"), dict.fromkeys(map(Path, names), b"new")
    outcomes = []
    for step in itertools.count():
        folder = folder_with(tmp_path / str(step), existing)
        if not is_interrupted_at(step, {folder / name: data for name, data in new.items()}):
            break
        outcomes.append(contents(folder, hidden=False))
        assert outcomes[-1] in (old, new), step
    assert (outcomes[0], outcomes[-1]) == (old, new)


@pytest.mark.parametrize("failing", "abc")
def test_a_draft_that_another_program_removes(tmp_path, monkeypatch, failing):
    folder = folder_with(tmp_path / "reports", "abc")
    replace = Path.replace

    def replace_after_removal(draft, target):
        if target.name == failing and draft.suffix == ".new":
            draft.unlink()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_after_removal)
    with pytest.raises(Refusal):
        write_together({folder / name: b"new" for name in "abc"})
    assert contents(folder) == dict.fromkeys(map(Path, "abc"), b"old")
