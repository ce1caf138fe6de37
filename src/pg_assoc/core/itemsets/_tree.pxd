cimport cython
from pg_assoc.core.runtime._memory cimport Buffer, Meter, extend
from pg_assoc.core.runtime._sorting cimport Sorter

cdef enum:
    # `NodeList.build` needs this many bytes for each node, besides the node itself.
    BYTES_TO_BUILD = 28
    NODES_PER_CHECK = 65536

cdef struct Node:
    int parent
    int item
    int count

@cython.final
cdef class Trie:
    cdef const int[::1] parent, item, count, first_child

cdef class NodeList(Sorter):
    cdef Buffer nodes
    cdef int seeded
    cdef bint before(self, int a, int b) noexcept nogil
    cdef int refuse(self) except -1 nogil
    cdef int require_room(self, long long count) except -1 nogil

cdef inline int add_node(NodeList nodes, int parent, int item, int count) except -1 nogil:
    """Append a node to a node list, and return the new node's number."""
    cdef long long number = nodes.nodes.size // sizeof(Node)
    if number % NODES_PER_CHECK == NODES_PER_CHECK - 1:
        nodes.require_room(number)
    cdef Node *node = <Node *> extend(nodes.nodes, sizeof(Node))
    node.parent, node.item, node.count = parent, item, count
    return number

cdef inline int child(Trie trie, int node, int item) noexcept nogil:
    """Return the child of `node` that adds `item`, or -1 if the tree has no such child."""
    if node == 0:
        return item + 1
    cdef int first = trie.first_child[node], left = trie.first_child[node + 1] - first, half
    if left == 0:
        return -1
    while left > 1:
        half = left >> 1
        first += half if trie.item[first + half] <= item else 0
        left -= half
    return first if trie.item[first] == item else -1

cdef inline int read_path(Trie trie, int node, int *items) noexcept nogil:
    """Write the node's items to `items`, from the node up to the root, and return their number."""
    cdef int size = 0
    while node:
        items[size] = trie.item[node]
        size += 1
        node = trie.parent[node]
    return size
