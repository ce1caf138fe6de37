cimport cython
from pg_assoc.core.runtime._memory cimport Buffer, Meter, Quota

cdef struct Branches:
    int first
    int end

@cython.final
cdef class Records:
    cdef Meter meter
    cdef readonly Quota kept, effort
    cdef object too_long
    cdef Buffer words, lengths
    cdef long long unspent
    cdef unsigned long long chance
    cdef double weight, enough, likely_records, likely_steps
    cdef int *add(self, int length) except NULL nogil
    cdef int worked(self, long long steps) except -1 nogil
    cdef int spend(self) except -1 nogil
    cdef int visited(self, int items) except -1 nogil
    cdef int require_short(self, int items) except -1 nogil
    cdef Branches branches(self, int count, bint are_shrinking) noexcept nogil
    cdef int below(self, int count) noexcept nogil

cdef inline void put_rising(int *out, const int *items, int length, const int *code_of) noexcept nogil:
    """Write the codes of a few items to `out` in rising order, by insertion sort."""
    cdef int done, place
    for done in range(length):
        place = done
        while place and out[place - 1] > code_of[items[done]]:
            out[place] = out[place - 1]
            place -= 1
        out[place] = code_of[items[done]]
