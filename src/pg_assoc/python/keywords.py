"""This module defines the types of the public keywords, and the error for an unknown keyword."""

import inspect
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from difflib import get_close_matches
from functools import wraps
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypeVar, cast

from pg_assoc.core.errors import BadArgument


class Frame(Protocol):
    """A `Frame` is any table that exports an Arrow stream: pandas, polars, Arrow or DuckDB."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        """Return the table's rows as an Arrow C stream."""


Algorithm: TypeAlias = Literal[
    "auto",
    "apriori",
    "hashtree",
    "fpgrowth",
    "eclat",
    "treeprojection",
    "partition",
    "sampling",
    "dic",
]
OrderBy: TypeAlias = Literal["leverage", "support", "confidence", "lift"]
Kind: TypeAlias = Literal["frequent", "closed", "maximal"]
Layout: TypeAlias = Literal["rows", "baskets", "one-hot", "attributes"]
ColumnName: TypeAlias = Hashable
ColumnNames: TypeAlias = Hashable | Sequence[Hashable]
ItemList: TypeAlias = Iterable[Any]
# A string names a table or view, and is allowed only if the baskets came from a database.
ItemPairs: TypeAlias = Mapping[Any, Any] | Iterable[Any] | Frame | str
Names: TypeAlias = Mapping[Any, Any] | Frame | str | PathLike[str]
Amount: TypeAlias = float | Decimal
Span: TypeAlias = str | float | timedelta

Function = TypeVar("Function", bound=Callable[..., Any])
_GIVEN_WHEN_READ = ("group_cols", "time_col", "value_col", "customer_col")


class UnknownKeyword(BadArgument, TypeError):
    """This error is raised when a function is passed a keyword that it does not take."""


def public(function: Function) -> Function:
    """Wrap a function so that an unknown keyword raises an error that suggests the right one."""
    known = [name for name in inspect.signature(function).parameters if name != "self"]

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        for name in keywords:
            if name not in known:
                raise UnknownKeyword(
                    f"{function.__name__} has no option {name}", _advice(name, known)
                )
        return function(*arguments, **keywords)

    return cast(Function, checked)


def _advice(name: str, known: list[str]) -> str:
    if name in _GIVEN_WHEN_READ:
        return "Give it when the baskets are read."
    if alike := get_close_matches(name, known, 1):
        return f"Did you mean {alike[0]}?"
    return f"Choose from {', '.join(known)}."


def given(variables: Mapping[str, Any]) -> dict[str, Any]:
    """Return a method's arguments by name, without `self`.

    Pass `locals()` from the method's first statement, before any other variable is set.
    """
    return {name: value for name, value in variables.items() if name != "self"}
