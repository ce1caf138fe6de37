"""This module holds worked examples from Han and Kamber's "Data Mining", for the doctests.

Each basket is written as a word, and each character of the word is an item.
"""

from collections.abc import Callable

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets, LocalBaskets
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import Itemsets
from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import Budget

ALL_ELECTRONICS = "125 24 23 124 13 23 13 1235 123"
# This example comes from Han, Pei and Yin's paper on FP-growth.
FP_TREE = "facdgimp abcflmo bfhjo bcksp afcelpmn"

_CHARACTERS = 128


def mined(
    algorithm: Callable[[Lists, Search, Budget], Itemsets], words: str, min_count: int, size: int
) -> dict[str, int]:
    """Mine the baskets in `words`, and return each frequent itemset of `size` with its count."""
    (part,), _, search = example(words, min_count)
    return _of_size(algorithm(part, search, Budget()), search, size)


def mined_in_parts(
    algorithm: Callable[[CodedBaskets, Search, Budget], Itemsets],
    words: str,
    min_count: int,
    size: int,
) -> dict[str, int]:
    """Mine `words` in three parts, and return each frequent itemset of `size` with its count."""
    _, baskets, search = example(words, min_count, parts=3)
    return _of_size(algorithm(baskets, search, Budget()), search, size)


def example(words: str, min_count: int, parts: int = 1) -> tuple[list[Lists], CodedBaskets, Search]:
    """Turn `words` into baskets, and return their parts, the coded baskets and a search of them."""
    codes = [word.encode() for word in words.split()]
    lists = [Lists.of(codes[first::parts]) for first in range(parts)]
    baskets = LocalBaskets.of(lists, _CHARACTERS, Budget())
    frequent = np.flatnonzero(baskets.counts >= min_count).astype(np.int32)
    return lists, baskets, Search.of(baskets, min_count, frequent)


def spelled(lists: Lists, counts: Ints) -> dict[str, int]:
    """Return a sorted dictionary from each itemset, spelled as a word, to its count."""
    words = (bytes(lists[index].tolist()).decode() for index in range(len(lists)))
    return dict(sorted(zip(words, counts.tolist(), strict=True)))


def _of_size(itemsets: Itemsets, search: Search, size: int) -> dict[str, int]:
    nodes = np.array(dict(itemsets.sizes()).get(size, []), np.int32)
    return spelled(itemsets.lists(nodes, search.code_of, Budget()), itemsets.count[nodes])
