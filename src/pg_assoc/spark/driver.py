"""This module holds `assoc_rules` for Spark.

The driver runs the ordinary search, and sends each pass over the baskets to the executors.
"""

import logging
import math
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from numbers import Integral
from typing import Any, Literal

import numpy as np
from pyspark.sql import DataFrame

from pg_assoc.core.baskets.catalog import FEWER_ITEMS, Catalog, Items
from pg_assoc.core.baskets.loading import room_for_a_part, scattered_weight
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.miners.partition import RELIABLE_COUNT_IN_A_PART
from pg_assoc.core.rules.question import names_given
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.named_items import PythonType
from pg_assoc.python import arguments
from pg_assoc.python.keywords import (
    Amount,
    ItemList,
    ItemPairs,
    OrderBy,
    given,
    public,
)
from pg_assoc.python.limits import Limits, PythonBudget
from pg_assoc.spark import chunks, keys_and_items
from pg_assoc.spark.baskets import SpreadRows
from pg_assoc.spark.data_frame import data_frame
from pg_assoc.spark.groups import GroupColumns, group_of_text
from pg_assoc.spark.parts import InputChanged, into_parts
from pg_assoc.workflows.functions import assoc_mine
from pg_assoc.workflows.source import BYTES_PER_GROUP, Input

_ATTEMPTS = 3
# With fewer rows in a part, the shuffle and the second pass cost more than another core saves.
_WORTH_A_PART = 2_000_000
# Parts are planned to be only this full, because their sizes are uneven.
_PART_FILL = 0.8

_log = logging.getLogger("pg_assoc.spark")


class _DriverBudget(PythonBudget):
    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        # A tiny limit is raised to the least working memory, because smaller parts would only
        # weaken each part's support threshold.
        self.memory_limit = int(self.memory.limit)

    def log(self, message: str) -> None:
        _log.info("%s", message)


@public
def assoc_rules(
    df: DataFrame,
    support: float | None,
    confidence: float,
    tid_col: str | None,
    item_col: str,
    *,
    group_cols: str | Sequence[str] | None = None,
    parts: int | None = None,
    min_count: int | None = None,
    max_itemset_size: int | None = None,
    max_lhs_size: int | None = None,
    max_rhs_size: int | None = None,
    lhs_items: ItemList | None = None,
    rhs_items: ItemList | None = None,
    include_items: ItemList | None = None,
    exclude_items: ItemList | None = None,
    min_lift: float | None = None,
    significance: float | None = None,
    non_redundant: bool = False,
    top_k: int | None = None,
    order_by: OrderBy = "leverage",
    taxonomy: ItemPairs | None = None,
    item_values: ItemPairs | None = None,
    max_lhs_value: Amount | None = None,
    min_rhs_value: Amount | None = None,
    algorithm: Literal["auto", "partition"] = "auto",
    threads: int | None = None,
    memory_limit: str | None = None,
    max_rules: int | None = None,
) -> DataFrame:
    """Find the association rules of a Spark DataFrame, and return them as a DataFrame.

    The rules are the same as the SQL function would find. Mining happens during the call, not
    lazily. The call may raise `pg_assoc.BadArgument` or `pg_assoc.LimitExceeded`.

    Args:
        df: The rows, each with an id and an item, or with an array of items.
        support: The least share of baskets that hold all of a rule's items, such as 0.01. It may be
            None with `min_count` or `top_k`.
        confidence: The least share of the baskets with the left side that hold the right side too.
        tid_col: The column that names a basket. With arrays it may be None, and each row is then a
            basket.
        item_col: The column of items, or of arrays of items.
        group_cols: The columns whose groups are mined separately. The result starts with them.
        parts: How many parts to cut the baskets into. By default, there are enough parts for each
            to fit in `memory_limit`.
        min_count: The least number of baskets that hold all of a rule's items. Give it in place of
            `support`, or as well.
        max_itemset_size: The most items in a rule.
        max_lhs_size: The most items on the left.
        max_rhs_size: The most items on the right.
        lhs_items: The only items that may be on the left.
        rhs_items: The only items that may be on the right.
        include_items: Keep only the rules that hold at least one of these items.
        exclude_items: Leave these items out.
        min_lift: The least lift.
        significance: Keep only the rules in which every item is more than chance. This is the
            most chance of keeping any fluke, such as 0.05.
        non_redundant: Drop a rule if a shorter left side predicts as well.
        top_k: Keep only this many of the best rules, best first.
        order_by: The measure by which `top_k` ranks the rules.
        taxonomy: Each item's parent, as a mapping, pairs or a local frame. An item's ancestors join
            its basket.
        item_values: Each item's value, such as its price, in any form that `taxonomy` takes.
        max_lhs_value: The most that the left side's values may add up to.
        min_rhs_value: The least that the right side's values may add up to.
        algorithm: The search algorithm. Both choices give the same result.
        threads: The most threads to use.
        memory_limit: The most memory for the driver and for each task, such as "512MB".
        max_rules: Refuse a result with more rows than this.

    Example:
        >>> df = spark.createDataFrame([(1, "tea"), (1, "jam"), (2, "tea")], "tid int, item string")
        >>> assoc_rules(df, 0.5, 0.9, "tid", "item").select("pre", "post").collect()
        [Row(pre=['jam'], post=['tea'])]
    """
    options = _checked(given(locals()))
    limits = Limits(memory_limit, max_rules, threads)
    groups = GroupColumns(df, arguments.names(group_cols))
    rows, kind = keys_and_items.rows(df, tid_col, item_col, groups.text)
    for _ in range(_ATTEMPTS - 1):
        try:
            return _mine(rows, kind, groups, options, parts, _DriverBudget(limits))
        except InputChanged as error:
            _log.warning("%s: starting again", error.message)
    return _mine(rows, kind, groups, options, parts, _DriverBudget(limits))


def _checked(keywords: dict[str, Any]) -> dict[str, Any]:
    """Check the arguments of `assoc_rules`, and return those that are options of the search."""
    parts = keywords["parts"]
    function = arguments.as_a_method(assoc_mine.FUNCTION)
    if parts is not None and not (isinstance(parts, Integral) and int(parts) >= 1):
        raise BadArgument(
            f"parts must be a whole number, 1 or more, got {parts!r}",
            "Leave parts unset to have it chosen.",
        )
    options = arguments.checked(function, {name: keywords[name] for name in function.arguments})
    if options["algorithm"] not in ("auto", "partition"):
        raise BadArgument(
            f"algorithm must be 'auto' or 'partition' on Spark, got {options['algorithm']!r}",
            "Leave algorithm unset: every algorithm gives the same rules.",
        )
    return options


def _mine(
    rows: DataFrame,
    kind: type,
    groups: GroupColumns,
    options: Mapping[str, Any],
    parts: int | None,
    budget: Budget,
) -> DataFrame:
    with ExitStack() as caches:
        stored = caches.enter_context(chunks.read(rows).cached())
        with budget.step("reading", FEWER_ITEMS):
            stored = stored.counted()
            census = chunks.take_census(stored)
            budget.charge(census.items.nbytes + BYTES_PER_GROUP * len(census.groups))
            seen = arrow.strings(census.items["label"].combine_chunks())
            taxonomy, item_values = options["taxonomy"], options["item_values"]
            names = names_given(options, taxonomy or (), item_values or ())
            items = Items(seen, aliases=PythonType(kind).aliases(seen, names, budget))
            catalog = Catalog.of(items, budget, taxonomy)
        with budget.step("making baskets"):
            # Spark Connect does not report the number of cores, but Spark partitions an input to
            # suit that number.
            cores = stored.partitions
            count = int(parts or _part_count(census, catalog, options["support"], cores, budget))
            budget.note(f"read {census.rows} rows with {len(seen)} items, for {count} parts")
            texts = groups.in_order(census.groups)
            in_parts = into_parts(stored, count, seen, Strings.of(texts), catalog, budget)
            baskets = SpreadRows(caches.enter_context(in_parts.cached()), census, catalog, budget)
        # Without groups the algorithm is chosen here. Left to choose, the core would run extra
        # Spark jobs to draw a sample or to try one.
        if groups.names:
            algorithm = options["algorithm"]
        elif count == 1 and options["algorithm"] == "auto":
            algorithm = "eclat"
        else:
            algorithm = "partition"
        values = [group_of_text(text) for text in texts] if texts else [()]
        group_of = np.arange(len(values), dtype=np.int32)
        read = Input(baskets, catalog, budget, taxonomy, item_values, group_of, values)
        found = assoc_mine.mine(read, {**options, "algorithm": algorithm}, budget)
    with budget.step("writing"):
        frame = data_frame(rows.sparkSession, found, groups)
    spent = (f"{step} {took:.2f} s" for step, took in budget.seconds.items() if took > 0)
    budget.note(f"{len(found)} rules: {', '.join(spent)}")
    return frame


def _part_count(
    census: chunks.Census, catalog: Catalog, support: float | None, cores: int, budget: Budget
) -> int:
    """Choose how many parts to cut the baskets into.

    There are at least enough parts for each to fit in memory. More are used, up to one for each
    core, as long as each part keeps enough rows and a reliable minimum count.
    """
    weight = scattered_weight(census.rows, census.key_bytes, catalog)
    needed = math.ceil(weight / (_PART_FILL * room_for_a_part(budget)))
    least_count = (support or 0) * census.estimated_baskets
    useful = min(cores, int(least_count / RELIABLE_COUNT_IN_A_PART), census.rows // _WORTH_A_PART)
    return max(needed, useful, 1)
