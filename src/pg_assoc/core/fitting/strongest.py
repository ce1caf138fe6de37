"""This module picks the few items that go most strongly with each item or customer.

It judges them by the number of baskets that hold both.
"""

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
    """This tuple holds the items that were picked to go with each item or customer.

    `ranks` lists those items' ranks for each, in rising order. `counts` has the number of baskets
    that hold each such pair.
    """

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
    """Return the items that go most strongly with each item or customer whose rank is in `owners`.

    `strength` scores an item from the number of baskets that hold the pair. `quotas` limits how
    many items each owner gets. Of equally strong items, the one with the lower rank is kept.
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
