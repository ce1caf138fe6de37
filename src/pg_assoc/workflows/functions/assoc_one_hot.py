"""assoc_one_hot turns a table that has a column for each item into baskets.

It has no workflow, because each host converts the table where it is stored.
"""

from pg_assoc.core.errors import BadArgument
from pg_assoc.workflows.declaration import Function

FUNCTION = Function(
    ("input_table",),
    ("tid_col", "columns", "input_query"),
    "assoc_basket",
    {"tid": "text", "items": "text[]"},
)

# A text cell must match YES or NO, in any letter case. PostgreSQL and Arrow interpret these
# patterns in the same way.
_EXPONENT = "(e[-+]?[0-9]+)?"
YES = rf"^\s*(t|true|y|yes|x|\+?[0.,]*[1-9][0-9.,]*{_EXPONENT})\s*$"
NO = rf"^\s*(f|false|n|no|na|n/a|nan|null|none|\?|(\+?[0.,]+|-[0-9.,]*){_EXPONENT})?\s*$"


def not_one_hot(
    column: str,
    fault: str,
    id_option: str,
    columns_option: str,
    attributes: str = "use assoc_items",
) -> BadArgument:
    """Return the error for a column whose cells cannot be read as true or false.

    `fault` says what is wrong with the column. The later arguments word the hint for the host.
    """
    return BadArgument(
        f'column "{column}" {fault}, and not true, false or a number',
        f"If it names the baskets, give it as {id_option}. Otherwise list the item columns in"
        f" {columns_option}. For a table of attributes, {attributes}.",
    )
