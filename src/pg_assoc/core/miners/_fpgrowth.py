"""This kernel builds FP-trees and mines them recursively. fpgrowth.py describes the method.

Each tree numbers its own frequent items from 0, the most frequent first, and a path holds them in
that order. While a tree is being built, a hash table finds a node's child. Afterwards only the
links to parents and the header table's links are used.
"""

from typing import Any

import cython as cy
from cython.cimports.libc.string import memset
from cython.cimports.pg_assoc.core.itemsets._collector import Collector, may_join, room_after, visit
from cython.cimports.pg_assoc.core.itemsets._tree import add_node
from cython.cimports.pg_assoc.core.runtime._dictionary import scramble
from cython.cimports.pg_assoc.core.runtime._memory import Meter, Stack, pop

TreeNode = cy.struct(entry=cy.int, count=cy.int, parent=cy.int, next_of_item=cy.int)
HeaderEntry = cy.struct(item=cy.int, count=cy.int, first_node=cy.int)
Tree = cy.struct(
    header=cy.pointer[HeaderEntry],
    entries=cy.int,
    nodes=cy.pointer[TreeNode],
    size=cy.int,
    is_single_path=cy.bint,
    children=cy.p_int,
    shift=cy.int,
)


@cy.final
@cy.cclass
class RootTree:
    """This is the FP-tree of all the baskets, which the mining threads share."""

    stack: Stack
    tree: Tree

    def __init__(self, ranked: cy.const[cy.int][::1], ranks: cy.int, meter: Meter) -> None:
        self.stack = Stack(meter)
        tree = cy.address(self.tree)
        tree.header = cy.cast(
            cy.pointer[HeaderEntry], self.stack.push(cy.sizeof(HeaderEntry) * ranks)
        )
        tree.entries = ranks
        for rank in range(ranks):
            tree.header[rank] = HeaderEntry(rank, 0, 0)
        node: cy.int = 0
        with cy.nogil:
            _plant(tree, ranked.shape[0], self.stack)
            for place in range(ranked.shape[0]):
                if place & 16383 == 0:
                    meter.tick()
                node = 0 if ranked[place] == ranks else _descend(tree, node, ranked[place], 1)

    def __len__(self) -> int:
        return self.tree.size


@cy.final
@cy.cclass
class FpGrowth(Collector):
    root: RootTree

    def __init__(self, search: Any, root: RootTree, meter: Meter) -> None:
        super().__init__(search, meter)
        self.root = root

    def mine(self, first: cy.int, end: cy.int) -> None:
        with cy.nogil:
            for rank in range(end - 1, first - 1, -1):
                self.grow(cy.address(self.root.tree), rank, rank + 1, 1, self.max_size)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def grow(
        self, tree: cy.pointer[Tree], entry: cy.int, node: cy.int, size: cy.int, room: cy.int
    ) -> cy.int:
        """Find the frequent extensions of the itemset at `node` from an FP-tree, and recurse.

        The itemset ends in the item that is at `entry` in the tree's header table.
        """
        room = room_after(self, room, tree.header[entry].item)
        if room <= 0 or entry == 0:
            return 0
        visit(self, size)
        depth = self.stack.depth
        conditional = cy.declare(Tree)
        self.conditional_tree(tree, entry, cy.address(conditional), room > 1)
        first_node = self.add_entries(node, conditional.header, conditional.entries)
        if room > 1:
            for which in range(conditional.entries - 1, 0, -1):
                if conditional.is_single_path:
                    self.single_path(conditional.header, which, first_node + which, size + 1, room)
                else:
                    self.grow(cy.address(conditional), which, first_node + which, size + 1, room)
        self.stack.depth = depth
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def conditional_tree(
        self, tree: cy.pointer[Tree], entry: cy.int, out: cy.pointer[Tree], with_nodes: cy.bint
    ) -> cy.int:
        """Build in `out` the FP-tree of the paths that lead to the nodes of one header entry.

        Those paths are the entry's conditional pattern base. Only the header table is built if
        `with_nodes` is false, or if fewer than two items are frequent.
        """
        nodes = tree.nodes
        counts = cy.cast(cy.p_int, self.stack.push(12 * entry))
        new_entry, path = counts + entry, counts + 2 * entry
        memset(counts, 0, 4 * entry)
        steps: cy.longlong = 0
        leaf = tree.header[entry].first_node
        while leaf:
            self.meter.tick()
            above = nodes[leaf].parent
            while above:
                counts[nodes[above].entry] += nodes[leaf].count
                above = nodes[above].parent
                steps += 1
            leaf = nodes[leaf].next_of_item

        out.header = cy.cast(
            cy.pointer[HeaderEntry], self.stack.push(cy.sizeof(HeaderEntry) * entry)
        )
        out.entries = 0
        for other in range(entry):
            item = tree.header[other].item
            new_entry[other] = -1
            if counts[other] >= self.min_count and may_join(self, tree.header[entry].item, item):
                new_entry[other] = out.entries
                out.header[out.entries] = HeaderEntry(item, counts[other], 0)
                out.entries += 1
        if out.entries < 2 or not with_nodes:
            return 0

        most_nodes = cy.cast(cy.longlong, 1) << min(out.entries, 31)
        _plant(out, min(steps, tree.size, most_nodes), self.stack)
        leaf = tree.header[entry].first_node
        while leaf:
            self.meter.tick()
            length: cy.int = 0
            above = nodes[leaf].parent
            while above:
                path[length] = new_entry[nodes[above].entry]
                # Adding the comparison skips a dropped item without a branch.
                length += path[length] >= 0
                above = nodes[above].parent
            node: cy.int = 0
            for step in range(length - 1, -1, -1):
                node = _descend(out, node, path[step], nodes[leaf].count)
            leaf = nodes[leaf].next_of_item
        pop(self.stack, 1)  # The table of children is needed only while the tree is built.
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def single_path(
        self, path: cy.pointer[HeaderEntry], last: cy.int, node: cy.int, size: cy.int, room: cy.int
    ) -> cy.int:
        """Extend the itemset at `node` by every combination of the items before path[last].

        In an FP-tree that is a single path, every combination has the count of its deepest item.
        """
        room = room_after(self, room, path[last].item)
        if room <= 0:
            return 0
        visit(self, size)
        above = cy.cast(cy.pointer[HeaderEntry], self.stack.push(cy.sizeof(HeaderEntry) * last))
        length: cy.int = 0
        for step in range(last):
            if may_join(self, path[last].item, path[step].item):
                above[length] = HeaderEntry(path[step].item, path[last].count, 0)
                length += 1
        first_node = self.add_entries(node, above, length)
        for which in range(length - 1, 0, -1):
            self.single_path(above, which, first_node + which, size + 1, room)
        pop(self.stack, 1)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def add_entries(self, node: cy.int, header: cy.pointer[HeaderEntry], length: cy.int) -> cy.int:
        """Record each itemset that adds one item of an FP-tree's header to the itemset at `node`.

        The new itemsets become children of `node`. Return the number of the first child.
        """
        first_node: cy.int = 0
        for entry in range(length):
            first_node = add_node(self, node, header[entry].item, header[entry].count) - entry
        return first_node


@cy.cfunc
@cy.nogil
@cy.exceptval(-1)
def _plant(tree: cy.pointer[Tree], most_nodes: cy.longlong, stack: Stack) -> cy.int:
    """Start an empty FP-tree with room for `most_nodes` nodes.

    The hash table that finds a node's children is left on top of the stack.
    """
    tree.nodes = cy.cast(cy.pointer[TreeNode], stack.push(cy.sizeof(TreeNode) * (most_nodes + 1)))
    tree.size, tree.is_single_path, tree.shift = 1, True, 62
    slots: cy.longlong = 4
    while slots < most_nodes * 3 // 2 + 1:
        slots *= 2
        tree.shift -= 1
    tree.children = cy.cast(cy.p_int, stack.push(4 * slots))
    step = min(slots, 1 << 22)
    for part in range(slots // step):
        stack.meter.tick()
        memset(tree.children + part * step, 0, 4 * step)
    return 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _descend(tree: cy.pointer[Tree], parent: cy.int, entry: cy.int, count: cy.int) -> cy.int:
    """Add `count` to the FP-tree node below `parent` that has the item `entry`, and return it.

    `entry` is the item's position in the header table. The node is created if it does not exist.
    """
    slot = scramble(cy.cast(cy.ulonglong, parent) << 32 | entry) >> tree.shift
    node = tree.children[slot]
    while node and (tree.nodes[node].parent != parent or tree.nodes[node].entry != entry):
        slot = (slot + 1) & (cy.cast(cy.ulonglong, -1) >> tree.shift)
        node = tree.children[slot]
    if not node:
        node = tree.children[slot] = tree.size
        tree.size += 1
        tree.is_single_path &= parent == node - 1
        tree.nodes[node] = TreeNode(entry, 0, parent, tree.header[entry].first_node)
        tree.header[entry].first_node = node
    tree.nodes[node].count += count
    return node
