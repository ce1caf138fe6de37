"""What we know of PostgreSQL's types: how their values compare, and how they print."""

from typing import NamedTuple

from pg_assoc.postgres.sqlstates import NO_RIGHT, SqlError


def builtin(*names: str) -> list[str]:
    """As `format('%I.%I')` writes them."""
    keywords = {"interval", "numeric", "time", "timestamp", "varchar"}
    return [f'pg_catalog."{name}"' if name in keywords else f"pg_catalog.{name}" for name in names]


TEXT, INTEGER, BIGINT, FLOAT, BOOLEAN = builtin("text", "int4", "int8", "float8", "bool")
NUMERIC, INTERVAL, BYTEA, MONEY = builtin("numeric", "interval", "bytea", "money")
FLOATS = set(builtin("float4", "float8"))
INTEGER_WIDTHS = dict(zip(builtin("int2", "int4", "int8"), (2, 4, 8), strict=True))
# Values of these types are equal exactly when their bytes in memory are.
FIXED_WIDTHS = {
    **INTEGER_WIDTHS,
    **dict.fromkeys(builtin("oid", "date"), 4),
    **dict.fromkeys(builtin("time", "timestamp", "timestamptz"), 8),
    **{"pg_catalog.uuid": 16, BOOLEAN: 1},
}
_TEXTS = set(builtin("text", "varchar", "name"))
_ONE_SPELLING = {*FIXED_WIDTHS, *_TEXTS, *builtin("bpchar", "bytea", "money", "xid", "cid")}
_STEADY = {*INTEGER_WIDTHS, *FLOATS, *_TEXTS, NUMERIC, BOOLEAN}
_STEADY |= set(builtin("bpchar", "oid", "uuid", "jsonb", "inet"))
_ZONELESS = {*builtin("date", "time", "timestamp", "bytea", "money"), INTERVAL}


class Type(NamedTuple):
    """A type with any domain taken off. `name` and `collate` are SQL.

    `closed_schema` is the schema of the type or its collation, if the caller has no USAGE on it.
    The caller can then read such values, but no query of theirs can name the type.
    """

    name: str
    is_enum: bool = False
    has_own_cast: bool = False
    collate: str = ""
    is_deterministic: bool = True
    closed_schema: str = ""

    @property
    def sql(self) -> str:
        """The name to cast a spelling to. Text can stand in for an enum, except in order."""
        if not self.closed_schema:
            return self.name
        if self.is_enum and not self.has_own_cast:
            return TEXT
        raise closed_schema_error(self.closed_schema, self.name + self.collate)

    @property
    def is_plain_text(self) -> bool:
        """Whether a name matches a value exactly when their text is the same."""
        return self.name in _TEXTS and self.is_deterministic

    @property
    def has_one_spelling(self) -> bool:
        """Whether equal values always print alike."""
        return self.is_enum or (self.name in _ONE_SPELLING and self.is_deterministic)

    @property
    def has_steady_text(self) -> bool:
        """Whether it prints alike under any settings. What has a collation is made of text."""
        return self.is_enum or self.name in _STEADY or bool(self.collate)

    @property
    def may_show_a_zone(self) -> bool:
        return not (self.has_steady_text or self.name in _ZONELESS)


def closed_schema_error(schema: str, type_name: str) -> SqlError:
    """Return the error for a call that must name a type in a schema that is closed to it."""
    return SqlError(
        NO_RIGHT,
        f"this call must name the type {type_name}, which takes USAGE on the schema {schema}",
        f"Ask for GRANT USAGE ON SCHEMA {schema}, or cast the column to text in an input_query.",
    )
