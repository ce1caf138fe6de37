"""A thread that works on one batch while the host reads the next."""

import threading
from collections.abc import Callable
from queue import SimpleQueue

from pg_assoc.core.runtime.budget import Budget, start_without_signals


class SecondThread:
    """Runs one job at a time. Each job is one call of a kernel that releases the GIL.

    A backend holds the GIL while it reads. So `start` waits until the job is in its kernel, and
    whatever else of it needs the GIL is done while the host waits for it.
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
        """Wait for the last job, and raise what it raised."""
        if self._is_busy:
            failure, self._is_busy = self._outcomes.get(), False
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
