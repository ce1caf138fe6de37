"""This module cleans a file's cells: it trims their spaces, and makes empty cells null."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from pg_assoc.frames import arrow
from pg_assoc.frames.basket_checks import refuse_printed_lists
from pg_assoc.frames.tables import Table

_TOTAL = r"(?i)^((grand |sub)?totals?|sum):?$"
_ROUNDED = r"^\d([.,]\d+)?E\+1\d$"


def holds(cells: pa.Array, *characters: bytes) -> bool:
    """Return whether any of the given characters occurs in an array of text.

    The array's whole buffer is searched. For a slice of a longer array, the answer can therefore be
    a false yes, but never a false no.
    """
    data = (cells.buffers()[2] or pa.py_buffer(b"")).to_pybytes()
    return any(each in data for each in characters)


def have_line_breaks(cells: pa.Array) -> pa.Array:
    """Return a mask of the cells that have text on more than one line."""
    return pc.match_substring_regex(cells, r"\S\s*[\r\n]\s*\S")


def cleaned(cells: pa.Array) -> pa.Array:
    """Return the cells with their text trimmed and empty text made null, inside lists too."""
    if arrow.is_list(cells.type):
        starts = pc.cumulative_sum(pa.concat_arrays([pa.array([0]), _lengths(cells)]))
        return pa.LargeListArray.from_arrays(starts, cleaned(cells.flatten()), mask=cells.is_null())
    # An ordered category stays encoded, because its dictionary holds its order.
    if getattr(cells.type, "ordered", False):
        words = cleaned(cells.dictionary)
        indexes = pc.if_else(words.is_valid().take(cells.indices), cells.indices, None)
        return pa.DictionaryArray.from_arrays(indexes, words, ordered=True)
    cells = arrow.decoded(cells)
    if not arrow.is_text(cells.type):
        return cells
    cells = pc.utf8_trim_whitespace(cells.cast(pa.large_string()))
    is_empty = pc.equal(pc.binary_length(cells), 0)
    return (
        pc.if_else(is_empty, pa.scalar(None, cells.type), cells) if is_empty.true_count else cells
    )


def lookalikes(labels: pa.Array) -> list[str]:
    """Return the labels that differ from another only in case, spacing or Unicode encoding."""
    keys = pc.replace_substring_regex(pc.utf8_lower(pc.utf8_normalize(labels, "NFKC")), r"\s+", " ")
    counted = pc.value_counts(keys)
    shared = counted.field("values").filter(pc.greater(counted.field("counts"), 1))
    is_alike = pc.is_in(keys, shared)
    return list(labels.filter(is_alike).take(pc.sort_indices(keys.filter(is_alike))).to_pylist())


def rounded_ids(cells: pa.Array) -> list[str]:
    """Return the cells that are long numbers as a spreadsheet shows them, such as 4.00638E+12."""
    if not (arrow.is_text(cells.type) and holds(cells, b"E+1")):
        return []
    return list(cells.filter(pc.match_substring_regex(cells, _ROUNDED)).unique().to_pylist())


def _lengths(lists: pa.Array) -> pa.Array:
    return pc.list_value_length(lists).fill_null(0).cast(pa.int64())


class Cleaned(Table):
    """A view of a table that cleans its cells, and drops its blank rows.

    `split` maps the position of a column to the separator at which its cells are split into lists.
    `of_totals` lists the columns in which a word such as Total marks a row to drop. Reading counts
    the dropped rows in `blank_rows` and `totals`.
    """

    is_trimmed = True

    def __init__(
        self, table: Table, split: Mapping[int, str] | None = None, of_totals: Sequence[int] = ()
    ) -> None:
        self._table = table
        self._split = split or {}
        self._of_totals = of_totals
        self.names = table.names
        self.kinds = table.kinds
        self.is_text = table.is_text
        self.blank_rows = self.totals = 0

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        # Another pass may start and end during this one, so each pass counts on its own.
        blank_rows = totals = 0
        for arrays in self._table.batches(places):
            arrays = list(map(cleaned, arrays))
            if all(array.null_count for array in arrays):
                is_filled = reduce(pc.or_, (array.is_valid() for array in arrays))
                blank_rows += is_filled.false_count
                arrays = [array.filter(is_filled) for array in arrays]
            for place in self._of_totals:
                ids = arrays[places.index(place)].cast(pa.large_string())
                is_total = pc.match_substring_regex(ids, _TOTAL).fill_null(False)
                totals += is_total.true_count
                arrays = [array.filter(pc.invert(is_total)) for array in arrays]
            columns = dict(zip(places, arrays, strict=True))
            for place in self._split.keys() & places:
                separator = self._split[place]
                columns[place] = cleaned(
                    pc.split_pattern(columns[place].cast(pa.large_string()), separator)
                )
                refuse_printed_lists(columns[place])
            yield [columns[place] for place in places]
        self.blank_rows, self.totals = blank_rows, totals
