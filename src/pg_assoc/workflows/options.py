"""This module declares every argument once, with its type, default, range and help text."""

import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, NamedTuple

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.question import ITEM_OPTIONS

ALGORITHMS = (
    "auto",
    "apriori",
    "hashtree",
    "fpgrowth",
    "eclat",
    "treeprojection",
    "partition",
    "sampling",
    "dic",
)


class Range(NamedTuple):
    """A range describes the values that an option allows, in words and as a test."""

    description: str
    holds: Callable[[Any], bool]


def _at_least(least: int) -> Range:
    return Range(
        f"a whole number, {least} or more", lambda n: isinstance(n, Integral) and int(n) >= least
    )


def _one_of(*words: str) -> Range:
    return Range("one of " + ", ".join(f"'{word}'" for word in words), words.__contains__)


_FRACTION = Range("above 0 and at most 1", lambda x: 0 < x <= 1)
_SHARE = Range("from 0 to 1", lambda x: 0 <= x <= 1)
_FINITE = Range("a finite number", math.isfinite)
_SECONDS = Range("above 0 seconds", lambda seconds: seconds > 0)
_NOT_NEGATIVE = Range("a finite number, 0 or more", lambda x: math.isfinite(x) and x >= 0)


# These convert NumPy's numbers to Python's. A float becomes the decimal that it prints as.
_PLAIN_TYPES: dict[str, Callable[[Any], Any]] = {
    "float8": float,
    "int4": int,
    "bool": bool,
    "numeric": lambda number: Decimal(str(number)),
}


class Option(NamedTuple):
    name: str
    sql_type: str
    help: str
    default: str | float | bool | None = None
    allowed: Range | None = None
    is_keyword: bool = False

    def checked(self, value: Any) -> Any:
        """Validate a value of this option, and return it as a plain Python value.

        None stands for the default. The letter case of a keyword is ignored.
        """
        if value is None:
            return self.default
        if self.sql_type == "bool" and (hasattr(value, "__len__") or value not in (True, False)):
            raise BadArgument(f"{self.name} must be True or False, got {value!r}", self.hint)
        if self.is_keyword:
            value = str(value).lower()
        is_number = isinstance(value, Real | Decimal) and not isinstance(value, bool)
        if self.allowed and not ((is_number or self.is_keyword) and self.allowed.holds(value)):
            shown = repr(value) if isinstance(value, str) else value
            raise BadArgument(
                f"{self.name} must be {self.allowed.description}, got {shown}", self.hint
            )
        return _PLAIN_TYPES.get(self.sql_type, lambda same: same)(value)

    @property
    def hint(self) -> str:
        return f"Set {self.name}: {self.help}."


def keyword(name: str, help: str, *words: str) -> Option:
    """Declare an option whose value is one of `words`. The first word is the default."""
    listed = f"{help}: {', '.join(words)}"
    return Option(name, "text", listed, words[0], _one_of(*words), is_keyword=True)


_DECLARED = (
    Option("support", "float8", "the least share of baskets, such as 0.01", None, _FRACTION),
    Option("min_count", "int4", "the least number of baskets", None, _at_least(1)),
    Option("confidence", "float8", "the least confidence, such as 0.5", 0.5, _SHARE),
    Option(
        "tid_col", "text", "the column or columns that name the basket; may be NULL with arrays"
    ),
    Option("item_col", "text", "the column of items, or of arrays; NULL for prepared baskets"),
    Option("input_table", "regclass", "the table or view to read"),
    Option("input_query", "text", "one SELECT to read, in place of input_table"),
    Option("output_schema", "text", "the schema of the result; NULL is the current schema"),
    Option("verbose", "bool", "report each step as a NOTICE", False),
    Option("max_itemset_size", "int4", "the most items in a rule or itemset", None, _at_least(1)),
    Option("max_lhs_size", "int4", "the most items on the left", None, _at_least(1)),
    Option("max_rhs_size", "int4", "the most items on the right", None, _at_least(1)),
    Option("output_table", "text", "the name of the result", "assoc_rules"),
    Option("append", "bool", "true adds to the table, and false replaces even appended rows"),
    keyword("algorithm", "how to search, with the same result", *ALGORITHMS),
    Option("lhs_items", "text[]", "the left side is drawn only from these items"),
    Option("rhs_items", "text[]", "the right side is drawn only from these items"),
    Option("include_items", "text[]", "keep only what has at least one of these items"),
    Option("exclude_items", "text[]", "leave these items out of the result"),
    Option("min_lift", "float8", "the least lift", None, _NOT_NEGATIVE),
    Option(
        "significance",
        "float8",
        "the accepted risk that any finding is a fluke, such as 0.05",
        None,
        _FRACTION,
    ),
    Option("non_redundant", "bool", "drop a rule that a shorter left side equals or beats", False),
    Option("top_k", "int4", "keep only this many of the best rules", None, _at_least(1)),
    keyword("order_by", "what top_k ranks by", "leverage", "support", "confidence", "lift"),
    Option("group_cols", "text[]", "the columns whose groups are mined apart"),
    Option("taxonomy", "regclass", "a relation (item, parent); ancestors join each basket"),
    Option("item_values", "regclass", "a relation (item, value), for the two bounds on sums"),
    Option("max_lhs_value", "numeric", "the most that the left side may sum to", None, _FINITE),
    Option("min_rhs_value", "numeric", "the least that the right side may sum to", None, _FINITE),
    keyword("kind", "which itemsets", "frequent", "closed", "maximal"),
    Option("time_budget", "interval", "how long to go on lowering the support", 5, _SECONDS),
    Option("pre", "text[]", "the rule's left side"),
    Option("post", "text[]", "the rule's right side"),
    Option("basket", "anycompatiblearray", "the items already in the basket"),
    Option("rules_table", "regclass", "a table or view of rules", "assoc_rules"),
    Option("columns", "text[]", "the columns to make items of; NULL is all but tid_col"),
    Option("bins", "int4", "the most bins for a column of numbers or dates", 4, _at_least(2)),
    Option("bins_from", "regclass", "another relation to take the cut points from"),
    Option("dimension_cols", "text[]", "the columns of the cube"),
    Option("threshold", "numeric", "the least total of a cell", None, _FINITE),
    Option("measure_col", "text", "the column to sum; NULL counts rows"),
    Option("k", "int4", "the most items to offer a basket", 5, _at_least(1)),
    Option("min_expected", "float8", "the least count that chance would give", 5, _NOT_NEGATIVE),
    Option("group_col", "text", "the column whose groups are compared"),
    keyword("test", "what must differ", "confidence", "association"),
    Option("strata_cols", "text[]", "the columns to hold equal, such as the month or the store"),
    Option("targets", "text[]", "the items to tell apart, of which each basket has one"),
    Option("max_length", "int4", "the most rules in the list", 20, _at_least(1)),
    Option("sid_col", "text", "the column or columns that name the sequence, such as a customer"),
    Option("time_col", "text", "the column that says when each row was bought"),
    Option("max_gap", "text", 'the longest time from an event to the next, such as "90 days"'),
    Option("within", "text", 'the longest time that a rule may span, such as "90 days"'),
    Option("value_col", "text", "the column of what each row is worth"),
    Option("customer_col", "text", "the column that names a basket's customer"),
    Option("customer", "assoc_customer", "whose basket it is, as text or as a number"),
    Option("min_value", "numeric", "the least value of a bundle", None, _FINITE),
    Option("min_itemset_size", "int4", "the fewest items in a bundle", 2, _at_least(1)),
)
OPTIONS = {option.name: option for option in _DECLARED}


# Each of these options names a relation with two columns: the item, and the column given here.
SIDE_COLUMNS = {"taxonomy": "parent", "item_values": "value"}
INPUT = ("tid_col", "item_col", "input_table")
SIZES = ("max_itemset_size", "max_lhs_size", "max_rhs_size")
FILTERS = (
    *ITEM_OPTIONS,
    "min_lift",
    "non_redundant",
    "taxonomy",
    "item_values",
    "max_lhs_value",
    "min_rhs_value",
)
SEARCH = ("algorithm", *FILTERS, "top_k", "order_by")


def check_combination(options: Mapping[str, Any], null: str) -> None:
    """Raise if the options contradict each other, or if a needed option is missing.

    These checks need no data, so they run before any row is read. `null` is the word that error
    messages use for a missing value.
    """
    finds_its_own = options.get("top_k") and options.get("order_by") in ("leverage", "support")
    if not (options.get("support", 1) or options["min_count"] or finds_its_own):
        or_top_k = ", or top_k with order_by 'leverage' or 'support'" if "top_k" in options else ""
        raise BadArgument(
            f"support must not be {null}", f"Give a support, or a min_count{or_top_k}."
        )
    if "confidence" in options and options.get("max_itemset_size") == 1:
        raise BadArgument(
            "max_itemset_size must be 2 or more, got 1", "A rule has an item on each side."
        )
    if options.get("min_itemset_size", 0) > (options.get("max_itemset_size") or 0):
        raise BadArgument(
            f"min_itemset_size ({options['min_itemset_size']}) is above"
            f" max_itemset_size ({options['max_itemset_size']})",
            "Set both.",
        )
    if "input_table" in options and (options["input_table"] is None) == (
        options["input_query"] is None
    ):
        is_neither = options["input_table"] is None
        raise BadArgument(
            "input_table must not be NULL"
            if is_neither
            else "input_query comes with an input_table",
            "Give one of the two, and leave the other NULL.",
        )
    if "item_col" in options and options["item_col"] is None and options["tid_col"] is not None:
        raise BadArgument(
            "item_col must not be NULL", "Name it, or leave tid_col NULL too for prepared baskets."
        )
    has_bound = any(options.get(name) is not None for name in ("max_lhs_value", "min_rhs_value"))
    if has_bound != (options.get("item_values") is not None):
        raise BadArgument(
            "item_values goes together with max_lhs_value or min_rhs_value",
            "Give the values and at least one bound on their sum, or neither.",
        )
    for side in options.keys() & {"pre", "post", "targets"}:
        if not options[side] or None in options[side]:
            raise BadArgument(
                f"{side} must hold one or more items and no {null}", OPTIONS[side].hint
            )
