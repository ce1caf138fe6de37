"""The Python call."""

from collections.abc import Collection
from typing import Any

import numpy as np

from pg_assoc.api import assoc_mine
from pg_assoc.core.baskets.loading import RowBatch, Rows
from pg_assoc.core.baskets.storage import MemoryStorage
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.itemsets.algorithms import LEAST_PARTS
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.frames import columns
from pg_assoc.python import arguments
from pg_assoc.python.result import RuleRows

_BATCH = 2**18


def mine(
    tids: Collection[Any],
    items: Collection[Any],
    support: float | None,
    confidence: float,
    threads: int | None = None,
    *,
    memory_limit: str | None = None,
    max_rules: int | None = None,
    **options: Any,
) -> RuleRows:
    """The association rules of the rows (tids[i], items[i]), as `assoc_rules` would find them.

    `options` are those of `assoc_mine`. `taxonomy` and `item_values` are mappings or lists of
    pairs. Raises BadArgument (a ValueError) or LimitExceeded, from pg_assoc.core.errors.
    """
    options = arguments.checked({"support": support, "confidence": confidence, **options})
    if len(tids) != len(items):
        raise BadArgument(
            f"tids and items must be equally long, got {len(tids)} and {len(items)}",
            "Give the two columns of one table.",
        )
    budget = arguments.PythonBudget(memory_limit, max_rules, threads)
    keys, null_keys = columns.keys(tids, "tids")
    coded = columns.items(items, "items", budget)
    if null_keys is not None and null_keys.any():
        keys, coded = keys[~null_keys], coded.only(~null_keys, budget)
    codes = coded.codes
    if codes.min(initial=0) < 0:
        keys, codes = keys[codes >= 0], codes[codes >= 0]

    def batch(first: int) -> RowBatch:
        key_bytes = np.ascontiguousarray(keys[first : first + _BATCH]).view(np.uint8)
        return RowBatch(
            Strings.fixed_width(key_bytes, keys.itemsize), codes[first : first + _BATCH]
        )

    batches = map(batch, range(0, len(codes), _BATCH))
    rows = Rows(batches, MemoryStorage(), budget, LEAST_PARTS.get(options["algorithm"], 0))
    catalog = arguments.catalog_of(coded.labels, coded.kind, options, budget)
    read = arguments.input_of(rows, catalog, options, budget)
    return RuleRows(assoc_mine.mine(read, options, budget))
