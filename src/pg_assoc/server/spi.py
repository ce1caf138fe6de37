"""Runs SQL.

The caller's search_path stays in force wherever their data is read or written, so those queries
qualify every name of ours and of pg_catalog's. Catalog queries run `pinned` instead.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import plpy

Row = dict[str, Any]
_TYPES = {str: "text", int: "int8", list: "text[]", bool: "bool"}


def quoted(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


def literal(text: str) -> str:
    return str(plpy.quote_literal(text))


def run(query: str, *values: Any) -> Any:
    """A statement with text, integer, boolean or text[] parameters."""
    if not values:
        return plpy.execute(query)
    return plpy.prepare(query, _types(values)).execute(values)


def ask(query: str, *values: Any) -> Any:
    """As `run`, for a fixed query whose plan is worth keeping."""
    return _plan(query, _types(values)).execute(values)


def value(query: str, *values: Any) -> Any:
    """The one value that a fixed query returns."""
    (result,) = ask(query, *values)[0].values()
    return result


def set_locally(name: str, setting: str) -> None:
    ask("SELECT pg_catalog.set_config($1, $2, true)", name, setting)


def setting(name: str) -> str:
    return str(value("SELECT pg_catalog.current_setting($1, true)", name) or "")


@contextmanager
def pinned() -> Iterator[None]:
    """An error needs no clean-up here: the rollback that follows it restores the path."""
    path = setting("search_path")
    set_locally("search_path", "pg_catalog, pg_temp")
    yield
    set_locally("search_path", path)


def _types(values: tuple[Any, ...]) -> tuple[str, ...]:
    return tuple(f"pg_catalog.{_TYPES[type(each)]}" for each in values)


@lru_cache(maxsize=64)
def _plan(query: str, types: tuple[str, ...]) -> Any:
    return plpy.prepare(query, types)
