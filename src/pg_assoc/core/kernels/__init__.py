"""The hot loops: typed Python that the build compiles, and that runs without the GIL.

Arrays that come from Python are memoryviews, which the checked build bounds-checks. Scratch
space goes through pointers, which AddressSanitizer checks. A .pxd file declares what other
kernels use. A function that returns a C int raises by returning -1.
"""

from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

# Interpreted, a kernel would be hundreds of times slower, or wrong.
for _source in Path(__file__).parent.glob("[!_]*.py"):
    if not any(_source.with_suffix(suffix).exists() for suffix in EXTENSION_SUFFIXES):
        raise ImportError(f"{_source} is not compiled: install pg_assoc with pip, or run make")
