from pg_assoc.core.itemsets._tree cimport Node, NodeList
from pg_assoc.core.runtime._memory cimport Quota

cdef class Collector(NodeList):
    cdef int min_count, max_size, first_required, max_free, deepest
    cdef bint has_conflicts
    cdef const int[::1] conflict_starts, conflicts
    cdef Quota answer
    cdef bint keeps_nodes
    cdef long long weighed, owed, bytes_each, bytes_per_itemset, bytes_per_item
    cdef int reach(self, int size) except -1 nogil
    cdef int settle(self) except -1 nogil

cdef inline int room_after(Collector out, int room, int item) noexcept nogil:
    """Return how many more items an itemset may take after `item` is added to it.

    `room` is how many items the itemset could take before.
    """
    return room - 1 if item >= out.first_required else min(room, out.max_free) - 1

cdef inline bint may_join(Collector out, int item, int lower) noexcept nogil:
    """Return whether `item` and the lower rank `lower` may be in the same itemset."""
    cdef int place
    if out.has_conflicts:
        for place in range(out.conflict_starts[item], out.conflict_starts[item + 1]):
            if out.conflicts[place] == lower:
                return False
    return True

cdef inline int visit(Collector out, int size) except -1 nogil:
    """Check the search's limits before a depth-first miner extends an itemset of `size` items."""
    if size > out.deepest:
        out.reach(size)
    # The nodes added since the last visit extend the itemset of that visit, so `bytes_each`
    # still holds their cost.
    out.owed += (out.nodes.size - out.weighed) // sizeof(Node) * out.bytes_each
    out.weighed = out.nodes.size
    out.bytes_each = out.bytes_per_itemset + out.bytes_per_item * (size + 1)
    if out.owed > 1 << 20:
        out.settle()
    return out.meter.tick()
