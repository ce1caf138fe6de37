"""Synthetic baskets, after the IBM Quest generator that Agrawal and Srikant (1994) describe.

T25I20D100K is generate(100_000, 25, 20). Baskets are filled from a pool of patterns. Each pattern
shares some items with the one before, has a weight, and loses items at random when it is used.
In the paper a pattern that overflows a basket stays in it half the time. Here it stays if its
middle falls inside, which lets NumPy fill many baskets at once.
"""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Connection

_BLOCK = 100_000
_COPY_HEADER, _COPY_TRAILER = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"


def generate(baskets, basket_size, pattern_size, items=1000, patterns=2000, seed=0):
    """Two int32 columns, tids and items, in order and without repeats."""
    pieces = list(_blocks(baskets, basket_size, pattern_size, items, patterns, seed))
    return tuple(np.concatenate(column) for column in zip(*pieces, strict=True))


def load(db: Connection, table: str, baskets: int, basket_size=10, pattern_size=4) -> int:
    """Creates `table (tid integer, item integer)`, and returns its number of rows."""
    db.execute(f"CREATE UNLOGGED TABLE {table} (tid integer, item integer)")
    layout = [("fields", ">i2"), ("s1", ">i4"), ("tid", ">i4"), ("s2", ">i4"), ("item", ">i4")]
    total = 0
    with db.cursor().copy(f"COPY {table} FROM STDIN (FORMAT binary)") as copy:
        copy.write(_COPY_HEADER)
        for tids, items in _blocks(baskets, basket_size, pattern_size, 1000, 2000, 0):
            rows = np.full(len(tids), np.array((2, 4, 0, 4, 0), layout))
            rows["tid"], rows["item"] = tids, items
            copy.write(rows.tobytes())
            total += len(rows)
        copy.write(_COPY_TRAILER)
    db.execute(f"VACUUM ANALYZE {table}")
    return total


def _blocks(baskets, basket_size, pattern_size, items, patterns, seed) -> Iterator[tuple]:
    random = np.random.default_rng(seed)
    pool, sizes = _patterns(random, pattern_size, items, patterns)
    weights = random.exponential(1, patterns)
    corruption = random.normal(0.5, 0.1**0.5, patterns).clip(0, 0.99)
    for first in range(0, baskets, _BLOCK):
        ends = (1 + random.poisson(basket_size - 1, min(_BLOCK, baskets - first))).cumsum()
        chosen = kept = np.empty(0, np.int64)
        while kept.sum() < ends[-1]:
            more = random.choice(patterns, ends[-1] // pattern_size + 1, p=weights / weights.sum())
            left = (sizes[more] - (random.geometric(1 - corruption[more]) - 1)).clip(0)
            chosen, kept = np.append(chosen, more), np.append(kept, left)
        basket = np.searchsorted(ends, kept.cumsum() - kept / 2)
        chosen, kept, basket = (column[basket < len(ends)] for column in (chosen, kept, basket))
        places = np.arange(pool.shape[1])
        lots = random.random((len(chosen), len(places)), np.float32) + (
            places >= sizes[chosen, None]
        )
        shuffled = np.take_along_axis(pool[chosen], lots.argsort(axis=1), axis=1)
        rows = np.sort((basket + first + 1).repeat(kept) * items + shuffled[places < kept[:, None]])
        rows = rows[np.append(True, rows[1:] != rows[:-1])]
        yield (rows // items).astype(np.int32), (rows % items).astype(np.int32)


def _patterns(random, mean_size, items, count):
    sizes = (1 + random.poisson(mean_size - 1, count)).clip(max=items)
    pool, previous = np.zeros((count, sizes.max()), np.int32), np.empty(0, np.int32)
    for row, size in enumerate(sizes):
        shared = random.permutation(previous)[: min(round(random.exponential(0.5) * size), size)]
        others = np.setdiff1d(np.arange(items), shared)
        previous = np.append(shared, random.choice(others, size - len(shared), replace=False))
        pool[row, :size] = previous
    return pool, sizes
