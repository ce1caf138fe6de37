"""These checks refuse lists that look like baskets but do not hold items.

One kind is the rows of a one-hot matrix, such as [0, 1, 0]. The other is a printed list, such as
"['a', 'b']", that was split at its commas.
"""

import re
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.labels import is_null, label

_ROWS_SAMPLED = 200
_CELLS_SAMPLED = 50_000
# With fewer rows, a repeated 0 may be chance.
_TELLING_ROWS = 4
_NO = frozenset(("0", "0.0", "false", "f", "no", "n", "?"))
_FLAGS = _NO | {"1", "1.0", "true", "t", "yes", "y", "x"}

# These match the first and last piece of ['a', 'b'], {a,b}, ("a", "b") or frozenset({'a', 'b'}).
_OPENS, _CLOSES = r"^(c|array|frozenset)?[\[{(]", r"[\]})]$"


class MatrixCheck:
    """A check that refuses a column of lists if its first rows look like those of a matrix.

    The rows may arrive in several batches. Call `add` for each batch, and then `finish`.
    """

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._is_done = False
        self._rows: list[list[str | None]] = []

    def add(self, lists: pa.Array) -> None:
        if self._is_done or not arrow.is_list(lists.type):
            return
        for row in lists[:_ROWS_SAMPLED]:
            if row.is_valid and len(row):
                self._rows.append(_cells(row.values))
                if len(self._rows) >= min(_ROWS_SAMPLED, _CELLS_SAMPLED / len(row) + _TELLING_ROWS):
                    self.finish()
                    return

    def finish(self) -> None:
        if not self._is_done and is_a_matrix(self._rows):
            remedy = f"give {self._budget.option('one_hot')}, with a frame or a list of the rows"
            raise matrix_error(self._rows[-1], remedy)
        self._is_done = True


def _cells(values: pa.Array) -> list[str | None]:
    """Return the labels of a list's values, or [] unless they are numbers, booleans or text."""
    type = values.type.value_type if pa.types.is_dictionary(values.type) else values.type
    is_plain = pa.types.is_integer(type) or pa.types.is_floating(type) or pa.types.is_boolean(type)
    cells: list[Any] = values.to_pylist() if is_plain or arrow.is_text(type) else []
    return [None if is_null(cell) else label(cell) for cell in cells]


def is_a_matrix(rows: Sequence[Sequence[str | None]]) -> bool:
    """Return whether rows of cells look like a matrix of flags or counts, not lists of items.

    A matrix's rows all have one length, and they repeat cells such as 0. A basket has no reason to
    repeat an item. The first row may be a header.
    """
    if len(set(map(len, rows))) != 1:
        return False
    words = [[cell.lower() for cell in row if cell] for row in rows]
    body = words[1:] if len(words) > 2 else words
    is_telling = len(words) >= _TELLING_ROWS
    # The first column may hold ids.
    if _are_flags(body) or (is_telling and _are_flags([row[1:] for row in body])):
        return True
    repeating_a_no = sum(any(row.count(word) > 1 for word in _NO) for row in body)
    return is_telling and 2 * repeating_a_no > len(body)


def _are_flags(rows: list[list[str]]) -> bool:
    """Return whether the rows hold only words for yes and no, and some row repeats one."""
    words = {word for row in rows for word in row}
    return len(words) > 1 and words <= _FLAGS and any(len(set(row)) < len(row) for row in rows)


def matrix_error(row: Sequence[str | None], remedy: str) -> BadArgument:
    shown = ", ".join(cell or "" for cell in row)[:60]
    return BadArgument(
        f'the baskets look like the rows of a matrix, such as "{shown}", and not lists of items',
        f"If each column is an item, {remedy}. Otherwise leave out the repeats and any padding.",
    )


def refuse_printed_lists(lists: pa.Array) -> None:
    """Raise an error if a list was made by splitting a printed list, such as "['a', 'b']".

    The sign is a bracket that opens in the first piece and closes in the last. The pieces must
    already be trimmed of spaces.
    """
    lists = lists.filter(pc.greater(pc.list_value_length(lists), 1))
    firsts = pc.list_element(lists, 0)
    # An item that closes its own bracket, such as (20-30], does not start a printed list.
    opens, closes = (pc.count_substring_regex(firsts, each) for each in (r"[\[{(]", r"[\]})]"))
    is_open = pc.and_(pc.match_substring_regex(firsts, _OPENS), pc.greater(opens, closes))
    for pieces in lists.filter(is_open).to_pylist():
        present = [piece for piece in pieces if piece]
        if len(present) > 1 and re.search(_CLOSES, present[-1]):
            raise BadArgument(
                f"the file holds lists as a program prints them, such as {', '.join(present)[:60]},"
                " whose brackets and quotes would become part of the items",
                "Save the lists in Parquet, or join each one's items with only a separator:"
                " in pandas, with .str.join(','); in SQL, with array_to_string.",
            )
