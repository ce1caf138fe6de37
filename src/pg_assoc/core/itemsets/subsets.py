"""This module counts the subsets of mined itemsets, and builds a table to look them up."""

from dataclasses import replace
from functools import partial

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets._subsets import Subsets
from pg_assoc.core.itemsets.counting import count_uncounted
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import Itemsets
from pg_assoc.core.runtime.budget import Budget


def with_room_for_subsets(search: Search) -> Search:
    """Return a copy of the search that also allows for the memory of a table of subsets.

    A node of the tree takes four integers. The table takes one more for each item of the node.
    """
    return replace(search, bytes_per_itemset=16, bytes_per_item=4)


def subset_table(itemsets: Itemsets, budget: Budget) -> Subsets:
    """Return a table that leads from each itemset to its subsets with one item fewer."""
    subsets = Subsets(itemsets.trie, itemsets.levels, budget)
    for size, nodes in itemsets.sizes():
        workers = [partial(subsets.fill, size)] * budget.threads_for(len(nodes))
        budget.share(workers, nodes)
    return subsets


def with_all_subsets(
    itemsets: Itemsets, baskets: CodedBaskets, search: Search, budget: Budget
) -> Itemsets:
    """Return the itemset tree with any missing subsets added and counted.

    The missing subsets are those without a required item, which the search did not look for.
    """
    if search.first_required:
        itemsets = itemsets.with_candidates(itemsets, search, budget, search.first_required)
        count_uncounted(itemsets, baskets, search, budget)
    return itemsets
