"""A view that only filters one table, and computes columns from it, can be read by its pages.

Its definition is then run in its place, with the table's ctid added. That is done only where
nobody could tell: the caller may read the table anyway, and the expressions have no side effect.
"""

import re

from pg_assoc.postgres import names
from pg_assoc.postgres.names import Relation
from pg_assoc.postgres.session import Session, quoted

# A view that PostgreSQL can delete through, with no rule to do it, has one table and no aggregate.
# The catalog records no use of a built-in function, but the stored query names each.
_TABLE = r"""
    SELECT t.oid::regclass::text AS name
    FROM pg_class v JOIN pg_rewrite r ON r.ev_class = v.oid
        JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
            AND d.refclassid = 'pg_class'::regclass AND d.refobjid <> v.oid
        JOIN pg_class t ON t.oid = d.refobjid
    WHERE v.oid = $1::oid AND v.reloptions IS NULL AND t.relkind = 'r' AND NOT t.relrowsecurity
        AND has_schema_privilege(t.relnamespace, 'USAGE')
        AND (SELECT count(*) FROM pg_rewrite WHERE ev_class = v.oid) = 1
        AND pg_relation_is_updatable(v.oid, false) & 16 > 0
        AND r.ev_action::text !~ ':has(SubLinks|ForUpdate) true'
        AND NOT EXISTS (
            SELECT FROM regexp_matches(r.ev_action::text, ':(?:op)?funcid (\d+)', 'g') AS used
            WHERE (SELECT provolatile = 'v' OR proparallel <> 's'
                    OR pronamespace <> 'pg_catalog'::regnamespace
                FROM pg_proc WHERE oid = used[1]::oid))
    GROUP BY 1"""
_PATH = "SELECT pg_catalog.current_schemas(true)::pg_catalog.text[]"
_ONE_SCAN = re.compile(r"Seq Scan on |Gather .*\n.*\n *-> +Parallel Seq Scan on ")


def table_under(view: Relation) -> tuple[Relation, str] | None:
    """The table, and what stands after FROM in place of the view."""
    session = view.session
    if view.query or not view.may_read_all or any(each.name == "ctid" for each in view.columns):
        return None
    if not _can_read_definitions(session):
        return None
    with session.pinned():
        found = session.ask(_TABLE, view.oid)
    table = names.lookup(found[0]["name"], session) if len(found) == 1 else None
    if table is None:
        return None
    # Where an index serves the filter, reading every page would be the slower way.
    plan = "\n".join(row["QUERY PLAN"] for row in session.query(f"EXPLAIN TABLE {view.sql}"))
    if not _ONE_SCAN.match(plan):
        return None
    definition = session.value("SELECT pg_catalog.pg_get_viewdef($1::pg_catalog.oid)", view.oid)
    listed = definition.strip().removeprefix("SELECT").removesuffix(";")
    return table, f"(SELECT ctid, {listed}) AS {quoted(view.name)}"


def _can_read_definitions(session: Session) -> bool:
    schemas = (each for each in session.value(_PATH) if not each.startswith("pg_temp_"))
    return (
        # pg_get_viewdef writes for the caller's path, and runs an unqualified query of its own.
        next(schemas) == "pg_catalog"
        # An older snapshot would show an older definition.
        and session.setting("transaction_isolation") == "read committed"
        # In other styles, a time may not be read back as it was.
        and session.setting("DateStyle").startswith("ISO")
    )
