"""Reads a relation into baskets that can be asked many questions."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from pg_assoc.api.kept import KeptInput, Keys
from pg_assoc.api.source import Group, Options
from pg_assoc.core.baskets.catalog import FEWER_ITEMS
from pg_assoc.core.baskets.details import DETAIL_OPTIONS, MUST_FIT
from pg_assoc.core.errors import AssocError
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import names
from pg_assoc.postgres.reading import equality, labelling
from pg_assoc.postgres.reading.details import detail_columns, seconds_of
from pg_assoc.postgres.reading.ids import id_columns
from pg_assoc.postgres.reading.input import input_relation
from pg_assoc.postgres.reading.matching import items_of
from pg_assoc.postgres.reading.source import RelationSource, read_pairs
from pg_assoc.postgres.session import QueryFailed, Session, literal
from pg_assoc.postgres.wide import attributes, one_hot
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.column_types import ColumnType, Sessions, labelled_groups
from pg_assoc.python.limits import Limits
from pg_assoc.python.origin import Origin, Side

_ESTIMATE = """SELECT reltuples::pg_catalog.int8 FROM pg_catalog.pg_class
    WHERE pg_catalog.oideq(oid, $1::pg_catalog.oid)"""


def read(options: Options, sessions: Sessions, limits: Limits) -> Baskets:
    """With `one_hot`, the relation has a column for each item."""
    budget, refusals = limits.budget(), list[AssocError]()
    remedies = MUST_FIT if any(map(options.get, DETAIL_OPTIONS)) else FEWER_ITEMS
    with sessions(budget) as session, budget.step("reading", remedies):
        if options["input_query"] is not None:
            session.set_locally("transaction_read_only", "on")
        if options["one_hot"]:
            options = _as_arrays(options, refusals, session)
        source = RelationSource(options, session)
        if source.relation.kind in "rm" and source.layout.has_a_row_an_item:
            budget.rows_expected = max(session.value(_ESTIMATE, source.relation.oid), 0)
        try:
            scanned = source.scanned(with_ids=True)
        except QueryFailed as failure:
            raise next(
                (r for r in refusals if r.message in failure.message), failure
            ) from failure.__cause__
        oids = tuple(source.oids)
        items = items_of(scanned.spellings, source.item_type, (), session)
        group_values, groups = labelled_groups(source.groups, scanned.group_values, session)
    item_type, keys = ColumnType(source.item_type, sessions), _Keys(source, sessions)
    kept = KeptInput(
        *(scanned.rows, items, item_type, keys, groups.column_names),
        *(scanned.group_of, group_values, budget.memory.used, scanned.details),
    )
    origin = Origin(groups, group_values, item_type, source.resolved, oids, tuple(source.groups))
    return Baskets(kept, origin, limits, partial(_side, sessions))


def _side(sessions: Sessions, option: str, name: str, budget: Budget) -> Side:
    with sessions(budget) as session:
        relation = names.relation(name, option, session)
        oids = names.reached_from([relation.oid], "v", session)
        return Side(read_pairs(option, relation), relation.lasting_name, tuple(oids))


def _as_arrays(options: Options, refusals: list[AssocError], session: Session) -> Options:
    """The options for a query that gives each row its items. `refusals` gets what it may raise."""

    def raising(error: AssocError) -> str:
        """Stock SQL raises an error only by failing, here with the message as its bad input."""
        refusals.append(error)
        return f"pg_catalog.concat({literal(error.message)})::integer::pg_catalog.text"

    relation = input_relation(options, session)
    groups = equality.groupable_columns(relation, options["group_cols"], "group_cols")
    details = detail_columns(relation, options).values()
    keys = list(dict.fromkeys([*id_columns(relation, options["tid_col"]), *groups, *details]))
    items = one_hot.items_array(
        attributes.item_columns(relation, options["columns"], keys), raising
    )
    listed = ", ".join([*(column.sql for column in keys), f"{items} AS pg_assoc_items"])
    query = f"SELECT {listed} FROM {relation.source}"
    return {**options, "input_table": None, "input_query": query, "item_col": "pg_assoc_items"}


class _Keys(Keys):
    def __init__(self, source: RelationSource, sessions: Sessions) -> None:
        self._ids, self._groups, self._sessions = source.ids, source.groups, sessions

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
