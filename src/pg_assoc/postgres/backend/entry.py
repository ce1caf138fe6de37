"""Every SQL function enters Python here, where its arguments are checked and it is run."""

import gc
import json
import time
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from typing import Any

from pg_assoc.core.errors import AssocError, BadArgument
from pg_assoc.core.runtime._memory import return_memory_to_system, share_heap_among_threads
from pg_assoc.postgres.backend import dispatch, rows
from pg_assoc.postgres.backend.session import Backend
from pg_assoc.postgres.backend.usage import help_text
from pg_assoc.postgres.session import QueryFailed, literal
from pg_assoc.postgres.sqlstates import sqlstate_of
from pg_assoc.workflows.functions import MADE_IN_SQL, declared
from pg_assoc.workflows.options import OPTIONS

# A call of fewer seconds cannot have touched much memory, and the next call would take that again.
_TOO_SHORT_TO_TRIM = 0.003


def call(function: str, arguments: str, schema: str) -> Iterator[tuple[str | None, str | None]]:
    """Run a SQL function, and yield a pair (answer, None) for each part of its result.

    An answer is usually the name of a cursor that holds some rows of the result. After an error,
    the last pair is (None, the error as JSON), and SQL then raises that error.
    """
    problem = None
    began = time.perf_counter()
    share_heap_among_threads()
    try:
        for answer in _answers(function, json.loads(arguments, parse_float=Decimal), schema):
            yield answer, None
    except Exception as error:  # A cancel too: _assoc_raise raises it again.
        problem = as_problem(error)
    if problem:
        gc.collect()  # A traceback's frames hold the arrays.
    if time.perf_counter() - began > _TOO_SHORT_TO_TRIM:
        return_memory_to_system()
    if problem:
        yield None, problem


def as_problem(error: Exception) -> str:
    """Return an error as JSON, for the SQL function _assoc_raise to raise.

    An error from PostgreSQL itself keeps its SQLSTATE, message, detail and hint.
    """
    sqlstate, message, detail, hint = "XX000", f"internal error in pg_assoc: {error!r}", None, None
    if isinstance(error, AssocError | QueryFailed):
        sqlstate = sqlstate_of(error) if isinstance(error, AssocError) else error.sqlstate
        message, detail, hint = error.message, error.detail, error.hint
    elif isinstance(error, MemoryError):
        sqlstate, message, hint = "53200", "out of memory", "Lower pg_assoc.memory_limit."
    # Unescaped, since a database that is not in UTF-8 may refuse a \u escape.
    problem = {"sqlstate": sqlstate, "message": message, "detail": detail, "hint": hint}
    return json.dumps(problem, ensure_ascii=False)


def _answers(name: str, given: dict[str, Any], schema: str) -> Iterator[str]:
    if name == "help":
        yield help_text(given["message"])
    elif name == "rows to insert":
        # The INSERT of `rows.insert` comes back here for its rows.
        yield from rows.inserting[-1] if rows.inserting else ()
    else:
        function = declared(name)
        options = function.checked({each: _typed(each, given[each]) for each in given})
        with Backend(schema, options.get("verbose", False)) as session:
            if name in MADE_IN_SQL:
                yield dispatch.query_of(name, options, session, partial(_raising, schema=schema))
                return
            batches = dispatch.run(name, options, session)
            columns = ([batch[column] for column in function.columns] for batch in batches)
            yield from rows.filled_cursors(columns, f"{schema}.{function.row_type}", session)


def _raising(error: AssocError, schema: str) -> str:
    return f"{schema}._assoc_raise({literal(as_problem(error))})::pg_catalog.text"


def _typed(name: str, value: Any) -> Any:
    """Convert an argument from JSON to its declared type.

    JSON has NaN and Infinity as strings, and whole numbers as integers.
    """
    sql_type = OPTIONS[name].sql_type
    if value is None:
        return None
    if isinstance(value, list) and any(isinstance(element, list) for element in value):
        raise BadArgument(f"{name} must be an array of one dimension", OPTIONS[name].hint)
    kinds = {"float8": float, "interval": float, "numeric": Decimal}
    return kinds.get(sql_type, lambda same: same)(value)
