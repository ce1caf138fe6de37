"""The Spark call. The driver runs the ordinary search, and sends each pass to the executors."""

import logging
import math
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from numbers import Integral
from typing import Any

import numpy as np
from pyspark.sql import DataFrame

from pg_assoc.api import assoc_mine
from pg_assoc.api.source import BYTES_PER_GROUP, Input
from pg_assoc.core.baskets.catalog import FEWER_ITEMS, Catalog, Items
from pg_assoc.core.baskets.loading import room_for_a_part, scattered_weight
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.itemsets.partition import RELIABLE_COUNT_IN_A_PART
from pg_assoc.core.rules.question import names_given
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.named_items import PythonType
from pg_assoc.python import arguments
from pg_assoc.python.limits import Limits, PythonBudget
from pg_assoc.spark import chunks, keys_and_items
from pg_assoc.spark.baskets import SpreadRows
from pg_assoc.spark.data_frame import data_frame
from pg_assoc.spark.groups import GroupColumns, group_of_text
from pg_assoc.spark.parts import InputChanged, into_parts

_ATTEMPTS = 3
# With fewer rows in a part, the shuffle and the second pass cost more than another core saves.
_WORTH_A_PART = 2_000_000
# Leaves a margin for parts of uneven size.
_PART_FILL = 0.8

_log = logging.getLogger("pg_assoc.spark")


class _DriverBudget(PythonBudget):
    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        # Parts smaller than the least working memory would only weaken their thresholds.
        self.memory_limit = int(self.memory.limit)

    def log(self, message: str) -> None:
        _log.info("%s", message)


def assoc_rules(
    df: DataFrame,
    support: float | None,
    confidence: float,
    tid_col: str | None,
    item_col: str,
    *,
    group_cols: str | Sequence[str] | None = None,
    parts: int | None = None,
    threads: int | None = None,
    memory_limit: str | None = None,
    max_rules: int | None = None,
    **options: Any,
) -> DataFrame:
    """The association rules of `df`, as the SQL function would find them. It mines at once.

    `options` are those of `pg_assoc.mine`. `memory_limit` holds for the driver and for each task,
    and `parts` is chosen to fit it. Raises BadArgument or LimitExceeded, from pg_assoc.core.errors.
    """
    options = _checked({"support": support, "confidence": confidence, **options}, parts)
    limits = Limits(memory_limit, max_rules, threads)
    groups = GroupColumns(df, arguments.names(group_cols))
    rows, kind = keys_and_items.rows(df, tid_col, item_col, groups.text)
    for _ in range(_ATTEMPTS - 1):
        try:
            return _mine(rows, kind, groups, options, parts, _DriverBudget(limits))
        except InputChanged as error:
            _log.warning("%s: starting again", error.message)
    return _mine(rows, kind, groups, options, parts, _DriverBudget(limits))


def _checked(given: dict[str, Any], parts: int | None) -> dict[str, Any]:
    if parts is not None and not (isinstance(parts, Integral) and parts >= 1):
        raise BadArgument(
            f"parts must be a whole number, 1 or more, got {parts!r}",
            "Leave parts unset to have it chosen.",
        )
    options = arguments.checked(assoc_mine.FUNCTION, given)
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
            cores = (
                stored.partitions
            )  # Spark cuts an input to suit them, and Connect does not tell.
            count = int(parts or _part_count(census, catalog, options["support"], cores, budget))
            budget.note(f"read {census.rows} rows with {len(seen)} items, for {count} parts")
            texts = groups.in_order(census.groups)
            in_parts = into_parts(stored, count, seen, Strings.of(texts), catalog, budget)
            baskets = SpreadRows(caches.enter_context(in_parts.cached()), census, catalog, budget)
        # Choosing for itself, the core would send jobs to try a sample, or to draw one.
        algorithm = "eclat" if count == 1 and options["algorithm"] == "auto" else "partition"
        algorithm = options["algorithm"] if groups.names else algorithm
        values = list(map(group_of_text, texts)) or [()]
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
    """As many as memory needs. More, up to one a core, while each keeps a reliable count."""
    weight = scattered_weight(census.rows, census.key_bytes, catalog)
    needed = math.ceil(weight / (_PART_FILL * room_for_a_part(budget)))
    least_count = (support or 0) * census.estimated_baskets
    useful = min(cores, int(least_count / RELIABLE_COUNT_IN_A_PART), census.rows // _WORTH_A_PART)
    return max(needed, useful, 1)
