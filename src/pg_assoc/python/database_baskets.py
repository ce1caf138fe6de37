"""This module reads a database's table, view or query into `Baskets`."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from pg_assoc.core.baskets.catalog import FEWER_ITEMS
from pg_assoc.core.baskets.details import DETAIL_OPTIONS, MUST_FIT, value_of_a_list
from pg_assoc.core.errors import AssocError, listed
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames.tally import Reading
from pg_assoc.postgres import names
from pg_assoc.postgres.reading import equality, labelling
from pg_assoc.postgres.reading.details import detail_columns, seconds_of
from pg_assoc.postgres.reading.ids import id_columns
from pg_assoc.postgres.reading.input import input_relation
from pg_assoc.postgres.reading.matching import items_of
from pg_assoc.postgres.reading.prepared import holds_pieces
from pg_assoc.postgres.reading.source import RelationSource, read_pairs
from pg_assoc.postgres.session import QueryFailed, Session, literal
from pg_assoc.postgres.wide import attributes, one_hot
from pg_assoc.postgres.wide import items as wide_items
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.column_types import ColumnType, Sessions, are_integers, labelled_groups
from pg_assoc.python.group_table import GroupTable
from pg_assoc.python.limits import Limits
from pg_assoc.python.shapes import Shape
from pg_assoc.workflows.kept import KeptInput, Keys
from pg_assoc.workflows.record import Record
from pg_assoc.workflows.source import Group, Options, Pairs

_ITEMS, _ROW = "pg_assoc_items", "pg_assoc_row"
_ESTIMATE = """SELECT reltuples::pg_catalog.int8 FROM pg_catalog.pg_class
    WHERE pg_catalog.oideq(oid, $1::pg_catalog.oid)"""


def read(options: Options, sessions: Sessions, limits: Limits) -> Baskets:
    """Read the table or query that the options name, and return its baskets.

    The `layout` option may be "rows", "one-hot" or "attributes". The layout "baskets" is only for
    files.
    """
    budget, refusals = limits.budget(), list[AssocError]()
    remedies = MUST_FIT if any(map(options.get, DETAIL_OPTIONS)) else FEWER_ITEMS
    with sessions(budget) as session, budget.step("reading", remedies):
        if options["input_query"] is not None:
            session.set_locally("transaction_read_only", "on")
        if options["layout"] != "rows":
            options = _as_items(options, refusals, session)
        elif options["item_col"] is None:
            relation = input_relation(options, session)
            if not holds_pieces(relation):
                present = listed([column.name for column in relation.columns], 20)
                Shape().require_items(budget, f" The columns are {present}.")
        source = RelationSource(options, session)
        if source.relation.kind in "rm" and source.layout.has_a_row_an_item:
            budget.rows_expected = max(session.value(_ESTIMATE, source.relation.oid), 0)
        try:
            scanned = source.scanned(with_ids=True, counts_dropped=True)
        except QueryFailed as failure:
            raise next(
                (r for r in refusals if r.message in failure.message), failure
            ) from failure.__cause__
        oids = tuple(source.oids)
        items = items_of(scanned.spellings, source.item_type, (), session)
        known = source.customers_in(scanned, ())
        group_values, groups = labelled_groups(source.groups, scanned.group_values, session)
    item_type = ColumnType(source.item_type, sessions)
    customer_type = ColumnType(source.customer.type, sessions) if source.customer else None
    kept = KeptInput(
        rows=scanned.rows,
        items=items,
        item_type=item_type,
        keys=_Keys(source, sessions),
        group_cols=groups.column_names,
        group_of=scanned.group_of,
        group_values=group_values,
        size=budget.memory.used,
        details=scanned.details,
        customers=(known, customer_type) if known and customer_type else None,
    )
    record = Record(
        arguments=source.resolved,
        item_type=item_type,
        customer_type=customer_type,
        has_integer_items=are_integers(source.item_type, items.labels),
        relations=oids,
    )
    declared = GroupTable(groups, tuple(source.groups))
    reading = Reading(scanned.rows_read, scanned.rows_dropped).with_ends_of(scanned.details)
    if details := scanned.details:
        reading = reading._replace(
            no_time=details.rows_lacking("time_col"), no_value=details.rows_lacking("value_col")
        )
    return Baskets(kept, record, declared, limits, reading, partial(_read_relation, sessions))


def _read_relation(
    sessions: Sessions, option: str, name: str, budget: Budget
) -> tuple[Pairs, str, list[int]]:
    """Read a taxonomy or item values from a table or view, as (item, parent or value) pairs.

    Return the pairs, the relation's name, and the OIDs of it and of the relations that it reads.
    """
    with sessions(budget) as session:
        relation = names.relation(name, option, session)
        oids = names.reached_from([relation.oid], "v", session)
        return read_pairs(option, relation), relation.lasting_name, oids


def _as_items(options: Options, refusals: list[AssocError], session: Session) -> Options:
    """Return options whose input is a query that turns a wide table's columns into items.

    Each error that the query may raise is appended to `refusals`, so that the caller can recognize
    it in the database's message.
    """

    def raising(error: AssocError) -> str:
        """Return a SQL expression that fails with a message that quotes the message of `error`.

        Plain SQL cannot raise an error, so the expression casts the message to an integer.
        """
        refusals.append(error)
        return f"pg_catalog.concat({literal(error.message)})::integer::pg_catalog.text"

    if options["value_col"] is not None:
        raise value_of_a_list()
    relation, tid_col = input_relation(options, session), options["tid_col"]
    groups = equality.groupable_columns(relation, options["group_cols"], "group_cols")
    details = list(detail_columns(relation, options).values())
    if options["customer_col"] is not None:
        details.append(relation.column(options["customer_col"], "customer_col"))
    keys = list(dict.fromkeys([*id_columns(relation, tid_col), *groups, *details]))
    columns = attributes.item_columns(relation, options["columns"], keys)
    kept = {column.sql: column.sql for column in keys}
    if options["layout"] == "one-hot":
        option = session.budget.option
        words = option("tid"), option("columns"), f"give {option('attributes')}"
        selected = [*kept, f"{one_hot.items_array(columns, raising, words)} AS {_ITEMS}"]
        query = f"SELECT {', '.join(selected)} FROM {relation.source}"
    else:
        if tid_col is None:
            tid_col, kept[_ROW] = _ROW, "pg_catalog.row_number() OVER ()"
        query = wide_items.ItemsQuery(columns, options, session, raising).over(
            relation, kept, _ITEMS
        )
    named = {"input_table": None, "input_query": query, "tid_col": tid_col, "item_col": _ITEMS}
    return {**options, **named}


class _Keys(Keys):
    """A `_Keys` asks the database to label ids and groups, rank groups and parse intervals."""

    def __init__(self, source: RelationSource, sessions: Sessions) -> None:
        self._ids = source.ids
        self._groups = source.groups
        self._sessions = sessions

    def id_labels(self, keys: Strings, budget: Budget) -> Strings:
        with self._sessions(budget) as session:
            return self._ids.labels(keys, session)

    def seconds_of(self, interval: str, budget: Budget) -> Fraction | None:
        with self._sessions(budget) as session:
            return seconds_of(interval, session)

    def group_labels(self, values: Sequence[str | None], budget: Budget) -> Sequence[str | None]:
        if self._groups[0].type.has_steady_text:
            return values
        with self._sessions(budget) as session:
            return labelling.of_nullable(values, self._groups[0].type, session)

    def group_ranks(self, groups: Sequence[Group], budget: Budget) -> list[int] | None:
        if all(column.type.has_one_spelling for column in self._groups):
            return None
        with self._sessions(budget) as session:
            return equality.ranks(self._groups, groups, session)
