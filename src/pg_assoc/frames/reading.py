"""This module reads a table once, into coded rows that are kept for later questions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pg_assoc.core.baskets.catalog import FEWER_ITEMS, Items
from pg_assoc.core.baskets.details import MUST_FIT, value_of_a_list
from pg_assoc.core.baskets.file_storage import FileStorage
from pg_assoc.core.baskets.loading import NO_ITEM, RowBatch, Rows
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Ints
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.basket_checks import MatrixCheck
from pg_assoc.frames.details import DetailCoder
from pg_assoc.frames.keys import FrameGroupCoder, FrameKeys
from pg_assoc.frames.named_items import PythonType
from pg_assoc.frames.tables import Table
from pg_assoc.frames.tally import Reading
from pg_assoc.frames.values import ArrayCoder, Values, are_all_present, are_present
from pg_assoc.workflows.kept import KeptInput


class Roles(NamedTuple):
    """The positions of a table's item, basket id, group, time, value and customer columns.

    With no `ids`, each row is a basket. `details` maps "time_col" and "value_col" to positions.
    """

    item: int
    ids: Sequence[int] = ()
    groups: Sequence[int] = ()
    details: Mapping[str, int] = {}
    customer: int | None = None


def read(table: Table, roles: Roles, budget: Budget) -> tuple[KeptInput, pa.Table, Reading]:
    """Read a table, and return its coded rows, each group's values and a count of its rows."""
    with budget.step("reading", MUST_FIT if roles.details else FEWER_ITEMS):
        places = [roles.item, *roles.ids, *roles.groups, *roles.details.values()]
        batches = table.batches(places if roles.customer is None else [*places, roles.customer])
        first = next(batches)
        coding = _Coding([array.type for array in first], table.names, roles, budget)
        rows = Rows(FileStorage(), budget)
        for batch in coding.batches(chain([first], batches), table.makes_lists):
            if roles.details:
                coding.details.collector.add_rows(batch)
            rows.add(batch)
        rows.finish()
        time_kind = table.kinds.get(roles.details.get("time_col", -1))
        details = coding.details.finish(time_kind) if roles.details else None
        budget.note(f"read {coding.rows_read} rows")
        items = Items(coding.items.labels(coding.items.finish()))
        customers = None
        if (coder := coding.customers) and roles.customer is not None:
            type = PythonType(table.kinds.get(roles.customer) or coder.kind, table.is_trimmed)
            customers = Items(coder.labels(coder.finish())), type
        group_of, group_values, groups = coding.groups.finish([*map(table.kinds.get, roles.groups)])
    item_type = PythonType(table.kinds.get(roles.item) or coding.items.kind, table.is_trimmed)
    kept = KeptInput(
        rows=rows,
        items=items,
        item_type=item_type,
        keys=coding.keys,
        group_cols=groups.column_names,
        group_of=group_of,
        group_values=group_values,
        size=budget.memory.used,
        details=details,
        customers=customers,
    )
    reading = Reading(
        rows=coding.rows_read,
        no_id_or_item=coding.rows_read - coding.rows_kept,
        no_time=coding.details.rows_lacking["time_col"],
        no_value=coding.details.rows_lacking["value_col"],
    )
    return kept, groups, reading.with_ends_of(details)


class _Coding:
    """The coders that turn a table's Arrow batches into rows of basket keys and integer codes.

    Each batch must have the item column first, then the id columns, then the group columns,
    then the time and value columns, and last any customer column.
    """

    def __init__(
        self, types: Sequence[pa.DataType], names: Sequence[str], roles: Roles, budget: Budget
    ) -> None:
        self._budget = budget
        self._numbers_rows = not roles.ids
        self.rows_read = self.rows_kept = 0
        self.customers = None
        if roles.customer is not None:
            self.customers = ArrayCoder(types[-1], names[roles.customer], budget)
            types = types[:-1]
        item_type, item_name = arrow.element_type(types[0]), names[roles.item]
        if self._numbers_rows and not (arrow.is_list(types[0]) or pa.types.is_null(types[0])):
            raise BadArgument(
                f'there is no {budget.option("tid")}, and "{item_name}" holds single items,'
                " not lists of them",
                "Name the column that says which basket a row belongs to, or split it into lists.",
            )
        if self._numbers_rows and pa.types.is_boolean(item_type):
            raise BadArgument(
                f'"{item_name}" holds lists of true and false, not of items',
                f"If each column is an item, give {budget.option('one_hot')}.",
            )
        self.items = ArrayCoder(item_type, item_name, budget)
        of_ids = [
            Values(t, names[place], budget) for t, place in zip(types[1:], roles.ids, strict=False)
        ]
        self.keys = FrameKeys(of_ids or [Values(pa.int64(), "", budget)])
        self._ids_end = 1 + max(len(of_ids), 1)
        group_names = [names[place] for place in roles.groups]
        of_groups = zip(types[1 + len(of_ids) :], group_names, strict=False)
        coders = [ArrayCoder(type, name, budget) for type, name in of_groups]
        self.groups = FrameGroupCoder(coders, group_names, budget)
        self._groups_end = self._ids_end + len(coders)
        if "value_col" in roles.details and arrow.is_list(types[0]):
            raise value_of_a_list()
        of_details = zip(roles.details, types[len(types) - len(roles.details) :], strict=True)
        self.details = DetailCoder(dict(of_details), budget)

    def batches(self, batches: Iterable[list[pa.Array]], are_made: bool) -> Iterator[RowBatch]:
        """Yield each batch as coded rows, leaving out any row whose item or id is null.

        `are_made` says that the table built its item lists itself, so they need no matrix check.
        """
        matrix_check = MatrixCheck(self._budget)
        for arrays in self._budget.each(batches):
            if not are_made:
                matrix_check.add(arrays[0])
            first = self.rows_read + 1
            self.rows_read += len(arrays[0])
            if self._numbers_rows:
                arrays.insert(1, pa.array(np.arange(first, self.rows_read + 1)))
            if (are_whole := are_all_present(arrays[: self._ids_end])) is not None:
                arrays = [arrow.only(array, are_whole) for array in arrays]
            self.rows_kept += len(arrays[0])
            if len(arrays[0]):
                yield self._coded(arrays)
        matrix_check.finish()

    def _coded(self, arrays: list[pa.Array]) -> RowBatch:
        items = arrays[0]
        keys = self.keys.of(arrays[1 : self._ids_end], self._budget)
        groups = arrays[self._ids_end : self._groups_end]
        rows: Ints | slice = slice(None)
        if arrow.is_list(items.type):
            rows, codes = self._unnested(items)
            keys = keys.take(rows, self._budget)
        else:
            codes = self.items.encode(items)
        customers = self.customers.encode_or_null(arrays.pop())[rows] if self.customers else None
        self.details.add(arrays[self._groups_end :], rows)
        return RowBatch(
            keys, codes, self.groups.encode(groups)[rows] if groups else None, customers=customers
        )

    def _unnested(self, items: pa.Array) -> tuple[Ints, Ints]:
        """Flatten a column of item lists, and return each item's row number and each item's code.

        An empty list gives one entry with the code NO_ITEM, so that it still counts as a basket.
        """
        rows = np.arange(len(items), dtype=np.int32)
        is_empty = np.ones(len(items), np.bool_)
        while arrow.is_list(items.type):
            rows = np.repeat(rows, pc.list_value_length(items).fill_null(0).to_numpy())
            items = items.flatten()
        is_empty[rows] = False
        if (present := are_present(items)) is not None:
            rows = rows[present.to_numpy(zero_copy_only=False)]
            items = arrow.only(items, present)
        empty = np.flatnonzero(is_empty).astype(np.int32)
        codes = np.append(self.items.encode(items), np.full(len(empty), NO_ITEM, np.int32))
        return np.append(rows, empty), codes
