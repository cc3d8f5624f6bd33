"""Builds dist/ratingdesk-VERSION-windows.zip, which needs neither Python nor an administrator.

On Windows, in the project's folder:

    py -m venv .venv && .venv\\Scripts\\pip install ".[pdf,windows]" && .venv\\Scripts\\python .ci\\windows_zip.py

On Linux, `.ci/wine zip` runs it. It packs the ratingdesk that is installed.
"""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

HERE = Path(__file__).resolve().parent
BUILD, DIST = HERE.parent / "build", HERE.parent / "dist"
# Their modules or data are found by name at run time, where PyInstaller does not see it.
# The sources of `batch` come too, as the site stamps its pages with them.
WHOLE = ("batch", "ratingdesk_samples", "anyascii", "chardet")
_LICENCE = re.compile(r"licen[cs]e|copying|notice|authors|\.dist-info/sboms/", re.IGNORECASE)

README = """\
ratingdesk {version} for Windows 10 or later, 64-bit

1. Unpack the whole zip file: right-click it, and choose "Extract All".
2. Double-click ratingdesk.exe. The desk opens in your browser.
3. Leave the black window open while you work. Closing it stops the desk.

The program is not signed. If Windows says "Windows protected your PC",
choose "More info" and then "Run anyway".

Your work is kept in the folder "ratingdesk" in your Documents. Nothing is
installed: to update or remove the program, replace or delete the folder
that you unpacked. Keep ratingdesk.exe beside the folder "_internal".

In the Command Prompt, "ratingdesk.exe --help" lists the other commands.

The folder "licences" has the licences of ratingdesk and of what it includes.
"""


def needed(name: str, *extras: str) -> set[str]:
    """That distribution, and all that it needs on this system."""
    found = {canonicalize_name(name)}
    for wanted in map(Requirement, metadata.requires(name) or ()):
        if not wanted.marker or any(wanted.marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            found |= needed(wanted.name, *wanted.extras)
    return found


def freeze(bundled: set[str]) -> Path:
    import PyInstaller.__main__

    # Whatever else is installed stays out, or an optional import would bring it in without its licence.
    others = [
        module
        for module, owners in metadata.packages_distributions().items()
        if module.isidentifier() and bundled.isdisjoint(map(canonicalize_name, owners))
    ]
    PyInstaller.__main__.run(
        [
            str(HERE / "windows_entry.py"),
            *("--name=ratingdesk", "--onedir", "--console", "--noupx", "--log-level=WARN"),
            *(f"--specpath={BUILD}", f"--workpath={BUILD / 'work'}", f"--distpath={BUILD}"),
            *(f"--collect-all={package}" for package in WHOLE),
            *(f"--exclude-module={module}" for module in (*others, "tkinter")),
        ]
    )
    return BUILD / "ratingdesk"


def distribution_licences(name: str) -> Iterator[tuple[Path, Path]]:
    """Each file, and its place among the licences."""
    distribution = metadata.distribution(name)
    folder = Path(f"{name}-{distribution.version}")
    files = [
        file
        for file in distribution.files or ()
        if _LICENCE.search(file.as_posix()) and file.suffix not in (".py", ".pyc")
    ]
    for file in files:
        yield Path(file.locate()), folder.joinpath(*(part for part in file.parts[1:] if part != "licenses"))
    if not files:  # its wheel has none, so a copy from its source is kept here
        yield HERE / "licences" / f"{name}.txt", folder / "LICENSE.txt"


def python_licences(program: Path) -> Iterator[tuple[Path, Path]]:
    """python.org's one file covers its libraries. In conda each is a package, with a licence of its own."""
    (licence,) = Path(sys.base_prefix).glob("LICENSE*.txt")
    yield licence, Path(f"python-{sys.version.split()[0]}", "LICENSE.txt")
    libraries = {path.name.lower() for path in program.rglob("*.dll")}
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if package["name"] in ("python", "libsqlite"):  # SQLite is in the public domain
            continue
        if libraries & {Path(file).name.lower() for file in package["files"]}:
            for file in Path(package["extracted_package_dir"], "info", "licenses").iterdir():
                yield file, Path(f"{package['name']}-{package['version']}", file.name)


def main() -> None:
    version, bundled = metadata.version("ratingdesk"), needed("ratingdesk", "pdf")
    if BUILD.exists():
        shutil.rmtree(BUILD)
    program = freeze(bundled)
    licences = list(python_licences(program))
    for name in (*bundled, "pyinstaller"):  # ratingdesk.exe is its loader
        licences += distribution_licences(name)
    for file, place in licences:
        (target := program / "licences" / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    (program / "README.txt").write_text(README.format(version=version), encoding="ascii")
    print(shutil.make_archive(str(DIST / f"ratingdesk-{version}-windows"), "zip", BUILD, program.name))


if __name__ == "__main__":
    main()
