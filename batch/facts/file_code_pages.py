"""The code pages that the officer has given to single files, folders and zip files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from batch.facts.file_cells import names_a_file, path_in_cell
from batch.facts.workbook_layout import CODE_PAGES, Facts, Row
from batch.model.problems import Problem, Refusal
from batch.readers.containers.file_bytes import is_there


def own_code_pages(facts: Facts) -> dict[str, str]:
    """Each code page by its file's whole path, as `ReadOptions` takes them. Raises Refusal.

    A file that is not where its row says goes by its name alone, so that the answer follows a moved file.
    """
    pages = {}
    for row in _answered(facts):
        if not row["file"]:
            raise Refusal(facts.fault(CODE_PAGES, row["row"], "file", "bad-facts.code-page-file"))
        path = path_in_cell(row["file"], facts)
        pages[str(path.resolve()) if is_there(path) else path.name] = row["code_page"]
    return pages


def unused_code_pages(files: Iterable[Path], facts: Facts) -> Iterator[Problem]:
    """A warning for each row that names nothing: neither a file that is there, nor one of these or their folders."""
    lost = [row for row in _answered(facts) if not names_a_file(row["file"], facts)]
    if not lost:
        return
    names = {part for file in files for part in file.resolve().parts}
    for row in lost:
        if path_in_cell(row["file"], facts).name not in names:
            yield facts.problem(CODE_PAGES, row["row"], "facts-unused.no-file", named=row["file"])


def _answered(facts: Facts) -> list[Row]:
    return [row for row in facts.rows(CODE_PAGES) if row["code_page"]]
