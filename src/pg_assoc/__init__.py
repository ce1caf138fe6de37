"""pg_assoc mines association rules inside PostgreSQL, and from any database, frame or file.

Read baskets with `baskets`, `read` or `connect`, and then mine them with their methods:

>>> import pg_assoc
>>> rules = pg_assoc.baskets([["tea", "jam"], ["tea", "jam"], ["tea"], ["egg"]]).rules(0.5)
>>> rules.recommend(["jam"]).item.tolist()
['tea']
"""

import importlib as _importlib
import typing as _typing

__all__ = [
    "BadArgument",
    "Baskets",
    "Database",
    "LimitExceeded",
    "Result",
    "Rules",
    "baskets",
    "connect",
    "load",
    "mine",
    "read",
]

if _typing.TYPE_CHECKING:
    from pg_assoc.core.errors import BadArgument, LimitExceeded
    from pg_assoc.python.baskets import Baskets
    from pg_assoc.python.database import Database, connect
    from pg_assoc.python.files import load, read
    from pg_assoc.python.reading import baskets, mine
    from pg_assoc.python.result import Result
    from pg_assoc.python.rules import Rules
else:
    # The public names are imported on first use, because the command and the server import this
    # package too, and should not wait for Arrow to load. A type checker must not see this branch,
    # or it would accept any name.
    _MODULES = {
        "pg_assoc.core.errors": ("BadArgument", "LimitExceeded"),
        "pg_assoc.python.baskets": ("Baskets",),
        "pg_assoc.python.database": ("Database", "connect"),
        "pg_assoc.python.files": ("load", "read"),
        "pg_assoc.python.reading": ("baskets", "mine"),
        "pg_assoc.python.result": ("Result",),
        "pg_assoc.python.rules": ("Rules",),
    }

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(_importlib.import_module(module), name)
        raise AttributeError(f"module 'pg_assoc' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
