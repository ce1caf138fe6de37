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
    """How many more items may follow `item`, where `room` could before it."""
    return room - 1 if item >= out.first_required else min(room, out.max_free) - 1

cdef inline bint may_join(Collector out, int item, int lower) noexcept nogil:
    cdef int place
    if out.has_conflicts:
        for place in range(out.conflict_starts[item], out.conflict_starts[item + 1]):
            if out.conflicts[place] == lower:
                return False
    return True

cdef inline int visit(Collector out, int size) except -1 nogil:
    """A depth-first miner calls this at each itemset that it extends."""
    if size > out.deepest:
        out.reach(size)
    # The nodes since the last visit extend the itemset that was visited then.
    out.owed += (out.nodes.size - out.weighed) // sizeof(Node) * out.bytes_each
    out.weighed = out.nodes.size
    out.bytes_each = out.bytes_per_itemset + out.bytes_per_item * (size + 1)
    if out.owed > 1 << 20:
        out.settle()
    return out.meter.tick()
