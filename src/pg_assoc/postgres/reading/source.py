"""This module makes a call's input relation into a source of baskets for a workflow.

The taxonomy and the item values, called the *side* relations, are read under the same snapshot as
the input.
"""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from pg_assoc.core.baskets.catalog import FEWER_ITEMS, Catalog, Customers, Items
from pg_assoc.core.baskets.details import MUST_FIT, Details, value_of_a_list
from pg_assoc.core.baskets.loading import Rows
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.miners.algorithms import LEAST_PARTS
from pg_assoc.core.rules.question import names_given
from pg_assoc.core.runtime.arrays import Ints, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import names
from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.reading import equality, labelling
from pg_assoc.postgres.reading.coding import GroupCoder, NullableCoder
from pg_assoc.postgres.reading.details import DetailReader, detail_columns, seconds_of
from pg_assoc.postgres.reading.fields import Field
from pg_assoc.postgres.reading.input import input_relation, reads_so_far, tables_read_by
from pg_assoc.postgres.reading.item_rows import ItemRows, Layout
from pg_assoc.postgres.reading.matching import items_of
from pg_assoc.postgres.reading.scan import Scan
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.types import BOOLEAN, NUMERIC, TEXT
from pg_assoc.workflows.options import SIDE_COLUMNS
from pg_assoc.workflows.source import Group, Input, Options, Pairs, Source, group_columns

_BYTES_PER_PAIR = 500


class Scanned(NamedTuple):
    """This record holds all that one scan of a call's input produced.

    `rows` are the coded rows of the baskets, and `spellings` has the text of each item code.
    `group_of` has the group of each group code, and `group_values` the column values of each group.
    `sides` has the rows of the taxonomy and of the item values, keyed by option. `details` has the
    rows' times and values, if any were read. `customer_spellings` has the text of each customer
    code. `rows_read` counts the rows, and `rows_dropped` those among them that had a NULL.
    """

    rows: Rows
    spellings: Strings
    group_of: Ints
    group_values: list[Group]
    sides: dict[str, Pairs]
    details: Details | None
    customer_spellings: Strings | None
    rows_read: int
    rows_dropped: int


class RelationSource(Source):
    """This source reads baskets from the relations and columns that a call's options name.

    Creating the source locks those relations. `matched_as` is the type whose equality decides which
    items are the same. It is the items' own type, unless the caller assigns another.
    """

    def __init__(self, options: Options, session: Session) -> None:
        self.options, self._session = options, session
        # A call that writes a table must learn which tables it reads, so as not to replace one.
        is_watched = "output_table" in options and options["input_query"] is not None
        before = reads_so_far(session) if is_watched else set()
        self.relation = input_relation(options, session)
        self.layout: Layout
        if options["item_col"] is None:
            from pg_assoc.postgres.reading.prepared import PreparedPieces

            self.layout = PreparedPieces(self.relation)
        else:
            self.layout = ItemRows(self.relation, options)
        self.ids, self.item_type = self.layout.ids, self.layout.item_type
        self.matched_as = self.item_type
        self.groups = [
            column
            for option, names in group_columns(options).items()
            for column in equality.groupable_columns(self.relation, names, option)
        ]
        self._details = detail_columns(self.relation, options)
        if "value_col" in self._details and not self.layout.has_a_row_an_item:
            raise value_of_a_list()
        if self._details and options["item_col"] is None:
            raise BadArgument("prepared baskets have no time_col", "Read the rows themselves.")
        self.customer: Column | None = None
        if (customer_col := options.get("customer_col")) is not None:
            if options["item_col"] is None:
                raise BadArgument(
                    "prepared baskets have no customer_col", "Read the rows themselves."
                )
            (self.customer,) = equality.groupable_columns(
                self.relation, [customer_col], "customer_col"
            )
        self.group_cols = [column.sql for column in self.groups]
        self.sides = {
            option: names.relation(options[option], option, session)
            for option in SIDE_COLUMNS
            if options.get(option) is not None
        }
        if is_watched:
            self._add_reads_since(before)

    @cached_property
    def oids(self) -> set[int]:
        """Return the OIDs of the relations that the source reads, which a call must not replace.

        A scan adds the relations that come to light only when the query runs.
        """
        named = [self.relation, *self.sides.values()]
        views = [each.oid for each in named if each.kind == "v" and not each.query]
        under = names.reached_from(views, "v", self._session) if views else []
        return {*under, *(oid for each in named for oid in tables_read_by(each))}

    @property
    def resolved(self) -> dict[str, Any]:
        """Return the options that name relations and columns, with each name qualified and quoted.

        Another connection cannot then misread the names, whatever its search_path.
        """
        return {
            "input_table": None if self.relation.query else self.relation.lasting_name,
            "input_query": self.options["input_query"],
            **self.layout.arguments,
            "group_cols": self.group_cols or None,
            **({"customer_col": self.customer.sql} if self.customer else {}),
            **{option: relation.lasting_name for option, relation in self.sides.items()},
        }

    def read(
        self,
        named: Iterable[str] = (),
        with_ids: bool = False,
        with_ancestors: bool = True,
        customers: Iterable[str] | None = None,
    ) -> Input:
        session, budget = self._session, self._session.budget
        with budget.step("reading", MUST_FIT if self._details else FEWER_ITEMS):
            scanned = self.scanned(with_ids or bool(self.customer), with_baskets=not self._details)
            rows, spellings, group_of, group_values, sides, details, *_ = scanned
            taxonomy, item_values = sides.get("taxonomy"), sides.get("item_values")
            named = chain(names_given(self.options, taxonomy or (), item_values or ()), named)
            found = items_of(spellings, self.item_type, named, session, matched_as=self.matched_as)
            catalog = Catalog.of(found, budget, taxonomy if with_ancestors else None)
            if customers is not None and (known := self.customers_in(scanned, customers)):
                catalog = replace(catalog, customers=Customers.of(known, self.id_labels, budget))
        return Input(rows, catalog, budget, taxonomy, item_values, group_of, group_values, details)

    def customers_in(self, scanned: Scanned, named: Iterable[str]) -> Items | None:
        """Return the distinct customers that the scan read, or None if it read no customer column.

        The result also maps each name in `named` to the customer that is an equal value.
        """
        if self.customer is None or scanned.customer_spellings is None:
            return None
        spellings, type = scanned.customer_spellings, self.customer.type
        return items_of(spellings, type, named, self._session, "customer_col")

    def scanned(
        self, with_ids: bool, with_baskets: bool = True, counts_dropped: bool = False
    ) -> Scanned:
        """Scan the input and its side relations, and return their coded rows.

        `with_ids` reads the basket ids in a form that can be labelled. If `with_baskets` is false,
        the scanned rows are not added to the result's `rows`. Unless `counts_dropped` or the option
        `verbose` is true, the counts of rows may leave out those with a NULL.
        """
        session, budget, options = self._session, self._session.budget, self.options
        groups = GroupCoder(self.groups, session)
        own = self.layout.fields(with_ids)
        details = DetailReader(self._details, session)
        fields = [*own, *groups.fields, *details.fields]
        customers = NullableCoder(self.customer, session) if self.customer else None
        if customers:
            fields += customers.fields
        scan = Scan(
            self.relation, fields, counts_dropped=counts_dropped or options.get("verbose", False)
        )
        side_scans = {option: _side_scan(option, each) for option, each in self.sides.items()}
        is_watched = "output_table" in options and self.relation.kind == "v"
        before = reads_so_far(session) if is_watched else set()
        Scan.open_together([scan, *side_scans.values()])
        sides = {option: _pairs(each, budget) for option, each in side_scans.items()}

        least_parts = LEAST_PARTS.get(options.get("algorithm", ""), 0)
        rows = Rows(session.storage, budget, least_parts)

        def take(batch: list[Strings]) -> None:
            rest = batch[len(own) :]
            details.add(rest[len(groups.fields) :])
            group_of_row = groups.encode(rest) if self.groups else None
            for each in self.layout.batches(batch[: len(own)], group_of_row):
                if customers:
                    each = replace(each, customers=customers.encode(*batch[-2:]) - 1)
                if self._details:
                    details.add_rows(each)
                if with_baskets:
                    rows.add(each)

        # What a parallel worker reads goes unnoticed, and prepared baskets may be the very table
        # that the call replaces. They come in few rows, so workers would gain nothing.
        is_read_alone = is_watched and options["item_col"] is None
        workers = session.having("max_parallel_workers", "0") if is_read_alone else nullcontext()
        with workers, rows.on_a_second_thread():
            scan.read(take)
        if is_watched:
            self._add_reads_since(before)
        rows.finish(self.layout.last_batches())
        dropped = scan.rows_read - scan.rows_kept
        budget.note(f"read {scan.rows_read} rows, and dropped {dropped} with a NULL")
        found = details.finish() if self._details else None
        spellings = self.layout.spellings()
        group_of, group_values = groups.finish()
        return Scanned(
            rows,
            spellings,
            group_of,
            group_values,
            sides,
            found,
            customers.spellings() if customers else None,
            scan.rows_read,
            dropped,
        )

    def _add_reads_since(self, before: set[tuple[int, int]]) -> None:
        self.oids.update(oid for oid, _ in reads_so_far(self._session) - before)

    def seconds_of(self, interval: str) -> Fraction | None:
        return seconds_of(interval, self._session)

    def id_labels(self, keys: Strings) -> Strings:
        return self.ids.labels(keys, self._session)

    def group_labels(self, values: Sequence[str | None]) -> Sequence[str | None]:
        return labelling.of_nullable(values, self.groups[0].type, self._session)

    def group_ranks(self, groups: Sequence[Group]) -> list[int]:
        return equality.ranks(self.groups, groups, self._session)


def read_pairs(option: str, relation: Relation) -> Pairs:
    """Read the rows of a taxonomy or of a table of item values on its own, without any baskets."""
    return _pairs(_side_scan(option, relation), relation.session.budget)


def side_columns(option: str, relation: Relation) -> tuple[Column, Column]:
    """Return the two columns of a taxonomy or of a table of item values.

    The columns are found by name. If the relation has only two columns, they are taken by position,
    unless their names show that they are in the reverse order.
    """
    other_name = SIDE_COLUMNS[option]
    present = [column.name for column in relation.columns]
    if len(present) == 2 and present[0] != other_name and present[1] != "item":
        return relation.columns[0], relation.columns[1]
    return relation.column("item", option), relation.column(other_name, option)


def _side_scan(option: str, relation: Relation) -> Scan:
    session = relation.session
    item, other = side_columns(option, relation)
    text = labelling.label(other.sql, other.type, session)
    if option == "item_values":
        text = f"{other.sql}::{NUMERIC}::{TEXT}"
    fields = [
        Field(labelling.label(item.sql, item.type, session), is_costly=True),
        Field(f"COALESCE({text}, '')"),
        Field(f"{other.sql} IS DISTINCT FROM NULL", BOOLEAN),
    ]
    return Scan(relation, fields)


def _pairs(scan: Scan, budget: Budget) -> Pairs:
    """Scan a taxonomy or a table of item values, and return each item with its parent or value."""
    pairs: Pairs = []

    def take(batch: list[Strings]) -> None:
        items, others, are_present = batch
        budget.charge(4 * (len(items.data) + len(others.data)) + _BYTES_PER_PAIR * len(items))
        rows = zip(
            items.texts(budget), others.texts(budget), are_present.data.tolist(), strict=True
        )
        pairs.extend((item, other if is_present else None) for item, other, is_present in rows)

    scan.read(take)
    return pairs
