cimport cython
from pg_assoc.core.runtime._memory cimport Meter, Stack
from pg_assoc.core.runtime._sorting cimport NumberSet

# An IdList names some baskets, each by the position where it starts among the ranked baskets.
cdef struct IdList:
    const int *ids
    int length

# A Tally holds the items that are frequent in some baskets, in rising order, and their counts.
# `scanned` is the number of entries that were read to find them.
cdef struct Tally:
    int *items
    int *counts
    int length
    long long scanned

@cython.final
cdef class Projector:
    cdef Meter meter
    cdef Stack stack
    cdef object arrays
    cdef const int *ranked
    cdef const int *ids
    cdef const int[::1] id_starts
    cdef int ranks
    cdef int *seen
    cdef int *slot_of
    cdef NumberSet found
    cdef IdList holding(self, int item) noexcept nogil
    cdef int tally(self, IdList baskets, int below, int min_count, Tally *out) except -1 nogil
    cdef unsigned long long *bitmaps(self, IdList baskets, int below, const int *items,
                                     int length) except NULL nogil
    cdef IdList *id_lists(self, IdList baskets, int below, Tally tally) except NULL nogil

cdef inline long long words_for(long long baskets) noexcept nogil:
    """Return the number of 64-bit words in a bitmap over this many baskets.

    A long bitmap is padded to whole cache lines.
    """
    return (baskets + 63) // 64 if baskets <= 256 else (baskets + 511) // 512 * 8
