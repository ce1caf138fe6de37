"""This module runs assoc_prepare on a database, and writes the table of prepared baskets.

Each row of the table holds one piece. Any group columns come first.
"""

from collections.abc import Iterable

import numpy as np

from pg_assoc.core.baskets.catalog import FEWER_ITEMS, Catalog
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Lists, Longs, Strings
from pg_assoc.postgres import sqlstates
from pg_assoc.postgres.names import Column, Declaration, Relation
from pg_assoc.postgres.reading import labelling
from pg_assoc.postgres.reading.prepared import ID_TYPE, ITEM_TYPE, PIECE, PreparedPieces, type_names
from pg_assoc.postgres.reading.source import RelationSource
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.sqlstates import SqlError
from pg_assoc.postgres.stored import history
from pg_assoc.postgres.stored.output import OutputTable, output_name, require_group_columns
from pg_assoc.postgres.stored.repeated_ids import repeated_ids
from pg_assoc.postgres.types import BIGINT, BYTEA, INTEGER, MONEY, Type, closed_schema_error
from pg_assoc.workflows.functions import assoc_prepare
from pg_assoc.workflows.results import Batch
from pg_assoc.workflows.source import Input, Options

_OWN_COLUMNS = (
    Column("piece_id", "bigint", Type(BIGINT)),
    Column("piece_baskets", "integer", Type(INTEGER)),
    Column(PIECE, "bytea", Type(BYTEA)),
)


def run(options: Options, session: Session) -> Iterable[Batch]:
    source = RelationSource(options, session)
    budget = session.budget
    table = PreparedTable(source, session)
    with budget.step("reading", FEWER_ITEMS):
        rows, spellings, group_of, group_values, *_ = source.scanned(with_ids=True)
        items = labelling.lasting(spellings, source.item_type, session)
    catalog = Catalog(items, Lists.of_singles(np.arange(len(items), dtype=np.int32)), {})
    read = Input(
        rows,
        catalog,
        budget,
        taxonomy=None,
        item_values=None,
        group_of=group_of,
        group_values=group_values,
    )
    return assoc_prepare.run(read, table, budget)


class PreparedTable(OutputTable):
    """A prepared table is the output of assoc_prepare, with a row for each piece of baskets."""

    instead = "the rows as they are"

    def __init__(self, source: RelationSource, session: Session) -> None:
        self._source = source
        options = source.options
        ids = source.ids.columns
        if options["append"] and not ids:
            raise BadArgument(
                "append needs a tid_col", "Without ids, old and new baskets cannot be told apart."
            )
        typed = [_typed_as(ITEM_TYPE, Column("", "", source.item_type), session)]
        typed += (_typed_as(ID_TYPE.format(n), each, session) for n, each in enumerate(ids, 1))
        self._all = [*source.groups, *_OWN_COLUMNS, *typed]
        own_names = [column.name for column in self._all[len(source.groups) :]]
        require_group_columns(source.groups, [*own_names, ID_TYPE.format(len(ids) + 1)])
        self.types = type_names(source.item_type, ids)
        schema, name = output_name(options["output_schema"], options["output_table"], session)
        declarations = [Declaration(column.name, column.declared) for column in self._all]
        super().__init__(schema, name, declarations, source.oids, session)
        # This early check needs no lock, and saves reading the input for a call that would fail.
        if options["append"] is None and history.is_marked(self.sql, session):
            raise history.would_be_lost(self.sql)

    def has_its_columns(self, found: Relation) -> bool:
        """Return whether an existing table has the expected columns, with the same collations.

        The collations matter because they decide which items are equal.
        """
        found_collations = [column.type.collate for column in found.columns]
        own_collations = [column.type.collate for column in self._all]
        return super().has_its_columns(found) and found_collations == own_collations

    def id_columns(self, keys: Strings) -> list[Strings | Longs]:
        ids, session = self._source.ids, self._session
        return [
            labelling.lasting(part, ids.columns[place].type, session)
            if isinstance(part, Strings)
            else part
            for place, part in enumerate(ids.parts(keys, session))
        ]

    def write(self, rows: Iterable[assoc_prepare.Row]) -> int:
        """Write the pieces to the table, and return the number of baskets in them.

        Above READ COMMITTED, the second of two queued calls fails on the primary key, piece_id.
        """
        session = self._session
        total = 0
        append = self._source.options["append"]
        columns = [f"{c.sql} {c.declared}{c.type.collate}" for c in self._all]
        if self.create([*columns, "PRIMARY KEY (piece_id)"]):
            # Compressing would take longer than all the rest, and save little.
            session.query(f"ALTER TABLE {self.sql} ALTER {PIECE} SET STORAGE EXTERNAL")
        else:
            self.lock()
            if append is None and history.was_appended_to(self.sql, session):
                raise history.would_be_lost(self.sql)
            if not append:
                self.clear()
        history.set_mark(self.sql, bool(append) or self._reads_history(), session)
        last = session.query(f"SELECT pg_catalog.max(piece_id) AS id FROM {self.sql}")[0]["id"]
        values = [
            f"($4)[{place}]::{column.type.sql}::{column.declared}"
            for place, column in enumerate(self._source.groups, 1)
        ]
        insert = f"INSERT INTO {self.sql} VALUES ({', '.join([*values, '$1, $2, $3'])}) RETURNING 1"
        for number, (group, baskets, data) in enumerate(rows, (last or 0) + 1):
            with sqlstates.racing_to_write(self.sql):
                written = session.query(insert, number, baskets, data, list(group))
            if not written:
                raise SqlError(
                    sqlstates.NAME_TAKEN,
                    f"a trigger on {self.sql} kept out a piece",
                    "Drop it, or choose another name with output_table.",
                )
            total += baskets
        if last is not None:
            self._warn_of_repeated_ids(last)
        self.require_same()
        return total

    def _reads_history(self) -> bool:
        """Return whether the call's input holds prepared baskets to which more were appended."""
        layout = self._source.layout
        return isinstance(layout, PreparedPieces) and (
            layout.has_several_preparations or history.reaches_a_mark(self._inputs, self._session)
        )

    def _warn_of_repeated_ids(self, last_stored: int) -> None:
        source, session = self._source, self._session
        if repeated := repeated_ids(
            self.sql, last_stored, source.groups, source.ids.columns, session
        ):
            session.budget.warn(
                f"{self.sql} already held {repeated} of the appended basket ids,"
                " and their items are merged",
                "To replace a day, delete its rows before you append it again. If ids start anew"
                " each day, name the day in tid_col too.",
            )


def _typed_as(name: str, column: Column, session: Session) -> Column:
    """Return a column called `name` that has the type of `column`.

    The type keeps its length or scale. A domain is replaced by its base type, because the domain
    might forbid NULL.
    """
    if column.type.name == MONEY:
        raise BadArgument(
            "assoc_prepare takes no items or ids of type money, whose text depends on lc_monetary",
            "Cast them to numeric.",
        )
    if column.type.closed_schema:
        raise closed_schema_error(column.type.closed_schema, column.type.name)
    declared = column.declared
    if "(" not in declared:
        with session.pinned():
            declared = session.value("SELECT format_type($1::regtype, -1)", column.type.name)
    return Column(name, declared, column.type)
