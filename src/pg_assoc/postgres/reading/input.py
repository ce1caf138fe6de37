"""A call's input: `input_table`, or `input_query` described as if it were a view."""

import re

from pg_assoc.api.source import Options
from pg_assoc.core.errors import BadArgument
from pg_assoc.postgres import names, sqlstates
from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.session import QueryFailed, Session, quoted

# What may follow a statement, but not a subquery.
_ENDING = re.compile(r""";(\s|;|--[^\n'"$]*)*+\Z""")
_LOCKED = """
    SELECT ARRAY(SELECT relation::pg_catalog.int8 FROM pg_catalog.pg_locks
        WHERE pg_catalog.int4eq(pid, pg_catalog.pg_backend_pid()) AND relation IS NOT NULL)"""
_ATTRIBUTES = """
    SELECT * FROM unnest($1, $2::int[], $3::oid[], $4::oid[])
        WITH ORDINALITY AS a (attname, atttypmod, atttypid, attcollation, attnum)"""
# pg_collation_for fails on a type that has no collation.
_COLLATION = """CASE WHEN (
        SELECT pg_catalog.oidne(typcollation, 0) FROM pg_catalog.pg_type
        WHERE pg_catalog.oideq(pg_type.oid, pg_catalog.pg_typeof({0}))
    ) THEN pg_catalog.pg_collation_for({0})::pg_catalog.regcollation END"""


def input_relation(options: Options, session: Session) -> Relation:
    """Locked, for reading."""
    if options["input_query"] is None:
        return names.relation(options["input_table"], "input_table", session)
    query = _ENDING.sub("", options["input_query"])
    locked_before = session.value(_LOCKED)
    described = _described(query, session)
    reads = tuple(set(session.value(_LOCKED)) - set(locked_before))
    columns = _columns(query, described, session)
    return Relation(
        0, "", "input_query", "v", False, False, False, False, False, columns, session, query, reads
    )


def _described(query: str, session: Session) -> list[tuple[str, int]]:
    """That the text can be a cursor on its own proves that it stays inside our parentheses."""
    if not query.strip():
        raise BadArgument("input_query is empty", "Give one SELECT.")
    try:
        with session.recoverable():
            (cursor,) = session.open([query])
    except QueryFailed as error:
        if error.sqlstate not in sqlstates.NOT_A_PLAIN_QUERY:
            raise
        raise BadArgument(
            "input_query must be one SELECT that writes nothing",
            "Run any other statement before the call. For a table's name, use input_table.",
            f"PostgreSQL says: {error.message}.",
        ) from None
    described = session.described(cursor)
    session.close(cursor)
    return described


def _columns(query: str, described: list[tuple[str, int]], session: Session) -> tuple[Column, ...]:
    """The outer join gives a row of NULLs to ask about, and the query is not run."""
    places = [f"c{place}" for place in range(len(described))]
    if not places:
        return ()
    types = ", ".join(f"pg_catalog.pg_typeof({place})" for place in places)
    collations = ", ".join(map(_COLLATION.format, places))
    (cursor,) = session.open(
        [
            f"""SELECT ARRAY[{types}]::pg_catalog.oid[]::pg_catalog.text[] AS types,
                ARRAY[{collations}]::pg_catalog.oid[]::pg_catalog.text[] AS collations
            FROM (SELECT) AS one LEFT JOIN (SELECT * FROM ({query}\n) AS given LIMIT 0)
                AS no_rows ({", ".join(places)}) ON true"""
        ]
    )
    (row,) = session.query(f"FETCH 1 FROM {quoted(cursor)}")
    session.close(cursor)
    own_names, modifiers = [name for name, _ in described], [str(each) for _, each in described]
    with session.pinned():
        rows = session.ask(
            names.COLUMNS.format(attributes=_ATTRIBUTES),
            *(own_names, modifiers, row["types"], row["collations"]),
        )
    return tuple(map(Column.of, rows))
