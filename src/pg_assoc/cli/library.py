"""This module places the Python code and NumPy in the library folder that the server loads from.

LIBRARY/X.Y.Z/current -> build-DIGEST     switched in one step
LIBRARY/X.Y.Z/build-DIGEST/pg_assoc/      never changed, so a call in progress is safe
LIBRARY/X.Y.Z/python3.11/numpy/           one folder for each version of Python
"""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pg_assoc
from pg_assoc.cli.files import link_atomically
from pg_assoc.cli.interpreter import Interpreter
from pg_assoc.cli.permissions import refuse_if_others_can_write
from pg_assoc.core.errors import AssocError
from pg_assoc.postgres.backend.loader import NUMPY_MAJOR
from pg_assoc.version import VERSION

DEFAULT_LIBRARY = Path("/opt/pg_assoc")

_PACKAGE = Path(pg_assoc.__file__).parent
_CLIENT_ONLY = ("cli", "files", "frames", "python", "report", "spark", "sql")


def checked_path(library: Path) -> Path:
    """Return the library folder's absolute path, or raise if that path is not ASCII.

    In a database whose locale is C, the server's Python can open only ASCII paths.
    """
    library = library.absolute()
    if not str(library).isascii():
        raise AssocError(
            f"the library directory must have an ASCII path, got {library}",
            "Choose another --lib-dir.",
        )
    return library


def place(library: Path, python: Interpreter, wheels: Path | None) -> None:
    """Install the code and NumPy in the library folder, once its permissions are found safe."""
    trusted_users = (os.geteuid(), python.uid)
    refuse_if_others_can_write(library, trusted_users)
    home = library / VERSION
    home.mkdir(parents=True, exist_ok=True)
    # Check again, because in a sticky directory someone else may have created the folder first.
    refuse_if_others_can_write(library, trusted_users)
    python.require_readable(home)
    with (home / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        write(home, python, wheels, python.byte_compile)


def write(
    home: Path,
    python: Interpreter,
    wheels: Path | None,
    prepare: Callable[[Path], None] = lambda folder: None,
) -> None:
    """Write NumPy and the server's code under `home`, and point the `current` link at the code.

    `prepare` is called on NumPy's folder and on the code's folder before the link is switched.
    """
    home.mkdir(parents=True, exist_ok=True)
    numpy = numpy_folder(home.parent, python)
    if not numpy.exists():
        with _staged(numpy) as draft:
            _fetch_numpy(draft, python, wheels)
    code = _server_code()
    build = home / f"build-{_digest(code)}"
    if not build.exists():
        with _staged(build) as draft:
            _write_tree(draft / "pg_assoc", code)
    prepare(numpy)
    prepare(build)
    link_atomically(home / "current", build.name)


def numpy_folder(library: Path, python: object) -> Path:
    return library / VERSION / f"python{python}"


@contextmanager
def _staged(folder: Path) -> Iterator[Path]:
    """Yield a draft path to fill, and then rename it to `folder`.

    The draft is beside its final place, because a file moved from /tmp would keep the SELinux label
    of /tmp.
    """
    with TemporaryDirectory(prefix=".draft-", dir=folder.parent) as scratch:
        draft = Path(scratch, folder.name)
        yield draft
        draft.rename(folder)


def _server_code() -> dict[Path, bytes]:
    paths = sorted(
        p.relative_to(_PACKAGE) for p in _PACKAGE.rglob("*") if p.suffix in (".py", ".so")
    )
    return {p: (_PACKAGE / p).read_bytes() for p in paths if p.parts[0] not in _CLIENT_ONLY}


def _digest(code: dict[Path, bytes]) -> str:
    digest = hashlib.sha256()
    for path, content in code.items():
        digest.update(bytes(path) + hashlib.sha256(content).digest())
    return digest.hexdigest()[:12]


def _write_tree(root: Path, contents: dict[Path, bytes]) -> None:
    for path, content in contents.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)


def _fetch_numpy(target: Path, python: Interpreter, wheels: Path | None) -> None:
    """Download the NumPy wheel for the server's Python, and unpack it into `target`.

    pip only downloads the wheel, so none of its settings on where to install, such as `user`,
    apply.
    """
    folder, requirement = target.parent, f"numpy=={NUMPY_MAJOR}.*"
    command = [sys.executable, "-P", "-m", "pip", "download", "--quiet", f"--dest={folder}"]
    command += ["--only-binary=:all:", f"--python-version={python}"]
    # pip would compare Requires-Python with its own Python's version. The wheel's tag is enough.
    command += ["--ignore-requires-python"]
    if wheels:
        command += ["--no-index", f"--find-links={wheels.absolute().as_uri()}"]
    environment = os.environ | {"PIP_REQUIRE_VIRTUALENV": "0"}
    pip = subprocess.run([*command, requirement], capture_output=True, text=True, env=environment)
    if pip.returncode:
        raise AssocError(
            f"could not get NumPy for Python {python}",
            "If pip cannot reach its index, pass --wheels DIR, filled elsewhere by: pip download"
            f" --dest DIR --only-binary :all: --python-version {python} '{requirement}'",
            pip.stderr.strip(),
        )
    (wheel,) = folder.glob("numpy-*.whl")
    shutil.unpack_archive(wheel, target, "zip")
