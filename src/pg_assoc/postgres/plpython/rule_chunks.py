"""Rules on their way into SQL. They may be millions, so their form is denser than other results'.

A chunk has its distinct sides and three integers a rule, and _assoc_rule_rows works out the rest.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pg_assoc.api.assoc_mine import FoundRules
from pg_assoc.core.runtime.arrays import Ints, number_distinct
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import array_text
from pg_assoc.postgres.names import Column
from pg_assoc.postgres.plpython.replies import Chunk

_MOST_RULES = 16384


class RuleChunk(NamedTuple):
    """`pre` and `post` have places among the `sides`, from 1. A group's values follow these."""

    baskets: str
    first_id: str
    last_id: str
    sides: str
    side_counts: str
    pre: str
    post: str
    rule_counts: str
    categories: str | None


# Where each field is in the chunk, as a subscript.
PLACES = {name: place for place, name in enumerate(RuleChunk._fields, 1)}


def rule_chunks(found: FoundRules, budget: Budget) -> Iterator[Chunk]:
    labels, categories = found.catalog.labels, found.catalog.categories
    written, size = 0, _MOST_RULES

    def numbers(values: Ints) -> str:
        return array_text.of_numbers(values, budget).decode()

    for group, rules in found.by_group:
        counts, place_of = rules.itemsets.count, budget.array(len(rules.itemsets), np.int32)
        rest = rules.nodes
        while len(rest):
            budget.check()
            whole, pre, post = rest[:size].T
            distinct = number_distinct(np.concatenate([pre, post]), place_of, first=1)
            lists = [rules.sides(distinct, budget)]
            if categories is not None:
                lists.append(rules.sides(whole, budget).only(categories))
            text_size = sum(array_text.sizes_of(labels, each.items).sum() for each in lists)
            if len(whole) > 1 and text_size > array_text.CHUNK_BYTES:
                size = len(whole) // 2
                continue
            sides, *own = (array_text.of_lists(labels, each, budget).decode() for each in lists)
            chunk = RuleChunk(
                baskets=str(rules.baskets),
                first_id=str(written + 1),
                last_id=str(written + len(whole)),
                sides=sides,
                side_counts=numbers(counts[distinct]),
                pre=numbers(place_of[pre]),
                post=numbers(place_of[post]),
                rule_counts=numbers(counts[whole]),
                categories=own[0] if own else None,
            )
            yield [*chunk, *group]
            written, rest = written + len(whole), rest[len(whole) :]
            size = min(size + size // 8 + 1, _MOST_RULES)


def rule_rows(stream: str, leading: Sequence[Column], has_categories: bool, schema: str) -> str:
    """A query for the rows of a rules table, from a stream of chunks."""
    listed = [
        f"chunk.columns[{place}]::{c.type.name}::{c.declared}{c.type.collate} AS {c.sql}"
        for place, c in enumerate(leading, len(PLACES) + 1)
    ]
    listed.append("rules.*")
    sources = [f"{stream} AS chunk", f"{schema}._assoc_rule_rows(chunk.columns) AS rules"]
    if has_categories:
        # As in _assoc_rule_rows, array_append makes a subscript take constant time.
        sources.insert(
            1,
            f"""LATERAL (
                SELECT pg_catalog.int4mi(chunk.columns[{PLACES["first_id"]}]::integer, 1),
                    pg_catalog.array_append(
                        chunk.columns[{PLACES["categories"]}]::{schema}._assoc_side[], NULL)
                OFFSET 0
            ) AS parsed (before, categories)""",
        )
        own = "parsed.categories[pg_catalog.int4mi(ruleid, parsed.before)]"
        listed.append(f"COALESCE({own}, '{{}}')::pg_catalog.text[] AS categories")
    return f"SELECT {', '.join(listed)} FROM {', '.join(sources)}"
