"""Association-rule mining inside PostgreSQL."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pg_assoc.python.mine import mine

__all__ = ["mine"]


def __getattr__(name: str) -> Any:
    # The command and the server import this package too, and should not wait for NumPy.
    if name != "mine":
        raise AttributeError(f"module 'pg_assoc' has no attribute {name!r}")
    from pg_assoc.python.mine import mine

    return mine
