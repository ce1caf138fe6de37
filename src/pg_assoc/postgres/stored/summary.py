"""The record of the call that wrote a table of rules, in <output_table>_summary.

This is a stored format: every later release must read it. What a release adds goes into
`arguments` under a new FORMAT_VERSION, so the columns stay as they are. Format 1 has an
`item_type` only where equal items may print otherwise, counts no empty basket, and has the labels
of the connection that mined.
"""

import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from pg_assoc.api.assoc_rules import UNRECORDED
from pg_assoc.api.options import OPTIONS
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.fingerprints import Totals
from pg_assoc.postgres import names, sqlstates
from pg_assoc.postgres.names import Declaration, Relation
from pg_assoc.postgres.session import Row, Session, literal, quoted
from pg_assoc.postgres.sqlstates import SqlError
from pg_assoc.postgres.stored.output import OutputTable
from pg_assoc.postgres.types import Type

SUFFIX = "_summary"
FORMAT_VERSION = 2
_COLUMNS = (
    Declaration("method", "text"),
    Declaration("format_version", "integer"),
    Declaration("mined_at", "timestamp with time zone"),
    Declaration("arguments", "jsonb"),
    Declaration("item_type", "text"),
    Declaration("item_collation", "text"),
    Declaration("total_baskets", "bigint"),
    Declaration("total_rules", "integer"),
    Declaration("input_fingerprint", "text"),
    Declaration("rules_fingerprint", "text"),
)
_NUMBER = re.compile(r"-?\d+(\.\d+)?(E[-+]\d{1,6})?")
# All that a role learns who may read the rules but not their record: that it need not.
_SELF_CONTAINED = "The call of assoc_rules. Its rules can be applied without it."
_OF_TYPE = " Their items are of type "

_ACCESS = """
    SELECT s.relowner = r.relowner AS has_same_owner,
        has_table_privilege(s.oid, 'SELECT') AND has_table_privilege(r.oid, 'SELECT') AS may_read,
        coalesce(obj_description(s.oid, 'pg_class'), '') AS comment
    FROM pg_class s, pg_class r WHERE s.oid = $1::oid AND r.oid = $2::oid"""
_TYPE = """
    SELECT format('%I.%I', n.nspname, t.typname) AS name, t.typtype = 'e' AS is_enum,
        CASE WHEN has_schema_privilege(n.oid, 'USAGE') THEN '' ELSE quote_ident(n.nspname) END
            AS closed_schema
    FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace
    WHERE ARRAY[n.nspname, t.typname]::text[] = $1 COLLATE "C" AND t.typbasetype = 0"""


class Entry(NamedTuple):
    """What is to be recorded, with names as they were resolved."""

    arguments: Mapping[str, Any]
    item_type: Type
    totals: Totals


class SummaryTable(OutputTable):
    def __init__(
        self, schema: str, rules_name: str, inputs: Collection[int], session: Session
    ) -> None:
        if not _has_room(rules_name, session):
            raise BadArgument(
                f'output_table "{rules_name}" leaves no room for the name "{rules_name}{SUFFIX}"',
                "Choose a name of at most 55 bytes.",
            )
        try:
            super().__init__(schema, rules_name + SUFFIX, _COLUMNS, inputs, session)
        except SqlError as error:
            if Summary.is_left_behind(schema, rules_name, session):
                error.detail = f'Dropping "{rules_name}" left its summary behind.'
                error.hint = f"Have its owner drop {self.sql}. {error.hint}"
            raise

    def record(self, entry: Entry, has_taxonomy: bool) -> None:
        """Above READ COMMITTED, this row is where the second of two queued calls fails."""
        session = self._session
        if not self.create([*map(" ".join, _COLUMNS), "PRIMARY KEY (method)"]):
            self.clear()
        type, arguments = (
            entry.item_type,
            {k: v for k, v in entry.arguments.items() if v is not None},
        )
        described = [None, None] if type.is_plain_text else [type.name, _collation(type)]
        with sqlstates.racing_to_write(self.sql):
            session.query(
                f"""
                INSERT INTO {self.sql} VALUES (
                    'assoc_rules', {FORMAT_VERSION}, pg_catalog.clock_timestamp(),
                    $1::pg_catalog.jsonb, ($2)[1], ($2)[2],
                    ($2)[3]::bigint, ($2)[4]::integer, ($2)[5], ($2)[6])""",
                json.dumps(arguments, default=str, ensure_ascii=False),
                [*described, *(each if each is None else str(each) for each in entry.totals)],
            )
        comment = ""
        if type.is_deterministic and not has_taxonomy:
            comment = _SELF_CONTAINED + ("" if type.is_plain_text else _OF_TYPE + type.name)
        asked = "SELECT pg_catalog.obj_description($1::pg_catalog.regclass, 'pg_class')"
        present = session.value(asked, self.sql) or ""
        if present != comment and (comment or present.startswith(_SELF_CONTAINED)):
            session.query(f"COMMENT ON TABLE {self.sql} IS {literal(comment)}")


class Record(NamedTuple):
    """A summary's row. `item_type` is None where items are matched as text."""

    arguments: dict[str, Any]
    format_version: int
    mined_at: str
    item_type: str | None
    item_collation: str | None
    total_baskets: int
    total_rules: int
    input_fingerprint: str
    rules_fingerprint: str

    @classmethod
    def of(cls, row: Row) -> "Record | None":
        arguments = json.loads(row["arguments"] or "null")
        if not (
            row["format_version"] in range(1, FORMAT_VERSION + 1) and isinstance(arguments, dict)
        ):
            return None
        if not all(map(_is_sound, arguments.items())):
            return None
        for name, value in arguments.items():
            if name != UNRECORDED and OPTIONS[name].sql_type == "numeric":
                arguments[name] = Decimal(value)
        return cls(arguments, *(row[name] for name in cls._fields[1:]))


class Summary(NamedTuple):
    """A table that has the name and columns of the summary of `rules`.

    One with another owner is never read: whoever planted it could name a view of theirs as the
    taxonomy, and have it run as the caller.
    """

    rules: Relation
    table: Relation
    has_same_owner: bool
    may_read: bool
    comment: str
    record: Record | None = None

    @classmethod
    def of(cls, rules: Relation) -> "Summary | None":
        session = rules.session
        table = _table_beside(rules.schema, rules.name, session) if rules.kind == "r" else None
        if table is None:
            return None
        with session.pinned():
            access = session.ask(_ACCESS, table.oid, rules.oid)[0]
        # A policy would hide rows, and run its author's code.
        access["may_read"] &= not table.has_policy
        return cls(rules, table, **access).reread()

    @staticmethod
    def is_left_behind(schema: str, rules_name: str, session: Session) -> bool:
        is_dropped = names.lookup(quoted(schema, rules_name), session) is None
        return is_dropped and _table_beside(schema, rules_name, session) is not None

    def reread(self) -> "Summary":
        if not self.is_open:
            return self
        rows = self.table.session.query(f"SELECT * FROM ONLY {self.table.sql} LIMIT 2")
        record = Record.of(rows[0]) if len(rows) == 1 else None
        if record is None and rows:
            raise SqlError(
                sqlstates.NO_RECORD,
                f"{self.table.sql} was edited, or written by a later release of pg_assoc",
                "Run assoc_rules again, or drop that table.",
            )
        return self._replace(record=record)

    @property
    def is_open(self) -> bool:
        return self.has_same_owner and self.may_read

    @property
    def may_hide_a_taxonomy(self) -> bool:
        return not (self.is_open or self.comment.startswith(_SELF_CONTAINED))

    def argument(self, name: str) -> Any:
        return self.record.arguments.get(name) if self.record else None

    def mined_on(self) -> date | None:
        """In the connection's time zone."""
        day = "pg_catalog.to_char(mined_at, 'YYYY-MM-DD')"
        rows = self.record and self.table.session.query(f"SELECT {day} FROM ONLY {self.table.sql}")
        with suppress(TypeError, ValueError, IndexError):  # Its owner may have put anything there.
            return date.fromisoformat(rows[0]["to_char"])  # type: ignore[index]
        return None

    def item_type(self) -> Type | None:
        """The names are only looked up. What goes into a query is quoted afresh."""
        name, collation = self.comment.partition(_SELF_CONTAINED + _OF_TYPE)[2], None
        if self.record:
            name, collation = self.record.item_type or "", self.record.item_collation
        if not (name and self.has_same_owner):
            return None
        session = self.table.session
        parts = names.identifiers(name, session)
        with session.pinned():
            found = session.ask(_TYPE, parts)
        if not found:
            raise BadArgument(
                f"the rules' items had type {name}, which does not exist",
                "Mine again, or use a copy of the rules, whose items are matched as text.",
            )
        parts = names.identifiers(collation or "", session)
        collate = f" COLLATE {quoted(*parts)}" if parts else ""
        return Type(**found[0], collate=collate, is_deterministic=not parts)

    def why_closed(self, advice: str = "") -> SqlError:
        summary, rules = self.table.sql, self.rules.sql
        if self.has_same_owner:
            message = f"permission denied to read {summary}, which says how {rules} was mined"
            return SqlError(sqlstates.NO_RIGHT, message, f"Ask for SELECT on both tables{advice}.")
        message = f"{summary} and {rules} have different owners"
        return SqlError(sqlstates.NO_RECORD, message, f"Give them one owner{advice}.")


def _table_beside(schema: str, rules_name: str, session: Session) -> Relation | None:
    table = (
        names.lookup(quoted(schema, rules_name + SUFFIX), session)
        if _has_room(rules_name, session)
        else None
    )
    return table if table and table.kind == "r" and table.declarations == _COLUMNS else None


def _has_room(rules_name: str, session: Session) -> bool:
    name = rules_name + SUFFIX
    return bool(session.value("SELECT $1::pg_catalog.name", name) == name)


def _collation(type: Type) -> str | None:
    return None if type.is_deterministic else type.collate.removeprefix(" COLLATE ")


def _is_sound(argument: tuple[str, Any]) -> bool:
    """Whether it is as `record` writes it. The table's owner can have put anything there."""
    name, value = argument
    sql_type = OPTIONS[name].sql_type if name in OPTIONS else None
    if sql_type == "text[]" or name == UNRECORDED:
        return isinstance(value, list) and all(isinstance(each, str | None) for each in value)
    if sql_type == "numeric":
        return isinstance(value, str) and _NUMBER.fullmatch(value) is not None
    kinds = {"text": str, "regclass": str, "bool": bool, "int4": int, "float8": (int, float)}
    return sql_type in kinds and isinstance(value, kinds[sql_type])  # type: ignore[arg-type]
