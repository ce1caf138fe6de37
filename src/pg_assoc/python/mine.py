"""The Python call."""

from collections.abc import Collection
from typing import Any

import numpy as np

from pg_assoc import settings
from pg_assoc.core.algorithms import LEAST_PARTS
from pg_assoc.core.arrays import Strings
from pg_assoc.core.budget import Budget
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.loading import Batch, Rows
from pg_assoc.core.mining import find_rules
from pg_assoc.core.storage import MemoryStore
from pg_assoc.python import arguments, columns
from pg_assoc.python.result import RuleTable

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
) -> RuleTable:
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
    budget = Budget(
        settings.memory_limit(memory_limit),
        settings.max_rules(max_rules),
        settings.threads(threads),
    )
    keys, null_keys = columns.keys(tids, "tids")
    coded = columns.items(items, "items", budget)
    if null_keys is not None and null_keys.any():
        keys, coded = keys[~null_keys], coded.only(~null_keys, budget)
    codes = coded.codes
    if codes.min(initial=0) < 0:
        keys, codes = keys[codes >= 0], codes[codes >= 0]

    def batch(first: int) -> Batch:
        key_bytes = np.ascontiguousarray(keys[first : first + _BATCH]).view(np.uint8)
        return Batch(Strings.fixed_width(key_bytes, keys.itemsize), codes[first : first + _BATCH])

    batches = map(batch, range(0, len(codes), _BATCH))
    rows = Rows(batches, MemoryStore(), budget, LEAST_PARTS.get(options["algorithm"], 0))
    question = arguments.question(options, coded.labels, coded.kind, budget)
    rules = find_rules(rows.baskets(question.catalog), question, budget)
    return RuleTable(rules, question.catalog.labels)
