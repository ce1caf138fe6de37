"""The commands on an analyst's laptop, which runs Windows or macOS."""

import subprocess
import sys
from pathlib import Path

import pytest

from fixtures import exports
from pg_assoc.cli.main import main
from pg_assoc.cli.mining.flags import flag

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="make test-windows runs this")

WITHOUT_LINUX = """
import os, sys
for name in ("sched_getaffinity", "fork", "register_at_fork", "pread"):
    vars(os).pop(name, None)
sys.modules.update(dict.fromkeys(["rattler", "pg_assoc.cli.cluster", "pg_assoc.cli.library"]))
from pg_assoc.core.runtime import cgroups
cgroups.MEMBERSHIP = cgroups.MOUNT = "/nowhere"
import pg_assoc.python.database
from pg_assoc.cli.main import command
sys.exit(command())"""
ORDERS = ("clean.csv", *(f"{flag(name)}={value}" for name, value in exports.COLUMNS.items()))


@pytest.fixture(autouse=True)
def _beside_the_orders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exports.clean(tmp_path)


def without_linux(*arguments):
    command = [sys.executable, "-c", WITHOUT_LINUX, *arguments]
    return subprocess.run(command, check=True, capture_output=True).stdout.decode()


def test_the_page_needs_no_call_or_file_that_only_linux_has():
    without_linux("analyze", *ORDERS, "-o", "there.html")
    assert main(["analyze", *ORDERS, "-o", "here.html"]) == 0
    assert Path("there.html").read_bytes() == Path("here.html").read_bytes()


def test_baskets_on_disk_and_any_letter_in_redirected_output():
    Path("lines.csv").write_text("чай,茶\n" * 9000 + "tea,jam\n" * 30000, "utf-8")
    printed = without_linux("families", "lines.csv", "--layout=baskets", "--memory-limit=64kB")
    assert "чай + 茶" in printed


@pytest.mark.parametrize("command", ["sandbox", "install", "migration", "check"])
def test_a_command_for_a_server_says_so_on_windows(command, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        status = main([command])
    message = f"pg-assoc: {command} runs only on Unix, such as Linux or WSL\n"
    assert (status, *capsys.readouterr()) == (1, "", message)


@windows_only
def test_a_file_that_another_program_has_open_stays_whole(capsys):
    Path("found.csv").write_text("old")
    with open("found.csv"):
        assert main(["related", *ORDERS, "-o", "found.csv"]) == 1
    assert "Close it in any program" in capsys.readouterr().err
    assert Path("found.csv").read_text() == "old"
    assert sorted(each.name for each in Path().iterdir()) == ["clean.csv", "found.csv"]
