"""This module refuses formats such as Weka's and SPMF's, whose markup would be read as items."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from pg_assoc.core.errors import BadArgument

_LINES_SAMPLED = 100
_MOST_COMMENTS = 10_000
_ARFF = re.compile(r"(?i)@(relation|attribute)\s|@data$")
_SPMF_NAMES = re.compile(r"@(CONVERTED_FROM_|ITEM=)")
_SPMF_SEQUENCE = re.compile(r"((<\d+>|\d+(\[\d+\])?|-1)\s+)+-2(\s+SUtility:\d+)?")
_SPMF_UTILITIES = re.compile(r"\d+( \d+)*:-?[\d.]+:-?[\d.]+( -?[\d.]+)*")


def refuse_other_formats(lines: Iterable[str], path: Path) -> None:
    """Raise an error if a file's first lines, after any comments, are ARFF, SPMF or Markdown."""
    stripped = (line.strip() for line in islice(lines, _MOST_COMMENTS))
    filled = (line for line in stripped if line and not line.startswith(("%", "#")))
    sample = list(islice(filled, _LINES_SAMPLED))
    rows = [line for line in sample if not _SPMF_NAMES.match(line)]
    if sample and sample[0].startswith("```"):
        raise BadArgument(
            f"{path} is a code block in Markdown", "Remove the lines of backticks around its rows."
        )
    if sample and _ARFF.match(sample[0]):
        raise BadArgument(
            f"{path} is in Weka's ARFF format",
            "Save it as CSV in Weka, and read that with the one-hot layout.",
        )
    if rows and all(map(_SPMF_SEQUENCE.fullmatch, rows)):
        raise BadArgument(
            f"{path} is in SPMF's format for sequences, where -1 ends an event and -2 a sequence",
            "Rewrite it with a row for each item, which names its sequence and its time.",
        )
    # Some row must have a space, because a line such as 12:30:45 could be a time of day.
    if any(" " in row for row in rows) and all(map(_SPMF_UTILITIES.fullmatch, rows)):
        raise BadArgument(
            f"{path} is in SPMF's format for utilities, where values follow the items",
            "Rewrite it with a row for each item, which names its basket and its value.",
        )
    if len(rows) < len(sample):
        raise BadArgument(
            f"{path} is in SPMF's format, with lines that name its items",
            "Remove the lines that start with @.",
        )
