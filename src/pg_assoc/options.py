"""Every argument, declared once. SQL signatures, argument checks and help text come from here."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from pg_assoc.core.errors import BadArgument

ALGORITHMS = ("auto", "apriori", "fpgrowth", "eclat", "partition", "sampling", "dic")


@dataclass(frozen=True)
class Range:
    description: str
    holds: Callable[[Any], bool]


def _at_least(least: int) -> Range:
    return Range(
        f"a whole number, {least} or more", lambda n: isinstance(n, Integral) and int(n) >= least
    )


def _one_of(*words: str) -> Range:
    return Range("one of " + ", ".join(f"'{word}'" for word in words), words.__contains__)


_FRACTION = Range("above 0 and at most 1", lambda x: 0 < x <= 1)
_FINITE = Range("a finite number", math.isfinite)
_NOT_NEGATIVE = Range("a finite number, 0 or more", lambda x: math.isfinite(x) and x >= 0)


@dataclass(frozen=True)
class Option:
    name: str
    sql_type: str
    help: str
    default: str | float | bool | None = None
    allowed: Range | None = None
    is_keyword: bool = False

    def checked(self, value: Any) -> Any:
        """The value to use: NULL means the default, and a keyword's letter case is ignored."""
        if value is None:
            return self.default
        if self.sql_type == "bool" and value not in (True, False):
            raise BadArgument(f"{self.name} must be True or False, got {value!r}", self.hint)
        if self.is_keyword:
            value = str(value).lower()
        is_number = isinstance(value, Real | Decimal) and not isinstance(value, bool)
        if self.allowed and not ((is_number or self.is_keyword) and self.allowed.holds(value)):
            shown = repr(value) if isinstance(value, str) else value
            raise BadArgument(
                f"{self.name} must be {self.allowed.description}, got {shown}", self.hint
            )
        return float(value) if self.sql_type == "float8" else value

    @property
    def hint(self) -> str:
        return f"Set {self.name}: {self.help}."


def _keyword(name: str, help: str, *words: str) -> Option:
    listed = f"{help}: {', '.join(words)}"
    return Option(name, "text", listed, words[0], _one_of(*words), is_keyword=True)


_DECLARED = (
    Option("support", "float8", "the least share of baskets, such as 0.01", None, _FRACTION),
    Option("confidence", "float8", "the least confidence, such as 0.5", 0.5, _FRACTION),
    Option("tid_col", "text", "the column that names the basket; may be NULL with array items"),
    Option("item_col", "text", "the column of items, or of arrays of items"),
    Option("input_table", "regclass", "the table or view to read"),
    Option("output_schema", "text", "the schema of the result; NULL is the current schema"),
    Option("verbose", "bool", "report each step as a NOTICE", False),
    Option("max_itemset_size", "int4", "the most items in a rule or itemset", None, _at_least(2)),
    Option("max_lhs_size", "int4", "the most items on the left", None, _at_least(1)),
    Option("max_rhs_size", "int4", "the most items on the right", None, _at_least(1)),
    Option("output_table", "text", "the name of the result", "assoc_rules"),
    _keyword("algorithm", "how to search, with the same result", *ALGORITHMS),
    Option("lhs_items", "text[]", "the left side is drawn only from these items"),
    Option("rhs_items", "text[]", "the right side is drawn only from these items"),
    Option("include_items", "text[]", "hold at least one of these items"),
    Option("exclude_items", "text[]", "hold none of these items"),
    Option("min_lift", "float8", "the least lift", None, _NOT_NEGATIVE),
    Option("non_redundant", "bool", "drop a rule that a shorter left side equals or beats", False),
    Option("top_k", "int4", "keep only this many of the best rules", None, _at_least(1)),
    _keyword("order_by", "what top_k ranks by", "leverage", "support", "confidence", "lift"),
    Option("group_cols", "text[]", "the columns whose groups are mined apart"),
    Option("taxonomy", "regclass", "a relation (item, parent); ancestors join each basket"),
    Option("item_values", "regclass", "a relation (item, value), for the two bounds on sums"),
    Option("max_lhs_value", "numeric", "the most that the left side may sum to", None, _FINITE),
    Option("min_rhs_value", "numeric", "the least that the right side may sum to", None, _FINITE),
    _keyword("kind", "which itemsets", "frequent", "closed", "maximal"),
    Option("time_budget", "interval", "how long to go on lowering the support", "5s"),
    Option("pre", "text[]", "the rule's left side"),
    Option("post", "text[]", "the rule's right side"),
    Option("basket", "text[]", "the items already in the basket"),
    Option("rules_table", "regclass", "a table or view of rules", "assoc_rules"),
    Option("columns", "text[]", "the columns to make items of; NULL is all but tid_col"),
    Option("bins", "int4", "the most bins for a column of numbers or dates", 4, _at_least(2)),
    Option("bins_from", "regclass", "another relation to take the cut points from"),
    Option("dimension_cols", "text[]", "the columns of the cube"),
    Option("threshold", "numeric", "the least total of a cell", None, _FINITE),
    Option("measure_col", "text", "the column to sum; NULL counts rows"),
    Option("k", "int4", "the most items to offer a basket", 5, _at_least(1)),
)
OPTIONS = {option.name: option for option in _DECLARED}


@dataclass(frozen=True)
class Signature:
    """A function's arguments by name. Of those with no default, only `nullable` take NULL."""

    positional: tuple[str, ...]
    optional: tuple[str, ...] = ()
    nullable: tuple[str, ...] = ()
    writes: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return self.positional + self.optional

    def sql_type(self, name: str) -> str:
        """A function that writes stands in no view, so it has no need to bind its relations."""
        declared = OPTIONS[name].sql_type
        return "text" if self.writes and declared == "regclass" else declared

    def checked(self, given: Mapping[str, Any]) -> dict[str, Any]:
        for name in given.keys() - set(self.names):
            raise BadArgument(f"unknown option {name}", f"Choose from {', '.join(self.optional)}.")
        for name in self.positional:
            if given.get(name) is None and name not in self.nullable:
                raise BadArgument(f"{name} must not be NULL", OPTIONS[name].hint)
        return {name: OPTIONS[name].checked(given.get(name)) for name in self.names}


INPUT = ("tid_col", "item_col", "input_table")
SIZES = ("max_itemset_size", "max_lhs_size", "max_rhs_size")
FILTERS = (
    *("lhs_items", "rhs_items", "include_items", "exclude_items", "min_lift", "non_redundant"),
    *("taxonomy", "item_values", "max_lhs_value", "min_rhs_value"),
)
SEARCH = ("algorithm", *FILTERS, "top_k", "order_by")

SIGNATURES = {
    "assoc_rules": Signature(
        ("support", "confidence", *INPUT, "output_schema"),
        ("verbose", *SIZES, "output_table", *SEARCH, "group_cols"),
        nullable=("support", "tid_col", "output_schema"),
        writes=True,
    ),
    "assoc_mine": Signature(
        ("support", "confidence", *INPUT),
        ("verbose", *SIZES, *SEARCH),
        nullable=("support", "tid_col"),
    ),
    "assoc_itemsets": Signature(
        ("support", *INPUT),
        (
            *("kind", "verbose", "max_itemset_size", "algorithm"),
            *("include_items", "exclude_items", "taxonomy"),
        ),
        nullable=("tid_col",),
    ),
    "assoc_items": Signature(
        ("input_table", "tid_col"), ("columns", "bins", "bins_from"), nullable=("tid_col",)
    ),
    "assoc_iceberg": Signature(("input_table", "dimension_cols", "threshold"), ("measure_col",)),
    "assoc_preview": Signature(
        INPUT, ("confidence", "time_budget", *SIZES, "algorithm", *FILTERS), nullable=("tid_col",)
    ),
    "assoc_explain": Signature(("pre", "post"), ("rules_table",)),
    "assoc_recommend": Signature(("basket",), ("rules_table", "k", "taxonomy", "group_cols")),
    "assoc_recommend_all": Signature(
        INPUT, ("rules_table", "k", "taxonomy", "group_cols"), nullable=("tid_col",)
    ),
    "assoc_evaluate": Signature(
        INPUT, ("rules_table", "taxonomy", "group_cols"), nullable=("tid_col",)
    ),
}

# The Python calls take the options that make sense without a database.
PYTHON_SIGNATURE = Signature(("support", "confidence"), (*SIZES, *SEARCH), nullable=("support",))
