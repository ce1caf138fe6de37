"""One call of one of our functions: its budget, its cursors, and what it shows of itself."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

import plpy

from pg_assoc import settings
from pg_assoc.core.budget import Budget
from pg_assoc.server import names, spi

Chunk = list[str | None]
_SHARED_BUFFERS = "SELECT pg_catalog.pg_size_bytes(pg_catalog.current_setting('shared_buffers'))"


class OutOfTime(Exception):
    """Ends the work that runs past a call's `deadline`. Whoever set that catches it."""


class Call(Budget):
    """`schema` is where our functions are, quoted."""

    setting_prefix = "pg_assoc."
    rules_hint = (
        " A higher confidence or top_k helps too, and assoc_preview counts the rules first."
    )

    def __init__(self, schema: str, verbose: bool) -> None:
        memory, rules, threads = (f"pg_assoc.{n}" for n in ("memory_limit", "max_rules", "threads"))
        workers = max(int(spi.setting("max_parallel_workers_per_gather")), 1)
        super().__init__(
            settings.memory_limit(spi.setting(memory), memory, spi.value(_SHARED_BUFFERS)),
            settings.max_rules(spi.setting(rules), rules),
            settings.threads(spi.setting(threads), threads, workers),
        )
        self.schema, self.verbose = schema, verbose
        self._own_name = spi.setting("application_name")
        self._shows_progress = True
        self._cursors: list[str] = []
        self.deadline = math.inf
        self.note(
            f"settings: {memory} = {self.memory_limit / 2**20:g}MB,"
            f" {rules} = {self.rules.limit}, {threads} = {self.threads}"
        )

    def poll(self) -> None:
        """Any query lets PostgreSQL act on a cancel. This one also shows the progress."""
        progress = f"pg_assoc: {self.stage}, {time.perf_counter() - self.started:.0f} s"
        spi.set_locally("application_name", progress if self._shows_progress else self._own_name)
        if time.perf_counter() > self.deadline:
            raise OutOfTime

    def note(self, message: str) -> None:
        if self.verbose:
            self.tell(message)

    def tell(self, message: str) -> None:
        plpy.notice(message)

    def warn(self, message: str, hint: str) -> None:
        plpy.warning(message, hint=hint)

    @contextmanager
    def under_own_name(self, wanted: bool = True) -> Iterator[None]:
        """A view or a policy may read application_name, and must then see the caller's."""
        before = self._shows_progress
        self._shows_progress = before and not wanted
        self.poll()
        yield
        self._shows_progress = before

    def open_cursors(self, queries: list[str]) -> list[str]:
        """Their names. They all see one snapshot, and are closed when the call ends."""
        names.require_seen_whole()
        with self.under_own_name():
            opened = spi.run(f"SELECT name FROM {self.schema}._assoc_open($1) AS name", queries)
        return [self.track(row["name"]) for row in opened]

    def track(self, cursor: str) -> str:
        self._cursors.append(cursor)
        return cursor

    def close_cursor(self, cursor: str) -> None:
        self._cursors.remove(cursor)
        spi.run(f"SELECT {self.schema}._assoc_close({spi.literal(cursor)})")

    def finish(self) -> None:
        """Only for a call that worked. The rollback after a failure does the same."""
        for cursor in list(self._cursors):
            self.close_cursor(cursor)
        times = ", ".join(f"{stage} {s:.4f} s" for stage, s in self.seconds.items() if s > 0)
        self.note(f"times: {times}")
        spi.set_locally("application_name", self._own_name)
