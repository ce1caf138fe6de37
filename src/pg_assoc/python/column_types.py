"""This module maps PostgreSQL's column types to the types of Python and Arrow, and back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any
from uuid import UUID

import pyarrow as pa

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow, items
from pg_assoc.frames.named_items import PythonType
from pg_assoc.postgres.names import Column
from pg_assoc.postgres.reading import labelling, matching
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.types import INTEGER_WIDTHS, NUMERIC, TEXT, Type, builtin
from pg_assoc.workflows.record import ItemType
from pg_assoc.workflows.source import Group

Sessions = Callable[[Budget], AbstractContextManager[Session]]

# Each row has a type's name in PostgreSQL's catalog, its name in CREATE TABLE, its Arrow type and
# its Python type.
_ALIKE: tuple[tuple[str, str, pa.DataType | None, type], ...] = (
    ("int8", "bigint", pa.int64(), int),
    ("int4", "integer", pa.int32(), int),
    ("int2", "smallint", pa.int16(), int),
    ("bool", "boolean", pa.bool_(), bool),
    ("float8", "double precision", pa.float64(), float),
    ("float4", "real", pa.float32(), float),
    ("date", "date", pa.date32(), date),
    ("timestamptz", "timestamp with time zone", pa.timestamp("us", "UTC"), datetime),
    ("timestamp", "timestamp without time zone", pa.timestamp("us"), datetime),
    ("numeric", "numeric", None, Decimal),
    ("time", "time without time zone", None, time),
    ("uuid", "uuid", None, UUID),
    ("bytea", "bytea", None, bytes),
)
_BY_NAME = {builtin(each[0])[0]: each[1:] for each in _ALIKE}


@dataclass(frozen=True, eq=False)
class ColumnType(ItemType):
    """A `ColumnType` is the PostgreSQL type of items that were read from a database.

    It uses `sessions` to ask the database which values are equal. Pickling drops `sessions`, and
    the matching Python type then compares the values.
    """

    type: Type
    sessions: Sessions | None

    @property
    def has_one_spelling(self) -> bool:
        """This property is true if equal items of this type always have the same label."""
        return self.type.has_one_spelling

    def aliases(self, seen: Strings, names: Iterable[str], budget: Budget) -> Mapping[str, str]:
        """Map each item name that is not among the labels `seen` to another spelling of its value.

        The spelling is a label, or else an earlier one of `names`. The database compares the values
        when their text alone cannot decide.
        """
        if self.type.is_plain_text or (self.type.is_enum and not self.type.has_own_cast):
            return {}
        if not (unmatched := seen.lacking(list(dict.fromkeys(names)), budget)):
            return {}
        if self.sessions:
            with self.sessions(budget) as session:
                return matching.aliases_of(seen, self.type, unmatched, session)
        if self.type.name not in _BY_NAME:
            raise BadArgument(
                f"only the database can read {listed(unmatched, 3)} as {self.type.name}",
                "Spell items as the rules do, or read the rules again with db.rules.",
            )
        return PythonType(_BY_NAME[self.type.name][2]).aliases(seen, unmatched, budget)

    def __reduce__(self) -> tuple[Any, ...]:
        return ColumnType, (self.type, None)


def are_integers(type: Type | None, labels: Strings) -> bool:
    """Return whether items have a PostgreSQL integer type, and all their labels are integers."""
    return bool(type and type.name in INTEGER_WIDTHS) and items.as_integers(labels) is not None


def sql_type(item_type: ItemType | None) -> Type:
    """Return the PostgreSQL type that a summary table records for items of the given type.

    A Python datetime is recorded as text, because it may or may not have a time zone.
    """
    if isinstance(item_type, ColumnType):
        return item_type.type
    own = item_type.kind if isinstance(item_type, PythonType) else str
    alike = (name for name, (_, _, kind) in _BY_NAME.items() if kind is own and own is not datetime)
    return Type(next(alike, TEXT))


def sql_column(field: pa.Field) -> Column:
    """Return the PostgreSQL column that would hold the values of an Arrow field."""
    type = field.type
    if pa.types.is_decimal(type):
        return Column(field.name, "numeric", Type(NUMERIC))
    if pa.types.is_timestamp(type):
        type = pa.timestamp("us", type.tz and "UTC")
    elif pa.types.is_integer(type) and type not in (pa.int16(), pa.int32()):
        type = pa.int64()
    alike = ((declared, Type(name)) for name, (declared, own, _) in _BY_NAME.items() if own == type)
    return Column(field.name, *next(alike, ("text", Type(TEXT))))


def labelled_groups(
    columns: Sequence[Column], spellings: Sequence[Group], session: Session
) -> tuple[list[Group], pa.Table]:
    """Return the groups' values both as text labels and as an Arrow table of typed columns.

    `spellings` holds each group's values as the connection printed them. A value whose type has an
    Arrow equivalent is converted to a label that no session setting changes.
    """
    labels, arrays = [], []
    for place, column in enumerate(columns):
        texts = [group[place] for group in spellings]
        arrow_type = _BY_NAME.get(column.type.name, (None, None))[1]
        if arrow_type:
            texts = labelling.of_nullable(texts, column.type, session)
        array = pa.array(texts, pa.string())
        # The column stays text if Arrow cannot hold a value, such as the date infinity.
        with suppress(pa.ArrowInvalid):
            array = array.cast(arrow_type or pa.string())
        labels.append(texts)
        arrays.append(arrow.decimals(texts) if column.type.name == NUMERIC else array)
    groups = list(zip(*labels, strict=True)) if columns else list(spellings)
    return groups, pa.table(arrays, [column.name for column in columns])
