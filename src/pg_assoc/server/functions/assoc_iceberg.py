from collections.abc import Iterator
from typing import Any

import numpy as np

from pg_assoc.core.arrays import Ints, Lists, Strings
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.iceberg import Cells, Measures, find_cells
from pg_assoc.server import literals, names, wide
from pg_assoc.server.call import Call, Chunk
from pg_assoc.server.dimensions import Dimension, codes_in
from pg_assoc.server.names import Column, Relation
from pg_assoc.server.scan import Field, Scan


def run(call: Call, options: dict[str, Any]) -> Iterator[Chunk]:
    call.remedies = "Raise threshold, name fewer dimension_cols"
    relation = names.relation(options["input_table"], "input_table")
    named = wide.named_columns(relation, options["dimension_cols"], "dimension_cols")
    dimensions = [Dimension(column, call) for column in named]
    measure = None
    if options["measure_col"] is not None:
        measure = relation.column(options["measure_col"], "measure_col")
    with call.step("reading"):
        columns, measures = _read(relation, dimensions, measure, call)
    with call.step("counting cells"):
        cells = find_cells(columns, measures, options["threshold"], call)
    with call.step("writing"):
        yield from _chunks(cells, dimensions, call)


def _read(
    relation: Relation, dimensions: list[Dimension], measure: Column | None, call: Call
) -> tuple[list[Ints], Measures | None]:
    fields = [field for dimension in dimensions for field in dimension.fields]
    scan = Scan(relation, [*fields, _measure_field(measure)] if measure else fields, call)
    measures = Measures(call) if measure else None
    for batch in scan.batches():
        for number, dimension in call.each(enumerate(dimensions)):
            dimension.add(*batch[2 * number : 2 * number + 2])
        if measures:
            measures.add(batch[-1])
    columns, first_code = [], 0
    for dimension in dimensions:
        columns.append(dimension.finish(first_code))
        first_code = dimension.span.stop
    return columns, measures


def _measure_field(column: Column) -> Field:
    if not wide.is_number(column):
        raise BadArgument(
            f'measure_col: column "{column.name}" has type {column.declared}, which is no number',
            "Cast it to numeric in a view, or leave measure_col out to count rows.",
        )
    return Field(f"COALESCE({wide.as_numeric(column)}::pg_catalog.text, '')", is_costly=True)


def _chunks(cells: Cells, dimensions: list[Dimension], call: Call) -> Iterator[Chunk]:
    used = codes_in(cells.members, dimensions[-1].span.stop, call)
    members = Strings.of(text for dimension in dimensions for text in dimension.members(used))
    writer = literals.ListWriter(members, [np.arange(len(members), dtype=np.int32)], call)
    place = np.cumsum(used, dtype=np.int32) - 1
    for batch, totals in call.each(cells.batches()):
        lists = Lists(batch.starts, place[batch.items])
        for run in writer.slices(lists):
            text = totals.data[totals.bounds[run.start] : totals.bounds[run.stop] - totals.gap]
            literal = writer.literal(lists.slice(run.start, run.stop))
            yield [literal, f"{{{text.tobytes().decode()}}}"]
