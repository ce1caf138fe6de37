"""What every algorithm returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pg_assoc.core.arrays import Ints, Lists, Mask
from pg_assoc.core.budget import Budget
from pg_assoc.core.kernels.trie import NodeList, Trie
from pg_assoc.core.search import Search

UNCOUNTED = -1


@dataclass(frozen=True)
class Itemsets:
    """A prefix tree in breadth-first order, which the same itemsets always give.

    Node 0 is the empty set and node r + 1 is the item of rank r. Ranks fall along a path, and rise
    among siblings. The children of n are first_child[n] up to first_child[n + 1].
    """

    parent: Ints
    item: Ints
    count: Ints
    first_child: Ints

    @staticmethod
    def from_nodes(lists: Sequence[Any]) -> "Itemsets":
        """Spends one or more node lists: miners, or any other kind of NodeList."""
        for other in lists[1:]:
            lists[0].absorb(other)
        return Itemsets(*lists[0].build()[:4])

    @staticmethod
    def from_lists(ranks: Lists, search: Search, budget: Budget) -> tuple["Itemsets", Ints]:
        """The tree of these lists of rising ranks, not yet counted, and the node of each."""
        nodes = start_nodes(search, budget)
        added_as = nodes.add_lists(ranks.starts, ranks.items)
        *arrays, went_to = nodes.build()
        return Itemsets(*arrays), went_to[added_as]

    def __len__(self) -> int:
        """Nodes, the empty set included."""
        return len(self.item)

    @cached_property
    def trie(self) -> Trie:
        return Trie(self)

    @cached_property
    def levels(self) -> list[int]:
        """The first node of each size from 0, and then the number of nodes."""
        levels = [0, 1]
        while levels[-1] < len(self):
            levels.append(int(self.first_child[levels[-1]]))
        return levels

    def sizes(self, least: int = 1) -> Iterator[tuple[int, range]]:
        for size in range(least, len(self.levels) - 1):
            yield size, range(self.levels[size], self.levels[size + 1])

    def at_least(self, count: int, budget: Budget) -> Mask:
        return np.greater_equal(self.count, count, out=budget.array(len(self), np.bool_))

    def only(self, kept: Mask, search: Search, budget: Budget) -> "Itemsets":
        nodes = start_nodes(search, budget)
        nodes.add_trie(self.trie, kept.view(np.uint8), search.ranks, True)
        return Itemsets.from_nodes([nodes])

    def frequent(self, search: Search, budget: Budget) -> "Itemsets":
        return self.only(self.at_least(search.min_count, budget), search, budget)

    def with_candidates(
        self, other: "Itemsets", search: Search, budget: Budget, below: int | None = None
    ) -> "Itemsets":
        """Adds those of `other` as uncounted, each cut down to its ranks `below` a bound."""
        nodes = start_nodes(search, budget)
        nodes.add_trie(self.trie, None, search.ranks, True)
        nodes.add_trie(other.trie, None, search.ranks if below is None else below, False)
        return Itemsets.from_nodes([nodes])

    def lists(self, nodes: Ints, code_of: Ints, budget: Budget) -> Lists:
        """The items of these nodes, as rising codes."""
        return Lists(*self.trie.lists(nodes, code_of, budget))


def start_nodes(search: Search, budget: Budget) -> NodeList:
    return NodeList(search.baskets, search.counts, budget)


def single_items(search: Search, budget: Budget) -> Itemsets:
    return Itemsets.from_nodes([start_nodes(search, budget)])
