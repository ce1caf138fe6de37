from pg_assoc.core.runtime._sorting cimport Sorter

# The nodes of the whole itemset, X and Y.
cdef struct Rule:
    int whole
    int pre
    int post

# Bit j of `right` is set when the j-th of the whole's `size` items is in Y.
cdef struct Split:
    Rule rule
    int size
    unsigned int right

cdef class Sink(Sorter):
    cdef double pre_limit(self, int count) noexcept nogil
    cdef int take(self, Split *split) except? -1 nogil
