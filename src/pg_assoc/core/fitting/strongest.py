"""This module picks the strongest few partners of each item or customer, from their pair counts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.partners.rows import PairRows, chosen_pairs
from pg_assoc.core.runtime._largest import largest_in_each
from pg_assoc.core.runtime._memory import Buffer
from pg_assoc.core.runtime.arrays import Floats, Ints, Lists
from pg_assoc.core.runtime.budget import Budget

# A Strength takes some partners' ranks and pair counts, and returns a number to rank each by.
Strength = Callable[[Ints, Ints], Floats]


class Partners(NamedTuple):
    """`ranks` lists the partners of each owner, rising. `counts` has each pair's count."""

    ranks: Lists
    counts: Ints


def strongest_partners(
    baskets: CodedBaskets,
    search: Search,
    owners: range,
    quotas: Ints,
    strength: Strength,
    budget: Budget,
) -> Partners:
    """Return the strongest partners of each rank in `owners`, at most its quota of them.

    Of equally strong partners, the one with the lower rank is kept.
    """

    def choose(rows: PairRows, out: Buffer) -> None:
        for block, partners in Lists(rows.starts, rows.cells[:, 0]).blocks(budget):
            items, lengths = rows.items[block], partners.lengths
            cells = rows.cells[partners.starts[0] : partners.starts[-1]]
            keys = strength(cells[:, 0], cells[:, 1])
            # Any row that has a cell also counts its owner with itself.
            owner_of_cell = items.repeat(lengths)
            keys[cells[:, 0] == owner_of_cell] = -np.inf
            most = np.minimum(quotas[items - owners.start], lengths - 1).clip(0)
            kept = largest_in_each(partners.starts - partners.starts[0], keys, most, budget)
            out.append(np.column_stack([owner_of_cell[kept], cells[kept]]).tobytes())

    ranks = np.arange(owners.start, owners.stop, dtype=np.int32)
    found = chosen_pairs(baskets, search, ranks, choose, budget).reshape(-1, 3)
    lengths = np.bincount(found[:, 0] - owners.start, minlength=len(owners))
    return Partners(Lists.of_lengths(lengths, found[:, 1].copy()), found[:, 2].copy())
