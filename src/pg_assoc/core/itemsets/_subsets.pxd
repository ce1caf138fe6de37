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
    """Return the nodes of the subsets that have one item fewer than the itemset at `node`.

    Entry j is the subset that lacks the j-th item on the path from the root.
    """
    return &subsets.nodes[subsets.offset[size] + <long long> node * size]
