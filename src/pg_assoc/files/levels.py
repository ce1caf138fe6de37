"""This module reads a taxonomy from a table with an item column and a column for each level."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import pairwise, zip_longest
from pathlib import Path

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.labels import is_null, label
from pg_assoc.frames.tables import Table

# A lineage is the labels of one row's categories, the nearest first.
Lineage = tuple[str, ...]


def edges_of_levels(
    table: Table, levels: Sequence[int], items: Collection[str], path: Path, budget: Budget
) -> list[tuple[str, str]]:
    """Return a taxonomy's (child, parent) pairs from a table of items and their categories.

    The first column has the items. `levels` holds the positions of the category columns, the
    narrowest first. A category is labelled `column: value`. `items` holds the baskets' items, to
    check the first column against.

    An item's ancestors are exactly the categories in its row. So a category that stands under
    several others gets no parent, and each of its items is put under the next level directly.
    """
    rows = _rows(table, levels)
    lineages = {lineage for _, lineage in rows}
    categories = {category for lineage in lineages for category in lineage}
    # A first row whose cells are an item, or come again below, is no header.
    header = [f"{table.names[place]}: {table.names[place]}" for place in levels]
    if not levels or table.names[0] in items or not categories.isdisjoint(header):
        raise BadArgument(
            f"{path} needs a header that names the item and then each level",
            'Give it one such as "item,parent" or "product,type,department".',
        )
    if items and not any(item in items for item, _ in rows):
        budget.warn(
            f"no item of the baskets, such as {listed([min(items)])}, is in {path}",
            f'The items must be in its first column, which is "{table.names[0]}".',
        )
    if len(levels) == 1:
        _warn_of_pairs(rows, table.names[levels[0]], items, path, budget)
    parent_of = _only_parents(lineages)
    if strays := categories - parent_of.keys():
        budget.tell(
            f"the levels of {path} are not nested: {len(strays):,} of its {len(categories):,}"
            f' categories, such as "{min(strays)}", have no single parent.'
            " So a rule may only say that a category lies in its usual parent."
            f" To avoid those, name a single level as {budget.option('taxonomy_columns')}."
        )
    direct = {
        lineage: [*lineage[:1], *(above for below, above in pairwise(lineage) if below in strays)]
        for lineage in lineages
    }
    of_items = [(item, category) for item, lineage in rows for category in direct[lineage]]
    return of_items + sorted((child, parent) for child, parent in parent_of.items() if parent)


def _warn_of_pairs(
    rows: list[tuple[str, Lineage]], column: str, items: Collection[str], path: Path, budget: Budget
) -> None:
    """Warn if a two-column taxonomy that is read as levels seems to hold (child, parent) pairs.

    The sign is a category in the first column, which is then not put under its parent.
    """
    categories = {category for _, lineage in rows for category in lineage}
    if both := [
        item for item, _ in rows if item not in items and f"{column}: {item}" in categories
    ]:
        budget.warn(
            f'"{min(both)}" is in both columns of {path}, but is not read as one category',
            'If each row is a child and its parent, make the header "item,parent".',
        )


def _only_parents(lineages: Iterable[Lineage]) -> dict[str, str | None]:
    """Map each category to its parent, leaving out any category whose parent differs between rows.

    A category at the top of the taxonomy maps to None.
    """
    parents = defaultdict[str, set[str | None]](set)
    for lineage in lineages:
        for category, parent in zip_longest(lineage, lineage[1:]):
            parents[category].add(parent)
    return {category: above.pop() for category, above in parents.items() if len(above) == 1}


def _rows(table: Table, levels: Sequence[int]) -> list[tuple[str, Lineage]]:
    """Return each row of a taxonomy as the item's label and its categories, the narrowest first.

    An empty category cell is left out, and so is a row with no item.
    """
    columns = [table.names[place] for place in levels]

    @cache
    def lineage(*cells: object) -> Lineage:
        named = zip(columns, cells, strict=True)
        return tuple(f"{column}: {label(cell)}" for column, cell in named if not is_null(cell))

    rows = []
    for batch in table.batches([0, *levels]):
        for item, *cells in zip(*(arrow.decoded(each).to_pylist() for each in batch), strict=True):
            if not is_null(item):
                rows.append((label(item), lineage(*cells)))
    return rows
