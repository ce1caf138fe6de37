"""This kernel lets compiled loops keep to a call's limits, allocate memory and be cancelled."""

from collections.abc import Callable
from typing import Any, Self

import cython as cy
import numpy as np
from cython.cimports.cpython.buffer import PyBuffer_FillInfo
from cython.cimports.libc.string import memset
from cython.cimports.pg_assoc.core.runtime import native

from pg_assoc.core.errors import Stopped

POLL_MS = cy.declare(cy.int, 20)
STRIDE = cy.declare(cy.longlong, 1 << 24)


def vector_paths() -> tuple[str, ...]:
    """Return the names of this processor's ways to AND bitmaps and count bits, the fastest last."""
    return ("portable", "avx2", "avx512")[: native.best_vector_path() + 1]


def share_heap_among_threads() -> None:
    """Make the process's threads allocate from its main heap.

    By default glibc gives each thread a heap of its own, and `return_memory_to_system` cannot give
    back the free end of such a heap, which may be 64 MB.
    """
    native.keep_one_heap()


def return_memory_to_system() -> None:
    native.trim_heap()


class Quota:
    """A quota is an amount that any thread may spend from. Overspending raises `refusal()`."""

    def __init__(self, limit: cy.longlong, refusal: Callable[[], Exception]) -> None:
        self.limit, self.used, self.refusal = limit, 0, refusal

    def spend(self, amount: cy.longlong) -> cy.int:
        if native.atomic_add(cy.address(self.used), amount) > self.limit and amount > 0:
            native.atomic_add(cy.address(self.used), -amount)
            self.refuse()
        return 0

    def refuse(self) -> cy.int:
        with cy.gil:
            raise self.refusal()


# Blocks are given back through `meter.memory`, so the garbage collector must not clear the way
# there first. Cython ignores this directive in a .pxd file.
@cy.no_gc_clear
@cy.cclass
class Meter:
    """A meter lets a kernel be stopped, and counts the kernel's memory against a quota.

    Loops call `tick`. That calls `check_in` about every POLL_MS, but only on the thread that made
    the meter. On any thread, it raises once `stopped` is set.
    """

    def __init__(self, memory: Quota) -> None:
        self.memory = memory
        self.owner = native.this_thread()
        self.next_poll = native.coarse_ms() + POLL_MS
        self.vector_path = native.best_vector_path()

    def check_in(self) -> None:
        """Raise an exception if the running computation must stop. A subclass decides when."""

    def check(self) -> cy.int:
        return self.tick()

    def tick(self) -> cy.int:
        if native.atomic_read(cy.address(self.stopped)) or (
            native.this_thread() == self.owner and native.coarse_ms() >= self.next_poll
        ):
            self.interrupt()
        return 0

    def interrupt(self) -> cy.int:
        with cy.gil:
            if self.stopped:
                raise Stopped
            self.check_in()
        self.next_poll = native.coarse_ms() + POLL_MS
        return 0

    def resize(self, block: cy.pointer[Block], capacity: cy.longlong) -> cy.int:
        self.memory.spend(capacity - block.capacity)
        data = native.block_resize(block.data, block.capacity, capacity)
        if capacity and not data:
            self.memory.spend(block.capacity - capacity)
            with cy.gil:
                raise MemoryError
        block.data, block.capacity = data, capacity
        return 0


@cy.no_gc_clear
@cy.cclass
class Buffer:
    """A buffer holds bytes that count against the memory limit.

    It can grow until it is turned into a NumPy array.
    """

    def __init__(self, meter: Meter, size: cy.longlong = 0) -> None:
        self.meter = meter
        meter.resize(cy.address(self.block), max(size, 1))
        self.size = size

    def __dealloc__(self) -> None:
        if self.block.data:
            self.meter.resize(cy.address(self.block), 0)

    def __getbuffer__(self, view: cy.pointer[cy.Py_buffer], flags: cy.int) -> None:
        PyBuffer_FillInfo(view, self, self.block.data, self.size, False, flags)

    def grow(self, needed: cy.longlong) -> cy.int:
        spare = needed // 4 if needed >= native.LARGE_BLOCK else needed
        return self.meter.resize(cy.address(self.block), needed + spare)

    def fill(self, byte: cy.int) -> cy.int:
        done: cy.longlong = 0
        while done < self.size:
            self.meter.tick()
            memset(self.block.data + done, byte, min(STRIDE, self.size - done))
            done += STRIDE
        return 0

    def filled(self, byte: cy.int) -> Self:
        self.fill(byte)
        return self

    def append(self, data: bytes) -> None:
        write_bytes(self, data, len(data))

    def array(self, dtype: Any) -> Any:
        self.meter.resize(cy.address(self.block), max(self.size, 1))
        return np.frombuffer(self, dtype)  # type: ignore[call-overload]


@cy.no_gc_clear
@cy.cclass
class Stack:
    """A stack lends scratch memory to a recursion. Push blocks, then pop them or lower `depth`."""

    def __init__(self, meter: Meter) -> None:
        self.meter, self.blocks = meter, Buffer(meter)

    def __dealloc__(self) -> None:
        if self.blocks is not None:
            blocks = cy.cast(cy.pointer[Block], self.blocks.block.data)
            for slot in range(self.blocks.size // cy.sizeof(Block)):
                self.meter.resize(blocks + slot, 0)

    def push(self, size: cy.longlong) -> cy.p_void:
        if self.depth * cy.sizeof(Block) == self.blocks.size:
            memset(extend(self.blocks, cy.sizeof(Block)), 0, cy.sizeof(Block))
        block = cy.cast(cy.pointer[Block], self.blocks.block.data) + self.depth
        self.depth += 1
        if native.EXACT_BLOCKS:
            self.meter.resize(block, max(size, 1))
            return block.data
        if size + 64 > block.capacity:
            self.meter.resize(block, 0)
            self.meter.resize(block, size + size // 4 + 64)
        # Vector loads are fastest from the start of a cache line.
        return block.data + (-cy.cast(cy.size_t, block.data) & 63)
