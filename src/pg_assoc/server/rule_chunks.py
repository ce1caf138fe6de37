"""Packs rules as the chunks that _assoc_rule_rows unpacks."""

from collections.abc import Iterator, Sequence

import numpy as np

from pg_assoc.core.arrays import Lists, Mask, Strings, number_distinct
from pg_assoc.core.budget import Budget
from pg_assoc.core.rules import Rules
from pg_assoc.server import literals
from pg_assoc.server.call import Chunk
from pg_assoc.server.equality import Spellings

# A group's values follow these in its chunks.
RULE_FIELDS = 9
_MOST_RULES = 16384


def rule_chunks(
    results: Sequence[tuple[Spellings, Rules]],
    labels: Strings,
    budget: Budget,
    categories: Mask | None = None,
) -> Iterator[Chunk]:
    """The last field lists each rule's `categories`, and is NULL without those."""
    writer = literals.ListWriter(labels, (rules.code_of for _, rules in results), budget)
    written, size = 0, _MOST_RULES
    for group, rules in results:
        counts, slot = rules.itemsets.count, budget.array(len(rules.itemsets), np.int32)
        rest = rules.nodes
        while len(rest):
            budget.check()
            nodes = rest[:size]
            distinct = number_distinct(nodes[:, 1:].T.ravel(), slot, first=1)
            lists = rules.sides(distinct, budget)
            own = (
                Lists.of([])
                if categories is None
                else rules.sides(nodes[:, 0], budget).only(categories)
            )
            if len(nodes) > 1 and not (writer.fits(lists) and writer.fits(own)):
                size = len(nodes) // 2
                continue
            numbers = counts[distinct], slot[nodes[:, 1]], slot[nodes[:, 2]], counts[nodes[:, 0]]
            yield [
                *map(str, (rules.baskets, written + 1, written + len(nodes))),
                writer.literal(lists),
                *(literals.integers(each, budget) for each in numbers),
                None if categories is None else writer.literal(own),
                *group,
            ]
            written, rest = written + len(nodes), rest[len(nodes) :]
            size = min(size + size // 8 + 1, _MOST_RULES)
