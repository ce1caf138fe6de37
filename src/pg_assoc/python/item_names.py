"""This module works out the display names that a result shows in place of item labels."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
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

    `given` is the caller's mapping, frame or file of names. Items that share a name get their
    labels appended, as in `MILK (7)`. An item that gets no name keeps its `earlier` one.
    """
    name_of: dict[str, str] = {}
    for item, name in _pairs(given, budget):
        if is_null(item) or is_null(name) or not (text := label(name).strip()):
            continue
        key = label(item)
        if name_of.setdefault(key, text) != text and key in labels:
            raise BadArgument(
                f'names: item "{key}" has two names, {listed([name_of[key], text])}',
                "Keep one row for each item.",
            )
    name_of = {**earlier, **name_of}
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
    if labels and not shown:
        budget.warn(f"names: no item has a name, such as {listed([min(labels)])}", _HINT)
    return shown


def _pairs(given: Any, budget: Budget) -> Iterable[tuple[Any, Any]]:
    if isinstance(given, str | PathLike):
        # The header is optional: it is read as one more pair, which matches no item.
        return _rows(Cleaned(File(Path(given), no_header=True).table([], budget)))
    is_columns = isinstance(given, Mapping) and isinstance(next(iter(given.values()), None), list)
    if (table := table_of(given, [] if is_columns else None)) is not None:
        return _rows(table)
    if not hasattr(given, "items"):
        raise BadArgument(
            f"names must be a mapping, a frame or a file, got {type(given).__name__}", _HINT
        )
    return list(given.items())


def _rows(table: Table) -> Iterable[tuple[Any, Any]]:
    if len(table.names) != 2:
        raise BadArgument(f"names must have two columns, got {len(table.names)}", _HINT)
    for batch in table.batches([0, 1]):
        yield from zip(*(arrow.decoded(array).to_pylist() for array in batch), strict=True)
