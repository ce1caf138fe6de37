"""This module finds relations and columns by the names that a caller gave, under SQL's rules.

A relation is locked before it is described or read, because another transaction may be reloading
it. A snapshot or a description taken before the lock would show such a table as empty, or as it was
before the reload.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pg_assoc.postgres import sqlstates
from pg_assoc.postgres.session import QueryFailed, Row, Session, quoted
from pg_assoc.postgres.sqlstates import SqlError
from pg_assoc.postgres.types import Type, closed_schema_error

_QUOTING_HINT = "A name is folded to lower case unless it is in double quotes"
# SQL neither folds nor truncates such a name, so a client need not ask the server to parse it.
_PLAIN_NAME = re.compile(r"[a-z_][a-z0-9_]{0,62}(\.[a-z_][a-z0-9_]{0,62})*")

_RELATION = """
    SELECT c.oid::int8, n.nspname AS schema, c.relname AS name, c.relkind AS kind,
        c.relispartition AS is_partition,
        EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid) AS has_children,
        pg_get_userbyid(c.relowner) = current_user AS is_own,
        row_security_active(c.oid) AS has_policy,
        has_table_privilege(c.oid, 'SELECT') AS may_read_all
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.oid = $1::oid AND c.oid::regclass::text IN (
        format('%I.%I', n.nspname, c.relname), quote_ident(c.relname))"""

# This query describes the columns that `attributes` lists. `chain` follows each domain to its base
# type, and goes once from an array to its element type. OFFSET 0 keeps each step to one index
# look-up: the planner would otherwise scan all the types for each column.
COLUMNS = """
    SELECT a.attname AS name, format_type(a.atttypid, a.atttypmod) AS declared,
        CASE WHEN l.oid IS NULL THEN '' ELSE
            format(' COLLATE %I.%I', (SELECT nspname FROM pg_namespace WHERE oid = l.collnamespace),
                l.collname) END AS collate,
        coalesce(l.collisdeterministic, true) AS is_deterministic, types.*,
        (SELECT coalesce(min(s::regnamespace::text), '')
            FROM unnest(types.schemas || l.collnamespace) AS s
            WHERE NOT has_schema_privilege(s, 'USAGE')) AS closed_schema,
        (SELECT typnamespace::regnamespace::text FROM pg_type
            WHERE oid = a.atttypid AND NOT has_schema_privilege(typnamespace, 'USAGE')
        ) AS closed_declared_schema
    FROM ({attributes}) a
    LEFT JOIN LATERAL (SELECT * FROM pg_collation WHERE oid = a.attcollation OFFSET 0) l ON true,
    LATERAL (
        WITH RECURSIVE chain (type, is_element) AS (
            SELECT a.atttypid, false
            UNION ALL
            SELECT coalesce(nullif(t.typbasetype, 0), t.typelem), is_element OR t.typbasetype = 0
            FROM chain, LATERAL (SELECT * FROM pg_type WHERE oid = chain.type OFFSET 0) t
            WHERE t.typbasetype <> 0 OR (t.typcategory = 'A' AND NOT is_element)
        )
        SELECT array_agg(format('%s.%I', schema, t.typname) ORDER BY is_element) AS types,
            array_agg(t.typtype = 'e' ORDER BY is_element) AS are_enums,
            array_agg(t.typnamespace) AS schemas,
            array_agg(schema <> 'pg_catalog' AND EXISTS (
                SELECT FROM pg_cast
                WHERE castsource = t.oid AND casttarget = 'text'::regtype AND castfunc <> 0
            ) ORDER BY is_element) AS have_own_casts
        FROM chain, LATERAL (
            SELECT *, typnamespace::regnamespace::text AS schema
            FROM pg_type WHERE oid = chain.type OFFSET 0
        ) t
        WHERE t.typbasetype = 0
    ) AS types
    ORDER BY a.attnum"""
_OF_A_TABLE = (
    "SELECT * FROM pg_attribute WHERE attrelid = $1::oid AND attnum > 0 AND NOT attisdropped"
)

# A column's `kind` identifies its type, type modifier and collation, if those are built in. Their
# OIDs are then below 10000 and the same on every server, so `_built_in` can cache a description by
# its kind.
_KINDS = f"""
    SELECT attname AS name, CASE WHEN atttypid < 10000 AND attcollation < 10000
        THEN concat_ws(' ', atttypid, atttypmod, attcollation) END AS kind
    FROM ({_OF_A_TABLE}) a ORDER BY attnum"""
_built_in: dict[str, "Column"] = {}

_REACHED = """
    WITH RECURSIVE reached (oid) AS (
        SELECT unnest($1)::oid
        UNION
        SELECT d.refobjid
        FROM reached JOIN pg_rewrite r ON r.ev_class = reached.oid
            JOIN pg_class c ON c.oid = r.ev_class AND c.relkind::text = ANY ($2)
            JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
        WHERE d.refclassid = 'pg_class'::regclass
    )
    SELECT oid::int8 FROM reached"""


# This query finds the tables that we have locked, and whose file has changed since our snapshot.
_REWRITTEN = """
    SELECT c.oid::regclass::text AS name FROM pg_locks l JOIN pg_class c ON c.oid = l.relation
    WHERE l.pid = pg_backend_pid() AND c.relkind IN ('r', 'm')
        AND c.relfilenode NOT IN (0, pg_relation_filenode(c.oid))"""


class Declaration(NamedTuple):
    """A declaration is a column's name and type, as CREATE TABLE takes them."""

    name: str
    declared: str


class Column(NamedTuple):
    """This record describes one column of a relation.

    `declared` is the column's type as CREATE TABLE takes it. `type` is that type with any domain
    removed. `element` is the type of the elements, if the column is an array.
    """

    name: str
    declared: str
    type: Type
    element: Type | None = None
    # This names the schema of the declared type if the caller has no USAGE on it, and is otherwise
    # empty.
    closed_schema: str = ""

    @classmethod
    def of(cls, row: Row) -> "Column":
        """Build a column from a row of the COLUMNS query."""
        own, *element = (
            Type(
                name=name,
                is_enum=is_enum,
                has_own_cast=has_own_cast,
                collate=row["collate"],
                is_deterministic=row["is_deterministic"],
                closed_schema=row["closed_schema"],
            )
            for name, is_enum, has_own_cast in zip(
                row["types"], row["are_enums"], row["have_own_casts"], strict=True
            )
        )
        closed_schema = row["closed_declared_schema"] or row["closed_schema"]
        return cls(row["name"], row["declared"], own, next(iter(element), None), closed_schema)

    @property
    def sql(self) -> str:
        return quoted(self.name)

    def require_declarable(self) -> None:
        """Raise an error if the caller lacks the right to create a column of this column's type."""
        if self.closed_schema:
            raise closed_schema_error(self.closed_schema, self.declared)


@dataclass(frozen=True)
class Relation:
    """This record describes a table, a view, or a caller's `query` as if that were a view.

    `kind` is the relation's letter in pg_class.relkind. `is_own` says that the current user owns
    the relation, and `has_policy` that row security applies to that user. `may_read_all` says that
    the user has the SELECT right on the whole relation, and not only on some columns.
    """

    oid: int
    schema: str
    name: str
    kind: str
    is_partition: bool
    has_children: bool
    is_own: bool
    has_policy: bool
    may_read_all: bool
    columns: tuple[Column, ...]
    session: Session = field(compare=False, repr=False)
    query: str = ""

    @property
    def sql(self) -> str:
        return self.name if self.query else quoted(self.schema, self.name)

    @property
    def is_temporary(self) -> bool:
        return self.schema.startswith("pg_temp_")

    @property
    def lasting_name(self) -> str:
        """Return the relation's quoted name in a form that can be stored and used later.

        A temporary schema is written as pg_temp, because its real name differs in each connection.
        """
        return quoted("pg_temp" if self.is_temporary else self.schema, self.name)

    @property
    def source(self) -> str:
        """Return the SQL that stands for the relation after FROM.

        A query is followed by a line break, which ends any comment on its last line.
        """
        return f"({self.query}\n) AS {self.name}" if self.query else self.sql

    @property
    def declarations(self) -> tuple[Declaration, ...]:
        return tuple(Declaration(column.name, column.declared) for column in self.columns)

    def require_same(self) -> None:
        """Raise an error if the relation's name no longer refers to this relation.

        That can happen to a locked relation, because no lock stops a rename of its schema.
        """
        if not self.query and oid_of(self.sql, self.session) != self.oid:
            raise sqlstates.not_serializable(
                f"another transaction renamed the schema of {self.sql}"
            )

    def column(self, text: str, argument: str) -> Column:
        """Return the column that `text` names, or raise an error that blames `argument`."""
        names = identifiers(text, self.session)
        for column in self.columns:
            if [column.name] == names:
                return column
        known = ", ".join(column.sql for column in self.columns[:20])
        if len(self.columns) > 20:
            known += " ..."
        raise SqlError(
            sqlstates.NO_COLUMN,
            f'{argument}: column "{text}" does not exist in {self.sql}',
            f"{_QUOTING_HINT}. The columns are {known}.",
        )


def identifiers(text: str, session: Session) -> list[str]:
    """Split a dotted SQL name into its parts, each folded to lower case and truncated as in SQL.

    Return an empty list if the text is not a valid name.
    """
    if _PLAIN_NAME.fullmatch(text):
        return text.split(".")
    try:
        with session.recoverable():
            return list(session.value("SELECT pg_catalog.parse_ident($1)::pg_catalog.name[]", text))
    except QueryFailed as error:
        if error.sqlstate != sqlstates.BAD_ARGUMENT:
            raise
        return []


def split_at_commas(names: str) -> list[str]:
    """Split a list of names at each comma that is not inside double quotes."""
    return [name.strip() for name in re.split(r',(?=[^"]*(?:"[^"]*"[^"]*)*$)', names)]


def oid_of(name: str, session: Session) -> int | None:
    """Return the OID of the relation called `name`, or None. The name is written as in SQL."""
    oid: int | None = session.value("SELECT pg_catalog.to_regclass($1)::pg_catalog.int8", name)
    return oid


def lookup(name: str, session: Session) -> Relation | None:
    """Describe the relation called `name` without locking it, or return None if there is none.

    The name must already be quoted as SQL.
    """
    oid = oid_of(name, session)
    if oid is None:
        return None
    with session.pinned():
        described, columns = session.ask(_RELATION, oid), _columns(oid, session)
    if not described:  # The transaction's snapshot is older than the name.
        raise sqlstates.not_serializable(f"another transaction created, renamed or dropped {name}")
    return Relation(**described[0], columns=columns, session=session)


def _columns(oid: int, session: Session) -> tuple[Column, ...]:
    """Describe the columns of the relation with this OID.

    Describing types takes most of a small call's time. A built-in type never changes, so its
    description is cached.
    """
    kinds = {row["name"]: row["kind"] for row in session.ask(_KINDS, oid)}
    if all(kind in _built_in for kind in kinds.values()):
        return tuple(Column(name, *_built_in[kind][1:]) for name, kind in kinds.items())
    columns = tuple(map(Column.of, session.ask(COLUMNS.format(attributes=_OF_A_TABLE), oid)))
    # The table may not be locked, so another transaction may have altered it between the queries.
    if kinds == {row["name"]: row["kind"] for row in session.ask(_KINDS, oid)}:
        _built_in.update((kinds[c.name], c) for c in columns if kinds.get(c.name))
    return columns


def relation(given: str | int, argument: str, session: Session) -> Relation:
    """Find a table or view, lock it for reading, and return its description.

    `given` is an OID, or a name to look for on the search_path. An error blames `argument`.
    """
    if isinstance(given, int):
        return _bound(given, argument, session)
    names = identifiers(given, session)
    exists = 1 <= len(names) <= 3 and oid_of(quoted(*names), session) is not None
    if exists and (found := _locked(quoted(*names), argument, session)):
        return found
    if len(names) in (2, 3):
        require_schema(names[-2], argument, session)
    raise _no_table(given, argument)


def require_seen_whole(session: Session) -> None:
    """Raise an error if a locked table was truncated or rewritten after the transaction's snapshot.

    Above READ COMMITTED a transaction keeps one snapshot, and would see such a table as empty.
    """
    if session.setting("transaction_isolation") in ("repeatable read", "serializable"):
        with session.pinned():
            rewritten = session.ask(_REWRITTEN)
        if rewritten:
            name = rewritten[0]["name"]
            raise sqlstates.not_serializable(f"another transaction truncated or rewrote {name}")


def _bound(oid: int, argument: str, session: Session) -> Relation:
    """Lock and describe the relation with this OID. Raise an error if it was renamed or dropped."""
    name = session.value("SELECT $1::pg_catalog.regclass::pg_catalog.text", oid)
    # An OID that names nothing prints as itself.
    found = None if name.isdigit() or name == "-" else _locked(name, argument, session)
    if found is None or found.oid != oid:
        raise sqlstates.not_serializable(
            f"{argument}: another transaction renamed or dropped {name}"
        )
    return found


def _locked(name: str, argument: str, session: Session) -> Relation | None:
    """Lock the relation called `name` for reading and describe it, or return None if it is missing.

    A query takes the lock. Unlike LOCK, a query needs only the right to read one column.
    """
    try:
        with session.recoverable():
            session.query(f"SELECT FROM {name} LIMIT 0")
    except QueryFailed as error:
        if error.sqlstate == sqlstates.WRONG_KIND:
            raise _no_table(name, argument) from None
        # If the relation still exists, then the missing table is one that the relation reads.
        if error.sqlstate != sqlstates.NO_TABLE or lookup(name, session):
            raise
    found = lookup(name, session)
    if found and found.kind not in "rvmfp":
        raise _no_table(name, argument)
    return found


def _no_table(name: str, argument: str) -> SqlError:
    or_a_query = " For a query, use input_query." if argument == "input_table" else ""
    return SqlError(
        sqlstates.NO_TABLE,
        f'{argument}: table or view "{name}" does not exist',
        f"{_QUOTING_HINT}, and is looked for on the search_path.{or_a_query}",
    )


def reached_from(oids: Iterable[int], through: str, session: Session) -> list[int]:
    """Return the given OIDs, and the OIDs of all the relations that those relations read.

    The search follows the definition of a relation only if its relkind is among the letters of
    `through`. For example, "v" follows views.
    """
    with session.pinned():
        rows = session.ask(_REACHED, list(map(str, oids)), list(through))
    return [row["oid"] for row in rows]


def require_schema(name: str, argument: str, session: Session) -> None:
    missing = session.value("SELECT pg_catalog.to_regnamespace($1) IS NULL", quoted(name))
    if missing and name != "pg_temp":
        raise SqlError(
            sqlstates.NO_SCHEMA, f'{argument}: schema "{name}" does not exist', f"{_QUOTING_HINT}."
        )
