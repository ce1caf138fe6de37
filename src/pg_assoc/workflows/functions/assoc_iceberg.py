"""assoc_iceberg finds the combinations of a table's values whose total reaches a threshold."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from pg_assoc.core.cube.buc import DecimalColumn, find_cells
from pg_assoc.core.runtime.arrays import Ints, Lists, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.results import Batch, TextLists, Texts
from pg_assoc.workflows.source import Options

FUNCTION = Function(
    ("input_table", "dimension_cols", "threshold"),
    ("measure_col", "input_query"),
    "assoc_cell",
    {"cell": "jsonb", "total": "numeric"},
)
_CODES_PER_STEP = 2**20


class WideTable(Protocol):
    """This protocol supplies the dimensions and the measure of a cube from a host's table."""

    def read(self) -> tuple[list[Ints], DecimalColumn | None]:
        """Return an array of value codes for each dimension, and the numbers to sum, if any.

        Each array has a code for every row. No two dimensions share a code.
        """

    def members(self, codes: Ints) -> Strings:
        """Return the JSON text `"dimension":value` for each of the codes, which are ascending."""


def run(table: WideTable, options: Options, budget: Budget) -> Iterator[Batch]:
    budget.remedies = "Raise threshold, name fewer dimension_cols"
    with budget.step("reading"):
        columns, measures = table.read()
    with budget.step("counting cells"):
        cells = find_cells(columns, measures, options["threshold"], budget)
    is_used = budget.array(int(cells.members.max(initial=0)) + 1, np.bool_, zeroed=True)
    for first in budget.each(range(0, len(cells.members), _CODES_PER_STEP)):
        is_used[cells.members[first : first + _CODES_PER_STEP]] = True
    members = table.members(np.flatnonzero(is_used).astype(np.int32))
    place = np.cumsum(is_used, dtype=np.int32) - 1
    for lists, totals in cells.batches():
        yield {
            "cell": TextLists(members, Lists(lists.starts, place[lists.items])),
            "total": Texts(totals, np.arange(len(totals), dtype=np.int32)),
        }
