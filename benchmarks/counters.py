"""The bitmap counter against the hash tree, on Apriori's candidates, on one thread."""

from dataclasses import replace

import numpy as np

from benchmarks.contestants import InMemory
from benchmarks.harness import ms, print_table, require, side_by_side
from pg_assoc.core.baskets.baskets import min_count
from pg_assoc.core.itemsets.counting import CountItemsets
from pg_assoc.core.itemsets.tree import UNCOUNTED
from pg_assoc.core.miners.apriori import join_and_prune
from pg_assoc.core.miners.eclat import eclat
from pg_assoc.core.miners.hashtree import CountInHashTree
from testbed import workloads

CASES = (
    ("retail", 0.0005, 3),
    ("T10I4D100K", 0.001, 3),
    ("T10I4D100K", 0.001, 5),
    ("chess", 0.7, 6),
)


def compare(data, support, size):
    ours = InMemory(*workloads.columns(data))
    baskets, budget = ours.start(threads=1)
    part = ours.lists
    search = ours.question(support=support).for_itemsets(baskets, min_count(support, baskets.total))
    known = eclat(part, replace(search, max_size=size - 1), budget)
    level = dict(known.sizes())[size - 1]
    tree, *_ = join_and_prune(
        known, known.at_least(search.min_count, budget), search, budget, level
    )
    wanted = tree.count == UNCOUNTED
    nodes, ranks = np.flatnonzero(wanted).astype(np.int32), np.arange(search.ranks, dtype=np.int32)
    candidates = tree.lists(nodes, ranks, budget).items.reshape(-1, size)
    contestants = {
        "bitmaps": lambda: CountItemsets(tree, wanted, search).on(part, budget)[nodes],
        "hash tree": lambda: CountInHashTree(candidates, search).on(part, budget),
    }
    require(len({action().tobytes() for action in contestants.values()}), 1, f"counts on {data}")
    return data, support, size, f"{len(nodes):,}", *map(ms, side_by_side(contestants).values())


def main() -> None:
    header = "data", "support", "size", "candidates", "bitmaps", "hash tree"
    print_table("Candidate counters", header, (compare(*case) for case in CASES))
