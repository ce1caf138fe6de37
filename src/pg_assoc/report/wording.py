"""What the page and the command both say about the rules that were chosen."""

from pg_assoc.report.chosen import Group, Subject

RANKINGS = {
    "leverage": "extra baskets",
    "support": "baskets",
    "confidence": "how often",
    "lift": "times usual",
}


def summary(subject: Subject, groups: list[Group], order_by: str) -> str:
    total = sum(group.total for group in groups)
    shown = sum(len(group.rules) for group in groups)
    if not total:
        return "The table has no rules. A lower support or confidence may find some."
    held = counted(total, "rule")
    if subject.group_columns:
        held += f" in {counted(len(groups), 'group')}, one group at a time"
    if shown == total:
        return f"Showing {held}; none left out."
    left_out = f"{total - shown:,} left out"
    if absent := sum(not group.rules for group in groups):
        left_out += f", including {counted(absent, 'whole group')}"
    ranking = f"{RANKINGS[order_by]} ({order_by})"
    return f"Showing the best {shown:,} of {held}, chosen by {ranking}; {left_out}."


def warning(groups: list[Group]) -> str | None:
    if all(group.baskets for group in groups):
        return None
    return (
        "These rules disagree on the number of baskets, so they may mix groups or runs. "
        "If so, report on a view with the group columns before ruleid."
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
