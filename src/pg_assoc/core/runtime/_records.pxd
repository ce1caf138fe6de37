cimport cython
from pg_assoc.core.runtime._memory cimport Buffer, Meter, Quota

@cython.final
cdef class Records:
    cdef Meter meter
    cdef Quota kept, effort
    cdef object too_long
    cdef Buffer words, lengths
    cdef long long unspent
    cdef int *add(self, int length) except NULL nogil
    cdef int worked(self, long long steps) except -1 nogil
    cdef int require_short(self, int items) except -1 nogil

cdef inline void put_rising(int *out, const int *items, int length, const int *code_of) noexcept nogil:
    """The codes of a few items."""
    cdef int done, place
    for done in range(length):
        place = done
        while place and out[place - 1] > code_of[items[done]]:
            out[place] = out[place - 1]
            place -= 1
        out[place] = code_of[items[done]]
