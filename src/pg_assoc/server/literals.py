"""Array literals: the fastest way to hand many values to SQL for a caller with no special right."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.arrays import Ints, Lists, Strings
from pg_assoc.core.budget import Budget
from pg_assoc.core.kernels.strings import join_lists, join_numbers

# What one chunk of lists may take as text. PostgreSQL then makes several copies of it.
_CHUNK_BYTES = 2**21
_BYTES_PER_ELEMENT = 8
_NEEDS_QUOTES = re.compile(r'[{},"\\\s]|^$|^null$', re.IGNORECASE)


def integers(numbers: NDArray[Any], budget: Budget) -> str:
    return _braced(join_numbers(numbers.astype(np.int64), ord(","), budget))


def element(text: str) -> str:
    return f'"{_escaped(text)}"' if _NEEDS_QUOTES.search(text) else text


class ListWriter:
    """Writes lists of item codes as a literal of type _assoc_side[]. `used` are the codes."""

    def __init__(self, labels: Strings, used: Iterable[Ints], budget: Budget) -> None:
        is_used = np.zeros(len(labels), np.bool_)
        for codes in budget.each(used):
            is_used[codes] = True
        self._budget, self._place = budget, np.cumsum(is_used, dtype=np.int32) - 1
        texts = (labels[code] for code in budget.each(np.flatnonzero(is_used).tolist()))
        budget.charge(3 * int(labels.lengths[is_used].sum()))
        # Escaped twice: as an element of its list, and again inside the list of lists.
        self._elements = Strings.of(_escaped(element(text)) for text in texts)
        self._sizes = self._elements.lengths + _BYTES_PER_ELEMENT

    def fits(self, lists: Lists) -> bool:
        return int(self._sizes[self._place[lists.entries]].sum()) <= _CHUNK_BYTES

    def slices(self, lists: Lists) -> Iterator[slice]:
        """Runs of the lists that each fit in a chunk, or are one list."""
        pending = [slice(0, len(lists))]
        while pending:
            run = pending.pop()
            middle = (run.start + run.stop) // 2
            if middle == run.start or self.fits(lists.slice(run.start, run.stop)):
                yield run
            else:
                pending += [slice(middle, run.stop), slice(run.start, middle)]

    def literal(self, lists: Lists) -> str:
        starts, places = lists.starts - lists.starts[0], self._place[lists.entries]
        return _braced(join_lists(self._elements, starts, places, b'"{', b'}"', self._budget))


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')


def _braced(utf8: NDArray[np.uint8]) -> str:
    return f"{{{str(utf8.data, 'utf-8')}}}"
