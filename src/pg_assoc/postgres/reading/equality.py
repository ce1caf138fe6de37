"""This module checks that PostgreSQL can group or sort a column, and has it rank the values."""

from collections.abc import Iterable, Sequence

from pg_assoc.core.errors import BadArgument
from pg_assoc.postgres import sqlstates
from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.session import QueryFailed, Session, literal
from pg_assoc.postgres.types import Type
from pg_assoc.workflows.source import Group


def require_groupable(column: Column, type: Type, argument: str, session: Session) -> None:
    """Raise an error unless GROUP BY can compare `type`, the type of the column or its elements."""
    if not type.has_one_spelling:
        _require("GROUP BY", column, type, argument, session)


def require_ordered(column: Column, argument: str, session: Session) -> None:
    _require("ORDER BY", column, column.type, argument, session)


def _require(clause: str, column: Column, type: Type, argument: str, session: Session) -> None:
    try:
        with session.recoverable():
            session.query(f"SELECT NULL::{type.sql} AS value {clause} 1")
    except QueryFailed as error:
        if error.sqlstate != sqlstates.NO_FUNCTION:
            raise
        raise BadArgument(
            f'{argument}: column "{column.name}" has type {column.declared},'
            f" which {clause} cannot compare",
            "Cast it in a view, to text or jsonb for instance.",
        ) from None


def groupable_columns(
    relation: Relation, texts: Iterable[str | None], argument: str
) -> list[Column]:
    """Return the columns that `texts` name, after checking that GROUP BY can compare each."""
    columns = []
    for text in texts:
        if text is None:
            raise BadArgument(f"{argument} holds a NULL", "Name a column in each element.")
        columns.append(relation.column(text, argument))
        require_groupable(columns[-1], columns[-1].type, argument, relation.session)
    return columns


def ranks(columns: Sequence[Column], rows: Sequence[Group], session: Session) -> list[int]:
    """Return each row's rank when PostgreSQL sorts the rows as values of the given columns.

    A row holds the text of a value for each column. Ranks count from 0 with no gaps, and equal rows
    share a rank.
    """
    if not (columns and rows):
        return [0] * len(rows)
    types = [column.type for column in columns]
    names = [f"c{number}" for number in range(len(types))]
    arrays = ", ".join(f"pg_catalog.unnest(${number + 1})" for number in range(len(types)))
    order = ", ".join(map(_sort_key, names, types))
    query = f"""
        SELECT pg_catalog.array_agg(rank ORDER BY place) AS ranks FROM (
            SELECT place, pg_catalog.dense_rank() OVER (ORDER BY {order}) AS rank
            FROM ROWS FROM ({arrays}) WITH ORDINALITY AS given ({", ".join(names)}, place)
        ) AS ranked"""
    (found,) = session.query(query, *map(list, zip(*rows, strict=True)))
    return [rank - 1 for rank in found["ranks"]]


def _sort_key(spelling: str, type: Type) -> str:
    """Return the ORDER BY keys that sort the text expression `spelling` as a value of the type."""
    if type.sql == type.name:
        return f"{spelling}::{type.name}{type.collate}"
    # The caller may not name this enum, but the catalog shows its order to anyone.
    name = "pg_catalog.format('%s.%I', typnamespace::pg_catalog.regnamespace, typname)"
    labels = f"""ARRAY(
        SELECT enumlabel::pg_catalog.text
        FROM pg_catalog.pg_enum JOIN pg_catalog.pg_type t ON pg_catalog.oideq(t.oid, enumtypid)
        WHERE pg_catalog.texteq({name}, {literal(type.name)}) ORDER BY enumsortorder)"""
    return f"pg_catalog.array_position({labels}, {spelling}), {spelling}"
