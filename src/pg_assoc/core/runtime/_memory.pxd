cimport cython
from libc.string cimport memcpy

cdef struct Block:
    char *data
    long long capacity

@cython.final
cdef class Quota:
    cdef public long long limit, used
    cdef object refusal
    cpdef int spend(self, long long amount) except -1 nogil
    cdef int refuse(self) except -1 nogil

cdef class Meter:
    cdef public Quota memory
    cdef public long long stopped
    cdef public int vector_path
    cdef size_t owner
    cdef long long next_poll
    cpdef int check(self) except -1
    cdef int tick(self) except -1 nogil
    cdef int interrupt(self) except -1 nogil
    cdef int resize(self, Block *block, long long capacity) except -1 nogil

@cython.final
cdef class Buffer:
    cdef Meter meter
    cdef Block block
    cdef readonly long long size
    cdef int grow(self, long long needed) except -1 nogil
    cdef int fill(self, int byte) except -1 nogil

@cython.final
cdef class Stack:
    cdef Meter meter
    cdef Buffer blocks
    cdef long long depth
    cdef void *push(self, long long size) except NULL nogil

cdef inline void *extend(Buffer buffer, long long size) except? NULL nogil:
    """Grow a buffer by `size` bytes, and return a pointer to the new bytes.

    The buffer may move, so earlier pointers into it may no longer be valid.
    """
    if buffer.size + size > buffer.block.capacity:
        buffer.grow(buffer.size + size)
    buffer.size += size
    return buffer.block.data + buffer.size - size

cdef inline int write_bytes(Buffer buffer, const unsigned char *data, long long size) except -1:
    memcpy(extend(buffer, size), data, size)
    return 0

cdef inline const unsigned char *first_byte(const unsigned char[::1] view) noexcept:
    return &view[0] if view.shape[0] else NULL

cdef inline const int *first_int(const int[::1] view) noexcept:
    return &view[0] if view.shape[0] else NULL

cdef inline void pop(Stack stack, int blocks) noexcept nogil:
    """Release the given number of blocks from the top of a scratch stack."""
    stack.depth -= blocks
