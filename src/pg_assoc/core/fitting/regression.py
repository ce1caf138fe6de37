"""This module learns how much each item in a basket says about each other item.

The method is the ridge regression of EASE (Steck 2019, "Embarrassingly shallow autoencoders for
sparse data"), restricted to each item's strongest partners. For an item j with the partners S, it
solves (C + R) w = c. C holds the pair counts within S, with the partners' own counts on its
diagonal. R is a diagonal ridge, and c holds the counts of j with each partner. The entry of w for
the partner i is then the weight of the rule i -> j.

Unlike a confidence, such a weight allows for the other partners. Three flavours of yoghurt that
all go with muesli share one weight, so a basket with all three does not count the evidence thrice.
A weight may be negative.

Only the counts within each S are needed. They are counted for as many items at a time as fit.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.fitting import _equations
from pg_assoc.core.fitting.strongest import Partners, strongest_partners
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.vertical import IdLists, ranked
from pg_assoc.core.runtime.arrays import Floats, Ints, Lists, Longs, starts_of
from pg_assoc.core.runtime.budget import Budget

_MOST_CELLS = 2**25
# An item in fewer baskets than this is offered by no other item.
_LEAST_COUNT = 3
# An item in n baskets has this many times the root of n partners, within the two bounds.
_PARTNERS_PER_ROOT, _FEWEST_PARTNERS, _MOST_PARTNERS = 8, 20, 200
# A partner counts as having so many more baskets, so that one chance meeting is not enough.
_DOUBTING_BASKETS = 30
_RIDGE = 20


class Systems(NamedTuple):
    """This record holds the regression equations of some items, as _equations.py lays them out.

    `partners` lists the items that predict each item, and each of its entries is one row of a
    system. `rows_of_rank` lists the rows of each predicting item, by that item's rank.
    """

    partners: Lists
    rows_of_rank: Lists
    system_of_row: Ints
    cell_starts: Longs
    cells: Ints


def regress(baskets: CodedBaskets, search: Search, budget: Budget) -> tuple[Partners, Floats]:
    """Choose the items that best predict each item, and return them with their regression weights.

    An item in fewer than _LEAST_COUNT baskets is not predicted.
    """
    counts = search.counts[search.counts >= _LEAST_COUNT]
    wanted = _PARTNERS_PER_ROOT * np.sqrt(counts)
    quotas = wanted.clip(_FEWEST_PARTNERS, _MOST_PARTNERS).astype(np.int32)
    doubted_counts = search.counts.astype(np.float64) + _DOUBTING_BASKETS

    def strength(partners: Ints, together: Ints) -> Floats:
        return together.astype(np.float64) ** 2 / doubted_counts[partners]

    with budget.step("choosing partners"):
        partners = strongest_partners(baskets, search, range(len(counts)), quotas, strength, budget)
    with budget.step("fitting"):
        diagonal = search.counts.astype(np.float64) + _RIDGE
        return partners, baskets.run(_Solve(search, partners, diagonal), budget)


class _Solve(NamedTuple):
    """This pass over the baskets builds and solves each item's system of regression equations.

    It returns the weights of all the items that predict each item.
    """

    search: Search
    partners: Partners
    diagonal: Floats

    def over(self, parts: Sequence[Lists], budget: Budget) -> Floats:
        weights = budget.array(len(self.partners.counts), np.float64)
        weights[:] = self.partners.counts
        in_memory = [self._id_lists(parts[0], budget)] if len(parts) == 1 else None
        for some in self._portions(budget):
            systems = self._empty_systems(some, budget)
            for id_lists in in_memory or (self._id_lists(part, budget) for part in parts):
                threads = range(budget.threads_for(len(id_lists.ranked)))
                counters = [_equations.CellCounter(id_lists, budget) for _ in threads]
                workers = [partial(counter.add_rows, systems) for counter in counters]
                budget.share(workers, range(self.search.ranks))
                del id_lists, counters, workers  # Free these before the next part is read.
            own = weights[some.starts[0] : some.starts[-1]]
            solve = partial(_equations.solve, systems, self.diagonal, own, budget)
            budget.share([solve] * budget.threads_for(len(systems.cells)), range(len(some)))
            del systems, solve
        return weights

    def combine(self, some: Floats, others: Floats, budget: Budget) -> Floats:
        raise TypeError("weights are fitted to all the parts at once")

    def _portions(self, budget: Budget) -> Iterator[Lists]:
        """Yield the lists of items that predict each item, in portions.

        A portion covers as many items as there is memory for their regression matrices.
        """
        partners = self.partners.ranks
        cell_starts = _cell_starts(partners)
        # A cell takes 4 bytes, and the cells may have a quarter of what is free.
        room = min(budget.free_memory // 16, _MOST_CELLS)
        first = 0
        while first < len(partners):
            end = int(np.searchsorted(cell_starts, cell_starts[first] + room, "right")) - 1
            end = max(end, first + 1)
            yield partners.slice(first, end)
            first = end

    def _empty_systems(self, some: Lists, budget: Budget) -> Systems:
        partners = Lists(some.starts - some.starts[0], some.entries)
        cell_starts = _cell_starts(partners)
        return Systems(
            partners=partners,
            rows_of_rank=Lists.by_key(partners.items, self.search.ranks, budget),
            system_of_row=partners.owners(),
            cell_starts=cell_starts,
            cells=budget.array(cell_starts[-1], np.int32, zeroed=True),
        )

    def _id_lists(self, part: Lists, budget: Budget) -> IdLists:
        return IdLists.of(ranked(part, self.search, budget), self.search, budget)


def _cell_starts(partners: Lists) -> Longs:
    sizes = partners.lengths.astype(np.int64)
    return starts_of(sizes * (sizes - 1) // 2, np.int64)
