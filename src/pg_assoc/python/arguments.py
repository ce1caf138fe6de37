"""Checks the options of a Python call, and turns its items into labels."""

import warnings
from collections.abc import Mapping
from typing import Any

from pg_assoc.api import assoc_mine, limits
from pg_assoc.api.options import INPUT
from pg_assoc.api.source import BasketsByGroup, Input, Options
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.baskets.loading import ONE_GROUP
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.question import ITEM_OPTIONS, names_given
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames.columns import values_of
from pg_assoc.frames.labels import is_null, label
from pg_assoc.frames.named_items import items_of


class PythonBudget(Budget):
    def __init__(
        self, memory_limit: str | None, max_rules: int | None, threads: int | None
    ) -> None:
        super().__init__(
            limits.memory_limit(memory_limit), limits.max_rules(max_rules), limits.threads(threads)
        )

    def tell(self, message: str) -> None:
        warnings.warn(message, stacklevel=2)

    def warn(self, message: str, hint: str) -> None:
        self.tell(f"{message}. {hint}")


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    options = assoc_mine.FUNCTION.without(*INPUT, "input_query", "verbose").checked(given)
    for name in ITEM_OPTIONS:
        if isinstance(options[name], str):
            raise BadArgument(f"{name} must be a list, got {options[name]!r}", "Put it in a list.")
        if options[name] is not None:
            options[name] = [label(item) for item in values_of(options[name]) if not is_null(item)]
    for name in ("taxonomy", "item_values"):
        if options[name] is not None:
            options[name] = _labelled_pairs(name, options[name])
    return options


def catalog_of(seen: Strings, kind: type, options: Options, budget: Budget) -> Catalog:
    """`kind` is the type of the values whose labels were `seen`."""
    names = names_given(options, options["taxonomy"] or (), options["item_values"] or ())
    return Catalog.of(items_of(seen, kind, names, budget), budget, options["taxonomy"])


def input_of(rows: BasketsByGroup, catalog: Catalog, options: Options, budget: Budget) -> Input:
    return Input(
        rows, catalog, budget, options["taxonomy"], options["item_values"], ONE_GROUP, [()]
    )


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
