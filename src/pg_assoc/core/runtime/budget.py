"""This module defines the budget, which enforces a call's limits and lets it be cancelled.

Every long loop and large allocation goes through it.
"""

import math
import signal
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.errors import LimitExceeded, OutOfTime, Stopped
from pg_assoc.core.runtime._memory import Buffer, Meter, Quota, vector_paths

Value = TypeVar("Value")
Scalar = TypeVar("Scalar", bound=np.generic)

UNLIMITED = 2**62
DEFAULT_MEMORY_LIMIT = 2 * 2**30
DEFAULT_MAX_RULES = 10_000_000
# A tiny memory limit makes the parts small, but mining them is always allowed this much memory.
_LEAST_WORKING_MEMORY = 32 * 2**20
# With fewer steps of work than this, starting a thread costs more than it saves.
WORTH_A_THREAD = 20_000
_SLICES_PER_THREAD = 64
_VALUES_PER_COPY = 2**20


class Budget(Meter):
    """An object that enforces one call's limits, runs its threads and lets it be cancelled.

    Each host, meaning a program that runs the mining, subclasses it. The host overrides `poll` to
    cancel work, `log`, `tell` and `warn` to deliver messages, and `option`, `term` and
    `how_to_split` to word them.
    """

    remedies = "Raise support, lower max_itemset_size"
    rules_hint = ""

    def __init__(
        self,
        memory_limit: int = DEFAULT_MEMORY_LIMIT,
        max_rules: int = DEFAULT_MAX_RULES,
        threads: int = 1,
    ) -> None:
        super().__init__(Quota(max(memory_limit, _LEAST_WORKING_MEMORY), self.out_of_memory))
        self.memory_limit = memory_limit
        self.threads = threads
        self.rules = Quota(max_rules, self.too_many_rules)
        # A refusal quotes these two, to say what was going on and how far it had got.
        self.stage = "starting"
        self.reached = ""
        self._is_aside = False
        # A host shows progress from these two. `rows_expected` stays 0 if the total is unknown.
        self.rows_read = 0
        self.rows_expected = 0
        self.seconds: dict[str, float] = defaultdict(float)
        self.started = time.perf_counter()
        self._deadline = math.inf
        self._pending: dict[Callable[[], None], float] = {}

    def poll(self) -> None:
        """Check whether the host wants the work stopped, and raise an exception if it does.

        This hook is called about every 20 ms, on the thread that made the budget.
        """

    def note(self, message: str) -> None:
        """Log a progress message, unless the work is inside an `aside` block."""
        if not self._is_aside:
            self.log(message)

    def log(self, message: str) -> None:
        """Deliver a progress message, for `verbose` output. A host overrides this hook."""

    def tell(self, message: str) -> None:
        """Deliver a message that the caller should see, as a NOTICE. A host overrides this hook."""

    def warn(self, message: str, hint: str) -> None:
        """Deliver a WARNING that the answer may not be the one that the caller meant.

        A host overrides this hook.
        """

    def option(self, name: str) -> str:
        """Return the name of a limit or a reading option, spelled as the caller would type it."""
        return name

    def term(self, word: str) -> str:
        """Translate the SQL word NULL, tid_col or sid_col into the term that the caller uses."""
        return word

    def how_to_split(self, separator: str) -> str:
        """Return advice on splitting input items that each hold a whole basket, at `separator`.

        A subclass words the advice for its own kind of caller.
        """
        return f"split it at {separator!r}: a column of lists holds baskets"

    def check_in(self) -> None:
        """Check for a cancel and a passed deadline, and run any timed action that is now due."""
        self.poll()
        self.check_deadline()
        for action in [each for each, due in self._pending.items() if time.perf_counter() > due]:
            if self._pending.pop(action, None):
                action()

    def check_deadline(self) -> None:
        if time.perf_counter() > self._deadline:
            raise OutOfTime

    @contextmanager
    def after(self, seconds: float, action: Callable[[], None]) -> Iterator[None]:
        """Run `action` once if the `with` block is still running after `seconds`.

        The action interrupts the work, and runs on the thread that made the budget.
        """
        self._pending[action] = time.perf_counter() + seconds
        try:
            yield
        finally:
            self._pending.pop(action, None)

    @contextmanager
    def lending(self, size: int) -> Iterator["Budget"]:
        """Yield a separate budget with `size` bytes of memory, for an action that `after` runs.

        The memory counts against this budget until the `with` block ends. Otherwise, the lent
        budget's threads and limits do not affect this one's.
        """
        lent = _Lent(size, UNLIMITED, self.threads)
        lent.lender = self
        with self.holding(int(lent.memory.limit)):
            yield lent

    @contextmanager
    def until(self, deadline: float) -> Iterator[None]:
        """Make the work in the `with` block raise OutOfTime if it runs past `deadline`.

        The deadline is a value of `time.perf_counter()`.
        """
        self._deadline = deadline
        try:
            self.check_in()
            yield
        finally:
            self._deadline = math.inf

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Silence progress messages in the `with` block, for work the caller did not ask for."""
        self._is_aside = True
        try:
            yield
        finally:
            self._is_aside = False

    def use_vectors(self, path: str) -> None:
        """Choose the instructions that AND and count bitmaps, by a name from `vector_paths()`."""
        self.vector_path = vector_paths().index(path)

    def each(self, values: Iterable[Value]) -> Iterator[Value]:
        """Yield each value after checking for a cancel, so that a Python loop can be stopped."""
        for value in values:
            self.check()
            yield value

    @contextmanager
    def step(self, stage: str, remedies: str = "") -> Iterator[None]:
        """Name the stage of work in the `with` block, and add its time to `seconds`.

        The time of nested steps is not included. If `remedies` is given, it replaces the advice in
        any refusal that is made inside the block.
        """
        outer_stage, outer_remedies = self.stage, self.remedies
        self.stage = stage
        self.remedies = remedies or outer_remedies
        began = time.perf_counter()
        try:
            yield
        finally:
            spent = time.perf_counter() - began
            self.stage, self.remedies = outer_stage, outer_remedies
            self.seconds[stage] += spent
            self.seconds[outer_stage] -= spent

    @property
    def free_memory(self) -> int:
        return int(self.memory.limit - self.memory.used)

    @property
    def rules_left(self) -> int:
        """Return how many more results the call may return before it exceeds `max_rules`.

        The results of its earlier groups of baskets are already counted.
        """
        return int(self.rules.limit - self.rules.used)

    def array(self, length: int, dtype: type[Scalar], zeroed: bool = False) -> NDArray[Scalar]:
        """Allocate an array that counts against the memory limit for as long as it lives."""
        buffer = Buffer(self, int(length) * np.dtype(dtype).itemsize)
        array: NDArray[Scalar] = (buffer.filled(0) if zeroed else buffer).array(dtype)
        return array

    def joined(self, pieces: list[NDArray[Scalar]], dtype: type[Scalar]) -> NDArray[Scalar]:
        """Concatenate arrays into one, and empty the list `pieces` so that they can be freed."""
        if len(pieces) == 1:
            return pieces.pop()
        whole = self.array(sum(map(len, pieces)), dtype)
        end = len(whole)
        while pieces:
            piece = pieces.pop()
            end -= len(piece)
            for first in self.each(range(0, len(piece), _VALUES_PER_COPY)):
                some = piece[first : first + _VALUES_PER_COPY]
                whole[end + first : end + first + len(some)] = some
        return whole

    def gathered(self, pieces: Iterable[bytes]) -> NDArray[np.uint8]:
        """Concatenate byte strings into one array that counts against the memory limit."""
        buffer = Buffer(self)
        for piece in pieces:
            buffer.append(piece)
        array: NDArray[np.uint8] = buffer.array(np.uint8)
        return array

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        """Count `size` bytes, allocated elsewhere, against the limit during the `with` block."""
        self.memory.spend(size)
        try:
            yield
        finally:
            self.memory.spend(-size)

    def charge(self, size: int) -> None:
        """Count `size` bytes, allocated elsewhere, against the memory limit until the call ends."""
        self.memory.spend(size)

    @contextmanager
    def allowing(self, size: int) -> Iterator[None]:
        """Lower the memory limit so that the `with` block can allocate at most `size` more bytes.

        Use this for an attempt that should fail early if it grows large.
        """
        limit = self.memory.limit
        self.memory.limit = min(limit, self.memory.used + size)
        try:
            yield
        finally:
            self.memory.limit = limit

    def threads_for(self, steps: int) -> int:
        """Return how many threads are worth using for a job with this many steps of work."""
        return self.threads if steps >= WORTH_A_THREAD else 1

    def share(self, workers: Sequence[Callable[[int, int], Value]], span: range) -> list[Value]:
        """Process the range `span` in parallel, with one thread for each worker.

        The workers take slices of the span from the top down, and are called with each slice's
        start and end. The first worker runs on the calling thread. Return the slices' results in
        the order of the span.
        """
        if len(workers) == 1 or len(span) < 2:
            return [workers[0](span.start, span.stop)]
        width = -(-len(span) // (_SLICES_PER_THREAD * len(workers)))
        firsts = span[::width]
        pending = reversed(firsts)
        results: dict[int, Value] = {}
        failures: list[BaseException] = []

        def work(worker: Callable[[int, int], Value]) -> None:
            for first in pending:
                results[first] = worker(first, min(first + width, span.stop))

        def guarded(action: Callable[..., None], *arguments: Any) -> None:
            try:
                action(*arguments)
            except Stopped:
                pass
            except BaseException as failure:
                # The calling thread's failure may be a cancel, which must not be lost.
                if action is lead:
                    failures.insert(0, failure)
                else:
                    failures.append(failure)
                self.stopped = 1

        def lead() -> None:
            start_without_signals(helpers)
            work(workers[0])
            for helper in helpers:
                while helper.is_alive():
                    helper.join(0.02)
                    self.check()

        helpers = [threading.Thread(target=guarded, args=(work, each)) for each in workers[1:]]
        guarded(lead)
        for helper in filter(threading.Thread.is_alive, helpers):
            helper.join()
        self.stopped = 0
        if failures:
            results.clear()
            del failures[1:]
            raise failures.pop()
        return [results[first] for first in firsts]

    def refusal(self, message: str, setting: str, hint: str = "") -> LimitExceeded:
        """Return the error for exceeding the limit `setting`, with advice and the stage reached."""
        elapsed = time.perf_counter() - self.started
        setting = self.option(setting)
        return LimitExceeded(
            message,
            f"{self.remedies}, or raise {setting}.{hint}",
            f"Stopped after {elapsed:.1f} s, while {self.stage}{self.reached}.",
        )

    def out_of_memory(self) -> LimitExceeded:
        limit = f"{self.option('memory_limit')} ({self.memory_limit / 2**20:g} MB)"
        return self.refusal(f"the call needs more memory than {limit}", "memory_limit")

    def too_many(self, noun: str, hint: str = "") -> LimitExceeded:
        limit = f"{self.option('max_rules')} ({self.rules.limit})"
        return self.refusal(f"there are more {noun} than {limit}", "max_rules", hint)

    def too_many_rules(self) -> LimitExceeded:
        return self.too_many("rules", self.rules_hint)


class _Lent(Budget):
    """A temporary set of limits for a side task, which borrows memory from the main call.

    The task stops when that call is cancelled or runs out of time.
    """

    lender: Budget

    def check_in(self) -> None:
        """Check whether the call that lent this budget is cancelled or past its deadline.

        The lender's timed actions are not run. Work that is too much for this borrowed budget may
        not be too much for the lender.
        """
        self.lender.poll()
        self.lender.check_deadline()


def start_without_signals(threads: list[threading.Thread]) -> None:
    """Start threads with all signals blocked, so that signal handlers run on the host's thread.

    A new thread inherits the signal mask, so the calling thread blocks signals while it starts
    them. Windows has no such mask, and no host there has signal handlers of its own.
    """
    if sys.platform == "win32":
        for thread in threads:
            thread.start()
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _ALL_SIGNALS)
    try:
        for thread in threads:
            thread.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


_ALL_SIGNALS = signal.valid_signals()
