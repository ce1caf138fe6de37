"""Builds for Windows and macOS on Linux, and runs the tests of the Windows wheel under Wine.

    python -m testbed.cross wheel-windows | check-macos | test-windows [ARGUMENTS OF PYTEST]

Each system's Python comes from conda-forge, and is kept under build/.
"""

import asyncio
import os
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import rattler
from psycopg.conninfo import make_conninfo
from rattler.package_streaming import download_and_extract

from pg_assoc.cli.conda import locked_cache
from pg_assoc.cli.private_server import PrivateServer
from pg_assoc.version import VERSION

CHECKOUT = Path(__file__).resolve().parents[1]
BUILD = CHECKOUT / "build"
PYTHON = "3.11"
WHEEL = CHECKOUT / f"dist/pg_assoc-{VERSION}-cp311-abi3-win_amd64.whl"
MINGW = "x86_64-w64-mingw32-gcc"
# pip reads the requirements' markers as for Linux, so the last two must be named.
FOR_TESTS = (
    *("pytest", "hypothesis", "pandas", "polars", "scipy", "statsmodels", "xlsxwriter"),
    *("colorama", "tzdata"),
)
# Libraries that are written in Rust need this function of Windows, which Wine 8 lacks.
RANDOM_BYTES = """unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *out, unsigned size) {
    return SystemFunction036(out, size);
}"""


def python_for(platform):
    """Returns the folder of that platform's Python."""
    folder = BUILD / f"python-{platform}"
    if not (folder / "finished").exists():
        shutil.rmtree(folder, ignore_errors=True)
        with locked_cache() as cache:
            asyncio.run(fetch_python(platform, folder, cache))
        (folder / "finished").touch()
    return folder


async def fetch_python(platform, folder, cache):
    version, build = rattler.Version("14"), rattler.BuildString("0")
    systems = map(rattler.PackageName, ["__win"] if platform == "win-64" else ["__osx", "__unix"])
    records = await rattler.solve(
        ["conda-forge"],
        [f"python {PYTHON}.*"],
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        platforms=[platform, "noarch"],
        virtual_packages=[rattler.GenericVirtualPackage(name, version, build) for name in systems],
    )
    if platform == "win-64":
        how = {"cache_dir": cache / "packages", "platform": rattler.Platform(platform)}
        await rattler.install(records, folder, show_progress=False, **how)
    else:
        # Installing would need Apple's codesign, and a compiler needs only Python's headers.
        (python,) = (record for record in records if record.name.normalized == "python")
        await download_and_extract(rattler.Client(), python.url, folder)


def run_python(variables, *arguments):
    subprocess.run(
        [sys.executable, *arguments], cwd=CHECKOUT, env=os.environ | variables, check=True
    )


def wheel_windows():
    python = python_for("win-64")
    tools = {
        "PG_ASSOC_BUILD": "windows",
        "CC": MINGW,
        "CFLAGS": f"-DMS_WIN64 -I{python}/include",
        "LDSHARED": f"{MINGW} -shared -static-libgcc -s -L{python}",
        "SETUPTOOLS_EXT_SUFFIX": ".pyd",
        "_PYTHON_HOST_PLATFORM": "win-amd64",
    }
    # A file that has since been deleted would otherwise stay in the wheel.
    for copy in (BUILD / "windows").glob("lib.*/**/*"):
        if copy.is_file() and copy.suffix != ".pyd":
            copy.unlink()
    run_python(tools, "-m", "build", "--quiet", "--wheel", "--no-isolation")
    print(f"Wrote {WHEEL.relative_to(CHECKOUT)}")


def check_macos():
    """Compiles and links every kernel for both processors. Nothing here can run them."""
    for platform, processor in (("osx-64", "x86_64"), ("osx-arm64", "aarch64")):
        compiler = f"{sys.executable} -m ziglang cc -target {processor}-macos"
        tools = {
            "PG_ASSOC_BUILD": "macos",
            "CC": compiler,
            "CFLAGS": f"-I{python_for(platform)}/include/python{PYTHON}",
            "LDSHARED": f"{compiler} -shared -undefined dynamic_lookup",
        }
        folder = BUILD / "macos" / processor
        places = f"--build-lib={folder}", f"--build-temp={folder}"
        run_python(tools, "setup.py", "--quiet", "build_ext", *places)
        print(f"Compiled {len(list(folder.rglob('*.so')))} kernels for macOS on {processor}")


@contextmanager
def server_on_loopback():
    """Yields a connection string. Wine cannot reach a Unix socket, so this one needs a password."""
    password = secrets.token_hex()
    with PrivateServer(settings={"fsync": "off"}) as server:
        with psycopg.connect(server.dsn) as admin:
            admin.execute(f"ALTER ROLE postgres PASSWORD '{password}'")
        server.stop()
        (server.data / "pg_hba.conf").write_text("host all all 127.0.0.1/32 scram-sha-256\n")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            host, port = probe.getsockname()
        server.settings |= {"listen_addresses": host, "port": port}
        server.dsn = make_conninfo(server.dsn, host=host, port=port, password=password)
        server.start()
        yield server.dsn


def test_windows(*arguments):
    python = python_for("win-64")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--only-binary=:all:", "--no-compile"]
    pip += ["--platform=win_amd64", f"--python-version={PYTHON}"]
    libraries, ours = BUILD / "windows/libraries", BUILD / "windows/installed"
    changed = (CHECKOUT / "pyproject.toml").stat().st_mtime
    if not libraries.exists() or libraries.stat().st_mtime < changed:
        shutil.rmtree(libraries, ignore_errors=True)
        subprocess.run([*pip, f"--target={libraries}", WHEEL, *FOR_TESTS], check=True)
        shutil.rmtree(libraries / "pg_assoc")
    shutil.rmtree(ours, ignore_errors=True)
    subprocess.run([*pip, f"--target={ours}", "--no-deps", WHEEL], check=True)
    variables = os.environ | {
        "WINEDEBUG": "-all",
        # A crash must not wait in a debugger, and Wine must not fetch its add-ons.
        "WINEDLLOVERRIDES": "winedbg.exe=d;mscoree=d;mshtml=d",
        "WINEPATH": f"Z:{python}/Library/bin",
        "PYTHONPATH": f"Z:{ours};Z:{libraries}",
    }

    pytest = python / "python.exe", "-m", "pytest", "--noconftest", "-p", "fixtures.windows"
    # Wine's folder links to the root of the file system, so it must not be in the checkout.
    with TemporaryDirectory() as folder, server_on_loopback() as dsn:
        variables |= {"WINEPREFIX": folder, "PG_ASSOC_TEST_DSN": dsn}
        wine(variables, "winecfg", "-v", "win10")
        system = Path(folder, "drive_c/windows/system32")
        compiling = [MINGW, "-shared", "-xc", "-", f"-o{system}/bcryptprimitives.dll"]
        subprocess.run(compiling, input=RANDOM_BYTES, text=True, check=True)
        # Python brings its own C runtime, which is more complete than Wine's.
        variables["WINEDLLOVERRIDES"] += ";ucrtbase=n"
        status = wine(variables, *pytest, *arguments)
        subprocess.run(["wineserver", "--wait"], env=variables)
    sys.exit(status)


def wine(variables, *command):
    """Returns the exit status. Python under Wine can write to a pipe, but not to a file."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *command], cwd=CHECKOUT, env=variables, **streams) as process:
        sys.stdout.buffer.writelines(process.stdout)
    return process.returncode


if __name__ == "__main__":
    tasks = {
        "wheel-windows": wheel_windows,
        "test-windows": test_windows,
        "check-macos": check_macos,
    }
    tasks[sys.argv[1]](*sys.argv[2:])
