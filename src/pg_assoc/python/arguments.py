"""Checks the options of a Python call, and turns its items into labels."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any

import numpy as np

from pg_assoc.api.declaration import Function
from pg_assoc.api.options import INPUT
from pg_assoc.api.source import Pairs
from pg_assoc.core.baskets.details import DETAIL_OPTIONS
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.question import ITEM_OPTIONS
from pg_assoc.frames import arrow
from pg_assoc.frames.labels import is_null, label, values_of
from pg_assoc.frames.tables import Table, folded, table_of

# The second column of each option that is a relation in SQL.
SIDE_COLUMNS = {"taxonomy": "parent", "item_values": "value"}
# What the objects that are asked, and their limits, stand for.
_IMPLIED = (
    *INPUT,
    "input_query",
    "rules_table",
    "group_cols",
    "verbose",
    "sid_col",
    *DETAIL_OPTIONS,
)


def checked(function: Function, given: Mapping[str, Any]) -> dict[str, Any]:
    for name in given.keys() & {"group_cols", *DETAIL_OPTIONS}:
        raise BadArgument(f"{name} is not an option here", "Give it when the baskets are read.")
    spans = {
        name: _span(given[name]) for name in ("max_gap", "within") if given.get(name) is not None
    }
    lists = {
        name: labels(name, given[name])
        for name in (*ITEM_OPTIONS, "basket", "pre", "post", "targets")
        if given.get(name) is not None
    }
    options = function.without(*_IMPLIED).checked({**given, **lists, **spans})
    for option in SIDE_COLUMNS:
        if options.get(option) is not None:
            options[option] = _pairs(option, options[option])
    return options


def labels(name: str, items: Any) -> list[str]:
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise BadArgument(f"{name} must be a list, got {items!r}", "Put it in a list.")
    values = values_of(items)
    if not all(map(_is_single, values)):
        raise BadArgument(f"{name} must be a list of single values", "Flatten it.")
    return [label(item) for item in values if not is_null(item)]


def names(given: Any) -> list[Any]:
    """Of columns: one, several or none."""
    if given is None:
        return []
    return [given] if _is_single(given) else list(given)


def side_places(option: str, table: Table) -> list[int]:
    """The two columns by name, or by position in a table that has no others."""
    other_name, present = SIDE_COLUMNS[option], list(map(folded, table.names))
    if len(present) == 2 and present[0] != other_name and present[1] != "item":
        return [0, 1]
    return [table.place_of(name, option) for name in ("item", other_name)]


def rows_of(option: str, table: Table) -> list[tuple[Any, ...]]:
    batches = table.batches(side_places(option, table))
    columns = ([arrow.decoded(array).to_pylist() for array in batch] for batch in batches)
    return [row for each in columns for row in zip(*each, strict=True)]


def _pairs(option: str, given: Any) -> Pairs:
    if (table := table_of(given)) is not None:
        given = rows_of(option, table)
    is_listed = isinstance(given, Iterable) and not isinstance(given, str)
    pairs = list(given.items() if hasattr(given, "items") else given if is_listed else [given])
    for pair in pairs:
        if _is_single(pair) or len(pair) != 2 or not all(map(_is_single, pair)):
            raise BadArgument(
                f"{option} must be a frame, a mapping or a list of pairs of single values,"
                f" got {pair!r}",
                f"Give a row for each item and {SIDE_COLUMNS[option]}.",
            )
    return [
        (label(item), None if is_null(other) else label(other))
        for item, other in pairs
        if not is_null(item)
    ]


def _span(given: Any) -> str:
    """A timedelta, a number or text, as the text that SQL takes."""
    if isinstance(given, np.timedelta64):
        given = given.astype("timedelta64[us]").item()
    if isinstance(given, timedelta):
        return f"{given.days} days {given.seconds} seconds {given.microseconds} microseconds"
    return str(given)


def _is_single(value: Any) -> bool:
    return isinstance(value, str | bytes) or not hasattr(value, "__len__")
