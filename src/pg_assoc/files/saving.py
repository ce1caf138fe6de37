"""This module writes a result to a CSV or Parquet file."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pg_assoc.core.errors import BadArgument
from pg_assoc.files.replacing import replacing
from pg_assoc.frames import arrow
from pg_assoc.frames.labels import label

# A spreadsheet treats a cell that starts with =, +, - or @ as a formula. A spreadsheet that splits
# lines at semicolons or tabs ignores our quotes, so a cell may also start after those characters.
_FORMULA = r'(^|[;\t\r\n])((?:[^\S\t\r\n]|")*[=+\-@])'
_ROWS_PER_TASK = 2**14
_NUMBER = r"^[-+]?[0-9.]+$"
_SPECIAL_IN_JSON = r'["\\;\x00-\x1f]'
_FORMULA_IN_JSON = re.compile(r";(?=[\s\\\"]*[=+\-@])")


def save(
    tables: Iterable[pa.Table], path: str | os.PathLike[str], metadata: Callable[[], dict[str, str]]
) -> None:
    """Write the pieces of one table to a CSV or Parquet file, as the path's suffix says.

    There must be at least one piece. The function `metadata` returns keys and values, which only a
    Parquet file stores.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".parquet"):
        raise BadArgument(f"cannot tell how to write {path}", "End its name in .csv or .parquet.")
    with replacing(Path(path)) as draft, draft.open("wb") as file:
        if suffix == ".csv":
            _write_csv(iter(tables), file)
        else:
            _write_parquet(iter(tables), metadata(), file)


def _write_parquet(tables: Iterator[pa.Table], metadata: dict[str, str], file: IO[bytes]) -> None:
    from pyarrow import parquet

    first = next(tables)
    with parquet.ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
        writer.add_key_value_metadata(metadata)


def _write_csv(tables: Iterator[pa.Table], file: IO[bytes]) -> None:
    """Write tables as one CSV file. Several threads print the numbers, which is the slow part."""

    def lines(table: pa.Table, has_header: bool = False) -> pa.Buffer:
        sink = pa.BufferOutputStream()
        csv.write_csv(_as_cells(table), sink, csv.WriteOptions(include_header=has_header))
        return sink.getvalue()

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        for number, table in enumerate(tables):
            if not number:
                file.write(lines(table[:0], has_header=True))
            pieces = (table.slice(n, _ROWS_PER_TASK) for n in range(0, len(table), _ROWS_PER_TASK))
            file.writelines(pool.map(lines, pieces))


def _as_cells(table: pa.Table) -> pa.Table:
    names = _as_text(pa.array(table.column_names, pa.string())).to_pylist()
    return pa.table([_cells(column.combine_chunks()) for column in table.columns], names)


def _cells(values: pa.Array) -> pa.Array:
    """Convert a column to values that a CSV file can hold.

    Lists become JSON, and bytes and UUIDs become text. Text is escaped so that a spreadsheet will
    not run it as a formula.
    """
    if arrow.is_list(values.type):
        return _json_arrays(values)
    if arrow.is_text(values.type):
        return _as_text(values)
    if pa.types.is_timestamp(values.type) and values.type.tz == "UTC":
        # Arrow would look even this zone up, in a database that Windows may lack.
        plain = values.cast(pa.timestamp(values.type.unit))
        return arrow.concatenated(plain.cast(pa.large_string()), "Z")
    if (
        pa.types.is_binary(values.type)
        or pa.types.is_large_binary(values.type)
        or values.type == pa.uuid()
    ):
        return pa.array(
            [None if each is None else label(each) for each in values.to_pylist()], pa.string()
        )
    return values


def _json_arrays(values: pa.Array) -> pa.Array:
    if not arrow.is_list(values.type):
        coded = values.dictionary_encode()
        return _json_items(coded.dictionary).take(coded.indices)
    starts = pc.subtract(values.offsets, values.offsets[0])
    lists = pa.ListArray.from_arrays(starts, _json_arrays(values.flatten()))
    return arrow.concatenated("[", pc.binary_join(lists, pa.scalar(",", pa.large_string())), "]")


def _json_items(items: pa.Array) -> pa.Array:
    """Return each item as JSON. Only the few that may need an escape go through Python."""
    texts = items.cast(pa.large_string())
    if pa.types.is_integer(items.type):
        return texts
    is_special = pc.match_substring_regex(texts, _SPECIAL_IN_JSON)
    escaped = pa.array(map(_as_json, texts.filter(is_special).to_pylist()), pa.large_string())
    return pc.replace_with_mask(arrow.concatenated('"', texts, '"'), is_special, escaped)


def _as_text(values: pa.Array) -> pa.Array:
    """Put an apostrophe before any text that a spreadsheet would run as a formula.

    A signed number is harmless, so it is left unchanged.
    """
    guarded = pc.replace_substring_regex(values, _FORMULA, r"\1'\2")
    return pc.if_else(pc.match_substring_regex(values, _NUMBER), values, guarded)


def _as_json(item: str) -> str:
    """Return an item as JSON, with any semicolon that could start a spreadsheet formula escaped.

    The item goes into an array, whose cell starts with a bracket. So a formula could start only
    after a semicolon inside the cell.
    """
    return _FORMULA_IN_JSON.sub(r"\\u003b", json.dumps(item, ensure_ascii=False))
