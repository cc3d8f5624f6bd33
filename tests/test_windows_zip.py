"""What can be told of the Windows zip without building it."""

import runpy

from desk import ROOT


def test_everything_that_is_bundled_has_its_licence():
    script = runpy.run_path(str(ROOT / ".ci/windows_zip.py"))
    files = [
        file for name in script["needed"]("ratingdesk", "pdf") for file, _ in script["distribution_licences"](name)
    ]
    assert len(files) > 20
    assert [file for file in files if not file.is_file()] == []
