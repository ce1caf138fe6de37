"""This module declares the columns of a table of rules."""

from pg_assoc.postgres.names import Declaration, Relation
from pg_assoc.workflows.functions import assoc_mine
from pg_assoc.workflows.rules import CUSTOMER, WEIGHT

_AS_PRINTED = {"int4": "integer", "float8": "double precision"}
RULE_COLUMNS = tuple(
    Declaration(name, _AS_PRINTED.get(type, type))
    for name, type in assoc_mine.FUNCTION.columns.items()
)
CATEGORIES = Declaration("categories", "text[]")
# A copy of the rules may have other types or collations, so these casts compare sides as bytes.
PRE, POST = (f'({side}::pg_catalog.text[] COLLATE pg_catalog."C")' for side in ("pre", "post"))
# A fitted table has these two columns directly after conviction.
FITTED_COLUMNS = (Declaration(WEIGHT, "double precision"), Declaration(CUSTOMER, "text"))
FOR_EVERYONE = f"{CUSTOMER} IS NULL"


def has_fitted_columns(relation: Relation) -> bool:
    """Return whether a table or view has the columns that mark its rules as made by assoc_fit.

    Those are `weight` and `customer`, directly after `conviction`.
    """
    names = [column.name for column in relation.columns]
    wanted = ["conviction", WEIGHT, CUSTOMER]
    return any(names[place : place + 3] == wanted for place in range(len(names)))


def index_key(text: str) -> str:
    """Return SQL that cuts the expression `text` to the prefix that indexes a fitted rule.

    The prefix is the first 200 characters, and is compared as bytes.
    """
    return f'(pg_catalog."left"({text}, 200) COLLATE pg_catalog."C")'


# A fitted table is indexed by each rule's customer, or else by its item on the left. With a column
# for each of those, the planner would expect a tenth of the table to have neither.
CUSTOMER_MARK = "@"
SERVING_KEY = index_key(
    f"COALESCE(pg_catalog.textcat('{CUSTOMER_MARK}', {CUSTOMER}::pg_catalog.text),"
    " (pre::pg_catalog.text[])[1], '')"
)
