"""This module brings each customer's baskets together, so that distinct customers can be counted.

Baskets on disk are dealt to their parts by id, which scatters a customer over all the parts. So
they are stored once more, in the order of their customers.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial

import numpy as np

from pg_assoc.core.baskets.storage import SpillFile, StoredParts
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.vertical import ranked
from pg_assoc.core.partners._by_customer import in_customer_order
from pg_assoc.core.runtime.arrays import Ints, Lists, Longs, starts_of
from pg_assoc.core.runtime.budget import Budget

# A RankedPart returns one part's baskets as `ranked` does. Each call may read them from disk.
RankedPart = Callable[[], Ints]

_BUCKETS_PER_PART = 8
_MOST_BUCKETS = 2048
_RANKS_PER_RECORD = 2**18


@contextmanager
def parts_by_customer(
    parts: Sequence[Lists], search: Search, budget: Budget
) -> Iterator[list[RankedPart]]:
    """Yield the baskets in new parts, which together are in the order of the customers' ranks.

    The search must rank the customers before the items, which are its `branches`.
    """

    def in_order(baskets: Ints) -> tuple[Ints, Ints]:
        return in_customer_order(baskets, search.ranks, search.first_required, budget)

    if len(parts) == 1:
        yield [lambda: in_order(ranked(parts[0], search, budget))[0]]
        return

    assert isinstance(parts, StoredParts)
    sizes = np.zeros(min(_BUCKETS_PER_PART * len(parts), _MOST_BUCKETS), np.int64)
    largest_part = 0
    with closing(SpillFile(parts.storage)) as spilled:
        for number, part in enumerate(parts):
            baskets, starts = in_order(ranked(part, search, budget))
            cuts = starts[_first_customers(search, number / len(parts), len(sizes))]
            for bucket in budget.each(range(len(sizes))):
                own = baskets[cuts[bucket] : cuts[bucket + 1]]
                for first in range(0, len(own), _RANKS_PER_RECORD):
                    spilled.add(bucket, own[first : first + _RANKS_PER_RECORD].tobytes())
            sizes += np.diff(cuts)
            largest_part = max(largest_part, len(baskets))

        def read(buckets: range) -> Ints:
            stored = budget.gathered(piece for _, piece in spilled.read(buckets))
            return in_order(stored.view(np.int32))[0]

        yield [partial(read, buckets) for buckets in _runs(sizes, largest_part)]


def _first_customers(search: Search, share_read: float, buckets: int) -> Longs:
    """Divide the customers among buckets, and return the rank of each bucket's first customer.

    The number of customers comes last. Each customer gets a stretch of the buckets in proportion to
    their baskets, and moves along it as `share_read`, the share of the parts read so far, grows. So
    a customer with very many baskets is spread over neighbouring buckets.
    """
    visits = search.counts[: search.first_required]
    visits = np.append(visits, search.baskets - visits.sum())
    places = starts_of(visits, np.int64)[:-1] + (share_read * visits).astype(np.int64)
    bucket_of = np.minimum(places * buckets // search.baskets, buckets - 1)
    return np.searchsorted(bucket_of, np.arange(buckets + 1))


def _runs(sizes: Longs, most: int) -> Iterator[range]:
    """Yield ranges of consecutive indexes whose `sizes` add up to no more than `most`.

    A size that exceeds `most` shares its range with no other size above zero.
    """
    first, total = 0, 0
    for bucket, size in enumerate(sizes.tolist()):
        if total and total + size > most:
            yield range(first, bucket)
            first, total = bucket, 0
        total += size
    yield range(first, len(sizes))
