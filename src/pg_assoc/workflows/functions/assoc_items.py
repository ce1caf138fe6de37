"""A wide table as items. It has no workflow: no row leaves the database, which does it all."""

from pg_assoc.workflows.declaration import Function

FUNCTION = Function(
    ("input_table", "tid_col"),
    ("columns", "bins", "bins_from", "input_query"),
    "assoc_item",
    {"tid": "text", "item": "text"},
)
