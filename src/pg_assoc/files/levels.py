"""This module reads a taxonomy that has the item and then a column for each level."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.labels import is_null, label
from pg_assoc.frames.tables import Table

# A lineage is the labels of one row's categories, the nearest first.
Lineage = tuple[str, ...]


def edges_of_levels(
    table: Table, levels: Sequence[int], items: Collection[str], path: Path, budget: Budget
) -> list[tuple[str, str | None]]:
    """Return the (child, parent) pairs of a table whose first column has the items.

    `levels` holds the positions of the levels, the nearest first. A category is labelled
    `column: value`. `items` are those of the baskets, by which a missing header is noticed.

    An item's ancestors are exactly the categories in its row. So a category that stands under
    several others gets no parent, and each of its items is put under the next level directly.
    """
    rows = _rows(table, levels)
    lineages = {cells: _lineage(table, levels, cells) for cells in {cells for _, cells in rows}}
    categories = {category for lineage in lineages.values() for category in lineage}
    repeats_a_name = any(f"{table.names[at]}: {table.names[at]}" in categories for at in levels)
    if not levels or table.names[0] in items or repeats_a_name:
        raise BadArgument(
            f"{path} needs a header that names the item and then each level",
            'Give it one such as "item,parent" or "product,type,department".',
        )
    parents: dict[str, set[str | None]] = {category: set() for category in categories}
    for lineage in lineages.values():
        for category, parent in pairwise([*lineage, None]):
            parents[str(category)].add(parent)
    if strays := sorted(category for category, above in parents.items() if len(above) > 1):
        budget.tell(
            f"the levels of {path} are not nested: {len(strays):,} of its {len(categories):,}"
            f' categories, such as "{strays[0]}", have no single parent. Each item gets only those'
            f" of its own row. {budget.option('taxonomy_columns')} names the levels, nearest first."
        )
    parent_of = {category: above.pop() for category, above in parents.items() if len(above) == 1}
    direct = {
        cells: [
            *lineage[:1],
            *(above for below, above in pairwise(lineage) if below not in parent_of),
        ]
        for cells, lineage in lineages.items()
    }
    edges: list[tuple[str, str | None]] = [
        (item, category) for item, cells in rows for category in direct[cells]
    ]
    return edges + sorted((category, parent) for category, parent in parent_of.items() if parent)


def _rows(table: Table, levels: Sequence[int]) -> list[tuple[str, tuple[object, ...]]]:
    """Return each item's label with its cells in the levels."""
    rows = []
    for batch in table.batches([0, *levels]):
        columns = (arrow.decoded(array).to_pylist() for array in batch)
        rows += [
            (label(row[0]), row[1:]) for row in zip(*columns, strict=True) if not is_null(row[0])
        ]
    return rows


def _lineage(table: Table, levels: Sequence[int], cells: tuple[object, ...]) -> Lineage:
    named = zip((table.names[place] for place in levels), cells, strict=True)
    return tuple(f"{column}: {label(cell)}" for column, cell in named if not is_null(cell))
