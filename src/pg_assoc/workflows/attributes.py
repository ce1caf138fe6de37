"""This module defines how attribute columns become items: the items' names, and the bins.

A table's bins are computed in SQL and a frame's with NumPy. Both use the formulas in this module.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

# The first bin has no lower bound. The last bin uses LATER_BIN with an empty upper bound.
FIRST_BIN, LATER_BIN = "(,%s)", "[%s,%s)"
# This matches a bin, or a number or time that might have gone into one.
_ITEM = re.compile(r"(?P<prefix>.+=)([\[(](?P<low>[^,]*),(?P<high>[^,]*)\)|-?[0-9][^=]*)")


def is_cut(distinct_values: Any, bins: int) -> Any:
    """Return whether a column has so many distinct values that it is cut into bins.

    Otherwise each value becomes an item of its own.
    """
    return distinct_values > bins


def bin_of(rows_up_to: Any, rows_of_value: Any, all_rows: Any, bins: int) -> Any:
    """Return the number of the equal-frequency bin that a value belongs to.

    In sorted order, the rows with one value form a run. The value goes to the bin that holds the
    middle of that run. `rows_up_to` counts the rows with this value or a lower one. The counts may
    be NumPy arrays or SQL expressions.

    >>> [bin_of(up_to, own, 8, 2) for up_to, own in [(1, 1), (3, 2), (7, 4), (8, 1)]]
    [0, 0, 1, 1]
    """
    return (rows_up_to * 2 - rows_of_value) * bins // (all_rows * 2)


def prefix_of(column: str) -> str:
    """Return the text that starts each item made from a column, such as "age=".

    An ambiguous column name is quoted, so that two columns never make the same item.
    """
    if "=" in column or column.startswith('"'):
        column = '"' + column.replace('"', '""') + '"'
    return f"{column}="


def first_clash(some: Iterable[str], others: Iterable[str]) -> tuple[str, str] | None:
    """Return an item of `some` and one of `others` that show an attribute was binned differently.

    Those are two bins that overlap, or a bin and a plain value of the same attribute.

    >>> first_clash(["age=[30,40)"], ["age=(,9)", "age=[35,)", "size=[35,)"])
    ('age=[30,40)', 'age=[35,)')
    >>> first_clash(["size=3", "age=[30,40)"], ["size=4", "age=29"])
    ('age=[30,40)', 'age=29')
    """
    bins, values = defaultdict(list), {}
    for other in filter(None, map(_ITEM.fullmatch, others)):
        if other["low"] is None:
            values[other["prefix"]] = other[0]
        else:
            bins[other["prefix"]].append(other)
    for own in filter(None, map(_ITEM.fullmatch, some)):
        is_a_bin = own["low"] is not None
        if is_a_bin and own["prefix"] in values:
            return own[0], values[own["prefix"]]
        for other in bins[own["prefix"]]:
            if not is_a_bin or (
                _is_below(own["low"], other["high"]) and _is_below(other["low"], own["high"])
            ):
                return own[0], other[0]
    return None


def _is_below(low: str, high: str) -> bool:
    """Return whether a bin's lower bound is below another bin's upper bound.

    An empty bound is infinite. Bounds that are not numbers are compared as text, which puts ISO
    dates in the right order.
    """
    try:
        return not (low and high) or float(low) < float(high)
    except ValueError:
        return low < high
