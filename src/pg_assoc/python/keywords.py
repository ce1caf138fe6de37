"""The types of the public functions' keywords, and the error for a keyword that they lack."""

import inspect
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from difflib import get_close_matches
from functools import wraps
from typing import Any, Literal, Protocol, TypeAlias, TypeVar, cast

from pg_assoc.core.errors import BadArgument


class Frame(Protocol):
    """A table of pandas, polars, Arrow or DuckDB."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        """Return the rows as a stream of Arrow's."""


Algorithm: TypeAlias = Literal[
    "auto", "apriori", "fpgrowth", "eclat", "treeprojection", "partition", "sampling", "dic"
]
OrderBy: TypeAlias = Literal["leverage", "support", "confidence", "lift"]
Kind: TypeAlias = Literal["frequent", "closed", "maximal"]
Layout: TypeAlias = Literal["rows", "baskets", "one-hot", "attributes"]
ColumnName: TypeAlias = Hashable
ColumnNames: TypeAlias = Hashable | Sequence[Hashable]
ItemList: TypeAlias = Iterable[Any]
# Text names a table or view, which is only for baskets from a database.
ItemPairs: TypeAlias = Mapping[Any, Any] | Iterable[Any] | Frame | str
Amount: TypeAlias = float | Decimal
Span: TypeAlias = str | float | timedelta

Function = TypeVar("Function", bound=Callable[..., Any])
_GIVEN_WHEN_READ = ("group_cols", "time_col", "value_col")


class UnknownKeyword(BadArgument, TypeError):
    """A function was passed a keyword that it does not take."""


def public(function: Function) -> Function:
    """Make a function answer an unknown keyword with advice on what was meant."""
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
    """Return a function's arguments, from the `locals()` of its first statement."""
    return {name: value for name, value in variables.items() if name != "self"}
