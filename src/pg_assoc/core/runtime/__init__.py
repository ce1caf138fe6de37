"""This package holds the basics: the budget, counted memory, ragged arrays, hashes and sorts."""

import os
from importlib.machinery import EXTENSION_SUFFIXES


def _require_compiled(folder: str) -> None:
    """Raise ImportError if any kernel in `folder` has not been compiled.

    An interpreted kernel would be hundreds of times slower, or would give wrong results.
    """
    files = set(os.listdir(folder))
    for file in files:
        is_kernel = file.startswith("_") and not file.startswith("__") and file.endswith(".py")
        if is_kernel and files.isdisjoint(file[:-3] + suffix for suffix in EXTENSION_SUFFIXES):
            raise ImportError(f"{file} is not compiled: install pg_assoc with pip, or run make")


for _stage in os.scandir(os.path.dirname(__path__[0])):
    if _stage.is_dir():
        _require_compiled(_stage.path)
