"""This module makes a command's flags from the declaration of its SQL function."""

import argparse
import csv
from decimal import Decimal, InvalidOperation
from typing import Any

from pg_assoc.python.arguments import as_a_method
from pg_assoc.python.file_baskets import LAYOUTS
from pg_assoc.workflows.declaration import Function

_SHORTENED = {"time_col": "time", "value_col": "value", "customer_col": "customer"}


def flag(name: str) -> str:
    """Return the command-line flag for a Python keyword, such as --top-k for `top_k`."""
    word = _SHORTENED.get(name, name).replace("_", "-")
    return f"--layout {word}" if word in LAYOUTS else f"--{word}"


def option_names(function: Function) -> tuple[str, ...]:
    """Return the names of a SQL function's options that each become a command-line flag.

    The taxonomy is left out, since its flag is declared with those that describe the input.
    """
    return as_a_method(function).without({"taxonomy"}).arguments


def add_option_flags(parser: argparse.ArgumentParser, function: Function, sql_name: str) -> None:
    """Add a flag for each option of a function, with its type, default and help."""
    add = parser.add_argument_group(f"search: the options of {sql_name}").add_argument
    kinds: dict[str, dict[str, Any]] = {
        "float8": {"type": float, "metavar": "X"},
        "int4": {"type": int, "metavar": "N"},
        "numeric": {"type": _decimal, "metavar": "X"},
        "bool": {"action": "store_true"},
        "text": {"metavar": "TEXT"},
        "text[]": {"type": split_list, "action": "extend", "metavar": "A,B"},
        "regclass": {"metavar": "FILE_OR_TABLE"},
    }
    for option in map(function.option, option_names(function)):
        default = f" (default: {option.default})" if option.default else ""
        add(
            flag(option.name),
            default=option.default,
            # argparse would take a percent sign for a placeholder.
            help=(option.help + default).replace("%", "%%"),
            **kinds[option.sql_type],
        )


def options_given(args: argparse.Namespace, function: Function) -> dict[str, Any]:
    """Return the values of the flags that `add_option_flags` added, by keyword."""
    return {name: getattr(args, name) for name in option_names(function)}


def split_list(text: str) -> list[str]:
    """Split a flag's text at commas. A value that contains a comma must be in double quotes."""
    return [cell.strip() for row in csv.reader([text], skipinitialspace=True) for cell in row]


def _decimal(text: str) -> Decimal:
    try:
        return Decimal(text)
    except InvalidOperation:
        raise argparse.ArgumentTypeError(f"expected a number, got {text!r}") from None
