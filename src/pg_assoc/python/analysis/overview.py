"""This module describes the input of `analyze`: its name, its size, and the options left unused."""

from collections.abc import Sequence
from pathlib import Path

from pg_assoc.core.runtime.budget import Budget
from pg_assoc.python.base_baskets import BaseBaskets
from pg_assoc.python.keywords import ItemPairs
from pg_assoc.report.answers import Overview
from pg_assoc.report.wording import table_name
from pg_assoc.workflows.kept import KeptInput, KeptSource


def default_title(baskets: BaseBaskets) -> str:
    """Return a page heading that names the baskets' table, or their file without its extension."""
    path = baskets._reading.path
    source = Path(path.removesuffix(".gz")).stem if path else table_name(baskets._record)
    return f"What sells together: {source}" if source else "What sells together"


def overview_of(
    baskets: BaseBaskets, total: int, products: int, excluded: Sequence[str], budget: Budget
) -> Overview:
    """Return an overview of the input: its source, size and time span, and what was left out.

    `total` is the number of baskets, and `products` is the number of products.
    """
    reading, kept = baskets._reading, baskets._kept
    left_out = dict(reading.left_out)
    anonymous = _anonymous_baskets(kept, budget) if kept.customers else 0
    if anonymous and reading.first_time:
        left_out["baskets with no customer, from the sequences only"] = anonymous
    return Overview(
        source=Path(reading.path).name if reading.path else table_name(baskets._record) or None,
        rows=reading.rows,
        baskets=total,
        products=products,
        customers=len(kept.customers[0].labels) if kept.customers else None,
        anonymous_baskets=anonymous,
        first_time=reading.first_time,
        last_time=reading.last_time,
        left_out=left_out,
        has_returns=reading.returns > 0,
        excluded=excluded,
    )


def _anonymous_baskets(kept: KeptInput, budget: Budget) -> int:
    """Return the number of baskets that have no customer."""
    read = KeptSource(kept, {}, budget).read(customers=())
    baskets = read.baskets()
    return baskets.total - int(baskets.counts[len(read.catalog) :].sum())


def missing_options(
    baskets: BaseBaskets, taxonomy: ItemPairs | None, excluded: Sequence[str], budget: Budget
) -> dict[str, str]:
    """Return the options that were not given, and that would add to the page of `analyze`.

    Each option is mapped to its spelling as the caller would type it.
    """
    kept = baskets._kept
    details = kept.details.codes if kept.details else {}
    is_given = {
        "time_col": "time_col" in details,
        "value_col": "value_col" in details,
        "customer_col": kept.customers is not None,
        "taxonomy": taxonomy is not None,
        "exclude_items": bool(excluded),
        # Only a file takes a quantity. The record tells only whether one left out any rows.
        "quantity": baskets._reading.path is None or baskets._reading.returns > 0,
    }
    return {option: budget.option(option) for option in is_given if not is_given[option]}
