"""The Spark call. The driver runs the ordinary search, and sends each pass to the executors."""

import logging
import math
from collections.abc import Mapping
from contextlib import ExitStack
from numbers import Integral
from typing import Any

from pyspark import StorageLevel
from pyspark.sql import DataFrame

from pg_assoc.api import assoc_mine
from pg_assoc.api.source import Input
from pg_assoc.core.baskets.catalog import FEWER_ITEMS, Catalog, Items
from pg_assoc.core.baskets.loading import ONE_GROUP, room_for_a_part, scattered_weight
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.itemsets.partition import RELIABLE_COUNT_IN_A_PART
from pg_assoc.core.rules.question import names_given
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.named_items import PythonType
from pg_assoc.python import arguments
from pg_assoc.python.limits import Limits, PythonBudget
from pg_assoc.spark import chunks, keys_and_items
from pg_assoc.spark.data_frame import data_frame
from pg_assoc.spark.parts import InputChanged, SpreadBaskets, spread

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
    rows, kind = keys_and_items.rows(df, tid_col, item_col)
    for _ in range(_ATTEMPTS - 1):
        try:
            return _mine(rows, kind, options, parts, _DriverBudget(limits))
        except InputChanged as error:
            _log.warning("%s: starting again", error.message)
    return _mine(rows, kind, options, parts, _DriverBudget(limits))


def _checked(given: dict[str, Any], parts: int | None) -> dict[str, Any]:
    if (group_cols := given.pop("group_cols", None)) is not None:
        raise BadArgument(
            f"group_cols is not available on Spark, got {group_cols!r}",
            "Filter the DataFrame and call once for each group.",
        )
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
    rows: DataFrame, kind: type, options: Mapping[str, Any], parts: int | None, budget: Budget
) -> DataFrame:
    with ExitStack() as caches:
        stored = chunks.read(rows).persist(StorageLevel.MEMORY_AND_DISK)
        caches.callback(stored.unpersist)
        with budget.step("reading", FEWER_ITEMS):
            census = chunks.take_census(stored)
            budget.charge(census.items.nbytes)
            seen = arrow.strings(census.items["label"].combine_chunks())
            taxonomy, item_values = options["taxonomy"], options["item_values"]
            names = names_given(options, taxonomy or (), item_values or ())
            items = Items(seen, aliases=PythonType(kind).aliases(seen, names, budget))
            catalog = Catalog.of(items, budget, taxonomy)
        with budget.step("making baskets"):
            cores = stored.context.defaultParallelism
            count = int(parts or _part_count(census, catalog, options["support"], cores, budget))
            budget.note(f"read {census.rows} rows with {len(seen)} items, for {count} parts")
            in_parts = spread(stored, count, seen, catalog, budget)
            caches.callback(in_parts.unpersist)
            baskets = SpreadBaskets.checked(in_parts, census, catalog, budget)
        # Choosing for itself, the core would send jobs to try a sample, or to draw one.
        algorithm = "eclat" if count == 1 and options["algorithm"] == "auto" else "partition"
        read = Input(baskets, catalog, budget, taxonomy, item_values, ONE_GROUP, [()])
        found = assoc_mine.mine(read, {**options, "algorithm": algorithm}, budget)
    with budget.step("writing"):
        frame = data_frame(rows.sparkSession, found)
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
