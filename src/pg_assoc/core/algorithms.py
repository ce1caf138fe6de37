"""Chooses an algorithm and runs it."""

from functools import partial

from pg_assoc.core import passes
from pg_assoc.core.apriori import apriori
from pg_assoc.core.baskets import Baskets
from pg_assoc.core.budget import Budget
from pg_assoc.core.depth_first import eclat, fp_tree_pays, fpgrowth
from pg_assoc.core.itemsets import Itemsets, single_items
from pg_assoc.core.search import Search

IN_MEMORY = {"apriori": apriori, "fpgrowth": fpgrowth, "eclat": eclat}
IN_PASSES = {"partition": passes.partition, "sampling": passes.sampling, "dic": passes.dic}
# Sampling needs a sample, and DIC places to start from, even when everything would fit.
LEAST_PARTS = {"partition": 1, "sampling": 4, "dic": 4}


def choose(algorithm: str, baskets: Baskets, search: Search, budget: Budget) -> str:
    parts = baskets.part_count
    if algorithm in IN_MEMORY and parts > 1:
        refusal = budget.refusal(
            f"the baskets do not fit in memory, as algorithm '{algorithm}' needs", "memory_limit"
        )
        refusal.hint = f"Use algorithm 'auto', or raise {budget.setting_prefix}memory_limit."
        raise refusal
    if algorithm != "auto":
        return algorithm
    if parts > 1:
        return "partition" if passes.are_telling(baskets, search) else "sampling"
    # A host that keeps its parts elsewhere has none here to sample.
    pays = any(fp_tree_pays(part, search, budget) for part in baskets.parts)
    return "fpgrowth" if pays else "eclat"


def frequent_itemsets(algorithm: str, baskets: Baskets, search: Search, budget: Budget) -> Itemsets:
    chosen = choose(algorithm, baskets, search, budget)
    budget.reached = (
        f", with {baskets.total} baskets and {search.ranks} items"
        f" in {search.min_count} or more of them"
    )
    parts = baskets.part_count
    why = f", in passes over {parts} parts" if parts > 1 else ""
    if algorithm == "auto" and parts > 1:
        why += ", because the baskets do not fit in memory"
    budget.note(f"algorithm: {chosen}{why}{budget.reached}")
    if not search.branches or search.ranks < 2:
        return single_items(search, budget)
    if chosen in IN_MEMORY:
        itemsets: Itemsets = baskets.apply(
            lambda only, budget: IN_MEMORY[chosen](only[0], search, budget),
            partial(passes.united, search),
            budget,
        )
    else:
        itemsets = passes.in_passes(IN_PASSES[chosen], baskets, search, budget)
    by_size = ", ".join(f"{len(nodes)} of size {size}" for size, nodes in itemsets.sizes())
    budget.note(f"frequent itemsets: {by_size}")
    budget.reached += f", in {len(itemsets) - 1} itemsets"
    return itemsets
