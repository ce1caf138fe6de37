"""Writes a table of rules, led by any group columns."""

from collections.abc import Iterable, Sequence

from pg_assoc.core.errors import BadArgument
from pg_assoc.server import errors, spi, streams
from pg_assoc.server.call import Call, Chunk
from pg_assoc.server.errors import SqlError
from pg_assoc.server.names import Column, Declaration, Relation
from pg_assoc.server.output import OutputTable
from pg_assoc.server.rule_chunks import RULE_FIELDS

RULE_COLUMNS = (
    Declaration("ruleid", "integer"),
    Declaration("pre", "text[]"),
    Declaration("post", "text[]"),
    Declaration("count", "integer"),
    *(Declaration(n, "double precision") for n in ("support", "confidence", "lift", "conviction")),
)
CATEGORIES = Declaration("categories", "text[]")


class RulesTable(OutputTable):
    """A call with a taxonomy gives the table the column CATEGORIES, which it then keeps."""

    def __init__(
        self,
        schema: str,
        name: str,
        leading: Sequence[Column],
        has_taxonomy: bool,
        inputs: Sequence[Relation],
    ) -> None:
        columns = [*(Declaration(c.name, c.declared) for c in leading), *RULE_COLUMNS]
        taken = [column.name for column in columns] + [CATEGORIES.name] * has_taxonomy
        for column in leading:
            if taken.count(column.name) > 1:
                raise BadArgument(
                    f'group_cols: the result would have two columns named "{column.name}"',
                    "Name each column once, and rename it in a view if it is one of the result's.",
                )
        super().__init__(schema, name, columns, inputs, optional=CATEGORIES)
        self._leading, self._has_taxonomy = leading, has_taxonomy

    def write(self, chunks: Iterable[Chunk], total: int, call: Call) -> None:
        """One statement, so that it is one subtransaction however many chunks there are."""
        with streams.offering(((chunk, None) for chunk in chunks), call.schema) as stream:

            def rows(leading: Iterable[str], has_categories: bool) -> str:
                # As in _assoc_rule_rows, array_append makes a subscript take constant time.
                categories = """COALESCE(
                    parsed.categories[pg_catalog.int4mi(ruleid, parsed.before)], '{}'
                )::pg_catalog.text[] AS categories"""
                return f"""
                    SELECT {", ".join([*leading, "rules.*", *[categories] * has_categories])}
                    FROM {stream} AS chunk, LATERAL (
                        SELECT pg_catalog.int4mi(chunk.columns[2]::integer, 1),
                            pg_catalog.array_append(
                                chunk.columns[{RULE_FIELDS}]::{call.schema}._assoc_side[], NULL)
                        {"OFFSET 0" * has_categories}
                    ) AS parsed (before, categories),
                        {call.schema}._assoc_rule_rows(chunk.columns) AS rules"""

            values = {
                column: f"chunk.columns[{place}]::{column.type.name}"
                for place, column in enumerate(self._leading, RULE_FIELDS + 1)
            }
            # Unlike INSERT, CREATE TABLE AS writes in bulk and spares the shared buffers.
            typed = (f"{v}::{c.declared}{c.type.collate} AS {c.sql}" for c, v in values.items())
            result = self.create(f"AS {rows(typed, self._has_taxonomy)}")
            if result is None:
                has_categories = self.clear(adds_optional=self._has_taxonomy)
                result = spi.run(f"INSERT INTO {self.sql} {rows(values.values(), has_categories)}")
        inserted = result.nrows()
        if inserted != total:
            raise SqlError(
                errors.FOREIGN_TABLE,
                f"a trigger or rule on {self.sql} let in only {inserted} of {total} rules",
                "Drop it, or choose another name with output_table.",
            )
