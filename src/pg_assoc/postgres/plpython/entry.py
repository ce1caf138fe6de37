"""Where _assoc_python arrives: checks the arguments, and runs the function that they are for."""

import gc
import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from pg_assoc.api.assoc_mine import FoundRules
from pg_assoc.api.declaration import declared
from pg_assoc.api.options import OPTIONS
from pg_assoc.core.errors import AssocError, BadArgument
from pg_assoc.core.runtime._memory import return_memory_to_system
from pg_assoc.postgres import dispatch
from pg_assoc.postgres.plpython import replies, streams
from pg_assoc.postgres.plpython.backend import Backend
from pg_assoc.postgres.plpython.replies import Chunk
from pg_assoc.postgres.plpython.rule_chunks import rule_chunks
from pg_assoc.postgres.plpython.usage import help_text
from pg_assoc.postgres.session import literal


def call(function: str, arguments: str, schema: str) -> Iterator[tuple[Any, ...]]:
    """Rows of type _assoc_chunk."""
    if function == "stream":
        yield from streams.current()
        return
    problem = None
    try:
        for chunk in _chunks(function, json.loads(arguments, parse_float=Decimal), schema):
            yield None, chunk, None
    except Exception as error:  # A cancel too: _assoc_raise raises it again.
        problem = replies.as_problem(error)
    if problem:
        gc.collect()  # A traceback's frames hold the arrays.
    return_memory_to_system()
    if problem:
        yield problem, None, None


def _chunks(name: str, given: dict[str, Any], schema: str) -> Iterator[Chunk]:
    if name == "help":
        yield [help_text(given["message"])]
        return
    function = declared(name)
    options = function.checked({argument: _typed(argument, given[argument]) for argument in given})
    session = Backend(schema, options.get("verbose", False))
    if name in dispatch.MADE_IN_SQL:
        yield [dispatch.query_of(name, options, session, lambda error: _raising(error, schema))]
    elif isinstance(result := dispatch.run(name, options, session), FoundRules):
        with session.budget.step("writing"):
            yield from rule_chunks(result, session.budget)
    else:
        yield from replies.chunks(result, function.columns, session.budget)
    session.finish()


def _raising(error: AssocError, schema: str) -> str:
    return f"{schema}._assoc_raise({literal(replies.as_problem(error))})::pg_catalog.text"


def _typed(name: str, value: Any) -> Any:
    """JSON has NaN and Infinity as strings, and whole numbers as integers."""
    sql_type = OPTIONS[name].sql_type
    if value is None:
        return None
    if isinstance(value, list) and any(isinstance(element, list) for element in value):
        raise BadArgument(f"{name} must be an array of one dimension", OPTIONS[name].hint)
    kinds = {"float8": float, "interval": float, "numeric": Decimal}
    return kinds.get(sql_type, lambda same: same)(value)
