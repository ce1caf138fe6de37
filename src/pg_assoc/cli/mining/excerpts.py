"""This module prints the rows of a question's result that a person would want to read first."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from pg_assoc.cli.mining.tables import ROWS_PRINTED, print_table
from pg_assoc.python.result import Result

# These results come in no order of merit, so they are printed by one of their columns.
_PRINTED_BY = {
    "itemsets": ("largest", "count"),
    "substitutes": ("smallest", "p_value"),
    "sequences": ("largest", "count"),
    "next": ("largest", "count"),
    "fit": ("largest", "weight"),
}
# Lists of one bestseller would fill these tables. Each entry names the column and what it lists.
_OF_LISTS = {"itemsets": ("items", "item"), "sequences": ("events", "event")}


def print_excerpt(
    result: Result, question: str, options: Mapping[str, Any], groups: Collection[str]
) -> list[str]:
    """Print the top rows of a result, and return sentences that say which rows were chosen."""
    most = max(ROWS_PRINTED, options.get("top_k") or 0, options.get("k", 0))
    result, said = _worth_printing(result, question, most)
    is_cut = len(result) > most
    rows, chosen = np.arange(len(result)), f"the first {most}"
    if question in _PRINTED_BY:
        end, measure = _PRINTED_BY[question]
        rows = np.argsort(-result[measure] if end == "largest" else result[measure], kind="stable")
        chosen = f"the {most} with the {end} {measure}"
        if not is_cut:
            said.append(f"They are in order of {measure}.")
    elif question == "related":
        baskets_of_item = np.rint(result["count"] / result["confidence"])
        rows = np.argsort(-baskets_of_item, kind="stable")
        chosen = f"{most} for the most common items, and --lhs-items picks others"
    if result:
        print_table(result[rows[:most]], groups)
    if is_cut:
        said.append(f"These are {chosen}; -o keeps them all.")
    if question == "families":
        said.append("The figures are of a family's first two items, not of all its items together.")
    return said


def _worth_printing(result: Result, question: str, most: int) -> tuple[Result, list[str]]:
    """Return a result without the rows that would crowd a printed table, and a note on those rows.

    A fitted model loses the rows that name a customer. Itemsets or sequences with more than `most`
    rows lose those of a single item or event, unless nothing else would be left.
    """
    if question == "fit":
        is_kept, others = result.to_arrow()["customer"].is_null().to_numpy(), "that name a customer"
    elif question in _OF_LISTS and len(result) > most:
        column, member = _OF_LISTS[question]
        is_kept = result.to_arrow()[column].combine_chunks().value_lengths().to_numpy() > 1
        others = f"of a single {member}"
        if not is_kept.any():
            return result, []
    else:
        return result, []
    left_out = np.count_nonzero(~is_kept)
    return result[is_kept], [f"Those {others} ({left_out:,}) are not printed."] if left_out else []
