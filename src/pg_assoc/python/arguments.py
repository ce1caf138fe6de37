"""Checks the options of a Python call, and turns its items into labels."""

import warnings
from collections.abc import Mapping
from typing import Any

from pg_assoc.core.arrays import Strings
from pg_assoc.core.budget import Budget
from pg_assoc.core.catalog import Catalog
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.question import ITEM_OPTIONS, Question, check_combination, names_given
from pg_assoc.options import PYTHON_SIGNATURE
from pg_assoc.python.columns import values_of
from pg_assoc.python.labels import is_null, label
from pg_assoc.python.matching import items_of


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    options = PYTHON_SIGNATURE.checked(given)
    check_combination(options)
    for name in ITEM_OPTIONS:
        if isinstance(options[name], str):
            raise BadArgument(f"{name} must be a list, got {options[name]!r}", "Put it in a list.")
        if options[name] is not None:
            options[name] = [label(item) for item in values_of(options[name]) if not is_null(item)]
    for name in ("taxonomy", "item_values"):
        if options[name] is not None:
            options[name] = _labelled_pairs(name, options[name])
    return options


def question(options: Mapping[str, Any], seen: Strings, kind: type, budget: Budget) -> Question:
    """`kind` is the type of the values whose labels were `seen`."""
    names = names_given(options, options["taxonomy"] or (), options["item_values"] or ())
    catalog = Catalog.of(items_of(seen, kind, names, budget), budget, options["taxonomy"])
    return Question.of(options, catalog, budget, warnings.warn, options["item_values"])


def _labelled_pairs(name: str, given: Any) -> list[tuple[str, str | None]]:
    pairs = list(given.items() if hasattr(given, "items") else given)
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2 or not _is_single(pair[1]):
            raise BadArgument(
                f"{name} must be a mapping or a list of pairs of single values, got {pair!r}",
                "For a DataFrame, pass frame.itertuples(index=False).",
            )
    return [
        (label(item), None if is_null(other) else label(other))
        for item, other in pairs
        if not is_null(item)
    ]


def _is_single(value: Any) -> bool:
    return isinstance(value, str) or not hasattr(value, "__len__")
