"""The one object that every long loop and large allocation goes through."""

import math
import signal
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
# A tiny limit makes for small parts, but must leave room to mine them.
_LEAST_WORKING_MEMORY = 32 * 2**20
# With fewer steps of work than this, starting a thread costs more than it saves.
WORTH_A_THREAD = 20_000
_SLICES_PER_THREAD = 64
_VALUES_PER_COPY = 2**20


class Budget(Meter):
    """Limits, threads and the way to stop. A host overrides `poll`, and how it is spoken to."""

    remedies = "Raise support, lower max_itemset_size"
    rules_hint = ""

    def __init__(
        self,
        memory_limit: int = DEFAULT_MEMORY_LIMIT,
        max_rules: int = DEFAULT_MAX_RULES,
        threads: int = 1,
    ) -> None:
        super().__init__(Quota(max(memory_limit, _LEAST_WORKING_MEMORY), self.out_of_memory))
        self.memory_limit, self.threads = memory_limit, threads
        self.rules = Quota(max_rules, self.too_many_rules)
        self.stage, self.reached, self._is_aside = "starting", "", False
        # For a host that shows progress: the rows read, and how many are expected if that is known.
        self.rows_read, self.rows_expected = 0, 0
        self.seconds: dict[str, float] = defaultdict(float)
        self.started, self._deadline = time.perf_counter(), math.inf
        self._pending: dict[Callable[[], None], float] = {}

    def poll(self) -> None:
        """Called about every 20 ms, on the thread that made the budget. Raise to stop the work."""

    def note(self, message: str) -> None:
        if not self._is_aside:
            self.log(message)

    def log(self, message: str) -> None:
        """Hears each step that is noted, for `verbose`."""

    def tell(self, message: str) -> None:
        """Hears what the caller should know: a NOTICE."""

    def warn(self, message: str, hint: str) -> None:
        """Hears why the answer may not be the one that the caller meant: a WARNING."""

    def option(self, name: str) -> str:
        """The name of a limit, or of an option for reading, as the caller would type it."""
        return name

    def term(self, word: str) -> str:
        """Return SQL's word NULL, tid_col or sid_col as the caller's language has it."""
        return word

    def how_to_split(self, separator: str) -> str:
        """Advice, in the host's own terms, for items that each hold a whole basket."""
        return f"split it at {separator!r}: a column of lists holds baskets"

    def check_in(self) -> None:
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
        """Interrupts work that lasts so long, once, to run the action on the budget's thread."""
        self._pending[action] = time.perf_counter() + seconds
        try:
            yield
        finally:
            self._pending.pop(action, None)

    @contextmanager
    def lending(self, size: int) -> Iterator["Budget"]:
        """A budget for such an action, whose threads and limits leave this one's alone."""
        lent = _Lent(size, UNLIMITED, self.threads)
        lent.lender = self
        with self.holding(int(lent.memory.limit)):
            yield lent

    @contextmanager
    def until(self, deadline: float) -> Iterator[None]:
        """Raises OutOfTime from work that is still going on at this `time.perf_counter()`."""
        self._deadline = deadline
        try:
            self.check_in()
            yield
        finally:
            self._deadline = math.inf

    @contextmanager
    def aside(self) -> Iterator[None]:
        """For work that the caller did not ask for. Its steps are not noted."""
        self._is_aside = True
        try:
            yield
        finally:
            self._is_aside = False

    def use_vectors(self, path: str) -> None:
        self.vector_path = vector_paths().index(path)

    def each(self, values: Iterable[Value]) -> Iterator[Value]:
        """Makes a Python loop stoppable."""
        for value in values:
            self.check()
            yield value

    @contextmanager
    def step(self, stage: str, remedies: str = "") -> Iterator[None]:
        """Names what is going on, and times it apart from the steps inside it."""
        outer, self.stage, began = self.stage, stage, time.perf_counter()
        usual, self.remedies = self.remedies, remedies or self.remedies
        try:
            yield
        finally:
            spent = time.perf_counter() - began
            self.stage, self.remedies = outer, usual
            self.seconds[stage] += spent
            self.seconds[outer] -= spent

    @property
    def free_memory(self) -> int:
        return int(self.memory.limit - self.memory.used)

    @property
    def rules_left(self) -> int:
        """The results that the call may still return, after those of its earlier groups."""
        return int(self.rules.limit - self.rules.used)

    def array(self, length: int, dtype: type[Scalar], zeroed: bool = False) -> NDArray[Scalar]:
        """An array that counts against the limit for as long as it lives."""
        buffer = Buffer(self, int(length) * np.dtype(dtype).itemsize)
        array: NDArray[Scalar] = (buffer.filled(0) if zeroed else buffer).array(dtype)
        return array

    def joined(self, pieces: list[NDArray[Scalar]], dtype: type[Scalar]) -> NDArray[Scalar]:
        """Empties `pieces` into one array."""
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
        buffer = Buffer(self)
        for piece in pieces:
            buffer.append(piece)
        array: NDArray[np.uint8] = buffer.array(np.uint8)
        return array

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        """Counts memory that is allocated elsewhere, for a while."""
        self.memory.spend(size)
        try:
            yield
        finally:
            self.memory.spend(-size)

    def charge(self, size: int) -> None:
        """Counts memory that is allocated elsewhere, until the call ends."""
        self.memory.spend(size)

    @contextmanager
    def allowing(self, size: int) -> Iterator[None]:
        """Lowers the memory limit, for a try that had better fail early."""
        limit = self.memory.limit
        self.memory.limit = min(limit, self.memory.used + size)
        try:
            yield
        finally:
            self.memory.limit = limit

    def threads_for(self, steps: int) -> int:
        return self.threads if steps >= WORTH_A_THREAD else 1

    def share(self, workers: Sequence[Callable[[int, int], Value]], span: range) -> list[Value]:
        """Has each worker take slices of `span` on a thread of its own, from the top down.

        Returns the results in the order of the span. The first worker uses the calling thread.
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
                failures.insert(0 if action is lead else len(failures), failure)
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
    lender: Budget

    def check_in(self) -> None:
        """It runs no action: what is too much for this budget may not be for the lender's."""
        self.lender.poll()
        self.lender.check_deadline()


def start_without_signals(threads: list[threading.Thread]) -> None:
    """The host's signal handlers must run on its own thread, and a thread inherits the mask."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _ALL_SIGNALS)
    try:
        for thread in threads:
            thread.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


_ALL_SIGNALS = signal.valid_signals()
