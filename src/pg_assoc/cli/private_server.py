"""This module runs a throwaway PostgreSQL with PL/Python, for the sandbox, tests and benchmarks."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from pg_assoc.cli import conda
from pg_assoc.cli.cluster import Cluster
from pg_assoc.cli.library import numpy_folder
from pg_assoc.cli.permissions import umask_for_server
from pg_assoc.core.errors import AssocError


class PrivateServer(Cluster):
    """A `PrivateServer` is a temporary PostgreSQL server that starts when it is constructed.

    Its `postgres` database has the extension, unless `install` is false.

        with PrivateServer(17, {"work_mem": "64MB"}) as server:
            psycopg.connect(server.dsn)

    Its programs, library and data are in one temporary directory, which close() removes.
    """

    @umask_for_server()
    def __init__(
        self,
        version: int = conda.VERSIONS[-1],
        settings: Mapping[str, object] | None = None,
        install: bool = True,
    ) -> None:
        self.version = version
        self.root = Path(tempfile.mkdtemp(prefix="pg-assoc-"))
        self.root.chmod(0o711)
        self.library = self.root / "library"
        self._clusters: list[Cluster] = []
        # The sweeper removes the directory when its input ends, even if this process is killed.
        # A postmaster stops by itself once its directory is gone.
        self._sweeper = subprocess.Popen(
            ["sh", "-c", 'read -r line; rm -rf "$0"', self.root],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )
        try:
            super().__init__(self._provide_programs(), self.root / "primary", settings or {})
            self._clusters.append(self)
            self.initialize()
            self.start()
            if install:
                self.install()
        except BaseException:
            self.close()
            raise

    @umask_for_server()
    def install(self) -> None:
        """Run `pg-assoc install` on this server, reusing any NumPy that an earlier run cached."""
        numpy = numpy_folder(self.library, conda.PYTHON)
        with conda.locked_cache() as cache:
            cached = cache / f"numpy-python{conda.PYTHON}"
            if cached.exists() and not numpy.exists():
                shutil.copytree(cached, numpy)
        command = [sys.executable, "-P", "-m", "pg_assoc.cli", "install"]
        command += [f"--dsn={self.dsn}", f"--lib-dir={self.library}"]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise AssocError("could not install in the private server", detail=done.stderr.strip())
        with conda.locked_cache():
            if not cached.exists():
                conda.copy_into_cache(numpy, cached)

    def standby(self) -> Cluster:
        """Start and return a streaming standby, which is stopped when this server is closed."""
        standby = Cluster(self.programs, self.root / f"standby{len(self._clusters)}", self.settings)
        self._clusters.append(standby)
        standby.follow(self)
        standby.start()
        return standby

    def close(self) -> None:
        for cluster in reversed(self._clusters):
            cluster.kill()
        if self._sweeper.returncode is None:
            self._sweeper.communicate(b"\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _provide_programs(self) -> Path:
        conda.link_postgres(self.version, self.root / "postgresql")
        return self.root / "postgresql" / "bin"
