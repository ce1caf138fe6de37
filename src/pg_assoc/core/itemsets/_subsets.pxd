cimport cython
from pg_assoc.core.runtime._memory cimport Meter
from pg_assoc.core.itemsets._tree cimport Trie

@cython.final
cdef class Subsets:
    cdef Meter meter
    cdef Trie trie
    cdef int[::1] nodes
    cdef long long offset[33]

cdef inline int *subsets_of(Subsets subsets, int node, int size) noexcept nogil:
    """Entry j is the node of this itemset without the j-th item of its path."""
    return &subsets.nodes[subsets.offset[size] + <long long> node * size]
