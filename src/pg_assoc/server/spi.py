"""Runs SQL.

The caller's search_path stays in force wherever their data is read or written, so those queries
qualify every name of ours and of pg_catalog's. Catalog queries run `pinned` instead.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import plpy

Row = dict[str, Any]
_TYPES = {str: "text", int: "int8", list: "text[]", bool: "bool", bytes: "bytea"}
_QUOTED = re.compile(r"""(?:'[^']*')+|(?:"[^"]*")+""")


def quoted(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


def literal(text: str) -> str:
    """Not plpy.quote_literal, which garbles text in a database that is not in UTF-8."""
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def run(query: str, *values: Any) -> Any:
    """A statement with text, integer, boolean, bytea or text[] parameters."""
    if not values:
        return plpy.execute(_sendable(query))
    return plpy.prepare(_sendable(query), _types(values)).execute(values)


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


def _sendable(query: str) -> str:
    """plpy converts parameters to the database's encoding, but sends a query's text as UTF-8."""
    if query.isascii() or setting("server_encoding") in ("UTF8", "SQL_ASCII"):
        return query
    return _QUOTED.sub(lambda found: _in_ascii(found[0]), query)


def _in_ascii(token: str) -> str:
    """The token comes from `literal` or `quoted`."""
    if token.isascii():
        return token
    if token.startswith("'"):
        return "".join(c if c.isascii() else f"\\U{ord(c):08x}" for c in token)
    return "U&" + "".join(c if c.isascii() and c != "\\" else f"\\+{ord(c):06x}" for c in token)


def _types(values: tuple[Any, ...]) -> tuple[str, ...]:
    return tuple(f"pg_catalog.{_TYPES[type(each)]}" for each in values)


@lru_cache(maxsize=64)
def _plan(query: str, types: tuple[str, ...]) -> Any:
    return plpy.prepare(_sendable(query), types)
