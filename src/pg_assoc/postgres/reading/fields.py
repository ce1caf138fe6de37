"""This module describes the fields that a scan reads from each row, and builds their query."""

from collections.abc import Sequence
from typing import NamedTuple

from pg_assoc.postgres.session import Session
from pg_assoc.postgres.types import FIXED_WIDTHS, FLOAT, TEXT

# A value is copied about this often on its way from the table into a result.
_COPIES = 8


class Field(NamedTuple):
    """A field is an SQL expression that a scan reads from each row of a relation.

    The field's `type` is text, bytea or a type of fixed width. A row in which any field is NULL is
    dropped.

    A field that `is_array` gives a row for each of its elements. A field that `has_window` uses a
    window function. A field that `is_costly` is computed once for each row, and not again for each
    test of its value.

    Text arrives as UTF-8. A field that `is_raw` stays in the database's encoding, because
    converting it could make two different values equal.
    """

    expression: str
    type: str = TEXT
    is_array: bool = False
    has_window: bool = False
    is_costly: bool = False
    is_raw: bool = False

    @property
    def width(self) -> int | None:
        """Return the bytes in each value of the field, or None if their number varies."""
        return 8 if self.type == FLOAT else FIXED_WIDTHS.get(self.type)


def select(fields: Sequence[Field], source: str, condition: str) -> str:
    """Return a query whose columns are the fields, named f0, f1 and so on."""
    named = {f"f{number}": field for number, field in enumerate(fields)}
    listed = (
        f"({field.expression})::{field.type}{'[]' if field.is_array else ''} AS {name}"
        for name, field in named.items()
    )
    query = f"SELECT {', '.join(listed)} FROM {source}{f' WHERE {condition}' if condition else ''}"
    if not any(field.is_array for field in fields):
        return query
    # In one query, Citus would unnest before it numbers the rows.
    unnested = (f"pg_catalog.unnest({n}) AS {n}" if f.is_array else n for n, f in named.items())
    return f"SELECT {', '.join(unnested)} FROM ({query}) AS arrays"


def widest_allowed(session: Session) -> int:
    """Return the most bytes that one value of a scan may take, given the call's memory limit."""
    return min(int(session.budget.memory.limit) // _COPIES, 2**30)
