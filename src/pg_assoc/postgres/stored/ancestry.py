"""This module reads only the part of a taxonomy that holds the ancestors of one basket's items."""

from collections.abc import Sequence

from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.reading.source import read_pairs, side_columns
from pg_assoc.postgres.types import BIGINT, INTEGER_WIDTHS, TEXT, Type
from pg_assoc.workflows.source import Pairs

_IS = "OPERATOR(pg_catalog.=)"
# All the spellings of one integer, such as 7, 007 and +7, have the same key. The docs give an index
# on it. Two other names may share a key too, which only brings edges that are never followed.
_INTEGER_KEY = "pg_catalog.btrim(pg_catalog.replace({}, '_', ''), E'0+- \\t\\n\\r')"
_AS_BIGINT = f"""CASE WHEN reached.parent OPERATOR(pg_catalog.~) '^ *[-+]?[0-9]{{1,30}} *$' THEN
    CASE WHEN pg_catalog.numeric_le(pg_catalog.abs(reached.parent::numeric), {2**63 - 1})
    THEN reached.parent::{BIGINT} END END"""


def edges_above(items: Sequence[str], taxonomy: Relation, item_type: Type | None) -> Pairs:
    """Return the taxonomy's (item, parent) pairs that lead from `items` to all their ancestors.

    One query reads the pairs, so they show the taxonomy at one moment. Other pairs may be included.
    The whole taxonomy is read if only PostgreSQL can tell which of its names are equal.
    """
    item, parent = side_columns("taxonomy", taxonomy)
    if not _can_be_walked([item, parent], item_type):
        return read_pairs("taxonomy", taxonomy)
    own, reached = f"edge.{item.sql}::{TEXT}", "reached.parent"
    if item.type.name in INTEGER_WIDTHS:
        # The column is compared as a number, so that its own index can serve.
        own, reached = f"edge.{item.sql}", _AS_BIGINT
    elif item_type and not item_type.is_plain_text:
        own, reached = _INTEGER_KEY.format(own), _INTEGER_KEY.format(reached)
    session = taxonomy.session
    rows = session.query(
        f"""
        WITH RECURSIVE reached (item, parent) AS (
            SELECT NULL::{TEXT}, pg_catalog.unnest($1)
            UNION
            SELECT edge.{item.sql}::{TEXT} COLLATE pg_catalog."default",
                edge.{parent.sql}::{TEXT} COLLATE pg_catalog."default"
            FROM reached JOIN {taxonomy.sql} AS edge ON {own} {_IS} {reached}
        )
        SELECT item, parent FROM reached WHERE item IS NOT NULL""",
        list(items),
    )
    return [(row["item"], row["parent"]) for row in session.budget.each(rows)]


def witness_of(categories: Sequence[str], taxonomy: Relation) -> tuple[str, str] | None:
    """Return one (item, parent) pair of the taxonomy whose parent is among the `categories`.

    Return None unless every category has a child in the taxonomy. The categories must be distinct.
    """
    columns = side_columns("taxonomy", taxonomy)
    item, parent = (f'{column.sql}::{TEXT} COLLATE pg_catalog."C"' for column in columns)
    rows = taxonomy.session.query(
        f"""
        SELECT pg_catalog.min({item}) AS item, {parent} AS parent FROM {taxonomy.sql}
        WHERE {parent} {_IS} ANY (SELECT pg_catalog.unnest($1))
            AND {parent} OPERATOR(pg_catalog.<>) {item}
        GROUP BY 2""",
        list(categories),
    )
    return (rows[0]["item"], rows[0]["parent"]) if len(rows) == len(categories) else None


def _can_be_walked(columns: Sequence[Column], item_type: Type | None) -> bool:
    types = [column.type for column in columns] + ([item_type] if item_type else [])
    return all(type.is_plain_text or type.name in INTEGER_WIDTHS for type in types)
