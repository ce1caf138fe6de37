"""This module provides a thread that works on one batch of rows while another reads the next."""

import threading
from collections.abc import Callable
from queue import SimpleQueue

from pg_assoc.core.runtime.budget import Budget, start_without_signals


class SecondThread:
    """A background thread that runs one job at a time.

    Each job is one call of a kernel that releases the GIL. A PostgreSQL backend holds the GIL while
    it reads rows, so `start` waits until the job has entered its kernel. Any later part of the job
    that needs the GIL runs while the host is in `wait`.
    """

    def __init__(self, budget: Budget) -> None:
        self._budget, self._is_busy = budget, False
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._outcomes: SimpleQueue[BaseException | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work)
        start_without_signals([self._thread])

    def start(self, job: Callable[[], None]) -> None:
        self._is_busy = True
        self._jobs.put(job)
        self._outcomes.get()

    def wait(self) -> None:
        """Wait for the last job to finish, and raise any exception that the job raised."""
        if self._is_busy:
            failure = self._outcomes.get()
            self._is_busy = False
            if failure:
                raise failure

    def close(self) -> None:
        """Stop any job that is still running, and end the thread."""
        self._budget.stopped = int(self._is_busy)
        self._jobs.put(None)
        self._thread.join()
        self._budget.stopped = 0

    def _work(self) -> None:
        while job := self._jobs.get():
            self._outcomes.put(None)
            try:
                job()
            except BaseException as failure:
                self._outcomes.put(failure)
            else:
                self._outcomes.put(None)
