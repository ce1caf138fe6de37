"""What it takes to go from an itemset to its subsets: their counts, and a table of them."""

from dataclasses import replace
from functools import partial

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets._subsets import Subsets
from pg_assoc.core.itemsets.counting import count_uncounted
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import Itemsets
from pg_assoc.core.runtime.budget import Budget


def with_room_for_subsets(search: Search) -> Search:
    """A node of the tree is four integers, and the table has one for each of its items."""
    return replace(search, bytes_per_itemset=16, bytes_per_item=4)


def subset_table(itemsets: Itemsets, budget: Budget) -> Subsets:
    subsets = Subsets(itemsets.trie, itemsets.levels, budget)
    for size, nodes in itemsets.sizes():
        workers = [partial(subsets.fill, size)] * budget.threads_for(len(nodes))
        budget.share(workers, nodes)
    return subsets


def with_all_subsets(
    itemsets: Itemsets, baskets: CodedBaskets, search: Search, budget: Budget
) -> Itemsets:
    """Adds and counts the subsets that have no required item, and so were not searched for."""
    if search.first_required:
        itemsets = itemsets.with_candidates(itemsets, search, budget, search.first_required)
        count_uncounted(itemsets, baskets, search, budget)
    return itemsets
