"""This module encodes the columns that say which basket and which group a row belongs to."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Number, Real

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pg_assoc.core.baskets.loading import ONE_GROUP
from pg_assoc.core.runtime.arrays import Coder, Ints, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow, spans
from pg_assoc.frames.values import ArrayCoder, Values
from pg_assoc.workflows.kept import Keys
from pg_assoc.workflows.source import BYTES_PER_GROUP, Group


class FrameKeys(Keys):
    """A converter from a frame's id columns to one byte key per row, and from keys to labels."""

    def __init__(self, columns: Sequence[Values]) -> None:
        self._columns = columns

    def of(self, arrays: Sequence[pa.Array], budget: Budget) -> Strings:
        """Return each row's basket key, which joins the bytes of its id columns."""
        pairs = zip(self._columns, arrays, strict=True)
        return Strings.zipped([column.as_bytes(array) for column, array in pairs], budget)

    def id_labels(self, keys: Strings, budget: Budget) -> Strings:
        """Return each basket key as text. An id of several columns prints as a PostgreSQL row."""
        parts = list(zip(self._columns, keys.unzipped(len(self._columns), budget), strict=True))
        if len(parts) == 1:
            return self._columns[0].labels(keys)
        fields = []
        for column, part in parts:
            text = arrow.texts(column.labels(part))
            text = pc.utf8_slice_codeunits(text, 0, 1) if column.kind is bool else text
            doubled = pc.replace_substring_regex(text, r'["\\]', r"\0\0")
            needs_quotes = pc.match_substring_regex(text, r'^$|["\\(),\s\v]')
            fields.append(pc.if_else(needs_quotes, arrow.concatenated('"', doubled, '"'), text))
        listed = [piece for field in fields for piece in (",", field)][1:]
        return arrow.strings(arrow.concatenated("(", *listed, ")"))

    def seconds_of(self, interval: str, budget: Budget) -> Fraction | None:
        return spans.seconds_of(interval)

    def group_ranks(self, groups: Sequence[Group], budget: Budget) -> None:
        return None


class FrameGroupCoder:
    """A coder that numbers each distinct combination of values in a frame's group columns.

    A null counts as a value, so rows with a null form groups too.
    """

    def __init__(self, coders: Sequence[ArrayCoder], names: Sequence[str], budget: Budget) -> None:
        self._coders, self._names = coders, names
        self._budget = budget
        self._combinations = Coder(budget)

    def encode(self, arrays: Sequence[pa.Array]) -> Ints:
        pairs = zip(self._coders, arrays, strict=True)
        codes = np.column_stack([coder.encode_or_null(array) for coder, array in pairs])
        known = len(self._combinations)
        groups = self._combinations.encode(Strings.of_rows(codes))
        self._budget.charge(BYTES_PER_GROUP * (len(self._combinations) - known))
        return groups

    def finish(self, kinds: Sequence[type | None]) -> tuple[Ints, list[Group], pa.Table]:
        """Sort the groups by their columns' values, and number them in that order.

        Return the group number of each code, each group's labels, and a table of the groups'
        values. `kinds` gives the original Python type of each column that was converted to text.
        """
        if not self._coders:
            return ONE_GROUP, [()], pa.table({})
        codes = self._combinations.finish().data.view(np.int32).reshape(-1, len(self._coders))
        arrays, labels = [], []
        for coder, kind, column in zip(self._coders, kinds, codes.T, strict=True):
            distinct = coder.finish()
            at = pa.array(column, mask=column < 0)
            arrays.append(_as_numbers(coder.array(distinct), kind).take(at))
            labels.append(arrow.texts(coder.labels(distinct)).take(at).to_pylist())
        keys = pa.table({str(n): _sortable(each) for n, each in enumerate(arrays)})
        order = pc.sort_indices(
            keys, [(name, "ascending") for name in keys.column_names]
        ).to_numpy()
        values = list(zip(*labels, strict=True))
        table = pa.table(arrays, list(self._names)).take(order)
        return np.argsort(order).astype(np.int32), [values[code] for code in order.tolist()], table


def _sortable(values: pa.Array) -> pa.Array:
    """Return sort keys for the values, of a type that Arrow can sort."""
    if not pa.types.is_interval(values.type):
        return getattr(values, "storage", values)
    lengths = zip(arrow.nanoseconds(values), values.is_valid().to_pylist(), strict=True)
    return pa.array([each if is_valid else None for each, is_valid in lengths], pa.decimal128(38))


def _as_numbers(values: pa.Array, kind: type | None) -> pa.Array:
    """Convert text back to numbers if `kind` is a numeric type. Leave other values unchanged."""
    if kind in (Decimal, Number, int, np.int64):
        return arrow.decimals(values.to_pylist())
    return values.cast(pa.float64()) if kind in (Real, np.float64) else values
