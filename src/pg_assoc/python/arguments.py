"""This module checks the options of a Python call, and turns the caller's items into labels."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any

import numpy as np

from pg_assoc.core.baskets.details import DETAIL_OPTIONS
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.question import ITEM_OPTIONS
from pg_assoc.frames import arrow
from pg_assoc.frames.labels import is_null, label, values_of
from pg_assoc.frames.tables import Table, folded, table_of
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.options import INPUT, SIDE_COLUMNS
from pg_assoc.workflows.source import Pairs

# A Python method lacks these SQL arguments, because its baskets, rules and limits supply them.
_IMPLIED = {
    *INPUT,
    "input_query",
    "rules_table",
    "output_table",
    "output_schema",
    "group_cols",
    "verbose",
    "sid_col",
    "customer_col",
    *DETAIL_OPTIONS,
}


def as_a_method(function: Function) -> Function:
    """Return a SQL function's declaration without the arguments that its Python method lacks.

    The method's own objects supply those, such as the input table and the rules table.
    """
    return function.without(_IMPLIED)


def checked(function: Function, given: Mapping[str, Any]) -> dict[str, Any]:
    """Check a method's options, and return them with defaults, in the form its workflow takes."""
    spans = {
        name: _span(given[name]) for name in ("max_gap", "within") if given.get(name) is not None
    }
    if isinstance(time_budget := given.get("time_budget"), timedelta):
        given = {**given, "time_budget": time_budget.total_seconds()}
    lists = {
        name: labels(name, given[name])
        for name in (*ITEM_OPTIONS, "basket", "pre", "post", "targets")
        if given.get(name) is not None
    }
    options = as_a_method(function).checked({**given, **lists, **spans}, null="None")
    for option in SIDE_COLUMNS:
        if options.get(option) is not None:
            options[option] = pairs(option, options[option])
    return options


def labels(name: str, items: Any) -> list[str]:
    """Return the labels of the items that a caller gave as the option `name`, without nulls."""
    if type(items) is list and set(map(type, items)) <= {str, int}:
        return list(map(str, items))
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise BadArgument(f"{name} must be a list, got {items!r}", "Put it in a list.")
    values = values_of(items)
    if not all(map(_is_single, values)):
        raise BadArgument(f"{name} must be a list of single values", "Flatten it.")
    return [label(item) for item in values if not is_null(item)]


def names(given: Any) -> list[Any]:
    """Return a column argument as a list of names. The caller may give one, several or None."""
    if given is None:
        return []
    return [given] if _is_single(given) else list(given)


def side_places(option: str, table: Table) -> list[int]:
    """Return the positions of the two columns to read from a table of parents or item values.

    The columns are found by name. A table of exactly two columns is read in order instead, unless
    its names show that the order is reversed.
    """
    other_name, present = SIDE_COLUMNS[option], list(map(folded, table.names))
    if len(present) == 2 and present[0] != other_name and present[1] != "item":
        return [0, 1]
    return [table.place_of(name, option) for name in ("item", other_name)]


def rows_of(option: str, table: Table) -> list[tuple[Any, ...]]:
    """Return a table's rows as pairs: (item, parent) for a taxonomy, or else (item, value)."""
    batches = table.batches(side_places(option, table))
    columns = ([arrow.decoded(array).to_pylist() for array in batch] for batch in batches)
    return [row for each in columns for row in zip(*each, strict=True)]


def pairs(option: str, given: Any) -> Pairs:
    """Convert a taxonomy or item values, given as a frame, mapping or list, to pairs of labels."""
    if (table := table_of(given)) is not None:
        given = rows_of(option, table)
    if hasattr(given, "items"):
        rows = list(given.items())
    elif isinstance(given, Iterable) and not isinstance(given, str):
        rows = list(given)
    else:
        rows = [given]
    for pair in rows:
        if _is_single(pair) or len(pair) != 2 or not all(map(_is_single, pair)):
            raise BadArgument(
                f"{option} must be a frame, a mapping or a list of pairs of single values,"
                f" got {pair!r}",
                f"Give a row for each item and {SIDE_COLUMNS[option]}.",
            )
    return [
        (label(item), None if is_null(other) else label(other))
        for item, other in rows
        if not is_null(item)
    ]


def _span(given: Any) -> str:
    """Convert a span of time, given as a timedelta, a number or text, to the text SQL takes."""
    if isinstance(given, np.timedelta64):
        given = given.astype("timedelta64[us]").item()
    if isinstance(given, timedelta):
        return f"{given.days} days {given.seconds} seconds {given.microseconds} microseconds"
    return str(given)


def _is_single(value: Any) -> bool:
    """Return whether a value is a scalar, such as a string or a number, and not a collection."""
    return isinstance(value, str | bytes) or not hasattr(value, "__len__")
