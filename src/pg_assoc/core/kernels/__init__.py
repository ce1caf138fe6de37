"""The hot loops: typed Python that the build compiles, and that runs without the GIL.

Arrays that come from Python are memoryviews, which the checked build bounds-checks. Scratch
space goes through pointers, which AddressSanitizer checks. A .pxd file declares what other
kernels use. A function that returns a C int raises by returning -1.
"""

import os
from importlib.machinery import EXTENSION_SUFFIXES

# Interpreted, a kernel would be hundreds of times slower, or wrong.
_files = set(os.listdir(__path__[0]))
for _file in _files:
    _is_kernel = _file.endswith(".py") and not _file.startswith("_")
    if _is_kernel and _files.isdisjoint(_file[:-3] + suffix for suffix in EXTENSION_SUFFIXES):
        raise ImportError(f"{_file} is not compiled: install pg_assoc with pip, or run make")
