"""This module defines `Itemsets`, the prefix tree that every mining algorithm returns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pg_assoc.core.itemsets._tree import NodeList, Trie
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.runtime._memory import Quota
from pg_assoc.core.runtime.arrays import Ints, Lists, Mask
from pg_assoc.core.runtime.budget import Budget

UNCOUNTED = -1
ITEMSETS_PER_CHUNK = 16384


@dataclass(frozen=True, eq=False)
class Itemsets:
    """This prefix tree holds itemsets and their counts, with one node for each itemset.

    The nodes are in breadth-first order, so the same itemsets always give the same arrays. Node 0
    is the empty set, and node r + 1 is the item of rank r. Ranks fall along a path from the root,
    and rise among siblings. The children of node n run from first_child[n] up to, but not
    including, first_child[n + 1].
    """

    parent: Ints
    item: Ints
    count: Ints
    first_child: Ints

    @staticmethod
    def from_nodes(lists: Sequence[Any]) -> "Itemsets":
        """Merge one or more node lists into a tree, and leave the lists empty.

        Each list is a miner or any other kind of `NodeList`.
        """
        for other in lists[1:]:
            lists[0].absorb(other)
        return Itemsets(*lists[0].build()[:4])

    @staticmethod
    def from_miners(
        make_miner: Callable[[], Any], entries: int, search: Search, budget: Budget
    ) -> "Itemsets":
        """Run a miner on each thread, and return the tree of all the itemsets that they find.

        The miners divide the itemsets among them by highest-ranked item. `entries` is the total
        length of the baskets, which decides whether threads are worth starting. A trial search,
        which only measures the size of its answer, returns only the single items.
        """
        miners = [make_miner() for _ in range(budget.threads_for(entries))]
        answer = search.trial
        if answer is None:
            answer = Quota(budget.memory.limit, budget.out_of_memory)
        for miner in miners:
            miner.spend_from(answer, search)
        budget.share([miner.mine for miner in miners], search.branches)
        return single_items(search, budget) if search.trial else Itemsets.from_nodes(miners)

    @staticmethod
    def from_lists(ranks: Lists, search: Search, budget: Budget) -> tuple["Itemsets", Ints]:
        """Return an uncounted tree of the given itemsets, and the node of each itemset in it.

        `ranks` gives each itemset as a list of rising ranks.
        """
        nodes = start_nodes(search, budget)
        added_as = nodes.add_lists(ranks.starts, ranks.items)
        *arrays, went_to = nodes.build()
        return Itemsets(*arrays), went_to[added_as]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the tree's arrays, because the cached trie cannot be pickled."""
        return Itemsets, (self.parent, self.item, self.count, self.first_child)

    def __len__(self) -> int:
        """Return the number of nodes, including the node of the empty set."""
        return len(self.item)

    @cached_property
    def trie(self) -> Trie:
        return Trie(self)

    @cached_property
    def levels(self) -> list[int]:
        """Return the first node of each itemset size from 0 up, and then the number of nodes."""
        levels = [0, 1]
        while levels[-1] < len(self):
            levels.append(int(self.first_child[levels[-1]]))
        return levels

    def sizes(self, least: int = 1) -> Iterator[tuple[int, range]]:
        """Yield each itemset size from `least` up, with the range of the nodes of that size."""
        for size in range(least, len(self.levels) - 1):
            yield size, range(self.levels[size], self.levels[size + 1])

    def at_least(self, count: int, budget: Budget) -> Mask:
        """Return a mask of the nodes whose count is at least `count`."""
        return np.greater_equal(self.count, count, out=budget.array(len(self), np.bool_))

    def only(self, kept: Mask, search: Search, budget: Budget) -> "Itemsets":
        """Return a new tree of the `kept` nodes whose ancestors are all kept too.

        The single items stay in the tree whether or not they are kept.
        """
        nodes = start_nodes(search, budget)
        nodes.add_trie(self.trie, kept.view(np.uint8), search.ranks, True)
        return Itemsets.from_nodes([nodes])

    def frequent(self, search: Search, budget: Budget) -> "Itemsets":
        return self.only(self.at_least(search.min_count, budget), search, budget)

    def with_candidates(
        self, other: "Itemsets", search: Search, budget: Budget, below: int | None = None
    ) -> "Itemsets":
        """Return a copy of this tree with the itemsets of `other` added as uncounted candidates.

        If `below` is given, each added itemset keeps only its ranks below that bound.
        """
        nodes = start_nodes(search, budget)
        nodes.add_trie(self.trie, None, search.ranks, True)
        nodes.add_trie(other.trie, None, search.ranks if below is None else below, False)
        return Itemsets.from_nodes([nodes])

    def lists(self, nodes: Ints, code_of: Ints, budget: Budget) -> Lists:
        """Return the items of each of the given nodes, as a list of rising codes."""
        # The cached trie would add five objects to each group whose rules a call holds.
        return Lists(*Trie(self).lists(nodes, code_of, budget))

    def chunks(self, kept: Mask, search: Search, budget: Budget) -> Iterator[tuple[Lists, Ints]]:
        """Yield the `kept` itemsets that have a required item, a chunk at a time.

        A chunk holds the itemsets as lists of rising codes, and their counts.
        """
        # Within each size, the itemsets with a required item come last.
        wanted_from = search.first_required + 1
        for _, level in self.sizes():
            for first in budget.each(range(wanted_from, level.stop, ITEMSETS_PER_CHUNK)):
                end = min(first + ITEMSETS_PER_CHUNK, level.stop)
                nodes = (np.flatnonzero(kept[first:end]) + first).astype(np.int32)
                yield self.lists(nodes, search.code_of, budget), self.count[nodes]
            wanted_from = int(self.first_child[wanted_from])


class MineWith(NamedTuple):
    """This task runs an in-memory mining algorithm on one part of the baskets."""

    algorithm: Callable[[Lists, Search, Budget], Itemsets]
    search: Search

    def on(self, part: Lists, budget: Budget) -> Itemsets:
        return self.algorithm(part, self.search, budget)


def start_nodes(search: Search, budget: Budget) -> NodeList:
    """Return a new node list that holds only the empty set and the search's single items."""
    return NodeList(search.baskets, search.counts, budget)


def single_items(search: Search, budget: Budget) -> Itemsets:
    return Itemsets.from_nodes([start_nodes(search, budget)])
