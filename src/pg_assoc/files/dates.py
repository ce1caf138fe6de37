"""This module reads a file's times by the format that the user names. No format is guessed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from pg_assoc.core.errors import BadArgument, UnclearTimes
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow

_EXAMPLES = "'%d.%m.%Y %H:%M' for 31.01.2025 13:00, or '%m/%d/%y %I:%M %p' for 1/31/25 1:00 PM"
_SHOWS_A_CLOCK = re.compile("%[HIklMSTRrXcs]")
# A sheet's own dates come as this text. The format is for those that were typed in as text.
_DATE_OF_A_SHEET = r"^\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d+)?)?$"
_FIRST_FULL_YEAR = 1000


class TimeReader:
    """A reader that turns a column's cells into times by a format for `strptime`.

    The times are dates if the format has no time of day, and the file is no sheet.
    """

    def __init__(self, path: Path, format: str, is_a_sheet: bool, budget: Budget) -> None:
        self._path = path
        self._format = format
        self._is_a_sheet = is_a_sheet
        self._flag = budget.option("time_format")
        if not isinstance(format, str) or "%" not in format:
            raise BadArgument(
                f"{self._flag} must be a format for strptime, got {format!r}",
                f"Give one such as {_EXAMPLES}.",
            )
        if "%f" in format:
            raise BadArgument(
                f"{self._flag} cannot read fractions of a second, got {format!r}",
                "Save the times without them, or as 2025-01-31 13:00:00.5, which needs no format.",
            )

    def read(self, cells: pa.Array, column: str) -> pa.Array:
        """Return the cells as times, or raise an error that shows one which does not fit."""
        cells = arrow.decoded(cells)
        if pa.types.is_temporal(cells.type):
            return cells
        coded = cells.cast(pa.large_string()).dictionary_encode()
        texts = coded.dictionary
        times = pc.strptime(texts, self._format, "s", error_is_null=True)
        # `strptime` would take the 25 of 31.01.25 for the year 25, if the format has %Y.
        fits = pc.greater_equal(pc.year(times), _FIRST_FULL_YEAR).fill_null(False)
        if not _SHOWS_A_CLOCK.search(self._format):
            times = times.cast(pa.date32())
        if self._is_a_sheet:
            is_a_date = pc.match_substring_regex(texts, _DATE_OF_A_SHEET)
            times = pc.if_else(is_a_date, texts, times.cast(texts.type))
            fits = pc.or_(fits, is_a_date)
        if fits.false_count:
            unfit = texts.filter(pc.invert(fits))[0].as_py()
            raise BadArgument(
                f'column "{column}" of {self._path} holds "{unfit[:60]}", which does not fit'
                f" {self._flag} {self._format!r}",
                f"The format must fit the whole of each time, such as {_EXAMPLES}.",
            )
        return times.take(coded.indices)


@contextmanager
def asking_for_a_format(budget: Budget) -> Iterator[None]:
    """Make an error about unclear times in a `with` block say how to read them from a file."""
    try:
        yield
    except UnclearTimes as error:
        raise BadArgument(
            error.message.replace("time_col", budget.option("time_col")),
            f"Give {budget.option('time_format')}, such as {_EXAMPLES}.",
            error.detail,
        ) from None
