"""Association-rule mining inside PostgreSQL, and on any database, frame or file."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pg_assoc.core.errors import BadArgument, LimitExceeded
    from pg_assoc.python.baskets import Baskets
    from pg_assoc.python.database import Database, connect
    from pg_assoc.python.files import read
    from pg_assoc.python.reading import baskets, mine
    from pg_assoc.python.result import Result
    from pg_assoc.python.rules import Rules

__all__ = [
    "BadArgument",
    "Baskets",
    "Database",
    "LimitExceeded",
    "Result",
    "Rules",
    "baskets",
    "connect",
    "mine",
    "read",
]
_MODULES = {
    **dict.fromkeys(("BadArgument", "LimitExceeded"), "core.errors"),
    **dict.fromkeys(("Database", "connect"), "python.database"),
    **dict.fromkeys(("baskets", "mine"), "python.reading"),
    "read": "python.files",
    **{"Baskets": "python.baskets", "Result": "python.result", "Rules": "python.rules"},
}


def __getattr__(name: str) -> Any:
    # The command and the server import this package too, and should not wait for Arrow.
    if name not in _MODULES:
        raise AttributeError(f"module 'pg_assoc' has no attribute {name!r}")
    return getattr(import_module(f"pg_assoc.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
