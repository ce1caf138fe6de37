"""This module reads a file's times by the format that the user names. No format is guessed."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from pg_assoc.core.errors import BadArgument, UnclearTimes
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow

_EXAMPLES = '"%d.%m.%Y %H:%M" for 31.01.2025 13:00, or "%m/%d/%y %I:%M %p" for 1/31/25 1:00 PM'
_CODE = re.compile("%[-_0^#EO]*(.)")
# These codes are short for others, or read the same part of a time as another does.
_PLAIN_CODES = str.maketrans(
    {"D": "mdY", "F": "Ymd", "x": "mdY", "j": "md", "T": "HMS", "X": "HMS", "R": "HM", "r": "IMSp"}
    | {"c": "YmdHMS", "s": "YmdHMS", "y": "Y", "e": "d", "k": "H", "l": "I", "P": "p"}
    | dict.fromkeys("bBh", "m")
    | dict.fromkeys("UV", "W")
)
# Arrow's parser for Windows lacks these codes, but has others that mean the same.
_SPELLED_OUT = {"F": "%Y-%m-%d", "k": "%H", "l": "%I", "P": "%p", "h": "%b"}
# It misreads these codes, or reads no time by them.
_NOT_ON_WINDOWS = "jszZ"
_MONTH_OR_MINUTE = "Write %m for the month, and %M for the minute."
_MONTHS = 12
# A sheet's own dates come as this text. The format is for those that were typed in as text.
_DATE_OF_A_SHEET = r"^\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d+)?)?$"
_FIRST_FULL_YEAR = 1000


class TimeReader:
    """A reader that turns a column's cells into times by a format for `strptime`.

    The times are dates if the format has no time of day. For a workbook's sheet they are returned
    as ISO text, since the sheet's own dates arrive in that form. Call `finish` after the last cell.
    """

    def __init__(self, path: Path, format: str, is_a_sheet: bool, budget: Budget) -> None:
        self._path = path
        self._format = format
        self._is_a_sheet = is_a_sheet
        self._budget = budget
        self._flag = budget.option("time_format")
        if not isinstance(format, str) or "%" not in format:
            raise BadArgument(
                f"{self._flag} must be a format for strptime, got {format!r}",
                f"Give one such as {_EXAMPLES}.",
            )
        written = "".join(_CODE.findall(format))
        if sys.platform == "win32" and (lacking := set(written) & set(_NOT_ON_WINDOWS)):
            raise BadArgument(
                f"{self._flag} {format!r} has %{min(lacking)}, which cannot be read on Windows",
                "Save the times as 2025-01-31 13:00:00, which needs no format.",
            )
        codes = written.translate(_PLAIN_CODES)
        if fault := _fault_of(codes):
            problem, hint = fault
            raise BadArgument(f"{self._flag} {format!r} {problem}", hint)
        self._has_a_clock = not set(codes).isdisjoint("HIz")
        self._days_of_real_dates: set[int] = set()
        self._days_of_texts: set[int] = set()

    def read(self, cells: pa.Array, column: str) -> pa.Array:
        """Parse a column's cells as times, or raise an error that shows one the format rejects."""
        cells = arrow.decoded(cells)
        if pa.types.is_temporal(cells.type):
            return cells
        coded = cells.cast(pa.large_string()).dictionary_encode()
        texts = coded.dictionary
        # Many programs write a narrow space before PM, which looks like a plain one.
        spaced = pc.replace_substring_regex(texts, r"\p{Zs}", " ")
        # Padding, as in %-d, plays no part in reading, and Windows does not know its marks.
        format = re.sub(r"\s", " ", self._format)
        format = _CODE.sub(lambda code: _SPELLED_OUT.get(code[1], f"%{code[1]}"), format)
        times = pc.strptime(spaced, format, "s", error_is_null=True)
        # `strptime` would take the 25 of 31.01.25 for the year 25, if the format has %Y.
        fits = pc.greater_equal(pc.year(times), _FIRST_FULL_YEAR).fill_null(False)
        if not self._has_a_clock:
            times = times.cast(pa.date32())
        if self._is_a_sheet:
            is_a_date = pc.match_substring_regex(texts, _DATE_OF_A_SHEET)
            self._note_days(texts.filter(is_a_date), times.filter(pc.invert(is_a_date)))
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

    def finish(self) -> None:
        """Warn if a spreadsheet seems to have swapped the day and the month of its real dates.

        That happens when it opens another country's CSV file. It converts each date whose day could
        be a month, and leaves the others as text.
        """
        real, texts = self._days_of_real_dates, self._days_of_texts
        if real and texts and max(real) <= _MONTHS < min(texts):
            self._budget.warn(
                f"the days and months of {self._path} may be swapped: its dates up to the 12th of a"
                " month are real dates, and all the later ones are text",
                "A spreadsheet does that to another country's CSV file. Read that file itself.",
            )

    def _note_days(self, real_dates: pa.Array, parsed: pa.Array) -> None:
        days = pc.utf8_slice_codeunits(real_dates, len("2025-01-"), len("2025-01-31"))
        self._days_of_real_dates.update(map(int, days.unique().to_pylist()))
        self._days_of_texts.update(pc.day(parsed).drop_null().unique().to_pylist())


def _fault_of(codes: str) -> tuple[str, str] | None:
    """Return the problem and a hint if `strptime` would misread times by a format, or else None.

    `codes` holds the format's letters with any shorthand spelled out, such as "HMS" for %T.
    """
    if "f" in codes:
        return (
            "cannot read fractions of a second",
            "Save the times without them, or as 2025-01-31 13:00:00.5, which needs no format.",
        )
    if ("I" in codes) != ("p" in codes):
        return (
            "would take the afternoon for the morning",
            "Write %I:%M %p for 1:00 PM, or %H:%M for 13:00.",
        )
    if "W" in codes and "d" not in codes:
        return "cannot read weeks", "Save them as 2025-W03, which needs no format."
    for code, part in (("m", "month"), ("M", "minute")):
        if codes.count(code) > 1:
            return f"has the {part} twice", _MONTH_OR_MINUTE
    if "M" in codes and "H" not in codes and "I" not in codes:
        return "has a minute but no hour", _MONTH_OR_MINUTE
    return None


@contextmanager
def asking_for_a_format(budget: Budget) -> Iterator[None]:
    """Turn an error about unclear times in a `with` block into one that asks for their format."""
    try:
        yield
    except UnclearTimes as error:
        raise BadArgument(
            error.message.replace("time_col", budget.option("time_col")),
            f"Give {budget.option('time_format')}, such as {_EXAMPLES}.",
            error.detail,
        ) from None
