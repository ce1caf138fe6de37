"""A file's cells as people type them: spaces around one are dropped, and an empty one is null."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from pg_assoc.frames import arrow
from pg_assoc.frames.tables import Table

_TOTAL = r"(?i)^((grand |sub)?totals?|sum):?$"


def holds(cells: pa.Array, *characters: bytes) -> bool:
    """Any of them. It may be wrong only by saying yes, for a slice of a longer array."""
    data = (cells.buffers()[2] or pa.py_buffer(b"")).to_pybytes()
    return any(each in data for each in characters)


def cleaned(cells: pa.Array) -> pa.Array:
    if arrow.is_list(cells.type):
        starts = pc.cumulative_sum(pa.concat_arrays([pa.array([0]), _lengths(cells)]))
        return pa.LargeListArray.from_arrays(starts, cleaned(cells.flatten()), mask=cells.is_null())
    cells = arrow.decoded(cells)
    if not arrow.is_text(cells.type):
        return cells
    cells = pc.utf8_trim_whitespace(cells.cast(pa.large_string()))
    is_empty = pc.equal(pc.binary_length(cells), 0)
    return (
        pc.if_else(is_empty, pa.scalar(None, cells.type), cells) if is_empty.true_count else cells
    )


def lookalikes(labels: pa.Array) -> list[str]:
    """Those that differ from another only in letter case, spaces, or how an accent is encoded."""
    keys = pc.replace_substring_regex(pc.utf8_lower(pc.utf8_normalize(labels, "NFKC")), r"\s+", " ")
    counted = pc.value_counts(keys)
    shared = counted.field("values").filter(pc.greater(counted.field("counts"), 1))
    is_alike = pc.is_in(keys, shared)
    return list(labels.filter(is_alike).take(pc.sort_indices(keys.filter(is_alike))).to_pylist())


def _lengths(lists: pa.Array) -> pa.Array:
    return pc.list_value_length(lists).fill_null(0).cast(pa.int64())


class Cleaned(Table):
    """With `split`, each cell of the column at that place is a list, parted by that text.

    It counts the blank rows, and of the others those with a gap at a place that is `needed`.
    It drops and counts a row that says Total in a column `of_totals`.
    """

    def __init__(self, table: Table) -> None:
        self._table, self.names = table, table.names
        self.split: Mapping[int, str] = {}
        self.needed: Sequence[int] = ()
        self.of_totals: Sequence[int] = ()
        self.blank_rows = self.rows_with_a_gap = self.totals = 0

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        for arrays in self._table.batches(places):
            arrays = list(map(cleaned, arrays))
            if all(array.null_count for array in arrays):
                is_filled = reduce(pc.or_, (array.is_valid() for array in arrays))
                self.blank_rows += is_filled.false_count
                arrays = [array.filter(is_filled) for array in arrays]
            for place in self.of_totals:
                ids = arrays[places.index(place)].cast(pa.large_string())
                is_total = pc.match_substring_regex(ids, _TOTAL).fill_null(False)
                self.totals += is_total.true_count
                arrays = [array.filter(pc.invert(is_total)) for array in arrays]
            columns = dict(zip(places, arrays, strict=True))
            if gaps := [
                columns[place].is_null() for place in self.needed if columns[place].null_count
            ]:
                self.rows_with_a_gap += reduce(pc.or_, gaps).true_count
            for place, separator in self.split.items():
                columns[place] = cleaned(
                    pc.split_pattern(columns[place].cast(pa.large_string()), separator)
                )
            yield [columns[place] for place in places]
