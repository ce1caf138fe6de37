"""This module finds the closed itemsets or the maximal itemsets of some baskets.

An itemset is closed if no superset has the same count, and maximal if no superset is frequent. When
the baskets are in one part, a kernel finds these itemsets directly. It skips the other frequent
itemsets, which may be far too many. Otherwise all the frequent itemsets are mined and then
filtered.

>>> from pg_assoc.core.miners.textbook import ALL_ELECTRONICS, example, spelled
>>> _, baskets, search = example(ALL_ELECTRONICS, min_count=2)
>>> found = condensed(baskets, search, "auto", is_maximal=True, budget=Budget())
>>> sorted(each for chunk in found for each in spelled(*chunk).items())
[('123', 2), ('125', 2), ('24', 2)]
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.subsets import subset_table, with_all_subsets
from pg_assoc.core.itemsets.tree import ITEMSETS_PER_CHUNK
from pg_assoc.core.itemsets.vertical import IdLists, bitmaps, is_dense, ranked
from pg_assoc.core.miners._closed import ClosedMiner
from pg_assoc.core.miners.algorithms import IN_PASSES, frequent_itemsets
from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import Budget

# The kernel returns itemsets as three arrays: their starts, their ranks and their counts.
Piece = tuple[Ints, Ints, Ints]


def condensed(
    baskets: CodedBaskets, search: Search, algorithm: str, is_maximal: bool, budget: Budget
) -> Iterator[tuple[Lists, Ints]]:
    """Mine the closed itemsets, or the maximal ones, and return an iterator over chunks of them.

    The mining is done before this function returns. A chunk holds some itemsets as lists of rising
    codes, and their counts.
    """
    # The kernel cannot keep an item apart from its ancestors in a taxonomy.
    if baskets.part_count > 1 or algorithm in IN_PASSES or search.conflicts:
        return _by_filter(baskets, search, algorithm, is_maximal, budget)
    return _in_code_order(
        baskets.run_on_part(0, MineClosed(search, is_maximal), budget), search, budget
    )


class MineClosed(NamedTuple):
    """This task mines the closed or maximal itemsets directly from one part of the baskets."""

    search: Search
    is_maximal: bool

    def on(self, part: Lists, budget: Budget) -> list[Piece]:
        search = self.search
        vertical = (
            bitmaps(part, search, budget)
            if is_dense(search)
            else IdLists.of(ranked(part, search, budget, least_length=1), search, budget)
        )
        threads = budget.threads_for(len(part.entries))
        miners = [ClosedMiner(search, vertical, self.is_maximal, budget) for _ in range(threads)]
        return budget.share([miner.mine for miner in miners], search.branches)


def _in_code_order(
    pieces: list[Piece], search: Search, budget: Budget
) -> Iterator[tuple[Lists, Ints]]:
    """Yield the kernel's itemsets in chunks, as lists of rising codes with their counts."""
    for starts, ranks, counts in pieces:
        for first in budget.each(range(0, len(counts), ITEMSETS_PER_CHUNK)):
            chunk = Lists(starts, ranks).slice(first, first + ITEMSETS_PER_CHUNK)
            owners = np.repeat(np.arange(len(chunk), dtype=np.int64), chunk.lengths)
            codes = np.sort(owners << 32 | search.code_of[chunk.entries]).astype(np.int32)
            yield Lists(chunk.starts - chunk.starts[0], codes), counts[first : first + len(chunk)]


def _by_filter(
    baskets: CodedBaskets, search: Search, algorithm: str, is_maximal: bool, budget: Budget
) -> Iterator[tuple[Lists, Ints]]:
    """Mine all the frequent itemsets, and return the closed or maximal ones in chunks.

    An itemset is judged by its supersets with one more item. So the search goes one size past the
    caller's limit.
    """
    wider = replace(search, max_size=search.max_size + 1)
    itemsets = frequent_itemsets(algorithm, baskets, wider, budget)
    itemsets = with_all_subsets(itemsets, baskets, wider, budget)
    kept, subsets = itemsets.at_least(1, budget), subset_table(itemsets, budget)
    for size, nodes in itemsets.sizes(2):
        subsets.clear_absorbed(size, nodes.start, nodes.stop, is_maximal, kept.view(np.uint8))
        if size > search.max_size:
            kept[nodes.start : nodes.stop] = False
    return itemsets.chunks(kept, search, budget)
