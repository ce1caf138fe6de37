"""What every algorithm returns."""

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
    def from_miners(
        make_miner: Callable[[], Any], entries: int, search: Search, budget: Budget
    ) -> "Itemsets":
        """Each thread's miner takes the branches of some items."""
        miners = [make_miner() for _ in range(budget.threads_for(entries))]
        answer = search.trial or Quota(budget.memory.limit, budget.out_of_memory)
        for miner in miners:
            miner.spend_from(answer, search)
        budget.share([miner.mine for miner in miners], search.branches)
        return single_items(search, budget) if search.trial else Itemsets.from_nodes(miners)

    @staticmethod
    def from_lists(ranks: Lists, search: Search, budget: Budget) -> tuple["Itemsets", Ints]:
        """The tree of these lists of rising ranks, not yet counted, and the node of each."""
        nodes = start_nodes(search, budget)
        added_as = nodes.add_lists(ranks.starts, ranks.items)
        *arrays, went_to = nodes.build()
        return Itemsets(*arrays), went_to[added_as]

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the cached trie, which does not pickle."""
        return Itemsets, (self.parent, self.item, self.count, self.first_child)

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
        # The cached trie would add five objects to each group whose rules a call holds.
        return Lists(*Trie(self).lists(nodes, code_of, budget))

    def chunks(self, kept: Mask, search: Search, budget: Budget) -> Iterator[tuple[Lists, Ints]]:
        """The kept itemsets that have a required item, as rising codes, and their counts."""
        # Within each size, those are the last ones.
        wanted_from = search.first_required + 1
        for _, level in self.sizes():
            for first in budget.each(range(wanted_from, level.stop, ITEMSETS_PER_CHUNK)):
                end = min(first + ITEMSETS_PER_CHUNK, level.stop)
                nodes = (np.flatnonzero(kept[first:end]) + first).astype(np.int32)
                yield self.lists(nodes, search.code_of, budget), self.count[nodes]
            wanted_from = int(self.first_child[wanted_from])


class MineWith(NamedTuple):
    """Runs one of the algorithms that need their baskets in memory."""

    algorithm: Callable[[Lists, Search, Budget], Itemsets]
    search: Search

    def on(self, part: Lists, budget: Budget) -> Itemsets:
        return self.algorithm(part, self.search, budget)


def start_nodes(search: Search, budget: Budget) -> NodeList:
    return NodeList(search.baskets, search.counts, budget)


def single_items(search: Search, budget: Budget) -> Itemsets:
    return Itemsets.from_nodes([start_nodes(search, budget)])
