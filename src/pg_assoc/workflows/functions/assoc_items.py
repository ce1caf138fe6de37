"""assoc_items turns the columns of a wide table into items.

It has no workflow, because one query does all the work and no row leaves the database.
"""

from pg_assoc.workflows.declaration import Function

FUNCTION = Function(
    ("input_table", "tid_col"),
    ("columns", "bins", "bins_from", "input_query"),
    "assoc_item",
    {"tid": "text", "item": "text"},
)
