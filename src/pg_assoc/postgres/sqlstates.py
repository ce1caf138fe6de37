"""This module names the SQLSTATE codes that we use, and gives one to each of our own errors."""

from collections.abc import Iterator
from contextlib import contextmanager

from pg_assoc.core.errors import AssocError, BadArgument, LimitExceeded, NoRecord
from pg_assoc.postgres.session import QueryFailed

BAD_ARGUMENT = "22023"
UNIQUE_VIOLATION = "23505"
READ_ONLY = "25006"
NO_SCHEMA = "3F000"
SERIALIZATION_FAILURE = "40001"
NO_RIGHT = "42501"
NO_COLUMN = "42703"
TYPE_MISMATCH = "42804"
WRONG_KIND = "42809"
NO_FUNCTION = "42883"
NO_TABLE = "42P01"
NAME_TAKEN = "42P07"
LIMIT = "54000"
NO_RECORD = "55000"
# This prefix marks errors about a bad value, such as a text that is not a valid interval.
DATA_EXCEPTIONS = "22"
# This prefix marks errors about a name that is missing, or that the caller has no right to use.
ACCESS_ERRORS = "42"
# Opening a cursor raises one of these if its text writes, is not valid SQL, or is several
# statements.
NOT_A_PLAIN_QUERY = ("0A000", "42601", "42P11")


class SqlError(BadArgument):
    """This error reports a bad argument under a specific SQLSTATE, such as "no such table"."""

    def __init__(self, sqlstate: str, message: str, hint: str, detail: str | None = None) -> None:
        super().__init__(message, hint, detail)
        self.sqlstate = sqlstate


def sqlstate_of(error: AssocError) -> str:
    if isinstance(error, SqlError):
        return error.sqlstate
    if isinstance(error, NoRecord):
        return NO_RECORD
    return LIMIT if isinstance(error, LimitExceeded) else BAD_ARGUMENT


@contextmanager
def racing_to_write(table: str) -> Iterator[None]:
    """Turn a unique violation inside a `with` block into a serialization failure on `table`.

    Two calls may queue to write the same table. Above READ COMMITTED, the second cannot see the key
    that the first wrote, and so collides with it.
    """
    try:
        yield
    except QueryFailed as error:
        if error.sqlstate != UNIQUE_VIOLATION:
            raise
        raise not_serializable(f"another transaction wrote {table}") from None


def not_serializable(cause: str) -> SqlError:
    """Return a serialization failure, which tells the caller to run the transaction again."""
    message = f"could not serialize access: {cause}"
    return SqlError(SERIALIZATION_FAILURE, message, "Run the transaction again.")
