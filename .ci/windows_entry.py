"""What ratingdesk.exe runs: the desk on a double-click, and the ordinary command when it has arguments."""

import ctypes
import multiprocessing
import sys
import traceback
from pathlib import Path

_DOCUMENTS = 5  # CSIDL_PERSONAL


def documents() -> Path:
    """Windows is asked, since OneDrive or the user may have moved the folder."""
    path = ctypes.create_unicode_buffer(260)
    ctypes.OleDLL("shell32").SHGetFolderPathW(None, _DOCUMENTS, None, 0, path)
    return Path(path.value)


def command() -> None:
    from batch.cli import run

    run()


def double_click() -> None:
    try:
        sys.argv += ["desk", str(documents() / "ratingdesk")]
        return command()
    except SystemExit as end:
        if not end.code:
            raise
    except Exception:
        traceback.print_exc()
    # The window closes with the program, and would take the reason with it.
    print("Press Enter to close.", file=sys.stderr, flush=True)
    sys.stdin.readline()
    sys.exit(1)


if __name__ == "__main__":
    multiprocessing.freeze_support()  # a worker process is this program too, and ends in here
    command() if sys.argv[1:] else double_click()
