"""This module writes the query that turns a table with a column for each item into baskets."""

from collections.abc import Callable, Sequence

from pg_assoc.core.errors import AssocError
from pg_assoc.postgres import numbers
from pg_assoc.postgres.names import Column
from pg_assoc.postgres.reading.ids import BasketIds, id_columns
from pg_assoc.postgres.reading.input import input_relation
from pg_assoc.postgres.session import Session, literal
from pg_assoc.postgres.types import BOOLEAN, FLOATS, INTEGER_WIDTHS, NUMERIC, TEXT
from pg_assoc.postgres.wide import attributes
from pg_assoc.workflows.functions.assoc_one_hot import NO, YES, not_one_hot
from pg_assoc.workflows.source import Options

Raising = Callable[[AssocError], str]


def query(options: Options, session: Session, raising: Raising) -> str:
    """Return the query for assoc_one_hot, which gives each row's id and its array of items.

    `raising` turns an error into an SQL expression of type text that fails with that error.
    """
    relation = input_relation(options, session)
    ids = BasketIds(id_columns(relation, options["tid_col"]), session)
    items = items_array(attributes.item_columns(relation, options["columns"], ids.columns), raising)
    return f"SELECT {ids.label_in_sql()}, {items} FROM {relation.source}"


def items_array(
    columns: Sequence[Column], raising: Raising, words: Sequence[str] = ("tid_col", "columns")
) -> str:
    """Return an SQL expression for the array of the names of the columns that are true in a row.

    `words` are the terms for an error's hint, such as the names of the id and columns arguments.
    """
    listed = ", ".join(f"CASE {_branches(column, raising, words)} END" for column in columns)
    return f"pg_catalog.array_remove(ARRAY[{listed}]::{TEXT}[], NULL)"


def _branches(column: Column, raising: Raising, words: Sequence[str]) -> str:
    """Return the WHEN clauses that give a column's name if its cell counts as true."""
    value, type, name = column.sql, column.type, literal(column.name)
    if type.name == BOOLEAN:
        return f"WHEN {value} THEN {name}"
    if type.name in INTEGER_WIDTHS:
        return f"WHEN {value} OPERATOR(pg_catalog.>) 0 THEN {name}"
    if numbers.is_number(column):
        value = value if type.name in FLOATS else f"{value}::{NUMERIC}"
        # PostgreSQL puts NaN above every number.
        is_number = f"{value} OPERATOR(pg_catalog.<>) 'NaN'"
        return f"WHEN {value} OPERATOR(pg_catalog.>) 0 AND {is_number} THEN {name}"
    if column.element or not (type.collate or type.is_enum or type.name == 'pg_catalog."bit"'):
        raise not_one_hot(column.name, f"has type {column.declared}", *words)
    says = f'{value}::{TEXT} COLLATE pg_catalog."C" OPERATOR(pg_catalog.~*)'
    unclear = raising(not_one_hot(column.name, "holds some text", *words))
    return f"WHEN {says} {literal(YES)} THEN {name} WHEN NOT {says} {literal(NO)} THEN {unclear}"
