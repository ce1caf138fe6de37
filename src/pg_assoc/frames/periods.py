"""This module labels pandas periods, which Arrow and Parquet store as counts since 1970.

The labels are those that pandas prints. They are made here because the reader may not have pandas.
"""

import json
import re

import pyarrow as pa

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Longs

_EXTENSION = "pandas.period"
# This maps each pandas frequency, under its current and its older name, to NumPy's unit.
_UNITS = {
    "Y": "Y",
    "A": "Y",
    "M": "M",
    "D": "D",
    "h": "h",
    "H": "h",
    "min": "m",
    "T": "m",
    "s": "s",
    "S": "s",
    "ms": "ms",
    "L": "ms",
    "us": "us",
    "U": "us",
    "ns": "ns",
    "N": "ns",
}
_WEEKDAYS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")


class Period:
    """A marker type for a column of period labels, whose byte order is their order in time."""


def frequency_of(field: pa.Field) -> str | None:
    """Return the frequency of a column of periods, or None for any other column."""
    # Arrow knows the type only once pandas has registered it. Until then it is in the metadata.
    if getattr(field.type, "extension_name", None) == _EXTENSION:
        return str(json.loads(field.type.__arrow_ext_serialize__())["freq"])
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == _EXTENSION.encode():
        return str(json.loads(metadata[b"ARROW:extension:metadata"])["freq"])
    return None


def labelled(periods: pa.Array, frequency: str) -> pa.Array:
    """Return the label of each period. A null stays null."""
    coded = getattr(periods, "storage", periods).dictionary_encode()
    labels = _labels(coded.dictionary.to_numpy(), frequency)
    return pa.array(labels, pa.string()).take(coded.indices)


def _labels(counts: Longs, frequency: str) -> list[str]:
    name, _, anchor = re.sub(r"^\d+", "", frequency).partition("-")
    if name == "Q":
        return [f"{1970 + count // 4}Q{count % 4 + 1}" for count in counts.tolist()]
    if name == "W":
        # Week 1 ends on Sunday 4 January 1970, or on the anchor's day after that.
        ends = (7 * counts - 4 + _WEEKDAYS.index(anchor or "SUN")).astype("datetime64[D]")
        return [f"{end - 6}/{end}" for end in ends]
    if name not in _UNITS:
        raise BadArgument(
            f"cannot label periods of the frequency {frequency!r}",
            "Turn the column into text or dates first.",
        )
    moments = counts.astype(f"datetime64[{_UNITS[name]}]")
    if _UNITS[name] == "h":
        moments = moments.astype("datetime64[m]")
    return [str(moment).replace("T", " ") for moment in moments]
