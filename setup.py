"""Compiles the kernels. PG_ASSOC_BUILD=checked adds bounds checks, and =asan AddressSanitizer.

testbed/cross.py sets it to windows or macos, and brings a compiler and a Python for that system.
"""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

if sys.platform == "win32":
    sys.exit(
        "pg_assoc cannot be compiled on Windows: install its wheel, from `make wheel-windows`."
    )

HEADERS = sorted(Path("src").rglob("*.h"))
BUILD = os.environ.get("PG_ASSOC_BUILD", "release")
FLAGS = {
    "release": ["-O3", "-g0"],
    "checked": ["-O1", "-g0", "-DPG_ASSOC_CHECKED"],
    "asan": ["-O1", "-g", "-DPG_ASSOC_CHECKED", "-fsanitize=address", "-fno-omit-frame-pointer"],
    # MinGW does not align the stack for AVX variables.
    "windows": ["-O3", "-g0", "-Wa,-muse-unaligned-vector-move"],
    "macos": ["-O0", "-g0"],
}[BUILD]
HAS_CHECKS = BUILD in ("checked", "asan")

# Cython's memoryview code, compiled once instead of once a kernel.
SHARED = "pg_assoc.core.runtime._cython"
SOURCES = {SHARED: []} | {
    ".".join(path.with_suffix("").parts[1:]): [str(path)]
    for path in sorted(Path("src").rglob("_[a-z]*.py"))
    # The bridge calls a Unix server's own functions.
    if not (BUILD == "windows" and path.parent.name == "backend")
}

extensions = [
    Extension(
        name,
        sources,
        include_dirs=sorted({str(header.parent) for header in HEADERS}),
        depends=[str(header) for header in HEADERS],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        # This only names the file, and Windows has no suffix for the stable ABI.
        py_limited_api=BUILD != "windows",
        # A fused multiply-add would round a measure differently from PostgreSQL.
        extra_compile_args=[*FLAGS, "-ffp-contract=off", "-Wno-sign-compare", "-Wno-unused"],
        extra_link_args=FLAGS,
        libraries=["python3"] if BUILD == "windows" else [],
    )
    for name, sources in SOURCES.items()
]

setup(
    packages=[*find_packages("src"), "pg_assoc.sql"],
    ext_modules=cythonize(
        extensions,
        build_dir="build/c-with-checks" if HAS_CHECKS else "build/c",
        include_path=["src"],
        shared_utility_qualified_name=SHARED,
        compiler_directives={
            "language_level": 3,
            "infer_types": True,
            "boundscheck": HAS_CHECKS,
            "initializedcheck": HAS_CHECKS,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "show_performance_hints": BUILD == "release",
        },
    ),
    options={
        "bdist_wheel": {"py_limited_api": "cp311"},
        "build": {"build_base": f"build/{BUILD}"},
        "build_ext": {"parallel": os.cpu_count()},
    },
)
