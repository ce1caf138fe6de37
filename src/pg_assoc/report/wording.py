"""This module writes the sentences about a report's rules, for both the page and the command."""

from decimal import Decimal

from pg_assoc.core.rules.question import ITEM_OPTIONS
from pg_assoc.report.content import Content
from pg_assoc.workflows.record import Record

RANKINGS = {
    "leverage": "extra baskets",
    "support": "baskets",
    "confidence": "how often",
    "lift": "times usual",
}
_LIMITS = {
    "support": "in at least {} of baskets",
    "min_count": "in at least {:,} baskets",
    "confidence": "right at least {} of the time",
    "min_lift": "at least {:g} times usual",
    "significance": "beyond chance at a significance of {:g}",
    "max_itemset_size": "of at most {} items",
    "max_lhs_size": "with at most {} under “if”",
    "max_rhs_size": "with at most {} under “then”",
    "top_k": "only the best {:,}",
    "non_redundant": "better than any shorter one",
}
_FURTHER = (*ITEM_OPTIONS, "max_lhs_value", "min_rhs_value")


def summary(content: Content) -> str:
    """Return a sentence on how many rules a report shows and omits, and how they were chosen."""
    groups, order_by = content.groups, content.order_by
    total = sum(group.total for group in groups)
    shown = sum(len(group.rules) for group in groups)
    if not total and content.record.is_fitted:
        return "There are no rules to show. A customer's own rules are always left out."
    if not total:
        return "There are no rules. A lower support or confidence may find some."
    held = counted(total, "rule")
    if content.group_columns:
        held += f" in {counted(len(groups), 'group')}, one group at a time"
    if shown == total:
        return f"Showing {held}; none left out."
    left_out = f"{total - shown:,} left out"
    if absent := sum(not group.rules for group in groups):
        left_out += f", including {counted(absent, 'whole group')}"
    ranking = f"{RANKINGS[order_by]} ({order_by})"
    if content.record.categories:
        ranking += ", in turn from those with a category and those without"
    return f"Showing the best {shown:,} of {held}, chosen by {ranking}; {left_out}."


def how_mined(record: Record) -> str:
    """Return a sentence that says when, from which table and how the rules were mined.

    An input query is never quoted, since it may be private.
    """
    given, day = record.arguments, record.mined_on
    limits = [
        words.format(percent(value) if name in ("support", "confidence") else value)
        for name, words in _LIMITS.items()
        if (value := given.get(name))
    ]
    if any(given.get(name) is not None for name in _FURTHER):
        limits.append("under further conditions")
    told = f" on {day.day} {day:%B %Y}" if day else ""
    if source := table_name(record):
        told += f" from {source}"
    if limits:
        told += f", keeping rules {', '.join(limits)}"
    if record.is_fitted:
        return f"Fitted as a recommender{told}."
    return f"Mined{told}." if told else ""


def table_name(record: Record) -> str:
    """Return the input table's name without quotes or "public.", or "" if there is no table."""
    name: str = record.arguments.get("input_table") or ""
    return name.replace('"', "").removeprefix("public.")


def percent(share: float) -> str:
    """Return a threshold as a percentage, with all its digits."""
    return f"{Decimal(str(share)).scaleb(2):f}%"


def warning(content: Content) -> str | None:
    """Return a warning if some group's rules imply different totals of baskets, or else None."""
    if all(group.baskets for group in content.groups):
        return None
    return (
        "These rules disagree on the number of baskets, so they may mix groups or runs. "
        "If so, report on a view with the group columns before ruleid."
    )


def counted(count: int, noun: str) -> str:
    """Return a count followed by its noun, in the plural where needed, such as "1,200 rules"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
