"""This module declares the columns of a table of rules."""

from pg_assoc.postgres.names import Declaration
from pg_assoc.workflows.functions import assoc_mine

_AS_PRINTED = {"int4": "integer", "float8": "double precision"}
RULE_COLUMNS = tuple(
    Declaration(name, _AS_PRINTED.get(type, type))
    for name, type in assoc_mine.FUNCTION.columns.items()
)
CATEGORIES = Declaration("categories", "text[]")
# A copy of the rules may have other types or collations, so these casts compare sides as bytes.
PRE, POST = (f'({side}::pg_catalog.text[] COLLATE pg_catalog."C")' for side in ("pre", "post"))
