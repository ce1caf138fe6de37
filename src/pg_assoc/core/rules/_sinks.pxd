from pg_assoc.core.runtime._sorting cimport Sorter

# A rule X -> Y is three nodes of the itemset tree: the whole itemset, X and Y.
cdef struct Rule:
    int whole
    int pre
    int post

# A Split says how a rule divides the `size` items of its itemset. Bit j of `right` is set when
# the j-th item is in Y.
cdef struct Split:
    Rule rule
    int size
    unsigned int right

cdef class Sink(Sorter):
    cdef double pre_limit(self, int count) noexcept nogil
    cdef int take(self, Split *split) except? -1 nogil
