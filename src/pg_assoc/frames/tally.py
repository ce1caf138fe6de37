"""This module holds the counts of an input's rows that were read and that were left out.

The notices and the page that `analyze` writes report them.
"""

from typing import NamedTuple

from pg_assoc.core.baskets.details import Details


class Reading(NamedTuple):
    """A `Reading` counts the rows of an input, and those of each kind that could not be used.

    Attributes:
        rows: The rows that were read, with those that were then left out. A file's titles, headers
            and blank rows are not among them.
        no_id_or_item: The rows that were left out because they lack a basket's id or an item.
        returns: The rows that were left out because their quantity is 0 or less.
        totals: The rows that were left out because they hold totals.
        no_time: The rows that are in their baskets, but in no sequence.
        no_value: The rows that are in their baskets, but earn nothing in a bundle.
        titles: The lines above a file's header.
        repeated_headers: The later copies of a file's header.
        first_time: The earliest time as text, or None if no row has a time.
        last_time: The latest time as text, or None if no row has a time.
        path: The file that was read, or None for a frame or a database.
    """

    rows: int
    no_id_or_item: int = 0
    returns: int = 0
    totals: int = 0
    no_time: int = 0
    no_value: int = 0
    titles: int = 0
    repeated_headers: int = 0
    first_time: str | None = None
    last_time: str | None = None
    path: str | None = None

    def with_ends_of(self, details: Details | None) -> "Reading":
        """Return these row counts together with the earliest and latest time in `details`.

        If `details` has no times, the counts are returned unchanged.
        """
        if details is None or details.timeline is None:
            return self
        return self._replace(first_time=details.timeline.first, last_time=details.timeline.last)

    @property
    def left_out(self) -> dict[str, int]:
        """This property maps a description of each kind of row that was left out to its count."""
        counts = {
            "rows with no id or no item": self.no_id_or_item,
            "rows with a quantity of 0 or less": self.returns,
            "rows with no time, from the sequences only": self.no_time,
            "rows with no value, from the bundles' values only": self.no_value,
            "rows of totals": self.totals,
            "lines above the header": self.titles,
            "repeats of the header": self.repeated_headers,
        }
        return {kind: count for kind, count in counts.items() if count}
