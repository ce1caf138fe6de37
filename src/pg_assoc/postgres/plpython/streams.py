"""Lets one SQL statement pull rows from a Python iterator, through _assoc_python again."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pg_assoc.postgres.plpython.replies import Chunk
from pg_assoc.postgres.session import QueryFailed

# Innermost last: the rows of one stream may come from a query that opens another.
_offered: list[Iterator[tuple[Any, ...]]] = []


def current() -> Iterator[tuple[Any, ...]]:
    return _offered[-1] if _offered else iter(())


@contextmanager
def offering(rows: Iterable[tuple[Chunk, bytes | None]], schema: str) -> Iterator[str]:
    """Yields a subquery with the columns `columns` and `payload`, which holds a row at a time."""
    failures: list[Exception] = []

    def pulled() -> Iterator[tuple[Any, ...]]:
        try:
            for columns, payload in rows:
                yield None, columns, payload
        except Exception as failure:
            failures.append(failure)
            raise

    _offered.append(pulled())
    try:
        yield f"""(
            SELECT (chunk).columns, (chunk).payload
            FROM (SELECT {schema}._assoc_python('stream', '{{}}') AS chunk) AS pulled OFFSET 0
        )"""
    except QueryFailed:
        # On its way through PostgreSQL the failure has lost its type and gained a traceback.
        if failures:
            raise failures.pop() from None
        raise
    finally:
        _offered.pop()
