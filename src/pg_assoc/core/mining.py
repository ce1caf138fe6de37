"""The two questions that the core answers about a set of baskets."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pg_assoc.core.algorithms import IN_PASSES, frequent_itemsets
from pg_assoc.core.arrays import Ints, Lists, Mask
from pg_assoc.core.baskets import Baskets, min_count
from pg_assoc.core.best_rules import best_rules
from pg_assoc.core.budget import Budget
from pg_assoc.core.itemsets import Itemsets
from pg_assoc.core.kernels.closed import ClosedMiner
from pg_assoc.core.question import Question
from pg_assoc.core.rules import Rules, RuleSpace, subset_table, with_free_subsets
from pg_assoc.core.search import Search
from pg_assoc.core.vertical import IdLists, bitmaps, is_dense, ranked

_CHUNK = 16384


def find_rules(baskets: Baskets, question: Question, budget: Budget) -> Rules:
    least = min_count(question.support, baskets.total) if question.support else 1
    if question.top_k:
        return best_rules(baskets, question, least, budget)
    return RuleSpace(baskets, question, least, budget).all_rules()


def find_itemsets(
    baskets: Baskets, question: Question, budget: Budget
) -> Iterator[tuple[Lists, Ints]]:
    """Mines at once, then yields the itemsets a chunk at a time: rising codes, and counts."""
    assert question.support
    search = question.for_itemsets(baskets, min_count(question.support, baskets.total))
    with budget.step("mining itemsets"):
        if question.kind == "frequent":
            itemsets = frequent_itemsets(question.algorithm, baskets, search, budget)
            return _chunks(itemsets, itemsets.at_least(1, budget), search, budget)
        maximal = question.kind == "maximal"
        if len(baskets.parts) > 1 or question.algorithm in IN_PASSES or search.conflicts:
            return _condensed_by_filter(baskets, search, maximal, question.algorithm, budget)
        pieces = condensed(baskets.parts[0], search, maximal, budget)
        return _in_code_order(pieces, search, budget)


def condensed(
    baskets: Lists, search: Search, maximal: bool, budget: Budget
) -> list[tuple[Ints, Ints, Ints]]:
    """Closed or maximal itemsets, mined directly: pieces of starts, ranks and counts."""
    vertical = (
        bitmaps(baskets, search, budget)
        if is_dense(search)
        else IdLists.of(ranked(baskets, search, budget, least_length=1), search, budget)
    )
    threads = budget.threads_for(len(baskets.entries))
    miners = [ClosedMiner(search, vertical, maximal, budget).mine for _ in range(threads)]
    return budget.share(miners, search.branches)


def _in_code_order(
    pieces: list[tuple[Ints, Ints, Ints]], search: Search, budget: Budget
) -> Iterator[tuple[Lists, Ints]]:
    for starts, ranks, counts in pieces:
        for first in budget.each(range(0, len(counts), _CHUNK)):
            chunk = Lists(starts, ranks).slice(first, first + _CHUNK)
            owners = np.repeat(np.arange(len(chunk), dtype=np.int64), chunk.lengths)
            codes = np.sort(owners << 32 | search.code_of[chunk.entries]).astype(np.int32)
            yield Lists(chunk.starts - chunk.starts[0], codes), counts[first : first + _CHUNK]


def _condensed_by_filter(
    baskets: Baskets, search: Search, maximal: bool, algorithm: str, budget: Budget
) -> Iterator[tuple[Lists, Ints]]:
    """The direct miner needs all baskets at once, and knows nothing of a taxonomy's conflicts."""
    wider = replace(search, max_size=search.max_size + 1)
    itemsets = frequent_itemsets(algorithm, baskets, wider, budget)
    itemsets = with_free_subsets(itemsets, baskets, wider, budget)
    kept, subsets = itemsets.at_least(1, budget), subset_table(itemsets, budget)
    for size, nodes in itemsets.sizes(2):
        subsets.clear_absorbed(size, nodes.start, nodes.stop, maximal, kept.view(np.uint8))
        if size > search.max_size:
            kept[nodes.start : nodes.stop] = False
    return _chunks(itemsets, kept, search, budget)


def _chunks(
    itemsets: Itemsets, kept: Mask, search: Search, budget: Budget
) -> Iterator[tuple[Lists, Ints]]:
    # Within each size, the itemsets with a required item are the last ones.
    wanted_from = search.first_required + 1
    for _, level in itemsets.sizes():
        for first in budget.each(range(wanted_from, level.stop, _CHUNK)):
            nodes = np.flatnonzero(kept[first : min(first + _CHUNK, level.stop)]) + first
            nodes32 = nodes.astype(np.int32)
            yield itemsets.lists(nodes32, search.code_of, budget), itemsets.count[nodes]
        wanted_from = int(itemsets.first_child[wanted_from])
