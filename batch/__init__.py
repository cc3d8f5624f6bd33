"""ratingdesk: rating changes, performances and title norms for whole chess events.

The names in `__all__` are the public interface. Everything else is private and may change.
"""

from typing import TYPE_CHECKING, Any

from batch.model.version import __version__

if TYPE_CHECKING:
    from batch.api import Archive, ArchiveError, Conversion, FideResult, Result, check_for_fide, convert, rate

__all__ = [
    "Archive",
    "ArchiveError",
    "Conversion",
    "FideResult",
    "Result",
    "__version__",
    "check_for_fide",
    "convert",
    "rate",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command's --help does not wait for pandas.
    if name in __all__:
        from batch import api

        return getattr(api, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
