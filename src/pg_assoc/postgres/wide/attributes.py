"""This module resolves the arguments that name the columns of a wide table."""

from collections.abc import Iterable, Sequence

from pg_assoc.core.errors import BadArgument
from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.reading import equality


def named_columns(relation: Relation, texts: Iterable[str | None], argument: str) -> list[Column]:
    """Return the relation's columns that an argument names, each once. Raise if there are none."""
    columns = equality.groupable_columns(relation, texts, argument)
    if not columns:
        raise BadArgument(f"{argument} comes to no column", "Name at least one column.")
    return list(dict.fromkeys(columns))


def item_columns(
    relation: Relation, named: Iterable[str | None] | None, keys: Sequence[Column]
) -> list[Column]:
    """Return the columns to make items from: the `named` ones, or by default all but the `keys`."""
    if named is None:
        named = [column.sql for column in relation.columns if column not in keys]
    return named_columns(relation, named, "columns")
