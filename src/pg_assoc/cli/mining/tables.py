"""This module prints a result as a table for a person to read."""

import sys
from collections.abc import Collection
from decimal import Decimal
from typing import Any

from pg_assoc.python.result import Result, shown

ROWS_PRINTED = 50
# Output to a file or a pipe uses this width, so that no line is folded.
_UNFOLDED_WIDTH = 10_000
_NOT_PRINTED = ("ruleid", "conviction")
_HEADINGS = {"pre": "if", "post": "then"}
_FORMATS = {"confidence": ".3f", "lift": ",.2f", "expected": ",.1f", "surprise": ",.1f"}


def print_table(result: Result, groups: Collection[str]) -> None:
    """Print a result's rows. `groups` names its group columns, whose values are not rounded.

    A column that is empty in every row is left out.
    """
    # Importing these here spares a command that writes a file the time.
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = []
    for name, values in result.to_arrow().to_pydict().items():
        if name in groups:
            columns.append((Column(Text(shown(name)), overflow="fold"), list(map(shown, values))))
        elif name not in _NOT_PRINTED and any(value is not None for value in values):
            heading = _HEADINGS.get(name, name)
            if any(isinstance(value, int | float | Decimal) for value in values):
                column = Column(heading, justify="right", no_wrap=True)
            else:
                column = Column(heading, overflow="fold")
            form = _format_of(name, values)
            columns.append((column, [_cell(value, form) for value in values]))
    headings, cells = zip(*columns, strict=True)
    table = Table(*headings, box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in zip(*cells, strict=True):
        table.add_row(*map(Text, row))
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    Console(width=None if sys.stdout.isatty() else _UNFOLDED_WIDTH).print(table)


def _format_of(column: str, values: list[Any]) -> str:
    """Return the format specification for printing a column's floats or sums of money.

    One price with three decimals gives every sum three decimals. Zeros past the cents are left out
    if all the printed sums have them, so that 5,479.20 does not read as five million.
    """
    if not (sums := [f"{value:f}" for value in values if isinstance(value, Decimal)]):
        return _FORMATS.get(column, ".3g")
    fractions = (each.partition(".")[2] for each in sums)
    return f",.{max(len(each[:2] + each[2:].rstrip('0')) for each in fractions)}f"


def _cell(value: Any, form: str) -> str:
    """Format one value. Items are joined by plus signs, and a sequence's events by arrows."""
    if isinstance(value, list):
        if not value:
            return "(any basket)"
        separator = " > " if isinstance(value[0], list) else " + "
        return separator.join(_cell(each, form) for each in value)
    if isinstance(value, float | Decimal):
        return format(value, form)
    return f"{value:,}" if isinstance(value, int) else shown(value)
