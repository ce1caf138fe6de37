"""These functions recognize columns of any numeric type, and cast them to `numeric` in SQL."""

from pg_assoc.core.errors import BadArgument
from pg_assoc.postgres.names import Column
from pg_assoc.postgres.types import FLOATS, INTEGER_WIDTHS, MONEY, NUMERIC

_NUMBERS = {*INTEGER_WIDTHS, *FLOATS, NUMERIC, MONEY}


def require_number(column: Column, argument: str, alternative: str = "") -> None:
    """Raise an error unless the column holds numbers. `alternative` extends the error's hint."""
    if not is_number(column):
        raise BadArgument(
            f'{argument}: column "{column.name}" has type {column.declared}, which is no number',
            f"Cast it to numeric in a view{alternative}.",
        )


def is_number(column: Column) -> bool:
    return column.type.name in _NUMBERS


def as_numeric(column: Column) -> str:
    """Return SQL that casts a column of numbers to `numeric`.

    A float goes through its text, because the direct cast would keep only 15 digits.
    """
    through = "::pg_catalog.text" if column.type.name in FLOATS else ""
    return f"{column.sql}{through}::{NUMERIC}"
