"""The record of the call that wrote a table of rules, in <output_table>_summary."""

import json
from collections.abc import Sequence

import plpy

from pg_assoc.core.errors import BadArgument
from pg_assoc.server import errors, spi
from pg_assoc.server.errors import SqlError
from pg_assoc.server.names import Relation
from pg_assoc.server.output import OutputColumn, OutputTable
from pg_assoc.server.read import Source

SUFFIX = "_summary"
_COLUMNS = (
    OutputColumn("method", "text", " PRIMARY KEY"),
    OutputColumn("arguments", "jsonb"),
    OutputColumn("total_rules", "integer"),
)


class SummaryTable(OutputTable):
    def __init__(self, schema: str, rules_name: str, inputs: Sequence[Relation]) -> None:
        name = rules_name + SUFFIX
        if spi.value("SELECT $1::pg_catalog.name", name) != name:
            raise BadArgument(
                f'output_table "{rules_name}" leaves no room for the name "{name}"',
                "Choose a name of at most 55 bytes.",
            )
        super().__init__(schema, name, _COLUMNS, inputs)

    def record(self, source: Source, total_rules: int) -> None:
        """Above READ COMMITTED, this row is where the second of two queued calls fails."""
        self.make_empty()
        arguments = json.dumps(source.options, default=str, ensure_ascii=False)
        try:
            spi.run(
                f"INSERT INTO {self.sql} VALUES ('assoc_rules', $1::pg_catalog.jsonb, $2)",
                arguments,
                total_rules,
            )
        except plpy.spiexceptions.UniqueViolation:
            raise SqlError(
                errors.SERIALIZATION_FAILURE,
                f"could not serialize access: another transaction wrote {self.sql}",
                "Run the transaction again.",
            ) from None
