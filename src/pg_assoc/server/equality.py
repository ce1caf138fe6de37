"""Equality as GROUP BY sees it.

Rows are matched by their bytes, which is fast. For most types that is the whole story. For the
rest (citext, numeric, a case-blind collation), PostgreSQL then groups the distinct spellings.
"""

from collections.abc import Collection, Iterable, Sequence

import plpy

from pg_assoc.core.errors import BadArgument
from pg_assoc.server import spi
from pg_assoc.server.call import Call
from pg_assoc.server.names import Column, Relation, Type

# A row of values, each as text.
Spellings = tuple[str | None, ...]


def _builtin(**widths: int) -> dict[str, int]:
    return {f"pg_catalog.{name}": width for name, width in widths.items()}


INTEGER_WIDTHS = _builtin(int2=2, int4=4, int8=8)
# Values of these types are equal exactly when their bytes in memory are.
FIXED_WIDTHS = INTEGER_WIDTHS | _builtin(oid=4, date=4, timestamptz=8, uuid=16, bool=1)
FIXED_WIDTHS |= {'pg_catalog."timestamp"': 8, 'pg_catalog."time"': 8}
_ONE_SPELLING = {
    *FIXED_WIDTHS,
    *_builtin(text=0, bpchar=0, name=0, bytea=0, xid=0, cid=0),
    'pg_catalog."varchar"',
}
NUMERIC = 'pg_catalog."numeric"'
_BYTES_PER_SPELLING = 400


def has_one_spelling(type: Type) -> bool:
    return type.is_enum or (type.name in _ONE_SPELLING and type.is_deterministic)


def require_groupable(column: Column, type: Type, argument: str) -> None:
    if not has_one_spelling(type):
        try:
            spi.run(f"SELECT NULL::{type.name} AS value GROUP BY 1")
        except plpy.spiexceptions.UndefinedFunction:
            raise BadArgument(
                f'{argument}: column "{column.name}" has type {column.declared},'
                " which GROUP BY cannot compare",
                "Cast it in a view, to text or jsonb for instance.",
            ) from None


def groupable_columns(
    relation: Relation, texts: Iterable[str | None], argument: str
) -> list[Column]:
    columns = []
    for text in texts:
        if text is None:
            raise BadArgument(f"{argument} holds a NULL", "Name a column in each element.")
        columns.append(relation.column(text, argument))
        require_groupable(columns[-1], columns[-1].type, argument)
    return columns


def aliases(type: Type, seen: Sequence[str], named: Collection[str], call: Call) -> dict[str, str]:
    """Maps other spellings of a value to its label: the least that was `seen`, or else `named`."""
    spellings = [*seen, *set(named).difference(seen)]
    size = sum(map(len, spellings))
    with call.holding(5 * size + _BYTES_PER_SPELLING * len(spellings)):
        # A name may be no value of the type at all: a category above numeric items, say.
        classes = spi.run(
            f"""
            SELECT pg_catalog.array_agg(place) AS places
            FROM (
                SELECT place, CASE WHEN pg_catalog.int8le(place, $2) THEN spelling::{type.name}
                    ELSE {call.schema}._assoc_parse(spelling, NULL::{type.name})
                    END{type.collate} AS value
                FROM pg_catalog.unnest($1) WITH ORDINALITY AS given (spelling, place)
            ) AS parsed
            WHERE value IS DISTINCT FROM NULL
            GROUP BY value HAVING pg_catalog.int8gt(pg_catalog.count(*), 1)""",
            spellings,
            len(seen),
        )
        found: dict[str, str] = {}
        for row in call.each(classes):
            ranked = sorted((place > len(seen), spellings[place - 1]) for place in row["places"])
            found |= {spelling: ranked[0][1] for _, spelling in ranked[1:]}
    return found


def ranks(columns: Sequence[Column], rows: Sequence[Spellings]) -> list[int]:
    """The place of each row in the columns' own order, from 0. Equal rows share one."""
    if not (columns and rows):
        return [0] * len(rows)
    types = [column.type for column in columns]
    names = [f"c{number}" for number in range(len(types))]
    arrays = ", ".join(f"pg_catalog.unnest(${number + 1})" for number in range(len(types)))
    order = ", ".join(f"{n}::{t.name}{t.collate}" for n, t in zip(names, types, strict=True))
    query = f"""
        SELECT pg_catalog.array_agg(rank ORDER BY place) AS ranks FROM (
            SELECT place, pg_catalog.dense_rank() OVER (ORDER BY {order}) AS rank
            FROM ROWS FROM ({arrays}) WITH ORDINALITY AS given ({", ".join(names)}, place)
        ) AS ranked"""
    (found,) = spi.run(query, *map(list, zip(*rows, strict=True)))
    return [rank - 1 for rank in found["ranks"]]
