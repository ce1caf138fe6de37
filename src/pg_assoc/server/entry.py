"""Where _assoc_python arrives: checks the arguments, and runs the function that they are for."""

import gc
import json
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from importlib import import_module
from typing import Any

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.kernels.memory import return_memory_to_system
from pg_assoc.options import OPTIONS, SIGNATURES
from pg_assoc.server import streams
from pg_assoc.server.call import Call, Chunk
from pg_assoc.server.errors import as_problem
from pg_assoc.server.help import help_text

Handler = Callable[[Call, dict[str, Any]], Iterable[Chunk]]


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
        problem = as_problem(error)
    if problem:
        gc.collect()  # A traceback's frames hold the arrays.
    return_memory_to_system()
    if problem:
        yield problem, None, None


def _chunks(function: str, given: dict[str, Any], schema: str) -> Iterator[Chunk]:
    if function == "help":
        yield [help_text(given["message"])]
        return
    options = SIGNATURES[function].checked({name: _typed(name, given[name]) for name in given})
    # Each function has a module of its own name, which is imported only when it is called.
    handler: Handler = import_module(f"pg_assoc.server.functions.{function}").run
    this_call = Call(schema, options.get("verbose", False))
    yield from handler(this_call, options)
    this_call.finish()


def _typed(name: str, value: Any) -> Any:
    """JSON has NaN and Infinity as strings, and whole numbers as integers."""
    sql_type = OPTIONS[name].sql_type
    if value is None:
        return None
    if sql_type == "text[]" and any(isinstance(element, list) for element in value):
        raise BadArgument(f"{name} must be an array of one dimension", OPTIONS[name].hint)
    return {"float8": float, "numeric": Decimal}.get(sql_type, lambda same: same)(value)
