"""This module describes PostgreSQL's types: how their values compare, and how they print."""

from typing import NamedTuple

from pg_assoc.postgres.sqlstates import NO_RIGHT, SqlError


def builtin(*names: str) -> list[str]:
    """Return the qualified names of built-in types, quoted as `format('%I.%I')` quotes them."""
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
    "pg_catalog.uuid": 16,
    BOOLEAN: 1,
}
_TEXTS = set(builtin("text", "varchar", "name"))
_ONE_SPELLING = {*FIXED_WIDTHS, *_TEXTS, *builtin("bpchar", "bytea", "money", "xid", "cid")}
_STEADY = {*INTEGER_WIDTHS, *FLOATS, *_TEXTS, NUMERIC, BOOLEAN}
_STEADY |= set(builtin("bpchar", "oid", "uuid", "jsonb", "inet"))
_ZONELESS = {*builtin("date", "time", "timestamp", "bytea", "money"), INTERVAL}


class Type(NamedTuple):
    """This record describes a column's base type, with any domain removed, and its collation.

    `name` is the type's qualified name in SQL, and `collate` is a COLLATE clause or is empty.
    `has_own_cast` says that the type is not built in, and has its own function for the cast to
    text.

    `closed_schema` names the schema of the type or of its collation, if the caller has no USAGE on
    that schema. The caller can then read such values, but no query of theirs can name the type.
    """

    name: str
    is_enum: bool = False
    has_own_cast: bool = False
    collate: str = ""
    is_deterministic: bool = True
    closed_schema: str = ""

    @property
    def sql(self) -> str:
        """Return the type name to use when casting a value's text back to this type.

        If the caller may not name an enum, `text` stands in for it, though it sorts differently.
        Any other type that the caller may not name raises an error.
        """
        if not self.closed_schema:
            return self.name
        if self.is_enum and not self.has_own_cast:
            return TEXT
        raise closed_schema_error(self.closed_schema, self.name + self.collate)

    @property
    def is_plain_text(self) -> bool:
        """Return whether the type is text whose values are equal only when they are identical."""
        return self.name in _TEXTS and self.is_deterministic

    @property
    def has_one_spelling(self) -> bool:
        """Return whether equal values of the type always print as the same text."""
        return self.is_enum or (self.name in _ONE_SPELLING and self.is_deterministic)

    @property
    def has_steady_text(self) -> bool:
        """Return whether values of the type print the same under any settings.

        A type with a collation does so, because it is made of text.
        """
        return self.is_enum or self.name in _STEADY or bool(self.collate)

    @property
    def may_show_a_zone(self) -> bool:
        """Return whether the text of a value of the type might include a time zone."""
        return not (self.has_steady_text or self.name in _ZONELESS)


def closed_schema_error(schema: str, type_name: str) -> SqlError:
    """Return the error for a call that must name a type, but has no USAGE on the type's schema."""
    return SqlError(
        NO_RIGHT,
        f"this call must name the type {type_name}, which takes USAGE on the schema {schema}",
        f"Ask for GRANT USAGE ON SCHEMA {schema}, or cast the column to text in an input_query.",
    )
