"""This module works out the display names that a result shows in place of item labels."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.files.cells import Cleaned
from pg_assoc.files.file import File
from pg_assoc.frames import arrow
from pg_assoc.frames.labels import is_null, label
from pg_assoc.frames.tables import Table, table_of

_HINT = "Give the item first and its name second, and nothing else."


def shown_names(
    given: Any, labels: Collection[str], earlier: Mapping[str, str], budget: Budget
) -> dict[str, str]:
    """Return a mapping from item labels to unique display names, for the items that have one.

    `given` is the caller's mapping, frame or file of names. An item that gets no name keeps its
    `earlier` one.
    """
    return told_apart({**earlier, **names_in(given, None, labels, budget, earlier)}, labels)


def names_in(
    given: Any,
    column: Any,
    labels: Collection[str],
    budget: Budget,
    earlier: Collection[str] = (),
) -> dict[str, str]:
    """Return each item's name by its label, from the caller's mapping, frame or file.

    `column` picks the names in a frame or a file, whose first column has the items. Warn if none of
    the `labels` has a name, either here or `earlier`.
    """
    name_of: dict[str, str] = {}
    for item, name in _pairs(given, column, budget):
        if is_null(item) or is_null(name) or not (text := label(name).strip()):
            continue
        key = label(item)
        if name_of.setdefault(key, text) != text and key in labels:
            raise BadArgument(
                f'names: item "{key}" has two names, {listed([name_of[key], text])}',
                "Keep one row for each item.",
            )
    if labels and not any(each in name_of or each in earlier for each in labels):
        hint = "Check that the names are not empty, and that their items are those of the baskets."
        budget.warn(f"names: no item has a name, such as {listed([min(labels)])}", hint)
    return name_of


def told_apart(name_of: Mapping[str, str], labels: Collection[str]) -> dict[str, str]:
    """Return the names of the items among `labels`, made unique.

    Items that share a name get their labels appended, as in `MILK (7)`.
    """
    # An item with no name is shown by its label, which a name could equal too.
    uses = Counter([*name_of.values(), *(each for each in labels if each not in name_of)])
    shown = {
        item: name if uses[name] == 1 else f"{name} ({item})"
        for item, name in name_of.items()
        if item in labels
    }
    for item, name in shown.items():
        # Another item's own name may be MILK (7), so append the label until the name is unique.
        while name != name_of[item] and name in uses:
            name = shown[item] = f"{name} ({item})"
    return shown


class ItemNames:
    """The names of some baskets' items. `shown` maps a label to the name that results show.

    `name_of` has the names as the caller gave them, which several items may share.
    """

    def __init__(self, name_of: Mapping[str, str], labels: Collection[str]) -> None:
        self._name_of = name_of
        self._labels = labels
        self.shown = told_apart(name_of, labels)

    def with_categories(self, categories: Collection[str]) -> "ItemNames":
        """Return a copy of these display names that also covers a taxonomy's categories.

        No two of the items and categories are shown by the same name.
        """
        return ItemNames(self._name_of, {*self._labels, *categories})

    def labels_of(self, given: Iterable[str]) -> list[str]:
        """Return the labels of the items that a caller has listed by label or by name.

        A label comes before a name. A name that several items share stands for them all.
        """
        labels_named = defaultdict(list)
        for item, name in self.shown.items():
            for each in {name, self._name_of[item]}:
                labels_named[each].append(item)
        labels = []
        for each in given:
            labels += [each] if each in self._labels else labels_named.get(each, [each])
        return labels


def _pairs(given: Any, column: Any, budget: Budget) -> Iterable[tuple[Any, Any]]:
    if isinstance(given, str | PathLike):
        given = File(Path(given))
    if isinstance(given, File):
        # With no column to find, the header is optional: it is one more pair, and matches no item.
        file = replace(given, no_header=column is None)
        opened = Cleaned(file.table([] if column is None else [column], budget))
        if column is None and len(opened.names) > 2:
            opened = Cleaned(given.table([], budget))
        return _rows(opened, column, budget)
    is_columns = isinstance(given, Mapping) and isinstance(next(iter(given.values()), None), list)
    if (table := table_of(given, [] if is_columns else None)) is not None:
        return _rows(table, column, budget)
    if not hasattr(given, "items"):
        raise BadArgument(
            f"names must be a mapping, a frame or a file, got {type(given).__name__}", _HINT
        )
    return list(given.items())


def _rows(table: Table, column: Any, budget: Budget) -> Iterable[tuple[Any, Any]]:
    option = budget.option("name_column")
    if column is None and len(table.names) != 2:
        raise BadArgument(
            f"names must have two columns, got {len(table.names)}: {listed(table.names, 20)}",
            f"Keep only the item and its name, or read the baskets with the names' column as"
            f" {option}.",
        )
    for batch in table.batches([0, 1 if column is None else table.place_of(column, option)]):
        yield from zip(*(arrow.decoded(array).to_pylist() for array in batch), strict=True)
