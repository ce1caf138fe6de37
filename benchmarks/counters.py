"""The candidate counter against a hash tree and a trie, on Apriori's candidates, on one thread."""

import ctypes
import subprocess
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.contestants import InMemory
from benchmarks.harness import ms, print_table, require, side_by_side
from pg_assoc.core.baskets.baskets import min_count
from pg_assoc.core.itemsets.counting import CountItemsets
from pg_assoc.core.itemsets.tree import UNCOUNTED
from pg_assoc.core.itemsets.vertical import ranked
from pg_assoc.core.miners.apriori import join_and_prune
from pg_assoc.core.miners.eclat import eclat
from testbed import workloads

CASES = (
    ("retail", 0.0005, 3),
    ("T10I4D100K", 0.001, 3),
    ("T10I4D100K", 0.001, 5),
    ("chess", 0.7, 6),
)


def compare(library, data, support, size):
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
    order = np.lexsort(candidates.T[::-1])
    candidates, nodes, in_use = candidates[order], nodes[order], np.isin(ranks, candidates)

    def in_c(function):
        items, counts = ranked(part, search, budget, size, in_use), np.zeros(len(nodes), np.int32)
        function(
            candidates.ctypes, len(nodes), size, items.ctypes, len(items), len(ranks), counts.ctypes
        )
        return counts

    contestants = {
        "bitmaps": lambda: CountItemsets(tree, wanted, search).on(part, budget)[nodes],
        "trie": partial(in_c, library.by_trie),
        "hash tree": partial(in_c, library.by_hash_tree),
    }
    require(len({action().tobytes() for action in contestants.values()}), 1, f"counts on {data}")
    return data, support, size, f"{len(nodes):,}", *map(ms, side_by_side(contestants).values())


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        built, source = f"{folder}/counters.so", Path(__file__).with_suffix(".c")
        subprocess.run(["cc", "-O3", "-shared", "-fPIC", "-o", built, source], check=True)
        library = ctypes.CDLL(built)
        header = "data", "support", "size", "candidates", "bitmaps", "trie", "hash tree"
        print_table("Candidate counters", header, (compare(library, *case) for case in CASES))
