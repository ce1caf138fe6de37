"""Errors as the data that _assoc_raise takes."""

import json

import plpy

from pg_assoc.core.errors import AssocError, LimitExceeded

BAD_ARGUMENT = "22023"
READ_ONLY = "25006"
NO_SCHEMA = "3F000"
SERIALIZATION_FAILURE = "40001"
NO_RIGHT = "42501"
NO_COLUMN = "42703"
NO_TABLE = "42P01"
FOREIGN_TABLE = "42P07"
LIMIT = "54000"
NO_RECORD = "55000"


class SqlError(AssocError):
    def __init__(self, sqlstate: str, message: str, hint: str, detail: str | None = None) -> None:
        super().__init__(message, hint, detail)
        self.sqlstate = sqlstate


def not_serializable(cause: str) -> SqlError:
    message = f"could not serialize access: {cause}"
    return SqlError(SERIALIZATION_FAILURE, message, "Run the transaction again.")


def as_problem(error: Exception) -> str:
    """PostgreSQL's own errors, a cancel among them, keep their code and their words."""
    message, detail, hint = f"internal error in pg_assoc: {error!r}", None, None
    if isinstance(error, plpy.SPIError):
        sqlstate, message = getattr(error, "sqlstate", "XX000"), str(error)
        _, detail, hint, *_ = getattr(error, "spidata", (None, None, None))
    elif isinstance(error, AssocError):
        default = LIMIT if isinstance(error, LimitExceeded) else BAD_ARGUMENT
        sqlstate = getattr(error, "sqlstate", default)
        message, detail, hint = error.message, error.detail, error.hint
    elif isinstance(error, MemoryError):
        sqlstate, message, hint = "53200", "out of memory", "Lower pg_assoc.memory_limit."
    else:
        sqlstate = "XX000"
    # Unescaped, since a database that is not in UTF-8 may refuse a \u escape.
    problem = {"sqlstate": sqlstate, "message": message, "detail": detail, "hint": hint}
    return json.dumps(problem, ensure_ascii=False)
