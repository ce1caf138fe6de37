"""This module runs assoc_iceberg on a relation.

Values become integer codes as they are read, and the codes become JSON in the result.
"""

import json
from collections.abc import Iterable, Iterator

import numpy as np

from pg_assoc.core.cube.buc import DecimalColumn
from pg_assoc.core.runtime._memory import Buffer
from pg_assoc.core.runtime.arrays import Ints, Strings
from pg_assoc.postgres import numbers
from pg_assoc.postgres.names import Column
from pg_assoc.postgres.reading import matching
from pg_assoc.postgres.reading.coding import NullableCoder
from pg_assoc.postgres.reading.fields import Field
from pg_assoc.postgres.reading.input import input_relation
from pg_assoc.postgres.reading.scan import Scan
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.wide import attributes
from pg_assoc.workflows.functions import assoc_iceberg
from pg_assoc.workflows.results import Batch
from pg_assoc.workflows.source import Options

_CODES_PER_STEP = 2**20
_VALUES_PER_QUERY = 4096


def run(options: Options, session: Session) -> Iterable[Batch]:
    return assoc_iceberg.run(Dimensions(options, session), options, session.budget)


class Dimensions(assoc_iceberg.WideTable):
    """This class reads the dimension columns and the measure of a cube from a relation."""

    def __init__(self, options: Options, session: Session) -> None:
        self._budget = session.budget
        relation = input_relation(options, session)
        named = attributes.named_columns(relation, options["dimension_cols"], "dimension_cols")
        self._dimensions = [Dimension(column, session) for column in named]
        fields = [field for dimension in self._dimensions for field in dimension.fields]
        self._measures = None
        if options["measure_col"] is not None:
            fields.append(_measure_field(relation.column(options["measure_col"], "measure_col")))
            self._measures = DecimalColumn(self._budget)
        self._scan = Scan(relation, fields)

    def read(self) -> tuple[list[Ints], DecimalColumn | None]:
        self._scan.read(self._take)
        columns, first_code = [], 0
        for dimension in self._dimensions:
            columns.append(dimension.finish(first_code))
            first_code = dimension.span.stop
        return columns, self._measures

    def _take(self, batch: list[Strings]) -> None:
        for number, dimension in self._budget.each(enumerate(self._dimensions)):
            dimension.add(*batch[2 * number : 2 * number + 2])
        if self._measures:
            self._measures.add(batch[-1])

    def members(self, codes: Ints) -> Strings:
        return Strings.of(
            text for dimension in self._dimensions for text in dimension.members(codes)
        )


class Dimension:
    """A dimension is one column of a cube, held as an integer code for each row."""

    def __init__(self, column: Column, session: Session) -> None:
        self._column, self._session = column, session
        self._coder, self._codes = NullableCoder(column, session), Buffer(session.budget)
        self._spellings: list[str | None] = []
        self.fields = self._coder.fields
        self.span = range(0)

    def add(self, values: Strings, present: Strings) -> None:
        self._codes.append(self._coder.encode(values, present).astype(np.int32).tobytes())

    def finish(self, first_code: int) -> Ints:
        """Return an integer code for each row's value in this column of the cube.

        The codes start at `first_code`, and `span` is set to their range. Values that GROUP BY
        finds equal share a code.
        """
        spellings = self._coder.spellings()
        self._spellings = self._coder.texts(spellings)
        self.span = range(first_code, first_code + len(self._spellings))
        codes: Ints = self._codes.array(np.int32)
        final = np.arange(self.span.start, self.span.stop, dtype=np.int32)
        if not self._column.type.has_one_spelling:
            order = spellings.byte_order(self._session.budget)
            first = matching.first_equals(spellings, order, [], self._column.type, self._session)
            final[order + 1] = final[order[first] + 1]
        for start in self._session.budget.each(range(0, len(codes), _CODES_PER_STEP)):
            piece = codes[start : start + _CODES_PER_STEP]
            piece[:] = final[piece]
        return codes

    def members(self, wanted: Ints) -> Iterator[str]:
        """Yield the JSON text `"column":value` for each `wanted` code of this cube column."""
        key = json.dumps(self._column.name, ensure_ascii=False)
        # The text of a char(n) has lost its padding, which only the declared type puts back.
        is_padded = self._column.type.name == "pg_catalog.bpchar"
        type = self._column.declared if is_padded else self._column.type.sql
        query = f"""
            SELECT CASE WHEN spelling IS NULL THEN 'null'
                ELSE pg_catalog.to_jsonb(spelling::{type})::pg_catalog.text END AS value
            FROM pg_catalog.unnest($1) WITH ORDINALITY AS given (spelling, place) ORDER BY place"""
        codes = wanted[(wanted >= self.span.start) & (wanted < self.span.stop)] - self.span.start
        for first in range(0, len(codes), _VALUES_PER_QUERY):
            spellings = [self._spellings[code] for code in codes[first : first + _VALUES_PER_QUERY]]
            for row in self._session.query(query, spellings):
                self._session.budget.charge(3 * (len(key) + len(row["value"])) + 100)
                yield f"{key}:{row['value']}"


def _measure_field(column: Column) -> Field:
    numbers.require_number(column, "measure_col", ", or leave measure_col out to count rows")
    return Field(f"COALESCE({numbers.as_numeric(column)}::pg_catalog.text, '')", is_costly=True)
