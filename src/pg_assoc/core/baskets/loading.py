"""This module turns batches of rows into the baskets of each group.

Rows stay in memory while they fit. Otherwise they are written to temporary storage twice. First the
rows are stored in buckets by a hash of the basket's key. That brings each basket's rows together,
and makes every part a random sample. Then the finished baskets are stored by group, and each pass
reads those.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np

from pg_assoc.core.baskets._baskets import recode
from pg_assoc.core.baskets._fragments import MOST_BYTES_BESIDE_KEY, Fragments
from pg_assoc.core.baskets.baskets import CodedBaskets, LocalBaskets
from pg_assoc.core.baskets.catalog import Catalog, Customers
from pg_assoc.core.baskets.storage import SpillFile, StoredParts, TemporaryStorage, serialized
from pg_assoc.core.runtime._dictionary import PendingCodes
from pg_assoc.core.runtime._ordering import order_by_group
from pg_assoc.core.runtime.arrays import Ints, Lists, Longs, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.core.runtime.second_thread import SecondThread

_BUCKETS = 1024
_DEAL_BYTES = 8 * 2**20
_HEADER_BYTES = 12
# While rows are being read, the batches that are not yet added take about this many bytes.
_BYTES_IN_FLIGHT = 8 * 2**20
# A part's size is capped, because offsets into the baskets in memory have 32 bits.
_LARGEST_PART = 8 * 2**30
_ROWS_FOR_A_THREAD = 2**15
ONE_GROUP = np.zeros(1, np.int32)
NO_ITEM = -1


@dataclass(frozen=True, eq=False)
class RowBatch:
    """A batch of input rows. Rows with equal keys belong to the same basket.

    Items and groups are codes, given in order of first appearance. A row whose item is NO_ITEM says
    only that its basket exists. If `starts` is set, row i holds `items[starts[i] : starts[i + 1]]`.
    If `pending` is set, the item codes have not been filled in yet. If `customers` is set, it has
    the code of each row's customer, or -1 for none.
    """

    keys: Strings
    items: Ints
    groups: Ints | None = None
    starts: Ints | None = None
    pending: PendingCodes | None = None
    customers: Ints | None = None


@dataclass(frozen=True, eq=False)
class Assembled:
    """A set of complete baskets, ordered by group.

    If the keys were kept, the basket at index `position[i]` has the key `keys[i]`.
    """

    baskets: Lists
    group_starts: Ints
    position: Ints
    keys: Strings | None

    def key_places(self, budget: Budget) -> Ints:
        """Return, for each basket, the index of its key in `keys`."""
        places = budget.array(len(self.position), np.int32)
        places[self.position] = np.arange(len(places), dtype=np.int32)
        return places

    def require_one_customer_each(
        self, customers: Customers, first_code: int, budget: Budget
    ) -> None:
        """Raise if a basket holds two of the customers, whose codes start at `first_code`."""
        for block, some in self.baskets.blocks(budget):
            places = np.flatnonzero(some.entries >= first_code) + some.starts[0]
            owners = np.searchsorted(some.starts, places, "right") - 1
            if len(repeats := np.flatnonzero(np.diff(owners) == 0)):
                assert self.keys is not None
                basket = block.start + owners[repeats[0]]
                key = self.keys.take(self.key_places(budget)[basket : basket + 1], budget)
                codes = some.items[places[repeats[0] : repeats[0] + 2]] - first_code
                raise customers.two_in_one_basket(key, sorted(codes.tolist()), budget)

    def groups(self) -> Iterator[tuple[int, Lists]]:
        """Yield the number and the baskets of each group that has any baskets."""
        for group in np.flatnonzero(np.diff(self.group_starts)):
            yield int(group), self.baskets.slice(*self.group_starts[group : group + 2])


class Rows:
    """A store of an input's rows, which assembles them into baskets in memory or in parts on disk.

    Add the rows a batch at a time, and then call `finish`. Taking the baskets uses the rows up. To
    take them more than once, call `again` each time and take them from its result. A nonzero
    `least_parts` forces mining in passes, over at least that many parts.
    """

    def __init__(self, storage: TemporaryStorage, budget: Budget, least_parts: int = 0) -> None:
        self._storage = storage
        self._budget = budget
        self._least_parts = least_parts
        self._room = room_for_a_part(budget)
        self._held = Fragments(budget)
        self._totals = np.zeros((_BUCKETS, 3), np.int64)
        self._spilled: SpillFile | None = None
        self._may_share = False
        self._second: SecondThread | None = None
        self.is_pooled = False

    @contextmanager
    def on_a_second_thread(self) -> Iterator[None]:
        """Let a second thread code and assemble each batch while the caller reads the next one.

        This lasts until the `with` block ends.
        """
        self._may_share = self._budget.threads > 1
        try:
            yield
            if self._second:
                self._second.wait()
        finally:
            if self._second:
                self._second.close()
            self._may_share = False
            self._second = None

    def add(self, batch: RowBatch) -> None:
        budget = self._budget
        budget.check()
        budget.rows_read += len(batch.items)
        is_worth_a_thread = batch.pending and budget.rows_read > _ROWS_FOR_A_THREAD
        if self._may_share and is_worth_a_thread and not self._second:
            self._second = SecondThread(budget)
        if self._second:
            self._second.wait()
        self._spill_if_full()
        if self._second and batch.pending:
            is_tight = self._held_weight(1) + _BYTES_IN_FLIGHT > self._room
            may_spill = bool(self._spilled or self._least_parts or is_tight)
            self._second.start(partial(self._held.add_rows, batch, not may_spill))
        else:
            self._held.add_rows(batch)

    def _spill_if_full(self) -> None:
        if self._spilled or self._least_parts:
            if self._held.size >= _DEAL_BYTES * 3 // 4:
                self._spill()
        elif self._held_weight(1) > self._room:
            self._spill()

    def finish(self, batches: Iterable[RowBatch] = ()) -> Self:
        """Add the last batches, and return this store, from which baskets can now be taken."""
        for batch in batches:
            self.add(batch)
        is_full = self._held_weight(1) > self._room
        if self._spilled or is_full or (self._least_parts and self._held.count):
            self._spill()
        return self

    def again(self, budget: Budget, least_parts: int = 0, is_pooled: bool = False) -> "Rows":
        """Return a copy of these rows whose baskets can be taken without using the original up.

        If `is_pooled` is true, all baskets are reported as group 0. Baskets from different groups
        still stay separate.
        """
        rows = copy(self)
        rows._budget = budget
        rows._room = room_for_a_part(budget)
        rows._least_parts = least_parts
        rows.is_pooled = is_pooled
        rows._totals = self._totals.copy()
        rows._held = Fragments(budget) if self._spilled else self._held.shared(budget)
        if least_parts and not self._spilled:
            rows._spill()
        return rows

    @property
    def are_in_memory(self) -> bool:
        return self._spilled is None

    def groups(
        self, catalog: Catalog, group_of: Ints = ONE_GROUP
    ) -> Iterator[tuple[int, CodedBaskets]]:
        """Yield the number and the baskets of each group that has any baskets.

        `group_of` maps the group codes in the batches to group numbers.
        """
        parts, assembled = self._assemble_parts(catalog, group_of, keep_keys=False)
        if self._spilled is None:
            for group, baskets in next(assembled).groups():
                yield group, LocalBaskets.of_group(baskets, catalog.width, self._budget)
            return

        rows = np.zeros(len(group_of), np.int64)
        spilled = SpillFile(self._storage)
        with self._budget.step("spilling"):
            for part, each in enumerate(assembled):
                for group, baskets in self._budget.each(each.groups()):
                    rows[group] += max(len(baskets.entries), len(baskets))
                    for piece in serialized(baskets):
                        spilled.add(group * parts + part, piece)
        self._spilled.close()
        all_rows = rows.sum()
        for group in map(int, np.flatnonzero(rows)):
            wanted = max(math.ceil(parts * rows[group] / all_rows), self._least_parts)
            runs = _even_runs(range(group * parts, (group + 1) * parts), wanted)
            stored = StoredParts(spilled, runs, self._budget)
            if len(stored) > 1:
                yield group, LocalBaskets.of(stored, catalog.width, self._budget)
            else:
                yield group, LocalBaskets.of_group(stored[0], catalog.width, self._budget)

    def assembled(
        self, catalog: Catalog, group_of: Ints = ONE_GROUP, keep_keys: bool = False
    ) -> Iterator[Assembled]:
        """Return an iterator over all the baskets, in portions that each fit in memory."""
        return self._assemble_parts(catalog, group_of, keep_keys)[1]

    def _assemble_parts(
        self, catalog: Catalog, group_of: Ints, keep_keys: bool
    ) -> tuple[int, Iterator[Assembled]]:
        """Return the number of parts, and an iterator that assembles each part's baskets."""
        most_codes = catalog.most_codes
        if self._spilled is None and self._held_weight(most_codes) > self._room:
            self._spill()
        spilled = self._spilled
        if spilled is None:
            return 1, iter([self._assemble(catalog, group_of, keep_keys)])
        size, rows, fragments = self._totals.sum(axis=0).tolist()
        weight = _weight(size, rows, fragments, most_codes)
        runs = _even_runs(range(_BUCKETS), max(math.ceil(weight / self._room), self._least_parts))

        def assembled() -> Iterator[Assembled]:
            for run in runs:
                self._held.add_stored(piece for _, piece in spilled.read(run))
                yield self._assemble(catalog, group_of, keep_keys)

        return len(runs), assembled()

    def _held_weight(self, codes_per_row: int) -> int:
        """Estimate the peak bytes needed to assemble and mine the rows that are in memory."""
        return _weight(self._held.size, self._held.rows, self._held.count, codes_per_row)

    def _spill(self) -> None:
        """Move the rows that are in memory to temporary storage."""
        if self._spilled is None:
            self._spilled = SpillFile(self._storage)
        self._held.forget_numbers()
        done = 0
        while done < self._held.size:
            data, bounds = self._held.deal(done, _DEAL_BYTES, self._totals)
            for bucket in self._budget.each(np.flatnonzero(np.diff(bounds)).tolist()):
                self._spilled.add(bucket, data[bounds[bucket] : bounds[bucket + 1]].tobytes())
            done += len(data)
        self._held = Fragments(self._budget)

    def _assemble(self, catalog: Catalog, group_of: Ints, keep_keys: bool) -> Assembled:
        budget = self._budget
        customers = catalog.customers
        basket_of, groups, keys = self._held.number_baskets(group_of, keep_keys or bool(customers))
        if self.is_pooled:
            groups[:] = 0
        group_starts = budget.array(len(group_of) + 2, np.int32, zeroed=True)
        position = budget.array(len(groups), np.int32)
        order_by_group(groups, group_starts, position, budget)
        as_seen = Lists(*self._held.collect(basket_of, position))
        self._held = Fragments(budget)
        of_customers = customers.codes + np.int32(len(catalog)) if customers else None
        baskets = Lists(*recode(as_seen, catalog.codes, catalog.width, budget, of_customers))
        kept_keys = None if keys is None else Strings(*keys)
        assembled = Assembled(baskets, group_starts[:-1], position, kept_keys)
        if customers:
            assembled.require_one_customer_each(customers, len(catalog), budget)
        return assembled


def room_for_a_part(budget: Budget) -> int:
    """Return the bytes that one part of the baskets may use: at most half the memory limit.

    The other half is left for the itemsets and the rules.
    """
    return min(budget.memory_limit // 2, _LARGEST_PART)


def scattered_weight(rows: int, key_bytes: int, catalog: Catalog) -> int:
    """Estimate the peak bytes needed to assemble and mine rows that come in the worst order.

    In that order no two neighbouring rows share a basket, so each row is a fragment of its own.
    """
    return _weight(key_bytes + rows * MOST_BYTES_BESIDE_KEY, rows, rows, catalog.most_codes)


def _weight(size: int, rows: int, fragments: int, codes_per_row: int) -> int:
    """Estimate the peak bytes needed to assemble rows into baskets and to mine them.

    `size` is the number of bytes that the rows take when they are packed.
    """
    # Numbering the baskets copies their keys.
    key_bytes = size - 4 * rows - _HEADER_BYTES * fragments
    return int(size + key_bytes + 20 * rows * codes_per_row + 28 * fragments)


def _even_runs(keys: range, runs: int) -> list[range]:
    """Split a range of keys into at most `runs` consecutive ranges of nearly equal length."""
    cuts: Longs = np.linspace(keys.start, keys.stop, min(runs, len(keys)) + 1).astype(np.int64)
    return [range(first, end) for first, end in pairwise(cuts.tolist())]
