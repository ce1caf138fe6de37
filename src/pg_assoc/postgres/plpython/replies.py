"""A result on its way from Python into SQL: chunks of rows, with an array literal for each column.

Both ends are here: what Python writes, and the SQL that reads it.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from pg_assoc.api.results import Batch, Column, EventLists, TextLists, Texts
from pg_assoc.core.errors import AssocError
from pg_assoc.core.runtime.arrays import Longs, starts_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import array_text
from pg_assoc.postgres.plpython import json_text
from pg_assoc.postgres.session import QueryFailed
from pg_assoc.postgres.sqlstates import sqlstate_of

Chunk = list[str | None]


def chunks(batches: Iterable[Batch], types: Mapping[str, str], budget: Budget) -> Iterator[Chunk]:
    for batch in batches:
        with budget.step("writing"):
            columns = [_as_sent(batch[name], type, budget) for name, type in types.items()]
            for run in array_text.chunks(sum(map(_sizes, columns)), budget):  # type: ignore[arg-type]
                yield [_literal(column, run, budget).decode() for column in columns]


def select_list(columns: Mapping[str, str], schema: str) -> list[str]:
    """An expression for each column, over a row `chunk`."""
    expressions = []
    for place, type in enumerate(columns.values(), 1):
        sent_as = f"{schema}._assoc_side" if type == "text[]" else f"pg_catalog.{type}"
        value = f"pg_catalog.unnest(chunk[{place}]::{sent_as}[])"
        expressions.append(f"{value}::pg_catalog.{type}")
    return expressions


def as_problem(error: Exception) -> str:
    """What _assoc_raise takes. PostgreSQL's own errors keep their code and their words."""
    sqlstate, message, detail, hint = "XX000", f"internal error in pg_assoc: {error!r}", None, None
    if isinstance(error, AssocError | QueryFailed):
        sqlstate = sqlstate_of(error) if isinstance(error, AssocError) else error.sqlstate
        message, detail, hint = error.message, error.detail, error.hint
    elif isinstance(error, MemoryError):
        sqlstate, message, hint = "53200", "out of memory", "Lower pg_assoc.memory_limit."
    # Unescaped, since a database that is not in UTF-8 may refuse a \u escape.
    problem = {"sqlstate": sqlstate, "message": message, "detail": detail, "hint": hint}
    return json.dumps(problem, ensure_ascii=False)


def _as_sent(column: Column, type: str, budget: Budget) -> Column:
    if isinstance(column, EventLists):
        return json_text.of_events(column, budget)
    if isinstance(column, TextLists) and type == "jsonb":
        return json_text.of_members(column, budget)
    return column


def _sizes(column: Column) -> Longs:
    if isinstance(column, Texts):
        return array_text.sizes_of(*column)
    if isinstance(column, TextLists):
        reached = starts_of(array_text.sizes_of(column.strings, column.lists.entries), np.int64)
        sizes: Longs = np.diff(reached[column.lists.starts - column.lists.starts[0]])
        return sizes
    return np.full(len(column), 16)


def _literal(column: Any, run: slice, budget: Budget) -> bytes:
    if isinstance(column, Texts):
        return array_text.of_texts(column.strings, column.indexes[run], budget)
    if isinstance(column, TextLists):
        return array_text.of_lists(column.strings, column.lists.slice(run.start, run.stop), budget)
    if isinstance(column, list):
        return b"{%b}" % ",".join("NULL" if n is None else repr(n) for n in column[run]).encode()
    return array_text.of_numbers(column[run], budget)
