"""This kernel builds and reads the prefix tree of itemsets that `Itemsets` describes."""

from typing import Any

import cython as cy
import numpy as np

from pg_assoc.core.errors import LimitExceeded

BYTES_PER_ITEMSET = cy.sizeof(Node) + BYTES_TO_BUILD


class Trie:
    """A trie is a typed view of the arrays of an `Itemsets` tree, for the kernels to read."""

    def __init__(self, itemsets: Any) -> None:
        self.parent, self.item = itemsets.parent, itemsets.item
        self.count, self.first_child = itemsets.count, itemsets.first_child

    def lists(
        self, nodes: cy.const[cy.int][::1], code_of: cy.const[cy.int][::1], meter: Meter
    ) -> tuple[Any, Any]:
        """Return the itemsets at `nodes` as lists of rising codes.

        The result is two arrays: where each list starts, and the codes.
        """
        starts = Buffer(meter, 4 * (nodes.shape[0] + 1)).array(np.int32)
        ends: cy.int[::1] = starts
        ends[0] = 0
        out = Buffer(meter)
        for index in range(nodes.shape[0]):
            if index & 4095 == 0:
                meter.tick()
            node = nodes[index]
            while node:
                extend(out, 4)
                codes, place = cy.cast(cy.p_int, out.block.data), out.size // 4 - 1
                while place > ends[index] and codes[place - 1] > code_of[self.item[node]]:
                    codes[place] = codes[place - 1]
                    place -= 1
                codes[place] = code_of[self.item[node]]
                node = self.parent[node]
            ends[index + 1] = out.size // 4
        return starts, out.array(np.int32)

    def mark_paths(self, marked: cy.uchar[::1], ranks: cy.uchar[::1], meter: Meter) -> None:
        """Mark the ancestors of each marked node of the itemset tree.

        Every item on the paths from the root to those nodes is also marked, in the mask `ranks`.
        """
        for node in range(marked.shape[0] - 1, 0, -1):
            if node & 0xFFFFF == 0:
                meter.tick()
            marked[self.parent[node]] |= marked[node]
            ranks[self.item[node]] |= marked[node]


class NodeList:
    """A node list gathers the nodes of an itemset tree in any order, until `build` sorts them.

    A new list holds the root as node 0, and the item of rank r as node r + 1.
    """

    def __init__(self, baskets: cy.int, counts: cy.const[cy.int][::1], meter: Meter) -> None:
        super().__init__(meter)
        self.nodes = Buffer(meter)
        add_node(self, -1, -1, baskets)
        for rank in range(counts.shape[0]):
            add_node(self, 0, rank, counts[rank])
        self.seeded = counts.shape[0] + 1

    def __len__(self) -> int:
        return self.nodes.size // cy.sizeof(Node)

    def before(self, a: cy.int, b: cy.int) -> cy.bint:
        nodes = cy.cast(cy.pointer[Node], self.nodes.block.data)
        return nodes[a].item < nodes[b].item

    def refuse(self) -> cy.int:
        with cy.gil:
            raise LimitExceeded("more than 2 billion itemsets", "Raise support.")

    def require_room(self, count: cy.longlong) -> cy.int:
        """Raise LimitExceeded if `count` nodes could never be built into a tree.

        The check refuses such a search before its nodes fill the memory.
        """
        if count * (cy.sizeof(Node) + BYTES_TO_BUILD) > self.meter.memory.limit:
            self.meter.memory.refuse()
        if count + NODES_PER_CHECK >= 2147483646:
            self.refuse()
        return 0

    def absorb(self, other: NodeList) -> None:
        """Move the nodes of `other` into this list. Both must start with the same single items."""
        shift: cy.int = len(self) - self.seeded
        nodes = cy.cast(cy.pointer[Node], other.nodes.block.data)
        for number in range(self.seeded, other.nodes.size // cy.sizeof(Node)):
            if number & 65535 == 0:
                self.meter.tick()
            node = nodes[number]
            parent = node.parent + (shift if node.parent >= self.seeded else 0)
            add_node(self, parent, node.item, node.count)
        other.nodes = Buffer(self.meter)

    def add_trie(self, trie: Trie, kept: Any, skipped_from: cy.int, counted: cy.bint) -> None:
        """Copy into this list each `kept` node of `trie` whose ancestors are all kept too.

        If `kept` is None, every node is kept. Ranks from `skipped_from` up are left out of each
        itemset. The copies keep their counts only if `counted` is true.

        The nodes keep their numbers if all are copied whole and nothing was added before.
        """
        keep: cy.const[cy.uchar][::1] = kept
        size = trie.item.shape[0]
        added_as: cy.int[::1] = Buffer(self.meter, 4 * size).array(np.int32)
        added_as[0] = 0
        for node in range(1, size):
            if node & 65535 == 0:
                self.meter.tick()
            parent, item = added_as[trie.parent[node]], trie.item[node]
            if parent < 0 or (keep is not None and not keep[node]):
                added_as[node] = -1
            elif item >= skipped_from:
                added_as[node] = parent
            elif parent == 0:
                added_as[node] = item + 1
            else:
                added_as[node] = add_node(self, parent, item, trie.count[node] if counted else -1)

    def add_lists(self, starts: cy.const[cy.int][::1], ranks: cy.const[cy.int][::1]) -> Any:
        """Add uncounted itemsets, each given as a list of rising ranks, and return their nodes."""
        found = Buffer(self.meter, 4 * (starts.shape[0] - 1)).array(np.int32)
        nodes: cy.int[::1] = found
        for index in range(nodes.shape[0]):
            self.meter.tick()
            node: cy.int = 0
            for place in range(starts[index + 1] - 1, starts[index] - 1, -1):
                node = add_node(self, node, ranks[place], -1) if node else ranks[place] + 1
            nodes[index] = node
        return found

    def build(self) -> tuple[Any, ...]:
        """Sort the nodes into a breadth-first tree, and return that tree's arrays.

        The four arrays of `Itemsets` come first. A fifth gives the new number of each node of this
        list, which is left empty. Nodes for the same itemset merge, and keep their highest count.
        """
        size: cy.longlong = len(self)
        nodes = cy.cast(cy.pointer[Node], self.nodes.block.data)
        eldest: cy.int[::1] = Buffer(self.meter, 4 * size).filled(0).array(np.int32)
        queue: cy.int[::1] = Buffer(self.meter, 4 * size).array(np.int32)
        arrays = [Buffer(self.meter, 4 * (size + 1)).array(np.int32) for _ in range(5)]
        parent: cy.int[::1] = arrays[0]
        item: cy.int[::1] = arrays[1]
        count: cy.int[::1] = arrays[2]
        first_child: cy.int[::1] = arrays[3]
        went_to: cy.int[::1] = arrays[4]
        in_order: cy.bint
        with cy.nogil:
            # Until a node is queued, its entry in went_to links to its next sibling.
            for node in range(size - 1, 0, -1):
                if node & 65535 == 0:
                    self.meter.tick()
                went_to[node] = eldest[nodes[node].parent]
                eldest[nodes[node].parent] = node
            queue[0], went_to[0], parent[0], item[0], count[0] = 0, 0, 0, -1, nodes[0].count
            head, tail, made, current = 0, 1, 1, 0
            next_tick: cy.longlong = 0
            while current < made:
                # A node may have thousands of children, so those count as work too.
                work: cy.longlong = cy.cast(cy.longlong, current) + tail
                if work >= next_tick:
                    self.meter.tick()
                    next_tick = work + 16384
                first = tail
                in_order = True
                while head < first and went_to[queue[head]] == current:
                    node = eldest[queue[head]]
                    while node:
                        in_order &= tail == first or nodes[queue[tail - 1]].item <= nodes[node].item
                        queue[tail] = node
                        tail += 1
                        node = went_to[node]
                    head += 1
                if not in_order:
                    self.sort(cy.address(queue[first]), tail - first)
                first_child[current] = made
                for place in range(first, tail):
                    node = queue[place]
                    if place == first or nodes[node].item != item[made - 1]:
                        parent[made], item[made], count[made] = current, nodes[node].item, -1
                        made += 1
                    count[made - 1] = max(count[made - 1], nodes[node].count)
                    went_to[node] = made - 1
                current += 1
            first_child[made] = made
        self.nodes = Buffer(self.meter)
        return (
            arrays[0][:made],
            arrays[1][:made],
            arrays[2][:made],
            arrays[3][: made + 1],
            arrays[4][:size],
        )
