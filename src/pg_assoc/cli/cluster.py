"""This module runs a PostgreSQL server on one data directory, with a private socket and no TCP."""

import os
import pwd
import signal
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import psycopg
from psycopg.conninfo import make_conninfo

from pg_assoc.core.errors import AssocError

_START_SECONDS = 60


class Cluster:
    def __init__(self, programs: Path, folder: Path, settings: Mapping[str, object]) -> None:
        self.programs = programs
        self.folder = folder
        self.settings = dict(settings)
        self.data, self.log = folder / "data", folder / "log"
        self.dsn = make_conninfo(host=str(folder), port=5432, user="postgres", dbname="postgres")
        self._postmaster: subprocess.Popen[bytes] | None = None
        # The server trusts whoever reaches its socket, so only the owner may enter the folder.
        folder.mkdir(mode=0o700)
        self._process: dict[str, Any] = {"cwd": folder, "env": {"PATH": os.defpath, "LC_ALL": "C"}}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            self._process |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def initialize(self) -> None:
        locale = "--locale=C.UTF-8" if os.uname().sysname == "Linux" else "--locale=en_US.UTF-8"
        self._run("initdb", "--username=postgres", "--auth=trust", "--no-sync", locale)

    def follow(self, primary: "Cluster") -> None:
        """Set up this cluster as a streaming standby of `primary`, in place of `initialize`."""
        options = ("--write-recovery-conf", "--checkpoint=fast", "--no-sync")
        self._run("pg_basebackup", f"--dbname={primary.dsn}", *options)

    def start(self) -> None:
        """Start the server, and wait until it accepts connections, after any crash recovery."""
        settings = {"listen_addresses": "", "unix_socket_directories": f'"{self.folder}"'}
        options = [f"--{name}={value}" for name, value in (settings | self.settings).items()]
        with self.log.open("ab") as log:
            self._postmaster = subprocess.Popen(
                [self.programs / "postgres", "-D", self.data, *options],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C at a psql prompt must not reach the server.
                **self._process,
            )
        self.wait_until_ready()

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self._postmaster and self._postmaster.poll() is None and time.monotonic() < deadline:
            try:
                psycopg.connect(self.dsn).close()
                return
            except psycopg.OperationalError:
                time.sleep(0.02)
        raise AssocError("the private server did not start", detail=self.log.read_text()[-2000:])

    def stop(self) -> None:
        self._end(signal.SIGINT)

    def kill(self) -> None:
        """End all the server's processes at once, with no checkpoint, as a crash would."""
        self._end(signal.SIGQUIT)

    def _end(self, how: signal.Signals) -> None:
        if self._postmaster:
            self._postmaster.send_signal(how)
            self._postmaster.wait()
            self._postmaster = None

    def _run(self, program: str, *options: str) -> None:
        command = [str(self.programs / program), f"--pgdata={self.data}", *options]
        done = subprocess.run(command, capture_output=True, text=True, **self._process)
        if done.returncode:
            raise AssocError(f"{program} failed in {self.folder}", detail=done.stderr.strip())
