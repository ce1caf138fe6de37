"""The columns of a wide table, as the functions on one take them."""

from collections.abc import Iterable, Sequence

from pg_assoc.core.errors import BadArgument
from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.reading import equality


def named_columns(relation: Relation, texts: Iterable[str | None], argument: str) -> list[Column]:
    """Each column once."""
    columns = equality.groupable_columns(relation, texts, argument)
    if not columns:
        raise BadArgument(f"{argument} comes to no column", "Name at least one column.")
    return list(dict.fromkeys(columns))


def item_columns(
    relation: Relation, named: Iterable[str | None] | None, keys: Sequence[Column]
) -> list[Column]:
    """Those named, or else all but the keys."""
    if named is None:
        named = [column.sql for column in relation.columns if column not in keys]
    return named_columns(relation, named, "columns")
