"""This module hands a finished HTML page to the caller, as a file or for a notebook."""

from os import PathLike
from pathlib import Path

from pg_assoc.files.replacing import replacing
from pg_assoc.report.inline import InlinePage


def delivered(page: str, summary: str, path: str | PathLike[str] | None) -> InlinePage | str:
    """Write a page to `path` and return its summary. With no path, return the page itself."""
    if path is None:
        return InlinePage(page, summary)
    with replacing(Path(path)) as draft:
        draft.write_text(page, "utf-8")
    return summary
