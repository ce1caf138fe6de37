"""This module describes a call's input, which is `input_table` or `input_query`, as a Relation."""

import json
from typing import Any

from pg_assoc.core.errors import BadArgument
from pg_assoc.postgres import names, sqlstates
from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.reading.query_text import without_ending
from pg_assoc.postgres.session import QueryFailed, Session, quoted
from pg_assoc.workflows.source import Options

# A plan calls the connection's temporary schema pg_temp.
_TABLES_NAMED = """
    SELECT c.oid::int8 FROM unnest($1, $2) AS named (schema, name)
        JOIN pg_class c ON c.relname = name::name
        JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE n.nspname = schema::name OR (schema = 'pg_temp' AND n.oid = pg_my_temp_schema())"""
_READS = """
    SELECT relation::int8 AS oid, pg_stat_get_xact_blocks_fetched(relation) AS pages FROM pg_locks
    WHERE pid = pg_backend_pid() AND mode = 'AccessShareLock' AND locktype = 'relation'"""
_ATTRIBUTES = """
    SELECT * FROM unnest($1, $2::int[], $3::oid[], $4::oid[])
        WITH ORDINALITY AS a (attname, atttypmod, atttypid, attcollation, attnum)"""
# pg_collation_for fails on a type that has no collation.
_COLLATION = """CASE WHEN (
        SELECT pg_catalog.oidne(typcollation, 0) FROM pg_catalog.pg_type
        WHERE pg_catalog.oideq(pg_type.oid, pg_catalog.pg_typeof({0}))
    ) THEN pg_catalog.pg_collation_for({0})::pg_catalog.regcollation END"""


def input_relation(options: Options, session: Session) -> Relation:
    """Return the call's input table or query as a relation, locked for reading."""
    if options["input_query"] is None:
        return names.relation(options["input_table"], "input_table", session)
    has_standard_strings = session.setting("standard_conforming_strings") == "on"
    query = without_ending(options["input_query"], has_standard_strings)
    columns = _columns(query, _described(query, session), session)
    return Relation(
        oid=0,
        schema="",
        name="input_query",
        kind="v",
        is_partition=False,
        has_children=False,
        is_own=False,
        has_policy=False,
        may_read_all=False,
        columns=columns,
        session=session,
        query=query,
    )


def tables_read_by(relation: Relation) -> list[int]:
    """Return the OIDs of the tables in a query's plan. For a table or view, return its own OID."""
    if not relation.query:
        return [relation.oid]
    session = relation.session
    schemas, tables = [], []

    def note(node: dict[str, Any]) -> None:
        if "Relation Name" in node:
            schemas.append(node["Schema"])
            tables.append(node["Relation Name"])

    json.loads(session.plan_of(f"SELECT * FROM {relation.source}"), object_hook=note)
    with session.pinned():
        return [row["oid"] for row in session.ask(_TABLES_NAMED, schemas, tables)]


def reads_so_far(session: Session) -> set[tuple[int, int]]:
    """Return the OID and the pages fetched of each relation that the transaction has read-locked.

    Comparing two results reveals tables that no plan shows: those that a function reads, and those
    that the planner pruned.
    """
    with session.pinned():
        return {(row["oid"], row["pages"]) for row in session.ask(_READS)}


def _described(query: str, session: Session) -> list[tuple[str, int]]:
    """Check that `query` is one read-only SELECT, and return each column's name and type modifier.

    The check opens the text as a cursor on its own. That also proves that the text cannot break out
    of the parentheses that we later put around it.
    """
    if not query.strip():
        raise BadArgument("input_query is empty", "Give one SELECT.")
    try:
        with session.recoverable():
            (cursor,) = session.open([query], is_read_only=True)
    except QueryFailed as error:
        # SELECT ... FOR UPDATE is recognized by the message, which names the refused command in any
        # language. If a function tried to write, the message names a command other than SELECT.
        locks_rows = error.sqlstate == sqlstates.READ_ONLY and "SELECT" in error.message
        if not (locks_rows or error.sqlstate in sqlstates.NOT_A_PLAIN_QUERY):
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
    """Describe the columns of a query, with their types and collations, without running the query.

    An outer join to the query with LIMIT 0 gives one row of NULLs, whose types can be inspected.
    """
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
        ],
        is_read_only=True,
    )
    (row,) = session.query(f"FETCH 1 FROM {quoted(cursor)}")
    session.close(cursor)
    own_names = [name for name, _ in described]
    modifiers = [str(modifier) for _, modifier in described]
    with session.pinned():
        rows = session.ask(
            names.COLUMNS.format(attributes=_ATTRIBUTES),
            own_names,
            modifiers,
            row["types"],
            row["collations"],
        )
    return tuple(map(Column.of, rows))
