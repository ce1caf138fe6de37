"""This module chooses a mining algorithm and runs it. Every algorithm gives the same tree."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import Itemsets, MineWith, single_items
from pg_assoc.core.miners.apriori import apriori, size_by_size
from pg_assoc.core.miners.dic import dic
from pg_assoc.core.miners.eclat import eclat
from pg_assoc.core.miners.fpgrowth import BeatsEclat, fpgrowth
from pg_assoc.core.miners.hashtree import hashtree
from pg_assoc.core.miners.hopeless import Proof, refusing_early
from pg_assoc.core.miners.partition import are_parts_large_enough, partition
from pg_assoc.core.miners.sampling import sampling
from pg_assoc.core.miners.treeprojection import treeprojection
from pg_assoc.core.miners.trial import with_trial
from pg_assoc.core.runtime._memory import Quota
from pg_assoc.core.runtime.budget import Budget

IN_MEMORY = {
    "apriori": apriori,
    "hashtree": hashtree,
    "fpgrowth": fpgrowth,
    "eclat": eclat,
    "treeprojection": treeprojection,
}
IN_PASSES = {"partition": partition, "sampling": sampling, "dic": dic}
# Sampling needs one part as its sample, and DIC starts candidates between parts. So both need
# several parts even when all the baskets would fit in memory.
LEAST_PARTS = {"partition": 1, "sampling": 4, "dic": 4}


def choose(algorithm: str, baskets: CodedBaskets, search: Search, budget: Budget) -> str:
    """Return the name of the algorithm to run, picking one if `algorithm` is "auto".

    Raise LimitExceeded if the named algorithm needs the baskets in memory and they do not fit.
    """
    parts = baskets.part_count
    if algorithm in IN_MEMORY and parts > 1:
        refusal = budget.refusal(
            f"the baskets do not fit in memory, as algorithm '{algorithm}' needs", "memory_limit"
        )
        refusal.hint = f"Use algorithm 'auto', or raise {budget.option('memory_limit')}."
        raise refusal
    if algorithm != "auto":
        return algorithm
    if parts > 1:
        return "partition" if are_parts_large_enough(baskets, search) else "sampling"
    return "fpgrowth" if baskets.run_on_part(0, BeatsEclat(search), budget) else "eclat"


def frequent_itemsets(
    algorithm: str,
    baskets: CodedBaskets,
    search: Search,
    budget: Budget,
    proofs: Sequence[Proof] = (),
) -> Itemsets:
    """Mine the baskets with the named algorithm, and return the tree of their frequent itemsets.

    `proofs` are the caller's own tests for refusing early a search whose answer would be too large.
    """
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
    with (
        refusing_early(baskets, search, proofs, budget),
        with_trial(algorithm, baskets, partial(_count_by_auto, search, budget), budget),
    ):
        if chosen in IN_MEMORY:
            itemsets = baskets.run_on_part(0, MineWith(IN_MEMORY[chosen], search), budget)
        else:
            itemsets = _in_passes(chosen, baskets, search, budget)
    by_size = ", ".join(f"{len(nodes)} of size {size}" for size, nodes in itemsets.sizes())
    budget.note(f"frequent itemsets: {by_size}")
    budget.reached += f", in {len(itemsets) - 1} itemsets"
    return itemsets


def _count_by_auto(search: Search, budget: Budget, whole: CodedBaskets, lent: Budget) -> None:
    """Mine with the fastest algorithm, keeping no itemsets, and refuse if the answer cannot fit."""
    answer = Quota(budget.memory.limit, lambda: budget.out_of_memory().as_certain())
    mine = IN_MEMORY[choose("auto", whole, search, lent)]
    whole.run_on_part(0, MineWith(mine, replace(search, trial=answer)), lent)


def _in_passes(algorithm: str, baskets: CodedBaskets, search: Search, budget: Budget) -> Itemsets:
    """Run partition, sampling or DIC, and fall back on Apriori if the candidates do not fit.

    These algorithms save passes by holding more candidates than turn out to be frequent. Apriori
    needs more passes, but little memory.
    """
    try:
        return IN_PASSES[algorithm](baskets, search, budget)
    except LimitExceeded as refusal:
        if refusal.is_certain or (algorithm == "partition" and baskets.part_count == 1):
            raise
    if are_parts_large_enough(baskets, search):
        # An itemset is almost surely frequent if its count in one part is four standard deviations
        # above that part's share of the minimum. If even those itemsets do not fit, mining them
        # refuses the search at once.
        share = search.in_part_of(baskets.part_sizes[0]).min_count
        surely_frequent = replace(search, min_count=int(share + 4 * share**0.5))
        baskets.run_on_part(0, MineWith(eclat, surely_frequent), budget)
    budget.note(f"{algorithm}: the candidates do not fit, so it goes size by size")
    return size_by_size(baskets, search, budget)
